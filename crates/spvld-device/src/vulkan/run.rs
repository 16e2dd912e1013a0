//! The steps of one dispatch or draw, from its resources to its results.

use std::time::Instant;

use ash::vk;

use super::descriptors::Bound;
use super::graphics::stage_flag;
use super::pipeline::{bytes, pushes};
use super::session::Session;
use crate::{Dispatch, Error, Handle, Output};

impl Session<'_> {
    pub fn run(&self, dispatch: &Dispatch) -> Result<Output, Error> {
        use vk::{PipelineBindPoint as Point, ShaderStageFlags as Stage};
        let (point, stages) = match &dispatch.drawing {
            Some(drawing) => {
                let flags = drawing.shaders(&[], "").map(|(model, ..)| stage_flag(model));
                (Point::GRAPHICS, flags.fold(Stage::empty(), |all, one| all | one))
            }
            None => (Point::COMPUTE, Stage::COMPUTE),
        };
        let buffers = self.buffers(dispatch)?;
        let handles = dispatch.handles.iter().map(|(slot, handle)| self.handle(*slot, handle));
        let handles = handles.collect::<Result<Vec<_>, _>>()?;
        let stated = dispatch.layout.as_ref();
        let sets = self.sets(&Vec::from_iter(buffers.iter().chain(&handles)), stages, stated)?;
        let ranges = self.push_constant_ranges(stages, stated)?;
        let layout = self.pipeline_layout(&sets, &ranges)?;

        let mut inputs = Vec::new();
        for ((_, handle), bound) in dispatch.handles.iter().zip(&handles) {
            if let (Handle::InputAttachment(_, index), Some(image)) = (handle, bound.image()) {
                inputs.push((*index, image));
            }
        }
        let canvas = dispatch.drawing.as_ref().map(|drawing| self.canvas(drawing, &inputs));
        let canvas = canvas.transpose()?;
        let start = Instant::now();
        let pipeline = match &canvas {
            Some(canvas) => self.graphics_pipeline(dispatch, canvas, layout)?,
            None => self.compute_pipeline(dispatch, layout)?,
        };

        let attachments = || canvas.iter().flat_map(|canvas| &canvas.attachments);
        let storage_images = || handles.iter().filter(|bound| bound.is_storage_image());
        let mut pushed = bytes(&dispatch.push_constants);
        pushed.resize(self.push_constant_bytes() as usize, 0);
        let (device, [x, y, z]) = (&self.device, dispatch.groups);
        self.submit(|commands| {
            for image in handles.iter().filter_map(Bound::image).chain(attachments()) {
                self.fill(commands, image);
            }
            self.barrier(commands, &[]);
            // SAFETY: `commands` is being recorded, and the pipeline has this layout.
            unsafe {
                device.cmd_bind_pipeline(commands, point, pipeline);
                if !sets.handles.is_empty() {
                    device.cmd_bind_descriptor_sets(commands, point, layout, 0, &sets.handles, &[]);
                }
                for (stages, range) in pushes(&ranges) {
                    device.cmd_push_constants(
                        commands,
                        layout,
                        stages,
                        range.start as u32,
                        &pushed[range],
                    );
                }
                match &canvas {
                    Some(canvas) => self.draw(commands, canvas, dispatch.groups),
                    None => device.cmd_dispatch(commands, x, y, z),
                }
            }
            self.barrier(commands, &[]);
            for image in storage_images().filter_map(Bound::image).chain(attachments()) {
                self.read_back(commands, image);
            }
        })?;
        Ok(Output {
            pipeline_time: start.elapsed(),
            buffers: buffers.iter().map(Bound::read).collect(),
            storage_images: storage_images().map(Bound::read).collect(),
            attachments: attachments().map(|image| image.staging.read()).collect(),
            required_work_group_size: None,
        })
    }
}
