//! Tells whether a compiler would lay a block out as the library has it. A declaration can state the
//! offsets of a block's members, but strides follow from a rule, and in GLSL so does all that is nested.

use foldhash::HashMap;
use spvld_grammar::enums::Decoration;

use super::types::DEEPEST_TYPE;
use crate::{
    analysis::interface::block::{self, Member},
    graph::{Graph, NodeId, Type},
};

/// The bytes of a `vec4`, to which `std140` rounds and across which DXC puts no vector.
const ROW: u64 = 16;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Rule {
    Std140,
    Std430,
    Scalar,
    /// DXC's defaults: as `std140` and `std430`, with a vector wherever it stays in one row. Any
    /// struct can state its offsets.
    DxcUniform,
    DxcStorage,
}

/// How the matrices of a member are stored.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Matrices {
    is_row_major: bool,
    stride: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct Extent {
    size: u64,
    pub alignment: u64,
    /// The rule alone gives the offsets of the struct's members.
    is_natural: bool,
    /// Whether it has matrices by rows, and by columns.
    pub has_row_major: bool,
    has_column_major: bool,
}

pub(super) struct Packer<'a> {
    graph: &'a Graph,
    known: HashMap<(NodeId, Rule), Option<Extent>>,
}

impl Rule {
    fn is_dxc(self) -> bool {
        matches!(self, Self::DxcUniform | Self::DxcStorage)
    }

    /// That of an array, matrix or struct whose parts have `alignment`.
    fn aggregate_alignment(self, alignment: u64) -> u64 {
        if matches!(self, Self::Std140 | Self::DxcUniform) { alignment.max(ROW) } else { alignment }
    }
}

/// What places a member of a `cbuffer` at `offset`, unless that lies within a word.
pub(super) fn pack_offset(offset: u32) -> Option<String> {
    let (row, word) = (u64::from(offset) / ROW, u64::from(offset) % ROW / 4);
    let component = ["", ".y", ".z", ".w"][word as usize];
    offset.is_multiple_of(4).then(|| format!(" : packoffset(c{row}{component})"))
}

/// `Graph::ty` takes a large frame in a debug build, which must not be part of a recursion.
fn kind(graph: &Graph, ty: NodeId) -> Type<'_> {
    graph.ty(ty)
}

impl Extent {
    fn new(size: u64, alignment: u64) -> Self {
        Self { size, alignment, is_natural: true, has_row_major: false, has_column_major: false }
    }
}

impl<'a> Packer<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        Self { graph, known: HashMap::default() }
    }

    /// The extent of each member of a block, if stating their offsets gives its layout under `rule`.
    pub fn block(&mut self, ty: NodeId, rule: Rule) -> Option<Vec<Extent>> {
        let (mut end, mut extents) = (0, Vec::new());
        for member in block::members(self.graph, ty)? {
            let (extent, offset) = (self.member(&member, rule, 0)?, u64::from(member.offset()?));
            // GLSL has one qualifier for all the matrices in a member.
            let fits_glsl = offset % extent.alignment == 0
                && !(extent.has_row_major && extent.has_column_major);
            if offset < end || !rule.is_dxc() && !fits_glsl {
                return None;
            }
            end = offset.checked_add(extent.size)?;
            extents.push(extent);
        }
        Some(extents)
    }

    /// Whether `rule` alone gives the offsets of the struct's members.
    pub fn is_natural(&mut self, ty: NodeId, rule: Rule) -> bool {
        self.structure(ty, rule, 0).is_some_and(|extent| extent.is_natural)
    }

    /// Whether HLSL must state the offsets of a struct that is in some block.
    pub fn needs_offsets(&mut self, ty: NodeId) -> bool {
        let extents = [Rule::DxcUniform, Rule::DxcStorage].map(|rule| self.structure(ty, rule, 0));
        extents.iter().flatten().any(|extent| !extent.is_natural)
    }

    fn member(&mut self, member: &Member, rule: Rule, depth: usize) -> Option<Extent> {
        let matrices = Matrices {
            is_row_major: member.decoration(Decoration::RowMajor).is_some(),
            stride: member.decoration(Decoration::MatrixStride).and_then(|note| note.value()),
        };
        self.extent(member.ty, matrices, rule, depth)
    }

    fn extent(
        &mut self,
        ty: NodeId,
        matrices: Matrices,
        rule: Rule,
        depth: usize,
    ) -> Option<Extent> {
        let graph = self.graph;
        if depth >= DEEPEST_TYPE {
            return None;
        }
        let vector = |scalar, count: u32| {
            let bytes = u64::from(graph.width(scalar)? / 8).max(1);
            let aligned =
                if rule == Rule::Scalar { 1 } else { count.checked_next_power_of_two()? };
            Some(Extent::new(bytes * u64::from(count), bytes * u64::from(aligned)))
        };
        let repeated = |part: Extent, count: u64, stride: Option<u32>| {
            let alignment = rule.aggregate_alignment(part.alignment);
            let natural = part.size.checked_next_multiple_of(alignment)?;
            let size = natural.checked_mul(count)?;
            let size =
                if rule == Rule::Scalar { size.saturating_sub(natural - part.size) } else { size };
            (stride.map(u64::from) == Some(natural)).then_some(Extent { size, alignment, ..part })
        };
        match kind(graph, ty) {
            Type::Int { .. } | Type::Float { .. } => vector(ty, 1),
            Type::Pointer { .. } => Some(Extent::new(8, 8)),
            Type::Vector { component, count } => vector(component, count),
            Type::Matrix { column, count: columns } => {
                let Type::Vector { component, count: rows } = kind(graph, column) else {
                    return None;
                };
                let has_row_major = matrices.is_row_major;
                let (count, length) = if has_row_major { (rows, columns) } else { (columns, rows) };
                let extent = repeated(vector(component, length)?, count.into(), matrices.stride)?;
                Some(Extent { has_row_major, has_column_major: !has_row_major, ..extent })
            }
            // A length that is not fixed matters only before another member, whose offset is checked.
            Type::Array { element, .. } => repeated(
                self.extent(element, matrices, rule, depth + 1)?,
                graph.array_length(ty).unwrap_or(1),
                graph.decoration_value(ty, Decoration::ArrayStride),
            ),
            Type::Struct => {
                self.structure(ty, rule, depth).filter(|own| own.is_natural || rule.is_dxc())
            }
            _ => None,
        }
    }

    fn structure(&mut self, ty: NodeId, rule: Rule, depth: usize) -> Option<Extent> {
        if let Some(&known) = self.known.get(&(ty, rule)) {
            return known;
        }
        let extent = self.add_up_members(ty, rule, depth);
        self.known.insert((ty, rule), extent);
        extent
    }

    fn add_up_members(&mut self, ty: NodeId, rule: Rule, depth: usize) -> Option<Extent> {
        let mut all = Extent::new(0, rule.aggregate_alignment(1));
        for member in block::members(self.graph, ty)? {
            let (own, offset) =
                (self.member(&member, rule, depth + 1)?, u64::from(member.offset()?));
            let natural = match kind(self.graph, member.ty) {
                Type::Vector { count, .. } if rule.is_dxc() => {
                    let tight =
                        all.size.checked_next_multiple_of(own.size.checked_div(count.into())?)?;
                    if tight % ROW + own.size > ROW {
                        tight.checked_next_multiple_of(ROW)?
                    } else {
                        tight
                    }
                }
                _ => all.size.checked_next_multiple_of(own.alignment)?,
            };
            if offset < all.size {
                return None;
            }
            all = Extent {
                size: offset.checked_add(own.size)?,
                alignment: all.alignment.max(own.alignment),
                is_natural: all.is_natural && offset == natural,
                has_row_major: all.has_row_major || own.has_row_major,
                has_column_major: all.has_column_major || own.has_column_major,
            };
        }
        if rule != Rule::Scalar {
            all.size = all.size.checked_next_multiple_of(all.alignment)?;
        }
        Some(all)
    }
}
