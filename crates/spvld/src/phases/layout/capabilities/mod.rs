//! The output's capabilities and extensions: those that its inputs declare, less those that
//! provably nothing needs, and with those that the builder's code needs.

mod distances;
mod droppable;
pub(super) mod foreign;
mod infer;
mod narrow;
mod prose;

use foldhash::HashSet;
use spvld_grammar::{
    Inst, Kind, Op, Version,
    enums::{Capability, Decoration, MemoryModel},
    string, view,
};

pub(crate) use self::droppable::is_kept_by;
use super::Layout;
use crate::{
    analysis::needs::Needs,
    format::object::AtomKind,
    graph::{Graph, NodeId},
    job::{Job, program::Program},
    support::threads,
};

#[derive(Clone, Default, PartialEq)]
struct Declarations {
    capabilities: Vec<Capability>,
    extensions: Vec<String>,
}

impl Declarations {
    fn of(graph: &Graph, preambles: impl Iterator<Item = NodeId>) -> Self {
        let (mut all, mut seen) = (Self::default(), HashSet::default());
        let notes = preambles.flat_map(|preamble| graph.notes(preamble));
        for note in notes.filter(|note| {
            matches!(note.op(), Op::Capability | Op::Extension) && seen.insert(note.words)
        }) {
            match view::Capability::of(note) {
                Some(declared) => all.capabilities.push(declared.capability),
                None => all.extensions.push(note.text()),
            }
        }
        all
    }

    fn add_capability(&mut self, capability: Capability) {
        if !with_implied(&self.capabilities).contains(&capability) {
            self.capabilities.push(capability);
        }
    }
}

/// The capabilities and all that they declare implicitly, each before those that it implies.
fn with_implied(capabilities: &[Capability]) -> Vec<Capability> {
    let (mut all, mut done) = (capabilities.to_vec(), 0);
    while let Some(&capability) = all.get(done) {
        let implied =
            Kind::Capability.enumerant(capability.0).map_or(&[][..], |item| item.capabilities());
        for one in implied {
            all.extend((!all.contains(one)).then_some(one));
        }
        done += 1;
    }
    all
}

pub(super) fn declare(
    graph: &Graph,
    layout: &Layout,
    program: &Program,
    job: Job<'_>,
) -> (Vec<Capability>, Vec<Vec<u32>>) {
    let is_built = |node: NodeId| job.units[graph.unit(node)].is_built();
    let mut declared = Declarations::of(graph, program.preambles.iter().copied());
    if !job.options.no_gc {
        let pinned = Declarations::of(
            graph,
            program.preambles.iter().copied().filter(|&node| is_built(node)),
        );
        let threads = threads::worthwhile(job.options.threads, graph.code.len());
        declared =
            drop_unneeded(graph, layout, &declared, &pinned, !program.exports.is_empty(), threads);
        // A compiler declares them only for arithmetic, so only the optimiser can leave them unused.
        if job.options.optimise && !job.target.is_kernel() && program.exports.is_empty() {
            let unused = narrow::unused(graph, layout, &declared.capabilities);
            declared
                .capabilities
                .retain(|own| !unused.contains(own) || pinned.capabilities.contains(own));
        }
    }
    if job.target.memory != MemoryModel::Vulkan {
        // Even a declaration that nothing needs would contradict the model. Cooperative matrices need
        // it too, and would have bound their module to it.
        let had_model =
            |&node: &NodeId| job.units[graph.unit(node)].summary.memory == MemoryModel::Vulkan;
        let others = program.preambles.iter().copied().filter(|node| !had_model(node));
        let others = Declarations::of(graph, others).capabilities;
        declared.capabilities.retain(|&capability| {
            let is_for_matrices =
                || with_implied(&[capability]).contains(&Capability::CooperativeMatrixKHR);
            capability != Capability::VulkanMemoryModel
                && (others.contains(&capability) || !is_for_matrices())
        });
    }
    let has_linkage = |node: NodeId| {
        let is_linkage = |note: Inst<'_>| note.decoration() == Some(Decoration::LinkageAttributes);
        graph.kind(node).is_linkable() && layout.decorations(graph, node).any(is_linkage)
    };

    match layout.entries.is_empty() && program.graph_entries.is_empty()
        || layout.nodes().any(has_linkage)
    {
        true => declared.add_capability(Capability::Linkage),
        false => declared.capabilities.retain(|&capability| capability != Capability::Linkage),
    }
    infer::add_missing(graph, layout, job, &mut declared);
    (declared.capabilities, declared.extensions.iter().map(|name| string::words(name)).collect())
}

fn drop_unneeded(
    graph: &Graph,
    layout: &Layout,
    declared: &Declarations,
    pinned: &Declarations,
    is_library: bool,
    threads: usize,
) -> Declarations {
    let looks_for_casts = layout.target.version < Version::V1_5
        && declared.extensions.iter().any(|name| droppable::allows_casts(name));
    let no_needs = || {
        let mut needs = Needs::for_models(layout.target);
        needs.looks_for_casts = looks_for_casts;
        needs
    };
    let mut needs = no_needs();
    let are_all_needed =
        |needs: &Needs| droppable::keep_needed(declared, pinned, needs, is_library) == *declared;
    // Most shaders declare nothing that could go.
    if are_all_needed(&needs) {
        return declared.clone();
    }
    let is_function =
        |&node: &NodeId| matches!(graph.kind(node), AtomKind::Function | AtomKind::Declaration);
    let unused = distances::unused_members(graph, layout);
    let add = |needs: &mut Needs, nodes: &[NodeId]| {
        for &node in nodes {
            needs.add_node(graph, node, |note| {
                layout.keeps_decoration(node, note) && !unused.contains(&note.at)
            });
        }
    };
    let add_all = |needs: &mut Needs, nodes: &[NodeId]| {
        let words = || nodes.iter().map(|&node| graph.words_range(node).len()).sum();
        if threads < 2 || threads::worthwhile(threads, words()) < 2 {
            return add(needs, nodes);
        }
        let of_share = |share| {
            let mut own = no_needs();
            add(&mut own, share);
            own
        };
        let shares = nodes.chunks(nodes.len() / threads / 8 + 1);
        threads::map(shares, threads, of_share).into_iter().for_each(|own| needs.join(own));
    };
    // Types and entry points often show every declaration to be needed, and spare us the functions.
    let (functions, mut others): (Vec<NodeId>, Vec<NodeId>) = layout.nodes().partition(is_function);
    others.extend(layout.entries.iter().chain(&layout.preambles));
    add_all(&mut needs, &others);
    if !are_all_needed(&needs) {
        add_all(&mut needs, &functions);
    }
    droppable::keep_needed(declared, pinned, &needs, is_library)
}
