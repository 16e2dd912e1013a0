//! Warns of a placeholder that no `--import` names, and that would so be called as it is.

use foldhash::HashSet;
use spvld_grammar::{Op, enums::MemoryModel, string};

use crate::{
    Diagnostic, Warning,
    analysis::{
        loader::Loader,
        placeholders, signature,
        symbols::{Definition, Symbols},
        units::Units,
    },
    diagnostic::{Fatal, Log},
    graph::{Graph, Leniency, NodeId, UnitId},
    object::{AtomId, AtomKind},
    quirks,
};

/// A name that is no symbol as it stands costs a search through every export.
const MOST_SEARCHES: usize = 16;

pub(super) fn report(graph: &Graph, symbols: &Symbols<'_>, log: &mut Log) -> Fatal<()> {
    let units = symbols.units;
    // Only the compilers of shaders write placeholders.
    if units.len() == 1 || units[UnitId(0)].summary.memory == MemoryModel::OpenCL {
        return Ok(());
    }
    let is_void = |ty| graph.definition(ty).op() == Op::TypeVoid;
    let is_suspect = |&function: &NodeId| {
        placeholders::is_empty_body(graph.instructions(function), is_void)
            && graph.linkage_name(function).is_none()
    };
    let mut suspects = graph.in_input_order(graph.of_kind(AtomKind::Function).filter(is_suspect));
    if !suspects.is_empty() {
        let called: HashSet<NodeId> = graph
            .of_kind(AtomKind::Function)
            .flat_map(|one| graph.code_uses(one))
            .copied()
            .collect();
        suspects.retain(|function| called.contains(function));
    }
    let mut found = Vec::new();
    for (number, function) in suspects.into_iter().enumerate() {
        let Some(name) = graph.name(function) else { continue };
        let name = quirks::glslang::without_parameters(&name);
        symbols.winners(&string::words(name), &mut found)?;
        if found.is_empty() && number < MOST_SEARCHES {
            found = symbols.called(name)?;
        }
        for &definition in found.iter().filter(|one| one.unit != graph.unit(function)) {
            if fits(units, graph.unit(function), graph.node(function).atom, definition)? {
                let (place, other) = (units.place(graph, function), units[definition.unit].name());
                let message =
                    format!("{place} computes nothing, and {other} exports a function like it");
                let warning = Diagnostic::warn(Warning::ForgottenImport, message).about(name);
                let warning = warning.in_file(&units[graph.unit(function)].name()).in_file(&other);
                log.report(
                    warning.with_help(format!("if it is a placeholder, add --import {name}")),
                );
                break;
            }
        }
    }
    Ok(())
}

/// In a graph of its own, so that looking brings nothing into the link.
fn fits(units: &Units, unit: UnitId, atom: AtomId, definition: Definition) -> Fatal<bool> {
    let mut loader = Loader::new(units, true);
    let mut signature = |unit, atom| loader.request(unit, loader.head(unit, atom)?.signature, None);
    let (declared, defined) =
        (signature(unit, atom)?, signature(definition.unit, definition.atom)?);
    loader.load_all()?;
    Ok(signature::signature_difference(&loader.graph, declared, defined, Leniency::default())
        .is_none())
}
