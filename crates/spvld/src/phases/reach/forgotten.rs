//! Reports a placeholder that would be called as it is: no `--import` names it, or it has lost its mark.

use foldhash::HashSet;
use spvld_grammar::{Id, Inst, Op, enums::FunctionControl, string, view};

use crate::{
    Diagnostic, LinkOption, Problem, Warning,
    analysis::{placeholders, signature},
    diagnostic::{Fatal, Log},
    format::object::{AtomId, AtomKind},
    graph::{Graph, Leniency, NodeId, UnitId},
    job::{
        loader::Loader,
        symbols::{Definition, Symbols},
        units::Units,
    },
    quirks,
};

/// A name that is no symbol as it stands costs a search through every export.
const MOST_SEARCHES: usize = 16;

pub(super) fn report(graph: &Graph, symbols: &Symbols<'_>, log: &mut Log) -> Fatal<()> {
    let units = symbols.units;
    // Only the compilers of shaders write placeholders.
    if units.len() == 1 || units[UnitId(0)].summary.is_kernel() {
        return Ok(());
    }
    let is_void = |ty| graph.definition(ty).op() == Op::TypeVoid;
    let is_suspect = |&function: &NodeId| {
        (graph.linkage_name(function).is_none() || is_never_inlined(graph, function))
            && placeholders::is_empty_body(graph.instructions(function), is_void)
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
        if let Some(problem) = lost_mark(graph, units, function) {
            log.report(problem);
            continue;
        }
        // Only now, since a library exports its placeholders too.
        if graph.linkage_name(function).is_some() {
            continue;
        }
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
                let help = LinkOption::IMPORT.help("if it is a placeholder, add {}");
                log.report(warning.with_help(help.with_value(name)));
                break;
            }
        }
    }
    Ok(())
}

fn is_never_inlined(graph: &Graph, function: NodeId) -> bool {
    let first = view::Function::of(graph.first(function));
    first.is_some_and(|own| own.control.0 & FunctionControl::DontInline.0 != 0)
}

/// The report of a function that computes nothing, if it is what `--strip-nonsemantic` leaves of a
/// marked one: it must not be inlined, and it returns a value that it has never set, or nothing.
fn lost_mark(graph: &Graph, units: &Units, function: NodeId) -> Option<Diagnostic> {
    if !is_never_inlined(graph, function) {
        return None;
    }
    let code = || graph.instructions(function);
    let origin = |id: Id| match id.is_local() {
        true => code().find(|inst| inst.result() == Some(id)),
        false => Some(graph.definition(id)),
    };
    let is_unset = |variable: Id| {
        let declared = origin(variable).and_then(view::Variable::of);
        declared.is_some_and(|own| own.initializer.is_none())
            && code().filter_map(view::Store::of).all(|store| store.pointer != variable)
    };
    let is_undefined = |value: Inst<'_>| {
        value.op() == Op::Undef || view::Load::of(value).is_some_and(|load| is_unset(load.pointer))
    };
    let place = units.place(graph, function);
    let message = format!("{place} looks like a placeholder that has lost its mark");
    let problem = match code().find(|inst| inst.op() == Op::ReturnValue) {
        Some(inst) if origin(inst.first_input()).is_some_and(is_undefined) => {
            Diagnostic::error(Problem::BadInput, message).with_note("its result is undefined")
        }
        // A function may be meant to do nothing, as a material's hook often is.
        None if graph.linkage_name(function).is_none() => {
            Diagnostic::warn(Warning::ForgottenImport, message)
        }
        _ => return None,
    };
    let problem = problem.in_file(&units[graph.unit(function)].name());
    Some(problem.with_help("strip non-semantic instructions only after the link"))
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
