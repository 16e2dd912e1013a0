//! Names each mention of a local by its rank in one of the three lists that the reader keeps.

use spvld_bundle::format::{Kind, LIST_REACH};

use crate::parse::{Parsed, Role};

#[derive(Clone, Copy, PartialEq, Eq)]
enum List {
    Fresh,
    Kept,
    Early,
}

#[derive(Clone, Copy, Default)]
struct Local {
    /// How often code still mentions it.
    mentions: u32,
    /// Counted from the module's first local.
    slot: Option<u32>,
    list: Option<List>,
}

/// Locals are the numbers of their definitions here.
pub struct Locals {
    locals: Vec<Local>,
    lists: [Vec<u32>; 3],
    next_slot: u32,
    /// The result of this instruction, which joins the fresh list at its end.
    result: Option<u32>,
}

impl Locals {
    pub fn new(parsed: &Parsed) -> Self {
        let mut locals = vec![Local::default(); parsed.definitions.len()];
        for (inst, _) in parsed.instructions().filter(|&(_, is_code)| is_code) {
            for (_, role) in parsed.operands(inst) {
                if let Role::Defines(local) | Role::Uses(local) = role {
                    locals[local as usize].mentions += 1;
                }
            }
        }
        Self { locals, lists: Default::default(), next_slot: 0, result: None }
    }

    /// The operand for a mention in code. A far one's value is the local itself.
    pub fn mention(&mut self, number: u32, defines: bool) -> (Kind, u32) {
        let local = &mut self.locals[number as usize];
        local.mentions -= 1;
        let is_last = local.mentions == 0;
        if local.slot.is_none() {
            local.slot = Some(self.next_slot);
            self.next_slot += 1;
            return match (defines, is_last) {
                (true, true) => (Kind::DefineUnlisted, 0),
                (true, false) => {
                    self.result = Some(number);
                    (Kind::Define, 0)
                }
                (false, _) => {
                    self.push(List::Early, number);
                    (Kind::Announce, 0)
                }
            };
        }
        let Some((list, rank)) = self.remove(number) else {
            return (if defines { Kind::DefineFar } else { Kind::Far }, number);
        };
        if !is_last {
            self.push(if list == List::Early { List::Early } else { List::Kept }, number);
        }
        let [keep, take] = match list {
            List::Fresh => [Kind::KeepFresh, Kind::TakeFresh],
            List::Kept => [Kind::KeepKept, Kind::TakeKept],
            List::Early if defines => [Kind::DefineKeepEarly, Kind::DefineTakeEarly],
            List::Early => [Kind::KeepEarly, Kind::TakeEarly],
        };
        (if is_last { take } else { keep }, rank)
    }

    pub fn end_instruction(&mut self) {
        if let Some(result) = self.result.take() {
            self.push(List::Fresh, result);
        }
    }

    /// A local's slot, once all code has been seen.
    pub fn slot(&self, number: u32) -> u32 {
        self.locals[number as usize].slot.expect("code defines each local")
    }

    fn push(&mut self, list: List, number: u32) {
        self.locals[number as usize].list = Some(list);
        self.lists[list as usize].push(number);
    }

    /// Takes a local from its list, if it is within reach there.
    fn remove(&mut self, number: u32) -> Option<(List, u32)> {
        let list = self.locals[number as usize].list?;
        let items = &mut self.lists[list as usize];
        let rank = items.iter().rev().take(LIST_REACH).position(|&item| item == number)?;
        items.remove(items.len() - 1 - rank);
        Some((list, rank as u32))
    }
}
