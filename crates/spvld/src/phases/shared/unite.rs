//! Makes one variable of two that claim one place.

use spvld_grammar::{
    Op,
    enums::{Decoration, StorageClass},
};

use super::{Merger, blocks, claims::Seat};
use crate::{
    diagnostic::Fatal,
    graph::{Graph, Instruction, Leniency, NodeId, Type},
    rewrite::retype::Retyper,
};

/// Promises to the driver, which hold only if both modules make them.
const PROMISES: [Decoration; 5] = [
    Decoration::Constant,
    Decoration::NonWritable,
    Decoration::NonReadable,
    Decoration::Restrict,
    Decoration::RelaxedPrecision,
];
/// Demands on the driver, which hold if either module makes them.
const DEMANDS: [Decoration; 10] = [
    Decoration::Coherent,
    Decoration::Volatile,
    Decoration::Aliased,
    Decoration::Invariant,
    Decoration::Offset,
    Decoration::XfbBuffer,
    Decoration::XfbStride,
    Decoration::WeightTextureQCOM,
    Decoration::BlockMatchTextureQCOM,
    Decoration::BlockMatchSamplerQCOM,
];
/// These do not change what a variable holds. Where both modules have one, the first's stays.
const NEUTRAL: [Decoration; 4] = [
    Decoration::UserSemantic,
    Decoration::UserTypeGOOGLE,
    Decoration::CounterBuffer,
    Decoration::Alignment,
];

/// The decorations that hold for both, or `None` if they disagree on one that matters. Two that
/// mean the same are equal.
pub(super) fn join_decorations(
    first: &[Instruction],
    other: &[Instruction],
    all_are_demands: bool,
) -> Option<Vec<Instruction>> {
    let mut joined = Vec::new();
    for (own, theirs, is_first) in [(first, other, true), (other, first, false)] {
        for note in own {
            let kind = &note.inst().decoration()?;
            let is_rivalled = theirs.iter().any(|their| their.inst().decoration() == Some(*kind));
            let keeps = if theirs.contains(note) || *kind == Decoration::LinkageAttributes {
                is_first
            } else if NEUTRAL.contains(kind) {
                is_first || !is_rivalled
            } else if PROMISES.contains(kind) {
                false
            } else if is_rivalled {
                return None;
            } else if DEMANDS.contains(kind) || all_are_demands {
                true
            } else {
                return None;
            };
            joined.extend(keeps.then(|| note.clone()));
        }
    }
    Some(joined)
}

fn own_decorations(graph: &Graph, variable: NodeId) -> Vec<Instruction> {
    /// No variable has a reason for more, and comparing them is quadratic.
    const MOST: usize = 64;
    graph.decorations(variable).take(MOST).map(|note| graph.canonical(note.inst)).collect()
}

/// How two variables can be one.
pub(super) struct Union {
    decorations: Vec<Instruction>,
    data: NodeId,
    moved_to: [Vec<u32>; 2],
}

pub(super) fn plan(graph: &mut Graph, first: NodeId, other: NodeId, seat: Seat) -> Option<Union> {
    let class = graph.storage_class(first);
    let is_built_in = matches!(seat, Seat::BuiltIn(_) | Seat::PerVertex);
    // Otherwise it is a member of a block.
    let is_loose = graph.built_in(first).is_some();
    let are_comparable = (is_built_in || class == graph.storage_class(other))
        && is_loose == graph.built_in(other).is_some()
        && graph.op(first) == graph.op(other)
        && graph.initializer(other).is_none_or(|own| graph.initializer(first) == Some(own));
    if !are_comparable {
        return None;
    }
    let [ours, theirs] = [first, other].map(|variable| own_decorations(graph, variable));
    let decorations = join_decorations(&ours, &theirs, is_built_in)?;
    let [a, b] = [first, other].map(|variable| graph.data_type(variable));
    let signs = Leniency { signedness: true, ..Leniency::default() };
    // Code states an untyped variable's type wherever it uses it.
    let is_fixed = graph.op(first) != Op::Variable || graph.initializer(first).is_some();
    let (data, moved_to) = if a == b || is_loose && graph.first_difference(a, b, signs).is_none() {
        (a, Default::default())
    } else if is_fixed {
        return None;
    } else if is_loose {
        (blocks::longer(graph, a, b).or_else(|| wider(graph, a, b))?, Default::default())
    } else {
        let may_grow = is_built_in
            || matches!(class, StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR);
        blocks::join(graph, [a, b], may_grow)?
    };
    Some(Union { decorations, data, moved_to })
}

/// The wider of two unsigned integers, or of two vectors of so many.
fn wider(graph: &Graph, a: NodeId, b: NodeId) -> Option<NodeId> {
    let width = |ty| match (graph.ty(graph.scalar_type(ty)), graph.ty(ty)) {
        (Type::Int { width, is_signed: false }, Type::Int { .. } | Type::Vector { .. }) => {
            Some(width)
        }
        _ => None,
    };
    (graph.part_count(a) == graph.part_count(b)).then_some(if width(a)? < width(b)? {
        b
    } else {
        a
    })
}

impl Merger<'_> {
    /// Says whether one of them now stands for both.
    pub(super) fn unite(&mut self, first: NodeId, other: NodeId, seat: Seat) -> Fatal<bool> {
        // An initializer stays with its own variable.
        let [first, other] = match [first, other].map(|node| self.graph.initializer(node)) {
            [None, Some(_)] => [other, first],
            _ => [first, other],
        };
        let has_two_symbols = [first, other].iter().all(|&node| self.is_symbol(node));
        let union = plan(self.graph, first, other, seat).filter(|_| !has_two_symbols);
        let Some(Union { decorations, data, moved_to: [first_moves, other_moves] }) = union else {
            return Ok(false);
        };
        let graph = &mut *self.graph;
        if !graph
            .decorations(first)
            .map(|note| graph.instruction(note.inst))
            .eq(decorations.clone())
        {
            let others = graph.notes(first).filter(|note| note.decoration().is_none());
            let notes = others.map(|note| graph.instruction(note)).chain(decorations).collect();
            graph.edit(first, |draft| draft.notes = notes);
        }
        let (mut retyper, mut users) = (Retyper::new(self.job), Vec::new());
        if data != graph.data_type(first) {
            users.extend(self.users.of(graph, first));
            let pointer = graph.pointer_to(graph.unit(first), graph.storage_class(first), data);
            retyper.change(graph, first, pointer, first_moves);
        }
        if graph.type_of(first) != graph.type_of(other) {
            users.extend(self.users.of(graph, other));
            retyper.replace(graph, other, first, other_moves);
        }
        let mut users = graph.in_input_order(users.into_iter());
        users.dedup();
        self.budget.spend(users.iter().map(|&user| graph.code_range(user).len()).sum())?;
        retyper.finish_in(graph, &users, self.log)?;
        self.absorb(first, other);
        Ok(true)
    }

    /// Lets `first` stand for `other`, whose type it has, unless each has a symbol of its own.
    pub(super) fn absorb(&mut self, first: NodeId, other: NodeId) {
        if self.is_symbol(other)
            && let Some(linkage) = self.graph.decoration(other, Decoration::LinkageAttributes)
        {
            let linkage = self.graph.instruction(linkage.inst);
            if !self.is_symbol(first) {
                self.graph.edit(first, |draft| draft.notes.push(linkage));
            } else if self.graph.linkage_name(first) != self.graph.linkage_name(other) {
                return;
            }
        }
        if self.graph.unit(first) != self.graph.unit(other) {
            self.widened.insert(first);
        }
        self.users.join(first, other);
        self.graph.forward(other, first);
    }

    fn is_symbol(&self, variable: NodeId) -> bool {
        self.graph.has_decoration(variable, Decoration::LinkageAttributes)
            && self.graph.built_in(variable).is_none()
    }
}
