//! The capabilities and extensions that a module declares.

use std::collections::BTreeSet;

use spvld_grammar::{Kind, enums::Capability};

/// Every capability of the grammar is below this.
const CAPABILITIES: usize = 8192;

pub(crate) struct Features {
    capabilities: [u64; CAPABILITIES / 64],
    extensions: BTreeSet<String>,
    /// Whether it declares a capability that the grammar lacks, which could enable anything.
    pub has_unknown: bool,
}

impl Features {
    pub fn new() -> Self {
        Self { capabilities: [0; _], extensions: BTreeSet::new(), has_unknown: false }
    }

    /// Adds a capability, and those that it declares implicitly.
    pub fn declare(&mut self, capability: Capability) {
        let item = Kind::Capability.enumerant(capability.0);
        let (Some(item), Some(word)) =
            (item, self.capabilities.get_mut(capability.0 as usize / 64))
        else {
            self.has_unknown = true;
            return;
        };
        let bit = 1 << (capability.0 % 64);
        if *word & bit == 0 {
            *word |= bit;
            item.capabilities().iter().for_each(|&implied| self.declare(implied));
        }
    }

    #[inline]
    pub fn declares(&self, capability: Capability) -> bool {
        let word = self.capabilities.get(capability.0 as usize / 64);
        word.is_some_and(|word| word >> (capability.0 % 64) & 1 != 0)
    }

    pub fn add_extension(&mut self, name: String) {
        self.extensions.insert(name);
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.contains(name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_capability_of_the_grammar_has_a_bit() {
        let all = Kind::Capability.enumerants();
        assert!(all.iter().all(|item| (item.value() as usize) < CAPABILITIES));
    }
}
