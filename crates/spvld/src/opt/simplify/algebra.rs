//! Identities that hold for every value. For floats that leaves few: `x + 0` and `x * 0` change
//! with a negative zero, an infinity or a NaN.

use spvld_grammar::{Id, Op};

use super::values::Values;
use crate::{
    graph::{NodeId, Type, truncate},
    ir::{Form, IdMask},
};

/// A longer chain is not worth its words.
const MOST_JOINED_INDICES: usize = 16;

impl Values<'_> {
    pub(super) fn simplify_algebra(&mut self, form: Form, operands: &[u32]) -> Option<Id> {
        match (form.op, operands) {
            (Op::CopyObject | Op::AccessChain | Op::InBoundsAccessChain, &[value]) => {
                Some(Id(value))
            }
            (Op::AccessChain, &[base, ref indices @ ..]) => {
                let (Op::AccessChain, inner) = self.made_by(Id(base))? else { return None };
                (inner.len() + indices.len() <= MOST_JOINED_INDICES).then_some(())?;
                let joined = [inner, indices].concat();
                Some(self.find_or_add(Form { ids: IdMask::ALL, ..form }, &joined, 0))
            }
            (Op::Bitcast, &[value]) if self.type_of(Id(value)) == form.ty => Some(Id(value)),
            // Each undoes itself, if the types agree.
            (Op::Bitcast | Op::LogicalNot | Op::Not | Op::SNegate, &[value]) => {
                match self.made_by(Id(value))? {
                    (op, &[inner]) if op == form.op => Some(Id(inner)),
                    _ => None,
                }
            }
            (Op::Undef, []) => Some(self.graph.undefined(form.ty).into()),
            (Op::Select, &[condition, a, b]) => self.select(form, Id(condition), Id(a), Id(b)),
            (_, &[a, b]) if form.ids.has(0) && form.ids.has(1) => match [Id(a), Id(b)] {
                [a, b] if a == b => self.of_twice_the_same(form, a),
                [a, b] if !b.is_local() => self.with_constant(form, a, b),
                [a, b] if !a.is_local() && is_commutative(form.op) => {
                    self.with_constant(form, b, a)
                }
                _ => None,
            },
            _ => None,
        }
    }

    fn select(&mut self, form: Form, condition: Id, a: Id, b: Id) -> Option<Id> {
        match [condition, a, b].map(|id| self.graph.uniform_bits(id)) {
            [Some(bits), ..] => Some(if bits != 0 { a } else { b }),
            _ if a == b || self.graph.is_undefined(b) => Some(a),
            _ if self.graph.is_undefined(a) => Some(b),
            [_, Some(1), Some(0)] if self.type_of(condition) == form.ty => Some(condition),
            _ => None,
        }
    }

    fn of_twice_the_same(&mut self, form: Form, value: Id) -> Option<Id> {
        match form.op {
            Op::BitwiseAnd | Op::BitwiseOr | Op::LogicalAnd | Op::LogicalOr => Some(value),
            Op::IEqual
            | Op::LogicalEqual
            | Op::ULessThanEqual
            | Op::SLessThanEqual
            | Op::UGreaterThanEqual
            | Op::SGreaterThanEqual => self.splat(form.ty, 1),
            Op::ISub
            | Op::BitwiseXor
            | Op::INotEqual
            | Op::LogicalNotEqual
            | Op::ULessThan
            | Op::SLessThan
            | Op::UGreaterThan
            | Op::SGreaterThan => self.splat(form.ty, 0),
            _ => None,
        }
    }

    fn with_constant(&mut self, form: Form, value: Id, constant: Id) -> Option<Id> {
        let bits = self.graph.uniform_bits(constant)?;
        let scalar = self.graph.ty(self.graph.scalar_type(self.type_of(constant)));
        let is_neutral = match (scalar, form.op) {
            (Type::Bool, Op::LogicalAnd | Op::LogicalEqual) => bits == 1,
            (Type::Bool, Op::LogicalOr | Op::LogicalNotEqual) => bits == 0,
            (Type::Int { .. }, Op::IMul | Op::UDiv | Op::SDiv) => bits == 1,
            (Type::Int { width, .. }, Op::BitwiseAnd) => bits == truncate(u64::MAX, width),
            (
                Type::Int { .. },
                Op::IAdd
                | Op::ISub
                | Op::BitwiseOr
                | Op::BitwiseXor
                | Op::ShiftLeftLogical
                | Op::ShiftRightLogical
                | Op::ShiftRightArithmetic,
            ) => bits == 0,
            (Type::Float { width, encoding: None }, op) if !self.folder.may_flush => match op {
                Op::FMul | Op::FDiv | Op::VectorTimesScalar | Op::MatrixTimesScalar => {
                    matches!(
                        (width, bits),
                        (16, 0x3C00) | (32, 0x3F80_0000) | (64, 0x3FF0_0000_0000_0000)
                    )
                }
                Op::FAdd => bits == 1 << (width.clamp(1, 64) - 1),
                Op::FSub => bits == 0,
                _ => false,
            },
            _ => false,
        };
        match (form.op, bits) {
            _ if is_neutral => Some(value),
            (Op::IMul | Op::BitwiseAnd | Op::LogicalAnd, 0) | (Op::LogicalOr, 1) => Some(constant),
            (Op::ULessThan, 0) => self.splat(form.ty, 0),
            (Op::UGreaterThanEqual, 0) => self.splat(form.ty, 1),
            _ => None,
        }
    }

    fn splat(&mut self, ty: NodeId, bits: u64) -> Option<Id> {
        let lanes = self.lane_count(ty).unwrap_or(1);
        self.folder.make(self.graph, ty, &vec![bits; lanes]).map(Id::from)
    }
}

fn is_commutative(op: Op) -> bool {
    matches!(
        op,
        Op::IAdd
            | Op::IMul
            | Op::FAdd
            | Op::FMul
            | Op::BitwiseAnd
            | Op::BitwiseOr
            | Op::BitwiseXor
            | Op::LogicalAnd
            | Op::LogicalOr
            | Op::LogicalEqual
            | Op::LogicalNotEqual
    )
}
