//! Finds the memory that a value is a copy of. Front ends copy member by member where layouts differ.

use spvld_grammar::Id;

use super::{
    super::{memory::is_plain, retype, sroa::shapes::is_aggregate},
    Schedule,
};
use crate::{
    graph::{DEEPEST_TYPE, Graph, NodeId},
    ir::{Function, Inserter, View},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Index {
    Constant(u32),
    Value(Id),
}

/// A part of some memory.
pub(super) struct Source {
    pub base: Id,
    path: Vec<Index>,
    /// The earliest of the loads that the value was made of.
    pub first_load: Id,
    /// The type of that part.
    pub ty: NodeId,
}

impl Source {
    /// What `pointer` leads to.
    pub fn at(graph: &Graph, function: &Function, pointer: Id, first_load: Id) -> Option<Self> {
        let index = |&own: &u32| match graph.bits(Id(own)).map(u32::try_from) {
            Some(Ok(constant)) => Index::Constant(constant),
            _ => Index::Value(Id(own)),
        };
        let ty = graph.pointee(function.type_of(graph, pointer))?;
        let is_plain = pointer.is_local() && function[pointer].form.notes.is_transparent();
        Some(match is_plain.then(|| function.view(pointer)) {
            Some(View::AccessChain { base, indices }) => {
                Self { base, path: indices.iter().map(index).collect(), first_load, ty }
            }
            _ => Self { base: pointer, path: Vec::new(), first_load, ty },
        })
    }

    pub fn of(
        graph: &Graph,
        function: &Function,
        schedule: &Schedule,
        value: Id,
        steps_left: &mut usize,
    ) -> Option<Self> {
        Search { graph, function, schedule, steps_left }.source(value, 2 * DEEPEST_TYPE)
    }

    pub fn pointer(&self, graph: &mut Graph, inserter: &mut Inserter<'_>) -> Id {
        let index = |&own: &Index| match own {
            Index::Constant(constant) => graph.index_constant(constant).0,
            Index::Value(value) => value.0,
        };
        let indices: Vec<u32> = self.path.iter().map(index).collect();
        inserter.chain(graph, self.ty, self.base, &indices)
    }

    /// The source that this is a part of, and its index there.
    fn parent(mut self, graph: &Graph, function: &Function) -> Option<(Self, Index)> {
        let last = self.path.pop()?;
        let whole = graph.pointee(function.type_of(graph, self.base))?;
        self.ty = self.path.iter().try_fold(whole, |ty, &index| match index {
            Index::Constant(constant) => graph.part(ty, constant as usize),
            Index::Value(value) => retype::part_type(graph, ty, &[value.0]),
        })?;
        Some((self, last))
    }
}

struct Search<'a> {
    graph: &'a Graph,
    function: &'a Function,
    schedule: &'a Schedule,
    steps_left: &'a mut usize,
}

impl Search<'_> {
    fn source(&mut self, value: Id, depth: usize) -> Option<Source> {
        let (graph, function, depth) = (self.graph, self.function, depth.checked_sub(1)?);
        *self.steps_left = self.steps_left.checked_sub(1).filter(|_| value.is_local())?;
        match function.view(value) {
            View::Load { pointer, access } if is_plain(access) => {
                Source::at(graph, function, pointer, value)
            }
            View::CopyLogical { value } => self.source(value, depth),
            View::Extract { composite, path } => {
                let mut source = self.source(composite, depth)?;
                source.ty =
                    path.iter().try_fold(source.ty, |ty, &index| graph.part(ty, index as usize))?;
                source.path.extend(path.iter().copied().map(Index::Constant));
                Some(source)
            }
            View::Construct { parts } if is_aggregate(graph, function[value].form.ty) => {
                let mut whole: Option<Source> = None;
                for (index, &part) in (0..).zip(parts) {
                    let (own, last) = self.source(Id(part), depth)?.parent(graph, function)?;
                    let is_sibling = whole
                        .as_ref()
                        .is_none_or(|other| (other.base, &other.path) == (own.base, &own.path));
                    if last != Index::Constant(index) || !is_sibling {
                        return None;
                    }
                    whole = whole
                        .into_iter()
                        .chain([own])
                        .min_by_key(|own| self.schedule.tick(own.first_load));
                }
                let is_alike = |own: &Source| {
                    graph.op(own.ty) == graph.op(function[value].form.ty)
                        && graph.part_count(own.ty) == Some(parts.len() as u32)
                };
                whole.filter(is_alike)
            }
            _ => None,
        }
    }
}
