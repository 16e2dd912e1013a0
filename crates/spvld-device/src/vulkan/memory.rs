//! Buffers that the host reads and writes, and the memory behind buffers and images.

use std::marker::PhantomData;
use std::{ptr, slice};

use ash::vk;

use super::session::Session;
use super::{PhysicalDevice, failed};
use crate::Error;

/// A buffer in memory that the host sees without flushing.
pub(super) struct HostBuffer<'a> {
    pub handle: vk::Buffer,
    mapping: *const u32,
    len: usize,
    session: PhantomData<&'a ()>,
}

impl HostBuffer<'_> {
    pub fn read(&self) -> Vec<u32> {
        // SAFETY: the session keeps the mapping of `len` words, and waits for all that it submits.
        unsafe { slice::from_raw_parts(self.mapping, self.len) }.to_vec()
    }
}

impl Session<'_> {
    pub fn upload(
        &self,
        words: &[u32],
        usage: vk::BufferUsageFlags,
    ) -> Result<HostBuffer<'_>, Error> {
        let device = &self.device;
        let info = vk::BufferCreateInfo::default().size(size_of_val(words) as u64).usage(usage);
        let host = vk::MemoryPropertyFlags::HOST_VISIBLE | vk::MemoryPropertyFlags::HOST_COHERENT;
        // SAFETY: the handles are this device's, and the mapping is as large as `words` at least.
        unsafe {
            let buffer = device.create_buffer(&info, None);
            let handle = self.own("vkCreateBuffer", buffer, ash::Device::destroy_buffer)?;
            let memory = self.allocate(device.get_buffer_memory_requirements(handle), host)?;
            device.bind_buffer_memory(handle, memory, 0).map_err(failed("vkBindBufferMemory"))?;
            let mapping = device
                .map_memory(memory, 0, vk::WHOLE_SIZE, vk::MemoryMapFlags::empty())
                .map_err(failed("vkMapMemory"))?
                .cast::<u32>();
            ptr::copy_nonoverlapping(words.as_ptr(), mapping, words.len());
            Ok(HostBuffer { handle, mapping, len: words.len(), session: PhantomData })
        }
    }

    pub fn allocate(
        &self,
        needs: vk::MemoryRequirements,
        properties: vk::MemoryPropertyFlags,
    ) -> Result<vk::DeviceMemory, Error> {
        let PhysicalDevice { instance, handle, .. } = self.physical;
        // SAFETY: `handle` came from `instance`.
        let memory = unsafe { instance.get_physical_device_memory_properties(*handle) };
        let (index, _) = (0..)
            .zip(memory.memory_types_as_slice())
            .filter(|(index, _)| needs.memory_type_bits >> index & 1 == 1)
            .find(|(_, kind)| kind.property_flags.contains(properties))
            .ok_or_else(|| {
                Error::Unsupported(format!("the device has no {properties:?} memory"))
            })?;
        let info =
            vk::MemoryAllocateInfo::default().allocation_size(needs.size).memory_type_index(index);
        // SAFETY: the device has this type of memory.
        let memory = unsafe { self.device.allocate_memory(&info, None) };
        self.own("vkAllocateMemory", memory, ash::Device::free_memory)
    }
}
