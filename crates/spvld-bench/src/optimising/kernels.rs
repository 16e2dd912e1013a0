//! The time that an OpenCL driver takes to give a host one kernel of a program that has many.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use spvld::{Input, Options};
use spvld_device::Api;

use super::{Row, Side, cpu_times, words};
use crate::bench::Bench;

/// spvld's side takes each kernel out in turn and has the driver build it. The other side has the
/// driver build the whole program, once, since that takes as long for any kernel.
pub fn one_of_many(bench: &Bench, program: &Path) -> Result<Row> {
    let (whole, program) = (fs::read(program)?, program.display().to_string());
    let input = Input::new(&program, whole.clone())?;
    let kernels = spvld::link(&[input], &Options::default())?.reflect()?.entry_points;
    ensure!(kernels.len() > 1, "{program} does not have several kernels");
    let device = spvld_device::devices(Api::OpenCl)?.remove(0);
    let outputs: Vec<_> = (0..kernels.len()).map(|n| format!("kernel{n}.spv")).collect();

    let each_alone = || {
        kernels.iter().zip(&outputs).try_for_each(|(kernel, output)| {
            let link = bench.spvld().args([&program, "--entry", &kernel.name, "-o", output]);
            bench.run_quietly(&link)?;
            Ok(device.build_kernel(&words(&fs::read(bench.path(output))?), &kernel.name)?)
        })
    };
    let all_together = || Ok(device.build_kernel(&words(&whole), &kernels[0].name)?);
    // The driver loads its compiler in its first build, which neither side should pay for.
    all_together()?;
    let [own, its] = cpu_times([&each_alone, &all_together])?;
    let peer = format!("all {} kernels, on {}", kernels.len(), device.driver());
    Ok(Row {
        ours: Side::judged(bench, own, &outputs)?,
        peers: vec![(peer, Side::unjudged(bench, its, std::slice::from_ref(&program))?)],
    })
}
