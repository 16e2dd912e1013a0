//! A logical device for one dispatch, and the owner of all that is made on it.

use std::cell::RefCell;

use ash::prelude::VkResult;
use ash::vk;

use super::features::Enabled;
use super::{PhysicalDevice, failed};
use crate::Error;

type Destroy<H> = unsafe fn(&ash::Device, H, Option<&vk::AllocationCallbacks>);
type Destructor = Box<dyn FnOnce(&ash::Device)>;

pub(super) struct Session<'a> {
    pub physical: &'a PhysicalDevice,
    pub device: ash::Device,
    family: u32,
    destructors: RefCell<Vec<Destructor>>,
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
        let mut extensions: Vec<_> = enabled.extensions.iter().map(|name| name.as_ptr()).collect();
        // Vulkan requires this of whoever opens a device that offers it.
        let subset = ash::khr::portability_subset::NAME;
        if physical.extensions.iter().any(|name| name.as_c_str() == subset) {
            extensions.push(subset.as_ptr());
        }
        let info = vk::DeviceCreateInfo { p_next: enabled.chain(), ..Default::default() }
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions);
        // SAFETY: the names and the chain live in `enabled`, and the device supports all of them.
        let device = unsafe { physical.instance.create_device(physical.handle, &info, None) }
            .map_err(failed("vkCreateDevice"))?;
        Ok(Session { physical, device, family, destructors: RefCell::default() })
    }

    /// Keeps the object that `call` has just made on this device until the session ends.
    pub fn own<H: Copy + 'static>(
        &self,
        call: &str,
        made: VkResult<H>,
        destroy: Destroy<H>,
    ) -> Result<H, Error> {
        let handle = made.map_err(failed(call))?;
        // SAFETY: this runs once, when the queue is idle or the device lost.
        let destructor = move |device: &ash::Device| unsafe { destroy(device, handle, None) };
        self.destructors.borrow_mut().push(Box::new(destructor));
        Ok(handle)
    }

    /// Runs the commands that `record` gives, and waits until the host can see what they wrote.
    pub fn submit(&self, record: impl FnOnce(vk::CommandBuffer)) -> Result<(), Error> {
        let device = &self.device;
        // SAFETY: the handles are this device's, and all outlive the wait for the queue.
        unsafe {
            let info = vk::CommandPoolCreateInfo::default().queue_family_index(self.family);
            let pool = device.create_command_pool(&info, None);
            let pool = self.own("vkCreateCommandPool", pool, ash::Device::destroy_command_pool)?;
            let info =
                vk::CommandBufferAllocateInfo::default().command_pool(pool).command_buffer_count(1);
            let commands = device
                .allocate_command_buffers(&info)
                .map_err(failed("vkAllocateCommandBuffers"))?;
            device
                .begin_command_buffer(commands[0], &vk::CommandBufferBeginInfo::default())
                .map_err(failed("vkBeginCommandBuffer"))?;
            record(commands[0]);
            self.barrier(commands[0], &[]);
            device.end_command_buffer(commands[0]).map_err(failed("vkEndCommandBuffer"))?;
            let queue = device.get_device_queue(self.family, 0);
            let batch = vk::SubmitInfo::default().command_buffers(&commands);
            device
                .queue_submit(queue, &[batch], vk::Fence::null())
                .map_err(failed("vkQueueSubmit"))?;
            device.queue_wait_idle(queue).map_err(failed("vkQueueWaitIdle"))
        }
    }

    /// Makes all that earlier commands wrote visible to later ones and to the host.
    pub fn barrier(&self, commands: vk::CommandBuffer, images: &[vk::ImageMemoryBarrier]) {
        use vk::{AccessFlags as Access, PipelineStageFlags as Stage};
        let memory = vk::MemoryBarrier::default()
            .src_access_mask(Access::MEMORY_WRITE)
            .dst_access_mask(Access::MEMORY_READ | Access::MEMORY_WRITE | Access::HOST_READ);
        let (before, after) = (Stage::ALL_COMMANDS, Stage::ALL_COMMANDS | Stage::HOST);
        let flags = vk::DependencyFlags::empty();
        // SAFETY: `commands` is being recorded, and the images are this device's.
        unsafe {
            self.device.cmd_pipeline_barrier(
                commands,
                before,
                after,
                flags,
                &[memory],
                &[],
                images,
            );
        }
    }
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.destructors.take().into_iter().rev().for_each(|destroy| destroy(&self.device));
        // SAFETY: all that was made on the device is gone.
        unsafe { self.device.destroy_device(None) };
    }
}
