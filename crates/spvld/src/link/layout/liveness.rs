//! What the output holds. Adapting has made some nodes dead since they were reached.

use foldhash::{HashMap, HashSet};
use spvld_grammar::Op;

use crate::{
    graph::{Draft, GENERATED, Graph, Instruction, NodeId, NodeMap, Operand},
    link::reach::Program,
    object::{Id, Kind},
};

const DEBUG_INFO_NONE: u32 = 0;

pub(in crate::link) fn roots(graph: &Graph, program: &Program) -> Vec<NodeId> {
    let listed = [&program.entries, &program.exports, &program.strings, &program.preambles];
    let mut roots: Vec<NodeId> =
        listed.into_iter().flatten().map(|&node| graph.canon(node)).collect();
    if program.is_whole {
        let dropped: HashSet<NodeId> =
            program.undefined.iter().copied().filter(|_| !program.keeps_imports).collect();
        let stays = |&node: &NodeId| {
            let has_content =
                !matches!(graph.kind(node), Kind::Reference | Kind::Absent | Kind::EntryPoint);
            let is_stripped = program.is_stripped
                && (graph.is_debug_info(node) || graph.kind(node) == Kind::String);
            has_content
                && !is_stripped
                && graph.is_canon(node)
                && graph.node(node).atom != GENERATED
                && !dropped.contains(&node)
        };
        roots.extend(graph.ids().filter(stays));
    }
    roots
}

/// The nodes that a live node keeps alive. Debug information keeps no code alive.
#[inline]
pub(crate) fn successors(graph: &Graph, node: NodeId) -> impl Iterator<Item = NodeId> {
    let is_debug = graph.kind(node) == Kind::DebugInfo;
    let uses = graph.uses(node).iter().filter(move |&&used| !is_debug || !is_code(graph, used));
    uses.map(|&used| graph.canon(used))
}

fn is_code(graph: &Graph, node: NodeId) -> bool {
    graph.kind(node).is_linkable() || graph.kind(node) == Kind::Absent
}

/// For each node, whether `roots` keep it alive.
pub(in crate::link) fn mark_live(graph: &Graph, roots: &[NodeId]) -> NodeMap<bool> {
    let mut is_live = NodeMap::new(graph, false);
    let mut is_new =
        |&node: &NodeId| node != NodeId::NONE && !std::mem::replace(&mut is_live[node], true);
    let mut live: Vec<NodeId> = roots.iter().copied().filter(&mut is_new).collect();
    let mut done = 0;
    while let Some(&node) = live.get(done) {
        live.extend(successors(graph, node).filter(&mut is_new));
        done += 1;
    }
    is_live
}

/// Puts `DebugInfoNone` where debug information names code that is gone, or replaced by other code.
pub(super) fn detach_debug_info(graph: &mut Graph, is_live: &mut NodeMap<bool>) {
    let is_gone = |graph: &Graph, node: NodeId| {
        let stand_in =
            if graph.kind(graph.canon(node)) == Kind::Variable { graph.canon(node) } else { node };
        is_code(graph, node) && !is_live[stand_in]
    };
    let described = graph
        .of_kind(Kind::DebugInfo)
        .filter(|&node| is_live[node] && graph.uses(node).iter().any(|&used| is_gone(graph, used)));
    let mut nones = HashMap::default();
    for node in graph.in_input_order(described) {
        let (void, set) = (graph.type_of(node), graph.resolve(graph.first(node).word(3)));
        let none = *nones.entry(set).or_insert_with(|| {
            let none =
                Instruction::new(Op::ExtInst).id(void).id(Id::OWN).id(set).literal(DEBUG_INFO_NONE);
            graph.add(Kind::DebugInfo, graph.unit(node), &Draft::new(none))
        });
        let mut draft = graph.draft(node);
        for operand in draft.code.iter_mut().flat_map(|inst| &mut inst.operands) {
            if matches!(*operand, Operand::Id(id) if !id.is_local() && is_gone(graph, graph.named_by(id.0)))
            {
                *operand = Operand::Id(none.into());
            }
        }
        graph.replace(node, &draft);
    }
    // The only new nodes are the `nones`.
    is_live.grow(graph, true);
}
