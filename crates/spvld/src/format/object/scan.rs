//! The one pass over a module that finds its atoms. It steps over function bodies by word counts.
//!
//! The order of sections and of globals is not checked: a link derives its own.

use spvld_grammar::{
    Class, ExtSet, HEADER_WORDS, Id, Inst, Instructions, Op, SetOperands, Shape, Version,
    debug_info,
    enums::{AddressingModel, MemoryModel},
    view,
};

use super::{
    AtomId, AtomKind, Malformed, Summary,
    index::{Atom, IdEntry, IdSpace, Index, Note},
    rows::Rows,
    translate::SpareTables,
};

/// Positions within a module are 32-bit, with room for the notes that indexing adds.
const MOST_WORDS: usize = 1 << 28;

/// The instructions that belong to some atom, by position; which atom is known only after the scan.
#[derive(Default)]
pub(super) struct Loose {
    pub preamble: Vec<u32>,
    pub entry_points: Vec<u32>,
    pub modes: Vec<u32>,
    /// Names and decorations.
    pub annotations: Vec<u32>,
    pub group_uses: Vec<u32>,
    pub extended: Vec<AtomId>,
    pub strings: Vec<AtomId>,
}

impl Loose {
    fn with_room() -> Self {
        let [preamble, annotations] = [32, 128].map(Vec::with_capacity);
        Self { preamble, annotations, ..Self::default() }
    }
}

struct Scanner<'a> {
    words: &'a [u32],
    index: Index,
    loose: Loose,
    /// The module-level `OpLine` in force.
    line: Option<u32>,
    has_memory_model: bool,
    /// By row of `index.sets`.
    is_debug_set: Vec<bool>,
}

pub(super) fn scan(words: &[u32]) -> Result<(Index, Loose), Malformed> {
    let (index, loose) = (empty_index(words)?, Loose::with_room());
    let mut scanner =
        Scanner { words, index, loose, line: None, has_memory_model: false, is_debug_set: vec![] };
    let mut at = HEADER_WORDS;
    while at < words.len() {
        at = scanner.module_level(checked(words, at)?)?;
    }
    if !scanner.has_memory_model {
        return Err("the module has no OpMemoryModel; is it truncated?".into());
    }
    Ok((scanner.index, scanner.loose))
}

fn empty_index(words: &[u32]) -> Result<Index, Malformed> {
    let &[_, version, _, bound, _, ..] = words else {
        return Err("truncated: the file ends inside the SPIR-V header".into());
    };
    let version = Version::from_word(version).ok_or_else(|| {
        let [_, major, minor, _] = version.to_be_bytes();
        format!("SPIR-V version {major}.{minor} is not supported (1.0 to 1.6 are)")
    })?;
    if words.len() > MOST_WORDS {
        return Err("the module is larger than spvld's limit of 1 GiB".into());
    }
    let (ids, id_entries) = if bound as usize <= words.len() + 1024 {
        (IdSpace::Dense, bound as usize)
    } else {
        let mut ids: Vec<u32> =
            Instructions::of_module(words).filter_map(Inst::result).map(|id| id.0).collect();
        ids.sort_unstable();
        ids.dedup();
        let count = ids.len();
        (IdSpace::Sparse(ids), count)
    };
    let summary = Summary {
        version,
        addressing: AddressingModel::Logical,
        memory: MemoryModel::Simple,
        atoms: 0,
        entry_points: 0,
        has_graphs: false,
        has_roots: false,
        has_marks: false,
        words: words.len() as u32,
    };
    // Most modules have fewer, and growing would copy.
    let mut atoms = Vec::with_capacity(words.len() / 32 + 64);
    atoms.push(Atom { start: 0, end: 0, first_note: 0, row: 0, kind: AtomKind::Preamble });
    Ok(Index {
        summary,
        ids,
        id_entries: Rows::new(vec![IdEntry::EMPTY; id_entries]),
        atoms: Rows::new(atoms),
        notes: Rows::new(vec![Note { at: 0, next: 0 }]),
        extra: Vec::new(),
        symbols: Vec::new(),
        sets: Vec::new(),
        spare_tables: SpareTables::for_ids(id_entries),
    })
}

/// The instruction at `at`, if its opcode is known and it has all its words.
#[inline]
fn checked(words: &[u32], at: usize) -> Result<Inst<'_>, Malformed> {
    let inst = Inst::read(words, at);
    let shape = Shape::of(inst.op());
    let fits = shape.is_known() && inst.words.len() >= shape.shortest();
    if fits { Ok(inst) } else { Err(misfit(words, at)) }
}

/// Where the function ends, and whether it has a body. Most of a module's words pass this loop.
fn function_end(words: &[u32], first: Inst<'_>, last: Op) -> Result<(usize, bool), Malformed> {
    let (mut previous, mut at, mut has_body) = (first.at, first.end(), false);
    loop {
        let Some(&word) = words.get(at) else {
            return Err(misfit(words, if at > words.len() { previous } else { at }));
        };
        let (op, len) = (Op(word as u16), (word >> 16) as usize);
        // For an unknown opcode the shortest is 0, which wraps round.
        if len <= Shape::of(op).shortest().wrapping_sub(1) {
            return Err(misfit(words, at));
        }
        if op == last {
            return Ok((checked(words, at)?.end(), has_body));
        }
        if op == Op::Function {
            return Err(located(
                checked(words, at)?,
                "the function before it has no OpFunctionEnd",
            ));
        }
        has_body |= op == Op::Label;
        (previous, at) = (at, at + len);
    }
}

#[cold]
fn misfit(words: &[u32], at: usize) -> Malformed {
    let Some(&first) = words.get(at) else {
        return "truncated: the file ends inside a function".into();
    };
    let (op, len, byte) = (Op(first as u16), first as usize >> 16, at * 4);
    if !Shape::of(op).is_known() {
        format!("unknown opcode {} at word {at} (byte {byte})", op.0)
    } else if at + len > words.len() {
        format!("truncated: {op} at word {at} (byte {byte}) runs past the end of the file")
    } else {
        format!("{op} at word {at} (byte {byte}) has a word count of {len}, which is too short")
    }
}

pub(super) fn located(inst: Inst<'_>, what: impl std::fmt::Display) -> Malformed {
    format!("{} at word {} (byte {}): {what}", inst.op(), inst.at, inst.at * 4)
}

impl Scanner<'_> {
    /// Takes in what starts with `inst`, and says where the next instruction is.
    fn module_level(&mut self, inst: Inst<'_>) -> Result<usize, Malformed> {
        let at = inst.at as u32;
        match inst.op() {
            Op::Name
            | Op::MemberName
            | Op::Decorate
            | Op::DecorateId
            | Op::DecorateString
            | Op::MemberDecorate
            | Op::MemberDecorateIdEXT
            | Op::MemberDecorateString => self.loose.annotations.push(at),
            Op::GroupDecorate | Op::GroupMemberDecorate => self.loose.group_uses.push(at),
            Op::Capability
            | Op::Extension
            | Op::SamplerImageAddressingModeNV
            | Op::Source
            | Op::SourceContinued
            | Op::SourceExtension
            | Op::ModuleProcessed => self.loose.preamble.push(at),
            Op::MemoryModel if let Some(models) = view::MemoryModel::of(inst) => {
                self.index.summary.addressing = models.addressing;
                self.index.summary.memory = models.memory;
                self.has_memory_model = true;
            }
            Op::EntryPoint => self.loose.entry_points.push(at),
            Op::ExecutionMode | Op::ExecutionModeId => self.loose.modes.push(at),
            Op::Line => self.line = Some(at),
            Op::NoLine => self.line = None,
            Op::Nop | Op::DecorationGroup | Op::TypeForwardPointer => {}
            Op::Function => return self.function(inst, Op::FunctionEnd),
            Op::GraphARM => return self.function(inst, Op::GraphEndARM),
            Op::GraphEntryPointARM => {
                self.index.summary.has_graphs = true;
                self.add_atom(inst, inst.end(), AtomKind::Graph, 0)?;
            }
            Op::TypeStructContinuedINTEL
            | Op::ConstantCompositeContinuedINTEL
            | Op::SpecConstantCompositeContinuedINTEL => self.continue_atom(inst)?,
            Op::ConditionalCapabilityINTEL
            | Op::ConditionalExtensionINTEL
            | Op::ConditionalEntryPointINTEL => {
                return Err(located(inst, "modules with function variants cannot be linked"));
            }
            Op::String => {
                let atom = self.add_atom(inst, inst.end(), AtomKind::String, 0)?;
                self.loose.strings.push(atom);
            }
            Op::ExtInstImport => {
                let name = inst.text();
                self.index.sets.push(SetOperands::for_import(&name));
                self.is_debug_set.push(ExtSet::from_name(&name).is_some_and(ExtSet::is_debug_info));
                self.add_atom(inst, inst.end(), AtomKind::ExtImport, self.index.sets.len() as u32)?;
            }
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR
                if let Some(extended) = view::ExtInst::of(inst) =>
            {
                self.extended(extended)?
            }
            op => {
                let kind = global_kind(op).ok_or_else(|| located(inst, "outside a function"))?;
                self.add_atom(inst, inst.end(), kind, 0)?;
            }
        }
        Ok(inst.end())
    }

    fn function(&mut self, first: Inst<'_>, last: Op) -> Result<usize, Malformed> {
        let (end, has_body) = function_end(self.words, first, last)?;
        let kind = match (last, has_body) {
            (Op::GraphEndARM, _) => AtomKind::Graph,
            (_, true) => AtomKind::Function,
            (_, false) => AtomKind::Declaration,
        };
        self.add_atom(first, end, kind, 0)?;
        if has_body {
            self.line = None;
        }
        Ok(end)
    }

    fn extended(&mut self, extended: view::ExtInst<'_>) -> Result<(), Malformed> {
        let view::ExtInst { inst, set, number, .. } = extended;
        let set = self.index.atom_of(set).map(|atom| self.index.atom(atom));
        let is_debug = set.is_some_and(|set| {
            set.kind == AtomKind::ExtImport && self.is_debug_set[set.row as usize - 1]
        });
        if is_debug && number == debug_info::SOURCE_CONTINUED {
            return self.continue_atom(inst);
        }
        let kind = if is_debug { AtomKind::DebugInfo } else { AtomKind::NonSemantic };
        let atom = self.add_atom(inst, inst.end(), kind, 0)?;
        self.loose.extended.push(atom);
        Ok(())
    }

    fn continue_atom(&mut self, inst: Inst<'_>) -> Result<(), Malformed> {
        let last = self.index.atoms.open.last_mut().filter(|last| last.end as usize == inst.at);
        last.ok_or_else(|| located(inst, "it continues nothing"))?.end = inst.end() as u32;
        Ok(())
    }

    #[inline]
    fn add_atom(
        &mut self,
        first: Inst<'_>,
        end: usize,
        kind: AtomKind,
        row: u32,
    ) -> Result<AtomId, Malformed> {
        let atom = AtomId(self.index.atoms.len() as u32);
        if let Some(Id(id)) = first.result() {
            match self.index.id_entries.open.get_mut(self.index.ids.position(id)) {
                None => return Err(located(first, format!("id {id} is past the header's bound"))),
                Some(entry) if !entry.is_empty() => {
                    return Err(located(first, format!("id {id} is defined twice")));
                }
                Some(entry) => *entry = IdEntry::for_atom(atom),
            }
        }
        let first_note = self.line.map_or(0, |line| self.index.add_note(line, 0));
        self.index.atoms.open.push(Atom {
            start: first.at as u32,
            end: end as u32,
            first_note,
            row,
            kind,
        });
        Ok(atom)
    }
}

#[inline]
fn global_kind(op: Op) -> Option<AtomKind> {
    Some(match op {
        Op::String => AtomKind::String,
        Op::Variable | Op::UntypedVariableKHR => AtomKind::Variable,
        Op::Undef | Op::PoisonKHR | Op::ConstantFunctionPointerINTEL => AtomKind::Constant,
        Op::ConstantPipeStorage
        | Op::GraphConstantARM
        | Op::AsmTargetINTEL
        | Op::AsmINTEL
        | Op::AliasDomainDeclINTEL
        | Op::AliasScopeDeclINTEL
        | Op::AliasScopeListDeclINTEL => AtomKind::Other,
        // The grammar files some vendors' types and constants under other classes.
        _ => match op.item().map(|item| (item.class(), item))? {
            (Class::Type, _) => AtomKind::Type,
            (Class::Constant, _) => AtomKind::Constant,
            (_, item) if item.name().starts_with("OpType") => AtomKind::Type,
            (_, item) if item.name().contains("ConstantString") => AtomKind::Constant,
            _ => return None,
        },
    })
}
