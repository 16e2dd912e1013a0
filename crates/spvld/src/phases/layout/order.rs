//! The order of definitions: input order, but each global after those that it depends on.

use foldhash::HashMap;
use spvld_grammar::{
    Id, Op, debug_info,
    enums::{AddressingModel, ExecutionMode, StorageClass},
    view,
};

use super::Layout;
use crate::{
    Diagnostic, Problem,
    diagnostic::Log,
    format::object::AtomKind,
    graph::{Graph, NodeId, NodeMap, components},
    job::Job,
};

fn is_global(kind: AtomKind) -> bool {
    matches!(kind, AtomKind::Type | AtomKind::Constant | AtomKind::Variable | AtomKind::Other)
}

fn dependencies(graph: &Graph, node: NodeId) -> impl Iterator<Item = NodeId> {
    graph
        .uses(node)
        .iter()
        .map(|&used| graph.canon(used))
        .filter(|&used| is_global(graph.kind(used)))
}

/// The pointers that need `OpTypeForwardPointer`, and the definitions. `live` is in input order.
pub(super) fn definitions(
    graph: &Graph,
    live: &[NodeId],
    job: Job<'_>,
    log: &mut Log,
) -> (Vec<NodeId>, Vec<NodeId>) {
    let (forward_pointers, mut ordered) = globals(graph, live, job, log);
    // Extended instructions cannot refer ahead to a function, so those that name one come last.
    let mut is_late = NodeMap::new(graph, false);
    let mut sections: [Vec<NodeId>; 7] = Default::default();
    for &node in live {
        let section = match graph.kind(node) {
            AtomKind::DebugInfo if !graph.is_generated(node) => 1,
            // The linker's `DebugInfoNone` is named by the inputs' nodes, and its others name those.
            AtomKind::DebugInfo => match view::ExtInst::of(graph.first(node)) {
                Some(own) if own.number != debug_info::NONE => 2,
                _ => 0,
            },
            AtomKind::NonSemantic => {
                let is_function = |node| {
                    matches!(
                        graph.kind(node),
                        AtomKind::Function | AtomKind::Declaration | AtomKind::Graph
                    )
                };
                let mut uses = graph.code_uses(node).iter().map(|&used| graph.canon(used));
                is_late[node] = graph.op(node) == Op::ExtInst
                    && uses.any(|used| is_function(used) || is_late[used]);
                if is_late[node] { 6 } else { 1 }
            }
            AtomKind::Declaration => 3,
            AtomKind::Function => 4,
            AtomKind::Graph => 5,
            _ => continue,
        };
        sections[section].push(node);
    }
    let late = std::mem::take(&mut sections[6]);
    sections[..4].iter().for_each(|section| ordered.extend_from_slice(section));
    let rest = [&sections[4][..], &sections[5], &late].concat();
    ordered.extend(if late.is_empty() { rest } else { with_remarks(graph, rest, &is_late) });
    (forward_pointers, ordered)
}

/// Moves each remark that a function uses ahead of that function, with all that the remark names.
fn with_remarks(graph: &Graph, nodes: Vec<NodeId>, is_late: &NodeMap<bool>) -> Vec<NodeId> {
    let must_precede = |node: NodeId| {
        let uses = graph.code_uses(node).iter().map(|&used| graph.canon(used));
        uses.filter(move |&used| {
            is_late[used]
                || is_late[node] && matches!(graph.kind(used), AtomKind::Function | AtomKind::Graph)
        })
    };
    components(graph, nodes, must_precede).into_nodes()
}

/// `OpExtInstWithForwardRefsKHR` must name something that comes later, which may now be gone.
pub(super) fn mend_forward_references(graph: &mut Graph, layout: &Layout) {
    for &node in &layout.definitions {
        let is_later = |&used: &NodeId| layout.first_ids[used] > layout.first_ids[node];
        if matches!(graph.kind(node), AtomKind::DebugInfo | AtomKind::NonSemantic)
            && graph.op(node) == Op::ExtInstWithForwardRefsKHR
            && !graph.code_uses(node).iter().any(is_later)
        {
            graph.set_first_op(node, Op::ExtInst);
        }
    }
}

fn globals(
    graph: &Graph,
    live: &[NodeId],
    job: Job<'_>,
    log: &mut Log,
) -> (Vec<NodeId>, Vec<NodeId>) {
    let roots = live.iter().copied().filter(|&node| is_global(graph.kind(node)));
    // The sides of a workgroup must come before a cooperative matrix that has its scope.
    let entries = live
        .iter()
        .filter(|&&node| graph.kind(node) == AtomKind::EntryPoint && !job.target.is_kernel());
    let sizes = entries
        .flat_map(|&entry| graph.modes(entry))
        .filter(|own| own.mode == ExecutionMode::LocalSizeId);
    let sides = sizes.flat_map(|own| own.operands).map(|&word| graph.resolve(Id(word)));
    let has_matrices = || {
        live.iter().any(|&node| {
            graph.kind(node) == AtomKind::Type && graph.op(node) == Op::TypeCooperativeMatrixKHR
        })
    };
    let sides: Vec<NodeId> = sides.filter(|&side| is_global(graph.kind(side))).collect();
    let count = if !sides.is_empty() && has_matrices() { sides.len() } else { 0 };
    let roots = sides.into_iter().take(count).chain(roots);
    let groups = components(graph, roots, |node| dependencies(graph, node));
    let (mut forward_pointers, mut cycle_of) = (Vec::new(), HashMap::default());
    for (number, group) in groups.cycles().enumerate() {
        // A forward pointer should lead to a struct; only pointers to arrays leave no choice.
        let pointers = graph
            .in_input_order(group.iter().copied().filter(|&node| graph.pointee(node).is_some()));
        let leads_to =
            |pointer, op| graph.pointee(pointer).is_some_and(|pointee| graph.op(pointee) == op);
        let has_structs = pointers.iter().any(|&pointer| leads_to(pointer, Op::TypeStruct));
        forward_pointers.extend(
            pointers
                .into_iter()
                .filter(|&pointer| leads_to(pointer, Op::TypeStruct) || !has_structs),
        );
        cycle_of.extend(group.iter().map(|&node| (node, number)));
    }
    // spirv-val counts what lies behind any other buffer reference as a part of its holder.
    let is_reference = |&node: &NodeId| {
        graph.pointer_class(node) == Some(StorageClass::PhysicalStorageBuffer)
            && graph.pointee(node).is_some_and(|pointee| graph.op(pointee) == Op::TypeStruct)
            && !cycle_of.contains_key(&node)
    };
    if job.target.addressing == AddressingModel::PhysicalStorageBuffer64 {
        forward_pointers.extend(groups.nodes().iter().copied().filter(is_reference));
    }
    if cycle_of.is_empty() {
        return (forward_pointers, groups.into_nodes());
    }
    // Order each cycle within itself, with the forward pointers as good as defined.
    let mut is_forward = NodeMap::new(graph, false);
    forward_pointers.iter().for_each(|&pointer| is_forward[pointer] = true);
    let (is_forward, cycle_of) = (&is_forward, &cycle_of);
    let cut = components(graph, groups.nodes().iter().copied(), |node| {
        dependencies(graph, node).filter(move |&used| {
            !is_forward[used]
                || cycle_of.get(&used).is_none_or(|own| cycle_of.get(&node) != Some(own))
        })
    });
    cut.cycles().for_each(|cycle| log.report(cycle_error(graph, cycle, job)));
    (forward_pointers, cut.into_nodes())
}

fn cycle_error(graph: &Graph, cycle: &[NodeId], job: Job<'_>) -> Diagnostic {
    const MOST_NAMED: usize = 16;
    let mut named = graph.in_input_order(cycle.iter().copied());
    if named.iter().any(|&node| graph.kind(node) == AtomKind::Variable) {
        named.retain(|&node| graph.kind(node) == AtomKind::Variable);
    }
    let message =
        "globals are defined in terms of each other, and SPIR-V lets none of them come first";
    let error = named
        .iter()
        .take(MOST_NAMED)
        .fold(Diagnostic::error(Problem::Cycle, message), |error, &node| {
            error.with_note(job.place(graph, node)).in_file(&job.file(graph, node))
        });
    error.with_help("set one of them at run time")
}
