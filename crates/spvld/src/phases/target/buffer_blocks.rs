//! `BufferBlock` in `Uniform` becomes `Block` in `StorageBuffer`: where the output's version has
//! removed the old form, and where another module has the new, as no module may have both.

use foldhash::HashSet;
use spvld_grammar::{
    Version,
    enums::{Decoration, StorageClass},
    view,
};

use crate::{
    analysis::{job::Job, program::Program, retype::Retyper},
    diagnostic::{Fatal, Log},
    graph::{Graph, NodeId, UnitId},
    object::AtomKind,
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
        if let Some(data) = old_buffer_type(graph, node) {
            let pointer = graph.pointer_to(graph.unit(node), StorageClass::StorageBuffer, data);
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

/// What the node holds, if it is a buffer in the old form.
fn old_buffer_type(graph: &Graph, node: NodeId) -> Option<NodeId> {
    matches!(graph.kind(node), AtomKind::Variable | AtomKind::Reference).then_some(())?;
    let pointer = graph.type_of(node);
    graph.pointee(pointer).filter(|&data| {
        graph.pointer_class(pointer) == Some(StorageClass::Uniform)
            && graph.has_decoration(graph.element_type(data), Decoration::BufferBlock)
    })
}

fn old_units_beside_new(graph: &Graph) -> HashSet<UnitId> {
    let variables = || graph.of_kind(AtomKind::Variable);
    let new = variables().filter(|&node| graph.storage_class(node) == StorageClass::StorageBuffer);
    let new: HashSet<UnitId> = new.map(|node| graph.unit(node)).collect();
    let old = variables().filter(|&node| old_buffer_type(graph, node).is_some());
    old.map(|node| graph.unit(node)).filter(|unit| new.iter().any(|other| other != unit)).collect()
}
