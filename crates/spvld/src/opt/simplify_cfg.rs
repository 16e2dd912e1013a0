//! Removes constructs that have lost their point, and joins the blocks that this leaves in a row.

use spvld_grammar::{Id, Op, Version, enums::SelectionControl};

use super::Facts;
use crate::{
    graph::{Graph, NodeId, Type, UnitId},
    ir::{BlockId, Construct, Effect, Exit, Form, Function, List, Run, Unfit},
};

/// A selection whose arms have at most so many pure operations in all becomes an `OpSelect`.
const MOST_SPECULATED: usize = 6;
/// How deep a loop's first test is looked into.
const MOST_STEPS: usize = 4;

struct Tidier<'a> {
    graph: &'a mut Graph,
    facts: &'a Facts,
    function: &'a mut Function,
    is_gone: Vec<bool>,
    is_unfinished: bool,
}

/// `true` if another rebuild could make use of what has changed.
pub(super) fn tidy(
    graph: &mut Graph,
    facts: &Facts,
    function: &mut Function,
) -> Result<bool, Unfit> {
    let is_gone = vec![false; function.blocks.len()];
    let mut tidier = Tidier { graph, facts, function, is_gone, is_unfinished: false };
    // From the inside out, so that what is left of an inner construct is one block.
    for position in (0..tidier.function.order.len()).rev() {
        let block = tidier.function.order[position];
        if tidier.function.continue_target(block).is_some() {
            tidier.skip_loop(block);
            tidier.unloop(block);
        }
        if let Construct::Selection { merge, control } = tidier.function[block].construct
            && !tidier.function[block].place.is_irregular
        {
            tidier.dissolve_switch(block, merge);
            tidier.flatten(block, merge, control);
            tidier.bypass_empty_arm(block, merge);
        }
        tidier.absorb_next(block);
    }
    let Tidier { is_gone, is_unfinished, .. } = tidier;
    function.order.retain(|block| !is_gone[block.index()]);
    function.nest().map(|()| is_unfinished)
}

impl Tidier<'_> {
    /// Where a block that is no header jumps to.
    fn jump(&self, block: BlockId) -> Option<BlockId> {
        match (self.function[block].exit, self.function[block].construct) {
            (Exit::Jump(target), Construct::None) => Some(target),
            _ => None,
        }
    }

    fn absorb_next(&mut self, block: BlockId) {
        let Some(next) = self.jump(block) else { return };
        let (own, function) = (self.function[next], &mut *self.function);
        let is_header = matches!(own.construct, Construct::Loop { .. });
        if own.preds.len != 1
            || own.place.is_named
            || is_header
            || !own.phis.is_empty()
            || next == block
        {
            return;
        }
        let mut code = function[block].code;
        function.join(&mut code, own.code);
        for target in function.successors(next).collect::<Vec<BlockId>>() {
            function.replace_pred(target, next, block);
        }
        let joined = &mut function[block];
        (joined.code, joined.construct) = (code, own.construct);
        (joined.exit, joined.exit_location) = (own.exit, own.exit_location);
        self.is_gone[next.index()] = true;
    }

    /// If the loop's first test leads out, that is the only time that it is made.
    fn skip_loop(&mut self, header: BlockId) -> Option<()> {
        let (Exit::Jump(first), merge) =
            (self.function[header].exit, self.function[header].construct.merge()?)
        else {
            return None;
        };
        let Exit::Branch { condition, if_true, if_false } = self.function[first].exit else {
            return None;
        };
        let constant =
            self.first_value(header, condition, MOST_STEPS).filter(|_| condition.is_local())?;
        let taken = if self.graph.bits(constant)? != 0 { if_true } else { if_false };
        (taken == merge || self.jump(taken) == Some(merge)).then_some(())?;
        *self.function[first].exit.choice()? = constant;
        self.is_unfinished = true;
        Some(())
    }

    /// The constant that `value` is in the loop's first round.
    fn first_value(&mut self, header: BlockId, value: Id, steps: usize) -> Option<Id> {
        if !value.is_local() {
            return Some(value);
        }
        let (own, mut operands) = (self.function[value], self.function.operands(value).to_vec());
        if own.form.op == Op::Phi && own.block == header {
            return Some(self.function.first_input(value)).filter(|first| !first.is_local());
        }
        let is_plain = own.form.effect.is_repeatable() && own.form.notes.is_transparent();
        (is_plain && operands.len() <= 4).then_some(())?;
        for (_, operand) in operands.iter_mut().enumerate().filter(|(at, _)| own.form.ids.has(*at))
        {
            *operand = self.first_value(header, Id(*operand), steps.checked_sub(1)?)?.0;
        }
        self.facts.folder.fold(self.graph, own.form.op, own.form.ty, &operands).map(Id::from)
    }

    /// Makes a loop that never repeats a switch with one case, where its breaks mean the same.
    fn unloop(&mut self, header: BlockId) -> Option<()> {
        let function = &*self.function;
        let (Construct::Loop { merge, continue_target, .. }, Exit::Jump(first)) =
            (function[header].construct, function[header].exit)
        else {
            return None;
        };
        let leaves_this = |&pred: &BlockId| function[pred].place.breakable == header;
        function.preds(merge).iter().all(leaves_this).then_some(())?;
        match (function.preds(header), function.preds(continue_target)) {
            ([_], []) => self.is_gone[continue_target.index()] = true,
            (&[_, latch], &[last]) => {
                let Exit::Branch { condition, if_true, if_false } = function[latch].exit else {
                    return None;
                };
                let taken = if self.graph.bits(condition)? != 0 { if_true } else { if_false };
                // No `continue` may be left without its loop.
                let falls_in = function[last].place.parent == header && self.jump(last).is_some();
                (taken == merge && (last == header || falls_in)).then_some(())?;
                self.function[latch].exit = Exit::Jump(merge);
                self.function[continue_target].place.is_named = false;
            }
            _ => return None,
        }
        let function = &mut *self.function;
        function[header].preds.len = 1;
        for phi in function.iter(function[header].phis).collect::<Vec<Id>>() {
            function.truncate_operands(phi, 1);
        }
        function[header].construct = Construct::Selection { merge, control: SelectionControl(0) };
        function[header].exit = only_case(self.graph, first);
        self.is_unfinished = true;
        Some(())
    }

    /// A switch with one case is only there for its breaks.
    fn dissolve_switch(&mut self, header: BlockId, merge: BlockId) {
        let function = &*self.function;
        let Exit::Switch { default, cases: Run { len: 0, .. }, .. } = function[header].exit else {
            return;
        };
        match *function.preds(merge) {
            [] => self.is_gone[merge.index()] = true,
            [last] if function[last].place.parent == header && self.jump(last).is_some() => {
                self.function[merge].place.is_named = false;
                self.absorb_next(last);
            }
            _ => return,
        }
        (self.function[header].construct, self.function[header].exit) =
            (Construct::None, Exit::Jump(default));
    }

    /// The block that is all of one arm of a selection, if it leads straight to the merge block.
    fn plain_arm(&self, target: BlockId, merge: BlockId) -> Option<BlockId> {
        let own = &self.function[target];
        let is_plain = own.preds.len == 1 && !own.place.is_named && own.phis.is_empty();
        (is_plain && self.jump(target) == Some(merge)).then_some(target)
    }

    fn flatten(
        &mut self,
        header: BlockId,
        merge: BlockId,
        control: SelectionControl,
    ) -> Option<()> {
        let function = &*self.function;
        let Exit::Branch { condition, if_true, if_false } = function[header].exit else {
            return None;
        };
        (control.0 & SelectionControl::DontFlatten.0 == 0 && function[merge].preds.len == 2)
            .then_some(())?;
        let end =
            |target| if target == merge { Some(header) } else { self.plain_arm(target, merge) };
        let ends = [end(if_true)?, end(if_false)?];
        let arms = || ends.into_iter().filter(move |&end| end != header);
        let code = arms().flat_map(|arm| function.iter(function[arm].code));
        let code = code.filter(|&id| function[id].form.effect != Effect::Describes);
        let code: Vec<Id> = code.take(MOST_SPECULATED + 1).collect();
        // Dividing and the extended instructions cost more than a branch.
        let is_cheap = |&id: &Id| {
            function[id].form.effect == Effect::Pure
                && !matches!(function[id].form.op, Op::ExtInst | Op::FRem | Op::FMod)
        };
        (code.len() <= MOST_SPECULATED && code.iter().all(is_cheap) && ends[0] != ends[1])
            .then_some(())?;
        let phis: Vec<Id> = function.iter(function[merge].phis).collect();
        let can_select = |&phi: &Id| {
            matches!(
                self.graph.ty(function[phi].form.ty),
                Type::Bool
                    | Type::Int { .. }
                    | Type::Float { .. }
                    | Type::Vector { count: ..=4, .. }
            )
        };
        phis.iter().all(can_select).then_some(())?;

        let is_swapped = function.preds(merge)[0] != ends[0];
        let mut joined = function[header].code;
        code.into_iter().for_each(|id| self.function.link(&mut joined, id));
        arms().for_each(|arm| self.is_gone[arm.index()] = true);
        let mut conditions: [Option<Id>; 5] = [None; 5];
        for phi in phis {
            let (form, &[a, b]) = (self.function[phi].form, self.function.operands(phi)) else {
                continue;
            };
            let condition = match self.graph.ty(form.ty) {
                Type::Vector { count, .. } if self.facts.target.version < Version::V1_4 => {
                    *conditions[count as usize]
                        .get_or_insert_with(|| self.splat(condition, count, header, &mut joined))
                }
                _ => condition,
            };
            let [a, b] = if is_swapped { [b, a] } else { [a, b] };
            self.function[phi].form = Form { notes: form.notes, ..Form::pure(Op::Select, form.ty) };
            self.function.set_operands(phi, &[condition.0, a, b]);
            self.function.link(&mut joined, phi);
        }
        let function = &mut *self.function;
        (function[header].code, function[header].construct) = (joined, Construct::None);
        function[header].exit = Exit::Jump(merge);
        function[merge].phis = List::default();
        function[merge].preds = Run::of(&mut function.edges, [header]);
        function[merge].place.is_named = false;
        Some(())
    }

    /// Before SPIR-V 1.4, selecting vectors takes a vector of conditions.
    fn splat(&mut self, condition: Id, count: u32, block: BlockId, code: &mut List) -> Id {
        let boolean = self.function.type_of(self.graph, condition);
        let ty: NodeId = self.graph.vector_of(boolean, count);
        let (form, location) =
            (Form::pure(Op::CompositeConstruct, ty), self.function[block].exit_location);
        let id = self.function.add(form, &vec![condition.0; count as usize], block, location);
        self.function.link(code, id);
        id
    }

    fn bypass_empty_arm(&mut self, header: BlockId, merge: BlockId) {
        let Exit::Branch { if_true, if_false, .. } = self.function[header].exit else { return };
        let is_empty = |&target: &BlockId| {
            self.plain_arm(target, merge).is_some() && self.function[target].code.is_empty()
        };
        if if_true != merge
            && if_false != merge
            && if_true != if_false
            && let Some(arm) = [if_false, if_true].into_iter().find(is_empty)
        {
            self.function.retarget(header, arm, merge);
            self.function.replace_pred(merge, arm, header);
            self.is_gone[arm.index()] = true;
        }
    }
}

/// The exit of a switch that always goes to `target`.
pub(super) fn only_case(graph: &mut Graph, target: BlockId) -> Exit {
    let word = graph.unsigned(UnitId(0), 32);
    Exit::Switch {
        selector: graph.scalar_constant(word, 0).into(),
        default: target,
        cases: Run::default(),
    }
}
