//! `-O` leaves decorations with their values, where a mistake changes no result on lavapipe.

use crate::support::listing::Listing;
use crate::support::{Run, Scratch, Test, linker, repository, spirv};

pub fn tests() -> Vec<Test> {
    tests![
        a_non_uniform_pointer_keeps_its_mark: SpirvTools,
        precise_sums_keep_no_contraction: SpirvTools,
        relaxed_precision_does_not_spread: SpirvTools,
        each_volatile_load_stays: SpirvTools,
    ]
}

/// The disassembly of one of the inputs in `tests/cases/optimise`, after `-O`.
fn optimised(input: &str) -> String {
    let (scratch, input) = (Scratch::new(), repository("tests/cases/optimise").join(input));
    let output = scratch.path("optimised.spv");
    linker().arg("-O").arg(input).arg("-o").arg(&output).run().ok();
    spirv::disassemble(&output)
}

/// The result ids of the instructions with one of these words, of which there must be some.
fn results<'a>(listing: &Listing<'a>, words: &[&str]) -> Vec<&'a str> {
    let lines = listing.lines.iter().filter(|line| line.iter().any(|word| words.contains(word)));
    let ids: Vec<_> = lines.map(|line| line[0]).collect();
    assert!(!ids.is_empty(), "there is none of {words:?}");
    ids
}

fn a_non_uniform_pointer_keeps_its_mark() {
    let text = optimised("non-uniform-through-call/main.spvasm");
    let listing = Listing::new(&text);
    let stores = listing.lines.iter().filter(|line| line[0] == "OpStore");
    let marks: Vec<_> = stores.map(|store| listing.has((store[1], None), "NonUniform")).collect();
    assert_eq!(marks, [true], "{text}");
}

fn precise_sums_keep_no_contraction() {
    let text = optimised("no-contraction-inlined/main.spv");
    let listing = Listing::new(&text);
    for id in results(&listing, &["OpFAdd", "OpFSub"]) {
        assert!(listing.has((id, None), "NoContraction"), "{id} in\n{text}");
    }
}

fn relaxed_precision_does_not_spread() {
    let text = optimised("relaxed-precision-stays-put/main.spv");
    let listing = Listing::new(&text);
    for id in results(&listing, &["OpFMul", "OpFDiv", "FindSMsb"]) {
        assert!(!listing.has((id, None), "RelaxedPrecision"), "{id} in\n{text}");
    }
}

fn each_volatile_load_stays() {
    let text = optimised("volatile-and-aliased-loads/main.spv");
    let listing = Listing::new(&text);
    // The block's other member is an array, and so takes a second index.
    let loads_flag = |load: &&str| {
        matches!(listing.definition(listing.definition(load)[2]), ["OpAccessChain", _, _, _])
    };
    assert_eq!(results(&listing, &["OpLoad"]).into_iter().filter(loads_flag).count(), 2, "{text}");
}
