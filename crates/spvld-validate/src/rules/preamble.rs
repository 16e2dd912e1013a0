//! Capabilities, extensions, imports, the memory model and debug instructions.

use spvld_grammar::{
    ExtSet, Kind, Op, Version,
    enums::{AddressingModel, Capability as C, MemoryModel},
};

use super::Seen;
use crate::{environment::Api, error::Verdict, walk::Site};

const NOT_IN_VULKAN: &[C] = &[
    C::Addresses,
    C::Linkage,
    C::Kernel,
    C::Vector16,
    C::Float16Buffer,
    C::ImageBasic,
    C::ImageReadWrite,
    C::ImageMipmap,
    C::Pipes,
    C::Groups,
    C::DeviceEnqueue,
    C::LiteralSampler,
    C::AtomicStorage,
    C::ImageRect,
    C::SampledRect,
    C::GenericPointer,
    C::SubgroupDispatch,
    C::NamedBarrier,
    C::PipeStorage,
];

pub(super) fn capability(site: &Site<'_>) -> Verdict {
    let (capability, environment) = (C(site.word(1)), site.options.environment);
    let is_native = match environment.api {
        Api::Vulkan(_) => {
            !NOT_IN_VULKAN.contains(&capability)
                || capability == C::Linkage && site.options.before_linking
        }
        Api::OpenCl { version, .. } => is_in_opencl(site, capability, version),
        Api::Universal | Api::OpenGl => true,
    };
    let is_extended = || {
        let item = Kind::Capability.enumerant(capability.0);
        item.is_none_or(|item| item.extensions().any(|name| site.features.has_extension(name)))
    };
    ensure!(
        is_native || is_extended(),
        "capability-environment",
        "{environment} does not have the capability {capability}"
    );
    let lacks_model =
        capability == C::CooperativeMatrixKHR && site.is_shader && !site.has(C::VulkanMemoryModel);
    ensure!(
        !lacks_model,
        "capability",
        "a shader with cooperative matrices needs the capability VulkanMemoryModel"
    );
    Ok(())
}

fn is_in_opencl(site: &Site<'_>, capability: C, version: u8) -> bool {
    match capability {
        C::Addresses
        | C::Float16Buffer
        | C::Int8
        | C::Int16
        | C::Int64
        | C::Kernel
        | C::Linkage
        | C::Vector16 => true,
        C::ImageBasic | C::Float16 | C::Float64 => true,
        C::DeviceEnqueue | C::GenericPointer | C::Groups | C::Pipes => version >= 20,
        C::SubgroupDispatch | C::PipeStorage => version >= 22,
        C::LiteralSampler | C::Sampled1D | C::Image1D | C::SampledBuffer | C::ImageBuffer => {
            site.has(C::ImageBasic)
        }
        C::ImageReadWrite => version >= 20,
        _ => false,
    }
}

/// The extensions that are written against a later SPIR-V than 1.0.
const LATER_EXTENSIONS: &[(&str, Version)] = &[
    ("SPV_KHR_vulkan_memory_model", Version::V1_3),
    ("SPV_KHR_workgroup_memory_explicit_layout", Version::V1_4),
    ("SPV_EXT_mesh_shader", Version::V1_4),
    ("SPV_NV_shader_invocation_reorder", Version::V1_4),
    ("SPV_EXT_shader_invocation_reorder", Version::V1_4),
    ("SPV_KHR_opacity_micromap", Version::V1_4),
    ("SPV_QCOM_image_processing", Version::V1_4),
    ("SPV_QCOM_image_processing2", Version::V1_4),
];

pub(super) fn extension(site: &Site<'_>) -> Verdict {
    if site.version < Version::V1_4 {
        let own = site.inst.text();
        for &(name, first) in LATER_EXTENSIONS.iter().filter(|(name, _)| *name == own) {
            ensure!(site.version >= first, "extension-version", "{name} needs SPIR-V {first}");
        }
    }
    Ok(())
}

pub(super) fn import(site: &Site<'_>) -> Verdict {
    let Some(import) = site.import(site.word(1)) else { return Ok(()) };
    // The grammar reads the Khronos translator's `SPIRV.debug` as the set that replaced it.
    let is_known = import
        .set
        .is_some_and(|set| set != ExtSet::OpenClDebugInfo || set.name() == site.inst.text())
        || import.is_non_semantic
        || site.options.allow_unknown;
    ensure!(is_known, "extended-set", "the grammar must have this set of instructions");
    let has_non_semantic =
        site.version >= Version::V1_6 || site.features.has_extension("SPV_KHR_non_semantic_info");
    ensure!(
        !import.is_non_semantic || has_non_semantic,
        "version-or-extension",
        "a non-semantic set needs SPIR-V 1.6 or SPV_KHR_non_semantic_info"
    );
    let least = match import.set {
        Some(ExtSet::ShaderDebugInfo) => 100,
        Some(ExtSet::ClspvReflection) => 1,
        _ => return Ok(()),
    };
    ensure!(
        import.revision >= Some(least),
        "extended-set",
        "the set's name must end in a revision of {least} or more"
    );
    Ok(())
}

pub(super) fn memory_model(site: &Site<'_>) -> Verdict {
    let (addressing, model) = (site.addressing, site.memory_model);
    ensure!(
        model == MemoryModel::Vulkan || !site.has(C::VulkanMemoryModel),
        "memory-model",
        "the capability VulkanMemoryModel needs the memory model Vulkan"
    );
    if site.options.environment.is_opencl() {
        let is_physical =
            matches!(addressing, AddressingModel::Physical32 | AddressingModel::Physical64);
        ensure!(
            is_physical && model == MemoryModel::OpenCL,
            "memory-model",
            "OpenCL needs physical addressing and its own memory model"
        );
    }
    ensure!(
        !site.is_vulkan || site.is_logical(),
        "memory-model" / 4635,
        "Vulkan needs Logical or PhysicalStorageBuffer64 addressing"
    );
    let has_width =
        || site.inst_at(site.inst.end() as u32).op() == Op::SamplerImageAddressingModeNV;
    ensure!(
        !site.has(C::BindlessTextureNV) || has_width(),
        "handle-width",
        "BindlessTextureNV needs an OpSamplerImageAddressingModeNV"
    );
    Ok(())
}

pub(super) fn handle_width(site: &Site<'_>, seen: &mut Seen<'_>) -> Verdict {
    ensure!(matches!(site.word(1), 32 | 64), "handle-width", "the width must be 32 or 64");
    ensure!(
        seen.declarations.insert((site.op(), &[])),
        "handle-width",
        "the width may be given only once"
    );
    Ok(())
}

pub(super) fn debug(site: &Site<'_>) -> Verdict {
    let file = match site.op() {
        Op::Line => 1,
        Op::Source if site.len() > 3 => 3,
        Op::Source => return Ok(()),
        _ => {
            let (ty, index) = (site.ty(site.word(1)), site.word(2));
            ensure!(
                ty.op == Op::TypeStruct && index < ty.count,
                "member-index",
                "%{} must be a struct type that has a member {index}",
                site.word(1)
            );
            return Ok(());
        }
    };
    ensure!(
        site.operand_def(file).op() == Op::String,
        "not-a-string",
        "{} must be an OpString",
        site.name(file)
    );
    Ok(())
}
