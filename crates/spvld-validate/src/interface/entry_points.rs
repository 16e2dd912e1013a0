//! An entry point's function, name and execution modes.

use foldhash::HashSet;
use spvld_grammar::{
    Op,
    enums::{BuiltIn, ExecutionMode as Mode},
};

use crate::{
    error::{Verdict, located, one_of},
    module::{
        Module,
        entries::{Entry, INTERLOCKS},
        types::VOID,
    },
    sets::{Stages, stage::*},
};

/// Modes of which an entry point of some stages has at most one, and whether it must have one.
#[rustfmt::skip]
const CHOICES: &[(Stages, bool, &[Mode])] = &[
    (FRAGMENT, true, &[Mode::OriginUpperLeft, Mode::OriginLowerLeft]),
    (FRAGMENT, false, &[Mode::DepthGreater, Mode::DepthLess, Mode::DepthUnchanged]),
    (FRAGMENT, false, &INTERLOCKS),
    (FRAGMENT, false, &[Mode::StencilRefUnchangedFrontAMD, Mode::StencilRefLessFrontAMD, Mode::StencilRefGreaterFrontAMD]),
    (FRAGMENT, false, &[Mode::StencilRefUnchangedBackAMD, Mode::StencilRefLessBackAMD, Mode::StencilRefGreaterBackAMD]),
    (TESSELLATION, false, &[Mode::SpacingEqual, Mode::SpacingFractionalEven, Mode::SpacingFractionalOdd]),
    (TESSELLATION, false, &[Mode::Triangles, Mode::Quads, Mode::Isolines]),
    (TESSELLATION, false, &[Mode::VertexOrderCw, Mode::VertexOrderCcw]),
    (GEOMETRY, true, &[Mode::InputPoints, Mode::InputLines, Mode::InputLinesAdjacency, Mode::Triangles, Mode::InputTrianglesAdjacency]),
    (GEOMETRY, true, &[Mode::OutputPoints, Mode::OutputLineStrip, Mode::OutputTriangleStrip]),
    (MESH_EXT, true, &[Mode::OutputPoints, Mode::OutputLinesEXT, Mode::OutputTrianglesEXT]),
    (MESH_EXT, true, &[Mode::OutputPrimitivesEXT]),
    (MESH_EXT, true, &[Mode::OutputVertices]),
    (COMPUTE, false, &[Mode::TileShadingRateQCOM, Mode::LocalSize]),
    (COMPUTE, false, &[Mode::TileShadingRateQCOM, Mode::LocalSizeId]),
];

/// The rules that span all entry points.
pub(super) fn check_together(module: &Module<'_>) -> Verdict {
    let (mut names, mut stages) = (HashSet::default(), 0);
    for entry in
        module.entries.iter().filter(|entry| module.inst_at(entry.at as u32).op() == Op::EntryPoint)
    {
        let is_new = module.entries.len() == 1
            || names.insert((entry.model, &module.words[entry.name.clone()]));
        located(entry.at, || {
            ensure!(
                is_new,
                "entry-point-name",
                "two entry points of {} must not have one name",
                entry.model
            );
            Ok(())
        })?;
        stages |= entry.stage;
    }
    repeated_modes(module)?;
    if module.is_vulkan {
        let is_mixed = stages & (MESH_NV | TASK_NV) != 0 && stages & (MESH_EXT | TASK_EXT) != 0;
        ensure!(
            !is_mixed,
            "mesh-stages" / 7102,
            "a module must not have the mesh stages of both NV and EXT"
        );
        if let Some(row) = (!module.calls.is_empty()).then(|| module.recursive_function()).flatten()
        {
            let function = &module.functions[row as usize];
            return located(function.words.start as usize, || {
                fail!(
                    "recursion" / 4634,
                    "%{} must not call itself, even through others",
                    function.id
                )
            });
        }
    }
    Ok(())
}

fn repeated_modes(module: &Module<'_>) -> Verdict {
    let mut operands = HashSet::default();
    for (one, next) in module.all_modes().zip(module.all_modes().skip(1)) {
        if one.words[1..3] == next.words[1..3] {
            let mode = Mode(next.word(2));
            // These are given once for each width or type.
            let is_by_type =
                matches!(mode.0, 4459..=4463 | 5620..=5623) || mode == Mode::FPFastMathDefault;
            operands.insert((one.word(1), mode, one.word(3)));
            let is_new = is_by_type && operands.insert((next.word(1), mode, next.word(3)));
            located(next.at, || {
                ensure!(is_new, "mode-repeated", "an entry point may have {mode} only once");
                Ok(())
            })?;
        }
    }
    Ok(())
}

pub(super) fn check(module: &Module<'_>, entry: &Entry) -> Verdict {
    let function = module.inst_of(entry.function);
    ensure!(
        module.ty(function.word(1)).is(VOID),
        "entry-point-function" / 4633,
        "an entry point must return void"
    );
    let has_parameters = module.inst_of(function.word(4)).words.len() > 3;
    ensure!(
        entry.stage == KERNEL || !has_parameters,
        "entry-point-function" / 4633,
        "only a kernel may have parameters"
    );
    for &(_, is_needed, modes) in
        CHOICES.iter().filter(|(stages, ..)| stages & entry.stage != 0 && module.is_shader)
    {
        let count =
            modes.iter().filter(|&&mode| module.mode(entry.function, mode).is_some()).count();
        ensure!(
            count <= 1,
            "mode-conflict",
            "the entry point may have only one of {}",
            one_of(modes)
        );
        ensure!(
            count == 1 || !is_needed,
            "missing-mode",
            "an entry point of {} must have {}",
            entry.model,
            one_of(modes)
        );
    }
    if entry.stage & (WORKGROUP | KERNEL) != 0 { workgroup_size(module, entry) } else { Ok(()) }
}

fn workgroup_size(module: &Module<'_>, entry: &Entry) -> Verdict {
    let mode = |mode| module.mode(entry.function, mode);
    let known =
        |ids: &[u32]| ids.iter().map(|&id| module.constant(id)).collect::<Option<Vec<u64>>>();
    let decorated = module.workgroup_size.map(|id| module.inst_of(id));
    let sizes = [
        mode(Mode::LocalSize)
            .map(|inst| Some(inst.rest(3).iter().map(|&size| size.into()).collect())),
        mode(Mode::LocalSizeId).map(|inst| known(inst.rest(3))),
        decorated.map(|inst| known(inst.rest(3)).filter(|_| inst.op() == Op::ConstantComposite)),
    ];
    let has_size = sizes.iter().any(Option::is_some) || mode(Mode::TileShadingRateQCOM).is_some();
    ensure!(
        has_size || !module.is_vulkan,
        "missing-mode" / 10685,
        "the entry point must have LocalSize or LocalSizeId, or the module a constant for {}",
        BuiltIn::WorkgroupSize
    );
    // The built-in overrides the modes.
    for size in sizes[if decorated.is_some() { 2 } else { 0 }..].iter().flatten().flatten() {
        let &[x, y, z] = &size[..] else { continue };
        ensure!(
            !size.contains(&0),
            "workgroup-size",
            "the workgroup's size must not be 0, but is {x}, {y}, {z}"
        );
        let has_quads = x % 2 == 0 && y % 2 == 0 || mode(Mode::DerivativeGroupQuadsKHR).is_none();
        ensure!(
            has_quads,
            "workgroup-size" / 10151,
            "with derivatives in quads, the workgroup's width and height must be even"
        );
        let has_fours = x.wrapping_mul(y).wrapping_mul(z) % 4 == 0
            || mode(Mode::DerivativeGroupLinearKHR).is_none();
        ensure!(
            has_fours,
            "workgroup-size" / 10152,
            "with linear derivatives, the workgroup's size must be a multiple of 4"
        );
    }
    Ok(())
}
