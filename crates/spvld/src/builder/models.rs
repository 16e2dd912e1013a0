//! Chooses the addressing and memory models from what the module uses.

use super::{AddressingModel, Capability, MemoryModel};
use crate::TargetEnv;

#[derive(Default)]
pub(super) struct Models {
    pub given: Option<(AddressingModel, MemoryModel)>,
    is_kernel: bool,
    has_buffer_addresses: bool,
    has_vulkan_memory: bool,
}

impl Models {
    pub fn observe(&mut self, capability: Capability) {
        match capability {
            Capability::Kernel => self.is_kernel = true,
            Capability::PhysicalStorageBufferAddresses => self.has_buffer_addresses = true,
            // The grammar does not say that a shader's cooperative matrices need the model.
            Capability::VulkanMemoryModel | Capability::CooperativeMatrixKHR => {
                self.has_vulkan_memory = true;
            }
            _ => {}
        }
    }

    pub fn choose(&self, target: TargetEnv) -> (AddressingModel, MemoryModel) {
        let derived = if target.is_for_kernels().unwrap_or(self.is_kernel) {
            (AddressingModel::Physical64, MemoryModel::OpenCL)
        } else {
            let addressing = match self.has_buffer_addresses {
                true => AddressingModel::PhysicalStorageBuffer64,
                false => AddressingModel::Logical,
            };
            let memory =
                if self.has_vulkan_memory { MemoryModel::Vulkan } else { MemoryModel::GLSL450 };
            (addressing, memory)
        };
        self.given.unwrap_or(derived)
    }
}
