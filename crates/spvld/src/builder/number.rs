//! Numeric constants, encoded as their types ask.

use spvld_asm::NumericType;
use spvld_grammar::Op;

use super::{Builder, Type, Value, place::Place, slots::FunctionIndex};

/// The value of a constant, made from one of Rust's numbers or from bits.
///
/// An integer must fit its type's width, as a signed or an unsigned number. A number for a
/// floating-point type is rounded to the nearest value.
#[derive(Clone, Copy, Debug)]
pub struct Number(Given);

#[derive(Clone, Copy, Debug)]
enum Given {
    Integer(i128),
    Float(f64),
    Bits(u64),
}

impl Number {
    /// The number that has these bits in whatever type it is given.
    pub fn from_bits(bits: u64) -> Self {
        Self(Given::Bits(bits))
    }

    fn encode(self, ty: NumericType) -> Option<u64> {
        match (self.0, ty) {
            (Given::Integer(value), NumericType::Int { width, signed }) => {
                encode_integer(value, width, signed)
            }
            (Given::Bits(bits), NumericType::Int { width, signed }) => {
                encode_integer(bits.into(), width, signed)
            }
            (Given::Bits(bits), NumericType::Float { width, .. }) => {
                encode_integer(bits.into(), width, false)
            }
            (Given::Integer(value), _) => ty.nearest(value as f64),
            (Given::Float(value), _) => ty.nearest(value),
        }
    }
}

/// The bits above the width repeat the sign if the type is signed, and are 0 otherwise.
fn encode_integer(value: i128, width: u32, signed: bool) -> Option<u64> {
    let spare = 64_u32.checked_sub(width).filter(|&spare| spare < 64)?;
    let top = (value as u64) << spare;
    let bits = if signed { (top as i64 >> spare) as u64 } else { top >> spare };
    (-(1 << (width - 1))..1 << width).contains(&value).then_some(bits)
}

macro_rules! number_from {
    ($variant:ident: $($ty:ty)*) => {$(
        impl From<$ty> for Number {
            fn from(value: $ty) -> Self {
                Self(Given::$variant(value.into()))
            }
        }
    )*};
}

number_from!(Integer: u8 u16 u32 u64 i8 i16 i32 i64);
number_from!(Float: f32 f64);

impl Builder {
    /// Gives the module's one `OpConstant` of this integer or floating-point type and value.
    #[doc(alias = "OpConstant")]
    pub fn constant(&mut self, ty: Type, value: impl Into<Number>) -> Value {
        self.numeric_constant(Op::Constant, Place::Interned, ty, value.into())
    }

    /// Adds an `OpSpecConstant`. [Decorate](Self::decorate) it with its `SpecId`.
    #[doc(alias = "OpSpecConstant")]
    pub fn spec_constant(&mut self, ty: Type, default: impl Into<Number>) -> Value {
        self.numeric_constant(Op::SpecConstant, Place::Global, ty, default.into())
    }

    /// Adds an `OpSpecConstantOp`. `literals` are the indexes of `OpCompositeExtract` and the like.
    #[doc(alias = "OpSpecConstantOp")]
    pub fn spec_constant_op(
        &mut self,
        ty: Type,
        operation: Op,
        operands: &[Value],
        literals: &[u32],
    ) -> Value {
        let writer = self.start(Op::SpecConstantOp, Place::Global).put(ty).result();
        writer.put(u32::from(operation.0)).put(operands).put(literals).end_as()
    }

    fn numeric_constant(&mut self, op: Op, place: Place, ty: Type, value: Number) -> Value {
        let id = self.number(ty, FunctionIndex::NONE);
        let (words, len) = self.literal(id, value, op, FunctionIndex::NONE);
        self.start(op, place).put(ty).result().put(&words[..len]).end_as()
    }

    pub(super) fn numeric_type(&self, ty: u32) -> Option<NumericType> {
        NumericType::declared_by(self.definition(ty).words)
    }

    /// The words of a literal of the type `ty`, and how many of them count.
    pub(super) fn literal(
        &mut self,
        ty: u32,
        value: Number,
        op: Op,
        user: FunctionIndex,
    ) -> ([u32; 2], usize) {
        let Some(numeric) = self.numeric_type(ty) else {
            self.misuse(user, format_args!("{op} needs an integer or floating-point type"));
            return ([0; 2], 1);
        };
        let bits = value.encode(numeric).unwrap_or_else(|| {
            let value = match value.0 {
                Given::Integer(value) => value.to_string(),
                Given::Float(value) => format!("{value:?}"),
                Given::Bits(bits) => format!("{bits:#x}"),
            };
            self.misuse(
                user,
                format_args!("{op}: no {} has the value {value}", numeric.describe()),
            );
            0
        });
        ([bits as u32, (bits >> 32) as u32], numeric.words().min(2))
    }
}
