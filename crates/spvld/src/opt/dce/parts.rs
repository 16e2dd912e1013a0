//! Which components of a vector, and which members of a struct or an array, are needed.
//!
//! ```text
//! v = vec4(a, b, c, expensive());     needed: x, y, z, so `expensive` is dead
//! w = phi(v, u) + k;                  needed: x, y, z
//! store(w.xyz);
//! ```

use spvld_grammar::{ExtSet, Id, Op, string};

use super::Facts;
use crate::{
    graph::{Graph, NodeId, Type},
    ir::{Effect, Form, Function, View},
};

/// One bit for each part. The last bit stands for all later parts too. A scalar is needed if any is set.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Parts(u32);

impl Parts {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(u32::MAX);
    const LAST: u32 = 31;

    fn one(index: u32) -> Self {
        Self(1 << index.min(Self::LAST))
    }

    fn has(self, index: u32) -> bool {
        self.0 & Self::one(index).0 != 0
    }

    /// Says whether any of `more` is new.
    #[inline]
    pub fn add(&mut self, more: Self) -> bool {
        let old = self.0;
        self.0 |= more.0;
        self.0 != old
    }

    fn all_if(is_needed: bool) -> Self {
        if is_needed { Self::ALL } else { Self::NONE }
    }

    /// The `count` parts from `first` on, numbered from 0.
    fn slice(self, first: u32, count: u32) -> Self {
        let needed = (0..count).filter(|index| self.has(first.saturating_add(*index)));
        Self(needed.fold(0, |bits, index| bits | Self::one(index).0))
    }
}

/// Whether each component of the result depends only on that component of each operand. An integer
/// division is not among these, since an undefined divisor could trap.
fn is_componentwise(graph: &Graph, function: &Function, id: Id) -> bool {
    let form = function[id].form;
    let is_in = |first: Op, last: Op| (first.0..=last.0).contains(&form.op.0);
    match function.view(id) {
        _ if form.op == Op::Phi => true,
        _ if form.effect != Effect::Pure => false,
        View::Extended { set, number, .. } => {
            let is_glsl =
                string::bytes(graph.first(NodeId(set.0)).inputs()).eq(ExtSet::Glsl.name().bytes());
            // From Round to InverseSqrt, and from FMin to Fma.
            is_glsl && matches!(number, 1..=32 | 37..=50 | 79..=81)
        }
        _ => {
            form.op == Op::CopyObject
                || is_in(Op::ConvertSToF, Op::QuantizeToF16)
                || is_in(Op::SNegate, Op::VectorTimesScalar)
                || is_in(Op::IsNan, Op::FUnordGreaterThanEqual)
                || is_in(Op::ShiftRightLogical, Op::Not)
        }
    }
}

/// Whether `id` puts a value together from others, which could as well be undefined.
fn is_assembly(graph: &Graph, facts: &Facts, function: &Function, id: Id) -> bool {
    let form = function[id].form;
    form.notes.is_transparent()
        && matches!(
            graph.ty(form.ty),
            Type::Vector { .. } | Type::Matrix { .. } | Type::Struct | Type::Array { .. }
        )
        && facts.contents.of(graph, form.ty).is_data()
}

/// Whether it shows at a glance that the `needed` parts of a result depend on all of each input.
#[inline(always)]
pub(super) fn needs_all_inputs(graph: &Graph, form: Form, needed: Parts) -> bool {
    let has_all_lanes = |count: u32| (!needed.0).trailing_zeros() >= count;
    let is_scalar = matches!(graph.op(form.ty), Op::TypeFloat | Op::TypeInt | Op::TypeBool);
    !matches!(form.op, Op::CompositeExtract | Op::VectorShuffle | Op::CompositeInsert)
        && (needed == Parts::ALL || is_scalar || graph.lanes(form.ty).is_some_and(has_all_lanes))
}

/// Calls `need` with the parts of each input that the `needed` parts of operation `id` depend on.
#[inline(never)]
pub(super) fn of_inputs(
    graph: &Graph,
    facts: &Facts,
    function: &Function,
    id: Id,
    needed: Parts,
    mut need: impl FnMut(Id, Parts),
) {
    let lanes = |value: Id| graph.lanes(function.type_of(graph, value));
    let is_assembly = || is_assembly(graph, facts, function, id);
    match function.view(id) {
        View::Extract { composite, path: &[index, ..] } => need(composite, Parts::one(index)),
        View::Shuffle { first, second, picks }
            if is_assembly()
                && let Some(count) = lanes(first) =>
        {
            for (_, &pick) in
                (0..).zip(picks).filter(|&(index, &pick)| needed.has(index) && pick != u32::MAX)
            {
                match pick.checked_sub(count) {
                    None => need(first, Parts::one(pick)),
                    Some(index) => need(second, Parts::one(index)),
                }
            }
        }
        View::Insert { part, composite, path: &[index, ref deeper @ ..] } if is_assembly() => {
            need(part, Parts::all_if(needed.has(index)));
            let count = graph.part_count(function[id].form.ty).unwrap_or(u32::MAX);
            let existing = 1_u32.checked_shl(count).map_or(u32::MAX, |bit| bit - 1);
            let replaced = if deeper.is_empty() && index < Parts::LAST { 1 << index } else { 0 };
            need(composite, Parts(needed.0 & existing & !replaced));
        }
        View::Construct { parts } if is_assembly() => {
            let (is_vector, mut first) = (lanes(id).is_some(), 0);
            for part in parts.iter().copied().map(Id) {
                let count = lanes(part).filter(|_| is_vector);
                need(
                    part,
                    count.map_or(Parts::all_if(needed.has(first)), |count| {
                        needed.slice(first, count)
                    }),
                );
                first += count.unwrap_or(1);
            }
        }
        _ => {
            let parts = if is_componentwise(graph, function, id) { needed } else { Parts::ALL };
            function.inputs(id).for_each(|input| need(input, parts));
        }
    }
}

/// Whether all of a value is still computed, if only the `needed` parts have to be.
pub(super) fn is_whole(graph: &Graph, function: &Function, id: Id, needed: Parts) -> bool {
    let count = graph.part_count(function[id].form.ty).unwrap_or(0);
    needed != Parts::NONE
        && (function[id].form.op == Op::Load
            || (0..count.min(Parts::LAST + 1)).all(|index| needed.has(index)))
}

/// Rewrites the live operations that still name a dead one.
pub(super) fn cut_loose(graph: &mut Graph, function: &mut Function, needed: &mut [Parts]) {
    let mut bypassed: Vec<Id> = Vec::new();
    let is_dead =
        |needed: &[Parts], id: Id| id.is_local() && needed[id.number() as usize] == Parts::NONE;
    let is_composite = |id: &Id| {
        matches!(
            function[*id].form.op,
            Op::VectorShuffle | Op::CompositeConstruct | Op::CompositeInsert
        )
    };
    let mut composites = Vec::with_capacity(64);
    function
        .code()
        .filter(is_composite)
        .filter(|&id| !is_dead(needed, id))
        .for_each(|id| composites.push(id));
    for id in composites {
        for index in 0..function.inputs(id).count() {
            let input = Id(function.operands(id)[index]);
            if is_dead(needed, input)
                && bypassed.get(input.number() as usize).is_none_or(|own| own.0 == 0)
            {
                let ty = function[input].form.ty;
                // A shuffle can name its other vector twice, which saves a constant.
                let other = function.inputs(id).nth(usize::from(index == 0)).unwrap_or(input);
                let is_shuffle = function[id].form.op == Op::VectorShuffle;
                let has_other =
                    is_shuffle && !is_dead(needed, other) && function.type_of(graph, other) == ty;
                function.operands_mut(id)[index] =
                    if has_other { other.0 } else { graph.undefined(ty).0 };
            }
        }
        if let View::Insert { composite, path: &[index, ..], .. } = function.view(id)
            && !needed[id.number() as usize].has(index)
            && function[id].form.notes.is_transparent()
        {
            bypassed.resize(function.bound(), Id::default());
            let earlier = bypassed
                .get(composite.number() as usize)
                .filter(|own| composite.is_local() && own.0 != 0);
            bypassed[id.number() as usize] = earlier.copied().unwrap_or(composite);
            needed[id.number() as usize] = Parts::NONE;
        }
    }
    if !bypassed.is_empty() {
        let replacement =
            |id: Id| bypassed.get(id.number() as usize).filter(|own| id.is_local() && own.0 != 0);
        function.replace_uses(|id| replacement(id).copied().unwrap_or(id));
    }
}
