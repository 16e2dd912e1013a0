//! Which functions use each variable, so that giving one another type costs only what its users do.

use foldhash::HashMap;

use crate::{
    format::object::AtomKind,
    graph::{Graph, NodeId},
};

/// By canonical variable. Most links retype nothing, so it is made when it is first asked.
#[derive(Default)]
pub(super) struct Users(Option<HashMap<NodeId, Vec<NodeId>>>);

impl Users {
    pub fn of(&mut self, graph: &Graph, variable: NodeId) -> &[NodeId] {
        let all = self.0.get_or_insert_with(|| {
            let mut all = HashMap::<NodeId, Vec<NodeId>>::default();
            for function in graph.of_kind(AtomKind::Function) {
                let linkable = graph.code_uses(function).iter();
                let linkable = linkable.filter(|&&used| graph.kind(used).is_linkable());
                for used in linkable.map(|&used| graph.canon(used)) {
                    if graph.kind(used) == AtomKind::Variable {
                        all.entry(used).or_default().push(function);
                    }
                }
            }
            all
        });
        all.get(&variable).map_or(&[], Vec::as_slice)
    }

    /// `first` now stands for `other`.
    pub fn join(&mut self, first: NodeId, other: NodeId) {
        let Some(all) = &mut self.0 else { return };
        let mut more = all.remove(&other).unwrap_or_default();
        let own = all.entry(first).or_default();
        if own.len() < more.len() {
            std::mem::swap(own, &mut more);
        }
        own.append(&mut more);
    }
}
