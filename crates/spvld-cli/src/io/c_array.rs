//! `--c-array`

use std::fmt::LowerHex;
use std::io::{self, BufWriter, Write};
use std::path::Path;

/// The words of C and C++ that cannot name an array, and the types that the file itself uses.
const RESERVED: &str = "alignas alignof and and_eq asm auto bitand bitor bool break case catch char \
    char8_t char16_t char32_t class co_await co_return co_yield compl concept const const_cast \
    consteval constexpr constinit continue decltype default delete do double dynamic_cast else enum \
    explicit export extern false float for friend goto if inline int long main mutable namespace new \
    noexcept not not_eq nullptr operator or or_eq private protected public register \
    reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast \
    struct switch template this thread_local throw true try typedef typeid typename typeof \
    typeof_unqual uint32_t uint8_t union unsigned using virtual void volatile wchar_t while xor \
    xor_eq";

const WORDS_IN_A_LINE: usize = 8;
const BYTES_IN_A_LINE: usize = 16;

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

pub fn write_module(name: &str, words: &[u32], out: &mut dyn Write) -> io::Result<()> {
    write("A SPIR-V module", name, words, WORDS_IN_A_LINE, out)
}

pub fn write_bundle(name: &str, bytes: &[u8], out: &mut dyn Write) -> io::Result<()> {
    write("A bundle of SPIR-V modules", name, bytes, BYTES_IN_A_LINE, out)
}

fn write<T: LowerHex>(
    what: &str,
    name: &str,
    items: &[T],
    items_in_a_line: usize,
    out: &mut dyn Write,
) -> io::Result<()> {
    let (mut out, bits, width) = (BufWriter::new(out), 8 * size_of::<T>(), 2 + 2 * size_of::<T>());
    writeln!(out, "/* {what}, written by spvld. */")?;
    writeln!(out, "#ifndef SPVLD_ARRAY_{name}\n#define SPVLD_ARRAY_{name}\n")?;
    writeln!(out, "#include <stdint.h>\n\nconst uint{bits}_t {name}[{}] = {{", items.len())?;
    for line in items.chunks(items_in_a_line) {
        write!(out, "   ")?;
        line.iter().try_for_each(|item| write!(out, " {item:#0width$x},"))?;
        writeln!(out)?;
    }
    writeln!(out, "}};\n\n#endif")?;
    out.flush()
}
