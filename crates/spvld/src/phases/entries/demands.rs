//! Walks each entry point's calls once, for all that depends on what it reaches.

use super::{feedback, interface, needed_modes, reached::Reached, stage, task_payload};
use crate::{
    diagnostic::{Fatal, Log},
    format::object::AtomKind,
    graph::{Graph, Topics},
    job::{Job, program::Program},
};

pub(super) fn meet(
    graph: &mut Graph,
    program: &mut Program,
    job: Job<'_>,
    log: &mut Log,
) -> Fatal<()> {
    let has_required_modes = graph
        .with_notes_on(AtomKind::Function, Topics::MODES)
        .any(|function| graph.modes(function).next().is_some());
    let has_demands = !job.target.is_kernel()
        || !program.bindings.is_empty()
        || graph.of_kind(AtomKind::Variable).next().is_some();
    if !has_required_modes && (program.entries.is_empty() || !has_demands) {
        return Ok(());
    }
    let exports = if has_required_modes { &program.exports[..] } else { &[] };
    let functions = program.entries.iter().map(|&entry| graph.entry_function(entry));
    let roots = functions.chain(exports.iter().map(|&export| graph.canon(export)));
    let mut reached = Reached::new(graph, job, program, roots);
    for &entry in &program.entries {
        reached.walk(graph, entry)?;
        stage::check(graph, &reached, log);
        feedback::check(graph, &reached, log);
        task_payload::pass_on(graph, &reached, &program.entries, log);
        needed_modes::add(graph, &mut reached, program, log)?;
        interface::list(graph, &mut reached, log)?;
    }
    for &export in exports {
        reached.walk(graph, graph.canon(export))?;
        program.strings.extend(needed_modes::as_strings(graph, &mut reached, log)?);
    }
    Ok(())
}
