//! An entry point with `FPFastMathDefault` can reach neither `NoContraction` nor the flag `Fast`.
//! A library's are restated in the flags that came with that mode.

use spvld_grammar::{
    Op,
    enums::{Decoration, ExecutionMode, FPFastMathMode as Flag},
    view::{self, Annotation},
};

use crate::{
    analysis::calls::{self, Walker},
    diagnostic::Fatal,
    format::object::AtomKind,
    graph::{Graph, LocalTypes, NodeId},
};

const ALL_THAT_FAST_ALLOWS: u32 = Flag::NotNaN.0
    | Flag::NotInf.0
    | Flag::NSZ.0
    | Flag::AllowRecip.0
    | Flag::AllowContract.0
    | Flag::AllowReassoc.0
    | Flag::AllowTransform.0;

pub(super) fn restate(graph: &mut Graph, entries: &[NodeId]) -> Fatal<()> {
    let has_default = |&&entry: &&NodeId| graph.has_mode(entry, ExecutionMode::FPFastMathDefault);
    let entries: Vec<NodeId> = entries.iter().filter(has_default).copied().collect();
    if entries.is_empty() {
        return Ok(());
    }
    let mut walker =
        Walker::new(graph, &calls::call_order(graph), |node| has_old_form(graph, node));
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
    graph.kind(node) == AtomKind::Function
        && graph
            .annotations(node)
            .any(|note| is_fast(note) || note.decoration == Decoration::NoContraction)
}

fn is_fast(note: Annotation<'_>) -> bool {
    note.decoration == Decoration::FPFastMathMode
        && note.value().is_some_and(|flags| flags & Flag::Fast.0 != 0)
}

fn restate_in(graph: &mut Graph, function: NodeId) {
    let (types, mut draft) = (LocalTypes::new(graph, function), graph.draft(function));
    draft.notes.retain_mut(|note| {
        if Annotation::of(note.inst()).is_some_and(is_fast) {
            note.set(view::Decorate::parameters, ALL_THAT_FAST_ALLOWS);
        } else if note.is_decoration(Decoration::NoContraction) {
            note.set(view::Decorate::decoration, Decoration::FPFastMathMode);
            note.push(0_u32);
            // glslang marks integer arithmetic too, which can have no such flags.
            let scalar = graph.scalar_type(types.of(graph, note.inst().first_input()));
            return !matches!(graph.op(scalar), Op::TypeInt | Op::TypeBool);
        }
        true
    });
    graph.replace(function, &draft);
}
