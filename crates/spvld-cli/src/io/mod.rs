//! Reading and writing files, for every subcommand.

pub mod bundle;
pub mod c_array;
pub mod contents;
pub mod depfile;
pub mod inputs;
pub mod names;
pub mod output;
pub mod places;
pub mod response;
pub mod search;
pub mod sink;
pub mod text;
