//! Copies a function in one walk, simplifying as it goes.
//!
//! Each block is visited after all that lead forward to it, so every operand is final when its user
//! is copied. That lets the one walk promote variables, fold constants, cut branches, reuse values
//! and merge blocks, each on the results of the others. Only a loop's phis are found to be needless
//! afterwards, and another walk then makes use of that.

mod accesses;
mod composites;
mod flow;
mod loops;
mod patterns;
mod rules;
mod timeline;
mod values;
mod variables;

use spvld_grammar::{Id, Op};

use self::{accesses::Writes, flow::Flow, loops::Loop, values::Values};
use super::{Facts, sroa::Slots};
use crate::{
    constants::specialisation::Specialisation,
    graph::{Graph, NodeId},
    ir::{BlockId, Effect, Form, Function, Local, Unfit},
};

/// The most work on dominators and phis: so much for each operation, and so much in any case.
const STEPS_EACH: usize = 256;
const STEPS_AT_LEAST: usize = 1 << 24;

pub(crate) struct Simplified {
    pub function: Function,
    /// Another walk could find more.
    pub is_unfinished: bool,
    /// The variables of types that no phi can have were left in memory.
    pub lacks_handles: bool,
}

struct Simplifier<'a> {
    source: &'a Function,
    facts: &'a Facts,
    constants: Option<&'a mut Specialisation>,
    slots: Slots,
    out: Values<'a>,
    /// What each value of the source has become, or 0.
    map: Vec<Id>,
    flow: Flow,
    loops: Vec<Loop>,
    writes: Writes,
    /// For each promoted variable, the last `DebugDeclare` of it in the source.
    declarations: Vec<Option<Id>>,
    has_handles: bool,
    most_steps: usize,
    phi_operands: Vec<u32>,
}

pub(super) fn run(
    graph: &mut Graph,
    facts: &Facts,
    constants: Option<&mut Specialisation>,
    source: &Function,
    slots: Slots,
) -> Result<Simplified, Unfit> {
    let mut simplifier = Simplifier {
        source,
        facts,
        constants,
        out: Values::new(graph, facts, source, slots.all.len() + Writes::SLOTS),
        map: vec![Id::default(); source.bound()],
        flow: Flow::new(source),
        loops: Vec::new(),
        writes: Writes::new(slots.all.len() as u32),
        declarations: vec![None; slots.variable_count()],
        slots,
        has_handles: false,
        most_steps: STEPS_AT_LEAST + STEPS_EACH * source.bound(),
        phi_operands: Vec::new(),
    };
    simplifier.start()?;
    let mut operands = Vec::new();
    for (position, &block) in source.order.iter().enumerate() {
        if position == 0 || simplifier.enter(block)? {
            source
                .iter(source[block].code)
                .try_for_each(|id| simplifier.copy(id, &mut operands))?;
            simplifier.leave(block)?;
        }
    }
    let has_needless_phis = simplifier.close_loops();
    let mut function = simplifier.out.function;
    function.nest()?;
    flow::check_continue_constructs(&function)?;
    Ok(Simplified { function, is_unfinished: has_needless_phis, lacks_handles: false })
}

impl Simplifier<'_> {
    fn start(&mut self) -> Result<(), Unfit> {
        let (source, entry) = (self.source, self.out.function.add_block());
        self.open(entry, BlockId::NONE);
        self.map[0] = Id::OWN;
        for (locals, are_parameters) in [(&source.parameters, true), (&source.variables, false)] {
            for local in locals {
                if self.slots.part(local.id).is_some() {
                    continue;
                }
                let (own, mut operands) = (&source[local.id], Vec::new());
                let operands = self.map_operands(local.id, &mut operands)?;
                let function = &mut self.out.function;
                let id = function.add(own.form, operands, entry, own.location);
                let all =
                    if are_parameters { &mut function.parameters } else { &mut function.variables };
                all.push(Local { id, ..*local });
                self.map[local.id.number() as usize] = id;
            }
        }
        for (part, initializer) in self.slots.initializers() {
            let value = self.value(initializer)?;
            self.write_part(part, value)?;
        }
        Ok(())
    }

    /// What a value of the source has become.
    #[inline(always)]
    fn value(&mut self, id: Id) -> Result<Id, Unfit> {
        match (id.is_local(), &mut self.constants) {
            (true, _) => Some(self.map[id.number() as usize])
                .filter(|own| own.0 != 0)
                .ok_or(Unfit::UndefinedId),
            (false, Some(constants)) => Ok(constants.value(self.out.graph, NodeId(id.0)).into()),
            (false, None) => Ok(id),
        }
    }

    /// The operands that the copy of `id` has. They are written to `room`, which only grows.
    #[inline(always)]
    fn map_operands<'r>(&mut self, id: Id, room: &'r mut Vec<u32>) -> Result<&'r [u32], Unfit> {
        let (form, words) = (self.source[id].form, self.source.operands(id));
        if room.len() < words.len() {
            room.resize(words.len().max(16), 0);
        }
        let operands = &mut room[..words.len()];
        for ((operand, &word), is_id) in operands.iter_mut().zip(words).zip(form.ids.bits()) {
            *operand = if is_id { self.value(Id(word))?.0 } else { word };
        }
        if self.has_handles && !takes_only_numbers(form) {
            for (operand, _) in operands.iter_mut().zip(form.ids.bits()).filter(|&(_, is_id)| is_id)
            {
                *operand = self.out.bring_here(Id(*operand)).0;
            }
        }
        Ok(operands)
    }

    #[inline(always)]
    fn copy(&mut self, id: Id, room: &mut Vec<u32>) -> Result<(), Unfit> {
        let form = self.source[id].form;
        self.out.location = self.source[id].location;
        if !self.slots.all.is_empty() && self.copy_on_slots(id)? {
            return Ok(());
        }
        let operands = self.map_operands(id, room)?;
        self.map[id.number() as usize] = match (form.op, form.effect) {
            (Op::Load, _) => self.load(form, operands),
            (Op::Store, _) => self.store(form, operands),
            (Op::ImageRead | Op::ImageSparseRead, _) => self.read_image(form, operands),
            (_, Effect::Pure | Effect::Guarded) => self.out.compute(form, operands),
            (Op::SampledImage, _) => {
                self.has_handles = true;
                self.out.find_or_add(form, operands, 0)
            }
            // Between two opaque operations, a block's invocations stay the same.
            (_, Effect::Fixed) => self.out.find_or_add(form, operands, self.epoch()),
            (_, Effect::Describes) => self.out.add(form, operands),
            (_, Effect::Opaque | Effect::LocalStore) => self.opaque(form, operands),
        };
        Ok(())
    }
}

#[inline(always)]
fn takes_only_numbers(form: Form) -> bool {
    (Op::SNegate..Op::Select).contains(&form.op)
        || form.op == Op::ExtInst && form.effect == Effect::Pure
}
