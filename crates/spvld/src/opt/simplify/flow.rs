//! Blocks and the edges between them. An edge that a constant rules out is not copied, and a block
//! without an edge is not visited.

use spvld_grammar::Id;

use super::{
    Simplifier,
    timeline::Differences,
    variables::{AMBIGUOUS, UNSET},
};
use crate::{
    graph::truncate,
    ir::{BlockId, Case, Construct, Form, Function, Run, Terminator, Unfit, View},
};

/// A forward edge that was copied.
#[derive(Clone, Copy)]
struct Edge {
    source_pred: BlockId,
    pred: BlockId,
    /// The one before it with the same target, plus one.
    earlier: u32,
}

/// What is known of a block of the source.
#[derive(Clone, Copy)]
struct Arrival {
    /// The block that the edges to it lead to.
    copy: BlockId,
    /// Plus one.
    last_edge: u32,
    /// A construct that was copied needs it, even if nothing leads there.
    is_merge_or_continue: bool,
    /// Which predecessor of the block under way it is.
    column: u32,
}

pub(super) struct Flow {
    arrivals: Vec<Arrival>,
    edges: Vec<Edge>,
    /// For each new block, the position in the source at which it ended.
    ends: Vec<u32>,
    /// Those of the block under way, as they were and as they are.
    source_preds: Vec<BlockId>,
    preds: Vec<BlockId>,
    differences: Differences,
}

impl Flow {
    pub fn new(source: &Function) -> Self {
        let none =
            Arrival { copy: BlockId::NONE, last_edge: 0, is_merge_or_continue: false, column: 0 };
        Self {
            arrivals: vec![none; source.blocks.len()],
            edges: Vec::with_capacity(source.edges.len()),
            ends: Vec::with_capacity(source.order.len() + 1),
            source_preds: Vec::new(),
            preds: Vec::new(),
            differences: Differences::default(),
        }
    }
}

/// All ways through a continue construct must come to its back edge, so none may have become a
/// dead end.
pub(super) fn check_continue_constructs(function: &Function) -> Result<(), Unfit> {
    let is_dead_end = |&block: &BlockId| {
        let own = &function[block];
        own.nesting.is_in_continue
            && matches!(own.terminator, Terminator::Placeholder)
            && function.continue_target(own.nesting.parent) != Some(block)
    };
    if function.order.iter().any(is_dead_end) { Err(Unfit::DeadEndInContinue) } else { Ok(()) }
}

impl Simplifier<'_> {
    /// Goes on in `block`, whose predecessors are set.
    pub(super) fn open(&mut self, block: BlockId, dominator: BlockId) {
        self.out.function.order.push(block);
        self.out.timeline.open(block, dominator);
        self.out.block = block;
        self.writes.unread.clear();
    }

    fn copy_of(&mut self, block: BlockId) -> BlockId {
        let copy = &mut self.flow.arrivals[block.index()].copy;
        if *copy == BlockId::NONE {
            *copy = self.out.function.add_block();
        }
        *copy
    }

    /// `false` if nothing leads to `block`.
    pub(super) fn enter(&mut self, block: BlockId) -> Result<bool, Unfit> {
        let Arrival { copy, mut last_edge, is_merge_or_continue, .. } =
            self.flow.arrivals[block.index()];
        if last_edge == 0 {
            self.out.function.order.extend(is_merge_or_continue.then_some(copy));
            return Ok(false);
        }
        let mut preds = std::mem::take(&mut self.flow.preds);
        preds.clear();
        self.flow.source_preds.clear();
        while let Some(edge) = last_edge.checked_sub(1).map(|at| self.flow.edges[at as usize]) {
            preds.push(edge.pred);
            self.flow.source_preds.push(edge.source_pred);
            last_edge = edge.earlier;
        }
        preds.reverse();
        self.flow.source_preds.reverse();
        let is_header = self.source.is_loop_header(block);
        let only = if let ([only], false) = (&preds[..], is_merge_or_continue) {
            Some(*only)
        } else {
            None
        };
        let function = &self.out.function;
        let goes_on = only.filter(|&only| {
            function.order.last() == Some(&only) && function.jump_target(only).is_some()
        });
        if goes_on.is_none() || is_header {
            let dominator = self.out.timeline.common_dominator(&preds);
            self.out.function.set_preds(copy, preds.iter().copied());
            match preds.len() {
                1 => self.open(copy, dominator),
                _ => self.open_join(copy, &preds, dominator)?,
            }
        }
        self.join_phis(block, is_header && only.is_some())?;
        self.flow.preds = preds;
        if is_header {
            self.open_loop(block, only.is_none())?;
        }
        if self.out.timeline.steps > self.most_steps { Err(Unfit::TooMuchWork) } else { Ok(true) }
    }

    /// Opens a block with several predecessors, and gives each slot its value there.
    fn open_join(
        &mut self,
        block: BlockId,
        preds: &[BlockId],
        dominator: BlockId,
    ) -> Result<(), Unfit> {
        let mut found = std::mem::take(&mut self.flow.differences);
        let last_common = self.flow.ends[dominator.index()];
        let is_alive =
            |slot| self.slots.all.get(slot as usize).is_none_or(|own| own.birth <= last_common);
        self.out.timeline.differences(preds, dominator, is_alive, &mut found, self.most_steps)?;
        self.open(block, dominator);
        for (&slot, row) in found.slots.iter().zip(found.values.chunks_exact_mut(preds.len())) {
            let value = match self.slots.all.get(slot as usize).copied() {
                _ if row.iter().all(|&value| value == row[0]) => row[0],
                None => self.writes.fresh(),
                Some(own) if !own.can_join => AMBIGUOUS,
                Some(own) => {
                    for value in row.iter_mut().filter(|value| **value == UNSET) {
                        *value = self.slot_value(slot, UNSET)?.0;
                    }
                    let same = self.out.same_value(row);
                    same.unwrap_or_else(|| {
                        self.out.find_or_add(Form::phi(own.ty, own.notes), row, 0)
                    })
                    .0
                }
            };
            self.out.timeline.set(slot, value);
        }
        self.flow.differences = found;
        Ok(())
    }

    /// `is_bare` says that the block can have no code, and that its phis are made anew in any case.
    fn join_phis(&mut self, block: BlockId, is_bare: bool) -> Result<(), Unfit> {
        let source = self.source;
        if source[block].phis.is_empty() {
            return Ok(());
        }
        for (column, pred) in (0..).zip(source.preds(block)) {
            self.flow.arrivals[pred.index()].column = column;
        }
        let mut operands = std::mem::take(&mut self.phi_operands);
        for id in source.iter(source[block].phis) {
            operands.clear();
            for index in 0..self.flow.source_preds.len() {
                let column = self.flow.arrivals[self.flow.source_preds[index].index()].column;
                let value = *source.operands(id).get(column as usize).ok_or(Unfit::BrokenPhi)?;
                operands.push(self.value(Id(value))?.0);
            }
            let form = source[id].form;
            self.out.location = source[id].location;
            self.map[id.number() as usize] = match self.out.same_value(&operands) {
                Some(value) if is_bare => value,
                Some(value) => self.out.stand_in(form.notes, value),
                None => self.out.find_or_add(Form::phi(form.ty, form.notes), &operands, 0),
            };
        }
        self.phi_operands = operands;
        Ok(())
    }

    /// Ends the current block as `block` ends.
    pub(super) fn leave(&mut self, block: BlockId) -> Result<(), Unfit> {
        let own = &self.source[block];
        self.out.location = own.terminator_location;
        let terminator = match own.terminator {
            Terminator::Placeholder => return Err(Unfit::BrokenBlock),
            Terminator::Leave(id) => {
                let mut room = Vec::new();
                let operands = self.map_operands(id, &mut room)?;
                let (form, out) = (self.source[id].form, &mut self.out);
                Terminator::Leave(out.function.add(form, operands, out.block, out.location))
            }
            Terminator::Jump(target) => Terminator::Jump(self.edge(block, target)?),
            Terminator::Branch { condition, if_true, if_false } => {
                self.branch(block, condition, [if_true, if_false])?
            }
            Terminator::Switch { selector, default, cases } => {
                self.switch(block, selector, default, cases)?
            }
        };
        let construct = match (own.construct, terminator) {
            (Construct::Selection { .. }, Terminator::Jump(_)) => Construct::None,
            (construct, _) => {
                let needed =
                    construct.merge().into_iter().chain(self.source.continue_target(block));
                needed.for_each(|own| self.require(own));
                let copy_of = |own: BlockId| self.flow.arrivals[own.index()].copy;
                construct.copied(self.source, &mut self.out.function, copy_of)
            }
        };
        let copy = &mut self.out.function[self.out.block];
        (copy.terminator, copy.construct, copy.terminator_location) =
            (terminator, construct, own.terminator_location);
        self.note_end(block);
        Ok(())
    }

    pub(super) fn note_end(&mut self, block: BlockId) {
        self.flow.ends.resize(self.out.function.blocks.len(), 0);
        self.flow.ends[self.out.block.index()] = self.source.position(block);
    }

    /// Keeps a merge block or a continue target, even if nothing will lead there.
    fn require(&mut self, block: BlockId) {
        self.flow.arrivals[block.index()].is_merge_or_continue = true;
        self.copy_of(block);
    }

    fn branch(
        &mut self,
        block: BlockId,
        condition: Id,
        mut targets: [BlockId; 2],
    ) -> Result<Terminator, Unfit> {
        let (own, mut condition) = (&self.source[block], self.value(condition)?);
        if let View::LogicalNot { value: opposite } = self.out.made_by(condition) {
            condition = opposite;
            targets.reverse();
        }
        // A structured loop keeps its back edge, even one that is never taken.
        let is_back = |target: &BlockId| self.source.position(*target) <= own.nesting.position;
        let must_stay =
            own.nesting.is_irregular || own.nesting.is_in_continue && targets.iter().any(is_back);
        let taken = match self.out.graph.bits(condition) {
            _ if must_stay => None,
            Some(bits) => Some(targets[usize::from(bits == 0)]),
            None => (targets[0] == targets[1]).then_some(targets[0]),
        };
        Ok(match taken {
            Some(target) => Terminator::Jump(self.edge(block, target)?),
            None => {
                let (if_true, if_false) =
                    (self.edge(block, targets[0])?, self.edge(block, targets[1])?);
                Terminator::Branch { condition, if_true, if_false }
            }
        })
    }

    fn switch(
        &mut self,
        block: BlockId,
        selector: Id,
        mut default: BlockId,
        cases: Run,
    ) -> Result<Terminator, Unfit> {
        let (own, selector) = (&self.source[block], self.value(selector)?);
        let mut cases = &self.source.cases[cases.range()];
        let width = self.out.graph.width(self.out.type_of(selector)).unwrap_or(64);
        if let Some(bits) = self.out.graph.bits(selector).filter(|_| !own.nesting.is_irregular) {
            let chosen = cases.iter().find(|case| truncate(case.value, width) == bits);
            (default, cases) = (chosen.map_or(default, |case| case.target), &[]);
        }
        // Otherwise it stays around its one case, for the sake of any breaks.
        if cases.is_empty() && own.construct.merge().is_none_or(|merge| merge == default) {
            return Ok(Terminator::Jump(self.edge(block, default)?));
        }
        let default = self.edge(block, default)?;
        let start = self.out.function.cases.len() as u32;
        for case in cases {
            let target = self.edge(block, case.target)?;
            self.out.function.cases.push(Case { target, ..*case });
        }
        Ok(Terminator::Switch { selector, default, cases: Run { start, len: cases.len() as u32 } })
    }

    /// Copies an edge from the current block, and gives its new target.
    fn edge(&mut self, from: BlockId, to: BlockId) -> Result<BlockId, Unfit> {
        if self.source.position(to) <= self.source.position(from) {
            return self.back_edge(from, to);
        }
        let earlier = self.flow.arrivals[to.index()].last_edge;
        if earlier.checked_sub(1).is_none_or(|at| self.flow.edges[at as usize].source_pred != from)
        {
            self.flow.edges.push(Edge { source_pred: from, pred: self.out.block, earlier });
            self.flow.arrivals[to.index()].last_edge = self.flow.edges.len() as u32;
        }
        Ok(self.copy_of(to))
    }
}
