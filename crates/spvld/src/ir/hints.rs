//! The hints of a kernel's loops, such as `Unroll`.
//!
//! A hint stands in an `OpLoopMerge`, whose two labels bind nothing in a kernel. So the optimiser keeps
//! only the controls, with the loop's header, and the labels are chosen anew when it writes the function.

use foldhash::{HashMap, HashSet};

use super::{BlockId, Function, Terminator};

impl Function {
    /// The merge block and the continue target for each block that has a hint and still heads a loop.
    pub(super) fn hinted_loops(&self) -> HashMap<u32, [BlockId; 2]> {
        let (mut found, mut merges) = (HashMap::default(), HashSet::default());
        for &header in self.order.iter().filter(|&&own| self[own].hint.len != 0) {
            let is_branch =
                matches!(self[header].terminator, Terminator::Jump(_) | Terminator::Branch { .. });
            let Some(last) = self.last_back_edge(header).filter(|_| is_branch) else { continue };
            let (inside, latch) = (self.position(header)..=last, self.order[last as usize]);
            let exits = [header, latch].into_iter().flat_map(|own| self.successors(own));
            let exits = exits.filter(|&own| !inside.contains(&self.position(own)));
            // No two loops may name one merge block.
            let mut choices = exits
                .chain(self.order[last as usize + 1..].iter().copied())
                .chain(self.order.iter().rev().copied());
            if let Some(merge) =
                choices.find(|&own| own != header && own != latch && merges.insert(own.0))
            {
                found.insert(header.0, [merge, latch]);
            }
        }
        found
    }
}
