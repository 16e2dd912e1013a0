//! How a type comes apart into values of their own.

use std::rc::Rc;

use foldhash::HashMap;

use crate::graph::{DEEPEST_TYPE, Graph, NodeId, Type};

/// A type with more stays whole.
const MOST_LEAVES: u32 = 128;

/// A struct, an array or a matrix, seen as its scalars and vectors in a row.
pub(crate) struct Shape {
    /// Each part's type, and the number of its first leaf.
    pub parts: Vec<(NodeId, u32)>,
    pub leaves: u32,
}

#[derive(Default)]
pub(crate) struct Shapes(HashMap<NodeId, Option<Rc<Shape>>>);

impl Shapes {
    /// `None` for a leaf. The parts of a type that [`measure`](Self::measure) has seen are known too.
    pub fn get(&self, ty: NodeId) -> Option<&Rc<Shape>> {
        self.0.get(&ty)?.as_ref()
    }

    /// The number of leaves of `ty`.
    pub fn measure(&mut self, graph: &Graph, ty: NodeId) -> u32 {
        self.measure_within(graph, ty, DEEPEST_TYPE)
    }

    fn measure_within(&mut self, graph: &Graph, ty: NodeId, depth: usize) -> u32 {
        if !is_aggregate(graph, ty) {
            return 1;
        }
        if !self.0.contains_key(&ty) {
            // A type that holds itself finds a leaf there.
            self.0.insert(ty, None);
            let shape = self.split(graph, ty, depth).map(Rc::new);
            self.0.insert(ty, shape);
        }
        self.get(ty).map_or(1, |shape| shape.leaves)
    }

    fn split(&mut self, graph: &Graph, ty: NodeId, depth: usize) -> Option<Shape> {
        let count = graph.part_count(ty).filter(|count| (1..=MOST_LEAVES).contains(count))?;
        let mut shape = Shape { parts: Vec::with_capacity(count as usize), leaves: 0 };
        for index in 0..count {
            let part = graph.part(ty, index as usize)?;
            let leaves = self.measure_within(graph, part, depth.checked_sub(1)?);
            // A large array that stayed whole is not worth setting free.
            if is_aggregate(graph, part) && self.get(part).is_none() {
                return None;
            }
            shape.parts.push((part, shape.leaves));
            shape.leaves += leaves;
        }
        (shape.leaves <= MOST_LEAVES).then_some(shape)
    }
}

pub(crate) fn is_aggregate(graph: &Graph, ty: NodeId) -> bool {
    matches!(graph.ty(ty), Type::Struct | Type::Array { .. } | Type::Matrix { .. })
}
