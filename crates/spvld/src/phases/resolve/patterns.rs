//! Finds the names that an `--import` with a `*` stands for.
//!
//! A pattern also matches helpers and entry points, so it takes a function only on some sign of a
//! placeholder: it computes nothing, or another module exports its name.

use std::collections::BTreeMap;

use spvld_grammar::string;

use super::{callers::Callers, placeholders::Locals};
use crate::{
    analysis::placeholders,
    diagnostic::Fatal,
    format::{names, object::Linkage},
    job::symbols::{Definition, Symbols},
};

/// The names that match any of `patterns`, and have a placeholder.
pub(super) fn expand(
    symbols: &Symbols<'_>,
    patterns: &[&String],
    locals: &Locals,
    callers: &mut Callers<'_>,
) -> Fatal<Vec<String>> {
    let patterns = names::Patterns::new(patterns.iter().map(|pattern| pattern.as_str()));
    let matches = |name: &str| patterns.any_matches(name);
    let mut all: BTreeMap<String, Vec<Definition>> = BTreeMap::new();
    for (name, found) in locals.iter().filter(|(name, _)| matches(name)) {
        all.insert(name.clone(), found.clone());
    }
    symbols.visit(|name, one| {
        let name = string::decode(name);
        if matches!(one.linkage, Linkage::Local | Linkage::Export) && matches(&name) {
            all.entry(name).or_default().push(one);
        }
    })?;
    let mut names = Vec::new();
    for (name, found) in all {
        if has_placeholder(symbols, &name, &found, callers)? {
            names.push(name);
        }
    }
    Ok(names)
}

fn has_placeholder(
    symbols: &Symbols<'_>,
    name: &str,
    found: &[Definition],
    callers: &mut Callers<'_>,
) -> Fatal<bool> {
    let mut exports = Vec::new();
    symbols.look_up(&string::words(name), Linkage::is_exported, &mut exports)?;
    for &one in found {
        let is_empty = placeholders::computes_nothing(&symbols.units[one.unit], one.atom)?;
        let has_rival = exports.iter().any(|export| export.unit != one.unit);
        let is_placeholder = match one.linkage {
            Linkage::Local => (is_empty || has_rival) && !callers.is_entry_point(one)?,
            // A definition may be as simple as `return 1;`.
            _ => is_empty && (has_rival || callers.is_called_at_home(one)?),
        };
        if is_placeholder {
            return Ok(true);
        }
    }
    Ok(false)
}
