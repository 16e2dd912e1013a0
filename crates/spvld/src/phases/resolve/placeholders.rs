//! Finds the functions that `--import NAME` means.
//!
//! A function called NAME that is not exported is a placeholder. A library compiled from GLSL
//! exports its placeholders too; those are told from the definition by computing nothing.

use foldhash::HashMap;
use spvld_grammar::{Id, Instructions, Op, View, string, view};

use crate::{
    Diagnostic, Options, Problem,
    analysis::symbols::{Definition, Symbols},
    diagnostic::{Fatal, Log},
    graph::UnitId,
    names,
    object::{AtomId, Code, Linkage, Scratch},
};

pub(super) fn find<'a>(
    symbols: &Symbols<'_>,
    options: &'a Options,
    log: &mut Log,
) -> Fatal<HashMap<(UnitId, AtomId), &'a str>> {
    let mut placeholders = HashMap::default();
    if options.imports.is_empty() {
        return Ok(placeholders);
    }
    let mut locals: HashMap<String, Vec<Definition>> = HashMap::default();
    for (unit, module) in symbols.units.iter().filter_map(|(id, unit)| Some((id, unit.module()?))) {
        for (name, atom) in module.local_functions() {
            let local = Definition { linkage: Linkage::Local, unit, atom };
            locals.entry(name).or_default().push(local);
        }
    }
    for name in &options.imports {
        let found = find_one(symbols, name, &locals, log)?;
        placeholders.extend(found.iter().map(|one| ((one.unit, one.atom), name.as_str())));
    }
    Ok(placeholders)
}

/// `locals` are those of plain modules; a library has its own in its index.
fn find_one(
    symbols: &Symbols<'_>,
    name: &str,
    locals: &HashMap<String, Vec<Definition>>,
    log: &mut Log,
) -> Fatal<Vec<Definition>> {
    let (symbol, mut found, mut exports) = (string::words(name), Vec::new(), Vec::new());
    symbols.look_up(&symbol, |linkage| linkage == Linkage::Local, &mut found)?;
    found.extend(locals.get(name).into_iter().flatten());
    symbols.look_up(&symbol, Linkage::is_exported, &mut exports)?;
    let (mut empty, mut real) = (Vec::new(), Vec::new());
    for export in exports {
        if computes_nothing(symbols, export)? { &mut empty } else { &mut real }.push(export);
    }
    if real.is_empty() && !found.is_empty() {
        // The definition may be as simple as `return 1;`.
        real = std::mem::take(&mut empty);
        if let Some(&taken) = real.first()
            && is_called_at_home(symbols, taken)?
        {
            log.report(may_be_placeholder(name, &symbols.units[taken.unit].name()));
        }
    } else if real.is_empty() && empty.iter().any(|one| one.unit != empty[0].unit) {
        // There is no telling which is meant, so they stay duplicates.
        return Ok(Vec::new());
    }
    found.extend(empty);
    found.retain(|one| real.iter().all(|definition| definition.unit != one.unit));
    if found.is_empty() {
        let message = format!("--import names `{name}`, but no input has such a placeholder");
        let mut others: Vec<&String> = locals.keys().filter(|&other| other != name).collect();
        others.sort_unstable();
        let help = match names::nearest(name, others.into_iter().cloned()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => {
                "a placeholder is found by its OpName: compile it without optimising or stripping"
                    .into()
            }
        };
        let warning = Diagnostic::warning(Problem::UndefinedSymbol, message);
        log.report(warning.about(name).with_help(help));
    }
    Ok(found)
}

fn may_be_placeholder(name: &str, file: &str) -> Diagnostic {
    let message =
        format!("`{name}` in {file} is taken for the definition, but looks like a placeholder too");
    let warning = Diagnostic::warning(Problem::UndefinedSymbol, message).about(name).in_file(file);
    warning.with_help("add the input that defines it")
}

/// A library has no reason to hold a placeholder that it does not call.
fn is_called_at_home(symbols: &Symbols<'_>, definition: Definition) -> Fatal<bool> {
    let (unit, mut code) = (&symbols.units[definition.unit], Code::default());
    let mut scratch = Scratch::default();
    for atom in unit.summary.all_atoms() {
        code.clear();
        unit.object().load(atom, &mut code, &mut scratch).map_err(|what| unit.malformed(what))?;
        let mut calls = Instructions::new(&code.words, 0).filter_map(view::FunctionCall::of);
        if calls.any(|call| call.callee.0 == definition.atom.0) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether it is a function that at most moves constants and its parameters about.
pub(super) fn computes_nothing(symbols: &Symbols<'_>, definition: Definition) -> Fatal<bool> {
    let (unit, mut code) = (&symbols.units[definition.unit], Code::default());
    let loaded = unit.object().load(definition.atom, &mut code, &mut Scratch::default());
    let end = loaded.map_err(|what| unit.malformed(what))?.notes_start;
    let body = Instructions::new(&code.words[..end], 0);
    let first = body.clone().next().filter(|first| first.op() == Op::Function);
    let is_void = |Id(ty): Id| {
        let mut code = Code::default();
        let atom = AtomId(ty.min(unit.summary.atoms - 1));
        let loaded = unit.object().load(atom, &mut code, &mut Scratch::default());
        loaded.is_ok() && Instructions::new(&code.words, 0).any(|inst| inst.op() == Op::TypeVoid)
    };
    Ok(first.is_some()
        && body.skip(1).all(|inst| match inst.view() {
            // Debug information has no value.
            View::ExtInst(extended) => is_void(extended.result_type),
            View::Load(load) => load.pointer.is_local(),
            View::Store(store) => store.pointer.is_local(),
            _ => matches!(
                inst.op(),
                Op::FunctionParameter
                    | Op::Label
                    | Op::Variable
                    | Op::Undef
                    | Op::Line
                    | Op::NoLine
                    | Op::Return
                    | Op::ReturnValue
                    | Op::Unreachable
                    | Op::FunctionEnd
            ),
        }))
}
