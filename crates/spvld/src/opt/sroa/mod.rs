//! Scalar replacement of aggregates: finds the variables that can become values.
//!
//! Those are the variables that are only loaded and stored, at constant indices. Each gets one
//! *slot*, or if it is split, one for each scalar and vector in it. The `simplify` pass then follows
//! each slot's value through the function.

pub(super) mod shapes;
mod weight;

use foldhash::HashMap;
use spvld_grammar::Id;

use self::shapes::{Shapes, is_aggregate};
use super::{Facts, memory::is_plain, privates};
use crate::{
    graph::{DEEPEST_TYPE, Graph, NodeId},
    ir::{Effect, Function, NotesId, Run, View},
};

struct Variable {
    ty: NodeId,
    notes: NotesId,
    initializer: Option<Id>,
    birth: u32,
    escapes: bool,
    /// The operations that name it or a part of it.
    uses: u32,
    stores: u32,
    has_partial_store: bool,
    is_split: bool,
    first_slot: u32,
}

/// A pointer into a variable that may be promoted.
#[derive(Clone, Copy)]
pub(super) struct Part {
    pub variable: u32,
    /// What it points to.
    pub ty: NodeId,
    /// In [`Slots::indices`].
    pub path: Run,
}

#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub ty: NodeId,
    pub notes: NotesId,
    /// The position of the block where its variable's life starts.
    pub birth: u32,
    /// Whether a phi can have its type.
    pub can_join: bool,
    variable: u32,
}

/// Where a [`Part`] lies among the slots.
#[derive(Clone, Copy)]
pub(super) struct Spot {
    pub slot: u32,
    /// The type of that slot, or of all the slots that the part covers.
    pub ty: NodeId,
    pub is_split: bool,
    /// The indices that lead on inside the slot's value.
    pub inner: Run,
}

#[derive(Default)]
pub(crate) struct Slots {
    /// It has the variables of types that no phi can have, too.
    pub with_handles: bool,
    variables: Vec<Variable>,
    /// By local id.
    parts: Vec<Option<Part>>,
    privates: HashMap<Id, Part>,
    pub(super) indices: Vec<u32>,
    pub(super) shapes: Shapes,
    pub(super) all: Vec<Slot>,
    /// Each store, with the position of its block, in order.
    stores: Vec<(u32, Part)>,
    /// Likewise, the slots that it writes.
    written: Vec<(u32, Run)>,
}

impl Slots {
    /// `privates` are the global variables that only this function can use. A variable of a type
    /// that no phi can have is taken only `with_handles`.
    pub fn find(
        graph: &Graph,
        facts: &Facts,
        function: &Function,
        privates: &[NodeId],
        with_handles: bool,
    ) -> Self {
        let mut found = Self { with_handles, ..Self::default() };
        if function.variables.is_empty() && privates.is_empty() {
            return found;
        }
        found.parts = vec![None; function.bound()];

        for own in privates::own_variables(graph, facts, function, privates) {
            if !with_handles && !facts.can_join(graph, own.ty) {
                continue;
            }
            let birth =
                if own.id.is_local() { function.position(function[own.id].block) } else { 0 };
            let part = found.add(own.ty, own.notes, own.initializer, birth);
            match own.id.is_local() {
                true => found.parts[own.id.number() as usize] = Some(part),
                false => _ = found.privates.insert(own.id, part),
            }
        }
        found.scan(graph, facts, function);
        found.assign_slots(graph, facts);
        found.keep_heavy_in_memory(graph, facts, function);
        found
    }

    fn add(&mut self, ty: NodeId, notes: NotesId, initializer: Option<Id>, birth: u32) -> Part {
        self.variables.push(Variable {
            ty,
            notes,
            initializer,
            birth,
            escapes: false,
            uses: 0,
            stores: initializer.is_some().into(),
            has_partial_store: false,
            is_split: false,
            first_slot: 0,
        });
        Part { variable: self.variables.len() as u32 - 1, ty, path: Run::default() }
    }

    #[inline]
    fn candidate(&self, pointer: Id) -> Option<Part> {
        match pointer.is_local() {
            true => *self.parts.get(pointer.number() as usize)?,
            false if self.privates.is_empty() => None,
            false => self.privates.get(&pointer).copied(),
        }
    }

    /// What `pointer` leads to, if its variable is promoted.
    #[inline]
    pub(super) fn part(&self, pointer: Id) -> Option<Part> {
        self.candidate(pointer).filter(|part| !self.variables[part.variable as usize].escapes)
    }

    #[inline]
    fn escape(&mut self, pointer: Id) {
        if let Some(part) = self.candidate(pointer) {
            self.variables[part.variable as usize].escapes = true;
        }
    }

    #[inline]
    fn note_use(&mut self, pointer: Id) -> Option<Part> {
        self.candidate(pointer).inspect(|part| self.variables[part.variable as usize].uses += 1)
    }

    fn scan(&mut self, graph: &Graph, facts: &Facts, function: &Function) {
        for local in &function.variables {
            function.inputs(local.id).for_each(|input| self.escape(input));
        }
        for (position, &block) in (0..).zip(&function.order) {
            for id in function.iter(function[block].code) {
                if !self.follow(graph, facts, function, id, position) {
                    function.inputs(id).for_each(|input| self.escape(input));
                }
            }
        }
        // A phi can name a pointer that comes later.
        for &block in &function.order {
            let leave = function[block].terminator.operation();
            for id in function.iter(function[block].phis).chain(leave) {
                function.inputs(id).for_each(|input| self.escape(input));
            }
        }
    }

    /// `false` if the operation does anything else with its operands than a value could do.
    #[inline]
    fn follow(
        &mut self,
        graph: &Graph,
        facts: &Facts,
        function: &Function,
        id: Id,
        position: u32,
    ) -> bool {
        let form = function[id].form;
        match function.view(id) {
            View::Load { pointer, access } => {
                self.note_use(pointer).is_some_and(|part| part.ty == form.ty && is_plain(access))
            }
            View::Store { pointer, value, access } => {
                // An HLSL front end stores images of any format in one variable.
                let fits = |part: &Part| {
                    is_plain(access)
                        && (part.ty == function.type_of(graph, value)
                            || facts.legalises && facts.contents.of(graph, part.ty).has_resource())
                };
                let Some(part) = self.note_use(pointer).filter(fits) else { return false };
                self.escape(value);
                self.note_store(part, position);
                true
            }
            View::CopyMemory { target, source } => {
                let [to, from] =
                    [target, source].map(|id| graph.pointee(function.type_of(graph, id)));
                let fits = to.is_some() && to == from;
                self.note_use(source);
                if let Some(part) = self.note_use(target).filter(|_| fits) {
                    self.note_store(part, position);
                }
                fits
            }
            View::AccessChain { base, indices } => self.derive(graph, id, base, indices).is_some(),
            View::CopyObject { value } => self.derive(graph, id, value, &[]).is_some(),
            view if matches!(view, View::Lifetime { .. }) || form.effect == Effect::Describes => {
                function.inputs(id).for_each(|input| _ = self.note_use(input));
                true
            }
            _ => false,
        }
    }

    /// Notes that `pointer` is the part of `base` at `indices`, if those are constants.
    fn derive(&mut self, graph: &Graph, pointer: Id, base: Id, indices: &[u32]) -> Option<()> {
        let (mut part, start) = (self.note_use(base)?, self.indices.len() as u32);
        if part.path.len as usize + indices.len() > DEEPEST_TYPE {
            return None;
        }
        self.indices.extend_from_within(part.path.range());
        for &index in indices {
            let count = graph.part_count(part.ty)?;
            let index = graph.bits(Id(index)).filter(|&index| index < count.into())? as u32;
            part.ty = graph.part(part.ty, index as usize)?;
            self.indices.push(index);
        }
        part.path = Run { start, len: self.indices.len() as u32 - start };
        self.parts[pointer.number() as usize] = Some(part);
        Some(())
    }

    fn note_store(&mut self, part: Part, position: u32) {
        let variable = &mut self.variables[part.variable as usize];
        variable.stores += 1;
        variable.has_partial_store |= part.path.len != 0;
        self.stores.push((position, part));
    }

    fn assign_slots(&mut self, graph: &Graph, facts: &Facts) {
        let is_kernel = facts.target.is_kernel();
        self.all.clear();
        self.written.clear();
        for index in 0..self.variables.len() {
            let Variable { ty, escapes, stores, has_partial_store, .. } = self.variables[index];
            let may_split =
                !escapes && (has_partial_store || stores > 1) && is_aggregate(graph, ty);
            if may_split {
                self.shapes.measure(graph, ty);
            }
            let has_shape = may_split && self.shapes.get(ty).is_some();
            let variable = &mut self.variables[index];
            // Each store would copy all of a large struct or array. `split` takes it apart first.
            variable.escapes |= may_split && !has_shape && (has_partial_store || !is_kernel);
            // Not every OpenCL driver can put an aggregate together again.
            variable.is_split = has_shape && !is_kernel;
            variable.first_slot = self.all.len() as u32;
            let Variable { notes, birth, escapes, is_split, uses, .. } = *variable;
            let mut pending = if escapes || uses == 0 { Vec::new() } else { vec![ty] };
            while let Some(ty) = pending.pop() {
                match self.shapes.get(ty).filter(|_| is_split) {
                    Some(shape) => pending.extend(shape.parts.iter().rev().map(|&(part, _)| part)),
                    None => {
                        let can_join = facts.can_join(graph, ty);
                        self.all.push(Slot { ty, notes, birth, can_join, variable: index as u32 });
                    }
                }
            }
        }
        for &(position, part) in &self.stores {
            if !self.variables[part.variable as usize].escapes {
                let spot = self.locate(part);
                let shape = self.shapes.get(spot.ty).filter(|_| spot.is_split);
                let len = shape.map_or(1, |shape| shape.leaves);
                self.written.push((position, Run { start: spot.slot, len }));
            }
        }
    }

    #[inline]
    pub(super) fn locate(&self, part: Part) -> Spot {
        let Variable { first_slot, ty, is_split, .. } = self.variables[part.variable as usize];
        let mut spot = Spot { slot: first_slot, ty, is_split, inner: part.path };
        while is_split
            && spot.inner.len != 0
            && let Some(shape) = self.shapes.get(spot.ty)
        {
            let (ty, first) = shape.parts[self.indices[spot.inner.start as usize] as usize];
            let inner = Run { start: spot.inner.start + 1, len: spot.inner.len - 1 };
            spot = Spot { slot: spot.slot + first, ty, is_split, inner };
        }
        spot
    }

    pub fn variable_count(&self) -> usize {
        self.variables.len()
    }

    /// Each promoted variable that starts with a value, and that value.
    pub(super) fn initializers(&self) -> Vec<(Part, Id)> {
        let promoted = (0..).zip(&self.variables).filter(|(_, own)| !own.escapes && own.uses != 0);
        let whole = |(variable, own): (u32, &Variable)| {
            Some((Part { variable, ty: own.ty, path: Run::default() }, own.initializer?))
        };
        promoted.filter_map(whole).collect()
    }

    /// The slots that the blocks at these positions write, with repeats.
    pub fn written_in(&self, first: u32, last: u32) -> impl Iterator<Item = u32> {
        let start = self.written.partition_point(|&(position, _)| position < first);
        let within = self.written[start..].iter().take_while(move |&&(own, _)| own <= last);
        within.flat_map(|(_, slots)| slots.start..slots.start + slots.len)
    }
}
