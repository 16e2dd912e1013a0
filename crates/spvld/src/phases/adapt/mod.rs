//! Binds each reference to its definition, and bridges the types where they differ.

mod calls;

use foldhash::{HashMap, HashSet};
use spvld_grammar::{Id, Op, enums::Decoration};

use crate::{
    analysis::signature,
    diagnostic::{Fatal, Log},
    format::object::AtomKind,
    graph::{Draft, Graph, Instruction, Leniency, NodeId},
    job::{Job, program::Program},
    rewrite::retype::Retyper,
};

pub(crate) fn bind(graph: &mut Graph, program: &Program, job: Job<'_>, log: &mut Log) -> Fatal<()> {
    let lenient = Leniency { pointees: job.target.is_physical(), signedness: false };
    let mut unequal = Vec::new();
    let repeated = repeated_imports(graph, program, lenient);
    for &(reference, definition) in program.bindings.iter().chain(&repeated) {
        if graph.kind(definition) == AtomKind::Variable {
            raise_alignment(graph, reference, definition);
        }
        match graph.type_of(reference) == graph.type_of(definition) {
            true => graph.forward(reference, definition),
            false => unequal.push((reference, definition)),
        }
    }
    if unequal.is_empty() {
        return Ok(());
    }
    unequal.sort_by_key(|&(reference, _)| (graph.unit(reference), graph.node(reference).atom));
    let used: HashSet<NodeId> =
        graph.ids().flat_map(|node| graph.code_uses(node)).copied().collect();
    let (mut bridged, mut retyper) = (Vec::new(), Retyper::new(job));
    for (reference, definition) in
        unequal.into_iter().filter(|(reference, _)| used.contains(reference))
    {
        let (declared, defined) = (graph.type_of(reference), graph.type_of(definition));
        if let Some(difference) = signature::signature_difference(graph, declared, defined, lenient)
        {
            log.report(signature::mismatch(
                graph,
                job.units,
                reference,
                definition,
                &difference,
                log,
            ));
        } else if graph.op(declared) == Op::TypeFunction {
            bridged.push((reference, definition));
        } else if lenient.pointees {
            let cast = Instruction::new(Op::SpecConstantOp).id(declared).id(Id::OWN);
            let cast = Draft::new(cast.literal(Op::Bitcast.0.into()).id(definition));
            graph.redefine(reference, AtomKind::Constant, &cast);
        } else {
            retyper.replace(graph, reference, definition, Vec::new());
        }
    }
    calls::bridge(graph, &bridged, job, log)?;
    retyper.finish(graph, Vec::new(), log)
}

/// Pairs each import that stays undefined with the first of its name, if that can stand for it.
fn repeated_imports(graph: &Graph, program: &Program, lenient: Leniency) -> Vec<(NodeId, NodeId)> {
    let mut firsts: HashMap<String, NodeId> = HashMap::default();
    let pair = |&import: &NodeId| {
        let first = *firsts.entry(graph.linkage(import)?.0).or_insert(import);
        let (own, other) = (graph.type_of(import), graph.type_of(first));
        // In a shader, only the definition can tell whether a pointer is written through.
        let can_cast = || {
            lenient.pointees
                && signature::signature_difference(graph, own, other, lenient).is_none()
        };
        (first != import && (own == other || can_cast())).then_some((import, first))
    };
    program.undefined.iter().filter_map(pair).collect()
}

/// The declaring module's code may rely on its alignment.
fn raise_alignment(graph: &mut Graph, reference: NodeId, definition: NodeId) {
    let wanted = graph.decoration_value(reference, Decoration::Alignment);
    let given = graph
        .decoration(definition, Decoration::Alignment)
        .and_then(|note| Some((note.parameters_at(), note.value()?)));
    if let Some((wanted, (at, given))) = wanted.zip(given) {
        graph.set_literal(at, wanted.max(given));
    }
}
