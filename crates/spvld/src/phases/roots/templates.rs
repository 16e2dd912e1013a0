//! A kernel that is a template is in every module that launches it, and is still one kernel.

use foldhash::{HashMap, HashMapExt};
use spvld_grammar::{enums::ExecutionModel, string};

use crate::{
    Options,
    diagnostic::Fatal,
    format::object::Linkage,
    graph::UnitId,
    job::{program::Entry, symbols::Symbols},
    quirks,
};

/// For each entry point, whether it gives way to another of its name, as its symbol would.
pub(super) fn find_copies(
    entries: &[Entry],
    new_names: &HashMap<usize, &str>,
    symbols: &Symbols<'_>,
    options: &Options,
) -> Fatal<Vec<bool>> {
    let mut is_copy = vec![false; entries.len()];
    if options.strict || symbols.units.len() < 2 {
        return Ok(is_copy);
    }
    let is_kernel = |(_, entry): &(usize, &Entry)| {
        entry.model == Some(ExecutionModel::Kernel)
            && !entry.is_declared
            && !symbols.units[entry.unit].is_optional
    };
    let mut firsts = HashMap::with_capacity(entries.len());
    let mut namesakes = HashMap::<usize, Vec<usize>>::new();
    for (at, entry) in entries.iter().enumerate().filter(is_kernel) {
        let first = *firsts.entry((&entry.name, new_names.get(&at))).or_insert(at);
        if first != at {
            namesakes.entry(first).or_insert_with(|| vec![first]).push(at);
        }
    }
    for (first, all) in namesakes {
        let bodies = body_linkages(&entries[first].name, symbols)?;
        let claim = |at: usize| {
            let Entry { unit, linkage, .. } = entries[at];
            (linkage.or(bodies.get(&unit).copied()).unwrap_or(Linkage::Export), unit)
        };
        let winner = all.iter().map(|&at| claim(at)).min().map(|(_, unit)| unit);
        for at in all {
            let (linkage, unit) = claim(at);
            let can_lose = linkage != Linkage::Export || options.allow_multiple_definition;
            is_copy[at] = can_lose && Some(unit) != winner;
        }
    }
    Ok(is_copy)
}

/// A kernel's own function is mostly a wrapper, and it is its body that has the linkage.
fn body_linkages(kernel: &str, symbols: &Symbols<'_>) -> Fatal<HashMap<UnitId, Linkage>> {
    let (mut linkages, mut found) = (HashMap::new(), Vec::new());
    for body in quirks::llvm::kernel_body_names(kernel) {
        symbols.look_up(&string::words(&body), Linkage::is_exported, &mut found)?;
        linkages.extend(found.iter().map(|one| (one.unit, one.linkage)));
    }
    Ok(linkages)
}
