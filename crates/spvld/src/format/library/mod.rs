//! The `.spvlib` format: modules already split into atoms, with a symbol index, and precompiled
//! blobs. `doc/spvlib-format.md` describes it; the constants here follow that page.

mod read;
mod records;
mod refresh;
mod write;

pub(crate) use read::{CodeSet, Library, StoredModule};
pub(crate) use records::Size;
pub(crate) use write::{Blob, Contents, Packed};

/// `\x89SPVLIB\n`
pub(crate) const MAGIC: [u8; 8] = *b"\x89SPVLIB\n";
/// The target of the code set that is the whole program, linked and optimised.
pub(crate) const PREPARED: &str = "prepared";
const FORMAT_VERSION: u32 = 1;

/// The kinds of section that the root record lists.
const SECTION_CODE: u32 = 1;
const SECTION_DXIL: u32 = 2;
const SECTION_DECODER: u32 = 3;

/// Among a module's flags: a link takes it only when it needs it.
const MEMBER: u32 = 1 << 3;

/// In an atom's record, the linkage of one that is no symbol.
const NO_LINKAGE: u32 = 0xFF;

/// The bucket of the symbol index that holds `name`.
fn bucket_of(name: &[u32], buckets: u32) -> u32 {
    (records::hash(name, 0) % u64::from(buckets.max(1))) as u32
}
