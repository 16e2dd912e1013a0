//! Finds the members that two declarations of one block have in different places, as when a library
//! was compiled before its header changed. It looks through arrays and buffer references.

use foldhash::HashMap;

use super::data::{DataType, Member};
use crate::quirks;

const MOST_LISTED: usize = 8;

/// A sentence for each of the first few. `is_used` is asked of a member's number in each block.
pub(super) fn members(blocks: [&DataType; 2], is_used: impl Fn([u32; 2]) -> bool) -> Vec<String> {
    let mut found = Vec::new();
    compare_members("", blocks.map(DataType::members), &is_used, &mut found);
    found.truncate(MOST_LISTED);
    found
}

fn own_name(member: &Member) -> Option<&str> {
    let name = member.name.as_deref().filter(|name| !quirks::hlsl::is_made_up_member(name));
    name.map(quirks::own::plain_name)
}

fn compare_members(
    prefix: &str,
    [ours, theirs]: [&[Member]; 2],
    is_used: &dyn Fn([u32; 2]) -> bool,
    found: &mut Vec<String>,
) {
    let by_name: HashMap<&str, (u32, &Member)> =
        (0..).zip(theirs).filter_map(|(at, own)| Some((own_name(own)?, (at, own)))).collect();
    for (number, a) in (0..).zip(ours) {
        // The one member of a structured buffer has no name of its own.
        let namesake = match (ours, theirs) {
            ([_], [b]) if prefix.is_empty() && [a, b].iter().any(|own| is_unnamed_array(own)) => {
                Some((0, b))
            }
            _ => own_name(a).and_then(|name| by_name.get(name).copied()),
        };
        let Some((_, b)) = namesake.filter(|&(other, _)| is_used([number, other])) else {
            continue;
        };
        let path = format!("{prefix:.200}{}", own_name(a).or(own_name(b)).unwrap_or("elements"));
        match a.offset.zip(b.offset) {
            Some((own, other)) if own != other => {
                found.push(format!("`{path}` is at offset {own}, and at {other}"));
            }
            _ => compare_types(&path, [&a.ty, &b.ty], found),
        }
    }
}

fn is_unnamed_array(member: &Member) -> bool {
    own_name(member).is_none() && member.ty.struct_name().is_some()
}

fn compare_types(path: &str, types: [&DataType; 2], found: &mut Vec<String>) {
    use DataType::{Array, Matrix, Pointer, Struct};
    match types {
        [Array { stride: Some(a), .. }, Array { stride: Some(b), .. }]
        | [Matrix { stride: Some(a), .. }, Matrix { stride: Some(b), .. }]
            if a != b =>
        {
            found.push(format!("`{path}` has a stride of {a}, and of {b}"));
        }
        [Array { element: a, .. }, Array { element: b, .. }]
        | [Pointer { pointee: Some(a) }, Pointer { pointee: Some(b) }] => {
            compare_types(path, [a, b], found);
        }
        [Struct { members: a, .. }, Struct { members: b, .. }] => {
            compare_members(&format!("{path}."), [a, b], &|_| true, found);
        }
        _ => {}
    }
}

/// Likewise for two types that a call passes. A value is converted, so only what lies behind a buffer
/// reference must have one layout.
pub(crate) fn behind_references(name: &str, types: [&DataType; 2]) -> Vec<String> {
    let (mut found, mut pending) = (Vec::new(), vec![types]);
    while let Some(pair) = pending.pop() {
        match pair.map(DataType::innermost) {
            pair @ [DataType::Pointer { .. }, _] => compare_types(name, pair, &mut found),
            [a, b] => {
                pending.extend(a.members().iter().zip(b.members()).map(|(a, b)| [&a.ty, &b.ty]))
            }
        }
    }
    found.truncate(MOST_LISTED);
    found
}
