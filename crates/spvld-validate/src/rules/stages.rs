//! The instructions that only some stages have.

use spvld_grammar::{
    Op,
    enums::{Capability, ExecutionMode as Mode, RayFlags},
};

use crate::{
    error::Verdict,
    module::types::*,
    sets::stage::*,
    signature::{of_rays, ray_stages},
    walk::Site,
};

pub(super) fn check(site: &Site<'_>) -> Verdict {
    let allowed = match site.op() {
        Op(207..=215) => return derivatives(site),
        Op::Kill
        | Op::TerminateInvocation
        | Op::DemoteToHelperInvocation
        | Op::IsHelperInvocationEXT => FRAGMENT,
        Op::DepthAttachmentReadEXT | Op::StencilAttachmentReadEXT => FRAGMENT,
        Op::EmitVertex | Op::EndPrimitive | Op::EmitStreamVertex | Op::EndStreamPrimitive => {
            GEOMETRY
        }
        Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT => {
            ensure!(
                !site.is_reached_by(LACKS_INTERLOCK),
                "missing-mode",
                "an interlock needs a fragment entry point with an interlock mode"
            );
            FRAGMENT
        }
        Op::EmitMeshTasksEXT => TASK_EXT,
        Op::SetMeshOutputsEXT => {
            mesh_outputs(site)?;
            MESH_EXT
        }
        Op(..4096) => return Ok(()),
        op => {
            rays(site)?;
            ray_stages(op)
        }
    };
    site.only_in(allowed, 0, site.op())
}

pub(super) fn derivatives(site: &Site<'_>) -> Verdict {
    site.only_in(FRAGMENT | WORKGROUP, 0, format_args!("{}, which takes derivatives,", site.op()))?;
    ensure!(
        !site.is_reached_by(LACKS_DERIVATIVES),
        "missing-mode",
        "outside fragment shaders, derivatives need DerivativeGroupQuadsKHR or DerivativeGroupLinearKHR"
    );
    Ok(())
}

fn mesh_outputs(site: &Site<'_>) -> Verdict {
    for (position, mode) in [(1, Mode::OutputVertices), (2, Mode::OutputPrimitivesEXT)] {
        if let (Some(count), Some(most)) =
            (site.constant(site.word(position)), site.mode(site.function.id, mode))
        {
            ensure!(
                count <= most.word(3).into(),
                "mesh-outputs",
                "the count {count} must be at most the {} of {mode}",
                most.word(3)
            );
        }
    }
    Ok(())
}

fn rays(site: &Site<'_>) -> Verdict {
    let (op, result) = (site.op(), site.result);
    let row = of_rays(op);
    if row.is_empty() {
        return Ok(());
    }
    site.expect_all(if result.exists() { 3 } else { 1 }, row)?;
    let (count, element) = match op {
        Op::RayQueryGetIntersectionLSSPositionsNV | Op::HitObjectGetLSSPositionsNV => {
            (2, FLOAT | V3 | W32)
        }
        Op::RayQueryGetIntersectionLSSRadiiNV | Op::HitObjectGetLSSRadiiNV => {
            (2, FLOAT | SCALAR | W32)
        }
        Op::TraceRayKHR => return ray_flags(site, 2),
        Op::RayQueryInitializeKHR => return ray_flags(site, 3),
        Op::ConvertUToAccelerationStructureKHR => {
            ensure!(
                site.operand(3).width * site.operand(3).count == 64,
                "operand-type",
                "the address must have 64 bits"
            );
            return Ok(());
        }
        _ if result.is(MATRIX) => (4, FLOAT | V3 | W32),
        _ if result.is(ARRAY) => (3, FLOAT | V3 | W32),
        _ => return Ok(()),
    };
    ensure!(
        result.count == count && site.inner(result).is(element),
        "result-type",
        "the result must have {count} parts, each {}",
        crate::signature::describe_set(element)
    );
    Ok(())
}

fn ray_flags(site: &Site<'_>, position: usize) -> Verdict {
    let flags = site.constant(site.word(position)).unwrap_or(0) as u32;
    if flags & RayFlags::ForceOpacityMicromap2StateEXT.0 != 0 {
        site.needs(
            &[Capability::RayTracingOpacityMicromapKHR],
            "the ray flag for opacity micromaps",
        )?;
    }
    Ok(())
}
