//! The attachments, the render pass and the pipeline of a draw.

use ash::vk;
use spvld::spirv::ExecutionModel;

use super::images::{self, DeviceImage, LAYOUT};
use super::memory::HostBuffer;
use super::pipeline::Specialization;
use super::session::Session;
use crate::{Colour, Dispatch, Drawing, Error, Format, Source};

/// What a draw reads its vertices from and draws on.
pub(super) struct Canvas<'a> {
    drawing: &'a Drawing,
    /// In the order of [`Drawing::attachments`].
    pub attachments: Vec<DeviceImage<'a>>,
    attributes: Vec<HostBuffer<'a>>,
    pass: vk::RenderPass,
    framebuffer: vk::Framebuffer,
}

impl Canvas<'_> {
    fn area(&self) -> vk::Rect2D {
        let side = self.drawing.depth.side;
        vk::Extent2D { width: side, height: side }.into()
    }
}

impl Session<'_> {
    /// `inputs` are the input attachments, each with its index.
    pub fn canvas<'a>(
        &'a self,
        drawing: &'a Drawing,
        inputs: &[(u32, &DeviceImage)],
    ) -> Result<Canvas<'a>, Error> {
        let mut attachments = Vec::new();
        for colour in &drawing.colours {
            attachments.push(self.image(&colour.image, vk::ImageUsageFlags::COLOR_ATTACHMENT)?);
        }
        attachments
            .push(self.image(&drawing.depth, vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT)?);
        let mut attributes = Vec::new();
        for attribute in &drawing.attributes {
            let words = attribute.values.as_flattened();
            attributes.push(self.upload(words, vk::BufferUsageFlags::VERTEX_BUFFER)?);
        }

        let all: Vec<_> =
            attachments.iter().chain(inputs.iter().map(|(_, image)| *image)).collect();
        let pass = self.render_pass(&all, drawing.colours.len() as u32, inputs)?;
        let views: Vec<_> = all.iter().map(|image| image.view).collect();
        let info = vk::FramebufferCreateInfo::default()
            .render_pass(pass)
            .attachments(&views)
            .width(drawing.depth.side)
            .height(drawing.depth.side)
            .layers(1);
        // SAFETY: the pass was made for these views, which all have this size.
        let made = unsafe { self.device.create_framebuffer(&info, None) };
        let framebuffer =
            self.own("vkCreateFramebuffer", made, ash::Device::destroy_framebuffer)?;
        Ok(Canvas { drawing, attachments, attributes, pass, framebuffer })
    }

    /// `all` has the colour attachments, the depth attachment and the inputs, in that order.
    fn render_pass(
        &self,
        all: &[&DeviceImage],
        colours: u32,
        inputs: &[(u32, &DeviceImage)],
    ) -> Result<vk::RenderPass, Error> {
        let describe = |image: &&DeviceImage| {
            vk::AttachmentDescription::default()
                .format(image.format)
                .samples(vk::SampleCountFlags::TYPE_1)
                .load_op(vk::AttachmentLoadOp::LOAD)
                .store_op(vk::AttachmentStoreOp::STORE)
                .initial_layout(LAYOUT)
                .final_layout(LAYOUT)
        };
        let descriptions: Vec<_> = all.iter().map(describe).collect();
        let reference = |attachment| vk::AttachmentReference { attachment, layout: LAYOUT };
        let input_count = inputs.iter().map(|&(index, _)| index as usize + 1).max().unwrap_or(0);
        let mut by_index = vec![reference(vk::ATTACHMENT_UNUSED); input_count];
        for (attachment, &(index, _)) in (colours + 1..).zip(inputs) {
            by_index[index as usize] = reference(attachment);
        }
        let (depth, colours) = (reference(colours), Vec::from_iter((0..colours).map(reference)));
        let subpasses = [vk::SubpassDescription::default()
            .color_attachments(&colours)
            .depth_stencil_attachment(&depth)
            .input_attachments(&by_index)];
        let info =
            vk::RenderPassCreateInfo::default().attachments(&descriptions).subpasses(&subpasses);
        // SAFETY: every reference is to one of the descriptions, and all outlive the call.
        let made = unsafe { self.device.create_render_pass(&info, None) };
        self.own("vkCreateRenderPass", made, ash::Device::destroy_render_pass)
    }

    pub fn graphics_pipeline(
        &self,
        dispatch: &Dispatch,
        canvas: &Canvas,
        layout: vk::PipelineLayout,
    ) -> Result<vk::Pipeline, Error> {
        let drawing = canvas.drawing;
        let shaders = drawing.shaders(&dispatch.module, &dispatch.entry);
        let shaders =
            shaders.map(|(model, words, entry)| self.shader(stage_flag(model), words, entry));
        let shaders = shaders.collect::<Result<Vec<_>, _>>()?;
        let specialization = Specialization::of(dispatch);
        let specialization = specialization.info();
        let stages: Vec<_> = shaders.iter().map(|shader| shader.stage(&specialization)).collect();

        let (mut bindings, mut attributes) = (Vec::new(), Vec::new());
        for (binding, attribute) in (0..).zip(&drawing.attributes) {
            let (location, stride) = (attribute.location, size_of::<[u32; 4]>() as u32);
            let format = match dispatch.layout.as_ref().and_then(|own| own.formats.get(&location)) {
                Some(&stated) => vk::Format::from_raw(stated as i32),
                None => images::format(Format { channel: attribute.channel, channels: 4 })?,
            };
            bindings
                .push(vk::VertexInputBindingDescription::default().binding(binding).stride(stride));
            attributes.push(vk::VertexInputAttributeDescription {
                location,
                binding,
                format,
                offset: 0,
            });
        }
        let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
            .vertex_binding_descriptions(&bindings)
            .vertex_attribute_descriptions(&attributes);
        let input_assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(topology(drawing.source));
        let patch = if let Source::Patches(vertices) = drawing.source { vertices } else { 1 };
        let tessellation =
            vk::PipelineTessellationStateCreateInfo::default().patch_control_points(patch);
        let (side, scissors) = (drawing.depth.side as f32, [canvas.area()]);
        let viewports = [vk::Viewport::default().width(side).height(side).max_depth(1.0)];
        let viewport = vk::PipelineViewportStateCreateInfo::default()
            .viewports(&viewports)
            .scissors(&scissors);
        // With clamping, triangles before the near plane or beyond the far one still show.
        let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
            .depth_clamp_enable(self.physical.features.depth_clamp == vk::TRUE)
            .line_width(1.0);
        let multisample = vk::PipelineMultisampleStateCreateInfo::default()
            .rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default()
            .depth_test_enable(true)
            .depth_write_enable(true)
            .depth_compare_op(vk::CompareOp::ALWAYS);
        let blends: Vec<_> = drawing.colours.iter().map(blend).collect();
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .vertex_input_state(&vertex_input)
            .input_assembly_state(&input_assembly)
            .tessellation_state(&tessellation)
            .viewport_state(&viewport)
            .rasterization_state(&rasterization)
            .multisample_state(&multisample)
            .depth_stencil_state(&depth)
            .color_blend_state(&blend)
            .layout(layout)
            .render_pass(canvas.pass);
        // SAFETY: the entry points exist, the layout has all that they use, and the structures
        // outlive the call. That the stages and the attributes match is the caller's.
        let made = unsafe {
            self.device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None)
        };
        let made = made.map(|pipelines| pipelines[0]).map_err(|(_, status)| status);
        self.own("vkCreateGraphicsPipelines", made, ash::Device::destroy_pipeline)
    }

    /// Records the draw. The canvas's pipeline must be bound.
    pub fn draw(&self, commands: vk::CommandBuffer, canvas: &Canvas, [x, y, z]: [u32; 3]) {
        let (device, drawing) = (&self.device, canvas.drawing);
        let begin = vk::RenderPassBeginInfo::default()
            .render_pass(canvas.pass)
            .framebuffer(canvas.framebuffer)
            .render_area(canvas.area());
        // SAFETY: `commands` is being recorded, and each attribute has a value for each vertex.
        // A mesh shader's capability has enabled the extension.
        unsafe {
            for (binding, buffer) in (0..).zip(&canvas.attributes) {
                device.cmd_bind_vertex_buffers(commands, binding, &[buffer.handle], &[0]);
            }
            device.cmd_begin_render_pass(commands, &begin, vk::SubpassContents::INLINE);
            if matches!(drawing.source, Source::Tasks | Source::Meshes) {
                let meshes = ash::ext::mesh_shader::Device::new(self.physical.instance, device);
                meshes.cmd_draw_mesh_tasks(commands, x, y, z);
            } else {
                device.cmd_draw(commands, drawing.vertices, drawing.instances, 0, 0);
            }
            device.cmd_end_render_pass(commands);
        }
    }
}

pub(super) fn stage_flag(model: ExecutionModel) -> vk::ShaderStageFlags {
    vk::ShaderStageFlags::from_raw(spvld::reflect::stage_flags(&[model]))
}

/// A mesh pipeline has none, and Vulkan ignores it there.
fn topology(source: Source) -> vk::PrimitiveTopology {
    use vk::PrimitiveTopology as T;
    match source {
        Source::Points => T::POINT_LIST,
        Source::Lines => T::LINE_LIST,
        Source::LinesWithAdjacency => T::LINE_LIST_WITH_ADJACENCY,
        Source::TrianglesWithAdjacency => T::TRIANGLE_LIST_WITH_ADJACENCY,
        Source::Patches(_) => T::PATCH_LIST,
        Source::Triangles | Source::Tasks | Source::Meshes => T::TRIANGLE_LIST,
    }
}

fn blend(colour: &Colour) -> vk::PipelineColorBlendAttachmentState {
    let state = vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::from_raw(colour.written & 0b1111));
    if !colour.is_dual_source {
        return state;
    }
    state
        .blend_enable(true)
        .src_color_blend_factor(vk::BlendFactor::ONE)
        .src_alpha_blend_factor(vk::BlendFactor::ONE)
        .dst_color_blend_factor(vk::BlendFactor::SRC1_COLOR)
        .dst_alpha_blend_factor(vk::BlendFactor::SRC1_ALPHA)
}
