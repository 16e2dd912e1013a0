//! One module on its own, loaded whole and not linked, for describing it.
//!
//! [`survey`] gives a [`Survey`] for each module of an input. Its graph has a node for each atom,
//! unmerged, and the graph's queries answer the rest.

use crate::{
    Input,
    analysis::{
        calls,
        stages::{self, Stages},
        wrappers,
    },
    diagnostic::Fatal,
    format::object::{AtomKind, Summary},
    graph::{Graph, NodeId, NodeMap, UnitId},
    job::{
        loader::Loader,
        units::{Unit, Units},
    },
};

pub(crate) struct Survey {
    /// Its name within an archive or library.
    pub member: Option<String>,
    pub summary: Summary,
    /// The preamble and the entry points are among its nodes.
    pub graph: Graph,
}

/// For a library, `code_set` picks the portable code (0) or a precompiled module.
pub(crate) fn survey(input: &Input, code_set: usize) -> impl Iterator<Item = Fatal<Survey>> {
    Unit::all_in(input, code_set, false).map(|unit| {
        let (member, summary) = (unit.member_name().map(str::to_owned), unit.summary);
        let units = Units::new(vec![unit]);
        let mut loader = Loader::new(&units, false);
        for atom in summary.all_atoms() {
            loader.request(UnitId(0), atom, None)?;
        }
        loader.load_all()?;
        Ok(Survey { member, summary, graph: loader.graph })
    })
}

impl Survey {
    /// For each function of a shader, the stages that allow all that it reaches in this module.
    pub fn stages(&self) -> NodeMap<Stages> {
        let graph = &self.graph;
        let mut allowed = NodeMap::new(graph, Stages::ALL);
        for group in calls::call_order(graph).iter() {
            let own = group
                .iter()
                .flat_map(|&node| stages::restrictions(graph, node, self.summary.version))
                .map(|own| own.stages);
            let reached = group
                .iter()
                .flat_map(|&node| calls::successors(graph, node))
                .map(|next| allowed[next]);
            let all = own.chain(reached).fold(Stages::ALL, |all, one| all & one);
            group.iter().for_each(|&node| allowed[node] = all);
        }
        allowed
    }

    /// The function behind an entry point: the body if its own function is only a wrapper.
    pub fn body_of(&self, entry: NodeId) -> NodeId {
        let function = self.graph.entry_function(entry);
        let body = wrappers::wrapped_body(&self.graph, function);
        body.filter(|&body| self.graph.kind(body) == AtomKind::Function).unwrap_or(function)
    }
}
