//! The passes over one function, in their order. Each is timed, and verified in a debug build.
//!
//! A *round* is `sroa`, `simplify` and the passes that tidy up after them. Between rounds, one of the
//! passes that restructure the function gets a turn, and the next round makes use of what it did.

use super::{
    Facts, Goal, copies, dce, early_exits, legalise, narrow, retype,
    simplify::{self, Simplified},
    simplify_cfg, split, unroll,
};
pub(crate) use super::{
    sroa::Slots,
    unroll::{Allowance, Purpose},
};
use crate::{
    constants::specialisation::Specialisation,
    graph::{Graph, NodeId},
    ir::{Function, Unfit},
    support::timer::Timer,
};

/// Each round after the second is for one more level of loops or of copies.
const MOST_ROUNDS: usize = 32;

pub(crate) struct Pipeline<'a> {
    pub graph: &'a mut Graph,
    pub facts: &'a Facts,
    pub constants: Option<&'a mut Specialisation>,
    /// The global variables that only this function can use.
    pub privates: &'a [NodeId],
    /// A function that is yet to be inlined has none, and stays small and general.
    pub allowance: Option<&'a mut Allowance>,
    pub timer: &'a mut Timer,
}

/// A simpler function. If a later round gave up, the reason comes with what the earlier ones made.
pub(crate) type Outcome = (Function, Option<Unfit>);

impl Pipeline<'_> {
    pub fn run(mut self, source: &Function) -> Result<Outcome, Unfit> {
        let slots = self.slots(source, true);
        let first = self.round(source, slots)?;
        Ok(self.converge(first))
    }

    /// Goes on with a function that [`run`](Self::run) has left without an allowance.
    pub fn resume(self, function: Function) -> Outcome {
        self.converge(Simplified { function, is_unfinished: false, lacks_handles: false })
    }

    fn converge(mut self, mut last: Simplified) -> Outcome {
        if let Some(allowance) = &mut self.allowance {
            allowance.add_share(&last.function);
        }
        for _ in 1..MOST_ROUNDS {
            match self.next_round(&last) {
                Ok(Some(next)) => last = next,
                Ok(None) => break,
                Err(unfit) => return (last.function, Some(unfit)),
            }
        }
        let mut function = last.function;
        if self.facts.legalises && self.allowance.is_some() {
            _ = self.edit("interlock", &mut function, legalise::interlock::run);
        }
        (function, None)
    }

    /// `None` if there is no more to gain.
    fn next_round(&mut self, last: &Simplified) -> Result<Option<Simplified>, Unfit> {
        let function = &last.function;
        let mut changed = self.unroll(function, Purpose::Speed)?;
        if changed.is_none() {
            changed = self.split(function)?;
        }
        if changed.is_none() {
            // An index may have become a constant.
            let slots = self.slots(function, !last.lacks_handles);
            if last.is_unfinished || !slots.all.is_empty() {
                return self.round(function, slots).map(Some);
            }
            changed = self.copies(function)?;
        }
        if changed.is_none() && self.facts.legalises {
            changed = self.unroll(function, Purpose::Legality)?;
        }
        if changed.is_none() && self.allowance.is_some() {
            changed = self.narrow(function)?;
        }
        let Some(changed) = changed else { return Ok(None) };
        let slots = self.slots(&changed, true);
        self.round(&changed, slots).map(Some)
    }

    fn round(&mut self, source: &Function, slots: Slots) -> Result<Simplified, Unfit> {
        let mut simplified = self.simplify(source, slots)?;
        let Simplified { function, is_unfinished, .. } = &mut simplified;
        if self.facts.legalises {
            *is_unfinished |= self.legalise(function)?;
        }
        self.early_exits(function)?;
        self.dce(function)?;
        *is_unfinished |= self.simplify_cfg(function)?;
        Ok(simplified)
    }

    pub fn slots(&mut self, source: &Function, with_handles: bool) -> Slots {
        let Self { graph, facts, privates, timer, .. } = self;
        timer.time("sroa", || Slots::find(graph, facts, source, privates, with_handles))
    }

    pub fn simplify(&mut self, source: &Function, slots: Slots) -> Result<Simplified, Unfit> {
        // A variable of a type that no phi can have becomes a value only if it needs none.
        let may_need_retry = slots.all.iter().any(|slot| !slot.can_join);
        let lacks_handles = !slots.with_handles;
        let Self { graph, facts, constants, timer, .. } = self;
        let simplified = timer.time("simplify", || {
            simplify::run(graph, facts, constants.as_deref_mut(), source, slots)
        });
        if simplified.is_err() && may_need_retry {
            let slots = self.slots(source, false);
            return self.simplify(source, slots);
        }
        let simplified = Simplified { lacks_handles, ..simplified? };
        self.facts.verify_after("simplify", self.graph, &simplified.function);
        Ok(simplified)
    }

    pub fn legalise(&mut self, function: &mut Function) -> Result<bool, Unfit> {
        let has_changed = self.edit("legalise", function, legalise::run)?;
        Ok(self.edit("retype", function, retype::run)? || has_changed)
    }

    pub fn early_exits(&mut self, function: &mut Function) -> Result<bool, Unfit> {
        self.edit("early_exits", function, early_exits::run)
    }

    pub fn dce(&mut self, function: &mut Function) -> Result<bool, Unfit> {
        self.edit("dce", function, dce::run)
    }

    pub fn simplify_cfg(&mut self, function: &mut Function) -> Result<bool, Unfit> {
        self.edit("simplify_cfg", function, simplify_cfg::run)
    }

    pub fn unroll(
        &mut self,
        source: &Function,
        purpose: Purpose,
    ) -> Result<Option<Function>, Unfit> {
        self.restructure("unroll", |this| match &mut this.allowance {
            Some(allowance) if this.facts.goal != Goal::LeastChange => {
                unroll::run(this.graph, this.facts, source, purpose, allowance)
            }
            _ => Ok(None),
        })
    }

    pub fn split(&mut self, source: &Function) -> Result<Option<Function>, Unfit> {
        self.restructure("split", |this| {
            split::run(this.graph, this.facts, this.constants.as_deref_mut(), source, this.privates)
        })
    }

    pub fn copies(&mut self, source: &Function) -> Result<Option<Function>, Unfit> {
        self.restructure("copies", |this| {
            copies::run(this.graph, this.facts, source, this.privates)
        })
    }

    pub fn narrow(&mut self, source: &Function) -> Result<Option<Function>, Unfit> {
        self.restructure("narrow", |this| Ok(narrow::run(this.graph, this.facts, source)))
    }

    /// Runs a pass that gives a changed copy of a function, or `None` if it finds nothing to do.
    fn restructure(
        &mut self,
        name: &'static str,
        pass: impl FnOnce(&mut Self) -> Result<Option<Function>, Unfit>,
    ) -> Result<Option<Function>, Unfit> {
        let mut timer = std::mem::replace(self.timer, Timer::new(false));
        let changed = timer.time(name, || pass(self));
        *self.timer = timer;
        if let Ok(Some(function)) = &changed {
            self.facts.verify_after(name, self.graph, function);
        }
        changed
    }

    /// Runs a pass that changes `function` in place, and says whether another round could find more.
    pub fn edit(
        &mut self,
        name: &'static str,
        function: &mut Function,
        pass: impl FnOnce(&mut Graph, &Facts, &mut Function) -> Result<bool, Unfit>,
    ) -> Result<bool, Unfit> {
        let Self { graph, facts, timer, .. } = self;
        let is_unfinished = timer.time(name, || pass(graph, facts, function))?;
        facts.verify_after(name, graph, function);
        Ok(is_unfinished)
    }
}
