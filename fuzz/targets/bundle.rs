//! A bundle. Most changes are made behind zstd and the checksums, which would stop nearly all.
#![no_main]

#[path = "../../crates/spvld-bundle-writer/tests/bundles/parts.rs"]
mod parts;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

/// How far one change may lengthen a part.
const GROWTH: usize = 64;

fuzz_target!(|data: &[u8]| {
    parts::exercise(data);
});

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let Some(mut parts) = parts::Parts::of(&data[..size]).filter(|_| rng.u8(..16) > 0) else {
        return fuzzer_mutate(data, size, room);
    };
    let bytes = parts.pick(rng.usize(..));
    let length = bytes.len();
    // A block states the lengths of its parts, so a change that keeps its length gets further.
    let longest = if rng.bool() { length.max(1) } else { length + GROWTH };
    bytes.resize(longest, 0);
    let changed = fuzzer_mutate(bytes, length, longest);
    bytes.truncate(if longest == length { length } else { changed });
    let sealed = parts.seal();
    let kept = sealed.len().min(room);
    data[..kept].copy_from_slice(&sealed[..kept]);
    kept
});
