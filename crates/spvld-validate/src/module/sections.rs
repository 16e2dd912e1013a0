//! Where in a module each instruction may stand.

use spvld_grammar::{Class, Op};

/// The parts of a module, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    HandleWidth,
    EntryPoints,
    Modes,
    Sources,
    Names,
    Processes,
    Annotations,
    Globals,
    Functions,
    Graphs,
}

impl Section {
    /// The first section that may hold `op`.
    #[inline]
    pub fn of(op: Op) -> Self {
        match op {
            // Most types, and the constants
            Op(19..=39 | 41..=52) | Op::Variable => Self::Globals,
            Op::Capability | Op::ConditionalCapabilityINTEL => Self::Capabilities,
            Op::Extension | Op::ConditionalExtensionINTEL => Self::Extensions,
            Op::ExtInstImport => Self::Imports,
            Op::MemoryModel => Self::MemoryModel,
            Op::SamplerImageAddressingModeNV => Self::HandleWidth,
            Op::EntryPoint | Op::ConditionalEntryPointINTEL => Self::EntryPoints,
            Op::ExecutionMode | Op::ExecutionModeId => Self::Modes,
            Op::String | Op::Source | Op::SourceContinued | Op::SourceExtension => Self::Sources,
            Op::Name | Op::MemberName => Self::Names,
            Op::ModuleProcessed => Self::Processes,
            Op::AliasDomainDeclINTEL
            | Op::AliasScopeDeclINTEL
            | Op::AliasScopeListDeclINTEL
            | Op::Decorate
            | Op::MemberDecorate
            | Op::DecorationGroup
            | Op::GroupDecorate
            | Op::GroupMemberDecorate
            | Op::DecorateId
            | Op::DecorateString
            | Op::MemberDecorateString
            | Op::MemberDecorateIdEXT => Self::Annotations,
            Op::GraphEntryPointARM
            | Op::GraphARM
            | Op::GraphInputARM
            | Op::GraphSetOutputARM
            | Op::GraphEndARM => Self::Graphs,
            _ if is_global_or_local(op) || is_type(op) || is_constant(op) => Self::Globals,
            Op::TypeStructContinuedINTEL
            | Op::GraphConstantARM
            | Op::AsmTargetINTEL
            | Op::AsmINTEL => Self::Globals,
            _ => Self::Functions,
        }
    }
}

/// Whether `op` may stand among the globals as well as in a function.
#[inline]
pub(crate) fn is_global_or_local(op: Op) -> bool {
    matches!(
        op,
        Op::Variable
            | Op::UntypedVariableKHR
            | Op::Undef
            | Op::PoisonKHR
            | Op::ConstantPipeStorage
            | Op::Line
            | Op::NoLine
            | Op::ExtInst
            | Op::ExtInstWithForwardRefsKHR
    )
}

/// Whether `op` defines a type. The grammar gives vendors' types no class.
#[inline]
pub(crate) fn is_type(op: Op) -> bool {
    match op {
        Op(19..=38) => true,
        Op(..=321) | Op::TypeStructContinuedINTEL => false,
        _ => op.item().is_some_and(|item| item.name().starts_with("OpType")),
    }
}

/// Whether `op` defines a constant, or goes on with one.
#[inline]
pub(crate) fn is_constant(op: Op) -> bool {
    match op {
        Op(41..=52) => true,
        Op(..=322) => false,
        _ => op.item().is_some_and(|item| {
            let name = item.name();
            item.class() == Class::Constant && op != Op::PoisonKHR
                || name.starts_with("OpConstant")
                || name.starts_with("OpSpecConstant")
        }),
    }
}

/// Whether the constant that `op` defines can be specialised.
#[inline]
pub(crate) fn is_specialisable(op: Op) -> bool {
    match op {
        Op(..=322) => op >= Op::SpecConstantTrue,
        _ => op.item().is_some_and(|item| item.name().starts_with("OpSpec")),
    }
}

#[inline]
pub(crate) fn is_terminator(op: Op) -> bool {
    matches!(
        op,
        Op::Branch
            | Op::BranchConditional
            | Op::Switch
            | Op::Kill
            | Op::Return
            | Op::ReturnValue
            | Op::Unreachable
            | Op::TerminateInvocation
            | Op::IgnoreIntersectionKHR
            | Op::TerminateRayKHR
            | Op::EmitMeshTasksEXT
            | Op::AbortKHR
    )
}
