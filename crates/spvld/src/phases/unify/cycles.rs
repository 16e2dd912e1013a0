//! Merges recursive types, which have no bottom to start comparing from.
//!
//! Take `struct A { u32, B* }` and `struct B { f32, A* }`. At first all four nodes are in one
//! class. Each round describes a node by its own words, with the class in place of each node of
//! the cycle, sorts the descriptions, and numbers the distinct ones as the new classes. Once their
//! count stops growing, the sorted descriptions spell the cycle, in the same words wherever a
//! module broke it and however often it is unrolled.

use foldhash::HashMap;

use crate::graph::{Graph, NodeId};

/// Larger than any node's number, so that a class cannot be taken for one.
const CLASS: u32 = 1 << 30;
/// A cycle that takes more words to describe stays unmerged, which is valid too.
const MOST_WORK: usize = 1 << 24;

/// The description of each class, sorted.
type Spelling = Vec<Vec<u32>>;

#[derive(Default)]
pub(super) struct Cycles {
    /// For the spelling of each cycle, one node of each class.
    known: HashMap<Spelling, Vec<NodeId>>,
    work: usize,
}

impl Cycles {
    pub fn merge(&mut self, graph: &mut Graph, cycle: &[NodeId]) {
        let cycle = graph.in_input_order(cycle.iter().copied());
        self.work = self.work.saturating_sub(256 * cycle.len());
        let Some((classes, spelling)) = self.classify(graph, &cycle) else { return };
        let count = spelling.len();
        let firsts = self.known.entry(spelling).or_insert_with(|| {
            let mut firsts = vec![NodeId::NONE; count];
            cycle.iter().rev().for_each(|node| firsts[classes[node] as usize] = *node);
            firsts
        });
        for node in &cycle {
            graph.forward(*node, firsts[classes[node] as usize]);
        }
        // So that a type outside the cycle that equals one in it is merged too.
        for &node in firsts.iter() {
            graph.merge_with_equal(node);
        }
    }

    fn classify(
        &mut self,
        graph: &Graph,
        cycle: &[NodeId],
    ) -> Option<(HashMap<NodeId, u32>, Spelling)> {
        let mut classes: HashMap<NodeId, u32> = cycle.iter().map(|&node| (node, 0)).collect();
        let mut count = 0;
        while self.work < MOST_WORK {
            let describe = |&node: &NodeId| {
                let mut key = vec![classes[&node]];
                graph.write_key(node, &mut key, |used| {
                    classes.get(&used).map_or(used.0, |class| CLASS | class)
                });
                (key, node)
            };
            let mut described: Vec<(Vec<u32>, NodeId)> = cycle.iter().map(describe).collect();
            described.sort_unstable();
            let mut spelling = Spelling::new();
            for (key, node) in described {
                self.work += key.len();
                if spelling.last() != Some(&key) {
                    spelling.push(key);
                }
                classes.insert(node, spelling.len() as u32 - 1);
            }
            if std::mem::replace(&mut count, spelling.len()) == spelling.len() {
                return Some((classes, spelling));
            }
        }
        None
    }
}
