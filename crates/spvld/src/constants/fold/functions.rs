//! The instructions of `GLSL.std.450` on one lane of floats.
//!
//! Those that Vulkan lets a driver approximate are computed in 64 bits and rounded once, which is within
//! its bounds. `libm` computes them, so that every host gets the same bits.

use std::f64::consts::PI;

use super::floats::{decode, encode};

pub(super) fn extended(name: &str, width: u32, bits: &[u64], may_round: bool) -> Option<u64> {
    let values: Vec<f64> = bits.iter().map(|&bits| decode(bits, width)).collect::<Option<_>>()?;
    // Which of two zeros is the lesser is the driver's choice.
    if values.iter().any(|value| *value == 0.0 && value.is_sign_negative()) {
        return None;
    }
    match (exact(name, &values), &values[..]) {
        (Some(value), _) => encode(value, width, true, false),
        (None, &[a]) if name == "Sqrt" => {
            encode(a.sqrt(), width, libm::fma(a.sqrt(), a.sqrt(), -a) == 0.0, may_round)
        }
        // A result of 64 bits would be rounded at each step.
        (None, _) => {
            encode(approximate(name, &values).filter(|_| width < 64)?, width, false, may_round)
        }
    }
}

/// Those with one right result.
fn exact(name: &str, values: &[f64]) -> Option<f64> {
    Some(match (name, values) {
        ("FAbs", &[a]) => a.abs(),
        ("FSign", &[a]) => {
            if a == 0.0 {
                0.0
            } else {
                a.signum()
            }
        }
        ("Floor", &[a]) => a.floor(),
        ("Ceil", &[a]) => a.ceil(),
        ("Trunc", &[a]) => a.trunc(),
        ("RoundEven", &[a]) => a.round_ties_even(),
        // Which way a half goes is the driver's choice.
        ("Round", &[a]) if a.fract().abs() != 0.5 => a.round(),
        ("Fract", &[a]) if a >= 0.0 => a.fract(),
        ("Step", &[edge, a]) => f64::from(u8::from(a >= edge)),
        ("FMin" | "NMin", &[a, b]) => a.min(b),
        ("FMax" | "NMax", &[a, b]) => a.max(b),
        ("FClamp" | "NClamp", &[a, low, high]) if low <= high => a.clamp(low, high),
        _ => return None,
    })
}

/// An argument outside a function's domain gives no finite number, and so is not folded.
fn approximate(name: &str, values: &[f64]) -> Option<f64> {
    Some(match (name, values) {
        ("Fract", &[a]) => a - a.floor(),
        ("Radians", &[a]) => a * (PI / 180.0),
        ("Degrees", &[a]) => a * (180.0 / PI),
        ("Sin", &[a]) => libm::sin(a),
        ("Cos", &[a]) => libm::cos(a),
        ("Tan", &[a]) => libm::tan(a),
        ("Asin", &[a]) => libm::asin(a),
        ("Acos", &[a]) => libm::acos(a),
        ("Atan", &[a]) => libm::atan(a),
        ("Sinh", &[a]) => libm::sinh(a),
        ("Cosh", &[a]) => libm::cosh(a),
        ("Tanh", &[a]) => libm::tanh(a),
        ("Asinh", &[a]) => libm::asinh(a),
        ("Acosh", &[a]) => libm::acosh(a),
        ("Atanh", &[a]) => libm::atanh(a),
        ("Atan2", &[y, x]) if y != 0.0 || x != 0.0 => libm::atan2(y, x),
        ("Pow", &[a, b]) if a > 0.0 || a == 0.0 && b > 0.0 => libm::pow(a, b),
        ("Exp", &[a]) => libm::exp(a),
        ("Exp2", &[a]) => libm::exp2(a),
        ("Log", &[a]) => libm::log(a),
        ("Log2", &[a]) => libm::log2(a),
        ("InverseSqrt", &[a]) => 1.0 / a.sqrt(),
        ("Fma", &[a, b, c]) => libm::fma(a, b, c),
        ("FMix", &[a, b, share]) => a * (1.0 - share) + b * share,
        ("SmoothStep", &[low, high, a]) if low < high => {
            let share = ((a - low) / (high - low)).clamp(0.0, 1.0);
            share * share * (3.0 - 2.0 * share)
        }
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fold(name: &str, values: &[f32], may_round: bool) -> Option<u32> {
        let bits: Vec<u64> = values.iter().map(|value| value.to_bits().into()).collect();
        extended(name, 32, &bits, may_round).map(|bits| bits as u32)
    }

    #[test]
    fn each_host_gives_the_correctly_rounded_bits() {
        assert_eq!(fold("Sin", &[1.0], true), Some(0x3F57_6AA4));
        assert_eq!(fold("Exp", &[1.0], true), Some(0x402D_F854));
        assert_eq!(fold("Pow", &[2.0, 0.5], true), Some(0x3FB5_04F3));
    }

    #[test]
    fn what_is_undefined_or_must_not_be_rounded_is_left() {
        assert_eq!(fold("Pow", &[-2.0, 2.0], true), None);
        assert_eq!(fold("Log", &[0.0], true), None);
        assert_eq!(fold("Asin", &[2.0], true), None);
        assert_eq!(fold("Round", &[2.5], true), None);
        assert_eq!(fold("Sin", &[1.0], false), None);
    }
}
