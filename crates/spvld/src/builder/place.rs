//! Where in a module each instruction belongs. The build script shares this file.

use spvld_grammar::{Class, Op};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Place {
    /// At the end of the current block.
    Code,
    /// At the start of the current block.
    Phi,
    /// Just before the current block's terminator.
    Merge,
    Terminator,
    /// Among the globals, or at the start of the function if its storage class says so.
    Variable,
    /// Among the globals, once however often it is asked for.
    Interned,
    /// Among the globals, with an id of its own.
    Global,
    /// Right after the global that it continues.
    Continuation,
    /// A statement about the module or one of its ids.
    Note,
    /// It outlines a function or announces a type, and is derived.
    Outline,
}

impl Place {
    pub fn of(op: Op) -> Self {
        match op {
            Op::Phi => Self::Phi,
            Op::SelectionMerge | Op::LoopMerge | Op::LoopControlINTEL => Self::Merge,
            Op::Branch
            | Op::BranchConditional
            | Op::Switch
            | Op::Return
            | Op::ReturnValue
            | Op::Unreachable
            | Op::Kill
            | Op::TerminateInvocation
            | Op::IgnoreIntersectionKHR
            | Op::TerminateRayKHR
            | Op::EmitMeshTasksEXT
            | Op::AbortKHR
            | Op::GraphEndARM => Self::Terminator,
            Op::Variable | Op::UntypedVariableKHR => Self::Variable,
            Op::Function
            | Op::FunctionParameter
            | Op::FunctionEnd
            | Op::Label
            | Op::GraphARM
            | Op::TypeForwardPointer => Self::Outline,
            Op::String | Op::ExtInstImport | Op::Undef | Op::PoisonKHR => Self::Interned,
            Op::DecorationGroup
            | Op::ConstantPipeStorage
            | Op::GraphConstantARM
            | Op::AsmTargetINTEL
            | Op::AsmINTEL
            | Op::AliasDomainDeclINTEL
            | Op::AliasScopeDeclINTEL
            | Op::AliasScopeListDeclINTEL => Self::Global,
            Op::TypeStructContinuedINTEL
            | Op::ConstantCompositeContinuedINTEL
            | Op::SpecConstantCompositeContinuedINTEL => Self::Continuation,
            Op::Capability
            | Op::Extension
            | Op::MemoryModel
            | Op::SamplerImageAddressingModeNV
            | Op::EntryPoint
            | Op::GraphEntryPointARM
            | Op::ExecutionMode
            | Op::ExecutionModeId
            | Op::Source
            | Op::SourceContinued
            | Op::SourceExtension
            | Op::ModuleProcessed
            | Op::Name
            | Op::MemberName
            | Op::ConditionalCapabilityINTEL
            | Op::ConditionalExtensionINTEL
            | Op::ConditionalEntryPointINTEL => Self::Note,
            _ => match op.item().map(|item| (item.class(), item.name())) {
                Some((Class::Annotation, _)) => Self::Note,
                Some((_, name)) if name.starts_with("OpSpecConstant") => Self::Global,
                Some((_, name)) if name.starts_with("OpConstant") => Self::Interned,
                _ if declares_type(op) => Self::Interned,
                _ => Self::Code,
            },
        }
    }

    pub fn is_in_block(self) -> bool {
        matches!(self, Self::Code | Self::Phi | Self::Merge | Self::Terminator)
    }
}

/// The grammar files some vendors' types under other classes, so this goes by the name.
pub(super) fn declares_type(op: Op) -> bool {
    op.item().is_some_and(|item| item.name().starts_with("OpType"))
}
