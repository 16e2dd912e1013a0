//! Which block defines a value, and which blocks dominate which.
//!
//! Most operands were defined since their block was last selected, which one comparison of ids
//! shows. Only the other uses are recorded, and only a function that has some needs dominators.

use crate::builder::{Builder, functions::FunctionRecord};

/// Where a function's values are defined, and their uses that are still to be checked. Blocks are
/// positions in `Builder::blocks`.
#[derive(Default)]
pub(in crate::builder) struct Definitions {
    /// The function's ids from this one on are in its current block.
    pub first_in_block: u32,
    /// The first id of each run of values that one block defines. Earlier ones are in the entry block.
    runs: Vec<(u32, u32)>,
    /// A value, and a block that uses it.
    pub(super) uses: Vec<(u32, u32)>,
}

impl Definitions {
    /// The ids from `first` on go to `block`.
    pub fn start_run(&mut self, first: u32, block: u32) {
        self.runs.pop_if(|&mut (latest, _)| latest == first);
        self.runs.push((first, block));
        self.first_in_block = first;
    }

    #[inline(never)]
    pub fn add_use(&mut self, value: u32, block: u32) {
        let is_in_entry = self.runs.first().is_none_or(|&(first, _)| value < first);
        if !is_in_entry && self.uses.last() != Some(&(value, block)) {
            self.uses.push((value, block));
        }
    }

    /// `None` for the start of the entry block.
    pub fn block_of(&self, value: u32) -> Option<u32> {
        let later = self.runs.partition_point(|&(first, _)| first <= value);
        Some(self.runs[later.checked_sub(1)?].1)
    }
}

/// The control flow of one function at a time. Within it, a block is its place in the function's order.
pub(super) struct Dominators {
    /// For each block of the module.
    places: Vec<u32>,
    /// Each block with each of its predecessors, the last of those first.
    edges: Vec<(u32, u32)>,
    blocks: usize,
    /// For each reachable block, its range in a preorder of the dominator tree. Empty until needed.
    spans: Vec<Option<(u32, u32)>>,
    parents: Vec<u32>,
}

const UNREACHED: u32 = u32::MAX;

impl Dominators {
    pub fn new(blocks: usize) -> Self {
        let (edges, spans, parents) = Default::default();
        Self { places: vec![0; blocks], edges, blocks: 0, spans, parents }
    }

    pub fn read(&mut self, builder: &Builder, function: &FunctionRecord) {
        (0..).zip(&function.blocks).for_each(|(place, &block)| self.places[block as usize] = place);
        self.blocks = function.blocks.len();
        self.spans.clear();
        self.edges.clear();
        for (place, &block) in (0..).zip(&function.blocks) {
            builder
                .successors(block)
                .for_each(|next| self.edges.push((self.places[next as usize], place)));
        }
        self.edges.sort_unstable_by_key(|&(block, predecessor)| (block, !predecessor));
        self.edges.dedup();
    }

    /// Their places, the last first.
    pub fn predecessors(&self, block: u32) -> impl ExactSizeIterator<Item = u32> + Clone {
        let place = self.places[block as usize];
        let start = self.edges.partition_point(|&(own, _)| own < place);
        let end = self.edges.partition_point(|&(own, _)| own <= place);
        self.edges[start..end].iter().map(|&(_, predecessor)| predecessor)
    }

    pub fn place(&self, block: u32) -> u32 {
        self.places[block as usize]
    }

    /// Everything dominates a block that cannot be reached.
    pub fn dominates(&mut self, upper: u32, lower: u32) -> bool {
        if self.spans.is_empty() {
            self.find_parents();
            self.number_tree();
        }
        let [upper, lower] = [upper, lower].map(|block| self.spans[self.place(block) as usize]);
        lower.is_none_or(|(own, _)| upper.is_some_and(|(start, end)| (start..end).contains(&own)))
    }

    /// Cooper, Harvey and Kennedy's iteration. It needs each reachable block to follow one of its
    /// predecessors, as `block_order.rs` sees to. Taking those from the last keeps the walks short.
    fn find_parents(&mut self) {
        let parents = &mut self.parents;
        parents.clear();
        parents.resize(self.blocks, UNREACHED);
        parents[0] = 0;
        let has_back_edge = self.edges.iter().any(|&(block, predecessor)| predecessor >= block);
        loop {
            let mut has_changed = false;
            for edges in self.edges.chunk_by(|a, b| a.0 == b.0) {
                let meet = |mut a: u32, mut b: u32| {
                    while a != b {
                        (a, b) = (parents[a.max(b) as usize], a.min(b));
                    }
                    a
                };
                let reached = edges
                    .iter()
                    .map(|edge| edge.1)
                    .filter(|&own| parents[own as usize] != UNREACHED);
                let parent = reached.reduce(meet).unwrap_or(UNREACHED);
                has_changed |=
                    std::mem::replace(&mut parents[edges[0].0 as usize], parent) != parent;
            }
            if !has_changed || !has_back_edge {
                return;
            }
        }
    }

    /// A parent comes before its children, so neither pass needs a stack.
    fn number_tree(&mut self) {
        let Self { spans, parents, .. } = self;
        spans.extend(parents.iter().map(|&parent| (parent != UNREACHED).then_some((0, 1))));
        for block in (1..spans.len()).rev() {
            if let Some((_, size)) = spans[block]
                && let Some(parent) = &mut spans[parents[block] as usize]
            {
                parent.1 += size;
            }
        }
        // Once a block has its range, its entry in `parents` is the end of what is left for children.
        parents[0] = spans[0].map_or(0, |(_, size)| size);
        for block in 1..spans.len() {
            let Some((_, size)) = spans[block] else { continue };
            let parent = parents[block] as usize;
            let end = parents[parent];
            parents[parent] -= size;
            (spans[block], parents[block]) = (Some((end - size, end)), end);
        }
    }
}
