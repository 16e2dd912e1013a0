//! `--embed-spirv`: links a library's modules and optimises the result.

use std::path::Path;

use spvld::{Input, Options, TargetEnv};

use super::linkage::Exports;
use crate::report::{Message, Outcome, Report};
use crate::tools::process::Tool;

/// The consumer decides on layout rules, bindings, constants and interfaces.
const FLAGS: &str =
    "--skip-block-layout --preserve-bindings --preserve-spec-constants --preserve-interface";

/// Passes that are sound on a library. `-O` is not: its `private-to-local` takes each export for
/// the whole program, so that a variable forgets its value between calls and is no longer shared.
const PASSES: &str = "\
    --wrap-opkill --eliminate-dead-branches --merge-return --inline-entry-points-exhaustive \
    --eliminate-dead-functions --eliminate-dead-code-aggressive \
    --eliminate-local-single-block --eliminate-local-single-store --eliminate-dead-code-aggressive \
    --scalar-replacement=0 --convert-local-access-chains --ssa-rewrite --ccp \
    --eliminate-dead-code-aggressive --loop-unroll --eliminate-dead-branches \
    --redundancy-elimination --combine-access-chains --simplify-instructions \
    --scalar-replacement=0 --convert-local-access-chains --ssa-rewrite \
    --eliminate-dead-code-aggressive --vector-dce --eliminate-dead-inserts \
    --eliminate-dead-branches --simplify-instructions --if-conversion --copy-propagate-arrays \
    --reduce-load-size --eliminate-dead-code-aggressive --merge-blocks --redundancy-elimination \
    --eliminate-dead-branches --merge-blocks --simplify-instructions";

/// With `program`, that spirv-opt takes the place of our own optimiser.
pub fn module(
    modules: &[Input],
    target: TargetEnv,
    program: Option<&Path>,
    skips_validation: bool,
    report: &mut Report,
) -> Outcome<Input> {
    let mut options = Options::default();
    options.optimise = program.is_none();
    options.create_library = true;
    options.allow_partial_linkage = true;
    options.target_env = Some(target);
    options.skip_validation = skips_validation;
    let linked = spvld::link(modules, &options)?;
    report.messages.extend(linked.warnings().iter().map(Message::from));
    let (name, mut library) = (format!("{target}.spv"), linked.to_words());
    if program.is_none() {
        return Ok(Input::from_words(name, library)?);
    }

    let exports = Exports::pin(&mut library);
    // spirv-opt validates its input, and Vulkan's rules would refuse any library.
    let environment = format!("--target-env=spv{}", linked.version());
    let flags = FLAGS.split(' ').chain(PASSES.split(' '));
    let arguments: Vec<_> = flags.chain([&environment, "-o", "-"]).collect();
    let failed_to = format!("could not optimise the library for {target}");
    let library: Vec<u8> = library.into_iter().flat_map(u32::to_le_bytes).collect();
    let optimised =
        Tool { name: "spirv-opt", path: program }.run(&arguments, &library, &failed_to)?;
    let mut optimised: Vec<u32> =
        optimised.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect();
    if let Err(lost) = exports.restore(&mut optimised) {
        let text = format!("spirv-opt did not keep the export `{}`", spvld::demangle(&lost));
        return Err(Message::error("tool", text).with_help("pack without --embed-spirv").into());
    }
    Input::from_words(name, optimised).map_err(|error| {
        let message = Message::error("tool", format!("spirv-opt {failed_to}: it wrote no module"));
        message.with_notes(error.diagnostics().iter().map(spvld::Diagnostic::message)).into()
    })
}
