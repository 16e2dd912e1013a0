//! `--strip-debug`. Strings that a program or a driver reads stay: those of `debugPrintf`, and a
//! kernel's argument types.

use spvld_grammar::Op;

use crate::{
    graph::Graph,
    object::{KEEP, Kind},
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

pub(super) fn strip_debug(graph: &mut Graph) {
    for node in graph.ids() {
        if !graph.is_canon(node) || graph.kind(node) == Kind::DebugInfo {
            continue;
        }
        let is_debug_node = |word: u32| graph.is_debug_info(graph.resolve(word));
        let uses_debug = graph
            .uses(node)
            .iter()
            .any(|used| graph.kind(*used) == Kind::String || is_debug_node(used.0));
        if !uses_debug && graph.instructions(node).all(|inst| inst.op() != Op::NoLine) {
            graph.remove_notes(node, |note| is_debug(note.op()));
            continue;
        }
        let mut draft = graph.draft(node);
        draft
            .notes
            .retain(|note| !(is_debug(note.op) || note.op == KEEP && is_debug_node(note.word(1))));
        draft.code.retain(|inst| {
            let is_extended = matches!(inst.op, Op::ExtInst | Op::ExtInstWithForwardRefsKHR);
            !(is_debug(inst.op) || is_extended && is_debug_node(inst.word(3)))
        });
        graph.replace(node, &draft);
    }
}
