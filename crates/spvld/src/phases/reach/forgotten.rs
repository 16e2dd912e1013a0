//! Reports a placeholder that would be called as it is: no `--import` names it, or it has lost its name
//! or its mark.

use foldhash::HashSet;
use spvld_grammar::{Id, Inst, Op, enums::FunctionControl, string, view};

use crate::{
    Diagnostic, LinkOption, Options, Problem, Warning,
    analysis::{placeholders, signature},
    diagnostic::{Fatal, Log},
    format::{
        names,
        object::{AtomId, AtomKind},
    },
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
const STRIP_LATER: &str = "strip non-semantic instructions only after the link";

pub(super) fn report(
    graph: &Graph,
    symbols: &Symbols<'_>,
    options: &Options,
    log: &mut Log,
) -> Fatal<()> {
    let units = symbols.units;
    // Only the compilers of shaders write placeholders.
    if units.len() == 1 && options.imports.is_empty() || units[UnitId(0)].summary.is_kernel() {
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
    let mut search = Search { graph, symbols, options, searches_left: MOST_SEARCHES };
    for function in suspects {
        let problem = match lost_mark(graph, units, function) {
            Some(problem) if problem.is_error() => Some(problem),
            // A library exports its placeholders too.
            problem if graph.linkage_name(function).is_some() => problem,
            problem => search.missed_import(function, problem.is_some())?.or(problem),
        };
        problem.into_iter().for_each(|problem| log.report(problem));
    }
    Ok(())
}

struct Search<'a> {
    graph: &'a Graph,
    symbols: &'a Symbols<'a>,
    options: &'a Options,
    searches_left: usize,
}

impl Search<'_> {
    /// The error for a called function that computes nothing, if the inputs show that it stands for another.
    fn missed_import(
        &mut self,
        function: NodeId,
        has_lost_mark: bool,
    ) -> Fatal<Option<Diagnostic>> {
        let (graph, units) = (self.graph, self.symbols.units);
        let (place, file) = (units.place(graph, function), units[graph.unit(function)].name());
        let name = graph.name(function);
        let name = name.as_deref().map(quirks::glslang::without_parameters);
        if let Some(name) = name {
            let exports = self.exports_called(name)?;
            if let Some(export) = self.other_body(function, &exports)? {
                let other = units[export.unit].name();
                let message =
                    format!("{place} computes nothing, and {other} exports a function like it");
                let error = Diagnostic::refuse(Warning::ForgottenImport, message).about(name);
                let help = match has_lost_mark {
                    true => STRIP_LATER.into(),
                    false => {
                        LinkOption::IMPORT.help("if it is a placeholder, add {}").with_value(name)
                    }
                };
                return Ok(Some(error.in_file(&file).in_file(&other).with_help(help)));
            } else if !exports.is_empty() {
                return Ok(None);
            }
        }
        let matched = self.symbols.placeholder_names();
        for import in self.options.imports.iter().filter(|own| !matched.contains(own.as_str())) {
            let exports = match import.contains('*') {
                true => self.exports_like(import, &matched)?,
                false => self.exports_called(import)?,
            };
            let help: String = match name {
                None if self.other_body(function, &exports)?.is_some() => {
                    "a placeholder is found by its OpName: strip names only after the link".into()
                }
                Some(name) if exports.is_empty() && !import.contains('*') => {
                    format!("did you mean `{name}`?")
                }
                _ => continue,
            };
            let message = format!(
                "{} `{import}` finds no placeholder, and {place} is called though it computes nothing",
                LinkOption::IMPORT
            );
            let error = Diagnostic::refuse(Warning::UnmatchedImport, message).about(import);
            return Ok(Some(error.in_file(&file).with_help(help)));
        }
        Ok(None)
    }

    fn exports_called(&mut self, name: &str) -> Fatal<Vec<Definition>> {
        let mut found = Vec::new();
        self.symbols.winners(&string::words(name), &mut found)?;
        if found.is_empty() && self.may_search() {
            found = self.symbols.called(name)?;
        }
        Ok(found)
    }

    fn exports_like(&mut self, pattern: &str, matched: &HashSet<&str>) -> Fatal<Vec<Definition>> {
        let mut found = Vec::new();
        if self.may_search() {
            self.symbols.visit(|name, own| {
                let name = string::decode(name);
                let is_meant = names::matches(pattern, &name) && !matched.contains(name.as_str());
                found.extend((is_meant && own.linkage.is_exported()).then_some(own));
            })?;
        }
        Ok(found)
    }

    fn may_search(&mut self) -> bool {
        self.searches_left.checked_sub(1).map(|left| self.searches_left = left).is_some()
    }

    /// The first of another module's `exports` that could take the function's place, and does something else.
    fn other_body(&self, function: NodeId, exports: &[Definition]) -> Fatal<Option<Definition>> {
        let (units, unit, atom) =
            (self.symbols.units, self.graph.unit(function), self.graph.node(function).atom);
        for &export in exports.iter().filter(|own| own.unit != unit) {
            let theirs = &units[export.unit];
            let is_same = placeholders::computes_nothing(theirs, export.atom)?
                && placeholders::results(theirs, export.atom)?
                    == placeholders::results(&units[unit], atom)?;
            if !is_same && fits(units, unit, atom, export)? {
                return Ok(Some(export));
            }
        }
        Ok(None)
    }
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
    Some(problem.with_help(STRIP_LATER))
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
