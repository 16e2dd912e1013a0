//! The passes over one function, in their order. Each is timed, and verified in a debug build.

use super::{
    Facts, dce,
    simplify::{self, Simplified},
    simplify_cfg,
    sroa::Slots,
};
use crate::{
    constants::specialisation::Specialisation,
    graph::{Graph, NodeId},
    ir::{Function, Unfit},
    support::timer::Timer,
};

/// Each round after the second is for one more level of loops that depend on each other.
const MOST_ROUNDS: usize = 8;

pub(crate) struct Pipeline<'a> {
    pub graph: &'a mut Graph,
    pub facts: &'a Facts,
    pub constants: Option<&'a mut Specialisation>,
    /// The global variables that only this function can use.
    pub privates: &'a [NodeId],
    pub timer: &'a mut Timer,
}

impl Pipeline<'_> {
    /// The simpler function. If a later round gave up, the reason comes with what the earlier
    /// rounds made.
    pub fn run(mut self, source: &Function) -> Result<(Function, Option<Unfit>), Unfit> {
        let Simplified { mut function, mut is_unfinished } = self.round(source)?;
        for _ in 1..MOST_ROUNDS {
            if !is_unfinished {
                break;
            }
            match self.round(&function) {
                Ok(next) => Simplified { function, is_unfinished } = next,
                Err(unfit) => return Ok((function, Some(unfit))),
            }
        }
        Ok((function, None))
    }

    fn round(&mut self, source: &Function) -> Result<Simplified, Unfit> {
        let Simplified { mut function, mut is_unfinished } = self.sroa_and_simplify(source)?;
        is_unfinished |= self.dce(&mut function)?;
        is_unfinished |= self.simplify_cfg(&mut function)?;
        Ok(Simplified { function, is_unfinished })
    }

    pub fn sroa_and_simplify(&mut self, source: &Function) -> Result<Simplified, Unfit> {
        let mut attempt = |with_handles| {
            let Self { graph, facts, privates, timer, .. } = self;
            let slots =
                timer.time("sroa", || Slots::find(graph, facts, source, privates, with_handles));
            self.simplify_with(source, slots)
        };
        // An image in a variable can only become a value if no phi has to choose it.
        attempt(true).or_else(|_| attempt(false))
    }

    /// Leaves all variables in memory.
    #[cfg(test)]
    pub fn simplify(&mut self, source: &Function) -> Result<Simplified, Unfit> {
        self.simplify_with(source, Slots::default())
    }

    fn simplify_with(&mut self, source: &Function, slots: Slots) -> Result<Simplified, Unfit> {
        let Self { graph, facts, constants, timer, .. } = self;
        let simplified = timer.time("simplify", || {
            simplify::run(graph, facts, constants.as_deref_mut(), source, slots)
        })?;
        facts.verify_after("simplify", graph, &simplified.function);
        Ok(simplified)
    }

    pub fn dce(&mut self, function: &mut Function) -> Result<bool, Unfit> {
        self.edit("dce", function, |graph, _, function| Ok(dce::run(graph, function)))
    }

    pub fn simplify_cfg(&mut self, function: &mut Function) -> Result<bool, Unfit> {
        self.edit("simplify_cfg", function, simplify_cfg::run)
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
