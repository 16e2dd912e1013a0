//! Transform feedback. A compiler lays out each buffer from the outputs that it sees, so all of a
//! buffer's must be known to one module.

use foldhash::{HashMap, HashSet};
use spvld_grammar::enums::{Decoration, StorageClass};

use super::{about_entry, reached::Reached};
use crate::{
    Diagnostic, Problem,
    analysis::interface::arrayed,
    diagnostic::Log,
    format::object::AtomKind,
    graph::{Graph, NodeId},
};

/// The buffer that the node is written to, if it is a captured output.
pub(super) fn buffer(graph: &Graph, node: NodeId) -> Option<u32> {
    let is_captured = graph.kind(node) == AtomKind::Variable
        && graph.storage_class(node) == StorageClass::Output
        && arrayed::has_anywhere(graph, node, Decoration::Offset);
    is_captured.then(|| graph.decoration_value(node, Decoration::XfbBuffer))?
}

/// The entry point still lists only what its own compiler saw.
pub(super) fn check(graph: &Graph, reached: &Reached<'_>, log: &mut Log) {
    let (entry, job) = (reached.root, reached.job);
    let captured = |node| Some((buffer(graph, node)?, node));
    let used: Vec<(u32, NodeId)> = reached.walker.reached().filter_map(captured).collect();
    if used.is_empty() || !reached.has_foreign(graph) {
        return;
    }
    let listed: HashSet<NodeId> = graph.interface(entry).collect();
    let owner = |output| graph.unit(if listed.contains(&output) { entry } else { output });
    let stride = |output| graph.decoration_value(output, Decoration::XfbStride);
    let unlisted = used.into_iter().filter(|(_, output)| !listed.contains(output));
    let mut firsts: HashMap<u32, NodeId> = HashMap::default();
    for (buffer, output) in graph.interface(entry).filter_map(captured).chain(unlisted) {
        let first = *firsts.entry(buffer).or_insert(output);
        let place = || job.place(graph, output);
        let message = if owner(first) != owner(output) || stride(first) != stride(output) {
            let both = format!("{} and {}", job.place(graph, first), place());
            format!("{both} were laid out apart in transform-feedback buffer {buffer}")
        } else if !arrayed::has_anywhere(graph, output, Decoration::XfbStride) {
            format!("{} has no stride for transform-feedback buffer {buffer}", place())
        } else {
            continue;
        };
        let error = Diagnostic::error(Problem::SharedState, message)
            .with_help("declare all of the buffer's outputs in the entry point's module too");
        log.report(about_entry(error, graph, job, entry).in_file(&job.file(graph, output)));
    }
}
