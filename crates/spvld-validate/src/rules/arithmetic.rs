//! Arithmetic whose operands depend on each other.

use spvld_grammar::{Op, Version, enums::Capability as C};

use crate::{error::Verdict, module::types::*, walk::Site};

pub(super) fn select(site: &Site<'_>) -> Verdict {
    let (ty, condition) = (site.result, site.operand(3));
    let takes_composites = site.version >= Version::V1_4;
    let is_allowed = ty.is(NUMBER | BOOL | POINTER | SCALAR | VECTOR)
        || takes_composites && (ty.is(MATRIX) || ty.is(ARRAY | STRUCT))
        || site.has(C::BindlessTextureNV) && ty.is(IMAGE | SAMPLER | SAMPLED_IMAGE);
    ensure!(
        is_allowed,
        "select-type",
        "in SPIR-V {}, OpSelect cannot choose a value of {ty}",
        site.version
    );
    let count = if ty.is(VECTOR) { ty.count } else { 1 };
    let fits = condition.count == count || takes_composites && condition.is(SCALAR);
    ensure!(fits, "operand-type", "the condition must have as many components as the result");
    Ok(())
}

pub(super) fn dot(site: &Site<'_>) -> Verdict {
    if site.result.is(BFLOAT) {
        site.needs(&[C::BFloat16DotProductKHR], "a dot product of bfloat16")
    } else {
        Ok(())
    }
}

pub(super) fn matrix(site: &Site<'_>) -> Verdict {
    let (result, left, right) = (site.result, site.operand(3), site.operand(4));
    let rows = |matrix: &Type| site.inner(matrix).count;
    let fits = match site.op() {
        Op::VectorTimesMatrix => left.count == rows(right),
        Op::MatrixTimesVector => left.inner == result.id,
        Op::MatrixTimesMatrix => left.inner == result.inner && left.count == rows(right),
        Op::OuterProduct => left.id == result.inner,
        Op::Transpose => left.count == rows(result) && result.count == rows(left),
        _ => true,
    };
    ensure!(
        fits,
        "matrix-size",
        "the rows and columns of the operands and the result must fit together"
    );
    Ok(())
}

/// The instructions that give a low and a high part.
pub(super) fn pair(site: &Site<'_>) -> Verdict {
    let half = site.operand(3);
    ensure!(
        site.members(site.result) == [half.id; 2],
        "result-type",
        "the result must be a struct of two {half}"
    );
    Ok(())
}

pub(super) fn bit_field(site: &Site<'_>) -> Verdict {
    let is_allowed =
        site.operand(3).is(W32) || !site.is_vulkan || site.options.allow_any_bitwise_width;
    ensure!(
        is_allowed,
        "bit-field-width" / 10824,
        "without the feature maintenance9, the base must have 32 bits"
    );
    Ok(())
}

pub(super) fn integer_dot(site: &Site<'_>) -> Verdict {
    let (op, left, right) = (site.op(), site.operand(3), site.operand(4));
    if left.is(SCALAR) {
        let has_format = site.len() == if op >= Op::SDotAccSat { 7 } else { 6 };
        ensure!(
            left.is(W32) && has_format,
            "operand-type",
            "scalar operands must have 32 bits, and a packed format"
        );
        return site.needs(&[C::DotProductInput4x8BitPacked], "a dot product of packed vectors");
    }
    ensure!(
        site.result.width >= left.width,
        "result-type",
        "the result must be as wide as the components"
    );
    let has_signs = match op {
        Op::UDot | Op::UDotAccSat => left.is(UINT) && right.is(UINT),
        Op::SUDot | Op::SUDotAccSat => right.is(UINT),
        _ => true,
    };
    ensure!(has_signs, "operand-type", "an operand that {op} takes as unsigned must be unsigned");
    let capabilities = [C::DotProductInputAll, C::DotProductInput4x8Bit];
    site.needs(
        &capabilities[..if left.is(V4 | W8) { 2 } else { 1 }],
        "a dot product of these vectors",
    )
}

pub(super) fn mixed_dot(site: &Site<'_>) -> Verdict {
    let capability = match site.op() {
        Op::FDot4MixAcc32VALVE => return Ok(()),
        _ if site.operand(3).is(BFLOAT) => C::DotProductBFloat16AccVALVE,
        Op::FDot2MixAcc32VALVE => C::DotProductFloat16AccFloat32VALVE,
        _ => C::DotProductFloat16AccFloat16VALVE,
    };
    site.needs(&[capability], "a dot product of these vectors")
}
