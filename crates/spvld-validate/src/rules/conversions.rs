//! Conversions and casts.

use spvld_grammar::{
    Op, Version,
    enums::{AddressingModel, StorageClass},
};

use super::cooperative;
use crate::{error::Verdict, module::types::*, sets::classes, walk::Site};

pub(super) fn number(site: &Site<'_>) -> Verdict {
    let (op, from, to) = (site.op(), site.operand(3), site.result);
    let changes = match op {
        Op::UConvert | Op::SConvert => from.width != to.width,
        _ => from.scalar != to.scalar,
    };
    ensure!(changes || !to.is(VECTOR), "idle-conversion", "{op} must change the components' type");
    ensure!(changes, "conversion", "{op} must change the width or the encoding");
    if site.is_vulkan {
        ensure!(
            !to.is(MICROSCALED),
            "conversion" / 12466,
            "Vulkan converts nothing to a microscaled type"
        );
        ensure!(
            !from.is(MICROSCALED) || op == Op::FConvert,
            "conversion" / 12465,
            "Vulkan converts a microscaled type only to floating point"
        );
    }
    Ok(())
}

pub(super) fn address(site: &Site<'_>) -> Verdict {
    let (pointer, number) = match site.op() {
        Op::ConvertPtrToU => (site.operand(3), site.result),
        _ => (site.result, site.operand(3)),
    };
    let has_address = !site.is_logical()
        || site.addressing != AddressingModel::Logical
            && pointer.storage == StorageClass::PhysicalStorageBuffer;
    ensure!(has_address, "logical-pointer", "a logical pointer has no address");
    ensure!(!site.is_vulkan || number.is(W64), "conversion" / 4710, "an address must have 64 bits");
    Ok(())
}

pub(super) fn generic(site: &Site<'_>) -> Verdict {
    let (specific, generic) = match site.op() {
        Op::PtrCastToGeneric => (site.operand(3), site.result),
        _ => (site.result, site.operand(3)),
    };
    let allowed = classes!(
        Workgroup
            | CrossWorkgroup
            | Function
            | CodeSectionINTEL
            | DeviceOnlyALTERA
            | HostOnlyALTERA
    );
    ensure!(
        generic.storage == StorageClass::Generic && allowed.allows(specific.storage),
        "storage-class",
        "the cast must be between Generic and {allowed} storage"
    );
    ensure!(
        site.op() != Op::GenericCastToPtrExplicit || specific.storage.0 == site.word(4),
        "storage-class",
        "the result must point to the storage that is named"
    );
    let pointee = |pointer: &Type| site.ty(pointer.scalar).inner;
    ensure!(
        pointee(specific) == pointee(generic),
        "operand-type",
        "both pointers must point to one type"
    );
    Ok(())
}

pub(super) fn bitcast(site: &Site<'_>) -> Verdict {
    let (from, to) = (site.operand(3), site.result);
    ensure!(!from.is(BOOL) && !to.is(BOOL), "cast-of-booleans", "Booleans have no bits to cast");
    if from.is(COOPERATIVE) || to.is(COOPERATIVE) {
        ensure!(
            cooperative::have_one_shape(site, to, from),
            "operand-type",
            "both must be cooperative matrices of one shape"
        );
    }
    if from.is(POINTER) || to.is(POINTER) {
        let takes_vectors = site.version >= Version::V1_5
            || site.features.has_extension("SPV_KHR_physical_storage_buffer");
        let fits = |ty: &Type| {
            ty.is(POINTER) || ty.is(INT_SCALAR) || takes_vectors && ty.is(INT | VECTOR | W32)
        };
        ensure!(
            fits(from) && fits(to),
            "operand-type",
            "a pointer can only be cast to and from a pointer, an integer, or from SPIR-V 1.5 a vector of 32-bit integers"
        );
        return Ok(());
    }
    let [given, made] = [from, to].map(|ty| u64::from(ty.width) * u64::from(ty.count));
    ensure!(
        given == made || given == 0 || made == 0,
        "conversion",
        "the operand has {given} bits, but the result has {made}"
    );
    Ok(())
}

pub(super) fn extract(site: &Site<'_>) -> Verdict {
    let base = site.operand(3);
    ensure!(base.width > site.result.width, "conversion", "the base must be wider than the result");
    if site.is_vulkan {
        ensure!(
            site.result.is(MICROSCALED) && site.result.width < 8,
            "result-type" / 12468,
            "the result must be a 4-bit or 6-bit floating-point type"
        );
        ensure!(base.is(INT), "operand-type" / 12469, "the base must be of integers");
    }
    Ok(())
}
