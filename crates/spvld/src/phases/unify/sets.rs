//! One import for all revisions of an extended set: the latest, which has all of the earlier ones.

use foldhash::HashMap;
use spvld_grammar::ExtSet;

use crate::{
    format::object::AtomKind,
    graph::{Graph, NodeId},
};

/// The set that `name` is a revision of, and which one.
fn revision(name: &str) -> Option<(ExtSet, u32, u32)> {
    let set = ExtSet::from_name(name)
        .filter(|&set| matches!(set, ExtSet::ShaderDebugInfo | ExtSet::ClspvReflection))?;
    let number: u32 = name.rsplit_once('.')?.1.parse().ok()?;
    // From 200 on, the debug set is the translator's own, and gives some instructions other operands.
    Some((set, number / 100, number))
}

pub(super) fn merge_revisions(graph: &mut Graph) {
    let imports = graph.in_input_order(graph.of_kind(AtomKind::ExtImport));
    let imports =
        imports.into_iter().filter_map(|node| Some((node, revision(&graph.first(node).text())?)));
    let imports: Vec<(NodeId, (ExtSet, u32, u32))> = imports.collect();
    let mut latest: HashMap<(ExtSet, u32), (u32, NodeId)> = HashMap::default();
    for &(node, (set, series, number)) in &imports {
        let best = latest.entry((set, series)).or_insert((number, node));
        *best = if number > best.0 { (number, node) } else { *best };
    }
    for (node, (set, series, _)) in imports {
        graph.forward(node, latest[&(set, series)].1);
    }
}
