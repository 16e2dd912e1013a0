//! Edits of control flow. Each keeps predecessors, phis and merge blocks in step with the edges.
//!
//! None changes [`Function::order`]. A pass drops the blocks that it has cut off, adds those that it
//! has made, and calls [`Function::nest`], once at its end.

use spvld_grammar::{Id, enums::SelectionControl};

use super::{BlockId, Construct, Function, Run, Terminator};
use crate::graph::{Graph, UnitId};

impl Terminator {
    /// A switch that always goes to `target`. It exists so that the code inside can break out of it.
    pub fn only_case(graph: &mut Graph, target: BlockId) -> Self {
        let word = graph.unsigned(UnitId(0), 32);
        let selector = graph.scalar_constant(word, 0).into();
        Self::Switch { selector, default: target, cases: Run::default() }
    }
}

impl Function {
    #[inline]
    pub fn preds(&self, block: BlockId) -> &[BlockId] {
        &self.edges[self[block].preds.range()]
    }

    /// Each target of its terminator, perhaps more than once.
    #[inline]
    pub fn successors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> {
        let (first, second, cases) = match self[block].terminator {
            Terminator::Jump(target) => (Some(target), None, Run::default()),
            Terminator::Branch { if_true, if_false, .. } => {
                (Some(if_true), Some(if_false), Run::default())
            }
            Terminator::Switch { default, cases, .. } => (Some(default), None, cases),
            Terminator::Leave(_) | Terminator::Placeholder => (None, None, Run::default()),
        };
        let cases = self.cases[cases.range()].iter().map(|case| case.target);
        first.into_iter().chain(second).chain(cases)
    }

    /// Where `block` jumps to, unless it heads a construct or has a choice.
    #[inline]
    pub fn jump_target(&self, block: BlockId) -> Option<BlockId> {
        match (self[block].terminator, self[block].construct) {
            (Terminator::Jump(target), Construct::None) => Some(target),
            _ => None,
        }
    }

    /// For a block that is being written. Its phis are to have their values in this order.
    #[inline]
    pub fn set_preds(&mut self, block: BlockId, preds: impl IntoIterator<Item = BlockId>) {
        self[block].preds = Run::of(&mut self.edges, preds);
    }

    /// Lets the terminators of `more` count as predecessors of `block`. Its phis are undefined on
    /// those edges.
    pub fn add_preds(&mut self, graph: &mut Graph, block: BlockId, more: &[BlockId]) {
        let all = [self.preds(block), more].concat();
        self.set_preds(block, all.iter().copied());
        for phi in self.iter(self[block].phis).collect::<Vec<Id>>() {
            let mut operands = self.operands(phi).to_vec();
            operands.resize(all.len(), graph.undefined(self[phi].form.ty).0);
            self.set_operands(phi, &operands);
        }
    }

    fn replace_pred(&mut self, block: BlockId, from: BlockId, to: BlockId) {
        let preds = self[block].preds.range();
        self.edges[preds].iter_mut().filter(|pred| **pred == from).for_each(|pred| *pred = to);
    }

    /// Gives `to` the terminator of `from`, and the construct that `from` heads.
    fn move_terminator(&mut self, from: BlockId, to: BlockId) {
        for target in self.successors(from).collect::<Vec<BlockId>>() {
            self.replace_pred(target, from, to);
        }
        let (old, new) = (self[from], &mut self[to]);
        (new.construct, new.terminator) = (old.construct, old.terminator);
        new.terminator_location = old.terminator_location;
    }

    /// Moves the terminator of `block` to a new block, to which it then jumps.
    pub fn split_before_terminator(&mut self, block: BlockId) -> BlockId {
        let rest = self.add_block();
        self.move_terminator(block, rest);
        self.set_preds(rest, [block]);
        (self[block].construct, self[block].terminator) = (Construct::None, Terminator::Jump(rest));
        rest
    }

    /// Moves all but the phis of `block` to a new block, to which it then jumps.
    pub fn split_after_phis(&mut self, block: BlockId) -> BlockId {
        let rest = self.split_before_terminator(block);
        self[rest].code = std::mem::take(&mut self[block].code);
        rest
    }

    /// Appends to `block` the one that it jumps to, and gives that. `None` if it must stay apart.
    pub fn join_with_next(&mut self, block: BlockId) -> Option<BlockId> {
        let next = self.jump_target(block)?;
        let own = self[next];
        let is_needed = own.nesting.is_merge_or_continue || self.continue_target(next).is_some();
        if own.preds.len != 1 || is_needed || !own.phis.is_empty() || next == block {
            return None;
        }
        let mut code = self[block].code;
        self.join(&mut code, own.code);
        self[block].code = code;
        self.move_terminator(next, block);
        Some(next)
    }

    /// Lets `pred` lead straight to the target of `empty`, a block that only it leads to.
    pub fn bypass(&mut self, pred: BlockId, empty: BlockId) {
        let Some(to) = self.jump_target(empty) else { return };
        self.retarget(pred, empty, to);
        self.replace_pred(to, empty, pred);
    }

    /// Changes only the terminator, so the caller sets the predecessors of both targets.
    pub fn retarget(&mut self, block: BlockId, from: BlockId, to: BlockId) {
        let change = |target: &mut BlockId| *target = if *target == from { to } else { *target };
        match &mut self.blocks[block.index()].terminator {
            Terminator::Jump(target) => change(target),
            Terminator::Branch { if_true, if_false, .. } => {
                [if_true, if_false].into_iter().for_each(change)
            }
            Terminator::Switch { default, cases, .. } => {
                change(default);
                self.cases[cases.range()].iter_mut().for_each(|case| change(&mut case.target));
            }
            Terminator::Leave(_) | Terminator::Placeholder => {}
        }
    }

    /// Removes the construct that `header` heads, and lets it jump to `target`, its only successor.
    /// The blocks inside stay.
    pub fn dissolve_construct(&mut self, header: BlockId, target: BlockId) {
        if let Some(merge) = self[header].construct.merge() {
            self[merge].nesting.is_merge_or_continue = false;
        }
        (self[header].construct, self[header].terminator) =
            (Construct::None, Terminator::Jump(target));
    }

    /// Lets `header` jump to its merge block, which cuts off all blocks inside its construct. The
    /// merge block must have no phis.
    pub fn skip_construct(&mut self, header: BlockId) {
        let Some(merge) = self[header].construct.merge() else { return };
        if self.last_back_edge(header).is_some() {
            self.keep_only_way_in(header);
        }
        self.dissolve_construct(header, merge);
        self.set_preds(merge, [header]);
    }

    /// Makes `header`, which only jumps, the head of a switch with one case that ends at `merge`.
    pub fn open_switch(&mut self, graph: &mut Graph, header: BlockId, merge: BlockId) {
        if let Terminator::Jump(first) = self[header].terminator {
            self[header].construct = Construct::Selection { merge, control: SelectionControl(0) };
            self[header].terminator = Terminator::only_case(graph, first);
        }
    }

    /// Turns a loop that never repeats into a switch with one case, where its breaks mean the same.
    /// Its back edge, if it has one, must be the untaken side of a branch to the merge block.
    pub fn loop_to_switch(&mut self, graph: &mut Graph, header: BlockId) {
        let Construct::Loop { merge, continue_target, .. } = self[header].construct else { return };
        if let &[_, latch] = self.preds(header) {
            self[latch].terminator = Terminator::Jump(merge);
        }
        self[continue_target].nesting.is_merge_or_continue = false;
        self.keep_only_way_in(header);
        self.open_switch(graph, header, merge);
    }

    /// Forgets the back edges to a loop's header. The way in is its first predecessor.
    pub fn keep_only_way_in(&mut self, header: BlockId) {
        self[header].preds.len = 1;
        for phi in self.iter(self[header].phis).collect::<Vec<Id>>() {
            self[phi].len = self[phi].len.min(1);
        }
    }
}
