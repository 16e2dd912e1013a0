//! The plain forms of instructions outside functions. The second walk asks for these.

use spvld_grammar::{
    Inst, Op,
    enums::{Decoration as D, StorageClass},
};

use crate::{
    module::{Def, Function, Module, types::*},
    rules::{annotations, variables},
    sets::classes,
    walk::Site,
};

/// `outside` stands for no function.
#[inline(always)]
pub(crate) fn passes(module: &Module<'_>, inst: Inst<'_>, outside: &Function) -> bool {
    match (inst.op(), inst.words) {
        // The member was looked up when the decorations were gathered.
        (Op::MemberDecorate, &[_, _, _, decoration, _]) => {
            module.is_shader && matches!(D(decoration), D::Offset | D::MatrixStride)
        }
        (Op::MemberDecorate, &[_, _, _, decoration]) => {
            module.is_shader && matches!(D(decoration), D::ColMajor | D::RowMajor)
        }
        (Op::MemberName, [_, target, index, text @ ..]) => {
            let ty = module.ty(*target);
            ty.op == Op::TypeStruct && *index < ty.count && is_one_string(text)
        }
        (Op::Name, [_, target, text @ ..]) => module.def(*target).at != 0 && is_one_string(text),
        (Op::Constant, &[_, ty, _, _]) => module.ty(ty).is(NUMBER | SCALAR | W32),
        _ => module.is_shader && passes_in_shader(module, inst, outside),
    }
}

#[inline(never)]
fn passes_in_shader(module: &Module<'_>, inst: Inst<'_>, outside: &Function) -> bool {
    let site = || Site::new(module, inst, outside, 0);
    let is_earlier = |id, flag| {
        let def = module.def(id);
        (def.at as usize) < inst.at && def.flags == flag
    };
    // Every shader has these, in every version.
    let is_usual = |class| {
        classes!(UniformConstant | Input | Uniform | Output | Private | Function | PushConstant)
            .has(StorageClass(class))
    };
    match (inst.op(), inst.words) {
        (Op::Decorate, [_, target, decoration, operands @ ..]) => {
            let count = match D(*decoration) {
                D::Location | D::Binding | D::DescriptorSet | D::ArrayStride => 1,
                D::Block | D::RelaxedPrecision | D::NoContraction | D::Flat => 0,
                _ => return false,
            };
            operands.len() == count
                && module.def(*target).at != 0
                && annotations::on_id(&site()).is_ok()
        }
        (Op::TypePointer, &[_, _, class, pointee]) => {
            is_usual(class)
                && is_earlier(pointee, Def::TYPE)
                && module.ty(pointee).op != Op::TypeFunction
        }
        (Op::Variable, &[_, _, _, class]) => is_usual(class) && variables::check(&site()).is_ok(),
        (Op::ConstantComposite, [_, ty, _, parts @ ..]) => {
            let ty = module.ty(*ty);
            let is_component = |&part: &u32| {
                is_earlier(part, Def::CONSTANT) && module.type_of(part).id == ty.inner
            };
            ty.is(NUMBER | V2 | V3 | V4 | W32)
                && parts.len() == ty.count as usize
                && parts.iter().all(is_component)
        }
        _ => false,
    }
}

/// Whether the words are a string that ends in the last of them.
#[inline(always)]
fn is_one_string(words: &[u32]) -> bool {
    let has_zero = |word: &u32| word.wrapping_sub(0x0101_0101) & !word & 0x8080_8080 != 0;
    words.iter().position(has_zero) == Some(words.len().wrapping_sub(1))
}
