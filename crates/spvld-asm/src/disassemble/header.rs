//! Writes a module's header as comments.

use spvld_grammar::{HEADER_WORDS, MAGIC};

use super::DisassemblyError;

pub(super) fn comments(module: &[u32]) -> Result<String, DisassemblyError> {
    let error = |message: &str| DisassemblyError { word_offset: 0, message: message.into() };
    let Some(&[magic, version, generator, bound, schema]) = module.first_chunk::<HEADER_WORDS>()
    else {
        return Err(error("the module ends inside its header"));
    };
    if magic != MAGIC {
        return Err(error("the module does not start with SPIR-V's magic number"));
    }
    let [_, major, minor, _] = version.to_be_bytes();
    let (tool, tool_version) = (generator >> 16, generator & 0xFFFF);
    let tool = tool_name(tool).map_or_else(|| format!("Unknown({tool})"), String::from);
    Ok(format!(
        "; SPIR-V\n; Version: {major}.{minor}\n; Generator: {tool}; {tool_version}\n\
         ; Bound: {bound}\n; Schema: {schema}\n"
    ))
}

/// The common producers in Khronos's registry of generators.
fn tool_name(tool: u32) -> Option<&'static str> {
    Some(match tool {
        0 => "Khronos",
        6 => "Khronos LLVM/SPIR-V Translator",
        7 => "Khronos SPIR-V Tools Assembler",
        8 => "Khronos Glslang Reference Front End",
        13 => "Google Shaderc over Glslang",
        14 => "Google spiregg",
        15 => "Google rspirv",
        17 => "Khronos SPIR-V Tools Linker",
        18 => "Wine VKD3D Shader Compiler",
        19 => "Tellusim Clay Shader Compiler",
        21 => "Google Clspv",
        22 => "LLVM MLIR SPIR-V Serializer",
        23 => "Google Tint Compiler",
        27 => "Embark Studios Rust GPU Compiler Backend",
        28 => "gfx-rs community Naga",
        40 => "Khronos Slang Compiler",
        41 => "Zig Software Foundation Zig Compiler",
        43 => "LLVM LLVM SPIR-V Backend",
        _ => return None,
    })
}
