//! The capabilities and extensions for which we can prove that nothing needs them.
//!
//! The grammar lists what many of them enable, but the specification's prose adds to that. So only
//! those are dropped whose prose is accounted for here; any other stays.

use std::{collections::BTreeSet, sync::LazyLock};

use spvld_grammar::{Item, Kind, enums::Capability as C};

use super::{Declarations, with_implied};
use crate::analysis::needs::{Needs, feature::*};

/// What keeps a capability.
#[derive(Clone, Copy, PartialEq)]
enum Rule {
    /// Something in use that the grammar lists it for, or else all of these features.
    ListedOr(u32),
    /// All of these features, whatever the grammar lists.
    Only(u32),
    /// Something in use that it is listed for, and that no other declared capability enables.
    LastResort,
    /// An instruction that it is listed for, unless an execution mode has chosen another of that list.
    OfMode,
}

const LISTED: Rule = Rule::ListedOr(NEVER);

#[rustfmt::skip]
const RULES: &[(Rule, &[C])] = &[
    (Rule::ListedOr(FLOAT_64), &[C::Float64]),
    (Rule::ListedOr(FLOAT_16), &[C::Float16, C::Float16Buffer]),
    (Rule::ListedOr(INT_64), &[C::Int64]),
    (Rule::ListedOr(INT_16), &[C::Int16]),
    (Rule::ListedOr(LONG_VECTOR), &[C::Vector16]),
    (Rule::ListedOr(BITS_8), &[
        C::Int8, C::StorageBuffer8BitAccess, C::UniformAndStorageBuffer8BitAccess, C::StoragePushConstant8,
    ]),
    (Rule::ListedOr(BITS_16), &[
        C::StorageBuffer16BitAccess, C::UniformAndStorageBuffer16BitAccess, C::StoragePushConstant16,
        C::StorageInputOutput16,
    ]),
    (Rule::ListedOr(INT_64 | ATOMIC), &[C::Int64Atomics]),
    (Rule::Only(FLOAT_64 | ATOMIC), &[C::AtomicFloat64AddEXT, C::AtomicFloat64MinMaxEXT]),
    (Rule::Only(FLOAT_16 | ATOMIC), &[C::AtomicFloat16AddEXT, C::AtomicFloat16MinMaxEXT]),
    (Rule::ListedOr(IMAGE), &[
        C::ImageBasic, C::ImageReadWrite, C::ImageMipmap, C::Sampled1D, C::Image1D, C::SampledBuffer,
        C::ImageBuffer, C::SampledRect, C::ImageRect, C::SampledCubeArray, C::ImageCubeArray,
        C::ImageMSArray, C::StorageImageMultisample, C::StorageImageExtendedFormats,
        C::Int64ImageEXT,
    ]),
    (Rule::ListedOr(IMAGE_WITHOUT_FORMAT | IMAGE_READ), &[C::StorageImageReadWithoutFormat]),
    (Rule::ListedOr(IMAGE_WITHOUT_FORMAT | IMAGE_WRITE), &[C::StorageImageWriteWithoutFormat]),
    (Rule::ListedOr(GATHER_OFFSETS), &[C::ImageGatherExtended]),
    (Rule::OfMode, &[
        C::FragmentShaderSampleInterlockEXT, C::FragmentShaderPixelInterlockEXT,
        C::FragmentShaderShadingRateInterlockEXT,
    ]),
    (Rule::ListedOr(DESCRIPTOR_ARRAY), &[
        C::RuntimeDescriptorArray, C::UniformBufferArrayDynamicIndexing,
        C::SampledImageArrayDynamicIndexing, C::StorageBufferArrayDynamicIndexing,
        C::StorageImageArrayDynamicIndexing, C::InputAttachmentArrayDynamicIndexing,
        C::UniformTexelBufferArrayDynamicIndexing, C::StorageTexelBufferArrayDynamicIndexing,
        C::UniformBufferArrayNonUniformIndexing, C::SampledImageArrayNonUniformIndexing,
        C::StorageBufferArrayNonUniformIndexing, C::StorageImageArrayNonUniformIndexing,
        C::InputAttachmentArrayNonUniformIndexing, C::UniformTexelBufferArrayNonUniformIndexing,
        C::StorageTexelBufferArrayNonUniformIndexing,
    ]),
    (Rule::ListedOr(SUBGROUP_SCOPE), &[C::GroupNonUniform, C::SubgroupBallotKHR, C::SubgroupVoteKHR]),
    (Rule::ListedOr(INTEGER_DOT), &[
        C::DotProductInputAll, C::DotProductInput4x8Bit, C::DotProductInput4x8BitPacked,
    ]),
    (Rule::ListedOr(VARIABLE_POINTER), &[C::VariablePointers, C::VariablePointersStorageBuffer]),
    (Rule::ListedOr(POINT_SIZE), &[C::GeometryPointSize, C::TessellationPointSize]),
    (Rule::ListedOr(VULKAN_MODEL), &[C::VulkanMemoryModel, C::VulkanMemoryModelDeviceScope]),
    // A later link reads from these which mode the library's derivatives need.
    (Rule::ListedOr(DERIVATIVE | LIBRARY), &[
        C::ComputeDerivativeGroupQuadsKHR, C::ComputeDerivativeGroupLinearKHR,
    ]),
    (Rule::LastResort, &[C::GroupNonUniformPartitionedEXT, C::GroupNonUniformClustered, C::RayQueryKHR]),
    (LISTED, &[
        C::Geometry, C::Tessellation, C::GeometryStreams, C::TransformFeedback, C::ClipDistance,
        C::CullDistance, C::SampleRateShading, C::InputAttachment, C::SparseResidency, C::MinLod,
        C::ImageQuery, C::DerivativeControl, C::InterpolationFunction, C::MultiViewport, C::ShaderLayer,
        C::ShaderViewportIndex, C::ShaderViewportIndexLayerEXT, C::DrawParameters, C::MultiView,
        C::DeviceGroup, C::ShaderNonUniform, C::DemoteToHelperInvocation, C::StencilExportEXT,
        C::ShaderClockKHR, C::FragmentShadingRateKHR, C::FragmentBarycentricKHR, C::FragmentDensityEXT,
        C::FragmentFullyCoveredEXT, C::SampleMaskPostDepthCoverage, C::RayTracingKHR,
        C::MeshShadingEXT, C::PhysicalStorageBufferAddresses, C::GroupNonUniformVote,
        C::GroupNonUniformArithmetic, C::GroupNonUniformBallot, C::GroupNonUniformShuffle,
        C::GroupNonUniformShuffleRelative, C::GroupNonUniformQuad, C::GroupNonUniformRotateKHR,
        C::DenormPreserve, C::DenormFlushToZero, C::SignedZeroInfNanPreserve, C::RoundingModeRTE,
        C::RoundingModeRTZ, C::AtomicFloat32AddEXT, C::AtomicFloat32MinMaxEXT, C::CooperativeMatrixKHR,
        C::Pipes, C::Groups, C::DeviceEnqueue, C::LiteralSampler, C::GenericPointer, C::NamedBarrier,
        C::PipeStorage, C::SubgroupDispatch, C::ExpectAssumeKHR, C::BitInstructions, C::WeakLinkageAMD,
        C::OptNoneEXT, C::GroupUniformArithmeticKHR, C::SubgroupShuffleINTEL,
        C::SubgroupBufferBlockIOINTEL, C::SubgroupImageBlockIOINTEL, C::ShaderSMBuiltinsNV,
        C::CoreBuiltinsARM, C::RayTracingPositionFetchKHR, C::RayQueryPositionFetchKHR, C::RayCullMaskKHR,
        C::QuadControlKHR, C::ImageFootprintNV, C::FragmentMaskAMD, C::MeshShadingNV, C::RayTracingNV,
        C::DotProduct, C::FMAKHR, C::ReplicatedCompositesEXT, C::TileImageColorReadAccessEXT,
        C::TileImageDepthReadAccessEXT, C::TileImageStencilReadAccessEXT,
    ]),
];

/// Besides those that bring one of the capabilities above.
const EXTENSIONS: [&str; 9] = [
    "SPV_KHR_linkonce_odr",
    "SPV_KHR_no_integer_wrap_decoration",
    NON_SEMANTIC_INFO,
    "SPV_KHR_relaxed_extended_instruction",
    "SPV_KHR_terminate_invocation",
    "SPV_KHR_storage_buffer_storage_class",
    "SPV_GOOGLE_decorate_string",
    "SPV_GOOGLE_hlsl_functionality1",
    "SPV_GOOGLE_user_type",
];
pub(super) const NON_SEMANTIC_INFO: &str = "SPV_KHR_non_semantic_info";

/// Made once, since each link of a split or a batch asks. Valgrind would report a hash set to the
/// library's users as possibly lost.
static DROPPABLE_EXTENSIONS: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
    let capabilities = RULES.iter().flat_map(|(_, capabilities)| *capabilities);
    let items = capabilities.filter_map(|one| Kind::Capability.enumerant(one.0));
    items.flat_map(Item::extensions).chain(EXTENSIONS).collect()
});

fn rule(capability: C) -> Option<Rule> {
    RULES.iter().find(|(_, capabilities)| capabilities.contains(&capability)).map(|&(rule, _)| rule)
}

/// Whether code with these needs keeps `capability` from being dropped.
pub(crate) fn is_kept_by(capability: C, needs: &Needs) -> bool {
    needs.lists(capability)
        || matches!(rule(capability), Some(Rule::ListedOr(all) | Rule::Only(all)) if needs.features & all == all)
}

/// Whether the extension also lets `OpBitcast` take a pointer and a vector, without any capability.
pub(super) fn allows_casts(extension: &str) -> bool {
    extension.ends_with("_physical_storage_buffer")
}

fn brings(capability: C, extension: &str) -> bool {
    Kind::Capability
        .enumerant(capability.0)
        .is_some_and(|item| item.extensions().any(|name| name == extension))
}

pub(super) fn keep_needed(
    declared: &Declarations,
    pinned: &Declarations,
    needs: &Needs,
    is_library: bool,
) -> Declarations {
    let available = with_implied(&declared.capabilities);
    let features = needs.features | if is_library { LIBRARY } else { 0 };
    let is_needed = |capability: C| match rule(capability) {
        None => true,
        Some(Rule::ListedOr(all)) => needs.lists(capability) || features & all == all,
        Some(Rule::Only(all)) => features & all == all,
        Some(Rule::OfMode) => {
            let is_chosen = |own: &C| needs.items.iter().any(|item| item.capabilities() == [*own]);
            let mut lists = needs.items.iter().map(|item| item.capabilities());
            is_chosen(&capability)
                || lists.any(|own| {
                    own.contains(&capability) && (is_library || !own.iter().any(is_chosen))
                })
        }
        Some(Rule::LastResort) => {
            needs.items.iter().map(|item| item.capabilities()).any(|choices| {
                let serves =
                    |other: &C| available.contains(other) && rule(*other) != Some(Rule::LastResort);
                choices.contains(&capability) && !choices.iter().any(serves)
            })
        }
    };
    let mut kept = Declarations::default();
    kept.capabilities.extend(
        declared
            .capabilities
            .iter()
            .filter(|&&one| is_needed(one) || pinned.capabilities.contains(&one)),
    );
    // A dropped capability may have been all that declared a needed one.
    let implied = available.iter().skip(declared.capabilities.len());
    implied.filter(|&&one| is_needed(one)).for_each(|&one| kept.add_capability(one));

    let in_force = with_implied(&kept.capabilities);
    let is_needed = |name: &&String| {
        let names_set = |set: &String| {
            set == *name || *name == NON_SEMANTIC_INFO && set.starts_with("NonSemantic.")
        };
        !DROPPABLE_EXTENSIONS.contains(name.as_str())
            || pinned.extensions.contains(name)
            || in_force.iter().any(|&capability| brings(capability, name))
            || needs.items.iter().any(|item| item.extensions().any(|extension| extension == *name))
            || needs.sets.iter().any(names_set)
            || needs.features & POINTER_AS_VECTOR != 0 && allows_casts(name)
    };
    kept.extensions.extend(declared.extensions.iter().filter(is_needed).cloned());
    kept
}
