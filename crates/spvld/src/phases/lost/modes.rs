//! A library has no entry point to hold its execution modes. Those that it still shows become modes
//! that its functions require, which `entries` gives to each entry point that reaches them.

use foldhash::HashMap;
use spvld_grammar::{
    Id, Op,
    enums::{BuiltIn, Capability, ExecutionMode, ExecutionModel, StorageClass},
};

use super::is_library;
use crate::{
    Diagnostic, Warning,
    analysis::{calls, source, stages::Stages},
    diagnostic::{Fatal, Log},
    format::object::{AtomKind, KEEP},
    graph::{Graph, Instruction, NodeId, UnitId},
    job::{Job, program::Program},
    quirks,
};

fn mode(mode: ExecutionMode) -> Instruction {
    Instruction::new(Op::ExecutionMode).id(Id::OWN).literal(mode.0)
}

pub(super) fn restore(
    graph: &mut Graph,
    program: &Program,
    job: Job<'_>,
    log: &mut Log,
) -> Fatal<()> {
    let mut functions = HashMap::<UnitId, Vec<NodeId>>::default();
    graph
        .of_kind(AtomKind::Function)
        .for_each(|own| functions.entry(graph.unit(own)).or_default().push(own));
    let may_be_fragment = program.entries.is_empty()
        || program.entries.iter().any(|&own| graph.entry_model(own) == ExecutionModel::Fragment);
    let texts =
        if may_be_fragment { source::texts(graph, &program.preambles) } else { HashMap::default() };
    for &preamble in program
        .preambles
        .iter()
        .filter(|&&own| is_library(job, graph.unit(own)))
        .collect::<Vec<_>>()
    {
        let functions = functions.remove(&graph.unit(preamble)).unwrap_or_default();
        let tests = fragment_tests(graph, preamble, texts.get(&graph.unit(preamble)));
        for &function in functions.iter().filter(|_| !tests.is_empty()) {
            graph.edit(function, |draft| draft.notes.extend(tests.iter().copied().map(mode)));
        }
        let is_size = |&own: &NodeId| graph.built_in(own) == Some(BuiltIn::WorkgroupSize);
        let Some(size) = graph.kept(preamble).find(is_size) else { continue };
        let mut draft = graph.draft(preamble);
        draft.notes.retain(|note| {
            note.op() != KEEP || note.kept().map(|id| graph.resolve(id)) != Some(size)
        });
        graph.replace(preamble, &draft);
        let sides = graph.constituents(size).unwrap_or_default();
        let users: Vec<NodeId> =
            functions.into_iter().filter(|&own| counts_on(graph, own, size, &sides)).collect();
        match sides
            .iter()
            .map(|&side| Some(graph.integer(side)? as u32))
            .collect::<Option<Vec<u32>>>()
        {
            Some(sides) => users.into_iter().for_each(|function| {
                graph.edit(function, |draft| {
                    draft.notes.push(mode(ExecutionMode::LocalSize).literals(&sides))
                });
            }),
            None => compare_open_size(graph, program, job, &sides, &users, log)?,
        }
    }
    Ok(())
}

/// The modes for early tests that a library shows, by a capability or in its embedded source.
fn fragment_tests(graph: &Graph, preamble: NodeId, source: Option<&String>) -> Vec<ExecutionMode> {
    if graph.capabilities(preamble).any(|own| own == Capability::SampleMaskPostDepthCoverage) {
        return vec![ExecutionMode::EarlyFragmentTests, ExecutionMode::PostDepthCoverage];
    }
    let is_shown = source.is_some_and(|text| {
        text.contains("early_fragment_tests")
            && quirks::glslang::asks_for_early_tests(&source::tokens(text))
    });
    is_shown.then_some(ExecutionMode::EarlyFragmentTests).into_iter().collect()
}

/// Whether a function's result may depend on the size of its workgroup. glslang folds
/// `gl_WorkGroupSize.x` to a plain constant, so code that works within a workgroup counts too.
fn counts_on(graph: &Graph, function: NodeId, size: NodeId, sides: &[NodeId]) -> bool {
    graph.code_uses(function).iter().map(|&used| graph.canon(used)).any(|used| {
        match graph.kind(used) {
            AtomKind::Variable => {
                graph.storage_class(used) == StorageClass::Workgroup
                    || matches!(
                        graph.built_in(used),
                        Some(
                            BuiltIn::LocalInvocationId
                                | BuiltIn::LocalInvocationIndex
                                | BuiltIn::WorkgroupId
                                | BuiltIn::NumWorkgroups
                        )
                    )
            }
            AtomKind::Constant => {
                let is_size = |own: NodeId| {
                    own == size || sides.contains(&own) && graph.integer(own) != Some(1)
                };
                is_size(used)
                    || graph.op(used) == Op::SpecConstantOp
                        && graph.code_uses(used).iter().any(|&own| is_size(graph.canon(own)))
            }
            _ => false,
        }
    })
}

/// A size that specialization constants decide must be made of the same ones in the entry point.
fn compare_open_size(
    graph: &Graph,
    program: &Program,
    job: Job<'_>,
    sides: &[NodeId],
    users: &[NodeId],
    log: &mut Log,
) -> Fatal<()> {
    let meaning = |side: NodeId| (graph.spec_id(side), graph.integer(side));
    let entries = calls::entries_using(graph, program, users)?;
    for (position, &entry) in (0..).zip(&program.entries) {
        let Some(&user) = users.iter().find(|user| entries[user].contains(&position)) else {
            continue;
        };
        let constant =
            graph.kept(entry).find(|&own| graph.built_in(own) == Some(BuiltIn::WorkgroupSize));
        let in_mode = || {
            let own = graph.modes(entry).find(|own| own.mode == ExecutionMode::LocalSizeId)?;
            Some(own.operands.iter().map(|&word| graph.resolve(Id(word))).collect())
        };
        let own: Vec<NodeId> =
            constant.and_then(|own| graph.constituents(own)).or_else(in_mode).unwrap_or_default();
        if Stages::WORKGROUPS.contains(graph.entry_model(entry))
            && !own.into_iter().map(meaning).eq(sides.iter().copied().map(meaning))
        {
            let (user, entry) = (job.place(graph, user), job.place(graph, entry));
            let message = format!(
                "{user} counts on a specialized workgroup size, which {entry} does not share"
            );
            log.report(
                Diagnostic::refuse(Warning::WorkgroupSize, message)
                    .with_help("declare the same size in both"),
            );
        }
    }
    Ok(())
}
