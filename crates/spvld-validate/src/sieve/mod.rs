//! Passes the commonest instructions in their plainest form, while the first walk reads them.
//!
//! Whether `%c = OpFMul %v3float %a %b` is valid is plain to see as soon as `%a` and `%b` are defined,
//! and most of a module's code is of that kind. The sieve refuses nothing. It lists all that it cannot
//! pass as [`Doubt`]s, for the full check, which has the messages. Debug builds give the full check
//! what was passed too, and panic if it disagrees.

mod code;
pub(crate) mod globals;

use spvld_grammar::Inst;

use crate::module::{Def, Function, Module, Observer};

/// What is left to check of an instruction in a function.
#[derive(Clone, Copy)]
pub(crate) struct Doubt {
    pub at: u32,
    /// The row of its block, or 0.
    pub block: u32,
    pub question: Question,
}

#[derive(Clone, Copy)]
pub(crate) enum Question {
    /// The full check.
    All,
    /// Whether it may use the values of the block with this row.
    Reach(u32),
    /// Whether its function may use this global variable.
    Global(u32),
    /// Nothing. Only debug builds list these.
    Passed,
}

pub(crate) struct Sieve {
    /// In the order of the module.
    pub doubts: Vec<Doubt>,
    /// The function under way, of which only the id and the start are known.
    function: Function,
    block: u32,
    /// For each block, the last block that has used one of its values. Row 0 stands for the globals.
    last_reader: Vec<u32>,
}

impl Sieve {
    pub fn new(words: usize) -> Self {
        let mut last_reader = Vec::with_capacity(128);
        last_reader.push(0);
        Self {
            doubts: Vec::with_capacity(words / 16),
            function: Function::default(),
            block: 0,
            last_reader,
        }
    }

    #[inline(always)]
    fn ask(&mut self, inst: Inst<'_>, question: Question) {
        self.doubts.push(Doubt { at: inst.at as u32, block: self.block, question });
    }

    /// The row of the type of an earlier value, if it has none of the `refused` flags.
    #[inline(always)]
    fn type_of(
        &mut self,
        module: &Module<'_>,
        inst: Inst<'_>,
        id: u32,
        refused: u16,
    ) -> Option<u32> {
        let def = module.def(id);
        let is_near = self.last_reader.get(def.row as usize) == Some(&self.block);
        let is_plain = def.ty != 0 && !def.is(refused);
        (is_plain && (is_near || self.reach_for(inst.at, def.at, def.row))).then_some(def.ty)
    }

    /// Notes the first use in this block of a value from another. `false` for another function's value.
    #[inline(never)]
    fn reach_for(&mut self, at: usize, defined_at: u32, row: u32) -> bool {
        if defined_at < self.function.words.start {
            return false;
        }
        if row != Def::PARAMETER {
            self.last_reader[row as usize] = self.block;
            self.doubts.push(Doubt {
                at: at as u32,
                block: self.block,
                question: Question::Reach(row),
            });
        }
        true
    }
}

impl Observer for Sieve {
    fn open_function(&mut self, header: Inst<'_>) {
        (self.function.id, self.function.words.start) = (header.word(2), header.at as u32);
        self.between_blocks(header);
    }

    #[inline]
    fn open_block(&mut self, label: Inst<'_>, row: u32) {
        (self.block, self.last_reader[0]) = (row, row);
        self.last_reader.push(row);
        if label.words.len() != 2 {
            self.ask(label, Question::All);
        }
    }

    #[inline(always)]
    fn in_block(&mut self, module: &Module<'_>, inst: Inst<'_>, ty: u32) {
        if !self.passes(module, inst, ty) {
            self.ask(inst, Question::All);
        } else if cfg!(debug_assertions) {
            self.ask(inst, Question::Passed);
        }
    }

    fn between_blocks(&mut self, inst: Inst<'_>) {
        self.block = 0;
        self.ask(inst, Question::All);
    }
}
