//! Chooses among the functions that one module exports under one name, as glslang does.

use crate::{
    Diagnostic, Problem,
    analysis::{signature, symbols::Definition, units::Units},
    diagnostic::Log,
    graph::{Graph, Leniency, NodeId},
    names,
};

const MOST_LISTED: usize = 16;

pub(super) struct Overloaded {
    pub reference: NodeId,
    pub name: String,
    /// Each with its type.
    pub candidates: Vec<(Definition, NodeId)>,
}

impl Overloaded {
    pub fn choose(&self, graph: &Graph, units: &Units, log: &mut Log) -> Option<Definition> {
        let wanted = graph.type_of(self.reference);
        let mut fitting: Vec<(_, Definition)> = (self.candidates.iter())
            .filter_map(|&(candidate, ty)| Some((distance(graph, wanted, ty)?, candidate)))
            .collect();
        fitting.sort_unstable();
        let trouble = match fitting[..] {
            [] => "no overload",
            [(best, _), (second, _), ..] if best == second => "more than one overload",
            [(_, best), ..] => return Some(best),
        };
        let file = units[graph.unit(self.reference)].name();
        let message = format!("{trouble} of {} fits its declaration", names::quoted(&self.name));
        let mut error = Diagnostic::error(Problem::TypeMismatch, message)
            .with_note(format!("{file} declares {}", graph.type_text(wanted)))
            .in_file(&file)
            .about(&self.name);
        for &(candidate, ty) in self.candidates.iter().take(MOST_LISTED) {
            let file = units[candidate.unit].name();
            error =
                error.with_note(format!("{file} defines {}", graph.type_text(ty))).in_file(&file);
        }
        log.report(error);
        None
    }
}

/// The less the better: whether the call needs bridging, and whether structs are named otherwise.
fn distance(graph: &Graph, declared: NodeId, defined: NodeId) -> Option<(bool, bool)> {
    if signature::signature_difference(graph, declared, defined, Leniency::default()).is_some() {
        return None;
    }
    let struct_names = |signature| -> Vec<Option<String>> {
        let value = |ty| graph.element_type(graph.pointee(ty).unwrap_or(ty));
        graph.members(signature).into_iter().map(|ty| graph.name(value(ty))).collect()
    };
    let needs_bridge = graph.first_difference(declared, defined, Leniency::default()).is_some();
    Some((needs_bridge, struct_names(declared) != struct_names(defined)))
}
