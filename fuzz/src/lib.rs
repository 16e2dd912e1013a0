//! What the fuzz targets share, with each other and with the seeded mutation test.

#[path = "../../crates/spvld/tests/robustness/exercise.rs"]
mod exercise;
#[path = "../../crates/spvld/tests/robustness/mutate.rs"]
pub mod mutate;
#[path = "../../crates/spvld/tests/robustness/seal.rs"]
pub mod seal;

use libfuzzer_sys::Corpus;

/// SPIR-V's magic number, little-endian.
pub const MAGIC: &[u8; 4] = b"\x03\x02\x23\x07";

/// Exercises one file, if it is of the target's format. Its hash chooses the options, so that a
/// corpus holds plain files.
pub fn one_file(file: Vec<u8>, is_own_format: bool) -> Corpus {
    if !is_own_format {
        return Corpus::Reject;
    }
    // A file alone links only as a library with imports.
    let choice = xxhash_rust::xxh3::xxh3_64(&file) as u32 | 0b11;
    exercise::exercise(&[file], choice);
    Corpus::Keep
}

/// Exercises modules that follow each other. The reserved word of the first's header chooses the
/// options.
pub fn modules(data: &[u8]) {
    let choice = data.as_chunks().0.get(4).map_or(0, |&word| u32::from_le_bytes(word));
    exercise::exercise(&cut_at_headers(data), choice);
}

/// Cuts before each magic number.
pub fn cut_at_headers(data: &[u8]) -> Vec<Vec<u8>> {
    let modules = data.as_chunks().0.chunk_by(|_, next| next != MAGIC);
    modules.map(|words| words.as_flattened().to_vec()).collect()
}
