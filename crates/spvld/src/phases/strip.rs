//! `--strip-debug` and `--strip-reflect`. What a program or a driver reads stays: the strings of `debugPrintf`, a kernel's
//! argument types, and the language of a SYCL module.

use spvld_grammar::Op;

use crate::{
    format::object::AtomKind,
    graph::{Graph, Instruction, NodeId},
    quirks,
};

fn is_debug(op: Op) -> bool {
    matches!(
        op,
        Op::Name
            | Op::MemberName
            | Op::Line
            | Op::NoLine
            | Op::Source
            | Op::SourceContinued
            | Op::SourceExtension
            | Op::ModuleProcessed
    )
}

pub(crate) fn strip_debug(graph: &mut Graph) {
    let language = |preamble| {
        let source = graph.notes(preamble).find_map(quirks::llvm::sycl_source)?;
        Some((
            preamble,
            Instruction::new(Op::Source).literals(&[source.language.0, source.version]),
        ))
    };
    let languages: Vec<(NodeId, Instruction)> =
        graph.of_kind(AtomKind::Preamble).filter_map(language).collect();
    strip_nodes(graph);
    for (preamble, source) in languages {
        graph.edit(preamble, |draft| draft.notes.push(source));
    }
}

pub(crate) fn strip_reflection(graph: &mut Graph) {
    for node in graph.ids() {
        if graph.is_canon(node) && graph.notes(node).any(quirks::hlsl::is_for_reflection) {
            graph.edit(node, |draft| {
                draft.notes.retain(|note| !quirks::hlsl::is_for_reflection(note.inst()))
            });
        }
    }
}

fn strip_nodes(graph: &mut Graph) {
    for node in graph.ids() {
        if !graph.is_canon(node) || graph.kind(node) == AtomKind::DebugInfo {
            continue;
        }

        let uses_debug = graph.uses(node).iter().any(|used| {
            graph.kind(*used) == AtomKind::String || graph.is_debug_info(graph.canon(*used))
        });
        if !uses_debug && graph.instructions(node).all(|inst| inst.op() != Op::NoLine) {
            graph.remove_notes(node, |note| is_debug(note.op()));
            continue;
        }
        let mut draft = graph.draft(node);
        let keeps_debug = |note: &Instruction| {
            note.kept().is_some_and(|kept| graph.is_debug_info(graph.resolve(kept)))
        };
        draft.notes.retain(|note| !is_debug(note.op()) && !keeps_debug(note));
        draft.code.retain(|inst| !is_debug(inst.op()) && !graph.is_debug_instruction(inst.inst()));
        graph.replace(node, &draft);
    }
}
