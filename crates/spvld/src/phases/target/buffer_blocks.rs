//! `BufferBlock` in `Uniform` becomes `Block` in `StorageBuffer`: where the output's version has
//! removed the old form, and where another module has the new, as no module may have both.

use foldhash::HashSet;
use spvld_grammar::{
    Version,
    enums::{Decoration, StorageClass},
    view,
};

use crate::{
    diagnostic::{Fatal, Log},
    format::object::AtomKind,
    graph::{Graph, NodeId, UnitId},
    job::{Job, program::Program},
    rewrite::retype::Retyper,
};

pub(super) fn modernise(
    graph: &mut Graph,
    program: &Program,
    job: Job<'_>,
    log: &mut Log,
) -> Fatal<()> {
    let units = if job.target.is_kernel() {
        return Ok(());
    } else if job.target.version >= Version::V1_4 {
        let all = program.preambles.iter().map(|&preamble| graph.unit(preamble));
        all.filter(|&unit| job.units[unit].summary.version < Version::V1_4).collect()
    } else {
        old_units_beside_new(graph)
    };
    if units.is_empty() {
        return Ok(());
    }
    let nodes: Vec<NodeId> =
        graph.ids().filter(|&node| units.contains(&graph.unit(node))).collect();
    let mut retyper = Retyper::new(job);
    for &node in &nodes {
        if is_old_buffer(graph, node) {
            let old = graph.type_of(node);
            let pointer = graph.pointer_like(old, StorageClass::StorageBuffer, graph.pointee(old));
            retyper.change(graph, node, pointer, Vec::new());
        }
    }
    for node in nodes {
        if let Some(at) = graph.decoration(node, Decoration::BufferBlock).map(|note| note.inst.at) {
            graph.set_literal(at + view::Decorate::decoration.offset(), Decoration::Block.0);
        }
    }
    retyper.finish(graph, Vec::new(), log)
}

fn is_old_buffer(graph: &Graph, node: NodeId) -> bool {
    matches!(graph.kind(node), AtomKind::Variable | AtomKind::Reference)
        && graph.pointer_class(graph.type_of(node)) == Some(StorageClass::Uniform)
        && graph.has_decoration(graph.element_type(graph.data_type(node)), Decoration::BufferBlock)
}

fn old_units_beside_new(graph: &Graph) -> HashSet<UnitId> {
    let variables = || graph.of_kind(AtomKind::Variable);
    let new = variables().filter(|&node| graph.storage_class(node) == StorageClass::StorageBuffer);
    let new: HashSet<UnitId> = new.map(|node| graph.unit(node)).collect();
    let old = variables().filter(|&node| is_old_buffer(graph, node));
    old.map(|node| graph.unit(node)).filter(|unit| new.iter().any(|other| other != unit)).collect()
}
