//! What each capability and extension of SPIR-V needs of a device, after the appendix "Vulkan
//! Environment for SPIR-V". It covers what compute and graphics shaders can use.

use std::ffi::CString;

use ash::vk::{self, SubgroupFeatureFlags as Subgroup};
use spvld::spirv::Capability as C;

use super::features::{Feature, Need};

/// The [`Need`] for any of some members of one feature structure.
macro_rules! feature {
    ($structure:ident: $($($member:ident).+)|+) => {
        Need::AnyOf(vec![$(Need::Feature(Feature {
            structure: <vk::$structure as vk::TaggedStructure>::STRUCTURE_TYPE,
            offset: std::mem::offset_of!(vk::$structure, $($member).+),
            name: stringify!($($member).+),
        })),+])
    };
}
macro_rules! v10 {
    ($member:ident) => {
        feature!(PhysicalDeviceFeatures2: features.$member)
    };
}
macro_rules! v11 {
    ($member:ident) => {
        feature!(PhysicalDeviceVulkan11Features: $member)
    };
}
macro_rules! v12 {
    ($($member:ident)|+) => {
        feature!(PhysicalDeviceVulkan12Features: $($member)|+)
    };
}
/// An extension, and a feature of the structure that it adds.
macro_rules! extended {
    ($extension:literal, $($feature:tt)+) => {
        Need::All(vec![extension($extension), feature!($($feature)+)])
    };
}

const NOTHING: Need = Need::All(Vec::new());

fn extension(name: &str) -> Need {
    // A name from a module ends at its first zero, so there is none inside.
    Need::Extension(CString::new(name).unwrap_or_default())
}

/// A feature of Vulkan 1.3, or of the extension that it came from.
fn promoted(in_1_3: Need, before: Need) -> Need {
    Need::AnyOf(vec![Need::All(vec![Need::Vulkan13, in_1_3]), before])
}

/// An extension whose structure is newer than `ash` and has one feature.
fn single_feature(name: &'static str, structure: i32) -> Need {
    let structure = vk::StructureType::from_raw(structure);
    let feature = Feature { structure, offset: size_of::<vk::BaseOutStructure>(), name };
    Need::All(vec![extension(name), Need::Feature(feature)])
}

/// NVIDIA's extension and the one that Khronos made of it share their structure and semantics.
fn compute_derivatives(feature: Need) -> Need {
    let either = ["VK_KHR_compute_shader_derivatives", "VK_NV_compute_shader_derivatives"];
    Need::All(vec![Need::AnyOf(either.map(extension).into()), feature])
}

fn float_atomics_2(feature: Need) -> Need {
    let both = ["VK_EXT_shader_atomic_float", "VK_EXT_shader_atomic_float2"];
    Need::All(both.map(extension).into_iter().chain([feature]).collect())
}

/// `None` for a capability that is not Vulkan's or is not known here.
#[rustfmt::skip] // A table reads best with one row to a line.
pub(super) fn of_capability(capability: C) -> Option<Need> {
    Some(match capability {
        C::Matrix | C::Shader | C::InputAttachment | C::Sampled1D | C::Image1D | C::SampledBuffer | C::ImageBuffer
        | C::ImageQuery | C::DerivativeControl | C::StorageImageExtendedFormats | C::DeviceGroup
        | C::ShaderNonUniform => NOTHING,
        // Support depends on the width, which the execution mode gives.
        C::DenormPreserve | C::DenormFlushToZero | C::SignedZeroInfNanPreserve | C::RoundingModeRTE
        | C::RoundingModeRTZ => NOTHING,

        C::Geometry => v10!(geometry_shader),
        C::Tessellation => v10!(tessellation_shader),
        C::Float64 => v10!(shader_float64),
        C::Int64 => v10!(shader_int64),
        C::Int16 => v10!(shader_int16),
        C::TessellationPointSize | C::GeometryPointSize => v10!(shader_tessellation_and_geometry_point_size),
        C::ImageGatherExtended => v10!(shader_image_gather_extended),
        C::StorageImageMultisample | C::ImageMSArray => v10!(shader_storage_image_multisample),
        C::UniformBufferArrayDynamicIndexing => v10!(shader_uniform_buffer_array_dynamic_indexing),
        C::SampledImageArrayDynamicIndexing => v10!(shader_sampled_image_array_dynamic_indexing),
        C::StorageBufferArrayDynamicIndexing => v10!(shader_storage_buffer_array_dynamic_indexing),
        C::StorageImageArrayDynamicIndexing => v10!(shader_storage_image_array_dynamic_indexing),
        C::ClipDistance => v10!(shader_clip_distance),
        C::CullDistance => v10!(shader_cull_distance),
        C::ImageCubeArray | C::SampledCubeArray => v10!(image_cube_array),
        C::SampleRateShading | C::InterpolationFunction => v10!(sample_rate_shading),
        C::SparseResidency => v10!(shader_resource_residency),
        C::MinLod => v10!(shader_resource_min_lod),
        C::MultiViewport => v10!(multi_viewport),
        C::StorageImageReadWithoutFormat => promoted(NOTHING, v10!(shader_storage_image_read_without_format)),
        C::StorageImageWriteWithoutFormat => promoted(NOTHING, v10!(shader_storage_image_write_without_format)),

        C::DrawParameters => v11!(shader_draw_parameters),
        C::MultiView => v11!(multiview),
        C::VariablePointersStorageBuffer => v11!(variable_pointers_storage_buffer),
        C::VariablePointers => v11!(variable_pointers),
        C::StorageBuffer16BitAccess => v11!(storage_buffer16_bit_access),
        C::UniformAndStorageBuffer16BitAccess => v11!(uniform_and_storage_buffer16_bit_access),
        C::StoragePushConstant16 => v11!(storage_push_constant16),
        C::StorageInputOutput16 => v11!(storage_input_output16),

        C::GroupNonUniform => Need::Subgroup(Subgroup::BASIC),
        C::GroupNonUniformVote => Need::Subgroup(Subgroup::VOTE),
        C::GroupNonUniformArithmetic => Need::Subgroup(Subgroup::ARITHMETIC),
        C::GroupNonUniformBallot => Need::Subgroup(Subgroup::BALLOT),
        C::GroupNonUniformShuffle => Need::Subgroup(Subgroup::SHUFFLE),
        C::GroupNonUniformShuffleRelative => Need::Subgroup(Subgroup::SHUFFLE_RELATIVE),
        C::GroupNonUniformClustered => Need::Subgroup(Subgroup::CLUSTERED),
        C::GroupNonUniformQuad => Need::Subgroup(Subgroup::QUAD),
        C::GroupNonUniformPartitionedEXT => Need::Subgroup(Subgroup::PARTITIONED_NV),

        C::Float16 => v12!(shader_float16),
        C::Int8 => v12!(shader_int8),
        C::Int64Atomics => v12!(shader_buffer_int64_atomics | shader_shared_int64_atomics),
        C::StorageBuffer8BitAccess => v12!(storage_buffer8_bit_access),
        C::UniformAndStorageBuffer8BitAccess => v12!(uniform_and_storage_buffer8_bit_access),
        C::StoragePushConstant8 => v12!(storage_push_constant8),
        C::VulkanMemoryModel => v12!(vulkan_memory_model),
        C::VulkanMemoryModelDeviceScope => v12!(vulkan_memory_model_device_scope),
        C::PhysicalStorageBufferAddresses => v12!(buffer_device_address),
        C::ShaderViewportIndex => v12!(shader_output_viewport_index),
        C::ShaderLayer => v12!(shader_output_layer),
        C::RuntimeDescriptorArray => v12!(runtime_descriptor_array),
        C::UniformBufferArrayNonUniformIndexing => v12!(shader_uniform_buffer_array_non_uniform_indexing),
        C::SampledImageArrayNonUniformIndexing => v12!(shader_sampled_image_array_non_uniform_indexing),
        C::StorageBufferArrayNonUniformIndexing => v12!(shader_storage_buffer_array_non_uniform_indexing),
        C::StorageImageArrayNonUniformIndexing => v12!(shader_storage_image_array_non_uniform_indexing),

        C::DemoteToHelperInvocation => promoted(
            feature!(PhysicalDeviceVulkan13Features: shader_demote_to_helper_invocation),
            extended!("VK_EXT_shader_demote_to_helper_invocation",
                PhysicalDeviceShaderDemoteToHelperInvocationFeatures: shader_demote_to_helper_invocation)),
        C::DotProduct | C::DotProductInputAll | C::DotProductInput4x8Bit | C::DotProductInput4x8BitPacked => promoted(
            feature!(PhysicalDeviceVulkan13Features: shader_integer_dot_product),
            extended!("VK_KHR_shader_integer_dot_product",
                PhysicalDeviceShaderIntegerDotProductFeatures: shader_integer_dot_product)),

        C::SubgroupBallotKHR => extension("VK_EXT_shader_subgroup_ballot"),
        C::SubgroupVoteKHR => extension("VK_EXT_shader_subgroup_vote"),
        C::Groups => extension("VK_AMD_shader_ballot"),
        C::AtomicFloat32AddEXT => extended!("VK_EXT_shader_atomic_float", PhysicalDeviceShaderAtomicFloatFeaturesEXT:
            shader_buffer_float32_atomic_add | shader_shared_float32_atomic_add),
        C::AtomicFloat64AddEXT => extended!("VK_EXT_shader_atomic_float", PhysicalDeviceShaderAtomicFloatFeaturesEXT:
            shader_buffer_float64_atomic_add | shader_shared_float64_atomic_add),
        C::AtomicFloat16AddEXT => float_atomics_2(feature!(PhysicalDeviceShaderAtomicFloat2FeaturesEXT:
            shader_buffer_float16_atomic_add | shader_shared_float16_atomic_add)),
        C::AtomicFloat16MinMaxEXT => float_atomics_2(feature!(PhysicalDeviceShaderAtomicFloat2FeaturesEXT:
            shader_buffer_float16_atomic_min_max | shader_shared_float16_atomic_min_max)),
        C::AtomicFloat32MinMaxEXT => float_atomics_2(feature!(PhysicalDeviceShaderAtomicFloat2FeaturesEXT:
            shader_buffer_float32_atomic_min_max | shader_shared_float32_atomic_min_max)),
        C::AtomicFloat64MinMaxEXT => float_atomics_2(feature!(PhysicalDeviceShaderAtomicFloat2FeaturesEXT:
            shader_buffer_float64_atomic_min_max | shader_shared_float64_atomic_min_max)),
        C::ComputeDerivativeGroupQuadsKHR => compute_derivatives(
            feature!(PhysicalDeviceComputeShaderDerivativesFeaturesNV: compute_derivative_group_quads)),
        C::ComputeDerivativeGroupLinearKHR => compute_derivatives(
            feature!(PhysicalDeviceComputeShaderDerivativesFeaturesNV: compute_derivative_group_linear)),
        C::FragmentShaderPixelInterlockEXT => extended!("VK_EXT_fragment_shader_interlock",
            PhysicalDeviceFragmentShaderInterlockFeaturesEXT: fragment_shader_pixel_interlock),
        C::FragmentShaderSampleInterlockEXT => extended!("VK_EXT_fragment_shader_interlock",
            PhysicalDeviceFragmentShaderInterlockFeaturesEXT: fragment_shader_sample_interlock),
        C::MeshShadingEXT => extended!("VK_EXT_mesh_shader", PhysicalDeviceMeshShaderFeaturesEXT: mesh_shader),
        C::ShaderViewportIndexLayerEXT => extension("VK_EXT_shader_viewport_index_layer"),
        C::ShaderClockKHR => extended!("VK_KHR_shader_clock",
            PhysicalDeviceShaderClockFeaturesKHR: shader_subgroup_clock | shader_device_clock),
        C::WorkgroupMemoryExplicitLayoutKHR => extended!("VK_KHR_workgroup_memory_explicit_layout",
            PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR: workgroup_memory_explicit_layout),
        C::WorkgroupMemoryExplicitLayout8BitAccessKHR => extended!("VK_KHR_workgroup_memory_explicit_layout",
            PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR: workgroup_memory_explicit_layout8_bit_access),
        C::WorkgroupMemoryExplicitLayout16BitAccessKHR => extended!("VK_KHR_workgroup_memory_explicit_layout",
            PhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR: workgroup_memory_explicit_layout16_bit_access),
        C::CooperativeMatrixKHR => extended!("VK_KHR_cooperative_matrix",
            PhysicalDeviceCooperativeMatrixFeaturesKHR: cooperative_matrix),
        C::CooperativeMatrixNV => extended!("VK_NV_cooperative_matrix",
            PhysicalDeviceCooperativeMatrixFeaturesNV: cooperative_matrix),
        C::GroupNonUniformRotateKHR => extended!("VK_KHR_shader_subgroup_rotate",
            PhysicalDeviceShaderSubgroupRotateFeaturesKHR: shader_subgroup_rotate),
        C::ExpectAssumeKHR => extended!("VK_KHR_shader_expect_assume",
            PhysicalDeviceShaderExpectAssumeFeaturesKHR: shader_expect_assume),
        C::FloatControls2 => extended!("VK_KHR_shader_float_controls2",
            PhysicalDeviceShaderFloatControls2FeaturesKHR: shader_float_controls2),
        C::QuadControlKHR => Need::All(vec![
            of_extension("SPV_KHR_maximal_reconvergence"),
            extended!("VK_KHR_shader_quad_control", PhysicalDeviceShaderQuadControlFeaturesKHR: shader_quad_control)]),
        C::ShaderSMBuiltinsNV => extended!("VK_NV_shader_sm_builtins",
            PhysicalDeviceShaderSMBuiltinsFeaturesNV: shader_sm_builtins),
        C::CoreBuiltinsARM => extended!("VK_ARM_shader_core_builtins",
            PhysicalDeviceShaderCoreBuiltinsFeaturesARM: shader_core_builtins),
        C::IntegerFunctions2INTEL => extended!("VK_INTEL_shader_integer_functions2",
            PhysicalDeviceShaderIntegerFunctions2FeaturesINTEL: shader_integer_functions2),
        C::ReplicatedCompositesEXT => single_feature("VK_EXT_shader_replicated_composites", 1_000_564_000),
        C::UntypedPointersKHR => single_feature("VK_KHR_shader_untyped_pointers", 1_000_387_000),
        _ => return None,
    })
}

pub(super) fn of_extension(name: &str) -> Need {
    let name = name.strip_prefix("SPV_").unwrap_or(name);
    match name {
        // Part of Vulkan 1.2.
        "KHR_16bit_storage"
        | "KHR_8bit_storage"
        | "KHR_device_group"
        | "KHR_float_controls"
        | "KHR_multiview"
        | "KHR_physical_storage_buffer"
        | "KHR_shader_draw_parameters"
        | "KHR_storage_buffer_storage_class"
        | "KHR_variable_pointers"
        | "KHR_vulkan_memory_model"
        | "EXT_descriptor_indexing"
        | "EXT_physical_storage_buffer"
        | "EXT_shader_viewport_index_layer" => NOTHING,
        // These do nothing without a capability, which brings the Vulkan extension.
        "ARM_core_builtins"
        | "EXT_demote_to_helper_invocation"
        | "EXT_replicated_composites"
        | "EXT_shader_atomic_float16_add"
        | "EXT_shader_atomic_float_add"
        | "EXT_shader_atomic_float_min_max"
        | "KHR_expect_assume"
        | "KHR_float_controls2"
        | "KHR_integer_dot_product"
        | "KHR_quad_control"
        | "KHR_shader_ballot"
        | "KHR_subgroup_rotate"
        | "KHR_subgroup_vote"
        | "KHR_untyped_pointers" => NOTHING,
        "KHR_compute_shader_derivatives" | "NV_compute_shader_derivatives" => {
            Need::AnyOf(vec![extension(&format!("VK_{name}")), compute_derivatives(NOTHING)])
        }
        "KHR_non_semantic_info" => promoted(NOTHING, extension("VK_KHR_shader_non_semantic_info")),
        "KHR_terminate_invocation" => promoted(
            NOTHING,
            extended!("VK_KHR_shader_terminate_invocation",
                PhysicalDeviceShaderTerminateInvocationFeatures: shader_terminate_invocation),
        ),
        "KHR_maximal_reconvergence" => extended!("VK_KHR_shader_maximal_reconvergence",
            PhysicalDeviceShaderMaximalReconvergenceFeaturesKHR: shader_maximal_reconvergence),
        "KHR_subgroup_uniform_control_flow" => {
            extended!("VK_KHR_shader_subgroup_uniform_control_flow",
                PhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR:
                    shader_subgroup_uniform_control_flow)
        }
        "KHR_relaxed_extended_instruction" => {
            single_feature("VK_KHR_shader_relaxed_extended_instruction", 1_000_558_000)
        }
        // The others share their names with Vulkan's.
        _ => extension(&format!("VK_{name}")),
    }
}
