//! Which blocks make up a loop.

use std::ops::RangeInclusive;

use super::{BlockId, Construct, Function};

impl Function {
    /// The continue target of the structured loop that `header` heads, if it heads one.
    #[inline]
    pub fn continue_target(&self, header: BlockId) -> Option<BlockId> {
        match self[header].construct {
            Construct::Loop { continue_target, .. } => Some(continue_target),
            _ => None,
        }
    }

    /// Whether `block` heads a loop, with or without a merge instruction.
    #[inline]
    pub fn is_loop_header(&self, block: BlockId) -> bool {
        self.continue_target(block).is_some() || self.last_back_edge(block).is_some()
    }

    /// The position of the last block that leads back to `header`, if any does.
    #[inline]
    pub fn last_back_edge(&self, header: BlockId) -> Option<u32> {
        let last = self.preds(header).iter().map(|&pred| self.position(pred)).max();
        last.filter(|&last| last >= self.position(header))
    }

    /// The positions of all blocks that can run between two visits of `header`. `None` if nothing
    /// leads back to it.
    pub fn loop_positions(&self, header: BlockId) -> Option<RangeInclusive<u32>> {
        let (first, mut last) = (self.position(header), self.last_back_edge(header)?);
        // Without merge instructions, an inner loop can end after the outer one.
        let mut position = first;
        while self.continue_target(header).is_none() && position <= last {
            last = last.max(self.last_back_edge(self.order[position as usize]).unwrap_or(0));
            position += 1;
        }
        Some(first..=last)
    }
}
