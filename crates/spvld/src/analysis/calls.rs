//! What an entry point or an export uses: the walk of its call graph.

use foldhash::HashMap;

use crate::{
    diagnostic::{Budget, Fatal},
    format::object::AtomKind,
    graph::{Components, Graph, NodeId, NodeMap, components},
    job::program::Program,
};

/// Many entry points over one large call graph take time that is the product of the two.
const MOST_STEPS: usize = 1 << 27;

/// The functions and variables that a node names, and the constants that may name more.
pub(crate) fn successors(graph: &Graph, node: NodeId) -> impl Iterator<Item = NodeId> {
    let uses = graph.code_uses(node).iter().filter(|&&used| !graph.is_plain_data(used));
    uses.map(|&used| graph.canon(used)).filter(|&used| match graph.kind(used) {
        AtomKind::Constant => !graph.is_plain_data(used),
        kind => matches!(kind, AtomKind::Function | AtomKind::Variable),
    })
}

/// The call graph, callees first.
pub(crate) fn call_order(graph: &Graph) -> Components {
    call_order_from(graph, graph.of_kind(AtomKind::Function))
}

pub(crate) fn call_order_from(graph: &Graph, roots: impl Iterator<Item = NodeId>) -> Components {
    components(graph, roots, |node| successors(graph, node))
}

/// For each of `nodes`, the positions of the entry points whose code uses it. Each use counts as the
/// code has it, so this tells apart declarations that have been merged, and needs no reference bound.
pub(crate) fn entries_using(
    graph: &Graph,
    program: &Program,
    nodes: &[NodeId],
) -> Fatal<HashMap<NodeId, Vec<u32>>> {
    let mut users: HashMap<NodeId, Vec<u32>> =
        nodes.iter().map(|&node| (node, Vec::new())).collect();
    let mut definitions = NodeMap::new(graph, NodeId::NONE);
    program
        .bindings
        .iter()
        .for_each(|&(reference, definition)| definitions[reference] = definition);
    let mut budget = Budget::new(MOST_STEPS, "following the calls of all entry points");
    let mut seen_by = NodeMap::new(graph, u32::MAX);
    for (position, &entry) in (0..).zip(&program.entries) {
        let mut pending: Vec<NodeId> =
            graph.kept(entry).chain([graph.named_function(entry)]).collect();
        pending.extend(&graph.uses(entry)[graph.code_uses(entry).len()..]);
        while let Some(node) = pending.pop() {
            if std::mem::replace(&mut seen_by[node], position) != position {
                budget.spend(1 + graph.code_uses(node).len())?;
                users.entry(node).and_modify(|own| own.push(position));
                pending.extend(graph.code_uses(node).iter().chain([&definitions[node]]));
            }
        }
    }
    Ok(users)
}

/// Whether two results of [`entries_using`] have an entry point in common.
pub(crate) fn meet(a: &[u32], b: &[u32]) -> bool {
    let (few, many) = if a.len() < b.len() { (a, b) } else { (b, a) };
    few.iter().any(|entry| many.binary_search(entry).is_ok())
}

/// Walks from one root after another, and only towards variables and other notable nodes.
pub(crate) struct Walker {
    leads_to_notable: NodeMap<bool>,
    /// The number of the last walk that came by.
    seen_in: NodeMap<u32>,
    walks: u32,
    /// The nodes of the last walk, nearest first, each with the position of its first user.
    reached: Vec<(NodeId, u32)>,
    budget: Budget,
}

impl Walker {
    pub fn new(graph: &Graph, order: &Components, is_notable: impl Fn(NodeId) -> bool) -> Self {
        let mut leads = NodeMap::new(graph, false);
        let mut has_any = false;
        for group in order.iter() {
            let leads_on = |&node: &NodeId| {
                graph.kind(node) == AtomKind::Variable
                    || is_notable(node)
                    || has_any && successors(graph, node).any(|next| leads[next])
            };
            if group.iter().any(leads_on) {
                has_any = true;
                group.iter().for_each(|&node| leads[node] = true);
            }
        }
        let budget = Budget::new(MOST_STEPS, "following the calls of all entry points");
        Self {
            leads_to_notable: leads,
            seen_in: NodeMap::new(graph, 0),
            walks: 0,
            reached: Vec::new(),
            budget,
        }
    }

    /// For work on the result of a walk that is out of proportion to it.
    pub fn spend(&mut self, steps: usize) -> Fatal<()> {
        self.budget.spend(steps)
    }

    pub fn walk(&mut self, graph: &Graph, root: NodeId) -> Fatal<()> {
        self.leads_to_notable.grow(graph, true);
        self.seen_in.grow(graph, 0);
        self.walks += 1;
        self.reached.clear();
        self.reached.push((root, 0));
        self.seen_in[root] = self.walks;
        let mut done = 0;
        while let Some(&(node, _)) = self.reached.get(done) {
            self.budget.spend(1 + graph.code_uses(node).len())?;
            for next in successors(graph, node) {
                let matters = self.leads_to_notable[next] || graph.kind(next) == AtomKind::Variable;
                if matters && std::mem::replace(&mut self.seen_in[next], self.walks) != self.walks {
                    self.reached.push((next, done as u32));
                }
            }
            done += 1;
        }
        Ok(())
    }

    pub fn reached(&self) -> impl Iterator<Item = NodeId> {
        self.reached.iter().map(|&(node, _)| node)
    }

    /// The variables that an entry point lists, then the others that the last walk came to.
    pub fn interface(&mut self, graph: &Graph, entry: NodeId) -> Vec<NodeId> {
        self.walks += 1;
        let reached = || self.reached.iter().map(|&(node, _)| node);
        // A payload that is named by its location is among a function's notes.
        let in_notes = |node| &graph.uses(node)[graph.code_uses(node).len()..];
        let functions = reached().filter(|&node| graph.kind(node) == AtomKind::Function);
        let payloads = functions.flat_map(in_notes).map(|&used| graph.canon(used));
        let all = graph.interface(entry).chain(reached()).chain(payloads);
        let is_new =
            |&node: &NodeId| std::mem::replace(&mut self.seen_in[node], self.walks) != self.walks;
        all.filter(|&node| graph.kind(node) == AtomKind::Variable).filter(is_new).collect()
    }

    /// A shortest way from the root of the last walk to `node`.
    pub fn chain(&self, node: NodeId) -> Vec<NodeId> {
        let end = self.reached.iter().position(|&(reached, _)| reached == node);
        let way = std::iter::successors(end, |&at| (at != 0).then(|| self.reached[at].1 as usize));
        let mut chain: Vec<NodeId> = way.map(|at| self.reached[at].0).collect();
        chain.reverse();
        chain
    }
}
