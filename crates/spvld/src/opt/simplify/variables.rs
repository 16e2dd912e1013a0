//! Loads and stores of promoted variables, which become reads and writes of their slots.

use spvld_grammar::{Id, Op, debug_info};

use super::{
    super::sroa::{Part, Spot},
    Simplifier,
};
use crate::{
    graph::NodeId,
    ir::{Effect, Form, IdMask, NotesId, Run, Unfit, View},
};

/// The value of a slot that nothing was stored to.
pub(super) const UNSET: u32 = 0;
/// That of one which would need a phi, and whose type cannot have one.
pub(super) const AMBIGUOUS: u32 = u32::MAX;

impl Simplifier<'_> {
    /// `false` if the operation has nothing to do with a promoted variable.
    #[inline]
    pub(super) fn copy_on_slots(&mut self, id: Id) -> Result<bool, Unfit> {
        let (form, view) = (self.source[id].form, self.source.view(id));
        let part = |pointer| self.slots.part(pointer);
        match view {
            View::Load { pointer, .. } => {
                let Some(part) = part(pointer) else { return Ok(false) };
                let notes = self.out.notes.meaning(form.notes).of_value;
                self.map[id.number() as usize] = self.read_part(part, notes)?;
            }
            View::Store { pointer, value, .. } => {
                let Some(part) = part(pointer) else { return Ok(false) };
                let value = self.value(value)?;
                self.write_part(part, value)?;
            }
            View::CopyMemory { target, source } => {
                let Some(either) = part(target).or(part(source)) else { return Ok(false) };
                self.copy_memory(target, source, either.ty)?;
            }
            View::Lifetime { pointer } => return Ok(part(pointer).is_some()),
            _ if form.effect == Effect::Describes
                && let Some((number, described)) = view.description() =>
            {
                let Some(part) = part(described) else { return Ok(false) };
                if number == debug_info::DECLARE && part.path.len == 0 {
                    self.declare(id, part)?;
                }
            }
            _ => return Ok(self.slots.part(id).is_some()),
        }
        Ok(true)
    }

    fn copy_memory(&mut self, target: Id, source: Id, ty: NodeId) -> Result<(), Unfit> {
        let value = match self.slots.part(source) {
            Some(part) => self.read_part(part, NotesId::NONE)?,
            None => {
                let source = self.value(source)?;
                self.load(Form::pure(Op::Load, ty), &[source.0])
            }
        };
        match self.slots.part(target) {
            Some(part) => self.write_part(part, value)?,
            None => {
                let target = self.value(target)?;
                self.store(Form::statement(Op::Store), &[target.0, value.0]);
            }
        }
        Ok(())
    }

    /// A slot's value as an operand.
    pub(super) fn slot_value(&mut self, slot: u32, value: u32) -> Result<Id, Unfit> {
        let own = self.slots.all[slot as usize];
        match value {
            UNSET if own.can_join => Ok(self.out.graph.undefined(own.ty).into()),
            UNSET | AMBIGUOUS => Err(Unfit::ChosenHandle),
            _ => Ok(Id(value)),
        }
    }

    fn read_part(&mut self, part: Part, notes: NotesId) -> Result<Id, Unfit> {
        let spot = self.slots.locate(part);
        let whole = self.read(spot)?;
        Ok(self.out.extract(part.ty, notes, whole, &self.slots.indices[spot.inner.range()]))
    }

    fn read(&mut self, spot: Spot) -> Result<Id, Unfit> {
        let Some(shape) = spot.is_split.then(|| self.slots.shapes.get(spot.ty).cloned()).flatten()
        else {
            return self.slot_value(spot.slot, self.out.timeline.get(spot.slot));
        };
        let read = |&(ty, first): &(NodeId, u32)| {
            Ok(self.read(Spot { slot: spot.slot + first, ty, ..spot })?.0)
        };
        let parts: Vec<u32> = shape.parts.iter().map(read).collect::<Result<_, _>>()?;
        Ok(self.out.compute(Form::pure(Op::CompositeConstruct, spot.ty), &parts))
    }

    pub(super) fn write_part(&mut self, part: Part, value: Id) -> Result<(), Unfit> {
        let spot = self.slots.locate(part);
        self.describe(part, value)?;
        if spot.inner.len == 0 {
            self.write(spot, value);
            return Ok(());
        }
        let old = self.read(spot)?;
        let operands = [&[value.0, old.0], &self.slots.indices[spot.inner.range()]].concat();
        let notes = self.slots.all[spot.slot as usize].notes;
        let form =
            Form { notes, ids: IdMask::first(2), ..Form::pure(Op::CompositeInsert, spot.ty) };
        let new = self.out.compute(form, &operands);
        self.out.timeline.set(spot.slot, new.0);
        Ok(())
    }

    fn write(&mut self, spot: Spot, value: Id) {
        let Some(shape) = spot.is_split.then(|| self.slots.shapes.get(spot.ty).cloned()).flatten()
        else {
            return self.out.timeline.set(spot.slot, value.0);
        };
        for (index, &(ty, first)) in (0..).zip(&shape.parts) {
            let part = self.out.extract(ty, NotesId::NONE, value, &[index]);
            self.write(Spot { slot: spot.slot + first, ty, ..spot }, part);
        }
    }

    /// From here on, each store to the variable tells a debugger its value.
    fn declare(&mut self, declaration: Id, whole: Part) -> Result<(), Unfit> {
        self.declarations[whole.variable as usize] = Some(declaration);
        let spot = self.slots.locate(whole);
        match self.out.timeline.get(spot.slot) {
            UNSET | AMBIGUOUS => Ok(()),
            _ if spot.is_split => Ok(()),
            value => self.describe(Part { path: Run::default(), ..whole }, Id(value)),
        }
    }

    #[inline]
    fn describe(&mut self, part: Part, value: Id) -> Result<(), Unfit> {
        let Some(declaration) = self.declarations[part.variable as usize] else { return Ok(()) };
        let View::Extended { set, operands: &[local, _, expression], .. } =
            self.source.view(declaration)
        else {
            return Ok(());
        };
        let [local, expression] = [self.value(Id(local))?, self.value(Id(expression))?];
        let mut operands =
            vec![set.0, debug_info::VALUE, local.0, self.out.bring_here(value).0, expression.0];
        for &index in &self.slots.indices[part.path.range()] {
            operands.push(self.out.graph.index_constant(index).0);
        }
        self.out.add(Form { ids: IdMask(!0b10), ..self.source[declaration].form }, &operands);
        Ok(())
    }
}
