//! What one entry point or export reaches, and the chain of calls by which it gets there.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::{
    Diagnostic,
    analysis::{
        calls::{self, Walker},
        stages::{self, Restriction},
    },
    diagnostic::{Fatal, Log},
    format::object::AtomKind,
    graph::{Graph, NodeId},
    job::{Job, program::Program},
};

/// A chain of calls shows this many at each end.
const CHAIN_ENDS: usize = 8;

pub(super) struct Reached<'a> {
    pub job: Job<'a>,
    /// The entry point or export of the last walk.
    pub root: NodeId,
    pub walker: Walker,
    /// The functions that lie on a cycle of calls. In kernels, only on one that the link has closed.
    pub recursive: HashSet<NodeId>,
    restrictions: HashMap<NodeId, Vec<Restriction>>,
    inlined: Arc<HashMap<NodeId, Vec<NodeId>>>,
}

impl<'a> Reached<'a> {
    /// Ready for walks from any of `roots`.
    pub fn new(
        graph: &Graph,
        job: Job<'a>,
        program: &Program,
        roots: impl Iterator<Item = NodeId>,
    ) -> Self {
        let (order, is_shader) = (calls::call_order_from(graph, roots), !job.target.is_kernel());
        // The validator reports a variable that its own module's stage cannot have.
        let has_several_modules = !job.units.are_one_compilation(job.units.ids());
        let is_restricted = |&&node: &&NodeId| {
            is_shader && (has_several_modules || graph.kind(node) == AtomKind::Function)
        };
        let shader_nodes = order.nodes().iter().filter(is_restricted);
        let restrictions: HashMap<_, _> = shader_nodes
            .map(|&node| (node, stages::restrictions(graph, node, job.target.version)))
            .filter(|(_, found)| !found.is_empty())
            .collect();
        let cycles = order.cycles().filter(|cycle| {
            is_shader || cycle.iter().any(|&node| graph.unit(node) != graph.unit(cycle[0]))
        });
        let recursive: HashSet<NodeId> = cycles
            .flatten()
            .copied()
            .filter(|&node| graph.kind(node) == AtomKind::Function)
            .collect();
        let walker = Walker::new(graph, &order, |node| {
            restrictions.contains_key(&node)
                || recursive.contains(&node)
                || graph.modes(node).next().is_some()
        });
        Self {
            job,
            root: NodeId::NONE,
            walker,
            recursive,
            restrictions,
            inlined: program.inlined.clone(),
        }
    }

    pub fn walk(&mut self, graph: &Graph, root: NodeId) -> Fatal<()> {
        self.root = root;
        let is_entry = graph.kind(root) == AtomKind::EntryPoint;
        self.walker.walk(graph, if is_entry { graph.entry_function(root) } else { root })
    }

    /// The reached nodes that only some stages may use, nearest first.
    pub fn restricted(&self) -> impl Iterator<Item = (NodeId, Restriction)> {
        let of =
            |node| self.restrictions.get(&node).into_iter().flatten().map(move |&one| (node, one));
        self.walker.reached().flat_map(of)
    }

    /// Whether the root's own compiler cannot have seen the node.
    pub fn is_foreign(&self, graph: &Graph, node: NodeId) -> bool {
        !self.job.units.are_one_compilation([graph.unit(self.root), graph.unit(node)])
    }

    /// Likewise, of it or of any function that was inlined into it.
    pub fn holds_foreign(&self, graph: &Graph, node: NodeId) -> bool {
        self.is_foreign(graph, node) || self.inlined.contains_key(&node)
    }

    pub fn has_foreign(&self, graph: &Graph) -> bool {
        self.walker.reached().any(|node| self.holds_foreign(graph, node))
    }

    /// The function that brought `restriction` into `node` by being inlined, or else `node`.
    pub fn author(&self, graph: &Graph, node: NodeId, restriction: Restriction) -> NodeId {
        let has_it = |&callee: &NodeId| {
            stages::restrictions(graph, callee, self.job.target.version).contains(&restriction)
        };
        self.inlined.get(&node).into_iter().flatten().copied().find(has_it).unwrap_or(node)
    }

    /// Adds a note for the entry point, and one for each step from there to `node`.
    pub fn with_chain(
        &self,
        error: Diagnostic,
        graph: &Graph,
        node: NodeId,
        log: &Log,
    ) -> Diagnostic {
        let chain =
            if log.wants_detail() { self.walker.chain(node) } else { vec![self.root, node] };
        let error = super::about_entry(error, graph, self.job, self.root);
        let error = error.with_note(self.job.place(graph, self.root));
        self.with_steps(error, graph, &chain, log)
    }

    /// A note for each step after the first, with the line where it is taken or else defined.
    pub fn with_steps(
        &self,
        mut error: Diagnostic,
        graph: &Graph,
        chain: &[NodeId],
        log: &Log,
    ) -> Diagnostic {
        let steps = chain.get(1..).unwrap_or_default();
        for (position, (&step, &user)) in steps.iter().zip(chain).enumerate() {
            if position < CHAIN_ENDS || position + CHAIN_ENDS >= steps.len() {
                let verb = if graph.kind(step) == AtomKind::Function { "calls" } else { "uses" };
                let from = log
                    .wants_detail()
                    .then(|| graph.source_line_of_use(user, step))
                    .flatten()
                    .map(|line| format!(", at {line}"));
                let place = self.job.place(graph, step);
                error = error.with_note(format!("{verb} {place}{}", from.unwrap_or_default()));
                error = error.in_file(&self.job.file(graph, step));
            } else if position == CHAIN_ENDS {
                let left_out = steps.len() - 2 * CHAIN_ENDS;
                error = error.with_note(format!("and {left_out} more calls, then"));
            }
        }
        error
    }
}
