//! What an entry point keeps although its code may stop using it, and what it lets go.

use spvld_grammar::{Id, Inst, Op, enums::StorageClass};

use super::resources::{self, Parts};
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
pub(super) fn settle(
    graph: &mut Graph,
    program: &Program,
    job: Job<'_>,
    resource_parts: &Parts,
) -> Fatal<()> {
    if job.target.is_kernel() {
        return Ok(());
    }
    let keeps_bindings = job.options.keep_bindings || job.options.preserve_bindings;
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
            StorageClass::Input if job.options.drop_unused_inputs => false,
            _ if position < listed => true,
            StorageClass::Input | StorageClass::Output => {
                graph.built_in(variable).is_none() && is_allowed(variable)
            }
            _ => false,
        };
        let kept = all.into_iter().enumerate().filter(stays);
        let kept: Vec<NodeId> =
            kept.flat_map(|(_, variable)| resources::leaves(resource_parts, variable)).collect();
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

/// Before SPIR-V 1.4, a module cannot say which entry point keeps an unused resource. So a prepared
/// shader's code takes a copy of the pointer to each, which is an *anchor*.
pub(crate) fn add_anchors(graph: &mut Graph, entry: NodeId) {
    let kept: Vec<NodeId> =
        graph.kept(entry).filter(|&own| graph.kind(own) == AtomKind::Variable).collect();
    let kept: Vec<(NodeId, NodeId)> =
        kept.into_iter().map(|own| (own, graph.type_of(own))).collect();
    graph.edit(graph.entry_function(entry), |draft| {
        let is_head =
            |op| matches!(op, Op::Function | Op::Label | Op::Variable | Op::UntypedVariableKHR);
        let ends_block = |op| {
            matches!(
                op,
                Op::SelectionMerge
                    | Op::Branch
                    | Op::BranchConditional
                    | Op::Switch
                    | Op::FunctionEnd
            )
        };
        let first_block = draft.code.iter().take_while(|own| !ends_block(own.op()));
        let head = first_block.enumerate().filter(|(_, own)| is_head(own.op())).last();
        let rest = draft.code.split_off(head.map_or(0, |(at, _)| at + 1));
        kept.iter()
            .for_each(|&(variable, ty)| _ = draft.compute(Op::CopyObject, ty, [variable.into()]));
        draft.code.extend(rest);
    });
}

/// Optimised code has no other copy of a global variable's pointer.
pub(super) fn remove_anchors(graph: &mut Graph, entry: NodeId) {
    let function = graph.entry_function(entry);
    let is_anchor = |inst: Inst<'_>| {
        inst.op() == Op::CopyObject
            && graph.kind(graph.resolve(inst.first_input())) == AtomKind::Variable
    };
    if graph.instructions(function).any(is_anchor) {
        let mut draft = graph.draft(function);
        draft.code.retain(|own| !is_anchor(own.inst()));
        graph.replace(function, &draft);
    }
}
