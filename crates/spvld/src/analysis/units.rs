//! Units: the modules of a link, wherever they are stored.

use std::{ops::Index, path::Path, sync::Arc};

use spvld_grammar::Instructions;

use crate::{
    Diagnostic, Input,
    diagnostic::Fatal,
    graph::{Graph, NodeId, UnitId},
    input::{Content, Object},
    library::{CodeSet, Library, PREPARED},
    object::{AtomId, Code, MARK, Malformed, Module, Scratch, Summary},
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
        let is_optional = members_are_optional && matches!(input.content(), Content::Archive(_));
        (0..).map_while(move |member| {
            let summary = match input.content() {
                Content::Module(module) => (member == 0).then(|| module.summary())?,
                Content::Archive(members) => members.get(member)?.1.summary(),
                Content::Library(library) => library.code.get(set)?.modules.get(member)?.summary,
                Content::Dxil(..) => return None,
            };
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

    /// For the first unit of a library, the library and the code set in use.
    pub fn leads_library(&self) -> Option<(&Library, &CodeSet)> {
        match self.input.content() {
            Content::Library(library) if self.member == 0 => {
                Some((library, &library.code[self.set]))
            }
            _ => None,
        }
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
        self.leads_library().is_some_and(|(_, set)| set.target == PREPARED)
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

    /// Whether a user who writes `file` means this unit.
    pub fn is(&self, file: &str) -> bool {
        let ends_path = !file.is_empty() && Path::new(self.input.name()).ends_with(file);
        ends_path || self.member_name() == Some(file) || self.name() == file
    }

    #[cold]
    pub fn malformed(&self, what: Malformed) -> Diagnostic {
        Diagnostic::bad_input(&self.name(), what)
    }
}

/// In the order of the command line.
#[derive(Clone)]
pub(crate) struct Units(Arc<[Unit]>);

impl Units {
    pub fn new(units: Vec<Unit>) -> Self {
        Self(units.into())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (UnitId, &Unit)> + Clone {
        (0..).map(UnitId).zip(self.0.iter())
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

    /// The size of them all.
    pub fn words(&self) -> usize {
        self.0.iter().map(|unit| unit.summary.words as usize).sum()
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
        &self.0[unit.0 as usize]
    }
}
