//! From words to text: `reader` finds instructions and operands, `names` names the ids, and
//! `printer` writes the lines.

mod header;
mod names;
mod printer;
mod reader;

use std::fmt;

use names::Names;
use printer::Printer;

/// Why a module cannot be disassembled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DisassemblyError {
    word_offset: usize,
    message: String,
}

impl fmt::Display for DisassemblyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "word {}: {}", self.word_offset, self.message)
    }
}

impl std::error::Error for DisassemblyError {}

/// The assembly text of a module, whose words are in the byte order of this machine.
///
/// The module need not be valid. Operands that have no spelling, such as a string that is not
/// UTF-8 or an unknown enumerant, are written as `!` words. So are strings that could control a
/// terminal.
pub fn disassemble(words: &[u32]) -> Result<String, DisassemblyError> {
    let text = header::comments(words)?;
    let mut printer = Printer { text, names: Names::of(words)? };
    reader::read(words, |instruction| printer.instruction(instruction))?;
    Ok(printer.text)
}
