//! Chooses the extensions and features to create a device with.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{CString, c_void};
use std::{mem, ptr};

use ash::vk;
use spvld::spirv::{ExecutionMode, Version};

use super::{PhysicalDevice, requirements};
use crate::Error;
use crate::module::Module;

/// A condition on a device.
pub(super) enum Need {
    Vulkan13,
    Extension(CString),
    Feature(Feature),
    Subgroup(vk::SubgroupFeatureFlags),
    /// Checked in order, so that a feature is asked for only once its structure is known to exist.
    All(Vec<Need>),
    AnyOf(Vec<Need>),
}

/// One `VkBool32` of a feature structure.
pub(super) struct Feature {
    pub structure: vk::StructureType,
    /// In bytes from the structure's start.
    pub offset: usize,
    /// As `ash` spells it.
    pub name: &'static str,
}

/// Any feature structure: all are a header and then booleans, 55 at most.
#[repr(C)]
struct FeatureStructure {
    kind: vk::StructureType,
    next: *mut c_void,
    flags: [vk::Bool32; 64],
}

impl FeatureStructure {
    fn query(device: &PhysicalDevice, kind: vk::StructureType) -> Self {
        let empty = |kind| FeatureStructure { kind, next: ptr::null_mut(), flags: [0; 64] };
        let mut head = empty(vk::StructureType::PHYSICAL_DEVICE_FEATURES_2);
        let mut tail = empty(kind);
        if kind != head.kind {
            head.next = (&raw mut tail).cast();
        }
        // SAFETY: `head` begins as a `VkPhysicalDeviceFeatures2` does, and both are larger than the
        // structures that they stand for.
        unsafe {
            let chain = &mut *(&raw mut head).cast::<vk::PhysicalDeviceFeatures2>();
            device.instance.get_physical_device_features2(device.handle, chain);
        }
        if kind == head.kind { head } else { tail }
    }

    fn has(&self, feature: &Feature) -> bool {
        let bytes = feature.offset - mem::offset_of!(Self, flags);
        self.flags[bytes / size_of::<vk::Bool32>()] != vk::FALSE
    }
}

/// What a device is created with. A structure is enabled whole, as far as the device supports it,
/// because much that modules use (scalar layout, `LocalSizeId`, ...) has no capability to tell by.
#[derive(Default)]
pub(super) struct Enabled {
    pub extensions: BTreeSet<CString>,
    structures: BTreeMap<vk::StructureType, FeatureStructure>,
}

impl Enabled {
    pub fn for_modules(device: &PhysicalDevice, modules: &[Module]) -> Result<Self, Error> {
        let mut enabled = Enabled::default();
        enabled.structure(device, vk::StructureType::PHYSICAL_DEVICE_FEATURES_2);
        enabled.structure(device, vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
        enabled.structure(device, vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
        if device.version() >= vk::API_VERSION_1_3 {
            enabled.structure(device, vk::StructureType::PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
        }
        modules.iter().try_for_each(|module| enabled.add(device, module))?;
        Ok(enabled)
    }

    fn add(&mut self, device: &PhysicalDevice, module: &Module) -> Result<(), Error> {
        let mut require = |what: String, need: Option<Need>| {
            let Some(need) = need else {
                return Err(Error::Unsupported(format!("spvld cannot enable {what} on Vulkan")));
            };
            self.meet(device, &need).map_err(|lack| {
                Error::Unsupported(format!("{what} needs {lack}, which the device lacks"))
            })
        };
        if module.version > Version::V1_5 {
            require(format!("SPIR-V {}", module.version), Some(Need::Vulkan13))?;
        }
        for &capability in &module.capabilities {
            require(format!("capability {capability}"), requirements::of_capability(capability))?;
        }
        for name in &module.extensions {
            let what = format!("extension {}", name.escape_debug());
            require(what, Some(requirements::of_extension(name)))?;
        }
        check_float_controls(device, module)
    }

    fn structure(&mut self, device: &PhysicalDevice, kind: vk::StructureType) -> &FeatureStructure {
        self.structures.entry(kind).or_insert_with(|| FeatureStructure::query(device, kind))
    }

    /// Enables what `need` names, or returns the name of what the device lacks.
    fn meet(&mut self, device: &PhysicalDevice, need: &Need) -> Result<(), String> {
        match need {
            Need::Vulkan13 if device.version() >= vk::API_VERSION_1_3 => Ok(()),
            Need::Vulkan13 => Err("Vulkan 1.3".to_owned()),
            Need::Extension(name) if device.extensions.contains(name) => {
                self.extensions.insert(name.clone());
                Ok(())
            }
            Need::Extension(name) => Err(name.to_bytes().escape_ascii().to_string()),
            Need::Feature(feature) if self.structure(device, feature.structure).has(feature) => {
                Ok(())
            }
            Need::Feature(feature) => {
                Err(format!("the feature {}", feature.name.trim_start_matches("features.")))
            }
            Need::Subgroup(operations) => {
                let supported = device.properties_1_1.subgroup_supported_operations;
                if !supported.contains(*operations) {
                    return Err(format!("the subgroup operations {operations:?}"));
                }
                Ok(())
            }
            Need::All(needs) => needs.iter().try_for_each(|need| self.meet(device, need)),
            Need::AnyOf(needs) => {
                let lacks: Vec<_> =
                    needs.iter().map_while(|need| self.meet(device, need).err()).collect();
                if lacks.len() < needs.len() { Ok(()) } else { Err(lacks.join(" or ")) }
            }
        }
    }

    /// Links the structures into a `pNext` chain, which is valid until `self` changes.
    pub fn chain(&mut self) -> *const c_void {
        let mut head = ptr::null_mut();
        for structure in self.structures.values_mut() {
            structure.next = head;
            head = ptr::from_mut(structure).cast();
        }
        head
    }
}

fn check_float_controls(device: &PhysicalDevice, module: &Module) -> Result<(), Error> {
    let has = &device.properties_1_2;
    for (mode, literals) in &module.modes {
        let by_width = match *mode {
            ExecutionMode::DenormPreserve => [
                has.shader_denorm_preserve_float16,
                has.shader_denorm_preserve_float32,
                has.shader_denorm_preserve_float64,
            ],
            ExecutionMode::DenormFlushToZero => [
                has.shader_denorm_flush_to_zero_float16,
                has.shader_denorm_flush_to_zero_float32,
                has.shader_denorm_flush_to_zero_float64,
            ],
            ExecutionMode::SignedZeroInfNanPreserve => [
                has.shader_signed_zero_inf_nan_preserve_float16,
                has.shader_signed_zero_inf_nan_preserve_float32,
                has.shader_signed_zero_inf_nan_preserve_float64,
            ],
            ExecutionMode::RoundingModeRTE => [
                has.shader_rounding_mode_rte_float16,
                has.shader_rounding_mode_rte_float32,
                has.shader_rounding_mode_rte_float64,
            ],
            ExecutionMode::RoundingModeRTZ => [
                has.shader_rounding_mode_rtz_float16,
                has.shader_rounding_mode_rtz_float32,
                has.shader_rounding_mode_rtz_float64,
            ],
            _ => continue,
        };
        for (width, supported) in [16, 32, 64].into_iter().zip(by_width) {
            if *literals == [width] && supported == vk::FALSE {
                let reason = format!("the device lacks {mode:?} for {width}-bit floats");
                return Err(Error::Unsupported(reason));
            }
        }
    }
    Ok(())
}
