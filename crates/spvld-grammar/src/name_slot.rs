//! The hash of the table of names. The build script, which fills the table, shares this file.

/// The size of the table. Under half of it is used, so that searches are short.
pub const SLOTS: usize = 1 << 13;

/// Where the search starts for `name` in the list whose first item has the index `list`.
#[inline]
pub fn first_slot(list: usize, name: &str) -> usize {
    let mix =
        |hash: u64, word: u64| (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let (whole, rest) = name.as_bytes().as_chunks::<8>();
    let hash = whole.iter().fold(list as u64, |hash, &chunk| mix(hash, u64::from_le_bytes(chunk)));
    let last = rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
    (mix(hash, last) >> (u64::BITS - SLOTS.ilog2())) as usize
}
