//! Variables that two modules call by one name, and that no binding or location joins.
//!
//! GLSL gives one name one storage in all the units of a stage, as glslang's own link does. So two
//! globals of one name become one, and a block or a stage variable in two places is a stale declaration.

use foldhash::HashMap;
use spvld_grammar::enums::{Decoration, StorageClass};

use super::{Merger, about_both, claims::Seat};
use crate::{
    Diagnostic, Warning,
    analysis::{calls, interface::Declared, marked},
    diagnostic::Fatal,
    format::object::AtomKind,
    graph::{Graph, NodeId, Type},
    job::program::Program,
    quirks,
};

/// A variable is compared with so many others of its name.
const MOST_COMPARED: usize = 64;

impl Merger<'_> {
    pub(super) fn settle_namesakes(&mut self, program: &Program) -> Fatal<()> {
        let pairs = pairs(self.graph);
        if pairs.is_empty() {
            return Ok(());
        }
        let users = calls::entries_using(self.graph, program, pairs.as_flattened())?;
        for pair @ [a, b] in pairs {
            if program.exports.is_empty() && !calls::meet(&users[&a], &users[&b]) {
                continue;
            }
            let graph = &*self.graph;
            let is_glsl = pair.iter().all(|&own| marked::is_glsl(graph, program, graph.unit(own)));
            let trouble = match quirks::glslang::joins_by_name(graph.storage_class(a)) {
                true if is_glsl => self.join_globals(pair)?,
                true => None,
                false => self.two_places(pair, is_glsl),
            };
            if let Some(trouble) = trouble {
                let name = name(self.graph, a).unwrap_or_default();
                let error = Diagnostic::refuse(Warning::StaleBlock, format!("`{name}` {trouble}"))
                    .with_help("compile both from the same declaration, or rename one");
                self.log.report(about_both(error, self.graph, self.job, pair));
            }
        }
        Ok(())
    }

    /// Says what keeps them from being one, if they are evidently meant to be.
    fn join_globals(&mut self, pair: [NodeId; 2]) -> Fatal<Option<String>> {
        let graph = &*self.graph;
        let [a, b] = pair.map(|node| graph.canon(node));
        let [ours, theirs] = [a, b].map(|node| graph.data_type(node));
        let is_stale = match [ours, theirs].map(|ty| graph.element_type(ty)) {
            _ if ours == theirs => a != b && !self.unite(a, b, Seat::Only)?,
            [own, other] if matches!(graph.ty(own), Type::Struct) => {
                graph.name(own) == graph.name(other)
            }
            [own, other] => own == other && own != ours && other != theirs,
        };
        Ok(is_stale.then(|| "is declared in two ways".into()))
    }

    fn two_places(&self, pair: [NodeId; 2], is_glsl: bool) -> Option<String> {
        let (graph, options) = (&*self.graph, self.job.options);
        let [a, b] = pair.map(|node| Declared::of(graph, node));
        if let Some((own, other)) = a.location.zip(b.location).filter(|_| a.is_stage_variable()) {
            return (own != other).then(|| format!("is at location {own}, and at {other}"));
        }
        // Two libraries may each have a texture of their own under a name as plain as `noise`.
        let is_block = graph.has_decoration(a.block(graph), Decoration::Block);
        let has_header =
            pair.iter().any(|&node| self.job.units[graph.unit(node)].summary.has_marks);
        let was_moved = options.assign_bindings || !options.bindings.is_empty();
        let ((set, binding), other) = a.descriptor().zip(b.descriptor())?;
        let is_stale = (is_glsl && is_block || has_header) && !was_moved && a.data == b.data;
        (is_stale && (set, binding) != other).then(|| {
            format!(
                "is on set {set}, binding {binding}, and on set {}, binding {}",
                other.0, other.1
            )
        })
    }
}

/// A block without an instance has only the block's name.
fn name(graph: &Graph, variable: NodeId) -> Option<String> {
    let name = graph.name(variable).or_else(|| graph.name(graph.declared_block(variable)));
    name.filter(|own| !quirks::hlsl::is_default_block(own))
}

/// Each two variables of different modules that have one class and one name.
fn pairs(graph: &Graph) -> Vec<[NodeId; 2]> {
    let is_plain =
        |&node: &NodeId| graph.linkage_name(node).is_none() && graph.built_in(node).is_none();
    let (mut by_name, mut pairs) =
        (HashMap::<(StorageClass, String), Vec<NodeId>>::default(), Vec::new());
    for node in graph.in_input_order(graph.of_kind(AtomKind::Variable).filter(is_plain)) {
        let Some(name) = name(graph, node) else { continue };
        let others = by_name.entry((graph.storage_class(node), name)).or_default();
        let foreign = others.iter().filter(|&&other| graph.unit(other) != graph.unit(node));
        pairs.extend(foreign.map(|&other| [other, node]));
        others.extend((others.len() < MOST_COMPARED).then_some(node));
    }
    pairs
}
