//! Questions about a node's type, decorations and name.

use spvld_grammar::{
    ExtSet, Op,
    enums::{BuiltIn, Capability, Decoration, ExecutionModel, LinkageType, StorageClass},
    string,
};

use super::{Graph, NodeId, Topics};
use crate::{
    object::{Id, Kind},
    words::Inst,
};

/// Types nest at most 255 deep in valid SPIR-V. Walks that follow one path stop here.
pub(crate) const DEEPEST_TYPE: usize = 256;

impl Inst<'_> {
    /// Whether it decorates a whole id.
    #[inline]
    pub fn decorates_id(self) -> bool {
        matches!(self.op(), Op::Decorate | Op::DecorateId | Op::DecorateString)
    }

    /// Whether it decorates a member of a struct.
    #[inline]
    pub fn decorates_member(self) -> bool {
        matches!(self.op(), Op::MemberDecorate | Op::MemberDecorateIdEXT | Op::MemberDecorateString)
    }

    /// The decoration that it gives, to an id or to a member.
    #[inline]
    pub fn decoration(self) -> Option<Decoration> {
        let position =
            if self.decorates_id() { 2 } else { self.decorates_member().then_some(3)? };
        Some(Decoration(self.word(position)))
    }
}

impl Graph {
    /// The decorations of the node's own result.
    pub fn decorations(&self, node: NodeId) -> impl Iterator<Item = Inst<'_>> {
        self.notes_on(node, Topics::DECORATIONS)
            .filter(|note| note.decorates_id() && Id(note.word(1)) == Id::OWN)
    }

    pub fn decoration(&self, node: NodeId, decoration: Decoration) -> Option<Inst<'_>> {
        self.decorations(node).find(|note| note.word(2) == decoration.0)
    }

    pub fn has_decoration(&self, node: NodeId, decoration: Decoration) -> bool {
        self.decoration(node, decoration).is_some()
    }

    /// The first parameter of the decoration.
    pub fn decoration_value(&self, node: NodeId, decoration: Decoration) -> Option<u32> {
        self.decoration(node, decoration).map(|note| note.word(3))
    }

    pub fn built_in(&self, node: NodeId) -> Option<BuiltIn> {
        self.decoration_value(node, Decoration::BuiltIn).map(BuiltIn)
    }

    /// The name and the type of its `LinkageAttributes`.
    pub fn linkage(&self, node: NodeId) -> Option<(String, LinkageType)> {
        let note = self.decoration(node, Decoration::LinkageAttributes)?;
        let name = note.string_words(3);
        Some((string::decode(name), LinkageType(note.word(3 + name.len()))))
    }

    /// Its `OpName`, unless that is empty.
    pub fn name(&self, node: NodeId) -> Option<String> {
        let mut names = self.notes(node).filter(|n| n.op() == Op::Name && Id(n.word(1)) == Id::OWN);
        names.next().map(|note| note.string(2)).filter(|name| !name.is_empty())
    }

    pub fn op(&self, node: NodeId) -> Op {
        self.first(node).op()
    }

    /// The type of a variable or constant, or the function type of a function.
    pub fn type_of(&self, node: NodeId) -> NodeId {
        let first = self.first(node);
        self.resolve(first.word(if first.op() == Op::Function { 4 } else { 1 }))
    }

    /// The storage class of a pointer type.
    pub fn pointer_class(&self, ty: NodeId) -> Option<StorageClass> {
        let ty = self.first(ty);
        matches!(ty.op(), Op::TypePointer | Op::TypeUntypedPointerKHR)
            .then(|| StorageClass(ty.word(2)))
    }

    /// What a typed pointer points to.
    pub fn pointee(&self, ty: NodeId) -> Option<NodeId> {
        let ty = self.first(ty);
        (ty.op() == Op::TypePointer).then(|| self.resolve(ty.word(3)))
    }

    pub fn storage_class(&self, variable: NodeId) -> StorageClass {
        StorageClass(self.first(variable).word(3))
    }

    /// The type of what a variable holds.
    pub fn data_type(&self, variable: NodeId) -> NodeId {
        let untyped = || self.resolve(self.first(variable).word(4));
        self.pointee(self.type_of(variable)).unwrap_or_else(untyped)
    }

    /// `ty` without any arrays around it.
    pub fn element_type(&self, ty: NodeId) -> NodeId {
        self.innermost(ty, |op| matches!(op, Op::TypeArray | Op::TypeRuntimeArray))
    }

    /// `ty` without any arrays, matrices and vectors around it.
    pub fn scalar_type(&self, ty: NodeId) -> NodeId {
        self.innermost(self.element_type(ty), |op| matches!(op, Op::TypeMatrix | Op::TypeVector))
    }

    fn innermost(&self, mut ty: NodeId, is_wrapper: impl Fn(Op) -> bool) -> NodeId {
        for _ in 0..DEEPEST_TYPE {
            if !is_wrapper(self.op(ty)) {
                break;
            }
            ty = self.resolve(self.first(ty).word(2));
        }
        ty
    }

    /// The members of a struct, or the result and parameters of a function type.
    pub fn members(&self, ty: NodeId) -> Vec<NodeId> {
        let part = |inst: Inst<'_>| {
            let skipped = if inst.op() == Op::TypeStructContinuedINTEL { 1 } else { 2 };
            inst.rest(skipped).iter().map(|&word| self.resolve(word)).collect::<Vec<NodeId>>()
        };
        self.instructions(ty).flat_map(part).collect()
    }

    /// The value of an integer constant that cannot be specialized.
    pub fn integer(&self, constant: NodeId) -> Option<u64> {
        let inst = self.first(constant);
        match inst.op() {
            Op::Constant => Some(u64::from(inst.word(4)) << 32 | u64::from(inst.word(3))),
            Op::ConstantNull => Some(0),
            _ => None,
        }
    }

    /// The name of an entry point.
    pub fn entry_name(&self, entry: NodeId) -> String {
        self.first(entry).string(3)
    }

    pub fn entry_model(&self, entry: NodeId) -> ExecutionModel {
        ExecutionModel(self.first(entry).word(1))
    }

    pub fn entry_function(&self, entry: NodeId) -> NodeId {
        self.resolve(self.first(entry).word(2))
    }

    /// The variables that an entry point lists.
    pub fn interface(&self, entry: NodeId) -> impl Iterator<Item = NodeId> {
        let inst = self.first(entry);
        inst.rest(3 + inst.string_words(3).len()).iter().map(|&word| self.resolve(word))
    }

    /// The execution modes of an entry point, or those that a function requires.
    pub fn modes(&self, node: NodeId) -> impl Iterator<Item = Inst<'_>> {
        self.notes_on(node, Topics::MODES)
    }

    /// The capabilities that a preamble declares.
    pub fn capabilities(&self, preamble: NodeId) -> impl Iterator<Item = Capability> {
        let declarations = self.notes(preamble).filter(|note| note.op() == Op::Capability);
        declarations.map(|note| Capability(note.word(1)))
    }

    /// Whether the node is debug information, or the import of a set of it.
    pub fn is_debug_info(&self, node: NodeId) -> bool {
        let set = || ExtSet::from_name(&self.first(node).string(2));
        match self.kind(node) {
            Kind::ExtImport => set().is_some_and(ExtSet::is_debug_info),
            kind => kind == Kind::DebugInfo,
        }
    }

    /// The name of the extended set that an `OpExtInst` belongs to.
    pub fn set_name(&self, inst: Inst<'_>) -> String {
        self.definition(inst.word(3)).string(2)
    }
}

/// The type of each id that a function can use.
pub(crate) struct LocalTypes(Vec<u32>);

impl LocalTypes {
    pub fn new(graph: &Graph, function: NodeId) -> Self {
        let mut types = vec![0; graph.node(function).ids as usize];
        for inst in graph.instructions(function).filter(|inst| inst.result_type().is_some()) {
            if let Some(ty) = types.get_mut(Id(inst.word(2)).number() as usize) {
                *ty = inst.word(1);
            }
        }
        Self(types)
    }

    pub fn set(&mut self, id: u32, ty: NodeId) {
        if let Some(slot) = self.0.get_mut(Id(id).number() as usize) {
            *slot = ty.0;
        }
    }

    pub fn of(&self, graph: &Graph, id: u32) -> NodeId {
        match Id(id).is_local() {
            true => graph.resolve(self.0.get(Id(id).number() as usize).copied().unwrap_or(0)),
            false => graph.type_of(graph.resolve(id)),
        }
    }
}
