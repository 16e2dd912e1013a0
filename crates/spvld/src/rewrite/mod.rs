//! Edits of a graph that more than one phase makes.

pub(crate) mod convert;
pub(crate) mod memory_operands;
pub(crate) mod retype;
