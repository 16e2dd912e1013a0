//! Decides where each instruction of a snippet goes.

use spvld_grammar::{ExtSet, Op};

use crate::{
    builder::{StorageClass, place::Place},
    words::Inst,
};

/// `DebugScope`, `DebugNoScope`, `DebugLine` and `DebugNoLine`.
const DEBUG_MARKERS: [u32; 4] = [23, 24, 103, 104];
/// `DebugDeclare`, `DebugValue` and `DebugFunctionDefinition`. Other debug information is global.
const DEBUG_CODE: [u32; 3] = [28, 29, 101];

/// `set` is the name of the instruction's extended set, if it has one.
pub(super) fn place_of(inst: Inst<'_>, set: Option<&str>, is_in_function: bool) -> Place {
    let Some(set) = set else { return Place::of(inst.op()) };
    let is_global = match is_debug_info(set) {
        true => !DEBUG_MARKERS.contains(&inst.word(4)) && !DEBUG_CODE.contains(&inst.word(4)),
        false => !is_in_function && set.starts_with("NonSemantic."),
    };
    if is_global { Place::Global } else { Place::Code }
}

/// Whether the instruction only says something of those after it in its block. Compilers also write
/// these between blocks, where nothing is lost by dropping them.
pub(super) fn is_marker(inst: Inst<'_>, set: Option<&str>) -> bool {
    matches!(inst.op(), Op::Line | Op::NoLine | Op::Nop)
        || set.is_some_and(is_debug_info) && DEBUG_MARKERS.contains(&inst.word(4))
}

fn is_debug_info(set: &str) -> bool {
    ExtSet::from_name(set).is_some_and(ExtSet::is_debug_info)
}

/// Whether the instruction's result belongs to the module, and not to a function.
pub(super) fn defines_global(inst: Inst<'_>, place: Place) -> bool {
    match place {
        Place::Interned | Place::Global => true,
        Place::Variable => inst.word(3) != StorageClass::Function.0,
        _ => false,
    }
}
