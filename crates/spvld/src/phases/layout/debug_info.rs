//! Debug information about code that the output lacks.

use foldhash::HashMap;
use spvld_grammar::{Id, Op, debug_info, view};

use crate::{
    analysis::liveness,
    format::object::AtomKind,
    graph::{Draft, Graph, Instruction, NodeId, NodeMap},
};

/// Puts `DebugInfoNone` where debug information names code that is gone, or replaced by other code.
pub(super) fn detach(graph: &mut Graph, is_live: &mut NodeMap<bool>) {
    let is_gone = |graph: &Graph, node: NodeId| {
        let stand_in = if graph.kind(graph.canon(node)) == AtomKind::Variable {
            graph.canon(node)
        } else {
            node
        };
        liveness::is_code(graph, node) && !is_live[stand_in]
    };
    let described = graph
        .of_kind(AtomKind::DebugInfo)
        .filter(|&node| is_live[node] && graph.uses(node).iter().any(|&used| is_gone(graph, used)));
    let mut nones = HashMap::default();
    for node in graph.in_input_order(described) {
        let Some(own) = view::ExtInst::of(graph.first(node)) else { continue };
        let (void, set) = (graph.resolve(own.result_type), graph.resolve(own.set));
        let none = *nones.entry(set).or_insert_with(|| {
            let none = Instruction::new(Op::ExtInst)
                .id(void)
                .id(Id::OWN)
                .id(set)
                .literal(debug_info::NONE);
            graph.add(AtomKind::DebugInfo, graph.unit(node), &Draft::new(none))
        });
        let mut draft = graph.draft(node);
        for inst in &mut draft.code {
            inst.map_globals(
                |id| if is_gone(graph, graph.named_by(id)) { none.into() } else { id },
            );
        }
        graph.replace(node, &draft);
    }
    // The only new nodes are the `nones`.
    is_live.grow(graph, true);
}
