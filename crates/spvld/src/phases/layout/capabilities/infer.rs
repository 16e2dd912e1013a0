//! Adds what the builder's code needs, and what the modes and outputs that a link has added need.
//!
//! Where the grammar offers several capabilities, one that is there already serves. Otherwise the
//! first is taken that suits a kernel or a shader, preferring core to `KHR` to `EXT` to a vendor's.

use spvld_grammar::{Item, Kind, Version, enums::Capability as C};

use super::{Declarations, Layout, droppable::NON_SEMANTIC_INFO, prose::Prose, with_implied};
use crate::{
    analysis::needs::Needs,
    graph::Graph,
    job::{Job, units::Totals},
};

pub(super) fn add_missing(
    graph: &Graph,
    layout: &Layout,
    job: Job<'_>,
    declared: &mut Declarations,
) {
    let Totals { has_marks, has_built, .. } = *job.units.totals();
    let mut needs = Needs::for_models(layout.target);
    let mut prose = Prose::new(graph, job);
    layout
        .entries
        .iter()
        .flat_map(|&entry| graph.modes(entry))
        .for_each(|mode| needs.add_instruction(graph, mode.inst));
    // The decoder makes a hook's default weak, which its module has not declared.
    let marked = layout.nodes().take_while(|_| has_marks);
    for node in marked.filter(|&node| layout.keeps_linkage(graph, node)) {
        layout.decorations(graph, node).for_each(|note| needs.add_instruction(graph, note));
    }
    // A merged type may stand under another unit's name, which then has declared what it needs.
    let nodes = layout.nodes().chain(layout.entries.iter().copied()).take_while(|_| has_built);
    for node in nodes.filter(|&node| job.units[graph.unit(node)].is_built()) {
        needs.add_node(graph, node, |note| layout.keeps_decoration(node, note));
        prose.add_node(node);
    }
    if !declared.capabilities.contains(&C::ShaderViewportIndexLayerEXT) {
        layout.entries.iter().for_each(|&entry| prose.add_layered_output(entry));
    }
    let version = layout.target.version;
    let mut items = needs.items;
    items.sort_by_key(|item| item.capabilities().len());
    let before = with_implied(&declared.capabilities);
    prose.found.into_iter().for_each(|capability| declared.add_capability(capability));
    for item in &items {
        let in_force = with_implied(&declared.capabilities);
        if !item.capabilities().iter().any(|choice| in_force.contains(choice)) {
            declared.capabilities.extend(choose(item.capabilities(), job));
        }
    }
    let is_ours = |capability: &C| !before.contains(capability) || has_built;
    let capabilities = with_implied(&declared.capabilities).into_iter().filter(is_ours);
    // An extension comes with a capability first, so that `KHR` and a vendor's are not mixed.
    for item in
        capabilities.filter_map(|capability| Kind::Capability.enumerant(capability.0)).chain(items)
    {
        let is_core = item.version().is_some_and(|first| first <= version);
        if !is_core
            && !item.extensions().any(|name| declared.extensions.iter().any(|own| own == name))
        {
            declared
                .extensions
                .extend(item.extensions().min_by_key(|name| vendor_rank(name)).map(str::to_owned));
        }
    }
    for set in needs.sets {
        let is_non_semantic = set.starts_with("NonSemantic.") && version < Version::V1_6;
        let extension = if is_non_semantic { NON_SEMANTIC_INFO.to_owned() } else { set };
        if extension.starts_with("SPV_") && !declared.extensions.contains(&extension) {
            declared.extensions.push(extension);
        }
    }
}

fn vendor_rank(name: &str) -> usize {
    ["KHR", "EXT"].iter().position(|vendor| name.contains(vendor)).unwrap_or(2)
}

fn choose(choices: &[C], job: Job<'_>) -> Option<C> {
    let foreign = if job.target.is_kernel() { C::Shader } else { C::Kernel };
    let rank = |&choice: &C| {
        let item = Kind::Capability.enumerant(choice.0);
        let is_core = item.and_then(Item::version).is_some_and(|first| first <= job.target.version);
        let vendor = item.filter(|_| !is_core).map(|item| vendor_rank(item.name()));
        let is_foreign = with_implied(&[choice]).contains(&foreign);
        (is_foreign || choice == C::Addresses && !job.target.is_physical(), vendor)
    };
    choices.iter().copied().min_by_key(rank)
}
