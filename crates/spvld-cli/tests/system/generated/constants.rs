//! The specialization constants that every generated program has.

use fastrand::Rng;

use super::types::{BOOL, FLOAT, INT, Type, UINT};

/// From 1 to 4, so that it can bound a loop and size an array.
pub const COUNT: &str = "COUNT";
/// By `SpecId`.
pub const CONSTANTS: [(&str, Type); 6] = [
    (COUNT, UINT),
    ("MASK", UINT),
    ("BIAS", INT),
    ("GAIN", FLOAT),
    ("FAST", BOOL),
    ("EXTRA", BOOL),
];

/// The bits of each constant.
pub type Values = [u32; CONSTANTS.len()];

pub fn random_values(rng: &mut Rng) -> Values {
    CONSTANTS.map(|(name, ty)| if name == COUNT { rng.u32(1..=4) } else { random_bits(ty, rng) })
}

/// Zero, one and the ends of the range are frequent, since simplifications turn on them.
pub fn random_bits(ty: Type, rng: &mut Rng) -> u32 {
    match rng.u8(..8) {
        _ if ty == BOOL => rng.u32(..2),
        0..=2 if ty == FLOAT => f32::from(rng.i8(-1..=2)).to_bits(),
        _ if ty == FLOAT => (f32::from(rng.i8(..)) / 4.0).to_bits(),
        0 => rng.choice([u32::MAX, u32::MAX >> 1, 1 << 31, 0xffff, 31, 32]).unwrap(),
        1 => rng.u32(..),
        2 => rng.u32(1..9).wrapping_neg(),
        3 | 4 => rng.u32(..2),
        _ => rng.u32(..9),
    }
}

/// As a command line has it.
pub fn text(ty: Type, bits: u32) -> String {
    match ty {
        BOOL => (bits != 0).to_string(),
        FLOAT => format!("{:?}", f32::from_bits(bits)),
        INT => bits.cast_signed().to_string(),
        _ => bits.to_string(),
    }
}

/// As GLSL has it.
pub fn literal(ty: Type, bits: u32) -> String {
    match text(ty, bits) {
        text if ty == UINT => text + "u",
        _ if ty == INT && bits == 1 << 31 => "(-2147483647 - 1)".to_owned(),
        text if text.starts_with('-') => format!("({text})"),
        text => text,
    }
}
