//! Images and samplers, which Vulkan shaders reach through descriptors.

use serde::{Deserialize, Serialize};

/// An image with its initial contents. It is as high and as deep as it is wide.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Image {
    /// How a shader addresses it.
    pub shape: Shape,
    /// What a texel is.
    pub format: Format,
    /// The width of the first level, in texels.
    pub side: u32,
    /// The number of array layers. A cube takes six.
    pub layers: u32,
    /// The number of mip levels.
    pub levels: u32,
    /// The texels without padding: level by level, and in each level layer by layer.
    pub words: Vec<u32>,
}

/// The type of an image in a shader, but for its texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "these are the specification's names")]
pub enum Shape {
    Dim1D,
    Dim1DArray,
    Dim2D,
    Dim2DArray,
    Dim3D,
    Cube,
    CubeArray,
    /// Nothing can be copied to such an image, so all its samples get the first texel, which must
    /// have 32-bit channels.
    Multisampled,
    TexelBuffer,
}

/// The layout of a texel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Format {
    /// The type of every channel.
    pub channel: Channel,
    /// 1, 2 or 4.
    pub channels: u32,
}

/// The type of one channel of a texel, or of one component of a vertex attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Channel {
    F32,
    I32,
    U32,
    F16,
    Unorm8,
    /// A 32-bit float that samplers can compare with.
    Depth,
}

/// A sampler. It mirrors on one of the first two axes and repeats on the other.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sampler {
    /// Whether it interpolates, which images of integers do not allow.
    pub is_linear: bool,
    /// Whether it tests that a reference is less than the texel.
    pub compares: bool,
    /// Whether the mirrored axis is the first.
    pub mirrors_u: bool,
}

/// What a descriptor holds, unless it is a buffer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Handle {
    /// A sampler alone.
    Sampler(Sampler),
    /// An image to sample or to fetch from.
    Sampled(Image),
    /// A combined image sampler.
    Combined(Image, Sampler),
    /// An image to read and write.
    Storage(Image),
    /// A fragment shader's input attachment, with its `InputAttachmentIndex`.
    InputAttachment(Image, u32),
}

impl Handle {
    /// The image, unless this is a sampler alone.
    pub fn image(&self) -> Option<&Image> {
        match self {
            Handle::Sampler(_) => None,
            Handle::Sampled(image)
            | Handle::Combined(image, _)
            | Handle::Storage(image)
            | Handle::InputAttachment(image, _) => Some(image),
        }
    }
}

impl Channel {
    /// The size of one.
    pub fn bytes(self) -> usize {
        match self {
            Channel::Unorm8 => 1,
            Channel::F16 => 2,
            Channel::F32 | Channel::I32 | Channel::U32 | Channel::Depth => 4,
        }
    }
}

impl Image {
    /// The length that `words` must have.
    pub fn word_count(&self) -> usize {
        (0..self.levels).map(|level| self.level_bytes(level)).sum::<usize>().div_ceil(4)
    }

    pub(crate) fn extent(&self, level: u32) -> [u32; 3] {
        let side = self.side.checked_shr(level).unwrap_or(0);
        match self.shape {
            Shape::Dim1D | Shape::Dim1DArray | Shape::TexelBuffer => [side, 1, 1],
            Shape::Dim3D => [side; 3],
            _ => [side, side, 1],
        }
    }

    pub(crate) fn level_bytes(&self, level: u32) -> usize {
        let counts = self.extent(level).into_iter().chain([self.layers, self.format.channels]);
        counts.fold(self.format.channel.bytes(), |size, count| size.saturating_mul(count as usize))
    }

    pub(crate) fn check(&self) -> Result<(), &'static str> {
        let layers_fit = match self.shape {
            Shape::Dim1DArray | Shape::Dim2DArray => true,
            Shape::Cube => self.layers == 6,
            Shape::CubeArray => self.layers.is_multiple_of(6),
            _ => self.layers == 1,
        };
        let is_flat = matches!(self.shape, Shape::Multisampled | Shape::TexelBuffer);
        if self.levels == 0 || self.level_bytes(self.levels - 1) == 0 {
            Err("an image has a level without texels")
        } else if !layers_fit || is_flat && self.levels > 1 {
            Err("an image has more or fewer layers or levels than its shape allows")
        } else if self.words.len() != self.word_count() {
            Err("an image's contents have the wrong size")
        } else {
            Ok(())
        }
    }
}
