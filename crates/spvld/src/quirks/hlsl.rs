//! DXC, and Slang where it does the same.

use spvld_grammar::{
    Inst, Op,
    enums::{Decoration, SourceLanguage},
};

/// Whether a block's name is one that DXC or Slang makes from its type, and so says nothing about
/// which resource it is.
pub(crate) fn is_made_up_block_name(name: &str) -> bool {
    name.starts_with("type.")
        || ["StructuredBuffer", "ByteAddressBuffer", "_std140", "_std430", "_natural"]
            .iter()
            .any(|part| name.contains(part))
}

/// Whether this is what DXC, Slang or glslang calls the block in which it gathers loose uniforms.
pub(crate) fn is_default_block(name: &str) -> bool {
    matches!(name, "$Globals" | "$Global" | "globalParams" | "gl_DefaultUniformBlock")
}

/// Whether a module of this language may number each stage's resources from 0, as Direct3D does.
pub(crate) fn numbers_stages_apart(language: SourceLanguage) -> bool {
    matches!(language, SourceLanguage::HLSL | SourceLanguage::Slang)
}

/// The semantic in the name that DXC gives a stage variable, such as `in.var.TEXCOORD1`.
pub(crate) fn semantic_in_name(name: &str) -> Option<&str> {
    name.strip_prefix("in.var.").or_else(|| name.strip_prefix("out.var."))
}

/// A semantic as HLSL compares it: in upper case, and with an index of 0 if it has none.
pub(crate) fn normal_semantic(semantic: &str) -> String {
    let has_index = semantic.ends_with(|c: char| c.is_ascii_digit());
    semantic.to_uppercase() + if has_index { "" } else { "0" }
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

/// Whether a module says that it was compiled from HLSL.
pub(crate) fn is_source_of(module: &[u32]) -> bool {
    use spvld_grammar::Instructions;
    const DXC: u32 = 14;
    let mut globals = Instructions::of_module(module).take_while(|inst| inst.op() != Op::Function);
    module.get(2).is_some_and(|generator| generator >> 16 == DXC)
        || globals.any(|inst| {
            inst.op() == Op::Source && inst.inputs().first() == Some(&SourceLanguage::HLSL.0)
        })
}

/// Whether a note is one that `-fspv-reflect` adds. A driver refuses these unless it has their extensions.
pub(crate) fn is_for_reflection(note: Inst<'_>) -> bool {
    const EXTENSIONS: [&str; 2] = ["SPV_GOOGLE_hlsl_functionality1", "SPV_GOOGLE_user_type"];
    const DECORATIONS: [Decoration; 3] =
        [Decoration::UserSemantic, Decoration::UserTypeGOOGLE, Decoration::CounterBuffer];
    note.decoration().is_some_and(|own| DECORATIONS.contains(&own))
        || note.op() == Op::Extension && EXTENSIONS.contains(&&*note.text())
}
