//! The second walk, which gives the full check to each instruction that the sieve has not passed.

mod forms;
mod ids;
mod site;

use std::ops::Range;

use spvld_grammar::{HEADER_WORDS, Inst};

use self::forms::Forms;
pub(crate) use self::site::Site;
use crate::{
    error::Verdict,
    flow::Flow,
    module::{Def, Function, IdMap, Module},
    rules::{self, Seen},
    sieve::{Doubt, Question, globals},
    signature,
};

/// The global variables that each function names.
#[derive(Default)]
pub(crate) struct Uses {
    variables: Vec<u32>,
    by_function: Vec<Range<usize>>,
}

impl Uses {
    pub fn is_empty(&self) -> bool {
        self.variables.is_empty()
    }

    pub fn of(&self, function_row: u32) -> &[u32] {
        &self.variables[self.by_function[function_row as usize].clone()]
    }
}

struct Walker<'a> {
    module: &'a Module<'a>,
    forms: Forms,
    flow: Flow,
    seen: Seen<'a>,
    uses: Uses,
    /// For each global that needs a look in each function, the function that named it last.
    last_user: IdMap<u32>,
}

pub(crate) fn check_instructions(module: &Module<'_>, mut doubts: &[Doubt]) -> Verdict<Uses> {
    let outside = Function::default();
    let mut walker = Walker {
        module,
        forms: Forms::new(),
        flow: Flow::default(),
        seen: Seen::new(),
        uses: Uses { variables: Vec::with_capacity(module.variables.len()), ..Uses::default() },
        last_user: module.id_map_for(&module.variables),
    };
    let mut at = HEADER_WORDS;
    for function in &module.functions {
        walker.globals(at..function.words.start as usize, &outside)?;
        let count = doubts.iter().take_while(|doubt| doubt.at < function.words.end).count();
        walker.function(function, doubts.split_off(..count).unwrap_or_default())?;
        at = function.words.end as usize;
    }
    walker.globals(at..module.words.len(), &outside)?;
    Ok(walker.uses)
}

impl<'a> Walker<'a> {
    fn globals(&mut self, words: Range<usize>, outside: &'a Function) -> Verdict {
        for inst in self.module.instructions(words) {
            if !globals::passes(self.module, inst, outside) {
                self.instruction(inst, outside, 0)?;
            } else {
                debug_assert_eq!(self.check(inst, outside, 0), Ok(()));
            }
        }
        Ok(())
    }

    fn function(&mut self, function: &'a Function, doubts: &[Doubt]) -> Verdict {
        let (module, first_use) = (self.module, self.uses.variables.len());
        self.flow.analyse(module, function)?;
        for &Doubt { at, block, question } in doubts {
            match question {
                Question::Reach(row) if self.flow.is_available(row, block) => {}
                Question::Reach(_) | Question::All => {
                    self.instruction(module.inst_at(at), function, block)?
                }
                Question::Global(id) if self.last_user.get(id) == function.id => {}
                Question::Global(id) => {
                    let site = Site::new(module, module.inst_at(at), function, block);
                    let verdict = self.global_in_function(&site, id, module.def(id));
                    module.options.unless_waived(verdict.map_err(|error| error.at(at as usize)))?;
                }
                Question::Passed => {
                    debug_assert_eq!(self.check(module.inst_at(at), function, block), Ok(()))
                }
            }
        }
        self.uses.by_function.push(first_use..self.uses.variables.len());
        Ok(())
    }

    #[inline(always)]
    fn instruction(&mut self, inst: Inst<'a>, function: &'a Function, block: u32) -> Verdict {
        let checked = self.check(inst, function, block);
        self.module.options.unless_waived(checked.map_err(|error| error.at(inst.at)))
    }

    #[inline(never)]
    fn check(&mut self, inst: Inst<'a>, function: &'a Function, block: u32) -> Verdict {
        let site = Site::new(self.module, inst, function, block);
        let Some(mut ids) = self.forms.ids(&site)? else {
            return Ok(());
        };
        while ids != 0 {
            self.id(&site, ids.trailing_zeros() as usize)?;
            ids &= ids - 1;
        }
        while let Some(position) = self.forms.far_ids.pop() {
            self.id(&site, position)?;
        }
        if site.result.value_flags & Def::LOGICAL_POINTER != 0 {
            rules::pointers::logical_result(&site)?;
        }
        let first = if site.result.exists() { 3 } else { 1 };
        signature::check(&site, signature::of_core(inst.op()), first)?;
        rules::check(&site, &mut self.flow, &mut self.seen)
    }
}
