//! What a bundle promises for sound bytes.

use std::thread;

use spvld_bundle_writer::{Bundle, Error, Writer};

use crate::modules::{arbitrary, crowded, variant};
use crate::parts::Parts;
use crate::{bundle_of, round_trip};

#[test]
fn arbitrary_modules_come_back() {
    let modules: Vec<_> = (0..2000).map(arbitrary).collect();
    round_trip(&modules);
    modules[..100].chunks(1).for_each(|alone| _ = round_trip(alone));
    round_trip(&[]);
}

#[test]
fn a_crowded_module_comes_back() {
    round_trip(&[crowded(), variant(0, 0, 50)]);
}

#[test]
fn neither_order_nor_threads_change_the_bytes() {
    let modules: Vec<_> = (0..120).map(|at| variant(at % 9, at as u32 % 50, 1500)).collect();
    let expected = bundle_of(&modules);
    assert!(Parts::of(&expected).unwrap().blocks.len() > 1);
    for threads in [1, 5] {
        let mut shuffled: Vec<_> = modules.iter().enumerate().collect();
        fastrand::Rng::with_seed(threads as u64).shuffle(&mut shuffled);
        let mut writer = Writer::new();
        for (at, module) in shuffled {
            writer.add(format!("{at:05}.spv"), module.clone()).unwrap();
        }
        assert!(writer.finish(threads).unwrap() == expected);
    }
}

#[test]
fn equal_modules_are_stored_once() {
    let modules = [0, 1, 0].map(|family| variant(family, 0, 2000));
    let file = bundle_of(&modules);
    let contents: Vec<_> =
        Bundle::open(&file).unwrap().modules().map(|one| one.content()).collect();
    assert!(contents[0] == contents[2] && contents[0] != contents[1]);
    assert!(file.len() < round_trip(&modules[..2]) + 16);
}

/// In the order of their names, no two of a family would share a block.
#[test]
fn similar_modules_are_found_by_content() {
    const FAMILIES: u64 = 40;
    let of_variant = |at| (0..FAMILIES).map(move |family| variant(family, at, 2500));
    let one_of_each = round_trip(&of_variant(0).collect::<Vec<_>>());
    let five_of_each = round_trip(&(0..5).flat_map(of_variant).collect::<Vec<_>>());
    assert!(five_of_each < one_of_each * 3 / 2, "{five_of_each} beside {one_of_each}");
}

#[test]
fn threads_share_a_bundle() {
    let modules: Vec<_> = (0..100).map(|family| variant(family, 0, 2000)).collect();
    let bundle = Bundle::open(bundle_of(&modules)).unwrap();
    let read_all = || {
        for (stored, module) in bundle.modules().zip(&modules) {
            assert!(stored.to_vec().unwrap() == *module);
        }
    };
    thread::scope(|scope| (0..4).for_each(|_| _ = scope.spawn(read_all)));
}

#[test]
fn a_buffer_may_be_larger_or_unaligned_but_not_smaller() {
    let module = variant(0, 0, 10);
    let bundle = Bundle::open(bundle_of(std::slice::from_ref(&module))).unwrap();
    let (stored, mut buffer) = (bundle.find("00000.spv").unwrap(), vec![7; module.len() + 2]);
    assert_eq!(stored.decode_into(&mut buffer[3..]), Err(spvld_bundle::Error::BufferTooSmall));
    stored.decode_into(&mut buffer[1..]).unwrap();
    assert_eq!(buffer, [&[7], &*module, &[7]].concat());
    assert!(bundle.find("00000").is_none() && bundle.get(1).is_none());
}

#[test]
fn names_are_distinct_relative_paths() {
    let (mut writer, module) = (Writer::new(), variant(0, 0, 1));
    for name in ["", "/a", "a/", "a//b", "../a", "a/..", "./a", "C:a", "a\\b", "a\nb", "a\0b"] {
        assert!(matches!(writer.add(name, module.clone()), Err(Error::BadName { .. })), "{name:?}");
    }
    let names = ["..a/.b", "a b/é.spv", "fog:on"];
    names.iter().for_each(|&name| writer.add(name, module.clone()).unwrap());
    for name in ["a b", "fog:on/a"] {
        assert!(matches!(writer.add(name, module.clone()), Err(Error::BadName { .. })), "{name:?}");
    }
    assert_eq!(writer.add("fog:on", module), Err(Error::NameTaken { name: "fog:on".into() }));
    assert_eq!(writer.add("b", b"#version 450".into()), Err(Error::NotSpirv { name: "b".into() }));
    let bundle = Bundle::open(writer.finish(1).unwrap()).unwrap();
    assert!(bundle.modules().map(|module| module.name()).eq(names));
}
