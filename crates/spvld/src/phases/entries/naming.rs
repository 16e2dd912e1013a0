//! The names of entry points.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt, HashSet};
use spvld_grammar::{Id, Op, enums::ExecutionModel, view};

use crate::{
    Diagnostic, LinkOption, Problem,
    analysis::wrappers::wrapped_body,
    diagnostic::Log,
    format::{names, object::AtomKind},
    graph::{Graph, Instruction, NodeId},
    job::{Job, program::Program},
    quirks,
};

/// The longest name, in bytes, that leaves an instruction room for more.
const LONGEST_NAME: usize = 65_535;

/// Gives each entry point the name that the options chose, and with it what carries its name.
pub(super) fn rename(graph: &mut Graph, program: &mut Program, log: &mut Log) {
    for (entry, new) in std::mem::take(&mut program.new_names) {
        let (old, function, unit) =
            (graph.entry_name(entry), graph.entry_function(entry), graph.unit(entry));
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
        for note in &mut draft.notes {
            let Some(text) = note.kept().map(|kept| graph.definition(kept).text()) else {
                continue;
            };
            let reading =
                quirks::llvm::argument_string_readings(&text).find(|(_, name, _)| *name == old);
            if let Some((prefix, _, types)) = reading.filter(|_| text.len() <= LONGEST_NAME) {
                *note = Instruction::keep(graph.string(unit, &format!("{prefix}.{new}.{types}")));
            }
        }
        graph.replace(entry, &draft);
        rename_in_reflection(graph, entry, &old, &new);
        for function in [function].into_iter().chain(wrapped_body(graph, function)) {
            if graph.name(function).as_ref() == Some(&old) {
                graph.edit(function, |draft| draft.set_name(&new));
            }
        }
    }
}

fn rename_in_reflection(graph: &mut Graph, entry: NodeId, old: &str, new: &str) {
    let names_kernel = |&node: &NodeId| {
        view::ExtInst::of(graph.first(node)).is_some_and(|inst| {
            let name = inst.operands.get(quirks::clspv::REFLECTED_NAME);
            quirks::clspv::is_kernel_reflection(&graph.set_name(inst), inst.number)
                && name.is_some_and(|name| graph.definition(name).text() == old)
        })
    };
    let reflections: Vec<NodeId> = graph.kept(entry).filter(names_kernel).collect();
    for node in reflections {
        let position = view::ExtInst::operands.nth(quirks::clspv::REFLECTED_NAME);
        let name = graph.string(graph.unit(node), new);
        graph.edit(node, |draft| draft.edit_first(|inst| inst.set(position, name)));
    }
}

/// Two entry points with one stage and name must be one kernel: declared in one module and defined
/// in another, or two wrappers of one body. Their modes are joined.
pub(super) fn merge_repeats(graph: &mut Graph, program: &mut Program, job: Job<'_>, log: &mut Log) {
    let is_declared = |graph: &Graph, entry: NodeId| {
        graph.kind(graph.named_function(entry)) != AtomKind::Function
    };
    let body = |graph: &Graph, entry: NodeId| {
        let function = graph.entry_function(entry);
        wrapped_body(graph, function).unwrap_or(function)
    };
    // Where a kernel's body is a duplicate symbol, that error says it all.
    let duplicates: HashSet<String> = log.symbols_with(Problem::DuplicateSymbol).collect();
    let mut firsts = HashMap::with_capacity(program.entries.len());
    let position = |&entry: &NodeId| {
        let (key, next) = ((graph.entry_model(entry), graph.entry_name_words(entry)), firsts.len());
        *firsts.entry(key).or_insert(next)
    };
    let positions: Vec<usize> = program.entries.iter().map(position).collect();
    let (mut kept, mut rivals) = (Vec::<NodeId>::new(), BTreeMap::<usize, Vec<NodeId>>::new());
    let mut joined = BTreeMap::<usize, Vec<Instruction>>::new();
    for (&entry, position) in program.entries.iter().zip(positions) {
        let Some(first) = kept.get_mut(position) else {
            kept.push(entry);
            continue;
        };
        let are_one = is_declared(graph, *first)
            || is_declared(graph, entry)
            || body(graph, *first) == body(graph, entry);
        if !are_one || job.options.strict {
            rivals.entry(position).or_insert_with(|| vec![*first]).push(entry);
            continue;
        }
        let dropped =
            if is_declared(graph, *first) { std::mem::replace(first, entry) } else { entry };
        let modes = graph.modes(dropped).map(|mode| graph.instruction(mode.inst));
        joined.entry(position).or_default().extend(modes);
    }
    for (position, modes) in joined {
        graph.edit(kept[position], |draft| draft.notes.extend(modes));
    }
    for entries in rivals.into_values() {
        let bodies = quirks::llvm::kernel_body_names(&graph.entry_name(entries[0]));
        if !bodies.iter().any(|body| duplicates.contains(body)) {
            log.report(clash(graph, job, &entries));
        }
    }
    program.entries = kept;
}

fn clash(graph: &Graph, job: Job<'_>, entries: &[NodeId]) -> Diagnostic {
    const MOST_LISTED: usize = 8;
    let (name, model) = (graph.entry_name(entries[0]), graph.entry_model(entries[0]));
    let [a, b] = [entries[0], entries[1]].map(|entry| job.file(graph, entry));
    let message = format!("{a} and {b} both have a {model} entry point {}", names::quoted(&name));
    let mut error = Diagnostic::error(Problem::EntryPoint, message).in_file(&a).in_file(&b);
    for file in entries.iter().take(MOST_LISTED).skip(2).map(|&entry| job.file(graph, entry)) {
        error = error.with_note(format!("so has {file}")).in_file(&file);
    }
    if let Some(more @ 1..) = entries.len().checked_sub(MOST_LISTED) {
        error = error.with_note(format!("and so have {more} more"));
    }
    let mut help =
        LinkOption::RENAME_ENTRY.help("rename one with {}").with_value(format!("{b}:{name}=NEW"));
    if model == ExecutionModel::Kernel && !job.options.allow_multiple_definition {
        let sentence = "if they are copies of one template, {} takes the first";
        help = help.and(LinkOption::ALLOW_MULTIPLE_DEFINITION.help(sentence));
    }
    error.with_help(help).about(name)
}
