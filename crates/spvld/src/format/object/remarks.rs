//! Module-level extended instructions: what each describes, and so lives and dies with.

use foldhash::HashMap;
use spvld_grammar::{Id, Inst, debug_info, view};

use super::{
    AtomId, AtomKind,
    index::{IdEntry, Index},
};
use crate::quirks;

const DEBUG_ABOUT_MODULE: [u32; 7] = [
    debug_info::COMPILATION_UNIT,
    debug_info::MACRO_DEF,
    debug_info::MACRO_UNDEF,
    debug_info::IMPORTED_ENTITY,
    debug_info::MODULE_INTEL,
    debug_info::BUILD_IDENTIFIER,
    debug_info::STORAGE_PATH,
];

impl Index {
    /// The entry points must have their atoms.
    pub(super) fn attach_remarks(&mut self, words: &[u32], extended: &[AtomId]) {
        let entries = self.summary.entry_atoms().filter_map(|atom| {
            let entry = view::EntryPoint::of(Inst::read(words, self.atom(atom).start as usize))?;
            Some((entry.function, atom))
        });
        let entries: HashMap<Id, AtomId> = entries.take_while(|_| !extended.is_empty()).collect();
        // Notes go to the front of their lists, so going backwards keeps the module's order.
        for &atom in extended.iter().rev() {
            let Some(inst) = view::ExtInst::of(Inst::read(words, self.atom(atom).start as usize))
            else {
                continue;
            };
            if self.atom(atom).kind == AtomKind::NonSemantic {
                if let Some(local) = inst.operands.iter().find(|&id| self.atom_of(id).is_none()) {
                    self.give_to_local(words, atom, inst, local);
                    continue;
                }
                let set = self.definition(words, inst.set).text();
                let kernel = inst.operands.get(0).and_then(|function| entries.get(&function));
                if let Some(&entry) =
                    kernel.filter(|_| quirks::clspv::is_kernel_reflection(&set, inst.number))
                {
                    self.keep_with(words, entry, atom);
                    continue;
                }
            }
            if let Some(subject) = self.subject_of(atom, inst) {
                self.keep_with(words, subject, atom);
            }
        }
    }

    /// No atom can name an id inside another, so the instruction becomes a note of that id. It
    /// stands in for the note's result too, until loading gives that a number of its own.
    fn give_to_local(&mut self, words: &[u32], atom: AtomId, inst: view::ExtInst<'_>, local: Id) {
        let [local_at, own_at] = [local, inst.result].map(|id| self.ids.position(id.0));
        let Some(entry) = self.id_entries.get(local_at) else { return };
        let start = self.extra.len();
        self.extra.extend_from_slice(inst.inst.words);
        self.extra[start + view::ExtInst::result.offset()] = local.0;
        let first = self.add_note((words.len() + start) as u32, entry.first_note());
        self.id_entries.open[local_at] = IdEntry::for_notes(first);
        self.id_entries.open[own_at] = IdEntry::EMPTY;
        let record = self.atom_mut(atom);
        (record.start, record.end, record.first_note) = (0, 0, 0);
    }

    /// Other debug information lives only if something refers to it.
    fn subject_of(&self, atom: AtomId, inst: view::ExtInst<'_>) -> Option<AtomId> {
        let view::ExtInst { number, operands, .. } = inst;
        let operand = |index| self.atom_of(operands.get(index)?);
        let is = |atom: &AtomId, kinds: &[AtomKind]| kinds.contains(&self.atom(*atom).kind);
        const CODE: &[AtomKind] = &[AtomKind::Function, AtomKind::Declaration, AtomKind::Variable];
        match (self.atom(atom).kind, number) {
            (AtomKind::DebugInfo, debug_info::GLOBAL_VARIABLE) => {
                operand(debug_info::DESCRIBED_VARIABLE)
                    .filter(|subject| is(subject, &[AtomKind::Variable, AtomKind::Constant]))
                    .or(Some(AtomId::PREAMBLE))
            }
            (AtomKind::DebugInfo, debug_info::FUNCTION) => {
                operand(debug_info::DESCRIBED_FUNCTION).filter(|subject| is(subject, CODE))
            }
            (AtomKind::DebugInfo, debug_info::ENTRY_POINT) => {
                operand(debug_info::DESCRIBED_ENTRY_POINT)
            }
            (AtomKind::DebugInfo, number) => {
                DEBUG_ABOUT_MODULE.contains(&number).then_some(AtomId::PREAMBLE)
            }
            (AtomKind::NonSemantic, _) => (0..operands.0.len())
                .filter_map(operand)
                .find(|subject| is(subject, CODE) || is(subject, &[AtomKind::NonSemantic]))
                .or(Some(AtomId::PREAMBLE)),
            _ => Some(AtomId::PREAMBLE),
        }
    }
}
