//! The types that instructions take and give, as tables.
//!
//! A row has a [`Want`] for the result, if there is one, and for each operand. For example,
//! `OpShiftLeftLogical` gives integers, and takes a base of as many integers of the same width, and
//! as many integers to shift by:
//!
//! ```text
//! [INTS, INTS.same(COUNT | WIDTH), INTS.same(COUNT)]
//! ```

mod core;
mod describe;
mod glsl;
mod opencl;
mod rays;

use spvld_grammar::Op;

pub(crate) use self::{
    core::of_core,
    describe::{set as describe_set, wrong_operand, wrong_result},
    glsl::of_glsl,
    opencl::of_opencl,
    rays::{of_rays, ray_stages},
};
use crate::{
    error::Verdict,
    module::types::*,
    rules::{cooperative, scopes},
    sets::Classes,
    walk::Site,
};

/// What is asked of a type beyond its traits.
pub(crate) type Demands = u16;

// These compare it with another operand's type.
pub const TYPE: Demands = 1;
/// The number of components, or for a cooperative matrix its scope, size and use.
pub const COUNT: Demands = 1 << 1;
pub const WIDTH: Demands = 1 << 2;
pub const COMPONENT: Demands = 1 << 3;
/// It is the other's component type itself.
pub const IS_COMPONENT: Demands = 1 << 4;
const COMPARISONS: Demands = TYPE | COUNT | WIDTH | COMPONENT;

const CONSTANT: Demands = 1 << 5;
const THROUGH_POINTER: Demands = 1 << 6;
const IS_LITERAL: Demands = 1 << 7;
const IS_EXECUTION_SCOPE: Demands = 1 << 8;
/// It is as wide as a pointer.
const IS_SIZE: Demands = 1 << 9;

/// The rule for one operand.
#[derive(Clone, Copy)]
pub(crate) struct Want {
    refused: Traits,
    classes: Classes,
    demands: Demands,
    /// The operand to compare with, from 1. The result is 0.
    other: u8,
}

/// An operand whose type is in a set.
pub const fn a(set: Traits) -> Want {
    Want { refused: !completed(set), classes: Classes::ANY, demands: 0, other: 0 }
}

impl Want {
    /// It shares something with the result.
    pub const fn same(self, demands: Demands) -> Self {
        Self { demands: self.demands | demands, ..self }
    }

    /// It shares something with an operand.
    pub const fn like(self, other: u8, demands: Demands) -> Self {
        Self { other, ..self.same(demands) }
    }

    pub const fn constant(self) -> Self {
        self.same(CONSTANT)
    }

    /// The operand is a pointer to such a type, in one of these storage classes.
    pub const fn behind_pointer(self, classes: Classes) -> Self {
        Self { classes, ..self.same(THROUGH_POINTER) }
    }
}

pub const ANY: Want = a(0);
pub const LITERAL: Want = Want { refused: 0, ..ANY.same(IS_LITERAL) };
pub const EXECUTION_SCOPE: Want = ANY.same(IS_EXECUTION_SCOPE);
pub const AS_RESULT: Want = ANY.same(TYPE);
pub const BOOLS: Want = a(BOOL | SCALAR | VECTOR);
pub const INTS: Want = a(INT | SCALAR | VECTOR);
pub const UINTS: Want = a(UINT | SCALAR | VECTOR);
pub const FLOATS: Want = a(FLOAT | SCALAR | VECTOR);
pub const NUMBERS: Want = a(NUMBER | SCALAR | VECTOR);
pub const ONE_BOOL: Want = a(BOOL | SCALAR);
pub const ONE_INT: Want = a(INT | SCALAR);
pub const ONE_FLOAT: Want = a(FLOAT | SCALAR);
pub const INT32: Want = a(INT | SCALAR | W32);
pub const UINT32: Want = a(UINT | SCALAR | W32);
pub const FLOAT32: Want = a(FLOAT | SCALAR | W32);
pub const SIZE: Want = ONE_INT.same(IS_SIZE);

/// Writes a table as a `match`, whose rows are constants.
macro_rules! rows {
    ($key:expr; $($pattern:pat => [$($want:expr),* $(,)?],)+) => {
        match $key {
            $($pattern => const { &[$($want),*] as &[Want] },)+
            _ => &[],
        }
    };
}
use rows;

/// Checks an instruction against a row. Its first operand is at the word `first`. An operand that
/// is left out is not checked, since the grammar has said whether it may be.
#[inline(always)]
pub(crate) fn check(site: &Site<'_>, mut wants: &[Want], first: usize) -> Verdict {
    if site.result.exists()
        && let [result, operands @ ..] = wants
    {
        if site.result.traits & result.refused != 0 {
            return Err(wrong_result(site, !result.refused));
        }
        wants = operands;
    }
    for (index, (want, &id)) in wants.iter().zip(site.inst.rest(first)).enumerate() {
        let ty = site.type_of(id);
        // Most operands have the type of the result, which settles every comparison with it.
        let is_settled = want.demands == 0
            || ty.id == site.result.id && want.other == 0 && want.demands & !COMPARISONS == 0;
        if ty.traits & want.refused != 0 || !is_settled {
            check_fully(site, want, first, first + index)?;
        }
    }
    Ok(())
}

#[inline(never)]
fn check_fully(site: &Site<'_>, want: &Want, first: usize, position: usize) -> Verdict {
    let asks = |demand| want.demands & demand != 0;
    let mut ty = site.operand(position);
    if want.demands & !(COMPARISONS | IS_COMPONENT) != 0 {
        if asks(IS_LITERAL) {
            return Ok(());
        }
        if asks(IS_EXECUTION_SCOPE) {
            return scopes::execution(site, position);
        }
        if asks(CONSTANT) {
            site.expect_constant(position)?;
        }
        if asks(IS_SIZE) {
            crate::rules::pointers::size(site, position)?;
        }
        if asks(THROUGH_POINTER) {
            let pointer = site.expect_pointer(position, want.classes)?;
            if pointer.inner == 0 {
                return Ok(());
            }
            ty = site.inner(pointer);
        }
    }
    let subject = || describe::subject(site, position, asks(THROUGH_POINTER));
    let tests_integers = matches!(site.op(), Op::Any | Op::All) && ty.is(INT | VECTOR);
    ensure!(!tests_integers, "test-of-integers", "{} must hold Booleans, but is {ty}", subject());
    ensure!(
        ty.traits & want.refused == 0,
        "operand-type",
        "{} must be {}, but is {ty}",
        subject(),
        describe::set(!want.refused)
    );
    let other_position = first + usize::from(want.other) - 1;
    let other = if want.other == 0 { site.result } else { site.operand(other_position) };
    let differs = if asks(TYPE) && ty.id != other.id {
        "be the same as"
    } else if asks(IS_COMPONENT) && ty.id != other.scalar {
        "be the component type of"
    } else if asks(COMPONENT) && ty.scalar != other.scalar {
        "have the component type of"
    } else if asks(WIDTH) && ty.width != other.width {
        "have the width of"
    } else if asks(COUNT) && !have_one_count(site, ty, other) {
        "have the dimensions of"
    } else {
        return Ok(());
    };
    let owner =
        if want.other == 0 { "the result".into() } else { site.name(other_position).to_string() };
    fail!("operand-type", "{}, {ty}, must {differs} that of {owner}, {other}", subject())
}

#[inline]
fn have_one_count(site: &Site<'_>, one: &Type, other: &Type) -> bool {
    if (one.traits | other.traits) & COOPERATIVE != 0 {
        return cooperative::have_one_shape(site, other, one);
    }
    let is_open = |ty: &Type| ty.count == 0 && ty.is(VECTOR);
    one.count == other.count || is_open(one) && other.is(VECTOR) || is_open(other) && one.is(VECTOR)
}
