//! Warns of a library's global that is read and never written. glslang and Slang drop a library's
//! initialisers, and give each module its own copy of a global.

use foldhash::HashMap;
use spvld_grammar::enums::{Decoration, StorageClass};

use crate::{
    Diagnostic, Warning,
    analysis::{
        calls,
        pointers::{self, Access},
    },
    diagnostic::{Fatal, Log},
    format::object::AtomKind,
    graph::{Graph, NodeId},
    job::{Job, program::Program},
};

pub(super) fn report(graph: &Graph, program: &Program, job: Job<'_>, log: &mut Log) -> Fatal<()> {
    let is_suspect = |&variable: &NodeId| {
        job.units[graph.unit(variable)].summary.entry_points == 0
            && matches!(graph.storage_class(variable), StorageClass::Private | StorageClass::Workgroup)
            && graph.initializer(variable).is_none()
            && graph.linkage_name(variable).is_none()
            // Such blocks are views of the same memory.
            && !graph.has_decoration(graph.data_type(variable), Decoration::Block)
    };
    let mut suspects = graph.in_input_order(graph.of_kind(AtomKind::Variable).filter(is_suspect));
    if suspects.is_empty() || program.entries.is_empty() || !program.exports.is_empty() {
        return Ok(());
    }
    // The first function that reads each of those that nothing has written so far.
    let mut readers: HashMap<NodeId, Option<NodeId>> =
        suspects.iter().map(|&one| (one, None)).collect();
    for function in graph.functions_using(|used| readers.contains_key(&graph.canon(used))) {
        pointers::visit_accesses(graph, function, |origin, access, _| match access {
            Access::Read => {
                _ = readers
                    .entry(graph.resolve(origin))
                    .and_modify(|own| _ = own.get_or_insert(function))
            }
            Access::Write | Access::Unknown => _ = readers.remove(&graph.resolve(origin)),
        });
    }
    suspects.retain(|variable| readers.contains_key(variable));
    if suspects.is_empty() {
        return Ok(());
    }
    let users = calls::entries_using(graph, program, &suspects)?;
    for variable in suspects.into_iter().filter(|variable| !users[variable].is_empty()) {
        let Some(reader) = readers[&variable] else { continue };
        let message = format!("{} is read, and nothing writes it", job.place(graph, variable));
        let reader = job.units.place_at(graph, reader, graph.source_line_of_use(reader, variable));
        let warning =
            Diagnostic::warn(Warning::NeverWritten, message).with_note(format!("read by {reader}"));
        let help =
            "a library can lose a global's initialiser: make it `const`, or set it in a function";
        log.report(warning.in_file(&job.file(graph, variable)).with_help(help));
    }
    Ok(())
}
