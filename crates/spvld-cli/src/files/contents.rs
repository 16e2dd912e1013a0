//! Brings a file into memory in the quickest way for its size.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use memmap2::Mmap;

use crate::memory;

pub const STDIN: &str = "-";

/// Below this size, reading a file is quicker than mapping it.
fn map_from() -> u64 {
    if memory::has_huge_pages() { 1 << 20 } else { 16 << 10 }
}

/// A link reads little of a file that starts so.
const LIBRARY_MAGIC: &[u8] = b"\x89SPVLIB\n";

/// A file's bytes. It holds no descriptor, and a clone is cheap.
#[derive(Clone)]
pub struct Contents(Arc<dyn AsRef<[u8]> + Send + Sync>);

impl AsRef<[u8]> for Contents {
    #[inline]
    fn as_ref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

impl Contents {
    pub fn load(path: &Path) -> io::Result<Self> {
        if path == Path::new(STDIN) {
            return Self::read_stream(io::stdin());
        }
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() || metadata.len() == 0 {
            return Self::read_stream(file);
        }
        // Some file systems cannot map.
        if metadata.len() >= map_from()
            && let Ok(map) = map(&file)
        {
            return Ok(Self(Arc::new(map)));
        }
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(metadata.len() as usize)?;
        file.take(metadata.len()).read_to_end(&mut bytes)?;
        Ok(Self(Arc::new(bytes)))
    }

    fn read_stream(stream: impl Read) -> io::Result<Self> {
        /// Ends the reading of an endless device.
        const MOST: u64 = 1 << 30;
        let mut bytes = Vec::new();
        if stream.take(MOST).read_to_end(&mut bytes)? as u64 == MOST {
            return Err(io::Error::other("a pipe or device must give less than 1 GiB"));
        }
        Ok(Self(Arc::new(bytes)))
    }
}

#[allow(unsafe_code)]
fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: as for every linker, inputs must not be changed in place while it runs. spvld's own
    // outputs replace a file and leave its old content as it was.
    let map = unsafe { Mmap::map(file) }?;
    #[cfg(target_os = "linux")]
    if !map.starts_with(LIBRARY_MAGIC) {
        // One call is quicker than a fault for every few pages. Older kernels refuse it.
        let _ = map.advise(memmap2::Advice::PopulateRead);
    }
    Ok(map)
}
