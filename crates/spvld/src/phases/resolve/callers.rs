//! Who starts or calls a function within its own module, which tells a placeholder from a definition.

use std::collections::hash_map::Entry;

use foldhash::{HashMap, HashSet};
use spvld_grammar::{Id, Inst, Instructions, view};

use crate::{
    diagnostic::Fatal,
    format::object::{AtomId, Code, Scratch},
    graph::UnitId,
    job::{symbols::Definition, units::Units},
};

/// Reads each module at most once, however many of its functions are asked about.
pub(super) struct Callers<'a> {
    units: &'a Units,
    called: HashMap<UnitId, HashSet<AtomId>>,
    started: HashMap<UnitId, HashSet<AtomId>>,
}

impl<'a> Callers<'a> {
    pub fn new(units: &'a Units) -> Self {
        Self { units, called: HashMap::default(), started: HashMap::default() }
    }

    /// A library has no reason to hold a placeholder that it does not call.
    pub fn is_called_at_home(&mut self, function: Definition) -> Fatal<bool> {
        let atoms = self.units[function.unit].summary.all_atoms();
        let callee = |inst: Inst<'_>| Some(view::FunctionCall::of(inst)?.callee);
        is_named(self.units, &mut self.called, function, atoms, callee)
    }

    pub fn is_entry_point(&mut self, function: Definition) -> Fatal<bool> {
        let atoms = self.units[function.unit].summary.entry_atoms();
        let own = |inst: Inst<'_>| Some(view::EntryPoint::of(inst)?.function);
        is_named(self.units, &mut self.started, function, atoms, own)
    }
}

fn is_named(
    units: &Units,
    known: &mut HashMap<UnitId, HashSet<AtomId>>,
    function: Definition,
    atoms: impl Iterator<Item = AtomId>,
    named_by: impl Fn(Inst<'_>) -> Option<Id>,
) -> Fatal<bool> {
    let named = match known.entry(function.unit) {
        Entry::Occupied(named) => named.into_mut(),
        Entry::Vacant(slot) => {
            let (unit, mut named) = (&units[function.unit], HashSet::default());
            let (mut code, mut scratch) = (Code::default(), Scratch::default());
            for atom in atoms {
                code.clear();
                let loaded = unit.object().load(atom, &mut code, &mut scratch);
                loaded.map_err(|what| unit.malformed(what))?;
                let ids = Instructions::new(&code.words, 0).filter_map(&named_by);
                named.extend(ids.map(|id| AtomId(id.0)));
            }
            slot.insert(named)
        }
    };
    Ok(named.contains(&function.atom))
}
