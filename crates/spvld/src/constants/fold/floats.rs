//! IEEE 754 arithmetic on one lane, for zeros and normal numbers. Drivers differ on the rest.
//!
//! A result is computed in 64 bits and then rounded to its width. For the basic operations that gives
//! what rounding once would, since 64 bits are more than twice as precise as 32.

use spvld_asm::NumericType;
use spvld_grammar::Op;

use crate::graph::{Type, sign_extend};

pub(super) fn decode(bits: u64, width: u32) -> Option<f64> {
    let (value, smallest) = match width {
        64 => (f64::from_bits(bits), f64::MIN_POSITIVE),
        32 => (f32::from_bits(bits as u32).into(), f32::MIN_POSITIVE.into()),
        16 => {
            let (sign, exponent, fraction) = (bits >> 15 << 63, bits >> 10 & 0x1F, bits & 0x3FF);
            let widened = if exponent == 0 {
                fraction
            } else {
                (exponent + 1023 - 15) << 52 | fraction << 42
            };
            (exponent != 0x1F).then_some((f64::from_bits(sign | widened), f64::MIN_POSITIVE))?
        }
        _ => return None,
    };
    (value == 0.0 || value.is_finite() && value.abs() >= smallest).then_some(value)
}

/// `is_exact` says that nothing was lost in computing `value`.
pub(super) fn encode(value: f64, width: u32, is_exact: bool, may_round: bool) -> Option<u64> {
    let bits = match width {
        64 => value.to_bits(),
        32 => (value as f32).to_bits().into(),
        _ => NumericType::Float { width, encoding: None }.nearest(value)?,
    };
    let rounded = decode(bits, width)?;
    (may_round || is_exact && rounded == value).then_some(bits)
}

pub(super) fn of_floats(
    op: Op,
    width: u32,
    output: Type<'_>,
    bits: &[u64],
    may_round: bool,
) -> Option<u64> {
    let (a, b) = (decode(bits[0], width)?, decode(*bits.last()?, width)?);
    let exact = |value| encode(value, width, true, may_round);
    // The remainders are exact, so each is zero just if nothing was lost.
    let sum =
        |a: f64, b: f64| encode(a + b, width, (a + b) - a == b && (a + b) - b == a, may_round);
    match (op, output, bits.len()) {
        (Op::FNegate, _, 1) => exact(-a),
        (Op::IsNan | Op::IsInf, _, 1) => Some(0),
        // How a conversion rounds is the driver's choice.
        (Op::FConvert, Type::Float { width, encoding: None }, 1) => encode(a, width, true, false),
        (Op::QuantizeToF16, _, 1) => encode(a, 16, true, false).and(exact(a)),
        (Op::ConvertFToU, Type::Int { width, .. }, 1) => {
            (a > -1.0 && a < 2_f64.powi(width as i32)).then_some(a as u64)
        }
        (Op::ConvertFToS, Type::Int { width, .. }, 1) => {
            (a.abs() < 2_f64.powi(width as i32 - 1)).then_some((a as i64).cast_unsigned())
        }
        (_, _, 1 | 3..) => None,
        (Op::FAdd, ..) => sum(a, b),
        (Op::FSub, ..) => sum(a, -b),
        // Vulkan computes these as `a - b * trunc(a / b)`, which is exact only for whole numbers.
        (Op::FRem | Op::FMod, ..)
            if a >= 0.0 && b > 0.0 && a.fract() == 0.0 && b.fract() == 0.0 =>
        {
            exact(a % b)
        }
        (Op::FMul | Op::VectorTimesScalar, ..) => {
            encode(a * b, width, libm::fma(a, b, -(a * b)) == 0.0, may_round)
        }
        (Op::FDiv, ..) => encode(a / b, width, libm::fma(a / b, b, -a) == 0.0, may_round),
        (Op::FOrdEqual | Op::FUnordEqual, ..) => Some((a == b).into()),
        (Op::FOrdNotEqual | Op::FUnordNotEqual, ..) => Some((a != b).into()),
        (Op::FOrdLessThan | Op::FUnordLessThan, ..) => Some((a < b).into()),
        (Op::FOrdLessThanEqual | Op::FUnordLessThanEqual, ..) => Some((a <= b).into()),
        (Op::FOrdGreaterThan | Op::FUnordGreaterThan, ..) => Some((a > b).into()),
        (Op::FOrdGreaterThanEqual | Op::FUnordGreaterThanEqual, ..) => Some((a >= b).into()),
        _ => None,
    }
}

pub(super) fn of_integer(op: Op, from: u32, to: u32, bits: &[u64], may_round: bool) -> Option<u64> {
    let value = match (op, bits) {
        (Op::ConvertUToF, &[bits]) => i64::try_from(bits).ok()?,
        (Op::ConvertSToF, &[bits]) => sign_extend(bits, from),
        _ => return None,
    };
    (value.unsigned_abs() < 1 << f64::MANTISSA_DIGITS)
        .then(|| encode(value as f64, to, true, may_round))?
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fold(op: Op, a: f32, b: f32, may_round: bool) -> Option<f32> {
        let bits = [a, b].map(|value| u64::from(value.to_bits()));
        of_floats(op, 32, Type::Other, &bits, may_round).map(|bits| f32::from_bits(bits as u32))
    }

    #[test]
    fn a_result_is_rounded_at_its_own_width_or_not_at_all() {
        assert_eq!(fold(Op::FAdd, 16_777_216.0, 1.0, true), Some(16_777_216.0));
        assert_eq!(fold(Op::FAdd, 16_777_216.0, 1.0, false), None);
        assert_eq!(fold(Op::FAdd, 1.0, 1e-30, false), None);
        assert_eq!(fold(Op::FDiv, 1.0, 4.0, false), Some(0.25));
        // 2048 + 1 in halves.
        assert_eq!(of_floats(Op::FAdd, 16, Type::Other, &[0x6800, 0x3C00], true), Some(0x6800));
    }

    #[test]
    fn what_drivers_differ_on_is_left_to_them() {
        assert_eq!(fold(Op::FDiv, 1.0, 0.0, true), None);
        assert_eq!(fold(Op::FMul, 1e-30, 1e-10, true), None);
        assert_eq!(fold(Op::FAdd, f32::NAN, 1.0, true), None);
        assert_eq!(decode(0x0001, 16), None);
    }
}
