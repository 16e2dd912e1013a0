//! The optional operands of an image instruction.

use spvld_grammar::{
    Kind, Op,
    enums::{Capability as C, Dim, ImageOperands as Mask},
};

use super::{image_types::Image, images::Action, scopes};
use crate::{
    error::Verdict,
    module::{Def, types::*},
    walk::Site,
};

/// The mask is at `position`, if the instruction has one.
pub(super) fn check(
    site: &Site<'_>,
    action: Action,
    image: Image<'_>,
    mut position: usize,
) -> Verdict {
    let mask = site.word(position);
    let count = |bits: Mask| (mask & bits.0).count_ones();
    ensure!(
        image.is_multisampled == (count(Mask::Sample) == 1),
        "image-operand",
        "Sample must be given just if the image is multisampled"
    );
    ensure!(count(Mask::Lod | Mask::Grad) <= 1, "image-operand", "Lod and Grad exclude each other");
    ensure!(
        count(Mask::Offset | Mask::ConstOffset | Mask::ConstOffsets | Mask::Offsets) <= 1,
        "image-operand",
        "only one kind of offset may be given"
    );
    if site.options.environment.is_opencl() {
        ensure!(
            action != Action::Write || site.len() <= position,
            "image-operand",
            "OpenCL writes images without optional operands"
        );
        ensure!(count(Mask::ConstOffset) == 0, "image-operand", "OpenCL does not have ConstOffset");
    }
    position += 1;
    for item in Kind::ImageOperands.enumerants_in(mask) {
        let operand = Operand { site, action, image, mask, position };
        let is_allowed = operand.check(Mask(item.value()))?;
        ensure!(
            is_allowed,
            "image-operand",
            "{} cannot have {} with this image and these operands",
            site.op(),
            item.name()
        );
        position += item.operands().len();
    }
    let sign = match mask {
        _ if count(Mask::SignExtend) == 1 => SINT,
        _ if count(Mask::ZeroExtend) == 1 => UINT,
        _ => image.texel.traits & INT,
    };
    let format = image.format_traits().filter(|traits| traits & INT != 0 && site.is_vulkan);
    ensure!(
        format.is_none_or(|traits| traits & sign != 0),
        "image-format" / 4965,
        "the access must have the signedness of the format {}",
        image.format
    );
    Ok(())
}

struct Operand<'a> {
    site: &'a Site<'a>,
    action: Action,
    image: Image<'a>,
    mask: u32,
    position: usize,
}

impl Operand<'_> {
    /// Checks its type, and returns whether the instruction and the image may have it.
    fn check(&self, own: Mask) -> Verdict<bool> {
        let Self { site, action, image, mask, position } = *self;
        let floats = FLOAT | if site.has(C::Float16ImageAMD) { W16 | W32 } else { W32 };
        let gathers_levels = action == Action::Gather && site.has(C::ImageGatherBiasLodAMD);
        Ok(match own {
            Mask::Bias => {
                site.expect(position, floats | SCALAR)?;
                image.has_levels() && (action == Action::SampleImplicit || gathers_levels)
            }
            Mask::Lod => {
                let is_filtered = action == Action::SampleExplicit || gathers_levels;
                site.expect(
                    position,
                    if is_filtered { floats | SCALAR } else { INT_SCALAR | W32 },
                )?;
                let is_stored = matches!(action, Action::Read | Action::Write)
                    && site.has(C::ImageReadWriteLodAMD);
                image.has_levels() && (is_filtered || is_stored || action == Action::Fetch)
            }
            Mask::Grad => {
                self.one_for_each_axis(position, floats)?;
                self.one_for_each_axis(position + 1, floats)?;
                action == Action::SampleExplicit
            }
            Mask::ConstOffset | Mask::Offset => self.offset(own)?,
            Mask::ConstOffsets => {
                let ty = site.expect(position, ARRAY)?;
                ensure!(
                    ty.count == 4 && site.inner(ty).is(INT | V2 | W32),
                    "operand-type",
                    "the offsets must be an array of four pairs of 32-bit integers"
                );
                site.expect_constant(position)?;
                action == Action::Gather && image.dim != Dim::Cube
            }
            Mask::Sample => {
                site.expect(position, INT_SCALAR | W32)?;
                matches!(action, Action::Fetch | Action::Read | Action::Write)
            }
            Mask::MinLod => {
                site.expect(position, floats | SCALAR)?;
                image.has_levels() && (action == Action::SampleImplicit || mask & Mask::Grad.0 != 0)
            }
            Mask::MakeTexelAvailable | Mask::MakeTexelVisible => {
                scopes::memory(site, position)?;
                let expected =
                    if own == Mask::MakeTexelVisible { Action::Read } else { Action::Write };
                action == expected && mask & Mask::NonPrivateTexel.0 != 0
            }
            Mask::ZeroExtend => !site.result.is(SINT) || site.op() == Op::ImageWrite,
            _ => true,
        })
    }

    fn offset(&self, own: Mask) -> Verdict<bool> {
        let Self { site, action, image, position, .. } = *self;
        self.one_for_each_axis(position, INT | W32)?;
        if own == Mask::ConstOffset {
            ensure!(
                site.operand_def(position).is(Def::CONSTANT),
                "not-a-constant",
                "a ConstOffset must be a constant"
            );
        } else if site.is_vulkan && action != Action::Gather {
            let is_allowed =
                site.options.allow_offset_texture_operand || site.options.before_hlsl_legalization;
            ensure!(
                is_allowed,
                "image-offset" / 10213,
                "without the feature maintenance8, only a gather may have an offset that is not constant"
            );
        }
        Ok(image.dim != Dim::Cube)
    }

    fn one_for_each_axis(&self, position: usize, scalars: Traits) -> Verdict {
        let (ty, axes) =
            (self.site.expect(position, scalars | SCALAR | VECTOR)?, self.image.axes());
        ensure!(
            ty.may_count(axes as usize),
            "image-operand",
            "%{} must have {axes} components, but has {}",
            self.site.word(position),
            ty.count
        );
        Ok(())
    }
}
