//! Checks the payload that a mesh shader reads against the one that its task shader passes.

use spvld_grammar::enums::{ExecutionModel, StorageClass};

use super::Stage;
use crate::{
    Diagnostic, Problem,
    analysis::interface::data::{DataType, Member},
    diagnostic::Log,
    graph::NodeId,
};

pub(super) fn check(stages: &mut [Stage<'_>], log: &mut Log) {
    let [task, mesh, ..] = stages else { return };
    let is_read = |node: &NodeId| mesh.touches[node].iter().any(|touch| touch.access.reads);
    let Some(read) =
        payload(mesh).filter(is_read).filter(|_| task.model == ExecutionModel::TaskEXT)
    else {
        return;
    };
    let wanted = mesh.reader.data_of(read);
    let passed = payload(task).map(|node| (node, task.reader.data_of(node)));
    let error = |message| Diagnostic::error(Problem::Interface, message);
    let error = match passed {
        Some((_, ty)) if starts_with(&ty, &wanted) => return,
        Some((node, ty)) => {
            let error = error("the mesh shader's payload does not match the task shader's");
            task.note(error, node, &label(task, node), &format!("is {}", ty.spelled_out()))
        }
        None => {
            let entry = task.graph().quoted_label(task.entry);
            task.note(error("the mesh shader reads a payload"), task.entry, &entry, "passes none")
        }
    };
    log.report(mesh.note(error, read, &label(mesh, read), &format!("is {}", wanted.spelled_out())));
}

fn payload(stage: &Stage<'_>) -> Option<NodeId> {
    let is_payload =
        |&node: &NodeId| stage.graph().storage_class(node) == StorageClass::TaskPayloadWorkgroupEXT;
    stage.touches.keys().copied().filter(is_payload).min()
}

fn label(stage: &Stage<'_>, variable: NodeId) -> String {
    stage.reader.name(variable).map_or("the payload".into(), |name| format!("`{name}`"))
}

/// A payload is plain memory, of which a mesh shader may declare only the start.
fn starts_with(whole: &DataType, start: &DataType) -> bool {
    match (whole, start) {
        _ if whole.has_shape_of(start) => true,
        (DataType::Struct { members, .. }, DataType::Struct { members: own, .. }) => {
            let is_alike = |(at, member): (usize, &Member)| {
                members.get(at).is_some_and(|other| match at + 1 == own.len() {
                    true => starts_with(&other.ty, &member.ty),
                    false => other.ty.has_shape_of(&member.ty),
                })
            };
            own.iter().enumerate().all(is_alike)
        }
        (
            DataType::Array { element, length: Some(length), .. },
            DataType::Array { element: own, length: Some(own_length), .. },
        ) => element.has_shape_of(own) && own_length.value <= length.value,
        (DataType::Struct { members, .. }, _) => {
            members.first().is_some_and(|first| starts_with(&first.ty, start))
        }
        _ => matches!(start.members(), [only] if starts_with(whole, &only.ty)),
    }
}
