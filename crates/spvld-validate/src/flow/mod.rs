//! The flow of control in one function: its branches, its dominators and its phis. A shader's
//! constructs are in `structure`. Blocks are numbered from 0 within the function.

mod dominators;
mod structure;

use spvld_grammar::{Inst, Op};

use self::{
    dominators::{Dominators, Edges, NONE, refill},
    structure::Structure,
};
use crate::{
    error::{Verdict, located},
    module::{Block, Def, Function, Module},
    walk::Site,
};

#[derive(Default)]
pub(crate) struct Flow {
    /// The row of the function's first block.
    first_row: u32,
    /// A block's branches in the order of its terminator, with repeats.
    successors: Edges,
    predecessors: Edges,
    dominators: Dominators,
    structure: Structure,
    /// For each block, the last phi that named it.
    named_by: Vec<u32>,
}

/// The blocks of a function.
#[derive(Clone, Copy)]
struct Body<'a> {
    module: &'a Module<'a>,
    function: &'a Function,
}

impl<'a> Body<'a> {
    fn block(self, block: u32) -> Block {
        self.module.blocks[(self.function.blocks.start + block) as usize]
    }

    fn label(self, block: u32) -> u32 {
        self.module.inst_at(self.block(block).label).word(1)
    }

    fn terminator(self, block: u32) -> Inst<'a> {
        self.module.inst_at(self.block(block).terminator)
    }

    /// The block that has this label.
    #[inline]
    fn find(self, id: u32) -> Verdict<u32> {
        let def = self.module.def(id);
        ensure!(
            def.op() == Op::Label && self.function.blocks.contains(&def.row),
            "not-a-label",
            "%{id} must be a label of this function"
        );
        Ok(def.row - self.function.blocks.start)
    }

    /// Runs checks whose errors belong to a block's terminator.
    #[inline(always)]
    fn at_end_of(self, block: u32, check: impl FnOnce() -> Verdict) -> Verdict {
        check().map_err(|error| error.at(self.block(block).terminator as usize))
    }
}

impl Flow {
    /// Builds the graph of a function, and checks its shape.
    pub fn analyse(&mut self, module: &Module<'_>, function: &Function) -> Verdict {
        let (body, count) = (Body { module, function }, function.blocks.len() as u32);
        self.first_row = function.blocks.start;
        self.successors.clear(count);
        for block in 0..count {
            body.at_end_of(block, || self.add_branches(body, block))?;
        }
        // One block without branches has no phis, and asks nothing of the tables.
        if count == 0 || count == 1 && body.block(0).merge == 0 {
            return Ok(());
        }
        self.predecessors.reverse(&self.successors);
        self.dominators.compute(&self.successors, &self.predecessors);
        refill(&mut self.named_by, count as usize, NONE);
        for block in (1..count).filter(|&block| self.dominators.reaches(block)) {
            let dominator = self.dominators.immediate(block);
            located(body.block(block).label as usize, || {
                ensure!(
                    dominator < block,
                    "block-order",
                    "the block must come after %{}, which dominates it",
                    body.label(dominator)
                );
                Ok(())
            })?;
        }
        self.structure.check(body, &self.successors, &self.predecessors)
    }

    fn add_branches(&mut self, body: Body<'_>, block: u32) -> Verdict {
        let end = body.terminator(block);
        let mut add = |id| {
            let target = body.find(id)?;
            ensure!(
                target != 0,
                "branch-to-entry",
                "no branch may lead to a function's first block"
            );
            self.successors.push(target);
            Ok(())
        };
        match end.op() {
            Op::Branch => add(end.word(1))?,
            Op::BranchConditional => add(end.word(2)).and_then(|()| add(end.word(3)))?,
            Op::Switch => {
                let literal_words = body.module.type_of(end.word(1)).width.div_ceil(32).max(1);
                end.rest(2)
                    .iter()
                    .step_by(literal_words as usize + 1)
                    .try_for_each(|&id| add(id))?;
            }
            _ => {}
        }
        self.successors.end_block();
        Ok(())
    }

    /// Whether a value from one block may be used in another, both by their rows. In a block that
    /// nothing reaches, any value may.
    #[inline]
    pub fn is_available(&self, defined_in: u32, used_in: u32) -> bool {
        let (from, to) = (defined_in - self.first_row, used_in - self.first_row);
        self.dominators.dominates(from, to) || !self.dominators.reaches(to)
    }

    /// Checks that a phi has one value for each predecessor, which is available there.
    pub fn check_phi(&mut self, site: &Site<'_>) -> Verdict {
        let body = Body { module: site.module, function: site.function };
        let (block, pairs) = (site.block - self.first_row, site.inst.rest(3).as_chunks().0);
        let predecessors = self.predecessors.of(block);
        for &[value, label] in pairs {
            let parent = body.find(label)?;
            ensure!(
                predecessors.binary_search(&parent).is_ok(),
                "phi-parents",
                "%{label} must be a predecessor of the block"
            );
            let stamp = site.inst.at as u32;
            ensure!(
                std::mem::replace(&mut self.named_by[parent as usize], stamp) != stamp,
                "phi-parent-repeated",
                "%{label} may be named only once"
            );
            let Def { row, ty, .. } = site.def(value);
            let ty = &site.types[ty as usize];
            ensure!(
                ty.id == site.result.id,
                "operand-type",
                "%{value} must have the result's type {}, but has {ty}",
                site.result
            );
            let is_available = !site.function.blocks.contains(&row)
                || !self.dominators.reaches(block)
                || self.is_available(row, parent + self.first_row);
            ensure!(
                is_available,
                "dominance",
                "the definition of %{value} must dominate the end of %{label}"
            );
        }
        // A switch may branch to one block many times, so the repeats are stepped over.
        let mut rest = predecessors;
        while let Some(&parent) = rest.first() {
            ensure!(
                self.named_by[parent as usize] == site.inst.at as u32,
                "phi-parents",
                "the phi must have a value for the predecessor %{}",
                body.label(parent)
            );
            let is_repeated = rest.get(1) == Some(&parent);
            rest =
                &rest[if is_repeated { rest.partition_point(|&next| next == parent) } else { 1 }..];
        }
        Ok(())
    }
}
