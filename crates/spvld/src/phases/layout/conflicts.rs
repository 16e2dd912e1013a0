//! Rules for a whole module or interface that valid inputs can break together, and no rewrite mends.

use foldhash::HashMap;
use spvld_grammar::{
    Op,
    enums::{Capability, Decoration, ExecutionMode, ExecutionModel, Scope, StorageClass},
    view,
};

use super::Layout;
use crate::{
    Diagnostic, Problem,
    analysis::pointers::Derivation,
    diagnostic::Log,
    format::object::AtomKind,
    graph::{Graph, LocalTypes, NodeId, Type},
    job::Job,
};

pub(super) fn check(graph: &Graph, layout: &Layout, job: Job<'_>, log: &mut Log) {
    if job.target.is_kernel() {
        return;
    }
    let mut report = |problem, message: &str, nodes: [NodeId; 2]| {
        let [a, b] = nodes.map(|node| job.file(graph, node));
        let error =
            Diagnostic::error(problem, format!("{a} and {b} cannot share a module: {message}"));
        log.report(error.in_file(&a).in_file(&b));
    };
    if let Some(nodes) = unsized_entry_beside_workgroup_matrix(graph, layout) {
        let entry = graph.quoted_label(nodes[1]);
        let message =
            format!("a cooperative matrix of Workgroup scope needs a LocalSize that {entry} lacks");
        report(Problem::ExecutionMode, &message, nodes);
    }
    if let Some(nodes) = kernel_beside_signed_integer(graph, layout) {
        report(Problem::Model, "the capability Kernel forbids the other's signed OpTypeInt", nodes);
    }
    if let Some(nodes) = two_handle_widths(graph, layout) {
        report(Problem::Model, "they differ in OpSamplerImageAddressingModeNV", nodes);
    }
    if let Some(nodes) = two_kinds_of_mesh_shading(graph, layout) {
        report(Problem::EntryPoint, "one has EXT mesh or task shaders, and the other NV", nodes);
    }
    if let Some(nodes) = tile_shading_beside_other_stage(graph, layout) {
        report(
            Problem::EntryPoint,
            "the capability TileShadingQCOM allows only compute and fragment shaders",
            nodes,
        );
    }
    if let Some(nodes) = workgroup_layout_beside_pointer_arithmetic(graph, layout) {
        report(
            Problem::SharedState,
            "with explicit Workgroup layout, the other's OpPtrAccessChain would need an ArrayStride",
            nodes,
        );
    }
    // Within one entry point, `entries::feedback` says more.
    let decorations = [Decoration::XfbStride, Decoration::Stream];
    for decoration in decorations.into_iter().filter(|_| layout.entries.len() > 1) {
        if let Some(nodes) = one_feedback_buffer_two_ways(graph, layout, decoration) {
            let message = format!("they differ in the {decoration} of a transform-feedback buffer");
            report(Problem::SharedState, &message, nodes);
        }
    }
    for nodes in
        layout.entries.iter().filter_map(|&entry| workgroup_block_beside_other(graph, entry))
    {
        let [block, other] = nodes.map(|node| graph.quoted_label(node));
        let message = format!(
            "the block {block} takes all of the Workgroup memory, but {other} is there too"
        );
        report(Problem::SharedState, &message, nodes);
    }
}

fn unsized_entry_beside_workgroup_matrix(graph: &Graph, layout: &Layout) -> Option<[NodeId; 2]> {
    let matrix = layout.definitions.iter().copied().find(|&node| {
        let scope =
            || graph.integer_operand(view::TypeCooperativeMatrixKHR::of(graph.first(node))?.scope);
        graph.op(node) == Op::TypeCooperativeMatrixKHR && scope() == Some(Scope::Workgroup.0.into())
    })?;
    let sizes = [ExecutionMode::LocalSize, ExecutionMode::LocalSizeId];
    let is_unsized = |&entry: &NodeId| {
        graph.unit(entry) != graph.unit(matrix)
            && graph.modes(entry).all(|mode| !sizes.contains(&mode.mode))
    };
    Some([matrix, layout.entries.iter().copied().find(is_unsized)?])
}

/// The memory model tells most kernels from shaders, but a module may declare both capabilities.
fn kernel_beside_signed_integer(graph: &Graph, layout: &Layout) -> Option<[NodeId; 2]> {
    let is_kernel =
        |&preamble: &NodeId| graph.capabilities(preamble).any(|own| own == Capability::Kernel);
    let kernel = layout.preambles.iter().copied().find(is_kernel)?;
    let is_signed = |&node: &NodeId| matches!(graph.ty(node), Type::Int { is_signed: true, .. });
    let mut others =
        layout.definitions.iter().copied().filter(|&node| graph.unit(node) != graph.unit(kernel));
    Some([kernel, others.find(is_signed)?])
}

/// The preamble of a module that declares `capability`, if the output still does.
fn declarer(graph: &Graph, layout: &Layout, capability: Capability) -> Option<NodeId> {
    if !layout.capabilities.contains(&capability) {
        return None;
    }
    layout
        .preambles
        .iter()
        .copied()
        .find(|&one| graph.capabilities(one).any(|own| own == capability))
}

fn tile_shading_beside_other_stage(graph: &Graph, layout: &Layout) -> Option<[NodeId; 2]> {
    let is_other = |&entry: &NodeId| {
        !matches!(graph.entry_model(entry), ExecutionModel::GLCompute | ExecutionModel::Fragment)
    };
    Some([
        declarer(graph, layout, Capability::TileShadingQCOM)?,
        layout.entries.iter().copied().find(is_other)?,
    ])
}

fn workgroup_layout_beside_pointer_arithmetic(
    graph: &Graph,
    layout: &Layout,
) -> Option<[NodeId; 2]> {
    let declarer = declarer(graph, layout, Capability::WorkgroupMemoryExplicitLayoutKHR)?;
    let lacks_stride = |&function: &NodeId| {
        let types = LocalTypes::new(graph, function);
        let chains =
            graph.instructions(function).filter_map(Derivation::of).filter(|step| step.has_element);
        chains.map(|step| types.of(graph, step.base)).any(|base| {
            graph.pointer_class(base) == Some(StorageClass::Workgroup)
                && !graph.has_decoration(base, Decoration::ArrayStride)
        })
    };
    let mut functions = layout.definitions.iter().copied().filter(|&node| {
        graph.kind(node) == AtomKind::Function && graph.unit(node) != graph.unit(declarer)
    });
    Some([declarer, functions.find(lacks_stride)?])
}

fn two_kinds_of_mesh_shading(graph: &Graph, layout: &Layout) -> Option<[NodeId; 2]> {
    let first_of = |models: [ExecutionModel; 2]| {
        layout.entries.iter().copied().find(|&entry| models.contains(&graph.entry_model(entry)))
    };
    Some([
        first_of([ExecutionModel::MeshEXT, ExecutionModel::TaskEXT])?,
        first_of([ExecutionModel::MeshNV, ExecutionModel::TaskNV])?,
    ])
}

fn two_handle_widths(graph: &Graph, layout: &Layout) -> Option<[NodeId; 2]> {
    let mut widths = layout.preambles.iter().filter_map(|&preamble| {
        let mode =
            graph.notes(preamble).find(|note| note.op() == Op::SamplerImageAddressingModeNV)?;
        Some((preamble, mode.inputs()))
    });
    let (first, width) = widths.next()?;
    Some([first, widths.find(|&(_, other)| other != width)?.0])
}

fn one_feedback_buffer_two_ways(
    graph: &Graph,
    layout: &Layout,
    decoration: Decoration,
) -> Option<[NodeId; 2]> {
    let mut firsts = HashMap::default();
    layout.entries.iter().flat_map(|&entry| graph.interface(entry)).find_map(|output| {
        let buffer = graph.decoration_value(output, Decoration::XfbBuffer)?;
        let value = graph.decoration_value(output, decoration)?;
        let (first, first_value) = *firsts.entry(buffer).or_insert((output, value));
        (value != first_value && graph.unit(first) != graph.unit(output)).then_some([first, output])
    })
}

/// Blocks in `Workgroup` memory all start at its first byte, so they must be meant to alias.
fn workgroup_block_beside_other(graph: &Graph, entry: NodeId) -> Option<[NodeId; 2]> {
    let variables = || {
        graph.interface(entry).filter(|&node| graph.storage_class(node) == StorageClass::Workgroup)
    };
    let is_block = |node| graph.has_decoration(graph.data_type(node), Decoration::Block);
    let is_alias = |node| is_block(node) && graph.has_decoration(node, Decoration::Aliased);
    let block = variables().find(|&node| is_block(node))?;
    let clashes = |&other: &NodeId| {
        graph.unit(other) != graph.unit(block) && !(is_alias(block) && is_alias(other))
    };
    Some([block, variables().find(clashes)?])
}
