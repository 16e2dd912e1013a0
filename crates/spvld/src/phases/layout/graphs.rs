//! The rules of `SPV_ARM_graph` that two modules can break together.

use std::hash::Hash;

use foldhash::HashMap;
use spvld_grammar::view;

use super::Layout;
use crate::{
    Diagnostic, Help, LinkOption, Problem,
    diagnostic::Log,
    graph::{Graph, NodeId},
    job::{Job, program::Program},
};

pub(super) fn check(
    graph: &Graph,
    layout: &Layout,
    program: &Program,
    job: Job<'_>,
    log: &mut Log,
) {
    if program.graph_entries.is_empty() {
        return;
    }
    let mut report = |problem, what: String, help: Help, nodes: [NodeId; 2]| {
        let [a, b] = nodes.map(|node| job.file(graph, node));
        let error = Diagnostic::error(problem, format!("{a} and {b} both have {what}"));
        log.report(error.in_file(&a).in_file(&b).with_help(help));
    };
    let names = program.graph_entries.iter().map(|&entry| (graph.entry_name(entry), entry));
    for (name, nodes) in repeats(names) {
        report(
            Problem::EntryPoint,
            format!("a graph entry point `{name}`"),
            LinkOption::RENAME_ENTRY.help("rename one with {}").with_value("FILE:OLD=NEW"),
            nodes,
        );
    }
    let constants = layout
        .definitions
        .iter()
        .filter_map(|&node| Some((view::GraphConstantARM::of(graph.first(node))?.number, node)));
    for (number, nodes) in repeats(constants) {
        report(
            Problem::SharedState,
            format!("a graph constant with the id {number}"),
            "the host gives one tensor for each id, so number them apart".into(),
            nodes,
        );
    }
}

fn repeats<K: Clone + Eq + Hash>(all: impl Iterator<Item = (K, NodeId)>) -> Vec<(K, [NodeId; 2])> {
    let mut firsts = HashMap::default();
    let pairs = all.map(|(key, node)| (key.clone(), [*firsts.entry(key).or_insert(node), node]));
    pairs.filter(|(_, [first, node])| first != node).collect()
}
