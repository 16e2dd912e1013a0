//! Reports the marks that a compiler has inlined. The placeholder's call is gone there, and its
//! made-up result is folded into the caller, so no link can mend that.

use spvld_grammar::{string, view};

use crate::{
    Diagnostic, Problem,
    diagnostic::Log,
    format::{names, object::AtomKind},
    graph::{Graph, NodeId},
    job::units::Units,
    quirks::mark::{self, Mark},
};

const HELP: &str = "keep it a function: with DXC it needs `[noinline]`, and with glslang `[[noinline]]` \
     (GL_EXT_function_control_attributes); or optimise after the link instead of before";

pub(super) fn report(graph: &Graph, units: &Units, log: &mut Log) {
    if !units.totals().has_marks {
        return;
    }
    // The decoder has removed every mark that stood in its own function.
    let is_mark = |node: NodeId| {
        graph.kind(node) == AtomKind::String && mark::is_mark(graph.first(node).inputs())
    };
    for function in graph.in_input_order(graph.functions_using(is_mark).into_iter()) {
        let calls = graph.instructions(function).filter_map(view::ExtInst::of);
        let texts = calls.filter_map(|call| Some(graph.resolve(call.operands.get(0)?)));
        let mut texts: Vec<NodeId> = texts.filter(|&text| is_mark(text)).collect();
        texts.sort_unstable_by_key(|&text| graph.node(text).atom);
        texts.dedup();
        for text in texts {
            let Some(mark) = Mark::read(graph.first(text).inputs()) else { continue };
            let symbol = string::decode(&mark.symbol);
            let line = log.wants_detail().then(|| graph.source_line_of_use(function, text));
            let message = format!(
                "the placeholder of {} was inlined into {}, so it cannot be replaced",
                names::quoted(&symbol),
                units.place_at(graph, function, line.flatten())
            );
            let error = Diagnostic::error(Problem::BadInput, message).about(symbol);
            log.report(error.in_file(&units[graph.unit(function)].name()).with_help(HELP));
        }
    }
}
