//! From words to text: `reader` finds instructions and operands, `names` names the ids, and
//! `printer` writes the lines.

mod header;
mod names;
mod printer;
mod reader;

use std::fmt;

use names::Names;
use printer::Printer;

/// How [`disassemble`] writes. The default is what `spirv-dis` does.
#[derive(Clone, Copy, Debug, Default)]
pub struct DisassemblyOptions {
    raw_ids: bool,
    escape_controls: bool,
}

impl DisassemblyOptions {
    /// Writes each id as its number instead of a readable name.
    #[must_use]
    pub fn raw_ids(self, raw_ids: bool) -> Self {
        Self { raw_ids, ..self }
    }

    /// Writes control characters in strings, other than line feeds and tabs, like `\u{1b}`.
    ///
    /// This is for terminals. Assembly has no such escapes, so those strings do not read back.
    #[must_use]
    pub fn escape_controls(self, escape_controls: bool) -> Self {
        Self { escape_controls, ..self }
    }
}

/// Why a module cannot be disassembled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DisassemblyError {
    word_offset: usize,
    message: String,
}

impl DisassemblyError {
    /// Where the faulty instruction starts, in words from the start of the module.
    pub fn word_offset(&self) -> usize {
        self.word_offset
    }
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
/// UTF-8 or an unknown enumerant, are written as `!` words.
pub fn disassemble(words: &[u32], options: DisassemblyOptions) -> Result<String, DisassemblyError> {
    let text = header::comments(words)?;
    let names = if options.raw_ids { None } else { Some(Names::of(words)?) };
    let mut printer = Printer { text, names, escape_controls: options.escape_controls };
    reader::read(words, |instruction| printer.instruction(instruction))?;
    Ok(printer.text)
}
