//! Warns where a caller passes a value, and the definition hands a result back through it.
//!
//! glslang takes `in` and `inout` parameters by the same kind of pointer, and a function may use
//! the first as its own variable. But a write that the function never reads can only be for its caller.

use std::ops::Range;

use foldhash::HashMap;
use spvld_grammar::{Id, View, enums::StorageClass};

use crate::{
    Diagnostic, Warning,
    analysis::pointers::{self, Access},
    diagnostic::Log,
    graph::{Graph, NodeId},
    job::Job,
};

pub(super) fn report(
    graph: &Graph,
    reference: NodeId,
    definition: NodeId,
    job: Job<'_>,
    log: &mut Log,
) {
    let declared = graph.members(graph.type_of(reference)).into_iter().skip(1);
    for (number, (parameter, given)) in (1..).zip(graph.parameters(definition).zip(declared)) {
        let taken = graph.pointer_class(graph.resolve(parameter.result_type));
        if taken == Some(StorageClass::Function)
            && graph.pointer_class(given).is_none()
            && let Some(write) = unread_write(graph, definition, parameter.result)
        {
            let line = graph.source_line_where(definition, |inst| inst.at == write);
            let (place, caller) =
                (job.units.place_at(graph, definition, line), job.file(graph, reference));
            let message = format!(
                "{place} writes parameter {number}, which {caller} passes by value, so the write is lost"
            );
            let warning = Diagnostic::warn(Warning::LostWrite, message)
                .about(graph.label(definition).unwrap_or_default());
            let warning = warning.in_file(&job.file(graph, definition)).in_file(&caller);
            log.report(warning.with_help("declare the parameter `out` or `inout` in both"));
        }
    }
}

/// Where the last write through `parameter` lies, if no read can follow it.
fn unread_write(graph: &Graph, function: NodeId, parameter: Id) -> Option<usize> {
    let (mut last_read, mut last_write) = (0, None);
    pointers::visit_accesses(graph, function, |origin, access, inst| match access {
        _ if origin != parameter => {}
        Access::Write => last_write = Some(inst.at),
        Access::Read | Access::Unknown => last_read = inst.at,
    });
    last_write.filter(|write| {
        *write > last_read
            && !loops(graph, function).any(|one| one.contains(write) && one.contains(&last_read))
    })
}

/// The words from each block that a branch leads back to, up to that branch.
fn loops(graph: &Graph, function: NodeId) -> impl Iterator<Item = Range<usize>> {
    let mut labels: HashMap<Id, usize> = HashMap::default();
    graph.instructions(function).filter_map(move |inst| {
        let targets = match inst.view() {
            View::Label(label) => return labels.insert(label.result, inst.at).and(None),
            View::Branch(branch) => [branch.target; 2],
            View::BranchConditional(branch) => [branch.if_true, branch.if_false],
            _ => return None,
        };
        targets.iter().find_map(|target| Some(*labels.get(target)?..inst.at))
    })
}
