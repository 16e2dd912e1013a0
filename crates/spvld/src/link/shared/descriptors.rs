//! Different resources that two modules put on one binding.

use foldhash::HashMap;
use spvld_grammar::enums::{Decoration, StorageClass};

use super::{
    about_both,
    claims::{Slot, binding},
    unite,
};
use crate::{
    Diagnostic, Problem,
    diagnostic::Log,
    graph::{Graph, Instruction, NodeId},
    link::Job,
    quirks,
};

/// A module may alias one binding on purpose. Another's variable is compared with this many.
const MOST_ALIASES: usize = 64;

pub(super) fn warn_of_clashes(
    graph: &mut Graph,
    variables: &[NodeId],
    job: Job<'_>,
    log: &mut Log,
) {
    // For each binding, the variables of the first unit that has it.
    let mut holders: HashMap<(u32, u32), Vec<NodeId>> = HashMap::default();
    for &variable in variables {
        let Some((set, binding)) = binding(graph, variable) else { continue };
        let firsts = holders.entry((set, binding)).or_default();
        if firsts.first().is_none_or(|&first| graph.unit(first) == graph.unit(variable)) {
            firsts.push(variable);
            continue;
        }
        let is_same = |&first: &NodeId| {
            !are_named_apart(graph, first, variable)
                && unite::plan(graph, first, variable, Slot::Binding { set, binding }).is_some()
        };
        if !firsts.iter().take(MOST_ALIASES).any(is_same) {
            let [a, b] = [firsts[0], variable].map(|node| graph.quoted_label(node));
            let message =
                format!("{a} and {b} are different resources on set {set}, binding {binding}");
            let warning = about_both(
                Diagnostic::warning(Problem::SharedState, message),
                graph,
                job,
                [firsts[0], variable],
            );
            log.report(
                warning.with_help(
                    "give them explicit bindings; a compiler numbers each module's from 0",
                ),
            );
        }
    }
}

/// Two resources of one type can be told apart only by name: that of the variable or of its block.
fn are_named_apart(graph: &Graph, a: NodeId, b: NodeId) -> bool {
    let block = |node| {
        graph.name(graph.declared_block(node)).filter(|name| !quirks::is_made_up_block_name(name))
    };
    let pairs = [graph.name(a).zip(graph.name(b)), block(a).zip(block(b))];
    pairs.iter().flatten().count() > 0 && pairs.iter().flatten().all(|(a, b)| a != b)
}

/// The two are one buffer's memory, which a driver may otherwise assume that they are not.
pub(super) fn mark_aliased(graph: &mut Graph, variables: [NodeId; 2]) {
    let is_buffer = |&variable: &NodeId| {
        let block = graph.element_type(graph.data_type(variable));
        graph.storage_class(variable) == StorageClass::StorageBuffer
            || graph.has_decoration(block, Decoration::BufferBlock)
    };
    if variables.iter().all(is_buffer) {
        for variable in variables {
            graph.edit(variable, |draft| {
                draft.notes.retain(|note| {
                    !note.is_decoration(Decoration::Restrict)
                        && !note.is_decoration(Decoration::Aliased)
                });
                draft.notes.push(Instruction::decorate(Decoration::Aliased));
            });
        }
    }
}
