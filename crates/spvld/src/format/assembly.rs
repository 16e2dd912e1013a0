//! SPIR-V as text.

use spvld_grammar::Version;

use crate::{Diagnostic, Error, TargetEnv, format::input::assembly_error};

/// Assembles `text` as `spirv-as` does, without linking or checking the module. `name` is only for
/// messages.
///
/// The version is that of the text's `; Version:` line, or else `target`'s, or else 1.6.
///
/// ```
/// let words = spvld::assemble("half.spvasm", "%t = OpTypeFloat 32  %c = OpConstant %t 0x1p-1", None)?;
/// assert_eq!(words.last(), Some(&0.5_f32.to_bits()));
/// assert!(spvld::disassemble("half.spv", &words)?.ends_with("%float_0_5 = OpConstant %float 0.5\n"));
/// # Ok::<(), spvld::Error>(())
/// ```
pub fn assemble(name: &str, text: &str, target: Option<TargetEnv>) -> Result<Vec<u32>, Error> {
    let version = target.map_or(Version::V1_6, TargetEnv::version);
    spvld_asm::assemble(text, version).map_err(|error| assembly_error(name, &error).into())
}

/// The module as `spirv-dis` prints it, with readable names. `name` is only for messages.
///
/// The text assembles to the same module, and is safe on a terminal: a string with control
/// characters other than tabs and line ends is written as raw words.
pub fn disassemble(name: &str, words: &[u32]) -> Result<String, Error> {
    spvld_asm::disassemble(words).map_err(|error| Diagnostic::bad_input(name, error).into())
}
