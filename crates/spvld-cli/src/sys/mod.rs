//! What differs between operating systems, and all of the command's `unsafe` code.

pub mod mapping;
pub mod memory;
pub mod parallel;
#[cfg(unix)]
mod signals;
pub mod temporary;
pub mod windows;
