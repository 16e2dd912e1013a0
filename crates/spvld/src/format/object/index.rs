//! Where a module's atoms, notes and symbols lie.

use std::sync::Arc;

use spvld_grammar::{Id, Inst, Instructions, SetOperands, enums::Capability, view};

use super::{
    AtomId, AtomKind, Linkage, Summary,
    rows::{Row, Rows},
    translate::SpareTables,
};

pub(super) struct Index {
    pub summary: Summary,
    pub ids: IdSpace,
    /// By position in `ids`.
    pub id_entries: Rows<IdEntry>,
    pub atoms: Rows<Atom>,
    /// The first is a dummy, so that 0 can end a list.
    pub notes: Rows<Note>,
    /// Notes that the module does not spell out. They count as lying after its last word.
    pub extra: Vec<u32>,
    pub symbols: Vec<SymbolRow>,
    pub sets: Vec<SetOperands>,
    pub spare_tables: SpareTables,
}

#[derive(Clone, Copy)]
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

#[derive(Clone, Copy)]
pub(super) struct SymbolRow {
    pub name_at: u32,
    pub name_words: u16,
    pub linkage: Linkage,
    pub atom: AtomId,
}

/// For a module-level id, its atom; for any other, the first of its notes.
#[derive(Clone, Copy)]
pub(super) struct IdEntry(u32);

impl IdEntry {
    pub const EMPTY: Self = Self(0);
    /// The lowest bit, so that small numbers stay small.
    const ATOM: u32 = 1;

    pub fn for_atom(atom: AtomId) -> Self {
        Self(atom.0 << 1 | Self::ATOM)
    }

    pub fn for_notes(first: u32) -> Self {
        Self(first << 1)
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Unless it is an atom's.
    #[inline]
    pub fn first_note(self) -> u32 {
        self.0 >> 1
    }

    #[inline]
    pub fn atom(self) -> Option<AtomId> {
        (self.0 & Self::ATOM != 0).then_some(AtomId(self.0 >> 1))
    }
}

impl Row for Atom {
    type Narrow = ([u16; 4], AtomKind);

    fn widest(self) -> u32 {
        self.start | self.end | self.first_note | self.row
    }

    fn narrow(self) -> Self::Narrow {
        ([self.start, self.end, self.first_note, self.row].map(|field| field as u16), self.kind)
    }

    #[inline(always)]
    fn widen((fields, kind): Self::Narrow) -> Self {
        let [start, end, first_note, row] = fields.map(u32::from);
        Self { start, end, first_note, row, kind }
    }
}

impl Row for Note {
    type Narrow = [u16; 2];

    fn widest(self) -> u32 {
        self.at | self.next
    }

    fn narrow(self) -> Self::Narrow {
        [self.at as u16, self.next as u16]
    }

    #[inline(always)]
    fn widen([at, next]: Self::Narrow) -> Self {
        Self { at: at.into(), next: next.into() }
    }
}

impl Row for IdEntry {
    type Narrow = u16;

    fn widest(self) -> u32 {
        self.0
    }

    fn narrow(self) -> u16 {
        self.0 as u16
    }

    #[inline(always)]
    fn widen(narrow: u16) -> Self {
        Self(narrow.into())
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

    #[inline]
    pub fn atom(&self, atom: AtomId) -> Atom {
        self.atoms.at(atom.0 as usize)
    }

    /// For an index that is still being made.
    pub fn atom_mut(&mut self, atom: AtomId) -> &mut Atom {
        &mut self.atoms.open[atom.0 as usize]
    }

    pub fn sealed(mut self) -> Arc<Self> {
        self.id_entries.seal();
        self.atoms.seal();
        self.notes.seal();
        self.into()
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
            let note = (next != 0).then(|| self.notes.at(next as usize))?;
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
