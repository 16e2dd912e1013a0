//! The assembler beside `spirv-as`.

use std::fs;

use anyhow::{Result, ensure};

use super::Job;
use super::links::LIBCLC;
use crate::bench::Bench;
use crate::table::{Goal, Row, Side};

const TEXT: &str = "libclc.spvasm";

pub fn jobs() -> Vec<Job> {
    vec![Job { name: "assemble-libclc", run: libclc }]
}

/// spvld's command also links what it has assembled, and keeps all of it.
fn libclc(bench: &Bench) -> Result<Row> {
    bench.run(bench.tool("spirv-dis").args([LIBCLC, "-o", TEXT]))?;
    let flags = ["--create-library", "--allow-partial-linkage", "--no-gc"];
    let ours = bench.measure(bench.spvld().args(flags).args([TEXT, "-o", "ours.spv"]))?;
    let theirs = bench.measure(bench.tool("spirv-as").args([TEXT, "-o", "theirs.spv"]))?;
    let words = spvld::assemble(TEXT, &fs::read_to_string(bench.path(TEXT))?, None)?;
    let after_header: Vec<u8> = words[3..].iter().flat_map(|word| word.to_le_bytes()).collect();
    ensure!(
        fs::read(bench.path("theirs.spv"))?.ends_with(&after_header),
        "the assemblers disagree"
    );
    Ok(Row {
        ours: Side { measurement: ours, output_bytes: bench.validate("ours.spv")? },
        peer: (
            "spirv-as",
            Side { measurement: theirs, output_bytes: bench.size(&["theirs.spv"])? },
        ),
        goal: Goal::Faster(5.0),
        copy: Some(bench.measure_copy(&[TEXT])?.time),
        input_bytes: bench.size(&[TEXT])?,
    })
}
