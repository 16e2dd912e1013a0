//! The first walk through a function: its parameters, its blocks and its values.

use spvld_grammar::{ExtSet, Inst, Op, Shape};

use super::{Block, Def, Function, Module, sections};
use crate::error::{Verdict, located};

/// Sees each instruction of a function while the tables hold only what comes before it.
pub(crate) trait Observer {
    fn open_function(&mut self, header: Inst<'_>);

    fn open_block(&mut self, label: Inst<'_>, row: u32);

    /// An instruction of the open block. `ty` is the row of its result's type, or 0.
    fn in_block(&mut self, module: &Module<'_>, inst: Inst<'_>, ty: u32);

    /// One that is in no block, such as a parameter.
    fn between_blocks(&mut self, inst: Inst<'_>);
}

/// What may still come in a block, before its other instructions.
#[derive(Clone, Copy, PartialEq)]
enum Opening {
    Variables,
    Phis,
    Over,
}

/// What is known of the block that is being read.
struct Reading {
    opening: Opening,
    variables: u32,
    block: Block,
}

/// Whether the walk has more to do for an opcode than to define its result.
#[inline(always)]
fn is_notable(op: Op) -> bool {
    const IS_NOTABLE: [bool; 256] = {
        let (mut table, mut opcode) = ([false; 256], 0);
        while opcode < 256 {
            // From `OpFunction` to `OpVariable`, and from `OpPhi` to `OpUnreachable`
            table[opcode as usize] =
                matches!(Op(opcode), Op::ExtInst | Op(54..=59) | Op::SampledImage | Op(245..));
            opcode += 1;
        }
        table
    };
    IS_NOTABLE.get(usize::from(op.0)).is_none_or(|&is_notable| is_notable)
}

impl<'a> Module<'a> {
    /// Reads a function, and returns the position after it.
    pub(super) fn read_function(
        &mut self,
        header: Inst<'a>,
        observer: &mut impl Observer,
    ) -> Verdict<usize> {
        located(header.at, || self.define(header, self.functions.len() as u32, 0))?;
        self.defs.get_mut(header.word(2)).ty = 0;
        observer.open_function(header);
        let (first_block, first_call) = (self.blocks.len() as u32, self.calls.len() as u32);
        let mut at = header.end();
        loop {
            let inst = self.next_instruction(at)?;
            let is_before_blocks = self.blocks.len() as u32 == first_block;
            at = inst.end();
            match inst.op() {
                Op::Label => {
                    let opening = if is_before_blocks { Opening::Variables } else { Opening::Phis };
                    at = self.read_block(inst, opening, observer)?;
                    continue;
                }
                Op::Line | Op::NoLine | Op::FunctionEnd => {}
                op => located(inst.at, || {
                    let is_debug_line = op == Op::ExtInst && self.debug_set(inst).is_some();
                    let is_parameter = op == Op::FunctionParameter && is_before_blocks;
                    ensure!(
                        is_parameter || is_debug_line,
                        "outside-block",
                        "{op} must be in a block, or be a parameter before the first"
                    );
                    self.define(inst, Def::PARAMETER, 0)
                })?,
            }
            observer.between_blocks(inst);
            if inst.op() == Op::FunctionEnd {
                break;
            }
        }
        let blocks = first_block..self.blocks.len() as u32;
        let follows_body = self.functions.last().is_some_and(|last| !last.blocks.is_empty());
        located(header.at, || {
            ensure!(
                !(blocks.is_empty() && follows_body),
                "section-order",
                "functions without a body must come before those with one"
            );
            Ok(())
        })?;
        self.functions.push(Function {
            id: header.word(2),
            words: header.at as u32..at as u32,
            blocks,
            calls: first_call..self.calls.len() as u32,
            ..Function::default()
        });
        Ok(at)
    }

    fn debug_set(&self, extended: Inst<'_>) -> Option<ExtSet> {
        self.import(extended.word(3))?.set.filter(|set| set.is_debug_info())
    }

    /// Reads a block, and returns the position after it.
    #[inline(never)]
    fn read_block(
        &mut self,
        label: Inst<'a>,
        opening: Opening,
        observer: &mut impl Observer,
    ) -> Verdict<usize> {
        let row = self.blocks.len() as u32;
        located(label.at, || self.define(label, row, 0))?;
        observer.open_block(label, row);
        let block = Block { label: label.at as u32, ..Block::default() };
        let (mut reading, mut at) = (Reading { opening, variables: 0, block }, label.end());
        while reading.block.terminator == 0 {
            let inst = self.next_instruction(at)?;
            located(at, || {
                let mut flags = 0;
                if is_notable(inst.op()) {
                    flags = self.note(inst, &mut reading)?;
                } else if inst.op() != Op::Line {
                    reading.opening = Opening::Over;
                }
                let has_type = Shape::of(inst.op()).result() == 2;
                let (true, &[_, ty, id, ..]) = (has_type, inst.words) else {
                    observer.in_block(self, inst, 0);
                    return self.define(inst, row, flags);
                };
                let ty = self.result_type(ty)?;
                observer.in_block(self, inst, ty);
                self.define_value(inst, id, ty, row, flags)
            })?;
            at = inst.end();
        }
        self.blocks.push(reading.block);
        Ok(at)
    }

    /// Checks the place of a [notable](is_notable) instruction, and gives the flags of its result.
    #[inline(always)]
    fn note(&mut self, inst: Inst<'_>, reading: &mut Reading) -> Verdict<u16> {
        let (mut flags, mut opening) = (0, Opening::Over);
        match inst.op() {
            Op::NoLine => opening = reading.opening,
            Op::Phi => {
                opening = Opening::Phis;
                ensure!(
                    reading.opening == opening,
                    "phi-position",
                    "OpPhi must be at the start of a block other than the first"
                );
            }
            Op::Variable | Op::UntypedVariableKHR => {
                opening = Opening::Variables;
                ensure!(
                    reading.opening == opening,
                    "variable-position",
                    "a function's variables must be at the start of its first block"
                );
                let most = self.options.limits.local_variables;
                ensure!(
                    reading.variables < most,
                    "limit",
                    "a function may have {} variables at most",
                    { most }
                );
                reading.variables += 1;
            }
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR => {
                let is_ignored =
                    |set| set != ExtSet::ShaderDebugInfo || self.options.skip_debug_info;
                if reading.opening != Opening::Over && self.debug_set(inst).is_some_and(is_ignored)
                {
                    opening = reading.opening;
                }
                if self.is_non_semantic(inst) {
                    flags = Def::NON_SEMANTIC;
                }
            }
            Op::SelectionMerge | Op::LoopMerge => reading.block.merge = inst.at as u32,
            Op::FunctionCall => self.calls.push(inst.word(3)),
            Op::SampledImage => flags = Def::SAMPLED_IMAGE,
            op @ (Op::Label | Op::Function | Op::FunctionParameter | Op::FunctionEnd) => {
                fail!("block-end", "the block before this {op} must end with a terminator")
            }
            op if sections::is_terminator(op) => reading.block.terminator = inst.at as u32,
            _ => {}
        }
        reading.opening = opening;
        Ok(flags)
    }
}
