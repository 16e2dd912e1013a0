//! The names of entry points.

use foldhash::{HashMap, HashSet};
use spvld_grammar::Op;

use super::wrapped_body;
use crate::{
    Diagnostic, Problem,
    diagnostic::Log,
    graph::{Graph, Instruction, NodeId},
    link::{Job, reach::Program},
    object::{Id, KEEP, Kind},
    quirks,
    words::Inst,
};

/// The longest name, in bytes, that leaves an instruction room for more.
const LONGEST_NAME: usize = 65_535;

/// Gives each entry point the name that the options chose, and with it what carries its name.
pub(super) fn rename(graph: &mut Graph, program: &mut Program, log: &mut Log) {
    for (&entry, new) in program.entries.iter().zip(std::mem::take(&mut program.entry_names)) {
        let (old, function, unit) =
            (graph.entry_name(entry), graph.entry_function(entry), graph.unit(entry));
        if old == new {
            continue;
        }
        if new.len() > LONGEST_NAME {
            log.report(Diagnostic::error(
                Problem::Limit,
                format!("the new name of `{old}` is too long"),
            ));
            continue;
        }
        let mut draft = graph.draft(entry);
        let renamed =
            Instruction::new(Op::EntryPoint).literal(graph.entry_model(entry).0).id(function);
        draft.code = vec![renamed.string(&new).ids(graph.interface(entry).map(Id::from))];
        for note in draft.notes.iter_mut().filter(|note| note.op == KEEP) {
            let text = graph.definition(note.word(1)).string(2);
            let reading = quirks::argument_string_readings(&text).find(|(_, name, _)| *name == old);
            if let Some((prefix, _, types)) = reading.filter(|_| text.len() <= LONGEST_NAME) {
                note.set_id(1, graph.string(unit, &format!("{prefix}.{new}.{types}")));
            }
        }
        graph.replace(entry, &draft);
        rename_in_reflection(graph, function, &old, &new);
        if graph.name(function) == Some(old) {
            graph.edit(function, |draft| draft.set_name(&new));
        }
    }
}

fn rename_in_reflection(graph: &mut Graph, function: NodeId, old: &str, new: &str) {
    let kept = graph.notes(function).filter(|note| note.op() == KEEP);
    let names_kernel = |&node: &NodeId| {
        let inst = graph.first(node);
        graph.kind(node) == Kind::NonSemantic
            && quirks::is_kernel_reflection(&graph.set_name(inst), inst.word(4))
            && graph.definition(inst.word(quirks::REFLECTED_NAME)).string(2) == old
    };
    let reflections: Vec<NodeId> =
        kept.map(|note| graph.resolve(note.word(1))).filter(names_kernel).collect();
    for node in reflections {
        let name = graph.string(graph.unit(node), new);
        graph
            .edit(node, |draft| draft.edit_first(|inst| inst.set_id(quirks::REFLECTED_NAME, name)));
    }
}

/// Two entry points with one stage and name must be one kernel: declared in one module and defined
/// in another, or a template in both. Their modes are joined.
pub(super) fn merge_repeats(graph: &mut Graph, program: &mut Program, job: Job<'_>, log: &mut Log) {
    let is_declared = |graph: &Graph, entry: NodeId| {
        graph.kind(graph.named_by(graph.first(entry).word(2))) != Kind::Function
    };
    let body = |graph: &Graph, entry: NodeId| {
        let function = graph.entry_function(entry);
        wrapped_body(graph, function).unwrap_or(function)
    };
    let (mut positions, mut kept) = (HashMap::default(), Vec::<NodeId>::new());
    for &entry in &program.entries {
        let key = (graph.entry_model(entry), graph.entry_name(entry));
        let position = *positions.entry(key).or_insert(kept.len());
        let Some(first) = kept.get_mut(position) else {
            kept.push(entry);
            continue;
        };
        let are_one = is_declared(graph, *first)
            || is_declared(graph, entry)
            || body(graph, *first) == body(graph, entry);
        if !are_one || job.options.strict {
            log.report(clash(graph, job, [*first, entry]));
            continue;
        }
        let dropped =
            if is_declared(graph, *first) { std::mem::replace(first, entry) } else { entry };
        let modes: Vec<Instruction> =
            graph.modes(dropped).map(|mode| graph.instruction(mode)).collect();
        graph.edit(*first, |draft| draft.notes.extend(modes));
    }
    program.entries = kept;
}

fn clash(graph: &Graph, job: Job<'_>, entries: [NodeId; 2]) -> Diagnostic {
    let (name, model) = (graph.entry_name(entries[0]), graph.entry_model(entries[0]));
    let [a, b] = entries.map(|entry| job.file(graph, entry));
    Diagnostic::error(
        Problem::EntryPoint,
        format!("{a} and {b} both have a {model} entry point `{name}`"),
    )
    .with_help(format!("rename one with --rename-entry {b}:{name}=NEW"))
    .in_file(&a)
    .in_file(&b)
    .about(name)
}

/// Drivers that translate to LLVM crash on another function with a kernel's name, or rename one.
pub(super) fn remove_clashing_names(graph: &mut Graph, entries: &[NodeId]) {
    let mut owners: HashMap<&[u32], HashSet<NodeId>> = HashMap::default();
    for &entry in entries {
        owners
            .entry(graph.first(entry).string_words(3))
            .or_default()
            .insert(graph.entry_function(entry));
    }
    let is_own_name = |note: Inst<'_>| note.op() == Op::Name && Id(note.word(1)) == Id::OWN;
    let clashes = |&function: &NodeId| {
        let mut names = graph.notes(function).filter(|&note| is_own_name(note));
        names.any(|name| {
            owners.get(name.string_words(2)).is_some_and(|owners| !owners.contains(&function))
        })
    };
    let functions =
        graph.ids().filter(|&node| matches!(graph.kind(node), Kind::Function | Kind::Declaration));
    let clashing: Vec<NodeId> =
        if entries.is_empty() { Vec::new() } else { functions.filter(clashes).collect() };
    clashing.into_iter().for_each(|function| graph.remove_notes(function, is_own_name));
}
