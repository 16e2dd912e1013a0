//! The validator, on one binary module. The low bits of the generator's word choose the options.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use spvld_validate::{Environment, Options, Place, validate};

/// A link's check goes on past rules such as these.
const WAIVED: &[&str] = &[
    "decoration-repeated",
    "block-array-stride",
    "constituent-constant",
    "layout-needless",
    "function-pointer",
    "merge-position",
    "merge-block",
    "phi-parent-repeated",
    "vector-of-one",
];

fuzz_target!(|data: &[u8]| {
    let words: Vec<u32> = data.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let choice = words.get(2).copied().unwrap_or(0);
    let name = ["spv1.6", "vulkan1.4", "vulkan1.1", "opencl2.2"][choice as usize % 4];
    let environment = Environment::named(name).unwrap();
    let strict =
        Options { environment, before_hlsl_legalization: choice & 4 != 0, ..Options::default() };
    let vulkan = Environment::named("vulkan1.4").unwrap();
    let lenient = Options {
        waived: WAIVED,
        skip_debug_info: true,
        before_linking: true,
        ..Options::lenient(vulkan)
    };
    for options in [strict, lenient] {
        if let Some(offset) = validate(&words, &options).err().and_then(|error| error.offset()) {
            assert!(offset < words.len());
            Place::of(&words, offset);
        }
    }
});

// Changes that keep the instructions apart get past the first walk.
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    if seed.is_multiple_of(4) {
        return fuzzer_mutate(data, size, max_size);
    }
    let changed =
        spvld_fuzz::mutate::module(&data[..size], &mut fastrand::Rng::with_seed(seed.into()));
    let size = changed.len().min(max_size);
    data[..size].copy_from_slice(&changed[..size]);
    size
});
