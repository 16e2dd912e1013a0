//! A folder of shaders, each optimised by itself.

use std::path::Path;

use anyhow::{Result, ensure};

use super::{Row, Side, cpu_times};
use crate::bench::{Bench, modules_in};
use crate::measure::Process;

pub fn each_alone(bench: &Bench, folder: &Path) -> Result<Row> {
    compare(bench, folder, false)
}

pub fn in_one_batch(bench: &Bench, folder: &Path) -> Result<Row> {
    compare(bench, folder, true)
}

fn compare(bench: &Bench, folder: &Path, is_batch: bool) -> Result<Row> {
    let mut modules = Vec::new();
    for path in modules_in(folder)? {
        let path = path.display().to_string();
        if bench.run(bench.tool("spirv-val").args([&path])).is_ok() {
            modules.push(path);
        }
    }
    ensure!(!modules.is_empty(), "{} has no valid .spv file", folder.display());
    let [ours, theirs] = ["ours", "theirs"]
        .map(|side| (0..modules.len()).map(|n| format!("{n}.{side}")).collect::<Vec<_>>());
    let optimise = |program: Process, outputs: &[String]| {
        modules.iter().zip(outputs).try_for_each(|(module, output)| {
            bench.run_quietly(&program.clone().args(["-O", module, "-o", output]))
        })
    };
    let job = |(module, output): (&String, &String)| format!("{module:?} -O -o {output}\n");
    bench.write("jobs", modules.iter().zip(&ours).map(job).collect::<String>())?;
    let by_spvld = || match is_batch {
        true => bench.run_quietly(&bench.spvld().args(["batch", "jobs"])),
        false => optimise(bench.spvld(), &ours),
    };
    let [own, its] = cpu_times([&by_spvld, &|| optimise(bench.tool("spirv-opt"), &theirs)])?;
    let peer = format!("spirv-opt, on {} shaders", modules.len());
    Ok(Row {
        ours: Side::judged(bench, own, &ours)?,
        peers: vec![(peer, Side::unjudged(bench, its, &theirs)?)],
    })
}
