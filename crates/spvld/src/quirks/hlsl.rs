//! DXC, and Slang where it does the same.

use spvld_grammar::view::{self, Position};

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
