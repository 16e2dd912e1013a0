//! What an instruction depends on and changes. Any that is not listed here is opaque.

use spvld_grammar::{ExtSet, Item, Op, debug_info};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Effect {
    /// Its result follows from its operands, and it can run anywhere.
    Pure,
    /// Likewise, but it may be undefined or costly where the code before it does not lead to it.
    Guarded,
    /// It can go if its result is unused, and is otherwise neither moved nor merged: it depends on
    /// which invocations run it together, or on memory that is not followed.
    Fixed,
    /// A store to a function's own variable, which matters only if something reads the variable.
    LocalStore,
    /// Debug information about a value, which keeps nothing alive.
    Describes,
    /// It stays, and may read and write any memory.
    Opaque,
}

impl Effect {
    /// For a load or a store, the optimiser knows better once it has found the memory.
    #[inline]
    pub fn of(op: Op) -> Self {
        let is_in = |first: Op, last: Op| (first.0..=last.0).contains(&op.0);
        match op {
            Op::UDiv
            | Op::SDiv
            | Op::UMod
            | Op::SRem
            | Op::SMod
            | Op::ConvertFToU
            | Op::ConvertFToS => Self::Guarded,
            Op::VectorExtractDynamic
            | Op::VectorInsertDynamic
            | Op::ArrayLength
            | Op::UntypedArrayLengthKHR => Self::Guarded,
            Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::PtrAccessChain
            | Op::InBoundsPtrAccessChain => Self::Guarded,
            Op::UntypedAccessChainKHR
            | Op::UntypedInBoundsAccessChainKHR
            | Op::UntypedPtrAccessChainKHR
            | Op::UntypedInBoundsPtrAccessChainKHR => Self::Guarded,
            Op::ImageSampleExplicitLod
            | Op::ImageSampleDrefExplicitLod
            | Op::ImageSampleProjExplicitLod
            | Op::ImageSampleProjDrefExplicitLod => Self::Guarded,
            Op::Image
            | Op::ImageFetch
            | Op::ImageQuerySizeLod
            | Op::ImageQuerySize
            | Op::ImageQueryLevels
            | Op::ImageQuerySamples
            | Op::ImageQueryFormat
            | Op::ImageQueryOrder => Self::Guarded,
            // It must stand in the block of its users.
            Op::SampledImage => Self::Fixed,
            Op::ImageSampleImplicitLod
            | Op::ImageSampleDrefImplicitLod
            | Op::ImageSampleProjImplicitLod
            | Op::ImageSampleProjDrefImplicitLod
            | Op::ImageQueryLod => Self::Fixed,
            // A vendor's extension gives these an implicit level.
            Op::ImageGather | Op::ImageDrefGather => Self::Fixed,
            Op::ImageSparseTexelsResident | Op::CooperativeMatrixLengthKHR => Self::Pure,
            _ if is_in(Op::ImageSparseSampleImplicitLod, Op::ImageSparseDrefGather) => Self::Fixed,
            // Only opaque operations change a ray query.
            Op::RayQueryGetIntersectionTypeKHR => Self::Fixed,
            _ if is_in(Op::RayQueryGetRayTMinKHR, Op::RayQueryGetIntersectionWorldToObjectKHR) => {
                Self::Fixed
            }
            Op::ImageTexelPointer | Op::Phi | Op::Variable | Op::FunctionParameter => Self::Fixed,
            _ if is_in(Op::DPdx, Op::FwidthCoarse)
                || is_in(Op::GroupNonUniformElect, Op::GroupNonUniformQuadSwap) =>
            {
                Self::Fixed
            }
            Op::Undef | Op::CopyLogical | Op::PtrEqual | Op::PtrNotEqual | Op::FmaKHR => Self::Pure,
            _ if is_in(Op::VectorShuffle, Op::Transpose)
                || is_in(Op::ConvertSToF, Op::SMulExtended)
                || is_in(Op::Any, Op::FUnordGreaterThanEqual)
                || is_in(Op::ShiftRightLogical, Op::BitCount)
                || is_in(Op::SDot, Op::SUDotAccSat) =>
            {
                Self::Pure
            }
            _ => Self::Opaque,
        }
    }

    pub fn of_extended(set: Option<ExtSet>, number: u32) -> Self {
        let name = set.and_then(|set| set.instruction(number)).map_or("", Item::name);
        match set {
            _ if name.is_empty() => Self::Opaque,
            Some(ExtSet::Glsl) => match name {
                "Modf" | "Frexp" => Self::Opaque,
                _ if name.starts_with("InterpolateAt") => Self::Fixed,
                _ => Self::Pure,
            },
            Some(ExtSet::OpenCl) => match name {
                "fract" | "frexp" | "lgamma_r" | "modf" | "remquo" | "sincos" | "printf"
                | "prefetch" => Self::Opaque,
                _ if name.starts_with("vload") || name.starts_with("vstore") => Self::Opaque,
                _ => Self::Guarded,
            },
            Some(set)
                if set.is_debug_info()
                    && matches!(number, debug_info::DECLARE | debug_info::VALUE) =>
            {
                Self::Describes
            }
            _ => Self::Opaque,
        }
    }

    /// Whether an equal operation that dominates it can stand for it.
    #[inline]
    pub fn is_repeatable(self) -> bool {
        self <= Self::Guarded
    }
}

/// Whether it ends a block without leading to another.
pub(super) fn leaves_function(op: Op) -> bool {
    matches!(
        op,
        Op::Return
            | Op::ReturnValue
            | Op::Kill
            | Op::Unreachable
            | Op::TerminateInvocation
            | Op::IgnoreIntersectionKHR
            | Op::TerminateRayKHR
            | Op::EmitMeshTasksEXT
            | Op::AbortKHR
    )
}
