//! SPIR-V assembly.
#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|data: &[u8]| -> Corpus {
    spvld_fuzz::one_file(data.to_vec(), data.windows(2).any(|pair| pair == b"Op"))
});
