//! Loads only the used parts of a large struct or array.
//!
//! HLSL that returns a constant buffer's struct from a function loads all of it, to take one member.
//! A driver then has to find for itself that the other kilobytes are dead.

use spvld_grammar::{Id, Op};

use super::{Facts, Goal, memory::Memory};
use crate::{
    graph::Graph,
    ir::{Form, Function, UseCounts, View},
};

/// A load of fewer scalars and vectors stays whole.
const FEWEST_LEAVES: u32 = 32;

pub(super) fn run(graph: &mut Graph, facts: &Facts, source: &Function) -> Option<Function> {
    let is_large = |&id: &Id| {
        let View::Load { pointer, access: [] } = source.view(id) else { return false };
        facts.contents.of(graph, source[id].form.ty).leaves >= FEWEST_LEAVES
            && facts.memory(graph, source, source.origin(pointer)) == Memory::ReadOnly
    };
    if facts.goal == Goal::LeastChange {
        return None;
    }
    let mut loads = Vec::new();
    source
        .code()
        .filter(|&id| source[id].form.op == Op::Load)
        .filter(is_large)
        .for_each(|id| loads.push(id));
    let mut extracts = extracts_of(source, &loads);
    extracts.retain(|(load, users)| {
        let leaves = |id: Id| facts.contents.of(graph, source[id].form.ty).leaves as usize;
        2 * users.iter().map(|&id| leaves(id)).sum::<usize>() <= leaves(*load)
    });
    if extracts.is_empty() {
        return None;
    }
    // Nothing changes the memory, so each part is loaded where it is used.
    let mut pointers = vec![None; source.bound()];
    for (load, users) in extracts {
        users.iter().for_each(|id| pointers[id.number() as usize] = Some(source.first_input(load)));
    }
    let mut function = source.clone();
    function.edit_code(|inserter, id| {
        if let Some(pointer) = pointers[id.number() as usize] {
            let Form { ty, notes, .. } = source[id].form;
            let indices = indices(graph, source, id);
            let part = inserter.chain(graph, ty, pointer, &indices);
            inserter.function.redefine(id, Form { notes, ..Form::load(ty) }, &[part.0]);
        }
    });
    super::retype::run(graph, facts, &mut function).ok().map(|_| function)
}

/// Those of `loads` that only extracts use, each with these.
pub(super) fn extracts_of(function: &Function, loads: &[Id]) -> Vec<(Id, Vec<Id>)> {
    if loads.is_empty() {
        return Vec::new();
    }
    let mut found: Vec<(Id, Vec<Id>)> = loads.iter().map(|&load| (load, Vec::new())).collect();
    let mut rows = vec![usize::MAX; function.bound()];
    loads.iter().enumerate().for_each(|(row, load)| rows[load.number() as usize] = row);
    for id in function.code() {
        if let View::Extract { composite, .. } = function.view(id)
            && composite.is_local()
            && let Some((_, users)) = found.get_mut(rows[composite.number() as usize])
        {
            users.push(id);
        }
    }
    let uses = UseCounts::of(function);
    found.retain(|(load, users)| uses.get(*load) as usize == users.len());
    found
}

/// The path of an extract, as the indices of an access chain.
pub(super) fn indices(graph: &mut Graph, function: &Function, extract: Id) -> Vec<u32> {
    function.operands(extract)[1..].iter().map(|&index| graph.index_constant(index).0).collect()
}
