//! A glance at a little-endian module, for those that go to an outside tool.

use spvld_grammar::{HEADER_WORDS, Op};

pub type Word = [u8; 4];

/// Each instruction's opcode and operands, up to the first that is cut short.
pub fn instructions(module: &mut [u8]) -> impl Iterator<Item = (Op, &mut [Word])> {
    let mut rest = module.as_chunks_mut().0.get_mut(HEADER_WORDS..).unwrap_or_default();
    std::iter::from_fn(move || {
        let first = value(*rest.first()?);
        let (_, operands) = rest.split_off_mut(..first as usize >> 16)?.split_first_mut()?;
        Some((Op(first as u16), operands))
    })
}

pub fn value(word: Word) -> u32 {
    u32::from_le_bytes(word)
}
