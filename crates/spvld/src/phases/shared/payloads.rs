//! `SPV_NV_ray_tracing` finds a payload by its location, anywhere in the module. The later
//! instructions take a pointer, and a location means nothing to them.

use foldhash::{HashMap, HashSet};
use spvld_grammar::enums::{Capability, Decoration, StorageClass};

use super::{Merger, about_both, claims::Seat};
use crate::{
    Diagnostic, Problem,
    diagnostic::Fatal,
    format::object::AtomKind,
    graph::{Graph, NodeId, UnitId},
};

/// In input order.
pub(super) fn found_by_location(graph: &Graph, preambles: &[NodeId]) -> Vec<NodeId> {
    let declares = |&&preamble: &&NodeId| {
        graph.capabilities(preamble).any(|capability| capability == Capability::RayTracingNV)
    };
    let units: HashSet<UnitId> =
        preambles.iter().filter(declares).map(|&preamble| graph.unit(preamble)).collect();
    if units.len() < 2 {
        return Vec::new();
    }
    graph.in_input_order(graph.of_kind(AtomKind::Variable).filter(|&variable| {
        let class = graph.storage_class(variable);
        matches!(class, StorageClass::RayPayloadKHR | StorageClass::CallableDataKHR)
            && units.contains(&graph.unit(variable))
    }))
}

impl Merger<'_> {
    pub(super) fn merge_payloads(&mut self, payloads: &[NodeId]) -> Fatal<()> {
        let mut firsts = HashMap::default();
        for &payload in payloads {
            let Some(location) = self.graph.decoration_value(payload, Decoration::Location) else {
                continue;
            };
            let class = self.graph.storage_class(payload);
            let first = *firsts.entry((class, location)).or_insert(payload);
            if self.graph.unit(first) != self.graph.unit(payload)
                && !self.unite(first, payload, Seat::Only)?
            {
                let message = format!("two {class} variables at location {location} cannot be one");
                let error = Diagnostic::error(Problem::SharedState, message)
                    .with_help("declare it alike in both, or give each its own location");
                self.log.report(about_both(error, self.graph, self.job, [first, payload]));
            }
        }
        Ok(())
    }
}
