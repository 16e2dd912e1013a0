//! The mark that makes a function an import, for compilers that cannot write one.
//!
//! It is the text of a `printf` at the start of the function. An instruction of a `NonSemantic` set
//! of our own would survive as well, but spirv-opt turns most of its passes off when it meets a set
//! that it does not know, and DXC then cannot legalise a shader that passes a texture to a function.
//!
//! | Text | Written by |
//! |---|---|
//! | `spvld.import.SYMBOL as=NAME overload=DIGEST result=DIGEST in:NAME out?:NAME:DIGEST` | A header |
//! | `spvld.hook.NAME (PARAMETERS)` | `SPVLD_HOOK` |
//! | `spvld.default.NAME (PARAMETERS)` | `SPVLD_HOOK_WITH_DEFAULT` |
//!
//! In a header's mark, all after the symbol is optional and unknown words are passed over. It is what
//! the header has assumed of the library, by which a link knows a stale one.

use std::fmt::{self, Write};

use spvld_grammar::string;
use xxhash_rust::xxh3::xxh3_64;

/// The extended set of `printf`.
pub(crate) const SET: &str = "NonSemantic.DebugPrintf";
/// What GLSL needs for it.
pub(crate) const GLSL_EXTENSION: &str = "GL_EXT_debug_printf";

const PREFIXES: [(Role, &str); 3] = [
    (Role::Import, "spvld.import."),
    (Role::Hook, "spvld.hook."),
    (Role::Default, "spvld.default."),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// A header's placeholder for an export.
    Import,
    /// Another module must define the function.
    Hook,
    /// Another module may define the function; otherwise its own body serves.
    Default,
}

/// Which way a parameter's value goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// `in`: the function works on a copy.
    In,
    /// `out`: the caller gets a value, and gives none.
    Out,
    /// `inout`: the caller gives a value, and gets the changed one.
    InOut,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mark {
    pub role: Role,
    /// A literal string.
    pub symbol: Vec<u32>,
    /// The name of the marked function in its source, if that is not the symbol.
    pub function: Option<String>,
    /// Which of glslang's overloads is meant: the [`digest`] of the parameter list in its name.
    pub overload: Option<u32>,
    pub result: Option<MemberNames>,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Parameter {
    pub direction: Direction,
    /// The definition's code bore the direction out, so it still must.
    pub is_checked: bool,
    /// Empty if it is not known.
    pub name: String,
    pub members: Option<MemberNames>,
}

/// Digests of the names of all the members in a type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct MemberNames {
    pub in_any_order: u32,
    pub in_order: u32,
}

/// Headers hold these, so it must never change.
pub(crate) fn digest(text: &str) -> u32 {
    xxh3_64(text.as_bytes()) as u32
}

/// Whether the literal `text` is a mark.
pub(crate) fn is_mark(text: &[u32]) -> bool {
    PREFIXES.iter().any(|(_, prefix)| string::bytes(text).take(prefix.len()).eq(prefix.bytes()))
}

impl Direction {
    pub(crate) fn keyword(self) -> &'static str {
        match self {
            Self::In => "in",
            Self::Out => "out",
            Self::InOut => "inout",
        }
    }

    pub(crate) fn from_keyword(word: &str) -> Option<Self> {
        [Self::In, Self::Out, Self::InOut].into_iter().find(|one| one.keyword() == word)
    }
}

impl Mark {
    /// A header's mark for `symbol`, with nothing assumed.
    pub fn import(symbol: &[u32]) -> Self {
        let (function, overload, result, parameters) = Default::default();
        Self { role: Role::Import, symbol: symbol.to_vec(), function, overload, result, parameters }
    }

    /// What the literal `text` says, if it is a mark.
    pub fn read(text: &[u32]) -> Option<Self> {
        let text = string::decode(text);
        let (role, rest) =
            PREFIXES.iter().find_map(|&(role, prefix)| Some((role, text.strip_prefix(prefix)?)))?;
        if role != Role::Import {
            let (name, list) = rest.split_once('(').unwrap_or((rest, ")"));
            let parameters = listed_parameters(list);
            return Some(Self { role, parameters, ..Self::import(&string::words(name.trim())) });
        }
        let (mut words, mut symbol) = (rest.split(' '), Vec::new());
        string::encode(&unescape(words.next()?), &mut symbol);
        let mut mark = Self::import(string::split(&symbol).0);
        for word in words {
            match word.split_once('=') {
                Some(("as", name)) => mark.function = Some(name.to_owned()),
                Some(("overload", digits)) => mark.overload = u32::from_str_radix(digits, 16).ok(),
                Some(("result", digits)) => mark.result = MemberNames::read(digits),
                Some(_) => {}
                None => mark.parameters.extend(Parameter::read(word)),
            }
        }
        Some(mark)
    }

    /// The name of the marked function in its source.
    pub fn function_name(&self) -> String {
        self.function.clone().unwrap_or_else(|| string::decode(&self.symbol))
    }
}

/// As a header writes it. It needs no escaping in a string of GLSL or HLSL.
impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", PREFIXES[0].1, escape(string::bytes(&self.symbol)))?;
        self.function.iter().try_for_each(|name| write!(f, " as={name}"))?;
        self.overload.iter().try_for_each(|digest| write!(f, " overload={digest:08x}"))?;
        self.result.iter().try_for_each(|members| write!(f, " result={members}"))?;
        for Parameter { direction, is_checked, name, members } in &self.parameters {
            let doubt = if *is_checked { "" } else { "?" };
            write!(f, " {}{doubt}:{}", direction.keyword(), escape(name.bytes()))?;
            members.iter().try_for_each(|members| write!(f, ":{members}"))?;
        }
        Ok(())
    }
}

impl Parameter {
    fn read(word: &str) -> Option<Self> {
        let mut fields = word.split(':');
        let (direction, name) = (fields.next()?, fields.next()?);
        Some(Self {
            direction: Direction::from_keyword(direction.trim_end_matches('?'))?,
            is_checked: !direction.ends_with('?'),
            name: String::from_utf8_lossy(&unescape(name)).into_owned(),
            members: fields.next().and_then(MemberNames::read),
        })
    }
}

/// Those of a hook, from the source's text after the opening bracket. glslang's preprocessor drops
/// the spaces in it, so there a type that starts with `out` is misread.
fn listed_parameters(list: &str) -> Vec<Parameter> {
    let list = list.trim_end().trim_end_matches(')').trim();
    let direction = |text: &str| match text.split_whitespace().collect::<Vec<_>>()[..] {
        [only] if only.starts_with("inout") => Direction::InOut,
        [only] if only.starts_with("out") => Direction::Out,
        ref words if words.contains(&"inout") => Direction::InOut,
        ref words if words.contains(&"out") => Direction::Out,
        _ => Direction::In,
    };
    let parameter = |text| Parameter {
        direction: direction(text),
        is_checked: false,
        name: String::new(),
        members: None,
    };
    list.split(',').filter(|text| !matches!(*text, "" | "void")).map(parameter).collect()
}

impl MemberNames {
    fn read(digits: &str) -> Option<Self> {
        let both = u64::from_str_radix(digits, 16).ok()?;
        Some(Self { in_any_order: (both >> 32) as u32, in_order: both as u32 })
    }

    /// Whether the same members stand in another order. Other names say nothing, since two libraries
    /// may serve one header.
    pub fn are_reordered_in(self, other: Self) -> bool {
        self.in_any_order == other.in_any_order && self.in_order != other.in_order
    }
}

impl fmt::Display for MemberNames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}{:08x}", self.in_any_order, self.in_order)
    }
}

/// `%` would start a format, so any byte that no identifier has is `$` and two hexadecimal digits.
fn escape(bytes: impl Iterator<Item = u8>) -> String {
    bytes.fold(String::new(), |mut text, byte| {
        match byte.is_ascii_alphanumeric() || byte == b'_' {
            true => text.push(byte.into()),
            false => _ = write!(text, "${byte:02x}"),
        }
        text
    })
}

fn unescape(text: &str) -> Vec<u8> {
    let mut pieces = text.split('$');
    let mut bytes: Vec<u8> = pieces.next().unwrap_or_default().into();
    for (digits, rest) in pieces.filter_map(|piece| piece.split_at_checked(2)) {
        bytes.extend(u8::from_str_radix(digits, 16));
        bytes.extend(rest.bytes());
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_symbol_is_read_as_it_was_written() {
        let mut symbol = Vec::new();
        string::encode(b"a \"b\"\\\n$41 %s ??/ \xff", &mut symbol);
        let members = Some(MemberNames { in_any_order: 1, in_order: 0xFFFF_FFFF });
        let parameter = Parameter {
            direction: Direction::Out,
            is_checked: false,
            name: "x:=y".into(),
            members,
        };
        let mark = Mark {
            function: Some("a_b".into()),
            overload: Some(7),
            result: members,
            parameters: vec![parameter],
            ..Mark::import(&symbol)
        };
        let text = mark.to_string();
        assert!(!text.contains(['"', '\\', '\n', '%']), "{text}");
        assert_eq!(Mark::read(&string::words(&format!("{text} later=1"))), Some(mark));
    }

    #[test]
    fn hooks_are_read_as_each_preprocessor_writes_them() {
        for text in [
            "spvld.hook.f (floatx,outvec2y[2],inoutSs)",
            "spvld.hook.f (outline x, out float2 y[2], inout S s)",
            "spvld.hook. f (float x, out float2 y[2], inout S s)",
        ] {
            let mark = Mark::read(&string::words(text)).unwrap();
            let directions: Vec<_> = mark.parameters.iter().map(|one| one.direction).collect();
            assert_eq!(mark.function_name(), "f");
            assert_eq!(directions, [Direction::In, Direction::Out, Direction::InOut]);
        }
    }

    #[test]
    fn digests_stay_as_headers_have_them() {
        assert_eq!(digest(""), 0x38D3_94C2);
    }
}
