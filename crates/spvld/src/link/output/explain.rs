//! Tells what is in the output, and why.

use std::{cmp::Reverse, collections::BTreeMap};

use foldhash::HashMap;
use spvld_grammar::{Inst, Kind, Op, enums::Capability};

use super::{Call, CallGraph, Contribution, Linked, Parts, Step};
use crate::{
    analysis::{liveness, needs::Needs},
    format::{names, object::AtomKind},
    graph::{NodeId, NodeMap},
    phases::layout,
};

/// Why each node is in the output. One search serves any number of questions.
pub(super) struct Reasons {
    /// The nearest to a root; a root's is itself.
    users: NodeMap<Option<NodeId>>,
    /// The nearest first.
    order: Vec<NodeId>,
    /// The variables that no code uses.
    only_listed: Vec<NodeId>,
    by_name: HashMap<String, NodeId>,
}

impl Linked {
    /// A shortest chain from a root to the symbol, function, variable or capability `name`;
    /// `None` if the output has no such thing.
    pub fn why_live(&self, name: &str) -> Option<Vec<Step>> {
        let Parts { graph, layout, .. } = &*self.0;
        if let Some(&node) = self.0.reasons().by_name.get(name) {
            return Some(self.0.chain(node));
        }
        let capability = Capability(Kind::Capability.enumerant_named(name)?.value());
        if !layout.capabilities.contains(&capability) {
            return None;
        }
        let mut needs = Needs::default();
        let needer = self.0.chain_to(|node| {
            needs.add_node(graph, node, |note| layout.keeps_decoration(node, note));
            layout::is_kept_by(capability, &needs)
        });
        let declarer =
            || self.0.chain_to(|node| graph.capabilities(node).any(|own| own == capability));
        let mut chain = needer.or_else(declarer).unwrap_or_default();
        let file = chain.last().map(|step| step.file.clone()).unwrap_or_default();
        chain.push(Step { what: format!("capability {capability}"), file });
        Some(chain)
    }

    /// What each input contributed, by input and then from the largest down. The header and the
    /// declarations of capabilities belong to no input.
    pub fn contributions(&self) -> Vec<Contribution> {
        let Parts { graph, layout, units, .. } = &*self.0;
        let (mut rows, mut headings) = (Vec::new(), BTreeMap::new());
        for node in layout.nodes().chain(layout.entries.iter().copied()) {
            let is_written = |note: &Inst<'_>| match note.op() {
                Op::Name | Op::MemberName => true,
                Op::ExecutionMode | Op::ExecutionModeId => graph.kind(node) == AtomKind::EntryPoint,
                _ => note.decoration().is_some() && layout.keeps_decoration(node, *note),
            };
            let notes: usize =
                graph.notes(node).filter(is_written).map(|note| note.words.len()).sum();
            let bytes = 4 * (graph.code_range(node).len() + notes);
            let heading = match graph.kind(node) {
                AtomKind::Type => "(types)",
                AtomKind::Constant => "(constants)",
                AtomKind::EntryPoint => "(entry points)",
                AtomKind::String | AtomKind::DebugInfo => "(debug information)",
                AtomKind::Function | AtomKind::Declaration | AtomKind::Variable => {
                    let what = graph
                        .label(node)
                        .unwrap_or_else(|| format!("({})", graph.quoted_label(node)));
                    rows.push((graph.unit(node), Reverse(bytes), what));
                    continue;
                }
                _ => "(other)",
            };
            *headings.entry((graph.unit(node), heading)).or_default() += bytes;
        }
        rows.extend(
            headings
                .into_iter()
                .map(|((unit, what), bytes)| (unit, Reverse(bytes), what.to_owned())),
        );
        rows.sort();
        rows.into_iter()
            .map(|(unit, Reverse(bytes), what)| Contribution {
                file: units[unit].name(),
                what,
                bytes,
            })
            .collect()
    }

    /// Which function calls which.
    pub fn call_graph(&self) -> CallGraph {
        let Parts { graph, layout, units, .. } = &*self.0;
        let functions = layout
            .nodes()
            .filter(|&node| matches!(graph.kind(node), AtomKind::Function | AtomKind::Declaration));
        let positions: HashMap<NodeId, usize> = functions.clone().zip(0..).collect();
        let entries: HashMap<NodeId, NodeId> = layout
            .entries
            .iter()
            .rev()
            .map(|&entry| (graph.entry_function(entry), entry))
            .collect();
        let describe = |function: NodeId| {
            let callees = graph
                .code_uses(function)
                .iter()
                .filter_map(|&used| positions.get(&graph.canon(used)));
            let mut callees: Vec<usize> = callees.copied().collect();
            callees.sort_unstable();
            callees.dedup();
            let entry = entries.get(&function).copied();
            let name = graph.label(entry.unwrap_or(function)).unwrap_or_default();
            Call {
                name,
                file: units[graph.unit(function)].name(),
                is_entry_point: entry.is_some(),
                callees,
            }
        };
        CallGraph { functions: functions.map(describe).collect() }
    }
}

impl Parts {
    /// Searches breadth first, from each root in turn so that entry points are preferred.
    fn reasons(&self) -> &Reasons {
        self.reasons.get_or_init(|| {
            let graph = &self.graph;
            let (mut users, mut order) = (NodeMap::new(graph, None), Vec::new());
            let is_entry = |&root: &NodeId| graph.kind(root) == AtomKind::EntryPoint;
            for roots in self.layout.roots.chunk_by(|a, b| is_entry(a) == is_entry(b)) {
                let mut done = order.len();
                order.extend(roots.iter().filter(|&&root| users[root].is_none()));
                order[done..].iter().for_each(|&root| users[root] = Some(root));
                while let Some(&node) = order.get(done) {
                    // What an entry point lists is best explained by the code that uses it.
                    let listed = |used| is_entry(&node) && graph.kind(used) == AtomKind::Variable;
                    for used in liveness::successors(graph, node).filter(|&used| !listed(used)) {
                        if users[used].is_none() {
                            users[used] = Some(node);
                            order.push(used);
                        }
                    }
                    done += 1;
                }
            }
            let mut only_listed = Vec::new();
            for &entry in &self.layout.entries {
                for variable in graph.interface(entry) {
                    if users[variable].is_none() {
                        users[variable] = Some(entry);
                        only_listed.push(variable);
                    }
                }
            }
            let mut by_name = HashMap::default();
            let is_code = |node: &&NodeId| graph.kind(**node).is_linkable() || is_entry(node);
            for &node in order.iter().chain(&only_listed).filter(is_code) {
                let symbol = graph.linkage(node).map(|(symbol, _)| symbol);
                for own in [symbol, graph.name(node), graph.label(node)].into_iter().flatten() {
                    for name in names::demangled_forms(&own).into_iter().chain([own]) {
                        by_name.entry(name).or_insert(node);
                    }
                }
            }
            Reasons { users, order, only_listed, by_name }
        })
    }

    /// To the nearest node that `is_goal` picks.
    fn chain_to(&self, mut is_goal: impl FnMut(NodeId) -> bool) -> Option<Vec<Step>> {
        let (graph, Reasons { order, only_listed, .. }) = (&self.graph, self.reasons());
        let goal = order.iter().find(|&&node| is_goal(node)).or_else(|| {
            only_listed.iter().find(|&&variable| {
                is_goal(variable) || is_goal(graph.scalar_type(graph.data_type(variable)))
            })
        });
        goal.map(|&goal| self.chain(goal))
    }

    fn chain(&self, goal: NodeId) -> Vec<Step> {
        let user = |&node: &NodeId| self.reasons().users[node].filter(|&user| user != node);
        self.steps(std::iter::successors(Some(goal), user).collect())
    }

    /// `chain` starts at its goal.
    fn steps(&self, mut chain: Vec<NodeId>) -> Vec<Step> {
        let graph = &self.graph;
        chain.reverse();
        // An entry point and its function are one thing to a user.
        chain.dedup_by(|function, entry| {
            graph.kind(*entry) == AtomKind::EntryPoint && graph.entry_function(*entry) == *function
        });
        let step = |node: NodeId| {
            let what = match graph.kind(node) {
                AtomKind::Type => format!("type {}", graph.type_text(node)),
                AtomKind::Preamble => "a declaration that cannot be proved needless".to_owned(),
                _ => graph.quoted_label(node),
            };
            Step { what, file: self.units[graph.unit(node)].name() }
        };
        chain.into_iter().map(step).collect()
    }
}
