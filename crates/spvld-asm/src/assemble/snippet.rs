//! Assembles a few instructions for a module that someone else is building.

use std::ops::Range;

use foldhash::HashMap;
use spvld_grammar::{Category, Kind, visit_operands};

use super::{
    encoder::{Encoder, Scope},
    error::{Error, quote},
    lexer::Lexer,
};
use crate::{
    NumericType,
    fact::{Fact, Facts},
    import::Import,
};

/// What the assembler must know of an id that the caller has bound to a name.
#[derive(Clone, Debug)]
pub enum Bound {
    /// It is this type.
    NumericType(NumericType),
    /// It is a value of this type.
    Number(NumericType),
    /// It is the extended instruction set with this name.
    Import(String),
    /// It is anything else.
    Other,
}

/// Assembled instructions, with ids of their own.
#[derive(Clone, Debug)]
pub struct Snippet<'t> {
    /// In the text's order.
    pub instructions: Vec<SnippetInstruction>,
    /// The name of each id, without its `%`. Id 0 is not used.
    pub names: Vec<&'t str>,
}

/// An instruction that has the operands that the grammar asks for, and only ids that have names.
#[derive(Clone, Debug)]
pub struct SnippetInstruction {
    /// Counted from 1.
    pub line: usize,
    /// The first holds the opcode.
    pub words: Vec<u32>,
    /// The kind of each operand, and where it is in `words`.
    pub operands: Vec<(Kind, Range<usize>)>,
}

/// Assembles `text`. Each name must be known to `bound`, or be the result of one instruction. It may
/// be both, to define an id that the caller has set aside.
pub fn assemble_snippet<'t>(
    text: &'t str,
    bound: impl Fn(&str) -> Option<Bound>,
) -> Result<Snippet<'t>, Error> {
    let unused = Name { text: "", first_use: 0, is_bound: true, is_defined: false };
    let (ids, facts) = Default::default();
    let scope = SnippetScope { bound, ids, names: vec![unused], facts };
    let mut encoder = Encoder::new(Lexer::new(text), scope, Vec::new());
    let text = encoder.lexer.text();
    let (mut instructions, mut line, mut counted_to) = (Vec::new(), 1, 0);
    while !encoder.lexer.at_end() {
        let at = encoder.lexer.peek().at;
        line += text[counted_to..at].matches('\n').count();
        counted_to = at;
        encoder.instruction()?;
        let words = std::mem::take(&mut encoder.words);
        let operands = encoder.scope.operands(&words).map_err(|why| Error::new(text, at, why))?;
        instructions.push(SnippetInstruction { line, words, operands });
    }
    let names = encoder.scope.names;
    if let Some(name) = names.iter().find(|name| !name.is_bound && !name.is_defined) {
        let message = format!("{} is neither bound nor defined", quote(&format!("%{}", name.text)));
        return Err(Error::new(text, name.first_use, message));
    }
    Ok(Snippet { instructions, names: names.iter().map(|name| name.text).collect() })
}

struct SnippetScope<'t, F> {
    bound: F,
    ids: HashMap<&'t str, u32>,
    /// By id.
    names: Vec<Name<'t>>,
    facts: Facts,
}

struct Name<'t> {
    text: &'t str,
    first_use: usize,
    is_bound: bool,
    is_defined: bool,
}

impl<F> SnippetScope<'_, F> {
    /// Raw `!` words can spell anything, so the instruction is read again.
    fn operands(&mut self, words: &[u32]) -> Result<Vec<(Kind, Range<usize>)>, String> {
        if words.first().is_none_or(|first| *first as usize >> 16 != words.len()) {
            return Err("the word count does not fit the words".into());
        }
        let mut operands = Vec::new();
        visit_operands(words, &mut self.facts, |kind, at| operands.push((kind, at)))
            .map_err(|error| error.to_string())?;
        let mut ids = operands.iter().filter(|(kind, _)| kind.category() == Category::Id);
        match ids.all(|(_, at)| (1..self.names.len()).contains(&(words[at.start] as usize))) {
            true => Ok(operands),
            false => Err("an id of inline assembly must be a `%name`, not a raw word".into()),
        }
    }
}

impl<'t, F: Fn(&str) -> Option<Bound>> Scope<'t> for SnippetScope<'t, F> {
    fn id(&mut self, text: &'t str, first_use: usize) -> u32 {
        *self.ids.entry(text).or_insert_with(|| {
            let (id, bound) = (self.names.len() as u32, (self.bound)(text));
            self.names.push(Name { text, first_use, is_bound: bound.is_some(), is_defined: false });
            let fact = match bound {
                Some(Bound::NumericType(numeric)) => Some(Fact::NumericType(numeric)),
                Some(Bound::Number(numeric)) => Some(Fact::Number(numeric)),
                Some(Bound::Import(name)) => Import::named(&name).map(Fact::Import),
                Some(Bound::Other) | None => None,
            };
            fact.into_iter().for_each(|fact| self.facts.record(id, fact));
            id
        })
    }

    fn result_id(&mut self, name: &'t str, at: usize) -> Option<u32> {
        let id = self.id(name, at);
        (!std::mem::replace(&mut self.names[id as usize].is_defined, true)).then_some(id)
    }

    fn fact(&self, id: u32) -> Option<Fact> {
        self.facts.get(id)
    }

    fn record(&mut self, id: u32, fact: Fact) {
        self.facts.record(id, fact);
    }
}
