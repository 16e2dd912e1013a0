//! Reads the source that a module embeds, as after `glslang -g` or `dxc -Zi`, for what SPIR-V does not
//! say, such as the directions of parameters. The text is not preprocessed, so whatever is not plain tells nothing.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{Inst, Op, string, view};

use crate::{
    format::object::AtomKind,
    graph::{Graph, NodeId, UnitId},
    quirks::mark::Direction,
};

/// The qualifiers that say nothing against `in`.
const NEUTRAL: [&str; 6] = ["in", "const", "precise", "highp", "mediump", "lowp"];

/// A parameter's name, and its direction if that is plain.
type Parameter = (String, Option<Direction>);

/// The parameter lists of the functions that a source defines, by name.
#[derive(Default)]
pub(crate) struct Definitions(HashMap<String, Vec<Vec<Parameter>>>);

/// The source text in each module. Debug information holds it in strings.
pub(crate) fn texts(graph: &Graph, preambles: &[NodeId]) -> HashMap<UnitId, String> {
    let mut texts = HashMap::<UnitId, String>::default();
    for &preamble in preambles {
        let text = texts.entry(graph.unit(preamble)).or_default();
        for note in graph.notes(preamble) {
            match view::Source::of(note).and_then(|own| own.file_and_text.get(1..)) {
                Some(words) => *text += &format!("\n{}", string::decode(words)),
                None if note.op() == Op::SourceContinued => *text += &note.text(),
                None => {}
            }
        }
    }
    for node in graph.in_input_order(graph.of_kind(AtomKind::String)) {
        *texts.entry(graph.unit(node)).or_default() +=
            &format!("\n{}", Inst::text(graph.first(node)));
    }
    texts
}

impl Definitions {
    pub fn read(text: &str) -> Self {
        let tokens = tokens(text);
        let macros = tokens.windows(3).filter(|three| three[..2] == ["#", "define"]);
        let macros: HashSet<&str> = macros.map(|three| three[2]).collect();
        let (mut found, mut open) = (Self::default(), Vec::new());
        for (at, &token) in tokens.iter().enumerate() {
            match token {
                "(" => open.push(at),
                // A list that stands in another is no definition's.
                ")" => {
                    if let Some(start @ 1..) = open.pop().filter(|_| open.is_empty())
                        && tokens.get(at + 1) == Some(&"{")
                    {
                        let list = tokens[start + 1..at].split(|&token| token == ",");
                        let list = list.map(|tokens| parameter(tokens, &macros)).collect();
                        found.0.entry(tokens[start - 1].to_owned()).or_default().push(list);
                    }
                }
                "{" | "}" => open.clear(),
                _ => {}
            }
        }
        found
    }

    /// That of a parameter, if all definitions with these names agree. An empty name fits any.
    pub fn direction(
        &self,
        function: &str,
        names: &[String],
        position: usize,
    ) -> Option<Direction> {
        let fits = |list: &&Vec<Parameter>| {
            list.len() == names.len()
                && list.iter().zip(names).all(|((own, _), name)| name.is_empty() || own == name)
        };
        let mut directions = self.0.get(function)?.iter().filter(fits).map(|list| list[position].1);
        let first = directions.next()??;
        directions.all(|other| other == Some(first)).then_some(first)
    }
}

fn parameter(tokens: &[&str], macros: &HashSet<&str>) -> Parameter {
    let mut is_in_brackets = false;
    let words = tokens.iter().copied().filter(|&token| {
        let was_in_brackets = is_in_brackets;
        is_in_brackets = token == "[" || was_in_brackets && token != "]";
        !was_in_brackets && !is_in_brackets
    });
    let words: Vec<&str> = words.collect();
    let has = |word| words.contains(&word);
    let rest: Vec<&str> = words.iter().copied().filter(|word| !NEUTRAL.contains(word)).collect();
    let direction = match rest[..] {
        _ if has("inout") || has("in") && has("out") => Some(Direction::InOut),
        _ if has("out") => Some(Direction::Out),
        [ty, _] if !macros.contains(ty) => Some(Direction::In),
        _ => None,
    };
    (words.last().copied().unwrap_or_default().to_owned(), direction)
}

/// Words and single characters, without comments.
pub(crate) fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    while let Some(first) = text.chars().next() {
        let end_of = |end: &str| text[2..].find(end).map_or(text.len(), |at| 2 + at + end.len());
        let (length, is_token) = match first {
            _ if text.starts_with("//") => (end_of("\n"), false),
            _ if text.starts_with("/*") => (end_of("*/"), false),
            _ if is_in_word(first) => (text.find(|c| !is_in_word(c)).unwrap_or(text.len()), true),
            _ => (first.len_utf8(), !first.is_whitespace()),
        };
        tokens.extend(is_token.then_some(&text[..length]));
        text = &text[length..];
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_plain_declarations_tell() {
        let source = Definitions::read(
            "#define STATE inout uint
            // void f(out float a) {}
            float f(highp float a, /* out */ vec2 b[N], in out S c, OUT(S) d, STATE e, INOUT S g) { f(a); }
            #if A
            void two(out float x) {}
            #else
            void two(float x) {}
            #endif",
        );
        let names = ["a", "b", "c", "d", "e", "g"].map(str::to_owned);
        let found: Vec<_> = (0..6).map(|at| source.direction("f", &names, at)).collect();
        let known = [Direction::In, Direction::In, Direction::InOut].map(Some);
        assert_eq!(found, [known, [None; 3]].concat());
        assert_eq!(source.direction("two", &["x".into()], 0), None);
    }
}
