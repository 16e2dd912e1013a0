//! Objects: whatever can be linked, seen as numbered atoms.
//!
//! An atom is one function, variable, type, constant or the like, with its *notes*: the names,
//! decorations and line that belong to it or to an id inside it. Loading an atom gives its words
//! in a form that does not depend on the module's numbering; see [`Code`].

mod annotate;
mod code;
mod decode;
mod enqueued;
mod index;
mod keys;
mod marks;
mod module;
mod payloads;
mod remarks;
mod roots;
mod rows;
mod scan;
mod translate;

use spvld_grammar::{
    Id, Op, Version,
    enums::{AddressingModel, MemoryModel},
};

pub(crate) use self::{
    code::{Code, with_room},
    decode::Scratch,
    module::{Module, Plain},
    rows::warm,
};

/// Raise this with every change to the atoms, notes or symbols that a module is decoded to. A
/// `.spvlib` records it, and one of another revision is decoded again when it is opened.
pub(crate) const DECODER_REVISION: u32 = 4;

/// A note of our own making: its operand lives as long as the note's atom does.
pub(crate) const KEEP: Op = Op(0xFFFF);
/// A note of our own making: the type is never merged with an equal one.
pub(crate) const DISTINCT: Op = Op(0xFFFE);
/// A note of our own making: the text of the [mark](crate::quirks::mark) that the function had.
pub(crate) const MARK: Op = Op(0xFFFD);

/// The number of an atom within its object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct AtomId(pub u32);

impl AtomId {
    pub const PREAMBLE: Self = Self(0);
}

/// What an atom is. The numbers are part of the `.spvlib` format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AtomKind {
    /// Has no code; its notes are the module's capabilities, extensions, models and sources.
    Preamble = 0,
    /// `OpEntryPoint`, with its execution modes as notes.
    EntryPoint = 1,
    String = 2,
    ExtImport = 3,
    Type = 4,
    Constant = 5,
    Variable = 6,
    Function = 7,
    /// A function without a body.
    Declaration = 8,
    DebugInfo = 9,
    /// A module-level instruction of any other extended set.
    NonSemantic = 10,
    /// Any other module-level instruction; it has an identity and is never merged.
    Other = 11,
    /// A graph of `SPV_ARM_graph`, or its entry point.
    Graph = 12,
    /// Only in a link: stands for a definition that another one replaces, and has only its type.
    Reference = 13,
    /// Only in a link: known by number, and not loaded.
    Absent = 14,
}

impl AtomKind {
    /// Those that an object can hold, by number.
    pub const STORED: [Self; 13] = [
        Self::Preamble,
        Self::EntryPoint,
        Self::String,
        Self::ExtImport,
        Self::Type,
        Self::Constant,
        Self::Variable,
        Self::Function,
        Self::Declaration,
        Self::DebugInfo,
        Self::NonSemantic,
        Self::Other,
        Self::Graph,
    ];

    /// Whether such an atom can be a symbol.
    pub fn is_linkable(self) -> bool {
        matches!(self, Self::Variable | Self::Function | Self::Declaration | Self::Reference)
    }
}

/// How a name relates to its atom, from the strongest claim to the weakest.
/// The numbers are part of the `.spvlib` format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Linkage {
    Export = 0,
    LinkOnceOdr = 1,
    Weak = 2,
    /// The name of a kernel, by which it can be called if nothing exports it.
    Kernel = 3,
    /// The `OpName` of a function without linkage, which `--import` can make a placeholder.
    Local = 4,
    Import = 5,
}

impl Linkage {
    pub const ALL: [Self; 6] =
        [Self::Export, Self::LinkOnceOdr, Self::Weak, Self::Kernel, Self::Local, Self::Import];

    pub fn is_exported(self) -> bool {
        self <= Self::Weak
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Symbol<'a> {
    /// A literal string, as it lies in the module.
    pub name: &'a [u32],
    pub linkage: Linkage,
    pub atom: AtomId,
}

/// What is known of an atom without loading it.
#[derive(Clone, Copy)]
pub(crate) struct Head<'a> {
    pub kind: AtomKind,
    pub symbol: Option<Symbol<'a>>,
    /// The function type or pointer type of a symbol.
    pub signature: AtomId,
}

/// What is known of an object without touching its atoms.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Summary {
    pub version: Version,
    pub addressing: AddressingModel,
    pub memory: MemoryModel,
    pub atoms: u32,
    /// They are the last atoms.
    pub entry_points: u32,
    pub has_graphs: bool,
    /// Its preamble keeps something that runs or is read even if no code reaches it.
    pub has_roots: bool,
    /// It was compiled with a header's placeholders, or with hooks.
    pub has_marks: bool,
    pub words: u32,
}

impl Summary {
    #[inline]
    pub fn is_kernel(&self) -> bool {
        self.memory == MemoryModel::OpenCL
    }

    pub fn all_atoms(&self) -> impl Iterator<Item = AtomId> + use<> {
        (0..self.atoms).map(AtomId)
    }

    pub fn entry_atoms(&self) -> impl Iterator<Item = AtomId> + use<> {
        (self.atoms - self.entry_points..self.atoms).map(AtomId)
    }
}

/// An atom whose code, and then notes, were appended to a [`Code`].
pub(crate) struct Loaded {
    pub notes_start: usize,
    /// How many ids it defines.
    pub ids: u32,
}

/// Chooses the global ids of the code that is being loaded.
pub(crate) trait Globals {
    fn id_of(&mut self, atom: AtomId) -> Id;

    /// Likewise, for an atom that has not been asked for in this way since loading began.
    #[inline(always)]
    fn id_of_new(&mut self, atom: AtomId) -> Id {
        self.id_of(atom)
    }

    /// The atom's code is done, and its notes come next.
    fn start_notes(&mut self) {}
}

/// Each global id is the number of its atom.
pub(crate) struct AtomNumbers;

impl Globals for AtomNumbers {
    fn id_of(&mut self, atom: AtomId) -> Id {
        Id(atom.0)
    }
}

/// What is wrong with an object, and where; the caller adds the file.
pub(crate) type Malformed = String;
