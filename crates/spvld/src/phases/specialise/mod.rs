//! `--spec` and `--freeze-specs`: puts constants in the place of specialization constants. Array
//! lengths and workgroup sizes name those, and so follow.

mod catalogue;
mod checks;
mod equal_types;
mod values;

use foldhash::HashSet;
use spvld_grammar::{Op, enums::Decoration};

pub(crate) use self::catalogue::Catalogue;
use crate::{
    analysis::liveness,
    constants::specialisation::{Specialisation, is_specializable},
    diagnostic::Log,
    format::object::AtomKind,
    graph::{Graph, NodeId},
    job::{Job, program::Program},
};

/// Replaces each live specialization constant whose value is known.
pub(crate) fn fix(
    graph: &mut Graph,
    program: &Program,
    job: Job<'_>,
    constants: &mut Specialisation,
    log: &mut Log,
) {
    let mut is_live = liveness::mark_live(graph, &liveness::roots(graph, program));
    let open: Vec<NodeId> = graph
        .of_kind(AtomKind::Constant)
        .filter(|&node| is_live[node] && is_specializable(graph, node))
        .collect();
    let values: Vec<NodeId> = open.iter().map(|&node| constants.value(graph, node)).collect();
    let mut fixed = HashSet::default();
    for (node, value) in open.into_iter().zip(values).filter(|(node, value)| node != value) {
        fixed.insert(node);
        if graph.built_in(node).is_none() {
            graph.forward(node, value);
            continue;
        }
        let code = graph.draft(value).code;
        graph.edit(node, |draft| {
            draft.code = code;
            draft
                .notes
                .retain(|note| !note.is_decoration(Decoration::SpecId) && note.op() != Op::Nop);
        });
    }
    if !fixed.is_empty() {
        is_live.grow(graph, false);
        checks::check(graph, job, &is_live, &fixed, log);
        let types = graph.select(|node| is_live[node] && graph.kind(node) == AtomKind::Type);
        equal_types::merge(graph, &types, &fixed);
    }
}
