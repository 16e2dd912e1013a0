//! The fast way to find the ids of an instruction: one table look-up and no walk.

use crate::{
    Op,
    enums::{Decoration, MemoryAccess},
};

include!(concat!(env!("OUT_DIR"), "/shapes.rs"));

/// What follows the operands whose position is fixed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Tail {
    Nothing,
    Ids,
    Literals,
    MemoryAccess,
    Decoration,
    Irregular,
}

/// What all instructions with one opcode have in common. Positions count from the opcode's word.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    /// The ids among the first `head` words, one bit for each word.
    ids: u32,
    head: u8,
    shortest: u8,
    result: u8,
    tail: Tail,
}

impl Shape {
    const UNKNOWN: Self = Self { ids: 0, head: 0, shortest: 0, result: 0, tail: Tail::Irregular };

    /// The shape of `op`.
    #[inline]
    pub fn of(op: Op) -> Self {
        SHAPES.get(usize::from(op.0)).copied().unwrap_or(Self::UNKNOWN)
    }

    /// Whether the grammar has the opcode.
    #[inline]
    pub fn is_known(self) -> bool {
        self.shortest != 0
    }

    /// The fewest words that such an instruction has.
    #[inline]
    pub fn shortest(self) -> usize {
        self.shortest.into()
    }

    /// The position of the result id: 0 if there is none, and 2 if a result type comes first.
    #[inline]
    pub fn result(self) -> usize {
        self.result.into()
    }

    /// One bit for each word of `instruction` that is an id, if that is plain to see.
    /// Otherwise [`visit_operands`](crate::visit_operands) tells.
    #[inline]
    pub fn id_mask(self, instruction: &[u32]) -> Option<u64> {
        const WITHOUT_IDS: u32 =
            MemoryAccess::Volatile.0 | MemoryAccess::Aligned.0 | MemoryAccess::Nontemporal.0;
        let (len, head) = (instruction.len(), usize::from(self.head));
        if len < self.shortest() || len >= 64 {
            return None;
        }
        let all = (1 << len) - 1;
        let fixed = u64::from(self.ids);
        let Some(&first) = instruction.get(head) else { return Some(fixed & all) };
        match self.tail {
            Tail::Ids => Some(fixed | (all >> head << head)),
            Tail::Literals => Some(fixed),
            Tail::MemoryAccess if first & !WITHOUT_IDS == 0 => Some(fixed),
            Tail::Decoration if first != Decoration::UniformId.0 => {
                (first <= Decoration::MaxByteOffset.0).then_some(fixed)
            }
            _ => None,
        }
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
