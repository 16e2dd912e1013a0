//! Different resources that two modules put on one binding.

use foldhash::HashMap;
use spvld_grammar::{Op, enums::Decoration};

use super::{about_both, claims::Seat, unite};
use crate::{
    Diagnostic, Problem,
    analysis::{
        interface::{Declared, ResourceKind},
        job::Job,
    },
    diagnostic::Log,
    graph::{Graph, Instruction, NodeId},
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
        let Some((set, binding)) = Declared::of(graph, variable).descriptor() else { continue };
        let firsts = holders.entry((set, binding)).or_default();
        if firsts.first().is_none_or(|&first| graph.unit(first) == graph.unit(variable)) {
            firsts.push(variable);
            continue;
        }
        let is_same = |&first: &NodeId| {
            !are_named_apart(graph, first, variable)
                && (differ_only_in_depth(graph, [first, variable])
                    || unite::plan(graph, first, variable, Seat::Binding { set, binding })
                        .is_some())
        };
        if !firsts.iter().take(MOST_ALIASES).any(is_same) {
            let pair = [firsts[0], variable];
            log.report(about_both(clash(graph, pair, set, binding), graph, job, pair));
        }
    }
}

fn clash(graph: &Graph, pair: [NodeId; 2], set: u32, binding: u32) -> Diagnostic {
    let [a, b] = pair.map(|node| graph.quoted_label(node));
    let (what, help) = if a == b && graph.label(pair[0]).is_some() {
        (format!("{a} has two types or layouts"), "declare it alike in both, as from one header")
    } else {
        let help = "give them explicit bindings; a compiler numbers each module's from 0";
        (format!("{a} and {b} are different resources"), help)
    };
    let message = format!("{what} on set {set}, binding {binding}");
    Diagnostic::warning(Problem::SharedState, message).with_help(help)
}

/// The two variables then stay, and name one descriptor.
fn differ_only_in_depth(graph: &Graph, variables: [NodeId; 2]) -> bool {
    let [a, b] = variables.map(|variable| {
        let mut image = graph.canonical(graph.first(graph.data_type(variable)));
        image.set(quirks::hlsl::OPEN_IMAGE_OPERAND, 0_u32);
        image
    });
    a.op() == Op::TypeImage && a == b
}

/// Two resources of one type can be told apart only by name: that of the variable or of its block.
fn are_named_apart(graph: &Graph, a: NodeId, b: NodeId) -> bool {
    let block = |node| {
        graph
            .name(graph.declared_block(node))
            .filter(|name| !quirks::hlsl::is_made_up_block_name(name))
    };
    let pairs = [graph.name(a).zip(graph.name(b)), block(a).zip(block(b))];
    pairs.iter().flatten().count() > 0 && pairs.iter().flatten().all(|(a, b)| a != b)
}

/// The two are one buffer's or image's memory, which a driver may otherwise assume that they are not.
pub(super) fn mark_aliased(graph: &mut Graph, variables: [NodeId; 2]) {
    let is_writable = |&variable: &NodeId| {
        let resource = Declared::of(graph, variable).resource(graph);
        matches!(resource, Some(ResourceKind::StorageBuffer | ResourceKind::StorageImage))
    };
    if variables.iter().all(is_writable) {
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
