//! Whether two declarations can mean the same descriptor, or the same bytes of a block.

use std::ops::Range;

use spvld_grammar::enums::{Dim, ImageFormat};

use super::{
    data::{DataType, Member, ScalarType},
    resources::{DescriptorType, Resource, ResourceUse},
};

/// Two blocks with more pairs of fields than this are taken to agree.
const MOST_PAIRS: usize = 1 << 22;

/// A member of a block, or of a struct inside it, that is no struct itself.
pub(crate) struct Field<'a> {
    /// The names of the members that lead to it, or else their numbers.
    pub path: String,
    pub name: Option<&'a str>,
    pub bytes: Range<u64>,
    pub ty: &'a DataType,
    pub is_used: bool,
}

/// Whether one descriptor can serve both variables.
pub(crate) fn fit_one_descriptor(a: &Resource, b: &Resource) -> bool {
    let view = |resource: &Resource| match *resource.ty.innermost() {
        DataType::Image { scalar, dim, is_arrayed, is_multisampled, format, .. } => {
            // A view has one numeric type. Only floats may be read at another width.
            let numeric =
                scalar.map(|own| if let ScalarType::Float(_) = own { None } else { Some(own) });
            // DXC gives a read-only texel buffer the format of its element type, though the view decides.
            let is_made_up = resource.descriptor == Some(DescriptorType::UniformTexelBuffer);
            let format = Some(format).filter(|&own| own != ImageFormat::Unknown && !is_made_up);
            Some(((numeric, dim, is_arrayed && dim != Dim::SubpassData, is_multisampled), format))
        }
        _ => None,
    };
    let views_agree = view(a).zip(view(b)).is_none_or(|((a, a_format), (b, b_format))| {
        a == b && a_format.zip(b_format).is_none_or(|(a, b)| a == b)
    });
    a.descriptor.zip(b.descriptor).is_some_and(|(a, b)| a.join(b).is_some()) && views_agree
}

pub(crate) fn fields<'a>(resource: &'a Resource, usage: &ResourceUse) -> Vec<Field<'a>> {
    let mut fields = Vec::new();
    for (number, member) in (0..).zip(resource.ty.innermost().members()) {
        add_fields(("", 0), number, member, usage.has_member(number), &mut fields);
    }
    fields
}

fn add_fields<'a>(
    (prefix, base): (&str, u64),
    number: u32,
    member: &'a Member,
    is_used: bool,
    fields: &mut Vec<Field<'a>>,
) {
    let (name, Some(offset)) = (member.name.as_deref(), member.offset) else { return };
    let path = format!("{prefix:.200}{}", name.map_or_else(|| number.to_string(), str::to_owned));
    let (start, ty) = (base + u64::from(offset), &member.ty);
    let end = match ty {
        DataType::Struct { members, .. } => {
            let outer = (&*format!("{path}."), start);
            return (0..)
                .zip(members)
                .for_each(|(at, own)| add_fields(outer, at, own, is_used, fields));
        }
        DataType::Array { length: None, .. } => u64::MAX,
        _ => start.saturating_add(ty.extent().unwrap_or(0)),
    };
    fields.push(Field { path, name, bytes: start..end, ty, is_used });
}

/// The first two fields that take some of the same bytes, and of which `is_wanted` holds.
pub(crate) fn overlap<'a, 'b>(
    blocks: [&'b [Field<'a>]; 2],
    is_wanted: impl Fn([&Field<'a>; 2]) -> bool,
) -> Option<[&'b Field<'a>; 2]> {
    if blocks[0].len().saturating_mul(blocks[1].len()) > MOST_PAIRS {
        return None;
    }
    let mut pairs = blocks[0].iter().flat_map(|a| blocks[1].iter().map(move |b| [a, b]));
    pairs.find(|&[a, b]| {
        a.bytes.start < b.bytes.end
            && b.bytes.start < a.bytes.end
            && is_wanted([a, b])
            && !is_piece(a, b, blocks[0])
            && !is_piece(b, a, blocks[1])
    })
}

/// The first two used fields that take some of the same bytes as different types.
pub(crate) fn contradiction<'a, 'b>(blocks: [&'b [Field<'a>]; 2]) -> Option<[&'b Field<'a>; 2]> {
    overlap(blocks, |[a, b]| a.is_used && b.is_used && !agree(a, b))
}

/// One of two such fields may have more components or elements.
fn agree(a: &Field<'_>, b: &Field<'_>) -> bool {
    let is_longer = a.name.is_some() && a.name == b.name && is_plain(a.ty) && is_plain(b.ty);
    let is_recut = a.bytes == b.bytes && kind(a.ty).zip(kind(b.ty)).is_none_or(|(a, b)| a == b);
    a.bytes.start == b.bytes.start
        && (starts_alike(a.ty, b.ty) || is_recut || is_longer && kind(a.ty) == kind(b.ty))
}

fn is_plain(ty: &DataType) -> bool {
    matches!(ty, DataType::Scalar(_) | DataType::Vector { .. })
}

fn starts_alike(a: &DataType, b: &DataType) -> bool {
    use DataType::{Array, Matrix, Struct};
    match (a, b) {
        (Array { element, stride, .. }, Array { element: own, stride: own_stride, .. }) => {
            stride == own_stride && starts_alike(element, own)
        }
        // An optimiser may have removed members from either.
        (Struct { members, .. }, Struct { members: own, .. }) => {
            members.len().saturating_mul(own.len()) > MOST_PAIRS
                || members.iter().all(|a| {
                    let mut others = own.iter().filter(|b| b.offset == a.offset);
                    others.all(|b| starts_alike(&a.ty, &b.ty))
                })
        }
        // What HLSL calls a row-major matrix is GLSL's column-major one, and the same bytes.
        (Matrix { stride, .. }, Matrix { stride: own, .. }) => {
            stride == own && kind(a) == kind(b) && a.size() == b.size()
        }
        (DataType::Other(_), _) | (_, DataType::Other(_)) => true,
        _ => kind(a) == kind(b) && a.size() == b.size(),
    }
}

/// Whether `piece` is one of the fields of its block into which the bytes of `whole` are cut, as a
/// vector is into its components.
fn is_piece(piece: &Field<'_>, whole: &Field<'_>, block: &[Field<'_>]) -> bool {
    let is_inside = |field: &&Field<'_>| {
        whole.bytes.start <= field.bytes.start && field.bytes.end <= whole.bytes.end
    };
    let covered = || block.iter().filter(is_inside).map(|own| own.bytes.end - own.bytes.start);
    is_inside(&piece)
        && piece.bytes != whole.bytes
        && kind(piece.ty).zip(kind(whole.ty)).is_none_or(|(a, b)| a == b)
        && covered().fold(0, u64::saturating_add) >= whole.bytes.end - whole.bytes.start
}

/// What all its scalars are, whatever their sign. An address is as good as any integers.
fn kind(ty: &DataType) -> Option<ScalarType> {
    match *ty.innermost() {
        DataType::Scalar(scalar)
        | DataType::Vector { scalar, .. }
        | DataType::Matrix { scalar, .. } => Some(match scalar {
            ScalarType::Int(bits) => ScalarType::Uint(bits),
            other => other,
        }),
        _ => None,
    }
}
