//! Gives each loose instruction of a scanned module to its atom, and finds the module's symbols.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{
    Id, Inst, Op,
    enums::{BuiltIn, Decoration, ExecutionModel, LinkageType},
    first_word, push_instruction, string, view,
};

use super::{
    AtomId, AtomKind, DISTINCT, KEEP, Linkage, Malformed, enqueued,
    index::{Atom, IdEntry, Index, Note, SymbolRow},
    payloads,
    scan::{Loose, located},
};
use crate::quirks;

/// A decoration group is copied to each of its targets, which can multiply a module's size.
const GROUP_GROWTH: usize = 16;

/// The atoms whose decorations matter before they are loaded.
#[derive(Default)]
struct Marked {
    /// With the position of the decoration.
    linkages: Vec<(AtomId, u32)>,
    workgroup_size: Option<AtomId>,
    /// What the host finds by a name or a number.
    for_host: Vec<AtomId>,
    spec_constants: Vec<AtomId>,
    /// In a module with groups, all so far. A group may repeat one, but its copy may not.
    decorations: HashSet<Vec<u32>>,
}

pub(super) fn attach(index: &mut Index, words: &[u32], loose: Loose) -> Result<(), Malformed> {
    // Notes go to the front of their lists, so going backwards keeps the module's order.
    let [modes, entries] = [&loose.modes, &loose.entry_points].map(Vec::len);
    index.notes.open.reserve(loose.preamble.len() + loose.annotations.len() + modes + entries);
    for &at in loose.preamble.iter().rev() {
        index.add_atom_note(AtomId::PREAMBLE, at);
    }
    let mut marked = Marked::default();
    for &at in loose.annotations.iter().rev() {
        index.annotate(Inst::read(words, at as usize), &mut marked)?;
    }
    if !loose.group_uses.is_empty() {
        let direct =
            loose.annotations.iter().map(|&at| Inst::read(words, at as usize).words.to_vec());
        marked.decorations.extend(direct);
    }
    for &at in loose.group_uses.iter().rev() {
        index.expand_group(words, Inst::read(words, at as usize), &mut marked)?;
    }
    index.symbols.reserve(marked.linkages.len());
    for &(atom, at) in marked.linkages.iter().rev() {
        index.add_symbol(words, atom, at)?;
    }
    for (function, payload) in payloads::named_by_location(index, words, &loose.preamble) {
        index.keep_with(words, function, payload);
    }
    index.add_entry_points(words, &loose)?;
    if let Some(size) = marked.workgroup_size {
        // It overrides `LocalSize` even if no code uses it.
        let first = index.atoms.len() - loose.entry_points.len();
        for entry in first..index.atoms.len() {
            index.keep_with(words, AtomId(entry as u32), size);
        }
        // In a library it is all that is left of the size. `phases::lost` reads it, and lets it go.
        if loose.entry_points.is_empty() && !index.summary.is_kernel() {
            index.keep_with(words, AtomId::PREAMBLE, size);
        }
    }
    index.add_required_modes(words, &loose.strings);
    index.summary.atoms = index.atoms.len() as u32;
    index.attach_remarks(words, &loose.extended);
    index.keep_roots(words, &marked.for_host, &marked.spec_constants);
    for (function, block) in enqueued::kernels(index, words, &loose.preamble) {
        index.keep_with(words, function, block);
    }
    Ok(())
}

impl Index {
    #[inline]
    pub(super) fn add_note(&mut self, at: u32, next: u32) -> u32 {
        self.notes.open.push(Note { at, next });
        self.notes.len() as u32 - 1
    }

    #[inline]
    fn add_atom_note(&mut self, atom: AtomId, at: u32) {
        let first = self.add_note(at, self.atom(atom).first_note);
        self.atom_mut(atom).first_note = first;
    }

    pub(super) fn add_extra_note(&mut self, words: &[u32], atom: AtomId, op: Op, operands: &[u32]) {
        self.add_atom_note(atom, (words.len() + self.extra.len()) as u32);
        push_instruction(&mut self.extra, op, operands);
    }

    pub(super) fn keep_with(&mut self, words: &[u32], subject: AtomId, atom: AtomId) {
        self.add_extra_note(words, subject, KEEP, &[atom.0]);
    }

    pub(super) fn make_distinct(&mut self, words: &[u32], id: Id) {
        if let Some(atom) = self.atom_of(id) {
            self.add_extra_note(words, atom, DISTINCT, &[]);
        }
    }

    /// Gives a name, decoration or mode to its target, and lists it if it makes a symbol.
    #[inline]
    fn annotate(&mut self, note: Inst<'_>, marked: &mut Marked) -> Result<(), Malformed> {
        let (at, target) = (note.at as u32, note.word(1));
        let position = self.ids.position(target);
        let Some(entry) = self.id_entries.get(position) else {
            return Err(located(note, format!("id {target} is not defined")));
        };
        let Some(atom) = entry.atom() else {
            self.id_entries.open[position] =
                IdEntry::for_notes(self.add_note(at, entry.first_note()));
            return Ok(());
        };
        self.add_atom_note(atom, at);
        match (note.op(), Decoration(note.word(2))) {
            (Op::Decorate, Decoration::LinkageAttributes) => marked.linkages.push((atom, at)),
            (Op::Decorate, Decoration::BuiltIn)
                if note.word(3) == BuiltIn::WorkgroupSize.0
                    && self.atom(atom).kind == AtomKind::Constant =>
            {
                marked.workgroup_size = Some(atom);
            }
            (Op::Decorate, Decoration::SpecId) => marked.spec_constants.push(atom),
            (Op::Decorate, decoration) if quirks::llvm::is_for_host(decoration) => {
                marked.for_host.push(atom)
            }
            _ => {}
        }
        Ok(())
    }

    /// Copies a group's decorations to its targets, so that later phases know no groups.
    fn expand_group(
        &mut self,
        words: &[u32],
        using: Inst<'_>,
        marked: &mut Marked,
    ) -> Result<(), Malformed> {
        let to_members = using.op() == Op::GroupMemberDecorate;
        let Some(view::GroupDecorate { group, targets, .. }) = view::GroupDecorate::of(using)
        else {
            return Ok(());
        };
        let targets = targets.chunks_exact(if to_members { 2 } else { 1 });
        if targets.len() == 0 {
            return Ok(());
        }
        let group = self.id_entries.get(self.ids.position(group.0)).filter(|s| s.atom().is_none());
        let group = group.ok_or_else(|| located(using, "its operand is no decoration group"))?;
        let mut decorations: Vec<Vec<u32>> =
            self.note_list(words, group.first_note()).map(|note| note.words.to_vec()).collect();
        decorations.reverse();
        for target in targets {
            for decoration in &decorations {
                let op = match (Op(decoration[0] as u16), to_members) {
                    (op @ (Op::Decorate | Op::DecorateId | Op::DecorateString), false) => op,
                    (Op::Decorate, true) => Op::MemberDecorate,
                    (Op::DecorateId, true) => Op::MemberDecorateIdEXT,
                    (Op::DecorateString, true) => Op::MemberDecorateString,
                    // The group's own name goes nowhere, but counts against the limit.
                    _ => Op::Nop,
                };
                let mut copy = [&[0], target, &decoration[2..]].concat();
                copy[0] = first_word(op, copy.len());
                let at = words.len() + self.extra.len();
                if at > GROUP_GROWTH * words.len().min(1 << 24) + (1 << 20) || copy.len() > 0xFFFF {
                    return Err(located(using, "decoration groups expand past spvld's limit"));
                }
                self.extra.extend_from_slice(&copy);
                if op != Op::Nop && marked.decorations.insert(copy.clone()) {
                    self.annotate(Inst { words: &copy, at }, marked)?;
                }
            }
        }
        Ok(())
    }

    fn add_symbol(&mut self, words: &[u32], atom: AtomId, at: u32) -> Result<(), Malformed> {
        let Atom { kind, first_note, row, .. } = self.atom(atom);
        if !kind.is_linkable() || row != 0 {
            return Ok(());
        }
        let note = self.instruction(words, at);
        let (name, rest) = string::split(note.rest(view::Decorate::parameters.offset()));
        let name_words = name.len();
        let linkage = match rest.first().map(|&word| LinkageType(word)) {
            Some(LinkageType::Export) if quirks::llvm::is_intrinsic_helper(name) => {
                Linkage::LinkOnceOdr
            }
            Some(LinkageType::Export)
                if kind == AtomKind::Variable
                    && let Some(list) = quirks::llvm::AppendingList::named(name) =>
            {
                self.keep_list(words, atom, list);
                return Ok(());
            }
            Some(LinkageType::Export) => Linkage::Export,
            Some(LinkageType::Import) => Linkage::Import,
            Some(LinkageType::LinkOnceODR) => Linkage::LinkOnceOdr,
            Some(LinkageType::WeakAMD) => Linkage::Weak,
            _ => return Err(located(note, "its linkage type is missing or unknown")),
        };
        if kind == AtomKind::Variable
            && quirks::llvm::is_defined_by_driver(self.note_list(words, first_note))
        {
            return Ok(());
        }
        self.symbols.push(SymbolRow {
            name_at: at + view::Decorate::parameters.offset() as u32,
            name_words: name_words as u16,
            linkage,
            atom,
        });
        self.atom_mut(atom).row = self.symbols.len() as u32;
        Ok(())
    }

    fn add_entry_points(&mut self, words: &[u32], loose: &Loose) -> Result<(), Malformed> {
        let entries = || {
            let all = loose.entry_points.iter().map(|&at| Inst::read(words, at as usize));
            all.filter_map(view::EntryPoint::of)
        };
        let mut modes: HashMap<Id, u32> = entries().map(|entry| (entry.function, 0)).collect();
        for &at in loose.modes.iter().rev() {
            let mode = Inst::read(words, at as usize);
            match modes.get_mut(&mode.first_input()) {
                Some(first) => *first = self.add_note(at, *first),
                // On any other function it is a requirement, for the entry points that reach it.
                None => self.annotate(mode, &mut Marked::default())?,
            }
        }
        let mut kernels: HashMap<String, AtomId> = HashMap::default();
        for entry in entries() {
            let function = self.atom_of(entry.function).filter(|&function| {
                matches!(self.atom(function).kind, AtomKind::Function | AtomKind::Declaration)
            });
            let function = function.ok_or_else(|| {
                located(entry.inst, "the module does not define its function; is it truncated?")
            })?;
            let (start, end) = (entry.inst.at as u32, entry.inst.end() as u32);
            if entry.model == ExecutionModel::Kernel
                && self.atom(function).kind == AtomKind::Function
            {
                if !loose.strings.is_empty() {
                    kernels.insert(string::decode(entry.name()), AtomId(self.atoms.len() as u32));
                }
                let name_at = start + view::EntryPoint::name_and_interface.offset() as u32;
                let name_words = entry.name().len() as u16;
                let linkage = Linkage::Kernel;
                self.symbols.push(SymbolRow { name_at, name_words, linkage, atom: function });
            }
            let first_note = modes[&entry.function];
            self.atoms.open.push(Atom {
                start,
                end,
                first_note,
                row: 0,
                kind: AtomKind::EntryPoint,
            });
        }
        self.summary.entry_points = loose.entry_points.len() as u32;
        if !kernels.is_empty() {
            self.keep_argument_strings(words, &loose.strings, &kernels);
        }
        Ok(())
    }

    fn keep_argument_strings(
        &mut self,
        words: &[u32],
        strings: &[AtomId],
        kernels: &HashMap<String, AtomId>,
    ) {
        for &atom in strings {
            let text = Inst::read(words, self.atom(atom).start as usize).text();
            let mut readings = quirks::llvm::argument_string_readings(&text);
            if let Some(&kernel) = readings.find_map(|(_, name, _)| kernels.get(name)) {
                self.keep_with(words, kernel, atom);
            }
        }
    }

    /// Turns the strings in which a library notes its exports' modes back into requirements.
    fn add_required_modes(&mut self, words: &[u32], strings: &[AtomId]) {
        let mut wanted: HashMap<Vec<u32>, Vec<Vec<u32>>> = HashMap::default();
        for &atom in strings {
            let text = Inst::read(words, self.atom(atom).start as usize).inputs();
            if let Some((export, mode)) = quirks::own::read_required_mode(text) {
                wanted.entry(export).or_default().push(mode);
            }
        }
        for row in 0..if wanted.is_empty() { 0 } else { self.symbols.len() } {
            let SymbolRow { name_at, name_words, atom, .. } = self.symbols[row];
            let name = words.get(name_at as usize..name_at as usize + usize::from(name_words));
            let function =
                Inst::read(words, self.atom(atom).start as usize).result().unwrap_or_default();
            for mode in name.and_then(|name| wanted.remove(name)).unwrap_or_default() {
                let operands = [&[function.0], &mode[..]].concat();
                self.add_extra_note(words, atom, Op::ExecutionMode, &operands);
            }
        }
    }
}
