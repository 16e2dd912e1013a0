//! What compute and graphics pipelines share: the layout and the shader stages.

use std::ffi::CString;
use std::ops::Range;

use ash::vk;

use super::descriptors::Sets;
use super::session::Session;
use crate::{Dispatch, Error, Layout, PushRange};

/// A shader module with the name of its entry point.
pub(super) struct Shader {
    stage: vk::ShaderStageFlags,
    module: vk::ShaderModule,
    entry: CString,
}

impl Shader {
    pub fn stage<'a>(
        &'a self,
        specialization: &'a vk::SpecializationInfo<'a>,
    ) -> vk::PipelineShaderStageCreateInfo<'a> {
        vk::PipelineShaderStageCreateInfo::default()
            .stage(self.stage)
            .module(self.module)
            .name(&self.entry)
            .specialization_info(specialization)
    }
}

/// The values of the specialization constants, which all stages share.
pub(super) struct Specialization {
    entries: Vec<vk::SpecializationMapEntry>,
    values: Vec<u8>,
}

impl Specialization {
    pub fn of(dispatch: &Dispatch) -> Self {
        let entry =
            |(offset, &constant_id)| vk::SpecializationMapEntry { constant_id, offset, size: 4 };
        let entries = (0..).step_by(4).zip(dispatch.spec_constants.keys()).map(entry).collect();
        Specialization { entries, values: bytes(dispatch.spec_constants.values()) }
    }

    pub fn info(&self) -> vk::SpecializationInfo<'_> {
        vk::SpecializationInfo::default().map_entries(&self.entries).data(&self.values)
    }
}

pub(super) fn bytes<'a>(words: impl IntoIterator<Item = &'a u32>) -> Vec<u8> {
    words.into_iter().flat_map(|word| word.to_ne_bytes()).collect()
}

/// The bytes of the ranges, cut wherever the stages that see them change. A push names just those.
pub(super) fn pushes(
    ranges: &[vk::PushConstantRange],
) -> Vec<(vk::ShaderStageFlags, Range<usize>)> {
    let mut ends: Vec<u32> =
        ranges.iter().flat_map(|own| [own.offset, own.offset + own.size]).collect();
    ends.sort_unstable();
    ends.dedup();
    let push = |pair: &[u32]| {
        let holders =
            ranges.iter().filter(|own| (own.offset..own.offset + own.size).contains(&pair[0]));
        let stages = holders.map(|own| own.stage_flags).reduce(|all, one| all | one)?;
        Some((stages, pair[0] as usize..pair[1] as usize))
    };
    ends.windows(2).filter_map(push).collect()
}

impl Session<'_> {
    /// All that the device has, so that any block which it can run fits.
    pub fn push_constant_bytes(&self) -> u32 {
        self.physical.properties.limits.max_push_constants_size
    }

    pub fn push_constant_ranges(
        &self,
        stages: vk::ShaderStageFlags,
        stated: Option<&Layout>,
    ) -> Result<Vec<vk::PushConstantRange>, Error> {
        let most = self.push_constant_bytes();
        let Some(stated) = stated else {
            return Ok(vec![vk::PushConstantRange::default().stage_flags(stages).size(most)]);
        };
        let range = |&PushRange { offset, size, stage_flags }| {
            let stage_flags = vk::ShaderStageFlags::from_raw(stage_flags);
            let fits =
                offset.checked_add(size).is_some_and(|end| end <= most) && (offset | size) % 4 == 0;
            let refusal =
                || Error::Invalid("a range of push constants does not fit the device".into());
            fits.then_some(vk::PushConstantRange { stage_flags, offset, size }).ok_or_else(refusal)
        };
        stated.push_constants.iter().map(range).collect()
    }

    pub fn pipeline_layout(
        &self,
        sets: &Sets,
        ranges: &[vk::PushConstantRange],
    ) -> Result<vk::PipelineLayout, Error> {
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&sets.layouts)
            .push_constant_ranges(ranges);
        // SAFETY: the set layouts are this device's, and `info` outlives the call.
        let made = unsafe { self.device.create_pipeline_layout(&info, None) };
        self.own("vkCreatePipelineLayout", made, ash::Device::destroy_pipeline_layout)
    }

    pub fn shader(
        &self,
        stage: vk::ShaderStageFlags,
        words: &[u32],
        entry: &str,
    ) -> Result<Shader, Error> {
        let entry = CString::new(entry).map_err(|error| Error::Invalid(error.to_string()))?;
        let info = vk::ShaderModuleCreateInfo::default().code(words);
        // SAFETY: `info` outlives the call. The module's validity is the caller's.
        let made = unsafe { self.device.create_shader_module(&info, None) };
        let module = self.own("vkCreateShaderModule", made, ash::Device::destroy_shader_module)?;
        Ok(Shader { stage, module, entry })
    }

    pub fn compute_pipeline(
        &self,
        dispatch: &Dispatch,
        layout: vk::PipelineLayout,
    ) -> Result<vk::Pipeline, Error> {
        let shader =
            self.shader(vk::ShaderStageFlags::COMPUTE, &dispatch.module, &dispatch.entry)?;
        let specialization = Specialization::of(dispatch);
        let specialization = specialization.info();
        let info = vk::ComputePipelineCreateInfo::default()
            .stage(shader.stage(&specialization))
            .layout(layout);
        // SAFETY: the entry point exists, and the layout has all that it uses.
        let made = unsafe {
            self.device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
        };
        let made = made.map(|pipelines| pipelines[0]).map_err(|(_, status)| status);
        self.own("vkCreateComputePipelines", made, ash::Device::destroy_pipeline)
    }
}
