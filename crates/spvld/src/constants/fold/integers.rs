//! Integer and Boolean arithmetic on one lane. Operands have zeros above their width.

use spvld_grammar::Op;

use crate::graph::{sign_extend, truncate};

pub(super) fn of_integers(op: Op, width: u32, bits: &[u64]) -> Option<u64> {
    let signed = |bits| sign_extend(bits, width);
    Some(match *bits {
        [a] => match op {
            Op::SNegate => a.wrapping_neg(),
            Op::Not => !a,
            Op::UConvert => a,
            Op::SConvert => signed(a).cast_unsigned(),
            Op::BitCount => a.count_ones().into(),
            Op::BitReverse => a.reverse_bits() >> (64 - width.clamp(1, 64)),
            _ => return None,
        },
        [a, b] => match op {
            Op::IAdd => a.wrapping_add(b),
            Op::ISub => a.wrapping_sub(b),
            Op::IMul => a.wrapping_mul(b),
            Op::UDiv => a.checked_div(b)?,
            Op::UMod => a.checked_rem(b)?,
            Op::SDiv | Op::SRem | Op::SMod => {
                divide(op, signed(a), signed(b), width)?.cast_unsigned()
            }
            Op::BitwiseAnd => a & b,
            Op::BitwiseOr => a | b,
            Op::BitwiseXor => a ^ b,
            Op::ShiftLeftLogical if b < width.into() => a << b,
            Op::ShiftRightLogical if b < width.into() => a >> b,
            Op::ShiftRightArithmetic if b < width.into() => (signed(a) >> b).cast_unsigned(),
            Op::IEqual => (a == b).into(),
            Op::INotEqual => (a != b).into(),
            Op::ULessThan => (a < b).into(),
            Op::ULessThanEqual => (a <= b).into(),
            Op::UGreaterThan => (a > b).into(),
            Op::UGreaterThanEqual => (a >= b).into(),
            Op::SLessThan => (signed(a) < signed(b)).into(),
            Op::SLessThanEqual => (signed(a) <= signed(b)).into(),
            Op::SGreaterThan => (signed(a) > signed(b)).into(),
            Op::SGreaterThanEqual => (signed(a) >= signed(b)).into(),
            _ => return None,
        },
        [a, offset, count] if count != 0 && offset.checked_add(count)? <= width.into() => {
            match op {
                Op::BitFieldUExtract => truncate(a >> offset, count as u32),
                Op::BitFieldSExtract => sign_extend(a >> offset, count as u32).cast_unsigned(),
                _ => return None,
            }
        }
        [a, inserted, offset, count]
            if op == Op::BitFieldInsert
                && count != 0
                && offset.checked_add(count)? <= width.into() =>
        {
            let mask = truncate(u64::MAX, count as u32) << offset;
            a & !mask | inserted << offset & mask
        }
        _ => return None,
    })
}

fn divide(op: Op, a: i64, b: i64, width: u32) -> Option<i64> {
    let quotient =
        a.checked_div(b).filter(|&own| sign_extend(own.cast_unsigned(), width) == own)?;
    let remainder = a % b;
    Some(match op {
        Op::SDiv => quotient,
        // It has the sign of the divisor.
        Op::SMod if remainder != 0 && (remainder < 0) != (b < 0) => remainder + b,
        _ => remainder,
    })
}

pub(super) fn of_booleans(op: Op, bits: &[u64]) -> Option<u64> {
    Some(match (op, bits) {
        (Op::LogicalNot, [a]) => a ^ 1,
        (Op::LogicalAnd, [a, b]) => a & b,
        (Op::LogicalOr, [a, b]) => a | b,
        (Op::LogicalEqual, [a, b]) => a ^ b ^ 1,
        (Op::LogicalNotEqual, [a, b]) => a ^ b,
        _ => return None,
    })
}

/// An instruction of `GLSL.std.450`.
pub(super) fn extended(name: &str, width: u32, bits: &[u64]) -> Option<u64> {
    let signed = |bits| sign_extend(bits, width);
    Some(match (name, bits) {
        ("SAbs", &[a]) => signed(a).unsigned_abs(),
        ("SSign", &[a]) => signed(a).signum().cast_unsigned(),
        ("FindILsb", &[a]) => {
            if a == 0 {
                u64::MAX
            } else {
                a.trailing_zeros().into()
            }
        }
        ("FindUMsb", &[a]) => a.checked_ilog2().map_or(u64::MAX, u64::from),
        ("FindSMsb", &[a]) => signed(a).max(!signed(a)).checked_ilog2().map_or(u64::MAX, u64::from),
        ("UMin", &[a, b]) => a.min(b),
        ("UMax", &[a, b]) => a.max(b),
        ("SMin", &[a, b]) => signed(a).min(signed(b)).cast_unsigned(),
        ("SMax", &[a, b]) => signed(a).max(signed(b)).cast_unsigned(),
        ("UClamp", &[a, low, high]) if low <= high => a.clamp(low, high),
        ("SClamp", &[a, low, high]) if signed(low) <= signed(high) => {
            signed(a).clamp(signed(low), signed(high)).cast_unsigned()
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn remainders_take_the_sign_that_their_opcode_says() {
        let minus_seven = truncate(-7_i64 as u64, 32);
        assert_eq!(of_integers(Op::SRem, 32, &[minus_seven, 3]), Some(-1_i64 as u64));
        assert_eq!(of_integers(Op::SMod, 32, &[minus_seven, 3]), Some(2));
    }

    #[test]
    fn what_is_undefined_is_not_folded() {
        assert_eq!(of_integers(Op::UDiv, 32, &[1, 0]), None);
        assert_eq!(of_integers(Op::SDiv, 8, &[0x80, 0xFF]), None);
        assert_eq!(of_integers(Op::SMod, 64, &[1 << 63, u64::MAX]), None);
        assert_eq!(of_integers(Op::ShiftLeftLogical, 16, &[1, 16]), None);
    }
}
