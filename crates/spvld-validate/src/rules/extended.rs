//! Extended instructions.

use spvld_grammar::{
    ExtSet, Op, debug_info as debug,
    enums::{Capability, ExecutionModel, StorageClass},
    glsl::INTERPOLATIONS,
};

use super::{Seen, debug_info};
use crate::{
    error::Verdict,
    module::{Def, types::*},
    sets::stage,
    signature::{of_glsl, of_opencl},
    walk::Site,
};

/// Whether an extended instruction only describes the program, and so may name anything.
pub(crate) fn describes(site: &Site<'_>) -> bool {
    site.import(site.word(3)).is_some_and(|import| {
        import.is_non_semantic || import.set.is_some_and(ExtSet::is_debug_info)
    })
}

/// Whether the operand at `position` may be defined later.
pub(crate) fn may_name_later(site: &Site<'_>, position: usize) -> bool {
    let set = site.import(site.word(3)).and_then(|import| import.set);
    let is_old_debug_info = matches!(set, Some(ExtSet::DebugInfo | ExtSet::OpenClDebugInfo));
    match site.word(4) {
        _ if site.op() == Op::ExtInstWithForwardRefsKHR => position > 4,
        debug::FUNCTION => is_old_debug_info && position == 5 + debug::DESCRIBED_FUNCTION,
        debug_info::TYPE_COMPOSITE => is_old_debug_info && position >= 13,
        _ => false,
    }
}

pub(super) fn check(site: &Site<'_>, seen: &mut Seen<'_>) -> Verdict {
    let Some(import) = site.import(site.word(3)) else {
        fail!("extended-set", "{} must be an OpExtInstImport", site.name(3));
    };
    if site.op() == Op::ExtInstWithForwardRefsKHR {
        let looks_ahead =
            site.inst.rest(5).iter().any(|&id| site.def(id).at as usize >= site.inst.at);
        ensure!(
            import.is_non_semantic && looks_ahead,
            "forward-reference",
            "the instruction must be non-semantic, and name a later id"
        );
    }
    let is_misplaced = site.block == 0 && !describes(site) && site.inst.at < site.globals_end;
    ensure!(!is_misplaced, "outside-function", "this extended instruction must be in a function");
    match import.set {
        Some(ExtSet::Glsl) => glsl(site),
        Some(ExtSet::OpenCl) => opencl(site),
        Some(set) if set.is_debug_info() => debug_info::check(site, set, seen),
        Some(ExtSet::DebugPrintf) => {
            ensure!(
                site.operand_def(5).op() == Op::String,
                "not-a-string",
                "the format must be an OpString"
            );
            site.expect_result(VOID)
        }
        Some(ExtSet::ClspvReflection) if site.word(4) == 1 => reflected_kernel(site),
        _ => Ok(()),
    }
}

pub(crate) fn glsl(site: &Site<'_>) -> Verdict {
    let (number, given) = (site.word(4), site.operand(5));
    let is_loaded_interpolant = INTERPOLATIONS.contains(&number)
        && site.options.before_hlsl_legalization
        && !given.is_pointer();
    if !is_loaded_interpolant {
        site.expect_all(5, of_glsl(number))?;
    }
    match number {
        // Determinant, MatrixInverse
        33 | 34 => {
            ensure!(
                given.count == site.inner(given).count,
                "matrix-size",
                "the matrix must be square"
            );
        }
        // ModfStruct
        36 => {
            ensure!(
                site.members(site.result) == [given.id; 2],
                "result-type",
                "the result must be a struct of two {given}"
            );
        }
        // FrexpStruct
        52 => {
            let is_exponent =
                |ty: &Type| ty.is(INT | SCALAR | VECTOR | W16 | W32) && ty.count == given.count;
            let fits = matches!(*site.members(site.result), [own, exponent] if own == given.id && is_exponent(site.ty(exponent)));
            ensure!(
                fits,
                "result-type",
                "the result must be a struct of {given} and as many integers"
            );
        }
        // IMix
        47 => fail!("reserved", "IMix is reserved"),
        _ if INTERPOLATIONS.contains(&number) => {
            site.needs(&[Capability::InterpolationFunction], "interpolation")?;
            site.only_in(stage::FRAGMENT, 0, "interpolation")?;
        }
        _ => {}
    }
    Ok(())
}

pub(crate) fn opencl(site: &Site<'_>) -> Verdict {
    site.expect_all(5, of_opencl(site.word(4)))?;
    match site.word(4) {
        // u_upsample, s_upsample
        164 | 165 => {
            ensure!(
                site.result.width == 2 * site.operand(5).width,
                "result-type",
                "the result must be twice as wide as the operands"
            );
        }
        // vloadn, vload_halfn, vloada_halfn
        171 | 174 | 179 => {
            ensure!(
                site.result.count == site.word(7),
                "result-type",
                "the result must have the {} components that are loaded",
                site.word(7)
            );
        }
        // printf
        184 => {
            let (pointer, format) =
                (site.operand(5), site.without_array(site.inner(site.operand(5))));
            let is_anywhere =
                site.features.has_extension("SPV_EXT_relaxed_printf_string_address_space");
            ensure!(
                is_anywhere || pointer.storage == StorageClass::UniformConstant,
                "storage-class",
                "the format must be in UniformConstant storage"
            );
            ensure!(
                !format.exists() || format.is(INT_SCALAR | W8),
                "operand-type",
                "the format must be of 8-bit integers"
            );
        }
        _ => {}
    }
    Ok(())
}

/// The `Kernel` of clspv's reflection.
fn reflected_kernel(site: &Site<'_>) -> Verdict {
    let name = site.inst_of(site.word(6));
    let is_named = site.entries.iter().any(|entry| {
        entry.function == site.word(5)
            && entry.model == ExecutionModel::GLCompute
            && site.words[entry.name.clone()] == *name.rest(2)
    });
    ensure!(
        name.op() == Op::String && is_named,
        "reflection",
        "the kernel must be a compute entry point of this name"
    );
    for position in 7..site.len().min(9) {
        let is_number = site.operand(position).is(UINT | SCALAR | W32)
            && site.operand_def(position).is(Def::CONSTANT);
        ensure!(
            is_number,
            "reflection",
            "%{} must be an unsigned 32-bit constant",
            site.word(position)
        );
    }
    ensure!(
        site.len() < 10 || site.operand_def(9).op() == Op::String,
        "not-a-string",
        "the attributes must be an OpString"
    );
    Ok(())
}
