//! What the phases share: the state of a link, questions about a graph, and tools that edit one.
//! Nothing here knows of a phase.

pub(crate) mod calls;
pub(crate) mod changing;
pub(crate) mod convert;
pub(crate) mod fold;
pub(crate) mod interface;
pub(crate) mod job;
pub(crate) mod liveness;
pub(crate) mod loader;
pub(crate) mod marked;
pub(crate) mod memory_operands;
pub(crate) mod needs;
pub(crate) mod parameters;
pub(crate) mod placeholders;
pub(crate) mod pointers;
pub(crate) mod program;
pub(crate) mod retype;
pub(crate) mod signature;
pub(crate) mod specialisation;
pub(crate) mod stages;
pub(crate) mod symbols;
pub(crate) mod timer;
pub(crate) mod units;
pub(crate) mod wrappers;
