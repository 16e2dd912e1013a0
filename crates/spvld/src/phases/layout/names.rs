//! OpenCL drivers read a module through the Khronos translator, which knows a function or a variable
//! by its linkage name, or else by its `OpName`. Two functions of one name become one function, and a
//! variable with a kernel's name hides the kernel.
//!
//! The one exception is a kernel's wrapper and its body. The translator joins them by their common
//! name if the body comes first. Without that, Intel's runtime cannot enqueue the kernel, and can miscompute it.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{Id, Inst, enums::Capability, view};

use super::Layout;
use crate::{
    analysis::wrappers,
    format::object::AtomKind,
    graph::{Graph, NodeId},
    quirks,
};

pub(super) fn make_unique(graph: &mut Graph, layout: &Layout, is_kernel: bool) {
    let named_bodies = if is_kernel { name_bodies(graph, layout) } else { HashSet::default() };
    let entry_functions = layout
        .entries
        .iter()
        .map(|&entry| (graph.entry_name_words(entry), graph.entry_function(entry)));
    let mut owners: HashMap<&[u32], Vec<NodeId>> = HashMap::default();
    entry_functions.for_each(|(name, function)| owners.entry(name).or_default().push(function));
    let is_named = |node| {
        graph.kind(node).is_linkable() && (is_kernel || graph.kind(node) != AtomKind::Variable)
    };
    let symbol =
        |node| layout.keeps_linkage(graph, node).then(|| graph.linkage_name(node)).flatten();
    let nodes = || layout.definitions.iter().copied().filter(|&node| is_named(node));
    // Where a name is its own symbol, as nearly all of a library's are, no other can take it.
    let is_open = |&(node, name): &(NodeId, &[u32])| {
        owners.contains_key(name) || is_kernel && symbol(node) != Some(name)
    };
    let named = nodes().filter_map(|node| Some((node, graph.name_words(node)?)));
    let named: Vec<(NodeId, &[u32])> = named.filter(is_open).collect();
    let mut taken: HashSet<&[u32]> = HashSet::default();
    if is_kernel && named.iter().any(|&(node, _)| symbol(node).is_none()) {
        taken.reserve(nodes().count());
        taken.extend(nodes().filter_map(symbol));
    }
    let mut losers = Vec::new();
    for (node, name) in named {
        let keeps_it = match owners.get(name) {
            Some(owners) => owners.contains(&node) || named_bodies.contains(&node),
            // The translator numbers variables that clash among themselves.
            None if graph.kind(node) == AtomKind::Variable => {
                symbol(node).is_some() || !taken.contains(name)
            }
            None => !quirks::llvm::is_intrinsic_helper(name) && taken.insert(name),
        };
        losers.extend((!keeps_it).then_some(node));
    }
    for node in losers {
        remove_name(graph, node);
    }
}

fn remove_name(graph: &mut Graph, node: NodeId) {
    graph
        .remove_notes(node, |note| view::Name::of(note).is_some_and(|name| name.target == Id::OWN));
}

/// Gives each body its kernel's name, which its wrapper then has from the entry point alone. clang's own
/// back end gives its bodies other names, and drivers take them for plain functions.
fn name_bodies(graph: &mut Graph, layout: &Layout) -> HashSet<NodeId> {
    let can_enqueue =
        |&one: &Capability| matches!(one, Capability::DeviceEnqueue | Capability::SubgroupDispatch);
    let definitions =
        layout.definitions.iter().take_while(|_| layout.capabilities.iter().any(can_enqueue));
    let code = definitions.flat_map(|&node| graph.instructions(node));
    let enqueued: HashSet<NodeId> =
        code.filter_map(Inst::invoked).map(|id| graph.resolve(id)).collect();
    let mut bodies = HashSet::default();
    for &entry in &layout.entries {
        let (wrapper, name) = (graph.entry_function(entry), graph.entry_name_words(entry));
        let is_joined = |&body: &NodeId| {
            let is_translated =
                graph.linkage_name(body).is_some_and(|own| !quirks::llvm::is_clang_body(own));
            layout.first_ids[body] < layout.first_ids[wrapper]
                && (is_translated
                    || graph.name_words(body) == Some(name)
                    || enqueued.contains(&body))
        };
        if let Some(body) = wrappers::wrapped_body(graph, wrapper).filter(is_joined)
            && bodies.insert(body)
        {
            if graph.name_words(body) != Some(name) {
                let name = graph.entry_name(entry);
                graph.edit(body, |draft| draft.set_name(&name));
            }
            remove_name(graph, wrapper);
        }
    }
    bodies
}
