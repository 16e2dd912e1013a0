//! Splits the structs and arrays that stay in memory, one level at a time, by the parts that are used.
//!
//! ```text
//! struct { float a; float b[900]; float c[4]; } s;      float a;  float b7;  float c[4];
//! s.a = x;  s.b[7] = y;  s.c[i] = z;                    a = x;  b7 = y;  c[i] = z;
//! ```
//!
//! The uses of a variable make a tree of its parts. A part is split unless something indexes it by a
//! value or takes its address. The next round of `sroa` then makes values of the new variables.

use std::collections::BTreeMap;

use foldhash::HashMap;
use spvld_grammar::{Id, Op};

use super::{Facts, memory::is_plain, narrow, privates, retype, sroa::shapes::is_aggregate};
use crate::{
    constants::specialisation::Specialisation,
    graph::{DEEPEST_TYPE, Graph, NodeId, Type},
    ir::{Effect, Form, Function, Inserter, NotesId, Unfit, View},
};

/// A load or a store of a whole part becomes one for each of its parts. There may be so many more of
/// those for each operation of the function, and so many in any case.
const ACCESSES_FOR_EACH_OPERATION: usize = 2;
const ACCESSES_AT_LEAST: usize = 1 << 13;

/// A variable, or a part of one.
#[derive(Default)]
struct Part {
    ty: NodeId,
    parts: BTreeMap<u32, usize>,
    /// It is indexed by a value, or its address is taken.
    must_stay_whole: bool,
    /// How often all of it is loaded, and stored.
    loads: usize,
    stores: usize,
    is_split: bool,
    /// The variable that holds it, if it is not split.
    variable: Id,
}

struct Splitter<'a> {
    graph: &'a mut Graph,
    facts: &'a Facts,
    constants: Option<&'a mut Specialisation>,
    parts: Vec<Part>,
    /// For a pointer, the part that it leads to.
    pointers: HashMap<Id, usize>,
    /// For a load of which only parts are used, the extracts that take those.
    extracts: HashMap<Id, Vec<Id>>,
    accesses_left: usize,
}

pub(super) fn run(
    graph: &mut Graph,
    facts: &Facts,
    constants: Option<&mut Specialisation>,
    source: &Function,
    privates: &[NodeId],
) -> Result<Option<Function>, Unfit> {
    let mut variables = privates::own_variables(graph, facts, source, privates);
    variables.retain(|own| is_aggregate(graph, own.ty));
    // Not every OpenCL driver can put an aggregate together again.
    if variables.is_empty() || facts.target.is_kernel() {
        return Ok(None);
    }
    let mut splitter = Splitter {
        graph,
        facts,
        constants,
        parts: variables
            .iter()
            .map(|own| Part { ty: own.ty, variable: own.id, ..Part::default() })
            .collect(),
        pointers: variables.iter().map(|own| own.id).zip(0..).collect(),
        extracts: HashMap::default(),
        accesses_left: ACCESSES_AT_LEAST + ACCESSES_FOR_EACH_OPERATION * source.bound(),
    };
    splitter.scan(source);
    for (root, own) in variables.iter().enumerate() {
        splitter.decide(root, own.initializer, (0, 0), DEEPEST_TYPE);
    }
    if !splitter.parts[..variables.len()].iter().any(|part| part.is_split) {
        return Ok(None);
    }
    let mut function = source.clone();
    splitter.pointers.clear();
    for (root, own) in variables.iter().enumerate() {
        if splitter.parts[root].is_split {
            splitter.declare(&mut function, root, own.notes, own.initializer);
            splitter.pointers.insert(own.id, root);
        }
    }
    function.variables.retain(|local| !splitter.pointers.contains_key(&local.id));
    function.edit_code(|inserter, id| splitter.rewrite(inserter, id));
    // The parts of a `Private` variable have become `Function` variables.
    retype::run(graph, facts, &mut function).map(|_| Some(function))
}

impl Splitter<'_> {
    /// How many parts a struct, an array or a matrix has, if that is known.
    fn count(&mut self, ty: NodeId) -> Option<u32> {
        match (self.graph.ty(ty), &mut self.constants) {
            (Type::Array { length: Some(length), .. }, Some(constants)) => {
                let length = constants.value(self.graph, length);
                u32::try_from(self.graph.bits(length.into())?).ok()
            }
            _ => self.graph.part_count(ty),
        }
    }

    /// The part of part `whole` at `index`, unless that is a vector's or lies outside.
    fn part(&mut self, whole: usize, index: u64) -> Option<usize> {
        let (ty, index) = (self.parts[whole].ty, u32::try_from(index).ok()?);
        if let Some(&known) = self.parts[whole].parts.get(&index) {
            return Some(known);
        }
        if !is_aggregate(self.graph, ty) || self.count(ty).is_some_and(|count| index >= count) {
            return None;
        }
        let (ty, number) = (self.graph.part(ty, index as usize)?, self.parts.len());
        self.parts.push(Part { ty, ..Part::default() });
        Some(*self.parts[whole].parts.entry(index).or_insert(number))
    }

    /// Follows `indices` as far as they are constants, and says whether that was all the way.
    fn descend(
        &mut self,
        mut part: usize,
        indices: impl Iterator<Item = Option<u64>>,
    ) -> (usize, bool) {
        for index in indices {
            let Some(inner) = index.and_then(|index| self.part(part, index)) else {
                return (part, false);
            };
            part = inner;
        }
        (part, true)
    }

    fn scan(&mut self, function: &Function) {
        let mut loads = Vec::new();
        for id in function.order.iter().flat_map(|&block| function.iter(function[block].code)) {
            let (form, known) = (
                function[id].form,
                self.pointers
                    .get(&function.first_input(id))
                    .copied()
                    .filter(|_| function[id].form.ids.has(0)),
            );
            let is_special = self.facts.tables.notes.meaning(form.notes).is_special;
            let mut skipped = 1;
            match (function.view(id), known.filter(|_| !is_special)) {
                (View::AccessChain { indices, .. }, Some(base)) => {
                    let indices: Vec<Option<u64>> =
                        indices.iter().map(|&own| self.graph.bits(Id(own))).collect();
                    match self.descend(base, indices.into_iter()) {
                        (part, true) => _ = self.pointers.insert(id, part),
                        (part, false) => self.parts[part].must_stay_whole = true,
                    }
                }
                (View::Load { access, .. }, Some(part))
                    if is_plain(access) && form.ty == self.parts[part].ty =>
                {
                    loads.push(id)
                }
                (View::Store { access, .. }, Some(part)) if is_plain(access) => {
                    self.parts[part].stores += 1
                }
                _ if form.effect == Effect::Describes => continue,
                _ => skipped = 0,
            }
            function.inputs(id).skip(skipped).for_each(|input| self.escape(input));
        }
        for &block in &function.order {
            let others =
                function.iter(function[block].phis).chain(function[block].terminator.operation());
            others.flat_map(|id| function.inputs(id)).for_each(|input| self.escape(input));
        }
        let of_aggregates: Vec<Id> = loads
            .iter()
            .copied()
            .filter(|&id| is_aggregate(self.graph, function[id].form.ty))
            .collect();
        self.extracts = narrow::extracts_of(function, &of_aggregates).into_iter().collect();
        for load in loads {
            let whole = self.pointers[&function.first_input(load)];
            let Some(extracts) = self.extracts.get(&load).cloned() else {
                self.parts[whole].loads += 1;
                continue;
            };
            for extract in extracts {
                let path = function.operands(extract)[1..].iter().map(|&own| Some(own.into()));
                let (part, is_exact) = self.descend(whole, path);
                self.parts[part].loads += 1;
                self.parts[part].must_stay_whole |= !is_exact;
            }
        }
    }

    fn escape(&mut self, pointer: Id) {
        if let Some(&part) = self.pointers.get(&pointer) {
            self.parts[part].must_stay_whole = true;
        }
    }

    /// `outer` is how often a part around it is loaded, and stored.
    fn decide(
        &mut self,
        part: usize,
        initializer: Option<Id>,
        outer: (usize, usize),
        depth: usize,
    ) {
        let own = &self.parts[part];
        let (ty, loads, stores) = (own.ty, outer.0 + own.loads, outer.1 + own.stores);
        if own.must_stay_whole || own.parts.is_empty() || depth == 0 {
            return;
        }
        let (used, count) = (own.parts.len(), self.count(ty));
        let needed = match (count, loads + stores) {
            (_, 0) => used,
            (Some(count), _) if loads != 0 => count as usize,
            (Some(_), _) => used,
            (None, _) => return,
        };
        let Some(left) = self.accesses_left.checked_sub(needed * (loads + stores)) else { return };
        (0..needed as u64).filter(|_| loads != 0).for_each(|index| _ = self.part(part, index));
        let parts = self.parts[part].parts.clone();
        if initializer.is_some()
            && parts.keys().any(|&index| self.initializer(initializer, index).is_none())
        {
            return;
        }
        (self.accesses_left, self.parts[part].is_split) = (left, true);
        for (index, inner) in parts {
            let initializer = self.initializer(initializer, index);
            self.decide(inner, initializer, (loads, stores), depth - 1);
        }
    }

    fn initializer(&mut self, whole: Option<Id>, index: u32) -> Option<Id> {
        self.graph.constant_part(NodeId(whole?.0), index).map(Id::from)
    }

    /// Makes the variables for a part.
    fn declare(
        &mut self,
        function: &mut Function,
        part: usize,
        notes: NotesId,
        initializer: Option<Id>,
    ) {
        if !self.parts[part].is_split {
            let initializer = initializer.filter(|&own| !self.graph.is_undefined(own));
            self.parts[part].variable =
                function.add_variable(self.graph, self.parts[part].ty, notes, initializer);
            return;
        }
        for (index, inner) in self.parts[part].parts.clone() {
            let initializer = self.initializer(initializer, index);
            self.declare(function, inner, notes, initializer);
        }
    }

    /// The part that `indices` lead to from a split one, as far as parts are split, and the other indices.
    fn locate<'i>(&self, mut part: usize, mut indices: &'i [u32]) -> (usize, &'i [u32]) {
        while self.parts[part].is_split
            && let Some((&first, rest)) = indices.split_first()
            && let Some(&inner) =
                self.graph.bits(Id(first)).and_then(|own| self.parts[part].parts.get(&(own as u32)))
        {
            (part, indices) = (inner, rest);
        }
        (part, indices)
    }

    /// By now `pointers` has only those that lead to a split part.
    fn rewrite(&mut self, inserter: &mut Inserter<'_>, id: Id) {
        let (form, operands) = (inserter.function[id].form, inserter.function.operands(id));
        if form.effect == Effect::Describes
            && inserter.function.inputs(id).any(|own| self.pointers.contains_key(&own))
        {
            return inserter.function.remove(id);
        }
        let Some(&whole) = operands
            .first()
            .filter(|_| form.ids.has(0))
            .and_then(|&own| self.pointers.get(&Id(own)))
        else {
            return;
        };
        let operands = operands.to_vec();
        match View::of(form.op, &operands) {
            View::AccessChain { indices, .. } => match self.locate(whole, indices) {
                (part, _) if self.parts[part].is_split => _ = self.pointers.insert(id, part),
                (part, rest) => {
                    return inserter
                        .function
                        .set_operands(id, &[&[self.parts[part].variable.0], rest].concat());
                }
            },
            View::Store { value, .. } => self.store(inserter, whole, value),
            _ if let Some(extracts) = self.extracts.remove(&id) => {
                for extract in extracts {
                    let indices = narrow::indices(self.graph, inserter.function, extract);
                    let (part, rest) = self.locate(whole, &indices);
                    let (ty, variable) =
                        (inserter.function[extract].form.ty, self.parts[part].variable);
                    let value = match rest {
                        [] => self.load(inserter, part),
                        _ => {
                            let pointer = inserter.chain(self.graph, ty, variable, rest);
                            inserter.load(ty, pointer)
                        }
                    };
                    inserter.function.redefine_as_copy(extract, value);
                }
            }
            _ => {
                let value = self.load(inserter, whole);
                return inserter.function.redefine_as_copy(id, value);
            }
        }
        inserter.function.remove(id);
    }

    fn load(&self, inserter: &mut Inserter<'_>, part: usize) -> Id {
        let own = &self.parts[part];
        if !own.is_split {
            return inserter.load(own.ty, own.variable);
        }
        let parts: Vec<u32> =
            own.parts.values().map(|&inner| self.load(inserter, inner).0).collect();
        inserter.add(Form::pure(Op::CompositeConstruct, own.ty), &parts)
    }

    fn store(&self, inserter: &mut Inserter<'_>, part: usize, value: Id) {
        let own = &self.parts[part];
        if !own.is_split {
            return inserter.store(own.variable, value);
        }
        for (&index, &inner) in &own.parts {
            let value = inserter.extract(self.parts[inner].ty, value, index);
            self.store(inserter, inner, value);
        }
    }
}
