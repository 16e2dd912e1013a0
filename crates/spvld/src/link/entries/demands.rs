//! Gives each entry point what its code demands, an interface and modes, and checks its stage.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{
    Op, Version,
    enums::{BuiltIn, Capability, Decoration, ExecutionMode as M, ExecutionModel, StorageClass},
};

use super::{modes, workgroup};
use crate::{
    Diagnostic, Problem,
    diagnostic::{Fatal, Log},
    graph::{Graph, Instruction, NodeId, Operand, UnitId},
    link::{
        Job,
        reach::Program,
        usage::{self, Restriction, Stages, Walker},
    },
    object::{Id, Kind},
    quirks,
};

/// A chain of calls shows this many at each end.
const CHAIN_ENDS: usize = 8;

/// Libraries lose their modes but keep the capabilities. Ordered interlocks serve for unordered.
const SHOWN_MODES: [(Capability, M); 5] = [
    (Capability::ComputeDerivativeGroupQuadsKHR, M::DerivativeGroupQuadsKHR),
    (Capability::ComputeDerivativeGroupLinearKHR, M::DerivativeGroupLinearKHR),
    (Capability::FragmentShaderPixelInterlockEXT, M::PixelInterlockOrderedEXT),
    (Capability::FragmentShaderSampleInterlockEXT, M::SampleInterlockOrderedEXT),
    (Capability::FragmentShaderShadingRateInterlockEXT, M::ShadingRateInterlockOrderedEXT),
];

struct Demands<'a> {
    job: Job<'a>,
    log: &'a mut Log,
    walker: Walker,
    restrictions: HashMap<NodeId, Vec<Restriction>>,
    recursive: HashSet<NodeId>,
    preambles: HashMap<UnitId, NodeId>,
}

pub(super) fn meet(
    graph: &mut Graph,
    program: &mut Program,
    job: Job<'_>,
    log: &mut Log,
) -> Fatal<()> {
    let is_shader = !job.target.is_kernel();
    let requires_modes = |node| graph.modes(node).next().is_some();
    let has_required_modes = graph.of_kind(Kind::Function).any(requires_modes);
    let has_demands = is_shader || graph.of_kind(Kind::Variable).next().is_some();
    if !has_required_modes && (program.entries.is_empty() || !has_demands) {
        return Ok(());
    }
    let order = usage::call_order(graph);
    let shader_nodes = order.nodes().iter().filter(|_| is_shader);
    let mut restrictions: HashMap<_, _> =
        shader_nodes.map(|&node| (node, usage::restrictions(graph, node))).collect();
    restrictions.retain(|_, found| !found.is_empty());
    let cycles = order.iter().filter(|group| is_shader && usage::is_cycle(graph, group));
    let recursive: HashSet<NodeId> =
        cycles.flatten().copied().filter(|&node| graph.kind(node) == Kind::Function).collect();
    let is_notable = |node| {
        restrictions.contains_key(&node) || recursive.contains(&node) || requires_modes(node)
    };
    let walker = Walker::new(graph, &order, is_notable);
    let preambles = program.preambles.iter().map(|&node| (graph.unit(node), node)).collect();
    let mut demands = Demands { job, log, walker, restrictions, recursive, preambles };
    for &entry in &program.entries {
        demands.walker.walk(graph, graph.entry_function(entry))?;
        demands.check_stage(graph, entry);
        demands.add_modes(graph, entry)?;
        demands.list_interface(graph, entry)?;
    }
    for &export in program.exports.iter().filter(|_| has_required_modes) {
        program.strings.extend(demands.note_modes_of(graph, graph.canon(export))?);
    }
    Ok(())
}

impl Demands<'_> {
    fn restricted(&self) -> impl Iterator<Item = (NodeId, Restriction)> {
        let of =
            |node| self.restrictions.get(&node).into_iter().flatten().map(move |&one| (node, one));
        self.walker.reached().flat_map(of)
    }

    /// Whether the entry point's own compiler cannot have seen the node.
    fn is_foreign(&self, graph: &Graph, entry: NodeId, node: NodeId) -> bool {
        graph.unit(node) != graph.unit(entry) || self.job.units[graph.unit(node)].is_built()
    }

    fn check_stage(&mut self, graph: &Graph, entry: NodeId) {
        const MOST_REPORTED: usize = 8;
        let (model, label) = (graph.entry_model(entry), graph.quoted_label(entry));
        let is_broken = |&(node, restriction): &(NodeId, Restriction)| {
            restriction.stages.forbids(model)
                && (restriction.is_universal() || self.is_foreign(graph, entry, node))
        };
        let broken: Vec<_> = self.restricted().filter(is_broken).take(MOST_REPORTED).collect();
        for (node, Restriction { stages, cause }) in broken {
            let allowed: Vec<String> = stages.models().map(|model| model.to_string()).collect();
            let message = format!("{label} reaches {cause}, which the {model} stage forbids");
            let error =
                self.with_chain(Diagnostic::error(Problem::Stage, message), graph, entry, node);
            self.log.report(error.with_help(format!("it is for {}", allowed.join(", "))));
        }
        if let Some(function) = self.walker.reached().find(|node| self.recursive.contains(node)) {
            let name = graph.quoted_label(function);
            let message =
                format!("{label} reaches recursion through {name}, which a shader cannot have");
            let error =
                self.with_chain(Diagnostic::error(Problem::Stage, message), graph, entry, function);
            let cycle =
                if self.log.wants_detail() { self.cycle_from(graph, function) } else { Vec::new() };
            self.log.report(self.with_steps(error, graph, &cycle));
        }
    }

    /// The calls that lead from `start` round to a function met before.
    fn cycle_from(&self, graph: &Graph, start: NodeId) -> Vec<NodeId> {
        let (mut cycle, mut seen, mut node) = (Vec::new(), HashSet::default(), start);
        while seen.insert(node) {
            let next =
                || usage::successors(graph, node).filter(|next| self.recursive.contains(next));
            node =
                next().find(|next| seen.contains(next)).or_else(|| next().next()).unwrap_or(start);
            cycle.push(node);
        }
        cycle
    }

    fn with_chain(
        &self,
        error: Diagnostic,
        graph: &Graph,
        entry: NodeId,
        node: NodeId,
    ) -> Diagnostic {
        let chain =
            if self.log.wants_detail() { self.walker.chain(node) } else { vec![entry, node] };
        let error = error.about(graph.entry_name(entry)).with_note(self.job.place(graph, entry));
        self.with_steps(
            error.in_file(&self.job.file(graph, entry)),
            graph,
            chain.get(1..).unwrap_or_default(),
        )
    }

    fn with_steps(&self, mut error: Diagnostic, graph: &Graph, steps: &[NodeId]) -> Diagnostic {
        for (position, &step) in steps.iter().enumerate() {
            if position < CHAIN_ENDS || position + CHAIN_ENDS >= steps.len() {
                let verb = if graph.kind(step) == Kind::Function { "calls" } else { "uses" };
                error = error.with_note(format!("{verb} {}", self.job.place(graph, step)));
                error = error.in_file(&self.job.file(graph, step));
            } else if position == CHAIN_ENDS {
                error = error
                    .with_note(format!("and {} more calls, then", steps.len() - 2 * CHAIN_ENDS));
            }
        }
        error
    }

    fn required_modes(&mut self, graph: &Graph) -> Fatal<Vec<Instruction>> {
        let all = self.walker.reached().flat_map(|node| graph.modes(node));
        let mut all: Vec<Instruction> = all.map(|mode| graph.canonical(mode)).collect();
        self.walker.spend(16 * all.len())?;
        let mut seen = HashSet::default();
        all.retain(|mode| seen.insert(mode.clone()));
        Ok(all)
    }

    fn add_modes(&mut self, graph: &mut Graph, entry: NodeId) -> Fatal<()> {
        let mut draft = graph.draft(entry);
        let own = draft.notes.len();
        draft.notes.extend(self.required_modes(graph)?);
        let model = graph.entry_model(entry);
        if Stages::WORKGROUPS.contains(model) {
            self.add_shown_mode(
                graph,
                entry,
                &mut draft.notes,
                Restriction::takes_derivatives,
                modes::DERIVATIVE_GROUPS,
            );
            if draft.notes.len() > own {
                self.check_derivative_group(graph, entry, &draft.notes);
            }
        } else if model == ExecutionModel::Fragment {
            self.add_shown_mode(
                graph,
                entry,
                &mut draft.notes,
                Restriction::is_interlock,
                modes::INTERLOCKS,
            );
            let is_foreign = self.walker.reached().any(|node| self.is_foreign(graph, entry, node));
            draft.notes.extend(self.walker.reached().filter(|_| is_foreign).filter_map(|node| {
                match graph.built_in(node)? {
                    BuiltIn::FragDepth => Some(modes::plain(M::DepthReplacing)),
                    BuiltIn::FragStencilRefEXT => Some(modes::plain(M::StencilRefReplacingEXT)),
                    _ => None,
                }
            }));
        }
        if draft.notes.len() > own {
            graph.replace(entry, &draft);
        }
        Ok(())
    }

    /// Code that `needs_one` picks needs one of `choices`. Its module may show which.
    fn add_shown_mode(
        &mut self,
        graph: &Graph,
        entry: NodeId,
        notes: &mut Vec<Instruction>,
        needs_one: fn(Restriction) -> bool,
        choices: &[M],
    ) {
        let mut needers: Vec<(NodeId, Restriction)> =
            self.restricted().filter(|&(_, one)| needs_one(one)).collect();
        needers.sort_by_key(|&(node, _)| graph.unit(node));
        needers.dedup_by_key(|&mut (node, _)| graph.unit(node));
        let chosen = |notes: &[Instruction]| {
            notes
                .iter()
                .filter(|note| note.is_mode())
                .map(|note| M(note.word(2)))
                .find(|mode| choices.contains(mode))
        };
        for &(node, _) in needers.iter().filter(|&&(node, _)| self.is_foreign(graph, entry, node)) {
            let declared: Vec<Capability> =
                graph.capabilities(self.preambles[&graph.unit(node)]).collect();
            let mut shown = SHOWN_MODES.iter().filter(|(capability, mode)| {
                choices.contains(mode) && declared.contains(capability)
            });
            if let (Some(&(_, mode)), None) = (shown.next(), shown.next()) {
                // Another grouping is a contradiction, which is reported with the others.
                let is_met = choices == modes::INTERLOCKS && chosen(notes).is_some();
                notes.extend((!is_met).then(|| modes::plain(mode)));
            }
        }
        if let Some(&(node, restriction)) = needers
            .iter()
            .find(|&&(node, _)| self.is_foreign(graph, entry, node))
            .filter(|_| chosen(notes).is_none())
        {
            let names: Vec<String> = choices.iter().map(M::to_string).collect();
            let (label, cause) = (graph.quoted_label(entry), restriction.cause);
            let message = format!(
                "{label} reaches {cause}, and so needs an execution mode that no input shows"
            );
            let error = self.with_chain(
                Diagnostic::error(Problem::ExecutionMode, message),
                graph,
                entry,
                node,
            );
            self.log.report(
                error.with_help(format!("give the entry point one of {}", names.join(", "))),
            );
        }
    }

    /// Derivatives take groups of four invocations.
    fn check_derivative_group(&mut self, graph: &Graph, entry: NodeId, notes: &[Instruction]) {
        let find = |wanted: &[M]| {
            notes.iter().find(|note| note.is_mode() && wanted.contains(&M(note.word(2))))
        };
        let constant = workgroup::size_constant(graph, entry)
            .map(|size| workgroup::as_mode(graph, size, self.job));
        let size = constant.unwrap_or_else(|| find(&[M::LocalSize, M::LocalSizeId]).cloned());
        let (Some(group), Some(size)) = (find(modes::DERIVATIVE_GROUPS), size) else { return };
        let [Operand::Literal(x), Operand::Literal(y), Operand::Literal(z)] =
            modes::values(graph, &size)[..]
        else {
            return;
        };
        let (fits, rule) = match M(group.word(2)) {
            M::DerivativeGroupQuadsKHR => (x % 2 == 0 && y % 2 == 0, "an even width and height"),
            _ => (x.wrapping_mul(y).wrapping_mul(z) % 4 == 0, "a multiple of 4 invocations"),
        };
        if !fits {
            let (place, group) = (self.job.place(graph, entry), modes::text(graph, group));
            let message = format!(
                "{place} has LocalSize {x} {y} {z}, but its code needs {group}, which takes {rule}"
            );
            let error =
                Diagnostic::error(Problem::ExecutionMode, message).about(graph.entry_name(entry));
            self.log.report(error.in_file(&self.job.file(graph, entry)));
        }
    }

    fn list_interface(&mut self, graph: &mut Graph, entry: NodeId) -> Fatal<()> {
        let mut variables = self.walker.interface(graph, entry);
        self.walker.spend(4 * variables.len())?;
        if self.job.target.version < Version::V1_4 {
            variables.retain(|&variable| {
                matches!(graph.storage_class(variable), StorageClass::Input | StorageClass::Output)
            });
        }
        if graph.entry_model(entry) == ExecutionModel::Fragment {
            variables
                .iter()
                .filter(|&&node| self.is_foreign(graph, entry, node))
                .copied()
                .collect::<Vec<_>>()
                .into_iter()
                .for_each(|variable| make_flat(graph, variable));
        }
        let first = graph.first(entry);
        let listed = Instruction::new(Op::EntryPoint).literal(first.word(1)).id(Id(first.word(2)));
        let listed =
            listed.literals(first.string_words(3)).ids(variables.iter().map(|&node| node.into()));
        if listed.fits() {
            graph.edit(entry, |draft| draft.code = vec![listed]);
        } else {
            let (place, count) = (self.job.place(graph, entry), variables.len());
            let message =
                format!("{place} uses {count} variables, more than OpEntryPoint can list");
            self.log.report(
                Diagnostic::error(Problem::Limit, message).in_file(&self.job.file(graph, entry)),
            );
        }
        Ok(())
    }

    /// The strings that carry an export's required modes to a later link.
    fn note_modes_of(&mut self, graph: &mut Graph, export: NodeId) -> Fatal<Vec<NodeId>> {
        self.walker.walk(graph, export)?;
        let (name, mut strings) =
            (graph.linkage(export).map(|(name, _)| name).unwrap_or_default(), Vec::new());
        for mode in self.required_modes(graph)? {
            if mode.op == Op::ExecutionModeId || name.len() > usize::from(u16::MAX) {
                let (place, mode) = (self.job.place(graph, export), modes::text(graph, &mode));
                let message =
                    format!("{place} requires the mode {mode}, which a library cannot hold");
                let error = Diagnostic::error(Problem::ExecutionMode, message).about(&name);
                self.log.report(
                    error.with_help("require it in the entry point, or link without serialising"),
                );
                continue;
            }
            let words: Vec<u32> =
                mode.operands.iter().skip(1).map(|operand| operand.word()).collect();
            strings.push(
                graph.string(graph.unit(export), &quirks::required_mode_string(&name, &words)),
            );
        }
        Ok(strings)
    }
}

/// A fragment shader's integer inputs must be `Flat`. A library compiled for another stage has
/// built-ins without that.
fn make_flat(graph: &mut Graph, variable: NodeId) {
    let is_integer = graph.op(graph.scalar_type(graph.data_type(variable))) == Op::TypeInt;
    let is_input = graph.storage_class(variable) == StorageClass::Input;
    let has_one = [Decoration::Flat, Decoration::PerVertexKHR]
        .iter()
        .any(|&one| graph.has_decoration(variable, one));
    let is_array =
        graph.op(graph.data_type(variable)) == Op::TypeArray && graph.built_in(variable).is_some();
    if is_integer && is_input && !has_one && !is_array {
        graph.edit(variable, |draft| draft.notes.push(Instruction::decorate(Decoration::Flat)));
    }
}
