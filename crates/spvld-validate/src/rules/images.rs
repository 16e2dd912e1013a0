//! The instructions that sample, read, write and ask about images.

use spvld_grammar::{
    Op,
    enums::{Capability as C, Dim, ImageFormat as Format, StorageClass},
};

use super::{image_operands, image_processing, image_types::Image, pointers, stages};
use crate::{
    error::Verdict,
    module::{Def, types::*},
    sets::{classes, stage},
    walk::Site,
};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Action {
    SampleImplicit,
    SampleExplicit,
    Fetch,
    Gather,
    Read,
    Write,
}

/// What an opcode that reaches texels does.
#[derive(Clone, Copy)]
pub(super) struct Access {
    pub action: Action,
    is_projective: bool,
    compares_depth: bool,
    is_sparse: bool,
}

impl Access {
    fn of(op: Op) -> Self {
        // The sparse opcodes are in the order of the others.
        let dense = match op {
            Op::ImageSparseRead => Op::ImageRead,
            Op(sparse @ 305..) => {
                Op(sparse - Op::ImageSparseSampleImplicitLod.0 + Op::ImageSampleImplicitLod.0)
            }
            _ => op,
        };
        // So are the eight that sample: one bit each says explicit, comparing and projective.
        let bits = if dense < Op::ImageFetch { dense.0 - Op::ImageSampleImplicitLod.0 } else { 0 };
        let action = match dense {
            Op::ImageFetch => Action::Fetch,
            Op::ImageGather | Op::ImageDrefGather => Action::Gather,
            Op::ImageRead => Action::Read,
            Op::ImageWrite => Action::Write,
            _ if bits & 1 == 0 => Action::SampleImplicit,
            _ => Action::SampleExplicit,
        };
        let compares_depth = bits & 2 != 0 || dense == Op::ImageDrefGather;
        Self { action, is_projective: bits & 4 != 0, compares_depth, is_sparse: dense != op }
    }
}

pub(super) fn check(site: &Site<'_>) -> Verdict {
    match site.op() {
        Op::SampledImage => combine(site),
        Op::Image => site.expect_result_type(site.operand(3).inner),
        Op::ColorAttachmentReadEXT => {
            let image = Image::of(site.module, site.operand(3));
            ensure!(
                image.dim == Dim::TileImageDataEXT,
                "image-kind",
                "the image must be of TileImageDataEXT"
            );
            texel_type(site.result, image)?;
            site.only_in(stage::FRAGMENT, 0, site.op())
        }
        Op(101..=107) => query(site),
        Op(309..=312) => fail!("reserved", "{} is reserved", site.op()),
        op => access(site, Access::of(op)),
    }
}

fn combine(site: &Site<'_>) -> Verdict {
    let [own, given] = [site.inner(site.result), site.operand(3)].map(|ty| site.inst_at(ty.at));
    let is_alike = own.words.get(2..4) == given.words.get(2..4) && own.rest(5) == given.rest(5);
    ensure!(
        is_alike,
        "operand-type",
        "the image must be that of the result type, except for its depth"
    );
    Ok(())
}

pub(crate) fn use_of_sampled_image(site: &Site<'_>, position: usize, def: Def) -> Verdict {
    let (op, id) = (site.op(), site.word(position));
    ensure!(
        def.row == site.block,
        "sampled-image-use",
        "%{id} may only be used in the block of its OpSampledImage"
    );
    let is_refused = matches!(
        op,
        Op::Phi
            | Op::Select
            | Op::ReturnValue
            | Op::FunctionCall
            | Op::CompositeConstruct
            | Op::CompositeInsert
    );
    ensure!(
        !is_refused || site.options.before_hlsl_legalization,
        "sampled-image-use",
        "{op} cannot take the result of an OpSampledImage"
    );
    Ok(())
}

fn access(site: &Site<'_>, access: Access) -> Verdict {
    let action = access.action;
    let first = if action == Action::Write { 1 } else { 3 };
    let has_sampler = !matches!(action, Action::Fetch | Action::Read | Action::Write);
    let image = Image::of(
        site.module,
        site.expect(first, if has_sampler { SAMPLED_IMAGE } else { IMAGE })?,
    );
    let texel = texel(site, access, image)?;
    texel_type(texel, image)?;
    image_kind(site, access, image)?;
    if site.has(C::TextureSampleWeightedQCOM)
        || site.has(C::TextureBlockMatchQCOM)
        || site.has(C::TextureBlockMatch2QCOM)
    {
        image_processing::ordinary_use(site, first)?;
    }

    let kinds = match action {
        Action::SampleExplicit if site.has(C::Kernel) => FLOAT | INT,
        _ if has_sampler => FLOAT,
        Action::Read | Action::Write => FLOAT | INT,
        _ => INT,
    };
    // A storage image of Cube has the face and the layer in its third coordinate.
    let has_layer = image.is_arrayed && (image.dim != Dim::Cube || has_sampler);
    coordinate(
        site,
        first + 1,
        kinds,
        image.axes() + u32::from(has_layer) + u32::from(access.is_projective),
    )?;
    if access.compares_depth {
        site.expect(5, FLOAT | SCALAR | W32)?;
        ensure!(
            !site.is_vulkan || image.dim != Dim::Dim3D,
            "image-kind" / 4777,
            "a 3D image has no depth to compare"
        );
    } else if action == Action::Gather {
        site.expect(5, INT_SCALAR | W32)?;
        ensure!(
            !site.is_vulkan || site.operand_def(5).is(Def::CONSTANT),
            "not-a-constant" / 4664,
            "the component must be a constant"
        );
    }
    if action == Action::SampleImplicit {
        stages::derivatives(site)?;
    }
    let has_third = access.compares_depth || matches!(action, Action::Gather | Action::Write);
    image_operands::check(site, action, image, first + 2 + usize::from(has_third))
}

/// The type that an instruction gives or writes for one texel.
fn texel<'a>(site: &Site<'a>, access: Access, image: Image<'_>) -> Verdict<&'a Type> {
    let texel = match (access.is_sparse, site.members(site.result)) {
        (true, &[code, texel]) if site.ty(code).is(INT_SCALAR) => site.module.ty(texel),
        (true, _) => fail!("result-type", "the result must be a struct of an integer and a texel"),
        _ if access.action == Action::Write => site.operand(3),
        _ => site.result,
    };
    let (shape, vuid) = match access.action {
        Action::SampleImplicit | Action::SampleExplicit if access.compares_depth => (SCALAR, 0),
        Action::Read if site.is_vulkan => (V4, 4780),
        Action::Read if site.options.environment.is_opencl() => {
            (if image.depth == 1 { SCALAR } else { V4 }, 0)
        }
        Action::Read | Action::Write => (SCALAR | VECTOR, 0),
        _ => (V4, 0),
    };
    ensure!(
        texel.is(INT | FLOAT | shape),
        "texel-type" / vuid,
        "a texel must be {}, but is {texel}",
        crate::signature::describe_set(INT | FLOAT | shape)
    );
    Ok(texel)
}

fn texel_type(texel: &Type, image: Image<'_>) -> Verdict {
    ensure!(
        image.texel.is(VOID) || texel.scalar == image.texel.id,
        "texel-type",
        "a texel's components must have the image's sampled type {}",
        image.texel
    );
    Ok(())
}

fn coordinate(site: &Site<'_>, position: usize, kinds: Traits, least: u32) -> Verdict {
    let widths = if site.has(C::Float16ImageAMD) { W16 | W32 } else { W32 };
    let ty = site.expect(position, kinds | SCALAR | VECTOR | widths)?;
    ensure!(
        ty.count >= least || ty.count == 0,
        "coordinate",
        "the coordinate must have at least {least} components, but has {}",
        ty.count
    );
    Ok(())
}

fn image_kind(site: &Site<'_>, access: Access, image: Image<'_>) -> Verdict {
    let dim = image.dim;
    match access.action {
        Action::Read | Action::Write => return storage_image(site, access, image),
        Action::Fetch => {
            ensure!(
                dim != Dim::Cube && image.sampled == 1,
                "image-kind",
                "the image must have Sampled 1, and not be of Cube"
            );
            return Ok(());
        }
        Action::Gather => {
            ensure!(
                matches!(dim, Dim::Dim2D | Dim::Cube | Dim::Rect),
                "image-kind",
                "the image must be of 2D, Cube or Rect"
            );
        }
        _ if access.is_projective => {
            let is_flat = matches!(dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::Rect)
                && !image.is_arrayed;
            ensure!(
                is_flat,
                "image-kind",
                "a projected image must be of 1D, 2D, 3D or Rect, without layers"
            );
        }
        _ => {}
    }
    ensure!(!image.is_multisampled, "image-kind", "a multisampled image cannot be filtered");
    Ok(())
}

fn storage_image(site: &Site<'_>, access: Access, image: Image<'_>) -> Verdict {
    let (dim, is_read) = (image.dim, access.action == Action::Read);
    ensure!(image.sampled != 1, "image-kind", "the image must have Sampled 0 or 2");
    let is_reachable =
        dim != Dim::TileImageDataEXT && (dim != Dim::SubpassData || is_read && !access.is_sparse);
    ensure!(is_reachable, "image-kind", "{} cannot take an image of {dim}", site.op());
    if dim == Dim::SubpassData {
        let parts = site.inst_of(site.word(4));
        let is_origin = parts.op() == Op::ConstantNull
            || parts.op() == Op::ConstantComposite
                && parts.rest(3).iter().all(|&id| site.constant(id) == Some(0));
        ensure!(
            is_origin || !site.is_vulkan,
            "coordinate" / 4660,
            "the coordinate in an image of SubpassData must be the constant (0, 0)"
        );
        return site.only_in(stage::FRAGMENT, 0, "an image of SubpassData");
    }
    let needs = [
        (dim == Dim::Dim1D, C::Image1D),
        (dim == Dim::Rect, C::ImageRect),
        (dim == Dim::Buffer, C::ImageBuffer),
        (dim == Dim::Cube && image.is_arrayed, C::ImageCubeArray),
        (image.is_multisampled && image.is_arrayed, C::ImageMSArray),
    ];
    for (_, capability) in needs.into_iter().filter(|&(applies, _)| applies && image.sampled == 2) {
        site.needs(&[capability], "this storage image")?;
    }
    if site.is_vulkan && image.format == Format::Unknown {
        let capability = if is_read {
            C::StorageImageReadWithoutFormat
        } else {
            C::StorageImageWriteWithoutFormat
        };
        site.needs(&[capability], "a storage image of unknown format")?;
    }
    Ok(())
}

fn query(site: &Site<'_>) -> Verdict {
    let (op, image) = (site.op(), Image::of(site.module, site.operand(3)));
    let (fits, expected) = match op {
        Op::ImageQuerySizeLod => {
            (image.has_levels(), "of 1D, 2D, 3D or Cube, and not multisampled")
        }
        Op::ImageQueryLevels | Op::ImageQueryLod => {
            (Image { is_multisampled: false, ..image }.has_levels(), "of 1D, 2D, 3D or Cube")
        }
        Op::ImageQuerySamples => {
            (image.dim == Dim::Dim2D && image.is_multisampled, "of 2D, and multisampled")
        }
        Op::ImageQuerySize => (
            image.dim <= Dim::Buffer && !(image.has_levels() && image.sampled == 1),
            "one without levels of detail",
        ),
        _ => (image.dim != Dim::TileImageDataEXT, "no tile image"),
    };
    ensure!(fits, "image-kind", "the image must be {expected}");
    if site.is_vulkan
        && matches!(op, Op::ImageQuerySizeLod | Op::ImageQueryLevels | Op::ImageQueryLod)
    {
        ensure!(image.sampled == 1, "image-kind" / 4659, "the image must have Sampled 1");
    }
    if let Some(variable) = pointers::loaded_from(site, site.word(3)) {
        ensure!(
            site.type_of(variable).storage != StorageClass::TileAttachmentQCOM,
            "image-kind" / 10697,
            "a tile attachment cannot be queried"
        );
    }
    match op {
        Op::ImageQuerySize | Op::ImageQuerySizeLod => {
            let count =
                if image.dim == Dim::Cube { 2 } else { image.axes() } + u32::from(image.is_arrayed);
            ensure!(
                site.result.may_count(count as usize),
                "result-type",
                "the size of this image has {count} components"
            );
            Ok(())
        }
        Op::ImageQueryLod => {
            coordinate(site, 4, FLOAT, image.axes())?;
            stages::derivatives(site)
        }
        _ => Ok(()),
    }
}

pub(super) fn texel_pointer(site: &Site<'_>) -> Verdict {
    let is_untyped = site.op() == Op::UntypedImageTexelPointerEXT;
    let first = 3 + usize::from(is_untyped);
    site.expect_result(POINTER | SCALAR)?;
    ensure!(
        classes!(Image).has(site.result.storage),
        "storage-class",
        "the result must point to Image storage"
    );
    let pointer = site.expect(first, POINTER | SCALAR)?;
    let ty = if is_untyped { site.ty(site.word(3)) } else { site.inner(pointer) };
    ensure!(ty.is(IMAGE), "operand-type", "{} must point to an image", site.name(first));
    let (image, texel) = (Image::of(site.module, ty), site.inner(site.result));
    let is_half_vector = texel.is(FLOAT | W16 | V2 | V4) && site.has(C::AtomicFloat16VectorNV);
    ensure!(
        !texel.exists() || texel.id == image.texel.id || is_half_vector,
        "texel-type",
        "the result must point to the image's sampled type {}",
        image.texel
    );
    ensure!(
        image.dim <= Dim::Buffer,
        "image-kind",
        "an image of {} has no pointers to texels",
        image.dim
    );
    let count = image.axes() + u32::from(image.is_arrayed && image.dim != Dim::Cube);
    ensure!(
        site.expect(first + 1, INT | SCALAR | VECTOR)?.may_count(count as usize),
        "coordinate",
        "the coordinate must have {count} components"
    );
    site.expect(first + 2, INT_SCALAR)?;
    ensure!(
        image.is_multisampled || site.constant(site.word(first + 2)) == Some(0),
        "image-operand",
        "the sample must be the constant 0, since the image is not multisampled"
    );
    let is_atomic = matches!(
        image.format,
        Format::R64i | Format::R64ui | Format::R32f | Format::R32i | Format::R32ui
    );
    ensure!(
        is_atomic || is_half_vector || !site.is_vulkan,
        "image-format" / 4658,
        "atomics need a format of one 32-bit or 64-bit component, but it is {}",
        image.format
    );
    Ok(())
}
