//! Reflection reads the names of a shader's structs and of their members, so structs that differ in
//! those stay apart. But where two modules meet, in a call or on a binding, their structs are the
//! same ones whatever each calls them, and the first's names stay.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{
    Op,
    enums::{Decoration, StorageClass},
};

use crate::{
    analysis::interface::Declared,
    format::object::AtomKind,
    graph::{Graph, NodeId, Topics},
    job::{program::Program, units::Units},
};

/// Structs that go by the same names, as a forest whose roots stand for the classes.
#[derive(Default)]
struct Classes(HashMap<NodeId, NodeId>);

impl Classes {
    fn root(&mut self, node: NodeId) -> NodeId {
        let root = std::iter::successors(Some(node), |one| self.0.get(one).copied())
            .last()
            .unwrap_or(node);
        if root != node {
            self.0.insert(node, root);
        }
        root
    }

    /// A class with a name keeps its root.
    fn join(&mut self, graph: &Graph, pair: [NodeId; 2]) {
        let [a, b] = pair.map(|node| self.root(node));
        if a != b {
            if names(graph, a).is_empty() {
                self.0.insert(a, b)
            } else {
                self.0.insert(b, a)
            };
        }
    }
}

fn names(graph: &Graph, ty: NodeId) -> Vec<&[u32]> {
    let mut names: Vec<&[u32]> = graph.notes_on(ty, Topics::NAMES).map(|note| note.words).collect();
    names.sort_unstable();
    names
}

pub(super) fn keep_apart(graph: &mut Graph, nodes: &[NodeId], program: &Program, units: &Units) {
    // No reflection names a block of built-ins, and modules must share it.
    let is_own = |&node: &NodeId| {
        graph.op(node) == Op::TypeStruct
            && graph.member_values(node, Decoration::BuiltIn).next().is_none()
    };
    let structs: Vec<NodeId> = nodes.iter().copied().filter(is_own).collect();
    if structs.len() < 2 {
        return;
    }
    let (mut classes, mut firsts) = (Classes::default(), HashMap::default());
    for (node, names) in structs
        .iter()
        .map(|&node| (node, names(graph, node)))
        .filter(|(_, names)| !names.is_empty())
    {
        classes.join(graph, [*firsts.entry(names).or_insert(node), node]);
    }
    let calls = program.bindings.iter().map(|&(reference, definition)| [reference, definition]);
    let mut pending: Vec<[NodeId; 2]> = calls
        .chain(shared_variables(graph, units))
        .map(|pair| pair.map(|node| graph.type_of(node)))
        .collect();
    let mut seen = HashSet::default();
    while let Some(pair) = pending.pop() {
        // One side may pass by pointer what the other passes by value.
        let [a, b] = pair.map(|ty| graph.element_type(graph.pointee(ty).unwrap_or(ty)));
        if graph.op(a) == graph.op(b)
            && matches!(graph.op(a), Op::TypeStruct | Op::TypeFunction | Op::TypePointer)
            && seen.insert([a, b])
        {
            let [own, other] =
                [a, b].map(|ty| graph.pointee(ty).map_or_else(|| graph.members(ty), |_| vec![ty]));
            if graph.op(a) == Op::TypeStruct && own.len() == other.len() {
                classes.join(graph, [a, b]);
            }
            pending.extend(own.into_iter().zip(other).map(<[NodeId; 2]>::from));
        }
    }
    for node in structs {
        let root = classes.root(node);
        if !names(graph, root).is_empty() {
            graph.set_name_class(node, root.0);
        }
    }
}

/// Each variable of a library, with another module's in the same place. Two modules with entry
/// points of their own may well never meet.
fn shared_variables(graph: &Graph, units: &Units) -> Vec<[NodeId; 2]> {
    let is_library = |node| units[graph.unit(node)].summary.entry_points == 0;
    let (mut firsts, mut pairs) = (HashMap::default(), Vec::new());
    for node in graph.in_input_order(graph.of_kind(AtomKind::Variable)) {
        let own = Declared::of(graph, node);
        let place =
            (own.descriptor(), own.location, own.descriptor().is_none().then_some(own.class));
        let first = *firsts.entry(place).or_insert(node);
        let is_shared = !matches!(own.class, StorageClass::Private | StorageClass::Workgroup);
        if is_shared
            && graph.unit(first) != graph.unit(node)
            && (is_library(first) || is_library(node))
        {
            pairs.push([first, node]);
        }
    }
    pairs
}
