//! Turns a stored module back into its bytes.
//!
//! The instructions are written first, with a *slot* in the place of each id, and the numbering then
//! gives each slot its id. A global has one slot in all modules of a block. A local is found by its
//! rank among those that are still to be used, so this code is the same wherever it stands:
//!
//! ```text
//! %7 = OpLoad %float %in       Global, Define, Global                      fresh: 7
//! %8 = OpFMul %float %7 %7     Global, Define, KeepFresh 0, KeepKept 0     fresh: 8   kept: 7
//! %9 = OpFAdd %float %8 %7     Global, Define, TakeFresh 0, TakeKept 0     fresh: 9
//! ```

use alloc::vec::Vec;

use crate::block::Block;
use crate::cursor::{Cursor, Operand, room_for};
use crate::error::{Error, Result};
use crate::format::{self, IdPredictor, Kind, LIST_REACH, correction, form, order};
use crate::format::{SPIRV_HEADER_WORDS, SPIRV_MAGIC};

/// The caller's buffer need not be aligned.
type Word = [u8; 4];

/// Fills `out`, which has the size that the index states, with the block's module number `at`.
pub fn module(block: &Block, at: usize, out: &mut [u8]) -> Result<()> {
    let [instructions, mut numbering] = block.module(at);
    match numbering.number()? {
        form::VERBATIM if instructions.0.len() == out.len() => out.copy_from_slice(instructions.0),
        form @ (form::LITTLE_ENDIAN | form::BIG_ENDIAN) if out.len().is_multiple_of(4) => {
            let words = out.as_chunks_mut().0;
            let slots = Slots::write_instructions(block, instructions, words)?;
            slots.number(&mut numbering, words)?;
            if form == form::BIG_ENDIAN {
                words.iter_mut().for_each(|word| word.reverse());
            }
        }
        _ => return Err(Error::Damaged),
    }
    numbering.end()
}

/// A module's slots, and where they stand.
struct Slots {
    globals: u32,
    /// The slot of the next new local.
    next: u32,
    /// The last local that was named by a step.
    far: u32,
    fresh: List,
    kept: List,
    early: List,
    /// The slots in the order of their definitions.
    defined: Vec<u32>,
    /// The position of each word that holds a slot.
    mentions: Vec<u32>,
}

impl Slots {
    fn write_instructions(block: &Block, mut codes: Cursor, words: &mut [Word]) -> Result<Self> {
        let mut slots = Self {
            globals: block.globals,
            next: block.globals,
            far: block.globals,
            fresh: List::default(),
            kept: List::default(),
            early: List::default(),
            defined: room_for(words.len())?,
            mentions: room_for(words.len())?,
        };
        let (mut at, mut template) = (SPIRV_HEADER_WORDS, u32::MAX);
        while !codes.0.is_empty() {
            template = codes.template()?.checked_sub(1).unwrap_or(template.wrapping_add(1));
            let (first_word, operands) = block.template(template)?;
            let instruction = words.get_mut(at..=at + operands.len()).ok_or(Error::Damaged)?;
            instruction[0] = first_word.to_le_bytes();
            // An instruction's result joins the fresh list only after its operands are read.
            let mut result = None;
            for (word, &operand) in instruction[1..].iter_mut().zip(operands) {
                at += 1;
                let operand = if operand.kind == Kind::Hole { codes.operand()? } else { operand };
                *word = slots.word(operand, at, &mut result)?.to_le_bytes();
            }
            if let Some(result) = result {
                slots.fresh.push(result)?;
            }
            at += 1;
        }
        (at == words.len()).then_some(slots).ok_or(Error::Damaged)
    }

    /// The literal or the slot that stands at position `at`.
    #[inline(always)]
    fn word(&mut self, operand: Operand, at: usize, result: &mut Option<u32>) -> Result<u32> {
        let Operand { kind, value } = operand;
        let slot = match kind {
            Kind::Literal => return Ok(value),
            Kind::Global => value,
            Kind::DefineGlobal => self.define(value),
            Kind::Define => {
                let slot = *result.insert(self.new_local());
                self.define(slot)
            }
            Kind::DefineUnlisted => {
                let slot = self.new_local();
                self.define(slot)
            }
            Kind::TakeFresh => self.fresh.take(value)?,
            Kind::KeepFresh => self.kept.push(self.fresh.take(value)?)?,
            Kind::TakeKept => self.kept.take(value)?,
            Kind::KeepKept => self.kept.keep(value)?,
            Kind::Announce => {
                let slot = self.new_local();
                self.early.push(slot)?
            }
            Kind::TakeEarly => self.early.take(value)?,
            Kind::KeepEarly => self.early.keep(value)?,
            Kind::DefineTakeEarly => {
                let slot = self.early.take(value)?;
                self.define(slot)
            }
            Kind::DefineKeepEarly => {
                let slot = self.early.keep(value)?;
                self.define(slot)
            }
            Kind::Far => self.step(value),
            Kind::DefineFar => {
                let slot = self.step(value);
                self.define(slot)
            }
            Kind::Hole | Kind::Text | Kind::NearGlobal | Kind::DefineNearGlobal => {
                return Err(Error::Damaged);
            }
        };
        self.mentions.push(at as u32);
        Ok(slot)
    }

    fn new_local(&mut self) -> u32 {
        let slot = self.next;
        self.next = slot.wrapping_add(1);
        slot
    }

    fn define(&mut self, slot: u32) -> u32 {
        self.defined.push(slot);
        slot
    }

    fn step(&mut self, step: u32) -> u32 {
        self.far = format::after_step(self.far, step);
        self.far
    }

    /// Writes the header, and replaces each slot by its id.
    fn number(self, codes: &mut Cursor, words: &mut [Word]) -> Result<()> {
        let [version, generator, schema] = [codes.number()?, codes.number()?, codes.number()?];
        let order = codes.number()?;
        let mut ids = Ids::new(self.next, words.len(), codes)?;
        match order {
            order::DEFINITION => self.defined.iter().try_for_each(|&slot| ids.give(slot))?,
            order::MENTION => (self.mentions.iter())
                .try_for_each(|&at| ids.give(u32::from_le_bytes(words[at as usize])))?,
            order::CREATION => (self.defined.iter().copied().filter(|&slot| slot < self.globals))
                .chain(self.globals..self.next)
                .try_for_each(|slot| ids.give(slot))?,
            _ => return Err(Error::Damaged),
        }
        for &at in &self.mentions {
            let word = &mut words[at as usize];
            let id = ids.of_slot.get(u32::from_le_bytes(*word) as usize).filter(|&&id| id != 0);
            *word = id.ok_or(Error::Damaged)?.to_le_bytes();
        }
        let bound = format::after_step(ids.predictor.highest.wrapping_add(1), ids.codes.number()?);
        let header = [SPIRV_MAGIC, version, generator, bound, schema];
        words[..SPIRV_HEADER_WORDS].copy_from_slice(&header.map(u32::to_le_bytes));
        Ok(())
    }
}

/// Locals that are still to be used. Rank 0 is the last.
#[derive(Default)]
struct List(Vec<u32>);

impl List {
    #[inline]
    fn push(&mut self, slot: u32) -> Result<u32> {
        self.0.try_reserve(1)?;
        self.0.push(slot);
        Ok(slot)
    }

    #[inline]
    fn take(&mut self, rank: u32) -> Result<u32> {
        let slot = self.keep(rank)?;
        self.0.pop();
        Ok(slot)
    }

    /// Moves a local to rank 0.
    #[inline]
    fn keep(&mut self, rank: u32) -> Result<u32> {
        let at = self.0.len().checked_sub(rank as usize + 1);
        let at = at.filter(|_| (rank as usize) < LIST_REACH).ok_or(Error::Damaged)?;
        let moved = &mut self.0[at..];
        let slot = moved[0];
        if rank > 0 {
            moved.copy_within(1.., 0);
            moved[rank as usize] = slot;
        }
        Ok(slot)
    }
}

/// The ids of the slots, from runs of predicted ids with a correction between each two.
struct Ids<'a, 'b> {
    /// A slot without an id has 0.
    of_slot: Vec<u32>,
    predictor: IdPredictor,
    /// How many more ids are as predicted.
    run: u32,
    codes: &'a mut Cursor<'b>,
}

impl<'a, 'b> Ids<'a, 'b> {
    fn new(slots: u32, module_words: usize, codes: &'a mut Cursor<'b>) -> Result<Self> {
        let mut of_slot = room_for(slots as usize)?;
        of_slot.resize(slots as usize, 0);
        Ok(Self { of_slot, predictor: IdPredictor::new(module_words), run: codes.number()?, codes })
    }

    /// Gives `slot` the next id, unless it has one.
    #[inline]
    fn give(&mut self, slot: u32) -> Result<()> {
        let id = self.of_slot.get_mut(slot as usize).ok_or(Error::Damaged)?;
        if *id != 0 {
            return Ok(());
        }
        let code = if self.run > 0 {
            self.run -= 1;
            correction::NEAR
        } else {
            let code = self.codes.long_number()?;
            self.run = self.codes.number()?;
            code
        };
        let from = match code & 3 {
            correction::BACK => self.predictor.next(1),
            correction::TOP => self.predictor.highest.wrapping_add(1),
            _ => self.predictor.next(0),
        };
        *id = format::after_step(from, (code >> 2) as u32);
        self.predictor.take(*id, code & 3 != correction::NEAR);
        Ok(())
    }
}
