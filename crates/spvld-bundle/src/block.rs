//! A block: similar modules, and the templates of their instructions.

use alloc::vec::Vec;

use crate::cursor::{Cursor, Operand, room_for, unpack};
use crate::error::{Error, Result};
use crate::format::{self, Kind};
use crate::index::BlockEntry;

pub struct Block {
    bytes: Vec<u8>,
    /// Where each module's instructions start, then where each one's numbering does, and the end.
    starts: Vec<u32>,
    /// The slots below this are globals.
    pub globals: u32,
    templates: Vec<Template>,
    /// Those of all templates. Strings are literals here, and every global has its slot.
    operands: Vec<Operand>,
}

struct Template {
    first_word: u32,
    first_operand: u32,
}

impl Block {
    pub fn read(file: &[u8], entry: &BlockEntry) -> Result<Self> {
        let packed = file.get(entry.packed.clone()).ok_or(Error::Cut)?;
        if format::checksum(packed) != entry.checksum {
            return Err(Error::Damaged);
        }
        let bytes = unpack(packed, entry.unpacked_size)?;
        let mut block = Cursor(&bytes);
        let (globals, template_count) = (block.count()? as u32, block.count()?);
        let operand_count = block.count()?;

        let parts = 2 * entry.modules.len();
        let mut starts = room_for(parts + 1)?;
        for _ in 0..parts {
            starts.push(block.number()?);
        }
        let (templates, operands) = read_templates(&mut block, template_count, operand_count)?;
        let mut at = (bytes.len() - block.0.len()) as u32;
        for start in &mut starts {
            (*start, at) = (at, at.checked_add(*start).ok_or(Error::Damaged)?);
        }
        starts.push(at);
        if at != entry.unpacked_size {
            return Err(Error::Damaged);
        }
        Ok(Self { bytes, starts, globals, templates, operands })
    }

    /// The instructions and the numbering of the block's module number `at`.
    pub fn module(&self, at: usize) -> [Cursor<'_>; 2] {
        [at, self.starts.len() / 2 + at].map(|part| {
            Cursor(&self.bytes[self.starts[part] as usize..self.starts[part + 1] as usize])
        })
    }

    /// The first word of an instruction, and an operand for each other word.
    #[inline]
    pub fn template(&self, number: u32) -> Result<(u32, &[Operand])> {
        let template = self.templates.get(number as usize).ok_or(Error::Damaged)?;
        let (start, count) = (template.first_operand as usize, (template.first_word >> 16) - 1);
        Ok((template.first_word, &self.operands[start..start + count as usize]))
    }
}

fn read_templates(
    block: &mut Cursor,
    count: usize,
    operand_count: usize,
) -> Result<(Vec<Template>, Vec<Operand>)> {
    let (mut templates, mut operands) = (room_for(count)?, room_for(operand_count)?);
    let mut near = 0;
    for _ in 0..count {
        let opcode = u16::try_from(block.number()?).or(Err(Error::Damaged))?;
        let first_operand = operands.len();
        for _ in 0..block.count()? {
            let Operand { kind, value } = block.operand()?;
            let mut add = |kind, value| {
                let has_room = operands.len() < operand_count;
                has_room.then(|| operands.push(Operand { kind, value })).ok_or(Error::Damaged)
            };
            match kind {
                Kind::Text => {
                    let (words, rest) = block.text()?.as_chunks();
                    let mut last = [0; 4];
                    last[..rest.len()].copy_from_slice(rest);
                    for &word in words.iter().chain([&last]) {
                        add(Kind::Literal, u32::from_le_bytes(word))?;
                    }
                }
                Kind::NearGlobal | Kind::DefineNearGlobal => {
                    near = format::after_step(near, value);
                    add(
                        if kind == Kind::NearGlobal { Kind::Global } else { Kind::DefineGlobal },
                        near,
                    )?;
                }
                _ => add(kind, value)?,
            }
        }
        let words = u16::try_from(operands.len() - first_operand + 1).or(Err(Error::Damaged))?;
        let first_word = u32::from(words) << 16 | u32::from(opcode);
        templates.push(Template { first_word, first_operand: first_operand as u32 });
    }
    Ok((templates, operands))
}
