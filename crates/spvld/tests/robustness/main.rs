//! No input makes the library panic, overflow its stack or hang.

mod exercise;
mod extremes;
mod memory;
mod mutate;
mod mutation;
mod seal;
