//! Real SYCL kernel images, from the folder that `--sycl` names. `spirv-link` cannot load most.

use anyhow::{Result, ensure};

use super::Job;
use super::links::{Link, OURS};
use crate::bench::{Bench, modules_in};
use crate::measure::Process;
use crate::table::{Ratio, Row, Side};

/// Where the jobs find that folder.
pub const FOLDER: &str = "sycl";

pub fn jobs() -> Vec<Job> {
    vec![Job { name: "sycl-link", run: link }, Job { name: "sycl-split", run: split }]
}

fn images(bench: &Bench) -> Result<Link> {
    let inputs = modules_in(&bench.path(FOLDER))?;
    let inputs = inputs.iter().map(|path| path.strip_prefix(bench.path("")));
    let inputs = inputs.map(|path| Ok(path?.display().to_string())).collect::<Result<Vec<_>>>()?;
    ensure!(!inputs.is_empty(), "the folder of --sycl has no .spv file");
    Ok(Link { inputs, flags: &["--allow-partial-linkage", "--allow-multiple-definition"] })
}

/// `spirv-val` refuses some of the images themselves, so spvld only reads its output back.
fn link(bench: &Bench) -> Result<Row> {
    let link = images(bench)?;
    bench.run(link.by(bench.spvld(), OURS).args(["--verify-ids"]))?;
    let [ours, copy] =
        bench.measure([link.by(bench.spvld(), OURS), Process::copy(&link.inputs)])?;
    let input_bytes = bench.size(&link.inputs)?;
    Ok(Row {
        ours: bench.unjudged(ours, OURS)?,
        peer: ("a copy", Side { measurement: copy, output_bytes: input_bytes }),
        ratio: Ratio::AsLong,
        copy: Some(copy.time),
        input_bytes,
    })
}

/// Any split must link, and make as many files.
fn split(bench: &Bench) -> Result<Row> {
    let link = images(bench)?.by(bench.spvld(), OURS);
    let split = bench.spvld().args([OURS, "--allow-partial-linkage", "--split", "parts"]);
    bench.run(link.clone())?;
    bench.run(split.clone().args(["--verify-ids"]))?;
    let copy = Process::new("cp").args(["-RT", "parts", "copied"]);
    let [ours, link, copy] = bench.measure([split, link, copy])?;
    let parts = modules_in(&bench.path("parts"))?;
    let output_bytes = parts.iter().map(|part| Ok(part.metadata()?.len())).sum::<Result<_>>()?;
    Ok(Row {
        ours: Side { measurement: ours, output_bytes },
        peer: (
            "its link, then a copy of the parts",
            Side { measurement: link.then(copy), output_bytes },
        ),
        ratio: Ratio::AsLong,
        copy: Some(copy.time),
        input_bytes: bench.size(&[OURS])?,
    })
}
