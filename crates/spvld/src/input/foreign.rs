//! Says what a file is when it is none that can be linked.

const BY_MAGIC: &[(&[u8], &str)] = &[
    (b"BC\xC0\xDE", LLVM_BITCODE),
    (b"\xDE\xC0\x17\x0B", LLVM_BITCODE),
    (b"\x7FELF", "an ELF file, not SPIR-V; compile for a SPIR-V target"),
    (b"version https://git-lfs", "a Git LFS pointer; run `git lfs pull` to get the file"),
];
const LLVM_BITCODE: &str = "LLVM bitcode, not SPIR-V; translate it with llvm-spirv";
const UNKNOWN: &str = "neither a SPIR-V module nor its assembly";

const BY_WORD: &[(&[&str], &str)] = &[
    (&["#version"], "GLSL source, not SPIR-V; compile it with `glslang -V`"),
    (&["; ModuleID", "target triple"], "LLVM IR, not SPIR-V; translate it with llvm-spirv"),
    (&["kernel void"], "OpenCL C source, not SPIR-V; compile it with `clang --target=spirv64 -c`"),
    (
        &["numthreads", "SV_", "cbuffer", "StructuredBuffer"],
        "HLSL or Slang source, not SPIR-V; compile it with `dxc -spirv` or slangc, or to DXIL with \
         `spvld pack --embed-dxil`",
    ),
];

pub(super) fn describe(bytes: &[u8]) -> String {
    if bytes.is_empty() {
        return "the file is empty".into();
    }
    if let Some((_, what)) = BY_MAGIC.iter().find(|(magic, _)| bytes.starts_with(magic)) {
        return format!("this is {what}");
    }
    match str::from_utf8(bytes) {
        Ok(text) if spvld_asm::looks_like_assembly(text) => {
            "this is assembly, and only a module can stand here; `spvld pack` takes both".into()
        }
        Ok(text) => {
            let known =
                BY_WORD.iter().find(|(words, _)| words.iter().any(|word| text.contains(word)));
            format!("this is {}", known.map_or(UNKNOWN, |(_, what)| what))
        }
        Err(error) => {
            format!("this is {UNKNOWN}, which must be UTF-8: byte {} is not", error.valid_up_to())
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_file_that_cannot_be_linked_is_named_for_what_it_is() {
        for (bytes, words) in [
            (&b""[..], "the file is empty"),
            (b"BC\xC0\xDE5\x14", "LLVM bitcode"),
            (b"\xEF\xBB\xBF#version 460\r\n", "GLSL source"),
            (b"[numthreads(1, 1, 1)] void main() {}", "--embed-dxil"),
            (b"uint scale(uint x);", "neither a SPIR-V module nor its assembly"),
            (b"; caf\xE9\nOpCapability Shader", "must be UTF-8: byte 5 is not"),
            (b"\xFF\xFEO\0p\0", "must be UTF-8: byte 0 is not"),
        ] {
            let error = crate::Input::new("file", bytes).unwrap_err().to_string();
            assert!(error.contains(words), "{error}");
        }
    }
}
