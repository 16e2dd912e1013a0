//! A library's names are any text. They enter a header only through this file: as identifiers that
//! the language leaves free, or inside a comment that they cannot end.

use std::{fmt::Write, sync::LazyLock};

use foldhash::{HashMap, HashSet};

use super::Language;

/// glslang takes tokens of up to 1,024 characters, and a mark holds a few names.
const LONGEST_IDENTIFIER: usize = 200;
/// Leaves room for a prefix and a number.
const LONGEST_STEM: usize = LONGEST_IDENTIFIER - 20;
const LONGEST_COMMENT: usize = 600;

/// Those of the compilers' macros and variables, and of the header's own.
const RESERVED_PREFIXES: [&str; 5] = ["gl_", "GL_", "spirv_", "spvld_", "SPVLD_"];

struct Vocabulary {
    keywords: HashSet<&'static str>,
    /// With the types that only a global name can clash with.
    functions: HashSet<&'static str>,
}

fn vocabulary(language: Language) -> &'static Vocabulary {
    fn read(keywords: &'static str, functions: &'static str) -> Vocabulary {
        let [keywords, functions] =
            [keywords, functions].map(|all| all.split_whitespace().collect());
        Vocabulary { keywords, functions }
    }
    static GLSL: LazyLock<Vocabulary> = LazyLock::new(|| {
        read(include_str!("glsl/keywords.txt"), include_str!("glsl/functions.txt"))
    });
    static HLSL: LazyLock<Vocabulary> = LazyLock::new(|| {
        read(include_str!("hlsl/keywords.txt"), include_str!("hlsl/functions.txt"))
    });
    match language {
        Language::Glsl => &GLSL,
        Language::Hlsl => &HLSL,
    }
}

/// Whether `name` is one of each list of `parts` in turn.
fn is_made_of(name: &str, parts: &[&[&str]]) -> bool {
    let Some((first, later)) = parts.split_first() else { return name.is_empty() };
    first.iter().any(|part| name.strip_prefix(part).is_some_and(|rest| is_made_of(rest, later)))
}

/// The families of type names, which are too many to list.
#[rustfmt::skip]
fn is_type(language: Language, name: &str) -> bool {
    const SIZES: &[&str] = &["", "1", "2", "3", "4"];
    const COLUMNS: &[&str] = &["", "x1", "x2", "x3", "x4"];
    const SHAPES: &[&str] = &["1D", "2D", "3D", "Cube", "2DRect", "3DRect", "2DMS", "Buffer"];
    const GLSL_PREFIXES: &[&str] = &[
        "", "b", "d", "f", "h", "i", "u", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64", "f16",
        "f32", "f64", "bf16", "fe5m2", "fe4m3",
    ];
    const HLSL_SCALARS: &[&str] = &[
        "bool", "int", "uint", "dword", "half", "float", "double", "min10float", "min16float",
        "min12int", "min16int", "min16uint", "int16_t", "int32_t", "int64_t", "uint16_t", "uint32_t",
        "uint64_t", "float16_t", "float32_t", "float64_t", "int8_t4_packed", "uint8_t4_packed",
    ];
    match language {
        Language::Glsl => {
            let widths = &["8_t", "16_t", "32_t", "64_t", "e5m2_t", "e4m3_t"];
            is_made_of(name, &[GLSL_PREFIXES, &["vec", "mat"], &SIZES[2..], COLUMNS])
                || is_made_of(name, &[&["int", "uint", "float", "bfloat"], widths])
                || is_made_of(name, &[GLSL_PREFIXES, &["sampler", "texture", "image"], SHAPES, &["", "Array"], &["", "Shadow"]])
                || is_made_of(name, &[GLSL_PREFIXES, &["subpassInput"], &["", "MS"]])
                // Extensions keep adding keywords, which end so.
                || ["EXT", "NV", "KHR", "AMD", "ARM", "OES", "QCOM"].iter().any(|vendor| {
                    name.strip_suffix(vendor).is_some_and(|rest| rest.contains(char::is_lowercase))
                })
        }
        Language::Hlsl => {
            let kinds = &["", "RW", "RasterizerOrdered", "Feedback"];
            is_made_of(name, &[HLSL_SCALARS, SIZES, COLUMNS])
                || is_made_of(name, &[kinds, &["Texture"], SHAPES, &["", "Array"]])
        }
    }
}

/// The identifiers that are taken in one namespace.
pub(super) struct Scope {
    language: Language,
    taken: HashSet<String>,
    /// The last number that was tried after each stem.
    numbers: HashMap<String, u32>,
}

impl Scope {
    pub fn new(language: Language) -> Self {
        Self { language, taken: HashSet::default(), numbers: HashMap::default() }
    }

    /// Keeps a name that is in use here, such as a type's, from being taken.
    pub fn reserve(&mut self, identifier: &str) {
        self.taken.insert(identifier.to_owned());
    }

    /// Whether `name` can be taken as it is.
    pub fn is_free(&self, name: &str) -> bool {
        !name.is_empty()
            && well_formed(name) == name
            && !self.taken.contains(name)
            && !vocabulary(self.language).keywords.contains(name)
            && !is_type(self.language, name)
    }

    /// Whether the language has a function or type of this name. Given both, DXC calls its own.
    pub fn is_built_in(&self, name: &str) -> bool {
        vocabulary(self.language).functions.contains(name)
    }

    /// Takes `name`, or else the nearest identifier: `name_`, `name_2` and so on.
    pub fn take(&mut self, name: &str) -> String {
        let mut identifier = well_formed(name);
        let stem = &identifier[..identifier.len().min(LONGEST_STEM)];
        let stem = format!("{}_", stem.trim_end_matches('_'));
        while !self.is_free(&identifier) {
            let number = self.numbers.entry(stem.clone()).or_default();
            *number += 1;
            identifier = if *number == 1 { stem.clone() } else { format!("{stem}{number}") };
            identifier = well_formed(&identifier);
        }
        self.reserve(&identifier);
        identifier
    }

    /// As [`take`](Self::take), but it leaves a built-in name alone unless the source has had it.
    pub fn take_global(&mut self, name: &str, is_native: bool) -> String {
        match self.is_built_in(&well_formed(name)) && !is_native {
            true => self.take(&format!("{name}_")),
            false => self.take(name),
        }
    }

    /// Takes all of `names`. Those that are free go first, so that no other is renamed to one of them.
    pub fn take_all(&mut self, names: &[String]) -> Vec<String> {
        let kept: Vec<_> =
            names.iter().map(|name| self.is_free(name).then(|| self.take(name))).collect();
        kept.into_iter()
            .zip(names)
            .map(|(kept, name)| kept.unwrap_or_else(|| self.take(name)))
            .collect()
    }
}

/// `name` with only the characters of an identifier, and in no form that a compiler keeps for itself.
fn well_formed(name: &str) -> String {
    let mut text = String::new();
    for c in name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }) {
        if c != '_' || !text.ends_with('_') {
            text.push(c);
        }
    }
    if text.len() > LONGEST_IDENTIFIER {
        text.truncate(LONGEST_STEM);
    }
    let mut chars = text.chars();
    let is_reserved = match (chars.next(), chars.next()) {
        (None | Some('0'..='9'), _) | (Some('_'), None | Some('A'..='Z')) => true,
        _ => RESERVED_PREFIXES.iter().any(|prefix| text.starts_with(prefix)),
    };
    if is_reserved { well_formed(&format!("x_{text}")) } else { text }
}

/// One line of comment. What could end it, continue it or hide in it is written as `%` and two digits.
pub(super) fn comment(text: &str) -> String {
    let (mut line, mut previous) = ("// ".to_owned(), b' ');
    for byte in text.bytes().take(LONGEST_COMMENT) {
        let is_pair = matches!(&[previous, byte], b"*/" | b"/*" | b"??");
        match (b' '..=b'~').contains(&byte) && byte != b'\\' && !is_pair {
            true => line.push(byte.into()),
            false => _ = write!(line, "%{byte:02X}"),
        }
        previous = byte;
    }
    line + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_becomes_an_identifier_of_its_own() {
        let long = "n".repeat(LONGEST_IDENTIFIER);
        let names = [
            "a.b", "a_b", "a__b", "", "_", "9", "gl", "gl", "gl_x", "in", "in_", "vec3", "é",
            &long, &long, &long,
        ];
        let taken = Scope::new(Language::Glsl).take_all(&names.map(str::to_owned));
        assert_eq!(taken[..3], ["a_b_", "a_b", "a_b_2"]);
        assert_eq!(taken[9..12], ["in_2", "in_", "vec3_"]);
        assert_eq!(taken.iter().collect::<HashSet<_>>().len(), names.len());
        assert!(taken.iter().all(|name| Scope::new(Language::Glsl).is_free(name)), "{taken:?}");
    }

    #[test]
    fn a_comment_cannot_be_ended_or_continued() {
        assert_eq!(comment("a\r\nb */ ??/ é\\"), "// a%0D%0Ab *%2F ?%3F/ %C3%A9%5C\n");
    }
}
