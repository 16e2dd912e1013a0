//! Images on the device. Each has a buffer through which the host fills and reads it, and all stay
//! in the general layout.

use ash::vk;

use super::memory::HostBuffer;
use super::session::Session;
use super::{PhysicalDevice, failed};
use crate::{Channel, Error, Format, Image, Sampler, Shape};

pub(super) const LAYOUT: vk::ImageLayout = vk::ImageLayout::GENERAL;

pub(super) struct DeviceImage<'a> {
    source: &'a Image,
    handle: vk::Image,
    pub view: vk::ImageView,
    pub format: vk::Format,
    pub staging: HostBuffer<'a>,
}

pub(super) fn format(format: Format) -> Result<vk::Format, Error> {
    use vk::Format as F;
    let by_count = match format.channel {
        Channel::F32 => [F::R32_SFLOAT, F::R32G32_SFLOAT, F::R32G32B32A32_SFLOAT].map(Some),
        Channel::I32 => [F::R32_SINT, F::R32G32_SINT, F::R32G32B32A32_SINT].map(Some),
        Channel::U32 => [F::R32_UINT, F::R32G32_UINT, F::R32G32B32A32_UINT].map(Some),
        Channel::F16 => [F::R16_SFLOAT, F::R16G16_SFLOAT, F::R16G16B16A16_SFLOAT].map(Some),
        Channel::Unorm8 => [F::R8_UNORM, F::R8G8_UNORM, F::R8G8B8A8_UNORM].map(Some),
        Channel::Depth => [Some(F::D32_SFLOAT), None, None],
    };
    let index = [1, 2, 4].iter().position(|&count| count == format.channels);
    let found = index.and_then(|index| by_count[index]);
    found.ok_or_else(|| Error::Invalid(format!("Vulkan has no {format:?}")))
}

fn range(image: &Image) -> vk::ImageSubresourceRange {
    let is_depth = image.format.channel == Channel::Depth;
    vk::ImageSubresourceRange::default()
        .aspect_mask(if is_depth {
            vk::ImageAspectFlags::DEPTH
        } else {
            vk::ImageAspectFlags::COLOR
        })
        .level_count(image.levels)
        .layer_count(image.layers)
}

fn extent(image: &Image, level: u32) -> vk::Extent3D {
    let [width, height, depth] = image.extent(level);
    vk::Extent3D { width, height, depth }
}

impl Session<'_> {
    pub fn image<'a>(
        &'a self,
        source: &'a Image,
        usage: vk::ImageUsageFlags,
    ) -> Result<DeviceImage<'a>, Error> {
        use vk::{ImageType as Type, ImageViewType as View};
        let (image_type, view_type) = match source.shape {
            Shape::Dim1D | Shape::TexelBuffer => (Type::TYPE_1D, View::TYPE_1D),
            Shape::Dim1DArray => (Type::TYPE_1D, View::TYPE_1D_ARRAY),
            Shape::Dim2D | Shape::Multisampled => (Type::TYPE_2D, View::TYPE_2D),
            Shape::Dim2DArray => (Type::TYPE_2D, View::TYPE_2D_ARRAY),
            Shape::Dim3D => (Type::TYPE_3D, View::TYPE_3D),
            Shape::Cube => (Type::TYPE_2D, View::CUBE),
            Shape::CubeArray => (Type::TYPE_2D, View::CUBE_ARRAY),
        };
        let (device, format) = (&self.device, format(source.format)?);
        let mut info = vk::ImageCreateInfo::default()
            .image_type(image_type)
            .format(format)
            .extent(extent(source, 0))
            .mip_levels(source.levels)
            .array_layers(source.layers)
            .samples(vk::SampleCountFlags::TYPE_1)
            .usage(usage | vk::ImageUsageFlags::TRANSFER_SRC | vk::ImageUsageFlags::TRANSFER_DST);
        match source.shape {
            Shape::Cube | Shape::CubeArray => info.flags = vk::ImageCreateFlags::CUBE_COMPATIBLE,
            Shape::Multisampled => info.samples = vk::SampleCountFlags::TYPE_4,
            _ => {}
        }
        self.check_support(&info)?;
        let transfer = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let staging = self.upload(&source.words, transfer)?;
        // SAFETY: the handles are this device's, and it supports such an image.
        unsafe {
            let image = device.create_image(&info, None);
            let handle = self.own("vkCreateImage", image, ash::Device::destroy_image)?;
            let needs = device.get_image_memory_requirements(handle);
            let memory = self.allocate(needs, vk::MemoryPropertyFlags::empty())?;
            device.bind_image_memory(handle, memory, 0).map_err(failed("vkBindImageMemory"))?;
            let info = vk::ImageViewCreateInfo::default()
                .image(handle)
                .view_type(view_type)
                .format(format)
                .subresource_range(range(source));
            let view = device.create_image_view(&info, None);
            let view = self.own("vkCreateImageView", view, ash::Device::destroy_image_view)?;
            Ok(DeviceImage { source, handle, view, format, staging })
        }
    }

    fn check_support(&self, info: &vk::ImageCreateInfo) -> Result<(), Error> {
        let PhysicalDevice { instance, handle, .. } = self.physical;
        let vk::ImageCreateInfo { format, image_type, tiling, usage, flags, .. } = *info;
        // SAFETY: `handle` came from `instance`.
        let limits = unsafe {
            instance.get_physical_device_image_format_properties(
                *handle, format, image_type, tiling, usage, flags,
            )
        };
        let fits = limits.is_ok_and(|limits| {
            limits.sample_counts.contains(info.samples)
                && info.extent.width <= limits.max_extent.width
                && info.array_layers <= limits.max_array_layers
        });
        if !fits {
            let lack = format!("the device has no such {format:?} image for {usage:?}");
            return Err(Error::Unsupported(lack));
        }
        Ok(())
    }

    pub fn texel_buffer(
        &self,
        source: &Image,
        usage: vk::BufferUsageFlags,
    ) -> Result<(HostBuffer<'_>, vk::BufferView), Error> {
        let buffer = self.upload(&source.words, usage)?;
        let info = vk::BufferViewCreateInfo::default()
            .buffer(buffer.handle)
            .format(format(source.format)?)
            .range(vk::WHOLE_SIZE);
        // SAFETY: the buffer is this device's, and is for texels.
        let view = unsafe { self.device.create_buffer_view(&info, None) };
        Ok((buffer, self.own("vkCreateBufferView", view, ash::Device::destroy_buffer_view)?))
    }

    pub fn sampler(&self, sampler: Sampler) -> Result<vk::Sampler, Error> {
        let (filter, mipmap_mode) = match sampler.is_linear {
            true => (vk::Filter::LINEAR, vk::SamplerMipmapMode::LINEAR),
            false => (vk::Filter::NEAREST, vk::SamplerMipmapMode::NEAREST),
        };
        let mode = |mirrors| match mirrors {
            true => vk::SamplerAddressMode::MIRRORED_REPEAT,
            false => vk::SamplerAddressMode::REPEAT,
        };
        let info = vk::SamplerCreateInfo::default()
            .mag_filter(filter)
            .min_filter(filter)
            .mipmap_mode(mipmap_mode)
            .address_mode_u(mode(sampler.mirrors_u))
            .address_mode_v(mode(!sampler.mirrors_u))
            .max_lod(vk::LOD_CLAMP_NONE)
            .compare_enable(sampler.compares)
            .compare_op(vk::CompareOp::LESS);
        // SAFETY: `info` asks for no optional feature.
        let made = unsafe { self.device.create_sampler(&info, None) };
        self.own("vkCreateSampler", made, ash::Device::destroy_sampler)
    }

    /// Records the commands that give an image its layout and its initial contents.
    pub fn fill(&self, commands: vk::CommandBuffer, image: &DeviceImage) {
        let DeviceImage { source, handle, staging, .. } = image;
        let to_general = vk::ImageMemoryBarrier::default()
            .dst_access_mask(vk::AccessFlags::TRANSFER_WRITE)
            .new_layout(LAYOUT)
            .image(*handle)
            .subresource_range(range(source));
        self.barrier(commands, &[to_general]);
        let device = &self.device;
        // SAFETY: `commands` is being recorded, and the buffer has the size of the regions.
        unsafe {
            if source.shape == Shape::Multisampled {
                let uint32 = std::array::from_fn(|at| source.words.get(at).copied().unwrap_or(0));
                let texel = vk::ClearColorValue { uint32 };
                device.cmd_clear_color_image(commands, *handle, LAYOUT, &texel, &[range(source)]);
            } else {
                let regions = regions(source);
                device.cmd_copy_buffer_to_image(
                    commands,
                    staging.handle,
                    *handle,
                    LAYOUT,
                    &regions,
                );
            }
        }
    }

    /// Records the command that copies an image back to its buffer.
    pub fn read_back(&self, commands: vk::CommandBuffer, image: &DeviceImage) {
        let DeviceImage { source, handle, staging, .. } = image;
        let regions = regions(source);
        // SAFETY: as in `fill`. `Dispatch::check` lets no multisampled image be an output.
        unsafe {
            self.device.cmd_copy_image_to_buffer(
                commands,
                *handle,
                LAYOUT,
                staging.handle,
                &regions,
            );
        }
    }
}

fn regions(image: &Image) -> Vec<vk::BufferImageCopy> {
    let region = |level| {
        let layers = vk::ImageSubresourceLayers::default()
            .aspect_mask(range(image).aspect_mask)
            .mip_level(level)
            .layer_count(image.layers);
        vk::BufferImageCopy::default()
            .buffer_offset((0..level).map(|earlier| image.level_bytes(earlier) as u64).sum())
            .image_subresource(layers)
            .image_extent(extent(image, level))
    };
    (0..image.levels).map(region).collect()
}
