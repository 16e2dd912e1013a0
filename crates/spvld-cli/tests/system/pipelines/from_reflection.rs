//! A host that knows its data only by name makes its layout and its vertex input from the
//! reflection, and draws.

use std::collections::BTreeMap;

use spvld::reflect::{self, DataType, DescriptorType, Reflection};
use spvld::spirv::ExecutionModel;
use spvld::{Input, Linked, Options, ScalarType};
use spvld_device::{
    Api, Attribute, Buffer, Channel, Colour, Dispatch, Drawing, Format, Handle, Image, Layout,
    LayoutBinding, PushRange, Sampler, Shape, Slot, Source,
};

use crate::support::{Scratch, Test, drivers};

pub fn tests() -> Vec<Test> {
    tests![draws_what_the_sources_compute: Glslang Lavapipe]
}

/// Both stages number their resources from 0, and the link decides where they end up.
const VERTEX: &str = "
    layout(location = 3) in vec2 corner;  layout(location = 1) in uvec3 counts;  layout(location = 6) in mat2 weights;
    layout(binding = 0) uniform Camera { float unused; mat3 view; } camera;
    layout(push_constant) uniform Object { layout(offset = 16) float lift; } object;
    layout(location = 0) flat out vec2 passed;";
const VERTEX_BODY: &str = "gl_Position = vec4(camera.view * vec3(corner, 1), 1);
    passed = vec2(counts.z + object.lift, weights[1].y);";
const FRAGMENT: &str = "
    struct Light { vec3 colour; float power; };
    layout(binding = 0) readonly buffer Lights { int count; Light lights[]; };
    layout(binding = 1) uniform sampler2D maps[2];
    layout(set = 2, binding = 0) uniform Material { float gains[3]; };
    layout(push_constant) uniform Paint { vec2 bias; } paint;
    layout(location = 0) flat in vec2 passed;  layout(location = 1) out vec4 colour;";
const FRAGMENT_BODY: &str = "colour = vec4(passed, lights[count].power * gains[2], texture(maps[1], vec2(0.5)).x + paint.bias.y);";

/// All that the host knows. A matrix is by columns, and a value that is not here is 0.
const VALUES: [(&str, f32); 8] = [
    ("camera.view.0.0", 4.0),
    ("camera.view.1.1", 4.0),
    ("camera.view.2.2", 0.5),
    ("object.lift", 0.25),
    ("Lights.count", 1.0),
    ("Lights.lights.1.power", 3.0),
    ("Material.gains.2", 5.0),
    ("paint.bias.1", 0.5),
];
const SIDE: u32 = 4;

fn attribute(name: &str, column: u32, vertex: usize) -> [f32; 4] {
    match (name, column) {
        // Only the camera makes this triangle cover the screen.
        ("corner", _) => {
            [[-0.25, -0.25, 9.0, 9.0], [0.75, -0.25, 9.0, 9.0], [-0.25, 0.75, 9.0, 9.0]][vertex]
        }
        ("counts", _) => [1.0, 2.0, 7.0, 0.0],
        ("weights", 1) => [0.0, 11.0, 0.0, 0.0],
        _ => [0.0; 4],
    }
}

fn draws_what_the_sources_compute() {
    let scratch = Scratch::new();
    scratch.stage_for("vulkan1.0", "a.vert", VERTEX, VERTEX_BODY);
    scratch.stage("a.frag", FRAGMENT, FRAGMENT_BODY);
    let inputs =
        ["a.frag.spv", "a.vert.spv"].map(|name| Input::new(name, scratch.read(name)).unwrap());
    let mut options = Options::default();
    (options.pipeline, options.assign_bindings) = (true, true);
    let whole = [spvld::link(&inputs, &options).unwrap()];
    (options.optimise, options.strip_debug) = (true, true);
    options.bindings.push(("maps".into(), 1, 4));
    for modules in [&whole[..], &spvld::split(&inputs, &options).unwrap()] {
        let reflection: Reflection =
            modules.iter().map(|module| module.reflect().unwrap()).collect();
        let output = drivers::run(Api::Vulkan, &dispatch(modules, &reflection));
        let pixel = [7.25_f32, 11.0, 15.0, 2.5].map(f32::to_bits);
        assert_eq!(output.attachments[1], pixel.repeat((SIDE * SIDE) as usize));
    }
}

fn encode(scalar: ScalarType, value: f32) -> u32 {
    if scalar == ScalarType::Float(32) { value.to_bits() } else { value as u32 }
}

/// Writes the known values inside `ty`, which is called `path` and starts at byte `at`.
fn fill(words: &mut Vec<u32>, path: &str, at: u32, ty: &DataType) {
    let mut part = |name: &dyn ToString, offset, ty| {
        fill(words, &format!("{path}.{}", name.to_string()), at + offset, ty)
    };
    match ty {
        DataType::Struct { members, .. } => {
            members
                .iter()
                .for_each(|own| part(own.name.as_ref().unwrap(), own.offset.unwrap(), &own.ty));
        }
        DataType::Array { element, length, stride, .. } => {
            let length = length.as_ref().map_or(2, |length| length.value as u32);
            (0..length).for_each(|index| part(&index, index * stride.unwrap(), element));
        }
        DataType::Vector { scalar, components, .. } => {
            let scalar = DataType::Scalar(*scalar);
            (0..*components)
                .for_each(|index| fill(words, &format!("{path}.{index}"), at + 4 * index, &scalar));
        }
        DataType::Matrix { scalar, columns, rows, stride, .. } => {
            for (column, row) in (0..columns * rows).map(|index| (index / rows, index % rows)) {
                let at = at + column * stride.unwrap() + 4 * row;
                fill(words, &format!("{path}.{column}.{row}"), at, &DataType::Scalar(*scalar));
            }
        }
        DataType::Scalar(scalar) => {
            let value =
                VALUES.iter().find(|(name, _)| *name == path).map_or(0.0, |(_, value)| *value);
            words.resize(words.len().max(at as usize / 4 + 1), 0);
            words[at as usize / 4] = encode(*scalar, value);
        }
        _ => panic!("{path} is {ty}"),
    }
}

fn image(channel: Channel, channels: u32, value: f32) -> Image {
    let words = vec![value.to_bits(); (SIDE * SIDE * channels) as usize];
    Image {
        shape: Shape::Dim2D,
        format: Format { channel, channels },
        side: SIDE,
        layers: 1,
        levels: 1,
        words,
    }
}

fn dispatch(modules: &[Linked], reflection: &Reflection) -> Dispatch {
    let [vertex, fragment] = &reflection.entry_points[..] else { panic!("{reflection:?}") };
    assert_eq!([vertex.model, fragment.model], [ExecutionModel::Vertex, ExecutionModel::Fragment]);
    let (mut dispatch, mut layout) =
        (Dispatch::new(modules[0].to_words(), &vertex.name), Layout::default());
    for own in &reflection.bindings {
        let (set, binding, count) =
            (own.set, own.binding.unwrap(), own.count.as_ref().unwrap().value as u32);
        let (descriptor_type, stage_flags) =
            (own.descriptor_type.to_vulkan().unwrap(), reflect::stage_flags(&own.stages));
        layout.bindings.push(LayoutBinding { set, binding, descriptor_type, count, stage_flags });
        let contents = || {
            let mut words = Vec::new();
            fill(&mut words, own.variables[0].name.as_ref().unwrap(), 0, &own.variables[0].ty);
            words
        };
        dispatch = match own.descriptor_type {
            DescriptorType::UniformBuffer => {
                dispatch.buffer(Buffer::uniform(set, binding, contents()))
            }
            DescriptorType::StorageBuffer => {
                dispatch.buffer(Buffer::storage(set, binding, contents()))
            }
            _ => (0..count).fold(dispatch, |dispatch, element| {
                let sampler = Sampler { is_linear: false, compares: false, mirrors_u: false };
                let texture = image(Channel::F32, 4, element as f32 + 1.0);
                dispatch.handle(Slot { set, binding, element }, Handle::Combined(texture, sampler))
            }),
        };
    }
    let mut pushed = Vec::new();
    for block in &reflection.push_constants {
        let (range, stage_flags) = (block.range().unwrap(), reflect::stage_flags(&block.stages));
        let (offset, size) = (range.start as u32, (range.end - range.start) as u32);
        layout.push_constants.push(PushRange { offset, size, stage_flags });
        fill(&mut pushed, block.name.as_ref().unwrap(), 0, &block.ty);
    }
    let (attributes, formats) = vertex_input(vertex);
    layout.formats = formats;
    let last = fragment.outputs.last().unwrap().location;
    let colour = |at| Colour {
        image: image(Channel::F32, 4, 0.0),
        written: if at == last { 0b1111 } else { 0 },
        is_dual_source: false,
    };
    dispatch.push_constants(pushed).layout(layout).draw(Drawing {
        source: Source::Triangles,
        middle: Vec::new(),
        fragment_module: modules[modules.len() - 1].to_words(),
        fragment_entry: fragment.name.clone(),
        vertices: 3,
        instances: 1,
        attributes,
        colours: (0..=last).map(colour).collect(),
        depth: image(Channel::Depth, 1, 0.0),
    })
}

fn vertex_input(vertex: &reflect::EntryPoint) -> (Vec<Attribute>, BTreeMap<u32, u32>) {
    let (mut attributes, mut formats) = (Vec::new(), BTreeMap::new());
    for input in &vertex.inputs {
        let format = input.format().unwrap();
        let scalar = if format.name.ends_with("SFLOAT") {
            ScalarType::Float(32)
        } else {
            ScalarType::Uint(32)
        };
        for (column, location) in
            (0..input.locations).map(|column| (column, input.location + column))
        {
            let value = |vertex| {
                attribute(input.name.as_ref().unwrap(), column, vertex)
                    .map(|own| encode(scalar, own))
            };
            attributes.push(Attribute {
                location,
                channel: Channel::U32,
                values: (0..3).map(value).collect(),
            });
            formats.insert(location, format.number);
        }
    }
    (attributes, formats)
}
