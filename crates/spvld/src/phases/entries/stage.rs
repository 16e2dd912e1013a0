//! Reports what an entry point reaches and its stage or its modes forbid.

use foldhash::HashSet;
use spvld_grammar::{
    Id,
    enums::{ExecutionMode, ExecutionModel, StorageClass},
    view,
};

use super::reached::Reached;
use crate::{
    Diagnostic, Problem, Warning,
    analysis::{
        calls,
        interface::arrayed,
        pointers::{self, Access},
        stages,
    },
    diagnostic::Log,
    format::object::AtomKind,
    graph::{Graph, LocalTypes, NodeId},
};

const MOST_REPORTED: usize = 8;

pub(super) fn check(graph: &Graph, reached: &Reached<'_>, log: &mut Log) {
    let mut checker = Checker { graph, reached, model: graph.entry_model(reached.root), log };
    checker.restrictions();
    checker.reconvergence();
    checker.one_way_memory();
    checker.mesh_output_counts();
    checker.array_lengths();
    checker.recursion();
}

struct Checker<'a> {
    graph: &'a Graph,
    reached: &'a Reached<'a>,
    model: ExecutionModel,
    log: &'a mut Log,
}

impl<'a> Checker<'a> {
    fn error(&self, what: &str, node: NodeId) -> Diagnostic {
        let message = format!("{} reaches {what}", self.graph.quoted_label(self.reached.root));
        let error = Diagnostic::error(Problem::Stage, message);
        self.reached.with_chain(error, self.graph, node, self.log)
    }

    fn foreign(&self, kind: AtomKind) -> impl Iterator<Item = NodeId> + use<'a> {
        let Self { graph, reached, .. } = *self;
        let nodes = reached.walker.reached();
        nodes.filter(move |&node| graph.kind(node) == kind && reached.holds_foreign(graph, node))
    }

    fn restrictions(&mut self) {
        let Self { graph, reached, model, .. } = *self;
        let memory = reached.job.target.memory;
        // A variable is reported once, with the stages that all its restrictions leave.
        let mut variables = HashSet::default();
        let broken = reached.restricted().filter(|&(node, restriction)| {
            restriction.stages_under(memory).forbids(model)
                && (restriction.is_universal()
                    || reached.is_foreign(graph, reached.author(graph, node, restriction)))
                && (graph.kind(node) != AtomKind::Variable || variables.insert(node))
        });
        for (node, restriction) in broken.take(MOST_REPORTED) {
            let (cause, mut stages) = (restriction.cause, restriction.stages_under(memory));
            if graph.kind(node) == AtomKind::Variable {
                let all = stages::restrictions(graph, node, reached.job.target.version);
                stages = all.iter().fold(stages, |stages, one| stages & one.stages);
            }
            let allowed: Vec<String> = stages.models().map(|model| model.to_string()).collect();
            let mut error = self.error(&format!("{cause}, which the {model} stage forbids"), node);
            if let stages::Cause::Instruction(op) = cause
                && let Some(line) = graph.source_line_where(node, |inst| inst.op() == op)
            {
                error = error.with_note(format!("which has {op}, at {line}"));
            }
            self.log.report(error.with_help(format!("it is for {}", allowed.join(", "))));
        }
    }

    fn reconvergence(&mut self) {
        let mode = ExecutionMode::MaximallyReconvergesKHR;
        if self.graph.has_mode(self.reached.root, mode)
            && let Some((node, repack)) = self.reached.restricted().find(|(_, one)| one.repacks())
        {
            let what = format!("{}, which its mode {mode} forbids", repack.cause);
            self.log.report(self.error(&what, node));
        }
    }

    /// Memory that the stage can only read, or only write.
    fn one_way_memory(&mut self) {
        let Self { graph, model, .. } = *self;
        let (class, forbidden, what) = match model {
            ExecutionModel::AnyHitKHR | ExecutionModel::ClosestHitKHR => {
                (StorageClass::HitAttributeKHR, Access::Write, "a write to a hit attribute")
            }
            ExecutionModel::MeshEXT => (StorageClass::Output, Access::Read, "a read of an output"),
            _ => return,
        };
        let does_it = |&function: &NodeId| {
            let (types, mut found) = (LocalTypes::new(graph, function), false);
            pointers::visit_accesses(graph, function, |origin, access, _| {
                found |= access == forbidden
                    && graph.pointer_class(types.of(graph, origin)) == Some(class);
            });
            found
        };
        if let Some(function) = self.foreign(AtomKind::Function).find(does_it) {
            self.log
                .report(self.error(&format!("{what}, which the {model} stage forbids"), function));
        }
    }

    fn mesh_output_counts(&mut self) {
        let Self { graph, reached, .. } = *self;
        let excess = |(count, mode): (Id, ExecutionMode)| {
            let most = *graph.modes(reached.root).find(|own| own.mode == mode)?.operands.first()?;
            let count = graph.integer_operand(count).filter(|&count| count > most.into())?;
            Some(format!(
                "OpSetMeshOutputsEXT with a count of {count}, where its mode {mode} is {most}"
            ))
        };
        let in_function = |function: NodeId| {
            let counts = graph.instructions(function).filter_map(view::SetMeshOutputsEXT::of);
            let mut counts = counts.flat_map(|set| {
                [
                    (set.vertices, ExecutionMode::OutputVertices),
                    (set.primitives, ExecutionMode::OutputPrimitivesEXT),
                ]
            });
            Some((function, counts.find_map(excess)?))
        };
        if self.model == ExecutionModel::MeshEXT
            && let Some((function, what)) = self.foreign(AtomKind::Function).find_map(in_function)
        {
            self.log.report(self.error(&what, function));
        }
    }

    fn array_lengths(&mut self) {
        let Self { graph, reached, .. } = *self;
        let misfit = |node| Some((node, misfit(graph, reached.root, node)?));
        let misfits = self.foreign(AtomKind::Variable).filter_map(misfit);
        for (node, [length, wanted]) in misfits.take(MOST_REPORTED) {
            let name = graph.quoted_label(node);
            let what = format!("the array {name} of {length}, where its modes ask for {wanted}");
            let help = "give both modules the same layout qualifiers";
            self.log.report(self.error(&what, node).with_help(help));
        }
    }

    fn recursion(&mut self) {
        let Self { graph, reached, .. } = *self;
        let is_recursive = |node: &NodeId| reached.recursive.contains(node);
        let Some(function) = reached.walker.reached().find(is_recursive) else { return };
        let name = graph.quoted_label(function);
        let root = graph.quoted_label(reached.root);
        let what = format!("{root} reaches recursion through {name}");
        // Some OpenCL drivers run it.
        let problem = match reached.job.target.is_kernel() {
            true => {
                Diagnostic::warn(Warning::KernelRecursion, what + ", which OpenCL does not support")
            }
            false => Diagnostic::error(Problem::Stage, what + ", which a shader cannot have"),
        };
        let cycle =
            self.log.wants_detail().then(|| cycle_from(graph, &reached.recursive, function));
        let problem = reached.with_chain(problem, graph, function, self.log);
        self.log.report(reached.with_steps(problem, graph, &cycle.unwrap_or_default(), self.log));
    }
}

/// The length of an array over vertices or primitives that does not suit the entry point, and the
/// one that would. Only a mesh shader's cannot be too long.
fn misfit(graph: &Graph, entry: NodeId, node: NodeId) -> Option<[u64; 2]> {
    let wanted = u64::from(arrayed::length_by_modes(graph, entry, node)?);
    let length = graph.array_length(graph.data_type(node))?;
    let fits = match graph.entry_model(entry) {
        ExecutionModel::MeshEXT => length == wanted,
        // Its indices are one flat array.
        ExecutionModel::MeshNV if graph.built_in(node).is_some() => true,
        _ => length >= wanted,
    };
    (!fits).then_some([length, wanted])
}

/// The calls that lead from `start` round to a function met before.
fn cycle_from(graph: &Graph, recursive: &HashSet<NodeId>, start: NodeId) -> Vec<NodeId> {
    let (mut cycle, mut seen, mut node) = (vec![start], HashSet::default(), start);
    while seen.insert(node) {
        let next = || calls::successors(graph, node).filter(|next| recursive.contains(next));
        node = next().find(|next| seen.contains(next)).or_else(|| next().next()).unwrap_or(start);
        cycle.push(node);
    }
    cycle
}
