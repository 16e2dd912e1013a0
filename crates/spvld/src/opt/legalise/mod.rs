//! Mends what an HLSL front end leaves illegal, beyond what inlining, `sroa` and `retype` do.
//! [`legality`](crate::analysis::legality) lists what that is.

mod choices;
pub(super) mod interlock;

use spvld_grammar::{
    Id, Op,
    enums::{ImageOperands, StorageClass},
};

use super::Facts;
use crate::{
    analysis::legality,
    format::object::AtomKind,
    graph::{DEEPEST_TYPE, Graph, NodeId},
    ir::{Form, Function, Inserter, Unfit, View},
};

struct Legaliser<'a> {
    graph: &'a mut Graph,
    facts: &'a Facts,
}

/// Says whether anything has changed.
pub(super) fn run(
    graph: &mut Graph,
    facts: &Facts,
    function: &mut Function,
) -> Result<bool, Unfit> {
    let mut has_changed = choices::resolve(graph, facts, function);
    let mut legaliser = Legaliser { graph, facts };
    function.edit_code(|inserter, id| {
        let mended = match inserter.function[id].form.op {
            Op::AccessChain | Op::InBoundsAccessChain | Op::Load => {
                legaliser.use_resource_part(inserter, id)
            }
            Op::ImageTexelPointer | Op::ExtInst => legaliser.name_original(inserter, id),
            _ => legaliser.make_offset_constant(inserter.function, id),
        };
        has_changed |= mended.is_some();
    });
    Ok(has_changed)
}

/// Whether the operation keeps its function from being legal.
pub(super) fn is_illegal(graph: &Graph, facts: &Facts, function: &Function, id: Id) -> bool {
    let form = function[id].form;
    match form.op {
        Op::Phi | Op::Select => facts.contents.of(graph, form.ty).has_resource(),
        Op::AccessChain | Op::InBoundsAccessChain | Op::Load | Op::Store => {
            let pointer = function.first_input(id);
            facts.resource_parts.contains_key(&NodeId(pointer.0))
                || legality::is_variable_of_resource(
                    graph,
                    &facts.contents,
                    function.type_of(graph, pointer),
                )
        }
        op => legality::offset_at(op, function.operands(id)).is_some() && !legality::is_gather(op),
    }
}

impl Legaliser<'_> {
    fn make_offset_constant(&mut self, function: &mut Function, id: Id) -> Option<()> {
        let (mask, offset) = legality::offset_at(function[id].form.op, function.operands(id))?;
        let offset = Id(*function.operands(id).get(offset)?);
        let is_constant = !offset.is_local()
            && self.graph.kind(NodeId(offset.0)) == AtomKind::Constant
            && !self.graph.is_undefined(offset);
        is_constant.then(|| {
            function.operands_mut(id)[mask] ^=
                ImageOperands::Offset.0 | ImageOperands::ConstOffset.0
        })
    }

    /// Lets an access to a global struct or array of resources name the variables for its parts.
    fn use_resource_part(&mut self, inserter: &mut Inserter<'_>, id: Id) -> Option<()> {
        let (all, function) = (&self.facts.resource_parts, &mut *inserter.function);
        let mut variable = Some(NodeId(function.first_input(id).0))
            .filter(|own| !all.is_empty() && all.contains_key(own))?;
        let View::AccessChain { mut indices, .. } = function.view(id) else {
            let value = self.load_parts(inserter, variable);
            inserter.function.redefine_as_copy(id, value);
            return Some(());
        };
        let count = indices.len();
        while let Some((&first, rest)) = indices.split_first()
            && let Some(&part) =
                self.graph.bits(Id(first)).and_then(|index| all.get(&variable)?.get(index as usize))
        {
            (variable, indices) = (part, rest);
        }
        let operands = [&[variable.0], indices].concat();
        (indices.len() != count).then(|| function.set_operands(id, &operands))
    }

    fn load_parts(&self, inserter: &mut Inserter<'_>, variable: NodeId) -> Id {
        let ty = self.graph.data_type(variable);
        let Some(parts) = self.facts.resource_parts.get(&variable) else {
            return inserter.load(ty, variable.into());
        };
        let parts: Vec<u32> = parts.iter().map(|&part| self.load_parts(inserter, part).0).collect();
        inserter.add(Form::pure(Op::CompositeConstruct, ty), &parts)
    }

    /// An atomic on a texel and an interpolation need the pointer to the image or the input itself,
    /// and not to a copy. The operand first becomes the copy's value, so that `sroa` can follow that.
    fn name_original(&mut self, inserter: &mut Inserter<'_>, id: Id) -> Option<()> {
        let at = legality::original_at(
            self.graph,
            inserter.function[id].form.op,
            inserter.function.operands(id),
        )?;
        let operand = Id(*inserter.function.operands(id).get(at)?);
        let ty = inserter.function.type_of(self.graph, operand);
        let replacement = match self.graph.pointer_class(ty) {
            Some(StorageClass::Function | StorageClass::Private) => {
                inserter.load(self.graph.pointee(ty)?, operand)
            }
            Some(_) => return None,
            None => self.pointer_of(inserter, operand, DEEPEST_TYPE)?,
        };
        inserter.function.operands_mut(id)[at] = replacement.0;
        Some(())
    }

    /// The pointer to the input or the resource that `value` was loaded from.
    fn pointer_of(&mut self, inserter: &mut Inserter<'_>, value: Id, steps: usize) -> Option<Id> {
        let (function, steps) =
            (&*inserter.function, steps.checked_sub(1).filter(|_| value.is_local())?);
        match function.view(value) {
            View::CopyObject { value } => self.pointer_of(inserter, value, steps),
            View::Load { pointer, .. } => {
                let class = self.graph.pointer_class(function.type_of(self.graph, pointer))?;
                matches!(class, StorageClass::Input | StorageClass::UniformConstant)
                    .then_some(pointer)
            }
            View::Extract { composite, .. } => {
                let (ty, indices) =
                    (function[value].form.ty, super::narrow::indices(self.graph, function, value));
                let base = self.pointer_of(inserter, composite, steps)?;
                Some(inserter.chain(self.graph, ty, base, &indices))
            }
            _ => None,
        }
    }
}
