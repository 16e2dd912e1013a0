//! Arm's tensors, and NVIDIA's tensor layouts and views.

use spvld_grammar::{
    Op,
    enums::{TensorClampMode, TensorOperands as Mask},
};

use crate::{error::Verdict, module::types::*, walk::Site};

/// The operand at `position` of a type's declaration, if it is there and is known.
fn parameter(site: &Site<'_>, ty: &Type, position: usize) -> Option<u64> {
    site.constant(site.inst_at(ty.at).word(position))
}

/// The sizes of an Arm tensor, as far as they are known.
fn sizes(site: &Site<'_>, ty: &Type) -> Vec<Option<u64>> {
    let shape = site.inst_of(site.inst_at(ty.at).word(4));
    let parts = if shape.op() == Op::ConstantComposite { shape.rest(3) } else { &[] };
    parts.iter().map(|&id| site.constant(id)).collect()
}

pub(super) fn declaration(site: &Site<'_>) -> Verdict {
    let ty = site.ty(site.word(1));
    let first = if site.op() == Op::TypeTensorARM { 3 } else { 2 };
    (first..site.len()).try_for_each(|position| site.expect_constant(position))?;
    let rank = parameter(site, ty, first);
    if site.len() > first {
        site.expect(first, INT_SCALAR)?;
    }
    if site.op() == Op::TypeTensorARM {
        ensure!(
            site.inner(ty).is(NUMBER | BOOL | SCALAR),
            "type-part",
            "a tensor's elements must be scalars"
        );
        ensure!(
            rank != Some(0) && !sizes(site, ty).contains(&Some(0)),
            "tensor-shape",
            "a tensor's rank and sizes must be above 0"
        );
        return if site.len() > 4 { coordinates(site, 4, rank) } else { Ok(()) };
    }
    ensure!(
        rank.is_none_or(|rank| (1..=5).contains(&rank)),
        "tensor-shape",
        "there must be from 1 to 5 dimensions"
    );
    if site.op() == Op::TypeTensorLayoutNV {
        site.expect(3, INT_SCALAR | W32)?;
        ensure!(
            parameter(site, ty, 3) <= Some(TensorClampMode::RepeatMirrored.0.into()),
            "tensor-shape",
            "the clamp mode must be a TensorClampMode"
        );
        return Ok(());
    }
    site.expect(3, BOOL | SCALAR)?;
    let order: Option<Vec<u64>> = site.inst.rest(4).iter().map(|&id| site.constant(id)).collect();
    if let (Some(mut order), Some(rank)) = (order, rank) {
        order.sort_unstable();
        ensure!(
            order.into_iter().eq(0..rank),
            "tensor-shape",
            "the permutation must name each dimension once"
        );
    }
    Ok(())
}

fn coordinates(site: &Site<'_>, position: usize, rank: Option<u64>) -> Verdict {
    let ty = site.expect(position, ARRAY)?;
    let fits = site.inner(ty).is(INT_SCALAR) && rank.is_none_or(|rank| ty.may_count(rank as usize));
    ensure!(
        fits,
        "tensor-shape",
        "{} must be an array with an integer for each dimension",
        site.name(position)
    );
    Ok(())
}

/// A constant tensor lists its slices along the first dimension.
pub(super) fn constant(site: &Site<'_>) -> Verdict {
    let (ty, parts) = (site.result, site.inst.rest(3));
    let [count, inner_sizes @ ..] = &sizes(site, ty)[..] else { return Ok(()) };
    ensure!(
        count.is_none_or(|count| count == parts.len() as u64),
        "constituents",
        "there must be a constituent for each index of the first dimension"
    );
    for &id in parts {
        let part = site.type_of(id);
        let is_slice =
            part.is(TENSOR) && part.inner == ty.inner && sizes(site, part) == inner_sizes;
        ensure!(
            if inner_sizes.is_empty() { part.id == ty.inner } else { is_slice },
            "operand-type",
            "%{id} must be a slice of {ty}"
        );
    }
    Ok(())
}

pub(super) fn access(site: &Site<'_>) -> Verdict {
    let is_write = site.op() == Op::TensorWriteARM;
    let first = if is_write { 1 } else { 3 };
    let tensor = site.operand(first);
    let rank = parameter(site, tensor, 3);
    ensure!(site.inst_at(tensor.at).words.len() > 3, "tensor-shape", "the tensor must have a rank");
    if site.op() == Op::TensorQuerySizeARM {
        ensure!(
            rank.is_none() || site.constant(site.word(4)) < rank,
            "index-range",
            "the dimension must be below the rank"
        );
        return Ok(());
    }
    coordinates(site, first + 1, rank)?;
    let (data, position) = if is_write { (site.operand(3), 4) } else { (site.result, 5) };
    ensure!(
        site.without_array(data).id == tensor.inner,
        "operand-type",
        "the data must be an element of the tensor, or an array of them"
    );
    let has = |bits: Mask| site.word(position) & bits.0 != 0;
    let refused = if is_write {
        Mask::MakeElementVisibleARM | Mask::OutOfBoundsValueARM
    } else {
        Mask::MakeElementAvailableARM
    };
    ensure!(!has(refused), "memory-operand", "{} cannot have these operands", site.op());
    let is_shared = has(Mask::MakeElementVisibleARM | Mask::MakeElementAvailableARM);
    ensure!(
        !is_shared || has(Mask::NonPrivateElementARM),
        "memory-operand",
        "to be made available or visible, an element must be NonPrivateElementARM"
    );
    if has(Mask::OutOfBoundsValueARM) {
        site.expect_type(position + 1, tensor.inner)
    } else {
        Ok(())
    }
}

/// The instructions that change a layout or a view.
pub(super) fn addressing(site: &Site<'_>) -> Verdict {
    let rank = parameter(site, site.result, 2);
    let count = match site.op() {
        Op::CreateTensorViewNV => return Ok(()),
        Op::TensorLayoutSetClampValueNV | Op::TensorViewSetClipNV => None,
        Op::TensorLayoutSliceNV => rank.map(|rank| 2 * rank),
        _ => rank,
    };
    ensure!(
        count.is_none_or(|count| count == site.len() as u64 - 4),
        "operand-count",
        "there must be {} values",
        count.unwrap_or(0)
    );
    (4..site.len()).try_for_each(|position| site.expect(position, INT_SCALAR | W32).map(drop))
}
