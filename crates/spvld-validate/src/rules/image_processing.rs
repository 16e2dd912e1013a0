//! Qualcomm's image processing, whose textures are decorated for it and are good for nothing else.

use spvld_grammar::{Op, enums::Decoration};

use super::pointers;
use crate::{
    error::Verdict,
    module::decorations::{bit, decorations},
    walk::Site,
};

/// The variables that an image and its sampler are loaded from. They may be one.
fn sources(site: &Site<'_>, position: usize) -> [Option<u32>; 2] {
    let (id, inst) = (site.word(position), site.inst_of(site.word(position)));
    let parts = if inst.op() == Op::SampledImage { [inst.word(3), inst.word(4)] } else { [id, id] };
    parts.map(|part| pointers::loaded_from(site, part))
}

pub(super) fn check(site: &Site<'_>) -> Verdict {
    let expect = |variable: Option<u32>, decoration: Decoration| {
        let is_decorated =
            variable.is_none_or(|variable| site.notes(variable).has(bit(decoration)));
        ensure!(
            is_decorated,
            "image-processing",
            "%{} must be decorated {decoration}",
            variable.unwrap_or(0)
        );
        Ok(())
    };
    if site.op() == Op::ImageSampleWeightedQCOM {
        return expect(sources(site, 5)[0], Decoration::WeightTextureQCOM);
    }
    for [image, sampler] in [sources(site, 3), sources(site, 5)] {
        expect(image, Decoration::BlockMatchTextureQCOM)?;
        if matches!(site.op(), Op::ImageBlockMatchWindowSSDQCOM | Op::ImageBlockMatchWindowSADQCOM)
        {
            expect(sampler, Decoration::BlockMatchSamplerQCOM)?;
        }
    }
    Ok(())
}

pub(super) fn ordinary_use(site: &Site<'_>, position: usize) -> Verdict {
    for variable in sources(site, position).into_iter().flatten() {
        let is_reserved = site
            .notes(variable)
            .has(decorations!(WeightTextureQCOM | BlockMatchTextureQCOM | BlockMatchSamplerQCOM));
        ensure!(
            !is_reserved,
            "image-processing",
            "%{variable} is decorated for image processing, so {} cannot take it",
            site.op()
        );
    }
    Ok(())
}
