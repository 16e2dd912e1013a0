//! The record of one block: its lists, its terminator, and the construct that it heads.

use spvld_grammar::{Id, enums::SelectionControl};

use super::{List, LocationId, Nesting, Run};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BlockId(pub u32);

impl BlockId {
    /// No block. Its record exists, and means nothing.
    pub const NONE: Self = Self(0);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Case {
    pub value: u64,
    pub target: BlockId,
}

/// How a block ends.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Terminator {
    Jump(BlockId),
    Branch {
        condition: Id,
        if_true: BlockId,
        if_false: BlockId,
    },
    Switch {
        selector: Id,
        default: BlockId,
        cases: Run,
    },
    /// A return, or any other instruction that leaves the function.
    Leave(Id),
    /// Nothing leads here. It is only the merge block or the continue target of a construct.
    Placeholder,
}

impl Terminator {
    /// The value that chooses among its targets.
    #[inline]
    pub fn choice(mut self) -> Option<Id> {
        self.choice_mut().copied()
    }

    #[inline]
    pub fn choice_mut(&mut self) -> Option<&mut Id> {
        match self {
            Self::Branch { condition: value, .. } | Self::Switch { selector: value, .. } => {
                Some(value)
            }
            _ => None,
        }
    }

    /// The instruction by which it leaves the function.
    #[inline]
    pub fn operation(self) -> Option<Id> {
        if let Self::Leave(id) = self { Some(id) } else { None }
    }
}

/// The structured construct that a block is the header of.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Construct {
    None,
    Selection {
        merge: BlockId,
        control: SelectionControl,
    },
    /// Its header has phis and a jump, and nothing else. `control` is a run of literal words.
    Loop {
        merge: BlockId,
        continue_target: BlockId,
        control: Run,
    },
}

impl Construct {
    #[inline]
    pub fn merge(self) -> Option<BlockId> {
        match self {
            Self::None => None,
            Self::Selection { merge, .. } | Self::Loop { merge, .. } => Some(merge),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub phis: List,
    pub code: List,
    pub construct: Construct,
    pub terminator: Terminator,
    pub terminator_location: LocationId,
    /// Its predecessors, each once.
    pub preds: Run,
    /// In a kernel, the hint of the loop that it heads: an opcode, and then that instruction's controls.
    pub hint: Run,
    /// What [`super::Function::nest`] works out.
    pub nesting: Nesting,
}
