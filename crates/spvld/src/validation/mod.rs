//! The validator, as the library offers it. `link/validate.rs` applies it to a link's output.

mod message;
mod rules;

use spvld_grammar::Version;

pub(crate) use self::{message::describe, rules::Rules};
use crate::{
    Diagnostic, Error, Input, Options, PartKind, Problem, TargetEnv,
    diagnostic::Log,
    format::input::{is_container, lone_module},
    support::bytes::Bytes,
};

/// Checks a file against the specification, as `spirv-val` does. It may be anything that
/// [`Input::new`] opens but DXIL, and `name` is only for messages.
///
/// Of the `options`, it reads the target environment and those that are
/// [for the validator](crate::LinkOption::is_for_validator).
///
/// ```
/// let text = "OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450
///             %float = OpTypeFloat 32  %wide = OpTypeVector %float 5";
/// let error = spvld::validate("wide.spvasm", text, &spvld::Options::default()).unwrap_err();
/// assert_eq!(error.diagnostics()[0].rule(), Some("vector-size"));
/// ```
///
/// # Errors
///
/// The first rule that each of its modules breaks.
pub fn validate(
    name: &str,
    bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    options: &Options,
) -> Result<(), Error> {
    let version = options.target_env.map_or(Version::V1_6, TargetEnv::version);
    if !is_container(bytes.as_ref()) {
        return validate_words(
            name,
            lone_module(name, Bytes::new(bytes), version)?.words(),
            options,
        );
    }
    let mut parts = Input::new(name, bytes)?.stored_parts()?;
    let has_dxil = parts.extract_if(.., |part| part.kind == PartKind::Dxil).count() != 0;
    if has_dxil && parts.is_empty() {
        return Err(Diagnostic::bad_input(name, "it holds DXIL, and no SPIR-V to validate").into());
    }
    let mut log = Log::default();
    for part in parts {
        let member = format!("{name}({})", part.name);
        let words = lone_module(&member, Bytes::new(part.bytes), version)?;
        check(&member, words.words(), options).unwrap_or_else(|error| log.report(error));
    }
    log.finish(Ok(()), false).map(drop)
}

/// As [`validate`], for a module that is already in words.
///
/// # Errors
///
/// The first rule that it breaks.
pub fn validate_words(name: &str, words: &[u32], options: &Options) -> Result<(), Error> {
    Ok(check(name, words, options)?)
}

fn check(name: &str, words: &[u32], options: &Options) -> Result<(), Diagnostic> {
    let verdict = Rules::strict(options, options.target_env).like_spirv_val().check(words);
    verdict.map_err(|error| describe(Problem::Invalid, name, words, &error).in_file(name))
}
