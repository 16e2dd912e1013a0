//! A bundle of the modules in the folder that `--bundle` names, beside `zstd` of them all.

use std::cell::Cell;
use std::fs;
use std::hint::black_box;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use spvld_bundle::Bundle;

use super::Job;
use crate::bench::{Bench, modules_in};
use crate::measure::{Measurement, Process, median_times};
use crate::table::{Ratio, Row};

/// Where the jobs find that folder.
pub const FOLDER: &str = "modules";

const OURS: &str = "all.spvbundle";
const JOINED: &str = "joined";
const THEIRS: &str = "joined.zst";

pub fn jobs() -> Vec<Job> {
    vec![
        Job { name: "bundle-write", run: write },
        Job { name: "bundle-get-one", run: get_one },
        Job { name: "bundle-get-all", run: get_all },
        Job { name: "bundle-ten-times", run: growth },
    ]
}

fn modules(bench: &Bench) -> Result<Vec<PathBuf>> {
    let modules = modules_in(&bench.path(FOLDER))?;
    ensure!(!modules.is_empty(), "the folder of --bundle has no .spv file");
    Ok(modules)
}

/// It gets one thread, as `zstd` does.
fn bundle(bench: &Bench, folder: &str, output: &str) -> Process {
    bench.spvld().args(["bundle", folder, "--threads", "1", "-o", output])
}

/// Joins the modules into one file, and gives the command that compresses it.
fn zstd(bench: &Bench) -> Result<Process> {
    let each = modules(bench)?.iter().map(fs::read).collect::<Result<Vec<_>, _>>()?;
    bench.write(JOINED, each.concat())?;
    Ok(Process::new("zstd").args(["-19", "--long=27", "-T1", "-qf", JOINED]))
}

fn write(bench: &Bench) -> Result<Row> {
    let [ours, theirs] = bench.measure([bundle(bench, FOLDER, OURS), zstd(bench)?])?;
    let bundle = Bundle::open(fs::read(bench.path(OURS))?)?;
    for path in modules(bench)? {
        let name = path.strip_prefix(bench.path(FOLDER))?.to_string_lossy();
        let stored = bundle.find(&name).with_context(|| format!("the bundle lacks {name}"))?;
        ensure!(stored.to_vec()? == fs::read(&path)?, "{name} does not come back");
    }
    Ok(Row {
        ours: bench.unjudged(ours, OURS)?,
        peer: ("zstd -19 --long=27", bench.unjudged(theirs, THEIRS)?),
        ratio: Ratio::Faster,
        copy: None,
        input_bytes: bench.size(&[JOINED])?,
    })
}

/// Each run opens the bundle anew, and takes another module.
fn get_one(bench: &Bench) -> Result<Row> {
    /// A prime, so that the runs spread over all modules.
    const STRIDE: usize = 7919;
    let next = Cell::new(0);
    read(bench, &|bundle| {
        next.set((next.get() + STRIDE) % bundle.modules().len());
        black_box(bundle.get(next.get()).context("no such module")?.to_vec()?);
        Ok(())
    })
}

fn get_all(bench: &Bench) -> Result<Row> {
    read(bench, &|bundle| {
        bundle.modules().try_for_each(|module| module.to_vec().map(|all| _ = black_box(all)))?;
        Ok(())
    })
}

/// `zstd` must unpack all modules to give any one.
fn read(bench: &Bench, work: &dyn Fn(&Bundle<&[u8]>) -> Result<()>) -> Result<Row> {
    bench.run(bundle(bench, FOLDER, OURS))?;
    if !bench.path(THEIRS).exists() {
        bench.run(zstd(bench)?)?;
    }
    let file = fs::read(bench.path(OURS))?;
    let unpack = Process::new("zstd").args(["-dcq", "--long=27", THEIRS]);
    let sides: [&dyn Fn() -> Result<()>; 2] =
        [&|| work(&Bundle::open(&*file)?), &|| bench.run_quietly(&unpack)];
    let [ours, theirs] =
        median_times(sides, |side| side())?.map(|time| Measurement { time, peak_memory: None });
    Ok(Row {
        ours: bench.unjudged(ours, OURS)?,
        peer: ("zstd -d", bench.unjudged(theirs, THEIRS)?),
        ratio: Ratio::Faster,
        copy: None,
        input_bytes: bench.size(&[JOINED])?,
    })
}

fn growth(bench: &Bench) -> Result<Row> {
    for (at, path) in modules(bench)?.iter().enumerate().step_by(10) {
        bench.write(&format!("tenth/{at}.spv"), fs::read(path)?)?;
    }
    let [all, tenth] =
        bench.measure([bundle(bench, FOLDER, OURS), bundle(bench, "tenth", "tenth.spvbundle")])?;
    let peer = bench.unjudged(tenth, "tenth.spvbundle")?;
    Ok(Row {
        ours: bench.unjudged(all, OURS)?,
        peer: ("every tenth module", peer),
        ratio: Ratio::AsLong,
        copy: None,
        input_bytes: 0,
    })
}
