//! Some built-ins change while an invocation runs, and must then be read as volatile. A library that
//! was compiled for another stage or an earlier version does not know that.

use foldhash::HashSet;
use spvld_grammar::{
    Id, Version,
    enums::{BuiltIn, Decoration, ExecutionModel as Model, MemoryAccess, MemoryModel},
    view,
};

use crate::{
    analysis::{
        changing::{self, Cause},
        pointers::Origins,
    },
    graph::{Draft, Graph, NodeId},
    job::Job,
};

pub(super) fn mark(graph: &mut Graph, entries: &[NodeId], job: Job<'_>) {
    let mut variables = Vec::new();
    for &entry in entries {
        let model = graph.entry_model(entry);
        variables.extend(graph.interface(entry).filter(|&variable| {
            graph.built_in(variable).is_some_and(|one| can_change(one, model, job.target.version))
        }));
    }
    if variables.is_empty() {
        return;
    }
    if job.target.memory == MemoryModel::Vulkan {
        let variables: HashSet<NodeId> = variables.into_iter().collect();
        for function in graph.functions_using(|used| variables.contains(&graph.canon(used))) {
            let mut draft = graph.draft(function);
            let origins = Origins::new(graph, function);
            mark_loads(&mut draft, |pointer| {
                variables.contains(&graph.resolve(origins.of(pointer)))
            });
            graph.replace(function, &draft);
        }
        return;
    }
    for variable in variables {
        graph.ensure_decoration(variable, Decoration::Volatile);
    }
}

fn can_change(built_in: BuiltIn, model: Model, version: Version) -> bool {
    match changing::cause(built_in) {
        Some(Cause::Demotion) => version >= Version::V1_6,
        Some(Cause::ReportedHit) => model == Model::IntersectionKHR,
        Some(Cause::TracedRay) => matches!(
            model,
            Model::RayGenerationKHR
                | Model::ClosestHitKHR
                | Model::MissKHR
                | Model::IntersectionKHR
                | Model::CallableKHR
        ),
        None => false,
    }
}

/// The Vulkan memory model has an operand in place of the decoration.
fn mark_loads(function: &mut Draft, is_volatile: impl Fn(Id) -> bool) {
    for inst in &mut function.code {
        let Some(load) = view::Load::of(inst.inst()).filter(|load| is_volatile(load.pointer))
        else {
            continue;
        };
        match load.access.first().copied() {
            Some(flags) => inst.set(view::Load::access, flags | MemoryAccess::Volatile.0),
            None => inst.push(MemoryAccess::Volatile.0),
        }
    }
}
