//! Reading and making constants that cannot be specialized.

use spvld_grammar::{Id, Op, View, view};

use super::{Graph, NodeId, Type, UnitId};
use crate::format::object::AtomKind;

/// The low `width` bits.
#[inline]
pub(crate) fn truncate(bits: u64, width: u32) -> u64 {
    bits & u64::MAX >> (64 - width.clamp(1, 64))
}

#[inline]
pub(crate) fn sign_extend(bits: u64, width: u32) -> i64 {
    let spare = 64 - width.clamp(1, 64);
    (bits << spare).cast_signed() >> spare
}

impl Graph {
    /// Whether the id is such a constant.
    #[inline]
    pub fn is_fixed(&self, id: Id) -> bool {
        !id.is_local()
            && self.kind(NodeId(id.0)) == AtomKind::Constant
            && matches!(
                self.op(NodeId(id.0)),
                Op::Constant
                    | Op::ConstantTrue
                    | Op::ConstantFalse
                    | Op::ConstantNull
                    | Op::ConstantComposite
                    | Op::ConstantCompositeReplicateEXT
            )
    }

    #[inline]
    pub fn is_undefined(&self, id: Id) -> bool {
        !id.is_local() && self.op(NodeId(id.0)) == Op::Undef
    }

    /// The bits of a scalar of up to 64, with zeros above its width. A Boolean is 0 or 1.
    #[inline]
    pub fn bits(&self, id: Id) -> Option<u64> {
        let node = (!id.is_local()).then_some(NodeId(id.0))?;
        let width = || self.width(self.type_of(node)).filter(|&width| width <= 64);
        match self.op(node) {
            Op::ConstantTrue => Some(1),
            Op::ConstantFalse => Some(0),
            Op::Constant => Some(truncate(self.integer(node)?, width()?)),
            Op::ConstantNull => {
                (width().is_some() || self.op(self.type_of(node)) == Op::TypeBool).then_some(0)
            }
            _ => None,
        }
    }

    /// Those of a scalar, or of every component of a vector.
    pub fn uniform_bits(&self, id: Id) -> Option<u64> {
        let node = (!id.is_local()).then_some(NodeId(id.0))?;
        let is_vector = || self.op(self.type_of(node)) == Op::TypeVector;
        match self.op(node) {
            Op::ConstantComposite if is_vector() => {
                let (&first, others) =
                    view::ConstantComposite::of(self.first(node))?.parts.0.split_first()?;
                let bits_of = |part| self.bits(self.resolve(Id(part)).into());
                bits_of(first).filter(|&bits| {
                    others.iter().all(|&own| own == first || bits_of(own) == Some(bits))
                })
            }
            Op::ConstantNull if is_vector() => Some(0),
            _ => self.bits(id),
        }
    }

    /// The part at `index` of a composite constant, or of an undefined composite. It may be open.
    pub fn constant_part(&mut self, composite: NodeId, index: u32) -> Option<NodeId> {
        let ty = self.type_of(composite);
        let part = self.part(ty, index as usize);
        match (self.first(composite).view(), self.op(composite)) {
            (View::ConstantComposite(own), _) if self.part_count(ty).is_some() => {
                Some(self.resolve(own.parts.get(index as usize)?))
            }
            (View::ConstantCompositeReplicateEXT(own), _) => Some(self.resolve(own.part)),
            // A pointer may not be a constant by itself.
            (_, op @ (Op::ConstantNull | Op::Undef)) if self.pointer_class(part?).is_none() => {
                Some(self.find_constant(op, part?, &[], false))
            }
            _ => None,
        }
    }

    /// A Boolean, an integer or a float of up to 64 bits.
    pub fn scalar_constant(&mut self, ty: NodeId, bits: u64) -> NodeId {
        let (width, bits) = match self.ty(ty) {
            Type::Int { width, is_signed: true } => {
                (width, sign_extend(bits, width).cast_unsigned())
            }
            Type::Int { width, .. } | Type::Float { width, .. } => (width, truncate(bits, width)),
            _ => {
                return self.find_constant(
                    if bits != 0 { Op::ConstantTrue } else { Op::ConstantFalse },
                    ty,
                    &[],
                    false,
                );
            }
        };
        let words = [bits as u32, (bits >> 32) as u32];
        self.find_constant(Op::Constant, ty, &words[..if width > 32 { 2 } else { 1 }], false)
    }

    /// `parts` are canonical nodes.
    pub fn composite_constant(&mut self, ty: NodeId, parts: &[u32]) -> NodeId {
        self.find_constant(Op::ConstantComposite, ty, parts, true)
    }

    /// A constant for an access chain.
    pub fn index_constant(&mut self, index: u32) -> NodeId {
        let word = self.unsigned(UnitId(0), 32);
        self.scalar_constant(word, index.into())
    }

    pub fn undefined(&mut self, ty: NodeId) -> NodeId {
        self.find_constant(Op::Undef, ty, &[], false)
    }
}
