//! The locations of a graphics stage's inputs and outputs.

use spvld_grammar::{Op, enums::StorageClass as Class};

use crate::{
    error::{Verdict, located},
    module::{
        Module,
        decorations::{Notes, decorations},
        entries::Entry,
        types::*,
    },
    sets::stage,
};

/// Devices have a few dozen locations. Those from this one on are not followed.
const FOLLOWED: usize = 4096;

/// For each location of one kind of variable, one bit for each component that is taken.
#[derive(Default)]
struct Space(Vec<u8>);

pub(super) fn check(module: &Module<'_>, entry: &Entry) -> Verdict {
    if entry.stage & (stage::VERTEX | stage::TESSELLATION | stage::GEOMETRY | stage::FRAGMENT) == 0
    {
        return Ok(());
    }
    let mut ids = module.interface(entry).to_vec();
    ids.sort_unstable();
    ids.dedup();
    let mut spaces: [Space; 9] = Default::default();
    for id in ids {
        let (class, notes) = (module.type_of(id).storage, module.notes(id));
        let is_patch = notes.has(decorations!(Patch));
        let space = match class {
            Class::Input => usize::from(is_patch),
            Class::Output if notes.index != 0 => 2,
            Class::Output if notes.stream != 0 => 5 + notes.stream.min(3) as usize,
            Class::Output => 3 + usize::from(is_patch),
            Class::TileImageEXT => 5,
            _ => continue,
        };
        located(module.def(id).at as usize, || {
            Variable { module, id, class, space: &mut spaces[space] }.place(entry, notes)
        })?;
    }
    Ok(())
}

struct Variable<'a> {
    module: &'a Module<'a>,
    id: u32,
    class: Class,
    space: &'a mut Space,
}

impl Variable<'_> {
    fn place(&mut self, entry: &Entry, notes: &Notes) -> Verdict {
        let (module, id) = (self.module, self.id);
        let is_per_vertex = match (entry.stage, self.class) {
            (stage::CONTROL, _) | (stage::EVALUATION, Class::Input) => {
                !notes.has(decorations!(Patch))
            }
            (stage::GEOMETRY, Class::Input) => true,
            _ => notes.has(decorations!(PerVertexKHR)),
        };
        let data = module.data_type(module.inst_of(id));
        let ty = if is_per_vertex { module.without_array(data) } else { data };
        let on_members = module.notes(ty.id).on_members;
        if (notes.set | on_members) & decorations!(BuiltIn) != 0 {
            return Ok(());
        }
        ensure!(
            !notes.has(decorations!(Index)) || entry.stage == stage::FRAGMENT,
            "decoration-target",
            "Index is only for a fragment shader's outputs"
        );
        if notes.has(decorations!(Location)) {
            return self.take(ty, notes.location as usize, notes.component).map(drop);
        }
        let is_block = module.notes(ty.id).has(decorations!(Block));
        ensure!(
            is_block,
            "location-missing" / if ty.op == Op::TypeStruct { 4917 } else { 4916 },
            "%{id} must have a Location"
        );
        for (index, (member, notes)) in module.decorated_members(ty).enumerate() {
            ensure!(
                notes.has(decorations!(Location)),
                "location-missing" / 4919,
                "%{id} has no Location, so its member {index} must have one"
            );
            self.take(member, notes.location as usize, notes.component)?;
        }
        Ok(())
    }

    /// Marks what a value takes from `location` on, and returns the next location.
    fn take(&mut self, ty: &Type, mut location: usize, component: u32) -> Verdict<usize> {
        let module = self.module;
        if location >= FOLLOWED {
            return Ok(location);
        }
        if ty.op == Op::TypeStruct {
            ensure!(
                module.notes(ty.id).on_members & decorations!(Location) == 0,
                "location-repeated" / 4918,
                "%{} has a Location, so the members of {ty} must have none",
                self.id
            );
            for &member in module.members(ty) {
                location = self.take(module.ty(member), location, 0)?;
            }
            // An empty struct counts as one, so that every step of this walk makes progress.
            return Ok(location + usize::from(ty.count == 0));
        }
        if ty.is(ARRAY) || ty.is(MATRIX) {
            for _ in 0..(ty.count as usize).clamp(1, FOLLOWED - location) {
                location = self.take(module.inner(ty), location, component)?;
            }
            return Ok(location);
        }
        ensure!(
            ty.is(NUMBER | SCALAR | VECTOR) || self.class == Class::TileImageEXT,
            "location-type",
            "{ty} cannot have a location"
        );
        let words =
            if ty.is(IMAGE) { 4 } else { ty.count.clamp(1, 4) * ty.width.div_ceil(32).min(2) };
        let mut bits = ((1_u32 << words) - 1) << component.min(3);
        while bits != 0 && location < FOLLOWED {
            self.mark(location, bits as u8 & 0xF)?;
            (bits, location) = (bits >> 4, location + 1);
        }
        Ok(location)
    }

    fn mark(&mut self, location: usize, components: u8) -> Verdict {
        let taken = &mut self.space.0;
        if taken.len() <= location {
            taken.resize(location + 16, 0);
        }
        let vuid = match self.class {
            Class::Input => 8721,
            Class::Output => 8722,
            _ => 8723,
        };
        let shared = taken[location] & components;
        ensure!(
            shared == 0,
            "location-overlap" / vuid,
            "%{} overlaps another {} variable at location {location}, component {}",
            self.id,
            self.class,
            shared.trailing_zeros()
        );
        taken[location] |= components;
        Ok(())
    }
}
