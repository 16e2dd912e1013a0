//! Makes one row of what several variables or modules say of one binding, block or constant.

use spvld_grammar::{Version, enums::ExecutionModel};

use super::{Binding, Count, Reflection, Variable};

/// A row is compared with so many before it.
const MOST_COMPARED: usize = 64;

impl FromIterator<Self> for Reflection {
    fn from_iter<I: IntoIterator<Item = Self>>(modules: I) -> Self {
        let mut all = Self::empty();
        for mut module in modules {
            let of_bindings = module.bindings.iter_mut().flat_map(|own| &mut own.variables);
            let blocks = module.push_constants.iter_mut().chain(&mut module.shader_records);
            for position in of_bindings.chain(blocks).flat_map(|own| &mut own.entry_points) {
                *position += all.entry_points.len();
            }
            all.version = all.version.max(module.version);
            add_new(&mut all.capabilities, &module.capabilities);
            add_new(&mut all.extensions, &module.extensions);
            all.entry_points.extend(module.entry_points);
            all.bindings.extend(module.bindings);
            all.push_constants.extend(module.push_constants);
            all.shader_records.extend(module.shader_records);
            all.constants.extend(module.constants);
        }
        all.tidied()
    }
}

fn add_new<T: Clone + PartialEq>(all: &mut Vec<T>, more: &[T]) {
    for one in more {
        if !all.contains(one) {
            all.push(one.clone());
        }
    }
}

/// Adds `row`, unless `absorb` can make it part of a recent one.
fn add_row<T>(rows: &mut Vec<T>, row: T, absorb: impl Fn(&mut T, &T) -> bool) {
    if !rows.iter_mut().rev().take(MOST_COMPARED).any(|old| absorb(old, &row)) {
        rows.push(row);
    }
}

fn coalesce<T>(rows: &mut Vec<T>, absorb: impl Fn(&mut T, &T) -> bool) {
    std::mem::take(rows).into_iter().for_each(|row| add_row(rows, row, &absorb));
}

impl Reflection {
    pub(super) fn empty() -> Self {
        Self {
            version: Version::V1_0,
            capabilities: Vec::new(),
            extensions: Vec::new(),
            entry_points: Vec::new(),
            bindings: Vec::new(),
            push_constants: Vec::new(),
            shader_records: Vec::new(),
            constants: Vec::new(),
        }
    }

    pub(super) fn tidied(mut self) -> Self {
        self.bindings.sort_by_key(|own| (own.set, own.binding.is_none(), own.binding));
        coalesce(&mut self.bindings, Binding::absorb);
        coalesce(&mut self.push_constants, Variable::absorb);
        coalesce(&mut self.shader_records, Variable::absorb);
        self.constants.sort_by_key(|own| own.id);
        coalesce(&mut self.constants, |old, new| old == new);
        self
    }
}

impl Binding {
    fn absorb(&mut self, other: &Self) -> bool {
        let has_its_place = (self.set, self.binding) == (other.set, other.binding)
            && (self.binding.is_some() || self.variables[0].is_like(&other.variables[0]));
        let Some(joined) =
            self.descriptor_type.join(other.descriptor_type).filter(|_| has_its_place)
        else {
            return false;
        };
        self.descriptor_type = joined;
        self.count = self.count.take().zip(other.count.as_ref()).map(|(own, other)| {
            let mut constants = [own.constants, other.constants.clone()].concat();
            constants.sort_unstable();
            constants.dedup();
            Count { value: own.value.max(other.value), constants }
        });
        self.access = self.access.or(other.access);
        add_new(&mut self.stages, &other.stages);
        for variable in &other.variables {
            add_row(&mut self.variables, variable.clone(), Variable::absorb);
        }
        true
    }
}

impl Variable {
    fn is_like(&self, other: &Self) -> bool {
        (&self.name, &self.ty, self.declared_access, self.input_attachment_index)
            == (&other.name, &other.ty, other.declared_access, other.input_attachment_index)
    }

    fn absorb(&mut self, other: &Self) -> bool {
        let is_like = self.is_like(other);
        if is_like {
            self.access = self.access.or(other.access);
            self.add_users(&other.stages, &other.entry_points);
        }
        is_like
    }

    pub(super) fn add_users(&mut self, stages: &[ExecutionModel], entry_points: &[usize]) {
        add_new(&mut self.stages, stages);
        for position in entry_points {
            if let Err(at) = self.entry_points.binary_search(position) {
                self.entry_points.insert(at, *position);
            }
        }
    }
}
