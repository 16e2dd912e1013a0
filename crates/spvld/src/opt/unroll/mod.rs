//! Unrolls counted loops fully. One run takes the innermost of them, and the rounds between the runs
//! show how large each has become, and may give an inner loop its count.
//!
//! The copies of a loop that only its test leaves follow each other. Those of any other stand in a loop
//! that never repeats, so that each `break` means what it did. `simplify` then cuts the tests, and
//! `simplify_cfg` removes that loop.
//!
//! ```text
//! for (i = 0; i < 2; i++)        once { i = 0; if (true) body(i); else break;
//!     body(i);                          i = 1; if (true) body(i); else break;
//!                                       i = 2; if (false) body(i); else break; }
//! ```
//!
//! A kernel's driver runs LLVM, so its loops only keep their hints.

mod plan;

use spvld_grammar::{Id, Op};

use self::plan::Plan;
use super::Facts;
use crate::{
    graph::Graph,
    ir::{BlockId, Cloner, Construct, Form, Function, LocationId, Run, Terminator, Unfit},
};

/// Unrolling may add so many words to a module, and so many more for each word that it has.
const WORDS_AT_LEAST: usize = 1 << 18;
const WORDS_FOR_EACH_WORD: usize = 4;
/// The unrolling that legality needs has a limit of its own.
const MOST_NEEDED_WORDS: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The loops that ask for it, and those that run once.
    Speed,
    /// The loops that keep the function illegal.
    Legality,
}

/// How many more words unrolling may add, for each [`Purpose`].
pub(crate) struct Allowance([usize; 2]);

impl Default for Allowance {
    fn default() -> Self {
        Self([WORDS_AT_LEAST, MOST_NEEDED_WORDS])
    }
}

impl Allowance {
    pub(super) fn add_share(&mut self, function: &Function) {
        if function.order.iter().any(|&block| function.continue_target(block).is_some()) {
            self.0[Purpose::Speed as usize] += WORDS_FOR_EACH_WORD * function.word_count();
        }
    }
}

pub(super) fn run(
    graph: &mut Graph,
    facts: &Facts,
    source: &Function,
    purpose: Purpose,
    allowance: &mut Allowance,
) -> Result<Option<Function>, Unfit> {
    let plans = plan::all(graph, facts, source, purpose, &mut allowance.0[purpose as usize]);
    if plans.is_empty() {
        return Ok(None);
    }
    let escaping = escaping_values(source, &plans);
    let mut plans: Vec<(Plan, Vec<Id>)> = plans.into_iter().zip(escaping).collect();
    // With several ways out, each value that outlives the loop needs a phi.
    plans.retain(|(plan, values)| {
        plan.has_one_exit || values.iter().all(|&id| facts.can_join(graph, source[id].form.ty))
    });
    if plans.is_empty() {
        return Ok(None);
    }
    let mut unroller = Unroller {
        graph,
        facts,
        cloner: Cloner::in_place(source),
        out: source.clone(),
        outliving: Vec::new(),
    };
    unroller.out.order.clear();
    let mut done = 0;
    for (plan, values) in &plans {
        unroller.out.order.extend(&source.order[done..=source.position(plan.header) as usize]);
        unroller.unroll(plan, values)?;
        done = source.position(plan.merge) as usize;
    }
    let Unroller { mut out, outliving, .. } = unroller;
    out.order.extend(&source.order[done..]);
    if !outliving.is_empty() {
        out.replace_uses(|id| {
            outliving.get(id.number() as usize).filter(|_| id.is_local()).copied().unwrap_or(id)
        });
    }
    out.nest().map(|()| Some(out))
}

/// For each loop, its values that the code after it uses. The phis of its merge block do not count.
fn escaping_values(function: &Function, plans: &[Plan]) -> Vec<Vec<Id>> {
    const NONE: usize = usize::MAX;
    let (mut block_owners, mut owners) =
        (vec![NONE; function.blocks.len()], vec![NONE; function.bound()]);
    for (index, plan) in plans.iter().enumerate() {
        for &block in plan.blocks(function) {
            block_owners[block.index()] = index;
            function.operations_in(block).for_each(|id| owners[id.number() as usize] = index);
        }
    }
    let mut found = vec![Vec::new(); plans.len()];
    let mut note = |value: Id, user: BlockId| {
        let owner = owners.get_mut(value.number() as usize).filter(|_| value.is_local());
        if let Some(owner) =
            owner.filter(|own| **own != NONE && **own != block_owners[user.index()])
        {
            found[std::mem::replace(owner, NONE)].push(value);
        }
    };
    for &block in &function.order {
        for id in function.operations_in(block) {
            match function[id].form.op {
                Op::Phi => function
                    .inputs(id)
                    .zip(function.preds(block))
                    .for_each(|(own, &pred)| note(own, pred)),
                _ => function.inputs(id).for_each(|own| note(own, block)),
            }
        }
        function[block].terminator.choice().into_iter().for_each(|own| note(own, block));
    }
    found
}

struct Unroller<'a> {
    graph: &'a mut Graph,
    facts: &'a Facts,
    cloner: Cloner<'a>,
    out: Function,
    /// For each value that outlives its loop, the phi that stands for it afterwards. Any other has
    /// itself, up to the last such value.
    outliving: Vec<Id>,
}

impl Unroller<'_> {
    fn unroll(&mut self, plan: &Plan, escaping: &[Id]) -> Result<(), Unfit> {
        let (source, Plan { header, merge, .. }) = (self.cloner.source, *plan);
        let merge_phis: Vec<Id> = source.iter(source[merge].phis).collect();
        // The edges to the merge block, and a column of values for each of its old and new phis.
        let (mut exits, mut columns) =
            (Vec::new(), vec![Vec::new(); merge_phis.len() + escaping.len()]);
        let (mut pred, first) = (header, self.out.add_block());
        let mut start = first;
        for round in 0..=plan.rounds {
            let next = self.copy_round(plan, round, pred, start)?;
            let may_leave = !plan.is_straight || round == plan.rounds;
            for (index, &from) in source.preds(merge).iter().enumerate().filter(|_| may_leave) {
                exits.push(self.cloner.end(from));
                let values = merge_phis.iter().map(|&phi| Id(source.operands(phi)[index]));
                for (column, value) in
                    columns.iter_mut().zip(values.chain(escaping.iter().copied()))
                {
                    column.push(self.cloner.value(value)?.0);
                }
            }
            (pred, start) = (self.cloner.end(plan.latch), next);
        }
        let out = &mut self.out;
        out.keep_only_way_in(header);
        (out[header].phis, out[header].terminator) = (Default::default(), Terminator::Jump(first));
        out[header].construct = Construct::None;
        if !plan.is_straight {
            let never = out.add(Form::statement(Op::Unreachable), &[], start, LocationId::NONE);
            out[start].terminator = Terminator::Leave(never);
            out.set_preds(start, [pred]);
            let (continue_target, control) = (out.add_block(), Run::of(&mut out.words, [0]));
            out.order.extend([start, continue_target]);
            out[header].construct = Construct::Loop { merge, continue_target, control };
        }

        out.set_preds(merge, exits);
        merge_phis.iter().zip(&columns).for_each(|(&phi, column)| out.set_operands(phi, column));
        for (&value, column) in escaping.iter().zip(&columns[merge_phis.len()..]) {
            let Form { ty, notes, .. } = source[value].form;
            let form = Form::phi(ty, self.facts.tables.notes.meaning(notes).of_value);
            self.outliving.extend((self.outliving.len() as u32..=value.number()).map(Id::local));
            self.outliving[value.number() as usize] =
                out.append(form, column, merge, LocationId::NONE);
        }
        // A later loop names the values of this one as they were, until all are replaced together.
        escaping.iter().for_each(|&value| self.cloner.set_value(value, value));
        Ok(())
    }

    /// Copies the loop's blocks, with `start` for its header. Gives the block that its back edge leads to.
    fn copy_round(
        &mut self,
        plan: &Plan,
        round: usize,
        pred: BlockId,
        start: BlockId,
    ) -> Result<BlockId, Unfit> {
        let (Self { cloner, out, graph, .. }, header) = (self, plan.header);
        let (source, column) = (cloner.source, usize::from(round != 0));
        let phis: Vec<Id> = source.iter(source[header].phis).collect();
        let values = phis.iter().map(|&phi| cloner.value(Id(source.operands(phi)[column])));
        for (&phi, value) in phis.iter().zip(values.collect::<Result<Vec<Id>, Unfit>>()?) {
            cloner.set_value(
                phi,
                out.append(source[phi].form, &[value.0], start, source[phi].location),
            );
        }
        let (body, next) = (&plan.blocks_of_round(source, round)[1..], out.add_block());
        body.iter().for_each(|&block| cloner.set_start(block, out.add_block()));
        cloner.set_start(header, next);
        cloner.set_end(header, start);
        out.set_preds(start, [pred]);
        out[start].terminator = Terminator::Jump(cloner.start(body[0]));
        if plan.has_continues && body.contains(&plan.continue_target) {
            out.open_switch(graph, start, cloner.start(plan.continue_target));
        }
        out.order.push(start);
        for &block in body {
            cloner.copy_block(block, out)?;
            out.order.push(cloner.start(block));
        }
        body.iter().try_for_each(|&block| cloner.connect(block, out))?;
        let (test, is_last) = (cloner.end(plan.test), round == plan.rounds);
        if plan.is_straight {
            let taken = out.successors(test).find(|&target| (target == plan.merge) == is_last);
            out[test].terminator = Terminator::Jump(taken.ok_or(Unfit::BrokenBlock)?);
        } else if let Some(condition) = out[test].terminator.choice_mut() {
            *condition = plan.conditions[usize::from(is_last)];
        }
        Ok(next)
    }
}
