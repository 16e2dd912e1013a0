//! The values of specialization constants, and of the expressions over them.

use foldhash::HashMap;
use spvld_grammar::{Id, Op, View, view};

use crate::{
    constants::fold::Folder,
    format::object::AtomKind,
    graph::{Graph, NodeId},
};

/// Each value is worked out when it is first asked for, so this also knows which constants mattered.
pub(crate) struct Specialisation {
    folder: Folder,
    /// The bits of the constants that were given a value.
    given: HashMap<NodeId, u64>,
    /// The others take their defaults.
    freezes: bool,
    /// For each node that was asked for, a constant that cannot be specialized; or the node itself.
    values: Vec<NodeId>,
    consulted: Vec<u32>,
}

#[inline]
pub(crate) fn is_specializable(graph: &Graph, node: NodeId) -> bool {
    graph.kind(node) == AtomKind::Constant
        && matches!(
            graph.op(node),
            Op::SpecConstant
                | Op::SpecConstantTrue
                | Op::SpecConstantFalse
                | Op::SpecConstantComposite
                | Op::SpecConstantCompositeReplicateEXT
                | Op::SpecConstantOp
        )
}

fn is_scalar(op: Op) -> bool {
    matches!(op, Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse)
}

/// The default of a scalar specialization constant.
pub(crate) fn default_bits(graph: &Graph, constant: NodeId) -> u64 {
    view::Constant::of(graph.first(constant))
        .map_or(u64::from(graph.op(constant) == Op::SpecConstantTrue), view::Constant::bits)
}

impl Specialisation {
    pub fn new(graph: &Graph, folder: Folder, given: HashMap<NodeId, u64>, freezes: bool) -> Self {
        Self {
            folder,
            consulted: Vec::with_capacity(given.len()),
            given,
            freezes,
            values: vec![NodeId::NONE; graph.len()],
        }
    }

    /// The `SpecId`s whose values were asked for, in order.
    pub fn into_consulted(mut self) -> Vec<u32> {
        self.consulted.sort_unstable();
        self.consulted.dedup();
        self.consulted
    }

    pub fn is_empty(&self) -> bool {
        self.given.is_empty() && !self.freezes
    }

    /// What the canonical `node` stands for: itself, unless it is a constant that has become known.
    #[inline(always)]
    pub fn value(&mut self, graph: &mut Graph, node: NodeId) -> NodeId {
        match self.values.get(node.index()) {
            None => node,
            Some(&NodeId::NONE) => self.work_out(graph, node),
            Some(&known) => known,
        }
    }

    #[inline(never)]
    fn work_out(&mut self, graph: &mut Graph, node: NodeId) -> NodeId {
        if !is_specializable(graph, node) || is_scalar(graph.op(node)) {
            let value = is_specializable(graph, node).then(|| self.scalar(graph, node)).flatten();
            self.values[node.index()] = value.unwrap_or(node);
            return self.values[node.index()];
        }
        let mut pending = vec![(node, false)];
        while let Some((next, has_operands)) = pending.pop() {
            if has_operands {
                self.values[next.index()] = self.evaluate(graph, next).unwrap_or(next);
            } else if self.values.get(next.index()) == Some(&NodeId::NONE) {
                // Until it is known, and for good if it depends on itself.
                self.values[next.index()] = next;
                if is_specializable(graph, next) {
                    pending.push((next, true));
                    pending.extend(
                        graph.code_uses(next).iter().map(|&used| (graph.canon(used), false)),
                    );
                }
            }
        }
        self.values[node.index()]
    }

    fn evaluate(&mut self, graph: &mut Graph, node: NodeId) -> Option<NodeId> {
        if is_scalar(graph.op(node)) {
            return self.scalar(graph, node);
        }
        let (ty, first) = (graph.type_of(node), graph.first(node));
        let mut inst = graph.canonical(first);
        inst.map_globals(|id| {
            self.values
                .get(id.0 as usize)
                .filter(|&&own| own != NodeId::NONE)
                .map_or(id, |&own| own.into())
        });
        // A constant that goes on in another instruction is too long to be worth it.
        if graph.code_range(node).len() != first.words.len() {
            return None;
        }
        match inst.view() {
            View::ConstantComposite(own) => own
                .parts
                .iter()
                .all(|part| graph.is_fixed(part) || graph.is_undefined(part))
                .then(|| graph.composite_constant(ty, own.parts.0)),
            View::ConstantCompositeReplicateEXT(own) => graph.is_fixed(own.part).then(|| {
                graph.intern_constant(
                    graph.unit(node),
                    Op::ConstantCompositeReplicateEXT,
                    ty,
                    |inst| inst.id(own.part),
                )
            }),
            View::SpecConstantOp(own) => {
                let value = match (own.operation, own.operands) {
                    // One operand can decide these.
                    (Op::LogicalAnd | Op::LogicalOr, &[a, b]) => {
                        let deciding = Some(u64::from(own.operation == Op::LogicalOr));
                        [a, b]
                            .into_iter()
                            .find(|&id| graph.uniform_bits(Id(id)) == deciding)
                            .map(NodeId)
                    }
                    _ => None,
                };
                let are_global = inst.id_operands().skip(2).all(|id| !id.is_local());
                let value = value.or_else(|| {
                    are_global.then(|| self.folder.fold(graph, own.operation, ty, own.operands))?
                })?;
                (graph.is_fixed(value.into()) && graph.type_of(value) == ty).then_some(value)
            }
            _ => None,
        }
    }

    fn scalar(&mut self, graph: &mut Graph, node: NodeId) -> Option<NodeId> {
        self.consulted.extend(graph.spec_id(node));
        let bits = self
            .given
            .get(&node)
            .copied()
            .or_else(|| self.freezes.then(|| default_bits(graph, node)))?;
        let ty = graph.type_of(node);
        (graph.width(ty) <= Some(64)).then(|| graph.scalar_constant(ty, bits))
    }
}
