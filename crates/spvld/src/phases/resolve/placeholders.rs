//! Finds the functions that `--import NAME` means.
//!
//! A function called NAME that is not exported is a placeholder. A library compiled from GLSL
//! exports its placeholders too; those are told from the definition by computing nothing.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use spvld_grammar::string;

use super::{callers::Callers, patterns};
use crate::{
    Diagnostic, LinkOption, Options, Warning,
    analysis::placeholders,
    diagnostic::{Fatal, Log},
    format::{
        names,
        object::{AtomId, Linkage},
    },
    graph::UnitId,
    job::symbols::{Definition, Symbols},
};

/// The functions without linkage in plain modules, by name. A library has its own in its index.
pub(super) type Locals = HashMap<String, Vec<Definition>>;

pub(super) fn find(
    symbols: &Symbols<'_>,
    options: &Options,
    log: &mut Log,
) -> Fatal<BTreeMap<(UnitId, AtomId), String>> {
    let mut placeholders = BTreeMap::new();
    if options.imports.is_empty() {
        return Ok(placeholders);
    }
    let mut locals = Locals::default();
    for (unit, module) in symbols.units.iter().filter_map(|(id, unit)| Some((id, unit.module()?))) {
        for (name, atom) in module.local_functions() {
            let local = Definition { linkage: Linkage::Local, unit, atom };
            locals.entry(name).or_default().push(local);
        }
    }
    let (patterns, names): (Vec<&String>, Vec<&String>) =
        options.imports.iter().partition(|name| name.contains('*'));
    let (mut matched, mut callers) = (Vec::new(), Callers::new(symbols.units));
    if !patterns.is_empty() {
        matched = patterns::expand(symbols, &patterns, &locals, &mut callers)?;
        let spelled_out: HashSet<&String> = names.iter().copied().collect();
        matched.retain(|name| !spelled_out.contains(name));
    }
    let marked = marked_names(symbols)?;
    for (number, name) in names.iter().copied().chain(&matched).enumerate() {
        let is_marked = marked.contains(&string::words(name)[..]);
        let Some(found) = find_one(symbols, name, is_marked, &locals, &mut callers, log)? else {
            continue;
        };
        if found.is_empty() && number < names.len() && !is_marked {
            log.report(unmatched(name, &locals, log));
        }
        placeholders.extend(found.iter().map(|one| ((one.unit, one.atom), name.clone())));
    }
    Ok(placeholders)
}

/// Gives nothing if there is no telling the placeholders from the definition.
fn find_one(
    symbols: &Symbols<'_>,
    name: &str,
    is_marked: bool,
    locals: &Locals,
    callers: &mut Callers<'_>,
    log: &mut Log,
) -> Fatal<Option<Vec<Definition>>> {
    let (symbol, mut found, mut exports) = (string::words(name), Vec::new(), Vec::new());
    symbols.look_up(&symbol, |linkage| linkage == Linkage::Local, &mut found)?;
    found.extend(locals.get(name).into_iter().flatten());
    symbols.look_up(&symbol, Linkage::is_exported, &mut exports)?;
    let (mut empty, mut real, mut has_default) = (Vec::new(), Vec::new(), false);
    for export in exports {
        // A hook's default gives way by itself.
        let is_shader = !symbols.units[export.unit].summary.is_kernel();
        if export.linkage == Linkage::Weak && is_shader {
            has_default = true;
            continue;
        }
        if placeholders::computes_nothing(&symbols.units[export.unit], export.atom)? {
            &mut empty
        } else {
            &mut real
        }
        .push(export);
    }
    if real.is_empty() && (has_default || empty.iter().any(|one| one.unit != empty[0].unit)) {
        // A definition may be as simple as `return 1;`, but only a placeholder is called at home.
        for export in std::mem::take(&mut empty) {
            if callers.is_called_at_home(export)? { &mut empty } else { &mut real }.push(export);
        }
    }
    let lacks_definition = real.is_empty() && !has_default;
    if lacks_definition && (is_marked || !found.is_empty()) {
        real = std::mem::take(&mut empty);
        if let Some(&taken) = real.first().filter(|_| !found.is_empty())
            && callers.is_called_at_home(taken)?
        {
            let results =
                |own: Definition| placeholders::results(&symbols.units[own.unit], own.atom);
            let is_same = results(taken)? == results(found[0])?;
            log.report(may_be_placeholder(name, &symbols.units[taken.unit].name(), is_same));
        }
    } else if lacks_definition && empty.iter().any(|one| one.unit != empty[0].unit) {
        // They stay duplicates.
        return Ok(None);
    }
    found.extend(empty);
    let defining: HashSet<UnitId> = real.iter().map(|definition| definition.unit).collect();
    found.retain(|one| !defining.contains(&one.unit));
    Ok(Some(found))
}

/// The symbols of the marked functions, which need no `--import`.
fn marked_names<'a>(symbols: &Symbols<'a>) -> Fatal<HashSet<&'a [u32]>> {
    let mut names = HashSet::default();
    for (_, unit) in symbols.units.iter().filter(|(_, unit)| unit.summary.has_marks) {
        for atom in unit.summary.all_atoms() {
            let head = unit.object().head(atom).map_err(|what| unit.malformed(what))?;
            if let Some(symbol) = head.symbol
                && unit.mark(atom)?.is_some()
            {
                names.insert(symbol.name);
            }
        }
    }
    Ok(names)
}

fn unmatched(name: &str, locals: &Locals, log: &Log) -> Diagnostic {
    let message =
        format!("{} names `{name}`, but no input has such a placeholder", LinkOption::IMPORT);
    let others = locals.keys().take_while(|_| log.wants_detail());
    let mut others: Vec<&String> = others.filter(|&other| other != name).collect();
    others.sort_unstable();
    let help = match names::nearest(name, others.into_iter().cloned()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "a placeholder is found by its OpName: compile it without optimising or stripping"
            .into(),
    };
    Diagnostic::warn(Warning::UnmatchedImport, message).about(name).with_help(help)
}

/// `is_same` says that it has the very body of the placeholder that it is to replace.
fn may_be_placeholder(name: &str, file: &str, is_same: bool) -> Diagnostic {
    let message =
        format!("`{name}` in {file} is taken for the definition, but looks like a placeholder too");
    let report = if is_same { Diagnostic::refuse } else { Diagnostic::warn };
    let warning = report(Warning::EmptyDefinition, message).about(name).in_file(file);
    warning.with_help("add the input that defines it")
}
