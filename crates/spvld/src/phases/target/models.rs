//! Merges addressing and memory models.
//!
//! A unit is *bound* to its model by the first reached instruction whose meaning depends on it.
//! The output takes the model of the bound units, and they must agree.

use std::fmt::Display;

use spvld_grammar::{
    Class, Inst, Op, Shape,
    enums::{AddressingModel, Capability, Decoration, MemoryModel, StorageClass},
    view,
};

use crate::{
    Diagnostic, Problem,
    analysis::needs,
    diagnostic::Log,
    format::object::{AtomKind, Summary},
    graph::{Graph, LocalTypes, NodeId},
    job::{program::Program, units::Units},
};

/// Gives the instruction that binds a node to its model, as text.
type Binder = fn(&Graph, NodeId, &Summary) -> Option<String>;

pub(super) fn merge(
    graph: &Graph,
    program: &Program,
    units: &Units,
    log: &mut Log,
) -> (AddressingModel, MemoryModel) {
    let mut merger = Merger { graph, program, units, log };
    let memory = merger.choose("memory", |summary| summary.memory, binds_memory);
    // Shaders and kernels differ in both, and one error says it.
    let is_mixed = merger.shader_among_kernels().is_some();
    let binder: Binder = if is_mixed { |_, _, _| None } else { binds_addressing };
    let addressing = merger.choose("addressing", |summary| summary.addressing, binder);
    (addressing.unwrap_or(AddressingModel::Logical), memory.unwrap_or(MemoryModel::GLSL450))
}

struct Merger<'a> {
    graph: &'a Graph,
    program: &'a Program,
    units: &'a Units,
    log: &'a mut Log,
}

impl Merger<'_> {
    /// If nothing is bound, the model with the highest number: it allows the most.
    fn choose<M: Copy + Ord + Display>(
        &mut self,
        what: &str,
        model_of: fn(&Summary) -> M,
        binder: Binder,
    ) -> Option<M> {
        let (graph, units) = (self.graph, self.units);
        let summary = |node: NodeId| &units[graph.unit(node)].summary;
        let models = self.program.preambles.iter().map(|&node| model_of(summary(node)));
        let highest = models.clone().max()?;
        if models.clone().all(|model| model == highest) {
            return Some(highest);
        }
        let mut bound: Vec<(M, NodeId, String)> = Vec::new();
        for node in graph.select(|node| graph.kind(node) != AtomKind::Absent) {
            let model = model_of(summary(node));
            if bound.iter().all(|(other, ..)| *other != model) {
                bound.extend(binder(graph, node, summary(node)).map(|why| (model, node, why)));
            }
        }
        // Kernels and shaders differ in more than any one instruction shows.
        if let (Some(shader), [_]) = (self.shader_among_kernels(), &bound[..]) {
            bound.push((model_of(summary(shader)), shader, Op::MemoryModel.to_string()));
        }
        if bound.len() > 1 {
            self.report(what, &bound);
        }
        Some(bound.first().map_or(highest, |(model, ..)| *model))
    }

    /// The preamble of a shader, if there are kernels too.
    fn shader_among_kernels(&self) -> Option<NodeId> {
        let is_kernel = |&node: &NodeId| self.units[self.graph.unit(node)].summary.is_kernel();
        let preambles = || self.program.preambles.iter().copied();
        preambles().find(is_kernel).and(preambles().find(|node| !is_kernel(node)))
    }

    fn report<M: Display>(&mut self, what: &str, bound: &[(M, NodeId, String)]) {
        let message =
            format!("the {what} models {} and {} cannot be merged", bound[0].0, bound[1].0);
        let mut error = Diagnostic::error(Problem::Model, message);
        for (model, node, why) in bound {
            let file = self.units[self.graph.unit(*node)].name();
            let named = self.graph.label(*node).map(|_| self.units.place(self.graph, *node));
            let note = format!("{} needs {model} for its {why}", named.as_ref().unwrap_or(&file));
            error = error.with_note(note).in_file(&file);
        }
        self.log.report(error.with_help(format!("compile the inputs for one {what} model")));
    }
}

fn binds_memory(graph: &Graph, node: NodeId, summary: &Summary) -> Option<String> {
    match summary.memory {
        // GLSL450 is the same with more guarantees, and compilers have stopped writing this one.
        MemoryModel::Simple => return None,
        MemoryModel::OpenCL => return Some(Op::MemoryModel.to_string()),
        _ => {}
    }
    // GLSL450 makes these coherent by decoration or by default; Vulkan, by operands of each access.
    let decoration = graph.notes(node).filter_map(Inst::decoration);
    let mut decoration =
        decoration.filter(|&d| matches!(d, Decoration::Coherent | Decoration::Volatile));
    if let Some(decoration) = decoration.next() {
        return Some(format!("OpDecorate {decoration}"));
    }
    if graph.kind(node) == AtomKind::Variable && summary.memory == MemoryModel::GLSL450 {
        let class = graph.storage_class(node);
        if matches!(class, StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT) {
            return Some(format!("OpVariable in {class} memory"));
        }
    }
    let orders_memory = |inst: Inst<'_>| {
        let Some(item) = inst.op().item() else { return false };
        let is_plain = Shape::of(inst.op()).id_mask(inst.words).is_some();
        matches!(item.class(), Class::Atomic | Class::Barrier)
            || inst.op() == Op::ReadClockKHR
            || item.name().contains("Cooperative")
            || !is_plain && needs::needs_capability(graph, inst, Capability::VulkanMemoryModel)
    };
    graph.instructions(node).find(|&inst| orders_memory(inst)).map(|inst| inst.op().to_string())
}

fn binds_addressing(graph: &Graph, node: NodeId, summary: &Summary) -> Option<String> {
    match summary.addressing {
        AddressingModel::Logical => None,
        AddressingModel::PhysicalStorageBuffer64 => Some(Op::MemoryModel.to_string()),
        _ => depends_on_pointer_width(graph, node).map(|op| op.to_string()),
    }
}

fn depends_on_pointer_width(graph: &Graph, node: NodeId) -> Option<Op> {
    const PREFETCH_TO_VECTOR_STORES: std::ops::RangeInclusive<u32> = 171..=185;
    let is_pointer = |ty: NodeId| graph.pointer_class(ty).is_some();
    let first = graph.first(node);
    let binds = match graph.kind(node) {
        // The host passes arguments of its own width.
        AtomKind::EntryPoint => true,
        AtomKind::Variable => graph.built_in(node).is_some(),
        AtomKind::Type => match first.op() {
            Op::TypeStruct | Op::TypeArray => {
                graph.code_uses(node).iter().any(|&part| is_pointer(part))
            }
            _ => {
                graph.pointer_class(node) != Some(StorageClass::Function)
                    && graph.pointee(node).is_some_and(is_pointer)
            }
        },
        AtomKind::Constant => view::SpecConstantOp::of(first)
            .is_some_and(|own| matches!(own.operation, Op::ConvertPtrToU | Op::ConvertUToPtr)),
        _ => false,
    };
    if binds || graph.kind(node) != AtomKind::Function {
        return binds.then(|| first.op());
    }
    let types = LocalTypes::new(graph, node);
    let found = graph.instructions(node).find(|&inst| match inst.op() {
        Op::Bitcast => {
            let (to, from) = (
                types.of(graph, inst.result().unwrap_or_default()),
                types.of(graph, inst.first_input()),
            );
            let holds_pointer = |ty| graph.pointee(ty).is_some_and(is_pointer);
            is_pointer(to) != is_pointer(from) || holds_pointer(to) != holds_pointer(from)
        }
        // These take a `size_t`.
        _ if let Some(extended) = view::ExtInst::of(inst) => {
            PREFETCH_TO_VECTOR_STORES.contains(&extended.number)
                && graph.set_name(extended) == "OpenCL.std"
        }
        op => matches!(
            op,
            Op::ConvertPtrToU
                | Op::ConvertUToPtr
                | Op::PtrDiff
                | Op::SizeOf
                | Op::GroupAsyncCopy
                | Op::BuildNDRange
                | Op::EnqueueKernel
        ),
    });
    found.map(Inst::op)
}
