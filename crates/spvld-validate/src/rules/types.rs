//! Declarations of types. `module::types` has checked that their parts are types.

use spvld_grammar::{
    Op,
    enums::{Capability as C, StorageClass},
};

use super::{Seen, cooperative, graphs, image_types, tensors};
use crate::{
    error::Verdict,
    module::{Def, decorations::decorations, types::*},
    sets::classes,
    walk::Site,
};

pub(super) fn check<'a>(site: &Site<'a>, seen: &mut Seen<'a>) -> Verdict {
    let ty = site.module.ty(site.word(1));
    match site.op() {
        Op::TypeArray | Op::TypeRuntimeArray | Op::TypeNodePayloadArrayAMDX => {
            return array(site, ty);
        }
        Op::TypeStruct => return structure(site, ty),
        Op::TypePointer | Op::TypeUntypedPointerKHR => return pointer(site, ty),
        Op::TypeInt => integer(site, ty)?,
        Op::TypeFloat => float(site, ty)?,
        Op::TypeVector | Op::TypeVectorIdEXT => vector(site, ty)?,
        Op::TypeMatrix => {
            ensure!(
                site.inner(ty).is(ANY_FLOAT | VECTOR),
                "type-part",
                "a matrix's columns must be floating-point vectors"
            );
            ensure!(
                (2..=4).contains(&ty.count),
                "matrix-size",
                "a matrix must have 2, 3 or 4 columns, but has {}",
                ty.count
            );
        }
        Op::TypeFunction => function(site)?,
        Op::TypeImage => image_types::image(site, ty)?,
        Op::TypeSampledImage => image_types::sampled_image(site, ty)?,
        Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
            cooperative::matrix_type(site, ty)?
        }
        Op::TypeTensorARM | Op::TypeTensorLayoutNV | Op::TypeTensorViewNV => {
            tensors::declaration(site)?
        }
        Op::TypeGraphARM => graphs::declaration(site)?,
        Op::TypeBufferEXT => {
            ensure!(
                classes!(Uniform | StorageBuffer).has(StorageClass(site.word(2))),
                "storage-class",
                "a buffer must be in Uniform or StorageBuffer storage"
            );
        }
        _ => {}
    }
    let is_new = seen.declarations.insert((site.op(), site.inst.rest(2)));
    ensure!(
        is_new || site.features.has_extension("SPV_VALIDATOR_ignore_type_decl_unique"),
        "type-repeated",
        "this type may be declared only once"
    );
    Ok(())
}

fn integer(site: &Site<'_>, ty: &Type) -> Verdict {
    let needed: &[C] = match ty.width {
        0 => fail!("number-width", "an integer must have some bits"),
        32 => &[],
        _ if site.has(C::ArbitraryPrecisionIntegersINTEL) => &[],
        4 => &[C::Int4TypeINTEL],
        8 => &[
            C::Int8,
            C::StorageBuffer8BitAccess,
            C::StoragePushConstant8,
            C::WorkgroupMemoryExplicitLayout8BitAccessKHR,
        ],
        16 if site.features.has_extension("SPV_AMD_gpu_shader_int16") => &[],
        16 => &[
            C::Int16,
            C::StorageBuffer16BitAccess,
            C::StoragePushConstant16,
            C::StorageInputOutput16,
            C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
        ],
        64 => &[C::Int64],
        _ => &[C::ArbitraryPrecisionIntegersINTEL],
    };
    if !needed.is_empty() {
        site.needs(needed, format_args!("an integer of {} bits", ty.width))?;
    }
    // Like spirv-val, this passes any signedness of a type that needs a capability.
    let most = u32::from(!site.has(C::Kernel));
    ensure!(
        site.word(3) <= most || ty.width != 32,
        "signedness",
        "the signedness must be 0, or in a shader 1"
    );
    Ok(())
}

fn float(site: &Site<'_>, ty: &Type) -> Verdict {
    let is_amd_half = || {
        ["SPV_AMD_gpu_shader_half_float", "SPV_AMD_gpu_shader_half_float_fetch"]
            .iter()
            .any(|name| site.features.has_extension(name))
    };
    match ty.width {
        32 if ty.is(FLOAT) => Ok(()),
        16 if ty.is(BFLOAT) || ty.is(FLOAT) && is_amd_half() => Ok(()),
        16 if ty.is(FLOAT) => site.needs(
            &[
                C::Float16,
                C::Float16Buffer,
                C::StorageBuffer16BitAccess,
                C::StoragePushConstant16,
                C::StorageInputOutput16,
                C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
            ],
            "a 16-bit floating-point type",
        ),
        64 if ty.is(FLOAT) => site.needs(&[C::Float64], "a 64-bit floating-point type"),
        8 if ty.is(FLOAT8) => Ok(()),
        4 | 6 | 8 if ty.is(MICROSCALED) => Ok(()),
        width => fail!("number-width", "no floating-point type of this encoding has {width} bits"),
    }
}

fn vector(site: &Site<'_>, ty: &Type) -> Verdict {
    let kinds = NUMBER | BOOL | if site.has(C::MaskedGatherScatterINTEL) { POINTER } else { 0 };
    ensure!(
        site.inner(ty).is(kinds | SCALAR),
        "type-part",
        "a vector's components must be numbers or Booleans"
    );
    if site.op() == Op::TypeVectorIdEXT {
        site.expect(3, INT_SCALAR | W32)?;
        ensure!(
            site.constant(site.word(3)) != Some(0),
            "vector-size",
            "a vector must have some components"
        );
        return site.expect_constant(3);
    }
    let is_allowed = match ty.count {
        0 => false,
        2..=4 => true,
        8 | 16 if site.has(C::Vector16) => true,
        1 => site.enables(&[C::VectorAnyINTEL]),
        _ => site.enables(&[C::LongVectorEXT, C::VectorAnyINTEL]),
    };
    ensure!(
        is_allowed || ty.count != 1,
        "vector-of-one" / 12295,
        "a vector must have more than 1 component"
    );
    ensure!(
        is_allowed,
        "vector-size" / 12295,
        "the module's capabilities allow no vector of {} components",
        ty.count
    );
    Ok(())
}

fn array(site: &Site<'_>, ty: &Type) -> Verdict {
    let element = site.inner(ty);
    ensure!(
        !element.is(VOID) && element.op != Op::TypeFunction,
        "type-part",
        "an array cannot hold {element}"
    );
    ensure!(
        !(site.is_vulkan && element.is(RUNTIME_ARRAY)),
        "runtime-array" / 4680,
        "an array cannot hold a run-time array"
    );
    let has_stride = site.notes(ty.id).has(decorations!(ArrayStride | ArrayStrideIdEXT));
    ensure!(
        !(has_stride && site.is_shader && site.is_block(element)),
        "block-array-stride",
        "an array of blocks must have no stride"
    );
    if site.op() == Op::TypeArray {
        let length = site.expect(3, INT_SCALAR)?;
        site.expect_constant(3)?;
        let is_positive = site
            .default_value(site.word(3))
            .is_none_or(|value| value != 0 && !length.is_negative(value));
        ensure!(is_positive, "array-length", "an array's length must be at least 1");
    }
    Ok(())
}

fn structure(site: &Site<'_>, ty: &Type) -> Verdict {
    let (limits, is_block) = (site.options.limits, site.is_block(ty));
    ensure!(
        ty.count <= limits.struct_members,
        "limit",
        "a struct may have {} members at most",
        limits.struct_members
    );
    ensure!(
        u32::from(ty.struct_depth) <= limits.struct_depth,
        "limit",
        "structs may be nested {} deep at most",
        limits.struct_depth
    );
    let has_built_ins = |ty: &Type| site.notes(ty.id).on_members & decorations!(BuiltIn) != 0;
    for (index, (member, notes)) in (1..).zip(site.decorated_members(ty)) {
        ensure!(
            !member.is(VOID) && member.op != Op::TypeFunction,
            "type-part",
            "a struct cannot hold {member}"
        );
        ensure!(
            notes.has(decorations!(BuiltIn)) == has_built_ins(ty),
            "built-in-struct",
            "all members of a struct must be built-ins, or none"
        );
        if member.holds(STRUCT) {
            ensure!(
                !has_built_ins(member),
                "built-in-struct",
                "a struct cannot hold {member}, whose members are built-ins"
            );
            ensure!(
                !(is_block && member.holds(HOLDS_BLOCK)),
                "nested-block",
                "a block cannot hold another block, as {member} does"
            );
        }
        if site.is_vulkan && member.is(RUNTIME_ARRAY) {
            ensure!(
                index == ty.count && is_block,
                "runtime-array" / 4680,
                "a run-time array must be the last member of a block"
            );
        }
    }
    if site.is_vulkan && !site.options.before_hlsl_legalization {
        let mut opaque = IMAGE
            | SAMPLER
            | SAMPLED_IMAGE
            | EVENT
            | DEVICE_EVENT
            | RESERVE_ID
            | QUEUE
            | PIPE
            | OPAQUE;
        if site.has(C::DescriptorHeapEXT) {
            opaque &= !DESCRIPTOR;
        } else if site.has(C::BindlessTextureNV) {
            opaque &= !(IMAGE | SAMPLER | SAMPLED_IMAGE);
        }
        ensure!(
            !ty.holds(opaque),
            "opaque-member" / 4667,
            "a struct cannot hold an image, a sampler or another opaque type"
        );
    }
    Ok(())
}

fn pointer(site: &Site<'_>, ty: &Type) -> Verdict {
    if site.op() == Op::TypePointer && !site.operand_def(3).is(Def::FORWARD_POINTER) {
        let pointee = site.expect_type_name(3)?;
        ensure!(
            pointee.op != Op::TypeFunction || site.enables(&[C::FunctionPointersINTEL]),
            "function-pointer",
            "a pointer cannot point to a function"
        );
    }
    if !site.is_vulkan {
        return Ok(());
    }
    let foreign = classes!(
        CrossWorkgroup
            | Generic
            | AtomicCounter
            | CodeSectionINTEL
            | DeviceOnlyALTERA
            | HostOnlyALTERA
    );
    ensure!(
        !foreign.has(ty.storage),
        "storage-class" / 4643,
        "Vulkan does not have {} storage",
        ty.storage
    );
    if site.op() == Op::TypeUntypedPointerKHR {
        let allowed = classes!(
            Workgroup
                | StorageBuffer
                | Uniform
                | PushConstant
                | PhysicalStorageBuffer
                | Image
                | UniformConstant
        );
        ensure!(
            allowed.allows(ty.storage),
            "storage-class" / 11417,
            "an untyped pointer must point to {allowed} storage"
        );
        if ty.storage == StorageClass::Workgroup {
            site.needs(
                &[C::WorkgroupMemoryExplicitLayoutKHR],
                "an untyped pointer to Workgroup storage",
            )?;
        }
    }
    Ok(())
}

pub(super) fn forward_pointer<'a>(site: &Site<'a>, seen: &mut Seen<'a>) -> Verdict {
    ensure!(
        seen.declarations.insert((site.op(), site.inst.rest(1))),
        "type-repeated",
        "a pointer may be declared forward only once"
    );
    let ty = site.ty(site.word(1));
    ensure!(
        ty.is_pointer() && ty.storage.0 == site.word(2),
        "forward-pointer",
        "%{} must be a pointer to {} storage",
        site.word(1),
        StorageClass(site.word(2))
    );
    ensure!(
        ty.inner == 0 || site.inner(ty).op == Op::TypeStruct,
        "forward-pointer",
        "a pointer that is declared forward must point to a struct"
    );
    ensure!(
        !site.is_vulkan || ty.storage == StorageClass::PhysicalStorageBuffer,
        "forward-pointer" / 4711,
        "only a pointer to PhysicalStorageBuffer storage may be declared forward"
    );
    Ok(())
}

fn function(site: &Site<'_>) -> Verdict {
    for position in 2..site.len() {
        let ty = site.expect_type_name(position)?;
        ensure!(
            ty.op != Op::TypeFunction && (position == 2 || !ty.is(VOID)),
            "type-part",
            "a function cannot take or return {ty}"
        );
    }
    let most = site.options.limits.function_arguments;
    ensure!(
        site.len() - 3 <= most as usize,
        "limit",
        "a function may have {most} parameters at most"
    );
    Ok(())
}
