//! Spells the opaque types: images, samplers and acceleration structures.

use spvld_grammar::{
    Op,
    enums::{Dim, ImageFormat},
    view,
};

use super::{
    types::Spelling,
    writer::{Reason, Writer},
};
use crate::graph::{Graph, NodeId, Type};

/// An image's `Sampled` operand, if it is read and written without a sampler.
const FOR_STORAGE: u32 = 2;
/// An image's `Depth` operand, if it is compared with a reference.
const FOR_COMPARISON: u32 = 1;

pub(super) fn is_opaque(graph: &Graph, ty: NodeId) -> bool {
    let ty = graph.element_type(ty);
    image(graph, ty).is_some()
        || matches!(graph.op(ty), Op::TypeSampler | Op::TypeAccelerationStructureKHR)
}

/// The image type that `ty` is, with or without a sampler.
pub(super) fn image(graph: &Graph, ty: NodeId) -> Option<view::TypeImage<'_>> {
    let inner = if let Type::SampledImage { image } = graph.ty(ty) { image } else { ty };
    view::TypeImage::of(graph.first(inner))
}

pub(super) fn is_storage(image: view::TypeImage<'_>) -> bool {
    image.sampled == FOR_STORAGE && image.dim != Dim::SubpassData
}

pub(super) fn is_compared(image: view::TypeImage<'_>) -> bool {
    image.depth == FOR_COMPARISON
}

impl Writer<'_> {
    /// An opaque type, or an array of one. In HLSL, a combined sampler is spelled as its texture.
    pub fn spell_opaque(&mut self, ty: NodeId) -> Result<Spelling, Reason> {
        let graph = self.graph;
        let element = graph.array_element(ty).unwrap_or(ty);
        let base = match (image(graph, element), graph.op(element), self.is_glsl()) {
            (Some(own), op, true) => self.glsl_image(own, op == Op::TypeSampledImage),
            (Some(own), _, false) => self.hlsl_image(own),
            (_, Op::TypeSampler, true) => Some("sampler".into()),
            (_, Op::TypeSampler, false) => Some("SamplerState".into()),
            (_, Op::TypeAccelerationStructureKHR, true) => {
                self.extensions.insert("GL_EXT_ray_query");
                Some("accelerationStructureEXT".into())
            }
            (_, Op::TypeAccelerationStructureKHR, false) => {
                Some("RaytracingAccelerationStructure".into())
            }
            _ => None,
        };
        let base =
            Spelling::of(base.ok_or_else(|| self.lacks(format!("type {}", graph.type_text(ty))))?);
        match graph.ty(ty) {
            Type::Array { length, .. } => self.array_of(base, length),
            _ => Ok(base),
        }
    }

    fn glsl_image(&self, image: view::TypeImage<'_>, has_sampler: bool) -> Option<String> {
        let (prefix, _) = self.texel(image)?;
        let samples = if image.multisampled != 0 { "MS" } else { "" };
        let kind = match () {
            () if image.dim == Dim::SubpassData => {
                return Some(format!("{prefix}subpassInput{samples}"));
            }
            () if has_sampler => "sampler",
            () if is_storage(image) => "image",
            () => "texture",
        };
        let array = if image.arrayed != 0 { "Array" } else { "" };
        let shadow = if has_sampler && is_compared(image) { "Shadow" } else { "" };
        Some(format!("{prefix}{kind}{}{samples}{array}{shadow}", shape(image)?))
    }

    fn hlsl_image(&self, image: view::TypeImage<'_>) -> Option<String> {
        let (_, scalar) = self.texel(image)?;
        let samples = if image.multisampled != 0 { "MS" } else { "" };
        let access = if is_storage(image) { "RW" } else { "" };
        let array = if image.arrayed != 0 { "Array" } else { "" };
        let kind = match image.dim {
            Dim::SubpassData => format!("SubpassInput{samples}"),
            Dim::Buffer => format!("{access}Buffer"),
            _ if is_storage(image) && (image.dim == Dim::Cube || image.multisampled != 0) => {
                return None;
            }
            _ => format!("{access}Texture{}{samples}{array}", shape(image)?),
        };
        // HLSL's atomics need a texel of one component.
        let is_scalar =
            matches!(image.format, ImageFormat::R32f | ImageFormat::R32i | ImageFormat::R32ui);
        Some(format!("{kind}<{scalar}{}>", if is_scalar { "" } else { "4" }))
    }

    /// GLSL's prefix and HLSL's scalar for what the image holds.
    fn texel(&self, image: view::TypeImage<'_>) -> Option<(&'static str, &'static str)> {
        match self.graph.ty(self.graph.resolve(image.texel)) {
            Type::Float { width: 32, .. } => Some(("", "float")),
            Type::Int { width: 32, is_signed: true } => Some(("i", "int")),
            Type::Int { width: 32, is_signed: false } => Some(("u", "uint")),
            _ => None,
        }
    }

    /// The format as the language's qualifier or attribute names it.
    pub fn format_name(&self, format: ImageFormat) -> String {
        match (format, self.is_glsl()) {
            (ImageFormat::R11fG11fB10f, true) => "r11f_g11f_b10f".into(),
            (ImageFormat::R11fG11fB10f, false) => "r11g11b10f".into(),
            (_, true) => format
                .to_string()
                .to_lowercase()
                .replace("snorm", "_snorm")
                .replace("10a2", "10_a2"),
            (_, false) => format.to_string().to_lowercase(),
        }
    }
}

fn shape(image: view::TypeImage<'_>) -> Option<String> {
    let name = image.dim.to_string();
    ["1D", "2D", "3D", "Cube", "Buffer"].contains(&&*name).then_some(name)
}
