//! The plain forms of instructions in blocks. No opcode here needs a capability beyond `Shader`, a later
//! version than 1.0, or a stage.

use std::ops::RangeInclusive;

use spvld_grammar::{
    ExtSet, Inst, Op, Shape, Version,
    enums::{MemoryAccess, SelectionControl, StorageClass},
    glsl,
};

use super::{Question, Sieve};
use crate::{
    error::Verdict,
    module::{Def, Module, types::*},
    rules::{self, access, composites, extended, memory, variables},
    sets::classes,
    signature,
    walk::Site,
};

/// Whether memory operands are absent, or only give an alignment.
#[inline(always)]
fn is_plain_access(operands: &[u32]) -> bool {
    matches!(operands, [] | [0])
        || matches!(*operands, [mask, _] if mask == MemoryAccess::Aligned.0)
}

impl Sieve {
    /// `ty` is the row of the result's type, or 0.
    #[inline(always)]
    pub(super) fn passes(&mut self, module: &Module<'_>, inst: Inst<'_>, ty: u32) -> bool {
        let result = &module.types[ty as usize];
        match (inst.op(), inst.words) {
            (Op::FAdd | Op::FSub | Op::FMul | Op::FDiv, &[_, _, _, left, right]) => {
                result.is(FLOAT | SCALAR | VECTOR)
                    && self.both_have(module, inst, [left, right], ty)
            }
            (
                Op::IAdd | Op::ISub | Op::IMul | Op::BitwiseAnd | Op::BitwiseOr | Op::BitwiseXor,
                &[_, _, _, left, right],
            ) if result.is(INT | SCALAR | VECTOR)
                && self.both_have(module, inst, [left, right], ty) =>
            {
                true
            }
            // The flow of control checks the labels.
            (Op::Branch, [_, _]) => true,
            _ => self.passes_by_rules(module, inst, result),
        }
    }

    /// Passes an instruction of a plain form that keeps the rules of its opcode.
    #[inline(never)]
    fn passes_by_rules(&mut self, module: &Module<'_>, inst: Inst<'_>, result: &Type) -> bool {
        let (op, words) = (inst.op(), inst.words);
        match (op, words) {
            (Op::AccessChain | Op::InBoundsAccessChain, [_, _, _, base, indices @ ..]) => {
                self.pointer(module, inst, *base).is_some()
                    && self.values(module, inst, indices)
                    && self.keeps(module, inst, result, access::chain)
            }
            (Op::Variable, &[_, _, _, class]) => {
                StorageClass(class) == StorageClass::Function
                    && self.keeps(module, inst, result, variables::check)
            }
            _ if result.value_flags & Def::LOGICAL_POINTER != 0 => false,
            (Op::Load, [_, _, _, pointer, access @ ..]) if is_plain_access(access) => {
                self.pointer(module, inst, *pointer)
                    .is_some_and(|class| class != StorageClass::Output)
                    && self.keeps(module, inst, result, memory::load)
            }
            (Op::Store, [_, pointer, value, access @ ..]) if is_plain_access(access) => {
                let is_for_any_stage = |class| !classes!(HitAttributeKHR).has(class);
                self.pointer(module, inst, *pointer).is_some_and(is_for_any_stage)
                    && self.values(module, inst, &[*value])
                    && self.keeps(module, inst, result, memory::store)
            }
            (Op::CompositeExtract, &[_, _, _, composite, _, ..]) => {
                self.values(module, inst, &[composite])
                    && self.keeps(module, inst, result, composites::extract)
            }
            (Op::CompositeConstruct, [_, _, _, parts @ ..]) => {
                self.values(module, inst, parts)
                    && self.keeps(module, inst, result, composites::construct)
            }
            (Op::VectorTimesScalar, &[_, _, _, vector, scalar]) => {
                let component = module.def(result.scalar).row;
                result.is(FLOAT | VECTOR)
                    && self.type_of(module, inst, vector, Def::RESTRICTED)
                        == Some(module.def(result.id).row)
                    && self.type_of(module, inst, scalar, Def::RESTRICTED) == Some(component)
            }
            (Op::ExtInst, [_, _, _, set, number, operands @ ..]) => {
                self.passes_extended(module, inst, result, (*set, *number), operands)
            }
            (Op::Dot, &[_, _, _, left, right]) if result.is(FLOAT | SCALAR) => self
                .common_type(module, inst, [left, right])
                .is_some_and(|ty| ty.is(VECTOR) && ty.scalar == result.id),
            (_, &[_, _, _, left, right])
                if FLOAT_COMPARISONS.contains(&op) && result.is(BOOL | SCALAR) =>
            {
                self.common_type(module, inst, [left, right])
                    .is_some_and(|ty| ty.is(FLOAT | SCALAR))
            }
            (Op::Select, &[_, _, _, condition, left, right])
                if result.is(NUMBER | SCALAR | VECTOR) =>
            {
                let fits = |ty: &Type| match ty.is(BOOL | SCALAR) {
                    true => result.is(SCALAR) || module.version >= Version::V1_4,
                    false => ty.is(BOOL | V2 | V3 | V4) && ty.count == result.count,
                };
                self.common_type(module, inst, [left, right]).is_some_and(|ty| ty.id == result.id)
                    && self.common_type(module, inst, [condition]).is_some_and(fits)
            }
            (Op::SelectionMerge, &[_, _, control]) => {
                let next = module.inst_at(inst.end() as u32).op();
                control <= SelectionControl::DontFlatten.0
                    && matches!(next, Op::BranchConditional | Op::Switch)
            }
            (Op::BranchConditional, &[_, condition, if_true, if_false]) => {
                let ty = self.common_type(module, inst, [condition]);
                if_true != if_false && ty.is_some_and(|ty| ty.is(BOOL | SCALAR))
            }
            (Op::VectorShuffle | Op::CompositeInsert, &[_, _, _, first, second, _, ..]) => {
                self.values(module, inst, &[first, second])
                    && self.keeps(module, inst, result, computes)
            }
            _ => {
                is_computation(op, module.is_shader)
                    && words.len() == Shape::of(op).shortest()
                    && self.values(module, inst, &words[3..])
                    && self.keeps(module, inst, result, computes)
            }
        }
    }

    #[inline(always)]
    fn passes_extended(
        &mut self,
        module: &Module<'_>,
        inst: Inst<'_>,
        result: &Type,
        (set, number): (u32, u32),
        operands: &[u32],
    ) -> bool {
        let (set, rule): (_, fn(&Site<'_>) -> Verdict) =
            match module.import(set).and_then(|import| import.set) {
                Some(ExtSet::Glsl)
                    if floats_taken_by(number) == Some(operands.len())
                        && result.is(FLOAT | SCALAR | VECTOR | W32) =>
                {
                    let ty = Some(module.def(result.id).row);
                    return operands
                        .iter()
                        .all(|&id| self.type_of(module, inst, id, Def::RESTRICTED) == ty);
                }
                Some(set @ ExtSet::Glsl) if !glsl::INTERPOLATIONS.contains(&number) => {
                    (set, extended::glsl)
                }
                Some(set @ ExtSet::OpenCl) if !OPENCL_WITH_LITERALS.contains(&number) => {
                    (set, extended::opencl)
                }
                _ => return false,
            };
        set.instruction(number).is_some_and(|item| item.operands().len() == operands.len())
            && self.values(module, inst, operands)
            && self.keeps(module, inst, result, rule)
    }

    #[inline(always)]
    fn keeps(
        &self,
        module: &Module<'_>,
        inst: Inst<'_>,
        result: &Type,
        rule: impl FnOnce(&Site<'_>) -> Verdict,
    ) -> bool {
        rule(&Site { module, inst, result, function: &self.function, block: self.block }).is_ok()
    }

    #[inline(always)]
    fn both_have(
        &mut self,
        module: &Module<'_>,
        inst: Inst<'_>,
        [left, right]: [u32; 2],
        ty: u32,
    ) -> bool {
        self.type_of(module, inst, left, Def::RESTRICTED) == Some(ty)
            && self.type_of(module, inst, right, Def::RESTRICTED) == Some(ty)
    }

    /// The type that all of these values have.
    #[inline(always)]
    fn common_type<'m, const N: usize>(
        &mut self,
        module: &'m Module<'_>,
        inst: Inst<'_>,
        ids: [u32; N],
    ) -> Option<&'m Type> {
        let mut types = ids.into_iter().map(|id| self.type_of(module, inst, id, Def::RESTRICTED));
        let first = types.next()??;
        types.all(|ty| ty == Some(first)).then(|| &module.types[first as usize])
    }

    #[inline(always)]
    fn values(&mut self, module: &Module<'_>, inst: Inst<'_>, ids: &[u32]) -> bool {
        ids.iter().all(|&id| self.type_of(module, inst, id, Def::RESTRICTED).is_some())
    }

    /// The storage that a pointer leads to, which is loaded from, stored to or indexed.
    #[inline(always)]
    fn pointer(&mut self, module: &Module<'_>, inst: Inst<'_>, id: u32) -> Option<StorageClass> {
        let mut allowed = Def::LOGICAL_POINTER;
        if module.def(id).is(Def::GLOBAL_VARIABLE) {
            self.ask(inst, Question::Global(id));
            allowed |= Def::GLOBAL_VARIABLE | Def::WATCHED;
        }
        let ty = self.type_of(module, inst, id, Def::RESTRICTED & !allowed)?;
        Some(module.types[ty as usize].storage)
    }
}

const FLOAT_COMPARISONS: RangeInclusive<Op> = Op::FOrdEqual..=Op::FUnordGreaterThanEqual;

/// How many operands a function of `GLSL.std.450` has, if it takes and gives floats of one type.
#[inline(always)]
fn floats_taken_by(number: u32) -> Option<usize> {
    match number {
        1..=4 | 6 | 8..=24 | 27..=32 | 69 => Some(1),
        25 | 26 | 37 | 40 | 48 | 71 | 79 | 80 => Some(2),
        43 | 46 | 49 | 50 | 70 | 81 => Some(3),
        _ => None,
    }
}

/// From `vloadn` to `printf`, in `OpenCL.std`.
const OPENCL_WITH_LITERALS: RangeInclusive<u32> = 171..=185;

/// Whether an opcode computes a result from a fixed number of values, and every such module has it.
#[inline(always)]
fn is_computation(op: Op, is_shader: bool) -> bool {
    match op {
        // Conversions, arithmetic, comparisons, logic and bits
        Op(109..=115 | 124 | 126..=142 | 148..=152 | 154..=157 | 164..=191 | 194..=200) => true,
        // Products with matrices
        Op(143..=147) => is_shader,
        _ => false,
    }
}

fn computes(site: &Site<'_>) -> Verdict {
    signature::check(site, signature::of_core(site.op()), 3)?;
    rules::computation(site)
}

#[cfg(test)]
mod tests {
    use spvld_grammar::{Category, Item, Quantifier, enums::Capability};

    use super::*;

    fn has_only_single_ids(item: &Item) -> bool {
        let mut operands = item.operands().iter();
        operands.all(|own| own.quantifier == Quantifier::One && own.kind.category() == Category::Id)
    }

    #[test]
    fn the_grammar_asks_nothing_more_of_a_computation() {
        for is_shader in [false, true] {
            for op in (0..=u16::MAX).map(Op).filter(|&op| is_computation(op, is_shader)) {
                let item = op.item().unwrap();
                let needed = item.capabilities();
                assert!(needed.is_empty() || is_shader && needed == [Capability::Matrix], "{op}");
                assert_eq!(
                    (item.version(), item.last_version()),
                    (Some(Version::V1_0), None),
                    "{op}"
                );
                assert!(has_only_single_ids(item) && Shape::of(op).result() == 2, "{op}");
            }
        }
    }

    #[test]
    fn the_grammar_agrees_on_how_many_floats_a_function_takes() {
        for item in ExtSet::Glsl.instructions() {
            let count = floats_taken_by(item.value());
            assert!(count.is_none_or(|count| count == item.operands().len()), "{}", item.name());
        }
    }

    #[test]
    fn a_plain_extended_instruction_has_only_ids() {
        let opencl = ExtSet::OpenCl.instructions().iter();
        let opencl = opencl.filter(|item| !OPENCL_WITH_LITERALS.contains(&item.value()));
        for item in opencl.chain(ExtSet::Glsl.instructions()) {
            assert!(has_only_single_ids(item), "{}", item.name());
        }
    }
}
