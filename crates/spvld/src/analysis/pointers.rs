//! Where a pointer comes from.

use spvld_grammar::{
    Id, Inst, Op, View,
    view::{self, Ids, Position},
};

use crate::graph::{Graph, NodeId};

/// An instruction that makes one pointer from another: an access chain of any kind, or a copy.
#[derive(Clone, Copy)]
pub(crate) struct Derivation<'a> {
    pub result_type: Id,
    pub result: Id,
    pub base: Id,
    /// The steps into the base's type.
    pub indices: Ids<'a>,
    pub indices_at: Position<Id>,
    /// It first steps over neighbours of what the base points to.
    pub has_element: bool,
    /// Otherwise the instruction states the type that it steps into.
    pub is_typed: bool,
}

impl<'a> Derivation<'a> {
    #[inline]
    pub fn of(inst: Inst<'a>) -> Option<Self> {
        let (base, indices, indices_at, has_element, is_typed) = match inst.view() {
            View::CopyObject(copy) => {
                (copy.operand, Ids::default(), view::AccessChain::indices, false, true)
            }
            View::AccessChain(chain) => {
                (chain.base, chain.indices, view::AccessChain::indices, false, true)
            }
            // It steps by bytes, and its result's type says what lies there.
            _ if inst.op() == Op::RawAccessChainNV => {
                (inst.first_input(), Ids::default(), view::AccessChain::indices, true, false)
            }
            View::PtrAccessChain(chain) => {
                (chain.base, chain.indices, view::PtrAccessChain::indices, true, true)
            }
            View::UntypedAccessChainKHR(chain) => {
                (chain.base, chain.indices, view::UntypedAccessChainKHR::indices, false, false)
            }
            View::UntypedPtrAccessChainKHR(chain) => {
                (chain.base, chain.indices, view::UntypedPtrAccessChainKHR::indices, true, false)
            }
            _ => return None,
        };
        let (result_type, result) = (inst.result_type()?, inst.result()?);
        Some(Self { result_type, result, base, indices, indices_at, has_element, is_typed })
    }
}

/// For an opcode that makes one pointer from another, which of its inputs the other is.
#[inline]
pub(crate) fn base_operand(op: Op) -> Option<usize> {
    match op {
        Op::CopyObject
        | Op::AccessChain
        | Op::InBoundsAccessChain
        | Op::PtrAccessChain
        | Op::InBoundsPtrAccessChain
        | Op::RawAccessChainNV => Some(0),
        Op::UntypedAccessChainKHR
        | Op::UntypedInBoundsAccessChainKHR
        | Op::UntypedPtrAccessChainKHR
        | Op::UntypedInBoundsPtrAccessChainKHR => Some(1),
        _ => None,
    }
}

/// The id that `pointer` is derived from in the end: a variable, a parameter, or a pointer that was
/// computed in some other way. `base_of` takes one step from a local id.
#[inline]
pub(crate) fn root(mut pointer: Id, most_steps: usize, base_of: impl Fn(Id) -> Option<Id>) -> Id {
    for _ in 0..most_steps {
        match pointer.is_local().then(|| base_of(pointer)) {
            Some(Some(base)) => pointer = base,
            _ => break,
        }
    }
    pointer
}

/// The [`root`] of each pointer of a function.
pub(crate) struct Origins(Vec<Option<Id>>);

impl Origins {
    pub fn new(graph: &Graph, function: NodeId) -> Self {
        let mut origins = Self(vec![None; graph.node(function).ids as usize]);
        // A block comes after those that dominate it, so each base's root is known by then.
        for inst in graph.instructions(function) {
            if let Some(&base) = base_operand(inst.op()).and_then(|at| inst.inputs().get(at))
                && let Some(result) = inst.result().filter(|id| id.is_local())
            {
                let origin = origins.of(Id(base));
                if let Some(own) = origins.0.get_mut(result.number() as usize) {
                    *own = Some(origin);
                }
            }
        }
        origins
    }

    pub fn of(&self, pointer: Id) -> Id {
        root(pointer, 1, |id| *self.0.get(id.number() as usize)?)
    }
}

/// What one instruction does with a pointer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
    /// It may read, write or pass it on.
    Unknown,
}

/// Calls `found` with the origin of each id that `function` uses, in the order of its code. Making
/// a pointer from another is no use, and neither is debug information.
pub(crate) fn visit_accesses(
    graph: &Graph,
    function: NodeId,
    mut found: impl FnMut(Id, Access, Inst<'_>),
) {
    let origins = Origins::new(graph, function);
    for inst in graph.instructions(function) {
        let mut report = |pointer, access| found(origins.of(pointer), access, inst);
        match inst.view() {
            View::Load(load) => report(load.pointer, Access::Read),
            View::Store(store) => {
                report(store.value, Access::Unknown);
                report(store.pointer, Access::Write);
            }
            View::CopyMemory(copy) => {
                report(copy.source, Access::Read);
                report(copy.target, Access::Write);
            }
            _ if base_operand(inst.op()).is_some() || graph.is_debug_instruction(inst) => {}
            _ => {
                let inputs = (inst.end() - inst.inputs().len()..).zip(inst.inputs());
                let ids = inputs.filter(|&(at, _)| graph.code.is_id(at));
                ids.for_each(|(_, &word)| report(Id(word), Access::Unknown));
            }
        }
    }
}
