//! Does away with copies of structs and arrays that stay in memory because a value indexes them.
//!
//! ```text
//! copy = lights;  .. copy[i] ..                 .. lights[i] ..       if `lights` cannot have changed
//! copy = w;  copy[i] += 1;  w = copy;           w[i] += 1;            if nothing else uses `w` meanwhile
//! ```
//!
//! The second is what inlining leaves of an `inout` parameter.

mod schedule;
mod sources;

use foldhash::{HashMap, HashSet};
use spvld_grammar::{Id, enums::StorageClass};

use self::{
    schedule::{Schedule, Usage},
    sources::Source,
};
use super::{Facts, memory::Memory, privates, retype, sroa::shapes::is_aggregate};
use crate::{
    graph::{Graph, NodeId},
    ir::{Effect, Function, Unfit, View},
};

/// Each load of a struct or an array from memory of another layout needs a conversion.
const MOST_CONVERSIONS: usize = 16;
/// The search may take so many steps for each operation.
const STEPS_FOR_EACH_OPERATION: usize = 32;

/// A variable that gives way to other memory.
struct Replacement {
    variable: Id,
    source: Source,
    /// The pointer to that memory is made before this operation.
    first_use: Id,
    needless_stores: Vec<Id>,
}

struct Finder<'a> {
    graph: &'a Graph,
    facts: &'a Facts,
    function: &'a Function,
    schedule: Schedule,
    steps_left: usize,
}

pub(super) fn run(
    graph: &mut Graph,
    facts: &Facts,
    source: &Function,
    privates: &[NodeId],
) -> Result<Option<Function>, Unfit> {
    let mut variables = privates::own_variables(graph, facts, source, privates);
    variables.retain(|own| is_aggregate(graph, own.ty));
    if variables.is_empty() || facts.target.is_kernel() {
        return Ok(None);
    }
    let schedule = Schedule::new(graph, facts, source, &variables);
    let steps_left = STEPS_FOR_EACH_OPERATION * source.bound();
    let mut finder = Finder { graph, facts, function: source, schedule, steps_left };
    // Later copies come first, so that their reads count among those of the copy that they were made from.
    let mut order: Vec<usize> = (0..variables.len()).collect();
    order.sort_by_key(|&own| {
        std::cmp::Reverse(
            finder.schedule.usages[own].uses.first().map(|&id| finder.schedule.tick(id)),
        )
    });
    let mut found: Vec<Replacement> =
        order.iter().filter_map(|&own| finder.read_only_copy(own)).collect();
    // The second kind moves writes, which the first has not counted on.
    if found.is_empty() {
        found = order.iter().filter_map(|&own| finder.copy_written_back(own)).collect();
    }
    if found.is_empty() {
        return Ok(None);
    }
    let mut function = source.clone();
    replace(graph, &mut function, &found);
    retype::run(graph, facts, &mut function).map(|_| Some(function))
}

fn replace(graph: &mut Graph, function: &mut Function, found: &[Replacement]) {
    let by_first_use: HashMap<Id, &Replacement> =
        found.iter().map(|own| (own.first_use, own)).collect();
    let mut pointers: HashMap<Id, Id> =
        found.iter().map(|own| (own.variable, own.variable)).collect();
    let needless: HashSet<Id> =
        found.iter().flat_map(|own| &own.needless_stores).copied().collect();
    function.edit_code(|inserter, id| {
        if let Some(own) = by_first_use.get(&id) {
            pointers.insert(own.variable, own.source.pointer(graph, inserter));
        }
        let function = &mut *inserter.function;
        let describes = function[id].form.effect == Effect::Describes
            && function.inputs(id).any(|own| pointers.contains_key(&own));
        if describes || needless.contains(&id) {
            function.remove(id);
        }
    });
    function.replace_uses(|id| pointers.get(&id).copied().unwrap_or(id));
    function.variables.retain(|local| !pointers.contains_key(&local.id));
}

impl Finder<'_> {
    /// The value that the first use of a variable stores in all of it, if that dominates its other uses.
    fn first_value(&self, usage: &Usage) -> Option<(Id, Id)> {
        let (&first, others) = usage.uses.split_first().filter(|_| !usage.escapes)?;
        let View::Store { pointer, value, .. } = self.function.view(first) else { return None };
        let dominates = || others.iter().all(|&own| self.schedule.dominates(first, own));
        (pointer == usage.variable && dominates()).then_some((first, value))
    }

    fn read_only_copy(&mut self, copy: usize) -> Option<Replacement> {
        let (graph, function, usage) = (self.graph, self.function, &self.schedule.usages[copy]);
        let (store, value) = self.first_value(usage).filter(|_| usage.stores.len() == 1)?;
        let source = Source::of(graph, function, &self.schedule, value, &mut self.steps_left)?;
        let window = self.schedule.window(source.first_load, usage.last_read);
        let origin = function.origin(source.base);
        let original =
            self.schedule.usage_of(origin).filter(|&own| !self.schedule.usages[own].escapes);
        let class = graph.pointer_class(function.type_of(graph, origin));
        let writes = match (self.facts.memory(graph, function, origin), original) {
            // Vulkan lets only a uniform value index these, which may be why they were copied.
            _ if class == Some(StorageClass::PushConstant) => return None,
            (Memory::ReadOnly, _) => &[][..],
            (_, Some(original)) if original != copy => &self.schedule.usages[original].stores,
            // Under a pointer that says `Function`, an HLSL front end may store to a buffer.
            (Memory::Buffer, None) if self.function.parameters.is_empty() => {
                &self.schedule.buffer_writes
            }
            (Memory::Own | Memory::Buffer, None) => &self.schedule.other_writes,
            (Memory::Shared, None) if class == Some(StorageClass::TaskPayloadWorkgroupEXT) => {
                &self.schedule.other_writes
            }
            _ => return None,
        };
        let is_whole_load = |&&id: &&Id| {
            matches!(function.view(id), View::Load { .. })
                && is_aggregate(graph, function[id].form.ty)
        };
        let is_dear = source.ty != function.type_of(graph, value)
            && usage.uses.iter().filter(is_whole_load).count() > MOST_CONVERSIONS;
        if is_dear || self.schedule.has_any_within(writes, &window) {
            return None;
        }
        let (variable, last_read) = (usage.variable, usage.last_read);
        if let Some(original) = original.map(|own| &mut self.schedule.usages[own]) {
            original.last_read = original.last_read.max(last_read);
        }
        Some(Replacement { variable, source, first_use: store, needless_stores: vec![store] })
    }

    fn copy_written_back(&mut self, copy: usize) -> Option<Replacement> {
        let (graph, function, schedule) = (self.graph, self.function, &self.schedule);
        let usage = &schedule.usages[copy];
        let ((first, value), &last) = (self.first_value(usage)?, usage.uses.last()?);
        let &back = schedule
            .stores_of_loads
            .get(&last)
            .filter(|_| function.first_input(last) == usage.variable)?;
        let target = function.first_input(back);
        let original = &schedule.usages
            [schedule.usage_of(function.origin(target)).filter(|&own| own != copy)?];
        let is_made_before = target == original.variable || schedule.dominates(target, first);
        let window = schedule.tick(first)..schedule.tick(back);
        let steps = schedule.blocks_between(first, back);
        self.steps_left = self.steps_left.checked_sub(steps)?;
        if original.escapes
            || !is_made_before
            || schedule.has_any_within(&original.uses, &window)
            || !schedule.always_leads_to(function, first, back)
        {
            return None;
        }
        let is_unchanged = |load: Id| {
            matches!(function.view(load), View::Load { pointer, .. } if pointer == target)
                && !schedule
                    .has_any_within(&original.stores, &schedule.window(load, schedule.tick(first)))
        };
        let is_copy_in = value.is_local() && is_unchanged(value);
        let needless_stores = [back].into_iter().chain(is_copy_in.then_some(first)).collect();
        let source = Source::at(graph, function, target, first)?;
        let variable = usage.variable;
        // The copy is gone, so it cannot be the original of an earlier one.
        self.schedule.usages[copy].escapes = true;
        Some(Replacement { variable, source, first_use: first, needless_stores })
    }
}
