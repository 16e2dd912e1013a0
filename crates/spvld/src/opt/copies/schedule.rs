//! When each variable is used. A *tick* is an operation's number in the order of the function.

use std::ops::Range;

use foldhash::HashMap;
use spvld_grammar::{Id, Op, enums::StorageClass};

use super::super::{
    Facts,
    memory::{Memory, is_plain},
    privates::OwnVariable,
};
use crate::{
    graph::Graph,
    ir::{BlockId, Dominance, Dominators, Effect, Function, View},
};

/// What is done with one variable. The lists are in order.
#[derive(Default)]
pub(super) struct Usage {
    pub variable: Id,
    /// Its access chains, loads and stores.
    pub uses: Vec<Id>,
    pub stores: Vec<Id>,
    pub last_read: u32,
    /// Something else is done with its address.
    pub escapes: bool,
}

/// A block's place.
#[derive(Clone, Copy)]
struct Place {
    first_tick: u32,
    block: BlockId,
    /// The position of the header of the innermost loop around it, which may be its own.
    innermost_loop: Option<u32>,
    /// For a header: the loop around its own, and the position of its merge block.
    outer_loop: Option<u32>,
    end: u32,
}

pub(super) struct Schedule {
    pub usages: Vec<Usage>,
    /// The operations that may write memory other than outputs and the variables whose uses are all known.
    pub other_writes: Vec<Id>,
    /// Those of them that may write a buffer, or show what another invocation has written there.
    pub buffer_writes: Vec<Id>,
    /// For a load of a variable, the first store of its value.
    pub stores_of_loads: HashMap<Id, Id>,
    /// For a variable or a pointer into it, its place in `usages`.
    owners: HashMap<Id, usize>,
    ticks: Vec<u32>,
    /// By position, and one more for the end.
    places: Vec<Place>,
    dominance: Dominance,
}

impl Schedule {
    pub fn new(
        graph: &Graph,
        facts: &Facts,
        function: &Function,
        variables: &[OwnVariable],
    ) -> Self {
        let mut schedule = Self {
            usages: variables
                .iter()
                .map(|own| Usage { variable: own.id, ..Usage::default() })
                .collect(),
            other_writes: Vec::new(),
            buffer_writes: Vec::new(),
            stores_of_loads: HashMap::default(),
            owners: variables.iter().map(|own| own.id).zip(0..).collect(),
            ticks: vec![0; function.bound()],
            places: Vec::new(),
            dominance: Dominators::of(function).numbered(&function.order),
        };
        let (mut tick, mut innermost_loop, mut writes) = (0, None, Vec::new());
        for (position, &block) in (0..).zip(&function.order) {
            while let Some(ended) = innermost_loop
                .map(|own: u32| schedule.places[own as usize])
                .filter(|own| own.end <= position)
            {
                innermost_loop = ended.outer_loop;
            }
            let (outer_loop, end) = (
                innermost_loop,
                function[block].construct.merge().map_or(0, |own| function.position(own)),
            );
            innermost_loop = function.continue_target(block).map(|_| position).or(innermost_loop);
            schedule.places.push(Place {
                first_tick: tick,
                block,
                innermost_loop,
                outer_loop,
                end,
            });
            for id in function.iter(function[block].code) {
                (schedule.ticks[id.number() as usize], tick) = (tick, tick + 1);
                schedule.note(facts, function, id);
                writes.extend(
                    matches!(function[id].form.effect, Effect::Opaque | Effect::LocalStore)
                        .then_some(id),
                );
            }
        }
        let end = Place {
            first_tick: tick,
            block: BlockId::NONE,
            innermost_loop: None,
            outer_loop: None,
            end: 0,
        };
        schedule.places.push(end);
        for &block in &function.order {
            let others =
                function.iter(function[block].phis).chain(function[block].terminator.operation());
            others.flat_map(|id| function.inputs(id)).for_each(|input| schedule.escape(input));
        }
        writes.retain(|&id| {
            let View::Store { pointer, .. } = function.view(id) else {
                return !matches!(
                    function[id].form.op,
                    Op::SetMeshOutputsEXT | Op::EmitVertex | Op::EndPrimitive
                );
            };
            let is_followed =
                schedule.usage_of(pointer).is_some_and(|own| !schedule.usages[own].escapes);
            !is_followed
                && facts.memory(graph, function, function.origin(pointer)) != Memory::Output
        });
        let may_write_buffer = |&id: &Id| match function.view(id) {
            View::Store { pointer, .. } => !matches!(
                graph.pointer_class(function.type_of(graph, pointer)),
                Some(StorageClass::Function | StorageClass::Private | StorageClass::Workgroup)
            ),
            _ => true,
        };
        let buffer_writes = writes.iter().copied().filter(may_write_buffer).collect();
        Self { other_writes: writes, buffer_writes, ..schedule }
    }

    fn note(&mut self, facts: &Facts, function: &Function, id: Id) {
        let (form, view) = (function[id].form, function.view(id));
        let is_followed = match view {
            _ if form.effect == Effect::Describes => return,
            View::AccessChain { .. } => true,
            View::Load { access, .. } | View::Store { access, .. } => is_plain(access),
            _ => false,
        } && !facts.tables.notes.meaning(form.notes).is_special;
        function.inputs(id).skip(is_followed.into()).for_each(|input| self.escape(input));
        let Some(owner) = self.usage_of(function.first_input(id)).filter(|_| is_followed) else {
            return;
        };
        let usage = &mut self.usages[owner];
        usage.uses.push(id);
        match view {
            View::Store { value, .. } => {
                usage.stores.push(id);
                if value.is_local() && matches!(function.view(value), View::Load { .. }) {
                    self.stores_of_loads.entry(value).or_insert(id);
                }
            }
            View::Load { .. } => usage.last_read = self.ticks[id.number() as usize],
            _ => _ = self.owners.insert(id, owner),
        }
    }

    fn escape(&mut self, pointer: Id) {
        if let Some(owner) = self.usage_of(pointer) {
            self.usages[owner].escapes = true;
        }
    }

    pub fn usage_of(&self, pointer: Id) -> Option<usize> {
        self.owners.get(&pointer).copied()
    }

    pub fn tick(&self, id: Id) -> u32 {
        self.ticks[id.number() as usize]
    }

    fn position(&self, tick: u32) -> usize {
        self.places.partition_point(|own| own.first_tick <= tick).saturating_sub(1)
    }

    /// Both are operations of the code.
    pub fn dominates(&self, first: Id, second: Id) -> bool {
        let [upper, lower] =
            [first, second].map(|id| self.places[self.position(self.tick(id))].block);
        self.tick(first) < self.tick(second) && self.dominance.dominates(upper, lower)
    }

    /// The ticks of all that can run between `first` and the operation at tick `last`, which it dominates.
    pub fn window(&self, first: Id, last: u32) -> Range<u32> {
        let (start, mut end) = (self.tick(first), last);
        let mut around = self.places[self.position(last)].innermost_loop;
        while let Some(header) = around
            .filter(|&own| own as usize > self.position(start))
            .map(|own| self.places[own as usize])
        {
            (end, around) = (self.places[header.end as usize].first_tick, header.outer_loop);
        }
        start..end
    }

    /// `operations` are in order.
    pub fn has_any_within(&self, operations: &[Id], window: &Range<u32>) -> bool {
        let first = operations.partition_point(|&id| self.tick(id) < window.start);
        operations.get(first).is_some_and(|&id| self.tick(id) < window.end)
    }

    pub fn blocks_between(&self, first: Id, last: Id) -> usize {
        self.position(self.tick(last)).saturating_sub(self.position(self.tick(first)))
    }

    /// Whether each path from `first` passes `last` just once, or else leaves the function.
    pub fn always_leads_to(&self, function: &Function, first: Id, last: Id) -> bool {
        let [start, end] = [first, last].map(|id| self.position(self.tick(id)));
        let stays_within =
            |target: BlockId| (start + 1..=end).contains(&(function.position(target) as usize));
        self.dominates(first, last)
            && self.places[start].innermost_loop == self.places[end].innermost_loop
            && function.order[start..end]
                .iter()
                .all(|&own| function.successors(own).all(stays_within))
    }
}
