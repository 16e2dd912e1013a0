//! The instructions of `GLSL.std.450`, by number.

use super::*;
use crate::sets::classes;

const NARROW_FLOATS: Want = a(FLOAT | SCALAR | VECTOR | W16 | W32);
const INTS_ALIKE: Want = INTS.same(COUNT | WIDTH);
const INTERPOLANT: Want = AS_RESULT.behind_pointer(classes!(Input));
const TWO_FLOATS: Want = a(FLOAT | V2 | W32);
const FOUR_FLOATS: Want = a(FLOAT | V4 | W32);
const DOUBLE: Want = a(FLOAT | SCALAR | W64);
const HALVES: Want = a(INT | V2 | W32);

#[inline]
#[rustfmt::skip]
pub(crate) fn of_glsl(number: u32) -> &'static [Want] {
    rows! { number;
        // Round to FAbs, FSign, Floor to Fract, Sqrt, InverseSqrt, FMin, FMax, FClamp, FMix,
        // Step to Fma, Normalize to Reflect, NMin to NClamp
        1..=4 | 6 | 8..=10 | 31 | 32 | 37 | 40 | 43 | 46 | 48..=50 | 69..=71 | 79..=81 => [FLOATS, AS_RESULT, AS_RESULT, AS_RESULT],
        // SAbs, SSign, UMin, SMin, UMax, SMax, UClamp, SClamp, FindILsb
        5 | 7 | 38 | 39 | 41 | 42 | 44 | 45 | 73 => [INTS, INTS_ALIKE, INTS_ALIKE, INTS_ALIKE],
        // Radians to Log2
        11..=30 => [NARROW_FLOATS, AS_RESULT, AS_RESULT],
        // Determinant
        33 => [ONE_FLOAT, a(MATRIX).same(COMPONENT)],
        // MatrixInverse
        34 => [a(FLOAT | MATRIX), AS_RESULT],
        // Modf
        35 => [FLOATS, AS_RESULT, AS_RESULT.behind_pointer(Classes::ANY)],
        // ModfStruct, FrexpStruct
        36 | 52 => [a(STRUCT), FLOATS],
        // Frexp
        51 => [FLOATS, AS_RESULT, a(INT | SCALAR | VECTOR | W16 | W32).same(COUNT).behind_pointer(Classes::ANY)],
        // Ldexp
        53 => [FLOATS, AS_RESULT, INTS.same(COUNT)],
        // PackSnorm4x8, PackUnorm4x8
        54 | 55 => [INT32, FOUR_FLOATS],
        // PackSnorm2x16, PackUnorm2x16, PackHalf2x16
        56..=58 => [INT32, TWO_FLOATS],
        // PackDouble2x32
        59 => [DOUBLE, HALVES],
        // UnpackSnorm2x16, UnpackUnorm2x16, UnpackHalf2x16
        60..=62 => [TWO_FLOATS, INT32],
        // UnpackSnorm4x8, UnpackUnorm4x8
        63 | 64 => [FOUR_FLOATS, INT32],
        // UnpackDouble2x32
        65 => [HALVES, DOUBLE],
        // Length, Distance
        66 | 67 => [ONE_FLOAT, FLOATS.same(COMPONENT), FLOATS.like(1, COMPONENT | COUNT)],
        // Cross
        68 => [a(FLOAT | V3), AS_RESULT, AS_RESULT],
        // Refract
        72 => [FLOATS, AS_RESULT, AS_RESULT, ONE_FLOAT],
        // FindSMsb, FindUMsb
        74 | 75 => [a(INT | SCALAR | VECTOR | W32), INTS_ALIKE],
        // InterpolateAtCentroid, InterpolateAtSample
        76 | 77 => [NARROW_FLOATS, INTERPOLANT, INT32],
        // InterpolateAtOffset
        78 => [NARROW_FLOATS, INTERPOLANT, a(FLOAT | V2 | W16 | W32)],
    }
}
