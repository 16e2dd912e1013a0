//! Turns a module's ids into the local and global ones of the atom that is being loaded.

use std::{
    cell::Cell,
    sync::{Arc, Mutex},
};

use spvld_grammar::Id;

use super::{
    AtomId, Code, Globals,
    index::{IdEntry, IdSpace, Index},
    rows::Rows,
};

/// Memory that translating reuses from one atom to the next.
#[derive(Default)]
pub(super) struct Tables {
    /// By position in the module's space of ids.
    known: Vec<Known>,
    /// Counts the atoms, so that `known` never needs clearing.
    stamp: u32,
    /// The first note of each local id that has any, last first.
    note_lists: Vec<u32>,
    /// Where `known` goes when these tables are dropped.
    home: SpareTables,
}

/// Tables that have served a large module. Clearing new ones for every few atoms, as for each link
/// of a split, would take quadratic time.
#[derive(Clone, Default)]
pub(super) struct SpareTables(Option<Arc<Mutex<Vec<SpareTable>>>>);

struct SpareTable {
    known: Vec<Known>,
    stamp: u32,
}

impl SpareTables {
    pub fn for_ids(ids: usize) -> Self {
        const WORTHWHILE_FROM: usize = 1 << 9;
        Self((ids >= WORTHWHILE_FROM).then(Arc::default))
    }

    fn take(&self) -> Option<SpareTable> {
        self.0.as_ref()?.lock().ok()?.pop()
    }
}

impl Tables {
    #[cold]
    fn renew_for(&mut self, index: &Index) {
        let least = index.id_entries.len().max(2 * self.known.len());
        let spare = index.spare_tables.take().filter(|spare| spare.stamp != u32::MAX);
        // A new allocation, so that the pages of ids that are never reached stay untouched.
        let SpareTable { known, stamp } =
            spare.unwrap_or_else(|| SpareTable { known: vec![[0; 2]; least], stamp: 0 });
        *self = Self { known, stamp, note_lists: Vec::new(), home: index.spare_tables.clone() };
    }
}

impl Drop for Tables {
    fn drop(&mut self) {
        if let Some(Ok(mut home)) = self.home.0.as_deref().map(Mutex::lock) {
            home.push(SpareTable { known: std::mem::take(&mut self.known), stamp: self.stamp });
        }
    }
}

/// The stamp of the last atom that had an id, and its translation there.
type Known = [u32; 2];

pub(super) struct Translator<'a, G> {
    space: &'a IdSpace,
    id_entries: &'a Rows<IdEntry>,
    known: &'a [Cell<Known>],
    stamp: u32,
    note_lists: &'a mut Vec<u32>,
    atom: AtomId,
    pub globals: &'a mut G,
    /// How often the atom's own id was translated.
    pub own_mentions: u32,
    /// An id is defined twice, or not at all.
    pub is_faulty: bool,
}

impl<'a, G: Globals> Translator<'a, G> {
    #[inline(always)]
    pub fn new(index: &'a Index, atom: AtomId, tables: &'a mut Tables, globals: &'a mut G) -> Self {
        let ids = index.id_entries.len();
        if tables.known.len() < ids || tables.stamp == u32::MAX {
            tables.renew_for(index);
        }
        let Tables { known, stamp, note_lists, .. } = tables;
        *stamp += 1;
        note_lists.clear();
        Self {
            space: &index.ids,
            id_entries: &index.id_entries,
            known: Cell::from_mut(&mut known[..ids]).as_slice_of_cells(),
            stamp: *stamp,
            note_lists,
            atom,
            globals,
            own_mentions: 0,
            is_faulty: false,
        }
    }

    /// Translates the ids of `out` from `start` on, where `results` are defined, the atom's own first.
    pub fn translate_code(&mut self, results: &mut [u32], out: &mut Code, start: usize) {
        if let IdSpace::Sparse(_) = self.space {
            let position = |id| self.space.position(id) as u32;
            results.iter_mut().for_each(|id| *id = position(*id));
            out.map_ids(start..out.len(), position);
        }
        self.number_locals(results.get(1..).unwrap_or_default());
        self.translate_positions(out, start);
    }

    #[inline(always)]
    pub fn translate(&mut self, id: u32) -> u32 {
        let position = self.space.position(id);
        look_up(self.known, self.stamp, position).unwrap_or_else(|| self.meet(position))
    }

    /// The first note of the next local id that has any.
    #[inline]
    pub fn next_note_list(&mut self) -> Option<u32> {
        self.note_lists.pop()
    }

    #[inline(never)]
    fn number_locals(&mut self, positions: &[u32]) {
        let (id_entries, known, stamp) =
            (self.id_entries, &self.known[..self.id_entries.len()], self.stamp);
        for (number, &position) in positions.iter().enumerate().rev() {
            let position = position as usize;
            let Some(entry) =
                id_entries.get(position).filter(|_| known[position].get()[0] != stamp)
            else {
                self.is_faulty = true;
                return;
            };
            known[position].set([stamp, Id::local(number as u32 + 1).0]);
            match entry {
                _ if entry.is_empty() => {}
                _ if entry.atom().is_some() => self.is_faulty = true,
                _ => self.note_lists.push(entry.first_note()),
            }
        }
    }

    #[inline(never)]
    fn translate_positions(&mut self, out: &mut Code, start: usize) {
        let (known, stamp) = (self.known, self.stamp);
        out.map_ids(
            start..out.len(),
            #[inline(always)]
            |position| {
                look_up(known, stamp, position as usize)
                    .unwrap_or_else(|| self.meet(position as usize))
            },
        );
    }

    /// Translates an id that is not local, and that the atom has not had yet.
    #[inline(always)]
    fn meet(&mut self, position: usize) -> u32 {
        match self.id_entries.get(position).and_then(|entry| entry.atom()) {
            Some(atom) if atom != self.atom => {
                let id = self.globals.id_of_new(atom).0;
                self.known[position].set([self.stamp, id]);
                return id;
            }
            Some(_) => self.own_mentions += 1,
            None => self.is_faulty = true,
        }
        Id::OWN.0
    }
}

#[inline(always)]
fn look_up(known: &[Cell<Known>], stamp: u32, position: usize) -> Option<u32> {
    let [last_stamp, translation] = known.get(position)?.get();
    (last_stamp == stamp).then_some(translation)
}
