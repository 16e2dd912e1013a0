//! The record of one instruction, and lists of them.

use std::ops::Range;

use spvld_grammar::Op;

use super::{BlockId, Effect, LocationId, NotesId};
use crate::graph::NodeId;

/// Which operands are ids, one bit each. The last bit stands for all later operands too.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct IdMask(pub u32);

impl IdMask {
    pub const ALL: Self = Self(u32::MAX);

    /// The first so many operands.
    pub const fn first(count: u32) -> Self {
        Self((1 << count) - 1)
    }

    #[inline]
    pub fn has(self, index: usize) -> bool {
        self.0 >> index.min(31) & 1 != 0
    }

    /// For each operand in turn, whether it is an id.
    #[inline(always)]
    pub fn bits(self) -> impl Iterator<Item = bool> {
        let mut rest = self.0.cast_signed();
        std::iter::repeat_with(move || {
            let is_id = rest & 1 != 0;
            rest >>= 1;
            is_id
        })
    }
}

/// All of an operation but its operands and its place.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Form {
    pub op: Op,
    pub effect: Effect,
    /// That of its result, if it has one.
    pub ty: NodeId,
    pub ids: IdMask,
    pub notes: NotesId,
}

impl Form {
    /// A pure operation whose operands are all ids.
    pub fn pure(op: Op, ty: NodeId) -> Self {
        Self { op, effect: Effect::Pure, ty, ids: IdMask::ALL, notes: NotesId::NONE }
    }

    /// One without a result.
    pub fn statement(op: Op) -> Self {
        Self { effect: Effect::Opaque, ..Self::pure(op, NodeId::NONE) }
    }
}

/// An instruction. A phi's operands are one value for each predecessor, in the block's order.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operation {
    pub form: Form,
    pub(super) start: u32,
    pub(super) len: u32,
    /// The next in its list, or 0.
    pub(super) next: u32,
    pub block: BlockId,
    pub location: LocationId,
}

impl Operation {
    pub(super) const NONE: Self = Self {
        form: Form {
            op: Op::Nop,
            effect: Effect::Opaque,
            ty: NodeId::NONE,
            ids: IdMask::ALL,
            notes: NotesId::NONE,
        },
        start: 0,
        len: 0,
        next: 0,
        block: BlockId::NONE,
        location: LocationId::NONE,
    };

    #[inline]
    pub(super) fn span(&self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

/// Operations in their order, linked through their records.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct List {
    pub(super) first: u32,
    pub(super) last: u32,
}

impl List {
    #[inline]
    pub fn is_empty(self) -> bool {
        self.first == 0
    }
}
