//! Rewrites what a later version of SPIR-V has removed.

use foldhash::HashMap;
use spvld_grammar::{Id, Inst, Op, Version, enums::Dim, view};

use crate::{
    format::object::AtomKind,
    graph::{Draft, Graph, Instruction, LocalTypes, NodeId, Type},
    job::Job,
};

/// The version that lacks an instruction, and another with the same operands and meaning.
const REPLACED: [(Version, Op, Op); 2] = [
    (Version::V1_4, Op::AtomicCompareExchangeWeak, Op::AtomicCompareExchange),
    (Version::V1_6, Op::LessOrGreater, Op::FOrdNotEqual),
];

/// The nodes of one kind that were written before `version`, if the output has that version.
pub(super) fn raised_to(
    graph: &Graph,
    job: Job<'_>,
    version: Version,
    kind: AtomKind,
) -> Vec<NodeId> {
    let is_raised = |&node: &NodeId| job.units[graph.unit(node)].summary.version < version;
    let nodes = graph.of_kind(kind).filter(is_raised);
    if job.target.version >= version { nodes.collect() } else { Vec::new() }
}

pub(super) fn upgrade(graph: &mut Graph, job: Job<'_>) {
    for (version, old, new) in REPLACED {
        for function in raised_to(graph, job, version, AtomKind::Function) {
            if graph.instructions(function).any(|inst| inst.op() == old) {
                let mut draft = graph.draft(function);
                draft
                    .code
                    .iter_mut()
                    .filter(|inst| inst.op() == old)
                    .for_each(|inst| inst.set_op(new));
                graph.replace(function, &draft);
            }
        }
    }
    sampled_buffers(graph, job);
    for function in raised_to(graph, job, Version::V1_6, AtomKind::Function) {
        if graph.instructions(function).any(|inst| only_target(inst).is_some()) {
            graph.edit(function, separate_branch_targets);
        }
    }
}

/// A texel buffer is a plain image from 1.6 on.
fn sampled_buffers(graph: &mut Graph, job: Job<'_>) {
    let buffer_in = |ty: NodeId| {
        let Type::SampledImage { image } = graph.ty(ty) else { return None };
        matches!(graph.ty(image), Type::Image(own) if own.dim == Dim::Buffer).then_some((ty, image))
    };
    let types: Vec<(NodeId, NodeId)> = raised_to(graph, job, Version::V1_6, AtomKind::Type)
        .into_iter()
        .filter_map(buffer_in)
        .collect();
    if types.is_empty() {
        return;
    }
    for (ty, image) in types {
        graph.forward(ty, image);
    }
    for function in raised_to(graph, job, Version::V1_6, AtomKind::Function) {
        let (types, mut draft) = (LocalTypes::new(graph, function), graph.draft(function));
        for inst in
            draft.code.iter_mut().filter(|inst| matches!(inst.op(), Op::Image | Op::SampledImage))
        {
            let ty = graph.resolve(inst.inst().result_type().unwrap_or_default());
            if ty == types.of(graph, inst.inst().first_input()) {
                inst.set_op(Op::CopyObject);
                inst.truncate(view::CopyObject::operand.nth(1));
            }
        }
        graph.replace(function, &draft);
    }
}

fn only_target(inst: Inst<'_>) -> Option<Id> {
    let branch = view::BranchConditional::of(inst)?;
    (branch.if_true == branch.if_false).then_some(branch.if_true)
}

/// From 1.6 on, the targets of `OpBranchConditional` must differ. A selection cannot start with
/// `OpBranch`, so there the second target becomes a new block that leads to the first.
fn separate_branch_targets(draft: &mut Draft) {
    let (mut block, mut detours) = (Id::default(), HashMap::default());
    let label = |inst: &Instruction| view::Label::of(inst.inst()).map(|label| label.result);
    for mut inst in std::mem::take(&mut draft.code) {
        block = label(&inst).unwrap_or(block);
        if let Some(target) = only_target(inst.inst()) {
            if draft.code.last().is_some_and(|last| last.op() == Op::SelectionMerge) {
                let detour = draft.fresh_id();
                detours.insert((block, target), detour);
                inst.set(view::BranchConditional::if_false, detour);
                draft.code.extend([inst, Instruction::new(Op::Label).id(detour)]);
            }
            inst = Instruction::new(Op::Branch).id(target);
        }
        draft.code.push(inst);
    }
    for inst in &mut draft.code {
        block = label(inst).unwrap_or(block);
        let Some(phi) = view::Phi::of(inst.inst()) else { continue };
        let pairs = phi.values_and_parents.0.as_chunks().0.iter();
        let added = pairs
            .filter_map(|&[value, parent]| Some([Id(value), *detours.get(&(Id(parent), block))?]));
        added.flatten().collect::<Vec<Id>>().into_iter().for_each(|id| inst.push(id));
    }
}
