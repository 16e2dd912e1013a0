//! Joins two declarations of one block. Members are matched by offset, or by built-in.
//!
//! `{ u32 count @0 }` and `{ u32 count @0, f32 scale @4 }` give the second; `{ u32 count @0 }` and
//! `{ f32 scale @16 }` give a block with both; `{ u32 @0 }` and `{ f32 @0 }` give none.

use std::collections::BTreeMap;

use foldhash::HashSet;
use spvld_grammar::{Id, Op, enums::Decoration, view};

use super::unite::join_decorations;
use crate::{
    analysis::interface::block::{self, Member},
    format::object::AtomKind,
    graph::{Graph, Instruction, NodeId, Type},
};

/// SPIR-V's limit.
const MOST_MEMBERS: usize = 16_383;

fn key(member: &Member) -> Option<u32> {
    member.built_in().or_else(|| member.offset())
}

/// The type that serves for both, and where the members of each are in it, unless they stay put.
pub(super) fn join(
    graph: &mut Graph,
    types: [NodeId; 2],
    may_grow: bool,
) -> Option<(NodeId, [Vec<u32>; 2])> {
    let (Type::Array { element: a, length: own }, Type::Array { element: b, length: other }) =
        (graph.ty(types[0]), graph.ty(types[1]))
    else {
        return join_structs(graph, types, may_grow);
    };
    let length = |constant: NodeId| graph.integer(constant).ok_or(constant);
    if own.map(length) != other.map(length) {
        return None;
    }
    let (block, moved_to) = join_structs(graph, [a, b], may_grow)?;
    let mut array = graph.draft(types[0]);
    array.edit_first(|first| first.set(view::TypeArray::element, block));
    Some((graph.intern(AtomKind::Type, graph.unit(types[0]), &array), moved_to))
}

fn join_structs(
    graph: &mut Graph,
    types: [NodeId; 2],
    may_grow: bool,
) -> Option<(NodeId, [Vec<u32>; 2])> {
    let is_buffer = types.map(|ty| graph.has_decoration(ty, Decoration::BufferBlock));
    let lists = [block::members(graph, types[0])?, block::members(graph, types[1])?];
    let mut joined: BTreeMap<u32, Member> = BTreeMap::new();
    for member in lists.iter().flatten() {
        let kept = joined.entry(key(member)?).or_insert_with(|| member.clone());
        if !differ_only_in_names(graph, [kept.ty, member.ty]) {
            kept.ty = member.built_in().and(longer(graph, kept.ty, member.ty))?;
        }
        kept.decorations = join_decorations(&kept.decorations, &member.decorations, false)?;
    }
    let has_grown = lists.iter().any(|list| list.len() != joined.len());
    if is_buffer[0] != is_buffer[1]
        || has_grown && (!may_grow || has_overlap(graph, &joined, &lists))
        || joined.len() > MOST_MEMBERS
    {
        return None;
    }
    let mut draft = graph.draft(types[0]);
    draft.code = vec![
        Instruction::new(Op::TypeStruct)
            .id(Id::OWN)
            .ids(joined.values().map(|member| member.ty.into())),
    ];
    draft.notes.retain(|note| block::member_of(note.inst()).is_none());
    for (number, member) in (0_u32..).zip(joined.values()) {
        for mut note in member.decorations.iter().chain(&member.name).cloned() {
            note.set(view::MemberName::member, number);
            draft.notes.push(note);
        }
    }
    let keys: Vec<u32> = joined.into_keys().collect();
    let moved_to = lists.map(|list| {
        let moved: Vec<u32> = list
            .iter()
            .map(|member| keys.partition_point(|&own| Some(own) < key(member)) as u32)
            .collect();
        if moved.iter().copied().eq(0..keys.len() as u32) { Vec::new() } else { moved }
    });
    Some((graph.intern_copy(types[0], &draft), moved_to))
}

/// The longer of two arrays of one element. Each module sizes `gl_ClipDistance` by its own use.
pub(super) fn longer(graph: &Graph, a: NodeId, b: NodeId) -> Option<NodeId> {
    let parts = |ty| graph.array_element(ty).zip(graph.array_length(ty));
    let (first, second) = (parts(a)?, parts(b)?);
    (first.0 == second.0).then_some(if first.1 < second.1 { b } else { a })
}

/// Neighbours that one module has are as its compiler laid them out, by whichever rules.
fn has_overlap(graph: &Graph, members: &BTreeMap<u32, Member>, lists: &[Vec<Member>; 2]) -> bool {
    let offsets = lists
        .each_ref()
        .map(|list| list.iter().filter_map(Member::offset).collect::<HashSet<u32>>());
    let laid_out = members.iter().filter(|(_, member)| member.built_in().is_none());
    laid_out.clone().zip(laid_out.skip(1)).any(|((&offset, member), (&next, _))| {
        !offsets.iter().any(|own| own.contains(&offset) && own.contains(&next))
            && member
                .size(graph)
                .is_none_or(|size| u64::from(offset).saturating_add(size) > next.into())
    })
}

fn differ_only_in_names(graph: &Graph, types: [NodeId; 2]) -> bool {
    let (mut pending, mut seen) = (vec![types], HashSet::default());
    let is_aggregate =
        |ty| matches!(graph.ty(ty), Type::Struct | Type::Array { .. } | Type::Pointer { .. });
    while let Some(pair) = pending.pop() {
        let [a, b] = pair.map(|ty| {
            let mut decorations: Vec<Instruction> =
                graph.annotations(ty).map(|note| graph.canonical(note.inst)).collect();
            decorations.sort_unstable();
            let parts =
                graph.pointee(ty).map_or_else(|| graph.members(ty), |pointee| vec![pointee]);
            ((graph.op(ty), graph.pointer_class(ty), parts.len(), decorations), parts)
        });
        if pair[0] != pair[1] && seen.insert(pair) {
            if !is_aggregate(pair[0]) || a.0 != b.0 {
                return false;
            }
            pending.extend(a.1.into_iter().zip(b.1).map(<[NodeId; 2]>::from));
        }
    }
    true
}
