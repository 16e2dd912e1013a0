//! Says what a file is when it is none that can be linked.

const BY_MAGIC: &[(&[u8], &str)] = &[
    (b"BC\xC0\xDE", LLVM_BITCODE),
    (b"\xDE\xC0\x17\x0B", LLVM_BITCODE),
    (b"\x7FELF", "an ELF file, not SPIR-V; compile for a SPIR-V target"),
    (b"\xFF\xFE", UTF_16),
    (b"\xFE\xFF", UTF_16),
    (b"version https://git-lfs", "a Git LFS pointer; run `git lfs pull` to get the file"),
];
const LLVM_BITCODE: &str = "LLVM bitcode, not SPIR-V; translate it with llvm-spirv";
const UTF_16: &str = "UTF-16 text, not SPIR-V; save assembly as UTF-8";

const BY_WORD: &[(&[&str], &str)] = &[
    (&["#version"], "GLSL source, not SPIR-V; compile it with `glslang -V`"),
    (&["; ModuleID", "target triple"], "LLVM IR, not SPIR-V; translate it with llvm-spirv"),
    (&["kernel void"], "OpenCL C source, not SPIR-V; compile it with `clang --target=spirv64 -c`"),
    (
        &["numthreads", "SV_", "cbuffer", "StructuredBuffer"],
        "HLSL or Slang source, not SPIR-V; compile it with `dxc -spirv` or slangc",
    ),
];

pub(super) fn describe(bytes: &[u8]) -> String {
    const SEARCHED: usize = 1 << 16;
    if bytes.is_empty() {
        return "the file is empty".into();
    }
    if let Some((_, what)) = BY_MAGIC.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return format!("this is {what}");
    }
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(SEARCHED)]);
    if let Err(error) = std::str::from_utf8(bytes)
        && spvld_asm::looks_like_assembly(&text)
    {
        return format!("the assembly is not UTF-8 text: {error}");
    }
    if !text.contains(|c: char| c.is_control() && !c.is_whitespace()) {
        let known = BY_WORD.iter().find(|(words, _)| words.iter().any(|word| text.contains(word)));
        let what = known.map_or("text, but not SPIR-V assembly", |(_, what)| what);
        return format!("this is {what}");
    }
    match bytes.first_chunk() {
        Some(&word) => {
            let word = u32::from_le_bytes(word);
            format!("not SPIR-V: it starts with {word:#010x}, not the magic number 0x07230203")
        }
        None => format!("truncated: the file has only {} bytes", bytes.len()),
    }
}
