//! The core instructions, and those of extensions other than ray tracing. What a row cannot say is
//! in `rules`.

use spvld_grammar::Op;

use super::*;
use crate::sets::classes;

// Arithmetic also works on each element of a cooperative matrix.
const EACH: Traits = SCALAR | VECTOR | COOPERATIVE;
const EACH_FLOAT: Want = a(FLOAT | EACH);
const EACH_ANY_FLOAT: Want = a(ANY_FLOAT | EACH);
const EACH_INT: Want = a(INT | EACH);
const EACH_UINT: Want = a(UINT | EACH);
const EACH_INT_ALIKE: Want = EACH_INT.same(COUNT | WIDTH);
const INTS_ALIKE: Want = INTS.same(COUNT | WIDTH);
const FLOAT_VECTOR: Want = a(FLOAT | VECTOR);
const FLOAT_MATRIX: Want = a(FLOAT | MATRIX);
const PRIMITIVES: Want = a(BOOL | INT | FLOAT | SCALAR | VECTOR);
const BALLOT: Want = a(UINT | V4 | W32);
const ONE_UINT: Want = a(UINT | SCALAR);
const A_POINTER: Want = a(POINTER | SCALAR);
const A_PIPE: Want = a(PIPE);
const RESERVATION: Want = a(RESERVE_ID);
const PACKET: Want = ANY.behind_pointer(classes!(Generic));
const SCOPE: Want = EXECUTION_SCOPE;

#[inline(always)]
#[rustfmt::skip]
pub(crate) fn of_core(op: Op) -> &'static [Want] {
    rows! { op;
        Op::ConstantTrue | Op::ConstantFalse | Op::SpecConstantTrue | Op::SpecConstantFalse => [ONE_BOOL],
        Op::Constant | Op::SpecConstant => [a(NUMBER | SCALAR)],
        Op::ConstantSampler => [a(SAMPLER)],
        Op::GraphConstantARM => [a(TENSOR)],

        Op::FNegate | Op::FAdd | Op::FSub | Op::FMul | Op::FDiv => [EACH_FLOAT, AS_RESULT, AS_RESULT],
        Op::FRem | Op::FMod | Op::FmaKHR => [FLOATS, AS_RESULT, AS_RESULT, AS_RESULT],
        Op::SNegate | Op::IAdd | Op::ISub | Op::IMul | Op::SDiv => [EACH_INT, EACH_INT_ALIKE, EACH_INT_ALIKE],
        Op::UDiv => [EACH_UINT, AS_RESULT, AS_RESULT],
        Op::UMod => [UINTS, AS_RESULT, AS_RESULT],
        Op::SRem | Op::SMod | Op::BitwiseOr | Op::BitwiseXor | Op::BitwiseAnd | Op::Not => [INTS, INTS_ALIKE, INTS_ALIKE],
        Op::ShiftRightLogical | Op::ShiftRightArithmetic | Op::ShiftLeftLogical => [INTS, INTS_ALIKE, INTS.same(COUNT)],
        Op::BitFieldInsert => [INTS, AS_RESULT, AS_RESULT, ONE_INT, ONE_INT],
        Op::BitFieldSExtract | Op::BitFieldUExtract => [INTS, AS_RESULT, ONE_INT, ONE_INT],
        Op::BitReverse => [INTS, AS_RESULT],
        Op::BitCount => [INTS, INTS.same(COUNT)],
        Op::VectorTimesScalar => [FLOAT_VECTOR, AS_RESULT, ANY.same(IS_COMPONENT)],
        Op::MatrixTimesScalar => [a(FLOAT | INT | MATRIX | COOPERATIVE), AS_RESULT, ANY.same(IS_COMPONENT)],
        Op::VectorTimesMatrix => [FLOAT_VECTOR, FLOAT_VECTOR.same(COMPONENT), FLOAT_MATRIX.same(COMPONENT | COUNT)],
        Op::MatrixTimesVector => [FLOAT_VECTOR, FLOAT_MATRIX, FLOAT_VECTOR.like(1, COMPONENT | COUNT)],
        Op::MatrixTimesMatrix => [FLOAT_MATRIX, FLOAT_MATRIX, FLOAT_MATRIX.same(COMPONENT | COUNT)],
        Op::OuterProduct => [FLOAT_MATRIX, FLOAT_VECTOR, FLOAT_VECTOR.same(COMPONENT | COUNT)],
        Op::Transpose => [a(MATRIX), a(MATRIX).same(COMPONENT)],
        Op::Dot => [a(FLOAT | BFLOAT | SCALAR), a(VECTOR).same(COMPONENT), a(VECTOR).like(1, COMPONENT | COUNT)],
        Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended => [a(STRUCT), UINTS, ANY.like(1, TYPE)],
        Op::SMulExtended => [a(STRUCT), INTS, ANY.like(1, TYPE)],
        Op::SDot | Op::SUDot => [ONE_INT, INTS, INTS.like(1, COUNT | WIDTH)],
        Op::UDot => [ONE_UINT, INTS, INTS.like(1, COUNT | WIDTH)],
        Op::SDotAccSat | Op::SUDotAccSat => [ONE_INT, INTS, INTS.like(1, COUNT | WIDTH), AS_RESULT],
        Op::UDotAccSat => [ONE_UINT, INTS, INTS.like(1, COUNT | WIDTH), AS_RESULT],
        Op::FDot2MixAcc32VALVE => [FLOAT32, a(ANY_FLOAT | V2 | W16), ANY.like(1, TYPE), AS_RESULT],
        Op::FDot2MixAcc16VALVE => [a(ANY_FLOAT | SCALAR | W16), a(V2).same(COMPONENT), ANY.like(1, TYPE), AS_RESULT],
        Op::FDot4MixAcc32VALVE => [FLOAT32, a(ANY_FLOAT | V4 | W8), a(ANY_FLOAT | V4 | W8), AS_RESULT],
        Op::DPdx | Op::DPdy | Op::Fwidth | Op::DPdxFine | Op::DPdyFine | Op::FwidthFine
        | Op::DPdxCoarse | Op::DPdyCoarse | Op::FwidthCoarse | Op::QuantizeToF16 => [a(FLOAT | SCALAR | VECTOR | W32), AS_RESULT],

        Op::Any | Op::All => [ONE_BOOL, a(BOOL | VECTOR)],
        Op::IsNan | Op::IsInf | Op::IsFinite | Op::IsNormal | Op::SignBitSet => [BOOLS, FLOATS.same(COUNT)],
        Op::LogicalEqual | Op::LogicalNotEqual | Op::LogicalOr | Op::LogicalAnd | Op::LogicalNot => [BOOLS, AS_RESULT, AS_RESULT],
        Op::Select => [ANY, BOOLS, AS_RESULT, AS_RESULT],
        Op::IEqual | Op::INotEqual | Op::UGreaterThan | Op::SGreaterThan | Op::UGreaterThanEqual
        | Op::SGreaterThanEqual | Op::ULessThan | Op::SLessThan | Op::ULessThanEqual
        | Op::SLessThanEqual => [BOOLS, INTS.same(COUNT), INTS.like(1, COUNT | WIDTH)],
        Op::FOrdEqual | Op::FUnordEqual | Op::FOrdNotEqual | Op::FUnordNotEqual | Op::FOrdLessThan
        | Op::FUnordLessThan | Op::FOrdGreaterThan | Op::FUnordGreaterThan | Op::FOrdLessThanEqual
        | Op::FUnordLessThanEqual | Op::FOrdGreaterThanEqual | Op::FUnordGreaterThanEqual
        | Op::LessOrGreater | Op::Ordered | Op::Unordered => [BOOLS, FLOATS.same(COUNT), ANY.like(1, TYPE)],

        Op::ConvertFToU => [EACH_UINT, EACH_ANY_FLOAT.same(COUNT)],
        Op::ConvertFToS => [EACH_INT, EACH_ANY_FLOAT.same(COUNT)],
        Op::ConvertSToF | Op::ConvertUToF => [EACH_ANY_FLOAT, EACH_INT.same(COUNT)],
        Op::UConvert => [EACH_UINT, EACH_INT.same(COUNT)],
        Op::SConvert => [EACH_INT, EACH_INT.same(COUNT)],
        Op::FConvert => [EACH_ANY_FLOAT, EACH_ANY_FLOAT.same(COUNT)],
        Op::SatConvertSToU | Op::SatConvertUToS => [INTS, INTS.same(COUNT)],
        Op::ConvertPtrToU => [UINTS, a(POINTER).same(COUNT)],
        Op::ConvertUToPtr => [a(POINTER), INTS.same(COUNT)],
        Op::PtrCastToGeneric | Op::GenericCastToPtr | Op::GenericCastToPtrExplicit => [a(POINTER), a(POINTER).same(COUNT)],
        Op::Bitcast => [a(NUMBER | BOOL | POINTER | EACH), a(NUMBER | BOOL | POINTER | EACH)],
        Op::BitcastExtractEXT => [NUMBERS, NUMBERS.same(COUNT), ONE_INT],

        Op::VectorExtractDynamic => [a(NUMBER | BOOL | POINTER | SCALAR), a(VECTOR).same(COMPONENT), ONE_INT],
        Op::VectorInsertDynamic => [a(VECTOR), AS_RESULT, ANY.same(IS_COMPONENT), ONE_INT],
        Op::VectorShuffle => [a(VECTOR), a(VECTOR).same(COMPONENT), a(VECTOR).same(COMPONENT)],
        Op::CompositeInsert => [ANY, ANY, AS_RESULT],
        Op::CopyObject | Op::FreezeKHR => [a(KINDS & !VOID), AS_RESULT],
        Op::PtrEqual | Op::PtrNotEqual => [ONE_BOOL, A_POINTER, A_POINTER],
        Op::PtrDiff => [ONE_INT, A_POINTER, ANY.like(1, TYPE)],
        Op::LifetimeStart | Op::LifetimeStop => [ANY.behind_pointer(classes!(Function))],
        Op::BranchConditional | Op::AssumeTrueKHR => [ONE_BOOL],
        Op::Switch => [ONE_INT],
        Op::ExpectKHR => [a(INT | BOOL | SCALAR | VECTOR), AS_RESULT, AS_RESULT],
        Op::IsHelperInvocationEXT => [ONE_BOOL],
        Op::EmitStreamVertex | Op::EndStreamPrimitive => [ONE_INT.constant()],
        Op::EmitMeshTasksEXT => [UINT32, UINT32, UINT32, ANY.behind_pointer(classes!(TaskPayloadWorkgroupEXT))],
        Op::SetMeshOutputsEXT => [UINT32, UINT32],

        Op::SampledImage => [a(SAMPLED_IMAGE), a(IMAGE), a(SAMPLER)],
        Op::Image => [a(IMAGE), a(SAMPLED_IMAGE)],
        Op::ImageQueryFormat | Op::ImageQueryOrder | Op::ImageQueryLevels | Op::ImageQuerySamples => [ONE_INT, a(IMAGE)],
        Op::ImageQuerySizeLod | Op::ImageQuerySize => [INTS, a(IMAGE), INT32],
        Op::ImageQueryLod => [a(FLOAT | V2), a(SAMPLED_IMAGE)],
        Op::ImageSparseTexelsResident => [ONE_BOOL, ONE_INT],
        Op::ColorAttachmentReadEXT => [a(INT | FLOAT | V4), a(IMAGE), INT32],
        Op::DepthAttachmentReadEXT => [FLOAT32, INT32],
        Op::StencilAttachmentReadEXT => [INT32, INT32],

        Op::NamedBarrierInitialize => [a(NAMED_BARRIER), INT32],
        Op::MemoryNamedBarrier => [a(NAMED_BARRIER)],
        Op::ControlBarrier => [SCOPE],

        Op::GroupAll | Op::GroupAny => [ONE_BOOL, ANY, ONE_BOOL],
        Op::GroupBroadcast => [PRIMITIVES, ANY, AS_RESULT],
        Op::GroupIAdd | Op::GroupUMin | Op::GroupSMin | Op::GroupUMax | Op::GroupSMax => [INTS, ANY, LITERAL, AS_RESULT],
        Op::GroupFAdd | Op::GroupFMin | Op::GroupFMax => [FLOATS, ANY, LITERAL, AS_RESULT],
        Op::GroupAsyncCopy => [a(EVENT), ANY, NUMBERS.behind_pointer(classes!(Workgroup | CrossWorkgroup)), A_POINTER, SIZE, SIZE, AS_RESULT],
        Op::GroupWaitEvents => [ANY, INT32, a(EVENT).behind_pointer(Classes::ANY)],

        Op::GroupNonUniformElect => [ONE_BOOL, SCOPE],
        Op::GroupNonUniformAll | Op::GroupNonUniformAny => [ONE_BOOL, SCOPE, ONE_BOOL],
        Op::GroupNonUniformQuadAllKHR | Op::GroupNonUniformQuadAnyKHR => [ONE_BOOL, ONE_BOOL],
        Op::GroupNonUniformAllEqual => [ONE_BOOL, SCOPE, PRIMITIVES],
        Op::GroupNonUniformBroadcast | Op::GroupNonUniformBroadcastFirst | Op::GroupNonUniformShuffle
        | Op::GroupNonUniformShuffleXor | Op::GroupNonUniformShuffleUp | Op::GroupNonUniformShuffleDown
        | Op::GroupNonUniformQuadBroadcast | Op::GroupNonUniformQuadSwap => [PRIMITIVES, SCOPE, AS_RESULT, ONE_UINT],
        Op::GroupNonUniformRotateKHR => [PRIMITIVES, SCOPE, AS_RESULT, ONE_UINT, ONE_UINT.constant()],
        Op::GroupNonUniformBallot => [a(UINT | V4), SCOPE, ONE_BOOL],
        Op::GroupNonUniformInverseBallot | Op::GroupNonUniformBallotBitExtract => [ONE_BOOL, SCOPE, BALLOT, ONE_UINT],
        Op::GroupNonUniformBallotBitCount => [ONE_UINT, SCOPE, LITERAL, BALLOT],
        Op::GroupNonUniformBallotFindLSB | Op::GroupNonUniformBallotFindMSB => [ONE_UINT, SCOPE, BALLOT],
        Op::GroupNonUniformIAdd | Op::GroupNonUniformIMul | Op::GroupNonUniformSMin | Op::GroupNonUniformSMax
        | Op::GroupNonUniformBitwiseAnd | Op::GroupNonUniformBitwiseOr
        | Op::GroupNonUniformBitwiseXor => [INTS, SCOPE, LITERAL, AS_RESULT],
        Op::GroupNonUniformUMin | Op::GroupNonUniformUMax => [UINTS, SCOPE, LITERAL, AS_RESULT],
        Op::GroupNonUniformFAdd | Op::GroupNonUniformFMul | Op::GroupNonUniformFMin
        | Op::GroupNonUniformFMax => [FLOATS, SCOPE, LITERAL, AS_RESULT],
        Op::GroupNonUniformLogicalAnd | Op::GroupNonUniformLogicalOr
        | Op::GroupNonUniformLogicalXor => [BOOLS, SCOPE, LITERAL, AS_RESULT],

        Op::ReadPipe | Op::WritePipe => [INT32, A_PIPE, PACKET, INT32, INT32],
        Op::ReservedReadPipe | Op::ReservedWritePipe => [INT32, A_PIPE, RESERVATION, INT32, PACKET, INT32, INT32],
        Op::ReserveReadPipePackets | Op::ReserveWritePipePackets => [RESERVATION, A_PIPE, INT32, INT32, INT32],
        Op::GroupReserveReadPipePackets | Op::GroupReserveWritePipePackets => [RESERVATION, ANY, A_PIPE, INT32, INT32, INT32],
        Op::CommitReadPipe | Op::CommitWritePipe => [A_PIPE, RESERVATION, INT32, INT32],
        Op::GroupCommitReadPipe | Op::GroupCommitWritePipe => [ANY, A_PIPE, RESERVATION, INT32, INT32],
        Op::IsValidReserveId => [ONE_BOOL, RESERVATION],
        Op::GetNumPipePackets | Op::GetMaxPipePackets => [INT32, A_PIPE, INT32, INT32],
        Op::CreatePipeFromPipeStorage => [A_PIPE],

        Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV => [UINT32],
        Op::CooperativeMatrixMulAddKHR | Op::CooperativeMatrixMulAddNV => [a(COOPERATIVE), a(COOPERATIVE), a(COOPERATIVE), a(COOPERATIVE)],
        Op::CooperativeMatrixConvertUseEXT | Op::CooperativeMatrixTransposeNV => [a(COOPERATIVE), a(COOPERATIVE)],
        Op::CooperativeMatrixReduceEXT => [a(COOPERATIVE), a(COOPERATIVE).same(COMPONENT)],
        Op::CooperativeMatrixPerElementOpEXT => [a(COOPERATIVE), AS_RESULT],
        Op::CooperativeMatrixGetCoordinateEXT => [a(INT | V2 | W32), a(COOPERATIVE), INT32],
        Op::CooperativeMatrixLoadTensorNV => [a(COOPERATIVE), A_POINTER, AS_RESULT, a(TENSOR_LAYOUT)],
        Op::CooperativeMatrixStoreTensorNV => [A_POINTER, a(COOPERATIVE), a(TENSOR_LAYOUT)],
        Op::CooperativeVectorLoadNV => [a(VECTOR), A_POINTER, OFFSET],
        Op::CooperativeVectorStoreNV | Op::CooperativeVectorReduceSumAccumulateNV => [A_POINTER, OFFSET, a(VECTOR)],
        Op::CooperativeVectorOuterProductAccumulateNV => [A_POINTER, OFFSET, a(VECTOR), a(VECTOR).like(3, COMPONENT), CODE, CODE, INT32],
        Op::CooperativeVectorMatrixMulNV => [a(VECTOR), a(VECTOR), CODE, A_POINTER, OFFSET, CODE, CODE, CODE, CODE, ONE_BOOL.constant()],
        Op::CooperativeVectorMatrixMulAddNV => [a(VECTOR), a(VECTOR), CODE, A_POINTER, OFFSET, CODE, A_POINTER, OFFSET, CODE, CODE, CODE, CODE, ONE_BOOL.constant()],
        Op::CreateTensorLayoutNV => [a(TENSOR_LAYOUT)],
        Op::CreateTensorViewNV => [a(TENSOR_VIEW)],
        Op::TensorLayoutSetDimensionNV | Op::TensorLayoutSetStrideNV | Op::TensorLayoutSliceNV
        | Op::TensorLayoutSetClampValueNV | Op::TensorLayoutSetBlockSizeNV => [a(TENSOR_LAYOUT), AS_RESULT],
        Op::TensorViewSetDimensionNV | Op::TensorViewSetStrideNV | Op::TensorViewSetClipNV => [a(TENSOR_VIEW), AS_RESULT],
        Op::TensorReadARM => [ANY, a(TENSOR), a(ARRAY)],
        Op::TensorWriteARM => [a(TENSOR), a(ARRAY)],
        Op::TensorQuerySizeARM => [ONE_INT, a(TENSOR), ONE_INT.constant()],
        Op::PredicatedLoadINTEL => [NUMBERS, AS_RESULT.behind_pointer(Classes::ANY), ONE_BOOL, AS_RESULT],
        Op::PredicatedStoreINTEL => [ANY.like(2, TYPE).behind_pointer(Classes::ANY), NUMBERS, ONE_BOOL],
        Op::RawAccessChainNV => [A_POINTER, A_POINTER, ONE_INT, INT32, INT32],
    }
}

/// A constant that stands for a size or an enumerant.
const CODE: Want = INT32.constant();
const OFFSET: Want = a(INT | SCALAR | W32 | W64);
