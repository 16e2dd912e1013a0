//! Links the repository's inputs after small random changes.
//!
//! `SPVLD_SEEDS=1000..900000` tries other seeds than the quick ones.

use std::{
    env, fs,
    ops::Range,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
};

use fastrand::Rng;
use spvld::{Input, Pack};

use crate::{exercise::exercise, mutate, seal::seal};

/// The files of one folder, which are made to be linked together.
type Files = Vec<Vec<u8>>;

#[test]
fn modules() {
    survive(modules_by_folder(), |file, rng| match rng.u8(..8) {
        0 => mutate::bytes(file, rng),
        _ => *file = mutate::module(file, rng),
    });
}

#[test]
fn assembly() {
    let to_text = |file: &Vec<u8>| {
        let words: Vec<u32> = file.as_chunks().0.iter().map(|&w| u32::from_le_bytes(w)).collect();
        spvld::disassemble("seed", &words).unwrap().into_bytes()
    };
    let groups = modules_by_folder().into_iter().map(|files| files.iter().map(to_text).collect());
    survive(groups.collect(), |file, rng| *file = mutate::text(file, rng));
}

#[test]
fn libraries() {
    let pack = |files: Files| {
        let mut pack = Pack::new();
        files.into_iter().try_for_each(|file| pack.add(&Input::new("member", file)?)).ok()?;
        Some(vec![pack.finish().ok()?])
    };
    let packed = modules_by_folder().into_iter().filter_map(pack);
    survive(packed.chain(by_folder("spvlib")).collect(), |file, rng| {
        (0..rng.u8(1..6)).for_each(|_| mutate::bytes(file, rng));
        seal(file);
    });
}

#[test]
fn slang_modules() {
    let alone = by_folder("slang-module").into_iter().flatten().map(|file| vec![file]);
    survive(alone.collect(), |file, rng| (0..rng.u8(1..32)).for_each(|_| mutate::bytes(file, rng)));
}

#[test]
fn dxil() {
    survive(by_folder("dxil"), |file, rng| {
        (0..rng.u8(1..8)).for_each(|_| mutate::bytes(file, rng))
    });
}

/// For each seed, changes one file of one group and exercises the group.
fn survive(groups: Vec<Files>, change: impl Fn(&mut Vec<u8>, &mut Rng)) {
    let (mut panicked, mut refused) = (Vec::new(), 0);
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let mut files = groups[rng.usize(..groups.len())].clone();
        if rng.u8(..8) == 0 {
            files.extend(groups[rng.usize(..groups.len())].clone());
        }
        rng.shuffle(&mut files);
        let victim = rng.usize(..files.len());
        change(&mut files[victim], &mut rng);
        match catch_unwind(AssertUnwindSafe(|| exercise(&files, rng.u32(..)))) {
            Ok(is_linked) => refused += usize::from(!is_linked),
            Err(_) => panicked.push(seed),
        }
    }
    println!("{refused} of {} links were refused", seeds().count());
    assert!(panicked.is_empty(), "these seeds panicked: {panicked:?}");
}

fn seeds() -> Range<u64> {
    let Ok(range) = env::var("SPVLD_SEEDS") else { return 0..1000 };
    let (start, end) = range.split_once("..").expect("SPVLD_SEEDS is START..END");
    start.parse().unwrap()..end.parse().unwrap()
}

/// Binary modules, and assembly made binary.
fn modules_by_folder() -> Vec<Files> {
    let to_module = |file| Some(Input::new("seed", file).ok()?.parts().ok()?.pop()?.bytes);
    let groups = by_folder("spv").into_iter().chain(by_folder("spvasm"));
    let groups = groups.map(|files| files.into_iter().filter_map(to_module).collect::<Files>());
    groups.filter(|files| !files.is_empty()).collect()
}

fn by_folder(extension: &str) -> Vec<Files> {
    let mut folders = vec![Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests")];
    let mut groups = Vec::new();
    while let Some(folder) = folders.pop() {
        let mut paths: Vec<PathBuf> =
            fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
        paths.sort();
        let files =
            paths.iter().filter(|path| path.extension().is_some_and(|own| own == extension));
        groups.push(files.map(|path| fs::read(path).unwrap()).collect::<Files>());
        folders.extend(paths.into_iter().filter(|path| path.is_dir()));
    }
    groups.retain(|files| !files.is_empty());
    assert!(!groups.is_empty(), "there is no .{extension} file to start from");
    groups
}
