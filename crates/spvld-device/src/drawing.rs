//! What a draw needs beyond what a compute dispatch does.

use serde::{Deserialize, Serialize};

use crate::{Channel, Image, Shape};

/// A list of triangles, drawn without culling. The depth test always passes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Drawing {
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
