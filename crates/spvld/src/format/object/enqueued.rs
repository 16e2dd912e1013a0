//! A kernel enqueues a block by naming its function, and the driver then looks for its entry point.

use foldhash::HashMap;
use spvld_grammar::{Id, enums::Capability, view};

use super::{AtomId, AtomKind, index::Index};

/// Each function, with each entry point that it enqueues or asks about.
pub(super) fn kernels(index: &Index, words: &[u32], preamble: &[u32]) -> Vec<(AtomId, AtomId)> {
    if !index.declares(words, preamble, &[Capability::DeviceEnqueue, Capability::SubgroupDispatch])
    {
        return Vec::new();
    }
    let mut entries: HashMap<Id, AtomId> = HashMap::default();
    for atom in index.summary.entry_atoms() {
        let Some(entry) = index.code(words, atom).find_map(view::EntryPoint::of) else { continue };
        entries.insert(entry.function, atom);
        // If the function is a wrapper, it is its body that is named.
        let code = index
            .atom_of(entry.function)
            .into_iter()
            .flat_map(|function| index.code(words, function));
        let mut calls = code.filter_map(view::FunctionCall::of);
        if let (Some(call), None) = (calls.next(), calls.next()) {
            entries.entry(call.callee).or_insert(atom);
        }
    }
    let functions =
        index.summary.all_atoms().filter(|&atom| index.atom(atom).kind == AtomKind::Function);
    let invoked = functions.flat_map(|atom| {
        index.code(words, atom).filter_map(move |inst| Some((atom, inst.invoked()?)))
    });
    invoked.filter_map(|(atom, function)| Some((atom, *entries.get(&function)?))).collect()
}
