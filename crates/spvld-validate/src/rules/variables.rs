//! Variables: what each storage class may hold, and which stages have it.

use spvld_grammar::{
    Op,
    enums::{BuiltIn, Capability as C, Dim, StorageClass as Class},
};

use super::image_types::Image;
use crate::{
    error::Verdict,
    module::{Def, decorations::decorations, types::*},
    sets::{Classes, classes, stage},
    walk::Site,
};

/// Storage that no other stage and no host sees.
const INTERNAL: Classes = classes!(
    Workgroup
        | CrossWorkgroup
        | Private
        | Function
        | UniformConstant
        | RayPayloadKHR
        | IncomingRayPayloadKHR
        | HitAttributeKHR
        | CallableDataKHR
        | IncomingCallableDataKHR
        | TaskPayloadWorkgroupEXT
        | HitObjectAttributeNV
        | HitObjectAttributeEXT
        | NodePayloadAMDX
);

pub(crate) fn check(site: &Site<'_>) -> Verdict {
    let (class, is_untyped) = (Class(site.word(3)), site.op() == Op::UntypedVariableKHR);
    let expected = if is_untyped { Op::TypeUntypedPointerKHR } else { Op::TypePointer };
    ensure!(
        site.result.op == expected,
        "result-type",
        "the result type must be an {expected}, but is {}",
        site.result
    );
    ensure!(
        class == site.result.storage,
        "storage-class",
        "the variable is in {class} storage, but its type points to {}",
        site.result.storage
    );
    ensure!(
        (class == Class::Function) == (site.function.id != 0),
        "storage-class",
        "a variable must be in Function storage just if it is in a function"
    );
    ensure!(
        !classes!(Generic | PhysicalStorageBuffer).has(class),
        "storage-class",
        "no variable can be in {class} storage"
    );
    if is_untyped {
        untyped(site, class)?;
    }
    let data = site.data_type(site.inst);
    let initialiser = 4 + usize::from(is_untyped);
    if site.len() > initialiser {
        initialised(site, class, data, initialiser)?;
    }
    if data.holds(HOLDS_LOGICAL_POINTER) && !site.options.relaxes_pointers() {
        let held = site.without_arrays(data);
        let may_vary = !held.is_pointer() || site.has_variable_pointers(held.storage);
        ensure!(
            may_vary && classes!(Function | Private).has(class),
            "pointer-variable",
            "a variable may hold a logical pointer only with variable pointers, and in Function or Private storage"
        );
    }
    if data.holds(HOLDS_STORAGE_ONLY) {
        narrow(site, class, data)?;
    }
    if site.is_vulkan && data.holds(RUNTIME_ARRAY) {
        runtime_array(site, class, data)?;
    }
    if site.is_vulkan
        && !classes!(Input | Output).has(class)
        && (class != Class::Function || data.op == Op::TypeStruct)
    {
        let is_invariant = (site.notes(site.word(2)).set | site.notes(data.id).on_members)
            & decorations!(Invariant)
            != 0;
        ensure!(
            !is_invariant,
            "decoration-storage" / 4677,
            "Invariant is only for Input or Output storage"
        );
    }
    if class == Class::Function || class == Class::Private {
        return Ok(());
    }
    ensure!(
        !data.holds(COOPERATIVE),
        "variable-type",
        "a cooperative matrix must be in Function or Private storage"
    );
    let is_long = site.has(C::LongVectorEXT) || !data.holds(HOLDS_SIZED_BY_ID);
    ensure!(
        is_long,
        "variable-type",
        "a cooperative vector must be in Function or Private storage"
    );
    if data.holds(BOOL) && !INTERNAL.allows(class) {
        let is_built_in = (site.notes(site.word(2)).set
            | site.notes(site.without_arrays(data).id).on_members)
            & decorations!(BuiltIn)
            != 0;
        ensure!(
            is_built_in && classes!(Input | Output).has(class),
            "variable-type" / 7290,
            "{class} storage cannot hold a Boolean, except as a built-in"
        );
    }
    if site.is_vulkan && data.exists() { in_vulkan(site, class, data) } else { Ok(()) }
}

fn untyped(site: &Site<'_>, class: Class) -> Verdict {
    if site.len() > 4 {
        return site.expect_type_name(4).map(drop);
    }
    ensure!(
        !classes!(Function | Private | Workgroup).has(class),
        "variable-type",
        "a variable in {class} storage must have a data type"
    );
    if site.is_vulkan {
        ensure!(
            class == Class::UniformConstant,
            "variable-type" / 11167,
            "a variable in {class} storage must have a data type"
        );
        let is_heap = matches!(
            site.notes(site.word(2)).built_in(),
            Some(BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT)
        );
        ensure!(is_heap, "variable-type" / 11347, "only a descriptor heap may lack a data type");
    }
    Ok(())
}

fn initialised(site: &Site<'_>, class: Class, data: &Type, position: usize) -> Verdict {
    let def = site.operand_def(position);
    ensure!(
        def.is(Def::CONSTANT | Def::GLOBAL_VARIABLE),
        "initialiser",
        "an initialiser must be a constant or a global variable"
    );
    site.expect_type(position, data.id)?;
    ensure!(
        !site.notes(site.word(2)).is_import,
        "linkage",
        "an imported variable must have no initialiser"
    );
    let is_given = classes!(
        Input
            | PushConstant
            | TaskPayloadWorkgroupEXT
            | HitObjectAttributeNV
            | HitObjectAttributeEXT
    )
    .has(class);
    ensure!(!is_given, "initialiser", "a variable in {class} storage must have no initialiser");
    if site.is_vulkan {
        ensure!(
            classes!(Output | Private | Function | Workgroup).has(class),
            "initialiser" / 4651,
            "a variable in {class} storage must have no initialiser"
        );
        ensure!(
            class != Class::Workgroup || def.op() == Op::ConstantNull,
            "initialiser" / 4734,
            "Workgroup storage can only start as OpConstantNull"
        );
    }
    Ok(())
}

/// Whether a storage class may hold scalars of 8 or 16 bits that the module cannot compute with.
pub(super) fn stores_narrow(site: &Site<'_>, class: Class, width: u32) -> bool {
    let [byte, half] = match class {
        Class::StorageBuffer | Class::PhysicalStorageBuffer => {
            [C::StorageBuffer8BitAccess, C::StorageBuffer16BitAccess]
        }
        Class::Uniform => {
            [C::UniformAndStorageBuffer8BitAccess, C::UniformAndStorageBuffer16BitAccess]
        }
        Class::PushConstant => [C::StoragePushConstant8, C::StoragePushConstant16],
        Class::Workgroup => [
            C::WorkgroupMemoryExplicitLayout8BitAccessKHR,
            C::WorkgroupMemoryExplicitLayout16BitAccessKHR,
        ],
        Class::Input | Class::Output => return width == 16 && site.has(C::StorageInputOutput16),
        _ => return false,
    };
    site.has(if width == 8 { byte } else { half })
}

fn narrow(site: &Site<'_>, mut class: Class, data: &Type) -> Verdict {
    if class == Class::Uniform
        && site.notes(site.without_array(data).id).has(decorations!(BufferBlock))
    {
        class = Class::StorageBuffer;
    }
    for (held, arithmetic, width) in
        [(HOLDS_INT8, C::Int8, 8), (HOLDS_INT16, C::Int16, 16), (HOLDS_FLOAT16, C::Float16, 16)]
    {
        let is_allowed =
            !data.holds(held) || site.has(arithmetic) || stores_narrow(site, class, width);
        ensure!(
            is_allowed,
            "narrow-type",
            "a {width}-bit type in {class} storage needs the capability {arithmetic}, or one for that storage"
        );
    }
    Ok(())
}

fn runtime_array(site: &Site<'_>, class: Class, data: &Type) -> Verdict {
    if data.is(RUNTIME_ARRAY) && site.op() == Op::Variable {
        let is_descriptors = classes!(StorageBuffer | Uniform | UniformConstant).has(class)
            && site.enables(&[C::RuntimeDescriptorArray]);
        ensure!(
            is_descriptors,
            "runtime-array" / 4680,
            "a variable may be a run-time array only of descriptors, with the capability RuntimeDescriptorArray"
        );
    } else if site.members(data).iter().any(|&member| site.ty(member).is(RUNTIME_ARRAY)) {
        ensure!(
            classes!(StorageBuffer | Uniform | ShaderRecordBufferKHR).has(class),
            "runtime-array" / 4680,
            "a struct with a run-time array must be a buffer"
        );
    }
    Ok(())
}

fn in_vulkan(site: &Site<'_>, class: Class, data: &Type) -> Verdict {
    let (notes, element) = (site.notes(site.word(2)), site.without_array(data));
    let is_typed = site.op() == Op::Variable;
    match class {
        Class::UniformConstant if is_typed => {
            ensure!(
                element.is(DESCRIPTOR),
                "variable-type" / 4655,
                "{class} storage must hold an opaque type, or an array of one"
            );
        }
        Class::Uniform | Class::StorageBuffer if is_typed => {
            ensure!(
                element.op == Op::TypeStruct,
                "variable-type" / 6807,
                "{class} storage must hold a struct, or an array of one"
            );
        }
        Class::PushConstant if is_typed => {
            ensure!(
                data.op == Op::TypeStruct,
                "variable-type" / 6808,
                "{class} storage must hold a struct"
            );
        }
        Class::TileImageEXT => {
            let is_tile =
                element.is(IMAGE) && Image::of(site.module, element).dim == Dim::TileImageDataEXT;
            ensure!(is_tile, "variable-type" / 8724, "{class} storage must hold a tile image");
            ensure!(
                notes.has(decorations!(Location)),
                "location-missing" / 8723,
                "a tile image must have a Location"
            );
        }
        Class::TileAttachmentQCOM => {
            ensure!(
                !element.is(IMAGE) || Image::of(site.module, element).dim == Dim::Dim2D,
                "variable-type" / 10693,
                "a tile attachment must be 2D"
            );
            ensure!(
                notes.has(decorations!(DescriptorSet)) && notes.has(decorations!(Binding)),
                "binding-missing" / 10695,
                "a tile attachment must have a DescriptorSet and a Binding"
            );
        }
        Class::Input | Class::Output => {
            ensure!(
                !data.holds(HOLDS_DEVICE_ADDRESS),
                "variable-type" / 9557,
                "{class} storage cannot hold a pointer"
            );
            ensure!(
                !data.holds(BFLOAT),
                "variable-type" / 10370,
                "{class} storage cannot hold bfloat16"
            );
            ensure!(
                !data.holds(FLOAT8 | MICROSCALED),
                "variable-type" / 10823,
                "{class} storage cannot hold floating-point types of 8 bits or less"
            );
            ensure!(
                !data.holds(LONG) || data.holds(HOLDS_UNSIZED_VECTOR),
                "variable-type" / 12297,
                "{class} storage cannot hold a vector of more than 4 components"
            );
            let is_placed = notes.has(decorations!(Location | Component));
            ensure!(
                !(is_placed && notes.has(decorations!(BuiltIn))),
                "built-in-location" / 4915,
                "a built-in must have no Location or Component"
            );
            return Ok(());
        }
        _ => {}
    }
    ensure!(
        !(data.holds(HOLDS_UNSIZED_VECTOR) && site.is_block(element)),
        "variable-type" / 12294,
        "a block cannot hold a vector whose length is a specialization constant"
    );
    if element.op == Op::TypeStruct {
        let own = site.notes(element.id);
        let is_overlooked =
            site.options.follow_spirv_val && !site.is_block(element) && element.holds(HOLDS_BLOCK);
        match class {
            _ if is_overlooked => {}
            Class::Uniform if !site.is_block(element) => {
                fail!("block-missing" / 6676, "{element} must be decorated Block or BufferBlock")
            }
            Class::StorageBuffer | Class::PushConstant if !own.has(decorations!(Block)) => {
                fail!("block-missing" / 6675, "{element} must be decorated Block")
            }
            _ => {}
        }
    }
    Ok(())
}

/// Checks that the stages that reach a function have the storage of a variable that it uses.
pub(crate) fn stages_of_storage(site: &Site<'_>, class: Class) -> Verdict {
    let (allowed, vuid) = match class {
        Class::Output if site.is_vulkan => (stage::ALL & !(stage::COMPUTE | stage::RAY), 4644),
        Class::Workgroup if site.is_vulkan => (stage::WORKGROUP, 4645),
        Class::TileImageEXT if site.is_vulkan => (stage::FRAGMENT, 8720),
        Class::RayPayloadKHR => (stage::TRACING, 4698),
        Class::IncomingRayPayloadKHR => (stage::HIT | stage::MISS, 4699),
        Class::HitAttributeKHR => (stage::HIT | stage::INTERSECTION, 4701),
        Class::CallableDataKHR => (stage::TRACING | stage::CALLABLE, 4704),
        Class::IncomingCallableDataKHR => (stage::CALLABLE, 4705),
        Class::ShaderRecordBufferKHR => (stage::RAY, 7119),
        Class::TaskPayloadWorkgroupEXT => (stage::TASK_EXT | stage::MESH_EXT, 0),
        Class::HitObjectAttributeNV | Class::HitObjectAttributeEXT => (stage::TRACING, 0),
        _ => return Ok(()),
    };
    site.only_in(allowed, vuid, format_args!("{class} storage"))
}
