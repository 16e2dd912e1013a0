//! Walks the operands of any instruction.

use std::{fmt, ops::Range};

use crate::{Category, ExtSet, Kind, Op, Operand, Quantifier, string};

/// What the words of an instruction do not say about its operands.
pub trait Context {
    /// How to read the instructions of the extended set that has this id.
    fn set(&mut self, id: u32) -> SetOperands;

    /// How many words a value of the `OpSwitch` selector with this id takes.
    fn selector_words(&mut self, id: u32) -> usize;
}

/// How to read the operands of an extended instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetOperands {
    /// As the grammar of this set says.
    Of(ExtSet),
    /// They are all ids, as in every `NonSemantic.*` set.
    Ids,
    /// There is no telling.
    Unknown,
}

impl SetOperands {
    /// How to read the set that is imported as `name`.
    pub fn for_import(name: &str) -> Self {
        if name.starts_with("NonSemantic.") {
            return Self::Ids;
        }
        ExtSet::from_name(name).map_or(Self::Unknown, Self::Of)
    }
}

/// Why the operands of an instruction cannot be told apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandError {
    /// The opcode, or that inside an `OpSpecConstantOp`, is not in the grammar.
    UnknownOpcode(u32),
    /// The extended instruction set is not in the grammar.
    UnknownSet,
    /// The extended set has no instruction with this number.
    UnknownExtendedInstruction(u32),
    /// The instruction ends before an operand of this kind.
    Missing(Kind),
    /// Words follow an enumerant that the grammar lacks, so there is no telling which are ids.
    UnknownEnumerant(Kind, u32),
    /// Words are left over.
    TooLong,
}

impl fmt::Display for OperandError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownOpcode(opcode) => write!(f, "unknown opcode {opcode}"),
            Self::UnknownSet => f.write_str("unknown extended instruction set"),
            Self::UnknownExtendedInstruction(n) => write!(f, "unknown extended instruction {n}"),
            Self::Missing(kind) => write!(f, "an operand of kind {} is cut off", kind.name()),
            Self::UnknownEnumerant(kind, value) => {
                write!(f, "unknown {} {value}, with operands", kind.name())
            }
            Self::TooLong => f.write_str("more operands than the grammar knows of"),
        }
    }
}

impl std::error::Error for OperandError {}

/// Calls `visit` with the kind and the words of each operand of `instruction`, in order.
///
/// The halves of a pair and the parameters of an enumerant come as operands of their own.
pub fn visit_operands(
    instruction: &[u32],
    context: &mut impl Context,
    visit: impl FnMut(Kind, Range<usize>),
) -> Result<(), OperandError> {
    let opcode = instruction.first().map_or(0, |word| word & 0xFFFF);
    let mut walk =
        Walk { words: instruction, at: 1, context, visit, number_words: None, unknown: None };
    walk.list(operands_of(opcode)?)?;
    match walk.unknown {
        _ if walk.at >= instruction.len() => Ok(()),
        Some((kind, value)) => Err(OperandError::UnknownEnumerant(kind, value)),
        None => Err(OperandError::TooLong),
    }
}

fn operands_of(opcode: u32) -> Result<&'static [Operand], OperandError> {
    let item = u16::try_from(opcode).ok().and_then(|opcode| Op(opcode).item());
    Ok(item.ok_or(OperandError::UnknownOpcode(opcode))?.operands())
}

struct Walk<'a, C, V> {
    words: &'a [u32],
    at: usize,
    context: &'a mut C,
    visit: V,
    /// The width of `OpSwitch` cases. Any other number takes the rest of its instruction.
    number_words: Option<usize>,
    /// The last operand with an enumerant that the grammar lacks.
    unknown: Option<(Kind, u32)>,
}

impl<C: Context, V: FnMut(Kind, Range<usize>)> Walk<'_, C, V> {
    fn list(&mut self, operands: &[Operand]) -> Result<(), OperandError> {
        for operand in operands {
            if operand.quantifier == Quantifier::One || self.has_more() {
                self.operand(operand.kind)?;
            }
            if operand.kind == Kind::LiteralExtInstInteger {
                // The set's own list has replaced the `IdRef*` that the core grammar ends with.
                break;
            }
            while operand.quantifier == Quantifier::ZeroOrMore && self.has_more() {
                self.operand(operand.kind)?;
            }
        }
        Ok(())
    }

    fn has_more(&self) -> bool {
        self.at < self.words.len()
    }

    fn operand(&mut self, kind: Kind) -> Result<(), OperandError> {
        if let Some([first, second]) = kind.pair() {
            if kind == Kind::PairLiteralIntegerIdRef && self.number_words.is_none() {
                self.number_words = Some(self.context.selector_words(self.words[1]).max(1));
            }
            self.operand(first)?;
            return self.operand(second);
        }
        let rest = self.words.get(self.at..).unwrap_or_default();
        let len = match kind {
            Kind::LiteralString => string::word_count(rest).unwrap_or(0),
            Kind::LiteralContextDependentNumber => self.number_words.unwrap_or(rest.len()),
            _ => 1,
        };
        if len == 0 || len > rest.len() {
            return Err(OperandError::Missing(kind));
        }
        (self.visit)(kind, self.at..self.at + len);
        self.at += len;
        match (kind, kind.category()) {
            (Kind::LiteralExtInstInteger, _) => self.extended(rest[0]),
            (Kind::LiteralSpecConstantOpInteger, _) => self.inner_operation(rest[0]),
            (_, Category::Enum | Category::Mask) => {
                let mut known = None;
                for item in kind.enumerants_in(rest[0]) {
                    *known.get_or_insert(0) |= item.value();
                    self.list(item.operands())?;
                }
                if known.unwrap_or(0) != rest[0] {
                    self.unknown = Some((kind, rest[0] & !known.unwrap_or(0)));
                }
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn extended(&mut self, number: u32) -> Result<(), OperandError> {
        match self.context.set(self.words[self.at - 2]) {
            SetOperands::Of(set) => {
                let item = set.instruction(number);
                self.list(item.ok_or(OperandError::UnknownExtendedInstruction(number))?.operands())
            }
            SetOperands::Ids => {
                (self.at..self.words.len()).try_for_each(|_| self.operand(Kind::IdRef))
            }
            SetOperands::Unknown => Err(OperandError::UnknownSet),
        }
    }

    fn inner_operation(&mut self, opcode: u32) -> Result<(), OperandError> {
        match operands_of(opcode)? {
            [result_type, _result, rest @ ..]
                if result_type.kind == Kind::IdResultType
                    && opcode != Op::SpecConstantOp.0.into() =>
            {
                self.list(rest)
            }
            _ => Err(OperandError::UnknownOpcode(opcode)),
        }
    }
}
