//! The passes of `spirv-opt`, as options of a link. DXC takes them with `-Oconfig`.
//!
//! spvld does not run passes one by one. A pass that keeps a module's behaviour means all of `-O`.

use spvld::Options;

use crate::Error;

/// Those of `spirv-opt -O` and `-Os`, and the others whose only aim is speed or size.
const OPTIMISING: &str = "\
    ccp cfg-cleanup code-sink combine-access-chains convert-local-access-chains copy-propagate-arrays \
    eliminate-dead-branches eliminate-dead-code-aggressive eliminate-dead-functions eliminate-dead-inserts \
    eliminate-dead-members eliminate-insert-extract eliminate-local-multi-store eliminate-local-single-block \
    eliminate-local-single-store if-conversion inline-entry-points-exhaustive local-redundancy-elimination \
    loop-fission loop-fusion loop-invariant-code-motion loop-peeling loop-peeling-threshold loop-unroll \
    loop-unroll-partial loop-unswitch merge-blocks merge-return private-to-local reduce-load-size \
    redundancy-elimination scalar-replacement simplify-instructions ssa-rewrite strength-reduction \
    vector-dce wrap-opkill";

const LEGALISING: &str = "\
    legalize-hlsl descriptor-composite-scalar-replacement fix-func-call-param fix-storage-class inline-entry-points-opaque spread-volatile-semantics";

/// A link does these unless it keeps what nothing reaches.
const COLLECTING: &str =
    "eliminate-dead-const eliminate-dead-variables fold-spec-const-op-composite trim-capabilities";

/// Every link does these.
const ALWAYS_DONE: &str = "compact-ids flatten-decorations remove-duplicates unify-const";

/// Changes `options` so that a link does what `flag`, such as `--ccp` or `-O`, asks for.
///
/// # Errors
///
/// [`Error::Invalid`] for a pass that spvld lacks.
pub fn apply(flag: &str, options: &mut Options) -> Result<(), Error> {
    let name = flag.strip_prefix("--").unwrap_or_default();
    let is_among = |list: &str| list.split(' ').any(|own| Some(own) == name.split('=').next());
    options.prefer_size |= flag == "-Os";
    match name {
        "descriptor-scalar-replacement" => {
            (options.legalise, options.flatten_resource_arrays, options.no_gc) =
                (true, true, false);
        }
        "strip-debug" => options.strip_debug = true,
        "strip-reflect" => options.strip_reflect = true,
        "freeze-spec-const" => options.freeze_specs = true,
        _ if matches!(flag, "-O" | "-Os") || is_among(OPTIMISING) => {
            (options.optimise, options.no_gc) = (true, false)
        }
        _ if is_among(LEGALISING) => (options.legalise, options.no_gc) = (true, false),
        _ if is_among(COLLECTING) => options.no_gc = false,
        _ if is_among(ALWAYS_DONE) => {}
        _ => return Err(Error::Invalid(format!("spvld lacks spirv-opt's {flag}"))),
    }
    Ok(())
}
