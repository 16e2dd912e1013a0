//! The jobs, with a file for each group.

mod assembler;
mod builder;
pub mod bundles;
mod libraries;
mod links;
pub mod sycl;
mod validation;

use anyhow::Result;

use crate::bench::Bench;
use crate::table::Row;

pub struct Job {
    pub name: &'static str,
    pub run: fn(&Bench) -> Result<Row>,
}

pub fn all() -> Vec<Job> {
    [links::jobs(), libraries::jobs(), builder::jobs(), assembler::jobs(), validation::jobs()]
        .into_iter()
        .flatten()
        .collect()
}

/// The full path of a file in the repository.
fn repository(path: &str) -> String {
    format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))
}
