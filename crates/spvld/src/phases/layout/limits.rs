//! Refuses an output that passes one of SPIR-V's universal limits (section 2.17). The limits on
//! a single type or function are not the linker's to pass.

use super::Layout;
use crate::{Diagnostic, Help, Warning, diagnostic::Log, format::object::AtomKind, graph::Graph};

pub(super) fn check(graph: &Graph, layout: &Layout, log: &mut Log) {
    let variables =
        layout.definitions.iter().filter(|&&node| graph.kind(node) == AtomKind::Variable).count();
    let most_modes = layout.entries.iter().map(|&entry| graph.modes(entry).count()).max();
    let counts = [
        ("an id bound of", layout.bound as usize, 4_194_303),
        ("a count of global variables of", variables, 65_535),
        ("an entry point with a count of execution modes of", most_modes.unwrap_or(0), 255),
    ];
    for (what, count, limit) in counts.into_iter().filter(|(_, count, limit)| count > limit) {
        let message =
            format!("the output has {what} {count}, past SPIR-V's universal limit of {limit}");
        let help =
            Help::from("a driver may refuse it").and(Help::to_split("{} makes smaller modules"));
        log.report(Diagnostic::refuse(Warning::UniversalLimit, message).with_help(help));
    }
}
