//! The phis of loop headers, which are made before their values from the back edges are known.

use spvld_grammar::Id;

use super::{Simplifier, variables::AMBIGUOUS};
use crate::ir::{BlockId, Form, Terminator, Unfit};

/// What a header's phi stands for.
#[derive(Clone, Copy)]
enum Carried {
    SourcePhi(Id),
    Slot(u32),
}

pub(super) struct Loop {
    /// That of its header in the source.
    position: u32,
    header: BlockId,
    phis: Vec<(Id, Carried)>,
    /// The way in comes first.
    preds: Vec<BlockId>,
    /// For each of them, a row with one value for each phi.
    values: Vec<u32>,
}

impl Simplifier<'_> {
    /// The current block has joined the ways into the loop. If there were several, or if a construct
    /// needs that block, the header is a new one after it.
    pub(super) fn open_loop(&mut self, block: BlockId, needs_new_block: bool) -> Result<(), Unfit> {
        let source = self.source;
        if needs_new_block {
            let (way_in, header) = (self.out.block, self.out.function.add_block());
            self.out.function[way_in].terminator = Terminator::Jump(header);
            self.note_end(block);
            self.out.function.set_preds(header, [way_in]);
            self.open(header, way_in);
        }
        let (header, position) = (self.out.block, source.position(block));
        self.out.function.copy_hint(header, source, block);
        let preds = self.out.function.preds(header).to_vec();
        let mut own = Loop { position, header, phis: Vec::new(), preds, values: Vec::new() };
        let mut carry = |this: &mut Self, form: Form, first: Id, carried| {
            let id = this.out.add(form, &[]);
            own.phis.push((id, carried));
            own.values.push(first.0);
            id
        };
        for id in source.iter(source[block].phis) {
            let (form, first) = (source[id].form, self.value(id)?);
            self.map[id.number() as usize] =
                carry(self, Form::phi(form.ty, form.notes), first, Carried::SourcePhi(id));
        }
        for slot in self.written_in_loop(block) {
            let own = self.slots.all[slot as usize];
            let value = match own.can_join {
                true => {
                    let first = self.slot_value(slot, self.out.timeline.get(slot))?;
                    carry(self, Form::phi(own.ty, own.notes), first, Carried::Slot(slot)).0
                }
                false => AMBIGUOUS,
            };
            self.out.timeline.set(slot, value);
        }
        self.forget_memory();
        self.loops.push(own);
        Ok(())
    }

    /// The slots that may change from one round of the loop to the next.
    fn written_in_loop(&mut self, header: BlockId) -> Vec<u32> {
        if self.slots.all.is_empty() {
            return Vec::new();
        }
        let Some(positions) = self.source.loop_positions(header) else { return Vec::new() };
        let (first, last) = positions.into_inner();
        let mut slots: Vec<u32> = self.slots.written_in(first, last).collect();
        let scanned = if self.out.is_kernel { last - first } else { 0 };
        self.out.timeline.steps += slots.len() + scanned as usize;
        slots.retain(|&slot| self.slots.all[slot as usize].birth < first);
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    pub(super) fn back_edge(&mut self, from: BlockId, to: BlockId) -> Result<BlockId, Unfit> {
        let source = self.source;
        let at = self.loops.binary_search_by_key(&source.position(to), |own| own.position);
        let at = at.map_err(|_| Unfit::LoopWithTwoEntries)?;
        let header = self.loops[at].header;
        if !self.out.timeline.dominates(header) {
            return Err(Unfit::LoopWithTwoEntries);
        }
        if self.loops[at].preds.last() == Some(&self.out.block) {
            return Ok(header);
        }
        let column =
            source.preds(to).iter().position(|&pred| pred == from).ok_or(Unfit::BrokenPhi)?;
        self.loops[at].preds.push(self.out.block);
        for index in 0..self.loops[at].phis.len() {
            let value = match self.loops[at].phis[index].1 {
                Carried::SourcePhi(id) => {
                    self.value(Id(*source.operands(id).get(column).ok_or(Unfit::BrokenPhi)?))?
                }
                Carried::Slot(slot) => self.slot_value(slot, self.out.timeline.get(slot))?,
            };
            self.loops[at].values.push(value.0);
        }
        self.out.timeline.steps += column + self.loops[at].phis.len();
        Ok(header)
    }

    /// Gives the phis their operands. `true` if any only ever had its first value, and was replaced.
    pub(super) fn close_loops(&mut self) -> bool {
        let mut replacements: Vec<Id> = Vec::new();
        let mut operands = Vec::new();
        // Inner loops first, since an outer phi may only pass through them.
        for own in std::mem::take(&mut self.loops).into_iter().rev() {
            self.out.function.set_preds(own.header, own.preds.iter().copied());
            let function = &mut self.out.function;
            for (index, &(id, _)) in own.phis.iter().enumerate() {
                operands.clear();
                let column = own.values.iter().skip(index).step_by(own.phis.len());
                operands.extend(column.map(|&value| replaced(&replacements, Id(value)).0));
                function.set_operands(id, &operands);
                let is_needless =
                    operands.iter().all(|&value| value == id.0 || value == operands[0]);
                if is_needless && function[id].form.notes.is_transparent() {
                    replacements.resize(function.bound(), Id::default());
                    replacements[id.number() as usize] = Id(operands[0]);
                }
            }
        }
        if !replacements.is_empty() {
            self.out.function.replace_uses(|id| replaced(&replacements, id));
        }
        !replacements.is_empty()
    }
}

/// A phi is replaced by a value from before its loop, so this ends.
fn replaced(replacements: &[Id], mut id: Id) -> Id {
    while id.is_local()
        && let Some(&earlier) = replacements.get(id.number() as usize).filter(|own| own.0 != 0)
    {
        id = earlier;
    }
    id
}
