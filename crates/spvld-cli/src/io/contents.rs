//! Brings a file into memory in the quickest way for its size.

use std::collections::BTreeSet;
use std::fs::{File, Metadata};
use std::io::{self, Read};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

use crate::sys::mapping::{self, Mapping};
use crate::sys::memory;

pub const STDIN: &str = "-";
pub const CHANGED: &str = "it changed while spvld was reading it";

/// Below this size, reading a file is quicker than mapping it.
fn map_from() -> u64 {
    if memory::has_huge_pages() { 1 << 20 } else { 16 << 10 }
}

/// A link reads little of a file that starts so.
#[cfg(target_os = "linux")]
const LIBRARY_MAGIC: &[u8] = b"\x89SPVLIB\n";

/// A file's size and time, which tell it under any path and on any system. Another file seldom has both.
type Stamp = (u64, Option<SystemTime>);

fn stamp(file: &Metadata) -> Stamp {
    (file.len(), file.modified().ok())
}

fn loaded() -> MutexGuard<'static, BTreeSet<Stamp>> {
    static LOADED: Mutex<BTreeSet<Stamp>> = Mutex::new(BTreeSet::new());
    LOADED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Whether this process may have read the file as an input.
pub fn may_be_input(file: &Metadata) -> bool {
    loaded().contains(&stamp(file))
}

/// A file's bytes. It holds no descriptor, and a clone is cheap.
#[derive(Clone)]
pub enum Contents {
    Read(Arc<Vec<u8>>),
    Mapped(Arc<Mapping>),
}

impl AsRef<[u8]> for Contents {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        match self {
            Self::Read(bytes) => bytes,
            Self::Mapped(mapping) => &mapping.bytes,
        }
    }
}

impl Contents {
    pub fn load(path: &Path) -> io::Result<Self> {
        if path == Path::new(STDIN) {
            // The shell may have opened a file for it.
            loaded().extend(std::fs::metadata("/dev/stdin").iter().map(stamp));
            return Self::read_stream(io::stdin());
        }
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() || metadata.len() == 0 {
            return Self::read_stream(file);
        }
        loaded().insert(stamp(&metadata));
        // Some file systems cannot map.
        if metadata.len() >= map_from()
            && let Ok(mapping) = map(&file, path, metadata.clone())
        {
            return Ok(Self::Mapped(Arc::new(mapping)));
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(metadata.len() as usize)?;
        let is_short =
            (&file).take(metadata.len()).read_to_end(&mut bytes)? < metadata.len() as usize;
        // Some file systems only estimate a file's size.
        if is_short && mapping::differ(&file.metadata()?, &metadata) {
            return Err(io::Error::other(CHANGED));
        }
        Ok(Self::Read(Arc::new(bytes)))
    }

    pub fn has_changed(&self) -> bool {
        matches!(self, Self::Mapped(mapping) if mapping.has_changed())
    }

    fn read_stream(stream: impl Read) -> io::Result<Self> {
        /// Ends the reading of an endless device.
        const MOST: u64 = 1 << 30;
        let mut bytes = Vec::new();
        if stream.take(MOST).read_to_end(&mut bytes)? as u64 == MOST {
            return Err(io::Error::other("a pipe or device must give less than 1 GiB"));
        }
        Ok(Self::Read(Arc::new(bytes)))
    }
}

fn map(file: &File, path: &Path, metadata: Metadata) -> io::Result<Mapping> {
    let mapping = Mapping::new(file, path, metadata)?;
    #[cfg(target_os = "linux")]
    if !mapping.bytes.starts_with(LIBRARY_MAGIC) {
        // One call is quicker than a fault for every few pages. Older kernels refuse it.
        let _ = mapping.bytes.advise(memmap2::Advice::PopulateRead);
    }
    Ok(mapping)
}
