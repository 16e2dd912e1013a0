//! Compares the plainest globals of different modules without loading them.

use spvld_grammar::{Id, Inst, Op, Shape, enums::Decoration, view};

use super::{AtomId, AtomKind, Plain};

impl AtomKind {
    #[inline]
    pub fn can_have_key(self) -> bool {
        matches!(self, Self::Type | Self::Constant | Self::Variable)
    }
}

impl Plain<'_> {
    /// Appends words that are equal for two atoms only if they load alike, but for their `OpName`.
    /// `number` gives the word for each atom that it uses. Only built-in variables have a key, and
    /// types and constants without decorations.
    #[inline]
    pub fn write_plain_key(
        self,
        atom: AtomId,
        key: &mut Vec<u32>,
        number: impl Fn(AtomId) -> Option<u32>,
    ) -> Option<()> {
        let Self { words, index } = self;
        let record = index.atom(atom);
        if !record.kind.can_have_key() {
            return None;
        }
        let inst = Inst::read(words, record.start as usize);
        let is_symbol = record.kind == AtomKind::Variable && record.row != 0;
        if !is_plain(inst.op()) || inst.end() != record.end as usize || is_symbol {
            return None;
        }
        let own = inst.result()?;
        let mut append = |inst: Inst<'_>| {
            let (mut ids, start) = (Shape::of(inst.op()).id_mask(inst.words)?, key.len());
            key.extend_from_slice(inst.words);
            while ids != 0 {
                let word = &mut key[start + ids.trailing_zeros() as usize];
                *word = if *word == own.0 { Id::OWN.0 } else { number(index.atom_of(Id(*word))?)? };
                ids &= ids - 1;
            }
            Some(())
        };
        append(inst)?;
        let mut is_built_in = false;
        for note in index.note_list(words, record.first_note).filter(|note| note.op() != Op::Name) {
            let decoration = view::Decorate::of(note).filter(|_| inst.op() == Op::Variable)?;
            is_built_in |= decoration.decoration == Decoration::BuiltIn;
            append(note)?;
        }
        (is_built_in || inst.op() != Op::Variable).then_some(())
    }
}

fn is_plain(op: Op) -> bool {
    matches!(
        op,
        Op::TypeVoid
            | Op::TypeBool
            | Op::TypeInt
            | Op::TypeFloat
            | Op::TypeVector
            | Op::TypeArray
            | Op::TypeStruct
            | Op::TypePointer
            | Op::TypeFunction
            | Op::ConstantTrue
            | Op::ConstantFalse
            | Op::Constant
            | Op::ConstantComposite
            | Op::ConstantNull
            | Op::Undef
            | Op::Variable
    )
}
