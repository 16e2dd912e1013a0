//! The validator, on one binary module. The low bits of the generator's word choose the options.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use spvld::{Options, TargetEnv};

fuzz_target!(|data: &[u8]| {
    let words: Vec<u32> = data.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect();
    let (choice, mut options) = (words.get(2).copied().unwrap_or(0), Options::default());
    let environments = ["spv1.6", "vulkan1.4", "vulkan1.0", "opencl2.2"];
    options.target_env = environments[choice as usize % 4].parse::<TargetEnv>().ok();
    options.before_hlsl_legalization = choice & 4 != 0;
    options.scalar_block_layout = choice & 8 != 0;
    if let Err(error) = spvld::validate_words("module", &words, &options) {
        assert!(error.diagnostics()[0].rule().is_some());
    }
    // A link's check goes on past the rules that it waives.
    let environment = spvld_validate::Environment::named("vulkan1.4").unwrap();
    let waived = &[
        "decoration-repeated",
        "block-array-stride",
        "constituent-constant",
        "layout-needless",
    ];
    let lenient = spvld_validate::Options {
        waived,
        skip_debug_info: true,
        ..spvld_validate::Options::lenient(environment)
    };
    let _ = spvld_validate::validate(&words, &lenient);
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
