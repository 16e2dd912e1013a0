//! Finds a member that two declarations of one block have at different offsets, as when a library was
//! compiled before its header changed.

use foldhash::HashMap;
use spvld_grammar::{enums::Decoration, string, view};

use crate::{
    Diagnostic, Warning,
    graph::{Graph, NodeId},
};

/// Blocks have few members, and their types can nest exponentially.
const MOST_MEMBERS: usize = 4096;
const MOST_LISTED: usize = 8;

pub(super) fn warning(graph: &Graph, variables: [NodeId; 2]) -> Option<Diagnostic> {
    let [own, other] = variables.map(|variable| offsets(graph, graph.declared_block(variable)));
    let other: HashMap<String, u32> = other.into_iter().collect();
    let moved = own.into_iter().filter_map(|(path, a)| {
        let b = *other.get(&path).filter(|&&b| b != a)?;
        Some(format!("`{path}` is at offset {a}, and at {b}"))
    });
    let moved: Vec<String> = moved.take(MOST_LISTED).collect();
    if moved.is_empty() {
        return None;
    }
    let message = format!(
        "two modules have the members of {} in different places",
        graph.quoted_label(variables[0])
    );
    let warning = Diagnostic::warn(Warning::StaleBlock, message)
        .with_help("compile both from the same declaration");
    Some(moved.into_iter().fold(warning, Diagnostic::with_note))
}

/// The path and the offset in its struct of each named member, by its own module's names.
fn offsets(graph: &Graph, block: NodeId) -> Vec<(String, u32)> {
    let (mut found, mut pending) = (Vec::new(), vec![(String::new(), block)]);
    while let Some((prefix, ty)) = pending.pop().filter(|_| found.len() < MOST_MEMBERS) {
        let Some(own) = view::TypeStruct::of(graph.first(ty)) else { continue };
        let offsets: HashMap<u32, u32> = graph.member_values(ty, Decoration::Offset).collect();
        for name in graph.notes(ty).filter_map(view::MemberName::of).filter(|name| name.name != [0])
        {
            let Some((&offset, member)) =
                offsets.get(&name.member).zip(own.members.get(name.member as usize))
            else {
                continue;
            };
            let path = format!("{prefix:.200}{}", string::decode(name.name));
            pending.push((format!("{path}."), graph.declared_element(graph.named_by(member))));
            found.push((path, offset));
        }
    }
    found
}
