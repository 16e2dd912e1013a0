//! The validator beside `spirv-val`, and what it adds to a link. These times are CPU times.

use std::fmt::Write;

use anyhow::Result;

use super::Job;
use super::links::{self, LIBCLC, Link, OURS, THEIRS};
use crate::bench::Bench;
use crate::measure::{Measurement, Process};
use crate::optimising::cpu_times;
use crate::table::{Ratio, Row, Side};

/// spvld runs so often in each round, since one run is too short for the clock.
const REPEATS: u32 = 10;

pub fn jobs() -> Vec<Job> {
    vec![
        Job { name: "validate-libclc", run: |bench| beside_spirv_val(bench, LIBCLC) },
        Job { name: "validate-100-modules", run: hundred_modules },
        Job { name: "validate-80000-ifs", run: many_ifs },
        Job {
            name: "validate-in-two-small-modules",
            run: |bench| cost(bench, &links::two_small_modules()),
        },
        Job {
            name: "validate-in-libclc-kernel",
            run: |bench| cost(bench, &links::libclc_kernel()),
        },
        Job { name: "validate-in-libclc-whole", run: |bench| cost(bench, &links::whole_libclc()) },
        Job {
            name: "validate-in-100-modules",
            run: |bench| cost(bench, &links::program(bench, 100)?),
        },
        Job {
            name: "validate-in-1000-modules",
            run: |bench| cost(bench, &links::program(bench, 1000)?),
        },
    ]
}

/// Each side is a process, and how often it runs in a round.
fn row(
    bench: &Bench,
    sides: [(Process, u32); 2],
    peer: &'static str,
    ratio: Ratio,
    input_bytes: u64,
) -> Result<Row> {
    let run = |at: usize| (0..sides[at].1).try_for_each(|_| bench.run_quietly(&sides[at].0));
    let times = cpu_times([&|| run(0), &|| run(1)])?;
    let side = |at: usize| -> Result<Side> {
        let (time, peak_memory) = (times[at] / sides[at].1, Some(bench.peak_memory(&sides[at].0)?));
        Ok(Side { measurement: Measurement { time, peak_memory }, output_bytes: 0 })
    };
    Ok(Row { ours: side(0)?, peer: (peer, side(1)?), ratio, copy: None, input_bytes })
}

fn validate(bench: &Bench, module: &str) -> (Process, u32) {
    (bench.spvld().args(["validate", module]), REPEATS)
}

fn beside_spirv_val(bench: &Bench, module: &str) -> Result<Row> {
    let sides = [validate(bench, module), (bench.tool("spirv-val").args([module]), 1)];
    row(bench, sides, "spirv-val", Ratio::Faster, bench.size(&[module])?)
}

fn hundred_modules(bench: &Bench) -> Result<Row> {
    bench.run(links::program(bench, 100)?.by(bench.spvld(), OURS))?;
    beside_spirv_val(bench, OURS)
}

/// spirv-val would take many minutes, so this is held against a tenth of the function.
fn many_ifs(bench: &Bench) -> Result<Row> {
    for (name, count) in [(OURS, 80_000), (THEIRS, 8_000)] {
        let words = spvld::assemble(name, &function_of_ifs(count), None)?;
        bench.write(name, words.into_iter().flat_map(u32::to_le_bytes).collect::<Vec<u8>>())?;
    }
    let sides = [validate(bench, OURS), validate(bench, THEIRS)];
    row(bench, sides, "8,000 ifs", Ratio::AsLong, bench.size(&[OURS])?)
}

fn function_of_ifs(count: u32) -> String {
    let mut text = String::from(
        "OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint GLCompute %main \"main\"
        OpExecutionMode %main LocalSize 1 1 1  %void = OpTypeVoid  %action = OpTypeFunction %void
        %bool = OpTypeBool  %uint = OpTypeInt 32 0  %x0 = OpConstant %uint 1
        %main = OpFunction %void None %action  %join0 = OpLabel\n",
    );
    for (last, n) in (0..count).zip(1..) {
        _ = writeln!(
            text,
            "%is{n} = OpULessThan %bool %x{last} %x0  OpSelectionMerge %join{n} None
            OpBranchConditional %is{n} %then{n} %join{n}
            %then{n} = OpLabel  %sum{n} = OpIAdd %uint %x{last} %x0  OpBranch %join{n}
            %join{n} = OpLabel  %x{n} = OpPhi %uint %x{last} %join{last} %sum{n} %then{n}"
        );
    }
    text + "OpReturn  OpFunctionEnd"
}

fn cost(bench: &Bench, link: &Link) -> Result<Row> {
    let unchecked = link.by(bench.spvld().args(["--skip-validation"]), THEIRS);
    let sides = [(link.by(bench.spvld(), OURS), REPEATS), (unchecked, REPEATS)];
    row(bench, sides, "--skip-validation", Ratio::AsLong, bench.size(&link.inputs)?)
}
