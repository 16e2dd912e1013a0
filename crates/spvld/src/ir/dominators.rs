//! Which blocks every path to a block must pass.

use super::BlockId;

#[derive(Clone, Copy)]
struct Link {
    parent: BlockId,
    depth: u32,
    /// The last call of [`Dominators::common`] that passed it.
    visit: u32,
}

const ROOT: Link = Link { parent: BlockId::NONE, depth: 0, visit: 0 };

/// The dominator tree. It grows block by block, so a pass can keep one for a function that it is
/// still writing. The parent of the entry block is [`BlockId::NONE`].
pub(crate) struct Dominators(Vec<Link>);

impl Dominators {
    pub fn with_capacity(blocks: usize) -> Self {
        let mut links = Vec::with_capacity(blocks + 1);
        links.push(ROOT);
        Self(links)
    }

    /// The tree of a finished function. Only forward edges count, which is exact unless a loop has
    /// two ways in.
    pub fn of(function: &super::Function) -> Self {
        let mut tree = Self(vec![ROOT; function.blocks.len()]);
        let mut forward = Vec::new();
        for &block in &function.order {
            forward.clear();
            let is_before = |pred: &&BlockId| function.position(**pred) < function.position(block);
            forward.extend(function.preds(block).iter().filter(is_before));
            let parent = tree.common(&forward, &mut 0);
            tree.add(block, parent);
        }
        tree
    }

    #[inline]
    pub fn add(&mut self, block: BlockId, parent: BlockId) {
        if self.0.len() <= block.index() {
            self.0.resize(block.index() + 1, ROOT);
        }
        self.0[block.index()] = Link { parent, depth: self.0[parent.index()].depth + 1, visit: 0 };
    }

    /// The immediate dominator of `block`.
    #[inline]
    pub fn parent(&self, block: BlockId) -> BlockId {
        self.0[block.index()].parent
    }

    /// The last block that dominates all of `blocks`. The work is added to `steps`.
    pub fn common(&mut self, blocks: &[BlockId], steps: &mut usize) -> BlockId {
        // The root counts the calls. A block that this one has passed lies below `common`.
        self.0[0].visit += 1;
        let visit = self.0[0].visit;
        let mut common = blocks.first().copied().unwrap_or(BlockId::NONE);
        for mut other in blocks.iter().copied() {
            while other != common
                && (other == BlockId::NONE || self.0[other.index()].visit != visit)
            {
                let [a, b] = [common, other].map(|block| self.0[block.index()]);
                let lower = if a.depth >= b.depth { &mut common } else { &mut other };
                self.0[lower.index()].visit = visit;
                *lower = self.parent(*lower);
                *steps += 1;
            }
        }
        common
    }

    /// Numbers the tree, so that each question about it takes constant time. `order` has each block
    /// after its parent.
    pub fn numbered(&self, order: &[BlockId]) -> Dominance {
        let mut spans = vec![(0, 1); self.0.len()];
        for &block in order.iter().rev() {
            spans[self.parent(block).index()].1 += spans[block.index()].1;
        }
        let mut next_free = vec![1; self.0.len()];
        for &block in order {
            let start = next_free[self.parent(block).index()];
            next_free[self.parent(block).index()] += spans[block.index()].1;
            (spans[block.index()].0, next_free[block.index()]) = (start, start + 1);
        }
        Dominance(spans)
    }
}

/// For each block, its number in a walk of the dominator tree, and the size of its subtree.
pub(crate) struct Dominance(Vec<(u32, u32)>);

impl Dominance {
    /// A block dominates itself.
    #[inline]
    pub fn dominates(&self, upper: BlockId, lower: BlockId) -> bool {
        let (start, size) = self.0[upper.index()];
        (start..start + size).contains(&self.0[lower.index()].0)
    }
}
