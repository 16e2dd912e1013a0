//! A module with its ids taken out, so that equal code is equal in any module.

use spvld_bundle::format::{self, Kind};
use spvld_grammar::{Inst, Op, Shape};

use crate::locals::Locals;
use crate::parse::{Parsed, Role};
use crate::{globals, numbering};

/// One word of an instruction. A global's value is the number of its definition.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Operand {
    pub kind: Kind,
    pub value: u32,
}

impl Operand {
    pub const HOLE: Self = Self { kind: Kind::Hole, value: 0 };

    pub fn is_global(self) -> bool {
        matches!(self.kind, Kind::Global | Kind::DefineGlobal)
    }
}

pub struct Instruction<'a> {
    pub op: Op,
    pub is_code: bool,
    pub operands: &'a [Operand],
    /// For each operand, whether it belongs in the template.
    pub is_fixed: &'a [bool],
}

pub struct Coded {
    pub parsed: Parsed,
    locals: Locals,
    /// For each definition, from [`globals::keys`].
    pub keys: Vec<u64>,
    /// One for each word.
    operands: Vec<Operand>,
    is_fixed: Vec<bool>,
}

impl Coded {
    /// `None` if the module must be stored as it is.
    pub fn new(bytes: &[u8]) -> Option<Self> {
        let parsed = Parsed::new(bytes)?;
        let mut locals = Locals::new(&parsed);
        let mut operands = vec![Operand::HOLE; parsed.words.len()];
        let mut is_fixed = vec![false; parsed.words.len()];
        for (inst, is_code) in parsed.instructions() {
            for (position, (word, role)) in (1..).zip(parsed.operands(inst)) {
                let is_global = |number: u32| parsed.definitions[number as usize].is_global;
                let (kind, value) = match role {
                    Role::Literal => (Kind::Literal, word),
                    Role::Text => (Kind::Text, word),
                    Role::Defines(number) if is_global(number) => (Kind::DefineGlobal, number),
                    Role::Uses(number) if is_global(number) => (Kind::Global, number),
                    Role::Uses(number) if !is_code => (Kind::Far, number),
                    Role::Uses(number) => locals.mention(number, false),
                    Role::Defines(number) => locals.mention(number, true),
                };
                operands[inst.at + position] = Operand { kind, value };
                is_fixed[inst.at + position] = match kind {
                    Kind::Far | Kind::DefineFar => false,
                    _ => !is_code || is_fixed_in_code(inst, position, Operand { kind, value }),
                };
            }
            locals.end_instruction();
        }
        let mut far = 0;
        for operand in &mut operands {
            if matches!(operand.kind, Kind::Far | Kind::DefineFar) {
                let slot = locals.slot(operand.value);
                (operand.value, far) = (format::step(far, slot), slot);
            }
        }
        Some(Self { keys: globals::keys(&parsed), parsed, locals, operands, is_fixed })
    }

    pub fn instructions(&self) -> impl Iterator<Item = Instruction<'_>> {
        self.parsed.instructions().map(|(inst, is_code)| Instruction {
            op: inst.op(),
            is_code,
            operands: &self.operands[inst.at + 1..inst.end()],
            is_fixed: &self.is_fixed[inst.at + 1..inst.end()],
        })
    }

    pub fn numbering(&self) -> Vec<u8> {
        numbering::write(&self.parsed, &self.locals)
    }
}

/// Code's templates hold what takes few values for one opcode, such as the type of the result.
fn is_fixed_in_code(inst: Inst, position: usize, operand: Operand) -> bool {
    /// Where `OpExtInst` names its set.
    const SET: usize = 3;
    match operand.kind {
        Kind::Text | Kind::DefineGlobal | Kind::Define | Kind::DefineUnlisted | Kind::Announce => {
            true
        }
        Kind::Literal => inst.op() != Op::Line && Shape::of(inst.op()).is_known(),
        Kind::Global => {
            position < Shape::of(inst.op()).result() || (inst.op(), position) == (Op::ExtInst, SET)
        }
        Kind::TakeFresh => operand.value == 0,
        _ => false,
    }
}
