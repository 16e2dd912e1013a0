//! The text that a user gives as a constant's value.

use spvld_asm::NumericType;
use spvld_grammar::Op;

use crate::{
    graph::{Graph, NodeId, Type},
    job::spec_bytes::raw_bits,
};

fn numeric_type(graph: &Graph, ty: NodeId) -> Option<NumericType> {
    NumericType::declared_by(graph.first(ty).words)
}

/// Its bits. It may be written as in C, GLSL, HLSL, Python or CMake. A kernel's integer types have no
/// signedness, so they take negative values too.
pub(super) fn parse(graph: &Graph, ty: NodeId, text: &str, is_kernel: bool) -> Option<u64> {
    if let Some((bits, count)) = raw_bits(text) {
        return match graph.op(ty) {
            // Vulkan's Booleans have four bytes, and OpenCL's one.
            Op::TypeBool => matches!(count, 8 | 32).then_some(u64::from(bits != 0)),
            _ => (graph.width(ty)? as usize == count).then_some(bits),
        };
    }
    if graph.op(ty) == Op::TypeBool {
        let is_any =
            |words: [&str; 2]| words.iter().any(|word| word.eq_ignore_ascii_case(text.trim()));
        return is_any(["true", "1"]).then_some(1).or_else(|| is_any(["false", "0"]).then_some(0));
    }
    let text = text.trim().to_ascii_lowercase();
    let digits = text.trim_start_matches(['-', '+']);
    let suffixes: &[&str] = match graph.op(ty) {
        Op::TypeInt => &["ull", "ul", "ll", "us", "u", "l"],
        _ if digits == "inf" => return infinity(graph, ty, &text[..text.len() - digits.len()]),
        _ if digits.starts_with("0x") => &[],
        _ => &["lf", "hf", "f", "h"],
    };
    let number = suffixes.iter().find_map(|suffix| text.strip_suffix(suffix)).unwrap_or(&text);
    match numeric_type(graph, ty)? {
        _ if is_ambiguous(number) => None,
        NumericType::Int { width, .. } if is_kernel && number.starts_with('-') => {
            NumericType::Int { width, signed: true }.bits_of(number)
        }
        numeric => numeric.bits_of(number),
    }
}

/// Assembly writes it with the exponent after the highest.
fn infinity(graph: &Graph, ty: NodeId, sign: &str) -> Option<u64> {
    let exponent = match graph.ty(ty) {
        Type::Float { width: 16, encoding: None } => 16,
        Type::Float { width: 32, encoding: None } => 128,
        Type::Float { width: 64, encoding: None } => 1024,
        _ => return None,
    };
    numeric_type(graph, ty)?.bits_of(&format!("{sign}0x1p+{exponent}"))
}

/// `010` is 8 in C, and 10 to a script that pads its numbers.
fn is_ambiguous(number: &str) -> bool {
    let digits = number.trim_start_matches(['-', '+']);
    digits.len() > 1 && digits.starts_with('0') && digits.bytes().all(|byte| byte.is_ascii_digit())
}

/// "a 32-bit float"
pub(super) fn type_text(graph: &Graph, ty: NodeId, is_kernel: bool) -> String {
    let text = match numeric_type(graph, ty) {
        Some(NumericType::Int { width, .. }) if is_kernel => format!("{width}-bit integer"),
        numeric => numeric.map_or("Boolean".into(), NumericType::describe),
    };
    format!("a{} {text}", if text.starts_with(['u', '8']) { "n" } else { "" })
}

/// The forms that [`parse`] takes for the type, to mend `text` with.
pub(super) fn forms(graph: &Graph, ty: NodeId, text: &str) -> &'static str {
    match graph.op(ty) {
        _ if raw_bits(text).is_some() => "give as many bytes as the type has, and 4 for a Boolean",
        Op::TypeBool => "write true, false, 1 or 0",
        Op::TypeInt => "write an integer in its range, such as 10, 10u or 0xA, without a leading 0",
        _ => "write a number such as 2, 2.5, 2.5f or 1e-3, without a leading 0",
    }
}
