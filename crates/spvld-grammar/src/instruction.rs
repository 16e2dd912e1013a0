//! The one reader of instructions.

use crate::{HEADER_WORDS, Id, Op, Shape, string};

/// One instruction. [`Inst::view`] names its operands.
#[derive(Clone, Copy, Debug)]
pub struct Inst<'a> {
    /// All of it, from the word that holds the opcode.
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

    /// Its opcode.
    #[inline]
    pub fn op(self) -> Op {
        Op(self.word(0) as u16)
    }

    /// The word at `position`, or 0 past the end. Only a decoder's hot loops should count words.
    #[inline]
    pub fn word(self, position: usize) -> u32 {
        self.words.get(position).copied().unwrap_or(0)
    }

    /// Where the next instruction starts.
    #[inline]
    pub fn end(self) -> usize {
        self.at + self.words.len()
    }

    /// The words from `position` on.
    #[inline]
    pub fn rest(self, position: usize) -> &'a [u32] {
        self.words.get(position..).unwrap_or_default()
    }

    /// The id that it defines.
    #[inline]
    pub fn result(self) -> Option<Id> {
        let position = Shape::of(self.op()).result();
        (position != 0).then(|| Id(self.word(position)))
    }

    /// The type of its result.
    #[inline]
    pub fn result_type(self) -> Option<Id> {
        (Shape::of(self.op()).result() == 2).then(|| Id(self.word(1)))
    }

    /// The words after the result and its type.
    #[inline]
    pub fn inputs(self) -> &'a [u32] {
        self.rest(Shape::of(self.op()).result() + 1)
    }

    /// The first of its [`inputs`](Self::inputs), for an instruction that starts with an id.
    #[inline]
    pub fn first_input(self) -> Id {
        Id(self.inputs().first().copied().unwrap_or(0))
    }

    /// The string that is its only input, as of `OpString`, `OpExtension` and `OpExtInstImport`.
    pub fn text(self) -> String {
        string::decode(self.inputs())
    }
}

/// The instructions in some words, up to the first that does not fit.
#[derive(Clone)]
pub struct Instructions<'a> {
    words: &'a [u32],
    at: usize,
}

impl<'a> Instructions<'a> {
    /// Those of `words[at..]`.
    #[inline]
    pub fn new(words: &'a [u32], at: usize) -> Self {
        Self { words, at }
    }

    /// Those after a module's header.
    pub fn of_module(words: &'a [u32]) -> Self {
        Self::new(words, HEADER_WORDS)
    }

    /// The instruction that starts so many words on.
    #[inline]
    pub fn ahead(&self, words: usize) -> Inst<'a> {
        Inst::read(self.words, self.at + words)
    }

    /// Where the next instruction starts. Once they have run out, that is short of the end of the
    /// words just if one did not fit.
    pub fn position(&self) -> usize {
        self.at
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
pub fn first_word(op: Op, len: usize) -> u32 {
    (len as u32) << 16 | u32::from(op.0)
}

/// Appends an instruction.
#[inline]
pub fn push_instruction(words: &mut Vec<u32>, op: Op, operands: &[u32]) {
    words.push(first_word(op, operands.len() + 1));
    words.extend_from_slice(operands);
}
