//! Matches an operation against the [rules](super::rules), and builds what replaces it.

use spvld_grammar::{Id, Op, view};

use super::{rules::RULES, values::Values};
use crate::{
    graph::{Graph, NodeId, Type, truncate},
    ir::{Effect, Form},
};

/// A name that stands twice in a rule is the same value each time. A constant may be a vector of
/// equal components. A constant that stands only on the right gets the type of the result.
#[derive(Clone, Copy)]
pub(super) enum Leaf {
    X,
    Y,
    Z,
    /// Any two constants, all of whose components are defined.
    C,
    D,
    Undefined,
    True,
    False,
    /// Integers.
    Zero,
    One,
    AllOnes,
    /// Floats. They match nothing where denormals may be flushed, since then even `x * 1` changes `x`.
    FloatOne,
    PlusZero,
    MinusZero,
}

/// The value that each [`Leaf`] has matched, or 0.
type Matched = [Id; Leaf::MinusZero as usize + 1];

pub(super) enum Pattern {
    Leaf(Leaf),
    /// On a rule's right side, it gets the type of the result.
    Operation(Op, &'static [Pattern]),
}

pub(super) struct Rule {
    pub op: Op,
    pub operands: &'static [Pattern],
    pub result: Pattern,
}

macro_rules! rules {
    (@pattern $leaf:ident) => {
        super::patterns::Pattern::Leaf(super::patterns::Leaf::$leaf)
    };
    (@pattern $op:ident $operands:tt) => {
        super::patterns::Pattern::Operation(spvld_grammar::Op::$op, rules!(@list $operands))
    };
    (@list ($($name:ident $(($($inner:tt)*))?),*)) => {
        &[$(rules!(@pattern $name $(($($inner)*))?)),*]
    };
    ($($op:ident $operands:tt => $result:ident $(($($inner:tt)*))?,)*) => {
        &[$(Rule {
            op: spvld_grammar::Op::$op,
            operands: rules!(@list $operands),
            result: rules!(@pattern $result $(($($inner)*))?),
        }),*]
    };
}
pub(super) use rules;

/// The bits of 1.0 as a 16-bit float.
const HALF_ONE: u32 = 0x3C00;

/// No opcode with a rule is this high.
const OPCODES: usize = 256;
const NO_RULE: u8 = u8::MAX;

/// For each opcode its first rule, and for each rule the next one of the same opcode.
const CHAINS: ([u8; OPCODES], [u8; RULES.len()]) = {
    assert!(RULES.len() <= NO_RULE as usize);
    let (mut first, mut next, mut index) =
        ([NO_RULE; OPCODES], [NO_RULE; RULES.len()], RULES.len());
    while index > 0 {
        index -= 1;
        let op = RULES[index].op.0 as usize;
        (next[index], first[op]) = (first[op], index as u8);
    }
    (first, next)
};

/// What shows at a glance of an operation's operands, one bit each. Most rules need something that
/// most operations lack, and are then not tried.
type Traits = u64;
const CONSTANT: Traits = 1;
/// A constant that may be false or a zero, and one that may be true, 1 or all ones.
const NOUGHT: Traits = 1 << 1;
const UNIT: Traits = 1 << 2;
const UNDEFINED: Traits = 1 << 3;
/// The last two operands are the same.
const TWINS: Traits = 1 << 4;

/// Some operand is the result of this opcode, or of another with the same bit.
#[inline(always)]
const fn made_by(op: Op) -> Traits {
    1 << (8 + op.0 % 56)
}

/// It goes by the first word of the first component, so it may claim too much.
#[inline(never)]
fn traits_of_global(graph: &Graph, mut node: NodeId) -> Traits {
    if let Some(composite) = view::ConstantComposite::of(graph.first(node)) {
        node = composite.parts.get(0).map_or(node, |part| graph.resolve(part));
    }
    CONSTANT
        | match (graph.op(node), view::Constant::of(graph.first(node))) {
            (Op::Constant, Some(constant)) => {
                let word = constant.bits() as u32;
                let is_unit =
                    word & word.wrapping_add(1) == 0 || [HALF_ONE, 1_f32.to_bits()].contains(&word);
                let is_nought = word & word.wrapping_sub(1) == 0;
                (if is_nought { NOUGHT } else { 0 }) | if is_unit { UNIT } else { 0 }
            }
            (Op::ConstantFalse | Op::ConstantNull, _) => NOUGHT,
            (Op::ConstantTrue, _) => UNIT,
            (Op::Undef, _) => UNDEFINED,
            _ => 0,
        }
}

/// For each rule, the traits without which it cannot match.
const NEEDED: [Traits; RULES.len()] = {
    let (mut all, mut index) = ([0; RULES.len()], 0);
    while index < RULES.len() {
        let mut rest = RULES[index].operands;
        if let [.., Pattern::Leaf(Leaf::X), Pattern::Leaf(Leaf::X)] = rest {
            all[index] = TWINS;
        }
        while let [first, others @ ..] = rest {
            all[index] |= match *first {
                Pattern::Leaf(Leaf::X | Leaf::Y | Leaf::Z) => 0,
                Pattern::Leaf(Leaf::C | Leaf::D) => CONSTANT,
                Pattern::Leaf(Leaf::Undefined) => UNDEFINED,
                Pattern::Leaf(Leaf::False | Leaf::Zero | Leaf::PlusZero | Leaf::MinusZero) => {
                    NOUGHT
                }
                Pattern::Leaf(Leaf::True | Leaf::One | Leaf::AllOnes | Leaf::FloatOne) => UNIT,
                Pattern::Operation(op, _) => made_by(op),
            };
            rest = others;
        }
        index += 1;
    }
    all
};

#[inline]
pub(super) fn is_commutative(op: Op) -> bool {
    matches!(
        op,
        Op::IAdd
            | Op::IMul
            | Op::FAdd
            | Op::FMul
            | Op::BitwiseAnd
            | Op::BitwiseOr
            | Op::BitwiseXor
            | Op::IEqual
            | Op::INotEqual
            | Op::LogicalAnd
            | Op::LogicalOr
            | Op::LogicalEqual
            | Op::LogicalNotEqual
    )
}

impl Values<'_> {
    #[inline]
    pub(super) fn apply_rules(&mut self, form: Form, operands: &[u32]) -> Option<Id> {
        let mut index = *CHAINS.0.get(form.op.0 as usize).filter(|&&first| first != NO_RULE)?;
        let traits = self.traits(operands);
        while let Some(&needed) = NEEDED.get(index as usize) {
            if needed & !traits == 0
                && let Some(value) = self.apply_rule(&RULES[index as usize], form, operands)
            {
                return Some(value);
            }
            index = CHAINS.1[index as usize];
        }
        None
    }

    #[inline(always)]
    fn traits(&self, operands: &[u32]) -> Traits {
        let of_one = |&word: &u32| match Id(word).is_local() {
            true => made_by(self.function[Id(word)].form.op),
            false => traits_of_global(self.graph, NodeId(word)),
        };
        let has_twins = matches!(*operands, [.., a, b] if a == b);
        operands.iter().map(of_one).fold(if has_twins { TWINS } else { 0 }, |all, one| all | one)
    }

    #[inline(never)]
    fn apply_rule(&mut self, rule: &Rule, form: Form, operands: &[u32]) -> Option<Id> {
        let mut matched = Matched::default();
        if !self.operands_match(form.op, rule.operands, operands, &mut matched) {
            return None;
        }
        self.build(&rule.result, form, &matched).filter(|&value| self.type_of(value) == form.ty)
    }

    fn operands_match(
        &self,
        op: Op,
        patterns: &[Pattern],
        operands: &[u32],
        matched: &mut Matched,
    ) -> bool {
        if let ([first, second], &[a, b], true) = (patterns, operands, is_commutative(op)) {
            let before = *matched;
            return [(a, b), (b, a)].into_iter().any(|(a, b)| {
                *matched = before;
                self.matches(first, Id(a), matched) && self.matches(second, Id(b), matched)
            });
        }
        patterns.len() == operands.len()
            && patterns
                .iter()
                .zip(operands)
                .all(|(own, &word)| self.matches(own, Id(word), matched))
    }

    #[inline]
    fn matches(&self, pattern: &Pattern, value: Id, matched: &mut Matched) -> bool {
        match *pattern {
            Pattern::Operation(op, operands) => {
                self.is_transparent(value)
                    && self.function[value].form.op == op
                    && self.operands_match(op, operands, self.function.operands(value), matched)
            }
            Pattern::Leaf(leaf) => {
                let earlier = std::mem::replace(&mut matched[leaf as usize], value);
                match leaf {
                    Leaf::X | Leaf::Y | Leaf::Z => earlier == Id::default() || earlier == value,
                    _ if value.is_local() => false,
                    Leaf::C | Leaf::D => {
                        (earlier == Id::default() || earlier == value)
                            && self.folder.knows(self.graph, NodeId(value.0))
                    }
                    Leaf::Undefined => self.graph.is_undefined(value),
                    _ => self
                        .graph
                        .uniform_bits(value)
                        .is_some_and(|bits| self.bits_of(leaf, self.type_of(value)) == Some(bits)),
                }
            }
        }
    }

    /// The bits of each component of the constant `leaf`, if `ty` has such a constant.
    fn bits_of(&self, leaf: Leaf, ty: NodeId) -> Option<u64> {
        Some(match (leaf, self.graph.ty(self.graph.scalar_type(ty))) {
            (Leaf::False, Type::Bool) | (Leaf::Zero, Type::Int { .. }) => 0,
            (Leaf::True, Type::Bool) | (Leaf::One, Type::Int { .. }) => 1,
            (Leaf::AllOnes, Type::Int { width, .. }) => truncate(u64::MAX, width),
            (_, Type::Float { width, encoding: None }) if !self.folder.may_flush => {
                match (leaf, width) {
                    (Leaf::PlusZero, _) => 0,
                    (Leaf::MinusZero, 1..=64) => 1 << (width - 1),
                    (Leaf::FloatOne, 16) => HALF_ONE.into(),
                    (Leaf::FloatOne, 32) => 1_f32.to_bits().into(),
                    (Leaf::FloatOne, 64) => 1_f64.to_bits(),
                    _ => return None,
                }
            }
            _ => return None,
        })
    }

    /// `form` is that of the operation which is being replaced.
    fn build(&mut self, pattern: &Pattern, form: Form, matched: &Matched) -> Option<Id> {
        match *pattern {
            Pattern::Leaf(leaf) if matched[leaf as usize] != Id::default() => {
                Some(matched[leaf as usize])
            }
            Pattern::Leaf(leaf) => {
                let lanes =
                    vec![self.bits_of(leaf, form.ty)?; self.lane_count(form.ty).unwrap_or(1)];
                self.folder.make(self.graph, form.ty, &lanes).map(Id::from)
            }
            // The decorations of a float operation, such as NoContraction, say how it must be computed.
            Pattern::Operation(..)
                if !form.notes.is_transparent()
                    && self.graph.op(self.graph.scalar_type(form.ty)) == Op::TypeFloat =>
            {
                None
            }
            Pattern::Operation(op, operands) => {
                let operands = operands.iter().map(|own| Some(self.build(own, form, matched)?.0));
                let operands: Vec<u32> = operands.collect::<Option<_>>()?;
                // A promise such as NoSignedWrap was made of the old operands.
                let notes = self.notes.meaning(form.notes).of_value;
                let effect = Effect::of(op);
                Some(self.compute(Form { notes, effect, ..Form::pure(op, form.ty) }, &operands))
            }
        }
    }
}
