//! Rewrites what a later version of SPIR-V has removed.

use foldhash::HashMap;
use spvld_grammar::{Op, Version, enums::Dim};

use crate::{
    graph::{Draft, Graph, Instruction, LocalTypes, NodeId, Operand},
    link::Job,
    object::Kind,
    words::Inst,
};

/// The version that lacks an instruction, and another with the same operands and meaning.
const REPLACED: [(Version, Op, Op); 2] = [
    (Version::V1_4, Op::AtomicCompareExchangeWeak, Op::AtomicCompareExchange),
    (Version::V1_6, Op::LessOrGreater, Op::FOrdNotEqual),
];

/// The nodes of one kind that were written before `version`, if the output has that version.
pub(super) fn raised_to(graph: &Graph, job: Job<'_>, version: Version, kind: Kind) -> Vec<NodeId> {
    let is_raised = |&node: &NodeId| job.units[graph.unit(node)].summary.version < version;
    let nodes = graph.of_kind(kind).filter(is_raised);
    if job.target.version >= version { nodes.collect() } else { Vec::new() }
}

pub(super) fn upgrade(graph: &mut Graph, job: Job<'_>) {
    for (version, old, new) in REPLACED {
        for function in raised_to(graph, job, version, Kind::Function) {
            if graph.instructions(function).any(|inst| inst.op() == old) {
                let mut draft = graph.draft(function);
                draft.code.iter_mut().filter(|inst| inst.op == old).for_each(|inst| inst.op = new);
                graph.replace(function, &draft);
            }
        }
    }
    sampled_buffers(graph, job);
    for function in raised_to(graph, job, Version::V1_6, Kind::Function) {
        let has_one_target =
            |inst: Inst<'_>| inst.op() == Op::BranchConditional && inst.word(2) == inst.word(3);
        if graph.instructions(function).any(has_one_target) {
            graph.edit(function, separate_branch_targets);
        }
    }
}

/// A texel buffer is a plain image from 1.6 on.
fn sampled_buffers(graph: &mut Graph, job: Job<'_>) {
    let image = |graph: &Graph, ty: NodeId| graph.resolve(graph.first(ty).word(2));
    let mut types = raised_to(graph, job, Version::V1_6, Kind::Type);
    types.retain(|&ty| {
        graph.op(ty) == Op::TypeSampledImage
            && graph.first(image(graph, ty)).word(3) == Dim::Buffer.0
    });
    if types.is_empty() {
        return;
    }
    for &ty in &types {
        graph.forward(ty, image(graph, ty));
    }
    for function in raised_to(graph, job, Version::V1_6, Kind::Function) {
        let (types, mut draft) = (LocalTypes::new(graph, function), graph.draft(function));
        for inst in
            draft.code.iter_mut().filter(|inst| matches!(inst.op, Op::Image | Op::SampledImage))
        {
            if graph.resolve(inst.word(1)) == types.of(graph, inst.word(3)) {
                inst.op = Op::CopyObject;
                inst.operands.truncate(3);
            }
        }
        graph.replace(function, &draft);
    }
}

/// From 1.6 on, the targets of `OpBranchConditional` must differ. A selection cannot start with
/// `OpBranch`, so there the second target becomes a new block that leads to the first.
fn separate_branch_targets(draft: &mut Draft) {
    let (mut block, mut detours) = (0, HashMap::default());
    for mut inst in std::mem::take(&mut draft.code) {
        block = if inst.op == Op::Label { inst.word(1) } else { block };
        if inst.op == Op::BranchConditional && inst.word(2) == inst.word(3) {
            let branch = Instruction {
                op: Op::Branch,
                operands: inst.operands.iter().skip(1).take(1).copied().collect(),
            };
            if draft.code.last().is_some_and(|last| last.op == Op::SelectionMerge) {
                let detour = draft.fresh_id();
                detours.insert((block, inst.word(2)), detour);
                inst.set_id(3, detour);
                draft.code.extend([inst, Instruction::new(Op::Label).id(detour)]);
            }
            inst = branch;
        }
        draft.code.push(inst);
    }
    for inst in &mut draft.code {
        block = if inst.op == Op::Label { inst.word(1) } else { block };
        for pair in (2..if inst.op == Op::Phi { inst.operands.len() - 1 } else { 0 }).step_by(2) {
            if let Some(&detour) = detours.get(&(inst.operands[pair + 1].word(), block)) {
                inst.operands.extend([inst.operands[pair], Operand::Id(detour)]);
            }
        }
    }
}
