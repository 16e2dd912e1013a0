//! An instruction in its place, with the questions that rules ask of it.

use std::{fmt, ops::Deref};

use spvld_grammar::{Inst, Op, Quantifier, enums::Capability};

use crate::{
    error::{Verdict, one_of},
    module::{
        Def, Function, Module,
        types::{Traits, Type},
    },
    sets::{Classes, Stages, stage},
    signature::{self, Want},
};

/// Operands are named by the position of their word, as in the specification's tables: the result
/// type is at 1, and the first operand after the result at 3.
#[derive(Clone, Copy)]
pub(crate) struct Site<'a> {
    pub module: &'a Module<'a>,
    pub inst: Inst<'a>,
    /// The result type, if it has one.
    pub result: &'a Type,
    /// Outside functions, one whose id is 0.
    pub function: &'a Function,
    /// The row of its block, or 0.
    pub block: u32,
}

impl<'a> Deref for Site<'a> {
    type Target = Module<'a>;

    #[inline(always)]
    fn deref(&self) -> &Module<'a> {
        self.module
    }
}

impl<'a> Site<'a> {
    #[inline(always)]
    pub fn new(module: &'a Module<'a>, inst: Inst<'a>, function: &'a Function, block: u32) -> Self {
        let result = module.ty(inst.result_type().map_or(0, |ty| ty.0));
        Self { module, inst, result, function, block }
    }

    #[inline(always)]
    pub fn op(&self) -> Op {
        self.inst.op()
    }

    #[inline(always)]
    pub fn word(&self, position: usize) -> u32 {
        self.inst.word(position)
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.inst.words.len()
    }

    /// The type of the value at `position`.
    #[inline(always)]
    pub fn operand(&self, position: usize) -> &'a Type {
        self.module.type_of(self.word(position))
    }

    /// The definition of the id at `position`.
    #[inline(always)]
    pub fn operand_def(&self, position: usize) -> Def {
        self.def(self.word(position))
    }

    /// How a message names an operand.
    pub fn name(&self, position: usize) -> OperandName {
        let operands = self.op().item().map_or(&[][..], |item| item.operands());
        let is_at_position = operands
            .iter()
            .take(position)
            .all(|operand| operand.quantifier != Quantifier::ZeroOrMore);
        let operand = operands.get(position.wrapping_sub(1)).filter(|_| is_at_position);
        OperandName { name: operand.map_or("", |operand| operand.name()), id: self.word(position) }
    }

    /// Requires that the value at `position` has a type of a set, and returns the type.
    #[inline(always)]
    pub fn expect(&self, position: usize, set: Traits) -> Verdict<&'a Type> {
        let ty = self.operand(position);
        if ty.is(set) { Ok(ty) } else { Err(signature::wrong_operand(self, position, set)) }
    }

    #[inline(always)]
    pub fn expect_result(&self, set: Traits) -> Verdict {
        if self.result.is(set) { Ok(()) } else { Err(signature::wrong_result(self, set)) }
    }

    /// Requires that the value at `position` has exactly the type with this id.
    #[inline(always)]
    pub fn expect_type(&self, position: usize, id: u32) -> Verdict {
        let ty = self.operand(position);
        ensure!(
            ty.id == id && ty.exists(),
            "operand-type",
            "{} must have the type %{id}, but has {ty}",
            self.name(position)
        );
        Ok(())
    }

    #[inline(always)]
    pub fn expect_result_type(&self, id: u32) -> Verdict {
        ensure!(
            self.result.id == id,
            "result-type",
            "the result type must be %{id}, but is {}",
            self.result
        );
        Ok(())
    }

    pub fn expect_constant(&self, position: usize) -> Verdict {
        ensure!(
            self.operand_def(position).is(Def::CONSTANT),
            "not-a-constant",
            "{} must be a constant",
            self.name(position)
        );
        Ok(())
    }

    /// Requires a pointer to one of some storage classes, and returns its type.
    #[inline]
    pub fn expect_pointer(&self, position: usize, classes: Classes) -> Verdict<&'a Type> {
        let ty =
            self.expect(position, crate::module::types::POINTER | crate::module::types::SCALAR)?;
        ensure!(
            classes.allows(ty.storage),
            "storage-class",
            "{} must point to {classes} storage, but points to {}",
            self.name(position),
            ty.storage
        );
        Ok(ty)
    }

    /// Requires that the id at `position` names a type, and returns it.
    #[inline]
    pub fn expect_type_name(&self, position: usize) -> Verdict<&'a Type> {
        let ty = self.module.ty(self.word(position));
        ensure!(ty.exists(), "not-a-type", "{} must be a type", self.name(position));
        Ok(ty)
    }

    /// Checks the operands from `first` on against a row of wants, which starts with the result's.
    pub fn expect_all(&self, first: usize, wants: &[Want]) -> Verdict {
        signature::check(self, wants, first)
    }

    /// Requires one of some capabilities, for `what`.
    pub fn needs(&self, capabilities: &[Capability], what: impl fmt::Display) -> Verdict {
        ensure!(
            self.enables(capabilities),
            "capability",
            "{what} needs the capability {}",
            one_of(capabilities)
        );
        Ok(())
    }

    /// Requires that only entry points of some stages reach the instruction.
    #[inline]
    pub fn only_in(&self, allowed: Stages, vuid: u32, what: impl fmt::Display) -> Verdict {
        let others = self.function.stages & stage::ALL & !allowed;
        ensure!(
            others == 0,
            "stage" / vuid,
            "{what} is only for {}, but an entry point of {} reaches it",
            stage::names(allowed),
            stage::names(others)
        );
        Ok(())
    }

    /// Whether some entry point that reaches the instruction has one of these bits.
    #[inline]
    pub fn is_reached_by(&self, stages: Stages) -> bool {
        self.function.stages & stages != 0
    }
}

/// An operand in a message, as `Coordinate %12`.
pub(crate) struct OperandName {
    name: &'static str,
    id: u32,
}

impl fmt::Display for OperandName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = !self.name.is_empty() && !self.name.contains([',', '~']);
        write!(f, "{} %{}", if is_plain { self.name } else { "the operand" }, self.id)
    }
}
