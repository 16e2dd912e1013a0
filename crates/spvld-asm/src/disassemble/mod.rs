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
    let mut printer = Printer { text, names: Names::of(words) };
    reader::read(words, |instruction| printer.instruction(instruction))?;
    Ok(printer.text)
}

/// Single instructions and names from a module, for messages. What cannot be read is left out.
pub struct Excerpts<'a> {
    words: &'a [u32],
    printer: Printer,
}

impl<'a> Excerpts<'a> {
    /// Names the ids of a module.
    pub fn new(words: &'a [u32]) -> Self {
        Self { words, printer: Printer { text: String::new(), names: Names::of(words) } }
    }

    /// The name of an id, without its `%`.
    pub fn name(&mut self, id: u32) -> &str {
        self.printer.names.get(id)
    }

    /// The instruction that starts at the word `offset`.
    pub fn instruction(&mut self, offset: usize) -> Option<String> {
        let wanted = self.words.get(offset..)?.as_ptr();
        let _ = reader::read(self.words, |instruction| {
            if instruction.words.as_ptr() == wanted {
                self.printer.instruction(instruction);
            }
        });
        Some(std::mem::take(&mut self.printer.text).trim().to_owned())
            .filter(|text| !text.is_empty())
    }
}
