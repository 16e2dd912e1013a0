//! The operands of an operation by name, for the opcodes that passes take apart.

use spvld_grammar::{Id, Op};

use super::Function;

#[derive(Clone, Copy)]
pub(crate) enum View<'a> {
    Variable {
        initializer: Option<Id>,
    },
    Load {
        pointer: Id,
        access: &'a [u32],
    },
    Store {
        pointer: Id,
        value: Id,
        access: &'a [u32],
    },
    /// One without memory operands.
    CopyMemory {
        target: Id,
        source: Id,
    },
    /// `OpAccessChain` and `OpInBoundsAccessChain`.
    AccessChain {
        base: Id,
        indices: &'a [u32],
    },
    /// `OpLifetimeStart` and `OpLifetimeStop`.
    Lifetime {
        pointer: Id,
    },
    CopyObject {
        value: Id,
    },
    CopyLogical {
        value: Id,
    },
    LogicalNot {
        value: Id,
    },
    Construct {
        parts: &'a [u32],
    },
    Extract {
        composite: Id,
        path: &'a [u32],
    },
    ExtractDynamic {
        vector: Id,
        index: Id,
    },
    Insert {
        part: Id,
        composite: Id,
        path: &'a [u32],
    },
    Shuffle {
        first: Id,
        second: Id,
        picks: &'a [u32],
    },
    Call {
        callee: Id,
        arguments: &'a [u32],
    },
    Extended {
        set: Id,
        number: u32,
        operands: &'a [u32],
    },
    Other,
}

impl<'a> View<'a> {
    #[inline(always)]
    pub fn of(op: Op, operands: &'a [u32]) -> Self {
        match (op, operands) {
            (Op::Variable, [_, rest @ ..]) => {
                Self::Variable { initializer: rest.first().copied().map(Id) }
            }
            (Op::Load, &[pointer, ref access @ ..]) => Self::Load { pointer: Id(pointer), access },
            (Op::Store, &[pointer, value, ref access @ ..]) => {
                Self::Store { pointer: Id(pointer), value: Id(value), access }
            }
            (Op::CopyMemory, &[target, source]) => {
                Self::CopyMemory { target: Id(target), source: Id(source) }
            }
            (Op::AccessChain | Op::InBoundsAccessChain, &[base, ref indices @ ..]) => {
                Self::AccessChain { base: Id(base), indices }
            }
            (Op::LifetimeStart | Op::LifetimeStop, &[pointer, ..]) => {
                Self::Lifetime { pointer: Id(pointer) }
            }
            (Op::CopyObject, &[value]) => Self::CopyObject { value: Id(value) },
            (Op::CopyLogical, &[value]) => Self::CopyLogical { value: Id(value) },
            (Op::LogicalNot, &[value]) => Self::LogicalNot { value: Id(value) },
            (Op::CompositeConstruct, parts) => Self::Construct { parts },
            (Op::CompositeExtract, &[composite, ref path @ ..]) => {
                Self::Extract { composite: Id(composite), path }
            }
            (Op::VectorExtractDynamic, &[vector, index]) => {
                Self::ExtractDynamic { vector: Id(vector), index: Id(index) }
            }
            (Op::CompositeInsert, &[part, composite, ref path @ ..]) => {
                Self::Insert { part: Id(part), composite: Id(composite), path }
            }
            (Op::VectorShuffle, &[first, second, ref picks @ ..]) => {
                Self::Shuffle { first: Id(first), second: Id(second), picks }
            }
            (Op::FunctionCall, &[callee, ref arguments @ ..]) => {
                Self::Call { callee: Id(callee), arguments }
            }
            (Op::ExtInst, &[set, number, ref operands @ ..]) => {
                Self::Extended { set: Id(set), number, operands }
            }
            _ => Self::Other,
        }
    }

    /// The number of a `DebugDeclare` or a `DebugValue`, and the variable or value that it describes.
    #[inline]
    pub fn description(self) -> Option<(u32, Id)> {
        match self {
            Self::Extended { number, operands: &[_, described, ..], .. } => {
                Some((number, Id(described)))
            }
            _ => None,
        }
    }
}

impl Function {
    #[inline(always)]
    pub fn view(&self, id: Id) -> View<'_> {
        View::of(self[id].form.op, self.operands(id))
    }
}
