//! What a node's notes are about. Knowing that spares most passes a read of the notes themselves,
//! which in a large link are far from the cache.

use spvld_grammar::{Inst, Instructions, Op, enums::Decoration};

use super::{Graph, NodeId, query::name_in_linkage};
use crate::quirks;

/// A set of kinds of note.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Topics(u8);

impl Topics {
    pub const NONE: Self = Self(0);
    pub const ANY: Self = Self(u8::MAX);
    pub const NAMES: Self = Self(1);
    pub const MODES: Self = Self(1 << 1);
    pub const LINE: Self = Self(1 << 2);
    pub const LINKAGE: Self = Self(1 << 3);
    pub const OTHER_DECORATIONS: Self = Self(1 << 4);
    /// Extended instructions about the values of a function.
    pub const REMARKS: Self = Self(1 << 5);
    /// Those of the other decorations by which the host finds something.
    pub const FOR_HOST: Self = Self(1 << 6);
    /// The linkage name is one that drivers look for. Only [`Graph::has_notes_on`] tells of this.
    pub const SPECIAL_NAME: Self = Self(1 << 7);
    pub const DECORATIONS: Self = Self(Self::LINKAGE.0 | Self::OTHER_DECORATIONS.0);

    #[inline(always)]
    fn of_one(note: Inst<'_>) -> Self {
        match note.op() {
            Op::Name | Op::MemberName => Self::NAMES,
            Op::ExecutionMode | Op::ExecutionModeId => Self::MODES,
            Op::Line => Self::LINE,
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => Self::REMARKS,
            op => match note.decoration() {
                Some(Decoration::LinkageAttributes) if op == Op::Decorate => Self::LINKAGE,
                Some(decoration) if quirks::llvm::is_for_host(decoration) => {
                    Self(Self::OTHER_DECORATIONS.0 | Self::FOR_HOST.0)
                }
                Some(_) => Self::OTHER_DECORATIONS,
                None => Self::NONE,
            },
        }
    }

    #[inline]
    pub(super) fn of<'a>(notes: impl Iterator<Item = Inst<'a>>) -> Self {
        let of = |note| match Self::of_one(note) {
            Self::LINKAGE if name_in_linkage(note).is_some_and(quirks::llvm::is_looked_for) => {
                Self::LINKAGE.0 | Self::SPECIAL_NAME.0
            }
            topics => topics.0,
        };
        Self(notes.fold(0, |all, note| all | of(note)))
    }

    #[inline(always)]
    fn covers(self, note: Inst<'_>) -> bool {
        // A struct has one of these for each member.
        match note.op() {
            Op::MemberName => self.meets(Self::NAMES),
            Op::MemberDecorate if !self.meets(Self::FOR_HOST) => {
                self.meets(Self::OTHER_DECORATIONS)
            }
            _ => self.meets(Self::of_one(note)),
        }
    }

    #[inline]
    pub(super) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Graph {
    /// It may say so of notes that were removed since.
    #[inline]
    pub fn has_notes_on(&self, node: NodeId, topics: Topics) -> bool {
        self.briefs[node.index()].topics.meets(topics)
    }

    /// The node's notes that are about any of `topics`.
    #[inline]
    pub fn notes_on(&self, node: NodeId, topics: Topics) -> impl Iterator<Item = Inst<'_>> {
        let notes = if self.has_notes_on(node, topics) {
            self.notes(node)
        } else {
            Instructions::new(&[], 0)
        };
        notes.filter(move |&note| topics.covers(note))
    }
}
