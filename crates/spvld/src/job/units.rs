//! Units: the modules of a link, wherever they are stored.

use std::{
    ops::{Index, Range},
    path::{Path, PathBuf},
    sync::{Arc, OnceLock},
};

use foldhash::HashMap;
use spvld_grammar::{Instructions, Version};

use crate::{
    Diagnostic, Input,
    diagnostic::Fatal,
    format::{
        input::{Content, Object},
        library::{CodeSet, Library, PREPARED},
        object::{AtomId, Code, MARK, Malformed, Module, Scratch, Summary, Symbol},
    },
    graph::{Graph, NodeId, UnitId},
    quirks::mark::Mark,
};

#[derive(Clone)]
pub(crate) struct Unit {
    pub input: Input,
    /// In a library, its code set.
    set: usize,
    /// Its position in an archive or code set.
    pub member: usize,
    pub summary: Summary,
    /// It is a member of an archive, and nothing has needed it yet.
    pub is_optional: bool,
}

impl Unit {
    /// The modules of an input; for a library, those of one code set.
    pub fn all_in(
        input: &Input,
        set: usize,
        members_are_optional: bool,
    ) -> impl Iterator<Item = Self> {
        (0..).map_while(move |member| {
            let (summary, is_member) = match input.content() {
                Content::Module(module) => (member == 0).then(|| (module.summary(), false))?,
                Content::Archive(members) => (members.get(member)?.1.summary(), true),
                Content::Library(library) => {
                    let row = library.code.get(set)?.modules.get(member)?;
                    (row.summary, row.is_member)
                }
                Content::Dxil(..) => return None,
            };
            let is_optional = is_member && members_are_optional && !input.is_whole();
            Some(Self { input: input.clone(), set, member, summary, is_optional })
        })
    }

    #[inline]
    pub fn object(&self) -> Object<'_> {
        match self.input.content() {
            Content::Module(module) => Object::Plain(module.plain()),
            Content::Archive(members) => Object::Plain(members[self.member].1.plain()),
            Content::Library(library) => {
                Object::Stored(library.module(&library.code[self.set].modules[self.member]))
            }
            Content::Dxil(..) => unreachable!("DXIL has no units"),
        }
    }

    /// Its module, unless it is stored in a library.
    pub fn module(&self) -> Option<&Module> {
        match self.input.content() {
            Content::Module(module) => Some(module),
            Content::Archive(members) => Some(&members[self.member].1),
            Content::Library(_) | Content::Dxil(..) => None,
        }
    }

    /// Its module as it was given, unless a damaged library has lost that.
    pub fn original(&self) -> Option<&[u32]> {
        match self.input.content() {
            Content::Library(library) => {
                library.original(&library.code[self.set].modules[self.member]).ok()
            }
            _ => self.module().map(Module::words),
        }
    }

    /// What it exports, with any linkage.
    pub fn exports(&self) -> Fatal<Vec<Symbol<'_>>> {
        let mut symbols = Vec::new();
        match self.module() {
            Some(module) => symbols.extend(module.symbols()),
            None => {
                for atom in self.summary.all_atoms() {
                    let head = self.object().head(atom).map_err(|what| self.malformed(what))?;
                    symbols.extend(head.symbol);
                }
            }
        }
        symbols.retain(|symbol| symbol.linkage.is_exported());
        Ok(symbols)
    }

    /// For precompiled code, its library.
    pub fn precompiled_from(&self) -> Option<&Library> {
        match self.input.content() {
            Content::Library(library) if self.set != 0 => Some(library),
            _ => None,
        }
    }

    /// Whether it is a library's prepared shader.
    pub fn is_prepared(&self) -> bool {
        self.precompiled_from()
            .is_some_and(|library| library.code[self.set].target.starts_with(PREPARED))
    }

    pub fn is_built(&self) -> bool {
        self.module().is_some_and(|module| module.is_built)
    }

    /// Its name within an archive or library.
    pub fn member_name(&self) -> Option<&str> {
        match self.input.content() {
            Content::Archive(members) => Some(&members[self.member].0),
            Content::Library(library) => Some(&library.code[self.set].modules[self.member].name),
            Content::Module(_) | Content::Dxil(..) => None,
        }
    }

    /// `FILE` or `FILE(MEMBER)`.
    pub fn name(&self) -> String {
        let file = self.input.name();
        self.member_name().map_or_else(|| file.to_owned(), |member| format!("{file}({member})"))
    }

    /// Its name, and a line of its source.
    pub fn name_at(&self, line: Option<String>) -> String {
        line.map_or_else(|| self.name(), |line| format!("{} ({line})", self.name()))
    }

    pub fn is_in_library(&self) -> bool {
        matches!(self.input.content(), Content::Library(_))
    }

    /// Loads one atom by itself, and gives `read` its code and its notes. Their global ids are atoms.
    pub fn read_atom<T>(
        &self,
        atom: AtomId,
        read: impl FnOnce(Instructions<'_>, Instructions<'_>) -> T,
    ) -> Fatal<T> {
        let (mut code, atom) = (Code::default(), AtomId(atom.0.min(self.summary.atoms - 1)));
        let loaded = self.object().load(atom, &mut code, &mut Scratch::default());
        let notes = loaded.map_err(|what| self.malformed(what))?.notes_start;
        Ok(read(Instructions::new(&code.words[..notes], 0), Instructions::new(&code.words, notes)))
    }

    /// The mark that made the atom an import or a default.
    pub fn mark(&self, atom: AtomId) -> Fatal<Option<Mark>> {
        if !self.summary.has_marks {
            return Ok(None);
        }
        self.read_atom(atom, |_, mut notes| {
            notes.find(|note| note.op() == MARK).and_then(|note| Mark::read(note.inputs()))
        })
    }

    #[cold]
    pub fn malformed(&self, what: Malformed) -> Diagnostic {
        Diagnostic::bad_input(&self.name(), what)
    }
}

/// Those modules of one library that are in a link. They are neighbours, and in their own order.
#[derive(Clone, Copy)]
pub(crate) struct LibraryUnits<'a> {
    pub first: UnitId,
    pub library: &'a Library,
    pub set: &'a CodeSet,
    units: &'a [Unit],
}

impl LibraryUnits<'_> {
    /// The unit of the library's module with this number, unless nothing has needed that member.
    #[inline]
    pub fn unit_of(&self, module: usize) -> Option<UnitId> {
        let offset = match self.units.len() == self.set.modules.len() {
            true => module,
            false => self.units.binary_search_by_key(&module, |unit| unit.member).ok()?,
        };
        Some(UnitId(self.first.0 + offset as u32))
    }
}

/// What holds for the units together. Each link of a split asks, and must not look at them all.
#[derive(Default)]
pub(crate) struct Totals {
    pub words: usize,
    /// Of the units that are in no library.
    pub plain_words: usize,
    pub plain_atoms: usize,
    pub highest_version: Option<Version>,
    pub has_marks: bool,
    pub has_built: bool,
    pub has_stored: bool,
    /// The units whose preambles keep something.
    pub with_roots: Vec<UnitId>,
}

/// In the order of the command line.
#[derive(Clone)]
pub(crate) struct Units(Arc<List>);

struct List {
    units: Vec<Unit>,
    totals: Totals,
    libraries: Vec<Range<usize>>,
    /// By each name that a user may write for them.
    by_file: OnceLock<HashMap<PathBuf, Vec<UnitId>>>,
}

impl Units {
    pub fn new(units: Vec<Unit>) -> Self {
        let (mut totals, mut libraries) = (Totals::default(), Vec::<Range<usize>>::new());
        for (at, unit) in units.iter().enumerate() {
            let Summary { words, atoms, version, has_marks, has_roots, .. } = unit.summary;
            totals.words += words as usize;
            totals.highest_version = totals.highest_version.max(Some(version));
            totals.has_marks |= has_marks;
            totals.has_built |= unit.is_built();
            totals.with_roots.extend(has_roots.then_some(UnitId(at as u32)));
            if !unit.is_in_library() {
                totals.plain_words += words as usize;
                totals.plain_atoms += atoms as usize;
                continue;
            }
            totals.has_stored = true;
            let goes_on = |run: &&mut Range<usize>| {
                let last = &units[run.end - 1];
                run.end == at && last.input.is(&unit.input) && last.member < unit.member
            };
            match libraries.last_mut().filter(goes_on) {
                Some(run) => run.end += 1,
                None => libraries.push(at..at + 1),
            }
        }
        Self(Arc::new(List { units, totals, libraries, by_file: OnceLock::new() }))
    }

    pub fn len(&self) -> usize {
        self.0.units.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (UnitId, &Unit)> + Clone {
        (0..).map(UnitId).zip(self.0.units.iter())
    }

    #[inline]
    pub fn totals(&self) -> &Totals {
        &self.0.totals
    }

    pub fn libraries(&self) -> impl Iterator<Item = LibraryUnits<'_>> + Clone {
        self.0.libraries.iter().filter_map(|run| {
            let units = &self.0.units[run.clone()];
            let Content::Library(library) = units[0].input.content() else { return None };
            let (first, set) = (UnitId(run.start as u32), &library.code[units[0].set]);
            Some(LibraryUnits { first, library, set, units })
        })
    }

    /// The units that a user means by `file`, in order: by the end of a path, or by a member's name.
    fn called(&self, file: &str) -> &[UnitId] {
        let by_file = self.0.by_file.get_or_init(|| {
            let mut all = HashMap::<PathBuf, Vec<UnitId>>::default();
            for (id, unit) in self.iter() {
                let mut rest = Path::new(unit.input.name()).components();
                let ends = std::iter::from_fn(|| {
                    let end = rest.as_path();
                    rest.next().map(|_| end.to_owned())
                });
                let as_member =
                    unit.member_name().map(|member| [member.into(), unit.name().into()]);
                for name in ends.chain(as_member.into_iter().flatten()) {
                    let units = all.entry(name).or_default();
                    units.extend((units.last() != Some(&id)).then_some(id));
                }
            }
            all
        });
        by_file.get(Path::new(file)).map_or(&[], Vec::as_slice)
    }

    /// Whether a user means `unit` by `file`.
    pub fn is_called(&self, unit: UnitId, file: &str) -> bool {
        self.called(file).binary_search(&unit).is_ok()
    }

    /// Those of `items`, which are sorted by unit, that are in what a user means by `file`.
    pub fn among<T: Copy>(&self, file: &str, items: &[T], unit: impl Fn(&T) -> UnitId) -> Vec<T> {
        let meant = self.called(file);
        if items.len() < meant.len() {
            let is_meant = |item: &&T| meant.binary_search(&unit(item)).is_ok();
            return items.iter().filter(is_meant).copied().collect();
        }
        let unit = &unit;
        let of = |&id: &UnitId| {
            let start = items.partition_point(|item| unit(item) < id);
            items[start..].iter().take_while(move |item| unit(item) == id)
        };
        meant.iter().flat_map(of).copied().collect()
    }

    /// Whether one compiler has seen all of `units` together, so that what it wrote is taken as
    /// meant. The builder checks none of that, and leaves it to the link.
    pub fn are_one_compilation(&self, units: impl IntoIterator<Item = UnitId>) -> bool {
        let mut units = units.into_iter();
        units.next().is_none_or(|first| !self[first].is_built() && units.all(|unit| unit == first))
    }

    pub fn ids(&self) -> impl Iterator<Item = UnitId> + use<> {
        (0..self.len() as u32).map(UnitId)
    }

    /// A node for a message: `` `scale` in lib.spv``, and `(lib.cl:12)` if the module says so.
    pub fn place(&self, graph: &Graph, node: NodeId) -> String {
        self.place_at(graph, node, graph.source_line(node))
    }

    /// Likewise, with a line inside the node.
    pub fn place_at(&self, graph: &Graph, node: NodeId, line: Option<String>) -> String {
        format!("{} in {}", graph.quoted_label(node), self[graph.unit(node)].name_at(line))
    }
}

impl Index<UnitId> for Units {
    type Output = Unit;

    #[inline]
    fn index(&self, unit: UnitId) -> &Unit {
        &self.0.units[unit.0 as usize]
    }
}
