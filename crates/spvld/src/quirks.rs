//! Conventions of particular compilers that the specification does not mention.

use spvld_grammar::string;

use crate::words::string_words;

/// clang exports a kernel's callable body under this prefix and the kernel's name. The Khronos
/// translator exports it under the kernel's name alone.
const CLANG_KERNEL_BODY: &str = "__clang_ocl_kern_imp_";

/// The name of the entry point that `--stub-entry` adds, by which a later link knows to drop it.
pub(crate) const STUB_ENTRY: &str = "__spvld_stub";

/// The names under which some compiler exports the body of the kernel `name`.
pub(crate) fn kernel_body_names(name: &str) -> [String; 2] {
    [name.to_owned(), format!("{CLANG_KERNEL_BODY}{name}")]
}

/// The kernel that an import of `symbol` calls, if it calls one.
pub(crate) fn called_kernel(symbol: &str) -> &str {
    symbol.strip_prefix(CLANG_KERNEL_BODY).unwrap_or(symbol)
}

/// The translator writes a kernel's argument types as `OpString "kernel_arg_type.NAME.TYPES"`.
/// Names and types may hold dots, so this gives each reading as `(prefix, name, types)`.
pub(crate) fn argument_string_readings(text: &str) -> impl Iterator<Item = (&str, &str, &str)> {
    const MOST_DOTS_IN_NAME: usize = 16;
    let split = text.split_once('.');
    let split =
        split.filter(|(prefix, _)| matches!(*prefix, "kernel_arg_type" | "kernel_arg_type_qual"));
    split.into_iter().flat_map(|(prefix, rest)| {
        let dots = rest.match_indices('.').take(MOST_DOTS_IN_NAME);
        dots.map(move |(dot, _)| (prefix, &rest[..dot], &rest[dot + 1..]))
    })
}

/// clspv describes each kernel by an extended instruction that repeats the entry point's name.
pub(crate) fn is_kernel_reflection(set: &str, instruction: u32) -> bool {
    set.starts_with("NonSemantic.ClspvReflection.") && instruction == 1
}

/// The position of that name.
pub(crate) const REFLECTED_NAME: usize = 6;

/// SPIR-V has modes only on entry points, so a library that spvld writes notes those that an
/// export requires as `OpString "spvld.mode.WORD,WORD.NAME"`.
const REQUIRED_MODE: &str = "spvld.mode.";

pub(crate) fn required_mode_string(export: &str, mode: &[u32]) -> String {
    let words: Vec<String> = mode.iter().map(u32::to_string).collect();
    format!("{REQUIRED_MODE}{}.{export}", words.join(","))
}

/// The export's name and the mode's words, if the literal `text` is such a note.
pub(crate) fn read_required_mode(text: &[u32]) -> Option<(Vec<u32>, Vec<u32>)> {
    const MOST_WORDS: usize = 16;
    string::bytes(text).take(REQUIRED_MODE.len()).eq(REQUIRED_MODE.bytes()).then_some(())?;
    let text = string::decode(text);
    let (mode, export) = text.strip_prefix(REQUIRED_MODE)?.split_once('.')?;
    let mode = mode.splitn(MOST_WORDS, ',').map(|word| word.parse().ok()).collect::<Option<_>>()?;
    Some((string_words(export), mode))
}

/// Whether a block's name is one that DXC or Slang makes from its type, and so says nothing about
/// which resource it is.
pub(crate) fn is_made_up_block_name(name: &str) -> bool {
    name.starts_with("type.")
        || ["StructuredBuffer", "ByteAddressBuffer", "_std140", "_std430", "_natural"]
            .iter()
            .any(|part| name.contains(part))
}
