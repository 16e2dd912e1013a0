//! Describes a module from the linker's survey of it.

use foldhash::HashSet;
use spvld_grammar::{
    Id, Inst, Op,
    enums::{Decoration, ExecutionModel, LinkageType, StorageClass},
    view,
};

use super::{EntryPoint, Mode, Module, ResourceKind, Symbol, Variable, survey::Survey};
use crate::{
    analysis::{interface::Declared, stages::Stages},
    diagnostic::{Budget, Fatal},
    format::object::AtomKind,
    graph::{Graph, NodeId},
    quirks,
    reflect::{self, Subject},
};

pub(super) fn describe(survey: &Survey, file: &str) -> Fatal<Module> {
    let (graph, summary) = (&survey.graph, survey.summary);
    let preamble = graph.of_kind(AtomKind::Preamble).next().unwrap_or(NodeId::NONE);
    let texts = |op| graph.notes(preamble).filter(move |note| note.op() == op).map(Inst::text);

    // Many entry points can share one large function or variable, and each reads it again.
    let mut budget = Budget::new(64 * summary.words as usize + (1 << 24), "listing entry points");
    let entries = graph.in_input_order(graph.of_kind(AtomKind::EntryPoint)).into_iter();
    let entry_points = entries.map(|entry| entry_point(survey, entry, &mut budget));
    let entry_points: Vec<EntryPoint> = entry_points.collect::<Fatal<_>>()?;

    let bodies: HashSet<_> = entry_points.iter().flat_map(|entry| &entry.exported_as).collect();
    let symbols = symbols(survey).into_iter().filter(|symbol| !bodies.contains(&symbol.name));
    let (imports, exports) = symbols.partition(|symbol| symbol.linkage == LinkageType::Import);
    let mut reflection = reflect::read(&Subject {
        graph,
        named_units: None,
        nodes: &graph.in_input_order(graph.ids()),
        entries: &graph.in_input_order(graph.of_kind(AtomKind::EntryPoint)),
        is_kernel: summary.is_kernel(),
        addressing: summary.addressing,
    })?;
    reflection.version = summary.version;
    reflection.capabilities = graph.capabilities(preamble).collect();
    reflection.extensions = texts(Op::Extension).collect();
    Ok(Module {
        name: survey.member.as_deref().unwrap_or(file).to_owned(),
        bytes: 4 * summary.words as usize,
        version: summary.version,
        addressing_model: summary.addressing,
        memory_model: summary.memory,
        capabilities: reflection.capabilities.clone(),
        extensions: reflection.extensions.clone(),
        source_extensions: texts(Op::SourceExtension).collect(),
        exports,
        imports,
        entry_points,
        bindings: bindings(graph),
        reflection,
    })
}

fn symbols(survey: &Survey) -> Vec<Symbol> {
    let graph = &survey.graph;
    let of_shader = (!survey.summary.is_kernel()).then(|| survey.stages());
    let stages = |function: NodeId| match &of_shader {
        Some(stages) => {
            (stages[function] != Stages::ALL).then(|| stages[function].models().collect())
        }
        None => Some(vec![ExecutionModel::Kernel]),
    };
    let symbol = |node: NodeId| {
        let (name, linkage) = graph.linkage(node).filter(|_| graph.built_in(node).is_none())?;
        Some(Symbol {
            name,
            linkage,
            is_function: graph.kind(node) != AtomKind::Variable,
            signature: graph.type_text(graph.type_of(node)),
            stages: if graph.kind(node) == AtomKind::Function { stages(node) } else { None },
        })
    };
    let linkable = graph.ids().filter(|&node| graph.kind(node).is_linkable());
    graph.in_input_order(linkable).into_iter().filter_map(symbol).collect()
}

fn bindings(graph: &Graph) -> Vec<Variable> {
    let has_binding = |&node: &NodeId| graph.has_decoration(node, Decoration::Binding);
    let bound = graph.in_input_order(graph.of_kind(AtomKind::Variable).filter(has_binding));
    let mut bindings: Vec<Variable> = bound.into_iter().map(|node| variable(graph, node)).collect();
    bindings.sort_by_key(|variable| (variable.set.unwrap_or(0), variable.binding));
    bindings
}

fn entry_point(survey: &Survey, entry: NodeId, budget: &mut Budget) -> Fatal<EntryPoint> {
    let graph = &survey.graph;
    let mut interface = Vec::new();
    for node in graph.interface(entry) {
        let block = graph.declared_block(node);
        budget.spend(graph.notes_range(node).len() + graph.notes_range(block).len())?;
        interface.push(variable(graph, node));
    }
    Ok(EntryPoint {
        name: graph.entry_name(entry),
        model: graph.entry_model(entry),
        signature: graph.type_text(graph.type_of(graph.entry_function(entry))),
        exported_as: kernel_symbol(survey, entry, budget)?,
        modes: graph.modes(entry).map(|inst| mode(graph, inst)).collect(),
        interface,
    })
}

/// A kernel that merely hands its arguments to some other exported function does not own that one.
fn kernel_symbol(survey: &Survey, entry: NodeId, budget: &mut Budget) -> Fatal<Option<String>> {
    let graph = &survey.graph;
    if graph.entry_model(entry) != ExecutionModel::Kernel {
        return Ok(None);
    }
    let names = quirks::llvm::kernel_body_names(&graph.entry_name(entry));
    let [function, body] = [graph.entry_function(entry), survey.body_of(entry)];
    budget.spend(graph.words_range(function).len() + graph.notes_range(body).len())?;
    let mut symbols = [body, function].into_iter().filter_map(|node| graph.linkage(node));
    let own =
        symbols.find(|(name, linkage)| *linkage != LinkageType::Import && names.contains(name));
    Ok(own.map(|(name, _)| name))
}

pub(super) fn mode(graph: &Graph, note: view::ExecutionMode<'_>) -> Mode {
    let operand = |&word: &u32| match note.inst.op() {
        Op::ExecutionModeId => graph.integer_operand(Id(word)),
        _ => Some(word.into()),
    };
    Mode { mode: note.mode, operands: note.operands.iter().map(operand).collect() }
}

fn variable(graph: &Graph, node: NodeId) -> Variable {
    let declared = Declared::of(graph, node);
    let is_storage = declared.resource(graph) == Some(ResourceKind::StorageBuffer);
    Variable {
        name: graph.name(node).or_else(|| graph.name(graph.declared_block(node))),
        storage_class: if is_storage { StorageClass::StorageBuffer } else { declared.class },
        data_type: graph.type_text(declared.data),
        built_in: declared.built_in,
        location: declared.location,
        set: declared.set,
        binding: declared.binding,
    }
}
