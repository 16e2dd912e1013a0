//! The rules that every pass must keep. Debug builds check them after each pass.
//!
//! They are about edges, phis, constructs and dominance. Types are left to the module's validator.

use foldhash::HashSet;
use spvld_grammar::{Id, Op};

use super::{BlockId, Dominance, Dominators, Function, Printer, Terminator};

/// The first rule that `function` breaks, with the names that `printer` gives.
pub(crate) fn verify(function: &Function, printer: &Printer<'_>) -> Result<(), String> {
    let verifier = Verifier { function, printer };
    verifier.order()?;
    verifier.edges()?;
    let dominance = Dominators::of(function).numbered(&function.order);
    verifier.constructs(&dominance)?;
    verifier.values(&dominance)
}

struct Verifier<'a> {
    function: &'a Function,
    printer: &'a Printer<'a>,
}

impl Verifier<'_> {
    fn require(&self, holds: bool, block: BlockId, otherwise: &str) -> Result<(), String> {
        if holds { Ok(()) } else { Err(format!("{} {otherwise}", self.printer.block(block))) }
    }

    fn is_listed(&self, block: BlockId) -> bool {
        self.function.order.get(self.function.position(block) as usize) == Some(&block)
    }

    fn order(&self) -> Result<(), String> {
        for (position, &block) in (0..).zip(&self.function.order) {
            self.require(self.function.position(block) == position, block, "has a stale position")?;
        }
        Ok(())
    }

    fn edges(&self) -> Result<(), String> {
        let function = self.function;
        let mut edges: HashSet<(u32, u32)> = HashSet::default();
        for &block in &function.order {
            for target in function.successors(block) {
                self.require(self.is_listed(target), block, "leads to a block that is gone")?;
                edges.insert((block.0, target.0));
            }
        }
        for (position, &block) in function.order.iter().enumerate() {
            let preds = function.preds(block);
            let are_real = preds.iter().all(|pred| edges.remove(&(pred.0, block.0)));
            self.require(
                are_real,
                block,
                "lists a predecessor twice, or one that leads elsewhere",
            )?;
            let is_placeholder = matches!(function[block].terminator, Terminator::Placeholder);
            self.require(!is_placeholder || preds.is_empty(), block, "is reached and has no end")?;
            self.require(position != 0 || preds.is_empty(), block, "is the entry and a target")?;
            let fits = |phi| function.operands(phi).len() == preds.len();
            let phis_fit = function.iter(function[block].phis).all(fits);
            self.require(phis_fit, block, "has a phi without one value for each predecessor")?;
        }
        match edges.into_iter().map(|(_, target)| target).min() {
            Some(target) => self.require(false, BlockId(target), "lacks a predecessor"),
            None => Ok(()),
        }
    }

    fn constructs(&self, dominance: &Dominance) -> Result<(), String> {
        let function = self.function;
        let mut is_claimed = vec![false; function.blocks.len()];
        for &block in &function.order {
            let own = &function[block];
            for named in own.construct.merge().into_iter().chain(function.continue_target(block)) {
                let is_later =
                    self.is_listed(named) && function.position(named) > own.nesting.position;
                self.require(
                    is_later,
                    block,
                    "names a merge or continue block that does not follow it",
                )?;
                let is_shared = std::mem::replace(&mut is_claimed[named.index()], true);
                self.require(!is_shared, named, "is the merge or continue block of two headers")?;
                let is_inside =
                    function.preds(named).is_empty() || dominance.dominates(block, named);
                self.require(is_inside, block, "does not dominate its merge or continue block")?;
            }
            if function.continue_target(block).is_some() {
                let is_bare = own.code.is_empty() && matches!(own.terminator, Terminator::Jump(_));
                self.require(is_bare, block, "heads a loop, and has more than phis and a jump")?;
            } else if own.construct.merge().is_some() {
                let chooses = own.terminator.choice().is_some();
                self.require(chooses, block, "heads a selection, and has no choice")?;
            }
            for target in function.successors(block) {
                let is_back = function.position(target) <= own.nesting.position;
                let is_loop = !is_back || dominance.dominates(target, block);
                self.require(is_loop, block, "leads back to a block that does not dominate it")?;
                let is_structured = is_back
                    || function[target].nesting.is_merge_or_continue
                    || [block, own.nesting.parent].contains(&function[target].nesting.parent);
                self.require(is_structured, block, "leads into another construct")?;
            }
        }
        for &block in &function.order {
            let is_marked = function[block].nesting.is_merge_or_continue;
            let agrees = is_marked == is_claimed[block.index()];
            self.require(
                agrees,
                block,
                "and the header before it disagree on whether it is a merge block",
            )?;
        }
        Ok(())
    }

    fn values(&self, dominance: &Dominance) -> Result<(), String> {
        let function = self.function;
        // The block of each value, and its index there.
        let mut homes: Vec<Option<(BlockId, usize)>> = vec![None; function.bound()];
        let locals = function.parameters.iter().chain(&function.variables).map(|local| local.id);
        for id in locals.chain([Id::OWN]) {
            homes[id.number() as usize] = Some((BlockId::NONE, 0));
        }
        for &block in &function.order {
            for (index, id) in function.operations_in(block).enumerate() {
                let is_new = homes[id.number() as usize].replace((block, index)).is_none();
                self.require(is_new, block, "has an operation that another block has too")?;
            }
        }
        let check = |value: Id, user: BlockId, index: usize| {
            let reaches = |(home, at)| match home == user {
                true => at < index,
                false => home == BlockId::NONE || dominance.dominates(home, user),
            };
            match !value.is_local() || homes[value.number() as usize].is_some_and(reaches) {
                true => Ok(()),
                false => Err(format!(
                    "{} does not dominate its use in {}",
                    self.printer.value(value),
                    self.printer.block(user)
                )),
            }
        };
        for &block in &function.order {
            for (index, id) in function.operations_in(block).enumerate() {
                if function[id].form.op == Op::Phi {
                    let mut pairs = function.inputs(id).zip(function.preds(block));
                    pairs.try_for_each(|(value, &pred)| check(value, pred, usize::MAX))?;
                } else {
                    function.inputs(id).try_for_each(|value| check(value, block, index))?;
                }
            }
            if let Some(choice) = function[block].terminator.choice() {
                check(choice, block, usize::MAX)?;
            }
        }
        Ok(())
    }
}
