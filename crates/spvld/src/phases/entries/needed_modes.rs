//! Adds the execution modes that an entry point's code needs: those that built functions require,
//! and those that a library has lost and yet shows.

use foldhash::HashSet;
use spvld_grammar::{
    Op,
    enums::{BuiltIn, Capability, ExecutionMode as M, ExecutionModel},
    view,
};

use super::{feedback, modes, reached::Reached, workgroup};
use crate::{
    Diagnostic, Problem,
    analysis::{
        interface::arrayed,
        stages::{Restriction, Stages},
    },
    diagnostic::{Fatal, Log},
    format::object::AtomKind,
    graph::{Graph, Instruction, NodeId},
    job::program::Program,
    quirks,
};

/// Some instructions need one mode of several. A library loses it, but keeps its capability.
struct Choice {
    is_needed_by: fn(Restriction) -> bool,
    modes: &'static [M],
    shown_by: &'static [(Capability, M)],
    /// Whether the entry point's own choice stands, whatever a library shows.
    any_will_do: bool,
}

const DERIVATIVES: Choice = Choice {
    is_needed_by: Restriction::takes_derivatives,
    modes: modes::DERIVATIVE_GROUPS,
    shown_by: &[
        (Capability::ComputeDerivativeGroupQuadsKHR, M::DerivativeGroupQuadsKHR),
        (Capability::ComputeDerivativeGroupLinearKHR, M::DerivativeGroupLinearKHR),
    ],
    any_will_do: false,
};

/// Ordered interlocks serve for unordered.
const INTERLOCK: Choice = Choice {
    is_needed_by: Restriction::is_interlock,
    modes: modes::INTERLOCKS,
    shown_by: &[
        (Capability::FragmentShaderPixelInterlockEXT, M::PixelInterlockOrderedEXT),
        (Capability::FragmentShaderSampleInterlockEXT, M::SampleInterlockOrderedEXT),
        (Capability::FragmentShaderShadingRateInterlockEXT, M::ShadingRateInterlockOrderedEXT),
    ],
    any_will_do: true,
};

pub(super) fn add(
    graph: &mut Graph,
    reached: &mut Reached<'_>,
    program: &Program,
    log: &mut Log,
) -> Fatal<()> {
    let (entry, job) = (reached.root, reached.job);
    let (mut draft, model) = (graph.draft(entry), graph.entry_model(entry));
    let (own, notes) = (draft.notes.len(), &mut draft.notes);
    for mode in required(graph, reached)? {
        // What a compiled library shows says nothing to a stage that has no such mode.
        let is_restored = !job.units.iter().any(|(_, unit)| unit.is_built());
        match mode.mode().filter(|_| is_restored) {
            Some(M::LocalSize) => workgroup::check_required(graph, entry, notes, &mode, job, log),
            Some(M::EarlyFragmentTests | M::PostDepthCoverage)
                if model != ExecutionModel::Fragment => {}
            _ => notes.push(mode),
        }
    }
    if Stages::WORKGROUPS.contains(model) {
        DERIVATIVES.make(graph, reached, program, notes, log);
        // An import may yet bring a size.
        if job.units[graph.unit(entry)].is_built() && program.undefined.is_empty() {
            notes.extend(workgroup::default_size(graph, entry, notes));
        }
        // The size may also be new, if specialization constants gave it.
        workgroup::check_derivative_group(graph, entry, notes, job, log);
    } else if model == ExecutionModel::Fragment {
        INTERLOCK.make(graph, reached, program, notes, log);
    }
    if reached.has_foreign(graph) {
        let shown =
            reached.walker.reached().filter_map(|node| mode_for_writing(graph, node, model));
        notes.extend(shown.map(modes::plain));
    }
    if notes.len() > own {
        graph.replace(entry, &draft);
    }
    Ok(())
}

fn mode_for_writing(graph: &Graph, output: NodeId, model: ExecutionModel) -> Option<M> {
    use ExecutionModel as Model;
    if graph.kind(output) != AtomKind::Variable {
        return None;
    }
    match (model, graph.built_in(output)) {
        (Model::Fragment, Some(BuiltIn::FragDepth)) => Some(M::DepthReplacing),
        (Model::Fragment, Some(BuiltIn::FragStencilRefEXT)) => Some(M::StencilRefReplacingEXT),
        (Model::MeshEXT, Some(built_in)) => arrayed::topology(built_in),
        (Model::Vertex | Model::TessellationEvaluation | Model::Geometry, _) => {
            feedback::buffer(graph, output).map(|_| M::Xfb)
        }
        _ => None,
    }
}

fn required(graph: &Graph, reached: &mut Reached<'_>) -> Fatal<Vec<Instruction>> {
    let all = reached.walker.reached().flat_map(|node| graph.modes(node));
    let mut all: Vec<Instruction> = all.map(|mode| graph.canonical(mode.inst)).collect();
    reached.walker.spend(16 * all.len())?;
    let mut seen = HashSet::default();
    all.retain(|mode| seen.insert(mode.clone()));
    Ok(all)
}

impl Choice {
    /// Two libraries may show different modes, which is reported with the other contradictions.
    fn make(
        &self,
        graph: &Graph,
        reached: &Reached<'_>,
        program: &Program,
        notes: &mut Vec<Instruction>,
        log: &mut Log,
    ) {
        let mut units = HashSet::default();
        let needers =
            reached.restricted().filter(|&(_, restriction)| (self.is_needed_by)(restriction));
        let needers: Vec<(NodeId, Restriction, NodeId)> = needers
            .map(|(node, restriction)| {
                (node, restriction, reached.author(graph, node, restriction))
            })
            .filter(|&(.., author)| {
                reached.is_foreign(graph, author) && units.insert(graph.unit(author))
            })
            .collect();
        for &(.., author) in &needers {
            if !self.any_will_do || modes::find(notes, self.modes).is_none() {
                notes.extend(self.shown(graph, program, author).map(modes::plain));
            }
        }
        if let (Some(&(node, first, _)), None) = (needers.first(), modes::find(notes, self.modes)) {
            let (label, cause) = (graph.quoted_label(reached.root), first.cause);
            let message = format!(
                "{label} reaches {cause}, and so needs an execution mode that no input shows"
            );
            let names: Vec<String> = self.modes.iter().map(M::to_string).collect();
            let error = Diagnostic::error(Problem::ExecutionMode, message)
                .with_help(format!("give the entry point one of {}", names.join(", ")));
            log.report(reached.with_chain(error, graph, node, log));
        }
    }

    /// The mode that the module of `node` shows, if it shows just one.
    fn shown(&self, graph: &Graph, program: &Program, node: NodeId) -> Option<M> {
        let at = program.preambles.binary_search_by_key(&graph.unit(node), |&one| graph.unit(one));
        let declared: Vec<Capability> = graph.capabilities(program.preambles[at.ok()?]).collect();
        let mut shown = self.shown_by.iter().filter(|(one, _)| declared.contains(one));
        shown.next().filter(|_| shown.next().is_none()).map(|&(_, mode)| mode)
    }
}

/// The strings that carry an export's required modes to a later link.
pub(super) fn as_strings(
    graph: &mut Graph,
    reached: &mut Reached<'_>,
    log: &mut Log,
) -> Fatal<Vec<NodeId>> {
    let (export, mut strings) = (reached.root, Vec::new());
    let name = graph.linkage(export).map(|(name, _)| name).unwrap_or_default();
    for mode in required(graph, reached)? {
        if mode.op() == Op::ExecutionModeId || name.len() > usize::from(u16::MAX) {
            let (place, mode) = (reached.job.place(graph, export), modes::text(graph, &mode));
            let message = format!("{place} requires the mode {mode}, which a library cannot hold");
            let help = "require it in the entry point, or link without serialising";
            let error = Diagnostic::error(Problem::ExecutionMode, message);
            log.report(error.about(&name).with_help(help));
            continue;
        }
        let words = &mode.inst().words[view::ExecutionMode::mode.offset()..];
        let text = quirks::own::required_mode_string(&name, words);
        strings.push(graph.string(graph.unit(export), &text));
    }
    Ok(strings)
}
