//! Vulkan: finds the devices, and checks a dispatch against one before the driver sees it.

mod descriptors;
mod features;
mod graphics;
mod images;
mod memory;
mod pipeline;
mod requirements;
mod run;
mod session;

use std::ffi::{CStr, CString};
use std::sync::OnceLock;

use ash::vk;
use spvld::spirv::{ExecutionMode, ExecutionModel};

use crate::dispatch::{BufferKind, Descriptor};
use crate::module::{Module, Resource};
use crate::{Api, Backend, Device, Dispatch, Drawing, Error, Handle, Output};

/// The oldest version that is used: it reports features and properties in a few large structures.
const OLDEST_VERSION: u32 = vk::API_VERSION_1_2;
/// The newest version that `ash` knows. A newer device is used as one of this version.
const NEWEST_VERSION: u32 = vk::API_VERSION_1_3;

/// Names the function in the error of a Vulkan call.
fn failed(call: &str) -> impl FnOnce(vk::Result) -> Error {
    move |status| Error::driver(call, format!("VK_{status:?}"))
}

/// The process's one instance. It is never destroyed, since drivers unload badly.
fn instance() -> Result<&'static ash::Instance, Error> {
    static LOADED: OnceLock<Result<(ash::Entry, ash::Instance), Error>> = OnceLock::new();
    let loaded = LOADED.get_or_init(|| {
        // SAFETY: this loads the system's Vulkan loader, which then stays loaded.
        let entry = unsafe { ash::Entry::load() }.map_err(|e| Error::no_driver(Api::Vulkan, e))?;
        let application =
            vk::ApplicationInfo::default().application_name(c"spvld").api_version(NEWEST_VERSION);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        // The loader hides a driver that lacks a part of Vulkan, such as MoltenVK, unless it is asked.
        let portability = ash::khr::portability_enumeration::NAME;
        let names = [portability.as_ptr()];
        // SAFETY: the loader is loaded.
        let offered =
            unsafe { entry.enumerate_instance_extension_properties(None) }.unwrap_or_default();
        if offered.iter().any(|own| own.extension_name_as_c_str() == Ok(portability)) {
            info = info
                .flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR)
                .enabled_extension_names(&names);
        }
        // SAFETY: `info` and what it points to outlive the call.
        let instance = unsafe { entry.create_instance(&info, None) }
            .map_err(|e| Error::no_driver(Api::Vulkan, failed("vkCreateInstance")(e)))?;
        Ok((entry, instance))
    });
    loaded.as_ref().map(|(_, instance)| instance).map_err(Error::clone)
}

pub(crate) fn devices() -> Result<Vec<Device>, Error> {
    let instance = instance()?;
    // SAFETY: the instance is alive.
    let handles = unsafe { instance.enumerate_physical_devices() }
        .map_err(|e| Error::no_driver(Api::Vulkan, failed("vkEnumeratePhysicalDevices")(e)))?;
    handles
        .into_iter()
        .map(|handle| Ok(PhysicalDevice::new(instance, handle)?.describe()))
        .collect()
}

pub(crate) struct PhysicalDevice {
    instance: &'static ash::Instance,
    handle: vk::PhysicalDevice,
    properties: vk::PhysicalDeviceProperties,
    properties_1_1: vk::PhysicalDeviceVulkan11Properties<'static>,
    properties_1_2: vk::PhysicalDeviceVulkan12Properties<'static>,
    features: vk::PhysicalDeviceFeatures,
    extensions: Vec<CString>,
    queue_families: Vec<vk::QueueFamilyProperties>,
}

impl PhysicalDevice {
    fn new(instance: &'static ash::Instance, handle: vk::PhysicalDevice) -> Result<Self, Error> {
        // SAFETY: `handle` came from `instance`.
        let (properties, features, extensions, queue_families) = unsafe {
            (
                instance.get_physical_device_properties(handle),
                instance.get_physical_device_features(handle),
                instance.enumerate_device_extension_properties(handle),
                instance.get_physical_device_queue_family_properties(handle),
            )
        };
        let mut properties_1_1 = vk::PhysicalDeviceVulkan11Properties::default();
        let mut properties_1_2 = vk::PhysicalDeviceVulkan12Properties::default();
        if properties.api_version >= OLDEST_VERSION {
            let mut chain = vk::PhysicalDeviceProperties2::default()
                .push_next(&mut properties_1_1)
                .push_next(&mut properties_1_2);
            // SAFETY: the device's version has this function and both structures.
            unsafe { instance.get_physical_device_properties2(handle, &mut chain) };
        }
        let extensions = extensions
            .map_err(failed("vkEnumerateDeviceExtensionProperties"))?
            .iter()
            .filter_map(|extension| Some(extension.extension_name_as_c_str().ok()?.to_owned()))
            .collect();
        Ok(PhysicalDevice {
            instance,
            handle,
            properties,
            properties_1_1,
            properties_1_2,
            features,
            extensions,
            queue_families,
        })
    }

    fn describe(self) -> Device {
        let text = |name: Result<&CStr, _>| name.unwrap_or_default().to_string_lossy().into_owned();
        let name = text(self.properties_1_2.driver_name_as_c_str());
        let version = text(self.properties_1_2.driver_info_as_c_str());
        Device {
            name: text(self.properties.device_name_as_c_str()),
            driver: format!("{name} {version}").trim().to_owned(),
            is_gpu: self.properties.device_type != vk::PhysicalDeviceType::CPU,
            usable: self.queue_family(vk::QueueFlags::COMPUTE).is_some(),
            backend: Backend::Vulkan(Box::new(self)),
        }
    }

    fn version(&self) -> u32 {
        self.properties.api_version.min(NEWEST_VERSION)
    }

    /// None is offered by a device that is too old.
    fn queue_family(&self, work: vk::QueueFlags) -> Option<u32> {
        let family =
            self.queue_families.iter().position(|family| family.queue_flags.contains(work));
        family.map(|index| index as u32).filter(|_| self.version() >= OLDEST_VERSION)
    }

    pub fn run(&self, dispatch: &Dispatch) -> Result<Output, Error> {
        let (modules, work, queue) = match &dispatch.drawing {
            None => {
                let module =
                    Module::read(&dispatch.module, &dispatch.entry, ExecutionModel::GLCompute)?;
                (vec![module], vk::QueueFlags::COMPUTE, "compute")
            }
            Some(drawing) => {
                let shaders = drawing.shaders(&dispatch.module, &dispatch.entry);
                let modules =
                    shaders.map(|(model, words, entry)| Module::read(words, entry, model));
                (modules.collect::<Result<_, _>>()?, vk::QueueFlags::GRAPHICS, "graphics")
            }
        };
        let lack = || Error::Unsupported(format!("the device lacks Vulkan 1.2 or a {queue} queue"));
        let family = self.queue_family(work).ok_or_else(lack)?;
        let enabled = features::Enabled::for_modules(self, &modules)?;
        modules.iter().try_for_each(|module| check_resources(module, dispatch))?;
        self.check_limits(&modules[0], dispatch)?;
        session::Session::open(self, family, enabled)?.run(dispatch)
    }

    fn check_limits(&self, module: &Module, dispatch: &Dispatch) -> Result<(), Error> {
        let limits = &self.properties.limits;
        let within = |what: &str, needed: u64, limit: u32| {
            if needed <= limit.into() {
                return Ok(());
            }
            Err(Error::Unsupported(format!("the device's {what} is {limit}, less than {needed}")))
        };
        for (&count, limit) in dispatch.groups.iter().zip(limits.max_compute_work_group_count) {
            within("maxComputeWorkGroupCount", count.into(), limit)?;
        }
        for (_, size) in module.modes.iter().filter(|(mode, _)| *mode == ExecutionMode::LocalSize) {
            let mut invocations = 1_u64;
            for (&side, limit) in size.iter().zip(limits.max_compute_work_group_size) {
                within("maxComputeWorkGroupSize", side.into(), limit)?;
                invocations = invocations.saturating_mul(side.into());
            }
            let limit = limits.max_compute_work_group_invocations;
            within("maxComputeWorkGroupInvocations", invocations, limit)?;
        }
        let bytes = |words: &[u32]| size_of_val(words) as u64;
        let pushed = bytes(&dispatch.push_constants);
        within("maxPushConstantsSize", pushed, limits.max_push_constants_size)?;
        for slot in dispatch.slots() {
            let sets = u64::from(slot.set) + 1;
            within("maxBoundDescriptorSets", sets, limits.max_bound_descriptor_sets)?;
        }
        for (_, handle) in &dispatch.handles {
            if let Handle::InputAttachment(_, index) = *handle {
                let limit = limits.max_per_stage_descriptor_input_attachments;
                within("maxPerStageDescriptorInputAttachments", u64::from(index) + 1, limit)?;
            }
        }
        if let Some(Drawing { colours, attributes, .. }) = &dispatch.drawing {
            within("maxColorAttachments", colours.len() as u64, limits.max_color_attachments)?;
            for attribute in attributes {
                let count = u64::from(attribute.location) + 1;
                within("maxVertexInputAttributes", count, limits.max_vertex_input_attributes)?;
            }
        }
        for (buffer, _, kind) in dispatch.buffer_slots() {
            let (what, limit) = match kind {
                BufferKind::Storage => ("maxStorageBufferRange", limits.max_storage_buffer_range),
                BufferKind::Uniform => ("maxUniformBufferRange", limits.max_uniform_buffer_range),
            };
            within(what, bytes(&buffer.words), limit)?;
        }
        Ok(())
    }
}

/// Using an unbound descriptor is undefined: lavapipe crashes, and a GPU may be lost.
fn check_resources(module: &Module, dispatch: &Dispatch) -> Result<(), Error> {
    let has_buffer = |at| dispatch.buffers.iter().any(|buffer| buffer.descriptor == Some(at));
    let is_bound = |set, binding| dispatch.slots().any(|at| (at.set, at.binding) == (set, binding));
    for resource in &module.resources {
        let what = match *resource {
            Resource::Buffer(needed) if has_buffer(needed) => continue,
            Resource::Other { set, binding } if is_bound(set, binding) => continue,
            Resource::PushConstants if !dispatch.push_constants.is_empty() => continue,
            Resource::PushConstants => "a push constant block".to_owned(),
            Resource::Buffer(Descriptor { set, binding, kind }) => {
                let kind = if kind == BufferKind::Storage { "storage" } else { "uniform" };
                format!("a {kind} buffer at set {set}, binding {binding}")
            }
            Resource::Other { set, binding } => {
                format!("an image, a sampler or a descriptor array at set {set}, binding {binding}")
            }
        };
        return Err(Error::Unsupported(format!("the entry point uses {what}, which is not bound")));
    }
    Ok(())
}
