//! Writes bundles and reads them back.

mod damage;
mod modules;
mod parts;
mod round_trips;

use spvld_bundle_writer::{Bundle, Writer};

/// The modules are named by their positions.
fn bundle_of(modules: &[Vec<u8>]) -> Vec<u8> {
    let mut writer = Writer::new();
    for (at, module) in modules.iter().enumerate() {
        writer.add(format!("{at:05}.spv"), module.clone()).unwrap();
    }
    writer.finish(2).unwrap()
}

/// Asserts that the modules come back, and gives the bundle's size.
#[track_caller]
fn round_trip(modules: &[Vec<u8>]) -> usize {
    let file = bundle_of(modules);
    let bundle = Bundle::open(&file).unwrap();
    assert_eq!(bundle.modules().len(), modules.len());
    for (stored, module) in bundle.modules().zip(modules) {
        assert!(stored.to_vec().unwrap() == *module, "{} differs", stored.name());
    }
    file.len()
}
