//! What a shader reads and writes. An `Err` says what cannot be given data.

use std::collections::BTreeMap;
use std::path::Path;

use spvld_device::{Channel, Format, Handle, Image, Sampler, Shape, Slot, Source};

use super::Constants;
use super::values::{Leaf, Scalar};
use crate::support::listing::{Listing, Target};
use crate::support::spirv;

/// Of attachments and storage images.
pub const SIDE: u32 = 32;
const RUNTIME_ARRAY_BYTES: usize = 1 << 13;
const RUNTIME_DESCRIPTORS: usize = 8;
/// Stands in for a length that an `OpSpecConstantOp` computes.
const GUESSED_LENGTH: usize = 64;

/// In the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    Vertex,
    TessellationControl,
    TessellationEvaluation,
    Geometry,
    Task,
    Mesh,
    Fragment,
    Compute,
}

/// Of one entry point.
#[derive(Clone)]
pub struct Interface {
    pub words: Vec<u32>,
    pub entry: String,
    pub stage: Stage,
    pub resources: Vec<(Slot, Resource)>,
    pub push_constants: Vec<Leaf>,
    pub inputs: Locations,
    pub outputs: Locations,
    pub writes_depth: bool,
    /// The primitives that a tessellation or geometry shader takes.
    pub takes: Option<Source>,
}

#[derive(Clone)]
pub enum Resource {
    Buffer {
        is_storage: bool,
        leaves: Vec<Leaf>,
    },
    /// Its image has no contents yet.
    Handle(Handle),
}

pub type Locations = BTreeMap<u32, Location>;

#[derive(Clone, Copy)]
pub struct Location {
    pub channel: Channel,
    /// A bit for each component.
    pub mask: u32,
    pub is_dual_source: bool,
}

impl Interface {
    /// Of the module's first entry point that can be run alone.
    pub fn read(module: &Path, constants: &Constants) -> Result<Self, String> {
        let text = spirv::disassemble(module);
        let listing = &Listing::new(&text);
        let runs_alone =
            |own: &EntryPoint| matches!(own.0, Stage::Vertex | Stage::Fragment | Stage::Compute);
        let entry = listing.lines.iter().filter_map(|line| entry_point(line)).find(runs_alone);
        let entry = entry.ok_or("there is no vertex, fragment or compute entry point")?;
        Self::of(module, Reader { listing, constants }, entry, [true; 2])
    }

    /// What passes from one stage to the next needs no data, and is left out.
    pub fn read_pipeline(modules: &[&Path], constants: &Constants) -> Result<Vec<Self>, String> {
        let mut stages = Vec::new();
        for module in modules {
            let text = spirv::disassemble(module);
            let listing = &Listing::new(&text);
            for entry in listing.lines.iter().filter_map(|line| entry_point(line)) {
                let sides = [Stage::Vertex, Stage::Fragment].map(|stage| entry.0 == stage);
                stages.push(Self::of(module, Reader { listing, constants }, entry, sides)?);
            }
        }
        stages.sort_by_key(|own| own.stage);
        match stages.last() {
            Some(last) if last.stage == Stage::Fragment => Ok(stages),
            _ => Err("there is no fragment shader".into()),
        }
    }

    fn of<'a>(
        module: &Path,
        reader: Reader<'a>,
        (stage, function, entry, listed): EntryPoint<'a>,
        [with_inputs, with_outputs]: [bool; 2],
    ) -> Result<Self, String> {
        let listing = reader.listing;
        let mut interface = Interface {
            words: spirv::words(module),
            entry: entry.trim_matches('"').to_owned(),
            stage,
            resources: Vec::new(),
            push_constants: Vec::new(),
            inputs: Locations::new(),
            outputs: Locations::new(),
            writes_depth: listing.lines.contains(&vec![
                "OpExecutionMode",
                function,
                "DepthReplacing",
            ]),
            takes: listing.lines.iter().find_map(|line| primitives(line, stage, function)),
        };
        let compared = listing.compared_ids();
        for line in &listing.lines {
            let [id, "=", "OpVariable", pointer, class, ..] = line[..] else { continue };
            let (ty, target) = (listing.definition(pointer)[2], (id, None));
            match class {
                "Input" if with_inputs && listed.contains(&id) => {
                    reader.place(ty, target, &mut 0, &mut interface.inputs)?;
                }
                "Output" if with_outputs && listed.contains(&id) => {
                    reader.place(ty, target, &mut 0, &mut interface.outputs)?;
                }
                "PushConstant" => interface.push_constants.extend(reader.leaves(ty, target)?),
                "Uniform" | "StorageBuffer" | "UniformConstant" => {
                    let compares = compared.contains(id);
                    interface.resources.extend(reader.descriptors(id, ty, class, compares)?);
                }
                _ => {}
            }
        }
        Ok(interface)
    }
}

/// The stage, the function, the name and the interface.
type EntryPoint<'a> = (Stage, &'a str, &'a str, &'a [&'a str]);

fn entry_point<'a>(line: &'a [&'a str]) -> Option<EntryPoint<'a>> {
    let ["OpEntryPoint", model, function, name, listed @ ..] = line else { return None };
    let stage = match *model {
        "Vertex" => Stage::Vertex,
        "TessellationControl" => Stage::TessellationControl,
        "TessellationEvaluation" => Stage::TessellationEvaluation,
        "Geometry" => Stage::Geometry,
        "TaskEXT" => Stage::Task,
        "MeshEXT" => Stage::Mesh,
        "Fragment" => Stage::Fragment,
        "GLCompute" => Stage::Compute,
        _ => return None,
    };
    Some((stage, function, name, listed))
}

/// A patch is given as many vertices as it gives.
fn primitives(line: &[&str], stage: Stage, function: &str) -> Option<Source> {
    let ["OpExecutionMode", own, mode @ ..] = line else { return None };
    Some(match (stage, mode) {
        _ if *own != function => return None,
        (
            Stage::TessellationControl | Stage::TessellationEvaluation,
            ["OutputVertices", vertices],
        ) => Source::Patches(count(vertices) as u32),
        (Stage::Geometry, ["InputPoints"]) => Source::Points,
        (Stage::Geometry, ["InputLines"]) => Source::Lines,
        (Stage::Geometry, ["InputLinesAdjacency"]) => Source::LinesWithAdjacency,
        (Stage::Geometry, ["InputTrianglesAdjacency"]) => Source::TrianglesWithAdjacency,
        _ => return None,
    })
}

struct Reader<'a> {
    listing: &'a Listing<'a>,
    constants: &'a Constants,
}

fn count(literal: &str) -> usize {
    literal.parse().expect("a count is a number")
}

impl<'a> Reader<'a> {
    fn length(&self, constant: &'a str) -> usize {
        let id = self.listing.number((constant, None), "SpecId");
        match (id.and_then(|id| self.constants.get(&id)), self.listing.definition(constant)) {
            (Some(&value), _) => value as usize,
            (None, ["OpConstant" | "OpSpecConstant", _, value]) => count(value),
            _ => GUESSED_LENGTH,
        }
    }

    fn scalar(&self, ty: &str) -> Result<Scalar, String> {
        match self.listing.definition(ty) {
            ["OpTypeInt", bits, _] => Ok(Scalar::Integer { bytes: count(bits) / 8 }),
            ["OpTypeFloat", bits] => Ok(Scalar::Float { bytes: count(bits) / 8 }),
            other => Err(format!("there is no data for a buffer's {}", other[0])),
        }
    }

    fn channel(&self, ty: &str) -> Result<Channel, String> {
        match self.listing.definition(ty) {
            ["OpTypeFloat", "32"] => Ok(Channel::F32),
            ["OpTypeInt", "32", "1"] => Ok(Channel::I32),
            ["OpTypeInt", "32", "0"] => Ok(Channel::U32),
            _ => Err("an input, an output or a texel is not of 32-bit components".into()),
        }
    }

    /// The component type and count of a vector or a scalar.
    fn components(&self, ty: &'a str) -> (&'a str, usize) {
        match *self.listing.definition(ty) {
            ["OpTypeVector", component, length] => (component, count(length)),
            _ => (ty, 1),
        }
    }

    /// The scalars of a type with explicit layout. `member` has the decorations of any matrix.
    fn leaves(&self, ty: &'a str, member: Target<'a>) -> Result<Vec<Leaf>, String> {
        let number = |target, decoration| match self.listing.number(target, decoration) {
            Some(number) => Ok(number as usize),
            None => Err(format!("a buffer's type lacks {decoration}")),
        };
        let mut leaves = Vec::new();
        let mut add = |part: &[Leaf], offset| {
            leaves.extend(part.iter().map(|leaf| Leaf { offset: leaf.offset + offset, ..*leaf }));
        };
        match *self.listing.definition(ty) {
            ["OpTypeStruct", ref members @ ..] => {
                for (index, member_type) in members.iter().enumerate() {
                    let member = (ty, Some(index));
                    add(&self.leaves(member_type, member)?, number(member, "Offset")?);
                }
            }
            ["OpTypeArray" | "OpTypeRuntimeArray", element, ref length @ ..] => {
                let (stride, one) =
                    (number((ty, None), "ArrayStride")?, self.leaves(element, member)?);
                let length = length.first().map(|length| self.length(length));
                let length = length.unwrap_or((RUNTIME_ARRAY_BYTES / stride).max(4));
                (0..length).for_each(|index| add(&one, index * stride));
            }
            ["OpTypeMatrix", column, columns] => {
                let (component, rows) = self.components(column);
                let (scalar, stride) = (self.scalar(component)?, number(member, "MatrixStride")?);
                let (across, down) = match self.listing.has(member, "RowMajor") {
                    true => (scalar.bytes(), stride),
                    false => (stride, scalar.bytes()),
                };
                for (column, row) in (0..count(columns) * rows).map(|at| (at / rows, at % rows)) {
                    let identity = Some(f64::from(column == row));
                    add(&[Leaf { offset: 0, scalar, identity }], column * across + row * down);
                }
            }
            _ => {
                let (component, length) = self.components(ty);
                let one = Leaf { offset: 0, scalar: self.scalar(component)?, identity: None };
                (0..length).for_each(|index| add(&[one], index * one.end()));
            }
        }
        Ok(leaves)
    }

    /// Adds the locations of a variable or a member, and moves `next` past them.
    fn place(
        &self,
        ty: &'a str,
        target: Target<'a>,
        next: &mut u32,
        locations: &mut Locations,
    ) -> Result<(), String> {
        if self.listing.has(target, "BuiltIn") {
            return Ok(());
        }
        *next = self.listing.number(target, "Location").unwrap_or(*next);
        self.place_parts(ty, target, next, locations)
    }

    fn place_parts(
        &self,
        ty: &'a str,
        target: Target<'a>,
        next: &mut u32,
        locations: &mut Locations,
    ) -> Result<(), String> {
        let mut repeat = |part, times: usize| {
            (0..times).try_for_each(|_| self.place_parts(part, target, next, locations))
        };
        match *self.listing.definition(ty) {
            ["OpTypeArray", element, length] => repeat(element, self.length(length)),
            ["OpTypeMatrix", column, columns] => repeat(column, count(columns)),
            ["OpTypeStruct", ref members @ ..] => {
                (members.iter().enumerate()).try_for_each(|(index, member)| {
                    self.place(member, (ty, Some(index)), next, locations)
                })
            }
            _ => {
                let (component, length) = self.components(ty);
                let empty =
                    Location { channel: self.channel(component)?, mask: 0, is_dual_source: false };
                let location = locations.entry(*next).or_insert(empty);
                let first = self.listing.number(target, "Component").unwrap_or(0);
                location.mask |= ((1 << length) - 1) << first;
                location.is_dual_source |= self.listing.number(target, "Index") == Some(1);
                *next += 1;
                Ok(())
            }
        }
    }

    fn descriptors(
        &self,
        variable: &'a str,
        mut ty: &'a str,
        class: &str,
        compares: bool,
    ) -> Result<Vec<(Slot, Resource)>, String> {
        let mut elements = 1;
        while let ["OpTypeArray" | "OpTypeRuntimeArray", element, ref length @ ..] =
            *self.listing.definition(ty)
        {
            // Generated indices go up to 3.
            elements *=
                length.first().map_or(RUNTIME_DESCRIPTORS, |length| self.length(length).max(4));
            ty = element;
        }
        let number = |decoration| self.listing.number((variable, None), decoration);
        let set = number("DescriptorSet").unwrap_or(0);
        let binding = number("Binding").ok_or("a resource has no binding")?;
        let resource = |element| {
            // Neighbours differ, so that taking the wrong sampler shows.
            let sampler =
                Sampler { is_linear: true, compares, mirrors_u: (binding + element) % 2 == 1 };
            let resource = match *self.listing.definition(ty) {
                ["OpTypeStruct", ..] => Resource::Buffer {
                    is_storage: class == "StorageBuffer"
                        || self.listing.has((ty, None), "BufferBlock"),
                    leaves: self.leaves(ty, (variable, None))?,
                },
                ["OpTypeSampler"] => Resource::Handle(Handle::Sampler(sampler)),
                ["OpTypeSampledImage", image] => {
                    Resource::Handle(combine(self.image(image, compares)?, sampler))
                }
                ["OpTypeImage", _, "SubpassData", ..] => {
                    let index = number("InputAttachmentIndex").unwrap_or(0) + element;
                    Resource::Handle(Handle::InputAttachment(self.image(ty, false)?, index))
                }
                ["OpTypeImage", _, _, _, _, _, "2", ..] => {
                    Resource::Handle(Handle::Storage(self.image(ty, false)?))
                }
                ["OpTypeImage", ..] => Resource::Handle(Handle::Sampled(self.image(ty, compares)?)),
                ref other => {
                    return Err(format!("there is no data for a descriptor of {}", other[0]));
                }
            };
            Ok((Slot { set, binding, element }, resource))
        };
        (0..elements as u32).map(resource).collect()
    }

    fn image(&self, ty: &str, compares: bool) -> Result<Image, String> {
        let [_, texel, dim, _, arrayed, multisampled, sampled, format, ..] =
            *self.listing.definition(ty)
        else {
            unreachable!("an image type has seven operands")
        };
        let (shape, layers) = match (dim, arrayed, multisampled) {
            ("1D", "0", "0") => (Shape::Dim1D, 1),
            ("1D", "1", "0") => (Shape::Dim1DArray, 4),
            ("2D" | "SubpassData", "0", "0") => (Shape::Dim2D, 1),
            ("2D", "1", "0") => (Shape::Dim2DArray, 4),
            ("2D", "0", "1") => (Shape::Multisampled, 1),
            ("3D", ..) => (Shape::Dim3D, 1),
            ("Cube", "0", _) => (Shape::Cube, 6),
            ("Cube", "1", _) => (Shape::CubeArray, 24),
            ("Buffer", ..) => (Shape::TexelBuffer, 1),
            _ => return Err(format!("there is no data for this kind of {dim} image")),
        };
        let (channel, channels) = match format {
            _ if compares => (Channel::Depth, 1),
            "Unknown" | "Rgba32f" | "Rgba32i" | "Rgba32ui" => (self.channel(texel)?, 4),
            "Rg32f" | "Rg32i" | "Rg32ui" => (self.channel(texel)?, 2),
            "R32f" | "R32i" | "R32ui" => (self.channel(texel)?, 1),
            "Rgba16f" => (Channel::F16, 4),
            "Rg16f" => (Channel::F16, 2),
            "R16f" => (Channel::F16, 1),
            "Rgba8" if sampled == "2" => (Channel::Unorm8, 4),
            "Rg8" if sampled == "2" => (Channel::Unorm8, 2),
            "R8" if sampled == "2" => (Channel::Unorm8, 1),
            _ if sampled != "2" => (self.channel(texel)?, 4),
            _ => return Err(format!("there is no data for a storage image of {format}")),
        };
        // What is addressed by the pixel is as large as the screen. Textures are small, with levels.
        let (side, levels) = match shape {
            Shape::Multisampled | Shape::TexelBuffer => (SIDE, 1),
            _ if sampled != "2" => (8, 3),
            Shape::Dim1D | Shape::Dim2D => (SIDE, 1),
            _ => (8, 1),
        };
        Ok(Image {
            shape,
            format: Format { channel, channels },
            side,
            layers,
            levels,
            words: Vec::new(),
        })
    }
}

pub fn combine(image: Image, sampler: Sampler) -> Handle {
    let is_linear = !matches!(image.format.channel, Channel::I32 | Channel::U32);
    Handle::Combined(image, Sampler { is_linear, ..sampler })
}
