//! Loads one atom of a plain module: copies its words and renumbers exactly its ids.
//!
//! For a function, one loop finds the ids, one numbers the results, and one rewrites. Each is a
//! function of its own, which is faster than one loop that runs out of registers.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{
    Category, Context, ExtSet, Id, Inst, Instructions, Op, SetOperands, Shape,
    view::{self, Position},
    visit_operands,
};

use super::{
    AtomId, AtomKind, Code, DISTINCT, Globals, KEEP, Loaded, MARK, Malformed,
    index::Index,
    module::Plain,
    scan::located,
    translate::{Tables, Translator},
};
use crate::quirks;

/// Memory that loading reuses from one atom to the next.
#[derive(Default)]
pub(crate) struct Scratch {
    tables: Tables,
    results: Vec<u32>,
    positions: Vec<usize>,
}

#[inline]
pub(super) fn load(
    Plain { words, index }: Plain<'_>,
    atom: AtomId,
    out: &mut Code,
    scratch: &mut Scratch,
    globals: &mut impl Globals,
) -> Result<Loaded, Malformed> {
    let record = index.atom(atom);
    let (start, end) = (record.start as usize, record.end as usize);
    let code = Instructions::new(&words[..end], start);
    let types = Types { index, words, code: code.clone(), of_locals: None };
    let mut finder = Finder { positions: &mut scratch.positions, types };
    let mut ids = Translator::new(index, atom, &mut scratch.tables, globals);

    let first = Inst::read(words, start);
    let mut defined = if first.end() == end {
        finder.append(first, out, &mut ids)?;
        u32::from(first.result().is_some())
    } else {
        let copy = out.extend(&words[start..end]);
        let results = finder.mark_code(code.clone(), out, copy, &mut scratch.results)?;
        ids.translate_code(results, out, copy);
        if ids.own_mentions > 1 && record.kind == AtomKind::Function {
            make_own_calls_global(out, copy, || ids.globals.id_of(atom));
        }
        results.len() as u32
    };

    let notes_start = out.len();
    ids.globals.start_notes();
    let mut next = Some(record.first_note);
    while let Some(first) = next {
        for note in index.note_list(words, first) {
            match note.op() {
                KEEP => {
                    let at = out.extend(&[note.word(0), ids.globals.id_of(AtomId(note.word(1))).0]);
                    out.mark(at, 1 << 1);
                }
                // A remark on a value, which defines an id of its own.
                Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                    let result = out.len() + view::ExtInst::result.offset();
                    finder.append(note, out, &mut ids)?;
                    out.words[result] = Id::local(defined).0;
                    defined += 1;
                }
                DISTINCT | MARK => _ = out.extend(note.words),
                _ => finder.append(note, out, &mut ids)?,
            }
        }
        next = ids.next_note_list();
    }
    if ids.is_faulty {
        return Err(finder.explain_bad_ids(atom, code));
    }
    Ok(Loaded { notes_start, ids: defined })
}

/// So that a function's call to itself shows in the call graph.
#[cold]
fn make_own_calls_global(out: &mut Code, start: usize, mut global: impl FnMut() -> Id) {
    let calls = Instructions::new(&out.words, start).filter_map(view::FunctionCall::of);
    let own = calls.filter(|call| call.callee == Id::OWN);
    for at in own.map(|call| call.inst.at).collect::<Vec<usize>>() {
        out.words[at + view::FunctionCall::callee.offset()] = global().0;
    }
}

/// Marks ids from `at` on, up to the end or an instruction that needs the grammar, and says where
/// that is. The results so far, its own too, go to `results` from `count` on; gives their new count.
#[inline(never)]
fn mark_plain(
    out: &mut Code,
    mut at: usize,
    results: &mut [u32],
    mut count: usize,
) -> (usize, usize) {
    let (words, mut bits) = out.words_and_bits();
    let mut rest = words.get(at..).unwrap_or_default();
    while let Some(&first) = rest.first() {
        // The scan has checked each instruction's length.
        let (inst, later) = rest.split_at((first >> 16) as usize);
        let shape = Shape::of(Op(first as u16));
        results[count] = inst[shape.result()];
        count += usize::from(shape.result() != 0);
        let Some(mask) = shape.id_mask(inst) else { break };
        bits.mark(at, mask);
        (rest, at) = (later, at + inst.len());
    }
    (at, count)
}

/// Finds the words that are ids.
struct Finder<'a> {
    positions: &'a mut Vec<usize>,
    types: Types<'a>,
}

impl Finder<'_> {
    /// Appends one instruction to `out`, renumbered.
    #[inline(always)]
    fn append(
        &mut self,
        inst: Inst<'_>,
        out: &mut Code,
        ids: &mut Translator<'_, impl Globals>,
    ) -> Result<(), Malformed> {
        let at = out.extend(inst.words);
        let Some(mut mask) = Shape::of(inst.op()).id_mask(inst.words) else {
            self.mark_irregular(inst, out, at)?;
            for &position in self.positions.iter() {
                out.words[at + position] = ids.translate(inst.word(position));
            }
            return Ok(());
        };
        out.mark(at, mask);
        while mask != 0 {
            let word = &mut out.words[at + mask.trailing_zeros() as usize];
            *word = ids.translate(*word);
            mask &= mask - 1;
        }
        Ok(())
    }

    /// Marks the ids in the copy of `code` that ends `out`, and gives the ids that it defines.
    fn mark_code<'r>(
        &mut self,
        code: Instructions<'_>,
        out: &mut Code,
        copy: usize,
        results: &'r mut Vec<u32>,
    ) -> Result<&'r mut [u32], Malformed> {
        let most = (out.len() - copy) / 2 + 1;
        if results.len() < most {
            results.resize(most, 0);
        }
        let (mut at, mut count) = (copy, 0);
        loop {
            (at, count) = mark_plain(out, at, results, count);
            if at >= out.len() {
                return Ok(&mut results[..count]);
            }
            let inst = code.ahead(at - copy);
            self.mark_irregular(inst, out, at)?;
            at += inst.words.len();
        }
    }

    #[inline(never)]
    fn mark_irregular(
        &mut self,
        inst: Inst<'_>,
        out: &mut Code,
        at: usize,
    ) -> Result<(), Malformed> {
        self.find_ids(inst)?;
        self.positions.iter().for_each(|&position| out.mark(at + position, 1));
        Ok(())
    }

    /// Fills `positions`.
    fn find_ids(&mut self, inst: Inst<'_>) -> Result<(), Malformed> {
        self.positions.clear();
        if let Some(extended) = view::ExtInst::of(inst)
            && let Some(ids) = self.types.irregular_debug_ids(extended)
        {
            let head = [view::ExtInst::result_type, view::ExtInst::result, view::ExtInst::set];
            let operands = ids.iter().map(|&index| view::ExtInst::operands.nth(index));
            self.positions.extend(head.into_iter().chain(operands).map(Position::offset));
            return Ok(());
        }
        let walked = visit_operands(inst.words, &mut self.types, |kind, words| {
            if kind.category() == Category::Id {
                self.positions.push(words.start);
            }
        });
        match (walked, view::ExtInst::of(inst)) {
            (Ok(()), _) => Ok(()),
            (Err(_), None) if quirks::llvm::is_unregistered_note(inst) => Ok(()),
            (Err(error), None) => Err(located(inst, error)),
            (Err(error), Some(extended)) => {
                let set = self.types.index.definition(self.types.words, extended.set).text();
                Err(located(inst, format!("{error} (instruction {} of `{set}`)", extended.number)))
            }
        }
    }

    /// Finds the id that is defined twice, or not at all.
    #[cold]
    fn explain_bad_ids(&mut self, atom: AtomId, code: Instructions<'_>) -> Malformed {
        let Types { index, words, .. } = self.types;
        let mut defined = HashSet::default();
        for (inst, Id(id)) in code.clone().skip(1).filter_map(|inst| Some((inst, inst.result()?))) {
            if index.ids.position(id) >= index.id_entries.len() {
                return located(inst, format!("id {id} is past the header's bound"));
            }
            if !defined.insert(id) || index.atom_of(Id(id)).is_some() {
                return located(inst, format!("id {id} is defined twice"));
            }
        }
        let notes = index.note_list(words, index.atom(atom).first_note);
        for inst in code.chain(notes) {
            let _ = self.find_ids(inst);
            let mut ids = self.positions.iter().map(|&position| inst.word(position));
            if let Some(id) =
                ids.find(|id| !defined.contains(id) && index.atom_of(Id(*id)).is_none())
            {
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
    of_locals: Option<HashMap<Id, Id>>,
}

impl Types<'_> {
    #[inline]
    fn irregular_debug_ids(&mut self, inst: view::ExtInst<'_>) -> Option<&'static [usize]> {
        const GENERATOR: usize = 2;
        let is_non_semantic = self.set(inst.set.0) == SetOperands::Ids;
        let wanted = if is_non_semantic { AtomKind::Constant } else { AtomKind::DebugInfo };
        // A small literal can be some constant's id by chance.
        let is_sound = |index| {
            let atom = inst.operands.get(index).and_then(|id| self.index.atom_of(id));
            self.words[GENERATOR] >> 16 != quirks::llvm::TRANSLATOR
                && atom.is_some_and(|atom| self.index.atom(atom).kind == wanted)
        };
        let ids = quirks::llvm::debug_ids(inst, is_non_semantic, is_sound)?;
        let set = ExtSet::from_name(&self.index.definition(self.words, inst.set).text());
        set.is_some_and(ExtSet::is_debug_info).then_some(ids)
    }
}

impl Context for Types<'_> {
    fn set(&mut self, id: u32) -> SetOperands {
        match self.index.atom_of(Id(id)).map(|atom| self.index.atom(atom)) {
            Some(set) if set.kind == AtomKind::ExtImport => self.index.sets[set.row as usize - 1],
            _ => SetOperands::Unknown,
        }
    }

    fn selector_words(&mut self, id: u32) -> usize {
        let of_locals = self.of_locals.get_or_insert_with(|| {
            self.code.clone().filter_map(|inst| inst.result().zip(inst.result_type())).collect()
        });
        let global = || self.index.definition(self.words, Id(id)).result_type();
        let ty = of_locals.get(&Id(id)).copied().or_else(global).unwrap_or_default();
        let integer = view::TypeInt::of(self.index.definition(self.words, ty));
        integer.map_or(1, |integer| integer.width.div_ceil(32) as usize)
    }
}
