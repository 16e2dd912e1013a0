//! A link of several modules, which follow each other in the data.
#![no_main]

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use spvld_fuzz::{cut_at_headers, mutate};

fuzz_target!(|data: &[u8]| spvld_fuzz::modules(data));

// Most changes to bytes break a module's framing, so most changes here are to instructions.
fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let mut files = cut_at_headers(&data[..size]);
    let victim = rng.choice(files.iter_mut()).filter(|_| rng.u8(..8) != 0);
    let Some(file) = victim else { return fuzzer_mutate(data, size, max_size) };
    *file = mutate::module(file, &mut rng);
    let mut changed = files.concat();
    if let Some(options) = changed.get_mut(16..20).filter(|_| rng.u8(..8) == 0) {
        rng.fill(options);
    }
    changed.truncate(max_size);
    data[..changed.len()].copy_from_slice(&changed);
    changed.len()
});
