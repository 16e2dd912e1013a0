//! Access chains, and the length of a run-time array.

use spvld_grammar::{
    Op,
    enums::{Capability, RawAccessChainOperands as Robustness, StorageClass},
};

use super::{composites, pointers};
use crate::{
    error::Verdict,
    module::{decorations::decorations, types::*},
    sets::classes,
    walk::Site,
};

#[inline]
pub(crate) fn chain(site: &Site<'_>) -> Verdict {
    let (op, result) = (site.op(), site.result);
    let is_untyped = op >= Op::UntypedAccessChainKHR;
    let mut position = 3 + usize::from(is_untyped);
    let expected = if is_untyped { Op::TypeUntypedPointerKHR } else { Op::TypePointer };
    ensure!(
        result.op == expected,
        "result-type",
        "the result type must be an {expected}, but is {result}"
    );
    let base = site.expect(position, POINTER | SCALAR)?;
    ensure!(
        base.storage == result.storage,
        "chain-storage",
        "the result must point to {} storage, as the base does, but points to {}",
        base.storage,
        result.storage
    );
    let mut ty = if is_untyped { untyped_base(site, base)? } else { site.inner(base) };
    ensure!(ty.exists(), "operand-type", "the base must be a typed pointer");
    if !matches!(
        op,
        Op::AccessChain
            | Op::InBoundsAccessChain
            | Op::UntypedAccessChainKHR
            | Op::UntypedInBoundsAccessChainKHR
    ) {
        position += 1;
        element(site, base, ty, position)?;
    }
    let most = site.options.limits.access_chain_indexes;
    ensure!(
        site.len() - position - 1 <= most as usize,
        "limit",
        "an access chain may have {most} indices at most"
    );
    for position in position + 1..site.len() {
        let (index, value) =
            (site.expect(position, INT_SCALAR)?, site.constant(site.word(position)));
        ensure!(
            value.is_some() || ty.op != Op::TypeStruct,
            "not-a-constant",
            "the index %{} into a struct must be an OpConstant",
            site.word(position)
        );
        let value = value.unwrap_or(0);
        ensure!(
            !(index.is_negative(value)
                && site.is_logical()
                && result.storage != StorageClass::PhysicalStorageBuffer),
            "index-range",
            "the index %{} must not be negative",
            site.word(position)
        );
        ty = composites::part(site.module, ty, value)?;
    }
    ensure!(
        is_untyped || ty.id == result.inner,
        "result-type",
        "the result must point to {ty}, but points to %{}",
        result.inner
    );
    Ok(())
}

fn untyped_base<'a>(site: &Site<'a>, base: &Type) -> Verdict<&'a Type> {
    let ty = site.expect_type_name(3)?;
    ensure!(
        !ty.is_pointer() || !site.is_logical() || ty.storage == StorageClass::PhysicalStorageBuffer,
        "operand-type",
        "the base type must not be a pointer"
    );
    let declared = match site.operand_def(4).is_variable() {
        true => site.data_type(site.inst_of(site.word(4))),
        false => site.inner(base),
    };
    let is_descriptors = |ty: &Type| ty.is_array() && site.is_block(site.inner(ty));
    let fits = !declared.exists()
        || declared.id == ty.id
        || !(is_descriptors(ty) || is_descriptors(declared));
    ensure!(
        fits,
        "operand-type",
        "if the base or its type is an array of blocks, both must be that array"
    );
    Ok(ty)
}

/// The first index of a chain that steps from the base to its neighbours.
fn element(site: &Site<'_>, base: &Type, pointee: &Type, position: usize) -> Verdict {
    if site.op() != Op::InBoundsPtrAccessChain {
        site.expect(position, INT_SCALAR)?;
    }
    let stays = site.constant(site.word(position)).is_none_or(|element| element == 0);
    ensure!(
        stays || !site.is_block(pointee),
        "index-range",
        "a pointer to a block has no other element than 0"
    );
    let is_laid_out = classes!(Uniform | StorageBuffer | PhysicalStorageBuffer | PushConstant)
        .has(base.storage)
        || base.storage == StorageClass::Workgroup
            && site.has(Capability::WorkgroupMemoryExplicitLayoutKHR);
    let has_stride = site.notes(base.id).has(decorations!(ArrayStride | ArrayStrideIdEXT));
    ensure!(
        has_stride || !(site.is_shader && is_laid_out),
        "layout-missing",
        "the base's type {base} must have an ArrayStride"
    );
    let allowed = classes!(Workgroup | StorageBuffer | PhysicalStorageBuffer);
    ensure!(
        !site.is_vulkan || allowed.has(base.storage) || base.inner == 0,
        "storage-class" / 7650,
        "the base must point to {allowed} storage"
    );
    Ok(())
}

pub(super) fn array_length(site: &Site<'_>) -> Verdict {
    site.expect_result(UINT | SCALAR | W32 | W64)?;
    let position = if site.op() == Op::ArrayLength { 3 } else { 4 };
    let pointer = site.expect(position, POINTER | SCALAR)?;
    ensure!(position == 3 || pointer.inner == 0, "operand-type", "the pointer must be untyped");
    let block = if position == 3 { site.inner(pointer) } else { site.ty(site.word(3)) };
    let is_last = block.count.checked_sub(1) == Some(site.word(position + 1));
    let ends_open = site.members(block).last().is_some_and(|&last| site.ty(last).is(RUNTIME_ARRAY));
    ensure!(
        is_last && ends_open,
        "runtime-array",
        "the member must be a struct's last, and a run-time array"
    );
    let root = pointers::root(site, site.word(position));
    ensure!(
        !(site.is_vulkan && super::memory::is_uniform_block(site, root)),
        "runtime-array" / 11805,
        "a run-time array in a uniform buffer has no length"
    );
    Ok(())
}

pub(super) fn raw_chain(site: &Site<'_>) -> Verdict {
    let (allowed, pointee) =
        (classes!(StorageBuffer | PhysicalStorageBuffer | Uniform), site.inner(site.result));
    ensure!(
        allowed.has(site.result.storage),
        "storage-class",
        "the result must point to {allowed} storage"
    );
    ensure!(
        pointee.traits & (ARRAY | MATRIX | STRUCT) == 0,
        "result-type",
        "the result must not point to an array, a matrix or a struct"
    );
    let Some(stride) = site.constant(site.word(4)) else {
        fail!("not-a-constant", "the stride must be an OpConstant")
    };
    let (by_element, robustness) = (Robustness::RobustnessPerElementNV.0, site.word(7));
    ensure!(
        robustness & by_element == 0 || robustness == by_element && stride != 0,
        "robustness",
        "robustness by element needs a stride, and excludes that by component"
    );
    Ok(())
}
