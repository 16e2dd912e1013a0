//! Adds what the builder's code needs, and what the modes that a link has added need.
//!
//! Where the grammar offers several capabilities, one that is there already serves. Otherwise the
//! first is taken that suits a kernel or a shader, preferring core to `KHR` to `EXT` to a vendor's.

use foldhash::HashMap;
use spvld_grammar::{
    Class, Item, Kind as OperandKind, Op, Version,
    enums::{Capability as C, Decoration, Dim, ImageFormat, Scope, StorageClass as S},
};

use super::{Declarations, Layout, Needs, droppable::NON_SEMANTIC_INFO, with_implied};
use crate::{
    graph::{Graph, LocalTypes, NodeId},
    link::Job,
    object::Kind,
    words::Inst,
};

pub(super) fn add_missing(
    graph: &Graph,
    layout: &Layout,
    job: Job<'_>,
    declared: &mut Declarations,
) {
    let is_built: Vec<bool> = job.units.iter().map(|(_, unit)| unit.is_built()).collect();
    let mut needs = Needs::for_models(layout.target);
    let mut exact = Exact { graph, job, found: Vec::new(), narrowest: HashMap::default() };
    layout
        .entries
        .iter()
        .flat_map(|&entry| graph.modes(entry))
        .for_each(|mode| needs.add_instruction(graph, mode));
    // A merged type may stand under another unit's name, which then has declared what it needs.
    let nodes =
        layout.nodes().chain(layout.entries.iter().copied()).filter(|_| is_built.contains(&true));
    for node in nodes.filter(|&node| is_built[graph.unit(node).0 as usize]) {
        needs.add_node(graph, node, |note| layout.keeps_decoration(node, note));
        exact.add_node(node);
    }
    let version = layout.target.version;
    let mut items = needs.items;
    items.sort_by_key(|item| item.capabilities().len());
    let before = with_implied(&declared.capabilities);
    exact.found.into_iter().for_each(|capability| declared.add_capability(capability));
    for item in &items {
        let in_force = with_implied(&declared.capabilities);
        if !item.capabilities().iter().any(|choice| in_force.contains(choice)) {
            declared.capabilities.extend(choose(item.capabilities(), job));
        }
    }
    let is_ours = |capability: &C| !before.contains(capability) || is_built.contains(&true);
    let capabilities = with_implied(&declared.capabilities).into_iter().filter(is_ours);
    // An extension comes with a capability first, so that `KHR` and a vendor's are not mixed.
    for item in capabilities
        .filter_map(|capability| OperandKind::Capability.enumerant(capability.0))
        .chain(items)
    {
        let is_core = item.version().is_some_and(|first| first <= version);
        if !is_core
            && !item.extensions().any(|name| declared.extensions.iter().any(|own| own == name))
        {
            declared
                .extensions
                .extend(item.extensions().min_by_key(|name| vendor_rank(name)).map(str::to_owned));
        }
    }
    for set in needs.sets {
        let is_non_semantic = set.starts_with("NonSemantic.") && version < Version::V1_6;
        let extension = if is_non_semantic { NON_SEMANTIC_INFO.to_owned() } else { set };
        if extension.starts_with("SPV_") && !declared.extensions.contains(&extension) {
            declared.extensions.push(extension);
        }
    }
}

fn vendor_rank(name: &str) -> usize {
    ["KHR", "EXT"].iter().position(|vendor| name.contains(vendor)).unwrap_or(2)
}

fn choose(choices: &[C], job: Job<'_>) -> Option<C> {
    let foreign = if job.target.is_kernel() { C::Shader } else { C::Kernel };
    let rank = |&choice: &C| {
        let item = OperandKind::Capability.enumerant(choice.0);
        let is_core = item.and_then(Item::version).is_some_and(|first| first <= job.target.version);
        let vendor = item.filter(|_| !is_core).map(|item| vendor_rank(item.name()));
        (with_implied(&[choice]).contains(&foreign), vendor)
    };
    choices.iter().copied().min_by_key(rank)
}

/// The needs that only the specification's prose states.
struct Exact<'a> {
    graph: &'a Graph,
    job: Job<'a>,
    found: Vec<C>,
    /// For each type so far, whether it holds an 8-bit and a 16-bit scalar.
    narrowest: HashMap<NodeId, [bool; 2]>,
}

impl Exact<'_> {
    fn add(&mut self, capabilities: impl IntoIterator<Item = (bool, C)>) {
        for (is_needed, capability) in capabilities {
            self.found
                .extend((is_needed && !self.found.contains(&capability)).then_some(capability));
        }
    }

    fn add_node(&mut self, node: NodeId) {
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
            Kind::Function => {
                let is_special = |inst: &Inst<'_>| {
                    inst.op().item().is_some_and(|item| {
                        matches!(item.class(), Class::Atomic | Class::Image | Class::Barrier)
                    })
                };
                let mut special = graph.instructions(node).filter(is_special).peekable();
                if let Some(types) = special.peek().map(|_| LocalTypes::new(graph, node)) {
                    special.for_each(|inst| self.add_access(inst, &types));
                }
            }
            _ => {}
        }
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
        let mut holds = [has_bits(8), has_bits(16)];
        for part in graph.code_uses(node).iter().map(|&part| graph.canon(part)) {
            let inner =
                self.narrowest.get(&part).copied().unwrap_or_else(|| self.scalar_widths(part));
            holds = [holds[0] | inner[0], holds[1] | inner[1]];
        }
        match graph.pointer_class(node) {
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
        let is_vulkan = self.job.target.memory == spvld_grammar::enums::MemoryModel::Vulkan;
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
