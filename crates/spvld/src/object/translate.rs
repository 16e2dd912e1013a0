//! Turns a module's ids into the local and global ones of the atom that is being loaded.

use std::cell::Cell;

use spvld_grammar::Id;

use super::{
    AtomId, Code, Globals,
    module::{IdEntry, IdSpace, Index},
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
}

/// The stamp of the last atom that had an id, and its translation there.
type Known = [u32; 2];

pub(super) struct Translator<'a, G> {
    space: &'a IdSpace,
    id_entries: &'a [IdEntry],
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
        let (Tables { known, stamp, note_lists }, ids) = (tables, index.id_entries.len());
        if known.len() < ids || *stamp == u32::MAX {
            // A new allocation, so that the pages of ids that are never reached stay untouched.
            (*known, *stamp) = (vec![[0; 2]; ids.max(2 * known.len())], 0);
        }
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
            let Some(&entry) =
                id_entries.get(position).filter(|_| known[position].get()[0] != stamp)
            else {
                self.is_faulty = true;
                return;
            };
            known[position].set([stamp, Id::local(number as u32 + 1).0]);
            match entry {
                IdEntry(0) => {}
                _ if entry.atom().is_some() => self.is_faulty = true,
                IdEntry(first_note) => self.note_lists.push(first_note),
            }
        }
    }

    #[inline(never)]
    fn translate_positions(&mut self, out: &mut Code, start: usize) {
        let (known, stamp) = (self.known, self.stamp);
        out.map_ids(start..out.len(), |position| {
            look_up(known, stamp, position as usize).unwrap_or_else(|| self.meet(position as usize))
        });
    }

    /// Translates an id that is not local, and that the atom has not had yet.
    #[inline(never)]
    fn meet(&mut self, position: usize) -> u32 {
        match self.id_entries.get(position).and_then(|entry| entry.atom()) {
            Some(atom) if atom != self.atom => {
                let id = self.globals.id_of(atom).0;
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
