//! Orders a function's blocks so that each follows its dominators.
//!
//! It is enough that each reachable block follows one reachable predecessor: then a path leads to
//! it through earlier blocks alone, and its dominators lie on every path. So blocks keep the order
//! in which they were completed, but one that nothing has branched to yet waits until something
//! does. Those that still wait at the end are unreachable.

use spvld_grammar::{Inst, View, view};

use super::{
    Builder,
    slots::{FunctionIndex, Slot},
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Unseen,
    Waiting,
    BranchedTo,
}

impl Builder {
    /// `states` has an entry for each block of the module, and serves all functions in turn.
    pub(super) fn order_blocks(&mut self, function: FunctionIndex, states: &mut [State]) {
        let mut blocks = std::mem::take(&mut self.function_mut(function).blocks);
        let Some((&mut entry, rest)) = blocks.split_first_mut() else { return };
        rest.sort_by_key(|&block| self.blocks[block as usize].terminator.start);
        let (mut order, mut is_entry_a_target) = (Vec::with_capacity(blocks.len()), false);
        states[entry as usize] = State::BranchedTo;
        for &block in &blocks {
            if states[block as usize] != State::BranchedTo {
                states[block as usize] = State::Waiting;
                continue;
            }
            let mut done = order.len();
            order.push(block);
            while let Some(&placed) = order.get(done) {
                for next in self.successors(placed) {
                    is_entry_a_target |= next == entry;
                    let before = std::mem::replace(&mut states[next as usize], State::BranchedTo);
                    order.extend((before == State::Waiting).then_some(next));
                }
                done += 1;
            }
        }
        if is_entry_a_target {
            self.misuse(function, "a branch leads to the entry block");
        }
        order.extend(blocks.iter().filter(|&&block| states[block as usize] == State::Waiting));
        self.function_mut(function).blocks = order;
    }

    pub(super) fn successors(&self, block: u32) -> impl Iterator<Item = u32> {
        let last = Inst::read(self.blocks[block as usize].terminator.of(&self.code), 0);
        let (labels, step) = match last.view() {
            View::Branch(_) => (last.inputs(), 1),
            View::BranchConditional(_) => {
                (&last.words[view::BranchConditional::if_true.offset()..][..2], 1)
            }
            View::Switch(switch) => {
                let selector = self.numeric_type(self.result_type(switch.selector.0));
                (
                    &last.words[view::Switch::default.offset()..],
                    1 + selector.map_or(1, |ty| ty.words()),
                )
            }
            _ => (&[][..], 1),
        };
        labels.iter().step_by(step).filter_map(|&label| match self.slot(label) {
            Slot::Block { index, .. } => Some(index),
            _ => None,
        })
    }
}
