//! What an entry point keeps although its code may stop using it, and what it lets go.

use spvld_grammar::{Id, Op, enums::StorageClass};

use crate::{
    analysis::{
        calls::{self, Walker},
        stages,
    },
    diagnostic::Fatal,
    format::object::AtomKind,
    graph::{Graph, Instruction, NodeId},
    job::{Job, program::Program},
};

fn is_resource(class: StorageClass) -> bool {
    matches!(
        class,
        StorageClass::UniformConstant
            | StorageClass::Uniform
            | StorageClass::StorageBuffer
            | StorageClass::PushConstant
            | StorageClass::AtomicCounter
            | StorageClass::ShaderRecordBufferKHR
    )
}

/// A later phase lists again whatever the code still uses.
pub(super) fn settle(graph: &mut Graph, program: &Program, job: Job<'_>) -> Fatal<()> {
    if job.target.is_kernel() {
        return Ok(());
    }
    let keeps_bindings = job.options.keep_bindings;
    let functions = program.entries.iter().map(|&entry| graph.entry_function(entry));
    let mut walker = Walker::new(graph, &calls::call_order_from(graph, functions), |_| false);
    for &entry in &program.entries {
        walker.walk(graph, graph.entry_function(entry))?;
        let (model, listed) = (graph.entry_model(entry), graph.interface(entry).count());
        let all = walker.interface(graph, entry);
        walker.spend(4 * all.len())?;
        let is_allowed = |variable| {
            let restrictions = stages::restrictions(graph, variable, job.target.version);
            !restrictions.iter().any(|one| one.stages_under(job.target.memory).forbids(model))
        };
        let stays = |&(position, variable): &(usize, NodeId)| match graph.storage_class(variable) {
            class if is_resource(class) => {
                keeps_bindings && (position < listed || is_allowed(variable))
            }
            StorageClass::Private | StorageClass::Workgroup => false,
            _ if position < listed => true,
            StorageClass::Input | StorageClass::Output => {
                graph.built_in(variable).is_none() && is_allowed(variable)
            }
            _ => false,
        };
        let kept: Vec<NodeId> =
            all.into_iter().enumerate().filter(stays).map(|(_, variable)| variable).collect();
        let head =
            Instruction::new(Op::EntryPoint).literal(model.0).id(graph.named_function(entry));
        let new =
            head.literals(graph.entry_name_words(entry)).ids(kept.iter().copied().map(Id::from));
        // Before SPIR-V 1.4, the list cannot hold resources.
        let resources = kept.iter().filter(|&&own| {
            graph.kind(own) == AtomKind::Variable && is_resource(graph.storage_class(own))
        });
        let notes: Vec<Instruction> =
            resources.map(|&resource| Instruction::keep(resource)).collect();
        if new.fits() {
            graph.edit(entry, |draft| {
                draft.code = vec![new];
                draft.notes.extend(notes);
            });
        }
    }
    Ok(())
}
