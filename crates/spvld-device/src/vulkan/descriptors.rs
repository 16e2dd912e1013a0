//! Puts a dispatch's buffers, images and samplers on the device, and into descriptor sets.

use std::collections::BTreeMap;
use std::slice;

use ash::vk::{self, DescriptorType as Type};

use super::failed;
use super::images::{DeviceImage, LAYOUT};
use super::memory::HostBuffer;
use super::session::Session;
use crate::dispatch::BufferKind;
use crate::{Dispatch, Error, Handle, Layout, LayoutBinding, Shape, Slot};

/// One descriptor, and what it refers to.
pub(super) struct Bound<'a> {
    pub slot: Slot,
    kind: Type,
    sampler: vk::Sampler,
    pub contents: Contents<'a>,
}

pub(super) enum Contents<'a> {
    Nothing,
    Buffer(HostBuffer<'a>),
    Texels(HostBuffer<'a>, vk::BufferView),
    Image(DeviceImage<'a>),
}

impl Bound<'_> {
    pub fn is_storage_image(&self) -> bool {
        matches!(self.kind, Type::STORAGE_IMAGE | Type::STORAGE_TEXEL_BUFFER)
    }

    pub fn image(&self) -> Option<&DeviceImage<'_>> {
        if let Contents::Image(image) = &self.contents { Some(image) } else { None }
    }

    pub fn read(&self) -> Vec<u32> {
        match &self.contents {
            Contents::Nothing => Vec::new(),
            Contents::Buffer(buffer) | Contents::Texels(buffer, _) => buffer.read(),
            Contents::Image(image) => image.staging.read(),
        }
    }
}

/// Every descriptor set up to the highest that is used.
#[derive(Default)]
pub(super) struct Sets {
    pub layouts: Vec<vk::DescriptorSetLayout>,
    pub handles: Vec<vk::DescriptorSet>,
}

impl Session<'_> {
    pub fn buffers(&self, dispatch: &Dispatch) -> Result<Vec<Bound<'_>>, Error> {
        let mut bound = Vec::new();
        for (buffer, slot, kind) in dispatch.buffer_slots() {
            let (kind, usage) = match kind {
                BufferKind::Storage => (Type::STORAGE_BUFFER, vk::BufferUsageFlags::STORAGE_BUFFER),
                BufferKind::Uniform => (Type::UNIFORM_BUFFER, vk::BufferUsageFlags::UNIFORM_BUFFER),
            };
            let contents = Contents::Buffer(self.upload(&buffer.words, usage)?);
            bound.push(Bound { slot, kind, sampler: vk::Sampler::null(), contents });
        }
        Ok(bound)
    }

    pub fn handle<'a>(&'a self, slot: Slot, handle: &'a Handle) -> Result<Bound<'a>, Error> {
        use vk::{BufferUsageFlags as BufferUsage, ImageUsageFlags as Usage};
        let image = |source, usage| self.image(source, usage).map(Contents::Image);
        let texels = |source, usage| {
            self.texel_buffer(source, usage).map(|(buffer, view)| Contents::Texels(buffer, view))
        };
        let (kind, contents) = match handle {
            Handle::Sampler(_) => (Type::SAMPLER, Contents::Nothing),
            Handle::Sampled(source) | Handle::Combined(source, _)
                if source.shape == Shape::TexelBuffer =>
            {
                (Type::UNIFORM_TEXEL_BUFFER, texels(source, BufferUsage::UNIFORM_TEXEL_BUFFER)?)
            }
            Handle::Storage(source) if source.shape == Shape::TexelBuffer => {
                (Type::STORAGE_TEXEL_BUFFER, texels(source, BufferUsage::STORAGE_TEXEL_BUFFER)?)
            }
            Handle::Sampled(source) => (Type::SAMPLED_IMAGE, image(source, Usage::SAMPLED)?),
            Handle::Combined(source, _) => {
                (Type::COMBINED_IMAGE_SAMPLER, image(source, Usage::SAMPLED)?)
            }
            Handle::Storage(source) => (Type::STORAGE_IMAGE, image(source, Usage::STORAGE)?),
            Handle::InputAttachment(source, _) => {
                (Type::INPUT_ATTACHMENT, image(source, Usage::INPUT_ATTACHMENT)?)
            }
        };
        let sampler = match *handle {
            Handle::Sampler(sampler) | Handle::Combined(_, sampler) => self.sampler(sampler)?,
            _ => vk::Sampler::null(),
        };
        Ok(Bound { slot, kind, sampler, contents })
    }

    pub fn sets(
        &self,
        bound: &[&Bound],
        stages: vk::ShaderStageFlags,
        stated: Option<&Layout>,
    ) -> Result<Sets, Error> {
        let bindings = match stated {
            Some(layout) => stated_bindings(layout, bound)?,
            None => derived_bindings(bound, stages)?,
        };
        let Some(&(last_set, _)) = bindings.keys().last() else { return Ok(Sets::default()) };
        let layout =
            |set| self.set_layout(bindings.range((set, 0)..=(set, u32::MAX)).map(|own| *own.1));
        let layouts = (0..=last_set).map(layout).collect::<Result<Vec<_>, _>>()?;
        let size = |own: &vk::DescriptorSetLayoutBinding| vk::DescriptorPoolSize {
            ty: own.descriptor_type,
            descriptor_count: own.descriptor_count,
        };
        let sizes: Vec<_> = bindings.values().map(size).collect();
        let info =
            vk::DescriptorPoolCreateInfo::default().max_sets(last_set + 1).pool_sizes(&sizes);
        // SAFETY: the handles are this device's, and the pool has room for the sets.
        let handles = unsafe {
            let pool = self.device.create_descriptor_pool(&info, None);
            let pool =
                self.own("vkCreateDescriptorPool", pool, ash::Device::destroy_descriptor_pool)?;
            let info = vk::DescriptorSetAllocateInfo::default()
                .descriptor_pool(pool)
                .set_layouts(&layouts);
            self.device
                .allocate_descriptor_sets(&info)
                .map_err(failed("vkAllocateDescriptorSets"))?
        };
        bound.iter().for_each(|one| self.write(handles[one.slot.set as usize], one));
        Ok(Sets { layouts, handles })
    }

    fn set_layout(
        &self,
        bindings: impl Iterator<Item = vk::DescriptorSetLayoutBinding<'static>>,
    ) -> Result<vk::DescriptorSetLayout, Error> {
        let bindings: Vec<_> = bindings.collect();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: `info` outlives the call, and no binding occurs twice.
        let made = unsafe { self.device.create_descriptor_set_layout(&info, None) };
        self.own("vkCreateDescriptorSetLayout", made, ash::Device::destroy_descriptor_set_layout)
    }

    fn write(&self, set: vk::DescriptorSet, bound: &Bound) {
        let image_view = bound.image().map(|image| image.view).unwrap_or_default();
        let image =
            [vk::DescriptorImageInfo { sampler: bound.sampler, image_view, image_layout: LAYOUT }];
        let write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(bound.slot.binding)
            .dst_array_element(bound.slot.element)
            .descriptor_type(bound.kind);
        let whole;
        let write = match &bound.contents {
            Contents::Nothing | Contents::Image(_) => write.image_info(&image),
            Contents::Texels(_, view) => write.texel_buffer_view(slice::from_ref(view)),
            Contents::Buffer(buffer) => {
                whole = [vk::DescriptorBufferInfo::default()
                    .buffer(buffer.handle)
                    .range(vk::WHOLE_SIZE)];
                write.buffer_info(&whole)
            }
        };
        // SAFETY: the set's layout was made for this descriptor, and arrays have no gaps.
        unsafe { self.device.update_descriptor_sets(&[write], &[]) };
    }
}

/// By set and binding.
type Bindings = BTreeMap<(u32, u32), vk::DescriptorSetLayoutBinding<'static>>;

fn derived_bindings(bound: &[&Bound], stages: vk::ShaderStageFlags) -> Result<Bindings, Error> {
    let mut bindings = Bindings::new();
    for &&Bound { slot: Slot { set, binding, .. }, kind, .. } in bound {
        let is_input = kind == Type::INPUT_ATTACHMENT;
        let new = vk::DescriptorSetLayoutBinding::default()
            .binding(binding)
            .descriptor_type(kind)
            .stage_flags(if is_input { vk::ShaderStageFlags::FRAGMENT } else { stages });
        let layout = bindings.entry((set, binding)).or_insert(new);
        if layout.descriptor_type != kind {
            let reason = format!("set {set}, binding {binding} has two kinds of descriptor");
            return Err(Error::Invalid(reason));
        }
        layout.descriptor_count += 1;
    }
    Ok(bindings)
}

fn stated_bindings(layout: &Layout, bound: &[&Bound]) -> Result<Bindings, Error> {
    let binding = |&LayoutBinding { set, binding, descriptor_type, count, stage_flags }| {
        let own = vk::DescriptorSetLayoutBinding::default()
            .binding(binding)
            .descriptor_type(Type::from_raw(descriptor_type as i32))
            .descriptor_count(count)
            .stage_flags(vk::ShaderStageFlags::from_raw(stage_flags));
        ((set, binding), own)
    };
    let bindings: Bindings = layout.bindings.iter().map(binding).collect();
    for &&Bound { slot: Slot { set, binding, element }, kind, .. } in bound {
        let own = bindings.get(&(set, binding));
        if !own.is_some_and(|own| own.descriptor_type == kind && element < own.descriptor_count) {
            let reason =
                format!("the layout has no room for what is bound at set {set}, binding {binding}");
            return Err(Error::Invalid(reason));
        }
    }
    Ok(bindings)
}
