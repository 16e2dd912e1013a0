//! Generates the grammar's tables and constants.

mod debug_kinds;
mod model;
#[path = "../src/name_slot.rs"]
mod name_slot;
mod shapes;
mod tables;

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    let out = Path::new(&out);
    let grammar = model::Grammar::load();
    fs::write(out.join("tables.rs"), tables::tables(&grammar))?;
    fs::write(out.join("constants.rs"), tables::constants(&grammar))?;
    fs::write(out.join("enums.rs"), tables::enums(&grammar))?;
    fs::write(out.join("shapes.rs"), shapes::table(&grammar))
}
