//! A SPIR-V module, split into atoms where it lies.

use std::sync::Arc;

use spvld_grammar::{Id, Inst, string, view};

use super::{
    AtomId, AtomKind, Code, Globals, Head, Linkage, Loaded, Malformed, Scratch, Summary, Symbol,
    annotate, decode,
    index::{Atom, Index, SymbolRow},
    marks, rows, scan,
};
use crate::{quirks, support::bytes::Bytes};

/// A module's words and an index into them. Function bodies are not decoded until they are loaded.
#[derive(Clone)]
pub(crate) struct Module {
    data: Bytes,
    /// What the index is of, if marks had to be applied to `data`.
    edited: Option<Vec<u32>>,
    index: Arc<Index>,
    /// It comes from the builder, so its capabilities are still to be inferred.
    pub is_built: bool,
}

/// A [`Module`] with its words at hand, which spares a call to their owner for each atom.
#[derive(Clone, Copy)]
pub(crate) struct Plain<'a> {
    pub(super) words: &'a [u32],
    pub(super) index: &'a Index,
}

/// Also gives the words that it is of, if marks had to be applied.
fn index(words: &[u32]) -> Result<(Option<Vec<u32>>, Index), Malformed> {
    let (mut index, loose) = scan::scan(words)?;
    if marks::are_in(words, &index, &loose) {
        return marks::apply(words, &index, &loose).map(|(edited, index)| (Some(edited), index));
    }
    annotate::attach(&mut index, words, loose)?;
    Ok((None, index))
}

impl Module {
    /// Indexes `data`, which holds aligned words that start with the magic number.
    pub fn new(data: Bytes) -> Result<Self, Malformed> {
        let (edited, index) = index(data.words())?;
        Ok(Self { data, edited, index: index.sealed(), is_built: false })
    }

    /// Indexes the builder's words. The types with the ids in `distinct` are never merged.
    pub fn built(words: Vec<u32>, distinct: &[u32]) -> Result<Self, Malformed> {
        let (edited, mut index) = index(&words)?;
        let indexed = edited.as_deref().unwrap_or(&words);
        distinct.iter().for_each(|&id| index.make_distinct(indexed, Id(id)));
        Ok(Self { data: Bytes::from_words(words), edited, index: index.sealed(), is_built: true })
    }

    /// The module as it was given.
    #[inline]
    pub fn words(&self) -> &[u32] {
        self.data.words()
    }

    #[inline]
    pub fn plain(&self) -> Plain<'_> {
        Plain { words: self.edited.as_deref().unwrap_or_else(|| self.words()), index: &self.index }
    }

    pub fn summary(&self) -> Summary {
        self.index.summary
    }

    pub fn symbols(&self) -> impl ExactSizeIterator<Item = Symbol<'_>> {
        let plain = self.plain();
        self.index.symbols.iter().map(move |row| plain.symbol(row))
    }

    pub fn definition_count(&self) -> usize {
        self.index.symbols.iter().filter(|row| row.linkage != Linkage::Import).count()
    }

    /// Each function without linkage that has a name, by that name less any parameter list.
    pub fn local_functions(&self) -> impl Iterator<Item = (String, AtomId)> {
        let words = self.plain().words;
        let atoms = self.summary().all_atoms().map(|id| (self.index.atom(id), id));
        atoms.filter(|(atom, _)| atom.kind == AtomKind::Function && atom.row == 0).filter_map(
            move |(atom, id)| {
                let mut notes = self.index.note_list(words, atom.first_note);
                let name = string::decode(notes.find_map(view::Name::of)?.name);
                Some((quirks::glslang::without_parameters(&name).to_owned(), id))
            },
        )
    }
}

impl<'a> Plain<'a> {
    pub fn summary(self) -> Summary {
        self.index.summary
    }

    /// In words.
    pub fn len(self) -> usize {
        self.words.len()
    }

    #[inline]
    pub fn kind(self, atom: AtomId) -> AtomKind {
        self.index.atom(atom).kind
    }

    /// The work of loading the atom, as that of so many words of a function.
    pub fn weight(self, atom: AtomId) -> usize {
        const OF_ANY_ATOM: usize = 8;
        let Atom { start, end, .. } = self.index.atom(atom);
        OF_ANY_ATOM + (end - start) as usize
    }

    /// Whether it is a function that often gives way to another module's, and is then not loaded.
    #[inline]
    pub fn is_likely_replaced(self, atom: AtomId) -> bool {
        let Atom { kind, row, .. } = self.index.atom(atom);
        matches!(kind, AtomKind::Function | AtomKind::Declaration)
            && row != 0
            && self.index.symbols[row as usize - 1].linkage != Linkage::Export
    }

    /// Brings a small module into the cache. Reading it in order is many times faster than taking
    /// the misses one by one, as its atoms are reached.
    pub fn warm(self) {
        const MOST_WORDS: usize = 1 << 15;
        if self.words.len() <= MOST_WORDS {
            self.index.atoms.warm();
            self.index.id_entries.warm();
            self.index.notes.warm();
            rows::warm(&self.index.symbols);
            rows::warm(self.words);
        }
    }

    #[inline]
    pub fn load(
        self,
        atom: AtomId,
        out: &mut Code,
        scratch: &mut Scratch,
        globals: &mut impl Globals,
    ) -> Result<Loaded, Malformed> {
        decode::load(self, atom, out, scratch, globals)
    }

    #[inline]
    pub fn head(self, id: AtomId) -> Head<'a> {
        let Atom { kind, row, start, .. } = self.index.atom(id);
        if !kind.is_linkable() {
            return Head { kind, symbol: None, signature: AtomId::PREAMBLE };
        }
        let words = self.words;
        let row = row.checked_sub(1).map(|row| &self.index.symbols[row as usize]);
        let first = Inst::read(words, start as usize);
        let ty =
            view::Function::of(first).map(|function| function.signature).or(first.result_type());
        let signature = ty.and_then(|ty| self.index.atom_of(ty)).unwrap_or(AtomId::PREAMBLE);
        Head { kind, symbol: row.map(|row| self.symbol(row)), signature }
    }

    #[inline]
    fn symbol(self, row: &SymbolRow) -> Symbol<'a> {
        let (words, at) = (self.words, row.name_at as usize);
        let rest = words.get(at..).filter(|rest| !rest.is_empty());
        let rest = rest.unwrap_or_else(|| &self.index.extra[at - words.len()..]);
        Symbol { name: &rest[..row.name_words.into()], linkage: row.linkage, atom: row.atom }
    }
}
