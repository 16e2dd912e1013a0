//! Gives each pointer and each load the type of what it now leads to.
//!
//! A pass that puts one pointer in the place of another leaves this to be done. The new one may have
//! another storage class, a struct with another layout, or an image of another format. A value that is
//! loaded or stored through it is converted, so that the code around it stays as it was.

use spvld_grammar::{Id, Op, Version, enums::StorageClass};

use super::{Facts, sroa::shapes::is_aggregate};
use crate::{
    graph::{DEEPEST_TYPE, Graph, Instruction, NodeId, Type},
    ir::{Form, Function, Inserter, Unfit, View},
};

/// A struct or an array with more leaves is converted by one instruction, where the version has one.
const MOST_LEAVES_CONVERTED: u32 = 64;
/// No larger one is converted leaf by leaf.
const MOST_LEAVES: u32 = 1 << 15;

/// The type of the part of a `ty` that the `indices` of an access chain lead to.
pub(super) fn part_type(graph: &Graph, ty: NodeId, indices: &[u32]) -> Option<NodeId> {
    indices.iter().try_fold(ty, |ty, &index| match graph.op(ty) {
        Op::TypeStruct => graph.part(ty, usize::try_from(graph.bits(Id(index))?).ok()?),
        _ => graph.part(ty, 0),
    })
}

struct Retyper<'a> {
    graph: &'a mut Graph,
    facts: &'a Facts,
}

/// Says whether anything has changed.
pub(super) fn run(
    graph: &mut Graph,
    facts: &Facts,
    function: &mut Function,
) -> Result<bool, Unfit> {
    let (mut retyper, mut has_changed) = (Retyper { graph, facts }, false);
    function.edit_code(|inserter, id| {
        retyper.pass_on_non_uniform(inserter.function, id);
        has_changed |= retyper.retype(inserter, id).is_some();
    });
    Ok(has_changed)
}

impl Retyper<'_> {
    /// Vulkan wants `NonUniform` on the very pointer or image that an access names.
    fn pass_on_non_uniform(&self, function: &mut Function, id: Id) {
        let form = function[id].form;
        let count = match form.op {
            Op::AccessChain | Op::InBoundsAccessChain | Op::ImageTexelPointer | Op::Image => 1,
            Op::Load if self.facts.contents.of(self.graph, form.ty).has_handle => 1,
            Op::SampledImage => 2,
            _ => return,
        };
        let is_marked = |input: Id| {
            input.is_local()
                && self.facts.tables.notes.meaning(function[input].form.notes).is_non_uniform()
        };
        if function.inputs(id).take(count).any(is_marked) {
            function[id].form.notes = form.notes.non_uniform();
        }
    }

    /// `None` if the operation stays as it is.
    fn retype(&mut self, inserter: &mut Inserter<'_>, id: Id) -> Option<()> {
        let (graph, function) = (&mut *self.graph, &mut *inserter.function);
        let form = function[id].form;
        let has_resource = |graph: &Graph, ty| self.facts.contents.of(graph, ty).has_resource();
        let ty = match function.view(id) {
            View::AccessChain { base, indices } => {
                let Type::Pointer { class, pointee } = graph.ty(function.type_of(graph, base))
                else {
                    return None;
                };
                self.pointer_like(form.ty, class, part_type(self.graph, pointee?, indices)?)
            }
            View::CopyObject { value } => function.type_of(graph, value),
            View::Extract { composite, path } if has_resource(graph, form.ty) => {
                let whole = function.type_of(graph, composite);
                path.iter().try_fold(whole, |ty, &index| graph.part(ty, index as usize))?
            }
            View::Load { pointer, .. } => match graph.pointee(function.type_of(graph, pointer))? {
                ty if ty == form.ty || has_resource(graph, ty) => ty,
                ty => {
                    let operands = function.operands(id).to_vec();
                    self.can_convert(ty, form.ty, DEEPEST_TYPE)?;
                    let loaded = inserter.add(Form { ty, ..form }, &operands);
                    let value = self.convert(inserter, loaded, form.ty)?;
                    inserter.function.redefine_as_copy(id, value);
                    return Some(());
                }
            },
            View::Store { pointer, value, .. } => {
                let (from, to) = (
                    function.type_of(graph, value),
                    graph.pointee(function.type_of(graph, pointer))?,
                );
                if from == to {
                    return None;
                }
                self.can_convert(from, to, DEEPEST_TYPE)?;
                let value = self.convert(inserter, value, to)?;
                inserter.function.operands_mut(id)[1] = value.0;
                return Some(());
            }
            _ if form.op == Op::SampledImage => {
                let own = function.type_of(graph, function.first_input(id));
                if matches!(graph.ty(form.ty), Type::SampledImage { image } if image == own) {
                    return None;
                }
                graph.intern_type(
                    graph.unit(own),
                    Instruction::new(Op::TypeSampledImage).id(Id::OWN).id(own),
                )
            }
            _ => return None,
        };
        (ty != form.ty).then(|| function[id].form.ty = ty)
    }

    fn pointer_like(&mut self, old: NodeId, class: StorageClass, pointee: NodeId) -> NodeId {
        match (self.graph.pointer_class(old), self.graph.pointee(old))
            == (Some(class), Some(pointee))
        {
            true => old,
            false => self.graph.pointer_to(self.graph.unit(old), class, pointee),
        }
    }

    /// Whether the two types differ only in their layout, and in how they hold Booleans.
    fn can_convert(&self, from: NodeId, to: NodeId, depth: usize) -> Option<()> {
        let graph = &*self.graph;
        if from == to {
            return Some(());
        }
        if graph.part_count(from) != graph.part_count(to)
            || self.facts.contents.of(graph, to).leaves > MOST_LEAVES
        {
            return None;
        }
        let parts = |index| {
            self.can_convert(
                graph.part(from, index)?,
                graph.part(to, index)?,
                depth.checked_sub(1)?,
            )
        };
        match (graph.ty(from), graph.ty(to)) {
            (Type::Struct, Type::Struct) => (0..graph.part_count(to)? as usize).try_for_each(parts),
            (Type::Array { .. }, Type::Array { .. })
            | (Type::Vector { .. }, Type::Vector { .. }) => graph.part_count(to).and(parts(0)),
            (Type::Bool, Type::Int { .. }) | (Type::Int { .. }, Type::Bool) => Some(()),
            _ => None,
        }
    }

    fn convert(&mut self, inserter: &mut Inserter<'_>, value: Id, to: NodeId) -> Option<Id> {
        let from = inserter.function.type_of(self.graph, value);
        let has_booleans = |ty| {
            self.graph
                .any_part(ty, |part| self.graph.op(self.graph.scalar_type(part)) == Op::TypeBool)
        };
        if from == to {
            return Some(value);
        }
        if !is_aggregate(self.graph, to) {
            let is_to_boolean = has_booleans(to);
            let integer = if is_to_boolean { from } else { to };
            let count = self.graph.part_count(integer).unwrap_or(1) as usize;
            let [zero, one] =
                [0, 1].map(|bits| self.facts.folder.make(self.graph, integer, &vec![bits; count]));
            return Some(match is_to_boolean {
                true => inserter.add(Form::pure(Op::INotEqual, to), &[value.0, zero?.0]),
                false => inserter.add(Form::pure(Op::Select, to), &[value.0, one?.0, zero?.0]),
            });
        }
        let is_large = self.facts.contents.of(self.graph, to).leaves > MOST_LEAVES_CONVERTED;
        if is_large
            && self.facts.target.version >= Version::V1_4
            && !has_booleans(from)
            && !has_booleans(to)
        {
            return Some(inserter.add(Form::pure(Op::CopyLogical, to), &[value.0]));
        }
        let mut parts = Vec::new();
        for index in 0..self.graph.part_count(to)? {
            let part = inserter.extract(self.graph.part(from, index as usize)?, value, index);
            parts.push(self.convert(inserter, part, self.graph.part(to, index as usize)?)?.0);
        }
        Some(inserter.add(Form::pure(Op::CompositeConstruct, to), &parts))
    }
}
