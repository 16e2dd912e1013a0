//! Reads numbers and codes from unpacked bytes.

use alloc::vec::Vec;

use crate::error::{Error, Result};
use crate::format::{Codes, Kind, OPERAND_CODES, TEMPLATE_CODES};

#[derive(Clone, Copy)]
pub struct Operand {
    pub kind: Kind,
    pub value: u32,
}

/// What the first byte of a code says.
#[derive(Clone, Copy)]
struct Start {
    kind: Kind,
    /// How many bytes follow.
    more: u8,
    base: u16,
}

const fn starts(runs: &[(Kind, Codes)]) -> [Start; 256] {
    let mut table = [Start { kind: Kind::Hole, more: 0, base: 0 }; 256];
    let (mut byte, mut run) = (0, 0);
    while run < runs.len() {
        let ((kind, codes), mut at) = (runs[run], 0);
        while at < codes.count() {
            let (more, base) = match at.checked_sub(codes.direct) {
                None => (0, at),
                Some(page) if page < codes.pages => (1, codes.direct + page * 256),
                Some(_) => (4, 0),
            };
            table[byte] = Start { kind, more, base: base as u16 };
            (byte, at) = (byte + 1, at + 1);
        }
        run += 1;
    }
    assert!(byte == 256, "every byte must start a code");
    table
}

static OPERAND_STARTS: [Start; 256] = starts(&OPERAND_CODES);
static TEMPLATE_STARTS: [Start; 256] = starts(&[(Kind::Literal, TEMPLATE_CODES)]);

/// The bytes that are left. A checksum has covered them, so running out is damage and not a cut.
pub struct Cursor<'a>(pub &'a [u8]);

impl<'a> Cursor<'a> {
    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (first, rest) = self.0.split_first_chunk().ok_or(Error::Damaged)?;
        self.0 = rest;
        Ok(*first)
    }

    /// A number in unsigned LEB128, of at most five bytes.
    #[inline]
    pub fn long_number(&mut self) -> Result<u64> {
        let mut value = 0;
        for shift in [0, 7, 14, 21, 28] {
            let [byte] = self.array()?;
            value |= u64::from(byte & 0x7F) << shift;
            if byte < 0x80 {
                return Ok(value);
            }
        }
        Err(Error::Damaged)
    }

    #[inline]
    pub fn number(&mut self) -> Result<u32> {
        self.long_number()?.try_into().or(Err(Error::Damaged))
    }

    /// The number of items that follow, each of at least one byte.
    pub fn count(&mut self) -> Result<usize> {
        Some(self.number()? as usize).filter(|&count| count <= self.0.len()).ok_or(Error::Damaged)
    }

    /// The bytes before the next NUL, which is read too.
    pub fn text(&mut self) -> Result<&'a [u8]> {
        let end = self.0.iter().position(|&byte| byte == 0).ok_or(Error::Damaged)?;
        let text = &self.0[..end];
        self.0 = &self.0[end + 1..];
        Ok(text)
    }

    #[inline]
    pub fn operand(&mut self) -> Result<Operand> {
        self.code(&OPERAND_STARTS)
    }

    #[inline]
    pub fn template(&mut self) -> Result<u32> {
        Ok(self.code(&TEMPLATE_STARTS)?.value)
    }

    #[inline(always)]
    fn code(&mut self, starts: &[Start; 256]) -> Result<Operand> {
        let Start { kind, more, base } = starts[usize::from(self.array::<1>()?[0])];
        let value = match more {
            0 => base.into(),
            1 => u32::from(base) + u32::from(self.array::<1>()?[0]),
            _ => u32::from_le_bytes(self.array()?),
        };
        Ok(Operand { kind, value })
    }

    pub fn end(self) -> Result<()> {
        self.0.is_empty().then_some(()).ok_or(Error::Damaged)
    }
}

/// An empty vector with room for `count` items, or an error where `with_capacity` would abort.
pub fn room_for<T>(count: usize) -> Result<Vec<T>> {
    let mut items = Vec::new();
    items.try_reserve_exact(count)?;
    Ok(items)
}

/// The `size` bytes that the zstd frames in `packed` hold.
pub fn unpack(packed: &[u8], size: u32) -> Result<Vec<u8>> {
    let mut bytes = room_for(size as usize)?;
    let mut context = zstd_safe::DCtx::try_create().ok_or(Error::OutOfMemory)?;
    match context.decompress(&mut bytes, packed) {
        Ok(unpacked) if unpacked == size as usize => Ok(bytes),
        _ => Err(Error::Damaged),
    }
}
