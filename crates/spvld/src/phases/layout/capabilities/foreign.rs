//! Refuses builder code that needs a kernel's capability in a shader's environment, or the reverse.

use spvld_grammar::enums::Capability as C;

use super::{Layout, with_implied};
use crate::{
    Diagnostic, Problem,
    analysis::needs::Needs,
    diagnostic::Log,
    graph::{Graph, NodeId},
    job::Job,
};

pub fn check(graph: &Graph, layout: &Layout, job: Job<'_>, log: &mut Log) {
    let Some(env) = job.options.target_env.filter(|_| job.units.totals().has_built) else { return };
    // `Shader` implies `Matrix`.
    let foreign = match env.is_for_kernels() {
        Some(true) => &[C::Matrix][..],
        Some(false) => &[C::Kernel, C::Addresses],
        None => return,
    };
    let is_foreign = |&&own: &&C| with_implied(&[own]).iter().any(|one| foreign.contains(one));
    for &capability in layout.capabilities.iter().filter(is_foreign) {
        let mut needs = Needs::default();
        let needs_it = |&node: &NodeId| {
            needs.add_node(graph, node, |note| layout.keeps_decoration(node, note));
            needs.lists(capability) || graph.capabilities(node).any(|own| own == capability)
        };
        let nodes = layout.nodes().chain(layout.entries.iter().chain(&layout.preambles).copied());
        let Some(node) =
            nodes.filter(|&node| job.units[graph.unit(node)].is_built()).find(needs_it)
        else {
            continue;
        };
        // An entry point has a name even where its function has none.
        let node = layout
            .entries
            .iter()
            .copied()
            .find(|&own| graph.entry_function(own) == node)
            .unwrap_or(node);
        let file = job.file(graph, node);
        let place =
            if layout.preambles.contains(&node) { file.clone() } else { job.place(graph, node) };
        let message =
            format!("{place} needs the capability {capability}, which {env} does not have");
        log.report(Diagnostic::error(Problem::Model, message).in_file(&file));
    }
}
