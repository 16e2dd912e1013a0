//! Stage variables whose outermost array is over vertices or primitives.

use spvld_grammar::enums::{BuiltIn, Decoration, ExecutionMode as M, ExecutionModel, StorageClass};

use crate::graph::{Graph, NodeId};

/// Whether the variable has the decoration, or a member of its block does.
pub(crate) fn has_anywhere(graph: &Graph, variable: NodeId, wanted: Decoration) -> bool {
    let block = graph.element_type(graph.data_type(variable));
    graph.notes(variable).chain(graph.notes(block)).any(|note| note.decoration() == Some(wanted))
}

/// Such an array takes no locations.
pub(crate) fn is_arrayed(graph: &Graph, model: ExecutionModel, variable: NodeId) -> bool {
    let is_arrayed_side = match (model, graph.storage_class(variable)) {
        (ExecutionModel::TessellationControl, StorageClass::Input | StorageClass::Output)
        | (
            ExecutionModel::TessellationEvaluation | ExecutionModel::Geometry,
            StorageClass::Input,
        )
        | (ExecutionModel::MeshEXT | ExecutionModel::MeshNV, StorageClass::Output) => true,
        _ => graph.has_decoration(variable, Decoration::PerVertexKHR),
    };
    is_arrayed_side
        && graph.array_element(graph.data_type(variable)).is_some()
        && !has_anywhere(graph, variable, Decoration::Patch)
        && !matches!(
            graph.built_in(variable),
            Some(BuiltIn::TessLevelInner | BuiltIn::TessLevelOuter)
        )
}

/// The mode that a mesh shader has if it writes these indices.
pub(crate) fn topology(indices: BuiltIn) -> Option<M> {
    match indices {
        BuiltIn::PrimitivePointIndicesEXT => Some(M::OutputPoints),
        BuiltIn::PrimitiveLineIndicesEXT => Some(M::OutputLinesEXT),
        BuiltIn::PrimitiveTriangleIndicesEXT => Some(M::OutputTrianglesEXT),
        _ => None,
    }
}

/// The number of vertices or primitives, if the entry point's modes say it.
pub(crate) fn length_by_modes(graph: &Graph, entry: NodeId, variable: NodeId) -> Option<u32> {
    let model = graph.entry_model(entry);
    let is_input = graph.storage_class(variable) == StorageClass::Input;
    if !is_arrayed(graph, model, variable) || is_input && model != ExecutionModel::Geometry {
        return None;
    }
    let is_per_primitive = has_anywhere(graph, variable, Decoration::PerPrimitiveEXT)
        || graph.built_in(variable).and_then(topology).is_some();
    graph.modes(entry).find_map(|mode| match (mode.mode, is_input) {
        (M::InputPoints, true) => Some(1),
        (M::InputLines, true) => Some(2),
        (M::Triangles, true) => Some(3),
        (M::InputLinesAdjacency, true) => Some(4),
        (M::InputTrianglesAdjacency, true) => Some(6),
        (M::OutputVertices, false) if !is_per_primitive => mode.operands.first().copied(),
        (M::OutputPrimitivesEXT, false) if is_per_primitive => mode.operands.first().copied(),
        _ => None,
    })
}
