//! Reports what an entry point reaches and its stage forbids.

use foldhash::HashSet;

use super::reached::Reached;
use crate::{
    Diagnostic, Problem,
    diagnostic::Log,
    graph::{Graph, NodeId},
    link::usage::{self, Restriction},
};

const MOST_REPORTED: usize = 8;

pub(super) fn check(graph: &Graph, reached: &Reached<'_>, log: &mut Log) {
    let model = graph.entry_model(reached.root);
    let error = |what: String, node, log: &Log| {
        let message = format!("{} reaches {what}", graph.quoted_label(reached.root));
        reached.with_chain(Diagnostic::error(Problem::Stage, message), graph, node, log)
    };
    let broken = reached.restricted().filter(|&(node, restriction)| {
        restriction.stages.forbids(model)
            && (restriction.is_universal() || reached.is_foreign(graph, node))
    });
    for (node, Restriction { stages, cause }) in broken.take(MOST_REPORTED) {
        let allowed: Vec<String> = stages.models().map(|model| model.to_string()).collect();
        let error = error(format!("{cause}, which the {model} stage forbids"), node, log);
        log.report(error.with_help(format!("it is for {}", allowed.join(", "))));
    }
    if let Some(function) = reached.walker.reached().find(|node| reached.recursive.contains(node)) {
        let name = graph.quoted_label(function);
        let what = format!("recursion through {name}, which a shader cannot have");
        let cycle = log.wants_detail().then(|| cycle_from(graph, &reached.recursive, function));
        let error = error(what, function, log);
        log.report(reached.with_steps(error, graph, &cycle.unwrap_or_default()));
    }
}

/// The calls that lead from `start` round to a function met before.
fn cycle_from(graph: &Graph, recursive: &HashSet<NodeId>, start: NodeId) -> Vec<NodeId> {
    let (mut cycle, mut seen, mut node) = (Vec::new(), HashSet::default(), start);
    while seen.insert(node) {
        let next = || usage::successors(graph, node).filter(|next| recursive.contains(next));
        node = next().find(|next| seen.contains(next)).or_else(|| next().next()).unwrap_or(start);
        cycle.push(node);
    }
    cycle
}
