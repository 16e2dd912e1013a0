//! Finds a module's ids and strings with the grammar. The module need not be valid: a word that is
//! not known to be an id counts as a literal, which takes more room and is as exact.

use std::collections::hash_map::Entry;
use std::ops::Range;

use foldhash::HashMap;
use spvld_grammar::{Category, Context, HEADER_WORDS, Inst, Instructions, Kind, Op, SetOperands};
use spvld_grammar::{MAGIC, Shape, visit_operands};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Literal,
    /// A word of a string that is padded with zeros.
    Text,
    /// The number of a [`Definition`].
    Defines(u32),
    Uses(u32),
}

pub struct Definition {
    pub id: u32,
    /// Where its instruction starts.
    pub at: usize,
    /// Whether it is a function, or stands outside all of them.
    pub is_global: bool,
}

pub struct Parsed {
    pub words: Vec<u32>,
    pub is_big_endian: bool,
    /// One for each word.
    pub roles: Vec<Role>,
    pub definitions: Vec<Definition>,
}

impl Parsed {
    /// `None` unless `bytes` are a header and whole instructions.
    pub fn new(bytes: &[u8]) -> Option<Self> {
        let (words, []) = bytes.as_chunks() else { return None };
        let is_big_endian = words.first() == Some(&MAGIC.to_be_bytes());
        let read = if is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
        let words: Vec<_> = words.iter().copied().map(read).collect();
        let end = Instructions::of_module(&words).last().map_or(HEADER_WORDS, Inst::end);
        if end != words.len() || words[0] != MAGIC {
            return None;
        }

        let mut roles = vec![Role::Literal; words.len()];
        let mut ids = Ids { words: &words, definitions: Vec::new(), numbers: HashMap::default() };
        for (inst, is_code) in instructions(&words) {
            if let Some(number) = ids.define(inst, is_code) {
                roles[inst.at + Shape::of(inst.op()).result()] = Role::Defines(number);
            }
        }
        let mut operands = Vec::new();
        for inst in Instructions::of_module(&words) {
            // What an error leaves unvisited stays literal.
            let _ = visit_operands(inst.words, &mut &ids, |kind, at| operands.push((kind, at)));
            for (kind, at) in operands.drain(..) {
                ids.mark(kind, inst.at + at.start..inst.at + at.end, &mut roles);
            }
        }
        let definitions = ids.definitions;
        Some(Self { words, is_big_endian, roles, definitions })
    }

    /// Each instruction, and whether it is part of a function.
    pub fn instructions(&self) -> impl Iterator<Item = (Inst<'_>, bool)> {
        instructions(&self.words)
    }

    /// The words after the first, with their roles.
    pub fn operands(&self, inst: Inst) -> impl Iterator<Item = (u32, Role)> {
        (inst.at + 1..inst.end()).map(|at| (self.words[at], self.roles[at]))
    }
}

fn instructions(words: &[u32]) -> impl Iterator<Item = (Inst<'_>, bool)> {
    Instructions::of_module(words).scan(false, |is_inside, inst| {
        let is_code = *is_inside || inst.op() == Op::Function;
        *is_inside = is_code && inst.op() != Op::FunctionEnd;
        Some((inst, is_code))
    })
}

struct Ids<'a> {
    words: &'a [u32],
    definitions: Vec<Definition>,
    numbers: HashMap<u32, u32>,
}

impl Ids<'_> {
    /// A second definition of an id counts as a use.
    fn define(&mut self, inst: Inst, is_code: bool) -> Option<u32> {
        let id = inst.result().map(|id| id.0).filter(|&id| id != 0)?;
        let Entry::Vacant(entry) = self.numbers.entry(id) else { return None };
        let number = *entry.insert(self.definitions.len() as u32);
        let is_global = !is_code || inst.op() == Op::Function;
        self.definitions.push(Definition { id, at: inst.at, is_global });
        Some(number)
    }

    fn definition(&self, id: u32) -> Option<Inst<'_>> {
        Some(Inst::read(self.words, self.definitions[*self.numbers.get(&id)? as usize].at))
    }

    fn mark(&self, kind: Kind, at: Range<usize>, roles: &mut [Role]) {
        let role = match (kind, kind.category()) {
            _ if matches!(roles[at.start], Role::Defines(_)) => return,
            (_, Category::Id) => match self.numbers.get(&self.words[at.start]) {
                Some(&number) => Role::Uses(number),
                None => return,
            },
            (Kind::LiteralString, _) if is_padded_with_zeros(self.words[at.end - 1]) => Role::Text,
            _ => return,
        };
        roles[at].fill(role);
    }
}

fn is_padded_with_zeros(last_word: u32) -> bool {
    last_word.to_le_bytes().iter().skip_while(|&&byte| byte != 0).all(|&byte| byte == 0)
}

impl Context for &Ids<'_> {
    fn set(&mut self, id: u32) -> SetOperands {
        /// A longer name is no set's, and reading it for each use would take quadratic time.
        const LONGEST_IMPORT: usize = 32;
        let is_import =
            |inst: &Inst| inst.op() == Op::ExtInstImport && inst.words.len() <= LONGEST_IMPORT;
        let import = self.definition(id).filter(is_import);
        import.map_or(SetOperands::Unknown, |import| SetOperands::for_import(&import.text()))
    }

    fn selector_words(&mut self, id: u32) -> usize {
        let ty = self.definition(id).and_then(|value| self.definition(value.result_type()?.0));
        if ty.is_some_and(|ty| ty.inputs().first() == Some(&64)) { 2 } else { 1 }
    }
}
