//! The Vulkan objects of one dispatch, from the logical device to the results.

use std::ffi::CString;
use std::{ptr, slice};

use ash::vk;

use super::features::Enabled;
use super::{PhysicalDevice, descriptors, failed};
use crate::dispatch::BufferKind;
use crate::{Dispatch, Error};

const COMPUTE: vk::ShaderStageFlags = vk::ShaderStageFlags::COMPUTE;

/// Owns a logical device and all that is made on it. A handle is null until it is made.
pub(super) struct Session<'a> {
    physical: &'a PhysicalDevice,
    family: u32,
    device: ash::Device,
    buffers: Vec<vk::Buffer>,
    memories: Vec<vk::DeviceMemory>,
    set_layouts: Vec<vk::DescriptorSetLayout>,
    descriptor_pool: vk::DescriptorPool,
    layout: vk::PipelineLayout,
    module: vk::ShaderModule,
    pipeline: vk::Pipeline,
    command_pool: vk::CommandPool,
}

impl<'a> Session<'a> {
    pub fn open(
        physical: &'a PhysicalDevice,
        family: u32,
        mut enabled: Enabled,
    ) -> Result<Self, Error> {
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(family)
            .queue_priorities(&[1.0])];
        let extensions: Vec<_> = enabled.extensions.iter().map(|name| name.as_ptr()).collect();
        let info = vk::DeviceCreateInfo { p_next: enabled.chain(), ..Default::default() }
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions);
        // SAFETY: the names and the chain live in `enabled`, and the device supports all of them.
        let device = unsafe { physical.instance.create_device(physical.handle, &info, None) }
            .map_err(failed("vkCreateDevice"))?;
        Ok(Session {
            physical,
            family,
            device,
            buffers: Vec::new(),
            memories: Vec::new(),
            set_layouts: Vec::new(),
            descriptor_pool: vk::DescriptorPool::null(),
            layout: vk::PipelineLayout::null(),
            module: vk::ShaderModule::null(),
            pipeline: vk::Pipeline::null(),
            command_pool: vk::CommandPool::null(),
        })
    }

    pub fn run(mut self, dispatch: &Dispatch) -> Result<Vec<Vec<u32>>, Error> {
        let mapped = descriptors(dispatch)
            .map(|(_, words)| Ok((self.upload(words)?, words.len())))
            .collect::<Result<Vec<_>, Error>>()?;
        let sets = self.bind_buffers(dispatch)?;
        self.create_pipeline(dispatch)?;
        self.submit(dispatch, &sets)?;
        // SAFETY: each mapping is still there, holds `len` words, and the device is done with it.
        let read = |(words, len)| unsafe { slice::from_raw_parts(words, len) }.to_vec();
        Ok(mapped.into_iter().map(read).collect())
    }

    /// Makes a buffer in memory that the host sees without flushing, and returns its mapping.
    fn upload(&mut self, words: &[u32]) -> Result<*const u32, Error> {
        let usage = vk::BufferUsageFlags::STORAGE_BUFFER | vk::BufferUsageFlags::UNIFORM_BUFFER;
        let info = vk::BufferCreateInfo::default().size(size_of_val(words) as u64).usage(usage);
        // SAFETY: the handles are this device's, and the mapping is as large as `words` at least.
        unsafe {
            let buffer =
                self.device.create_buffer(&info, None).map_err(failed("vkCreateBuffer"))?;
            self.buffers.push(buffer);
            let needs = self.device.get_buffer_memory_requirements(buffer);
            let info = vk::MemoryAllocateInfo::default()
                .allocation_size(needs.size)
                .memory_type_index(self.host_memory_type(needs.memory_type_bits)?);
            let memory =
                self.device.allocate_memory(&info, None).map_err(failed("vkAllocateMemory"))?;
            self.memories.push(memory);
            self.device
                .bind_buffer_memory(buffer, memory, 0)
                .map_err(failed("vkBindBufferMemory"))?;
            let mapping = self
                .device
                .map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())
                .map_err(failed("vkMapMemory"))?
                .cast::<u32>();
            ptr::copy_nonoverlapping(words.as_ptr(), mapping, words.len());
            Ok(mapping)
        }
    }

    fn host_memory_type(&self, allowed: u32) -> Result<u32, Error> {
        let PhysicalDevice { instance, handle, .. } = self.physical;
        // SAFETY: `handle` came from `instance`.
        let memory = unsafe { instance.get_physical_device_memory_properties(*handle) };
        let host = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        (0..)
            .zip(memory.memory_types_as_slice())
            .find(|(index, kind)| allowed >> index & 1 == 1 && kind.property_flags.contains(host))
            .map(|(index, _)| index)
            .ok_or_else(|| Error::Unsupported("the device has no host-visible memory".into()))
    }

    /// Makes every descriptor set up to the highest that has a buffer.
    fn bind_buffers(&mut self, dispatch: &Dispatch) -> Result<Vec<vk::DescriptorSet>, Error> {
        let Some(last_set) = descriptors(dispatch).map(|(at, _)| at.set).max() else {
            return Ok(Vec::new());
        };
        for set in 0..=last_set {
            let bindings: Vec<_> = descriptors(dispatch)
                .filter(|(at, _)| at.set == set)
                .map(|(at, _)| {
                    vk::DescriptorSetLayoutBinding::default()
                        .binding(at.binding)
                        .descriptor_type(descriptor_type(at.kind))
                        .descriptor_count(1)
                        .stage_flags(COMPUTE)
                })
                .collect();
            let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
            // SAFETY: `info` outlives the call, and no binding occurs twice.
            let layout = unsafe { self.device.create_descriptor_set_layout(&info, None) };
            self.set_layouts.push(layout.map_err(failed("vkCreateDescriptorSetLayout"))?);
        }
        let sizes = [BufferKind::Storage, BufferKind::Uniform].map(|kind| vk::DescriptorPoolSize {
            ty: descriptor_type(kind),
            descriptor_count: self.buffers.len() as u32,
        });
        let info =
            vk::DescriptorPoolCreateInfo::default().max_sets(last_set + 1).pool_sizes(&sizes);
        // SAFETY: the handles are this device's, and each write matches its set's layout.
        unsafe {
            self.descriptor_pool = self
                .device
                .create_descriptor_pool(&info, None)
                .map_err(failed("vkCreateDescriptorPool"))?;
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(self.descriptor_pool)
                .set_layouts(&self.set_layouts);
            let sets = self
                .device
                .allocate_descriptor_sets(&info)
                .map_err(failed("vkAllocateDescriptorSets"))?;
            for ((at, _), &buffer) in descriptors(dispatch).zip(&self.buffers) {
                let whole = [vk::DescriptorBufferInfo { buffer, offset: 0, range: vk::WHOLE_SIZE }];
                let write = vk::WriteDescriptorSet::default()
                    .dst_set(sets[at.set as usize])
                    .dst_binding(at.binding)
                    .descriptor_type(descriptor_type(at.kind))
                    .buffer_info(&whole);
                self.device.update_descriptor_sets(&[write], &[]);
            }
            Ok(sets)
        }
    }

    /// All that the device has, so that any block which it can run fits.
    fn push_constant_bytes(&self) -> u32 {
        self.physical.properties.limits.max_push_constants_size
    }

    fn create_pipeline(&mut self, dispatch: &Dispatch) -> Result<(), Error> {
        let entry = CString::new(&*dispatch.entry).map_err(|e| Error::Invalid(e.to_string()))?;
        let values = bytes(dispatch.spec_constants.values());
        let entries: Vec<_> = (0..)
            .step_by(4)
            .zip(dispatch.spec_constants.keys())
            .map(|(offset, &constant_id)| vk::SpecializationMapEntry {
                constant_id,
                offset,
                size: 4,
            })
            .collect();
        let specialization = vk::SpecializationInfo::default().map_entries(&entries).data(&values);
        let ranges = [vk::PushConstantRange::default()
            .stage_flags(COMPUTE)
            .size(self.push_constant_bytes())];
        let layout = vk::PipelineLayoutCreateInfo::default()
            .set_layouts(&self.set_layouts)
            .push_constant_ranges(&ranges);
        let module = vk::ShaderModuleCreateInfo::default().code(&dispatch.module);
        // SAFETY: the handles are this device's and the structures outlive the calls. The entry
        // point exists and the layout has all that it uses; the module's validity is the caller's.
        unsafe {
            self.layout = self
                .device
                .create_pipeline_layout(&layout, None)
                .map_err(failed("vkCreatePipelineLayout"))?;
            self.module = self
                .device
                .create_shader_module(&module, None)
                .map_err(failed("vkCreateShaderModule"))?;
            let stage = vk::PipelineShaderStageCreateInfo::default()
                .stage(COMPUTE)
                .module(self.module)
                .name(&entry)
                .specialization_info(&specialization);
            let info = vk::ComputePipelineCreateInfo::default().stage(stage).layout(self.layout);
            self.pipeline = self
                .device
                .create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
                .map_err(|(_, status)| failed("vkCreateComputePipelines")(status))?[0];
        }
        Ok(())
    }

    fn submit(&mut self, dispatch: &Dispatch, sets: &[vk::DescriptorSet]) -> Result<(), Error> {
        let mut pushed = bytes(&dispatch.push_constants);
        pushed.resize(self.push_constant_bytes() as usize, 0);
        // Submitting makes the host's writes visible to the device; the way back needs a barrier.
        let to_host = vk::MemoryBarrier::default()
            .src_access_mask(vk::AccessFlags::SHADER_WRITE)
            .dst_access_mask(vk::AccessFlags::HOST_READ);
        let (device, point) = (&self.device, vk::PipelineBindPoint::COMPUTE);
        let [x, y, z] = dispatch.groups;
        // SAFETY: the handles are this device's, and all outlive the wait for the queue.
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.family);
            self.command_pool =
                device.create_command_pool(&info, None).map_err(failed("vkCreateCommandPool"))?;
            let info = vk::CommandBufferAllocateInfo::default()
                .command_pool(self.command_pool)
                .command_buffer_count(1);
            let commands = device
                .allocate_command_buffers(&info)
                .map_err(failed("vkAllocateCommandBuffers"))?[0];
            device
                .begin_command_buffer(commands, &vk::CommandBufferBeginInfo::default())
                .map_err(failed("vkBeginCommandBuffer"))?;
            device.cmd_bind_pipeline(commands, point, self.pipeline);
            if !sets.is_empty() {
                device.cmd_bind_descriptor_sets(commands, point, self.layout, 0, sets, &[]);
            }
            device.cmd_push_constants(commands, self.layout, COMPUTE, 0, &pushed);
            device.cmd_dispatch(commands, x, y, z);
            device.cmd_pipeline_barrier(
                commands,
                vk::PipelineStageFlags::COMPUTE_SHADER,
                vk::PipelineStageFlags::HOST,
                vk::DependencyFlags::empty(),
                &[to_host],
                &[],
                &[],
            );
            device.end_command_buffer(commands).map_err(failed("vkEndCommandBuffer"))?;
            let queue = device.get_device_queue(self.family, 0);
            let batch = vk::SubmitInfo::default().command_buffers(slice::from_ref(&commands));
            device
                .queue_submit(queue, &[batch], vk::Fence::null())
                .map_err(failed("vkQueueSubmit"))?;
            device.queue_wait_idle(queue).map_err(failed("vkQueueWaitIdle"))
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        let device = &self.device;
        // SAFETY: the queue is idle or the device lost, each handle is destroyed once, and
        // destroying a null handle does nothing.
        unsafe {
            device.destroy_command_pool(self.command_pool, None);
            device.destroy_pipeline(self.pipeline, None);
            device.destroy_shader_module(self.module, None);
            device.destroy_pipeline_layout(self.layout, None);
            device.destroy_descriptor_pool(self.descriptor_pool, None);
            for &layout in &self.set_layouts {
                device.destroy_descriptor_set_layout(layout, None);
            }
            for &buffer in &self.buffers {
                device.destroy_buffer(buffer, None);
            }
            for &memory in &self.memories {
                device.free_memory(memory, None);
            }
            device.destroy_device(None);
        }
    }
}

fn descriptor_type(kind: BufferKind) -> vk::DescriptorType {
    match kind {
        BufferKind::Storage => vk::DescriptorType::STORAGE_BUFFER,
        BufferKind::Uniform => vk::DescriptorType::UNIFORM_BUFFER,
    }
}

fn bytes<'a>(words: impl IntoIterator<Item = &'a u32>) -> Vec<u8> {
    words.into_iter().flat_map(|word| word.to_ne_bytes()).collect()
}
