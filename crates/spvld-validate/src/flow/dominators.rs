//! Graphs of blocks, and their dominators by Lengauer and Tarjan's algorithm. The simpler iterative
//! algorithm is quadratic where a long chain of blocks all branch to one.
//!
//! Every table is kept from one function to the next, so a module needs few allocations.

pub(super) const NONE: u32 = u32::MAX;

/// A list of blocks for each block.
#[derive(Default)]
pub(super) struct Edges {
    ends: Vec<u32>,
    targets: Vec<u32>,
}

impl Edges {
    /// Starts again, with room for so many blocks.
    pub fn clear(&mut self, blocks: u32) {
        self.ends.clear();
        self.ends.reserve(blocks as usize + 1);
        self.ends.push(0);
        self.targets.clear();
        self.targets.reserve(2 * blocks as usize);
    }

    /// Adds to the list of the block that is being made.
    pub fn push(&mut self, target: u32) {
        self.targets.push(target);
    }

    pub fn end_block(&mut self) {
        self.ends.push(self.targets.len() as u32);
    }

    pub fn blocks(&self) -> u32 {
        self.ends.len() as u32 - 1
    }

    #[inline]
    pub fn of(&self, block: u32) -> &[u32] {
        &self.targets[self.ends[block as usize] as usize..self.ends[block as usize + 1] as usize]
    }

    /// Becomes `forward` with each edge turned round. Each list is in order.
    pub fn reverse(&mut self, forward: &Self) {
        refill(&mut self.ends, forward.ends.len(), 0);
        refill(&mut self.targets, forward.targets.len(), 0);
        forward.targets.iter().for_each(|&target| self.ends[target as usize] += 1);
        let mut total = 0;
        for end in &mut self.ends {
            total += *end;
            *end = total;
        }
        // Filling each list from its end leaves `ends` at the starts.
        for block in (0..forward.blocks()).rev() {
            for &target in forward.of(block) {
                self.ends[target as usize] -= 1;
                self.targets[self.ends[target as usize] as usize] = block;
            }
        }
    }
}

pub(super) fn refill<T: Copy>(table: &mut Vec<T>, len: usize, value: T) {
    table.clear();
    table.resize(len, value);
}

/// A reached block. Its links are the numbers that the search gave.
#[derive(Clone, Copy)]
struct Node {
    block: u32,
    parent: u32,
    semidominator: u32,
    dominator: u32,
    /// The forest that the algorithm compresses, and the best node on the way to its root.
    ancestor: u32,
    best: u32,
    /// The nodes that have this one for their semidominator, as a linked list.
    bucket: u32,
    next_in_bucket: u32,
    /// How many nodes it dominates, and the next free place for them in the tree's order.
    size: u32,
    next_place: u32,
}

/// A block's place in the dominator tree. It dominates the `size` places from its own.
#[derive(Clone, Copy)]
struct Place {
    number: u32,
    first: u32,
    size: u32,
}

#[derive(Default)]
pub(super) struct Dominators {
    nodes: Vec<Node>,
    places: Vec<Place>,
    /// The reached blocks, each after all that the search found from it.
    pub postorder: Vec<u32>,
    stack: Vec<(u32, u32)>,
}

impl Dominators {
    /// Finds the dominators of the blocks that block 0 reaches.
    pub fn compute(&mut self, successors: &Edges, predecessors: &Edges) {
        self.search(successors);
        for number in (1..self.nodes.len() as u32).rev() {
            let Node { block, parent, .. } = self.nodes[number as usize];
            let mut least = parent;
            for &before in predecessors.of(block) {
                least = least.min(match self.places[before as usize].number {
                    NONE => NONE,
                    earlier if earlier <= number => earlier,
                    later => self.best_above(later).1,
                });
            }
            let next_in_bucket = std::mem::replace(&mut self.nodes[least as usize].bucket, number);
            let node = &mut self.nodes[number as usize];
            (node.semidominator, node.ancestor, node.next_in_bucket) =
                (least, parent, next_in_bucket);
            let mut waiting = std::mem::replace(&mut self.nodes[parent as usize].bucket, NONE);
            while waiting != NONE {
                let (best, semidominator) = self.best_above(waiting);
                let node = &mut self.nodes[waiting as usize];
                node.dominator = if semidominator < node.semidominator { best } else { parent };
                waiting = node.next_in_bucket;
            }
        }
        for number in 1..self.nodes.len() {
            let Node { dominator, semidominator, .. } = self.nodes[number];
            if dominator != semidominator {
                self.nodes[number].dominator = self.nodes[dominator as usize].dominator;
            }
        }
        self.place();
    }

    fn search(&mut self, successors: &Edges) {
        let unreached = Place { number: NONE, first: NONE, size: 0 };
        refill(&mut self.places, successors.blocks() as usize, unreached);
        self.nodes.clear();
        self.nodes.reserve(self.places.len());
        self.postorder.clear();
        self.postorder.reserve(self.places.len());
        self.stack.reserve(self.places.len());
        self.visit(0, NONE);
        while let Some((block, next)) = self.stack.last_mut() {
            let (block, target) = (*block, successors.of(*block).get(*next as usize));
            *next += 1;
            match target {
                Some(&target) if !self.reaches(target) => {
                    self.visit(target, self.places[block as usize].number)
                }
                Some(_) => {}
                None => {
                    self.postorder.push(block);
                    self.stack.pop();
                }
            }
        }
    }

    fn visit(&mut self, block: u32, parent: u32) {
        let number = self.nodes.len() as u32;
        self.places[block as usize].number = number;
        self.stack.push((block, 0));
        self.nodes.push(Node {
            block,
            parent,
            semidominator: number,
            dominator: 0,
            ancestor: NONE,
            best: number,
            bucket: NONE,
            next_in_bucket: NONE,
            size: 1,
            next_place: 1,
        });
    }

    /// The node with the least semidominator between a linked one and its root, and that
    /// semidominator. It shortens the path for the next time.
    fn best_above(&mut self, start: u32) -> (u32, u32) {
        let nodes = &mut self.nodes;
        let mut top = start;
        while nodes[nodes[top as usize].ancestor as usize].ancestor != NONE {
            self.stack.push((top, 0));
            top = nodes[top as usize].ancestor;
        }
        let Node { ancestor: root, mut best, .. } = nodes[top as usize];
        while let Some((below, _)) = self.stack.pop() {
            let own = nodes[below as usize].best;
            if nodes[own as usize].semidominator <= nodes[best as usize].semidominator {
                best = own;
            }
            (nodes[below as usize].best, nodes[below as usize].ancestor) = (best, root);
        }
        (best, nodes[best as usize].semidominator)
    }

    /// Orders the tree so that dominance is a comparison. A dominator has a lower number.
    fn place(&mut self) {
        for number in (1..self.nodes.len()).rev() {
            let Node { dominator, size, .. } = self.nodes[number];
            self.nodes[dominator as usize].size += size;
        }
        self.places[0] = Place { number: 0, first: 0, size: self.nodes[0].size };
        for number in 1..self.nodes.len() {
            let Node { block, dominator, size, .. } = self.nodes[number];
            let first = self.nodes[dominator as usize].next_place;
            self.nodes[dominator as usize].next_place += size;
            self.nodes[number].next_place = first + 1;
            self.places[block as usize] = Place { number: number as u32, first, size };
        }
    }

    #[inline]
    pub fn reaches(&self, block: u32) -> bool {
        self.places[block as usize].number != NONE
    }

    /// Whether both are reached, and every path to `block` passes `dominator`.
    #[inline]
    pub fn dominates(&self, dominator: u32, block: u32) -> bool {
        let Place { first, size, .. } = self.places[dominator as usize];
        self.places[block as usize].first.wrapping_sub(first) < size
    }

    /// The immediate dominator of a reached block. Block 0 has itself.
    pub fn immediate(&self, block: u32) -> u32 {
        let node = &self.nodes[self.places[block as usize].number as usize];
        self.nodes[node.dominator as usize].block
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reached_without(edges: &Edges, removed: u32) -> Vec<bool> {
        let (mut reached, mut work) = (vec![false; edges.blocks() as usize], vec![0]);
        while let Some(block) = work.pop() {
            if block != removed && !std::mem::replace(&mut reached[block as usize], true) {
                work.extend(edges.of(block));
            }
        }
        reached
    }

    #[test]
    fn dominance_agrees_with_its_definition_on_random_graphs() {
        let mut state = 1_u64;
        let mut below = |bound: u32| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as u32 % bound
        };
        let (mut forward, mut backward, mut tree) = <(Edges, Edges, Dominators)>::default();
        for _ in 0..3000 {
            let blocks = 1 + below(14);
            forward.clear(blocks);
            for _ in 0..blocks {
                (0..below(4)).for_each(|_| forward.push(below(blocks)));
                forward.end_block();
            }
            backward.reverse(&forward);
            tree.compute(&forward, &backward);
            let reached = reached_without(&forward, NONE);
            for dominator in 0..blocks {
                let without = reached_without(&forward, dominator);
                for block in 0..blocks {
                    let expected = reached[block as usize] && !without[block as usize];
                    assert_eq!(tree.dominates(dominator, block), expected);
                }
            }
        }
    }
}
