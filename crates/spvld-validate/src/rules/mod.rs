//! What a row of `signature` cannot say about an instruction. A rule may rely on that row, and on
//! its operands being defined.

pub(crate) mod access;
pub(crate) mod annotations;
mod arithmetic;
mod atomics;
pub(crate) mod composites;
mod constants;
mod control;
mod conversions;
pub(crate) mod cooperative;
mod debug_info;
pub(crate) mod extended;
mod graphs;
mod groups;
mod image_operands;
mod image_processing;
mod image_types;
pub(crate) mod images;
pub(crate) mod memory;
mod modes;
pub(crate) mod pointers;
mod preamble;
pub(crate) mod scopes;
mod stages;
mod tensors;
mod types;
pub(crate) mod variables;

use foldhash::{HashMap, HashSet};
use spvld_grammar::Op;

use crate::{error::Verdict, flow::Flow, module::sections, walk::Site};

/// What rules remember of earlier instructions.
#[derive(Default)]
pub(crate) struct Seen<'a> {
    /// The opcode and the operands of each declaration that may stand only once.
    declarations: HashSet<(Op, &'a [u32])>,
    /// The parameters that the current function has had.
    parameters: usize,
    /// For each `DebugSource` with a text, the length of each line.
    line_lengths: HashMap<u32, Vec<u32>>,
    graph: graphs::Progress,
}

impl Seen<'_> {
    pub fn new() -> Self {
        // A usual shader then needs no second allocation.
        let declarations = HashSet::with_capacity_and_hasher(28, Default::default());
        Self { declarations, ..Self::default() }
    }
}

#[inline(always)]
pub(crate) fn check<'a>(site: &Site<'a>, flow: &mut Flow, seen: &mut Seen<'a>) -> Verdict {
    match site.op() {
        Op::Load => memory::load(site),
        Op::Store => memory::store(site),
        Op::AccessChain | Op::InBoundsAccessChain => access::chain(site),
        Op::CompositeExtract if site.block != 0 => composites::extract(site),
        Op::CompositeConstruct => composites::construct(site),
        Op::Phi => control::phi(site).and_then(|()| flow.check_phi(site)),
        Op::Label | Op::Branch | Op::Name => Ok(()),
        Op::FNegate | Op::FAdd | Op::FSub | Op::FMul | Op::FDiv | Op::VectorTimesScalar => Ok(()),
        Op::IAdd | Op::ISub | Op::IMul => Ok(()),
        // Comparisons, shifts and logic have only their rows.
        Op(170..=200) => Ok(()),
        _ => check_others(site, seen),
    }
}

#[inline(never)]
fn check_others<'a>(site: &Site<'a>, seen: &mut Seen<'a>) -> Verdict {
    match site.op() {
        Op::Capability => preamble::capability(site),
        Op::Extension => preamble::extension(site),
        Op::ExtInstImport => preamble::import(site),
        Op::MemoryModel => preamble::memory_model(site),
        Op::SamplerImageAddressingModeNV => preamble::handle_width(site, seen),
        Op::Line | Op::Source | Op::MemberName => preamble::debug(site),
        Op::ExecutionMode | Op::ExecutionModeId => modes::check(site),
        Op::Decorate | Op::DecorateId | Op::DecorateString => annotations::on_id(site),
        Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT => {
            annotations::on_member(site)
        }
        Op::GroupDecorate | Op::GroupMemberDecorate => annotations::from_group(site),
        Op::ExtInst | Op::ExtInstWithForwardRefsKHR => extended::check(site, seen),

        Op::Constant | Op::SpecConstant => constants::number(site),
        Op::ConstantComposite | Op::SpecConstantComposite => constants::composite(site),
        Op::ConstantCompositeReplicateEXT | Op::SpecConstantCompositeReplicateEXT => {
            constants::replicated(site)
        }
        Op::ConstantNull => constants::null(site),
        Op::ConstantDataKHR | Op::SpecConstantDataKHR => constants::data(site),
        Op::SpecConstantOp => constants::operation(site),
        Op::Undef => constants::undefined(site),
        Op::Variable | Op::UntypedVariableKHR => variables::check(site),

        Op::Function => control::function(site, seen),
        Op::FunctionParameter => control::parameter(site, seen),

        Op::FunctionCall => control::call(site),
        Op::SelectionMerge | Op::LoopMerge => control::merge(site),
        Op::BranchConditional | Op::Switch => control::branch(site),
        Op::Return | Op::ReturnValue => control::leave(site),
        Op::AbortKHR => composites::abort(site),

        Op::CopyMemory | Op::CopyMemorySized => memory::copy(site),
        Op::PredicatedLoadINTEL | Op::PredicatedStoreINTEL => memory::predicated(site),
        Op::ArrayLength | Op::UntypedArrayLengthKHR => access::array_length(site),
        Op::RawAccessChainNV => access::raw_chain(site),
        Op::PtrEqual | Op::PtrNotEqual | Op::PtrDiff => pointers::comparison(site),
        Op::AtomicFlagTestAndSet | Op::AtomicFlagClear | Op(227..=242) => atomics::check(site),
        Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT => atomics::check(site),
        Op::ControlBarrier | Op::MemoryBarrier | Op::MemoryNamedBarrier => scopes::barrier(site),
        Op::ControlBarrierArriveEXT | Op::ControlBarrierWaitEXT => scopes::barrier(site),
        Op::ReadClockKHR => scopes::clock(site),

        Op::ImageTexelPointer | Op::UntypedImageTexelPointerEXT => images::texel_pointer(site),
        Op(86..=107 | 305..=315) | Op::ImageSparseRead | Op::ColorAttachmentReadEXT => {
            images::check(site)
        }
        Op::ImageSampleWeightedQCOM
        | Op::ImageBlockMatchSSDQCOM
        | Op::ImageBlockMatchSADQCOM
        | Op(4500..=4503) => image_processing::check(site),
        Op::GroupAsyncCopy => groups::copy(site),
        Op(274..=288) => groups::pipe(site),
        Op(333..=366) | Op::GroupNonUniformRotateKHR => groups::non_uniform(site),
        Op::CompositeExtract if site.function.id == 0 => {
            graphs::check(site, seen).and_then(|()| composites::extract(site))
        }
        Op::GraphConstantARM | Op(4182..=4186) => graphs::check(site, seen),
        Op::TensorReadARM | Op::TensorWriteARM | Op::TensorQuerySizeARM => tensors::access(site),
        Op(5373..=5379) | Op::TensorViewSetClipNV | Op::TensorLayoutSetBlockSizeNV => {
            tensors::addressing(site)
        }
        Op::TypeForwardPointer => types::forward_pointer(site, seen),
        op if site.function.id == 0 && sections::is_type(op) => types::check(site, seen),
        _ => computation(site).and_then(|()| stages::check(site)),
    }
}

/// The instructions that only compute, which a specialization constant may also hold.
pub(crate) fn computation(site: &Site<'_>) -> Verdict {
    match site.op() {
        Op::Select => arithmetic::select(site),
        Op::Dot => arithmetic::dot(site),
        Op::VectorTimesMatrix
        | Op::MatrixTimesVector
        | Op::MatrixTimesMatrix
        | Op::OuterProduct
        | Op::Transpose
        | Op::MatrixTimesScalar => arithmetic::matrix(site),
        Op::IAddCarry | Op::ISubBorrow | Op::UMulExtended | Op::SMulExtended => {
            arithmetic::pair(site)
        }
        Op(201..=205) => arithmetic::bit_field(site),
        Op(4450..=4455) => arithmetic::integer_dot(site),
        Op::FDot2MixAcc32VALVE | Op::FDot2MixAcc16VALVE | Op::FDot4MixAcc32VALVE => {
            arithmetic::mixed_dot(site)
        }
        Op(109..=115) => conversions::number(site),
        Op::ConvertPtrToU | Op::ConvertUToPtr => conversions::address(site),
        Op::PtrCastToGeneric | Op::GenericCastToPtr | Op::GenericCastToPtrExplicit => {
            conversions::generic(site)
        }
        Op::Bitcast => conversions::bitcast(site),
        Op::BitcastExtractEXT => conversions::extract(site),
        Op::CompositeExtract => composites::extract(site),
        Op::CompositeInsert => composites::insert(site),
        Op::CompositeConstructReplicateEXT => composites::replicate(site),
        Op::VectorShuffle => composites::shuffle(site),
        Op::CopyLogical => composites::copy_logical(site),
        Op::AccessChain
        | Op::InBoundsAccessChain
        | Op::PtrAccessChain
        | Op::InBoundsPtrAccessChain => access::chain(site),
        Op::UntypedAccessChainKHR
        | Op::UntypedInBoundsAccessChainKHR
        | Op::UntypedPtrAccessChainKHR
        | Op::UntypedInBoundsPtrAccessChainKHR => access::chain(site),
        Op(4096..) => cooperative::check(site),
        _ => Ok(()),
    }
}
