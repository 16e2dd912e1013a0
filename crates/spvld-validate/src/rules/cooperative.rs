//! Cooperative matrices and vectors. A size that is a specialization constant agrees with any other.

use spvld_grammar::{
    Kind, Op,
    enums::{
        Capability as C, CooperativeMatrixLayout as Layout, CooperativeMatrixReduce as Reduce,
        CooperativeMatrixUse as Use, ExecutionMode, Scope, StorageClass,
        TensorAddressingOperands as Addressing,
    },
};

use super::{
    control::signature,
    memory::{self, Way},
    scopes,
};
use crate::{
    error::Verdict,
    module::{decorations::decorations, types::*},
    sets::classes,
    walk::Site,
};

type Known = Option<u64>;

#[derive(Clone, Copy)]
struct Shape {
    scope: Known,
    rows: Known,
    columns: Known,
    role: Known,
}

const A: Known = Some(Use::MatrixAKHR.0 as u64);
const B: Known = Some(Use::MatrixBKHR.0 as u64);
const ACCUMULATOR: Known = Some(Use::MatrixAccumulatorKHR.0 as u64);

fn shape(site: &Site<'_>, ty: &Type) -> Shape {
    let [scope, rows, columns, role] =
        [3, 4, 5, 6].map(|position| site.constant(site.inst_at(ty.at).word(position)));
    Shape { scope, rows, columns, role }
}

/// Whether all that are known are equal.
fn agree<const N: usize>(values: [Known; N]) -> bool {
    values.iter().flatten().min() == values.iter().flatten().max()
}

pub(super) fn matrix_type(site: &Site<'_>, ty: &Type) -> Verdict {
    let component = site.inner(ty);
    ensure!(
        component.is(NUMBER | SCALAR),
        "type-part",
        "a cooperative matrix's components must be numbers"
    );
    for (kind, capability) in
        [(BFLOAT, C::BFloat16CooperativeMatrixKHR), (FLOAT8, C::Float8CooperativeMatrixEXT)]
    {
        if component.is(kind) {
            site.needs(&[capability], "a cooperative matrix of this encoding")?;
        }
    }
    for position in 3..site.len() {
        site.expect(position, INT_SCALAR)?;
        site.expect_constant(position)?;
    }
    let scope = scopes::any(site, 3)?;
    let is_group = matches!(scope, None | Some(Scope::Workgroup | Scope::Subgroup));
    ensure!(
        is_group || !site.is_vulkan,
        "scope" / 12243,
        "the scope must be Workgroup or Subgroup"
    );
    if scope == Some(Scope::Workgroup) {
        let sizes = site
            .all_modes()
            .filter(|mode| mode.word(2) == ExecutionMode::LocalSizeId.0)
            .flat_map(|mode| mode.rest(3));
        ensure!(
            { sizes }.all(|&id| site.def(id).at < ty.at),
            "forward-reference",
            "the workgroup's size must be defined before a matrix that spans it"
        );
    }
    Ok(())
}

/// Whether the operand of an instruction that works on each element fits its result.
pub(crate) fn have_one_shape(site: &Site<'_>, result: &Type, given: &Type) -> bool {
    if result.op != given.op {
        return false;
    }
    let (own, mut other) = (shape(site, result), shape(site, given));
    let is_transposed = site.op() == Op::CooperativeMatrixTransposeNV
        || site.notes(site.word(2)).has(decorations!(CooperativeMatrixTransposeEXT));
    if is_transposed {
        (other.rows, other.columns) = (other.columns, other.rows);
    }
    let converts = matches!(
        site.op(),
        Op(109..=115) | Op::CooperativeMatrixConvertUseEXT | Op::CooperativeMatrixTransposeNV
    ) && (site.has(C::CooperativeMatrixConversionsNV)
        || site.has(C::CooperativeMatrixConversionsEXT));
    let changes_role =
        converts && (agree([other.role, ACCUMULATOR]) || agree([own.role, ACCUMULATOR]));
    agree([own.scope, other.scope])
        && agree([own.rows, other.rows])
        && agree([own.columns, other.columns])
        && (changes_role || agree([own.role, other.role]))
}

pub(super) fn check(site: &Site<'_>) -> Verdict {
    match site.op() {
        Op::CooperativeMatrixLengthKHR | Op::CooperativeMatrixLengthNV => {
            let expected = if site.op() == Op::CooperativeMatrixLengthNV {
                Op::TypeCooperativeMatrixNV
            } else {
                Op::TypeCooperativeMatrixKHR
            };
            ensure!(
                site.operand_def(3).op() == expected,
                "not-a-type",
                "{} must be an {expected}",
                site.name(3)
            );
            Ok(())
        }
        Op::CooperativeMatrixMulAddKHR | Op::CooperativeMatrixMulAddNV => multiply(site),
        Op::CooperativeMatrixLoadKHR | Op::CooperativeMatrixLoadNV => {
            site.expect_result(COOPERATIVE)?;
            transfer(site, Way::Read, 3, 4)
        }
        Op::CooperativeMatrixStoreKHR | Op::CooperativeMatrixStoreNV => {
            site.expect(2, COOPERATIVE)?;
            transfer(site, Way::Write, 1, 3)
        }
        Op::CooperativeMatrixConvertUseEXT | Op::CooperativeMatrixTransposeNV => {
            let (own, given) = (site.inner(site.result), site.inner(site.operand(3)));
            ensure!(
                own.id == given.id || own.is(INT) && given.is(INT) && own.width == given.width,
                "operand-type",
                "both matrices must have one component type"
            );
            let roles = [site.operand(3), site.result].map(|ty| shape(site, ty).role);
            ensure!(
                roles[0] != roles[1] || roles[0].is_none(),
                "matrix-shape",
                "the use of the matrix must change"
            );
            ensure!(
                have_one_shape(site, site.result, site.operand(3)),
                "matrix-shape",
                "the matrix must fit the result in its scope, size and use"
            );
            Ok(())
        }
        Op::CooperativeMatrixReduceEXT => reduce(site),
        Op::CooperativeMatrixPerElementOpEXT => per_element(site),
        Op::CooperativeMatrixLoadTensorNV => tensor_transfer(site, Way::Read, 3),
        Op::CooperativeMatrixStoreTensorNV => tensor_transfer(site, Way::Write, 1),
        Op::CooperativeVectorMatrixMulNV | Op::CooperativeVectorMatrixMulAddNV => {
            let rows = if site.op() == Op::CooperativeVectorMatrixMulNV { 8 } else { 11 };
            let count = site.constant(site.word(rows));
            ensure!(
                count.is_none_or(|count| site.result.may_count(count as usize)),
                "matrix-shape",
                "the result must have M components"
            );
            Ok(())
        }
        _ => Ok(()),
    }
}

fn multiply(site: &Site<'_>) -> Verdict {
    let [a, b, c, d] =
        [site.operand(3), site.operand(4), site.operand(5), site.result].map(|ty| shape(site, ty));
    let has_roles =
        agree([a.role, A]) && agree([b.role, B]) && agree([c.role, d.role, ACCUMULATOR]);
    ensure!(has_roles, "matrix-shape", "the matrices must be for use as A, B and the accumulator");
    ensure!(
        agree([a.scope, b.scope, c.scope, d.scope]),
        "matrix-shape",
        "the matrices must have one scope"
    );
    ensure!(
        agree([a.rows, c.rows, d.rows]),
        "matrix-shape",
        "A, C and the result must have as many rows"
    );
    ensure!(
        agree([b.columns, c.columns, d.columns]),
        "matrix-shape",
        "B, C and the result must have as many columns"
    );
    ensure!(
        agree([a.columns, b.rows]),
        "matrix-shape",
        "A has {} columns, so B must have as many rows, but has {}",
        a.columns.unwrap_or(0),
        b.rows.unwrap_or(0)
    );
    Ok(())
}

fn shared_pointer<'a>(site: &Site<'a>, position: usize) -> Verdict<&'a Type> {
    site.expect_pointer(
        position,
        classes!(Workgroup | StorageBuffer | PhysicalStorageBuffer | CrossWorkgroup | Generic),
    )
}

/// A load or a store. Its layout and stride start at `first`, in an order that depends on the vendor.
fn transfer(site: &Site<'_>, way: Way, pointer: usize, first: usize) -> Verdict {
    let pointer = shared_pointer(site, pointer)?;
    let pointee = site.inner(pointer);
    ensure!(
        !pointee.exists() || pointee.is(NUMBER | SCALAR | VECTOR),
        "operand-type",
        "the pointer must point to a scalar or a vector, but points to {pointee}"
    );
    let is_nvidia = matches!(site.op(), Op::CooperativeMatrixLoadNV | Op::CooperativeMatrixStoreNV);
    let (layout, stride) = if is_nvidia { (first + 1, first) } else { (first, first + 1) };
    site.expect(layout, if is_nvidia { BOOL | SCALAR } else { INT_SCALAR | W32 })?;
    site.expect_constant(layout)?;
    if stride < site.len() {
        site.expect(stride, INT_SCALAR)?;
    } else {
        let is_strided = site
            .constant(site.word(layout))
            .is_some_and(|layout| layout <= Layout::ColumnMajorKHR.0.into());
        ensure!(!is_strided, "operand-count", "this layout needs a stride");
    }
    if site.len() > first + 2 {
        memory::operands(site, first + 2, way, pointer, &Type::NONE)?;
    }
    Ok(())
}

fn reduce(site: &Site<'_>) -> Verdict {
    let (own, given, mask) =
        (shape(site, site.result), shape(site, site.operand(3)), Reduce(site.word(4)));
    ensure!(
        agree([own.scope, given.scope]) && agree([own.role, given.role, ACCUMULATOR]),
        "matrix-shape",
        "both matrices must be accumulators of one scope"
    );
    let half = |count: Known| count.map(|count| count / 2);
    let fits = match mask {
        Reduce::Row => agree([own.rows, given.rows]),
        Reduce::Column => agree([own.columns, given.columns]),
        Reduce::CooperativeMatrixReduce2x2 => {
            agree([own.rows, half(given.rows)]) && agree([own.columns, half(given.columns)])
        }
        _ => mask == Reduce::Row | Reduce::Column,
    };
    ensure!(fits, "matrix-shape", "the result must have the size that this reduction gives");
    ensure!(
        signature(site, site.word(5)) == [site.result.scalar; 3],
        "callback-type",
        "the function must take two components, and return one"
    );
    Ok(())
}

fn per_element(site: &Site<'_>) -> Verdict {
    let (scalar, extra) = (site.result.scalar, site.inst.rest(5));
    let passed = |&id: &u32| {
        if site.type_of(id).id == site.result.id { scalar } else { site.type_of(id).id }
    };
    let fits = match signature(site, site.word(4)) {
        [returned, row, column, element, rest @ ..] => {
            let takes_place = [row, column].iter().all(|&&id| site.ty(id).is(INT_SCALAR | W32));
            takes_place
                && [*returned, *element] == [scalar; 2]
                && rest.iter().copied().eq(extra.iter().map(passed))
        }
        _ => false,
    };
    ensure!(
        fits,
        "callback-type",
        "the function must take a row, a column, a component and the other operands, and return a component"
    );
    Ok(())
}

fn tensor_transfer(site: &Site<'_>, way: Way, first: usize) -> Verdict {
    let pointer = shared_pointer(site, first)?;
    let mask = memory::operands(site, first + 3, way, pointer, &Type::NONE)?;
    for (position, item) in
        (mask + 1..).zip(Kind::TensorAddressingOperands.enumerants_in(site.word(mask)))
    {
        match Addressing(item.value()) {
            Addressing::TensorView => drop(site.expect(position, TENSOR_VIEW)?),
            Addressing::DecodeFunc => decoder(site, position, site.operand(first + 2))?,
            _ => {}
        }
    }
    Ok(())
}

fn decoder(site: &Site<'_>, position: usize, layout: &Type) -> Verdict {
    let dimensions = site.constant(site.inst_at(layout.at).word(2));
    let is_place = |id: u32| {
        let ty = site.ty(id);
        ty.is(ARRAY)
            && site.inner(ty).is(INT_SCALAR | W32)
            && dimensions.is_none_or(|count| ty.may_count(count as usize))
    };
    let fits = match *signature(site, site.word(position)) {
        [returned, block, outer, inner] => {
            returned == site.result.scalar
                && site.ty(block).storage == StorageClass::PhysicalStorageBuffer
                && is_place(outer)
                && is_place(inner)
        }
        _ => false,
    };
    ensure!(
        fits,
        "callback-type",
        "the decoder must take a block's address and two coordinates, and return a component"
    );
    Ok(())
}
