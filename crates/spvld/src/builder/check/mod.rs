//! Finds what would make the module invalid, once it is complete.
//!
//! A misuse always fails the module. A *fault* belongs to a function or a global, and counts only if
//! that is live, since the link drops the rest.

mod decorations;
mod dominance;
mod flow;
mod live;
mod operands;
mod types;

use std::fmt::Display;

use spvld_grammar::{Inst, Instructions, Op};

pub(super) use self::dominance::Definitions;
use self::dominance::Dominators;
use super::{Builder, slots::FunctionIndex};

/// Each with the id of its function or global.
#[derive(Default)]
pub(super) struct Faults(Vec<(u32, String)>);

impl Faults {
    #[cold]
    pub fn add(&mut self, subject: u32, what: impl Display) {
        self.0.push((subject, what.to_string()));
    }
}

impl Builder {
    /// The id itself, or its function if it is local.
    fn subject(&self, id: u32) -> u32 {
        match self.slot(id).owner() {
            FunctionIndex::NONE => id,
            owner => self.function(owner).id,
        }
    }

    /// Each block must have its terminator, and each function's blocks be in their order.
    pub(super) fn check(&mut self) {
        let mut faults = std::mem::take(&mut self.faults);
        Instructions::new(&self.globals, 0).for_each(|inst| self.check_global(inst, &mut faults));
        self.check_decorations(&mut faults);
        for &(function, at) in &self.to_check {
            let (inst, subject) = (Inst::read(&self.code, at as usize), self.function(function).id);
            self.check_operands(inst).unwrap_or_else(|what| faults.add(subject, what));
        }
        let mut dominators = Dominators::new(self.blocks.len());
        for function in &self.functions[1..] {
            if Inst::read(&function.head, 0).op() == Op::Function && !function.blocks.is_empty() {
                dominators.read(self, function);
                self.check_flow(function, &mut dominators, &mut faults);
            }
        }
        if faults.0.is_empty() {
            return;
        }
        let users = self.users_of_live_ids();
        for (subject, what) in faults.0 {
            users
                .get(&subject)
                .into_iter()
                .for_each(|&user: &FunctionIndex| self.misuse(user, &what));
        }
    }
}
