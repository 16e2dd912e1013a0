//! What a draw needs beyond what a compute dispatch does.

use serde::{Deserialize, Serialize};
use spvld::spirv::ExecutionModel;

use crate::{Channel, Image, Shape};

/// A list of primitives, drawn without culling. The depth test always passes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Drawing {
    /// What the dispatch's own entry point is, and what it is given.
    pub source: Source,
    /// The shaders between that and the fragment shader.
    pub middle: Vec<Shader>,
    /// The words of the fragment shader's module.
    pub fragment_module: Vec<u32>,
    /// The name of the fragment shader's entry point.
    pub fragment_entry: String,
    /// The number of vertices.
    pub vertices: u32,
    /// The number of instances.
    pub instances: u32,
    /// The vertex shader's inputs.
    pub attributes: Vec<Attribute>,
    /// The fragment shader's outputs, one for each location from 0.
    pub colours: Vec<Colour>,
    /// The depth attachment, whose side is that of every attachment.
    pub depth: Image,
}

/// Where the primitives come from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the first ones are Vulkan's topologies, for a vertex shader")]
pub enum Source {
    Points,
    Lines,
    LinesWithAdjacency,
    #[default]
    Triangles,
    TrianglesWithAdjacency,
    /// Of so many vertices.
    Patches(u32),
    /// A task shader, in the dispatch's work-groups.
    Tasks,
    /// Likewise a mesh shader.
    Meshes,
}

/// A stage that is neither the first nor the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "these are the specification's names")]
pub enum Stage {
    TessellationControl,
    TessellationEvaluation,
    Geometry,
    Mesh,
}

/// The shader of a [`Stage`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shader {
    /// Its stage.
    pub stage: Stage,
    /// The words of its module.
    pub module: Vec<u32>,
    /// The name of its entry point.
    pub entry: String,
}

/// One location of the vertex shader's inputs.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attribute {
    /// Its `Location`.
    pub location: u32,
    /// A 32-bit type.
    pub channel: Channel,
    /// Four components for each vertex.
    pub values: Vec<[u32; 4]>,
}

/// A colour attachment.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Colour {
    /// The attachment before the draw.
    pub image: Image,
    /// A bit for each component that the shader writes. The others are left as they are.
    pub written: u32,
    /// Whether the shader has a second output here, with `Index` 1. The attachment is then
    /// multiplied by the second, and the first is added.
    pub is_dual_source: bool,
}

impl Drawing {
    /// Each stage with its module and its entry point. Those of the first are given.
    pub(crate) fn shaders<'a>(
        &'a self,
        module: &'a [u32],
        entry: &'a str,
    ) -> impl Iterator<Item = (ExecutionModel, &'a [u32], &'a str)> {
        let first = match self.source {
            Source::Tasks => ExecutionModel::TaskEXT,
            Source::Meshes => ExecutionModel::MeshEXT,
            _ => ExecutionModel::Vertex,
        };
        let middle = self.middle.iter().map(|Shader { stage, module, entry }| {
            let model = match stage {
                Stage::TessellationControl => ExecutionModel::TessellationControl,
                Stage::TessellationEvaluation => ExecutionModel::TessellationEvaluation,
                Stage::Geometry => ExecutionModel::Geometry,
                Stage::Mesh => ExecutionModel::MeshEXT,
            };
            (model, &module[..], &entry[..])
        });
        let last = (ExecutionModel::Fragment, &self.fragment_module[..], &self.fragment_entry[..]);
        [(first, module, entry)].into_iter().chain(middle).chain([last])
    }

    fn has_pipeline(&self) -> bool {
        use Stage::{
            Geometry, Mesh, TessellationControl as Control, TessellationEvaluation as Evaluation,
        };
        let middle: Vec<Stage> = self.middle.iter().map(|shader| shader.stage).collect();
        match self.source {
            Source::Tasks => middle == [Mesh],
            Source::Meshes => middle.is_empty(),
            Source::Patches(1..=32) => {
                matches!(middle[..], [Control, Evaluation] | [Control, Evaluation, Geometry])
            }
            Source::Patches(_) => false,
            _ => matches!(middle[..], [] | [Geometry]),
        }
    }

    /// The colour attachments, and then the depth attachment.
    pub(crate) fn attachments(&self) -> impl Iterator<Item = &Image> {
        self.colours.iter().map(|colour| &colour.image).chain([&self.depth])
    }

    pub(crate) fn check<'a>(
        &'a self,
        input_attachments: impl Iterator<Item = &'a Image>,
    ) -> Result<(), &'static str> {
        let fits = |image: &Image| {
            (image.shape, image.side, image.levels) == (Shape::Dim2D, self.depth.side, 1)
        };
        let is_depth = |image: &Image| image.format.channel == Channel::Depth;
        let is_whole = |attribute: &Attribute| {
            attribute.values.len() == self.vertices as usize && attribute.channel.bytes() == 4
        };
        if self.vertices == 0 || self.instances == 0 {
            Err("there are no vertices or no instances, so nothing would run")
        } else if !self.has_pipeline() {
            Err("the stages make no pipeline for this source of primitives")
        } else if !self.attributes.iter().all(is_whole) {
            Err("an attribute needs four 32-bit components for each vertex")
        } else if !self.attachments().chain(input_attachments).all(fits) {
            Err("attachments must be 2D images of one level and one size")
        } else if self.attachments().position(is_depth) != Some(self.colours.len()) {
            Err("the depth attachment, and no colour attachment, must have a depth format")
        } else {
            self.attachments().try_for_each(Image::check)
        }
    }
}
