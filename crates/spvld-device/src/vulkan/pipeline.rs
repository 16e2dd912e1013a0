//! What compute and graphics pipelines share: the layout and the shader stages.

use std::ffi::CString;

use ash::vk;

use super::descriptors::Sets;
use super::session::Session;
use crate::{Dispatch, Error};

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

impl Session<'_> {
    /// All that the device has, so that any block which it can run fits.
    pub fn push_constant_bytes(&self) -> u32 {
        self.physical.properties.limits.max_push_constants_size
    }

    pub fn pipeline_layout(
        &self,
        sets: &Sets,
        stages: vk::ShaderStageFlags,
    ) -> Result<vk::PipelineLayout, Error> {
        let ranges =
            [vk::PushConstantRange::default().stage_flags(stages).size(self.push_constant_bytes())];
        let info = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&sets.layouts)
            .push_constant_ranges(&ranges);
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
