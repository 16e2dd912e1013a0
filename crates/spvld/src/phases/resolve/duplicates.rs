//! Reports the names that two modules export.

use spvld_grammar::{enums::MemoryModel, string};

use crate::{
    Diagnostic, Problem,
    analysis::{
        loader, placeholders,
        symbols::{Definition, Symbols},
    },
    diagnostic::{Fatal, Log},
    names,
    object::Linkage,
    quirks,
};

const MOST_FILES_LISTED: usize = 8;

pub(super) fn report(symbols: &Symbols<'_>, log: &mut Log) -> Fatal<()> {
    let (mut found, mut clashes) = (Vec::new(), Vec::new());
    for name in symbols.contested_names()? {
        // spirv-link lets an export replace only a weak symbol, and knows no overloads.
        let counts = |linkage| {
            linkage == Linkage::Export || symbols.is_strict && linkage == Linkage::LinkOnceOdr
        };
        symbols.look_up(name, counts, &mut found)?;
        if !symbols.is_strict {
            found.dedup_by_key(|one| one.unit);
        }
        if found.len() > 1 && found[0].linkage == Linkage::Export {
            clashes.push((found.clone(), name));
        }
    }
    clashes.sort_unstable();
    for (found, name) in clashes {
        log.report(clash(symbols, name, &found, log.wants_detail()));
    }
    Ok(())
}

fn clash(symbols: &Symbols<'_>, name: &[u32], found: &[Definition], has_lines: bool) -> Diagnostic {
    let name = string::decode(name);
    let message = format!("duplicate symbol {}", names::spelled_out(&name));
    let mut error = Diagnostic::error(Problem::DuplicateSymbol, message).about(&name);
    for one in found.iter().take(MOST_FILES_LISTED) {
        let file = symbols.units[one.unit].name();
        let place = if has_lines {
            loader::file_and_line(symbols.units, one.unit, one.atom)
        } else {
            file.clone()
        };
        error = error.with_note(format!("exported by {place}")).in_file(&file);
    }
    if let Some(more @ 1..) = found.len().checked_sub(MOST_FILES_LISTED) {
        error = error.with_note(format!("and by {more} more"));
    }
    // Only the compilers of shaders write placeholders.
    let is_placeholder = |&one: &Definition| {
        symbols.units[one.unit].summary.memory != MemoryModel::OpenCL
            && placeholders::computes_nothing(&symbols.units[one.unit], one.atom).unwrap_or(false)
    };
    if found.len() <= MOST_FILES_LISTED
        && found.iter().filter(|one| !is_placeholder(one)).count() == 1
    {
        let name = quirks::glslang::without_parameters(&name);
        return error.with_help(format!("if all but one are placeholders, add --import {name}"));
    }
    error.with_help(
        "--allow-multiple-definition takes the first, which suits weak symbols and templates \
         that a compiler wrote as plain exports",
    )
}
