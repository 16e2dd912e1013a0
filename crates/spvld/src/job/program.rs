//! What a link is to produce: first as atoms, and then as nodes.

use std::sync::Arc;

use foldhash::HashMap;
use spvld_grammar::enums::ExecutionModel;

use crate::{
    Diagnostic,
    diagnostic::Unfit,
    format::object::{AtomId, Linkage},
    graph::{NodeId, UnitId},
    job::symbols::Definition,
};

#[derive(Clone)]
pub(crate) struct Entry {
    pub unit: UnitId,
    pub atom: AtomId,
    pub name: String,
    /// A graph has none.
    pub model: Option<ExecutionModel>,
    /// Its function has no body.
    pub is_declared: bool,
    /// The driver runs it to construct or destroy globals, so the other entry points need it.
    pub runs_itself: bool,
    /// That of its function.
    pub linkage: Option<Linkage>,
}

/// The new set and binding of each variable that moves. OpenGL has no sets.
pub(crate) type Moves = HashMap<(UnitId, AtomId), (Option<u32>, u32)>;

#[derive(Clone, Default)]
pub(crate) struct Roots {
    pub moves: Arc<Moves>,
    pub entries: Vec<Entry>,
    /// They stay exported, unless another definition replaces them.
    pub exports: Vec<Definition>,
    /// Every module's capabilities and sources count, even if nothing else of it does.
    pub is_library: bool,
    /// Every atom is a root, but for the entry points that are not listed.
    pub is_whole: bool,
    /// They are one entry point of a split.
    pub is_split: bool,
    /// The entry points that each member of an archive brings if it is taken, in order.
    pub entries_in_members: Vec<(UnitId, AtomId)>,
}

impl Roots {
    pub fn entries_in_member(&self, member: UnitId) -> &[(UnitId, AtomId)] {
        let all = &self.entries_in_members;
        let rest = &all[all.partition_point(|&(unit, _)| unit < member)..];
        &rest[..rest.partition_point(|&(unit, _)| unit == member)]
    }
}

/// The nodes of a [`Graph`] that have a part to play.
#[derive(Clone, Default)]
pub(crate) struct Program {
    pub entries: Vec<NodeId>,
    /// Those of `entries` that are to have another name, until they have it.
    pub new_names: Vec<(NodeId, String)>,
    /// Some function calls one of `entries`, or did before it was optimised.
    pub calls_entries: bool,
    pub graph_entries: Vec<NodeId>,
    pub exports: Vec<NodeId>,
    /// One for each unit that the link touched, in input order.
    pub preambles: Vec<NodeId>,
    /// Each [`AtomKind::Reference`], and its definition.
    pub bindings: Vec<(NodeId, NodeId)>,
    /// The imports that no input defines, in input order.
    pub undefined: Vec<NodeId>,
    /// Under `-O`, the error for each of their names. It counts only if its use survives.
    pub deferred_errors: Vec<Diagnostic>,
    /// Under `-O`, each global that is read before it is written, and its error. That counts only if
    /// a read survives.
    pub unset_globals: Vec<(NodeId, Diagnostic)>,
    /// Each constant that modules give different defaults, and its error. That counts only if it gets no value.
    pub disputed_defaults: Vec<(NodeId, Diagnostic)>,
    /// For a function, those of other units that were inlined into it.
    pub inlined: Arc<HashMap<NodeId, Vec<NodeId>>>,
    /// The functions on which a pass of the optimiser gave up, and why.
    pub unfit: Vec<(NodeId, Unfit)>,
    /// The resources and constants that the options keep, though nothing may use them.
    pub preserved: Vec<NodeId>,
    /// Strings that nothing refers to, and yet are needed.
    pub strings: Vec<NodeId>,
    /// Every node of the inputs is live, but for what the next two say.
    pub is_whole: bool,
    pub keeps_imports: bool,
    pub is_stripped: bool,
}
