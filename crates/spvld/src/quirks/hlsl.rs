//! DXC, and Slang where it does the same.

use spvld_grammar::{
    enums::Dim,
    view::{self, Position},
};

/// Whether a block's name is one that DXC or Slang makes from its type, and so says nothing about
/// which resource it is.
pub(crate) fn is_made_up_block_name(name: &str) -> bool {
    name.starts_with("type.")
        || ["StructuredBuffer", "ByteAddressBuffer", "_std140", "_std430", "_natural"]
            .iter()
            .any(|part| name.contains(part))
}

/// Vulkan ignores an image type's Depth, which these leave open and glslang does not.
pub(crate) const OPEN_IMAGE_OPERAND: Position<u32> = view::TypeImage::depth;

/// DXC gives a read-only texel buffer the format of its element type, though the buffer's view decides.
pub(crate) fn makes_up_format(image: view::TypeImage<'_>) -> bool {
    const SAMPLED: u32 = 1;
    image.dim == Dim::Buffer && image.sampled == SAMPLED
}

/// Whether DXC has made a variable and its block of these names from a `cbuffer`, whose members are global.
pub(crate) fn is_cbuffer(variable: &str, block: &str) -> bool {
    block.strip_prefix("type.") == Some(variable)
}

/// Whether a block of this name is a `ByteAddressBuffer`, and no structured buffer of `uint`.
pub(crate) fn is_byte_buffer(block: &str) -> bool {
    block.ends_with("ByteAddressBuffer")
}

/// Whether this is what DXC or Slang calls the one member of a structured buffer's block.
pub(crate) fn is_made_up_member(name: &str) -> bool {
    name.is_empty() || name == "__member0"
}

/// A struct's name without what DXC and Slang add to its copy in a block.
pub(crate) fn source_struct_name(name: &str) -> &str {
    let prefixes = ["type.ConstantBuffer.", "type.PushConstant."].iter();
    let suffixes = ["_std140", "_std430", "_natural"].iter();
    let mut plain = prefixes
        .map(|own| name.strip_prefix(own))
        .chain(suffixes.map(|own| name.strip_suffix(own)));
    plain.find_map(|found| found).unwrap_or(name)
}
