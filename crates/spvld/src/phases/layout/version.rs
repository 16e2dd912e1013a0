//! The Khronos translator writes SPIR-V 1.6 as soon as a unit has non-semantic debug information, and
//! few OpenCL drivers take that version. Once the information is stripped, the reason is gone.

use foldhash::HashSet;
use spvld_grammar::{Item, Kind, Version, enums::Capability};

use super::Layout;
use crate::{
    format::object::AtomKind,
    graph::{Graph, NodeId, UnitId},
    job::units::Units,
};

/// The rules for kernels are the same from here on, but for what these capabilities allow.
const LOWEST: Version = Version::V1_4;
const WIDENED_LATER: [Capability; 2] = [Capability::GroupNonUniformBallot, Capability::ImageBasic];

pub(super) fn without_debug_info(graph: &Graph, layout: &Layout, units: &Units) -> Version {
    let is_non_semantic = |&set: &NodeId| graph.first(set).text().starts_with("NonSemantic.");
    let imports = graph
        .ids()
        .filter(|&node| graph.kind(node) == AtomKind::ExtImport && is_non_semantic(&node));
    let raised: HashSet<UnitId> = imports.map(|set| graph.unit(set)).collect();
    let needs_later = |capability: &Capability| {
        let first = Kind::Capability.enumerant(capability.0).and_then(Item::version);
        first.is_some_and(|first| first > LOWEST) || WIDENED_LATER.contains(capability)
    };
    if raised.is_empty()
        || layout.sets.iter().any(is_non_semantic)
        || layout.capabilities.iter().any(needs_later)
    {
        return layout.target.version;
    }
    let needed = |unit| match units[unit].summary.version {
        Version::V1_6 if raised.contains(&unit) => LOWEST,
        own => own,
    };
    layout.preambles.iter().map(|&one| needed(graph.unit(one))).fold(LOWEST, Version::max)
}
