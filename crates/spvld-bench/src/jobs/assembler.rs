//! The assembler beside `spirv-as`.

use std::fs;

use anyhow::{Result, ensure};

use super::Job;
use super::links::{LIBCLC, OURS, THEIRS};
use crate::bench::Bench;
use crate::measure::Process;
use crate::table::{Ratio, Row};

const TEXT: &str = "libclc.spvasm";

pub fn jobs() -> Vec<Job> {
    vec![Job { name: "assemble-libclc", run: libclc }]
}

/// spvld's command also links what it has assembled, and keeps all of it.
fn libclc(bench: &Bench) -> Result<Row> {
    bench.run(bench.tool("spirv-dis").args([LIBCLC, "-o", TEXT]))?;
    let flags = ["--create-library", "--allow-partial-linkage", "--no-gc"];
    let [ours, theirs, copy] = bench.measure([
        bench.spvld().args(flags).args([TEXT, "-o", OURS]),
        bench.tool("spirv-as").args([TEXT, "-o", THEIRS]),
        Process::copy(&[TEXT]),
    ])?;
    let words = spvld::assemble(TEXT, &fs::read_to_string(bench.path(TEXT))?, None)?;
    let after_header: Vec<u8> = words[3..].iter().flat_map(|word| word.to_le_bytes()).collect();
    ensure!(fs::read(bench.path(THEIRS))?.ends_with(&after_header), "the assemblers disagree");
    Ok(Row {
        ours: bench.judged(ours, OURS)?,
        peer: ("spirv-as", bench.unjudged(theirs, THEIRS)?),
        ratio: Ratio::Faster,
        copy: Some(copy.time),
        input_bytes: bench.size(&[TEXT])?,
    })
}
