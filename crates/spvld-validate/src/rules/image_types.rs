//! The types of images.

use spvld_grammar::{
    Op, Version,
    enums::{AccessQualifier, Capability as C, Dim, ImageFormat as Format},
};

use crate::{
    error::Verdict,
    module::{Module, types::*},
    walk::Site,
};

/// The operands of an `OpTypeImage`.
#[derive(Clone, Copy)]
pub(super) struct Image<'a> {
    pub texel: &'a Type,
    pub dim: Dim,
    pub depth: u32,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
    /// 1 for an image that is sampled, 2 for a storage image, and 0 if that is not known.
    pub sampled: u32,
    pub format: Format,
    pub access: Option<AccessQualifier>,
}

impl<'a> Image<'a> {
    /// That of an image type, or of a sampled one.
    pub fn of(module: &'a Module<'a>, ty: &Type) -> Self {
        let inst =
            module.inst_at(if ty.op == Op::TypeSampledImage { module.inner(ty).at } else { ty.at });
        Self {
            texel: module.ty(inst.word(2)),
            dim: Dim(inst.word(3)),
            depth: inst.word(4),
            is_arrayed: inst.word(5) != 0,
            is_multisampled: inst.word(6) != 0,
            sampled: inst.word(7),
            format: Format(inst.word(8)),
            access: inst.words.get(9).map(|&word| AccessQualifier(word)),
        }
    }

    /// The coordinates within one layer.
    pub fn axes(self) -> u32 {
        match self.dim {
            Dim::Dim1D | Dim::Buffer => 1,
            Dim::Dim3D | Dim::Cube => 3,
            _ => 2,
        }
    }

    pub fn has_levels(self) -> bool {
        matches!(self.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Cube)
            && !self.is_multisampled
    }

    /// The scalars that its format converts to, if it has one.
    pub fn format_traits(self) -> Option<Traits> {
        Some(match self.format {
            Format::R64ui => UINT | W64,
            Format::R64i => SINT | W64,
            format if (Format::Rgba32f..=Format::R8Snorm).contains(&format) => FLOAT | W32,
            format if (Format::Rgba32i..=Format::R8i).contains(&format) => SINT | W32,
            format if (Format::Rgba32ui..=Format::R8ui).contains(&format) => UINT | W32,
            _ => return None,
        })
    }
}

pub(super) fn image(site: &Site<'_>, ty: &Type) -> Verdict {
    let image = Image::of(site.module, ty);
    let (texel, dim) = (image.texel, image.dim);
    ensure!(
        texel.is(VOID | NUMBER | SCALAR),
        "image-type",
        "the sampled type must be void or a number"
    );
    let is_in_range =
        image.depth <= 2 && site.word(5) <= 1 && site.word(6) <= 1 && image.sampled <= 2;
    ensure!(
        is_in_range,
        "image-type",
        "Depth and Sampled must be at most 2, and Arrayed and MS at most 1"
    );
    if texel.is(INT | W64) {
        site.needs(&[C::Int64ImageEXT], "an image of 64-bit integers")?;
    }
    if matches!(dim, Dim::SubpassData | Dim::TileImageDataEXT) {
        ensure!(
            image.sampled == 2 && image.format == Format::Unknown,
            "image-type" / 6214,
            "an image of {dim} must have Sampled 2 and an unknown format"
        );
        let is_plain = !texel.is(VOID) && image.depth == 0 && !image.is_arrayed;
        ensure!(
            dim == Dim::SubpassData || is_plain,
            "image-type",
            "an image of {dim} must have a sampled type, and neither depth nor layers"
        );
    } else if image.is_multisampled && image.sampled == 2 {
        site.needs(&[C::StorageImageMultisample], "a multisampled storage image")?;
    }
    if site.options.environment.is_opencl() {
        let is_plain = texel.is(VOID)
            && !image.is_multisampled
            && image.sampled == 0
            && image.access.is_some();
        ensure!(
            is_plain,
            "image-type",
            "an image of OpenCL must have a void sampled type, MS 0, Sampled 0 and an access qualifier"
        );
        ensure!(
            !image.is_arrayed || matches!(dim, Dim::Dim1D | Dim::Dim2D),
            "image-type",
            "only a 1D or 2D image may have layers"
        );
    }
    if site.is_vulkan { in_vulkan(site, image) } else { Ok(()) }
}

fn in_vulkan(site: &Site<'_>, image: Image<'_>) -> Verdict {
    let texel = image.texel;
    let is_half = texel.is(FLOAT | W16) && site.has(C::Float16ImageAMD);
    ensure!(
        texel.is(INT | FLOAT | W32) || texel.is(INT | W64) || is_half,
        "image-type" / 4656,
        "the sampled type must be a 32-bit number or a 64-bit integer"
    );
    ensure!(image.sampled != 0, "image-type" / 4657, "Sampled must be 1 or 2");
    ensure!(image.dim != Dim::Rect, "image-type" / 9638, "Vulkan has no image of Rect");
    ensure!(
        !(image.dim == Dim::SubpassData && image.is_arrayed),
        "image-type" / 6214,
        "an image of SubpassData must have no layers"
    );
    if let Some(traits) = image.format_traits() {
        let either_sign = if traits & INT != 0 { INT } else { 0 };
        ensure!(
            texel.is(traits | either_sign) || is_half,
            "image-format" / 4965,
            "the format {} does not convert to the sampled type {texel}",
            image.format
        );
    }
    Ok(())
}

pub(super) fn sampled_image(site: &Site<'_>, ty: &Type) -> Verdict {
    ensure!(site.inner(ty).is(IMAGE), "type-part", "{} must be an image type", site.name(2));
    let image = Image::of(site.module, ty);
    ensure!(image.sampled != 2, "image-type" / 6671, "a storage image cannot be sampled");
    ensure!(
        image.dim != Dim::Buffer || site.version < Version::V1_6,
        "image-type",
        "from SPIR-V 1.6, an image of Buffer cannot be sampled"
    );
    Ok(())
}
