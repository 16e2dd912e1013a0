//! An entry point with `FPFastMathDefault` can reach neither `NoContraction` nor the flag `Fast`.
//! A library's are restated in the flags that came with that mode.

use spvld_grammar::{
    Op,
    enums::{Decoration, ExecutionMode, FPFastMathMode as Flag},
};

use crate::{
    diagnostic::Fatal,
    graph::{Graph, LocalTypes, NodeId, Operand},
    link::usage::{self, Walker},
    object::Kind,
};

const ALL_THAT_FAST_ALLOWS: u32 = Flag::NotNaN.0
    | Flag::NotInf.0
    | Flag::NSZ.0
    | Flag::AllowRecip.0
    | Flag::AllowContract.0
    | Flag::AllowReassoc.0
    | Flag::AllowTransform.0;

pub(super) fn restate(graph: &mut Graph, entries: &[NodeId]) -> Fatal<()> {
    let has_default = |&&entry: &&NodeId| {
        graph.modes(entry).any(|mode| mode.word(2) == ExecutionMode::FPFastMathDefault.0)
    };
    let entries: Vec<NodeId> = entries.iter().filter(has_default).copied().collect();
    if entries.is_empty() {
        return Ok(());
    }
    let mut walker =
        Walker::new(graph, &usage::call_order(graph), |node| has_old_form(graph, node));
    for entry in entries {
        walker.walk(graph, graph.entry_function(entry))?;
        for node in walker.reached() {
            if has_old_form(graph, node) {
                restate_in(graph, node);
            }
        }
    }
    Ok(())
}

fn has_old_form(graph: &Graph, node: NodeId) -> bool {
    graph.kind(node) == Kind::Function
        && graph.notes(node).any(|note| match note.decoration() {
            Some(Decoration::FPFastMathMode) => note.word(3) & Flag::Fast.0 != 0,
            other => other == Some(Decoration::NoContraction),
        })
}

fn restate_in(graph: &mut Graph, function: NodeId) {
    let (types, mut draft) = (LocalTypes::new(graph, function), graph.draft(function));
    draft.notes.retain_mut(|note| {
        if note.is_decoration(Decoration::FPFastMathMode) && note.word(3) & Flag::Fast.0 != 0 {
            note.set_literal(3, ALL_THAT_FAST_ALLOWS);
        } else if note.is_decoration(Decoration::NoContraction) {
            note.set_literal(2, Decoration::FPFastMathMode.0);
            note.operands.push(Operand::Literal(0));
            // glslang marks integer arithmetic too, which can have no such flags.
            let scalar = graph.scalar_type(types.of(graph, note.word(1)));
            return !matches!(graph.op(scalar), Op::TypeInt | Op::TypeBool);
        }
        true
    });
    graph.replace(function, &draft);
}
