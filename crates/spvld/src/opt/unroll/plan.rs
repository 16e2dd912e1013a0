//! Finds the loops to unroll, and counts their rounds.

use spvld_grammar::{Id, Op, enums::LoopControl};

use super::{
    super::{Facts, Goal, counting::Round, legalise},
    Purpose,
};
use crate::{
    constants::specialisation::is_specializable,
    graph::{Graph, NodeId},
    ir::{BlockId, Construct, Function, Terminator},
};

/// No longer loop is unrolled, whatever it asks for.
const MOST_ROUNDS: usize = 4096;
/// Nor one whose copies would have more words, unless legality needs it. A driver unrolls it in less time
/// than it takes to read them.
const MOST_WORDS: usize = 1 << 14;
/// A loop that uses an open specialization constant may yet shrink or die, so only a small one is worth it.
const MOST_OPEN_WORDS: usize = 1 << 11;
/// No longer loop can shrink, unless nearly all of it folds.
const MOST_SHRINKING_ROUNDS: usize = 16;
/// The words of a round's labels and branches, which the copies do without.
const WORDS_OF_CONTROL: usize = 12;

#[derive(Clone, Copy)]
pub(super) struct Plan {
    pub header: BlockId,
    pub merge: BlockId,
    pub continue_target: BlockId,
    /// The block with the back edge.
    pub latch: BlockId,
    /// Some path skips the rest of the body.
    pub has_continues: bool,
    /// The block whose branch ends the loop, once the back edge has been taken `rounds` times.
    pub test: BlockId,
    pub rounds: usize,
    /// That branch's condition while the loop goes on, and when it ends.
    pub conditions: [Id; 2],
    /// Only that branch leads to the merge block.
    pub has_one_exit: bool,
    /// And it leads there at once, so that a jump can take its place in each copy.
    pub is_straight: bool,
}

impl Plan {
    /// The header comes first.
    pub fn blocks<'a>(&self, function: &'a Function) -> &'a [BlockId] {
        &function.order
            [function.position(self.header) as usize..function.position(self.merge) as usize]
    }

    /// Those that a copy needs. The last of a straight loop ends at the test.
    pub fn blocks_of_round<'a>(&self, function: &'a Function, round: usize) -> &'a [BlockId] {
        let up_to_test = function.position(self.test) - function.position(self.header);
        match self.is_straight && round == self.rounds {
            true => &self.blocks(function)[..=up_to_test as usize],
            false => self.blocks(function),
        }
    }
}

/// A branch that each round passes, and one of whose sides leaves the loop.
#[derive(Clone, Copy)]
struct Test {
    block: BlockId,
    condition: Id,
    leaves_if: bool,
    /// The block that it leaves by, which may be its own.
    exit: BlockId,
}

/// The loops to unroll now, in order. None lies within another. Their words are taken from `allowance`.
pub(super) fn all(
    graph: &mut Graph,
    facts: &Facts,
    function: &Function,
    purpose: Purpose,
    allowance: &mut usize,
) -> Vec<Plan> {
    let is_illegal = |&block: &BlockId| {
        function.operations_in(block).any(|id| legalise::is_illegal(graph, facts, function, id))
    };
    let illegal_positions: Vec<u32> = match purpose {
        Purpose::Speed => Vec::new(),
        Purpose::Legality => function
            .order
            .iter()
            .copied()
            .filter(is_illegal)
            .map(|own| function.position(own))
            .collect(),
    };
    let mut plans: Vec<Plan> = Vec::new();
    for &header in function.order.iter().rev() {
        let Construct::Loop { merge, control, .. } = function[header].construct else { continue };
        let has = |wanted: LoopControl| {
            function.words[control.range()].first().is_some_and(|mask| mask & wanted.0 != 0)
        };
        let (first, end) = (function.position(header), function.position(merge));
        if has(LoopControl::DontUnroll)
            || plans.last().is_some_and(|inner| function.position(inner.header) < end)
        {
            continue;
        }
        let asks = has(LoopControl::Unroll) && !has(LoopControl::PartialCount);
        let next_illegal =
            illegal_positions.get(illegal_positions.partition_point(|&own| own < first));
        let (most_rounds, most_words) = match (purpose, facts.goal) {
            // A loop that asks may compute what makes later code legal.
            (Purpose::Legality, _) if next_illegal.is_some_and(|&own| own < end || asks) => {
                (MOST_ROUNDS, Some(usize::MAX))
            }
            (Purpose::Legality, _) => continue,
            (_, Goal::Speed) if asks => (MOST_ROUNDS, Some(MOST_WORDS)),
            _ if asks => (MOST_SHRINKING_ROUNDS, None),
            _ => (1, None),
        };
        let mut planner = Planner { graph, facts, function, header, allowance };
        plans.extend(planner.plan(most_rounds, most_words));
    }
    plans.reverse();
    plans
}

struct Planner<'a> {
    graph: &'a mut Graph,
    facts: &'a Facts,
    function: &'a Function,
    header: BlockId,
    allowance: &'a mut usize,
}

impl Planner<'_> {
    /// Without `most_words`, the code must shrink.
    fn plan(&mut self, most_rounds: usize, most_words: Option<usize>) -> Option<Plan> {
        let (function, header) = (self.function, self.header);
        let (Construct::Loop { merge, continue_target, .. }, &[_, latch]) =
            (function[header].construct, function.preds(header))
        else {
            return None;
        };
        let mut round = Round::first(function, header);
        let mut tests = self.tests(merge, continue_target);
        tests.retain(|test| self.leaves(&mut round, test).is_some());
        let mut plan = Plan {
            header,
            merge,
            continue_target,
            latch,
            has_continues: self.has_continues(merge, continue_target)?,
            test: tests.first()?.block,
            rounds: 0,
            conditions: [Id::default(); 2],
            has_one_exit: false,
            is_straight: false,
        };
        let words =
            || plan.blocks(function).iter().map(|&block| function.words_of(block)).sum::<usize>();
        let most_rounds = match most_words {
            Some(MOST_WORDS) => {
                most_rounds.min(self.worthwhile_words(&plan).min(*self.allowance) / words()).max(1)
            }
            Some(most) => most_rounds.min(most.min(*self.allowance) / words()),
            None => most_rounds,
        };
        let (rounds, test) = self.count(round, tests, most_rounds)?;
        let (words, boolean) = (words(), function.type_of(self.graph, test.condition));
        (plan.rounds, plan.test, plan.has_one_exit) =
            (rounds, test.block, function.preds(merge).iter().all(|&own| own == test.exit));
        plan.is_straight = plan.has_one_exit
            && test.exit == test.block
            && function[test.block].construct.merge().is_none()
            && function.successors(test.block).any(|target| target != merge);
        plan.conditions = [!test.leaves_if, test.leaves_if]
            .map(|own| self.graph.scalar_constant(boolean, own.into()).into());
        if plan.blocks(function).iter().any(|&own| function[own].nesting.is_irregular) {
            return None;
        }
        match most_words {
            Some(_) => *self.allowance = self.allowance.saturating_sub(rounds * words),
            None if self.shrinks(&plan, test, words) => {}
            None => return None,
        }
        Some(plan)
    }

    /// How many words the copies of a loop that asks for unrolling may have.
    fn worthwhile_words(&self, plan: &Plan) -> usize {
        let (graph, function) = (&*self.graph, self.function);
        let code =
            || plan.blocks(function).iter().flat_map(|&block| function.iter(function[block].code));
        let is_open = |input: Id| !input.is_local() && is_specializable(graph, NodeId(input.0));
        // Once an array of these is split, NVIDIA's driver takes twice as long, and makes slower code.
        if code().any(|id| graph.op(function[id].form.ty) == Op::TypeCooperativeMatrixKHR) {
            return 0;
        }
        if code().any(|id| function.inputs(id).any(is_open)) { MOST_OPEN_WORDS } else { MOST_WORDS }
    }

    /// `None` if a `continue` stands in a switch, from where no break could take its place.
    fn has_continues(&self, merge: BlockId, continue_target: BlockId) -> Option<bool> {
        let (function, header) = (self.function, self.header);
        let is_plain = |own: BlockId| {
            own == header
                || function[own].nesting.parent == header
                    && function[own].construct.merge().is_none()
                    && function.successors(own).all(|next| next == continue_target || next == merge)
        };
        let can_break = |&own: &BlockId| {
            function[own].nesting.breakable == header
                && !matches!(function[own].terminator, Terminator::Switch { .. })
        };
        match function.preds(continue_target) {
            &[only] if is_plain(only) => Some(false),
            preds => preds.iter().all(can_break).then_some(true),
        }
    }

    fn tests(&self, merge: BlockId, continue_target: BlockId) -> Vec<Test> {
        let (function, mut tests) = (self.function, Vec::new());
        let first_continue =
            function.preds(continue_target).iter().map(|&own| function.position(own)).min();
        let first_of_body =
            function.successors(self.header).next().filter(|&own| own != continue_target);
        let parts = [
            (first_of_body, first_continue.unwrap_or(0)),
            (Some(continue_target), function.position(merge) - 1),
        ];
        for (mut next, last) in parts {
            while let Some(block) = next.filter(|&own| function.position(own) <= last) {
                let exit_by = |target: BlockId| match function[target].terminator {
                    _ if target == merge => Some(block),
                    Terminator::Leave(_) if function[target].nesting.parent == block => {
                        Some(target)
                    }
                    _ => (function.jump_target(target) == Some(merge)).then_some(target),
                };
                if let Terminator::Branch { condition, if_true, if_false } =
                    function[block].terminator
                {
                    let sides = [(true, if_true), (false, if_false)].into_iter();
                    tests.extend(
                        sides
                            .filter_map(|(leaves_if, target)| {
                                Some(Test { block, condition, leaves_if, exit: exit_by(target)? })
                            })
                            .next(),
                    );
                }
                let goes_on = |&own: &BlockId| {
                    function[own].nesting.parent == self.header
                        && function.position(own) > function.position(block)
                };
                next = function[block]
                    .construct
                    .merge()
                    .or_else(|| function.successors(block).find(goes_on));
            }
        }
        tests
    }

    /// Whether `test` leaves the loop in this round, if that is known.
    fn leaves(&mut self, round: &mut Round, test: &Test) -> Option<bool> {
        let constant = round.constant(self.graph, self.facts, self.function, test.condition)?;
        Some((self.graph.bits(constant)? != 0) == test.leaves_if)
    }

    /// How often the back edge is taken, and the test that then ends the loop.
    fn count(
        &mut self,
        mut round: Round,
        mut tests: Vec<Test>,
        most_rounds: usize,
    ) -> Option<(usize, Test)> {
        for rounds in 0..=most_rounds {
            tests.retain(|test| self.leaves(&mut round, test).is_some());
            if let Some(&test) =
                tests.iter().find(|test| self.leaves(&mut round, test) == Some(true))
            {
                return Some((rounds, test));
            }
            tests.first()?;
            if rounds < most_rounds {
                round = round.next(self.graph, self.facts, self.function);
            }
        }
        // Counting in vain takes time too, and is tried again after each round of the passes.
        *self.allowance =
            self.allowance.saturating_sub(most_rounds.saturating_sub(MOST_SHRINKING_ROUNDS));
        None
    }

    /// Whether the copies, less what folds in them, have no more than the loop's `words`.
    fn shrinks(&mut self, plan: &Plan, test: Test, words: usize) -> bool {
        let (function, mut round) = (self.function, Round::first(self.function, self.header));
        round.constant(self.graph, self.facts, function, test.condition);
        round.next(self.graph, self.facts, function);
        let (mut whole, mut up_to_test) = (0, 0);
        for &block in &plan.blocks(function)[1..] {
            let folded = function.iter(function[block].code).filter(|&id| round.knows(id));
            whole += function.words_of(block)
                - folded.map(|id| 3 + function.operands(id).len()).sum::<usize>();
            up_to_test = if block == test.block { whole } else { up_to_test };
        }
        let without_control = |own: usize| own.saturating_sub(WORDS_OF_CONTROL);
        plan.rounds * without_control(whole) + without_control(up_to_test) <= words
    }
}
