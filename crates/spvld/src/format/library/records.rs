//! The container of a `.spvlib`: numbered records, each with its own checksum.

use std::io;

use spvld_grammar::string;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{FORMAT_VERSION, MAGIC};
use crate::format::object::Malformed;

const HEADER_WORDS: usize = 8;

pub(super) fn hash(words: &[u32], seed: u32) -> u64 {
    if cfg!(target_endian = "big") {
        return xxh3_64_with_seed(&to_bytes(words), seed.into());
    }
    xxh3_64_with_seed(bytemuck::cast_slice(words), seed.into())
}

/// Seeded with the record's number, so that a damaged directory cannot swap two sound records.
fn checksum(words: &[u32], number: u32) -> [u32; 2] {
    let hash = hash(words, number);
    [hash as u32, (hash >> 32) as u32]
}

pub(super) fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub(super) fn damaged(what: impl std::fmt::Display) -> Malformed {
    format!("the library is damaged ({what}); pack it again")
}

/// What the header says of a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Size {
    pub words: u32,
    records: u32,
}

/// Writes records as they come, or only measures them.
pub(super) struct Writer<'a> {
    out: Option<&'a mut dyn io::Write>,
    /// The first failure of `out`, which then gets no more.
    failure: io::Result<()>,
    words: usize,
    directory: Vec<u32>,
}

impl<'a> Writer<'a> {
    pub fn measuring() -> Self {
        Self { out: None, failure: Ok(()), words: HEADER_WORDS, directory: Vec::new() }
    }

    /// `size` is what a [`measuring`](Self::measuring) writer has found.
    pub fn new(out: &'a mut dyn io::Write, size: Size) -> Self {
        let directory = Vec::with_capacity(size.records as usize);
        let mut writer = Self { out: Some(out), failure: Ok(()), words: 0, directory };
        let magic = MAGIC.as_chunks().0.iter().map(|&chunk| u32::from_le_bytes(chunk));
        let fields = [FORMAT_VERSION, size.words, size.records, 0];
        let mut header: Vec<u32> = magic.chain(fields).collect();
        header.extend(checksum(&header, 0));
        writer.put(&header);
        writer
    }

    fn put(&mut self, words: &[u32]) {
        self.words += words.len();
        if let (Some(out), Ok(())) = (&mut self.out, &self.failure) {
            self.failure = match cfg!(target_endian = "big") {
                true => out.write_all(&to_bytes(words)),
                false => out.write_all(bytemuck::cast_slice(words)),
            };
        }
    }

    pub fn next_number(&self) -> u32 {
        self.directory.len() as u32
    }

    pub fn add(&mut self, payload: &[u32]) -> u32 {
        let number = self.next_number();
        self.directory.push(self.words as u32);
        let [low, high] = if self.out.is_some() { checksum(payload, number) } else { [0; 2] };
        self.put(&[payload.len() as u32, low, high]);
        self.put(payload);
        number
    }

    /// Ends the file with `root` as its last record. It has no size if its offsets would not fit.
    pub fn finish(mut self, root: &[u32]) -> io::Result<Option<Size>> {
        let records = self.add(root) + 1;
        let directory = std::mem::take(&mut self.directory);
        self.put(&directory);
        self.failure.map(|()| u32::try_from(self.words).ok().map(|words| Size { words, records }))
    }
}

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    words: &'a [u32],
}

impl<'a> Reader<'a> {
    /// Checks the header, and gives the root record.
    pub fn root(words: &'a [u32]) -> Result<Fields<'a>, Malformed> {
        let &[_, _, version, length, records, _, low, high, ..] = words else {
            return Err("truncated: the file ends inside the library's header".into());
        };
        if version > FORMAT_VERSION {
            return Err(format!(
                "the library has format version {version}, and this spvld reads up to version \
                 {FORMAT_VERSION}; use a newer spvld"
            ));
        }
        if [low, high] != checksum(&words[..HEADER_WORDS - 2], 0) || records > length {
            return Err(damaged("wrong checksum of the header"));
        }
        if length as usize != words.len() {
            let (found, expected) = (words.len() * 4, u64::from(length) * 4);
            return Err(damaged(format!("truncated or extended: {found} bytes, not {expected}")));
        }
        Self::new(words).record(records.wrapping_sub(1))
    }

    /// A reader of words whose header [`root`](Self::root) has accepted.
    #[inline]
    pub fn new(words: &'a [u32]) -> Self {
        Self { words }
    }

    pub fn len(self) -> u32 {
        self.words.len() as u32
    }

    pub fn record_count(self) -> u32 {
        self.words.get(4).copied().unwrap_or(0)
    }

    #[inline]
    pub fn record(self, number: u32) -> Result<Fields<'a>, Malformed> {
        let payload = || {
            let directory = self.words.len().checked_sub(self.record_count() as usize)?;
            let start = *self.words[directory..].get(number as usize)? as usize;
            let (&[len, low, high], rest) = self.words.get(start..)?.split_first_chunk()?;
            rest.get(..len as usize).filter(|payload| [low, high] == checksum(payload, number))
        };
        payload().map(Fields).ok_or_else(|| damaged(format!("wrong checksum of record {number}")))
    }
}

/// The part of a record that is not yet read.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a>(pub &'a [u32]);

impl<'a> Fields<'a> {
    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&'a [u32], Malformed> {
        self.0.split_off(..count).ok_or_else(|| damaged("a record is too short"))
    }

    #[inline]
    pub fn array<const N: usize>(&mut self) -> Result<[u32; N], Malformed> {
        let words = self.take(N)?;
        Ok(std::array::from_fn(|index| words[index]))
    }

    #[inline]
    pub fn string(&mut self) -> Result<&'a [u32], Malformed> {
        self.take(string::word_count(self.0).unwrap_or(usize::MAX))
    }
}
