//! Assembles a whole module.

use foldhash::HashMap;
use spvld_grammar::{HEADER_WORDS, MAGIC, Version};

use super::{
    encoder::{Encoder, Scope},
    error::Error,
    lexer::Lexer,
};
use crate::fact::Fact;

/// Assembles `text` to the words that `spirv-as` gives, but for a generator word of 0.
///
/// The module has `default_version` unless a `; Version: 1.3` comment precedes its instructions.
/// Ids are numbered by first appearance, whether their names are numbers or not.
pub fn assemble(text: &str, default_version: Version) -> Result<Vec<u32>, Error> {
    /// Usual text has more, so that the output seldom has to move.
    const BYTES_PER_WORD: usize = 6;
    let lexer = Lexer::new(text);
    let version = lexer.header_version().unwrap_or(default_version);
    let mut words = Vec::with_capacity(HEADER_WORDS + text.len() / BYTES_PER_WORD);
    words.extend([MAGIC, version.word(), 0, 0, 0]);
    let mut encoder = Encoder::new(lexer, ModuleScope::new(text.len()), words);
    while !encoder.lexer.at_end() {
        encoder.instruction()?;
    }
    encoder.words[3] = encoder.scope.facts.len() as u32;
    Ok(encoder.words)
}

struct ModuleScope<'t> {
    /// The ids of names that are numbers, which most are and which need no hashing. 0 is unused.
    by_number: Vec<u32>,
    /// Keeps `by_number` in proportion to the text.
    number_limit: usize,
    by_name: HashMap<&'t str, u32>,
    /// By id, so that its length is the bound.
    facts: Vec<Option<Fact>>,
}

impl ModuleScope<'_> {
    fn new(text_len: usize) -> Self {
        let (by_number, by_name) = Default::default();
        Self { by_number, number_limit: text_len / 4, by_name, facts: vec![None] }
    }
}

/// The number that `name` spells. `%07` is another name than `%7`, and so spells none.
#[inline]
fn as_number(name: &str) -> Option<usize> {
    if name.len() > 9 || name.starts_with('0') {
        return None;
    }
    name.bytes().try_fold(0, |number, byte| {
        byte.is_ascii_digit().then(|| number * 10 + usize::from(byte - b'0'))
    })
}

impl<'t> Scope<'t> for ModuleScope<'t> {
    #[inline]
    fn id(&mut self, name: &'t str, _: usize) -> u32 {
        let id = match as_number(name).filter(|&number| number < self.number_limit) {
            Some(number) => {
                if number >= self.by_number.len() {
                    self.by_number.resize((number + 1).next_multiple_of(64), 0);
                }
                &mut self.by_number[number]
            }
            None => self.by_name.entry(name).or_insert(0),
        };
        if *id == 0 {
            *id = self.facts.len() as u32;
            self.facts.push(None);
        }
        *id
    }

    fn result_id(&mut self, name: &'t str, at: usize) -> Option<u32> {
        Some(self.id(name, at))
    }

    fn fact(&self, id: u32) -> Option<Fact> {
        *self.facts.get(id as usize)?
    }

    fn record(&mut self, id: u32, fact: Fact) {
        if let Some(slot) = self.facts.get_mut(id as usize) {
            *slot = Some(fact);
        }
    }
}
