//! A `.spvlib` whose checksums are right.
#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|data: &[u8]| -> Corpus {
    let mut file = data.to_vec();
    spvld_fuzz::seal::seal(&mut file);
    spvld_fuzz::one_file(file, data.starts_with(b"\x89SPVLIB\n"))
});
