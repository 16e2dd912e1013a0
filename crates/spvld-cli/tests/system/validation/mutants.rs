//! The validator and `spirv-val` agree on copies of the cases' modules that have one mistake each.
//!
//! `SPVLD_FIRST_SEED` tries other mistakes.

use std::{env, fs};

use fastrand::Rng;
use spvld_grammar::{HEADER_WORDS, Inst, Instructions, Op, first_word};
use walkdir::WalkDir;

use crate::support::{Scratch, Test, Tool, repository, spirv};

const MUTANTS: usize = 600;
const MOST_WORDS: usize = 2000;

pub fn tests() -> Vec<Test> {
    let seed = env::var("SPVLD_FIRST_SEED").map_or(1, |text| text.parse().unwrap());
    let test = |(folder, environment): (&'static str, &'static str)| {
        let name = format!("validation::mutants::{folder}");
        Test::new(name, &[Tool::SpirvTools], move || compare(folder, environment, seed))
    };
    [("optimise", "vulkan1.3"), ("vulkan", "spv1.6"), ("opencl", "spv1.6")].map(test).into()
}

fn compare(folder: &str, environment: &str, seed: u64) {
    let (scratch, rng) = (Scratch::new(), &mut Rng::with_seed(seed));
    let mut options = spvld::Options::default();
    options.target_env = Some(environment.parse().unwrap());
    let verdicts = |words: &[u32]| {
        let file = scratch.write(
            "module.spv",
            words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>(),
        );
        (spvld::validate_words("module", words, &options), spirv::is_valid(&file, environment))
    };
    let mut originals = modules_in(folder);
    originals.retain(|words| {
        let (ours, is_valid) = verdicts(words);
        assert_eq!(ours.is_ok(), is_valid, "{ours:?}");
        is_valid
    });
    let (mut invalid, mut missed) = (0, Vec::new());
    for _ in 0..MUTANTS {
        let (mutant, mistake) = mutate(&originals[rng.usize(..originals.len())], rng);
        let (ours, is_valid) = verdicts(&mutant);
        assert!(ours.is_ok() || !is_valid, "spirv-val accepts {mistake}, but:\n{ours:?}");
        invalid += usize::from(!is_valid);
        missed.extend((ours.is_ok() && !is_valid).then_some(mistake));
    }
    assert!(invalid > MUTANTS / 2 && invalid < MUTANTS, "{invalid} mutants are invalid");
    assert!(missed.len() * 200 <= invalid, "of {invalid} invalid mutants, these pass: {missed:#?}");
}

fn modules_in(folder: &str) -> Vec<Vec<u32>> {
    let files = WalkDir::new(repository("tests/cases").join(folder)).sort_by_file_name();
    let modules = files.into_iter().filter_map(|entry| {
        let path = entry.unwrap().into_path();
        match path.extension()?.to_str()? {
            "spv" => Some(spirv::words(&path)),
            "spvasm" => spvld::assemble(
                "case",
                &fs::read_to_string(path).unwrap(),
                Some("spv1.5".parse().unwrap()),
            )
            .ok(),
            _ => None,
        }
    });
    modules.filter(|words| words.len() < MOST_WORDS && words[0] == spvld_grammar::MAGIC).collect()
}

/// A copy with one instruction lost, repeated, moved or changed, and what was done to it.
fn mutate(original: &[u32], rng: &mut Rng) -> (Vec<u32>, String) {
    let all: Vec<Inst<'_>> = Instructions::of_module(original).collect();
    let has_text = |op| {
        matches!(
            op,
            Op::Name
                | Op::MemberName
                | Op::String
                | Op::Source
                | Op::SourceExtension
                | Op::Extension
                | Op::ExtInstImport
        )
    };
    // Picking the opcode first gives a rare instruction the chance of a load.
    let mut ops: Vec<Op> = all.iter().map(|inst| inst.op()).filter(|&op| !has_text(op)).collect();
    ops.sort();
    ops.dedup();
    let op = rng.choice(ops).unwrap();
    let at =
        rng.choice((0..all.len()).filter(|&at| all[at].op() == op).collect::<Vec<_>>()).unwrap();
    let mut list: Vec<Vec<u32>> = all.iter().map(|inst| inst.words.to_vec()).collect();
    let (length, other) = (list[at].len(), all[rng.usize(..all.len())]);
    match rng.u8(..10) {
        0 => drop(list.remove(at)),
        1 => list.insert(at, list[at].clone()),
        2 => {
            let moved = list.remove(at);
            list.insert((at + rng.usize(..16)).saturating_sub(8).min(list.len()), moved);
        }
        3 => {
            let alike =
                all.iter().filter(|inst| inst.words.len() == length && !has_text(inst.op()));
            list[at][0] = first_word(rng.choice(alike.collect::<Vec<_>>()).unwrap().op(), length);
        }
        _ if length == 1 => drop(list.remove(at)),
        4 | 5 => list[at][rng.usize(1..length)] = rng.u32(..13),
        _ => list[at][rng.usize(1..length)] = other.result().map_or(1, |id| id.0),
    }
    let mistake = format!("{op} {:?}, where there is now {:?}", all[at].words, list.get(at));
    ([&original[..HEADER_WORDS], &list.concat()].concat(), mistake)
}
