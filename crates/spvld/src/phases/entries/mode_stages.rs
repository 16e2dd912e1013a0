//! Checks that an entry point from the builder has only the execution modes of its stage. The validator
//! has this rule too, but its message cannot name the entry point.

use spvld_grammar::enums::{ExecutionMode as M, ExecutionModel as Model};

use super::modes::INTERLOCKS;
use crate::{
    Diagnostic, Problem,
    analysis::stages::Stages,
    diagnostic::Log,
    graph::{Graph, NodeId},
    job::Job,
};

pub(super) fn check(graph: &Graph, entries: &[NodeId], job: Job<'_>, log: &mut Log) {
    for &entry in entries.iter().filter(|&&entry| job.units[graph.unit(entry)].is_built()) {
        let model = graph.entry_model(entry);
        let is_known = model == Model::Kernel || Stages::ALL.contains(model);
        if let Some(own) = graph.modes(entry).find(|own| is_known && !fits(own.mode, model)) {
            let (place, mode) = (job.place(graph, entry), own.mode);
            let message = format!(
                "{place} has the execution mode {mode}, which is not for the {model} stage"
            );
            log.report(super::about_entry(
                Diagnostic::error(Problem::ExecutionMode, message),
                graph,
                job,
                entry,
            ));
        }
    }
}

fn fits(mode: M, model: Model) -> bool {
    let is_tessellation =
        matches!(model, Model::TessellationControl | Model::TessellationEvaluation);
    let is_mesh = matches!(model, Model::MeshEXT | Model::MeshNV);
    let is_geometry = model == Model::Geometry;
    match mode {
        M::LocalSize | M::LocalSizeId => {
            model == Model::Kernel || Stages::WORKGROUPS.contains(model)
        }
        M::LocalSizeHint | M::LocalSizeHintId | M::VecTypeHint | M::ContractionOff => {
            model == Model::Kernel
        }
        M::SpacingEqual | M::SpacingFractionalEven | M::SpacingFractionalOdd => is_tessellation,
        M::VertexOrderCw | M::VertexOrderCcw | M::PointMode | M::Quads | M::Isolines => {
            is_tessellation
        }
        M::Invocations | M::InputPoints | M::InputLines | M::InputLinesAdjacency => is_geometry,
        M::InputTrianglesAdjacency | M::OutputLineStrip | M::OutputTriangleStrip => is_geometry,
        M::Triangles => is_geometry || is_tessellation,
        M::OutputVertices => is_geometry || is_tessellation || is_mesh,
        M::OutputPoints => is_geometry || is_mesh,
        M::OutputLinesEXT | M::OutputTrianglesEXT | M::OutputPrimitivesEXT => is_mesh,
        M::OriginUpperLeft
        | M::OriginLowerLeft
        | M::PixelCenterInteger
        | M::EarlyFragmentTests
        | M::DepthReplacing
        | M::DepthGreater
        | M::DepthLess
        | M::DepthUnchanged
        | M::PostDepthCoverage
        | M::StencilRefReplacingEXT => model == Model::Fragment,
        _ => model == Model::Fragment || !INTERLOCKS.contains(&mode),
    }
}
