//! One execution mode. What an entry point's modes must be together is in `interface`.

use spvld_grammar::{
    Category, Kind, Op,
    enums::{ExecutionMode as Mode, FPFastMathMode},
};

use super::annotations;
use crate::{
    environment::Api,
    error::Verdict,
    module::{Def, entries::INTERLOCKS, types::*},
    sets::{Stages, stage::*},
    walk::Site,
};

fn stages_of(mode: Mode) -> Stages {
    match mode {
        Mode::Invocations | Mode::InputPoints | Mode::InputLines | Mode::InputLinesAdjacency => {
            GEOMETRY
        }
        Mode::InputTrianglesAdjacency | Mode::OutputLineStrip | Mode::OutputTriangleStrip => {
            GEOMETRY
        }
        Mode::OutputPoints => GEOMETRY | MESH,
        Mode::SpacingEqual | Mode::SpacingFractionalEven | Mode::SpacingFractionalOdd => {
            TESSELLATION
        }
        Mode::VertexOrderCw
        | Mode::VertexOrderCcw
        | Mode::PointMode
        | Mode::Quads
        | Mode::Isolines => TESSELLATION,
        Mode::Triangles => GEOMETRY | TESSELLATION,
        Mode::OutputVertices => GEOMETRY | TESSELLATION | MESH,
        Mode::OutputLinesEXT | Mode::OutputTrianglesEXT | Mode::OutputPrimitivesEXT => MESH,
        Mode::QuadDerivativesKHR => FRAGMENT | COMPUTE,
        Mode::PixelCenterInteger
        | Mode::OriginUpperLeft
        | Mode::OriginLowerLeft
        | Mode::EarlyFragmentTests => FRAGMENT,
        Mode::DepthReplacing | Mode::DepthGreater | Mode::DepthLess | Mode::DepthUnchanged => {
            FRAGMENT
        }
        Mode::NonCoherentColorAttachmentReadEXT | Mode::NonCoherentDepthAttachmentReadEXT => {
            FRAGMENT
        }
        Mode::NonCoherentStencilAttachmentReadEXT | Mode::NonCoherentTileAttachmentReadQCOM => {
            FRAGMENT
        }
        Mode::EarlyAndLateFragmentTestsAMD
        | Mode::RequireFullQuadsKHR
        | Mode::PostDepthCoverage
        | Mode::StencilRefReplacingEXT => FRAGMENT,
        _ if (Mode::StencilRefUnchangedFrontAMD..=Mode::StencilRefLessBackAMD).contains(&mode) => {
            FRAGMENT
        }
        _ if INTERLOCKS.contains(&mode) => FRAGMENT,
        Mode::TileShadingRateQCOM => COMPUTE,
        Mode::LocalSizeHint | Mode::LocalSizeHintId | Mode::VecTypeHint | Mode::ContractionOff => {
            KERNEL
        }
        Mode::LocalSize | Mode::LocalSizeId => KERNEL | WORKGROUP,
        _ => ALL,
    }
}

pub(super) fn check(site: &Site<'_>) -> Verdict {
    let mode = Mode(site.word(2));
    let Some(function) = site.function(site.word(1)).filter(|function| function.is_entry_point)
    else {
        fail!("mode-target", "%{} must be the function of an entry point", site.word(1));
    };
    let (allowed, own) = (stages_of(mode), function.stages & ALL);
    ensure!(
        own & !allowed == 0,
        "mode-stage",
        "{mode} is only for {}, but the entry point is of {}",
        names(allowed),
        names(own & !allowed)
    );
    let operands = Kind::ExecutionMode.enumerant(mode.0).map_or(&[][..], |item| item.operands());
    let takes_ids = operands.iter().any(|operand| operand.kind.category() == Category::Id);
    let op = if takes_ids { Op::ExecutionModeId } else { Op::ExecutionMode };
    ensure!(site.op() == op, "mode-form", "{mode} must be given by {op}");
    if takes_ids {
        let first = if mode == Mode::FPFastMathDefault { 4 } else { 3 };
        (first..site.len()).try_for_each(|position| site.expect_constant(position))?;
    }
    let value = site.word(3);
    let is_mesh = site.is_vulkan && own & MESH_EXT != 0;
    match mode {
        Mode::FPFastMathDefault => return fast_math_default(site),
        Mode::OpacityMicromapIdKHR => drop(site.expect(3, BOOL | SCALAR)?),
        Mode::OriginLowerLeft if site.is_vulkan => {
            fail!("mode-environment" / 4653, "Vulkan does not have {mode}")
        }
        Mode::PixelCenterInteger if site.is_vulkan => {
            fail!("mode-environment" / 4654, "Vulkan does not have {mode}")
        }
        Mode::LocalSizeId
            if matches!(site.options.environment.api, Api::Vulkan(..13))
                && !site.options.allow_local_size_id =>
        {
            fail!("mode-environment", "before Vulkan 1.3, {mode} needs the feature maintenance4")
        }
        Mode::OutputVertices if is_mesh && value == 0 => {
            fail!("mode-value" / 7330, "{mode} must be above 0")
        }
        Mode::OutputPrimitivesEXT if is_mesh && value == 0 => {
            fail!("mode-value" / 7331, "{mode} must be above 0")
        }
        Mode::TileShadingRateQCOM => {
            ensure!(
                value.is_power_of_two() && site.word(4).is_power_of_two(),
                "mode-value",
                "the rates in x and y must be powers of 2"
            );
        }
        _ => {}
    }
    Ok(())
}

fn fast_math_default(site: &Site<'_>) -> Verdict {
    ensure!(
        site.ty(site.word(3)).is(ANY_FLOAT | SCALAR),
        "mode-value",
        "the target must be a floating-point scalar type"
    );
    site.expect(4, INT_SCALAR | W32)?;
    ensure!(
        !site.operand_def(4).is(Def::SPECIALISABLE),
        "not-a-constant",
        "the default must not be a specialization constant"
    );
    let flags = site.constant(site.word(4)).unwrap_or(0) as u32;
    let known = Kind::FPFastMathMode.enumerants_in(flags).fold(0, |all, item| all | item.value());
    ensure!(
        flags == known & !FPFastMathMode::Fast.0,
        "mode-value",
        "the default must be a set of fast-math flags without Fast"
    );
    annotations::fast_math_flags(flags)?;
    for other in [Mode::ContractionOff, Mode::SignedZeroInfNanPreserve] {
        ensure!(
            site.mode(site.word(1), other).is_none(),
            "mode-conflict",
            "FPFastMathDefault and {other} exclude each other"
        );
    }
    Ok(())
}
