//! Finds the stage variables of an entry point that take some of the same locations.

use spvld_grammar::{
    Op,
    enums::{Decoration, ExecutionModel, StorageClass},
};

use crate::graph::{DEEPEST_TYPE, Graph, NodeId};

/// More than any device has.
const MOST_LOCATIONS: u64 = 4096;

/// Each pair in input order.
pub(super) fn overlaps(graph: &Graph, entry: NodeId, variables: &[NodeId]) -> Vec<[NodeId; 2]> {
    // For each space of locations and each component: where each variable starts and ends.
    let mut spans = Vec::new();
    for (position, &variable) in variables.iter().enumerate() {
        let value = |decoration| graph.decoration_value(variable, decoration);
        let class = graph.storage_class(variable);
        let is_stage_variable =
            graph.is_canon(variable) && matches!(class, StorageClass::Input | StorageClass::Output);
        let Some(start) = value(Decoration::Location).filter(|_| is_stage_variable) else {
            continue;
        };
        let mut ty = graph.data_type(variable);
        // Arrays over views take no locations either, and may stand at any depth.
        let mut notes = graph.notes(variable).chain(graph.notes(graph.element_type(ty)));
        if notes.any(|note| note.decoration() == Some(Decoration::PerViewNV)) {
            continue;
        }
        if is_per_vertex(graph, graph.entry_model(entry), variable) {
            ty = graph.resolve(graph.first(ty).word(2));
        }
        let end = u64::from(start) + locations(graph, ty, 0, &mut { MOST_LOCATIONS });
        let space =
            (class, value(Decoration::Patch).is_some(), value(Decoration::Index).unwrap_or(0));
        let first = value(Decoration::Component).unwrap_or(0);
        let taken = first..first.saturating_add(components(graph, graph.element_type(ty))).min(4);
        spans.extend(taken.map(|component| (space, component, u64::from(start), end, position)));
    }
    spans.sort_unstable();
    let mut found = Vec::new();
    for row in spans.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let mut furthest = row[0];
        for &span in &row[1..] {
            if span.2 < furthest.3 {
                found
                    .push([span.4.min(furthest.4), span.4.max(furthest.4)].map(|at| variables[at]));
            }
            furthest = if span.3 > furthest.3 { span } else { furthest };
        }
    }
    found
}

/// Whether its outermost array is over vertices, and so takes no locations.
pub(super) fn is_per_vertex(graph: &Graph, model: ExecutionModel, variable: NodeId) -> bool {
    let is_input = graph.storage_class(variable) == StorageClass::Input;
    let is_arrayed = match model {
        ExecutionModel::TessellationControl => true,
        ExecutionModel::TessellationEvaluation | ExecutionModel::Geometry => is_input,
        ExecutionModel::MeshEXT | ExecutionModel::MeshNV => !is_input,
        _ => graph.has_decoration(variable, Decoration::PerVertexKHR),
    };
    is_arrayed
        && !graph.has_decoration(variable, Decoration::Patch)
        && matches!(graph.op(graph.data_type(variable)), Op::TypeArray | Op::TypeRuntimeArray)
}

fn components(graph: &Graph, ty: NodeId) -> u32 {
    let words = graph.first(graph.scalar_type(ty)).word(2).div_ceil(32);
    match graph.op(ty) {
        Op::TypeInt | Op::TypeFloat => words,
        Op::TypeVector => words.saturating_mul(graph.first(ty).word(3)),
        _ => 4,
    }
}

fn locations(graph: &Graph, ty: NodeId, depth: usize, steps_left: &mut u64) -> u64 {
    if depth > DEEPEST_TYPE || *steps_left == 0 {
        return 1;
    }
    *steps_left -= 1;
    let inst = graph.first(ty);
    let mut of = |ty| locations(graph, ty, depth + 1, steps_left);
    let count = match inst.op() {
        Op::TypeArray => of(graph.resolve(inst.word(2)))
            .saturating_mul(graph.integer(graph.resolve(inst.word(3))).unwrap_or(1)),
        Op::TypeMatrix => of(graph.resolve(inst.word(2))) * u64::from(inst.word(3)),
        Op::TypeStruct => inst
            .rest(2)
            .iter()
            .take(MOST_LOCATIONS as usize)
            .map(|&member| of(graph.resolve(member)))
            .sum(),
        _ => components(graph, ty).div_ceil(4).into(),
    };
    count.min(MOST_LOCATIONS)
}
