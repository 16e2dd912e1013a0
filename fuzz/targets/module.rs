//! One binary module, in either byte order.
#![no_main]

use libfuzzer_sys::{Corpus, fuzz_target};

fuzz_target!(|data: &[u8]| -> Corpus {
    let is_module = matches!(data, [3, 2, 0x23, 7, ..] | [7, 0x23, 2, 3, ..]);
    spvld_fuzz::one_file(data.to_vec(), is_module)
});
