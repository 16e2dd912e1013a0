//! The header and the index, which are all that opening a bundle reads.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use crate::cursor::{Cursor, room_for, unpack};
use crate::error::{Error, Result};
use crate::format::{self, CHECKED_FROM, HEADER_SIZE, MAGIC, VERSION};

pub struct Index {
    pub blocks: Vec<BlockEntry>,
    /// The size of each distinct module, in the order of the blocks.
    pub sizes: Vec<u32>,
    /// In the order of their bytes.
    pub names: Vec<Name>,
    /// The names, each with a NUL after it.
    text: String,
}

pub struct BlockEntry {
    /// Where it is in the file.
    pub packed: Range<usize>,
    pub unpacked_size: u32,
    pub checksum: u64,
    /// The numbers of its modules.
    pub modules: Range<usize>,
}

pub struct Name {
    start: u32,
    /// Where its NUL is.
    end: u32,
    pub module: u32,
}

impl Index {
    pub fn read(file: &[u8]) -> Result<Self> {
        let (mut bytes, mut end) = unpack_index(file)?;
        let mut index = Cursor(&bytes);
        let (name_count, block_count) = (index.count()?, index.count()?);

        let (mut blocks, mut module_count) = (room_for(block_count)?, 0_usize);
        for _ in 0..block_count {
            let packed = end..end.saturating_add(index.number()? as usize);
            let unpacked_size = index.number()?;
            let modules = module_count..module_count.saturating_add(index.count()?);
            (end, module_count) = (packed.end, modules.end);
            let checksum = u64::from_le_bytes(index.array()?);
            blocks.push(BlockEntry { packed, unpacked_size, checksum, modules });
        }
        if end > file.len() {
            return Err(Error::Cut);
        }
        if end < file.len() || module_count > name_count {
            return Err(Error::Damaged);
        }

        let mut sizes = room_for(module_count)?;
        for _ in 0..module_count {
            sizes.push(index.number()?);
        }
        let (mut names, mut module) = (room_for(name_count)?, 0);
        for _ in 0..name_count {
            module = format::after_step(module, index.number()?);
            if module as usize >= module_count {
                return Err(Error::Damaged);
            }
            names.push(Name { start: 0, end: 0, module });
        }

        let numbers = bytes.len() - index.0.len();
        bytes.drain(..numbers);
        let text = String::from_utf8(bytes).or(Err(Error::Damaged))?;
        find_names(&text, &mut names)?;
        Ok(Self { blocks, sizes, names, text })
    }

    pub fn name(&self, name: &Name) -> &str {
        &self.text[name.start as usize..name.end as usize]
    }

    pub fn name_with_nul(&self, name: &Name) -> &[u8] {
        &self.text.as_bytes()[name.start as usize..=name.end as usize]
    }
}

/// The index, and where it ends in the file.
fn unpack_index(file: &[u8]) -> Result<(Vec<u8>, usize)> {
    if !file.starts_with(MAGIC) {
        return Err(if MAGIC.starts_with(file) { Error::Cut } else { Error::NotABundle });
    }
    let mut header = Cursor(file.get(MAGIC.len()..HEADER_SIZE).ok_or(Error::Cut)?);
    if u32::from_le_bytes(header.array()?) != VERSION {
        return Err(Error::UnknownVersion);
    }
    let checksum = u64::from_le_bytes(header.array()?);
    let end = HEADER_SIZE.saturating_add(u32::from_le_bytes(header.array()?) as usize);
    if format::checksum(file.get(CHECKED_FROM..end).ok_or(Error::Cut)?) != checksum {
        return Err(Error::Damaged);
    }
    Ok((unpack(&file[HEADER_SIZE..end], u32::from_le_bytes(header.array()?))?, end))
}

/// Gives each of `names` its place in `text`.
fn find_names(text: &str, names: &mut [Name]) -> Result<()> {
    let text = text.as_bytes();
    let (mut ends, mut start, mut previous) = (memchr::memchr_iter(0, text), 0, &[][..]);
    for entry in names {
        let end = ends.next().ok_or(Error::Damaged)?;
        let name = &text[start..end];
        if name <= previous || format::fault_of_path(name).is_some() {
            return Err(Error::Damaged);
        }
        (entry.start, entry.end) = (start as u32, end as u32);
        (start, previous) = (end + 1, name);
    }
    (start == text.len() && !format::has_forbidden_byte(text)).then_some(()).ok_or(Error::Damaged)
}
