//! Optimising and specialising can turn a computed operand into a constant that SPIR-V forbids there.

use foldhash::HashMap;
use spvld_grammar::{Id, Inst, Op, View, enums::ExecutionMode, view};

use crate::{
    format::object::AtomKind,
    graph::{Graph, NodeId, Type, sign_extend},
};

fn indices(inst: Inst<'_>) -> &[u32] {
    match inst.view() {
        View::AccessChain(own) => own.indices.0,
        View::PtrAccessChain(own) => own.indices.0,
        View::UntypedAccessChainKHR(own) => own.indices.0,
        View::UntypedPtrAccessChainKHR(own) => own.indices.0,
        _ => &[],
    }
}

/// Its bits and its width.
fn negative(graph: &Graph, constant: NodeId) -> Option<(u64, u32)> {
    // A negative constant of any width ends with its sign.
    graph.first(constant).words.last().filter(|last| last.cast_signed() < 0)?;
    let Type::Int { width, is_signed: true } = graph.ty(graph.type_of(constant)) else {
        return None;
    };
    let bits = graph.bits(constant.into())?;
    (sign_extend(bits, width) < 0).then_some((bits, width))
}

pub(crate) fn mend(graph: &mut Graph, entries: &[NodeId], is_kernel: bool, is_optimised: bool) {
    if is_kernel {
        remove_empty_copies(graph);
    } else {
        make_indices_unsigned(graph);
        if is_optimised {
            hide_mesh_counts(graph, entries);
        }
    }
}

/// A constant count of vertices or primitives must be within the shader's limits, even in a branch that
/// never runs. A copy of a constant is none.
fn hide_mesh_counts(graph: &mut Graph, entries: &[NodeId]) {
    let modes: Vec<_> = entries.iter().flat_map(|&entry| graph.modes(entry)).collect();
    let least = |wanted| {
        modes
            .iter()
            .filter(|own| own.mode == wanted)
            .filter_map(|own| own.operands.first().copied())
            .min()
    };
    let (Some(vertices), Some(primitives)) =
        (least(ExecutionMode::OutputVertices), least(ExecutionMode::OutputPrimitivesEXT))
    else {
        return;
    };
    let limits = [
        (view::SetMeshOutputsEXT::vertices, vertices),
        (view::SetMeshOutputsEXT::primitives, primitives),
    ];
    for function in graph.of_kind(AtomKind::Function).collect::<Vec<NodeId>>() {
        if !graph.instructions(function).any(|inst| inst.op() == Op::SetMeshOutputsEXT) {
            continue;
        }
        let (mut draft, mut blocks) = (graph.draft(function), 0);
        for mut inst in std::mem::take(&mut draft.code) {
            blocks += u32::from(inst.op() == Op::Label);
            // The first block always runs, so there the count is a mistake, and is reported.
            for (position, limit) in limits
                .into_iter()
                .filter(|_| inst.op() == Op::SetMeshOutputsEXT && blocks > 1)
                .collect::<Vec<_>>()
            {
                let count = Id(inst.inst().words[position.offset()]);
                if graph.integer_operand(count) > Some(limit.into()) {
                    let ty = graph.type_of(graph.resolve(count));
                    inst.set(position, draft.compute(Op::CopyObject, ty, [count]));
                }
            }
            draft.code.push(inst);
        }
        graph.replace(function, &draft);
    }
}

fn remove_empty_copies(graph: &mut Graph) {
    let is_zero = |id: Id| graph.bits(graph.resolve(id).into()) == Some(0);
    let is_empty = |inst: Inst<'_>| matches!((inst.op(), inst.inputs()), (Op::CopyMemorySized, &[_, _, size, ..]) if is_zero(Id(size)));
    let mut found = Vec::new();
    for function in graph.functions_using(|used| is_zero(used.into())) {
        if graph.instructions(function).any(is_empty) {
            let mut draft = graph.draft(function);
            draft.code.retain(|own| !is_empty(own.inst()));
            found.push((function, draft));
        }
    }
    found.iter().for_each(|(function, draft)| graph.replace(*function, draft));
}

/// A negative index lies in code that a test at run time keeps from running. The unsigned constant with
/// its bits means the same, since an index always counts as signed.
fn make_indices_unsigned(graph: &mut Graph) {
    let constants = graph.with_op(Op::Constant);
    let negatives: HashMap<_, _> =
        constants.filter_map(|node| Some((node, negative(graph, node)?))).collect();
    if negatives.is_empty() {
        return;
    }
    for function in graph.functions_using(|used| negatives.contains_key(&graph.canon(used))) {
        let all = graph.instructions(function).flat_map(indices);
        let found: Vec<_> =
            all.filter_map(|&id| Some((Id(id), *negatives.get(&graph.resolve(Id(id)))?))).collect();
        if found.is_empty() {
            continue;
        }
        let mut unsigned: HashMap<Id, NodeId> = HashMap::default();
        for (id, (bits, width)) in found {
            let ty = graph.unsigned(graph.unit(function), width);
            unsigned.insert(id, graph.scalar_constant(ty, bits));
        }
        graph.edit(function, |draft| {
            // An access chain has no other operand that could be such a constant, but for an
            // element, which counts as signed too.
            for chain in draft.code.iter_mut().filter(|own| !indices(own.inst()).is_empty()) {
                chain.map_globals(|id| unsigned.get(&id).map_or(id, |&own| own.into()));
            }
        });
    }
}
