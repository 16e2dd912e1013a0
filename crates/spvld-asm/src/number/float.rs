//! The floating-point formats.
//!
//! As in `spirv-as`, a decimal is rounded to the nearest `f32` or `f64`, and every other narrowing
//! rounds toward zero. Infinities and NaNs are hex floats with the exponent after the largest.

use spvld_grammar::enums::FPEncoding;

use super::{Refusal, hex_float::HexFloat, split_sign, strip_hex_prefix};

#[derive(Clone, Copy, Debug)]
pub(super) enum Format {
    SignMagnitude(Layout),
    /// E8M0: an exponent and nothing else.
    PowerOfTwo,
    /// MXInt8: two's complement, in 64ths.
    FixedPoint,
}

/// A sign bit, a biased exponent and a fraction.
#[derive(Clone, Copy, Debug)]
pub(super) struct Layout {
    exponent_bits: u32,
    fraction_bits: u32,
    /// How many of the largest magnitudes are infinity or NaN.
    non_finite: u64,
}

const F32: Layout = Layout::ieee(8, 23);
const F64: Layout = Layout::ieee(11, 52);
const POWER_OF_TWO_BIAS: i64 = 127;
const FIXED_POINT_UNIT: i64 = -6;

impl Format {
    pub fn of(width: u32, encoding: Option<FPEncoding>) -> Result<Self, Refusal> {
        Ok(Self::SignMagnitude(match (width, encoding) {
            (16, None) => Layout::ieee(5, 10),
            (32, None) => F32,
            (64, None) => F64,
            (16, Some(FPEncoding::BFloat16KHR)) => Layout::ieee(8, 7),
            (8, Some(FPEncoding::Float8E5M2EXT)) => Layout::ieee(5, 2),
            (8, Some(FPEncoding::Float8E4M3EXT)) => Layout { non_finite: 1, ..Layout::ieee(4, 3) },
            (6, Some(FPEncoding::Float6E2M3EXT)) => Layout::finite(2, 3),
            (6, Some(FPEncoding::Float6E3M2EXT)) => Layout::finite(3, 2),
            (4, Some(FPEncoding::Float4E2M1EXT)) => Layout::finite(2, 1),
            (8, Some(FPEncoding::Float8UnsignedE8M0EXT)) => return Ok(Self::PowerOfTwo),
            (8, Some(FPEncoding::MXInt8EXT)) => return Ok(Self::FixedPoint),
            _ => return Err(Refusal::UnsupportedType),
        }))
    }

    pub fn parse(self, text: &str) -> Result<u64, Refusal> {
        let is_hex = strip_hex_prefix(split_sign(text).1).is_some();
        let value = match self {
            _ if is_hex => HexFloat::parse(text).ok_or(Refusal::Syntax)?,
            Self::SignMagnitude(layout) if layout.width() == 64 => decimal(text, F64)?,
            _ => decimal(text, F32)?,
        };
        let bits = match self {
            Self::SignMagnitude(layout) => layout.encode(value, is_hex),
            Self::PowerOfTwo => encode_power_of_two(value),
            Self::FixedPoint => encode_fixed_point(value),
        };
        bits.ok_or(Refusal::Range)
    }

    pub fn nearest(self, value: f64) -> Option<u64> {
        match self {
            Self::SignMagnitude(layout) => layout.nearest(value),
            Self::PowerOfTwo => encode_power_of_two(F64.decode(value.to_bits())),
            Self::FixedPoint => encode_fixed_point(F64.decode(value.to_bits())),
        }
    }

    pub fn print(self, bits: u64) -> String {
        match self {
            Self::SignMagnitude(layout) => layout.print(bits),
            Self::PowerOfTwo => {
                let scale = bits as i64 - POWER_OF_TWO_BIAS;
                HexFloat { negative: false, significand: 1, scale }.to_string()
            }
            Self::FixedPoint => {
                let count = bits as i8;
                let significand = count.unsigned_abs().into();
                HexFloat { negative: count < 0, significand, scale: FIXED_POINT_UNIT }.to_string()
            }
        }
    }
}

impl Layout {
    const fn ieee(exponent_bits: u32, fraction_bits: u32) -> Self {
        Self { exponent_bits, fraction_bits, non_finite: 1 << fraction_bits }
    }

    const fn finite(exponent_bits: u32, fraction_bits: u32) -> Self {
        Self { exponent_bits, fraction_bits, non_finite: 0 }
    }

    fn width(self) -> u32 {
        1 + self.exponent_bits + self.fraction_bits
    }

    fn sign_bit(self) -> u64 {
        1 << (self.width() - 1)
    }

    fn bias(self) -> i64 {
        (1 << (self.exponent_bits - 1)) - 1
    }

    fn is_finite(self, bits: u64) -> bool {
        bits % self.sign_bit() < self.sign_bit() - self.non_finite
    }

    fn exponent_field(self, bits: u64) -> i64 {
        ((bits % self.sign_bit()) >> self.fraction_bits) as i64
    }

    fn decode(self, bits: u64) -> HexFloat {
        let (field, one) = (self.exponent_field(bits), 1 << self.fraction_bits);
        HexFloat {
            negative: bits & self.sign_bit() != 0,
            significand: bits % one + if field == 0 { 0 } else { one },
            scale: field.max(1) - self.bias() - i64::from(self.fraction_bits),
        }
    }

    fn encode(self, value: HexFloat, may_be_non_finite: bool) -> Option<u64> {
        let sign = if value.negative { self.sign_bit() } else { 0 };
        let Some(exponent) = value.exponent() else { return Some(sign) };
        if exponent > self.bias() + 1 {
            let infinity = self.sign_bit() - (1 << self.fraction_bits);
            return (may_be_non_finite && !self.is_finite(infinity)).then_some(sign | infinity);
        }
        // The leading one of a normal number carries into the exponent's field.
        let exponent = exponent.max(1 - self.bias());
        let field_less_one = (exponent + self.bias() - 1) as u64;
        let significand = value.in_units(exponent - i64::from(self.fraction_bits));
        let bits = sign | ((field_less_one << self.fraction_bits) + significand);
        (may_be_non_finite || self.is_finite(bits)).then_some(bits)
    }

    /// Ties go to the even value. A finite number that would overflow gives `None`.
    fn nearest(self, value: f64) -> Option<u64> {
        let sign = if value.is_sign_negative() { self.sign_bit() } else { 0 };
        if !value.is_finite() {
            let infinity = self.sign_bit() - (1 << self.fraction_bits);
            let quiet = (1 << (self.fraction_bits - 1)) | (self.sign_bit() - self.non_finite);
            let bits = if value.is_nan() { quiet } else { infinity };
            return (!self.is_finite(bits)).then_some(sign | bits);
        }
        let exact = F64.decode(value.to_bits());
        let toward_zero = self.encode(exact, false)?;
        let half = self.decode(toward_zero).scale - 1;
        let is_half_or_more = exact.in_units(half) % 2 == 1;
        let rounds_up = is_half_or_more && (!exact.is_multiple_of(half) || toward_zero % 2 == 1);
        let magnitude = toward_zero - sign + u64::from(rounds_up);
        (magnitude < self.sign_bit() - self.non_finite).then_some(sign | magnitude)
    }

    fn print(self, bits: u64) -> String {
        let value = self.decode(bits);
        let is_subnormal = self.exponent_field(bits) == 0 && value.significand != 0;
        let is_ordinary = self.is_finite(bits) && !is_subnormal;
        match self.width() {
            32 if is_ordinary => significant_digits(f32::from_bits(bits as u32).into(), 9),
            64 if is_ordinary => significant_digits(f64::from_bits(bits), 17),
            // `spirv-as` misreads these when they are written as hex floats.
            ..8 if is_subnormal => {
                let magnitude = value.significand as f64 / f64::from(1 << -value.scale);
                if value.negative { -magnitude } else { magnitude }.to_string()
            }
            _ => value.to_string(),
        }
    }
}

fn encode_power_of_two(value: HexFloat) -> Option<u64> {
    let field = u8::try_from(value.exponent()? + POWER_OF_TWO_BIAS).ok()?;
    let is_nan = field == u8::MAX;
    (!value.negative && value.significand.is_power_of_two() && !is_nan).then_some(field.into())
}

fn encode_fixed_point(value: HexFloat) -> Option<u64> {
    if value.exponent() > Some(0) || !value.is_multiple_of(FIXED_POINT_UNIT) {
        return None;
    }
    let count = value.in_units(FIXED_POINT_UNIT) as u8;
    Some(if value.negative { count.wrapping_neg() } else { count }.into())
}

/// The number nearest to `text` in `layout`, which is [`F32`] or [`F64`].
fn decimal(text: &str, layout: Layout) -> Result<HexFloat, Refusal> {
    // Rust would also read `inf` and `nan`.
    if !split_sign(text).1.starts_with(|c: char| c.is_ascii_digit() || c == '.') {
        return Err(Refusal::Syntax);
    }
    let bits = match layout.width() {
        64 => text.parse().map(f64::to_bits),
        _ => text.parse().map(|value: f32| value.to_bits().into()),
    };
    let bits = bits.map_err(|_| Refusal::Syntax)?;
    if layout.is_finite(bits) { Ok(layout.decode(bits)) } else { Err(Refusal::Range) }
}

/// What C prints for `%.{digits}g`.
fn significant_digits(value: f64, digits: i32) -> String {
    fn trim(number: &str) -> &str {
        if number.contains('.') {
            number.trim_end_matches('0').trim_end_matches('.')
        } else {
            number
        }
    }
    let scientific = format!("{value:.*e}", digits as usize - 1);
    let (mantissa, exponent) = scientific.split_once('e').expect("the value is finite");
    let exponent: i32 = exponent.parse().expect("an exponent is an integer");
    if (-4..digits).contains(&exponent) {
        trim(&format!("{value:.*}", (digits - 1 - exponent) as usize)).to_owned()
    } else {
        format!("{}e{exponent:+03}", trim(mantissa))
    }
}
