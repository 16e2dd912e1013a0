//! What the output holds. Adapting has made some nodes dead since they were reached.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use spvld_grammar::{Op, enums::Decoration};

use crate::{
    format::object::AtomKind,
    graph::{Graph, NodeId, NodeMap},
    job::program::Program,
};

pub(crate) fn roots(graph: &Graph, program: &Program) -> Vec<NodeId> {
    let listed = [
        &program.entries,
        &program.graph_entries,
        &program.exports,
        &program.preserved,
        &program.strings,
        &program.preambles,
    ];
    let mut roots: Vec<NodeId> =
        listed.into_iter().flatten().map(|&node| graph.canon(node)).collect();
    if program.is_whole {
        let mut dropped: HashSet<NodeId> =
            program.undefined.iter().copied().filter(|_| !program.keeps_imports).collect();
        if !program.entries.is_empty() {
            dropped.extend(unsized_types(graph));
        }
        let stays = |&node: &NodeId| {
            let has_content = !matches!(
                graph.kind(node),
                AtomKind::Reference | AtomKind::Absent | AtomKind::EntryPoint
            ) && graph.op(node) != Op::GraphEntryPointARM;
            // What it describes keeps it.
            let is_remark = graph.kind(node) == AtomKind::NonSemantic;
            let is_stripped = program.is_stripped
                && (graph.is_debug_info(node) || graph.kind(node) == AtomKind::String);
            has_content
                && !is_stripped
                && !is_remark
                && graph.is_canon(node)
                && !graph.is_generated(node)
                && !dropped.contains(&node)
        };
        roots.extend(graph.ids().filter(stays));
    }
    roots
}

/// The runtime arrays that are in no buffer, and the types made of them. Once a library's variables
/// have got their lengths, Vulkan refuses these even if nothing uses them.
fn unsized_types(graph: &Graph) -> HashSet<NodeId> {
    let types = || graph.of_kind(AtomKind::Type);
    let is_unsized = |&ty: &NodeId| {
        graph.op(ty) == Op::TypeRuntimeArray && !graph.has_decoration(ty, Decoration::ArrayStride)
    };
    let mut pending: Vec<NodeId> = types().filter(is_unsized).collect();
    let mut holders: HashMap<NodeId, Vec<NodeId>> = HashMap::default();
    for ty in types().take_while(|_| !pending.is_empty()) {
        successors(graph, ty).for_each(|part| holders.entry(part).or_default().push(ty));
    }
    let mut found = HashSet::default();
    while let Some(ty) = pending.pop() {
        found.insert(ty);
        pending.extend(holders.remove(&ty).unwrap_or_default());
    }
    found
}

/// The nodes that a live node keeps alive. Debug information keeps no code alive, and neither does
/// a buffer its counter.
#[inline]
pub(crate) fn successors(graph: &Graph, node: NodeId) -> impl Iterator<Item = NodeId> {
    kept_alive(graph, node).map(|used| graph.canon(used))
}

/// The same, not forwarded.
#[inline(always)]
fn kept_alive(graph: &Graph, node: NodeId) -> impl Iterator<Item = NodeId> {
    let firm = match graph.kind(node) {
        AtomKind::DebugInfo => 0,
        AtomKind::Variable => graph.code_uses(node).len(),
        _ => graph.uses(node).len(),
    };
    let (firm, loose) = graph.uses(node).split_at(firm);
    firm.iter().chain(loose.iter().filter(|&&used| !is_code(graph, used))).copied()
}

pub(crate) fn is_code(graph: &Graph, node: NodeId) -> bool {
    graph.kind(node).is_linkable() || graph.kind(node) == AtomKind::Absent
}

/// For each node, whether `roots` keep it alive.
pub(crate) fn mark_live(graph: &Graph, roots: &[NodeId]) -> NodeMap<bool> {
    let mut is_live = NodeMap::new(graph, false);
    // By the node as it is named, which spares most uses the way to the canonical one.
    let mut is_met = NodeMap::new(graph, false);
    // Breadth first, so that the processor can fetch the next nodes while it works on this one.
    let mut pending = VecDeque::with_capacity(256);
    for &root in roots {
        pending.push_back(root);
        while let Some(node) = pending.pop_front() {
            if node == NodeId::NONE || std::mem::replace(&mut is_live[node], true) {
                continue;
            }
            kept_alive(graph, node).for_each(|used| {
                if !is_met[used] {
                    is_met[used] = true;
                    pending.push_back(graph.canon(used));
                }
            });
        }
    }
    is_live
}
