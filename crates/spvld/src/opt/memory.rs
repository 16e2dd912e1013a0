//! Who else may read or write what a pointer leads to.

use spvld_grammar::{
    Id, Op,
    enums::{Decoration, MemoryAccess, StorageClass},
};

use super::Facts;
use crate::{
    analysis::{
        changing,
        contents::{TypeContents, has_volatile_note},
    },
    format::object::AtomKind,
    graph::{Graph, NodeId, NodeMap},
    ir::Function,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Memory {
    /// Nothing changes it while an invocation runs.
    ReadOnly,
    /// `Function` and `Private`.
    Own,
    Output,
    /// Others' writes need a barrier or an atomic to be seen. A store out of bounds may be dropped,
    /// so a load cannot count on finding what was stored.
    Buffer,
    /// Each load may give a new value.
    Shared,
    /// Each access stays.
    Volatile,
}

pub(crate) struct Memories {
    of_variables: NodeMap<Memory>,
    /// Anything at all is `Volatile` or `Coherent`.
    pub has_volatile: bool,
}

/// Whether memory operands promise nothing that outlives the access.
#[inline]
pub(crate) fn is_plain(access: &[u32]) -> bool {
    let hints = MemoryAccess::Aligned.0 | MemoryAccess::Nontemporal.0;
    access.first().is_none_or(|flags| flags & !hints == 0 && access.len() <= 2)
}

impl Memories {
    pub fn new(graph: &Graph, contents: &TypeContents) -> Self {
        let has_volatile = graph.ids().any(|node| has_volatile_note(graph, node));
        let mut all = Self { of_variables: NodeMap::new(graph, Memory::Volatile), has_volatile };
        for variable in graph.of_kind(AtomKind::Variable) {
            all.of_variables[variable] = Self::classify(graph, contents, variable);
        }
        all
    }

    fn classify(graph: &Graph, contents: &TypeContents, variable: NodeId) -> Memory {
        let data = graph.data_type(variable);
        match graph.storage_class(variable) {
            // The decorations of an image are about its texels, and not its handle.
            StorageClass::UniformConstant => Memory::ReadOnly,
            _ if has_volatile_note(graph, variable) || contents.of(graph, data).has_volatile => {
                Memory::Volatile
            }
            StorageClass::Input if graph.built_in(variable).and_then(changing::cause).is_some() => {
                Memory::Buffer
            }
            StorageClass::Uniform
                if !graph.has_decoration(graph.element_type(data), Decoration::Block)
                    || graph.has_decoration(variable, Decoration::Aliased) =>
            {
                Memory::Buffer
            }
            StorageClass::Input
            | StorageClass::Uniform
            | StorageClass::PushConstant
            | StorageClass::ShaderRecordBufferKHR => Memory::ReadOnly,
            StorageClass::Private => Memory::Own,
            StorageClass::Output => Memory::Output,
            StorageClass::StorageBuffer
            | StorageClass::HitAttributeKHR
            | StorageClass::RayPayloadKHR
            | StorageClass::IncomingRayPayloadKHR => Memory::Buffer,
            _ => Memory::Shared,
        }
    }

    pub fn of_variable(&self, variable: NodeId) -> Memory {
        self.of_variables[variable]
    }
}

impl Facts {
    /// `origin` is what [`Function::origin`] gives for a pointer.
    #[inline]
    pub(super) fn memory(&self, graph: &Graph, function: &Function, origin: Id) -> Memory {
        if !origin.is_local() && graph.kind(NodeId(origin.0)) == AtomKind::Variable {
            return self.memories.of_variable(NodeId(origin.0));
        }
        let ty = function.type_of(graph, origin);
        let may_be_volatile = || {
            !origin.is_local()
                || function[origin].form.op != Op::Variable
                || self.tables.notes.meaning(function[origin].form.notes).is_volatile
                || self.contents.of(graph, graph.pointee(ty).unwrap_or_default()).has_volatile
        };
        match graph.pointer_class(ty) {
            Some(StorageClass::UniformConstant) => Memory::ReadOnly,
            _ if self.memories.has_volatile && may_be_volatile() => Memory::Volatile,
            // HLSL's front ends pass any memory as `Function`.
            _ if self.legalises
                && !(origin.is_local() && function[origin].form.op == Op::Variable) =>
            {
                Memory::Shared
            }
            Some(StorageClass::Function | StorageClass::Private) => Memory::Own,
            _ => Memory::Shared,
        }
    }
}
