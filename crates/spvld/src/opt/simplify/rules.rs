//! Identities that hold for every value, one on each line. The first that fits is applied.
//!
//! A rule names opcodes without their `Op`, and they can nest on both sides. `X`, `Y` and `Z` are any
//! values, and [`Leaf`](super::patterns::Leaf) lists the constants. A commutative opcode also matches
//! with its operands swapped. A rule is passed over if its result would have another type.
//!
//! Floats have few rules: `x + 0` and `x * 0` change with a negative zero, an infinity or a NaN.
//!
//! Give each new rule a line in a test under `tests/passes/simplify`.

use super::patterns::{Rule, rules};

pub(super) const RULES: &[Rule] = rules! {
    CopyObject(X) => X,
    Bitcast(X) => X,
    Bitcast(Bitcast(X)) => X,

    Select(True, X, Y) => X,
    Select(False, X, Y) => Y,
    Select(Z, X, X) => X,
    Select(Z, X, Undefined) => X,
    Select(Z, Undefined, Y) => Y,
    Select(Z, True, False) => Z,

    LogicalNot(LogicalNot(X)) => X,
    LogicalAnd(X, X) => X,
    LogicalAnd(X, True) => X,
    LogicalAnd(X, False) => False,
    LogicalOr(X, X) => X,
    LogicalOr(X, False) => X,
    LogicalOr(X, True) => True,
    LogicalEqual(X, X) => True,
    LogicalEqual(X, True) => X,
    LogicalNotEqual(X, X) => False,
    LogicalNotEqual(X, False) => X,

    SNegate(SNegate(X)) => X,
    IAdd(X, Zero) => X,
    ISub(X, X) => Zero,
    ISub(X, Zero) => X,
    IMul(X, One) => X,
    IMul(X, Zero) => Zero,
    UDiv(X, One) => X,
    SDiv(X, One) => X,

    Not(Not(X)) => X,
    BitwiseAnd(X, X) => X,
    BitwiseAnd(X, AllOnes) => X,
    BitwiseAnd(X, Zero) => Zero,
    BitwiseOr(X, X) => X,
    BitwiseOr(X, Zero) => X,
    BitwiseXor(X, X) => Zero,
    BitwiseXor(X, Zero) => X,
    ShiftLeftLogical(X, Zero) => X,
    ShiftRightLogical(X, Zero) => X,
    ShiftRightArithmetic(X, Zero) => X,

    IEqual(X, X) => True,
    INotEqual(X, X) => False,
    ULessThan(X, X) => False,
    ULessThan(X, Zero) => False,
    ULessThanEqual(X, X) => True,
    UGreaterThan(X, X) => False,
    UGreaterThanEqual(X, X) => True,
    UGreaterThanEqual(X, Zero) => True,
    SLessThan(X, X) => False,
    SLessThanEqual(X, X) => True,
    SGreaterThan(X, X) => False,
    SGreaterThanEqual(X, X) => True,

    FAdd(X, MinusZero) => X,
    FSub(X, PlusZero) => X,
    FMul(X, FloatOne) => X,
    FDiv(X, FloatOne) => X,
    VectorTimesScalar(X, FloatOne) => X,
    MatrixTimesScalar(X, FloatOne) => X,
};
