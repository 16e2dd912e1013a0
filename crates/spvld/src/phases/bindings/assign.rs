//! `--assign-bindings`. Suppose that `main` has `result` on 0 and `table` on 1, and that its library
//! has `table` on 0 and `noise` on 1:
//!
//! | Variable | Gets | Because |
//! |---|---|---|
//! | `main`'s two | 0 and 1 | They come first. |
//! | The library's `table` | 1 | 0 is taken, and its namesake has a place. |
//! | `noise` | 2 | 1 is taken, and this is the lowest free binding of its set. |

use foldhash::HashMap;

use super::{Holder, Planner, identity};
use crate::{
    analysis::interface::resources::BindingPoint,
    diagnostic::{Budget, Fatal},
};

/// A variable is compared with so many others of its binding or its name.
const MOST_COMPARED: usize = 16;

/// Positions of the holders that one module has on one binding on purpose. They move together.
type Group = Vec<usize>;

/// The holders that have their final places.
#[derive(Default)]
struct Placed<'a> {
    by_place: HashMap<BindingPoint, Vec<&'a Holder>>,
    by_name: HashMap<&'a str, Vec<(&'a Holder, BindingPoint)>>,
    /// For each set, no binding below this place is free.
    lowest_free: HashMap<BindingPoint, u32>,
    places: Vec<(usize, BindingPoint)>,
}

impl Planner<'_> {
    pub(super) fn assign(&mut self) -> Fatal<()> {
        let (holders, mut placed, mut homeless) =
            (&self.holders[..], Placed::default(), Vec::new());
        let mut groups = groups(holders);
        groups.sort_by_key(|group| !holders[group[0]].is_pinned);
        for group in groups {
            let (first, members) = (&holders[group[0]], members(holders, &group));
            let is_import = |other: &Holder| first.is_import_of(other);
            let place = match first.is_pinned {
                true => first.place,
                false => (placed.of_namesake(&members, is_import))
                    .or(first.place.filter(|&place| placed.has_room(place, &members))),
            };
            match place {
                Some(place) => placed.add(holders, &group, place),
                None => homeless.push(group),
            }
        }
        let mut budget = Budget::new(1 << 26, "finding free bindings");
        for group in homeless {
            let place = match placed.of_namesake(&members(holders, &group), |_| true) {
                Some(place) => place,
                None => self.free_place(&mut placed, &holders[group[0]], &mut budget)?,
            };
            placed.add(holders, &group, place);
        }
        for (holder, place) in placed.places {
            self.holders[holder].place = Some(place);
        }
        Ok(())
    }

    /// The host may bind what an entry point's module declares and does not use, so that stays free.
    fn free_place(
        &self,
        placed: &mut Placed<'_>,
        holder: &Holder,
        budget: &mut Budget,
    ) -> Fatal<BindingPoint> {
        let (set, space) = (
            holder.resource.declared.set.unwrap_or(0),
            holder.resource.space(self.graph, self.is_opengl),
        );
        let at = |binding| BindingPoint { set, binding, space };
        let lowest = placed.lowest_free.entry(at(0)).or_default();
        while placed.by_place.contains_key(&at(*lowest)) {
            *lowest += 1;
        }
        let is_reserved = |binding| {
            self.declarations.at(set, binding).take(MOST_COMPARED).any(|(unit, own)| {
                self.units[*unit].summary.entry_points > 0
                    && !identity::are_namesakes(own, &holder.resource)
            })
        };
        let mut binding = *lowest;
        while placed.by_place.contains_key(&at(binding)) || is_reserved(binding) {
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
            identity::may_be_aliases(&holders[groups[group][0]].resource, &holder.resource)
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

fn members<'a>(holders: &'a [Holder], group: &Group) -> Vec<&'a Holder> {
    group.iter().take(MOST_COMPARED).map(|&at| &holders[at]).collect()
}

impl<'a> Placed<'a> {
    fn add(&mut self, holders: &'a [Holder], group: &Group, place: BindingPoint) {
        for (&at, holder) in group.iter().map(|at| (at, &holders[*at])) {
            self.places.push((at, place));
            self.by_place.entry(place).or_default().push(holder);
            if let Some(name) = holder.resource.label() {
                self.by_name.entry(name.trim_end_matches('_')).or_default().push((holder, place));
            }
        }
    }

    /// Whether the place is empty, or has the same resource and nothing that contradicts it.
    fn has_room(&self, place: BindingPoint, members: &[&Holder]) -> bool {
        let Some(others) = self.by_place.get(&place) else { return true };
        let pairs =
            || others.iter().take(MOST_COMPARED).flat_map(|a| members.iter().map(move |b| (a, b)));
        pairs().all(|(a, b)| a.unit != b.unit && identity::may_be_aliases(&a.resource, &b.resource))
            && pairs().any(|(a, b)| identity::may_be_one(&a.resource, &b.resource))
    }

    /// Where another module has the same resource, if `counts` picks that.
    fn of_namesake(
        &self,
        members: &[&Holder],
        counts: impl Fn(&Holder) -> bool,
    ) -> Option<BindingPoint> {
        members.iter().find_map(|holder| {
            let namesakes = self.by_name.get(holder.resource.label()?.trim_end_matches('_'))?;
            let is_it = |&&(other, place): &&(&Holder, BindingPoint)| {
                counts(other)
                    && identity::are_namesakes(&other.resource, &holder.resource)
                    && self.has_room(place, members)
            };
            namesakes.iter().take(MOST_COMPARED).find(is_it).map(|&(_, place)| place)
        })
    }
}
