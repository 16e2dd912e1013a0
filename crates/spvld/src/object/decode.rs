//! Loads one atom of a plain module: copies its words and renumbers exactly its ids.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{Category, Context, Op, SetOperands, Shape, visit_operands};

use super::{
    AtomId, Code, DISTINCT, Id, KEEP, Kind, Loaded, Malformed, Module, module::Index, scan::located,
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

struct Decoder<'a> {
    index: &'a Index,
    atom: AtomId,
    scratch: &'a mut Scratch,
    /// The number of local ids seen, besides the atom's own.
    locals: u32,
    types: Types<'a>,
}

pub(super) fn load(
    module: &Module,
    atom: AtomId,
    out: &mut Code,
    scratch: &mut Scratch,
) -> Result<Loaded, Malformed> {
    let (words, index) = (module.words(), &module.index);
    let record = index.atom(atom);
    let (start, end) = (record.start as usize, record.end as usize);
    let code = Instructions::new(&words[..end], start);
    scratch.prepare(index.slots.len());
    let types = Types { index, words, code: code.clone(), of_locals: None };
    let mut decoder = Decoder { index, atom, scratch, locals: 0, types };

    let copy = out.extend(&words[start..end]);
    let mut results = 0;
    for inst in code.clone() {
        let shape = Shape::of(inst.op());
        results += u32::from(shape.result() != 0);
        decoder.renumber(inst, shape, out, copy + inst.at - start)?;
    }
    let notes_start = out.len();
    decoder.notes(words, record.first_note, out)?;
    let mut done = 0;
    while let Some(&first) = decoder.scratch.note_lists.get(done) {
        decoder.notes(words, first, out)?;
        done += 1;
    }
    let locals = decoder.locals;
    decoder.scratch.base += locals;
    if locals != results.saturating_sub(1) {
        return Err(decoder.explain_bad_ids(words, code));
    }
    Ok(Loaded { notes_start, ids: results })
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

impl Decoder<'_> {
    fn notes(&mut self, words: &[u32], first: u32, out: &mut Code) -> Result<(), Malformed> {
        for note in self.index.note_list(words, first) {
            let at = out.extend(note.words);
            match note.op() {
                KEEP => out.mark(at, 1 << 1),
                DISTINCT => {}
                op => self.renumber(note, Shape::of(op), out, at)?,
            }
        }
        Ok(())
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
        let copy = &mut out.words[at..];
        while mask != 0 {
            let word = &mut copy[mask.trailing_zeros() as usize];
            *word = self.translate(*word, inst)?.0;
            mask &= mask - 1;
        }
        Ok(())
    }

    fn renumber_irregular(
        &mut self,
        inst: Inst<'_>,
        out: &mut Code,
        at: usize,
    ) -> Result<(), Malformed> {
        for position in self.id_positions(inst)? {
            let position = self.scratch.positions[position];
            out.mark(at + position, 1);
            out.words[at + position] = self.translate(inst.word(position), inst)?.0;
        }
        Ok(())
    }

    /// Fills `scratch.positions`, and gives the range that indexes it.
    fn id_positions(&mut self, inst: Inst<'_>) -> Result<std::ops::Range<usize>, Malformed> {
        let positions = &mut self.scratch.positions;
        positions.clear();
        let walked = visit_operands(inst.words, &mut self.types, |kind, words| {
            if kind.category() == Category::Id {
                positions.push(words.start);
            }
        });
        walked.map(|()| 0..positions.len()).map_err(|error| located(inst, error))
    }

    #[inline(always)]
    fn translate(&mut self, id: u32, user: Inst<'_>) -> Result<Id, Malformed> {
        let position = self.index.ids.position(id);
        let Some(&slot) = self.index.slots.get(position) else { return Err(undefined(user, id)) };
        if let Some(atom) = slot.atom() {
            // A function's call to itself stays global, so that it shows in the call graph.
            let is_own = atom == self.atom && user.op() != Op::FunctionCall;
            return Ok(if is_own { Id::OWN } else { Id(atom.0) });
        }
        let Scratch { serials, base, note_lists, .. } = self.scratch;
        let serial = &mut serials[position];
        if *serial <= *base {
            self.locals += 1;
            *serial = *base + self.locals;
            if slot.0 != 0 {
                note_lists.push(slot.0);
            }
        }
        Ok(Id::local(*serial - *base))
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
        let notes = index.note_list(words, index.atom(self.atom).first_note);
        for inst in code.chain(notes) {
            for position in self.id_positions(inst).unwrap_or_default() {
                let id = inst.word(self.scratch.positions[position]);
                if !defined.contains(&id) && index.atom_of(id).is_none() {
                    return undefined(inst, id);
                }
            }
        }
        "a decoration uses an id that is not defined".into()
    }
}

#[cold]
fn undefined(user: Inst<'_>, id: u32) -> Malformed {
    located(user, format!("id {id} is not defined; is the file truncated?"))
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
