//! Constants, and undefined values.

use spvld_grammar::{
    Inst, Op, Version,
    enums::{Capability, StorageClass},
    first_word,
};

use super::{composites, tensors};
use crate::{
    error::Verdict,
    module::{Def, types::*},
    signature,
    walk::Site,
};

fn usable_type(site: &Site<'_>) -> Verdict {
    ensure!(
        !site.result.holds(HOLDS_STORAGE_ONLY),
        "narrow-type",
        "without the capability for its 8-bit or 16-bit type, {} can only be loaded",
        site.result
    );
    Ok(())
}

pub(super) fn number(site: &Site<'_>) -> Verdict {
    let (ty, last) = (site.result, site.word(site.len() - 1));
    ensure!(
        site.len() - 3 == ty.width.div_ceil(32) as usize,
        "operand-count",
        "the value must have the words for {} bits",
        ty.width
    );
    let spare = ty.width.wrapping_neg() % 32;
    let extended = if ty.is(SINT) {
        ((last << spare).cast_signed() >> spare).cast_unsigned()
    } else {
        last << spare >> spare
    };
    ensure!(
        last == extended,
        "literal-bits",
        "the bits above a value's {} must be 0, or copies of its sign",
        ty.width
    );
    usable_type(site)
}

fn constituents(site: &Site<'_>) -> Verdict {
    let is_fixed = !site.operand_def(2).is(Def::SPECIALISABLE);
    for &id in site.inst.rest(3) {
        ensure!(
            site.is_constant_or_undef(id) || !is_fixed && site.def(id).is(Def::GLOBAL_VARIABLE),
            "constituent-constant",
            "%{id} must be a constant"
        );
        ensure!(
            !(is_fixed && site.def(id).is(Def::SPECIALISABLE)),
            "constituent-constant",
            "%{id} is a specialization constant, so the composite must be one too"
        );
    }
    usable_type(site)
}

pub(super) fn composite(site: &Site<'_>) -> Verdict {
    constituents(site)?;
    if site.result.is(TENSOR) {
        tensors::constant(site)
    } else {
        composites::one_for_each_part(site)
    }
}

pub(super) fn replicated(site: &Site<'_>) -> Verdict {
    constituents(site)?;
    composites::replicate(site)
}

pub(super) fn null(site: &Site<'_>) -> Verdict {
    let mut refused = VOID
        | IMAGE
        | SAMPLER
        | SAMPLED_IMAGE
        | RUNTIME_ARRAY
        | PIPE
        | PIPE_STORAGE
        | NAMED_BARRIER;
    refused |=
        ACCELERATION_STRUCTURE | RAY_QUERY | HIT_OBJECT | OPAQUE | OTHER | HOLDS_DEVICE_ADDRESS;
    let ty = site.result;
    let is_shapeless = ty.is(TENSOR) && site.inst_at(ty.at).words.len() < 5;
    ensure!(
        !ty.holds(refused) && !is_shapeless && ty.storage != StorageClass::PhysicalStorageBuffer,
        "result-type",
        "{ty} has no null value"
    );
    usable_type(site)
}

pub(super) fn undefined(site: &Site<'_>) -> Verdict {
    ensure!(
        !site.result.is(VOID) && site.result.op != Op::TypeFunction,
        "result-type",
        "{} has no values",
        site.result
    );
    usable_type(site)
}

pub(super) fn data(site: &Site<'_>) -> Verdict {
    let (ty, element) = (site.result, site.inner(site.result));
    ensure!(
        ty.is(ARRAY) && element.is(INT_SCALAR),
        "result-type",
        "the result must be an array of integers"
    );
    let count = site.constant(site.inst_at(ty.at).word(3));
    let words = count.map(|count| count.saturating_mul(element.width.into()).div_ceil(32));
    ensure!(
        words.is_none_or(|words| words == site.len() as u64 - 3),
        "operand-count",
        "the data must fill the array, which takes {} words",
        words.unwrap_or(0)
    );
    Ok(())
}

/// An `OpSpecConstantOp` is checked as the instruction that it holds.
pub(super) fn operation(site: &Site<'_>) -> Verdict {
    let op = Op(site.word(3) as u16);
    match op {
        Op::UConvert
            if site.version < Version::V1_4
                && !site.features.has_extension("SPV_AMD_gpu_shader_int16") =>
        {
            site.needs(&[Capability::Kernel], op)?
        }
        Op::QuantizeToF16 => site.needs(&[Capability::Shader], op)?,
        Op::SConvert
        | Op::UConvert
        | Op::FConvert
        | Op::SNegate
        | Op::IAdd
        | Op::ISub
        | Op::IMul
        | Op::UDiv
        | Op::SDiv => {}
        Op::UMod
        | Op::SRem
        | Op::SMod
        | Op::VectorShuffle
        | Op::CompositeExtract
        | Op::CompositeInsert => {}
        Op(164..=179 | 194..=200)
        | Op::CooperativeMatrixLengthKHR
        | Op::CooperativeMatrixLengthNV => {}
        Op(109..=112)
        | Op::ConvertPtrToU
        | Op::ConvertUToPtr
        | Op::GenericCastToPtr
        | Op::PtrCastToGeneric
        | Op::Bitcast
        | Op::FNegate
        | Op::FAdd
        | Op::FSub
        | Op::FMul
        | Op::FDiv
        | Op::FRem
        | Op::FMod
        | Op::AccessChain
        | Op::InBoundsAccessChain
        | Op::PtrAccessChain
        | Op::InBoundsPtrAccessChain
        | Op::UntypedAccessChainKHR
        | Op::UntypedInBoundsAccessChainKHR
        | Op::UntypedPtrAccessChainKHR
        | Op::UntypedInBoundsPtrAccessChainKHR => {
            site.needs(&[Capability::Kernel], format_args!("a specialization constant with {op}"))?
        }
        _ => fail!("constant-operation", "a specialization constant cannot hold {op}"),
    }
    let words =
        [&[first_word(op, site.len() - 1), site.word(1), site.word(2)], site.inst.rest(4)].concat();
    let inner = Site { inst: Inst { words: &words, at: site.inst.at }, ..*site };
    signature::check(&inner, signature::of_core(op), 3)?;
    super::computation(&inner)
}
