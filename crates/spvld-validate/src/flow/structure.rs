//! Structured control flow, in time that is linear in the blocks.
//!
//! The specification defines each construct as a set of blocks. Listing the sets is quadratic when
//! constructs nest, so each block gets only its innermost construct, from its immediate dominator:
//!
//! ```text
//! %head:  OpLoopMerge %done %next       outside; it opens the loop
//! %test:  OpSelectionMerge %join        in the loop; it opens the selection
//! %then:  OpBranch %done                in the selection; a break of the nearest loop
//! %join:  OpBranch %next                a merge block lies where its header lies: in the loop
//! %next:  OpBranch %head                opens the continue construct; the back edge
//! %done:                                outside
//! ```
//!
//! A branch is then good if it stays in its construct, or is one of the few ways out of it.
//! Dominance here is structural: a header also has edges to its merge block and continue target.

use spvld_grammar::Op;

use super::{
    Body,
    dominators::{Dominators, Edges, NONE, refill},
};
use crate::{
    error::{Verdict, located},
    sets::stage,
};

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Function,
    Selection,
    Switch,
    Case,
    Loop,
    Continue,
}

#[derive(Clone, Copy)]
struct Construct {
    kind: Kind,
    /// The block with the merge instruction. For a case, the case's first block.
    header: u32,
    /// The header of the nearest loop around it, and of the nearest switch inside that loop.
    in_loop: u32,
    in_switch: u32,
    /// Whether it lies in a continue construct, which every path must leave by its back edge.
    in_continue: bool,
    depth: u32,
}

#[derive(Clone, Copy)]
struct Facts {
    /// What its merge instruction names.
    merge: u32,
    continue_target: u32,
    /// The header that names it as its merge block, or as its continue target.
    merges: u32,
    continues: u32,
    /// The switch that has it as a case.
    case_of: u32,
    /// For a case, the one that it falls through to, and whether another falls through to it.
    falls_to: u32,
    is_fallen_to: bool,
    /// For a loop's header, the block that branches back to it.
    latch: u32,
    /// The construct that it lies in, and the one that its branches start from. They differ for a
    /// header, a case and a continue target.
    outer: u32,
    inner: u32,
    /// For a header, the construct that its merge block lies in.
    after_merge: u32,
    /// Its place in reverse postorder.
    rank: u32,
    /// Whether an earlier block has named it, so that a branch to it makes no new path.
    is_named: bool,
}

impl Facts {
    const NEW: Self = Self {
        merge: NONE,
        continue_target: NONE,
        merges: NONE,
        continues: NONE,
        case_of: NONE,
        falls_to: NONE,
        is_fallen_to: false,
        latch: NONE,
        outer: 0,
        inner: 0,
        after_merge: 0,
        rank: NONE,
        is_named: false,
    };
}

#[derive(Default)]
pub(super) struct Structure {
    successors: Edges,
    predecessors: Edges,
    dominators: Dominators,
    facts: Vec<Facts>,
    constructs: Vec<Construct>,
}

impl Structure {
    pub fn check(&mut self, body: Body<'_>, branches: &Edges, sources: &Edges) -> Verdict {
        refill(&mut self.facts, branches.blocks() as usize, Facts::NEW);
        self.successors.clear(branches.blocks());
        for block in 0..branches.blocks() {
            branches.of(block).iter().for_each(|&target| self.successors.push(target));
            let merge = body.block(block).merge as usize;
            if merge != 0 {
                let added = located(merge, || self.add_merge(body, block));
                // Nothing depends on a kernel's merges, so only there can a fault be waived.
                if body.module.is_shader {
                    added
                } else {
                    body.module.options.unless_waived(added)
                }?;
            }
            self.successors.end_block();
        }
        if !body.module.is_shader {
            return Ok(());
        }
        self.predecessors.reverse(&self.successors);
        self.dominators.compute(&self.successors, &self.predecessors);
        let mut order = std::mem::take(&mut self.dominators.postorder);
        order.reverse();
        self.constructs.clear();
        self.constructs.reserve(order.len());
        let (in_loop, in_switch) = (NONE, NONE);
        self.constructs.push(Construct {
            kind: Kind::Function,
            header: 0,
            in_loop,
            in_switch,
            in_continue: false,
            depth: 0,
        });
        for (rank, &block) in order.iter().enumerate() {
            self.facts[block as usize].rank = rank as u32;
            body.at_end_of(block, || self.place(body, block, branches.of(block)))?;
        }
        for &block in &order {
            body.at_end_of(block, || self.check_branches(body, block, branches.of(block)))?;
        }
        for &block in &order {
            body.at_end_of(block, || self.check_header(body, block, branches.of(block)))?;
        }
        self.dominators.postorder = order;
        if body.function.stages & stage::RECONVERGES != 0 {
            self.check_reconvergence(body, sources)?;
        }
        Ok(())
    }

    fn of(&self, block: u32) -> &Facts {
        &self.facts[block as usize]
    }

    fn add_merge(&mut self, body: Body<'_>, header: u32) -> Verdict {
        let inst = body.module.inst_at(body.block(header).merge);
        let merge = body.find(inst.word(1))?;
        ensure!(
            self.of(merge).merges == NONE,
            "merge-block",
            "%{} is the merge block of another header already",
            inst.word(1)
        );
        (self.facts[header as usize].merge, self.facts[merge as usize].merges) = (merge, header);
        self.successors.push(merge);
        if inst.op() == Op::LoopMerge {
            let target = body.find(inst.word(2))?;
            ensure!(
                merge != header && merge != target,
                "merge-block",
                "a loop's merge block must be neither its header nor its continue target"
            );
            self.facts[header as usize].continue_target = target;
            self.successors.push(target);
        }
        Ok(())
    }

    /// Finds the construct of a block, and opens those that start at it.
    fn place(&mut self, body: Body<'_>, block: u32, targets: &[u32]) -> Verdict {
        let (facts, dominator) = (*self.of(block), self.dominators.immediate(block));
        let above = *self.of(dominator);
        let outer = if facts.merges == dominator { above.after_merge } else { above.inner };
        let mut inner = outer;
        if facts.continues == dominator && block != dominator {
            inner = self.open(inner, Kind::Continue, dominator);
        } else if facts.case_of == dominator {
            inner = self.open(inner, Kind::Case, block);
        }
        self.facts[block as usize].outer = outer;
        if facts.merge != NONE {
            let is_dominated = |other| self.dominators.immediate(other) == block;
            ensure!(
                facts.merge != block && is_dominated(facts.merge),
                "merge-block",
                "the header %{} must strictly dominate its merge block %{}",
                body.label(block),
                body.label(facts.merge)
            );
            let kind = if facts.continue_target != NONE {
                let target = facts.continue_target;
                ensure!(
                    target == block || is_dominated(target),
                    "continue-target",
                    "only the loop of %{} may branch to its continue target %{}",
                    body.label(block),
                    body.label(target)
                );
                self.facts[target as usize].continues = block;
                Kind::Loop
            } else if body.terminator(block).op() == Op::Switch {
                for &case in targets.iter().filter(|&&case| case != facts.merge) {
                    ensure!(
                        case != block && is_dominated(case),
                        "switch-case",
                        "the switch must dominate its case %{}",
                        body.label(case)
                    );
                    self.facts[case as usize].case_of = block;
                }
                Kind::Switch
            } else {
                Kind::Selection
            };
            self.facts[block as usize].after_merge = inner;
            inner = self.open(inner, kind, block);
            let most = body.module.options.limits.control_flow_nesting_depth;
            ensure!(
                self.constructs[inner as usize].depth <= most,
                "limit",
                "control flow may be nested {most} deep at most"
            );
        }
        self.facts[block as usize].inner = inner;
        Ok(())
    }

    fn open(&mut self, parent: u32, kind: Kind, header: u32) -> u32 {
        let mut construct = Construct { kind, header, ..self.constructs[parent as usize] };
        match kind {
            Kind::Loop => (construct.in_loop, construct.in_switch) = (header, NONE),
            Kind::Switch => construct.in_switch = header,
            Kind::Continue => construct.in_continue = true,
            _ => {}
        }
        construct.depth += u32::from(matches!(kind, Kind::Selection | Kind::Switch | Kind::Loop));
        self.constructs.push(construct);
        self.constructs.len() as u32 - 1
    }

    fn check_branches(&mut self, body: Body<'_>, block: u32, targets: &[u32]) -> Verdict {
        let facts = *self.of(block);
        let construct = self.constructs[facts.inner as usize];
        ensure!(
            !(targets.is_empty() && construct.in_continue),
            "continue-exit",
            "every path through a continue construct must reach its back edge"
        );
        for &target in targets {
            if self.of(target).rank <= facts.rank {
                self.check_back_edge(body, block, target, targets)?;
            } else if !self.stays_inside(block, target) {
                self.check_exit(body, construct, target, targets)?;
            }
        }
        self.check_selection(body, block, targets)
    }

    fn stays_inside(&self, block: u32, target: u32) -> bool {
        self.of(target).outer == self.of(block).inner
    }

    fn check_back_edge(
        &mut self,
        body: Body<'_>,
        block: u32,
        header: u32,
        targets: &[u32],
    ) -> Verdict {
        let (facts, label) = (*self.of(header), body.label(header));
        ensure!(
            facts.continue_target != NONE,
            "back-edge",
            "a branch back to %{label} needs it to be a loop's header"
        );
        ensure!(
            facts.latch == NONE || facts.latch == block,
            "back-edge",
            "only one block may branch back to %{label}"
        );
        self.facts[header as usize].latch = block;
        let construct = self.constructs[self.of(block).inner as usize];
        let is_in_continue = match facts.continue_target == header {
            true => block == header,
            false => construct.kind == Kind::Continue && construct.header == header,
        };
        ensure!(
            is_in_continue,
            "back-edge",
            "the branch back to %{label} must end its continue construct"
        );
        let is_last = targets.iter().all(|&target| target == header || target == facts.merge);
        ensure!(
            is_last,
            "back-edge",
            "the block that branches back to %{label} may otherwise only branch to its merge block"
        );
        Ok(())
    }

    fn check_exit(
        &mut self,
        body: Body<'_>,
        construct: Construct,
        target: u32,
        targets: &[u32],
    ) -> Verdict {
        let Construct { kind, header, in_loop, in_switch, .. } = construct;
        let facts = *self.of(target);
        let is_named_by = |name: u32, header: u32| name == header && header != NONE;
        // A loop's own continue construct is left only by the block with the back edge.
        let is_in_continue = in_loop != NONE && {
            let start = self.of(in_loop).continue_target;
            start != in_loop
                && self
                    .dominators
                    .dominates(start, if kind == Kind::Continue { start } else { header })
        };
        let may_break = !is_in_continue || targets.contains(&in_loop);
        let is_way_out = kind == Kind::Selection && facts.merges == header
            || is_named_by(facts.merges, in_switch)
            || is_named_by(facts.merges, in_loop) && may_break
            || is_named_by(facts.continues, in_loop);
        if is_way_out {
            return Ok(());
        }
        ensure!(
            kind == Kind::Case && facts.case_of == in_switch,
            "structured-exit",
            "the branch to %{} must stay in the construct of %{}, or be a merge, break or continue of it",
            body.label(target),
            body.label(header)
        );
        let earlier = std::mem::replace(&mut self.facts[header as usize].falls_to, target);
        ensure!(
            earlier == NONE || earlier == target,
            "fall-through",
            "the case %{} may fall through to only one other",
            body.label(header)
        );
        ensure!(
            earlier == target || !facts.is_fallen_to,
            "fall-through",
            "only one case may fall through to %{}",
            body.label(target)
        );
        self.facts[target as usize].is_fallen_to = true;
        Ok(())
    }

    /// A branch that makes two new paths needs a merge block where they meet.
    fn check_selection(&mut self, body: Body<'_>, block: u32, targets: &[u32]) -> Verdict {
        let Facts { merge, continue_target, .. } = *self.of(block);
        let mut name = |block: u32| {
            self.facts
                .get_mut(block as usize)
                .is_some_and(|facts| !std::mem::replace(&mut facts.is_named, true))
        };
        name(merge);
        name(continue_target);
        let op = body.terminator(block).op();
        if op != Op::Branch {
            let new_paths = targets.iter().filter(|&&target| name(target)).count();
            let is_selection = merge != NONE && continue_target == NONE;
            ensure!(
                is_selection || op != Op::Switch && new_paths < 2,
                "missing-merge",
                "{op} needs an OpSelectionMerge here"
            );
        }
        Ok(())
    }

    fn check_header(&self, body: Body<'_>, block: u32, targets: &[u32]) -> Verdict {
        let facts = self.of(block);
        ensure!(
            facts.continue_target == NONE || facts.latch != NONE,
            "back-edge",
            "one block must branch back to the loop's header %{}",
            body.label(block)
        );
        let (Op::Switch, [default, cases @ ..]) = (body.terminator(block).op(), targets) else {
            return Ok(());
        };
        let default_is_listed = cases.contains(default);
        let mut runs = cases.chunk_by(|one, next| one == next).map(|run| run[0]).peekable();
        while let Some(case) = runs.next() {
            let mut next = if case == facts.merge { NONE } else { self.of(case).falls_to };
            if next == *default && !default_is_listed {
                next = self.of(next).falls_to;
            }
            ensure!(
                next == NONE || runs.peek() == Some(&next),
                "fall-through",
                "the case %{} falls through to %{}, so it must be listed just before it",
                body.label(case),
                body.label(next)
            );
        }
        Ok(())
    }

    /// With `MaximallyReconvergesKHR`, paths may meet only where the structure says so.
    fn check_reconvergence(&self, body: Body<'_>, sources: &Edges) -> Verdict {
        let mut is_continue_target = vec![false; self.facts.len()];
        for facts in self.facts.iter().filter(|facts| facts.continue_target != NONE) {
            is_continue_target[facts.continue_target as usize] = true;
        }
        for (block, facts) in (0..).zip(&self.facts) {
            let from = sources.of(block);
            let may_join = facts.continue_target != NONE
                || facts.merges != NONE
                || is_continue_target[block as usize]
                || from.iter().any(|&source| body.terminator(source).op() == Op::Switch);
            located(body.block(block).label as usize, || {
                ensure!(
                    may_join || from.first() == from.last(),
                    "reconvergence",
                    "with MaximallyReconvergesKHR, only a loop's header, a merge block, a continue target or a case may have several predecessors"
                );
                Ok(())
            })?;
        }
        Ok(())
    }
}
