//! Joins two declarations of one block. Members are matched by offset, or by built-in.
//!
//! `{ u32 count @0 }` and `{ u32 count @0, f32 scale @4 }` give the second; `{ u32 count @0 }` and
//! `{ f32 scale @16 }` give a block with both; `{ u32 @0 }` and `{ f32 @0 }` give none.

use std::collections::BTreeMap;

use spvld_grammar::{Op, enums::Decoration};

use super::unite::join_decorations;
use crate::{
    graph::{DEEPEST_TYPE, Graph, Instruction, NodeId},
    object::{Id, Kind},
};

/// SPIR-V's limit.
const MOST_MEMBERS: usize = 16_383;
const MOST_DECORATIONS: usize = 64;

#[derive(Clone, Default)]
struct Member {
    ty: NodeId,
    /// With 0 in place of the member's number, as is `name`.
    decorations: Vec<(Decoration, Instruction)>,
    name: Option<Instruction>,
}

impl Member {
    fn value(&self, wanted: Decoration) -> Option<u32> {
        self.decorations.iter().find(|(kind, _)| *kind == wanted).map(|(_, note)| note.word(4))
    }

    /// A built-in's offset is its place in a transform-feedback buffer, not in the block.
    fn key(&self) -> Option<u32> {
        self.value(Decoration::BuiltIn).or_else(|| self.value(Decoration::Offset))
    }
}

/// The type that serves for both, and where the members of each are in it, unless they stay put.
pub(super) fn join(
    graph: &mut Graph,
    types: [NodeId; 2],
    may_grow: bool,
) -> Option<(NodeId, [Vec<u32>; 2])> {
    let [a, b] = types.map(|ty| graph.first(ty));
    if a.op() != b.op() || !matches!(a.op(), Op::TypeArray | Op::TypeRuntimeArray) {
        return join_structs(graph, types, may_grow);
    }
    let length = |word| graph.integer(graph.resolve(word)).ok_or(graph.resolve(word));
    (length(a.word(3)) == length(b.word(3))).then_some(())?;
    let (block, moved_to) =
        join_structs(graph, [a, b].map(|array| graph.resolve(array.word(2))), may_grow)?;
    let mut array = graph.draft(types[0]);
    array.edit_first(|first| first.set_id(2, block));
    Some((graph.intern(Kind::Type, graph.unit(types[0]), &array), moved_to))
}

fn join_structs(
    graph: &mut Graph,
    types: [NodeId; 2],
    may_grow: bool,
) -> Option<(NodeId, [Vec<u32>; 2])> {
    let is_buffer = types.map(|ty| graph.has_decoration(ty, Decoration::BufferBlock));
    let lists = [members(graph, types[0])?, members(graph, types[1])?];
    let mut joined: BTreeMap<u32, Member> = BTreeMap::new();
    for member in lists.iter().flatten() {
        let kept = joined.entry(member.key()?).or_insert_with(|| member.clone());
        if kept.ty != member.ty {
            kept.ty = member.value(Decoration::BuiltIn).and(longer(graph, kept.ty, member.ty))?;
        }
        let decorations = join_decorations(&kept.decorations, &member.decorations, false)?;
        kept.decorations =
            decorations.into_iter().map(|note| (Decoration(note.word(3)), note)).collect();
    }
    let has_grown = lists.iter().any(|list| list.len() != joined.len());
    if is_buffer[0] != is_buffer[1]
        || has_grown && (!may_grow || has_overlap(graph, &joined))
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
    draft.notes.retain(|note| !is_about_member(note.op));
    for (number, member) in (0..).zip(joined.values()) {
        for mut note in member.decorations.iter().map(|(_, note)| note).chain(&member.name).cloned()
        {
            note.set_literal(2, number);
            draft.notes.push(note);
        }
    }
    let keys: Vec<u32> = joined.into_keys().collect();
    let moved_to = lists.map(|list| {
        let moved: Vec<u32> = list
            .iter()
            .map(|member| keys.partition_point(|&key| Some(key) < member.key()) as u32)
            .collect();
        if moved.iter().copied().eq(0..keys.len() as u32) { Vec::new() } else { moved }
    });
    Some((graph.intern(Kind::Type, graph.unit(types[0]), &draft), moved_to))
}

/// The longer of two arrays of one element. Each module sizes `gl_ClipDistance` by its own use.
pub(super) fn longer(graph: &Graph, a: NodeId, b: NodeId) -> Option<NodeId> {
    let parts = |ty| {
        let array = Some(graph.first(ty)).filter(|inst| inst.op() == Op::TypeArray)?;
        Some((graph.resolve(array.word(2)), graph.integer(graph.resolve(array.word(3)))?))
    };
    let (first, second) = (parts(a)?, parts(b)?);
    (first.0 == second.0).then_some(if first.1 < second.1 { b } else { a })
}

fn is_about_member(op: Op) -> bool {
    matches!(
        op,
        Op::MemberName | Op::MemberDecorate | Op::MemberDecorateString | Op::MemberDecorateIdEXT
    )
}

fn members(graph: &Graph, ty: NodeId) -> Option<Vec<Member>> {
    (graph.op(ty) == Op::TypeStruct).then_some(())?;
    let mut members: Vec<Member> =
        graph.members(ty).into_iter().map(|ty| Member { ty, ..Member::default() }).collect();
    for note in graph.notes(ty).filter(|note| is_about_member(note.op())) {
        let member = members
            .get_mut(note.word(2) as usize)
            .filter(|m| m.decorations.len() < MOST_DECORATIONS)?;
        let mut copy = graph.canonical(note);
        copy.set_literal(2, 0);
        match note.decoration() {
            Some(kind) => member.decorations.push((kind, copy)),
            None => member.name = Some(copy),
        }
    }
    Some(members)
}

fn has_overlap(graph: &Graph, members: &BTreeMap<u32, Member>) -> bool {
    let laid_out = members.iter().filter(|(_, member)| member.value(Decoration::BuiltIn).is_none());
    laid_out.clone().zip(laid_out.skip(1)).any(|((&offset, member), (&next, _))| {
        size(graph, member, 0)
            .is_none_or(|size| u64::from(offset).saturating_add(size) > next.into())
    })
}

/// In bytes, with the padding at the end of an aggregate, in which nothing may lie.
fn size(graph: &Graph, member: &Member, depth: usize) -> Option<u64> {
    const LARGEST_ALIGNMENT: u64 = 16;
    let ty = graph.first(member.ty);
    let part = |at| Member { ty: graph.resolve(ty.word(at)), ..Member::default() };
    (depth < DEEPEST_TYPE).then_some(())?;
    match ty.op() {
        Op::TypeInt | Op::TypeFloat => Some(u64::from(ty.word(2)) / 8),
        Op::TypePointer => Some(8),
        Op::TypeVector => size(graph, &part(2), depth + 1)?.checked_mul(ty.word(3).into()),
        Op::TypeMatrix => {
            let is_row_major = member.value(Decoration::RowMajor).is_some();
            let vectors = if is_row_major { graph.first(part(2).ty).word(3) } else { ty.word(3) };
            Some(u64::from(member.value(Decoration::MatrixStride)?) * u64::from(vectors))
        }
        Op::TypeArray => {
            let stride = graph.decoration_value(member.ty, Decoration::ArrayStride)?;
            graph.integer(part(3).ty)?.checked_mul(stride.into())
        }
        Op::TypeStruct => {
            let last = members(graph, member.ty)?.into_iter().max_by_key(Member::key)?;
            size(graph, &last, depth + 1)?
                .checked_add(last.key()?.into())?
                .checked_next_multiple_of(LARGEST_ALIGNMENT)
        }
        _ => None,
    }
}
