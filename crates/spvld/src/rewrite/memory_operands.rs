//! The memory operands of a copy, for the load and the store that replace it.

use spvld_grammar::{Id, enums::MemoryAccess};

use crate::graph::Instruction;

/// The bits that have a parameter, from the lowest up. That of the first is a literal.
const WITH_PARAMETER: [MemoryAccess; 5] = [
    MemoryAccess::Aligned,
    MemoryAccess::MakePointerAvailable,
    MemoryAccess::MakePointerVisible,
    MemoryAccess::AliasScopeINTELMask,
    MemoryAccess::NoAliasINTELMask,
];

/// Appends to `load` the operands that a copy has for its source, and to `store` those for its
/// target. One set serves for both, but for the bit that only the other side can have.
pub(crate) fn share_out(access: &[u32], load: &mut Instruction, store: &mut Instruction) {
    let second = append(access, MemoryAccess::MakePointerVisible, store);
    append(
        if second.is_empty() { access } else { second },
        MemoryAccess::MakePointerAvailable,
        load,
    );
}

/// Appends the first set of operands without the bit `foreign`, and gives what follows the set.
fn append<'a>(access: &'a [u32], foreign: MemoryAccess, inst: &mut Instruction) -> &'a [u32] {
    let Some((&mask, mut rest)) = access.split_first() else { return access };
    inst.push(mask & !foreign.0);
    for bit in WITH_PARAMETER.into_iter().filter(|bit| mask & bit.0 != 0) {
        match rest.split_off_first() {
            Some(&word) if bit == MemoryAccess::Aligned => inst.push(word),
            Some(&word) if bit != foreign => inst.push(Id(word)),
            _ => {}
        }
    }
    rest
}
