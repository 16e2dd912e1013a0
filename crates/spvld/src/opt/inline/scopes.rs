//! Where inlined code stands in the source: in its own scope, as inlined at the call.

use foldhash::HashMap;
use spvld_grammar::{Id, Op, debug_info, view};

use crate::{
    format::object::AtomKind,
    graph::{Draft, Graph, Instruction, NodeId, UnitId},
    ir::{DebugScope, LocationId, Locations},
    quirks,
};

/// A longer chain of `DebugInlinedAt` loses its outer calls.
const MOST_LEVELS: usize = 64;

/// Maps the locations of one inlined call.
pub(super) struct CallSite {
    location: LocationId,
    mapped: HashMap<LocationId, LocationId>,
    /// For each `DebugInlinedAt` of the callee, and for none, the one that goes on to this call.
    chains: HashMap<Option<NodeId>, NodeId>,
}

impl CallSite {
    pub fn new(location: LocationId) -> Self {
        Self { location, mapped: HashMap::default(), chains: HashMap::default() }
    }

    #[inline]
    pub fn map(
        &mut self,
        graph: &mut Graph,
        locations: &mut Locations,
        own: LocationId,
    ) -> LocationId {
        match (own, self.location) {
            (LocationId::NONE, other) | (other, LocationId::NONE) => other,
            _ => self
                .mapped
                .get(&own)
                .copied()
                .unwrap_or_else(|| self.work_out(graph, locations, own)),
        }
    }

    fn work_out(
        &mut self,
        graph: &mut Graph,
        locations: &mut Locations,
        id: LocationId,
    ) -> LocationId {
        let (mut own, call) = (locations.get(id), locations.get(self.location));
        match (&mut own.scope, call.scope) {
            (Some(inner), Some(outer)) if inner.set == outer.set => {
                let line = call.line_number(graph);
                inner.inlined_at =
                    Some(self.chain(graph, inner.inlined_at, outer, line, MOST_LEVELS));
            }
            (scope @ None, outer) => *scope = outer,
            _ => {}
        }
        *self.mapped.entry(id).or_insert(locations.id_of(own))
    }

    fn chain(
        &mut self,
        graph: &mut Graph,
        inner: Option<NodeId>,
        call: DebugScope,
        line: u32,
        levels: usize,
    ) -> NodeId {
        if let Some(&known) = self.chains.get(&inner) {
            return known;
        }
        let instruction = match inner {
            None => inlined_at(graph, call, line),
            Some(inner) => {
                let mut copy = graph.canonical(graph.first(inner));
                let last = copy.id_operands().last().map(|id| graph.resolve(id));
                let outer = last.filter(|&last| is_inlined_at(graph, last));
                if outer.is_some() {
                    copy.pop();
                }
                let outer = outer.filter(|_| levels > 0);
                copy.id(self.chain(graph, outer, call, line, levels.saturating_sub(1)))
            }
        };
        // One unit for them all keeps them in the order in which they were made.
        let node = graph.add(AtomKind::DebugInfo, UnitId(0), &Draft::new(instruction));
        *self.chains.entry(inner).or_insert(node)
    }
}

fn is_inlined_at(graph: &Graph, node: NodeId) -> bool {
    graph.kind(node) == AtomKind::DebugInfo
        && view::ExtInst::of(graph.first(node))
            .is_some_and(|own| own.number == debug_info::INLINED_AT)
}

fn inlined_at(graph: &mut Graph, call: DebugScope, line: u32) -> Instruction {
    let head = Instruction::new(Op::ExtInst).id(call.set.void).id(Id::OWN).id(call.set.import);
    let (head, set) = (head.literal(debug_info::INLINED_AT), graph.first(call.set.import).text());
    let place = match set.starts_with("NonSemantic.") {
        true => {
            let word = graph.unsigned(UnitId(0), 32);
            let column = quirks::llvm::inlined_at_has_column(&set).then_some(0);
            let numbers = [line].into_iter().chain(column);
            head.ids(numbers.map(|number| graph.scalar_constant(word, number.into()).into()))
        }
        false => head.literal(line),
    };
    place.id(call.scope).ids(call.inlined_at.map(Id::from))
}
