//! The result of a link.
#![allow(unused)]
mod facts;
pub use self::facts::*;
use crate::Diagnostic;

/// A linked module. Its words are written when they are asked for.
#[derive(Debug)]
pub struct Linked {}

impl Linked {
    /// The module.
    pub fn to_words(&self) -> Vec<u32> {
        todo!()
    }
    /// The module, little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        todo!()
    }
    /// Writes the module, little-endian, in large pieces and without holding all of it.
    pub fn write_to(&self, out: impl std::io::Write) -> std::io::Result<()> {
        todo!()
    }
    /// Its SPIR-V version.
    pub fn version(&self) -> spvld_grammar::Version {
        todo!()
    }
    /// The warnings, in the order found.
    pub fn warnings(&self) -> &[Diagnostic] {
        todo!()
    }
    /// Its entry points.
    pub fn entry_points(&self) -> Vec<EntryPoint> {
        todo!()
    }
    /// For each `.spvlib` among the inputs, which of its code was used.
    pub fn libraries(&self) -> Vec<LibraryUse> {
        todo!()
    }
    /// The phases that ran, if `Options::time` was set.
    pub fn phases(&self) -> &[Phase] {
        todo!()
    }
    /// A shortest chain from a root to the symbol, function, variable or capability `name`; `None` if the output has no such thing.
    pub fn why_live(&self, name: &str) -> Option<Vec<Step>> {
        todo!()
    }
    /// What each input contributed, by input and then from the largest down.
    pub fn contributions(&self) -> Vec<Contribution> {
        todo!()
    }
    /// Which function calls which.
    pub fn call_graph(&self) -> CallGraph {
        todo!()
    }
}
