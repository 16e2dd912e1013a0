//! The invariants that `src/README.md` gives for each phase. Debug builds check them, and so
//! do the tests and the fuzzer. They hold whatever the inputs are, so a panic here is spvld's fault.

use foldhash::HashSet;

use crate::{
    analysis::liveness,
    diagnostic::Log,
    format::object::AtomKind,
    graph::{Graph, NodeId, NodeMap},
    job::{program::Program, units::Units},
    phases::layout::Layout,
};

/// The phase that has just run. Each keeps the invariants of those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum After {
    Reach,
    Target,
    Unify,
    Adapt,
    Shared,
    Optimise,
    Specialise,
    Entries,
    Strip,
    Layout,
}

/// A link that has failed goes on only to find more errors, and promises nothing.
fn is_checked(log: &Log) -> bool {
    cfg!(debug_assertions) && !log.has_errors()
}

pub(super) fn check(phase: After, graph: &Graph, program: &Program, units: &Units, log: &Log) {
    if !is_checked(log) {
        return;
    }
    // A library's atoms are checked by their checksums alone, so a forged one can hold anything.
    let are_decoded = !units.totals().has_stored;
    if let Err(broken) = find_broken(phase, graph, program, are_decoded) {
        panic!("after {phase:?}: {broken}");
    }
}

pub(super) fn check_layout(graph: &Graph, layout: &Layout, log: &Log) {
    if is_checked(log) {
        for node in layout.nodes().chain(layout.entries.iter().copied()) {
            assert!(graph.is_canon(node), "{} is written, and forwarded", text(graph, node));
        }
        let ids: u64 = layout.nodes().map(|node| u64::from(graph.node(node).ids)).sum();
        assert_eq!(ids + 1, layout.bound.into(), "the output's ids are not dense");
    }
}

fn text(graph: &Graph, node: NodeId) -> String {
    format!("node {} ({:?}, {})", node.0, graph.kind(node), graph.op(node))
}

fn find_broken(
    phase: After,
    graph: &Graph,
    program: &Program,
    are_decoded: bool,
) -> Result<(), String> {
    let require = |holds: bool, node, what: &str| match holds {
        true => Ok(()),
        false => Err(format!("{} {what}", text(graph, node))),
    };
    let mut user_of = NodeMap::new(graph, NodeId::NONE);
    for node in graph.ids().filter(|&node| graph.is_canon(node)) {
        graph.uses(node).iter().for_each(|&used| user_of[used] = node);
        for id in graph.ids_in(node) {
            let is_known = match id.is_local() {
                true => id.number() < graph.node(node).ids.max(1) || !are_decoded,
                false => (id.0 as usize) < graph.len() && user_of[NodeId(id.0)] == node,
            };
            require(is_known, node, "has an id that it neither defines nor lists as used")?;
        }
    }
    let is_live = liveness::mark_live(graph, &liveness::roots(graph, program));
    let live = || graph.ids().filter(|&node| is_live[node]);
    let mut is_bound = NodeMap::new(graph, false);
    program.bindings.iter().for_each(|&(reference, _)| is_bound[reference] = true);
    for node in live() {
        require(graph.kind(node) != AtomKind::Absent, node, "is live, and not loaded")?;
        if graph.kind(node) == AtomKind::Reference {
            require(is_bound[node], node, "is a reference to nothing")?;
            let is_in_code = || {
                live().any(|user| {
                    graph.kind(user) != AtomKind::DebugInfo && graph.code_uses(user).contains(&node)
                })
            };
            require(
                phase < After::Adapt || !is_in_code(),
                node,
                "is a reference that code still uses",
            )?;
        }
    }
    if phase >= After::Unify && are_decoded {
        let mut scalars = HashSet::default();
        for node in live().filter(|&node| graph.width(node).is_some()) {
            let mut key = Vec::new();
            graph.write_key(node, &mut key, |used| used.0);
            let is_plain = graph.uses(node).is_empty();
            require(!is_plain || scalars.insert(key), node, "equals another scalar type")?;
        }
    }
    if phase >= After::Entries && are_decoded {
        require(program.new_names.is_empty(), NodeId::NONE, "awaits a name")?;
        for &entry in &program.entries {
            let function = graph.entry_function(entry);
            let are_own = graph.modes(entry).all(|mode| graph.resolve(mode.function) == function);
            require(are_own, entry, "has a mode of another function")?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::{Draft, Instruction, UnitId};
    use spvld_grammar::{Id, Op};

    fn exporting(make: impl Fn(&mut Graph) -> Vec<NodeId>) -> (Graph, Program) {
        let mut graph = Graph::new();
        let exports = make(&mut graph);
        (graph, Program { exports, ..Program::default() })
    }

    fn int(graph: &mut Graph) -> NodeId {
        let int = Instruction::new(Op::TypeInt).id(Id::OWN).literals(&[32, 0]);
        graph.add(AtomKind::Type, UnitId(0), &Draft::new(int))
    }

    #[test]
    fn equal_types_are_a_fault_only_once_unified() {
        let (graph, program) = exporting(|graph| vec![int(graph), int(graph)]);
        assert_eq!(find_broken(After::Target, &graph, &program, true), Ok(()));
        let broken = find_broken(After::Unify, &graph, &program, true).unwrap_err();
        assert!(broken.contains("equals another"), "{broken}");
    }

    #[test]
    fn a_stray_local_id_is_a_fault() {
        let (graph, program) = exporting(|graph| {
            let stray = Instruction::new(Op::TypeRuntimeArray).id(Id::OWN).id(Id::local(5));
            vec![graph.add(AtomKind::Type, UnitId(0), &Draft::new(stray))]
        });
        let broken = find_broken(After::Reach, &graph, &program, true).unwrap_err();
        assert!(broken.contains("neither defines"), "{broken}");
    }
}
