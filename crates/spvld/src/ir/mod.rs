//! One function as blocks and values, for the optimiser.
//!
//! [`lift`] makes a [`Function`] of a node, and [`lower`] writes one back. In between, a local [`Id`]
//! is an index into the function's operations, and a global one is a canonical node. Labels, merge
//! instructions, branches and lines are no operations: blocks and locations stand for them.

mod block;
mod effects;
mod lift;
mod locations;
mod lower;
mod nesting;
mod notes;
mod operation;
mod translate;

use std::ops::{Index, IndexMut, Range};

use spvld_grammar::{Id, Op};

pub(crate) use self::{
    block::{Block, BlockId, Case, Construct, Exit},
    effects::Effect,
    lift::lift,
    locations::{DebugScope, LocationId, Locations},
    lower::lower,
    notes::{Notes, NotesId},
    operation::{Form, IdMask, List, Operation},
};
use crate::graph::{Graph, NodeId};

/// The function breaks a rule of SPIR-V, or has a form that the optimiser does not take. It then
/// stays as it is.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unfit;

/// What the operations of all functions refer to by number.
#[derive(Clone, Default)]
pub(crate) struct Tables {
    pub notes: Notes,
    pub locations: Locations,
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

    /// How many operations its blocks have, with one for each exit.
    pub fn size(&self) -> usize {
        self.order
            .iter()
            .map(|&block| {
                1 + self.iter(self[block].phis).chain(self.iter(self[block].code)).count()
            })
            .sum()
    }

    /// A block that is not yet in the order.
    #[inline]
    pub fn add_block(&mut self) -> BlockId {
        self.blocks.push(Block {
            phis: List::default(),
            code: List::default(),
            construct: Construct::None,
            exit: Exit::Placeholder,
            exit_location: LocationId::NONE,
            preds: Run::default(),
            place: nesting::Place::NONE,
        });
        BlockId(self.blocks.len() as u32 - 1)
    }

    /// An operation that is in no list yet.
    #[inline]
    pub fn add(
        &mut self,
        form: Form,
        operands: &[u32],
        block: BlockId,
        location: LocationId,
    ) -> Id {
        let (start, len) = (self.words.len() as u32, operands.len() as u32);
        self.words.extend_from_slice(operands);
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
            let own = (next != 0).then_some(next)?;
            next = self.operations[own as usize].next;
            Some(Id::local(own))
        })
    }

    /// The list without the operations that `is_kept` refuses.
    #[inline]
    pub fn retain(&mut self, list: List, is_kept: impl Fn(Id) -> bool) -> List {
        let (mut kept, mut next) = (List::default(), list.first);
        while next != 0 {
            let id = Id::local(next);
            next = self[id].next;
            if is_kept(id) {
                self.link(&mut kept, id);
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

    /// Keeps only so many of its operands.
    pub fn truncate_operands(&mut self, id: Id, len: usize) {
        self[id].len = self[id].len.min(len as u32);
    }

    /// Its operands that are ids.
    #[inline]
    pub fn inputs(&self, id: Id) -> impl Iterator<Item = Id> {
        let (ids, operands) = (self[id].form.ids, self.operands(id).iter().enumerate());
        operands.filter(move |&(index, _)| ids.has(index)).map(|(_, &word)| Id(word))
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

    /// What a pointer is derived from, as far as a few steps show. See also `analysis::pointers`.
    #[inline]
    pub fn origin(&self, mut pointer: Id) -> Id {
        const MOST_STEPS: usize = 8;
        for _ in 0..MOST_STEPS {
            if !pointer.is_local()
                || !matches!(
                    self[pointer].form.op,
                    Op::AccessChain
                        | Op::InBoundsAccessChain
                        | Op::PtrAccessChain
                        | Op::InBoundsPtrAccessChain
                        | Op::CopyObject
                )
            {
                break;
            }
            pointer = self.first_input(pointer);
        }
        pointer
    }

    #[inline]
    pub fn preds(&self, block: BlockId) -> &[BlockId] {
        &self.edges[self[block].preds.range()]
    }

    /// Each target of its exit, perhaps more than once.
    #[inline]
    pub fn successors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> {
        let (first, second, cases) = match self[block].exit {
            Exit::Jump(target) => (Some(target), None, Run::default()),
            Exit::Branch { if_true, if_false, .. } => {
                (Some(if_true), Some(if_false), Run::default())
            }
            Exit::Switch { default, cases, .. } => (Some(default), None, cases),
            Exit::Leave(_) | Exit::Placeholder => (None, None, Run::default()),
        };
        first
            .into_iter()
            .chain(second)
            .chain(self.cases[cases.range()].iter().map(|case| case.target))
    }

    /// Lets the exit of `block` lead to `to` wherever it led to `from`. No predecessors change.
    pub fn retarget(&mut self, block: BlockId, from: BlockId, to: BlockId) {
        let change = |target: &mut BlockId| *target = if *target == from { to } else { *target };
        match &mut self.blocks[block.index()].exit {
            Exit::Jump(target) => change(target),
            Exit::Branch { if_true, if_false, .. } => {
                [if_true, if_false].into_iter().for_each(change)
            }
            Exit::Switch { default, cases, .. } => {
                change(default);
                self.cases[cases.range()].iter_mut().for_each(|case| change(&mut case.target));
            }
            Exit::Leave(_) | Exit::Placeholder => {}
        }
    }

    pub fn replace_pred(&mut self, block: BlockId, from: BlockId, to: BlockId) {
        let preds = self[block].preds.range();
        self.edges[preds].iter_mut().filter(|pred| **pred == from).for_each(|pred| *pred = to);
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
