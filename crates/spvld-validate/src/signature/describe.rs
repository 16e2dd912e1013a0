//! Says in words which types were expected.

use crate::{Error, error::one_of, module::types::*, walk::Site};

const KIND_NAMES: &[(Traits, &str)] = &[
    (VOID, "void"),
    (BOOL, "Boolean"),
    (INT, "integer"),
    (UINT, "unsigned integer"),
    (SINT, "signed integer"),
    (ANY_FLOAT, "floating-point"),
    (FLOAT, "IEEE floating-point"),
    (BFLOAT, "bfloat16"),
    (FLOAT8, "8-bit floating-point"),
    (MICROSCALED, "microscaled"),
    (POINTER, "pointer"),
    (IMAGE, "image"),
    (SAMPLER, "sampler"),
    (SAMPLED_IMAGE, "sampled image"),
    (ARRAY, "array"),
    (RUNTIME_ARRAY, "run-time array"),
    (STRUCT, "struct"),
    (EVENT, "event"),
    (DEVICE_EVENT, "device event"),
    (RESERVE_ID, "reservation"),
    (QUEUE, "queue"),
    (PIPE, "pipe"),
    (PIPE_STORAGE, "pipe storage"),
    (NAMED_BARRIER, "named barrier"),
    (ACCELERATION_STRUCTURE, "acceleration structure"),
    (RAY_QUERY, "ray query"),
    (HIT_OBJECT, "hit object"),
    (TENSOR, "tensor"),
    (TENSOR_LAYOUT, "tensor layout"),
    (TENSOR_VIEW, "tensor view"),
    (BUFFER, "buffer"),
];

const SHAPE_NAMES: &[(Traits, &str)] = &[
    (SCALAR, "scalar"),
    (VECTOR, "vector"),
    (V2, "vector of 2"),
    (V3, "vector of 3"),
    (V4, "vector of 4"),
    (LONG, "longer vector"),
    (MATRIX, "matrix"),
    (COOPERATIVE, "cooperative matrix"),
];

const WIDTH_NAMES: &[(Traits, &str)] =
    &[(W8, "8-bit"), (W16, "16-bit"), (W32, "32-bit"), (W64, "64-bit")];

/// A set of types, as `a 32-bit integer scalar or vector`.
pub(crate) fn set(traits: Traits) -> String {
    let traits = completed(traits);
    let names = |group: Traits, table: &[(Traits, &'static str)]| {
        let mut left = if traits & group == group { 0 } else { traits & group };
        let found = table.iter().filter(|&&(bits, _)| {
            let is_in_set = left & bits == bits;
            left &= if is_in_set { !bits } else { !0 };
            is_in_set
        });
        one_of(found.map(|&(_, name)| name))
    };
    let has_shape = traits & (NUMBER | BOOL) != 0;
    let shapes = if has_shape { names(SHAPES, SHAPE_NAMES) } else { String::new() };
    let words = [names(WIDTHS, WIDTH_NAMES), names(KINDS, KIND_NAMES), shapes];
    let text = words.into_iter().filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    match text.chars().next() {
        None => "the type of a value".into(),
        Some('a' | 'e' | 'i' | 'I' | 'u' | '8') => format!("an {text}"),
        Some(_) => format!("a {text}"),
    }
}

pub(super) fn subject(site: &Site<'_>, position: usize, is_pointee: bool) -> String {
    let name = site.name(position);
    if is_pointee {
        format!("the type that {name} points to")
    } else {
        format!("the type of {name}")
    }
}

#[cold]
pub(crate) fn wrong_operand(site: &Site<'_>, position: usize, expected: Traits) -> Error {
    let (subject, ty) = (subject(site, position, false), site.operand(position));
    Error::new("operand-type", 0, format_args!("{subject} must be {}, but is {ty}", set(expected)))
}

#[cold]
pub(crate) fn wrong_result(site: &Site<'_>, expected: Traits) -> Error {
    let (expected, ty) = (set(expected), site.result);
    Error::new("result-type", 0, format_args!("the result type must be {expected}, but is {ty}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sets_read_as_phrases() {
        assert_eq!(set(INT | SCALAR | VECTOR | W32), "a 32-bit integer scalar or vector");
        assert_eq!(set(UINT | V4), "an unsigned integer vector of 4");
        assert_eq!(set(POINTER | SCALAR), "a pointer");
    }
}
