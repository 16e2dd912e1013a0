//! Loads, stores and copies, and their memory operands.

use spvld_grammar::{
    Kind, Op, Version,
    enums::{BuiltIn, Capability as C, MemoryAccess as Mask, StorageClass},
};

use super::{pointers, scopes};
use crate::{
    error::Verdict,
    module::{decorations::decorations, types::*},
    sets::{classes, stage},
    walk::Site,
};

/// Whether memory operands belong to a read, a write, or both.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    Read,
    Write,
    Both,
}

#[inline]
pub(crate) fn load(site: &Site<'_>) -> Verdict {
    let (pointer, ty) = (site.expect(3, POINTER | SCALAR)?, site.result);
    if pointer.inner != 0 {
        site.expect_result_type(pointer.inner)?;
    }
    if ty.holds(RUNTIME_ARRAY | HOLDS_STORAGE_ONLY | DESCRIPTOR) {
        unusual_load(site)?;
    }
    let reads_mesh = pointer.storage == StorageClass::Output
        && site.is_vulkan
        && site.is_reached_by(stage::MESH_EXT);
    ensure!(!reads_mesh, "storage-access" / 7107, "a mesh shader must not read its outputs");
    operands(site, 4, Way::Read, pointer, ty).map(drop)
}

fn unusual_load(site: &Site<'_>) -> Verdict {
    let ty = site.result;
    ensure!(
        !ty.holds(RUNTIME_ARRAY) || site.options.before_hlsl_legalization,
        "runtime-array",
        "a run-time array cannot be loaded"
    );
    narrow_composite(ty)?;
    if site.is_vulkan
        && site.has(C::DescriptorHeapEXT)
        && ty.is(IMAGE | SAMPLER | ACCELERATION_STRUCTURE)
    {
        let root = pointers::root(site, site.word(3));
        let (heap, vuid) = if ty.is(SAMPLER) {
            (BuiltIn::SamplerHeapEXT, 11336)
        } else {
            (BuiltIn::ResourceHeapEXT, 11337)
        };
        let is_resource = site.def(root).is_variable()
            && site.type_of(root).storage == StorageClass::UniformConstant;
        let is_bound = site.notes(root).has(decorations!(Binding))
            || site.notes(root).built_in() == Some(heap);
        ensure!(
            is_bound || !is_resource,
            "descriptor" / vuid,
            "the descriptor must come from a binding, or from {heap}"
        );
    }
    Ok(())
}

fn narrow_composite(ty: &Type) -> Verdict {
    ensure!(
        !(ty.holds(HOLDS_STORAGE_ONLY) && ty.is(ARRAY | STRUCT)),
        "narrow-type",
        "without the capability for its 8-bit or 16-bit type, {ty} must be accessed part by part"
    );
    Ok(())
}

#[inline]
pub(crate) fn store(site: &Site<'_>) -> Verdict {
    let (pointer, ty) = (site.expect(1, POINTER | SCALAR)?, site.operand(2));
    if ty.id != pointer.inner || ty.holds(VOID | HOLDS_STORAGE_ONLY | DESCRIPTOR) {
        unusual_store(site, pointer, ty)?;
    }
    if pointer.storage != StorageClass::Function {
        writable(site, pointer.storage)?;
    }
    operands(site, 3, Way::Write, pointer, ty).map(drop)
}

fn unusual_store(site: &Site<'_>, pointer: &Type, ty: &Type) -> Verdict {
    ensure!(!ty.is(VOID), "operand-type", "a void value cannot be stored");
    let is_relaxed = site.options.relax_struct_store
        && ty.op == Op::TypeStruct
        && site.match_logically(ty, site.inner(pointer));
    if pointer.inner != 0 && !is_relaxed {
        site.expect_type(2, pointer.inner)?;
    }
    let is_handle =
        site.without_arrays(ty).is(IMAGE | SAMPLER | SAMPLED_IMAGE | ACCELERATION_STRUCTURE);
    let is_allowed =
        !site.is_vulkan || site.options.before_hlsl_legalization || site.has(C::BindlessTextureNV);
    ensure!(
        !is_handle || is_allowed,
        "stored-handle" / 6924,
        "an image, a sampler or an acceleration structure cannot be stored"
    );
    narrow_composite(ty)
}

fn writable(site: &Site<'_>, class: StorageClass) -> Verdict {
    ensure!(
        !classes!(UniformConstant | Input | PushConstant | ShaderRecordBufferKHR).has(class),
        "storage-access",
        "{class} storage cannot be written"
    );
    match class {
        StorageClass::HitAttributeKHR => {
            site.only_in(stage::ALL & !stage::HIT, 4703, "a write to HitAttributeKHR storage")
        }
        StorageClass::Uniform
            if site.is_vulkan && is_uniform_block(site, pointers::root(site, site.word(1))) =>
        {
            fail!("storage-access" / 6925, "a uniform buffer cannot be written")
        }
        _ => Ok(()),
    }
}

pub(super) fn is_uniform_block(site: &Site<'_>, id: u32) -> bool {
    site.def(id).is_variable()
        && site.type_of(id).storage == StorageClass::Uniform
        && site
            .notes(site.without_array(site.data_type(site.inst_of(id))).id)
            .has(decorations!(Block))
}

/// Checks the memory operands that may start at `position`, and returns the position after them.
#[inline(always)]
pub(super) fn operands(
    site: &Site<'_>,
    position: usize,
    way: Way,
    pointer: &Type,
    ty: &Type,
) -> Verdict<usize> {
    if site.len() <= position && pointer.storage != StorageClass::PhysicalStorageBuffer {
        return Ok(position);
    }
    given_operands(site, position, way, pointer, ty)
}

fn given_operands(
    site: &Site<'_>,
    mut position: usize,
    way: Way,
    pointer: &Type,
    ty: &Type,
) -> Verdict<usize> {
    let (mask, is_address) =
        (site.word(position), pointer.storage == StorageClass::PhysicalStorageBuffer);
    position += 1;
    if mask & Mask::Aligned.0 != 0 {
        let alignment = site.word(position);
        ensure!(
            alignment.is_power_of_two(),
            "alignment",
            "an alignment must be a power of 2, but is {alignment}"
        );
        ensure!(
            !(is_address && site.is_vulkan) || alignment >= ty.largest_scalar(),
            "alignment" / 6314,
            "the alignment must be at least that of the largest scalar, {}",
            ty.largest_scalar()
        );
        position += 1;
    } else {
        ensure!(
            !is_address,
            "alignment" / 4708,
            "an access to PhysicalStorageBuffer storage must be Aligned"
        );
    }
    let others = mask & !(Mask::Volatile | Mask::Aligned | Mask::Nontemporal).0;
    if others == 0 {
        return Ok(position);
    }
    for item in Kind::MemoryAccess.enumerants_in(others) {
        let own = Mask(item.value());
        if matches!(own, Mask::MakePointerAvailable | Mask::MakePointerVisible) {
            ensure!(
                way != if own == Mask::MakePointerVisible { Way::Write } else { Way::Read },
                "memory-operand",
                "this access cannot have {own}"
            );
            ensure!(
                mask & Mask::NonPrivatePointer.0 != 0,
                "memory-operand",
                "{own} needs NonPrivatePointer"
            );
            scopes::memory(site, position)?;
        }
        let shared = classes!(
            Uniform
                | Workgroup
                | CrossWorkgroup
                | Generic
                | Image
                | StorageBuffer
                | PhysicalStorageBuffer
                | TaskPayloadWorkgroupEXT
        );
        ensure!(
            own != Mask::NonPrivatePointer || shared.allows(pointer.storage),
            "memory-operand",
            "{own} is only for {shared} storage"
        );
        position += item.operands().len();
    }
    Ok(position)
}

pub(super) fn copy(site: &Site<'_>) -> Verdict {
    let (target, source) = (site.expect(1, POINTER | SCALAR)?, site.expect(2, POINTER | SCALAR)?);
    let ty = site.inner(if target.inner == 0 { source } else { target });
    let mut first = 3;
    if site.op() == Op::CopyMemory {
        let is_alike = source.inner == ty.id || source.inner == 0;
        ensure!(
            is_alike && ty.is(KINDS & !VOID),
            "operand-type",
            "both pointers must point to one type, which is not void"
        );
        ensure!(
            !ty.holds(HOLDS_STORAGE_ONLY),
            "narrow-type",
            "without the capability for its 8-bit or 16-bit type, {ty} cannot be copied"
        );
    } else {
        copied_size(site, [target.storage, source.storage])?;
        first += 1;
    }
    let second = operands(site, first, Way::Both, target, ty)?;
    if second >= site.len() {
        return operands(site, first, Way::Both, source, ty).map(drop);
    }
    ensure!(
        site.version >= Version::V1_4,
        "version-or-extension",
        "memory operands for each pointer need SPIR-V 1.4"
    );
    operands(site, first, Way::Write, target, ty)?;
    operands(site, second, Way::Read, source, ty).map(drop)
}

fn copied_size(site: &Site<'_>, classes: [StorageClass; 2]) -> Verdict {
    let ty = site.expect(3, INT_SCALAR)?;
    let Some(size) = site.constant(site.word(3)) else { return Ok(()) };
    ensure!(size != 0 && !ty.is_negative(size), "copy-size", "the size must be above 0");
    let fits = |class| match size % 4 {
        0 => true,
        2 if super::variables::stores_narrow(site, class, 16) => true,
        _ => super::variables::stores_narrow(site, class, 8),
    };
    ensure!(
        !site.is_shader || classes.into_iter().all(fits),
        "copy-size" / 11165,
        "the size must be a multiple of a scalar that both storage classes can hold"
    );
    Ok(())
}

pub(super) fn predicated(site: &Site<'_>) -> Verdict {
    let mask = site.word(if site.op() == Op::PredicatedLoadINTEL { 6 } else { 4 });
    ensure!(
        mask & Mask::Volatile.0 == 0,
        "memory-operand",
        "a predicated access cannot be Volatile"
    );
    Ok(())
}
