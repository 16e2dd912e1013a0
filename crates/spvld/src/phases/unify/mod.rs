//! Makes equal types, constants, strings and extended sets one node. The first in input order
//! stands for the others, so its names are the ones that stay.

mod cycles;
mod sets;
mod spec_constants;
mod struct_names;

use foldhash::HashMap;
use spvld_grammar::{Op, Version};

use crate::{
    Diagnostic, Problem,
    diagnostic::{Fatal, Log},
    format::object::AtomKind,
    graph::{Graph, LocalTypes, NodeId, components},
    job::{Job, program::Program, units::Units},
};

fn is_structural(kind: AtomKind) -> bool {
    matches!(kind, AtomKind::Type | AtomKind::Constant | AtomKind::String | AtomKind::ExtImport)
}

pub(crate) fn unify(
    graph: &mut Graph,
    program: &mut Program,
    job: Job<'_>,
    log: &mut Log,
) -> Fatal<()> {
    let units = job.units;
    let nodes = graph.select(|node| is_structural(graph.kind(node)));
    spec_constants::merge(graph, &nodes, program, units, log)?;
    sets::merge_revisions(graph);
    if !job.target.is_kernel() && !program.is_stripped {
        struct_names::keep_apart(graph, &nodes, program, units);
    }
    let parts = |node| {
        let uses = graph.uses(node).iter().map(|&used| graph.canon(used));
        uses.filter(|&used| is_structural(graph.kind(used)))
    };
    let groups = components(graph, nodes.iter().map(|&node| graph.canon(node)), parts);
    // Thousands of modules mostly repeat each other's types and constants.
    graph.expect_distinct((nodes.len() / units.len()).max(nodes.len().min(1 << 14)));
    let mut cycles = cycles::Cycles::default();
    for group in groups.iter() {
        match *group {
            [node] => _ = graph.merge_with_equal(node),
            _ => cycles.merge(graph, group),
        }
    }
    if units.totals().highest_version >= Some(Version::V1_4) {
        mend_logical_copies(graph);
    }
    report_decorated_duplicates(graph, &nodes, units, log);
    Ok(())
}

/// `OpCopyLogical` needs two types that differ.
fn mend_logical_copies(graph: &mut Graph) {
    let is_aggregate = |node| matches!(graph.op(node), Op::TypeStruct | Op::TypeArray);
    for function in
        graph.functions_using(|used| graph.kind(used) == AtomKind::Type && is_aggregate(used))
    {
        let mut copies =
            graph.instructions(function).filter(|inst| inst.op() == Op::CopyLogical).peekable();
        if copies.peek().is_none() {
            continue;
        }
        let types = LocalTypes::new(graph, function);
        let type_of = |id| types.of(graph, id);
        let copies =
            copies.filter(|inst| inst.result().map(type_of) == Some(type_of(inst.first_input())));
        for at in copies.map(|inst| inst.at).collect::<Vec<usize>>() {
            graph.set_op(at, Op::CopyObject);
        }
    }
}

/// A type that may be declared only once cannot differ in its decorations.
fn report_decorated_duplicates(graph: &Graph, nodes: &[NodeId], units: &Units, log: &mut Log) {
    let must_be_unique = |&node: &NodeId| {
        graph.is_canon(node) && graph.kind(node) == AtomKind::Type && !graph.may_repeat(node)
    };
    let is_decorated = |&node: &NodeId| graph.decorations(node).next().is_some();
    if !nodes.iter().any(|node| is_decorated(node) && must_be_unique(node)) {
        return;
    }
    let mut firsts = HashMap::default();
    for ty in nodes.iter().copied().filter(must_be_unique) {
        let first = *firsts.entry(graph.canonical(graph.first(ty))).or_insert(ty);
        if graph.unit(first) != graph.unit(ty) {
            let [a, b] = [first, ty].map(|node| units[graph.unit(node)].name());
            let message = format!(
                "{a} and {b} decorate the type {} differently, and a module can have it only once",
                graph.type_text(ty)
            );
            log.report(Diagnostic::error(Problem::TypeMismatch, message).in_file(&a).in_file(&b));
        }
    }
}
