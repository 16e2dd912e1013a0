//! Who uses a value.

use spvld_grammar::Id;

use super::{BlockId, Function};

/// For each local id, how many operands and terminators name it.
pub(crate) struct UseCounts(Vec<u32>);

impl UseCounts {
    pub fn of(function: &Function) -> Self {
        let mut counts = vec![0; function.bound()];
        let users = function.order.iter().flat_map(|&block| function.operations_in(block));
        let choices = function.order.iter().filter_map(|&own| function[own].terminator.choice());
        for used in users.flat_map(|id| function.inputs(id)).chain(choices) {
            if used.is_local() {
                counts[used.number() as usize] += 1;
            }
        }
        Self(counts)
    }

    #[inline]
    pub fn get(&self, id: Id) -> u32 {
        self.0[id.number() as usize]
    }
}

impl Function {
    /// The phis and the code of `block`, and its terminator if that is an operation.
    #[inline]
    pub fn operations_in(&self, block: BlockId) -> impl Iterator<Item = Id> {
        let own = &self[block];
        self.iter(own.phis).chain(self.iter(own.code)).chain(own.terminator.operation())
    }

    /// Lets each operand and each terminator name what `replacement` gives for the id it has.
    pub fn replace_uses(&mut self, replacement: impl Fn(Id) -> Id) {
        for id in (1..self.bound() as u32).map(Id::local) {
            let ids = self[id].form.ids.bits();
            for (word, _) in self.operands_mut(id).iter_mut().zip(ids).filter(|&(_, is_id)| is_id) {
                *word = replacement(Id(*word)).0;
            }
        }
        for choice in self.blocks.iter_mut().filter_map(|block| block.terminator.choice_mut()) {
            *choice = replacement(*choice);
        }
    }
}
