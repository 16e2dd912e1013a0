//! Reading and writing files, for every subcommand.

mod contents;
pub mod depfile;
pub mod inputs;
mod mapping;
pub mod names;
pub mod output;
pub mod places;
pub mod response;
pub mod search;
pub mod temporary;
pub mod text;
mod windows;
