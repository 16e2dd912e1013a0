//! Writes one instruction, checks its operands, and hands it to its place.
//!
//! Each generated method is a chain of these steps. They are always inlined, so that its opcode and
//! place are constants in them.

use spvld_grammar::{Kind, MAX_INSTRUCTION_WORDS, Op, first_word, string};

use super::{
    Block, Builder, Function, Handle, Id, Type, Value, place::Place, slots::FunctionIndex,
};
use crate::Problem;

/// An instruction under way, at the end of `Builder::code`.
#[must_use]
pub(super) struct Writer<'b> {
    builder: &'b mut Builder,
    draft: Unfinished,
}

#[derive(Clone, Copy)]
pub(super) struct Unfinished {
    pub op: Op,
    pub place: Place,
    /// The function that was being written.
    pub function: FunctionIndex,
    pub start: usize,
    /// The position of the result in the instruction, or 0.
    pub result_at: usize,
    /// The id that was set aside for the result, or 0.
    pub result: u32,
    /// Local ids from this one on are in the block that the instruction goes to.
    first_in_block: u32,
}

impl Builder {
    #[inline(always)]
    pub(super) fn start(&mut self, op: Op, place: Place) -> Writer<'_> {
        self.start_in(FunctionIndex::NONE, op, place)
    }

    #[inline(always)]
    pub(super) fn start_in(&mut self, function: FunctionIndex, op: Op, place: Place) -> Writer<'_> {
        self.check_instruction(op, function);
        let first_in_block = match place {
            // A phi uses each value at the end of its parent.
            Place::Code | Place::Terminator => self.function(function).definitions.first_in_block,
            _ => 0,
        };
        let (start, result_at, result) = (self.code.len(), 0, 0);
        let draft = Unfinished { op, place, function, start, result_at, result, first_in_block };
        self.code.push(0);
        Writer { builder: self, draft }
    }

    #[cold]
    fn unusual_operand(&mut self, id: Id, draft: Unfinished) -> u32 {
        let number = self.number(id, draft.function);
        // What a name or decoration is for may be in any function.
        let is_target = self.code.len() == draft.start + 1 || draft.op == Op::GroupDecorate;
        if number != 0 && !(draft.place == Place::Note && is_target) {
            let owner = self.describe(self.function(id.owner).id);
            let (op, used) = (draft.op, self.describe(number));
            let needs = if draft.place.is_in_block() { "" } else { ", where it needs a global" };
            self.misuse(draft.function, format_args!("{op} uses {used} of {owner}{needs}"));
        }
        number
    }

    #[cold]
    pub(super) fn too_long(&mut self, op: Op, len: usize, function: FunctionIndex) {
        let what = format!("{op} has {len} words, and the limit is {MAX_INSTRUCTION_WORDS}");
        self.report(self.diagnostic(Problem::Limit, function, what));
    }

    fn place_elsewhere(&mut self, draft: Unfinished) -> u32 {
        // Taken out so that the words can be read while the builder changes.
        let mut code = std::mem::take(&mut self.code);
        let words = &mut code[draft.start..];
        let id = match draft.place {
            Place::Phi => self.add_phi(draft, words),
            Place::Variable => self.add_variable(draft, words),
            Place::Interned if draft.result == 0 => self.intern(words, &[]),
            Place::Interned | Place::Global => self.add_global(words, draft.result),
            Place::Continuation => self.continue_global(words),
            _ => self.add_note(words, draft.function),
        };
        code.truncate(draft.start);
        self.code = code;
        id
    }
}

impl Writer<'_> {
    #[inline(always)]
    pub fn put(mut self, operand: impl Operand) -> Self {
        operand.write(&mut self);
        self
    }

    /// Leaves room for a new id.
    #[inline(always)]
    pub fn result(self) -> Self {
        self.reserved_result(0)
    }

    #[inline(always)]
    pub fn reserved_result(mut self, id: u32) -> Self {
        self.draft.result_at = self.builder.code.len() - self.draft.start;
        self.draft.result = id;
        self.put(0_u32)
    }

    #[inline(always)]
    pub fn optional(self, operand: Option<impl Operand>, is_needed: bool) -> Self {
        let Unfinished { op, function, .. } = self.draft;
        match operand {
            Some(operand) => return self.put(operand),
            None if is_needed => {
                self.builder.misuse(function, format_args!("{op} skips an optional operand"));
            }
            None => {}
        }
        self
    }

    /// Writes a mask, and then the operands of its flags from the lowest bit up.
    #[inline(always)]
    pub fn flags<E: Enumerant>(mut self, flags: &[E], is_needed: bool) -> Self {
        if is_needed || !flags.is_empty() {
            self.write_flags(flags);
        }
        self
    }

    fn write_flags<E: Enumerant>(&mut self, flags: &[E]) {
        let mut mask = flags.iter().fold(0, |mask, flag| mask | flag.number());
        self.enumerants(E::KIND, mask);
        while mask != 0 {
            let lowest = 1 << mask.trailing_zeros();
            mask ^= lowest;
            let mut given = flags.iter().filter(|flag| flag.number() == lowest);
            let Some(first) = given.next() else { continue };
            first.write_operands(self);
            if let Some(other) = given.find(|&other| other != first) {
                let Unfinished { op, function, .. } = self.draft;
                self.builder
                    .misuse(function, format_args!("{op} has both {first:?} and {other:?}"));
            }
        }
    }

    pub fn enumerant<E: Enumerant>(mut self, enumerant: E) -> Self {
        self.enumerants(E::KIND, enumerant.number());
        enumerant.write_operands(&mut self);
        self
    }

    pub fn enumerants(&mut self, kind: Kind, word: u32) {
        self.builder.check_enumerants(kind, word, self.draft.function);
        word.write(self);
    }

    /// Writes the id that has this number.
    pub fn numbered(self, number: u32) -> Self {
        let id: Id = self.builder.handle(number);
        self.put(id)
    }

    #[inline(always)]
    fn id(&mut self, id: Id, may_be_value: bool) {
        let Unfinished { function, place, .. } = self.draft;
        let is_local = id.owner == function && place.is_in_block();
        if may_be_value && is_local && id.number < self.draft.first_in_block {
            let record = self.builder.function_mut(function);
            record.definitions.add_use(id.number, record.current_block);
        }
        let is_in_reach = is_local || id.owner == FunctionIndex::NONE;
        let is_plain = is_in_reach && id.builder == self.builder.serial;
        (if is_plain { id.number } else { self.builder.unusual_operand(id, self.draft) })
            .write(self);
    }

    #[inline(always)]
    fn seal(&mut self) {
        let Unfinished { op, start, function, .. } = self.draft;
        let mut len = self.builder.code.len() - start;
        if len > MAX_INSTRUCTION_WORDS {
            self.builder.too_long(op, len, function);
            len = MAX_INSTRUCTION_WORDS;
            self.builder.code.truncate(start + len);
        }
        self.builder.code[start] = first_word(op, len);
    }

    /// Puts the instruction in its place, and gives its result.
    #[inline(always)]
    pub fn end_as<T: Handle>(mut self) -> T {
        self.seal();
        let Self { builder, draft } = self;
        if matches!(draft.place, Place::Code | Place::Merge | Place::Terminator) {
            let number = builder.add_code(draft);
            return T::wrap(Id { builder: builder.serial, owner: draft.function, number });
        }
        let number = builder.place_elsewhere(draft);
        builder.handle(number)
    }

    #[inline(always)]
    pub fn end(self) {
        self.end_as::<Id>();
    }

    /// Gives the instruction's words, and puts them nowhere.
    pub fn into_words(mut self) -> Vec<u32> {
        self.seal();
        self.builder.code.split_off(self.draft.start)
    }
}

pub(super) trait Operand: Copy {
    fn write(self, out: &mut Writer<'_>);
}

/// An enumerant that holds its own operands.
pub(super) trait Enumerant: Copy + PartialEq + std::fmt::Debug {
    const KIND: Kind;

    fn number(self) -> u32;

    fn write_operands(self, out: &mut Writer<'_>);
}

impl Operand for u32 {
    #[inline(always)]
    fn write(self, out: &mut Writer<'_>) {
        out.builder.code.push(self);
    }
}

impl Operand for bool {
    fn write(self, out: &mut Writer<'_>) {
        u32::from(self).write(out);
    }
}

impl Operand for f32 {
    fn write(self, out: &mut Writer<'_>) {
        self.to_bits().write(out);
    }
}

impl Operand for &str {
    fn write(self, out: &mut Writer<'_>) {
        if self.contains('\0') {
            let Unfinished { op, function, .. } = out.draft;
            out.builder.misuse(function, format_args!("a string of {op} holds a NUL"));
        }
        string::encode(self.as_bytes(), &mut out.builder.code);
    }
}

impl<T: Operand> Operand for &[T] {
    #[inline(always)]
    fn write(self, out: &mut Writer<'_>) {
        self.iter().for_each(|operand| operand.write(out));
    }
}

impl<A: Operand, B: Operand> Operand for (A, B) {
    fn write(self, out: &mut Writer<'_>) {
        self.0.write(out);
        self.1.write(out);
    }
}

macro_rules! id_operands {
    ($($handle:ident $may_be_value:literal)*) => {$(
        impl Operand for $handle {
            #[inline(always)]
            fn write(self, out: &mut Writer<'_>) {
                out.id(self.into(), $may_be_value);
            }
        }
    )*};
}

id_operands!(Id true Type false Value true Function false Block false);
