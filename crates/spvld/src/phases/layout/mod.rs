//! Decides what is in the output, in which order, with which ids and capabilities.

mod capabilities;
mod conflicts;
mod debug_info;
mod graphs;
mod limits;
mod names;

mod order;
mod version;

use spvld_grammar::{
    Id, Inst, Op, Version,
    enums::{Capability, Decoration, LinkageType},
};

pub(crate) use self::capabilities::is_kept_by;
use crate::{
    Diagnostic, Problem,
    analysis::liveness,
    diagnostic::{Fatal, Log},
    format::object::AtomKind,
    graph::{Graph, NodeId, NodeMap, Topics},
    job::{Job, Target, program::Program},
};

pub(crate) struct Layout {
    pub target: Target,
    pub is_stripped: bool,
    pub capabilities: Vec<Capability>,
    /// Literal strings.
    pub extensions: Vec<Vec<u32>>,
    pub preambles: Vec<NodeId>,
    pub entries: Vec<NodeId>,
    pub sets: Vec<NodeId>,
    pub strings: Vec<NodeId>,
    /// They stand among the annotations.
    pub alias_scopes: Vec<NodeId>,
    pub forward_pointers: Vec<NodeId>,
    /// All that follows the annotations: types, constants, variables and functions.
    pub definitions: Vec<NodeId>,
    /// For each live node, and each that is forwarded to one, the output id of its first result.
    pub first_ids: NodeMap<u32>,
    pub bound: u32,
    /// What is live for its own sake.
    pub roots: Vec<NodeId>,
    is_exported: NodeMap<bool>,
}

pub(crate) fn lay_out(
    graph: &mut Graph,
    program: &Program,
    job: Job<'_>,
    log: &mut Log,
) -> Fatal<Layout> {
    let roots = liveness::roots(graph, program);
    let mut is_live = liveness::mark_live(graph, &roots);
    debug_info::detach(graph, &mut is_live);
    drop_dead_counters(graph, &is_live);
    let live = graph.select(|node| is_live[node]);
    let of_kind = |kind| live.iter().copied().filter(|&node| graph.kind(node) == kind).collect();
    let (forward_pointers, mut definitions) = order::definitions(graph, &live, job, log);
    let is_alias = |node: &mut NodeId| {
        graph.kind(*node) == AtomKind::Other
            && matches!(
                graph.op(*node),
                Op::AliasDomainDeclINTEL | Op::AliasScopeDeclINTEL | Op::AliasScopeListDeclINTEL
            )
    };
    let alias_scopes = definitions.extract_if(.., is_alias).collect();
    let mut layout = Layout {
        target: job.target,
        is_stripped: program.is_stripped || job.options.strip_reflect,
        capabilities: Vec::new(),
        extensions: Vec::new(),
        preambles: program.preambles.clone(),
        entries: program.entries.clone(),
        sets: of_kind(AtomKind::ExtImport),
        strings: of_kind(AtomKind::String),
        alias_scopes,
        forward_pointers,
        definitions,
        first_ids: NodeMap::new(graph, 0),
        bound: 1,
        roots,
        is_exported: NodeMap::new(graph, false),
    };
    program.exports.iter().for_each(|&export| layout.is_exported[graph.canon(export)] = true);
    if job.target.is_kernel() {
        layout.definitions.iter().for_each(|&node| {
            layout.is_exported[node] = layout.is_exported[node] || is_found_by_name(graph, node)
        });
    }
    layout.assign_ids(graph)?;
    order::mend_forward_references(graph, &layout);
    (layout.capabilities, layout.extensions) = capabilities::declare(graph, &layout, program, job);
    if program.is_stripped && job.target.is_kernel() && job.target.version == Version::V1_6 {
        layout.target.version = version::without_debug_info(graph, &layout, job.units);
    }
    names::make_unique(graph, &layout, job.target.is_kernel());
    capabilities::foreign::check(graph, &layout, job, log);
    graphs::check(graph, &layout, program, job, log);
    conflicts::check(graph, &layout, job, log);
    limits::check(graph, &layout, log);
    Ok(layout)
}

/// Whether a driver or the host looks for its symbol.
#[inline]
fn is_found_by_name(graph: &Graph, node: NodeId) -> bool {
    let has_special_name =
        || graph.has_notes_on(node, Topics::SPECIAL_NAME) && graph.linkage_name(node).is_some();
    graph.kind(node).is_linkable()
        && (graph.notes_on(node, Topics::FOR_HOST).next().is_some() || has_special_name())
}

/// A counter that no code uses needs no descriptor.
fn drop_dead_counters(graph: &mut Graph, is_live: &NodeMap<bool>) {
    let is_dead = |graph: &Graph, id: Id| !id.is_local() && !is_live[graph.resolve(id)];
    let has_dead = |&node: &NodeId| {
        is_live[node] && graph.uses(node).iter().any(|&used| is_dead(graph, used.into()))
    };
    for variable in graph.of_kind(AtomKind::Variable).filter(has_dead).collect::<Vec<NodeId>>() {
        let mut draft = graph.draft(variable);
        draft.notes.retain(|note| !note.id_operands().any(|id| is_dead(graph, id)));
        graph.replace(variable, &draft);
    }
}

impl Layout {
    /// Whether the node's linkage, if it has any, is in the output.
    #[inline]
    pub fn keeps_linkage(&self, graph: &Graph, node: NodeId) -> bool {
        !self.is_internal(graph, node)
            && graph.notes_on(node, Topics::LINKAGE).any(|note| self.keeps_decoration(node, note))
    }

    /// Whether it is a function that loses any linkage, which shows without reading its notes.
    #[inline]
    fn is_internal(&self, graph: &Graph, node: NodeId) -> bool {
        graph.kind(node) == AtomKind::Function && !self.is_exported[node]
    }

    /// The nodes that define ids, in the order of the output.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> + Clone {
        self.sections().into_iter().flatten().copied()
    }

    /// The same, in their sections.
    pub fn sections(&self) -> [&[NodeId]; 4] {
        [&self.sets, &self.strings, &self.alias_scopes, &self.definitions]
    }

    fn assign_ids(&mut self, graph: &Graph) -> Fatal<()> {
        let too_many =
            || Diagnostic::error(Problem::Limit, "the output has more ids than SPIR-V can number");
        for &node in
            self.sets.iter().chain(&self.strings).chain(&self.alias_scopes).chain(&self.definitions)
        {
            self.first_ids[node] = self.bound;
            self.bound = self.bound.checked_add(graph.node(node).ids).ok_or_else(too_many)?;
        }
        for node in graph.ids().filter(|&node| !graph.is_canon(node)) {
            self.first_ids[node] = self.first_ids[graph.canon(node)];
        }
        Ok(())
    }

    /// Those of `node` that are in the output.
    #[inline]
    pub fn decorations<'a>(
        &'a self,
        graph: &'a Graph,
        node: NodeId,
    ) -> impl Iterator<Item = Inst<'a>> {
        let is_internal = self.is_internal(graph, node);
        let topics = if is_internal { Topics::OTHER_DECORATIONS } else { Topics::DECORATIONS };
        graph.notes_on(node, topics).filter(move |&note| self.keeps_decoration(node, note))
    }

    /// Whether a decoration of `node` is in the output. Linkage is, only if it still means something.
    #[inline]
    pub fn keeps_decoration(&self, node: NodeId, note: Inst<'_>) -> bool {
        let is_linkage =
            note.op() == Op::Decorate && note.decoration() == Some(Decoration::LinkageAttributes);
        !is_linkage || self.is_exported[node] || note.words.last() == Some(&LinkageType::Import.0)
    }
}
