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
use spvld::{Input, Options, Pack};

use crate::{
    exercise::{Reached, exercise},
    mutate,
    seal::seal,
};

/// The files of one folder, which are made to be linked together.
type Files = Vec<Vec<u8>>;

const QUICK_SEEDS: u64 = 1000;
/// At least one change in this many is taken, and as many are refused.
const ONE_IN: usize = 25;

#[test]
fn modules() {
    survive(modules_by_folder(), Reached::Output, |file, rng| match rng.u8(..8) {
        0 => mutate::bytes(file, rng),
        _ => *file = mutate::module(file, rng),
    });
}

#[test]
fn pipelines() {
    let mut options = Options::default();
    options.pipeline = true;
    let is_pipeline = |files: &Files| {
        let open = |file: &Vec<u8>| Input::new("stage", file.clone()).unwrap();
        let stages = spvld::split(&Vec::from_iter(files.iter().map(open)), &options);
        stages.is_ok_and(|stages| stages.len() > 1)
    };
    let groups = modules_by_folder().into_iter().filter(is_pipeline).collect();
    survive(groups, Reached::Output, |file, rng| *file = mutate::module(file, rng));
}

#[test]
fn assembly() {
    let to_text = |file: &Vec<u8>| {
        let words: Vec<u32> = file.as_chunks().0.iter().map(|&w| u32::from_le_bytes(w)).collect();
        spvld::disassemble("seed", &words).ok().map(String::into_bytes)
    };
    // A few compilers' modules depart from the grammar, and so have no text.
    let groups =
        modules_by_folder().into_iter().filter_map(|files| files.iter().map(to_text).collect());
    survive(groups.collect(), Reached::Output, |file, rng| *file = mutate::text(file, rng));
}

#[test]
fn libraries() {
    let pack = |files: Files| {
        let mut pack = Pack::new();
        files.into_iter().try_for_each(|file| pack.add(&Input::new("member", file)?)).ok()?;
        Some(vec![pack.finish().ok()?])
    };
    let packed = modules_by_folder().into_iter().filter_map(pack);
    survive(packed.chain(by_folder("spvlib")).collect(), Reached::Output, |file, rng| {
        (0..rng.u8(1..6)).for_each(|_| mutate::bytes(file, rng));
        seal(file);
    });
}

/// Such as a symbol that replaces itself, or an operand that is no longer marked as an id.
#[test]
fn each_flipped_bit_of_a_small_library() {
    let text = "OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450
        OpDecorate %f LinkageAttributes \"f\" Export  %void = OpTypeVoid  %uint = OpTypeInt 32 0
        %out = OpTypePointer Function %uint  %set = OpTypeFunction %void %uint %uint %uint %out
        %f = OpFunction %void None %set  %unused = OpFunctionParameter %uint
        %a = OpFunctionParameter %uint  %b = OpFunctionParameter %uint  %to = OpFunctionParameter %out
        %start = OpLabel  %dead = OpIMul %uint %a %b  %copy = OpCopyObject %uint %a
        %late = OpCopyObject %out %to  %sum = OpIAdd %uint %copy %b  OpStore %late %sum
        OpReturn  OpFunctionEnd";
    let (mut pack, mut options) = (Pack::new(), Options::default());
    pack.add(&Input::new("f", text).unwrap()).unwrap();
    (options.create_library, options.optimise) = (true, true);
    let intact = pack.finish().unwrap();
    let refusal = |(at, bit): (usize, u8)| {
        let mut file = intact.clone();
        file[at] ^= 1 << bit;
        seal(&mut file);
        spvld::link(&[Input::new("f", file).ok()?], &options).err().map(|error| error.to_string())
    };
    let bits = (0..intact.len()).flat_map(|at| (0..8).map(move |bit| (at, bit)));
    let refusals: Vec<String> = bits.filter_map(refusal).collect();
    for cause in ["own replacement", "not marked"] {
        assert!(refusals.iter().any(|text| text.contains(cause)), "{cause}");
    }
}

#[test]
fn slang_modules() {
    let alone = by_folder("slang-module").into_iter().flatten().map(|file| vec![file]);
    survive(alone.collect(), Reached::Output, |file, rng| {
        (0..rng.u8(1..32)).for_each(|_| mutate::bytes(file, rng))
    });
}

#[test]
fn dxil() {
    // Only DXC links these.
    survive(by_folder("dxil"), Reached::Description, |file, rng| {
        (0..rng.u8(1..8)).for_each(|_| mutate::bytes(file, rng))
    });
}

/// For each seed, changes one file of one group and exercises the group.
///
/// The absence of panics means little if the changed files are all turned away at the door, or if
/// no change matters. So some must get as far as `goal`, and some must not that would unchanged.
fn survive(groups: Vec<Files>, goal: Reached, change: impl Fn(&mut Vec<u8>, &mut Rng)) {
    let (mut panicked, mut arrived, mut stopped) = (Vec::new(), 0, 0);
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let mut intact = groups[rng.usize(..groups.len())].clone();
        if rng.u8(..8) == 0 {
            intact.extend(groups[rng.usize(..groups.len())].clone());
        }
        rng.shuffle(&mut intact);
        let mut files = intact.clone();
        change(&mut files[rng.usize(..intact.len())], &mut rng);
        let choice = rng.u32(..);
        let arrives = |files: &Files| exercise(files, choice) >= goal;
        let outcome = catch_unwind(AssertUnwindSafe(|| match arrives(&files) {
            true => arrived += usize::from(files != intact),
            false => stopped += usize::from(arrives(&intact)),
        }));
        panicked.extend(outcome.is_err().then_some(seed));
    }
    assert!(panicked.is_empty(), "these seeds panicked: {panicked:?}");
    let tried = seeds().count();
    let summary =
        format!("of {tried} changes, {arrived} reached {goal:?} and {stopped} kept from it");
    println!("{summary}");
    // A few seeds, as when one is run again, say nothing about shares.
    let least = if tried < QUICK_SEEDS as usize { 0 } else { tried / ONE_IN };
    assert!(arrived >= least && stopped >= least, "{summary}; {least} of each are needed");
}

fn seeds() -> Range<u64> {
    let Ok(range) = env::var("SPVLD_SEEDS") else { return 0..QUICK_SEEDS };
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
