//! What the inputs declare, whether or not the link reaches it.

use foldhash::HashMap;

use crate::{
    analysis::interface::{reader::Reader, resources::Resource},
    diagnostic::Fatal,
    format::object::AtomKind,
    graph::UnitId,
    job::{loader::Loader, units::Units},
};

/// The resources of some units.
pub(super) struct Declarations {
    pub resources: Vec<(UnitId, Resource)>,
    /// For each set and binding, the positions of the resources there.
    by_place: HashMap<(u32, u32), Vec<usize>>,
}

impl Declarations {
    pub fn of(units: &Units, wanted: impl Iterator<Item = UnitId>) -> Fatal<Self> {
        let (mut loader, mut variables) = (Loader::new(units, true), Vec::new());
        for unit in wanted.filter(|&unit| !units[unit].summary.is_kernel()) {
            for atom in units[unit].summary.all_atoms() {
                if loader.head(unit, atom)?.kind == AtomKind::Variable {
                    variables.push((unit, loader.request(unit, atom, None)?));
                }
            }
        }
        loader.load_all()?;
        let mut reader = Reader::new(&loader.graph, None);
        let read = |(unit, node)| Some((unit, Resource::of(&mut reader, node)?));
        let mut resources: Vec<_> = variables.into_iter().filter_map(read).collect();
        resources.retain(|(_, own)| own.descriptor.is_some());
        let mut by_place = HashMap::<_, Vec<usize>>::default();
        for (at, (_, own)) in resources.iter().enumerate() {
            own.declared
                .descriptor()
                .into_iter()
                .for_each(|place| by_place.entry(place).or_default().push(at));
        }
        Ok(Self { resources, by_place })
    }

    pub fn at(&self, set: u32, binding: u32) -> impl Iterator<Item = &(UnitId, Resource)> {
        self.by_place.get(&(set, binding)).into_iter().flatten().map(|&at| &self.resources[at])
    }
}
