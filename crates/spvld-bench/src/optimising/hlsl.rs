//! A whole HLSL build: `spvld batch` beside a process of DXC for each shader.

use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use spvld_dxc::{Dxc, hlsl::CommandLine};

use super::{Row, Side, cpu_time_used};
use crate::bench::Bench;
use crate::measure::Process;

/// Makes this program the `dxc` command, which is not installed with DXC's library.
const DXC_FLAG: &str = "--run-dxc";

/// A build is too long to repeat, so the sides take turns on so many shaders at a time.
const TURN: usize = 32;

/// Paths in `list` are relative to its folder. A job that DXC fails is left out on both sides.
pub fn build(bench: &Bench, list: &Path) -> Result<Row> {
    let (text, folder) = (fs::read_to_string(list)?, list.parent().context("no folder")?);
    let mut jobs = text.lines().map(shell_words::split).collect::<Result<Vec<_>, _>>()?;
    jobs.retain(|words| !words.is_empty());
    let output = |side: &str, number: usize| {
        bench.path(&format!("{side}{number}.spv")).to_string_lossy().into_owned()
    };
    let ([mut ours, mut own_share, mut theirs], mut built) = ([Duration::ZERO; 3], Vec::new());
    for turn in jobs.iter().enumerate().collect::<Vec<_>>().chunks(TURN) {
        let mut batch = String::new();
        for &(number, words) in turn {
            let dxc = Process::new(env::current_exe()?)
                .args([DXC_FLAG, &output("dxc", number)])
                .args(words);
            let before = cpu_time_used()?;
            if dxc.run_quietly(folder).is_ok() {
                theirs += cpu_time_used()? - before;
                built.push(number);
                let to = output("spvld", number);
                batch += &format!(
                    "hlsl {} -no-warnings -Fo {}\n",
                    shell_words::join(words),
                    shell_words::quote(&to)
                );
            }
        }
        bench.write("hlsl-jobs", batch)?;
        let before = cpu_time_used()?;
        own_share += bench
            .spvld()
            .args(["batch", &bench.path("hlsl-jobs").to_string_lossy()])
            .own_cpu_time(folder)?;
        ours += cpu_time_used()? - before;
    }
    ensure!(!built.is_empty(), "DXC compiles none of the jobs; is SPVLD_DXC set?");
    let outputs = |side| built.iter().map(|&number| output(side, number)).collect::<Vec<_>>();
    let share = 100.0 * own_share.div_duration_f64(ours);
    let peer = format!("DXC, on {} shaders; spvld's own share is {share:.1}%", built.len());
    Ok(Row {
        ours: Side::judged(bench, ours, &outputs("spvld"))?,
        peers: vec![(peer, Side::unjudged(bench, theirs, &outputs("dxc"))?)],
    })
}

/// Compiles with all of DXC, if the arguments are the flag, an output and DXC's own.
pub fn serve_if_asked() -> Option<Result<()>> {
    let mut arguments = env::args().skip(1);
    arguments.next().filter(|flag| flag == DXC_FLAG)?;
    let output = arguments.next()?;
    let compile = || {
        let call = CommandLine::parse(arguments, |_| 0)?.front_end;
        let module = Dxc::load(None)?
            .compile_file(&call.source, call.arguments.iter().map(String::as_str))?;
        Ok(fs::write(output, module.bytes)?)
    };
    Some(compile())
}
