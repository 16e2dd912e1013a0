//! The value of each slot at the end of each block, and with it the dominator tree.
//!
//! Only the current block's values are stored. Each block has a log of its changes, so going to
//! another block undoes the logs up to a common dominator and redoes those down from there. Where
//! blocks join, their logs below that dominator name just the slots that may need a phi.

use crate::ir::{BlockId, Dominators, Run, Unfit};

#[derive(Clone, Copy)]
struct Change {
    slot: u32,
    old: u32,
    new: u32,
}

#[derive(Clone, Copy)]
struct Snapshot {
    changes: Run,
    dominates_current: bool,
    /// The last join that has read its log.
    visit: u32,
}

/// The slots that some predecessor of a join has changed.
#[derive(Default)]
pub(super) struct Differences {
    pub slots: Vec<u32>,
    /// For each of them, a row with one value for each predecessor.
    pub values: Vec<u32>,
}

pub(super) struct Timeline {
    values: Vec<u32>,
    changes: Vec<Change>,
    blocks: Vec<Snapshot>,
    dominators: Dominators,
    current: BlockId,
    /// For each slot, the last join that has looked at it.
    slot_visits: Vec<u32>,
    joins: u32,
    way_down: Vec<BlockId>,
    /// The work so far.
    pub steps: usize,
}

const ROOT: Snapshot =
    Snapshot { changes: Run { start: 0, len: 0 }, dominates_current: false, visit: 0 };

impl Timeline {
    /// Each slot starts at 0.
    pub fn new(slots: usize, blocks: usize) -> Self {
        let mut snapshots = Vec::with_capacity(blocks);
        snapshots.push(Snapshot { dominates_current: true, ..ROOT });
        Self {
            values: vec![0; slots],
            changes: Vec::with_capacity(blocks),
            blocks: snapshots,
            dominators: Dominators::with_capacity(blocks),
            current: BlockId::NONE,
            slot_visits: vec![0; slots],
            joins: 0,
            way_down: Vec::new(),
            steps: 0,
        }
    }

    #[inline]
    pub fn get(&self, slot: u32) -> u32 {
        self.values[slot as usize]
    }

    /// Only for the block that was opened last.
    #[inline]
    pub fn set(&mut self, slot: u32, new: u32) {
        let old = std::mem::replace(&mut self.values[slot as usize], new);
        if old != new {
            self.changes.push(Change { slot, old, new });
            self.blocks[self.current.index()].changes.len += 1;
        }
    }

    /// Whether `block` dominates the current one, or is it.
    #[inline]
    pub fn dominates(&self, block: BlockId) -> bool {
        self.blocks.get(block.index()).is_some_and(|own| own.dominates_current)
    }

    /// Starts a new block with the values of its immediate dominator.
    pub fn open(&mut self, block: BlockId, dominator: BlockId) {
        self.go_to(dominator);
        if self.blocks.len() <= block.index() {
            self.blocks.resize(block.index() + 1, ROOT);
        }
        self.dominators.add(block, dominator);
        let changes = Run { start: self.changes.len() as u32, len: 0 };
        self.blocks[block.index()] = Snapshot { changes, dominates_current: true, visit: 0 };
        self.current = block;
    }

    fn go_to(&mut self, target: BlockId) {
        let mut common = target;
        while !self.dominates(common) {
            self.way_down.push(common);
            common = self.dominators.parent(common);
        }
        while self.current != common {
            let own = &mut self.blocks[self.current.index()];
            for change in self.changes[own.changes.range()].iter().rev() {
                self.values[change.slot as usize] = change.old;
            }
            self.steps += 1 + own.changes.len as usize;
            (own.dominates_current, self.current) = (false, self.dominators.parent(self.current));
        }
        while let Some(block) = self.way_down.pop() {
            let own = &mut self.blocks[block.index()];
            for change in &self.changes[own.changes.range()] {
                self.values[change.slot as usize] = change.new;
            }
            (own.dominates_current, self.current) = (true, block);
        }
    }

    /// The last block that dominates them all.
    pub fn common_dominator(&mut self, blocks: &[BlockId]) -> BlockId {
        self.dominators.common(blocks, &mut self.steps)
    }

    /// Finds the slots that `is_alive` picks and that change between `dominator` and any of `preds`.
    pub fn differences(
        &mut self,
        preds: &[BlockId],
        dominator: BlockId,
        is_alive: impl Fn(u32) -> bool,
        found: &mut Differences,
        most_steps: usize,
    ) -> Result<(), Unfit> {
        found.slots.clear();
        self.joins += 1;
        for mut block in preds.iter().copied() {
            while block != dominator && self.blocks[block.index()].visit != self.joins {
                let own = &mut self.blocks[block.index()];
                for change in self.changes[own.changes.range()].iter().rev() {
                    let last_visit =
                        std::mem::replace(&mut self.slot_visits[change.slot as usize], self.joins);
                    if last_visit != self.joins && is_alive(change.slot) {
                        found.slots.push(change.slot);
                    }
                }
                self.steps += 1 + own.changes.len as usize;
                (own.visit, block) = (self.joins, self.dominators.parent(block));
            }
        }
        self.steps += found.slots.len() * preds.len();
        if self.steps > most_steps {
            return Err(Unfit::TooMuchWork);
        }
        found.values.resize(found.slots.len() * preds.len(), 0);
        // The last predecessor is mostly the current block, and each lies near the one before it.
        for (column, &pred) in preds.iter().enumerate().rev().filter(|_| !found.slots.is_empty()) {
            self.go_to(pred);
            for (row, &slot) in found.slots.iter().enumerate() {
                found.values[row * preds.len() + column] = self.get(slot);
            }
        }
        Ok(())
    }
}
