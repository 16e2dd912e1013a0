//! Keeps a variable in memory where its phis would outweigh it.
//!
//! A store needs a phi where each construct around it ends, with one value for each edge there. If each
//! of 500 cases of a switch sets a variable of its own, that is 500 phis of 501 values.

use super::{Facts, Slots};
use crate::{
    graph::Graph,
    ir::{BlockId, Dominators, Function, View},
};

/// All is well while a function's phis have at most so many values, and so many more for each operation.
const VALUES_AT_LEAST: usize = 4096;
const VALUES_FOR_EACH_OPERATION: usize = 4;
/// Beyond that, a variable's phis may have so many values, and so many more for each use of it.
const VALUES_FOR_EACH_VARIABLE: usize = 32;
const VALUES_FOR_EACH_USE: usize = 16;
/// A kernel has no constructs, so there each later block with more edges than this counts.
const WIDE_JOIN: usize = 8;

impl Slots {
    pub(super) fn keep_heavy_in_memory(
        &mut self,
        graph: &Graph,
        facts: &Facts,
        function: &Function,
    ) {
        let bearable = VALUES_AT_LEAST + VALUES_FOR_EACH_OPERATION * function.bound();
        if self.all.len() * function.edges.len() <= bearable {
            return;
        }
        let mut weights = self.weigh(function, facts.target.is_kernel(), bearable);
        if weights.iter().sum::<usize>() <= bearable {
            return;
        }
        self.delay_births(function);
        weights = self.weigh(function, facts.target.is_kernel(), bearable);
        for (index, weight) in weights.iter().enumerate() {
            let is_heavy = *weight > self.most_weight(index);
            let own = &mut self.variables[index];
            own.escapes |= is_heavy && !facts.contents.of(graph, own.ty).has_resource();
        }
        // Slots keep their numbers, so they are given out again.
        if self.variables.iter().zip(&weights).any(|(own, &weight)| own.escapes && weight != 0) {
            self.assign_slots(graph, facts);
        }
    }

    fn most_weight(&self, variable: usize) -> usize {
        VALUES_FOR_EACH_VARIABLE + VALUES_FOR_EACH_USE * self.variables[variable].uses as usize
    }

    /// For each variable, how many values its phis may come to. Once all have more than is `bearable`,
    /// each is counted only until it is too heavy.
    fn weigh(&self, function: &Function, is_kernel: bool, bearable: usize) -> Vec<usize> {
        let slots_of = |&(position, run): &(u32, crate::ir::Run)| {
            run.range().map(move |slot| (slot, position))
        };
        let mut writes: Vec<(usize, u32)> = self.written.iter().flat_map(slots_of).collect();
        writes.sort_unstable();
        let (mut weights, mut total) = (vec![0; self.variables.len()], 0);
        if is_kernel {
            let mut later = vec![0; function.order.len() + 1];
            for (position, &block) in function.order.iter().enumerate().rev() {
                let edges = function.preds(block).len();
                later[position] = later[position + 1] + if edges > WIDE_JOIN { edges } else { 0 };
            }
            for own in writes.chunk_by(|a, b| a.0 == b.0) {
                // The first store mostly comes before all others, and so needs no phi.
                let is_initialised =
                    self.variables[self.all[own[0].0].variable as usize].initializer.is_some();
                let first = own.get(usize::from(!is_initialised));
                weights[self.all[own[0].0].variable as usize] +=
                    first.map_or(0, |own| later[own.1 as usize]);
            }
            return weights;
        }
        // For each header, the last slot that has paid for its construct.
        let mut last_slots = vec![usize::MAX; function.blocks.len()];
        for (slot, position) in writes {
            let (variable, birth) = (self.all[slot].variable as usize, self.all[slot].birth);
            let mut header = function[function.order[position as usize]].nesting.parent;
            while header != BlockId::NONE
                && function.position(header) >= birth
                && (total <= bearable || weights[variable] <= self.most_weight(variable))
                && std::mem::replace(&mut last_slots[header.index()], slot) != slot
            {
                let joins = function[header]
                    .construct
                    .merge()
                    .into_iter()
                    .chain(function.continue_target(header));
                let edges: usize = joins.map(|join| function.preds(join).len().max(1)).sum();
                (weights[variable], total) = (weights[variable] + edges, total + edges);
                header = function[header].nesting.parent;
            }
        }
        weights
    }

    /// A variable whose first use stores all of it, and dominates the others, needs no phi before that.
    fn delay_births(&mut self, function: &Function) {
        let dominance = Dominators::of(function).numbered(&function.order);
        let mut births: Vec<Option<BlockId>> = vec![None; self.variables.len()];
        for &block in &function.order {
            for id in function.iter(function[block].code) {
                for part in function.inputs(id).filter_map(|input| self.part(input)) {
                    let is_whole_store =
                        part.path.len == 0 && matches!(function.view(id), View::Store { .. });
                    let birth = &mut births[part.variable as usize];
                    *birth = Some(match *birth {
                        None if is_whole_store => block,
                        Some(first) if dominance.dominates(first, block) => first,
                        _ => function.order[0],
                    });
                }
            }
        }
        for (own, birth) in self.variables.iter_mut().zip(births) {
            own.birth = own.birth.max(birth.map_or(0, |block| function.position(block)));
        }
        self.all
            .iter_mut()
            .for_each(|slot| slot.birth = self.variables[slot.variable as usize].birth);
    }
}
