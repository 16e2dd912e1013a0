//! Assembles a few instructions among the ids of a module that someone else is building.

use foldhash::HashMap;

use super::{
    encoder::{Encoder, Scope},
    error::{Error, quote},
    lexer::Lexer,
};
use crate::{
    NumericType,
    fact::{Fact, Import},
};

/// The module that a snippet goes into.
///
/// The methods that take an id may be asked about any number, and answer `None` if in doubt.
pub trait Host {
    /// The id that the caller has bound to `name`, which comes without its `%`.
    fn bound_id(&mut self, name: &str) -> Option<u32>;

    /// An id that nothing uses yet.
    fn fresh_id(&mut self) -> u32;

    /// The type that `id` is, if it is an integer or floating-point type.
    fn numeric_type(&self, id: u32) -> Option<NumericType>;

    /// The type that `id` has, if it is an integer value.
    fn type_of_value(&self, id: u32) -> Option<NumericType>;

    /// The name of the extended instruction set, if `id` is an `OpExtInstImport`.
    fn import_name(&self, id: u32) -> Option<&str>;
}

/// Assembled instructions, without a header. Their word counts add up to their words.
#[derive(Clone, Debug)]
pub struct Snippet {
    words: Vec<u32>,
    lines: Vec<usize>,
    names: Vec<(String, u32)>,
}

impl Snippet {
    /// The words of all instructions, in order.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The line of each instruction, counted from 1, and its words.
    pub fn instructions(&self) -> impl Iterator<Item = (usize, &[u32])> {
        let mut rest = self.words();
        self.lines.iter().map(move |&line| {
            let instruction;
            (instruction, rest) = rest.split_at(rest[0] as usize >> 16);
            (line, instruction)
        })
    }

    /// Every name in the text, without its `%` and in alphabetical order, and its id.
    pub fn names(&self) -> impl Iterator<Item = (&str, u32)> {
        self.names.iter().map(|(name, id)| (name.as_str(), *id))
    }

    /// The id of `name`, which comes without its `%`.
    pub fn id(&self, name: &str) -> Option<u32> {
        let found = self.names.binary_search_by(|(other, _)| other.as_str().cmp(name));
        Some(self.names[found.ok()?].1)
    }
}

/// Assembles `text` with the ids of `host`.
///
/// Each name must be bound by the host or be the result of one instruction. It may be both, to
/// define an id that the host has set aside. A name that first appears in `OpUnknown` or after a
/// leading `!` cannot be told to be a result, and so must be bound.
pub fn assemble_snippet(text: &str, host: &mut impl Host) -> Result<Snippet, Error> {
    let scope = SnippetScope { host, names: HashMap::default(), facts: HashMap::default() };
    let mut encoder = Encoder::new(Lexer::new(text), scope, Vec::new());
    let text = encoder.lexer.text();
    let (mut lines, mut line, mut counted_to) = (Vec::new(), 1, 0);
    while !encoder.lexer.at_end() {
        let at = encoder.lexer.peek().at;
        line += text[counted_to..at].matches('\n').count();
        counted_to = at;
        encoder.instruction()?;
        // Raw words may spell several instructions, or a part of one.
        let mut rest = &encoder.words[encoder.start..];
        while let Some(&first) = rest.first() {
            let after = rest.get(first as usize >> 16..).filter(|after| after.len() < rest.len());
            let mismatch = || Error::new(text, at, "the word count does not fit the words".into());
            rest = after.ok_or_else(mismatch)?;
            lines.push(line);
        }
    }
    let names = encoder.scope.names;
    let undefined = names.iter().filter(|(_, name)| !name.is_bound && !name.is_defined);
    if let Some((name, Name { first_use, .. })) = undefined.min_by_key(|(_, name)| name.first_use) {
        let message = format!("{} is neither bound nor defined", quote(&format!("%{name}")));
        return Err(Error::new(text, *first_use, message));
    }
    let mut names: Vec<_> = names.iter().map(|(&text, name)| (text.to_owned(), name.id)).collect();
    names.sort_unstable();
    Ok(Snippet { words: encoder.words, lines, names })
}

struct SnippetScope<'t, 'h, H> {
    host: &'h mut H,
    names: HashMap<&'t str, Name>,
    facts: HashMap<u32, Fact>,
}

struct Name {
    id: u32,
    first_use: usize,
    is_bound: bool,
    is_defined: bool,
}

impl<'t, H: Host> SnippetScope<'t, '_, H> {
    fn name(&mut self, name: &'t str, at: usize) -> &mut Name {
        self.names.entry(name).or_insert_with(|| {
            let bound = self.host.bound_id(name);
            let id = bound.unwrap_or_else(|| self.host.fresh_id());
            Name { id, first_use: at, is_bound: bound.is_some(), is_defined: false }
        })
    }
}

impl<'t, H: Host> Scope<'t> for SnippetScope<'t, '_, H> {
    fn id(&mut self, name: &'t str, at: usize) -> u32 {
        self.name(name, at).id
    }

    fn result_id(&mut self, name: &'t str, at: usize) -> Option<u32> {
        let name = self.name(name, at);
        (!std::mem::replace(&mut name.is_defined, true)).then_some(name.id)
    }

    fn fact(&self, id: u32) -> Option<Fact> {
        (self.facts.get(&id).copied())
            .or_else(|| self.host.numeric_type(id).map(Fact::NumericType))
            .or_else(|| self.host.type_of_value(id).map(Fact::Number))
            .or_else(|| Import::named(self.host.import_name(id)?).map(Fact::Import))
    }

    fn record(&mut self, id: u32, fact: Fact) {
        self.facts.insert(id, fact);
    }
}
