//! Compares the shapes of two types, whatever their decorations and whether or not they are merged.

use foldhash::HashSet;
use spvld_grammar::{
    Op,
    enums::{Decoration, StorageClass},
};

use super::{Graph, NodeId};
use crate::{object::Kind, words::Inst};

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

    /// The array in a struct that has nothing else. Slang wraps arrays so to lay them out.
    pub fn wrapped_array(&self, ty: NodeId) -> Option<NodeId> {
        let inst = self.first(ty);
        let member = self.resolve(inst.word(2));
        let wraps = inst.op() == Op::TypeStruct && inst.words.len() == 3;
        (wraps && self.op(member) == Op::TypeArray).then_some(member)
    }

    /// The pairs that must match for the two to match, or `None` if they plainly differ.
    fn matching_parts(
        &self,
        left: NodeId,
        right: NodeId,
        lenient: Leniency,
    ) -> Option<Vec<(NodeId, NodeId)>> {
        let (a, b) = (self.first(left), self.first(right));
        let may_cast = lenient.pointees || a.word(2) == StorageClass::PhysicalStorageBuffer.0;
        let same_first_operand = || (a.word(2) == b.word(2)).then(Vec::new);
        match (a.op(), b.op()) {
            (Op::TypeStruct, Op::TypeArray) => Some(vec![(self.wrapped_array(left)?, right)]),
            (Op::TypeArray, Op::TypeStruct) => Some(vec![(left, self.wrapped_array(right)?)]),
            (Op::TypeStruct, Op::TypeStruct) => {
                let (a, b) = (self.members(left), self.members(right));
                (a.len() == b.len()).then(|| a.into_iter().zip(b).collect())
            }
            (Op::TypeInt, Op::TypeInt) if lenient.signedness => same_first_operand(),
            (
                Op::TypePointer | Op::TypeUntypedPointerKHR,
                Op::TypePointer | Op::TypeUntypedPointerKHR,
            ) if may_cast => same_first_operand(),
            _ if self.kind(left) == Kind::Constant => self.matching_constants(left, right),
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
        for position in 0..a.words.len().max(1) {
            if position > 0 && self.code.is_id(a.at + position) {
                parts.push((self.resolve(a.word(position)), self.resolve(b.word(position))));
            } else if a.word(position) != b.word(position) {
                return None;
            }
        }
        Some(parts)
    }
}
