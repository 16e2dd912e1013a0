//! `--assign-bindings`. Suppose that `main` has `result` on 0 and `table` on 1, and that its library
//! has `table` on 0 and `noise` on 1:
//!
//! | Variable | Gets | Because |
//! |---|---|---|
//! | `main`'s two | 0 and 1 | They come first. |
//! | The library's `table` | 1 | 0 is taken, and its namesake has a place. |
//! | `noise` | 2 | 1 is taken, and this is the lowest free binding of its set. |

use std::{collections::hash_map::Entry, rc::Rc};

use foldhash::HashMap;

use super::{Holder, Planner};
use crate::{
    analysis::interface::{
        ResourceKind,
        declarations::Declarations,
        identity,
        resources::{BindingPoint, Resource},
    },
    diagnostic::{Budget, Fatal},
};

/// A variable is compared with so many others of its binding or its name.
const MOST_COMPARED: usize = 16;

/// Positions of the holders that are one resource of one module. They move together.
type Group = Vec<usize>;

/// What the entry points' modules declare on each binding, used or not.
type Declared = HashMap<BindingPoint, Vec<Rc<Resource>>>;

/// The holders that have their final places.
struct Placed<'a, 'b> {
    holders: &'a [Holder],
    declarations: &'a mut Declarations<'b>,
    /// Each holder with its first binding, under every binding that it takes.
    by_place: HashMap<BindingPoint, Vec<(&'a Holder, BindingPoint)>>,
    by_name: HashMap<&'a str, Vec<(&'a Holder, BindingPoint)>>,
    /// For each set, no binding below this place is free.
    lowest_free: HashMap<BindingPoint, u32>,
    declared: HashMap<Option<ResourceKind>, Declared>,
    places: Vec<(usize, BindingPoint)>,
}

impl Planner<'_> {
    pub(super) fn assign(&mut self, declarations: &mut Declarations<'_>) -> Fatal<()> {
        let (holders, (by_place, by_name, lowest_free, declared, places)) =
            (&self.holders[..], Default::default());
        let mut placed =
            Placed { holders, declarations, by_place, by_name, lowest_free, declared, places };
        let (mut groups, mut homeless) = (groups(holders), Vec::new());
        groups.sort_by_key(|group| !holders[group[0]].is_pinned);
        for group in groups {
            let first = &holders[group[0]];
            let place = match first.place {
                _ if first.is_pinned => first.place,
                _ if let Some(place) =
                    placed.of_namesake(&group, |other| first.is_import_of(other))? =>
                {
                    Some(place)
                }
                Some(place) if placed.has_room(place, &group)? => Some(place),
                _ => None,
            };
            match place {
                Some(place) => placed.add(&group, place),
                None => homeless.push(placed.leave_shared_halves(group)?),
            }
        }
        let mut budget = Budget::new(1 << 26, "finding free bindings");
        for group in homeless.into_iter().filter(|group| !group.is_empty()) {
            let place = match placed.of_namesake(&group, |_| true)? {
                Some(place) => place,
                None => self.free_place(&mut placed, &holders[group[0]], &mut budget)?,
            };
            placed.add(&group, place);
        }
        for (holder, place) in placed.places {
            self.holders[holder].place = Some(place);
        }
        Ok(())
    }

    /// The host may bind what an entry point's module declares and does not use, so that stays free.
    fn declared_for_entries(
        &self,
        declarations: &mut Declarations<'_>,
        space: Option<ResourceKind>,
    ) -> Fatal<Declared> {
        let mut declared = Declared::default();
        for &unit in self.reached.iter().filter(|&&unit| self.units[unit].summary.entry_points > 0)
        {
            for own in &declarations.of(unit)?.resources {
                let Some((set, binding)) = own.declared.descriptor() else { continue };
                let shared = Rc::new(own.clone());
                for place in own.places_from(BindingPoint { set, binding, space }) {
                    declared.entry(place).or_default().push(shared.clone());
                }
            }
        }
        Ok(declared)
    }

    fn free_place(
        &self,
        placed: &mut Placed<'_, '_>,
        holder: &Holder,
        budget: &mut Budget,
    ) -> Fatal<BindingPoint> {
        let own = &holder.resource;
        let (set, space) = (own.declared.set.unwrap_or(0), own.space(self.graph, self.is_opengl));
        let at = |binding| BindingPoint { set, binding, space };
        let declared = match placed.declared.entry(space) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => {
                slot.insert(self.declared_for_entries(placed.declarations, space)?)
            }
        };
        let lowest = placed.lowest_free.entry(at(0)).or_default();
        while placed.by_place.contains_key(&at(*lowest)) {
            *lowest += 1;
        }
        let mut binding = *lowest;
        let is_reserved = |place| {
            let mut others = declared.get(&place).into_iter().flatten();
            others.any(|other| !identity::are_namesakes(other, own))
        };
        let is_taken = |place| placed.by_place.contains_key(&place) || is_reserved(place);
        while own.places_from(at(binding)).any(is_taken) {
            budget.spend(1)?;
            binding += 1;
        }
        Ok(at(binding))
    }
}

fn groups(holders: &[Holder]) -> Vec<Group> {
    let (mut groups, mut by_place) = (Vec::<Group>::new(), HashMap::<_, Vec<usize>>::default());
    for (at, holder) in holders.iter().enumerate() {
        let Some(place) = holder.place else {
            groups.push(vec![at]);
            continue;
        };
        let there = by_place.entry((holder.unit, place, holder.is_pinned)).or_default();
        let takes_it = |&&group: &&usize| {
            identity::within_module(&holders[groups[group][0]].resource, &holder.resource).is_one()
        };
        match there.iter().find(takes_it) {
            Some(&group) => groups[group].push(at),
            None => {
                there.push(groups.len());
                groups.push(vec![at]);
            }
        }
    }
    groups
}

impl<'a> Placed<'a, '_> {
    fn members(&self, group: &[usize]) -> Vec<&'a Holder> {
        group.iter().take(MOST_COMPARED).map(|&at| &self.holders[at]).collect()
    }

    fn add(&mut self, group: &[usize], first: BindingPoint) {
        for (&at, holder) in group.iter().map(|at| (at, &self.holders[*at])) {
            self.places.push((at, first));
            for place in holder.resource.places_from(first) {
                self.by_place.entry(place).or_default().push((holder, first));
            }
            if let Some(name) = identity::own_name(&holder.resource) {
                self.by_name.entry(name).or_default().push((holder, first));
            }
        }
    }

    /// Whether the bindings from `first` on are free, or hold only the same resource.
    fn has_room(&mut self, first: BindingPoint, group: &[usize]) -> Fatal<bool> {
        let (mut is_free, mut is_there) = (true, false);
        for holder in self.members(group) {
            let others =
                holder.resource.places_from(first).filter_map(|own| self.by_place.get(&own));
            for &(other, start) in others.flatten().take(MOST_COMPARED) {
                if start != first || !other.is_one_with(holder, self.declarations)? {
                    return Ok(false);
                }
                is_free = false;
                // Another module's texture and this one's sampler have only their number in common.
                is_there |= !identity::are_halves(&other.resource, &holder.resource);
            }
        }
        Ok(is_free || is_there)
    }

    /// Two textures may share a sampler, or two samplers a texture. That half stays where it is, and
    /// this gives the rest of the group.
    fn leave_shared_halves(&mut self, group: Group) -> Fatal<Group> {
        let (members, mut rest) = (self.members(&group), Vec::new());
        for at in group {
            let own = &self.holders[at];
            let is_half =
                members.iter().any(|other| identity::are_halves(&own.resource, &other.resource));
            match own.place.filter(|_| is_half) {
                Some(place) if self.has_room(place, &[at])? => self.add(&[at], place),
                _ => rest.push(at),
            }
        }
        Ok(rest)
    }

    /// Where another module has the same resource, if `counts` picks that.
    fn of_namesake(
        &mut self,
        group: &[usize],
        counts: impl Fn(&Holder) -> bool,
    ) -> Fatal<Option<BindingPoint>> {
        for holder in self.members(group) {
            let namesakes =
                identity::own_name(&holder.resource).and_then(|own| self.by_name.get(own));
            let namesakes = namesakes.into_iter().flatten().take(MOST_COMPARED);
            for (other, place) in namesakes.copied().collect::<Vec<_>>() {
                if counts(other) && other.unit != holder.unit && self.has_room(place, group)? {
                    return Ok(Some(place));
                }
            }
        }
        Ok(None)
    }
}
