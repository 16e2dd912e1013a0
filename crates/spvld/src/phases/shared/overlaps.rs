//! Finds the stage variables of an entry point that take some of the same locations.

use spvld_grammar::enums::{Decoration, StorageClass};

use crate::{
    analysis::interface::{Declared, Locations, arrayed},
    graph::{Graph, NodeId},
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Span {
    /// The class, whether it is per patch, and the index: each has locations of its own.
    space: (StorageClass, bool, u32),
    component: u8,
    start: u64,
    end: u64,
    /// Its position among the variables.
    variable: usize,
}

/// Each pair in input order.
pub(super) fn find(graph: &Graph, entry: NodeId, variables: &[NodeId]) -> Vec<[NodeId; 2]> {
    let mut spans = Vec::new();
    for (variable, &node) in variables.iter().enumerate() {
        let declared = Declared::of(graph, node);
        let has = |decoration| arrayed::has_anywhere(graph, node, decoration);
        // Arrays over views take no locations either, and may stand at any depth.
        if !graph.is_canon(node) || !declared.is_located() || has(Decoration::PerViewNV) {
            continue;
        }
        let space = (declared.class, has(Decoration::Patch), declared.index);
        for Locations { range, components } in declared.locations(graph, graph.entry_model(entry)) {
            let taken = (0..4).filter(|component| components >> component & 1 != 0);
            let (start, end) = (range.start, range.end);
            spans.extend(taken.map(|component| Span { space, component, start, end, variable }));
        }
    }
    spans.sort_unstable();
    let mut found = Vec::new();
    for row in spans.chunk_by(|a, b| (a.space, a.component) == (b.space, b.component)) {
        let mut furthest = row[0];
        for &span in &row[1..] {
            let (own, other) = (span.variable, furthest.variable);
            if span.start < furthest.end && own != other {
                found.push([own.min(other), own.max(other)].map(|at| variables[at]));
            }
            furthest = if span.end > furthest.end { span } else { furthest };
        }
    }
    found
}
