//! Removes the phis and selections of resources that have only one to choose from.
//!
//! Two branches may each load the same texture, and a loop may carry a struct whose texture never
//! changes. A choice between two resources stays, and is reported once nothing more can be done.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{Id, Op, enums::StorageClass};

use super::Facts;
use crate::{
    graph::Graph,
    ir::{BlockId, Dominators, Form, Function, Inserter, View},
};

/// How many operations are followed back from one choice.
const MOST_STEPS: usize = 256;

/// How a resource is got from its variable.
#[derive(Clone)]
struct Recipe {
    /// The variable, and then the indices of an access chain.
    operands: Vec<u32>,
    chain: Option<Form>,
    load: Option<Form>,
}

pub(super) fn resolve(graph: &Graph, facts: &Facts, function: &mut Function) -> bool {
    let is_choice = |&id: &Id| {
        matches!(function[id].form.op, Op::Phi | Op::Select)
            && facts.contents.of(graph, function[id].form.ty).has_resource()
    };
    let choices =
        function.order.iter().flat_map(|&block| function.operations_in(block)).filter(is_choice);
    let mut found: Vec<(Id, Recipe)> =
        choices.filter_map(|id| Some((id, only_recipe(graph, function, id)?))).collect();
    if found.is_empty() {
        return false;
    }
    // A loop's header has no code, and the block before it does as well.
    let place = |function: &Function, id: Id| match function[id].block {
        header if function.continue_target(header).is_some() => (function.preds(header)[0], true),
        block => (block, false),
    };
    let dominance = Dominators::of(function).numbered(&function.order);
    found.retain(|(id, recipe)| {
        let (block, is_at_end) = place(function, *id);
        let is_there =
            |own: BlockId| dominance.dominates(own, block) && (is_at_end || own != block);
        recipe
            .operands
            .iter()
            .map(|&own| Id(own))
            .all(|own| !own.is_local() || is_there(function[own].block))
    });
    let mut replacements = HashMap::default();
    for (id, recipe) in found {
        let value = match place(function, id) {
            (block, true) => function.at_end(block, |inserter| recipe.follow(inserter)),
            (block, false) => function.at_start(block, |inserter| recipe.follow(inserter)),
        };
        replacements.insert(id, value);
    }
    function.replace_uses(|id| replacements.get(&id).copied().unwrap_or(id));
    !replacements.is_empty()
}

/// The recipe that all defined values of a choice have, if they have one.
fn only_recipe(graph: &Graph, function: &Function, choice: Id) -> Option<Recipe> {
    let (mut pending, mut seen, mut only) = (vec![choice], HashSet::default(), None::<Recipe>);
    while let Some(value) = pending.pop() {
        if graph.is_undefined(value) || !seen.insert(value) {
            continue;
        }
        match value.is_local().then(|| function[value].form.op) {
            _ if seen.len() > MOST_STEPS => return None,
            Some(Op::Phi | Op::CopyObject) => pending.extend(function.inputs(value)),
            Some(Op::Select) => pending.extend(function.inputs(value).skip(1)),
            _ => {
                let own = Recipe::of(graph, function, value)?;
                if only.get_or_insert_with(|| own.clone()).operands != own.operands {
                    return None;
                }
            }
        }
    }
    only
}

impl Recipe {
    fn of(graph: &Graph, function: &Function, mut value: Id) -> Option<Self> {
        let (mut load, mut chain, mut operands) = (None, None, vec![value.0]);
        if value.is_local()
            && let View::Load { pointer, access: [] } = function.view(value)
        {
            (load, value, operands) = (Some(function[value].form), pointer, vec![pointer.0]);
        }
        if value.is_local()
            && let View::AccessChain { base, .. } = function.view(value)
        {
            (chain, operands, value) =
                (Some(function[value].form), function.operands(value).to_vec(), base);
        }
        let class = graph.pointer_class(function.type_of(graph, value));
        let is_constant = load.is_none() || class == Some(StorageClass::UniformConstant);
        (!value.is_local() && is_constant).then_some(Self { operands, chain, load })
    }

    fn follow(&self, inserter: &mut Inserter<'_>) -> Id {
        let pointer =
            self.chain.map_or(Id(self.operands[0]), |form| inserter.add(form, &self.operands));
        self.load.map_or(pointer, |form| inserter.add(form, &[pointer.0]))
    }
}
