//! Reads a bundle: many SPIR-V modules in one small file, each of which comes back byte for byte.
//! `spvld bundle` and the crate `spvld-bundle-writer` make one.
//!
//! ```
//! use spvld_bundle::{Bundle, Error};
//!
//! fn shader(file: &[u8], name: &str) -> Result<Option<Vec<u8>>, Error> {
//!     let bundle = Bundle::open(file)?;
//!     bundle.find(name).map(|module| module.to_vec()).transpose()
//! }
//! assert_eq!(shader(b"something else", "main.spv"), Err(Error::NotABundle));
//! ```
//!
//! The crate needs an allocator, and nothing else of the standard library.

#![no_std]

extern crate alloc;

mod block;
mod cursor;
mod decode;
mod error;
#[doc(hidden)]
pub mod format;
mod index;

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ffi::CStr;

use try_lock::TryLock;

use self::block::Block;
pub use self::error::Error;
use self::index::{Index, Name};

/// How many unpacked blocks a bundle keeps, so that a module's neighbours cost less than it did.
const CACHED_BLOCKS: usize = 64;

/// An unpacked block with its number. A thread that finds the lock taken does without the cache.
type Cached = TryLock<Option<(usize, Arc<Block>)>>;

/// An open bundle, over bytes that it borrows (`&[u8]`) or owns (`Vec<u8>`, a mapped file).
/// Any number of threads may use it at once.
pub struct Bundle<B> {
    file: B,
    index: Index,
    cache: Vec<Cached>,
}

/// Whether `bytes` start as a bundle does.
pub fn is_bundle(bytes: &[u8]) -> bool {
    bytes.starts_with(format::MAGIC)
}

impl<B: AsRef<[u8]>> Bundle<B> {
    /// Reads and checks the index. A module's own bytes are checked when it is decoded.
    pub fn open(file: B) -> Result<Self, Error> {
        let index = Index::read(file.as_ref())?;
        let cache = index.blocks.iter().take(CACHED_BLOCKS).map(|_| Cached::new(None)).collect();
        Ok(Self { file, index, cache })
    }

    /// The modules, in the order of their names' bytes.
    pub fn modules(&self) -> impl ExactSizeIterator<Item = Module<'_, B>> {
        self.index.names.iter().map(|name| Module { bundle: self, name })
    }

    /// The module at this position among the [`modules`](Self::modules).
    pub fn get(&self, position: usize) -> Option<Module<'_, B>> {
        Some(Module { bundle: self, name: self.index.names.get(position)? })
    }

    /// The position of the module with this name.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.index.names.binary_search_by(|other| self.index.name(other).cmp(name)).ok()
    }

    /// The module with this name.
    pub fn find(&self, name: &str) -> Option<Module<'_, B>> {
        self.get(self.position(name)?)
    }

    fn block(&self, number: usize) -> Result<Arc<Block>, Error> {
        let cached = &self.cache[number % CACHED_BLOCKS];
        if let Some(Some((held, block))) = cached.try_lock().as_deref()
            && *held == number
        {
            return Ok(block.clone());
        }
        let block = Arc::new(Block::read(self.file.as_ref(), &self.index.blocks[number])?);
        if let Some(mut cached) = cached.try_lock() {
            *cached = Some((number, block.clone()));
        }
        Ok(block)
    }
}

/// A module of a [`Bundle`], not yet decoded.
pub struct Module<'a, B> {
    bundle: &'a Bundle<B>,
    name: &'a Name,
}

impl<'a, B: AsRef<[u8]>> Module<'a, B> {
    /// A relative path with `/` between its parts, none of which is empty, `.` or `..`.
    pub fn name(&self) -> &'a str {
        self.bundle.index.name(self.name)
    }

    /// The name, for C.
    pub fn c_name(&self) -> &'a CStr {
        CStr::from_bytes_with_nul(self.bundle.index.name_with_nul(self.name)).unwrap_or_default()
    }

    /// Its size in bytes, once decoded.
    pub fn size(&self) -> usize {
        self.bundle.index.sizes[self.content()] as usize
    }

    /// The number of its content in the bundle, which equal modules share. Decoding many modules
    /// is quickest in the order of these numbers.
    pub fn content(&self) -> usize {
        self.name.module as usize
    }

    /// Writes the module to the first [`size`](Self::size) bytes of `buffer`. After an error they
    /// hold nothing of use.
    pub fn decode_into(&self, buffer: &mut [u8]) -> Result<(), Error> {
        let out = buffer.get_mut(..self.size()).ok_or(Error::BufferTooSmall)?;
        let (blocks, content) = (&self.bundle.index.blocks, self.content());
        let number = blocks.partition_point(|block| block.modules.end <= content);
        decode::module(&*self.bundle.block(number)?, content - blocks[number].modules.start, out)
    }

    /// The module's bytes.
    pub fn to_vec(&self) -> Result<Vec<u8>, Error> {
        let mut bytes = cursor::room_for(self.size())?;
        bytes.resize(self.size(), 0);
        self.decode_into(&mut bytes).map(|()| bytes)
    }
}
