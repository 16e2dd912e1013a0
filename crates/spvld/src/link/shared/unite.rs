//! Makes one variable of two that claim one place.

use spvld_grammar::enums::{Decoration, StorageClass};

use super::{Merger, blocks, claims::Slot};
use crate::{
    diagnostic::Fatal,
    graph::{Graph, Instruction, Leniency, NodeId},
    link::adapt::Retyper,
};

/// Promises to the driver, which hold only if both modules make them.
const PROMISES: [Decoration; 4] = [
    Decoration::NonWritable,
    Decoration::NonReadable,
    Decoration::Restrict,
    Decoration::RelaxedPrecision,
];
/// Demands on the driver, which hold if either module makes them.
const DEMANDS: [Decoration; 4] =
    [Decoration::Coherent, Decoration::Volatile, Decoration::Aliased, Decoration::Invariant];
/// These do not change what a variable holds.
const NEUTRAL: [Decoration; 6] = [
    Decoration::LinkageAttributes,
    Decoration::UserSemantic,
    Decoration::UserTypeGOOGLE,
    Decoration::CounterBuffer,
    Decoration::Constant,
    Decoration::Alignment,
];

/// The decorations that hold for both, or `None` if they disagree on one that matters. Each comes
/// with its kind, and two that mean the same are equal.
pub(super) fn join_decorations(
    first: &[(Decoration, Instruction)],
    other: &[(Decoration, Instruction)],
    all_are_demands: bool,
) -> Option<Vec<Instruction>> {
    let mut joined = Vec::new();
    for (own, theirs, is_first) in [(first, other, true), (other, first, false)] {
        for pair @ (kind, note) in own {
            let keeps = match () {
                () if theirs.contains(pair) || NEUTRAL.contains(kind) => is_first,
                () if PROMISES.contains(kind) => false,
                () if DEMANDS.contains(kind) || all_are_demands => true,
                () => return None,
            };
            joined.extend(keeps.then(|| note.clone()));
        }
    }
    Some(joined)
}

fn own_decorations(graph: &Graph, variable: NodeId) -> Vec<(Decoration, Instruction)> {
    /// No variable has a reason for more, and comparing them is quadratic.
    const MOST: usize = 64;
    graph
        .decorations(variable)
        .take(MOST)
        .map(|note| (Decoration(note.word(2)), graph.canonical(note)))
        .collect()
}

/// How two variables can be one.
pub(super) struct Union {
    decorations: Vec<Instruction>,
    data: NodeId,
    moved_to: [Vec<u32>; 2],
}

pub(super) fn plan(graph: &mut Graph, first: NodeId, other: NodeId, slot: Slot) -> Option<Union> {
    let class = graph.storage_class(first);
    let is_built_in = matches!(slot, Slot::BuiltIn(_) | Slot::PerVertex);
    let has_initializer = [first, other].map(|node| graph.first(node).words.len() > 4);
    if class != graph.storage_class(other) && !is_built_in || has_initializer[1] {
        return None;
    }
    let [a, b] = [first, other].map(|variable| graph.data_type(variable));
    let is_loose = [first, other].map(|variable| graph.built_in(variable).is_some());
    let decorations = join_decorations(
        &own_decorations(graph, first),
        &own_decorations(graph, other),
        is_built_in,
    )?;
    let signs = Leniency { signedness: true, ..Leniency::default() };
    if is_loose[0] != is_loose[1] {
        return None;
    }
    if a == b || is_loose[0] && graph.first_difference(a, b, signs).is_none() {
        return Some(Union { decorations, data: a, moved_to: Default::default() });
    }
    if let Some(data) = blocks::longer(graph, a, b).filter(|_| is_loose[0] && !has_initializer[0]) {
        return Some(Union { decorations, data, moved_to: Default::default() });
    }
    let may_grow = is_built_in
        || matches!(class, StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR);
    let (data, moved_to) = blocks::join(graph, [a, b], may_grow).filter(|_| !has_initializer[0])?;
    Some(Union { decorations, data, moved_to })
}

impl Merger<'_> {
    /// Says whether `first` now stands for `other` too.
    pub(super) fn unite(&mut self, first: NodeId, other: NodeId, slot: Slot) -> Fatal<bool> {
        let has_two_symbols = [first, other].iter().all(|&node| self.is_symbol(node));
        let union = plan(self.graph, first, other, slot).filter(|_| !has_two_symbols);
        let Some(Union { decorations, data, moved_to: [first_moves, other_moves] }) = union else {
            return Ok(false);
        };
        let graph = &mut *self.graph;
        let kept: Vec<bool> = graph.notes(first).map(|note| note.decoration().is_none()).collect();
        graph.edit(first, |draft| {
            let mut kept = kept.into_iter();
            draft.notes.retain(|_| kept.next() == Some(true));
            draft.notes.extend(decorations);
        });
        let mut retyper = Retyper::new(self.job);
        if data != graph.data_type(first) {
            let pointer = graph.pointer_to(graph.unit(first), graph.storage_class(first), data);
            retyper.change(graph, first, pointer, first_moves);
        }
        if graph.type_of(first) != graph.type_of(other) {
            retyper.replace(graph, other, first, other_moves);
        }
        if retyper.has_changes() {
            self.budget.spend(graph.len())?;
        }
        retyper.finish(graph, Vec::new(), self.log)?;
        self.absorb(first, other);
        Ok(true)
    }

    /// Lets `first` stand for `other`, whose type it has, unless each has a symbol of its own.
    pub(super) fn absorb(&mut self, first: NodeId, other: NodeId) {
        let linkage = self
            .graph
            .decoration(other, Decoration::LinkageAttributes)
            .map(|note| self.graph.instruction(note));
        if let Some(linkage) = linkage.filter(|_| self.is_symbol(other)) {
            if self.is_symbol(first) {
                return;
            }
            self.graph.edit(first, |draft| draft.notes.push(linkage));
        }
        if self.graph.unit(first) != self.graph.unit(other) {
            self.widened.insert(first);
        }
        self.graph.forward(other, first);
    }

    fn is_symbol(&self, variable: NodeId) -> bool {
        self.graph.has_decoration(variable, Decoration::LinkageAttributes)
            && self.graph.built_in(variable).is_none()
    }
}
