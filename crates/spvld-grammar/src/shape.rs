//! The fast way to find the ids of an instruction: one table look-up and no walk.

use crate::{
    Op,
    enums::{Decoration, MemoryAccess},
};

include!(concat!(env!("OUT_DIR"), "/shapes.rs"));

/// What follows the operands whose position is fixed, if it may mix ids and literals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tail {
    MemoryAccess,
    Decoration,
    Other,
}

impl Tail {
    /// Whether a tail that starts with `first` has only literals.
    #[inline]
    fn is_plain(self, first: u32) -> bool {
        const WITHOUT_IDS: u32 =
            MemoryAccess::Volatile.0 | MemoryAccess::Aligned.0 | MemoryAccess::Nontemporal.0;
        match self {
            Self::MemoryAccess => first & !WITHOUT_IDS == 0,
            Self::Decoration => {
                first <= Decoration::MaxByteOffset.0 && first != Decoration::UniformId.0
            }
            Self::Other => false,
        }
    }
}

/// What all instructions with one opcode have in common. Positions count from the opcode's word.
#[derive(Clone, Copy, Debug)]
#[repr(align(8))]
pub struct Shape {
    /// One bit for each word that is an id. The sign stands for all later words.
    ids: i16,
    /// The most words that an instruction can have for `ids` to be right whatever they are.
    plain_up_to: u8,
    /// The position of the tail.
    head: u8,
    shortest: u8,
    result: u8,
    tail: Tail,
}

impl Shape {
    const UNKNOWN: Self =
        Self { ids: 0, plain_up_to: 0, head: 0, shortest: 0, result: 0, tail: Tail::Other };

    /// The shape of `op`.
    #[inline]
    pub fn of(op: Op) -> &'static Self {
        SHAPES.get(usize::from(op.0)).unwrap_or(&Self::UNKNOWN)
    }

    /// Whether the grammar has the opcode.
    #[inline]
    pub fn is_known(&self) -> bool {
        self.shortest != 0
    }

    /// The fewest words that such an instruction has.
    #[inline]
    pub fn shortest(&self) -> usize {
        self.shortest.into()
    }

    /// The position of the result id: 0 if there is none, and 2 if a result type comes first.
    #[inline]
    pub fn result(&self) -> usize {
        self.result.into()
    }

    /// One bit for each word that is an id in any such instruction that has it.
    #[inline]
    pub fn certain_ids(&self) -> u64 {
        i64::from(self.ids).cast_unsigned()
    }

    /// One bit for each word of `instruction` that is an id, if that is plain to see.
    /// Otherwise [`visit_operands`](crate::visit_operands) tells.
    #[inline]
    pub fn id_mask(&self, instruction: &[u32]) -> Option<u64> {
        let len = instruction.len();
        let has_plain_tail = || {
            let first = instruction.get(usize::from(self.head));
            len < 64 && first.is_some_and(|&first| self.tail.is_plain(first))
        };
        let is_plain = len <= usize::from(self.plain_up_to) || has_plain_tail();
        is_plain.then(|| self.certain_ids() & ((1 << (len % 64)) - 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Category, Context, SetOperands, visit_operands};

    struct Plain;

    impl Context for Plain {
        fn set(&mut self, _: u32) -> SetOperands {
            SetOperands::Ids
        }

        fn selector_words(&mut self, _: u32) -> usize {
            1
        }
    }

    #[test]
    fn the_fast_mask_agrees_with_the_walk() {
        let mut compared = 0;
        for item in Op::all() {
            for (len, filler) in (1..24).flat_map(|len| (0..50).map(move |filler| (len, filler))) {
                let mut words = vec![filler; len];
                words[0] = (len as u32) << 16 | item.value();
                let mut walked = 0;
                let walk = visit_operands(&words, &mut Plain, |kind, at| {
                    walked |= u64::from(kind.category() == Category::Id) << at.start;
                });
                let fast = Shape::of(Op(item.value() as u16)).id_mask(&words);
                if let (Ok(()), Some(fast)) = (walk, fast) {
                    assert_eq!(fast, walked, "{} {words:?}", item.name());
                    compared += 1;
                }
            }
        }
        assert!(compared > 10_000);
    }
}
