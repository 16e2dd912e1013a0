//! The capabilities that only the specification's prose asks for, not its grammar.

use std::cell::OnceCell;

use foldhash::HashMap;
use spvld_grammar::{
    Class, Item, Op, Version,
    enums::{
        BuiltIn, Capability as C, Decoration, Dim, ExecutionModel, ImageFormat, MemoryModel, Scope,
        StorageClass as S,
    },
};

use crate::{
    graph::{Graph, LocalTypes, NodeId},
    link::Job,
    object::Kind,
    words::Inst,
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
            Kind::Type => self.add_type(node),
            Kind::Variable => {
                let is_resource = graph.has_decoration(node, Decoration::Binding);
                self.add([(
                    is_resource && graph.op(graph.data_type(node)) == Op::TypeRuntimeArray,
                    C::RuntimeDescriptorArray,
                )]);
            }
            Kind::Function => self.add_function(node),
            Kind::Constant => self.add_variable_pointer(graph.type_of(node)),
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

    fn add_function(&mut self, function: NodeId) {
        let graph = self.graph;
        let cell = OnceCell::new();
        let types = || cell.get_or_init(|| LocalTypes::new(graph, function));
        for inst in graph.instructions(function) {
            match inst.op() {
                Op::Select | Op::Phi | Op::FunctionCall | Op::PtrAccessChain => {
                    self.add_variable_pointer(graph.resolve(inst.word(1)));
                }
                Op::FunctionParameter => {
                    let ty = graph.resolve(inst.word(1));
                    if graph.pointer_class(ty) == Some(S::StorageBuffer) {
                        self.add_variable_pointer(ty);
                    }
                }
                Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => {
                    self.add_variable_pointer(types().of(graph, inst.word(3)));
                }
                Op::Dot => self.add([(
                    graph.definition(inst.word(1)).rest(2) == [16, 0],
                    C::BFloat16DotProductKHR,
                )]),
                Op::SDot
                | Op::UDot
                | Op::SUDot
                | Op::SDotAccSat
                | Op::UDotAccSat
                | Op::SUDotAccSat => {
                    let input = graph.first(types().of(graph, inst.word(3)));
                    let has_bytes =
                        input.word(3) == 4 && graph.definition(input.word(2)).word(2) == 8;
                    self.add([(
                        true,
                        match input.op() {
                            Op::TypeInt => C::DotProductInput4x8BitPacked,
                            _ if has_bytes => C::DotProductInput4x8Bit,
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
        let (graph, ty) = (self.graph, self.graph.first(node));
        let (is_int, is_float) =
            (ty.op() == Op::TypeInt, ty.op() == Op::TypeFloat && ty.words.len() == 3);
        let has_bits = |bits| (is_int || is_float) && ty.word(2) == bits;
        self.add([
            (is_int && has_bits(8), C::Int8),
            (is_int && has_bits(16), C::Int16),
            (is_int && has_bits(64), C::Int64),
            (is_float && has_bits(16), C::Float16),
            (is_float && has_bits(64), C::Float64),
            (
                ty.op() == Op::TypeVector
                    && matches!(ty.word(3), 8 | 16)
                    && self.job.target.is_kernel(),
                C::Vector16,
            ),
        ]);
        let is_long = ty.op() == Op::TypeVector && !(2..=4).contains(&ty.word(3));
        let is_matrix = ty.op() == Op::TypeCooperativeMatrixKHR;
        let component = graph.definition(ty.word(2));
        let has_encoded = |bits| {
            is_matrix
                && component.op() == Op::TypeFloat
                && component.words.len() > 3
                && component.word(2) == bits
        };
        self.add([
            (
                (is_long || ty.op() == Op::TypeVectorIdEXT) && !self.job.target.is_kernel(),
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
        if ty.op() == Op::TypeImage {
            self.add_image(ty);
        }
    }

    /// For a type that another unit has brought.
    fn scalar_widths(&self, ty: NodeId) -> [bool; 2] {
        let scalar = self.graph.first(self.graph.scalar_type(ty));
        [8, 16].map(|bits| {
            matches!(scalar.op(), Op::TypeInt | Op::TypeFloat) && scalar.word(2) == bits
        })
    }

    fn add_storage(&mut self, class: S, [has_8, has_16]: [bool; 2]) {
        let (for_8, for_16) = match class {
            S::StorageBuffer | S::PhysicalStorageBuffer => {
                (Some(C::StorageBuffer8BitAccess), C::StorageBuffer16BitAccess)
            }
            S::Uniform => {
                (Some(C::UniformAndStorageBuffer8BitAccess), C::UniformAndStorageBuffer16BitAccess)
            }
            S::PushConstant => (Some(C::StoragePushConstant8), C::StoragePushConstant16),
            S::Input | S::Output if !self.job.target.is_kernel() => (None, C::StorageInputOutput16),
            _ => return,
        };
        self.add(for_8.map(|capability| (has_8, capability)).into_iter().chain([(has_16, for_16)]));
    }

    fn add_image(&mut self, image: Inst<'_>) {
        let (dim, is_arrayed, is_multisampled) =
            (Dim(image.word(3)), image.word(5) != 0, image.word(6) != 0);
        let is_storage = image.word(7) == 2 && dim != Dim::SubpassData;
        let texel = self.graph.definition(image.word(2));
        self.add([
            (self.job.target.is_kernel(), C::ImageBasic),
            (self.job.target.is_kernel() && image.word(9) == 2, C::ImageReadWrite),
            (is_storage && dim == Dim(0), C::Image1D),
            (is_storage && dim == Dim::Rect, C::ImageRect),
            (is_storage && dim == Dim::Buffer, C::ImageBuffer),
            (is_storage && dim == Dim::Cube && is_arrayed, C::ImageCubeArray),
            (!is_storage && dim == Dim::Cube && is_arrayed, C::SampledCubeArray),
            (is_storage && is_multisampled, C::StorageImageMultisample),
            (is_storage && is_multisampled && is_arrayed, C::ImageMSArray),
            (texel.op() == Op::TypeInt && texel.word(2) == 64, C::Int64ImageEXT),
        ]);
    }

    fn add_access(&mut self, inst: Inst<'_>, types: &LocalTypes) {
        let graph = self.graph;
        let first = if inst.result_type().is_some() { 3 } else { 1 };
        let operand = types.of(graph, inst.word(first));
        let ty = graph.first(graph.pointee(operand).unwrap_or(operand));
        let lacks_format = ty.op() == Op::TypeImage
            && ty.word(8) == ImageFormat::Unknown.0
            && Dim(ty.word(3)) != Dim::SubpassData
            && !self.job.target.is_kernel();
        let (is_atomic, is_barrier) = inst.op().item().map_or((false, false), |item| {
            (item.class() == Class::Atomic, item.class() == Class::Barrier)
        });
        let is_device =
            |at| graph.integer(graph.resolve(inst.word(at))) == Some(Scope::Device.0.into());
        let scope = if inst.op() == Op::MemoryBarrier { 1 } else { first + 1 };
        let is_vulkan = self.job.target.memory == MemoryModel::Vulkan;
        let for_width = |choices: [C; 3]| {
            [16, 32, 64]
                .map(|bits| ty.op() == Op::TypeFloat && ty.word(2) == bits)
                .into_iter()
                .zip(choices)
        };
        self.add([
            (
                lacks_format && matches!(inst.op(), Op::ImageRead | Op::ImageSparseRead),
                C::StorageImageReadWithoutFormat,
            ),
            (lacks_format && inst.op() == Op::ImageWrite, C::StorageImageWriteWithoutFormat),
            (is_atomic && ty.op() == Op::TypeInt && ty.word(2) == 64, C::Int64Atomics),
            (
                (is_atomic || is_barrier) && is_vulkan && is_device(scope),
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
