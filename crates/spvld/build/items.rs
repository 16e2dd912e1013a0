//! What methods and variants alike take from an item of the grammar.

use spvld_grammar::{Item, Version};

/// The item's name and its aliases. Each gets code, so that a renaming in the grammar breaks nobody.
pub fn names(item: &Item) -> impl Iterator<Item = &'static str> {
    [item.name()].into_iter().chain(item.aliases())
}

/// Sentences on which modules can have the item.
pub fn availability(item: &Item) -> String {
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
