//! `Float16`, `Int16` and `Int8` are for arithmetic. A shader that only loads, stores and converts such
//! numbers needs just the capabilities for storing them, which many more devices have.

use foldhash::HashSet;
use spvld_grammar::{
    Id, Inst, Op,
    enums::{Capability as C, StorageClass as S},
};

use super::{Layout, with_implied};
use crate::{
    format::object::AtomKind,
    graph::{Graph, LocalTypes, NodeId, Type},
};

/// Those of the `declared` capabilities for narrow arithmetic that nothing computes with.
pub(super) fn unused(graph: &Graph, layout: &Layout, declared: &[C]) -> Vec<C> {
    let in_force = with_implied(declared);
    let is_unused = |&capability: &C| {
        declared.contains(&capability) && is_only_stored(graph, layout, capability, &in_force)
    };
    [C::Float16, C::Int16, C::Int8].into_iter().filter(is_unused).collect()
}

/// What lets memory of `class` hold numbers of 8 or 16 bits.
pub(super) fn storage_capability(class: S, width: u32) -> Option<C> {
    let (for_8, for_16) = match class {
        S::StorageBuffer | S::PhysicalStorageBuffer => {
            (Some(C::StorageBuffer8BitAccess), C::StorageBuffer16BitAccess)
        }
        S::Uniform => {
            (Some(C::UniformAndStorageBuffer8BitAccess), C::UniformAndStorageBuffer16BitAccess)
        }
        S::PushConstant => (Some(C::StoragePushConstant8), C::StoragePushConstant16),
        S::Input | S::Output => (None, C::StorageInputOutput16),
        _ => return None,
    };
    if width == 8 { for_8 } else { Some(for_16) }
}

fn is_only_stored(graph: &Graph, layout: &Layout, capability: C, in_force: &[C]) -> bool {
    let width = if capability == C::Int8 { 8 } else { 16 };
    // The types of values that hold such a number, and whether some memory may hold one.
    let (mut holders, mut is_stored) = (HashSet::<NodeId>::default(), false);
    let mut functions = Vec::new();
    for node in layout.nodes() {
        let uses_holder =
            || graph.code_uses(node).iter().any(|&used| holders.contains(&graph.canon(used)));
        match (graph.kind(node), graph.ty(node)) {
            (AtomKind::Function, _) => functions.push(node),
            (_, Type::Int { width: own, .. }) if own == width && capability != C::Float16 => {
                _ = holders.insert(node)
            }
            (_, Type::Float { width: 16, encoding: None }) if capability == C::Float16 => {
                _ = holders.insert(node)
            }
            _ if !uses_holder() => {}
            (_, Type::Vector { .. } | Type::Matrix { .. } | Type::Array { .. } | Type::Struct) => {
                _ = holders.insert(node)
            }
            (_, Type::Pointer { class, .. })
                if storage_capability(class, width).is_some_and(|own| in_force.contains(&own)) =>
            {
                is_stored = true
            }
            _ => return false,
        }
    }
    functions.retain(|&own| {
        graph.code_uses(own).iter().any(|&used| holders.contains(&graph.canon(used)))
    });
    is_stored
        && functions.into_iter().all(|function| {
            let types = LocalTypes::new(graph, function);
            graph.instructions(function).all(|inst| is_allowed(graph, &holders, &types, inst))
        })
}

fn is_allowed(
    graph: &Graph,
    holders: &HashSet<NodeId>,
    types: &LocalTypes,
    inst: Inst<'_>,
) -> bool {
    let result = graph.resolve(inst.result_type().unwrap_or_default());
    let ids = (inst.end() - inst.inputs().len()..inst.end()).filter(|&at| graph.code.is_id(at));
    let mut operands = ids
        .map(|at| Id(graph.code.words[at]))
        .filter(|id| id.is_local())
        .map(|id| types.of(graph, id));
    let is_word = |ty| graph.width(graph.scalar_type(ty)) == Some(32);
    match inst.op() {
        Op::Load => {
            !holders.contains(&result)
                || !matches!(graph.ty(result), Type::Struct | Type::Array { .. })
        }
        Op::Store => true,
        Op::FConvert | Op::SConvert | Op::UConvert => {
            let operand = types.of(graph, inst.first_input());
            (!holders.contains(&result) || is_word(operand))
                && (!holders.contains(&operand) || is_word(result))
        }
        _ => !holders.contains(&result) && !operands.any(|ty| holders.contains(&ty)),
    }
}
