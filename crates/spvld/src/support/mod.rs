//! Small tools that know nothing of SPIR-V.

pub(crate) mod bytes;
pub(crate) mod cache;
pub(crate) mod threads;
pub(crate) mod timer;
