//! `--c-array`

use std::io::{self, Write};
use std::path::Path;

/// The words of C and C++ that cannot name an array, and the type that the file itself uses.
const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char \
    char8_t char16_t char32_t class co_await co_return co_yield compl concept const const_cast \
    consteval constexpr constinit continue decltype default delete do double dynamic_cast else enum \
    explicit export extern false float for friend goto if inline int long main mutable namespace new \
    noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast \
    struct switch template this thread_local throw true try typedef typeid typename typeof \
    typeof_unqual uint32_t union unsigned using virtual void volatile wchar_t while xor xor_eq";

const WORDS_IN_A_LINE: usize = 8;

pub fn name(text: &str) -> Result<String, &'static str> {
    let starts_well = text.starts_with(|c: char| !c.is_ascii_digit());
    if !starts_well || !text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        Err("expected an identifier of C")
    } else if RESERVED.split_whitespace().any(|word| word == text) {
        Err("C or C++ keeps this name for itself")
    } else {
        Ok(text.to_owned())
    }
}

/// `NAME_main_vertex` for the file `main.vertex.h`.
pub fn name_of_part(name: &str, part: Option<&Path>) -> String {
    let Some(stem) = part.and_then(Path::file_stem) else { return name.to_owned() };
    format!("{name}_{}", stem.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "_"))
}

pub fn write(name: &str, words: &[u32], out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "/* A SPIR-V module, written by spvld. */")?;
    writeln!(out, "#ifndef SPVLD_ARRAY_{name}\n#define SPVLD_ARRAY_{name}\n")?;
    writeln!(out, "#include <stdint.h>\n\nconst uint32_t {name}[{}] = {{", words.len())?;
    for line in words.chunks(WORDS_IN_A_LINE) {
        write!(out, "   ")?;
        line.iter().try_for_each(|word| write!(out, " {word:#010x},"))?;
        writeln!(out)?;
    }
    writeln!(out, "}};\n\n#endif")
}
