//! The capabilities that only the specification's prose asks for, not its grammar.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};
use spvld_grammar::{
    Class, Id, Inst, Item, Op, Version,
    enums::{
        AccessQualifier, BuiltIn, Capability as C, Decoration, Dim, ExecutionModel, ImageFormat,
        MemoryModel, Scope, StorageClass as S,
    },
    view::{self, Ids},
};

use crate::{
    analysis::{
        interface::{Declared, ResourceKind},
        pointers::Derivation,
    },
    format::object::AtomKind,
    graph::{Graph, LocalTypes, NodeId, Type},
    job::Job,
};

pub(super) struct Prose<'a> {
    graph: &'a Graph,
    job: Job<'a>,
    pub found: Vec<C>,
    /// For each type so far, whether it holds an 8-bit and a 16-bit scalar.
    narrowest: HashMap<NodeId, [bool; 2]>,
}

impl<'a> Prose<'a> {
    pub fn new(graph: &'a Graph, job: Job<'a>) -> Self {
        Self { graph, job, found: Vec::new(), narrowest: HashMap::default() }
    }

    fn add(&mut self, capabilities: impl IntoIterator<Item = (bool, C)>) {
        for (is_needed, capability) in capabilities {
            self.found
                .extend((is_needed && !self.found.contains(&capability)).then_some(capability));
        }
    }

    /// Each type must come after its parts.
    pub fn add_node(&mut self, node: NodeId) {
        let graph = self.graph;
        match graph.kind(node) {
            AtomKind::Type => self.add_type(node),
            AtomKind::Variable => {
                let is_resource = graph.has_decoration(node, Decoration::Binding);
                self.add([(
                    is_resource && graph.op(graph.data_type(node)) == Op::TypeRuntimeArray,
                    C::RuntimeDescriptorArray,
                )]);
            }
            AtomKind::Function => self.add_function(node),
            AtomKind::Constant => self.add_variable_pointer(graph.type_of(node)),
            _ => {}
        }
    }

    /// `Geometry` enables these built-ins only in its own stage.
    pub fn add_layered_output(&mut self, entry: NodeId) {
        let graph = self.graph;
        let model = graph.entry_model(entry);
        if !matches!(model, ExecutionModel::Vertex | ExecutionModel::TessellationEvaluation) {
            return;
        }
        let is_core = self.job.target.version >= Version::V1_5;
        for built_in in graph.interface(entry).filter_map(|variable| graph.built_in(variable)) {
            let (is_layer, is_viewport) =
                (built_in == BuiltIn::Layer, built_in == BuiltIn::ViewportIndex);
            self.add([
                (is_layer && is_core, C::ShaderLayer),
                (is_viewport && is_core, C::ShaderViewportIndex),
                ((is_layer || is_viewport) && !is_core, C::ShaderViewportIndexLayerEXT),
            ]);
        }
    }

    /// Each kind of descriptor has its own capability for an index that is `NonUniform`.
    fn add_non_uniform_indexing(&mut self, function: NodeId) {
        let graph = self.graph;
        let notes =
            graph.annotations(function).filter(|note| note.decoration == Decoration::NonUniform);
        let mut marked: HashSet<Id> = notes.map(|note| note.target).collect();
        let code: Vec<Inst<'_>> =
            graph.instructions(function).take_while(|_| !marked.is_empty()).collect();
        // The mark may stand on the index, on the pointer, or on what is loaded through it.
        for inst in code.into_iter().rev() {
            let is_marked = inst.result().is_some_and(|result| marked.contains(&result));
            if let Some(step) = Derivation::of(inst) {
                if is_marked || step.indices.get(0).is_some_and(|index| marked.contains(&index)) {
                    marked.insert(step.base);
                }
            } else if is_marked && matches!(inst.op(), Op::Load | Op::Image | Op::ImageTexelPointer)
            {
                marked.insert(inst.first_input());
            } else if is_marked && inst.op() == Op::SampledImage {
                marked.extend(Ids(inst.inputs()).iter());
            }
        }
        let variables = marked
            .into_iter()
            .map(|id| graph.resolve(id))
            .filter(|&node| graph.kind(node) == AtomKind::Variable);
        for declared in
            graph.in_input_order(variables).into_iter().map(|node| Declared::of(graph, node))
        {
            let dim = match graph.ty(declared.block(graph)) {
                Type::SampledImage { image } if let Type::Image(image) = graph.ty(image) => {
                    Some(image.dim)
                }
                Type::Image(image) => Some(image.dim),
                _ => None,
            };
            let capability = match (declared.resource(graph), dim) {
                (_, Some(Dim::SubpassData)) => C::InputAttachmentArrayNonUniformIndexing,
                (Some(ResourceKind::StorageImage), Some(Dim::Buffer)) => {
                    C::StorageTexelBufferArrayNonUniformIndexing
                }
                (_, Some(Dim::Buffer)) => C::UniformTexelBufferArrayNonUniformIndexing,
                (Some(ResourceKind::StorageImage), _) => C::StorageImageArrayNonUniformIndexing,
                (Some(ResourceKind::UniformBuffer), _) => C::UniformBufferArrayNonUniformIndexing,
                (Some(ResourceKind::StorageBuffer), _) => C::StorageBufferArrayNonUniformIndexing,
                _ if dim.is_some() || graph.op(declared.block(graph)) == Op::TypeSampler => {
                    C::SampledImageArrayNonUniformIndexing
                }
                _ => continue,
            };
            self.add([(graph.array_element(declared.data).is_some(), capability)]);
        }
    }

    fn add_function(&mut self, function: NodeId) {
        let graph = self.graph;
        self.add_non_uniform_indexing(function);
        let cell = OnceCell::new();
        let types = || cell.get_or_init(|| LocalTypes::new(graph, function));
        let result_type = |inst: Inst<'_>| graph.resolve(inst.result_type().unwrap_or_default());
        for inst in graph.instructions(function) {
            match inst.op() {
                Op::Select | Op::Phi | Op::FunctionCall | Op::PtrAccessChain => {
                    self.add_variable_pointer(result_type(inst));
                }
                Op::FunctionParameter => {
                    let ty = result_type(inst);
                    if graph.pointer_class(ty) == Some(S::StorageBuffer) {
                        self.add_variable_pointer(ty);
                    }
                }
                Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => {
                    self.add_variable_pointer(types().of(graph, inst.first_input()));
                }
                Op::Dot => self.add([(
                    matches!(
                        graph.ty(result_type(inst)),
                        Type::Float { width: 16, encoding: Some(0) }
                    ),
                    C::BFloat16DotProductKHR,
                )]),
                Op::SDot
                | Op::UDot
                | Op::SUDot
                | Op::SDotAccSat
                | Op::UDotAccSat
                | Op::SUDotAccSat => {
                    self.add([(
                        true,
                        match graph.ty(types().of(graph, inst.first_input())) {
                            Type::Int { .. } => C::DotProductInput4x8BitPacked,
                            Type::Vector { component, count: 4 }
                                if graph.width(component) == Some(8) =>
                            {
                                C::DotProductInput4x8Bit
                            }
                            _ => C::DotProductInputAll,
                        },
                    )]);
                }
                op => {
                    if matches!(
                        op.item().map(Item::class),
                        Some(Class::Atomic | Class::Image | Class::Barrier)
                    ) {
                        self.add_access(inst, types());
                    }
                }
            }
        }
    }

    /// A value of type `ty` is computed or stored.
    fn add_variable_pointer(&mut self, ty: NodeId) {
        let class = self.graph.pointer_class(ty).filter(|_| !self.job.target.is_physical());
        self.add([
            (class == Some(S::StorageBuffer), C::VariablePointersStorageBuffer),
            (class == Some(S::Workgroup), C::VariablePointers),
        ]);
    }

    fn add_type(&mut self, node: NodeId) {
        let (graph, ty) = (self.graph, self.graph.ty(node));
        let (is_int, is_float) =
            (matches!(ty, Type::Int { .. }), matches!(ty, Type::Float { encoding: None, .. }));
        let has_bits = |bits| (is_int || is_float) && graph.width(node) == Some(bits);
        self.add([
            (is_int && has_bits(8), C::Int8),
            (is_int && has_bits(16), C::Int16),
            (is_int && has_bits(64), C::Int64),
            (is_float && has_bits(16), C::Float16),
            (is_float && has_bits(64), C::Float64),
            (
                matches!(ty, Type::Vector { count: 8 | 16, .. }) && self.job.target.is_kernel(),
                C::Vector16,
            ),
        ]);
        let is_long = matches!(ty, Type::Vector { count: ..2 | 5.., .. });
        let matrix = view::TypeCooperativeMatrixKHR::of(graph.first(node));
        let component = matrix.map(|matrix| graph.ty(graph.resolve(matrix.component)));
        let has_encoded = |bits| matches!(component, Some(Type::Float { width, encoding: Some(_) }) if width == bits);
        self.add([
            (
                (is_long || graph.op(node) == Op::TypeVectorIdEXT) && !self.job.target.is_kernel(),
                C::LongVectorEXT,
            ),
            (has_encoded(8), C::Float8CooperativeMatrixEXT),
            (has_encoded(16), C::BFloat16CooperativeMatrixKHR),
        ]);
        let pointee = graph.pointee(node).unwrap_or_default();
        self.add_variable_pointer(pointee);
        let mut holds = [has_bits(8), has_bits(16)];
        for part in graph.code_uses(node).iter().map(|&part| graph.canon(part)) {
            let inner =
                self.narrowest.get(&part).copied().unwrap_or_else(|| self.scalar_widths(part));
            holds = [holds[0] | inner[0], holds[1] | inner[1]];
        }
        match graph.pointer_class(node) {
            Some(S::Workgroup) if graph.has_decoration(pointee, Decoration::Block) => self.add([
                (true, C::WorkgroupMemoryExplicitLayoutKHR),
                (holds[0], C::WorkgroupMemoryExplicitLayout8BitAccessKHR),
                (holds[1], C::WorkgroupMemoryExplicitLayout16BitAccessKHR),
            ]),
            Some(class) => self.add_storage(class, holds),
            None => _ = self.narrowest.insert(node, holds),
        }
        if let Type::Image(image) = ty {
            self.add_image(image);
        }
    }

    /// For a type that another unit has brought.
    fn scalar_widths(&self, ty: NodeId) -> [bool; 2] {
        [8, 16].map(|bits| self.graph.width(self.graph.scalar_type(ty)) == Some(bits))
    }

    fn add_storage(&mut self, class: S, [has_8, has_16]: [bool; 2]) {
        let is_stage_variable = matches!(class, S::Input | S::Output);
        for (is_held, width) in [(has_8, 8), (has_16, 16)] {
            let is_needed = is_held && !(is_stage_variable && self.job.target.is_kernel());
            self.add(super::narrow::storage_capability(class, width).map(|own| (is_needed, own)));
        }
    }

    fn add_image(&mut self, image: view::TypeImage<'_>) {
        let (dim, is_arrayed, is_multisampled) =
            (image.dim, image.arrayed != 0, image.multisampled != 0);
        let is_storage = image.sampled == 2 && dim != Dim::SubpassData;
        let texel = self.graph.ty(self.graph.resolve(image.texel));
        self.add([
            (self.job.target.is_kernel(), C::ImageBasic),
            (
                self.job.target.is_kernel() && image.access == Some(AccessQualifier::ReadWrite.0),
                C::ImageReadWrite,
            ),
            (is_storage && dim == Dim(0), C::Image1D),
            (is_storage && dim == Dim::Rect, C::ImageRect),
            (is_storage && dim == Dim::Buffer, C::ImageBuffer),
            (is_storage && dim == Dim::Cube && is_arrayed, C::ImageCubeArray),
            (!is_storage && dim == Dim::Cube && is_arrayed, C::SampledCubeArray),
            (is_storage && is_multisampled, C::StorageImageMultisample),
            (is_storage && is_multisampled && is_arrayed, C::ImageMSArray),
            (matches!(texel, Type::Int { width: 64, .. }), C::Int64ImageEXT),
        ]);
    }

    fn add_access(&mut self, inst: Inst<'_>, types: &LocalTypes) {
        let graph = self.graph;
        let operand = types.of(graph, inst.first_input());
        let ty = graph.ty(graph.pointee(operand).unwrap_or(operand));
        let lacks_format = matches!(ty, Type::Image(image) if image.format == ImageFormat::Unknown && image.dim != Dim::SubpassData)
            && !self.job.target.is_kernel();
        let (is_atomic, is_barrier) = inst.op().item().map_or((false, false), |item| {
            (item.class() == Class::Atomic, item.class() == Class::Barrier)
        });
        let scope = inst.memory_scope().and_then(|scope| graph.integer_operand(scope));
        let is_vulkan = self.job.target.memory == MemoryModel::Vulkan;
        let for_width = |choices: [C; 3]| {
            [16, 32, 64]
                .map(|bits| matches!(ty, Type::Float { width, .. } if width == bits))
                .into_iter()
                .zip(choices)
        };
        self.add([
            (
                lacks_format && matches!(inst.op(), Op::ImageRead | Op::ImageSparseRead),
                C::StorageImageReadWithoutFormat,
            ),
            (lacks_format && inst.op() == Op::ImageWrite, C::StorageImageWriteWithoutFormat),
            (is_atomic && matches!(ty, Type::Int { width: 64, .. }), C::Int64Atomics),
            (
                (is_atomic || is_barrier) && is_vulkan && scope == Some(Scope::Device.0.into()),
                C::VulkanMemoryModelDeviceScope,
            ),
        ]);
        match inst.op() {
            Op::AtomicFAddEXT => self.add(for_width([
                C::AtomicFloat16AddEXT,
                C::AtomicFloat32AddEXT,
                C::AtomicFloat64AddEXT,
            ])),
            Op::AtomicFMinEXT | Op::AtomicFMaxEXT => {
                self.add(for_width([
                    C::AtomicFloat16MinMaxEXT,
                    C::AtomicFloat32MinMaxEXT,
                    C::AtomicFloat64MinMaxEXT,
                ]));
            }
            _ => {}
        }
    }
}
