//! Other programs and libraries that the command runs.

pub mod dxc;
pub mod process;
