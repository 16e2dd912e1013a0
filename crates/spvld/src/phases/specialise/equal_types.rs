//! Values can make two types equal, such as cooperative matrices of `N` and of 16 rows. Only
//! aggregates and pointers may be declared twice.

use foldhash::HashSet;
use spvld_grammar::Op;

use crate::graph::{Graph, NodeId};

/// `types` are the live ones, and `fixed` the constants that have just got a value.
pub(super) fn merge(graph: &mut Graph, types: &[NodeId], fixed: &HashSet<NodeId>) {
    let is_function = |&ty: &NodeId| graph.op(ty) == Op::TypeFunction;
    let unique = types.iter().copied().filter(|&ty| !graph.may_repeat(ty));
    let (functions, others): (Vec<NodeId>, Vec<NodeId>) = unique.partition(is_function);
    let merged = merge_users(graph, &others, fixed);
    merge_users(graph, &functions, &merged);
}

/// Gives those that have become another.
fn merge_users(graph: &mut Graph, types: &[NodeId], changed: &HashSet<NodeId>) -> HashSet<NodeId> {
    let mut merged = HashSet::default();
    for &ty in types {
        let uses_changed = (graph.code_uses(ty).iter())
            .any(|&used| graph.forwarding_chain(used).any(|node| changed.contains(&node)));
        if uses_changed && graph.merge_with_equal(ty) != ty {
            merged.insert(ty);
        }
    }
    merged
}
