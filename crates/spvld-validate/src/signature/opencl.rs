//! The instructions of `OpenCL.std`, by number.

use super::*;
use crate::sets::classes;

const WRITABLE: Classes = classes!(Generic | CrossWorkgroup | Workgroup | Function);
const READABLE: Classes =
    classes!(UniformConstant | Generic | CrossWorkgroup | Workgroup | Function);
const INTS32: Want = a(INT | SCALAR | VECTOR | W32);
const EXPONENTS: Want = INTS32.same(COUNT).behind_pointer(WRITABLE);
const GEOMETRIC: Want = a(FLOAT | SCALAR | V2 | V3 | V4);
const NUMBER_VECTOR: Want = a(NUMBER | VECTOR);
const HALF: Want = a(FLOAT | SCALAR | W16);
const NOTHING: Want = a(VOID);
const MASK: Want = a(INT | VECTOR).same(COUNT | WIDTH);

#[rustfmt::skip]
pub(crate) fn of_opencl(number: u32) -> &'static [Want] {
    rows! { number;
        // fract, modf, sincos
        30 | 45 | 58 => [FLOATS, AS_RESULT, AS_RESULT.behind_pointer(WRITABLE)],
        // frexp, lgamma_r
        31 | 36 => [FLOATS, AS_RESULT, EXPONENTS],
        // ilogb
        33 => [INTS32, FLOATS.same(COUNT)],
        // ldexp, pown, rootn
        34 | 49 | 54 => [FLOATS, AS_RESULT, INTS32.same(COUNT)],
        // nan
        46 => [FLOATS, INTS.same(COUNT | WIDTH)],
        // remquo
        52 => [FLOATS, AS_RESULT, AS_RESULT, EXPONENTS],
        // The other functions of floating-point numbers, from acos to sign
        0..=103 => [FLOATS, AS_RESULT, AS_RESULT, AS_RESULT],
        // cross
        104 => [a(FLOAT | V3 | V4), AS_RESULT, AS_RESULT],
        // distance, length, and their fast forms
        105 | 106 | 108 | 109 => [ONE_FLOAT, GEOMETRIC.same(COMPONENT), ANY.like(1, TYPE)],
        // normalize, fast_normalize
        107 | 110 => [GEOMETRIC, AS_RESULT],
        // u_upsample, s_upsample
        164 | 165 => [a(INT | SCALAR | VECTOR | W16 | W32 | W64), INTS.same(COUNT), ANY.like(1, TYPE)],
        // s_mad24 to u_mul24
        167..=170 => [INTS32, AS_RESULT, AS_RESULT, AS_RESULT],
        // The other functions of integers
        141..=166 | 201..=204 => [INTS, AS_RESULT, AS_RESULT, AS_RESULT],
        // vloadn
        171 => [NUMBER_VECTOR, SIZE, ANY.same(IS_COMPONENT).behind_pointer(READABLE)],
        // vstoren
        172 => [NOTHING, NUMBER_VECTOR, SIZE, ANY.like(1, IS_COMPONENT).behind_pointer(WRITABLE)],
        // vload_half
        173 => [ONE_FLOAT, SIZE, HALF.behind_pointer(READABLE)],
        // vload_halfn, vloada_halfn
        174 | 179 => [a(FLOAT | VECTOR), SIZE, HALF.behind_pointer(READABLE)],
        // vstore_half, vstore_half_r
        175 | 176 => [NOTHING, a(FLOAT | SCALAR | W32 | W64), SIZE, HALF.behind_pointer(WRITABLE)],
        // vstore_halfn, vstorea_halfn, and their forms that round
        177 | 178 | 180 | 181 => [NOTHING, a(FLOAT | VECTOR | W32 | W64), SIZE, HALF.behind_pointer(WRITABLE)],
        // shuffle
        182 => [a(NUMBER | V2 | V4 | LONG), a(V2 | V4 | LONG).same(COMPONENT), MASK],
        // shuffle2
        183 => [a(NUMBER | V2 | V4 | LONG), a(V2 | V4 | LONG).same(COMPONENT), ANY.like(1, TYPE), MASK],
        // printf
        184 => [INT32, ANY.behind_pointer(READABLE)],
        // prefetch
        185 => [NOTHING, NUMBERS.behind_pointer(classes!(CrossWorkgroup)), SIZE],
        // bitselect
        186 => [NUMBERS, AS_RESULT, AS_RESULT, AS_RESULT],
        // select
        187 => [NUMBERS, AS_RESULT, AS_RESULT, INTS.same(COUNT | WIDTH)],
    }
}
