//! Strongly connected components, by Tarjan's algorithm with an explicit stack.

use std::ops::Range;

use super::{Graph, NodeId, NodeMap};

/// Groups of nodes that reach each other. Each group comes after all those that it reaches.
#[derive(Default)]
pub(crate) struct Components {
    nodes: Vec<NodeId>,
    ends: Vec<u32>,
    cycles: Vec<Range<usize>>,
}

impl Components {
    pub fn iter(&self) -> impl Iterator<Item = &[NodeId]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.nodes[start as usize..end as usize])
    }

    /// The groups of several nodes, and each node that leads straight to itself.
    pub fn cycles(&self) -> impl Iterator<Item = &[NodeId]> {
        self.cycles.iter().map(|cycle| &self.nodes[cycle.clone()])
    }

    /// All the nodes, group after group.
    pub fn nodes(&self) -> &[NodeId] {
        &self.nodes
    }

    pub fn into_nodes(self) -> Vec<NodeId> {
        self.nodes
    }
}

/// The components of all that `roots` reach. Roots keep their order unless an edge forbids it.
pub(crate) fn components<I: Iterator<Item = NodeId>>(
    graph: &Graph,
    roots: impl IntoIterator<Item = NodeId>,
    successors: impl Fn(NodeId) -> I,
) -> Components {
    const UNSEEN: u32 = 0;
    const DONE: u32 = u32::MAX;
    struct Frame<I> {
        node: NodeId,
        successors: I,
        /// The lowest height on `open` that it is known to reach.
        lowest: u32,
        leads_to_itself: bool,
    }
    let (mut found, roots) = (Components::default(), roots.into_iter());
    let likely_count = roots.size_hint().1.unwrap_or(0).clamp(32, graph.len().max(32));
    found.nodes.reserve(likely_count);
    found.ends.reserve(likely_count);
    // For a node on `open`, its height there, counting from 1.
    let mut heights = NodeMap::new(graph, UNSEEN);
    let (mut open, mut frames) = (Vec::new(), Vec::<Frame<I>>::new());
    for root in roots {
        if heights[root] != UNSEEN {
            continue;
        }
        // Roots mostly come in a good order already.
        if successors(root).all(|successor| heights[successor] == DONE) {
            heights[root] = DONE;
            found.nodes.push(root);
            found.ends.push(found.nodes.len() as u32);
            continue;
        }
        let mut next = Some(root);
        loop {
            if let Some(node) = next {
                open.push(node);
                heights[node] = open.len() as u32;
                let (successors, lowest) = (successors(node), heights[node]);
                frames.push(Frame { node, successors, lowest, leads_to_itself: false });
            }
            let Some(frame) = frames.last_mut() else { break };
            next = frame.successors.find(|&successor| {
                let height = heights[successor];
                frame.lowest =
                    if height == UNSEEN { frame.lowest } else { frame.lowest.min(height) };
                frame.leads_to_itself |= successor == frame.node;
                height == UNSEEN
            });
            if next.is_some() {
                continue;
            }
            let (height, lowest) = (heights[frame.node], frame.lowest);
            let is_cycle = frame.leads_to_itself || open.len() > height as usize;
            frames.pop();
            if lowest == height {
                let start = found.nodes.len();
                for node in open.drain(height as usize - 1..) {
                    heights[node] = DONE;
                    found.nodes.push(node);
                }
                found.ends.push(found.nodes.len() as u32);
                found.cycles.extend(is_cycle.then_some(start..found.nodes.len()));
            } else if let Some(parent) = frames.last_mut() {
                parent.lowest = parent.lowest.min(lowest);
            }
        }
    }
    found
}
