//! Says what a file is when it is none that can be linked.

const BY_MAGIC: &[(&[u8], &str)] = &[
    (b"BC\xC0\xDE", LLVM_BITCODE),
    (b"\xDE\xC0\x17\x0B", LLVM_BITCODE),
    (ELF, "an ELF file, not SPIR-V; compile for a SPIR-V target"),
    (BUNDLE_MARK, OFFLOAD_BUNDLE),
    (b"CCOB", OFFLOAD_BUNDLE),
    (b"\x10\xFF\x10\xAD", "an LLVM offload binary; take its SPIR-V out with llvm-offload-binary"),
    (b"\x89SPVBDL\n", "a bundle of finished modules; take one out with `spvld bundle --extract`"),
    (b"version https://git-lfs", "a Git LFS pointer; run `git lfs pull` to get the file"),
];
const ELF: &[u8] = b"\x7FELF";
const LLVM_BITCODE: &str = "LLVM bitcode, not SPIR-V; translate it with llvm-spirv";
const OFFLOAD_BUNDLE: &str =
    "a clang offload bundle; take its SPIR-V out with `clang-offload-bundler --unbundle`";
const BUNDLE_MARK: &[u8] = b"__CLANG_OFFLOAD_BUNDLE__";
const UNKNOWN: &str = "neither a SPIR-V module nor its assembly";

/// The host's object files that carry a device's code, by the name of the section that has it.
const BY_SECTION: &[(&[u8], &str)] = &[
    (BUNDLE_MARK, OFFLOAD_BUNDLE),
    (
        b".llvm.offloading",
        "an object file with an LLVM offload binary; take its SPIR-V out with llvm-offload-binary",
    ),
];

const BY_WORD: &[(&[&str], &str)] = &[
    (&["__CLANG_OFFLOAD_BUNDLE____START__"], OFFLOAD_BUNDLE),
    (&["#version"], "GLSL source, not SPIR-V; compile it with `glslang -V`"),
    (&["; ModuleID", "target triple"], "LLVM IR, not SPIR-V; translate it with llvm-spirv"),
    (&["kernel void"], "OpenCL C source, not SPIR-V; compile it with `clang --target=spirv64 -c`"),
    (
        &["numthreads", "SV_", "cbuffer", "StructuredBuffer"],
        "HLSL or Slang source, not SPIR-V; compile it with `spvld hlsl` or slangc, or to DXIL with \
         `spvld pack --embed-dxil`",
    ),
];

pub(super) fn describe(bytes: &[u8]) -> String {
    if bytes.is_empty() {
        return "the file is empty".into();
    }
    let has = |name: &[u8]| bytes.windows(name.len()).any(|window| window == name);
    let by_section = BY_SECTION.iter().find(|(name, _)| bytes.starts_with(ELF) && has(name));
    let by_magic = BY_MAGIC.iter().find(|(magic, _)| bytes.starts_with(magic));
    if let Some((_, what)) = by_section.or(by_magic) {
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
            (b"\x7FELF\x02\0.text\0", "an ELF file"),
            (b"__CLANG_OFFLOAD_BUNDLE__\x02\0", "offload bundle"),
            (b"CCOB\x03\0", "offload bundle"),
            (b"\n; __CLANG_OFFLOAD_BUNDLE____START__ host\n; ModuleID", "offload bundle"),
            (b"\x7FELF\x02\0__CLANG_OFFLOAD_BUNDLE__sycl-spir64\0", "offload bundle"),
            (b"\x10\xFF\x10\xAD\x01\0", "an LLVM offload binary"),
            (b"\x7FELF\x02\0.llvm.offloading\0", "an object file with an LLVM offload binary"),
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
