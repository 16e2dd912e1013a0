//! GLSL passes a task shader's payload on implicitly, and glslang only if the module uses it. Where
//! one module fills the payload and another emits the tasks, the operand is missing.

use spvld_grammar::{
    Id, Inst, Op,
    enums::{ExecutionModel, StorageClass},
    view,
};

use super::reached::Reached;
use crate::{
    Diagnostic, Help, Problem,
    diagnostic::Log,
    format::object::AtomKind,
    graph::{Graph, NodeId},
};

fn omits_payload(inst: Inst<'_>) -> bool {
    view::EmitMeshTasksEXT::of(inst).is_some_and(|emit| emit.payload.is_none())
}

pub(super) fn pass_on(graph: &mut Graph, reached: &Reached<'_>, entries: &[NodeId], log: &mut Log) {
    let (entry, nodes) = (reached.root, || reached.walker.reached());
    let is_task = |graph: &Graph, entry| graph.entry_model(entry) == ExecutionModel::TaskEXT;
    if !is_task(graph, entry) || !reached.has_foreign(graph) {
        return;
    }
    let is_payload = |&node: &NodeId| {
        graph.kind(node) == AtomKind::Variable
            && graph.storage_class(node) == StorageClass::TaskPayloadWorkgroupEXT
    };
    let Some(payload) = nodes().find(is_payload) else { return };
    let omits_it = |&function: &NodeId| graph.instructions(function).any(omits_payload);
    for function in nodes().filter(omits_it).collect::<Vec<NodeId>>() {
        let may_be_shared = function != graph.entry_function(entry)
            && entries.iter().any(|&other| other != entry && is_task(graph, other));
        if may_be_shared {
            let (name, payload) = (graph.quoted_label(entry), reached.job.place(graph, payload));
            let message = format!("{name} reaches an OpEmitMeshTasksEXT that leaves out {payload}");
            let error = Diagnostic::error(Problem::Stage, message).with_help(Help::to_split(
                "{} keeps the task shaders apart, so that each passes its payload",
            ));
            log.report(reached.with_chain(error, graph, function, log));
            continue;
        }
        graph.edit(function, |draft| {
            for emit in draft.code.iter_mut().filter(|inst| inst.op() == Op::EmitMeshTasksEXT) {
                emit.truncate(view::EmitMeshTasksEXT::payload);
                emit.push(Id::from(payload));
            }
        });
    }
}
