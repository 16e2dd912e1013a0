//! Instructions as slices of words.
//!
//! Reading past an instruction's end gives zeros, so a malformed input can make a phase draw a
//! wrong conclusion but never panic.

use spvld_grammar::{Op, Shape, string};

/// One instruction. Positions count from the word that holds the opcode.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Inst<'a> {
    pub words: &'a [u32],
    /// Where it starts in the words that it was read from.
    pub at: usize,
}

impl<'a> Inst<'a> {
    /// The instruction that starts at `at`, or an empty `OpNop` if none does.
    #[inline]
    pub fn read(words: &'a [u32], at: usize) -> Self {
        let len = words.get(at).map_or(0, |word| (word >> 16) as usize);
        Self { words: words.get(at..at + len).unwrap_or_default(), at }
    }

    #[inline]
    pub fn op(self) -> Op {
        Op(self.word(0) as u16)
    }

    #[inline]
    pub fn word(self, position: usize) -> u32 {
        self.words.get(position).copied().unwrap_or(0)
    }

    #[inline]
    pub fn end(self) -> usize {
        self.at + self.words.len()
    }

    /// The words from `position` on.
    #[inline]
    pub fn rest(self, position: usize) -> &'a [u32] {
        self.words.get(position..).unwrap_or_default()
    }

    /// The words of the string at `position`, terminator included.
    pub fn string_words(self, position: usize) -> &'a [u32] {
        let rest = self.rest(position);
        &rest[..string::word_count(rest).unwrap_or(rest.len())]
    }

    pub fn string(self, position: usize) -> String {
        string::decode(self.rest(position))
    }

    pub fn result(self) -> Option<u32> {
        let position = Shape::of(self.op()).result();
        (position != 0).then(|| self.word(position))
    }

    pub fn result_type(self) -> Option<u32> {
        (Shape::of(self.op()).result() == 2).then(|| self.word(1))
    }
}

/// The instructions in `words[at..]`, up to the first that does not fit.
#[derive(Clone)]
pub(crate) struct Instructions<'a> {
    words: &'a [u32],
    at: usize,
}

impl<'a> Instructions<'a> {
    pub fn new(words: &'a [u32], at: usize) -> Self {
        Self { words, at }
    }

    /// The instruction that starts so many words on.
    pub fn ahead(&self, words: usize) -> Inst<'a> {
        Inst::read(self.words, self.at + words)
    }
}

impl<'a> Iterator for Instructions<'a> {
    type Item = Inst<'a>;

    #[inline]
    fn next(&mut self) -> Option<Inst<'a>> {
        let inst = Inst::read(self.words, self.at);
        self.at = inst.end();
        (!inst.words.is_empty()).then_some(inst)
    }
}

/// The first word of an instruction of `len` words.
#[inline]
pub(crate) fn first_word(op: Op, len: usize) -> u32 {
    (len as u32) << 16 | u32::from(op.0)
}

/// Appends an instruction.
pub(crate) fn push_instruction(words: &mut Vec<u32>, op: Op, operands: &[u32]) {
    words.push(first_word(op, operands.len() + 1));
    words.extend_from_slice(operands);
}

/// `text` as a literal string.
pub(crate) fn string_words(text: &str) -> Vec<u32> {
    let mut words = Vec::new();
    string::encode(text.as_bytes(), &mut words);
    words
}
