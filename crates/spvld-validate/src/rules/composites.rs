//! Making composites, and taking them apart.

use spvld_grammar::{Op, enums::Capability};

use crate::{
    error::Verdict,
    module::{Module, types::*},
    walk::Site,
};

const COMPOSITE: Traits = VECTOR | MATRIX | COOPERATIVE | ARRAY | RUNTIME_ARRAY | STRUCT;

/// The type of a composite's part. The index of any but a struct's is not looked at.
#[inline(always)]
pub(super) fn part<'a>(module: &'a Module<'a>, whole: &Type, index: u64) -> Verdict<&'a Type> {
    if whole.op == Op::TypeStruct {
        ensure!(
            index < whole.count.into(),
            "index-range",
            "{whole} has {} members, so it has no member {index}",
            whole.count
        );
        return Ok(module.ty(module.words[whole.at as usize + 2 + index as usize]));
    }
    ensure!(
        whole.traits & COMPOSITE != 0 || whole.op == Op::TypeNodePayloadArrayAMDX,
        "index-depth",
        "{whole} has no parts to index"
    );
    Ok(module.inner(whole))
}

/// Follows the literal indices from the composite at `position`.
#[inline(always)]
fn indexed<'a>(site: &Site<'a>, position: usize) -> Verdict<&'a Type> {
    let (mut ty, indices) = (site.operand(position), site.inst.rest(position + 1));
    ensure!(
        (1..=255).contains(&indices.len()),
        "index-depth",
        "there must be from 1 to 255 indices"
    );
    for &index in indices {
        let next = part(site.module, ty, index.into())?;
        ensure!(
            index < ty.count || ty.count == 0,
            "index-range",
            "{ty} has {} parts, so it has no part {index}",
            ty.count
        );
        ty = next;
    }
    Ok(ty)
}

#[inline]
pub(crate) fn extract(site: &Site<'_>) -> Verdict {
    site.expect_result_type(indexed(site, 3)?.id)
}

pub(super) fn insert(site: &Site<'_>) -> Verdict {
    site.expect_type(3, indexed(site, 4)?.id)
}

#[inline]
pub(crate) fn construct(site: &Site<'_>) -> Verdict {
    let ty = site.result;
    if !ty.is(VECTOR) {
        return one_for_each_part(site);
    }
    ensure!(
        site.len() > 4 || ty.op == Op::TypeVectorIdEXT || site.has(Capability::LongVectorEXT),
        "constituents",
        "a vector must be made of at least 2 constituents"
    );
    let (mut count, mut is_known) = (0, true);
    for &id in site.inst.rest(3) {
        let own = site.type_of(id);
        ensure!(
            own.scalar == ty.scalar && own.is(SCALAR | VECTOR),
            "operand-type",
            "%{id} must be a scalar or a vector of %{}",
            ty.scalar
        );
        count += own.count as usize;
        is_known &= own.count != 0;
    }
    ensure!(
        !is_known || ty.may_count(count),
        "constituents",
        "{ty} has {} components, but {count} are given",
        ty.count
    );
    Ok(())
}

/// Checks that the constituents are the parts of the result, one by one.
pub(super) fn one_for_each_part(site: &Site<'_>) -> Verdict {
    let (ty, given) = (site.result, site.len() - 3);
    ensure!(
        ty.traits & COMPOSITE & !RUNTIME_ARRAY != 0,
        "result-type",
        "the result must be a composite, but is {ty}"
    );
    let is_continued = || {
        matches!(
            site.inst_at(site.inst.end() as u32).op(),
            Op(6091..=6092) | Op::CompositeConstructContinuedINTEL
        )
    };
    let fits = if ty.is(COOPERATIVE) { given == 1 } else { ty.may_count(given) };
    if !fits && is_continued() {
        return Ok(());
    }
    let is_overlooked = || {
        let has_long_length = ty.is(ARRAY) && site.type_of(site.inst_at(ty.at).word(3)).is(W64);
        site.options.follow_spirv_val && has_long_length && site.op() != Op::CompositeConstruct
    };
    ensure!(
        fits || is_overlooked(),
        "constituents",
        "{ty} needs {} constituents, but {given} are given",
        ty.count.max(1)
    );
    (0..given).try_for_each(|index| match ty.is(ARRAY) {
        true => site.expect_type(3 + index, ty.inner),
        false => site.expect_type(3 + index, part(site.module, ty, index as u64)?.id),
    })
}

pub(super) fn replicate(site: &Site<'_>) -> Verdict {
    let ty = site.result;
    match ty.op {
        Op::TypeStruct => {
            site.members(ty).iter().try_for_each(|&member| site.expect_type(3, member))
        }
        Op::TypeTensorARM if site.operand(3).is(TENSOR) => Ok(()),
        Op::TypeTensorARM => site.expect_type(3, ty.inner),
        _ => site.expect_type(3, part(site.module, ty, 0)?.id),
    }
}

pub(super) fn shuffle(site: &Site<'_>) -> Verdict {
    let (picks, counts) = (site.inst.rest(5), [site.operand(3).count, site.operand(4).count]);
    ensure!(
        site.result.may_count(picks.len()),
        "constituents",
        "{} has {} components, but {} are picked",
        site.result,
        site.result.count,
        picks.len()
    );
    let total = counts[0].saturating_add(counts[1]);
    for &pick in picks {
        ensure!(
            pick < total || pick == u32::MAX || counts.contains(&0),
            "index-range",
            "the vectors have {total} components, so they have no component {pick}"
        );
    }
    Ok(())
}

pub(super) fn copy_logical(site: &Site<'_>) -> Verdict {
    let given = site.operand(3);
    ensure!(
        given.id != site.result.id && site.match_logically(given, site.result),
        "operand-type",
        "{given} and {} must be two types with the same parts",
        site.result
    );
    Ok(())
}

pub(super) fn abort(site: &Site<'_>) -> Verdict {
    let (declared, given) = (site.expect_type_name(1)?, site.operand(2));
    ensure!(
        site.match_logically(declared, given),
        "operand-type",
        "the message must have the parts of {declared}"
    );
    Ok(())
}
