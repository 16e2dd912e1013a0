//! The `Private` variables that only an entry point's own function uses, once its calls are inlined.
//! They are then as good as local.

use foldhash::HashSet;
use spvld_grammar::{
    Id, Op,
    enums::{Decoration, LinkageType, StorageClass},
    view::Annotation,
};

use super::{Facts, inline, memory::Memory};
use crate::{
    analysis::calls,
    format::object::AtomKind,
    graph::{Graph, NodeId, NodeMap},
    ir::{Function, Local, NotesId, View},
    job::program::Program,
};

/// Many entry points over many functions that stay take time that is the product of the two.
const MOST_STEPS: usize = 1 << 24;

pub(crate) struct Privates {
    candidates: HashSet<NodeId>,
    steps_left: usize,
}

impl Privates {
    pub fn new(graph: &Graph, facts: &Facts, program: &Program, is_live: &NodeMap<bool>) -> Self {
        let is_candidate = |&variable: &NodeId| {
            let is_harmless = |note: Annotation<'_>| match note.linkage() {
                Some(linkage) => !facts.is_library && linkage.kind != LinkageType::Import,
                None => note.decoration == Decoration::RelaxedPrecision,
            };
            graph.op(variable) == Op::Variable
                && graph.storage_class(variable) == StorageClass::Private
                && facts.memories.of_variable(variable) == Memory::Own
                && graph.decorations(variable).all(is_harmless)
        };
        let mut candidates: HashSet<NodeId> =
            graph.of_kind(AtomKind::Variable).filter(is_candidate).collect();
        // Their reads must stay to be found.
        program.unset_globals.iter().for_each(|(variable, _)| _ = candidates.remove(variable));
        let can_hold_address = |&node: &NodeId| {
            is_live[node] && matches!(graph.kind(node), AtomKind::Variable | AtomKind::Constant)
        };
        for holder in graph
            .ids()
            .take_while(|_| !candidates.is_empty())
            .filter(can_hold_address)
            .collect::<Vec<NodeId>>()
        {
            graph
                .code_uses(holder)
                .iter()
                .for_each(|&used| _ = candidates.remove(&graph.canon(used)));
        }
        Self { candidates, steps_left: MOST_STEPS }
    }

    /// `function` is that of an entry point, and nothing calls it.
    pub fn owned_by(&mut self, graph: &Graph, facts: &Facts, function: &Function) -> Vec<NodeId> {
        if self.candidates.is_empty() {
            return Vec::new();
        }
        let inputs = function.code().flat_map(|id| function.inputs(id)).filter(|id| !id.is_local());
        let mut used: Vec<NodeId> =
            inputs.map(|id| NodeId(id.0)).filter(|&node| graph.kind(node).is_linkable()).collect();
        used.sort_unstable();
        used.dedup();
        // What a later link puts in a function's place may call any export.
        let is_open = |node: NodeId| match graph.kind(node) {
            AtomKind::Function => inline::may_be_replaced(graph, facts, node),
            kind => kind == AtomKind::Declaration,
        };
        if used.iter().copied().any(is_open) {
            return Vec::new();
        }
        let mut pending: Vec<NodeId> =
            used.iter().copied().filter(|&node| graph.kind(node) == AtomKind::Function).collect();
        let mut reached: HashSet<NodeId> = pending.iter().copied().collect();
        while let Some(node) = pending.pop() {
            let Some(left) = self.steps_left.checked_sub(1 + graph.code_uses(node).len()) else {
                return Vec::new();
            };
            self.steps_left = left;
            if graph.code_uses(node).iter().any(|&used| is_open(graph.canon(used))) {
                return Vec::new();
            }
            pending.extend(calls::successors(graph, node).filter(|&next| reached.insert(next)));
        }
        used.retain(|node| self.candidates.contains(node) && !reached.contains(node));
        used
    }
}

/// A variable that only one function can reach: one of its own, or a `Private` one that it owns.
#[derive(Clone, Copy)]
pub(super) struct OwnVariable {
    pub id: Id,
    /// What it holds.
    pub ty: NodeId,
    /// What its values have.
    pub notes: NotesId,
    pub initializer: Option<Id>,
}

/// Those that a pass may take apart or replace.
pub(super) fn own_variables(
    graph: &Graph,
    facts: &Facts,
    function: &Function,
    privates: &[NodeId],
) -> Vec<OwnVariable> {
    let locals = function.variables.iter().filter_map(|&Local { id, .. }| {
        let (form, View::Variable { initializer }) = (function[id].form, function.view(id)) else {
            return None;
        };
        let meaning = Some(facts.tables.notes.meaning(form.notes)).filter(|own| !own.is_special)?;
        Some(OwnVariable { id, ty: graph.pointee(form.ty)?, notes: meaning.of_value, initializer })
    });
    let privates = privates.iter().map(|&node| {
        let is_relaxed = graph.has_decoration(node, Decoration::RelaxedPrecision);
        let notes = if is_relaxed { NotesId::RELAXED } else { NotesId::NONE };
        let initializer = graph.initializer(node).map(Id::from);
        OwnVariable { id: node.into(), ty: graph.data_type(node), notes, initializer }
    });
    let is_fit = |own: &OwnVariable| {
        let contents = facts.contents.of(graph, own.ty);
        !contents.has_volatile && facts.may_touch(contents)
    };
    locals.chain(privates).filter(is_fit).collect()
}
