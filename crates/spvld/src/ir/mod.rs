//! One function as blocks and values, for the optimiser.
//!
//! [`lift`] makes a [`Function`] of a node, and [`lower`] writes one back. In between, a local [`Id`]
//! is an index into the function's operations, and a global one is a canonical node. Labels, merge
//! instructions, branches and lines are no operations: blocks and locations stand for them.
//!
//! | For a pass that needs | Use |
//! |---|---|
//! | An operation's operands by name | [`View`] |
//! | To add, replace or remove operations | [`Function::edit_code`] and the methods beside it |
//! | To change edges, or split and join blocks | The methods in `cfg.rs` |
//! | Dominators, the blocks of a loop, or a value's users | [`Dominators`], `loops.rs`, `uses.rs` |
//! | A copy of some blocks | [`Cloner`] |
//! | To see a function, or check it | [`Printer`], [`verify()`] |

mod block;
mod cfg;
mod cloner;
mod dominators;
mod edit;
mod effects;
mod hints;
mod lift;
mod locations;
mod loops;
mod lower;
mod nesting;
mod notes;
mod operation;
mod print;
mod translate;
mod uses;
mod verify;
mod view;

use std::ops::{Index, IndexMut, Range};

use spvld_grammar::{Id, Op};

pub(crate) use self::{
    block::{Block, BlockId, Case, Construct, Terminator},
    cloner::Cloner,
    dominators::{Dominance, Dominators},
    edit::Inserter,
    effects::Effect,
    lift::lift,
    locations::{DebugScope, LocationId, Locations},
    lower::lower,
    nesting::Nesting,
    notes::{Notes, NotesId},
    operation::{Form, IdMask, List, Operation},
    print::Printer,
    uses::UseCounts,
    verify::verify,
    view::View,
};
pub(crate) use crate::diagnostic::Unfit;
use crate::{
    analysis::pointers,
    graph::{Graph, NodeId},
};

/// What the operations of all functions refer to by number.
#[derive(Clone, Default)]
pub(crate) struct Tables {
    pub notes: Notes,
    pub locations: Locations,
    /// Some function broke the rules of [`verify()`] as it came, so no pass can be held to them. Only
    /// debug builds find out.
    pub has_broken_input: bool,
}

/// A run of one of a function's arenas.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Run {
    pub start: u32,
    pub len: u32,
}

impl Run {
    #[inline]
    pub fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }

    /// Appends `items` to `arena`.
    #[inline]
    pub fn of<T>(arena: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = arena.len();
        arena.extend(items);
        Self { start: start as u32, len: (arena.len() - start) as u32 }
    }
}

/// A parameter or a variable.
#[derive(Clone, Copy)]
pub(crate) struct Local {
    pub id: Id,
    /// Where its `OpName` lies in the graph's code.
    pub name_at: Option<u32>,
}

#[derive(Clone)]
pub(crate) struct Function {
    /// The first stands for the function's own id.
    operations: Vec<Operation>,
    pub words: Vec<u32>,
    pub blocks: Vec<Block>,
    /// The blocks that are in use. Each comes after those that dominate it, and the blocks of a
    /// construct lie together, between its header and its merge block.
    pub order: Vec<BlockId>,
    pub edges: Vec<BlockId>,
    pub cases: Vec<Case>,
    pub parameters: Vec<Local>,
    /// Each one's `block` is where its life starts.
    pub variables: Vec<Local>,
}

impl Function {
    pub fn with_capacity(operations: usize, blocks: usize) -> Self {
        let mut function = Self {
            operations: Vec::with_capacity(operations + 1),
            words: Vec::with_capacity(3 * operations),
            blocks: Vec::with_capacity(blocks + 1),
            order: Vec::with_capacity(blocks),
            edges: Vec::with_capacity(2 * blocks),
            cases: Vec::new(),
            parameters: Vec::new(),
            variables: Vec::new(),
        };
        function.operations.push(Operation::NONE);
        function.add_block();
        function
    }

    /// One more than the number of its last local id.
    #[inline]
    pub fn bound(&self) -> usize {
        self.operations.len()
    }

    /// About how many words [`lower`] writes for `block`.
    pub fn words_of(&self, block: BlockId) -> usize {
        let own = &self[block];
        let phis = self.iter(own.phis).count() * (3 + 2 * own.preds.len as usize);
        let code: usize = self.iter(own.code).map(|id| 3 + self[id].len as usize).sum();
        let merge = if own.construct.merge().is_some() { 3 } else { 0 };
        2 + phis + code + merge + 2 * self.successors(block).count()
    }

    /// Likewise, for all its blocks and variables.
    pub fn word_count(&self) -> usize {
        4 * self.variables.len() + self.order.iter().map(|&own| self.words_of(own)).sum::<usize>()
    }

    /// A block that is not yet in the order.
    #[inline]
    pub fn add_block(&mut self) -> BlockId {
        self.blocks.push(Block {
            phis: List::default(),
            code: List::default(),
            construct: Construct::None,
            terminator: Terminator::Placeholder,
            terminator_location: LocationId::NONE,
            preds: Run::default(),
            hint: Run::default(),
            nesting: Nesting::NONE,
        });
        BlockId(self.blocks.len() as u32 - 1)
    }

    /// An operation that is in no list yet.
    #[inline(always)]
    pub fn add(
        &mut self,
        form: Form,
        operands: &[u32],
        block: BlockId,
        location: LocationId,
    ) -> Id {
        let (start, len) = (self.words.len() as u32, operands.len() as u32);
        // The commonest lengths are copied without a call.
        match *operands {
            [a, b] => self.words.extend([a, b]),
            [a, b, c] => self.words.extend([a, b, c]),
            _ => self.words.extend_from_slice(operands),
        }
        self.operations.push(Operation { form, start, len, next: 0, block, location });
        Id::local(self.operations.len() as u32 - 1)
    }

    #[inline]
    pub fn link(&mut self, list: &mut List, id: Id) {
        self[id].next = 0;
        self.join(list, List { first: id.number(), last: id.number() });
    }

    #[inline]
    pub fn join(&mut self, list: &mut List, more: List) {
        match (list.is_empty(), more.is_empty()) {
            (_, true) => {}
            (true, _) => *list = more,
            _ => (self.operations[list.last as usize].next, list.last) = (more.first, more.last),
        }
    }

    /// Adds an operation at the end of a block, or a phi after its others.
    #[inline]
    pub fn append(
        &mut self,
        form: Form,
        operands: &[u32],
        block: BlockId,
        location: LocationId,
    ) -> Id {
        let id = self.add(form, operands, block, location);
        let own = &mut self.blocks[block.index()];
        let list = if form.op == Op::Phi { &mut own.phis } else { &mut own.code };
        match std::mem::replace(&mut list.last, id.number()) {
            0 => list.first = id.number(),
            last => self.operations[last as usize].next = id.number(),
        }
        id
    }

    #[inline]
    pub fn iter(&self, list: List) -> impl Iterator<Item = Id> + Clone {
        let mut next = list.first;
        std::iter::from_fn(move || {
            if next == 0 {
                return None;
            }
            let own = Id::local(next);
            next = self[own].next;
            Some(own)
        })
    }

    /// The list without the operations that `is_kept` refuses.
    #[inline]
    pub fn retain(&mut self, list: List, is_kept: impl Fn(Id) -> bool) -> List {
        let (mut kept, mut next) = (List::default(), list.first);
        while next != 0 {
            let own = next;
            next = self.operations[own as usize].next;
            if is_kept(Id::local(own)) {
                kept.last = own;
                kept.first = if kept.first == 0 { own } else { kept.first };
            } else if kept.last != 0 {
                self.operations[kept.last as usize].next = next;
            }
        }
        kept
    }

    /// The code of all blocks, in order.
    pub fn code(&self) -> impl Iterator<Item = Id> {
        self.order.iter().flat_map(|&block| self.iter(self[block].code))
    }

    #[inline]
    pub fn operands(&self, id: Id) -> &[u32] {
        &self.words[self[id].span()]
    }

    #[inline]
    pub fn operands_mut(&mut self, id: Id) -> &mut [u32] {
        let span = self[id].span();
        &mut self.words[span]
    }

    pub fn set_operands(&mut self, id: Id, operands: &[u32]) {
        let Run { start, len } = Run::of(&mut self.words, operands.iter().copied());
        (self[id].start, self[id].len) = (start, len);
    }

    /// Its operands that are ids.
    #[inline]
    pub fn inputs(&self, id: Id) -> impl Iterator<Item = Id> {
        let operands = self.operands(id).iter().zip(self[id].form.ids.bits());
        operands.filter(|&(_, is_id)| is_id).map(|(&word, _)| Id(word))
    }

    /// Its first operand, which must be an id.
    #[inline]
    pub fn first_input(&self, id: Id) -> Id {
        Id(self.operands(id).first().copied().unwrap_or(0))
    }

    #[inline]
    pub fn type_of(&self, graph: &Graph, id: Id) -> NodeId {
        if id.is_local() { self[id].form.ty } else { graph.type_of(NodeId(id.0)) }
    }

    /// What a pointer is derived from, as far as a few steps show.
    #[inline]
    pub fn origin(&self, pointer: Id) -> Id {
        const MOST_STEPS: usize = 8;
        let base_of = |id: Id| {
            let at = pointers::base_operand(self[id].form.op)?;
            self.operands(id).get(at).copied().map(Id)
        };
        pointers::root(pointer, MOST_STEPS, base_of)
    }
}

impl Index<Id> for Function {
    type Output = Operation;

    #[inline]
    fn index(&self, id: Id) -> &Operation {
        &self.operations[id.number() as usize]
    }
}

impl IndexMut<Id> for Function {
    #[inline]
    fn index_mut(&mut self, id: Id) -> &mut Operation {
        &mut self.operations[id.number() as usize]
    }
}

impl Index<BlockId> for Function {
    type Output = Block;

    #[inline]
    fn index(&self, block: BlockId) -> &Block {
        &self.blocks[block.index()]
    }
}

impl IndexMut<BlockId> for Function {
    #[inline]
    fn index_mut(&mut self, block: BlockId) -> &mut Block {
        &mut self.blocks[block.index()]
    }
}
