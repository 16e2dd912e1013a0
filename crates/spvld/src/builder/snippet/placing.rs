//! Decides where each instruction of a snippet goes.

use spvld_grammar::{ExtSet, Op};

use crate::{
    builder::{StorageClass, place::Place},
    words::Inst,
};

/// `DebugScope`, `DebugNoScope`, `DebugDeclare`, `DebugValue`, `DebugFunctionDefinition`,
/// `DebugLine` and `DebugNoLine`. All other debug information is global.
const DEBUG_IN_BLOCKS: [u32; 7] = [23, 24, 28, 29, 101, 103, 104];

/// `set` gives the name of the extended set that an id of the snippet stands for.
pub(super) fn place_of(inst: Inst<'_>, is_in_function: bool, set: impl Fn(u32) -> String) -> Place {
    if !matches!(inst.op(), Op::ExtInst | Op::ExtInstWithForwardRefsKHR) {
        return Place::of(inst.op());
    }
    let set = set(inst.word(3));
    let is_global = match ExtSet::from_name(&set).is_some_and(ExtSet::is_debug_info) {
        true => !DEBUG_IN_BLOCKS.contains(&inst.word(4)),
        false => !is_in_function && set.starts_with("NonSemantic."),
    };
    if is_global { Place::Global } else { Place::Code }
}

/// Whether the instruction's result belongs to the module, and not to a function.
pub(super) fn defines_global(inst: Inst<'_>, place: Place) -> bool {
    match place {
        Place::Interned | Place::Global => true,
        Place::Variable => inst.word(3) != StorageClass::Function.0,
        _ => false,
    }
}
