//! The passes over one function, in their order.

use super::{Facts, dce::sweep, simplify::rebuild, simplify_cfg::tidy, sroa::Promotion};
use crate::{
    constants::specialisation::Specialisation,
    graph::{Graph, NodeId},
    ir::{Function, Unfit},
    support::timer::Timer,
};

/// Each round after the second is for one more level of loops that depend on each other.
const MOST_ROUNDS: usize = 8;

pub(crate) struct Simplifier<'a> {
    pub graph: &'a mut Graph,
    pub facts: &'a Facts,
    pub constants: Option<&'a mut Specialisation>,
    /// The global variables that only this function can use.
    pub privates: &'a [NodeId],
    pub timer: &'a mut Timer,
}

impl Simplifier<'_> {
    pub fn simplify(mut self, source: &Function) -> Result<Function, Unfit> {
        let (mut function, mut is_unfinished) = self.round(source)?;
        for _ in 1..MOST_ROUNDS {
            match is_unfinished.then(|| self.round(&function)) {
                Some(Ok(next)) => (function, is_unfinished) = next,
                _ => break,
            }
        }
        Ok(function)
    }

    /// The simpler function, and whether another round could find more.
    fn round(&mut self, source: &Function) -> Result<(Function, bool), Unfit> {
        let Self { graph, facts, constants, privates, timer } = self;
        let mut attempt = |with_handles| {
            let promotion = timer
                .time("promote", || Promotion::find(graph, facts, source, privates, with_handles));
            timer.time("rebuild", || {
                rebuild(graph, facts, constants.as_deref_mut(), source, promotion)
            })
        };
        // An image in a variable can only be promoted if no phi has to choose it.
        let mut rebuilt = attempt(true).or_else(|Unfit| attempt(false))?;
        let may_promote = timer.time("sweep", || sweep(graph, &mut rebuilt.function));
        let has_changed = timer.time("tidy", || tidy(graph, facts, &mut rebuilt.function))?;
        Ok((rebuilt.function, rebuilt.is_unfinished || has_changed || may_promote))
    }
}
