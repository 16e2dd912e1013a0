//! Generates the builder's methods and operand types from the grammar.

mod enumerants;
mod methods;
mod parameters;
#[path = "../src/builder/place.rs"]
mod place;

use std::{env, fs, io, path::Path};

use spvld_grammar::{Item, Version};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build");
    let out = env::var_os("OUT_DIR").expect("cargo sets OUT_DIR");
    fs::write(Path::new(&out).join("methods.rs"), methods::all())?;
    fs::write(Path::new(&out).join("enumerants.rs"), enumerants::all())
}

/// The item's name and its aliases. Each gets code, so that a renaming in the grammar breaks nobody.
fn names(item: &Item) -> impl Iterator<Item = &'static str> {
    [item.name()].into_iter().chain(item.aliases())
}

/// Sentences on which modules can have the item.
fn availability(item: &Item) -> String {
    let either = |names: Vec<String>| format!("`{}`", names.join("` or `"));
    let mut text = String::new();
    if !item.capabilities().is_empty() {
        let names = item.capabilities().iter().map(ToString::to_string).collect();
        text += &format!(" Capability: {}.", either(names));
    }
    if let Some(version) = item.version().filter(|&version| version > Version::V1_0) {
        text += &format!(" In SPIR-V from {version} on.");
    }
    if let Some(version) = item.last_version() {
        text += &format!(" Removed after SPIR-V {version}.");
    }
    if item.extensions().next().is_some() {
        text += &format!(" Extension: {}.", either(item.extensions().map(String::from).collect()));
    }
    text
}
