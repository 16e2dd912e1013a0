//! Integer literals as C writes them: decimal, `0x` hexadecimal, and octal after a leading zero.

use std::num::IntErrorKind;

use super::{Refusal, split_sign, strip_hex_prefix};

/// The value of `text`, sign-extended to 64 bits if the type is signed.
pub(super) fn parse(text: &str, width: u32, signed: bool) -> Result<u64, Refusal> {
    if !(1..=64).contains(&width) {
        return Err(Refusal::UnsupportedType);
    }
    let (negative, unsigned) = split_sign(text);
    let (radix, digits) = match strip_hex_prefix(unsigned) {
        Some(digits) => (16, digits),
        None if unsigned.starts_with('0') => (8, unsigned),
        None => (10, unsigned),
    };
    if digits.starts_with('+') {
        return Err(Refusal::Syntax);
    }
    let magnitude = u64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        IntErrorKind::PosOverflow => Refusal::Range,
        _ => Refusal::Syntax,
    })?;
    let spare = 64 - width;
    let all_ones = u64::MAX >> spare;
    match (signed, negative) {
        (false, false) if magnitude <= all_ones => Ok(magnitude),
        (true, true) if magnitude <= all_ones / 2 + 1 => Ok(magnitude.wrapping_neg()),
        (true, false) if magnitude <= all_ones / 2 => Ok(magnitude),
        // Hexadecimal spells out the bits, the sign bit included.
        (true, false) if radix == 16 && magnitude <= all_ones => {
            Ok(((magnitude << spare) as i64 >> spare) as u64)
        }
        _ => Err(Refusal::Range),
    }
}

/// The value of `text`, if it is an unsigned 32-bit integer.
pub(crate) fn word(text: &str) -> Option<u32> {
    parse(text, 32, false).ok().map(|value| value as u32)
}
