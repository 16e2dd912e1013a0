//! The members of a block, with their offsets and sizes.

use foldhash::HashSet;
use spvld_grammar::{
    Inst, Op,
    enums::Decoration,
    view::{self, Annotation},
};

use crate::graph::{DEEPEST_TYPE, Graph, Instruction, NodeId, Type};

const MOST_DECORATIONS: usize = 64;

#[derive(Clone, Default)]
pub(crate) struct Member {
    pub ty: NodeId,
    /// With 0 in place of the member's number, as is `name`.
    pub decorations: Vec<Instruction>,
    pub name: Option<Instruction>,
}

impl Member {
    pub fn decoration(&self, wanted: Decoration) -> Option<Annotation<'_>> {
        let mut all = self.decorations.iter().filter_map(|note| Annotation::of(note.inst()));
        all.find(|note| note.decoration == wanted)
    }

    pub fn built_in(&self) -> Option<u32> {
        self.decoration(Decoration::BuiltIn)?.value()
    }

    /// A built-in's offset is its place in a transform-feedback buffer, not in the block.
    pub fn offset(&self) -> Option<u32> {
        self.decoration(Decoration::Offset)?.value()
    }

    /// In bytes, with the padding at the end of an aggregate, in which nothing may lie.
    pub fn size(&self, graph: &Graph) -> Option<u64> {
        self.size_at(graph, 0)
    }

    fn size_at(&self, graph: &Graph, depth: usize) -> Option<u64> {
        if depth >= DEEPEST_TYPE {
            return None;
        }
        match graph.ty(self.ty) {
            Type::Int { width, .. } | Type::Float { width, .. } => Some(u64::from(width) / 8),
            Type::Pointer { .. } => Some(8),
            Type::Vector { component, count } => {
                Some(u64::from(graph.width(component)?) / 8 * u64::from(count))
            }
            Type::Matrix { column, count } => {
                let vectors = match (self.decoration(Decoration::RowMajor), graph.ty(column)) {
                    (Some(_), Type::Vector { count: rows, .. }) => rows,
                    _ => count,
                };
                Some(
                    u64::from(self.decoration(Decoration::MatrixStride)?.value()?)
                        * u64::from(vectors),
                )
            }
            Type::Array { .. } => {
                let stride = graph.decoration_value(self.ty, Decoration::ArrayStride)?;
                graph.array_length(self.ty)?.checked_mul(stride.into())
            }
            Type::Struct => {
                let last = members(graph, self.ty)?.into_iter().max_by_key(Self::offset)?;
                let end = last.size_at(graph, depth + 1)?.checked_add(last.offset()?.into())?;
                end.checked_next_multiple_of(alignment(graph, self.ty))
            }
            _ => None,
        }
    }
}

/// The base alignment of a struct in a push-constant block or a shader record: that of its widest part.
fn alignment(graph: &Graph, ty: NodeId) -> u64 {
    let (mut widest, mut pending, mut seen) = (1, vec![ty], HashSet::default());
    while let Some(ty) = pending.pop() {
        let bytes = |scalar| u64::from(graph.width(scalar).unwrap_or(0)) / 8;
        match graph.ty(ty) {
            _ if !seen.insert(ty) => {}
            Type::Struct => pending.extend(graph.members(ty)),
            Type::Array { element: part, .. } | Type::Matrix { column: part, .. } => {
                pending.push(part)
            }
            Type::Vector { component, count } => {
                widest = widest.max(bytes(component) * if count == 2 { 2 } else { 4 })
            }
            Type::Pointer { .. } => widest = widest.max(8),
            _ => widest = widest.max(bytes(ty)),
        }
    }
    widest
}

/// The member that a note names or decorates.
pub(crate) fn member_of(note: Inst<'_>) -> Option<u32> {
    view::MemberName::of(note).map(|name| name.member).or_else(|| Annotation::of(note)?.member)
}

/// Those of a struct.
pub(crate) fn members(graph: &Graph, ty: NodeId) -> Option<Vec<Member>> {
    if graph.op(ty) != Op::TypeStruct {
        return None;
    }
    let mut members: Vec<Member> =
        graph.members(ty).into_iter().map(|ty| Member { ty, ..Member::default() }).collect();
    for (note, number) in graph.notes(ty).filter_map(|note| Some((note, member_of(note)?))) {
        let member = members.get_mut(number as usize);
        let member = member.filter(|member| member.decorations.len() < MOST_DECORATIONS)?;
        let mut copy = graph.canonical(note);
        copy.set(view::MemberName::member, 0_u32);
        match note.op() {
            Op::MemberName => member.name = Some(copy),
            _ => member.decorations.push(copy),
        }
    }
    Some(members)
}
