//! The order of a function's blocks, and which construct each lies in.

use super::{BlockId, Construct, Function, Run, Terminator, Unfit};

/// A phi has two words for each predecessor, and must fit in an instruction.
const MOST_PREDECESSORS: usize = 30_000;

/// Where a block lies in its function.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Nesting {
    /// In the function's order.
    pub position: u32,
    /// The header of the innermost construct around it. A header lies outside its own.
    pub parent: BlockId,
    /// Likewise, of the innermost loop or switch: the one that a `break` would leave.
    pub breakable: BlockId,
    /// How many constructs are around it.
    pub depth: u32,
    pub is_in_continue: bool,
    pub is_merge_or_continue: bool,
    /// It heads a selection that a branch without a merge instruction leaves, and so must stay.
    pub is_irregular: bool,
}

impl Nesting {
    pub(super) const NONE: Self = Self {
        position: 0,
        parent: BlockId::NONE,
        breakable: BlockId::NONE,
        depth: 0,
        is_in_continue: false,
        is_merge_or_continue: false,
        is_irregular: false,
    };
}

impl Function {
    /// Finds the order and the predecessors from the terminators. What nothing leads to is left out, but
    /// for the placeholders that constructs need.
    pub(super) fn arrange(&mut self, entry: BlockId) -> Result<(), Unfit> {
        let (mut is_reached, mut pending) = (vec![false; self.blocks.len()], vec![entry]);
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut is_reached[block.index()], true) {
                pending.extend(self.successors(block));
            }
        }
        for (block, _) in
            self.blocks.iter_mut().zip(&is_reached).filter(|(_, is_reached)| !**is_reached)
        {
            (block.phis, block.code) = Default::default();
            (block.construct, block.terminator) = (Construct::None, Terminator::Placeholder);
        }
        self.order_from(entry);
        let mut edges: Vec<(u32, u32)> = Vec::with_capacity(2 * self.order.len());
        for (position, &block) in (0..).zip(&self.order) {
            edges.extend(self.successors(block).map(|next| (next.0, position)));
        }
        edges.sort_unstable();
        edges.dedup();
        for preds in edges.chunk_by(|a, b| a.0 == b.0) {
            let blocks = preds.iter().map(|&(_, position)| self.order[position as usize]);
            self.blocks[preds[0].0 as usize].preds = Run::of(&mut self.edges, blocks);
        }
        let is_sound = !self.order.contains(&BlockId::NONE) && self.preds(entry).is_empty();
        if is_sound { self.nest() } else { Err(Unfit::BrokenBlock) }
    }

    /// Finds the order again, after an edit that has changed which blocks a construct holds.
    pub fn reorder(&mut self) -> Result<(), Unfit> {
        self.order_from(self.order[0]);
        self.nest()
    }

    fn order_from(&mut self, entry: BlockId) {
        self.order.clear();
        // In reverse postorder, what the walk visits first comes last.
        let (mut is_seen, mut pending) = (vec![false; self.blocks.len()], vec![(entry, false)]);
        while let Some((block, is_done)) = pending.pop() {
            if is_done {
                self.order.push(block);
            } else if !std::mem::replace(&mut is_seen[block.index()], true) {
                pending.push((block, true));
                pending.extend(self.successors(block).map(|next| (next, false)));
                if let Construct::Loop { continue_target, .. } = self[block].construct {
                    pending.push((continue_target, false));
                }
                pending.extend(self[block].construct.merge().map(|merge| (merge, false)));
            }
        }
        self.order.reverse();
    }

    /// Works out each block's [`Nesting`] from the order.
    pub fn nest(&mut self) -> Result<(), Unfit> {
        /// A construct whose merge block is still to come.
        #[derive(Clone, Copy)]
        struct Open {
            inside: Nesting,
            innermost_loop: BlockId,
        }
        let mut open: Vec<Open> = Vec::new();
        let outside = Open { inside: Nesting::NONE, innermost_loop: BlockId::NONE };
        for position in 0..self.order.len() {
            let block = self.order[position];
            let mut is_merge_or_continue = open
                .pop_if(|top| self[top.inside.parent].construct.merge() == Some(block))
                .is_some();
            if let Some(top) = open.last_mut()
                && self.continue_target(top.inside.parent) == Some(block)
            {
                (top.inside.is_in_continue, is_merge_or_continue) = (true, true);
            }
            let Open { inside, innermost_loop } = open.last().copied().unwrap_or(outside);
            self[block].nesting =
                Nesting { position: position as u32, is_merge_or_continue, ..inside };
            let is_break = |target| {
                target == innermost_loop
                    || self.continue_target(innermost_loop) == Some(target)
                    || [innermost_loop, inside.breakable]
                        .iter()
                        .any(|&header| self[header].construct.merge() == Some(target))
            };
            let own = Nesting { parent: block, depth: inside.depth + 1, ..inside };
            match (self[block].construct, self[block].terminator) {
                _ if self.preds(block).len() > MOST_PREDECESSORS => {
                    return Err(Unfit::TooManyPredecessors);
                }
                (Construct::Loop { .. }, _) => open.push(Open {
                    inside: Nesting { breakable: block, ..own },
                    innermost_loop: block,
                }),
                (Construct::Selection { .. }, Terminator::Switch { .. }) => {
                    open.push(Open { inside: Nesting { breakable: block, ..own }, innermost_loop })
                }
                (Construct::Selection { .. }, _) => open.push(Open { inside: own, innermost_loop }),
                (Construct::None, Terminator::Branch { if_true, if_false, .. })
                    if !is_break(if_true) && !is_break(if_false) =>
                {
                    self[inside.parent].nesting.is_irregular = true;
                }
                (Construct::None, _) => {}
            }
        }
        if open.is_empty() { Ok(()) } else { Err(Unfit::BrokenNesting) }
    }

    #[inline]
    pub fn position(&self, block: BlockId) -> u32 {
        self[block].nesting.position
    }
}
