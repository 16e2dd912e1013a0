//! Functions, calls and branches. The shape of the graph that branches make is in `flow`.

use spvld_grammar::{
    Op, Version,
    enums::{Capability, LoopControl, StorageClass},
};

use super::Seen;
use crate::{
    error::Verdict,
    module::types::*,
    sets::{classes, stage},
    walk::Site,
};

/// The return type of a function, and then the types of its parameters.
pub(super) fn signature<'a>(site: &Site<'a>, function: u32) -> &'a [u32] {
    let ty = site.ty(site.inst_of(function).word(4));
    if site.def(function).op() == Op::Function && ty.op == Op::TypeFunction {
        site.inst_at(ty.at).rest(2)
    } else {
        &[]
    }
}

pub(super) fn function(site: &Site<'_>, seen: &mut Seen<'_>) -> Verdict {
    seen.parameters = 0;
    let Some(&returned) = signature(site, site.word(2)).first() else {
        fail!("not-a-type", "{} must be an OpTypeFunction", site.name(4));
    };
    site.expect_result_type(returned)?;
    let (notes, has_body) = (site.notes(site.word(2)), !site.function.blocks.is_empty());
    ensure!(
        notes.is_import != has_body,
        "linkage",
        "a function must have a body just if it is not imported"
    );
    let is_linked = notes.has(crate::module::decorations::decorations!(LinkageAttributes));
    ensure!(
        !(is_linked && site.function.is_entry_point),
        "linkage",
        "an entry point's function must have no linkage"
    );
    Ok(())
}

pub(super) fn parameter(site: &Site<'_>, seen: &mut Seen<'_>) -> Verdict {
    seen.parameters += 1;
    match signature(site, site.function.id).get(seen.parameters) {
        Some(&declared) => site.expect_result_type(declared),
        None => fail!(
            "parameter-count",
            "the function's type has only {} parameters",
            seen.parameters - 1
        ),
    }
}

pub(super) fn call(site: &Site<'_>) -> Verdict {
    let (Some(callee), [returned, parameters @ ..]) =
        (site.function(site.word(3)), signature(site, site.word(3)))
    else {
        fail!("not-a-function", "{} must be a function", site.name(3));
    };
    ensure!(
        !callee.is_entry_point,
        "entry-point-called",
        "%{} is an entry point, so it cannot be called",
        callee.id
    );
    site.expect_result_type(*returned)?;
    ensure!(
        site.len() - 4 == parameters.len(),
        "parameter-count",
        "%{} takes {} arguments, but {} are given",
        callee.id,
        parameters.len(),
        site.len() - 4
    );
    for (position, &parameter) in (4..).zip(parameters) {
        let mut given = site.operand(position);
        let def = site.operand_def(position);
        let is_earlier_function = def.op() == Op::Function && (def.at as usize) < site.inst.at;
        if is_earlier_function && site.options.follow_spirv_val {
            given = site.ty(site.inst_of(site.word(position)).word(1));
        }
        if given.id != parameter && !is_left_to_legalisation(site, given, site.ty(parameter)) {
            site.expect_type(position, parameter)?;
        }
        if given.holds(HOLDS_LOGICAL_POINTER)
            && given.is_pointer()
            && !site.options.relaxes_pointers()
        {
            pointer_argument(site, position, given.storage)?;
        }
    }
    Ok(())
}

/// An HLSL front end passes a pointer to a buffer where the function takes one to a local.
fn is_left_to_legalisation(site: &Site<'_>, given: &Type, declared: &Type) -> bool {
    site.options.before_hlsl_legalization
        && given.is_pointer()
        && declared.is_pointer()
        && site.match_logically(site.inner(given), site.inner(declared))
}

fn pointer_argument(site: &Site<'_>, position: usize, class: StorageClass) -> Verdict {
    if site.has_variable_pointers(class)
        || site.addressing != spvld_grammar::enums::AddressingModel::Logical
    {
        return Ok(());
    }
    let allowed = classes!(
        UniformConstant
            | Function
            | Private
            | Workgroup
            | AtomicCounter
            | TileImageEXT
            | TileAttachmentQCOM
    );
    ensure!(
        allowed.allows(class),
        "pointer-argument",
        "a pointer to {class} storage cannot be an argument"
    );
    let def = site.operand_def(position);
    let is_whole = def.is_variable()
        || def.op() == Op::FunctionParameter
        || class == StorageClass::UniformConstant;
    ensure!(
        is_whole,
        "pointer-argument",
        "the argument %{} must be a variable or a parameter",
        site.word(position)
    );
    Ok(())
}

#[inline]
pub(super) fn phi(site: &Site<'_>) -> Verdict {
    let is_handle = site.result.is(IMAGE | SAMPLER | SAMPLED_IMAGE) && site.is_shader;
    let is_refused = is_handle
        && !site.options.before_hlsl_legalization
        && !site.has(Capability::BindlessTextureNV);
    ensure!(
        !is_refused && !site.result.is(VOID),
        "select-type",
        "OpPhi cannot choose a value of {}",
        site.result
    );
    Ok(())
}

pub(super) fn merge(site: &Site<'_>) -> Verdict {
    let (op, next) = (site.op(), site.inst_at(site.inst.end() as u32).op());
    let other = if op == Op::LoopMerge { Op::Branch } else { Op::Switch };
    ensure!(
        next == Op::BranchConditional || next == other,
        "merge-position",
        "{op} must be just before an OpBranchConditional or an {other}"
    );
    if op == Op::LoopMerge {
        let control = site.word(3);
        let unrolls = control
            & (LoopControl::Unroll | LoopControl::PeelCount | LoopControl::PartialCount).0
            != 0;
        ensure!(
            !unrolls || control & LoopControl::DontUnroll.0 == 0,
            "loop-control",
            "DontUnroll excludes Unroll, PeelCount and PartialCount"
        );
        let earlier = control
            & (LoopControl::DependencyLength
                | LoopControl::MinIterations
                | LoopControl::MaxIterations)
                .0;
        let multiple = site.word(4 + earlier.count_ones() as usize);
        ensure!(
            control & LoopControl::IterationMultiple.0 == 0 || multiple != 0,
            "loop-control",
            "IterationMultiple must be above 0"
        );
    }
    Ok(())
}

pub(super) fn branch(site: &Site<'_>) -> Verdict {
    if site.op() == Op::Switch {
        let most = site.options.limits.switch_branches;
        let cases = (site.len() - 3) / (1 + site.operand(1).width.div_ceil(32) as usize);
        ensure!(cases <= most as usize, "limit", "a switch may have {most} cases at most");
        return Ok(());
    }
    ensure!(
        matches!(site.len(), 4 | 6),
        "operand-count",
        "a branch must have two weights, or none"
    );
    let must_differ = site.version >= Version::V1_6 || site.is_reached_by(stage::RECONVERGES);
    ensure!(
        !must_differ || site.word(2) != site.word(3),
        "branch-targets",
        "the two targets must differ"
    );
    Ok(())
}

pub(super) fn leave(site: &Site<'_>) -> Verdict {
    let returned = site.ty(site.words[site.function.words.start as usize + 1]);
    let has_value = site.op() == Op::ReturnValue;
    ensure!(
        has_value != returned.is(VOID),
        "return-value",
        "a function must return a value just if its return type is not void"
    );
    if has_value { site.expect_type(1, returned.id) } else { Ok(()) }
}
