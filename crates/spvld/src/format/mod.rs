//! The files that spvld reads and writes, and how a module is split into atoms.

pub(crate) mod assembly;
pub(crate) mod environment;
pub(crate) mod input;
pub(crate) mod library;
pub(crate) mod names;
pub(crate) mod object;
