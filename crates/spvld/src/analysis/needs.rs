//! Gathers what code uses, in the grammar's terms.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{
    Category, Class, Context, ExtSet, Id, Inst, Item, Kind, Op, SetOperands, Shape, View,
    enums::{
        BuiltIn, Capability, Decoration, ImageFormat, ImageOperands, MemoryAccess, MemoryModel,
        Scope, StorageClass,
    },
    view::Ids,
    visit_operands,
};

use crate::{
    graph::{Graph, LocalTypes, NodeId},
    job::Target,
};

/// Facts that the grammar does not tie to capabilities, one bit each.
pub(crate) mod feature {
    pub const BITS_8: u32 = 1;
    pub const INT_16: u32 = 1 << 1;
    pub const INT_64: u32 = 1 << 2;
    pub const FLOAT_16: u32 = 1 << 3;
    pub const FLOAT_64: u32 = 1 << 4;
    pub const BITS_16: u32 = 1 << 5;
    pub const LONG_VECTOR: u32 = 1 << 6;
    pub const IMAGE: u32 = 1 << 7;
    pub const ATOMIC: u32 = 1 << 8;
    pub const DERIVATIVE: u32 = 1 << 9;
    pub const SUBGROUP_SCOPE: u32 = 1 << 10;
    pub const DESCRIPTOR_ARRAY: u32 = 1 << 11;
    pub const POINT_SIZE: u32 = 1 << 12;
    pub const VULKAN_MODEL: u32 = 1 << 13;
    /// The output is a library.
    pub const LIBRARY: u32 = 1 << 14;
    pub const INTEGER_DOT: u32 = 1 << 15;
    /// A logical pointer is selected, stored, passed or compared.
    pub const VARIABLE_POINTER: u32 = 1 << 16;
    /// A pointer is cast to or from a vector, which before SPIR-V 1.5 only an extension allows.
    pub const POINTER_AS_VECTOR: u32 = 1 << 17;
    pub const IMAGE_WITHOUT_FORMAT: u32 = 1 << 18;
    pub const IMAGE_READ: u32 = 1 << 19;
    pub const IMAGE_WRITE: u32 = 1 << 20;
    /// A gather has `Offsets`, for which the grammar lists no capability.
    pub const GATHER_OFFSETS: u32 = 1 << 21;
    /// No code has it.
    pub const NEVER: u32 = 1 << 31;
}

#[derive(Default)]
pub(crate) struct Needs {
    /// The instructions and enumerants in use that have a capability or an extension.
    pub items: Vec<&'static Item>,
    pub features: u32,
    /// The names of the extended sets in use.
    pub sets: Vec<String>,
    /// Few modules need that search.
    pub looks_for_casts: bool,
    /// Pointers are not plain values, unless a capability makes them so.
    is_logical: bool,
    addresses_of_items: HashSet<usize>,
    /// By opcode.
    opcodes: Vec<Seen>,
    repeats: HashSet<(Op, u32)>,
    extended_sets: HashMap<Id, Option<ExtSet>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Seen {
    Not,
    /// No instruction with the opcode can add anything.
    Done,
    /// Its operands may.
    HasOperands,
}

/// Whether the grammar says that `capability` enables something in `inst`.
pub(crate) fn needs_capability(graph: &Graph, inst: Inst<'_>, capability: Capability) -> bool {
    let mut needs = Needs::default();
    needs.add_operands(graph, inst);
    needs.lists(capability)
}

/// Only enumerants are looked at, and neither `OpSwitch` nor `OpExtInst` comes here.
struct NoContext;

impl Context for NoContext {
    fn set(&mut self, _: u32) -> SetOperands {
        SetOperands::Ids
    }

    fn selector_words(&mut self, _: u32) -> usize {
        1
    }
}

impl Needs {
    pub fn for_models(target: Target) -> Self {
        let mut needs = Self { is_logical: !target.is_physical(), ..Self::default() };
        needs.add_enumerant(Kind::AddressingModel, target.addressing.0);
        needs.add_enumerant(Kind::MemoryModel, target.memory.0);
        needs.features =
            if target.memory == MemoryModel::Vulkan { feature::VULKAN_MODEL } else { 0 };
        needs
    }

    pub fn join(&mut self, mut other: Self) {
        other.items.into_iter().for_each(|item| self.add_item(item));
        self.features |= other.features;
        self.sets.append(&mut other.sets);
    }

    pub fn lists(&self, capability: Capability) -> bool {
        self.items.iter().any(|item| item.capabilities().contains(&capability))
    }

    pub fn add_node(
        &mut self,
        graph: &Graph,
        node: NodeId,
        keeps_decoration: impl Fn(Inst<'_>) -> bool,
    ) {
        graph.instructions(node).for_each(|inst| self.add_instruction(graph, inst));
        if self.looks_for_casts && casts_pointer_as_vector(graph, node) {
            self.features |= feature::POINTER_AS_VECTOR;
        }
        let is_entry = graph.op(node) == Op::EntryPoint;
        for note in graph.notes(node) {
            let counts = match note.op() {
                Op::ExecutionMode | Op::ExecutionModeId => is_entry,
                Op::SamplerImageAddressingModeNV | Op::ExtInstWithForwardRefsKHR => true,
                _ => note.decoration().is_some() && keeps_decoration(note),
            };
            if counts {
                self.add_instruction(graph, note);
            }
        }
    }

    #[inline]
    pub fn add_instruction(&mut self, graph: &Graph, inst: Inst<'_>) {
        let op = inst.op();
        let seen = match self.opcodes.get(usize::from(op.0)) {
            None | Some(Seen::Not) => self.add_opcode(op),
            Some(&seen) => seen,
        };
        let is_plain_access =
            || matches!(op, Op::Load | Op::Store) && Shape::of(op).id_mask(inst.words).is_some();
        if seen == Seen::HasOperands && !is_plain_access() && !self.is_repeat(inst) {
            self.add_operands(graph, inst);
        }
    }

    /// Whether it is one of the instructions that kernels are full of, and another with the same
    /// enumerants came before.
    #[inline]
    fn is_repeat(&mut self, inst: Inst<'_>) -> bool {
        let of_access = |operands: &[u32]| {
            // These two have a scope, which is an id.
            let scoped = MemoryAccess::MakePointerAvailable.0 | MemoryAccess::MakePointerVisible.0;
            operands.first().copied().filter(|mask| mask & scoped == 0)
        };
        let enumerant = match inst.view() {
            View::Load(load) => of_access(load.access),
            View::Store(store) => of_access(store.access),
            View::Decorate(note)
                if note.parameters.is_empty() || note.decoration == Decoration::Alignment =>
            {
                Some(note.decoration.0)
            }
            _ => None,
        };
        enumerant.is_some_and(|enumerant| !self.repeats.insert((inst.op(), enumerant)))
    }

    #[cold]
    fn add_opcode(&mut self, op: Op) -> Seen {
        let Some(item) = op.item() else { return Seen::Done };
        self.add_item(item);
        self.features |= match item.class() {
            Class::Atomic => feature::ATOMIC,
            _ if item.capabilities().contains(&Capability::DotProduct) => feature::INTEGER_DOT,
            Class::Derivative => feature::DERIVATIVE,
            _ if matches!(op, Op::PtrEqual | Op::PtrNotEqual) => feature::VARIABLE_POINTER,
            _ if item.name().contains("ImplicitLod") || op == Op::ImageQueryLod => {
                feature::DERIVATIVE
            }
            _ if matches!(op, Op::TypeImage | Op::TypeSampler) => feature::IMAGE,
            _ if matches!(op, Op::ImageRead | Op::ImageSparseRead) => feature::IMAGE_READ,
            _ if op == Op::ImageWrite => feature::IMAGE_WRITE,
            _ => 0,
        };
        let matters = |kind: Kind| {
            matches!(kind.category(), Category::Enum | Category::Mask) || kind == Kind::IdScope
        };
        let has_operands = item.operands().iter().any(|operand| matters(operand.kind))
            || matches!(
                op,
                Op::TypeInt | Op::TypeVector | Op::ExtInst | Op::ExtInstImport | Op::SpecConstantOp
            )
            || self.is_logical && MAY_VARY_POINTERS.contains(&op);
        let (index, seen) =
            (usize::from(op.0), if has_operands { Seen::HasOperands } else { Seen::Done });
        self.opcodes.resize(self.opcodes.len().max(index + 1), Seen::Not);
        self.opcodes[index] = seen;
        seen
    }

    fn add_operands(&mut self, graph: &Graph, inst: Inst<'_>) {
        self.features |= type_features(graph, inst);
        if self.is_logical && varies_pointer(graph, inst) {
            self.features |= feature::VARIABLE_POINTER;
        }
        match inst.view() {
            _ if inst.op() == Op::ExtInstImport => self.sets.push(inst.text()),
            View::SpecConstantOp(constant) => _ = self.add_opcode(constant.operation),
            View::ExtInst(extended) => {
                let named = || ExtSet::from_name(&graph.set_name(extended));
                let set = *self.extended_sets.entry(extended.set).or_insert_with(named);
                if let Some(item) = set.and_then(|set| set.instruction(extended.number)) {
                    self.add_item(item);
                    // The enumerants of an extended set stand before any operand of another length.
                    for (operand, &word) in item.operands().iter().zip(extended.operands.0) {
                        if matches!(operand.kind.category(), Category::Enum | Category::Mask) {
                            self.add_enumerant(operand.kind, word);
                        }
                    }
                }
            }
            // Loading has checked the operands.
            _ => {
                _ = visit_operands(inst.words, &mut NoContext, |kind, at| {
                    self.add_operand(graph, kind, inst.words[at.start])
                })
            }
        }
    }

    fn add_operand(&mut self, graph: &Graph, kind: Kind, word: u32) {
        match (kind, kind.category()) {
            (Kind::IdScope, _) => {
                let scope =
                    graph.integer_operand(Id(word)).map_or(Scope::Subgroup.0, |scope| scope as u32);
                self.features |=
                    if scope == Scope::Subgroup.0 { feature::SUBGROUP_SCOPE } else { 0 };
                self.add_enumerant(Kind::Scope, scope);
            }
            (_, Category::Enum | Category::Mask) => {
                let is_point_size = kind == Kind::BuiltIn && word == BuiltIn::PointSize.0;
                self.features |= if is_point_size { feature::POINT_SIZE } else { 0 };
                let has_offsets =
                    kind == Kind::ImageOperands && word & ImageOperands::Offsets.0 != 0;
                self.features |= if has_offsets { feature::GATHER_OFFSETS } else { 0 };
                self.add_enumerant(kind, word);
            }
            _ => {}
        }
    }

    fn add_enumerant(&mut self, kind: Kind, word: u32) {
        kind.enumerants_in(word).for_each(|item| self.add_item(item));
    }

    fn add_item(&mut self, item: &'static Item) {
        let is_optional = !item.capabilities().is_empty() || item.extensions().next().is_some();
        if is_optional && self.addresses_of_items.insert(std::ptr::from_ref(item).addr()) {
            self.items.push(item);
        }
    }
}

const MAY_VARY_POINTERS: [Op; 8] = [
    Op::Select,
    Op::Phi,
    Op::ConstantNull,
    Op::Undef,
    Op::TypeFunction,
    Op::TypeStruct,
    Op::TypeArray,
    Op::TypeRuntimeArray,
];

fn casts_pointer_as_vector(graph: &Graph, node: NodeId) -> bool {
    let mut casts = graph.instructions(node).filter(|inst| inst.op() == Op::Bitcast).peekable();
    let Some(types) = casts.peek().map(|_| LocalTypes::new(graph, node)) else { return false };
    casts.any(|cast| {
        let sides = [
            graph.resolve(cast.result_type().unwrap_or_default()),
            types.of(graph, cast.first_input()),
        ];
        sides.iter().any(|&ty| graph.pointer_class(ty).is_some())
            && sides.iter().any(|&ty| graph.op(ty) == Op::TypeVector)
    })
}

fn varies_pointer(graph: &Graph, inst: Inst<'_>) -> bool {
    let class = |id| {
        graph
            .pointer_class(graph.resolve(id))
            .filter(|&class| class != StorageClass::PhysicalStorageBuffer)
    };
    match inst.view() {
        View::TypePointer(pointer) => class(pointer.pointee).is_some(),
        // What an untyped pointer leads to may be another pointer.
        View::TypeUntypedPointerKHR(_) => true,
        View::TypeFunction(function) => {
            let is_variable = |id| {
                matches!(class(id), Some(StorageClass::StorageBuffer | StorageClass::Workgroup))
            };
            class(function.returns).is_some() || function.parameters.iter().any(is_variable)
        }
        View::TypeStruct(_) | View::TypeArray(_) | View::TypeRuntimeArray(_) => {
            Ids(inst.inputs()).iter().any(|id| class(id).is_some())
        }
        _ => MAY_VARY_POINTERS.contains(&inst.op()) && inst.result_type().and_then(class).is_some(),
    }
}

fn type_features(graph: &Graph, ty: Inst<'_>) -> u32 {
    let for_pointer = |class, may_be_array: bool| {
        let is_resource = matches!(
            class,
            StorageClass::Uniform | StorageClass::UniformConstant | StorageClass::StorageBuffer
        );
        if is_resource && may_be_array { feature::DESCRIPTOR_ARRAY } else { 0 }
    };
    match ty.view() {
        View::TypeInt(int) => match int.width {
            ..=8 => feature::BITS_8,
            9..=16 => feature::INT_16 | feature::BITS_16,
            17..=32 => 0,
            33.. => feature::INT_64,
        },
        View::TypeFloat(float) => match float.width {
            ..=8 => feature::BITS_8,
            16 => feature::FLOAT_16 | feature::BITS_16,
            64 => feature::FLOAT_64,
            _ => 0,
        },
        View::TypeImage(image) if image.format == ImageFormat::Unknown && image.sampled != 1 => {
            feature::IMAGE_WITHOUT_FORMAT
        }
        View::TypeVector(vector) if vector.count > 4 => feature::LONG_VECTOR,
        View::TypePointer(pointer) => for_pointer(
            pointer.class,
            graph.array_element(graph.resolve(pointer.pointee)).is_some(),
        ),
        View::TypeUntypedPointerKHR(pointer) => for_pointer(pointer.class, true),
        _ => 0,
    }
}
