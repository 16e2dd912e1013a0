//! Decides where each instruction of a snippet goes.

use spvld_grammar::{ExtSet, Inst, Op, View, debug_info, view};

use crate::{builder::place::Place, spirv};

const DEBUG_MARKERS: [u32; 4] =
    [debug_info::SCOPE, debug_info::NO_SCOPE, debug_info::LINE, debug_info::NO_LINE];
/// Other debug information is global.
const DEBUG_CODE: [u32; 3] =
    [debug_info::DECLARE, debug_info::VALUE, debug_info::FUNCTION_DEFINITION];

fn is_among(inst: Inst<'_>, numbers: &[u32]) -> bool {
    view::ExtInst::of(inst).is_some_and(|inst| numbers.contains(&inst.number))
}

/// `set` is the name of the instruction's extended set, if it has one.
pub(super) fn place_of(inst: Inst<'_>, set: Option<&str>, is_in_function: bool) -> Place {
    let Some(set) = set else { return Place::of(inst.op()) };
    let is_global = match is_debug_info(set) {
        true => !is_among(inst, &DEBUG_MARKERS) && !is_among(inst, &DEBUG_CODE),
        false => !is_in_function && set.starts_with("NonSemantic."),
    };
    if is_global { Place::Global } else { Place::Code }
}

/// Whether the instruction only says something of those after it in its block. Compilers also write
/// these between blocks, where nothing is lost by dropping them.
pub(super) fn is_marker(inst: Inst<'_>, set: Option<&str>) -> bool {
    matches!(inst.op(), Op::Line | Op::NoLine | Op::Nop)
        || set.is_some_and(is_debug_info) && is_among(inst, &DEBUG_MARKERS)
}

fn is_debug_info(set: &str) -> bool {
    ExtSet::from_name(set).is_some_and(ExtSet::is_debug_info)
}

/// Whether the instruction's result belongs to the module, and not to a function.
pub(super) fn defines_global(inst: Inst<'_>, place: Place) -> bool {
    match place {
        Place::Interned | Place::Global => true,
        Place::Variable => match inst.view() {
            View::Variable(view::Variable { class, .. })
            | View::UntypedVariableKHR(view::UntypedVariableKHR { class, .. }) => {
                class != spirv::StorageClass::Function
            }
            _ => true,
        },
        _ => false,
    }
}
