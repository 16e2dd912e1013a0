//! Vulkan gives a shader of SPIR-V 1.5 the device's one subgroup size, and lets that of a 1.6 shader
//! vary. So raising a shader that uses subgroups could change what it computes.

use spvld_grammar::{Op, Version, enums::BuiltIn};

use super::upgrade::raised_to;
use crate::{
    Diagnostic, Warning,
    analysis::calls,
    diagnostic::{Fatal, Log},
    format::object::AtomKind,
    graph::{Graph, NodeId},
    job::{Job, program::Program},
};

pub(super) fn check(graph: &Graph, program: &Program, job: Job<'_>, log: &mut Log) -> Fatal<()> {
    let version = |node: NodeId| job.units[graph.unit(node)].summary.version;
    let newer = program.preambles.iter().find(|&&own| version(own) >= Version::V1_6);
    let Some(&newer) = newer.filter(|_| !job.target.is_kernel()) else { return Ok(()) };
    let mut users = raised_to(graph, job, Version::V1_6, AtomKind::Function);
    users.retain(|&function| uses_subgroups(graph, function));
    if users.is_empty() {
        return Ok(());
    }
    let entries = calls::entries_using(graph, program, &users)?;
    let is_raised = |&at: &u32| version(program.entries[at as usize]) < Version::V1_6;
    if let Some(&user) = users.iter().find(|&user| entries[user].iter().any(is_raised)) {
        let (place, file) = (job.place(graph, user), job.file(graph, newer));
        let message = format!(
            "{place} uses subgroups, and {file} raises it to SPIR-V 1.6, where the subgroup size may vary"
        );
        let error =
            Diagnostic::refuse(Warning::SubgroupSize, message).in_file(&job.file(graph, user));
        log.report(error.in_file(&file).with_help("compile both for one version"));
    }
    Ok(())
}

fn uses_subgroups(graph: &Graph, function: NodeId) -> bool {
    let is_in = |op: Op, first: Op, last: Op| (first.0..=last.0).contains(&op.0);
    let is_operation = |op: Op| {
        is_in(op, Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap)
            && !matches!(op, Op::GroupNonUniformQuadBroadcast | Op::GroupNonUniformQuadSwap)
            || is_in(op, Op::SubgroupBallotKHR, Op::SubgroupFirstInvocationKHR)
            || is_in(op, Op::SubgroupAllKHR, Op::SubgroupReadInvocationKHR)
    };
    let is_built_in = |&used: &NodeId| {
        use BuiltIn as B;
        graph.built_in(used).is_some_and(|own| {
            matches!(
                own,
                B::SubgroupSize | B::NumSubgroups | B::SubgroupId | B::SubgroupLocalInvocationId
            ) || (B::SubgroupEqMask.0..=B::SubgroupLtMask.0).contains(&own.0)
        })
    };
    graph.code_uses(function).iter().any(is_built_in)
        || graph.instructions(function).any(|inst| is_operation(inst.op()))
}
