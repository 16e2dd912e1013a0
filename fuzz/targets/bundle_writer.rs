//! Modules that follow each other, which must come back from a bundle.
#![no_main]

use libfuzzer_sys::fuzz_target;
use spvld_bundle_writer::{Writer, is_module};

fuzz_target!(|data: &[u8]| {
    let modules = spvld_fuzz::cut_at_headers(data).into_iter().filter(|bytes| is_module(bytes));
    let mut writer = Writer::new();
    for (at, module) in modules.enumerate() {
        writer.add(at.to_string(), module).unwrap();
    }
    // It reads every module back, and fails if one differs.
    writer.finish(1).unwrap();
});
