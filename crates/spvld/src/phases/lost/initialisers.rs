//! glslang, DXC and Slang set a global's first value in the entry point, and so drop it in a library.
//! This finds the globals that are read while they would still have that value.
//!
//! ```text
//! start(7); draw();           written first on every path         fine
//! if (c) start(7); draw();    on some paths only                  a warning
//! draw(); start(7);           on no path                          an error
//! ```

use foldhash::{HashMap, HashSet};
use spvld_grammar::{
    Id, Op, View,
    enums::{Decoration, StorageClass},
};

use super::is_library;
use crate::{
    Diagnostic, Warning,
    analysis::{
        calls, liveness,
        pointers::{self, Access},
    },
    diagnostic::Log,
    format::object::AtomKind,
    graph::{Graph, NodeId},
    job::{Job, program::Program},
};

/// A bit for each of the variables that are followed together.
type Set = u128;

/// What a function and its callees do.
#[derive(Clone, Copy, Default)]
struct Summary {
    writes: Set,
    /// On every path to a return.
    sure_writes: Set,
    /// Likewise.
    sure_reads: Set,
    /// On some path that has not read it before.
    blind_writes: Set,
    read_before_any_write: Set,
    read_before_sure_write: Set,
}

pub(super) fn check(graph: &Graph, program: &mut Program, job: Job<'_>, log: &mut Log) {
    let suspects = suspects(graph, job);
    if suspects.is_empty() {
        return;
    }
    let entries: Vec<NodeId> =
        program.entries.iter().map(|&own| graph.entry_function(own)).collect();
    let order = calls::call_order_from(graph, entries.iter().copied());
    let is_entry: HashSet<NodeId> = entries.iter().copied().collect();
    for variables in suspects.chunks(Set::BITS as usize) {
        let bits: HashMap<NodeId, Set> =
            (0..).zip(variables).map(|(at, &own)| (own, 1 << at)).collect();
        let mut summaries = HashMap::<NodeId, Summary>::default();
        for &node in order.nodes().iter().filter(|&&own| graph.kind(own) == AtomKind::Function) {
            let mut summary = summarise(graph, node, &bits, &summaries);
            // A function that either reads a variable or sets it may do as its arguments say.
            if !is_entry.contains(&node) {
                summary.read_before_any_write &= !summary.blind_writes;
            }
            summaries.insert(node, summary);
        }
        for &variable in variables {
            let all = || entries.iter().filter_map(|entry| summaries.get(entry));
            let has = |set: Set| set & bits[&variable] != 0;
            let is_written = all().any(|own| has(own.writes));
            // Another invocation may have written it.
            if is_written && graph.storage_class(variable) == StorageClass::Workgroup {
                continue;
            }
            let is_sure = all().any(|own| has(own.read_before_any_write));
            // A loop that fills an array writes nothing on the path that skips the loop.
            let is_array = graph.array_element(graph.data_type(variable)).is_some();
            if is_sure || !is_array && all().any(|own| has(own.read_before_sure_write)) {
                let problem = problem(graph, job, variable, [is_sure, is_written]);
                match is_sure && job.options.optimise {
                    true => program.unset_globals.push((variable, problem)),
                    false => log.report(problem),
                }
            }
        }
    }
}

fn suspects(graph: &Graph, job: Job<'_>) -> Vec<NodeId> {
    let is_own = |&node: &NodeId| {
        graph.kind(node) == AtomKind::Variable && is_library(job, graph.unit(node))
    };
    let is_unset = |&variable: &NodeId| {
        matches!(graph.storage_class(variable), StorageClass::Private | StorageClass::Workgroup)
            && graph.initializer(variable).is_none()
            && graph.linkage_name(variable).is_none()
            // Such blocks are views of the same memory.
            && !graph.has_decoration(graph.data_type(variable), Decoration::Block)
    };
    let all = graph.ids().filter(is_own).map(|node| graph.canon(node));
    let mut suspects = graph.in_input_order(all.filter(is_unset));
    suspects.dedup();
    suspects
}

/// Compilers write a block after all that lead forward to it. A loop's first round is all that counts.
fn summarise(
    graph: &Graph,
    function: NodeId,
    bits: &HashMap<NodeId, Set>,
    callees: &HashMap<NodeId, Summary>,
) -> Summary {
    let mut accesses = HashMap::<usize, Vec<(Set, Access)>>::default();
    if graph.code_uses(function).iter().any(|&used| bits.contains_key(&graph.canon(used))) {
        pointers::visit_accesses(graph, function, |origin, access, inst| {
            if let Some(&bit) = bits.get(&graph.resolve(origin)) {
                accesses.entry(inst.at).or_default().push((bit, access));
            }
        });
    }
    let (mut summary, mut at_return) = (Summary::default(), [Set::MAX; 2]);
    // The sure writes and reads on the way to each label that has been named.
    let mut at_labels = HashMap::<Id, [Set; 2]>::default();
    for inst in graph.instructions(function) {
        for &(bit, access) in accesses.get(&inst.at).into_iter().flatten() {
            summary.add(Summary::of_access(bit, access));
        }
        match inst.view() {
            View::Label(label) => {
                [summary.sure_writes, summary.sure_reads] =
                    at_labels.remove(&label.result).unwrap_or([summary.writes, 0]);
            }
            View::FunctionCall(call) => {
                summary.add(callees.get(&graph.resolve(call.callee)).copied().unwrap_or_default());
            }
            View::Branch(_) | View::BranchConditional(_) | View::Switch(_) => {
                let ids = (inst.at..inst.end()).filter(|&at| graph.code.is_id(at));
                for target in ids.map(|at| Id(graph.code.words[at])) {
                    summary.narrow(at_labels.entry(target).or_insert([Set::MAX; 2]));
                }
            }
            _ if matches!(inst.op(), Op::Return | Op::ReturnValue) => {
                summary.narrow(&mut at_return)
            }
            _ => {}
        }
    }
    Summary { sure_writes: at_return[0] & summary.writes, sure_reads: at_return[1], ..summary }
}

impl Summary {
    fn of_access(bit: Set, access: Access) -> Self {
        let (read, writes) = if access == Access::Read { (bit, 0) } else { (0, bit) };
        Self {
            writes,
            sure_writes: writes,
            sure_reads: read,
            blind_writes: writes,
            read_before_any_write: read,
            read_before_sure_write: read,
        }
    }

    /// Keeps of the sure writes and reads at a join only those that this way there has too.
    fn narrow(&self, [writes, reads]: &mut [Set; 2]) {
        (*writes, *reads) = (*writes & self.sure_writes, *reads & self.sure_reads);
    }

    /// Lets `next` run after the code so far.
    fn add(&mut self, next: Self) {
        self.read_before_any_write |= next.read_before_any_write & !self.writes;
        self.read_before_sure_write |= next.read_before_sure_write & !self.sure_writes;
        self.blind_writes |= next.blind_writes & !self.sure_reads;
        self.sure_reads |= next.sure_reads;
        self.writes |= next.writes;
        self.sure_writes |= next.sure_writes;
    }
}

fn problem(
    graph: &Graph,
    job: Job<'_>,
    variable: NodeId,
    [is_sure, is_written]: [bool; 2],
) -> Diagnostic {
    let place = job.place(graph, variable);
    let problem = match (is_sure, is_written) {
        (false, _) => Diagnostic::warn(
            Warning::NeverWritten,
            format!("{place} may be read before it is written"),
        ),
        (_, true) => Diagnostic::refuse(
            Warning::NeverWritten,
            format!("{place} is read before it is written"),
        ),
        _ => Diagnostic::refuse(
            Warning::NeverWritten,
            format!("{place} is read, and nothing writes it"),
        ),
    };
    let reader = readers(graph, variable).next().map(|reader| {
        let line = graph.source_line_of_use(reader, variable);
        format!("read by {}", job.units.place_at(graph, reader, line))
    });
    let help = "a library loses a global's initialiser: make it a constant inside the function, or set it in one";
    reader
        .into_iter()
        .fold(problem, Diagnostic::with_note)
        .in_file(&job.file(graph, variable))
        .with_help(help)
}

fn readers(graph: &Graph, variable: NodeId) -> impl Iterator<Item = NodeId> {
    let reads_it = move |&function: &NodeId| {
        let mut is_read = false;
        pointers::visit_accesses(graph, function, |origin, access, _| {
            is_read |= access == Access::Read && graph.resolve(origin) == variable;
        });
        is_read
    };
    graph.functions_using(|used| graph.canon(used) == variable).into_iter().filter(reads_it)
}

/// Under `-O`, a read counts only if it survives.
pub(crate) fn report_remaining(graph: &Graph, program: &mut Program, log: &mut Log) {
    if program.unset_globals.is_empty() {
        return;
    }
    let is_live = liveness::mark_live(graph, &liveness::roots(graph, program));
    for (variable, error) in std::mem::take(&mut program.unset_globals) {
        if readers(graph, variable).any(|reader| is_live[reader]) {
            log.report(error);
        }
    }
}
