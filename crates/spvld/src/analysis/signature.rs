//! Whether a declaration's type can be bridged to its definition's, and the error if not.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use spvld_grammar::Op;

use crate::{
    Diagnostic, Problem,
    analysis::{marked, placeholders},
    diagnostic::Log,
    format::names,
    graph::{Difference, Graph, Leniency, NodeId},
    job::{loader, units::Units},
    quirks,
};

pub(crate) enum Mismatch {
    /// One is a function, and the other a variable.
    Kind,
    Count,
    /// At the result (0) or a parameter, or in a variable's type.
    Type(Option<usize>, Difference),
}

/// What a shader passes by `ty`: the pointee if that is how some compiler passes a value.
pub(crate) fn passed_value(graph: &Graph, ty: NodeId) -> Option<NodeId> {
    graph
        .pointee(ty)
        .filter(|_| graph.pointer_class(ty).is_some_and(quirks::glslang::passes_values_in))
}

pub(crate) fn signature_difference(
    graph: &Graph,
    declared: NodeId,
    defined: NodeId,
    lenient: Leniency,
) -> Option<Mismatch> {
    match [declared, defined].map(|ty| graph.op(ty) == Op::TypeFunction) {
        [true, true] => {}
        [false, false] => {
            let difference = graph.first_difference(declared, defined, lenient);
            let difference = difference.or_else(|| other_numbers(graph, declared, defined));
            return Some(Mismatch::Type(None, difference?));
        }
        _ => return Some(Mismatch::Kind),
    }
    let (declared, defined) = (graph.members(declared), graph.members(defined));
    if declared.len() != defined.len() {
        return Some(Mismatch::Count);
    }
    declared.into_iter().zip(defined).enumerate().find_map(|(position, types)| {
        let may_unwrap = position > 0 && !lenient.pointees;
        let value = |ty| passed_value(graph, ty).filter(|_| may_unwrap).unwrap_or(ty);
        let difference = graph.first_difference(value(types.0), value(types.1), lenient)?;
        Some(Mismatch::Type(Some(position), difference))
    })
}

/// The numbers in two variables, if they are of different types. A cast of such a variable would read
/// garbage. A compiler that has to guess what a variable holds writes bytes or a pointer.
fn other_numbers(graph: &Graph, declared: NodeId, defined: NodeId) -> Option<Difference> {
    let number = |pointer| {
        let scalar = graph.scalar_type(graph.pointee(pointer)?);
        graph.width(scalar).is_some_and(|width| width > 8).then_some(scalar)
    };
    graph.first_difference(number(declared)?, number(defined)?, Leniency::default())
}

/// A digest that is equal for any two types without a [`signature_difference`], where nothing is
/// lenient.
pub(crate) fn shape(graph: &Graph, ty: NodeId) -> u64 {
    if graph.op(ty) != Op::TypeFunction {
        return graph.shape(ty);
    }
    let parts = graph.members(ty).into_iter().enumerate();
    parts.fold(0, |digest: u64, (position, ty)| {
        let value = passed_value(graph, ty).filter(|_| position > 0).unwrap_or(ty);
        FixedState::with_seed(digest).hash_one(graph.shape(value))
    })
}

/// Adds what to do if `reference` is a header's placeholder.
pub(crate) fn with_stale_help(
    error: Diagnostic,
    graph: &Graph,
    units: &Units,
    reference: NodeId,
) -> Diagnostic {
    match units[graph.unit(reference)].mark(graph.node(reference).atom) {
        Ok(Some(mark)) if mark.role == quirks::mark::Role::Import => {
            error.with_help(marked::STALE_HELP)
        }
        _ => error,
    }
}

/// Whether the reference stands for a definition that another has replaced, and not for an import
/// or a placeholder.
pub(crate) fn is_losing_definition(graph: &Graph, units: &Units, reference: NodeId) -> bool {
    let (unit, atom) = (&units[graph.unit(reference)], graph.node(reference).atom);
    let symbol = unit.object().head(atom).ok().and_then(|head| head.symbol);
    symbol.is_some_and(|symbol| symbol.linkage.is_exported())
        && (unit.summary.is_kernel()
            || matches!(unit.mark(atom), Ok(None))
                && placeholders::computes_nothing(unit, atom) == Ok(false))
}

pub(crate) fn mismatch(
    graph: &Graph,
    units: &Units,
    reference: NodeId,
    definition: NodeId,
    mismatch: &Mismatch,
    log: &Log,
) -> Diagnostic {
    let symbol =
        graph.linkage(definition).map(|(name, _)| name).or_else(|| graph.label(definition));
    let symbol = symbol.unwrap_or_default();
    let (what, verb) = match is_losing_definition(graph, units, reference) {
        true => ("has two definitions of different types", "defines"),
        false => ("is declared with another type than its definition has", "declares"),
    };
    let message = format!("{} {what}", names::spelled_out(&symbol));
    let mut error = Diagnostic::error(Problem::TypeMismatch, message).about(symbol);
    for (node, verb) in [(reference, verb), (definition, "defines")] {
        let (file, ty) = (units[graph.unit(node)].name(), graph.type_text(graph.type_of(node)));
        let place = match log.wants_detail() {
            true => loader::file_and_line(units, graph.unit(node), graph.node(node).atom),
            false => file.clone(),
        };
        error = error.with_note(format!("{place} {verb} {ty}")).in_file(&file);
    }
    error = with_stale_help(error, graph, units, reference);
    error.with_note(match mismatch {
        Mismatch::Kind => "one is a function, and the other a variable".to_owned(),
        Mismatch::Count => {
            let [a, b] = [reference, definition]
                .map(|node| graph.members(graph.type_of(node)).len().saturating_sub(1));
            format!("they first differ in the number of parameters: {a} against {b}")
        }
        Mismatch::Type(position, Difference { members, left, right }) => {
            const MOST_MEMBERS: usize = 8;
            let mut place = match position {
                None => "the type".to_owned(),
                Some(0) => "the result".to_owned(),
                Some(position) => format!("parameter {position}"),
            };
            place.extend(
                members.iter().take(MOST_MEMBERS).map(|member| format!(", member {member}")),
            );
            format!(
                "they first differ in {place}: {} against {}",
                graph.type_text(*left),
                graph.type_text(*right)
            )
        }
    })
}
