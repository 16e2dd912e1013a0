//! Only what passes from one stage to the next is interpolated, and a fragment shader's integers and
//! doubles must be `Flat`. A library has them as the stage that it was compiled for does.

use foldhash::HashMap;
use spvld_grammar::{
    Inst, Op,
    enums::{Decoration, ExecutionModel, StorageClass},
};

use super::about_entry;
use crate::{
    Diagnostic, Help, Problem,
    diagnostic::Log,
    graph::{Graph, NodeId, Type},
    job::Job,
};

const INTERPOLATIONS: [Decoration; 4] =
    [Decoration::Flat, Decoration::NoPerspective, Decoration::Centroid, Decoration::Sample];

pub(super) fn fit_stages(graph: &mut Graph, entries: &[NodeId], job: Job<'_>, log: &mut Log) {
    let is_interpolation = |note: Inst<'_>| {
        note.decoration().is_some_and(|decoration| INTERPOLATIONS.contains(&decoration))
    };
    // For each input, the first entry point that has a rule for it.
    let mut deciders: HashMap<NodeId, NodeId> = HashMap::default();
    for &entry in entries {
        let model = graph.entry_model(entry);
        if !matches!(model, ExecutionModel::Vertex | ExecutionModel::Fragment) {
            continue;
        }
        for variable in graph.interface(entry).collect::<Vec<NodeId>>() {
            let class = graph.storage_class(variable);
            if class == StorageClass::Output && model == ExecutionModel::Fragment {
                graph.remove_notes(variable, is_interpolation);
            }
            let needs_flat = cannot_be_interpolated(graph, variable);
            let has_rule = needs_flat
                || graph.notes(variable).any(is_interpolation)
                || deciders.contains_key(&variable);
            if class != StorageClass::Input || !has_rule {
                continue;
            }
            let decider = *deciders.entry(variable).or_insert(entry);
            if graph.entry_model(decider) != model {
                log.report(contested(graph, job, variable, [decider, entry]));
            } else if model == ExecutionModel::Vertex {
                graph.remove_notes(variable, is_interpolation);
            } else if needs_flat {
                graph.ensure_decoration(variable, Decoration::Flat);
            }
        }
    }
}

fn cannot_be_interpolated(graph: &Graph, variable: NodeId) -> bool {
    let data = graph.data_type(variable);
    let is_built_in_array = graph.op(data) == Op::TypeArray && graph.built_in(variable).is_some();
    matches!(graph.ty(graph.scalar_type(data)), Type::Int { .. } | Type::Float { width: 64, .. })
        && !is_built_in_array
        && !graph.has_decoration(variable, Decoration::PerVertexKHR)
}

fn contested(graph: &Graph, job: Job<'_>, variable: NodeId, entries: [NodeId; 2]) -> Diagnostic {
    let ([a, b], place) = (entries.map(|one| job.place(graph, one)), job.place(graph, variable));
    let what = if cannot_be_interpolated(graph, variable) {
        "must be Flat"
    } else {
        "has an interpolation decoration"
    };
    let message = format!("{place} {what} in a fragment shader, and not in a vertex shader");
    let error = Diagnostic::error(Problem::SharedState, message)
        .with_note(format!("{a} and {b} both use it"))
        .with_help(Help::to_split("{} keeps the entry points apart"));
    about_entry(error, graph, job, entries[1])
}
