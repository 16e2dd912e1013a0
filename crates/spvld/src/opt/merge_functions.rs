//! Makes functions with the same code one function.

use foldhash::HashMap;
use spvld_grammar::{Id, Op, enums::Decoration};

use super::{
    Facts,
    inline::{is_singular, may_be_replaced},
};
use crate::{
    analysis::stages,
    graph::{Graph, NodeId},
};

/// `functions` are only ever called, and each comes after those that it calls.
pub(crate) fn run(graph: &mut Graph, facts: &Facts, functions: &[NodeId]) {
    if functions.len() < 2 {
        return;
    }
    let mut firsts: HashMap<Vec<u32>, NodeId> = HashMap::default();
    for &function in functions {
        if is_singular(graph, function) || may_be_replaced(graph, facts, function) {
            continue;
        }
        let map = |id: Id| if id.is_local() { id.0 } else { graph.resolve(id).0 };
        let mut key = Vec::new();
        graph.code.copy_mapped(graph.code_range(function), &mut key, map);
        for note in graph.notes(function) {
            if !matches!(note.op(), Op::Name | Op::Nop | Op::Line)
                && note.decoration() != Some(Decoration::LinkageAttributes)
            {
                graph.code.copy_mapped(note.at..note.end(), &mut key, map);
            }
        }
        let first = *firsts.entry(key).or_insert(function);
        // What a stage may do is judged by whose module it comes from.
        let is_anyones = || {
            facts.target.is_kernel()
                || stages::restrictions(graph, function, facts.target.version).is_empty()
        };
        if first != function && (graph.unit(first) == graph.unit(function) || is_anyones()) {
            graph.forward(function, first);
        }
    }
}
