//! A number as a sign, an integer and a power of two, and its hexadecimal spelling.

use std::fmt;

use super::{split_sign, strip_hex_prefix};

/// `significand * 2^scale`. No value is special: a NaN is a number past a format's largest.
#[derive(Clone, Copy, Debug)]
pub(super) struct HexFloat {
    pub negative: bool,
    pub significand: u64,
    pub scale: i64,
}

impl HexFloat {
    /// Reads a literal such as `-0x1.8p+3`. Digits past the first 60 bits are dropped.
    pub fn parse(text: &str) -> Option<Self> {
        /// Beyond the range of any format, and beyond what the digits of a text can make up for.
        const HUGE: i64 = 1 << 48;
        let (negative, text) = split_sign(text);
        let (digits, exponent) = strip_hex_prefix(text)?.split_once(['p', 'P'])?;
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let (shrinks, exponent) = split_sign(exponent);
        if exponent.is_empty() || !exponent.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        let exponent = exponent.parse().unwrap_or(HUGE).min(HUGE);
        let mut scale = if shrinks { -exponent } else { exponent } - 4 * fraction.len() as i64;
        let mut significand = 0;
        for digit in whole.chars().chain(fraction.chars()) {
            let digit = u64::from(digit.to_digit(16)?);
            if significand >> 60 == 0 {
                significand = significand << 4 | digit;
            } else {
                scale += 4;
            }
        }
        Some(Self { negative, significand, scale })
    }

    /// The power of two of the highest bit, unless the number is zero.
    pub fn exponent(self) -> Option<i64> {
        Some(i64::from(self.significand.checked_ilog2()?) + self.scale)
    }

    /// How many whole times `2^unit` goes into the magnitude. The count must fit in 64 bits.
    pub fn in_units(self, unit: i64) -> u64 {
        match self.scale - unit {
            left @ 0..64 => self.significand << left,
            right @ -63..0 => self.significand >> -right,
            _ => 0,
        }
    }

    /// Whether the number is a multiple of `2^unit`.
    pub fn is_multiple_of(self, unit: i64) -> bool {
        self.significand == 0 || i64::from(self.significand.trailing_zeros()) + self.scale >= unit
    }
}

impl fmt::Display for HexFloat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.negative { "-" } else { "" };
        let Some(exponent) = self.exponent() else { return write!(f, "{sign}0x0p+0") };
        let fraction =
            format!("{:016x}", self.significand << self.significand.leading_zeros() << 1);
        match fraction.trim_end_matches('0') {
            "" => write!(f, "{sign}0x1p{exponent:+}"),
            fraction => write!(f, "{sign}0x1.{fraction}p{exponent:+}"),
        }
    }
}
