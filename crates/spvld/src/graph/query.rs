//! Questions about a node's decorations, name and operands.

use spvld_grammar::{
    ExtSet, Id, Inst, Op, View,
    enums::{
        BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, LinkageType, StorageClass,
    },
    string,
    view::{self, Annotation},
};

use super::{Graph, NodeId, Topics, Type};
use crate::format::object::{AtomKind, KEEP};

/// The name in a `LinkageAttributes`, found without a search for its end: only the type follows it.
#[inline]
pub(super) fn name_in_linkage(note: Inst<'_>) -> Option<&[u32]> {
    view::Decorate::of(note)?.parameters.split_last().map(|(_, name)| name)
}

impl Graph {
    /// The decorations of the node's own result.
    #[inline]
    pub fn decorations(&self, node: NodeId) -> impl Iterator<Item = Annotation<'_>> {
        self.annotations(node).filter(|note| note.member.is_none() && note.target == Id::OWN)
    }

    /// Those of its members and of the ids inside it too.
    #[inline]
    pub fn annotations(&self, node: NodeId) -> impl Iterator<Item = Annotation<'_>> {
        self.notes_on(node, Topics::DECORATIONS).filter_map(Annotation::of)
    }

    #[inline]
    pub fn decoration(&self, node: NodeId, decoration: Decoration) -> Option<Annotation<'_>> {
        self.decorations(node).find(|note| note.decoration == decoration)
    }

    pub fn has_decoration(&self, node: NodeId, decoration: Decoration) -> bool {
        self.decoration(node, decoration).is_some()
    }

    /// The first parameter of the decoration.
    pub fn decoration_value(&self, node: NodeId, decoration: Decoration) -> Option<u32> {
        self.decoration(node, decoration)?.value()
    }

    /// Each member of a struct that has the decoration, with its first parameter.
    pub fn member_values(
        &self,
        ty: NodeId,
        decoration: Decoration,
    ) -> impl Iterator<Item = (u32, u32)> {
        let notes = self.annotations(ty).filter(move |note| note.decoration == decoration);
        notes.filter_map(|note| note.member.zip(note.value()))
    }

    /// That of a scalar specialization constant.
    #[inline]
    pub fn spec_id(&self, node: NodeId) -> Option<u32> {
        if !self.has_notes_on(node, Topics::OTHER_DECORATIONS) {
            return None;
        }
        let id = self.decoration_value(node, Decoration::SpecId)?;
        matches!(self.op(node), Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse)
            .then_some(id)
    }

    pub fn built_in(&self, node: NodeId) -> Option<BuiltIn> {
        self.decoration_value(node, Decoration::BuiltIn).map(BuiltIn)
    }

    #[inline]
    pub fn linkage_name(&self, node: NodeId) -> Option<&[u32]> {
        self.notes_on(node, Topics::LINKAGE).next().and_then(name_in_linkage)
    }

    /// Its `OpName`, as a literal string.
    #[inline]
    pub fn name_words(&self, node: NodeId) -> Option<&[u32]> {
        let mut names = self.notes_on(node, Topics::NAMES).filter_map(view::Name::of);
        names.find(|note| note.target == Id::OWN).map(|note| note.name).filter(|&name| name != [0])
    }

    /// The name and the type of its `LinkageAttributes`.
    pub fn linkage(&self, node: NodeId) -> Option<(String, LinkageType)> {
        let linkage = self.decoration(node, Decoration::LinkageAttributes)?.linkage()?;
        Some((string::decode(linkage.name), linkage.kind))
    }

    /// What stays in the output as long as the node does, though its code does not use it.
    pub fn kept(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let notes = self.notes(node).filter(|note| note.op() == KEEP);
        notes.map(|note| self.resolve(note.first_input()))
    }

    /// Its `OpName`, unless that is empty.
    pub fn name(&self, node: NodeId) -> Option<String> {
        self.name_words(node).map(string::decode)
    }

    /// The type of a variable or constant, or the function type of a function.
    #[inline]
    pub fn type_of(&self, node: NodeId) -> NodeId {
        let first = self.first(node);
        if self.op(node) == Op::Constant
            && let Some(constant) = view::Constant::of(first)
        {
            return self.resolve(constant.result_type);
        }
        let signature = view::Function::of(first).map(|function| function.signature);
        self.resolve(signature.or(first.result_type()).unwrap_or_default())
    }

    pub fn storage_class(&self, variable: NodeId) -> StorageClass {
        match self.first(variable).view() {
            View::Variable(variable) => variable.class,
            View::UntypedVariableKHR(variable) => variable.class,
            _ => StorageClass::UniformConstant,
        }
    }

    /// The type of what a variable holds.
    pub fn data_type(&self, variable: NodeId) -> NodeId {
        let untyped = || {
            let variable = view::UntypedVariableKHR::of(self.first(variable))?;
            Some(self.resolve(variable.data_type_and_initializer.get(0)?))
        };
        self.pointee(self.type_of(variable)).or_else(untyped).unwrap_or_default()
    }

    pub fn initializer(&self, variable: NodeId) -> Option<NodeId> {
        let id = match self.first(variable).view() {
            View::Variable(variable) => variable.initializer,
            View::UntypedVariableKHR(variable) => variable.data_type_and_initializer.get(1),
            _ => None,
        };
        id.map(|id| self.resolve(id))
    }

    /// The value of an integer constant that cannot be specialized.
    #[inline]
    pub fn integer(&self, constant: NodeId) -> Option<u64> {
        let inst = self.first(constant);
        match inst.op() {
            Op::Constant => view::Constant::of(inst).map(view::Constant::bits),
            Op::ConstantNull => Some(0),
            _ => None,
        }
    }

    /// The parts of a composite constant that lists them, or that repeats one in a vector.
    pub fn constituents(&self, constant: NodeId) -> Option<Vec<NodeId>> {
        match (self.first(constant).view(), self.ty(self.type_of(constant))) {
            (View::ConstantComposite(_), _) => Some(self.members(constant)),
            (
                View::ConstantCompositeReplicateEXT(own),
                Type::Vector { count: count @ ..=16, .. },
            ) => Some(vec![self.resolve(own.part); count as usize]),
            _ => None,
        }
    }

    /// As [`integer`](Self::integer), for an operand.
    pub fn integer_operand(&self, id: Id) -> Option<u64> {
        self.integer(self.resolve(id))
    }

    pub fn entry_point(&self, entry: NodeId) -> Option<view::EntryPoint<'_>> {
        view::EntryPoint::of(self.first(entry))
    }

    /// The name of an entry point or a graph's, as a literal string.
    pub fn entry_name_words(&self, entry: NodeId) -> &[u32] {
        match self.first(entry).view() {
            View::EntryPoint(entry) => entry.name(),
            View::GraphEntryPointARM(entry) => string::split(entry.name_and_interface).0,
            _ => &[],
        }
    }

    pub fn entry_name(&self, entry: NodeId) -> String {
        string::decode(self.entry_name_words(entry))
    }

    pub fn entry_model(&self, entry: NodeId) -> ExecutionModel {
        self.entry_point(entry).map_or(ExecutionModel::Vertex, |entry| entry.model)
    }

    /// The function that an entry point names, not forwarded.
    pub fn named_function(&self, entry: NodeId) -> NodeId {
        self.entry_point(entry).map_or(NodeId::NONE, |entry| self.named_by(entry.function))
    }

    pub fn entry_function(&self, entry: NodeId) -> NodeId {
        self.canon(self.named_function(entry))
    }

    /// The variables that an entry point lists.
    pub fn interface(&self, entry: NodeId) -> impl Iterator<Item = NodeId> {
        let listed = self.entry_point(entry).map(view::EntryPoint::interface).unwrap_or_default();
        listed.iter().map(|id| self.resolve(id))
    }

    /// The execution modes of an entry point, or those that a function requires.
    pub fn modes(&self, node: NodeId) -> impl Iterator<Item = view::ExecutionMode<'_>> {
        self.notes_on(node, Topics::MODES).filter_map(view::ExecutionMode::of)
    }

    pub fn has_mode(&self, node: NodeId, mode: ExecutionMode) -> bool {
        self.modes(node).any(|own| own.mode == mode)
    }

    /// The parameters of a function.
    pub fn parameters(
        &self,
        function: NodeId,
    ) -> impl Iterator<Item = view::FunctionParameter<'_>> {
        let head = self.instructions(function).take_while(|inst| inst.op() != Op::Label);
        head.filter_map(view::FunctionParameter::of)
    }

    /// The capabilities that a preamble declares.
    pub fn capabilities(&self, preamble: NodeId) -> impl Iterator<Item = Capability> {
        self.notes(preamble).filter_map(view::Capability::of).map(|note| note.capability)
    }

    /// Whether the node is debug information, or the import of a set of it.
    pub fn is_debug_info(&self, node: NodeId) -> bool {
        let set = || ExtSet::from_name(&self.first(node).text());
        match self.kind(node) {
            AtomKind::ExtImport => set().is_some_and(ExtSet::is_debug_info),
            kind => kind == AtomKind::DebugInfo,
        }
    }

    /// Whether the instruction is of a set of debug information.
    pub fn is_debug_instruction(&self, inst: Inst<'_>) -> bool {
        view::ExtInst::of(inst).is_some_and(|inst| self.is_debug_info(self.resolve(inst.set)))
    }

    /// The name of the set that an extended instruction belongs to.
    pub fn set_name(&self, inst: view::ExtInst<'_>) -> String {
        self.definition(inst.set).text()
    }
}
