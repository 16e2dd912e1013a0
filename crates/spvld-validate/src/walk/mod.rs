//! The second walk, which checks each instruction where it stands.

mod forms;
mod ids;
mod plain;
mod repeats;
mod site;

use std::ops::Range;

use spvld_grammar::{ExtSet, HEADER_WORDS, Inst, Op, Shape};

pub(crate) use self::site::Site;
use self::{
    forms::Forms,
    repeats::{Outline, Repeats},
};
use crate::{
    error::{Verdict, located},
    flow::Flow,
    module::{Def, Function, IdMap, Module},
    rules::{self, Seen},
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

/// What may still come in a block, before its other instructions.
#[derive(Clone, Copy, PartialEq)]
enum Opening {
    Variables,
    Phis,
    Over,
}

struct Walker<'a> {
    module: &'a Module<'a>,
    forms: Forms,
    repeats: Repeats,
    flow: Flow,
    seen: Seen<'a>,
    uses: Uses,
    /// For each global that needs a look in each function, the function that named it last.
    last_user: IdMap<u32>,
}

pub(crate) fn check_instructions(module: &Module<'_>) -> Verdict<Uses> {
    let outside = Function::default();
    let mut walker = Walker {
        module,
        forms: Forms::new(),
        repeats: Repeats::new(),
        flow: Flow::default(),
        seen: Seen::default(),
        uses: Uses::default(),
        last_user: module.id_map_for(&module.variables),
    };
    let mut at = HEADER_WORDS;
    for function in &module.functions {
        walker.outside_blocks(at..function.words.start as usize, &outside)?;
        walker.function(function)?;
        at = function.words.end as usize;
    }
    walker.outside_blocks(at..module.words.len(), &outside)?;
    Ok(walker.uses)
}

impl<'a> Walker<'a> {
    fn outside_blocks(&mut self, words: Range<usize>, function: &'a Function) -> Verdict {
        for inst in self.module.instructions(words) {
            if function.id != 0 || !plain::is_plain_global(self.module, inst) {
                self.instruction(inst, function, 0, None)?;
            }
        }
        Ok(())
    }

    fn function(&mut self, function: &'a Function) -> Verdict {
        let (module, first_use) = (self.module, self.uses.variables.len());
        self.flow.analyse(module, function)?;
        let (mut at, mut variables) = (function.words.start as usize, 0);
        for row in function.blocks.clone() {
            let block = module.blocks[row as usize];
            if at != block.label as usize {
                self.outside_blocks(at..block.label as usize, function)?;
            }
            at = module.inst_at(block.terminator).end();
            let is_first = row == function.blocks.start;
            let mut opening = if is_first { Opening::Variables } else { Opening::Phis };
            for inst in module.instructions(block.label as usize..at) {
                if opening != Opening::Over || is_opener(inst.op()) {
                    opening = located(inst.at, || self.opening_after(inst, opening))?;
                    variables += u32::from(opening == Opening::Variables && is_opener(inst.op()));
                }
                let outline = repeats::outline(module, &self.flow, inst, function, row);
                let is_known = outline.map_or_else(
                    || plain::is_plain_in_block(inst),
                    |outline| self.repeats.has(outline),
                );
                // Debug builds make sure that the short ways pass nothing that the long one refuses.
                debug_assert!(!is_known || self.check(inst, function, row, None).is_ok());
                if !is_known {
                    self.instruction(inst, function, row, outline)?;
                }
            }
        }
        self.outside_blocks(at..function.words.end as usize, function)?;
        self.uses.by_function.push(first_use..self.uses.variables.len());
        let most = module.options.limits.local_variables;
        located(function.words.start as usize, || {
            ensure!(variables <= most, "limit", "a function may have {most} variables at most");
            Ok(())
        })
    }

    #[inline]
    fn opening_after(&self, inst: Inst<'_>, opening: Opening) -> Verdict<Opening> {
        match inst.op() {
            Op::Label | Op::Line | Op::NoLine => {}
            Op::Phi => {
                ensure!(
                    opening == Opening::Phis,
                    "phi-position",
                    "OpPhi must be at the start of a block other than the first"
                );
            }
            Op::Variable | Op::UntypedVariableKHR => {
                ensure!(
                    opening == Opening::Variables,
                    "variable-position",
                    "a function's variables must be at the start of its first block"
                );
            }
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                let set = self.module.import(inst.word(3)).and_then(|import| import.set);
                let is_ignored = set.is_some_and(|set| {
                    set.is_debug_info()
                        && (set != ExtSet::ShaderDebugInfo || self.module.options.skip_debug_info)
                });
                return Ok(if is_ignored { opening } else { Opening::Over });
            }
            _ => return Ok(Opening::Over),
        }
        Ok(opening)
    }

    #[inline(always)]
    fn instruction(
        &mut self,
        inst: Inst<'a>,
        function: &'a Function,
        block: u32,
        outline: Option<Outline>,
    ) -> Verdict {
        let checked = self.check(inst, function, block, outline);
        self.module.options.unless_waived(checked.map_err(|error| error.at(inst.at)))
    }

    #[inline(never)]
    fn check(
        &mut self,
        inst: Inst<'a>,
        function: &'a Function,
        block: u32,
        outline: Option<Outline>,
    ) -> Verdict {
        let module = self.module;
        let has_type = Shape::of(inst.op()).result() == 2;
        let result = module.ty(if has_type { inst.word(1) } else { 0 });
        let site = Site { module, inst, result, function, block };
        let Some(all_ids) = self.forms.ids(&site)? else {
            return Ok(());
        };
        let mut ids = all_ids;
        while ids != 0 {
            self.id(&site, ids.trailing_zeros() as usize)?;
            ids &= ids - 1;
        }
        while let Some(position) = self.forms.far_ids.pop() {
            self.id(&site, position)?;
        }
        if result.value_flags & Def::LOGICAL_POINTER != 0 {
            rules::pointers::logical_result(&site)?;
        }
        signature::check(&site, signature::of_core(inst.op()), if has_type { 3 } else { 1 })?;
        rules::check(&site, &mut self.flow, &mut self.seen)?;
        if let Some(outline) = outline {
            self.repeats.add(outline, &site, all_ids);
        }
        Ok(())
    }
}

#[inline]
fn is_opener(op: Op) -> bool {
    matches!(op, Op::Phi | Op::Variable | Op::UntypedVariableKHR)
}
