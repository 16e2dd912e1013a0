//! The value of each slot at the end of each block, and with it the dominator tree.
//!
//! Only the current block's values are stored. Each block has a log of its changes, so going to
//! another block undoes the logs up to a common dominator and redoes those down from there. Where
//! blocks join, their logs below that dominator name just the slots that may need a phi.

use crate::ir::{BlockId, Dominators, Run};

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
    /// For each slot, its row among the differences and the last predecessor that filled it.
    rows: Vec<Option<(u32, u32)>>,
    way_down: Vec<BlockId>,
    /// The work so far, which grows with the square of a long row of breaks.
    pub steps: usize,
}

const ROOT: Snapshot = Snapshot { changes: Run { start: 0, len: 0 }, dominates_current: false };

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
            rows: vec![None; slots],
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
        self.blocks[block.index()] = Snapshot { changes, dominates_current: true };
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

    /// For a block that was just opened below `dominator`. It stops early after `most_steps`.
    pub fn differences(
        &mut self,
        preds: &[BlockId],
        dominator: BlockId,
        found: &mut Differences,
        most_steps: usize,
    ) {
        found.slots.clear();
        found.values.clear();
        for (column, mut block) in (0..).zip(preds.iter().copied()) {
            while block != dominator && self.steps <= most_steps {
                let own = self.blocks[block.index()];
                for change in self.changes[own.changes.range()].iter().rev() {
                    let row = match self.rows[change.slot as usize] {
                        Some((_, last)) if last == column => continue,
                        Some((row, _)) => row,
                        None if self.steps > most_steps => break,
                        None => {
                            let before = self.values[change.slot as usize];
                            found.values.extend(std::iter::repeat_n(before, preds.len()));
                            found.slots.push(change.slot);
                            self.steps += preds.len();
                            found.slots.len() as u32 - 1
                        }
                    };
                    self.rows[change.slot as usize] = Some((row, column));
                    found.values[row as usize * preds.len() + column as usize] = change.new;
                }
                self.steps += 1 + own.changes.len as usize;
                block = self.dominators.parent(block);
            }
        }
        found.slots.iter().for_each(|&slot| self.rows[slot as usize] = None);
    }
}
