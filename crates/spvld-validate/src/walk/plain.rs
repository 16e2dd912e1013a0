//! Passes the commonest instructions that have next to no rules, in their plainest form. Any other
//! form gets the full check, which also has the messages.

use spvld_grammar::{Inst, Op, enums::Decoration as D};

use crate::module::{Module, types::*};

#[inline(always)]
pub(super) fn is_plain_global(module: &Module<'_>, inst: Inst<'_>) -> bool {
    match (inst.op(), inst.words) {
        (Op::Name, [_, target, text @ ..]) => module.def(*target).at != 0 && is_one_string(text),
        (Op::MemberName, [_, target, index, text @ ..]) => {
            let ty = module.ty(*target);
            ty.op == Op::TypeStruct && *index < ty.count && is_one_string(text)
        }
        // The member was looked up when the decorations were gathered.
        (Op::MemberDecorate, &[_, _, _, decoration, _]) => {
            module.is_shader && matches!(D(decoration), D::Offset | D::MatrixStride)
        }
        (Op::MemberDecorate, &[_, _, _, decoration]) => {
            module.is_shader && matches!(D(decoration), D::ColMajor | D::RowMajor)
        }
        (Op::Constant, &[_, ty, _, _]) => module.ty(ty).is(NUMBER | SCALAR | W32),
        _ => false,
    }
}

/// The flow of control has checked the labels.
#[inline(always)]
pub(super) fn is_plain_in_block(inst: Inst<'_>) -> bool {
    matches!(inst.op(), Op::Label | Op::Branch) && inst.words.len() == 2
}

/// Whether the words are a string that ends in the last of them.
#[inline]
fn is_one_string(words: &[u32]) -> bool {
    let has_zero = |word: &u32| word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080 != 0;
    words.iter().position(has_zero) == Some(words.len().wrapping_sub(1))
}
