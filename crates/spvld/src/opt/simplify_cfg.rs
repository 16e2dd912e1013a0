//! Removes constructs that have lost their point, and joins the blocks that this leaves in a row.

use spvld_grammar::{Id, Op, Version, enums::SelectionControl};

use super::{Facts, counting::Round};
use crate::{
    graph::{Graph, NodeId, Type},
    ir::{BlockId, Construct, Effect, Form, Function, List, Run, Terminator, Unfit},
};

/// A selection whose arms have at most so many pure operations in all becomes an `OpSelect`.
const MOST_SPECULATED: usize = 6;

struct Editor<'a> {
    graph: &'a mut Graph,
    facts: &'a Facts,
    function: &'a mut Function,
    is_gone: Vec<bool>,
    is_unfinished: bool,
    /// A switch is gone, so some blocks may name the wrong construct as the one that a break leaves.
    has_lost_switch: bool,
}

/// `true` if another round of `simplify` could make use of what has changed.
pub(super) fn run(
    graph: &mut Graph,
    facts: &Facts,
    function: &mut Function,
) -> Result<bool, Unfit> {
    let is_gone = vec![false; function.blocks.len()];
    let mut editor =
        Editor { graph, facts, function, is_gone, is_unfinished: false, has_lost_switch: false };
    // From the inside out, so that what is left of an inner construct is one block.
    for position in (0..editor.function.order.len()).rev() {
        let block = editor.function.order[position];
        if let Construct::Loop { merge, continue_target, .. } = editor.function[block].construct {
            editor.skip_loop(block, merge);
            editor.unloop(block, merge, continue_target);
        }
        if let Construct::Selection { merge, control } = editor.function[block].construct
            && !editor.function[block].nesting.is_irregular
        {
            editor.dissolve_switch(block, merge);
            editor.flatten(block, merge, control);
            editor.bypass_empty_arm(block, merge);
        }
        editor.join_with_next(block);
    }
    let Editor { is_gone, is_unfinished, .. } = editor;
    function.order.retain(|block| !is_gone[block.index()]);
    function.nest().map(|()| is_unfinished)
}

impl Editor<'_> {
    fn join_with_next(&mut self, block: BlockId) {
        if let Some(next) = self.function.join_with_next(block) {
            self.is_gone[next.index()] = true;
        }
    }

    /// Where the branch that ends `block` leads, if its condition were the constant `condition`.
    fn taken(&self, block: BlockId, condition: Id) -> Option<BlockId> {
        let Terminator::Branch { if_true, if_false, .. } = self.function[block].terminator else {
            return None;
        };
        Some(if self.graph.bits(condition)? != 0 { if_true } else { if_false })
    }

    /// Whether `block` lies directly in the construct of `header`, and only jumps on.
    fn falls_through(&self, block: BlockId, header: BlockId) -> bool {
        self.function[block].nesting.parent == header && self.function.jump_target(block).is_some()
    }

    /// If the loop's first test leads out, that is the only time that it is made.
    fn skip_loop(&mut self, header: BlockId, merge: BlockId) {
        if let Terminator::Jump(first) = self.function[header].terminator
            && let Terminator::Branch { condition, .. } = self.function[first].terminator
            && condition.is_local()
            && let Some(constant) = Round::first(self.function, header).constant(
                self.graph,
                self.facts,
                self.function,
                condition,
            )
            && let Some(taken) = self.taken(first, constant)
            && (taken == merge || self.function.jump_target(taken) == Some(merge))
            && let Some(choice) = self.function[first].terminator.choice_mut()
        {
            *choice = constant;
            self.is_unfinished = true;
        }
    }

    /// Makes a loop that never repeats a switch with one case.
    fn unloop(&mut self, header: BlockId, merge: BlockId, continue_target: BlockId) {
        let function = &*self.function;
        let runs_once = match (function.preds(header), function.preds(continue_target)) {
            ([_], []) => true,
            (&[_, latch], &[last]) => {
                let taken =
                    function[latch].terminator.choice().and_then(|own| self.taken(latch, own));
                // No `continue` may be left without its loop.
                taken == Some(merge) && (last == header || self.falls_through(last, header))
            }
            _ => false,
        };
        // A break from inside a switch could not leave two switches at once.
        let leaves_only_this = |&pred: &BlockId| function[pred].nesting.breakable == header;
        if runs_once && function.preds(merge).iter().all(leaves_only_this) {
            self.is_gone[continue_target.index()] |= function.preds(continue_target).is_empty();
            self.function.loop_to_switch(self.graph, header);
            self.is_unfinished = true;
        }
        self.is_unfinished |= runs_once && self.has_lost_switch;
    }

    /// A switch with one case is only there for its breaks.
    fn dissolve_switch(&mut self, header: BlockId, merge: BlockId) {
        let Terminator::Switch { default, cases: Run { len: 0, .. }, .. } =
            self.function[header].terminator
        else {
            return;
        };
        match *self.function.preds(merge) {
            [] => {
                self.function.dissolve_construct(header, default);
                self.is_gone[merge.index()] = true;
            }
            [last] if self.falls_through(last, header) => {
                self.function.dissolve_construct(header, default);
                self.join_with_next(last);
            }
            _ => return,
        }
        self.has_lost_switch = true;
    }

    /// The block that is all of one arm of a selection, if it leads straight to the merge block.
    fn plain_arm(&self, target: BlockId, merge: BlockId) -> Option<BlockId> {
        let own = &self.function[target];
        let is_plain =
            own.preds.len == 1 && !own.nesting.is_merge_or_continue && own.phis.is_empty();
        (is_plain && self.function.jump_target(target) == Some(merge)).then_some(target)
    }

    /// Runs both arms of a small `if`, and picks the results with `OpSelect`.
    fn flatten(&mut self, header: BlockId, merge: BlockId, control: SelectionControl) {
        let function = &*self.function;
        let Terminator::Branch { condition, if_true, if_false } = function[header].terminator
        else {
            return;
        };
        if control.0 & SelectionControl::DontFlatten.0 != 0 || function[merge].preds.len != 2 {
            return;
        }
        let end =
            |target| if target == merge { Some(header) } else { self.plain_arm(target, merge) };
        let (Some(true_end), Some(false_end)) = (end(if_true), end(if_false)) else { return };
        let arms = || [true_end, false_end].into_iter().filter(move |&end| end != header);
        let code = arms().flat_map(|arm| function.iter(function[arm].code));
        let code = code.filter(|&id| function[id].form.effect != Effect::Describes);
        let code: Vec<Id> = code.take(MOST_SPECULATED + 1).collect();
        // Dividing and the extended instructions cost more than a branch.
        let is_cheap = |&id: &Id| {
            function[id].form.effect == Effect::Pure
                && !matches!(function[id].form.op, Op::ExtInst | Op::FRem | Op::FMod)
        };
        let can_select = |phi: Id| {
            matches!(
                self.graph.ty(function[phi].form.ty),
                Type::Bool
                    | Type::Int { .. }
                    | Type::Float { .. }
                    | Type::Vector { count: ..=4, .. }
            )
        };
        if code.len() > MOST_SPECULATED
            || !code.iter().all(is_cheap)
            || true_end == false_end
            || !function.iter(function[merge].phis).all(can_select)
        {
            return;
        }
        let mut joined = function[header].code;
        code.into_iter().for_each(|id| self.function.link(&mut joined, id));
        self.select_phis(header, merge, condition, true_end, &mut joined);
        self.function[header].code = joined;
        self.function.skip_construct(header);
        arms().for_each(|arm| self.is_gone[arm.index()] = true);
    }

    /// Makes each phi of `merge` an `OpSelect` at the end of `code`.
    fn select_phis(
        &mut self,
        header: BlockId,
        merge: BlockId,
        condition: Id,
        true_end: BlockId,
        code: &mut List,
    ) {
        let is_swapped = self.function.preds(merge)[0] != true_end;
        let phis = std::mem::take(&mut self.function[merge].phis);
        let mut conditions: [Option<Id>; 5] = [None; 5];
        for phi in self.function.iter(phis).collect::<Vec<Id>>() {
            let (form, &[a, b]) = (self.function[phi].form, self.function.operands(phi)) else {
                continue;
            };
            let condition = match self.graph.ty(form.ty) {
                Type::Vector { count, .. } if self.facts.target.version < Version::V1_4 => {
                    *conditions[count as usize]
                        .get_or_insert_with(|| self.splat(condition, count, header, code))
                }
                _ => condition,
            };
            let [a, b] = if is_swapped { [b, a] } else { [a, b] };
            self.function[phi].form = Form { notes: form.notes, ..Form::pure(Op::Select, form.ty) };
            self.function.set_operands(phi, &[condition.0, a, b]);
            self.function.link(code, phi);
        }
    }

    /// Before SPIR-V 1.4, selecting vectors takes a vector of conditions.
    fn splat(&mut self, condition: Id, count: u32, block: BlockId, code: &mut List) -> Id {
        let boolean = self.function.type_of(self.graph, condition);
        let ty: NodeId = self.graph.vector_of(boolean, count);
        let (form, location) =
            (Form::pure(Op::CompositeConstruct, ty), self.function[block].terminator_location);
        let id = self.function.add(form, &vec![condition.0; count as usize], block, location);
        self.function.link(code, id);
        id
    }

    fn bypass_empty_arm(&mut self, header: BlockId, merge: BlockId) {
        let Terminator::Branch { if_true, if_false, .. } = self.function[header].terminator else {
            return;
        };
        let is_empty = |&target: &BlockId| {
            self.plain_arm(target, merge).is_some() && self.function[target].code.is_empty()
        };
        if if_true != merge
            && if_false != merge
            && if_true != if_false
            && let Some(arm) = [if_false, if_true].into_iter().find(is_empty)
        {
            self.function.bypass(header, arm);
            self.is_gone[arm.index()] = true;
        }
    }
}
