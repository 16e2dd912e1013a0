//! The builder beside `rspirv`'s, in this process, from the first call to the module's words.

mod program;

use anyhow::Result;

use self::program::Program;
use super::Job;
use crate::bench::Bench;
use crate::measure::{Measurement, median_times};
use crate::table::{Ratio, Row, Side};

const MILLION: Program = Program { instructions: 1_000_000, asks_for_types: true };

pub fn jobs() -> Vec<Job> {
    vec![
        Job { name: "build-a-million-instructions", run: |bench| beside_rspirv(bench, MILLION) },
        Job {
            name: "build-with-a-table-of-types",
            run: |bench| beside_rspirv(bench, Program { asks_for_types: false, ..MILLION }),
        },
        Job { name: "build-four-times-as-many", run: growth },
    ]
}

fn beside_rspirv(bench: &Bench, program: Program) -> Result<Row> {
    let [ours, peer] = sides(bench, [&|| program.with_spvld(), &|| program.with_rspirv()])?;
    Ok(Row { ours, peer: ("rspirv", peer), ratio: Ratio::Faster, copy: None, input_bytes: 0 })
}

fn growth(bench: &Bench) -> Result<Row> {
    let quarter = Program { instructions: MILLION.instructions / 4, ..MILLION };
    let [ours, peer] = sides(bench, [&|| MILLION.with_spvld(), &|| quarter.with_spvld()])?;
    Ok(Row { ours, peer: ("a quarter", peer), ratio: Ratio::AsLong, copy: None, input_bytes: 0 })
}

fn sides(bench: &Bench, builds: [&dyn Fn() -> Result<Vec<u32>>; 2]) -> Result<[Side; 2]> {
    let times = median_times(builds, |build| build().map(drop))?;
    let side = |at: usize| {
        let bytes: Vec<u8> = builds[at]()?.into_iter().flat_map(u32::to_le_bytes).collect();
        bench.write("built.spv", bytes)?;
        bench.judged(Measurement { time: times[at], peak_memory: None }, "built.spv")
    };
    Ok([side(0)?, side(1)?])
}
