//! `gl_ClipDistance` and `gl_CullDistance` need their capabilities only if code uses them. Every
//! `gl_PerVertex` has them as members.

use foldhash::HashMap;
use spvld_grammar::{
    Id,
    enums::{BuiltIn, Decoration},
    view::Annotation,
};

use super::Layout;
use crate::{
    analysis::{interface::Declared, pointers::Derivation},
    format::object::AtomKind,
    graph::Graph,
};

/// Where the decorations lie that make those members built-ins, if no code uses them.
pub(super) fn unused_members(graph: &Graph, layout: &Layout) -> Vec<usize> {
    let is_distance = |note: &Annotation<'_>| {
        note.decoration == Decoration::BuiltIn
            && matches!(
                note.value().map(BuiltIn),
                Some(BuiltIn::ClipDistance | BuiltIn::CullDistance)
            )
    };
    let variables = layout
        .definitions
        .iter()
        .filter(|&&node| graph.kind(node) == AtomKind::Variable && !layout.target.is_kernel());
    let (mut unused, mut blocks) = (HashMap::default(), HashMap::default());
    for declared in
        variables.map(|&node| Declared::of(graph, node)).filter(Declared::is_stage_variable)
    {
        let block = declared.block(graph);
        for note in graph.annotations(block).filter(is_distance) {
            unused.insert((block, note.member), note.inst.at);
            blocks.insert(declared.node, (block, usize::from(block != declared.data)));
        }
    }
    let functions = layout
        .definitions
        .iter()
        .filter(|&&node| graph.kind(node) == AtomKind::Function && !blocks.is_empty());
    for inst in functions.flat_map(|&function| graph.instructions(function)) {
        let ids = (inst.at..inst.end())
            .filter(|&at| graph.code.is_id(at))
            .map(|at| Id(graph.code.words[at]));
        for &(block, arrays) in ids.filter_map(|id| blocks.get(&graph.resolve(id))) {
            let step = Derivation::of(inst).filter(|step| step.is_typed);
            let member = step.and_then(|step| graph.integer_operand(step.indices.get(arrays)?));
            unused.retain(|&(own, number), _| {
                own != block || member.is_some_and(|member| Some(member as u32) != number)
            });
        }
    }
    unused.into_values().collect()
}
