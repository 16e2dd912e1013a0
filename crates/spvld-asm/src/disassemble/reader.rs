//! Finds the instructions of a module and their operands.

use std::ops::Range;

use spvld_grammar::{Instructions, Item, Kind, Op, OperandError, visit_operands};

use super::DisassemblyError;
use crate::{
    NumericType,
    fact::{Fact, Facts},
    import::Import,
};

/// An instruction that has every operand that the grammar asks for.
pub(super) struct Instruction<'a> {
    pub item: &'static Item,
    pub words: &'a [u32],
    pub operands: &'a [(Kind, Range<usize>)],
    facts: &'a Facts,
}

impl Instruction<'_> {
    pub fn op(&self) -> Op {
        Op(self.words[0] as u16)
    }

    pub fn result(&self) -> Option<u32> {
        let (_, range) = self.operands.iter().take(2).find(|(kind, _)| *kind == Kind::IdResult)?;
        Some(self.words[range.start])
    }

    /// The literal for `words`, which are a constant's value or a case.
    pub fn typed_literal(&self, words: &[u32]) -> Option<String> {
        match (self.op() == Op::Switch, self.facts.get(self.words[1])?) {
            (true, Fact::Number(numeric @ NumericType::Int { .. }))
            | (false, Fact::NumericType(numeric)) => numeric.print(words),
            _ => None,
        }
    }

    pub fn import(&self, id: u32) -> Option<Import> {
        self.facts.import(id)
    }
}

/// Calls `visit` with each instruction after the header.
pub(super) fn read(
    module: &[u32],
    mut visit: impl FnMut(&Instruction),
) -> Result<(), DisassemblyError> {
    let (mut facts, mut operands) = (Facts::default(), Vec::new());
    let mut instructions = Instructions::of_module(module);
    for inst in &mut instructions {
        let (op, words) = (inst.op(), inst.words);
        let error = |message| DisassemblyError { word_offset: inst.at, message };
        let unknown = || error(OperandError::UnknownOpcode(op.0.into()).to_string());
        let item = op.item().ok_or_else(unknown)?;
        operands.clear();
        match visit_operands(words, &mut facts, |kind, range| operands.push((kind, range))) {
            Ok(()) => {}
            // These have twins for operands that are ids, so their own are literals.
            Err(OperandError::UnknownEnumerant(..))
                if matches!(op, Op::Decorate | Op::MemberDecorate | Op::ExecutionMode) =>
            {
                let known = operands.last().map_or(1, |(_, range)| range.end);
                operands.extend((known..words.len()).map(|at| (Kind::LiteralInteger, at..at + 1)));
            }
            Err(reason) => return Err(error(format!("{op}: {reason}"))),
        }
        visit(&Instruction { item, words, operands: &operands, facts: &facts });
        if let Some((id, fact)) = Fact::stated_by(item, words, |id| facts.get(id)) {
            facts.record(id, fact);
        }
    }
    let word_offset = instructions.position();
    let Some(&first) = module.get(word_offset) else { return Ok(()) };
    let fault =
        if first >> 16 == 0 { "has a word count of 0" } else { "runs past the end of the module" };
    Err(DisassemblyError { word_offset, message: format!("{} {fault}", Op(first as u16)) })
}
