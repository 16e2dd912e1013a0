//! Compares the shapes of two types, whatever their decorations and whether or not they are merged.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::{HashSet, quality::FixedState};
use spvld_grammar::{
    Id, Inst, Op,
    enums::{Decoration, StorageClass},
};

use super::{DEEPEST_TYPE, Graph, NodeId};
use crate::{format::object::AtomKind, quirks};

/// Two types that take more pairs than this to compare count as different.
const MOST_PAIRS: usize = 1 << 20;

/// The differences that a comparison overlooks.
#[derive(Clone, Copy, Default)]
pub(crate) struct Leniency {
    /// Pointees, for every storage class. Those in `PhysicalStorageBuffer` never count.
    pub pointees: bool,
    pub signedness: bool,
}

/// The innermost parts at which two types first differ.
pub(crate) struct Difference {
    /// The struct members that lead there.
    pub members: Vec<usize>,
    pub left: NodeId,
    pub right: NodeId,
}

struct Pair {
    left: NodeId,
    right: NodeId,
    /// The pair that it is a part of, and which member it is of that.
    outer: Option<(usize, Option<usize>)>,
}

impl Graph {
    pub fn first_difference(
        &self,
        left: NodeId,
        right: NodeId,
        lenient: Leniency,
    ) -> Option<Difference> {
        let (mut pairs, mut pending) = (vec![Pair { left, right, outer: None }], vec![0]);
        let mut seen = HashSet::default();
        while let Some(index) = pending.pop() {
            let Pair { left, right, .. } = pairs[index];
            if left == right || !seen.insert((left, right)) {
                continue;
            }
            let parts =
                self.matching_parts(left, right, lenient).filter(|_| pairs.len() < MOST_PAIRS);
            let Some(parts) = parts else {
                let path =
                    std::iter::successors(pairs[index].outer, |&(outer, _)| pairs[outer].outer);
                let mut members: Vec<usize> = path.filter_map(|(_, member)| member).collect();
                members.reverse();
                return Some(Difference { members, left, right });
            };
            let is_struct = self.op(left) == Op::TypeStruct && self.op(right) == Op::TypeStruct;
            for (member, (left, right)) in parts.into_iter().enumerate().rev() {
                pending.push(pairs.len());
                pairs.push(Pair { left, right, outer: Some((index, is_struct.then_some(member))) });
            }
        }
        None
    }

    /// A digest of the type's first parts. It is equal for any two types that have no
    /// [`first_difference`](Self::first_difference) without leniency.
    pub fn shape(&self, ty: NodeId) -> u64 {
        const MOST_PARTS: usize = 128;
        let (mut digest, mut pending) = (FixedState::default().build_hasher(), vec![ty]);
        for _ in 0..MOST_PARTS {
            let Some(part) = pending.pop() else { break };
            // A struct of one member may match that member.
            let inner = |&outer: &NodeId| match self.first(outer).inputs() {
                &[member] if self.op(outer) == Op::TypeStruct => Some(self.resolve(Id(member))),
                _ => None,
            };
            let layers = std::iter::successors(Some(part), inner).take(DEEPEST_TYPE);
            let part = layers.last().unwrap_or(part);
            let (inst, start) = (self.first(part), pending.len());
            if self.kind(part) == AtomKind::Constant {
                self.integer(part).hash(&mut digest);
            } else if self.op(part) == Op::TypeStruct {
                // It may go on in further instructions.
                pending.extend(self.members(part).into_iter().take(MOST_PARTS));
                (pending.len() - start).hash(&mut digest);
            } else if self.pointer_class(part) != Some(StorageClass::PhysicalStorageBuffer) {
                for (&word, at) in inst.words.iter().zip(inst.at..).take(MOST_PARTS) {
                    match self.code.is_id(at) {
                        true if Id(word).is_local() => {}
                        true => pending.push(self.resolve(Id(word))),
                        false => word.hash(&mut digest),
                    }
                }
            }
            pending[start..].reverse();
        }
        digest.finish()
    }

    /// The array in a struct that has nothing else.
    pub fn wrapped_array(&self, ty: NodeId) -> Option<NodeId> {
        let member = self.resolve(quirks::slang::wrapped_member(self.first(ty))?);
        (self.op(member) == Op::TypeArray).then_some(member)
    }

    /// The pairs that must match for the two to match, or `None` if they plainly differ.
    fn matching_parts(
        &self,
        left: NodeId,
        right: NodeId,
        lenient: Leniency,
    ) -> Option<Vec<(NodeId, NodeId)>> {
        let (a, b) = (self.first(left), self.first(right));
        let class = self.pointer_class(left);
        let may_cast = lenient.pointees || class == Some(StorageClass::PhysicalStorageBuffer);
        match (a.op(), b.op()) {
            (Op::TypeStruct, Op::TypeArray) => Some(vec![(self.wrapped_array(left)?, right)]),
            (Op::TypeArray, Op::TypeStruct) => Some(vec![(left, self.wrapped_array(right)?)]),
            (Op::TypeStruct, Op::TypeStruct) => {
                let (a, b) = (self.members(left), self.members(right));
                (a.len() == b.len()).then(|| a.into_iter().zip(b).collect())
            }
            (Op::TypeInt, Op::TypeInt) if lenient.signedness => {
                (self.width(left) == self.width(right)).then(Vec::new)
            }
            (
                Op::TypePointer | Op::TypeUntypedPointerKHR,
                Op::TypePointer | Op::TypeUntypedPointerKHR,
            ) if may_cast => (class == self.pointer_class(right)).then(Vec::new),
            _ if self.kind(left) == AtomKind::Constant => self.matching_constants(left, right),
            _ => self.matching_operands(a, b),
        }
    }

    /// Compilers give lengths as signed or unsigned integers.
    fn matching_constants(&self, left: NodeId, right: NodeId) -> Option<Vec<(NodeId, NodeId)>> {
        let identity = |node| (self.integer(node), self.decoration_value(node, Decoration::SpecId));
        match (identity(left), identity(right)) {
            ((None, None), (None, None)) => {
                self.matching_operands(self.first(left), self.first(right))
            }
            (a, b) => (a == b).then(Vec::new),
        }
    }

    fn matching_operands(&self, a: Inst<'_>, b: Inst<'_>) -> Option<Vec<(NodeId, NodeId)>> {
        let mut parts = Vec::new();
        if a.op() != b.op() || a.words.len() != b.words.len() {
            return None;
        }
        for ((&own, &other), at) in a.words.iter().zip(b.words).zip(a.at..) {
            if self.code.is_id(at) {
                parts.push((self.resolve(Id(own)), self.resolve(Id(other))));
            } else if own != other {
                return None;
            }
        }
        Some(parts)
    }
}
