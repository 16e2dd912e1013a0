//! A SPIR-V module, split into atoms where it lies.

use std::sync::Arc;

use spvld_grammar::{Id, Inst, Instructions, SetOperands, enums::Capability, string, view};

use super::{
    AtomId, AtomKind, Code, Globals, Head, Linkage, Loaded, Malformed, Scratch, Summary, Symbol,
    annotate, decode, marks, scan, translate::SpareTables,
};
use crate::{bytes::Bytes, quirks};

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

pub(super) struct Index {
    pub summary: Summary,
    pub ids: IdSpace,
    /// By position in `ids`.
    pub id_entries: Vec<IdEntry>,
    pub atoms: Vec<Atom>,
    /// The first is a dummy, so that 0 can end a list.
    pub notes: Vec<Note>,
    /// Notes that the module does not spell out. They count as lying after its last word.
    pub extra: Vec<u32>,
    pub symbols: Vec<SymbolRow>,
    pub sets: Vec<SetOperands>,
    pub spare_tables: SpareTables,
}

pub(super) struct Atom {
    pub start: u32,
    pub end: u32,
    pub first_note: u32,
    /// One more than its row in `symbols`, or in `sets` for an extended set; 0 if it has none.
    pub row: u32,
    pub kind: AtomKind,
}

#[derive(Clone, Copy)]
pub(super) struct Note {
    pub at: u32,
    pub next: u32,
}

pub(super) struct SymbolRow {
    pub name_at: u32,
    pub name_words: u16,
    pub linkage: Linkage,
    pub atom: AtomId,
}

/// For a module-level id, its atom; for any other, the first of its notes.
#[derive(Clone, Copy)]
pub(super) struct IdEntry(pub u32);

impl IdEntry {
    const ATOM: u32 = 1 << 31;

    pub fn for_atom(atom: AtomId) -> Self {
        Self(Self::ATOM | atom.0)
    }

    #[inline]
    pub fn atom(self) -> Option<AtomId> {
        (self.0 & Self::ATOM != 0).then_some(AtomId(self.0 & !Self::ATOM))
    }
}

/// Maps ids to positions in tables whose size follows from the file's, whatever its bound.
pub(super) enum IdSpace {
    Dense,
    /// The ids that the module defines, sorted.
    Sparse(Vec<u32>),
}

impl IdSpace {
    /// May lie outside the tables, if the module does not define `id`.
    #[inline]
    pub fn position(&self, id: u32) -> usize {
        match self {
            Self::Dense => id as usize,
            Self::Sparse(ids) => ids.binary_search(&id).unwrap_or(usize::MAX),
        }
    }
}

impl Index {
    pub fn atom_of(&self, Id(id): Id) -> Option<AtomId> {
        self.id_entries.get(self.ids.position(id))?.atom()
    }

    pub fn atom(&self, atom: AtomId) -> &Atom {
        &self.atoms[atom.0 as usize]
    }

    pub fn code<'a>(&self, words: &'a [u32], atom: AtomId) -> Instructions<'a> {
        Instructions::new(&words[..self.atom(atom).end as usize], self.atom(atom).start as usize)
    }

    /// Whether any of the instructions at `preamble` declares one of the `wanted` capabilities.
    pub fn declares(&self, words: &[u32], preamble: &[u32], wanted: &[Capability]) -> bool {
        let all =
            preamble.iter().filter_map(|&at| view::Capability::of(self.instruction(words, at)));
        all.into_iter().any(|one| wanted.contains(&one.capability))
    }

    /// The instruction that defines the module-level id, or an empty one.
    pub fn definition<'a>(&self, words: &'a [u32], id: Id) -> Inst<'a> {
        Inst::read(words, self.atom_of(id).map_or(words.len(), |a| self.atom(a).start as usize))
    }

    /// The instructions of the list of notes that starts with `first`.
    pub fn note_list<'a>(&'a self, words: &'a [u32], first: u32) -> impl Iterator<Item = Inst<'a>> {
        let mut next = first;
        std::iter::from_fn(move || {
            let note = (next != 0).then(|| self.notes[next as usize])?;
            next = note.next;
            Some(self.instruction(words, note.at))
        })
    }

    #[inline]
    pub fn instruction<'a>(&'a self, words: &'a [u32], at: u32) -> Inst<'a> {
        match (at as usize).checked_sub(words.len()) {
            None => Inst::read(words, at as usize),
            Some(offset) => Inst { at: at as usize, ..Inst::read(&self.extra, offset) },
        }
    }
}

impl Module {
    /// Indexes `data`, which holds aligned words that start with the magic number.
    pub fn new(data: Bytes) -> Result<Self, Malformed> {
        let (mut index, loose) = scan::scan(data.words())?;
        if marks::are_in(data.words(), &index, &loose) {
            let (edited, index) = marks::apply(data.words(), &index, &loose)?;
            return Ok(Self { data, edited: Some(edited), index: index.into(), is_built: false });
        }
        annotate::attach(&mut index, data.words(), loose)?;
        Ok(Self { data, edited: None, index: index.into(), is_built: false })
    }

    /// Indexes the builder's words. The types with the ids in `distinct` are never merged.
    pub fn built(words: Vec<u32>, distinct: &[u32]) -> Result<Self, Malformed> {
        let mut module = Self::new(Bytes::from_words(words))?;
        module.is_built = true;
        let words = module.edited.as_deref().unwrap_or(module.data.words());
        if let Some(index) = Arc::get_mut(&mut module.index) {
            distinct.iter().for_each(|&id| index.make_distinct(words, Id(id)));
        }
        Ok(module)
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
        let atoms = self.index.atoms.iter().zip(self.summary().all_atoms());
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
    /// Brings a small module into the cache. Reading it in order is many times faster than taking
    /// the misses one by one, as its atoms are reached.
    pub fn warm(self) {
        const MOST_WORDS: usize = 1 << 15;
        fn read<T>(items: &[T], field: impl Fn(&T) -> u32) {
            const CACHE_LINE: usize = 64;
            let firsts = items.iter().step_by(CACHE_LINE / size_of::<T>());
            std::hint::black_box(firsts.fold(0, |all, item| all ^ field(item)));
        }
        if self.words.len() <= MOST_WORDS {
            read(&self.index.atoms, |atom| atom.start);
            read(&self.index.id_entries, |entry| entry.0);
            read(&self.index.notes, |note| note.at);
            read(&self.index.symbols, |symbol| symbol.name_at);
            read(self.words, |&word| word);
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
        let &Atom { kind, row, start, .. } = self.index.atom(id);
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
