//! What a module declares, whether or not the link reaches it.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use spvld_grammar::enums::SourceLanguage;

use super::{reader::Reader, resources::Resource};
use crate::{
    analysis::marked,
    diagnostic::Fatal,
    format::object::{AtomId, AtomKind},
    graph::UnitId,
    job::{loader::Loader, units::Units},
};

/// Reads each module once, when it is first asked for.
pub(crate) struct Declarations<'a> {
    units: &'a Units,
    modules: HashMap<UnitId, Declaring>,
}

#[derive(Default)]
pub(crate) struct Declaring {
    pub language: Option<SourceLanguage>,
    /// Those that take a descriptor. Their nodes are of a graph that is gone.
    pub resources: Vec<Resource>,
}

impl<'a> Declarations<'a> {
    pub fn new(units: &'a Units) -> Self {
        Self { units, modules: HashMap::default() }
    }

    pub fn of(&mut self, unit: UnitId) -> Fatal<&Declaring> {
        Ok(match self.modules.entry(unit) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(read(self.units, unit)?),
        })
    }
}

fn read(units: &Units, unit: UnitId) -> Fatal<Declaring> {
    if units[unit].summary.is_kernel() {
        return Ok(Declaring::default());
    }
    let (mut loader, mut variables) = (Loader::new(units, true), Vec::new());
    let preamble = loader.request(unit, AtomId::PREAMBLE, None)?;
    for atom in units[unit].summary.all_atoms() {
        if loader.head(unit, atom)?.kind == AtomKind::Variable {
            variables.push(loader.request(unit, atom, None)?);
        }
    }
    loader.load_all()?;
    let mut reader = Reader::new(&loader.graph, None);
    let resources = variables.into_iter().filter_map(|node| Resource::of(&mut reader, node));
    Ok(Declaring {
        resources: resources.filter(|own| own.descriptor.is_some()).collect(),
        language: marked::source_language(&loader.graph, preamble),
    })
}
