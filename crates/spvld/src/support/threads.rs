//! When a link uses threads. It starts them only if the caller allows them.

pub(crate) use spvld_threads::{map, stream};

/// How many of the `allowed` threads to use on a graph of so many words.
pub(crate) fn worthwhile(allowed: usize, words: usize) -> usize {
    const FROM_WORDS: usize = 1 << 19;
    if words < FROM_WORDS { 1 } else { allowed.max(1) }
}
