//! Finds the stage variables of an entry point that take some of the same locations.

use foldhash::HashMap;
use spvld_grammar::{
    Op,
    enums::{Decoration, StorageClass},
};

use crate::{
    graph::{DEEPEST_TYPE, Graph, NodeId},
    link::usage::arrayed::{has_anywhere, is_arrayed},
};

/// More than any device has.
const MOST_LOCATIONS: u64 = 4096;

/// Each pair in input order.
pub(super) fn overlaps(graph: &Graph, entry: NodeId, variables: &[NodeId]) -> Vec<[NodeId; 2]> {
    // For each space of locations and each component: where each variable starts and ends.
    let mut spans = Vec::new();
    for (position, &variable) in variables.iter().enumerate() {
        let class = graph.storage_class(variable);
        let has = |decoration| has_anywhere(graph, variable, decoration);
        let is_stage_variable =
            graph.is_canon(variable) && matches!(class, StorageClass::Input | StorageClass::Output);
        // Arrays over views take no locations either, and may stand at any depth.
        if !is_stage_variable || has(Decoration::PerViewNV) {
            continue;
        }
        let mut ty = graph.data_type(variable);
        if is_arrayed(graph, graph.entry_model(entry), variable) {
            ty = graph.resolve(graph.first(ty).word(2));
        }
        let index = graph.decoration_value(variable, Decoration::Index).unwrap_or(0);
        let (space, mut steps_left) = ((class, has(Decoration::Patch), index), MOST_LOCATIONS);
        for Part { ty, location, component } in parts(graph, variable, ty) {
            let start = u64::from(location);
            let end = start + locations(graph, ty, 0, &mut steps_left);
            let count = components(graph, graph.element_type(ty));
            let taken = component..component.saturating_add(count).min(4);
            spans.extend(taken.map(|component| (space, component, start, end, position)));
        }
    }
    spans.sort_unstable();
    let mut found = Vec::new();
    for row in spans.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        let mut furthest = row[0];
        for &span in &row[1..] {
            if span.2 < furthest.3 && span.4 != furthest.4 {
                found
                    .push([span.4.min(furthest.4), span.4.max(furthest.4)].map(|at| variables[at]));
            }
            furthest = if span.3 > furthest.3 { span } else { furthest };
        }
    }
    found
}

struct Part {
    ty: NodeId,
    location: u32,
    component: u32,
}

/// The whole variable, or else the members of its block, if they have the locations.
fn parts(graph: &Graph, variable: NodeId, ty: NodeId) -> Vec<Part> {
    if let Some(location) = graph.decoration_value(variable, Decoration::Location) {
        let component = graph.decoration_value(variable, Decoration::Component).unwrap_or(0);
        return vec![Part { ty, location, component }];
    }
    let of_members = |wanted| {
        let notes = graph.notes(ty).filter(|note| note.decorates_member());
        notes
            .filter(move |note| note.decoration() == Some(wanted))
            .map(|note| (note.word(2), note.word(4)))
    };
    let components: HashMap<u32, u32> = of_members(Decoration::Component).collect();
    let part = |(member, location): (u32, u32)| Part {
        ty: graph.resolve(graph.first(ty).word((member as usize).saturating_add(2))),
        location,
        component: components.get(&member).copied().unwrap_or(0),
    };
    of_members(Decoration::Location).take(MOST_LOCATIONS as usize).map(part).collect()
}

fn components(graph: &Graph, ty: NodeId) -> u32 {
    let words = graph.first(graph.scalar_type(ty)).word(2).div_ceil(32);
    match graph.op(ty) {
        Op::TypeInt | Op::TypeFloat => words,
        Op::TypeVector => words.saturating_mul(graph.first(ty).word(3)),
        _ => 4,
    }
}

fn locations(graph: &Graph, ty: NodeId, depth: usize, steps_left: &mut u64) -> u64 {
    if depth > DEEPEST_TYPE || *steps_left == 0 {
        return 1;
    }
    *steps_left -= 1;
    let inst = graph.first(ty);
    let mut of = |ty| locations(graph, ty, depth + 1, steps_left);
    let count = match inst.op() {
        Op::TypeArray => of(graph.resolve(inst.word(2)))
            .saturating_mul(graph.integer(graph.resolve(inst.word(3))).unwrap_or(1)),
        Op::TypeMatrix => of(graph.resolve(inst.word(2))) * u64::from(inst.word(3)),
        Op::TypeStruct => inst
            .rest(2)
            .iter()
            .take(MOST_LOCATIONS as usize)
            .map(|&member| of(graph.resolve(member)))
            .sum(),
        _ => components(graph, ty).div_ceil(4).into(),
    };
    count.min(MOST_LOCATIONS)
}
