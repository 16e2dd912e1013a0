//! Runs a loop on its constants, to learn which way its tests go in each round.

use spvld_grammar::Id;

use super::Facts;
use crate::{
    graph::Graph,
    ir::{BlockId, Function},
};

/// How many operations are followed in one round, and how far back from the value that is asked for.
const MOST_VALUES: usize = 96;
const MOST_STEPS: usize = 12;

/// One round of a structured loop.
pub(super) struct Round {
    header: BlockId,
    /// The values that have been asked for, and the header's phis. Each has its constant, if it is one.
    values: Vec<(Id, Option<Id>)>,
}

impl Round {
    pub fn first(function: &Function, header: BlockId) -> Self {
        let constant = |phi| {
            Some((phi, Some(function.first_input(phi))))
                .filter(|_| !function.first_input(phi).is_local())
        };
        let phis = function.iter(function[header].phis).filter_map(constant);
        Self { header, values: phis.take(MOST_VALUES / 2).collect() }
    }

    pub fn next(&mut self, graph: &mut Graph, facts: &Facts, function: &Function) -> Self {
        let mut values = Vec::new();
        for phi in function.iter(function[self.header].phis) {
            if let (true, &[_, back]) = (self.knows(phi), function.operands(phi)) {
                values.extend(
                    self.constant(graph, facts, function, Id(back)).map(|own| (phi, Some(own))),
                );
            }
        }
        Self { header: self.header, values }
    }

    /// Whether `value` has been found to be a constant.
    pub fn knows(&self, value: Id) -> bool {
        self.values.iter().any(|&(own, constant)| own == value && constant.is_some())
    }

    /// The constant that `value` is in this round.
    pub fn constant(
        &mut self,
        graph: &mut Graph,
        facts: &Facts,
        function: &Function,
        value: Id,
    ) -> Option<Id> {
        self.evaluate(graph, facts, function, value, MOST_STEPS)
    }

    fn evaluate(
        &mut self,
        graph: &mut Graph,
        facts: &Facts,
        function: &Function,
        value: Id,
        steps: usize,
    ) -> Option<Id> {
        if !value.is_local() {
            return Some(value);
        }
        if let Some(&(_, known)) = self.values.iter().find(|(own, _)| *own == value) {
            return known;
        }
        let form = function[value].form;
        let meaning = facts.tables.notes.meaning(form.notes);
        if !form.effect.is_repeatable()
            || meaning.is_special
            || meaning.is_precise
            || self.values.len() >= MOST_VALUES
        {
            return None;
        }
        let operand = |(index, &word): (usize, &u32)| match form.ids.has(index) {
            true => Some(self.evaluate(graph, facts, function, Id(word), steps.checked_sub(1)?)?.0),
            false => Some(word),
        };
        let operands: Option<Vec<u32>> =
            function.operands(value).iter().enumerate().map(operand).collect();
        let constant =
            operands.and_then(|own| facts.folder.fold(graph, form.op, form.ty, &own)).map(Id::from);
        self.values.push((value, constant));
        constant
    }
}
