//! Generates the builder's methods and operand types from the grammar.

mod enumerants;
mod items;
mod methods;
mod parameters;
#[path = "../src/builder/place.rs"]
mod place;

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    // A package lacks the repository's manual and fixtures, and so the tests that read them.
    println!("cargo::rustc-check-cfg=cfg(packaged)");
    if Path::new("Cargo.toml.orig").exists() {
        println!("cargo::rustc-cfg=packaged");
    }
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("methods.rs"), methods::all())?;
    fs::write(Path::new(&out).join("enumerants.rs"), enumerants::all())
}
