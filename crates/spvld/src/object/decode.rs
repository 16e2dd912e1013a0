//! Loads one atom of a plain module: copies its words and renumbers exactly its ids.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{Category, Context, Op, SetOperands, Shape, visit_operands};

use super::{
    AtomId, Code, DISTINCT, Globals, Id, KEEP, Kind, Loaded, Malformed, Module,
    module::{Atom, IdSpace, Index, Slot},
    scan::located,
};
use crate::words::{Inst, Instructions};

/// Memory that loading reuses from one atom to the next.
#[derive(Default)]
pub(crate) struct Scratch {
    /// For each id, a serial number given when it was first seen. Those past `base` belong to the
    /// atom being loaded, so the table never needs clearing.
    serials: Vec<u32>,
    base: u32,
    /// The first note of each local id that has any.
    note_lists: Vec<u32>,
    positions: Vec<usize>,
}

struct Decoder<'a, G> {
    index: &'a Index,
    ids: Translator<'a, G>,
    positions: &'a mut Vec<usize>,
    types: Types<'a>,
}

/// Turns a module's ids into local and global ones.
struct Translator<'a, G> {
    space: &'a IdSpace,
    slots: &'a [Slot],
    serials: &'a mut [u32],
    base: u32,
    /// The serial number of the latest local id.
    latest: u32,
    note_lists: &'a mut Vec<u32>,
    atom: AtomId,
    globals: &'a mut G,
    has_undefined: bool,
}

#[inline]
pub(super) fn load(
    module: &Module,
    atom: AtomId,
    out: &mut Code,
    scratch: &mut Scratch,
    globals: &mut impl Globals,
) -> Result<Loaded, Malformed> {
    let (words, index) = (module.words(), &module.index);
    let record = index.atom(atom);
    let (start, end) = (record.start as usize, record.end as usize);
    let code = Instructions::new(&words[..end], start);
    scratch.prepare(index.slots.len());
    let Scratch { serials, base, note_lists, positions } = scratch;
    let ids = Translator {
        space: &index.ids,
        slots: &index.slots,
        serials: &mut serials[..index.slots.len()],
        base: *base,
        latest: *base,
        note_lists,
        atom,
        globals,
        has_undefined: false,
    };
    let types = Types { index, words, code: code.clone(), of_locals: None };
    let mut decoder = Decoder { index, ids, positions, types };
    let outcome = decoder.decode(words, record, out);
    let locals = decoder.ids.latest - std::mem::replace(base, decoder.ids.latest);
    let loaded = outcome?;
    if locals != loaded.ids.saturating_sub(1) || decoder.ids.has_undefined {
        return Err(decoder.explain_bad_ids(words, code));
    }
    Ok(loaded)
}

impl Scratch {
    #[inline]
    fn prepare(&mut self, ids: usize) {
        if self.serials.len() < ids || self.base > 1 << 31 {
            // A new allocation, so that the pages of ids that are never reached stay untouched.
            self.serials = vec![0; ids.max(self.serials.len()).next_power_of_two()];
            self.base = 0;
        }
        self.note_lists.clear();
    }
}

impl<G: Globals> Translator<'_, G> {
    #[inline(always)]
    fn translate(&mut self, id: u32, user: Op) -> u32 {
        let position = self.space.position(id);
        let (Some(&slot), Some(serial)) =
            (self.slots.get(position), self.serials.get_mut(position))
        else {
            self.has_undefined = true;
            return Id::OWN.0;
        };
        if let Some(atom) = slot.atom() {
            // A function's call to itself stays global, so that it shows in the call graph.
            let is_own = atom == self.atom && user != Op::FunctionCall;
            return if is_own { Id::OWN } else { self.globals.id_of(atom) }.0;
        }
        if *serial <= self.base {
            self.latest += 1;
            *serial = self.latest;
            if slot.0 != 0 {
                self.note_lists.push(slot.0);
            }
        }
        Id::local(*serial - self.base).0
    }
}

impl<G: Globals> Decoder<'_, G> {
    #[inline(always)]
    fn decode(
        &mut self,
        words: &[u32],
        record: &Atom,
        out: &mut Code,
    ) -> Result<Loaded, Malformed> {
        let (start, end) = (record.start as usize, record.end as usize);
        let (copy, mut results) = (out.extend(&words[start..end]), 0);
        for inst in Instructions::new(&words[..end], start) {
            let shape = Shape::of(inst.op());
            results += u32::from(shape.result() != 0);
            self.renumber(inst, shape, out, copy + inst.at - start)?;
        }
        let notes_start = out.len();
        self.ids.globals.start_notes();
        let (mut next, mut done) = (Some(record.first_note), 0);
        while let Some(first) = next {
            for note in self.index.note_list(words, first) {
                let at = out.extend(note.words);
                match note.op() {
                    KEEP => {
                        out.mark(at, 1 << 1);
                        out.words[at + 1] = self.ids.globals.id_of(AtomId(note.word(1))).0;
                    }
                    DISTINCT => {}
                    op => self.renumber(note, Shape::of(op), out, at)?,
                }
            }
            next = self.ids.note_lists.get(done).copied();
            done += 1;
        }
        Ok(Loaded { notes_start, ids: results })
    }

    /// Renumbers the copy of `inst` that lies at `at`.
    #[inline(always)]
    fn renumber(
        &mut self,
        inst: Inst<'_>,
        shape: Shape,
        out: &mut Code,
        at: usize,
    ) -> Result<(), Malformed> {
        let Some(mut mask) = shape.id_mask(inst.words) else {
            return self.renumber_irregular(inst, out, at);
        };
        out.mark(at, mask);
        let (copy, op) = (&mut out.words[at..], inst.op());
        while mask != 0 {
            let word = &mut copy[mask.trailing_zeros() as usize];
            *word = self.ids.translate(*word, op);
            mask &= mask - 1;
        }
        Ok(())
    }

    #[inline(never)]
    fn renumber_irregular(
        &mut self,
        inst: Inst<'_>,
        out: &mut Code,
        at: usize,
    ) -> Result<(), Malformed> {
        self.find_ids(inst)?;
        for &position in self.positions.iter() {
            out.mark(at + position, 1);
            out.words[at + position] = self.ids.translate(inst.word(position), inst.op());
        }
        Ok(())
    }

    /// Fills `positions`.
    fn find_ids(&mut self, inst: Inst<'_>) -> Result<(), Malformed> {
        self.positions.clear();
        let walked = visit_operands(inst.words, &mut self.types, |kind, words| {
            if kind.category() == Category::Id {
                self.positions.push(words.start);
            }
        });
        walked.map_err(|error| located(inst, error))
    }

    /// The atom has more or fewer local ids than results. Finds the one at fault.
    #[cold]
    fn explain_bad_ids(&mut self, words: &[u32], code: Instructions<'_>) -> Malformed {
        let index = self.index;
        let mut defined = HashSet::default();
        for (inst, id) in code.clone().skip(1).filter_map(|inst| Some((inst, inst.result()?))) {
            if !defined.insert(id) || index.atom_of(id).is_some() {
                return located(inst, format!("id {id} is defined twice"));
            }
        }
        let notes = index.note_list(words, index.atom(self.ids.atom).first_note);
        for inst in code.chain(notes) {
            let _ = self.find_ids(inst);
            let mut ids = self.positions.iter().map(|&position| inst.word(position));
            if let Some(id) = ids.find(|id| !defined.contains(id) && index.atom_of(*id).is_none()) {
                return located(inst, format!("id {id} is not defined; is the file truncated?"));
            }
        }
        "a decoration uses an id that is not defined".into()
    }
}

/// Answers the two questions that an instruction's own words do not.
struct Types<'a> {
    index: &'a Index,
    words: &'a [u32],
    code: Instructions<'a>,
    /// The type of each result in `code`, gathered at the first `OpSwitch`.
    of_locals: Option<HashMap<u32, u32>>,
}

impl Context for Types<'_> {
    fn set(&mut self, id: u32) -> SetOperands {
        match self.index.atom_of(id).map(|atom| self.index.atom(atom)) {
            Some(set) if set.kind == Kind::ExtImport => self.index.sets[set.row as usize - 1],
            _ => SetOperands::Unknown,
        }
    }

    fn selector_words(&mut self, id: u32) -> usize {
        let of_locals = self.of_locals.get_or_insert_with(|| {
            self.code.clone().filter_map(|inst| inst.result().zip(inst.result_type())).collect()
        });
        let global = || self.index.definition(self.words, id).word(1);
        let ty = of_locals.get(&id).copied().unwrap_or_else(global);
        self.index.definition(self.words, ty).word(2).div_ceil(32) as usize
    }
}
