//! What a function can change, and which of its parameters a parameter's value can reach.
//!
//! Both answers err on the side of "it may".

use foldhash::{HashMap, HashSet};
use spvld_grammar::{Id, Inst, Op, View, enums::StorageClass};

use crate::{
    analysis::{calls, pointers::Derivation},
    diagnostic::{Budget, Fatal},
    format::object::AtomKind,
    graph::{Graph, NodeId},
};

/// Whether a call can do anything but write what its arguments point to.
pub(super) fn has_other_effect(
    graph: &Graph,
    function: NodeId,
    budget: &mut Budget,
) -> Fatal<bool> {
    let order = calls::call_order_from(graph, [function].into_iter());
    for &node in order.nodes().iter().filter(|&&node| graph.kind(node) == AtomKind::Function) {
        budget.spend(graph.code_range(node).len())?;
        let locals: HashSet<Id> =
            graph.instructions(node).filter_map(|inst| local_pointer(graph, inst)).collect();
        let is_effect = |inst: Inst<'_>| match inst.view() {
            View::Store(store) => !locals.contains(&store.pointer),
            View::CopyMemory(copy) => !locals.contains(&copy.target),
            View::FunctionCall(call) => {
                graph.kind(graph.resolve(call.callee)) != AtomKind::Function
            }
            View::ExtInst(own) => {
                !graph.is_debug_instruction(inst) && graph.set_name(own) != "GLSL.std.450"
            }
            _ if inst.op() == Op::ReturnValue => node == function,
            _ if inst.result().is_some() => {
                let name = inst.op().to_string();
                ["Atomic", "RayQuery", "ReportIntersection"].iter().any(|part| name.contains(part))
            }
            _ => !is_for_control_flow(inst.op()),
        };
        if graph.instructions(node).any(is_effect) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn local_pointer(graph: &Graph, inst: Inst<'_>) -> Option<Id> {
    let class = graph.pointer_class(graph.resolve(inst.result_type()?));
    inst.result().filter(|_| class == Some(StorageClass::Function))
}

#[rustfmt::skip]
fn is_for_control_flow(op: Op) -> bool {
    matches!(
        op,
        Op::Branch | Op::BranchConditional | Op::Switch | Op::SelectionMerge | Op::LoopMerge | Op::Return
            | Op::Unreachable | Op::FunctionEnd | Op::Line | Op::NoLine | Op::Nop
    )
}

/// The local ids whose values may depend on what `parameter` points to. A variable counts if
/// anything that is stored in it does. `None` if a branch does, and so anything may.
pub(super) fn reached_from(
    graph: &Graph,
    function: NodeId,
    parameter: Id,
    budget: &mut Budget,
) -> Fatal<Option<HashSet<Id>>> {
    let mut roots = HashMap::<Id, Id>::default();
    for inst in graph.instructions(function) {
        let base = Derivation::of(inst).and_then(|step| roots.get(&step.base).copied());
        roots.extend(local_pointer(graph, inst).map(|own| (own, base.unwrap_or(own))));
    }
    let mut reached = HashSet::from_iter([parameter]);
    loop {
        budget.spend(graph.code_range(function).len())?;
        let before = reached.len();
        for inst in graph.instructions(function).filter(|&inst| !graph.is_debug_instruction(inst)) {
            let inputs = (inst.end() - inst.inputs().len()..).zip(inst.inputs());
            let ids = inputs.filter(|&(at, _)| graph.code.is_id(at)).map(|(_, &word)| Id(word));
            if !ids.clone().any(|id| reached.contains(&id)) {
                continue;
            }
            reached.extend(inst.result());
            match inst.op() {
                Op::BranchConditional | Op::Switch => return Ok(None),
                _ if inst.op() == Op::Load || Derivation::of(inst).is_some() => {}
                _ => reached.extend(ids.filter_map(|id| roots.get(&id))),
            }
        }
        if reached.len() == before {
            return Ok(Some(reached));
        }
    }
}
