//! The time that a Vulkan driver takes to compile a fragment shader.

use std::fs;
use std::time::Duration;

use anyhow::{Result, bail};
use spvld::reflect::{DataType, Reflection, Varying};
use spvld::{Input, Options, ScalarType};
use spvld_device::{
    Api, Attribute, Buffer, Channel, Colour, Device, Dispatch, Drawing, Format, Handle, Image,
    Sampler, Shape, Slot, Source,
};

use super::words;
use crate::bench::Bench;

/// No uniform block needs more.
const BLOCK_WORDS: usize = 4096;

/// A draw with the layout of one shader, in which its variants can take its place.
pub struct Stage {
    pub device: Device,
    vertex: Vec<u32>,
    reflection: Reflection,
}

impl Stage {
    pub fn new(bench: &Bench, shader: &str) -> Result<Self> {
        let input = Input::new(shader, fs::read(bench.path(shader))?)?;
        let reflection = spvld::link(&[input], &Options::default())?.reflect()?;
        bench.write("feed.vert", vertex_shader(&reflection.entry_points[0].inputs)?)?;
        bench.run(bench.tool("glslang").args(["-V", "feed.vert", "-o", "feed.spv"]))?;
        let vertex = words(&fs::read(bench.path("feed.spv"))?);
        Ok(Self { device: spvld_device::devices(Api::Vulkan)?.remove(0), vertex, reflection })
    }

    /// Creates a pipeline, in which the driver gives `constants` their values, and draws once.
    pub fn time(&self, bench: &Bench, shader: &str, constants: &[(u32, u32)]) -> Result<Duration> {
        let mut dispatch = Dispatch::new(self.vertex.clone(), "main");
        for &(id, value) in constants {
            dispatch = dispatch.spec_constant(id, value);
        }
        for own in &self.reflection.bindings {
            let (set, binding) = (own.set, own.binding.unwrap_or(0));
            dispatch = match own.variables[0].ty {
                DataType::Image { dim, .. } => {
                    let shape =
                        if dim == spvld::spirv::Dim::Cube { Shape::Cube } else { Shape::Dim2D };
                    let sampler = Sampler { is_linear: true, compares: false, mirrors_u: false };
                    let handle = Handle::Combined(texel(shape, Channel::F32), sampler);
                    dispatch.handle(Slot { set, binding, element: 0 }, handle)
                }
                _ => dispatch.buffer(Buffer::uniform(set, binding, vec![0; BLOCK_WORDS])),
            };
        }
        let corners = [[-1.0, -1.0, 0.0, 1.0], [3.0, -1.0, 0.0, 1.0], [-1.0, 3.0, 0.0, 1.0]];
        let values = corners.map(|corner| corner.map(f32::to_bits)).into();
        let image = texel(Shape::Dim2D, Channel::F32);
        let dispatch = dispatch.draw(Drawing {
            source: Source::Triangles,
            middle: Vec::new(),
            fragment_module: words(&fs::read(bench.path(shader))?),
            fragment_entry: self.reflection.entry_points[0].name.clone(),
            vertices: 3,
            instances: 1,
            attributes: vec![Attribute { location: 0, channel: Channel::F32, values }],
            colours: vec![Colour { image, written: 0b1111, is_dual_source: false }],
            depth: texel(Shape::Dim2D, Channel::Depth),
        });
        Ok(self.device.run(&dispatch)?.pipeline_time)
    }
}

fn texel(shape: Shape, channel: Channel) -> Image {
    let channels = if channel == Channel::Depth { 1 } else { 4 };
    let layers = if shape == Shape::Cube { 6 } else { 1 };
    let words = vec![0; (channels * layers) as usize];
    Image { shape, format: Format { channel, channels }, side: 1, layers, levels: 1, words }
}

/// Its outputs all differ, and none is a constant that the driver could hand on.
fn vertex_shader(inputs: &[Varying]) -> Result<String> {
    let (mut outputs, mut stores) = (String::new(), String::new());
    for Varying { location: at, ty, .. } in inputs {
        let ty = match ty {
            DataType::Vector { scalar: ScalarType::Float(32), components, .. } => {
                format!("vec{components}")
            }
            DataType::Matrix { columns, rows, .. } => format!("mat{columns}x{rows}"),
            other => bail!("the benchmark cannot feed an input of the type {other}"),
        };
        let value = format!("sin(corner * {at}.5)");
        let value =
            if ty.starts_with("mat") { format!("outerProduct({value}, corner)") } else { value };
        outputs += &format!("layout(location = {at}) out {ty} to{at};\n");
        stores += &format!("to{at} = {ty}({value});\n");
    }
    Ok(format!(
        "#version 450\nlayout(location = 0) in vec4 corner;\n{outputs}
        void main() {{ gl_Position = corner;\n{stores} }}"
    ))
}
