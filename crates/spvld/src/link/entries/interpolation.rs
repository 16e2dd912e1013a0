//! A fragment shader's integer inputs must be `Flat`, and a vertex shader's must not. A library has
//! them as the stage that it was compiled for does.

use foldhash::HashMap;
use spvld_grammar::{
    Op,
    enums::{Decoration, ExecutionModel, StorageClass},
};

use super::about_entry;
use crate::{
    Diagnostic, Problem,
    diagnostic::Log,
    graph::{Graph, Instruction, NodeId},
    link::Job,
};

pub(super) fn fit_stages(graph: &mut Graph, entries: &[NodeId], job: Job<'_>, log: &mut Log) {
    // For each variable, the first entry point that has a rule for it.
    let mut deciders: HashMap<NodeId, NodeId> = HashMap::default();
    for &entry in entries {
        let model = graph.entry_model(entry);
        let is_as_compiled = job.units.len() == 1 && !job.units[graph.unit(entry)].is_built();
        if is_as_compiled || !matches!(model, ExecutionModel::Vertex | ExecutionModel::Fragment) {
            continue;
        }
        let inputs = graph.interface(entry).filter(|&node| is_integer_input(graph, node));
        for variable in inputs.collect::<Vec<NodeId>>() {
            let decider = *deciders.entry(variable).or_insert(entry);
            let is_flat = graph.has_decoration(variable, Decoration::Flat);
            if is_flat == (model == ExecutionModel::Fragment) {
                continue;
            }
            if graph.entry_model(decider) != model {
                log.report(contested(graph, job, variable, [decider, entry]));
            } else if is_flat {
                graph.remove_notes(variable, |note| note.decoration() == Some(Decoration::Flat));
            } else {
                let flat = Instruction::decorate(Decoration::Flat);
                graph.edit(variable, |draft| draft.notes.push(flat));
            }
        }
    }
}

fn is_integer_input(graph: &Graph, variable: NodeId) -> bool {
    let data = graph.data_type(variable);
    let is_built_in_array = graph.op(data) == Op::TypeArray && graph.built_in(variable).is_some();
    graph.storage_class(variable) == StorageClass::Input
        && graph.op(graph.scalar_type(data)) == Op::TypeInt
        && !is_built_in_array
        && !graph.has_decoration(variable, Decoration::PerVertexKHR)
}

fn contested(graph: &Graph, job: Job<'_>, variable: NodeId, entries: [NodeId; 2]) -> Diagnostic {
    let ([a, b], place) = (entries.map(|one| job.place(graph, one)), job.place(graph, variable));
    let message = format!("{place} must be Flat in a fragment shader, and not in a vertex shader");
    let error = Diagnostic::error(Problem::SharedState, message)
        .with_note(format!("{a} and {b} both use it"))
        .with_help("--split keeps the entry points apart");
    about_entry(error, graph, job, entries[1])
}
