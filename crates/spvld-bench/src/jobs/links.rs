//! Links of plain modules.

use anyhow::Result;

use super::{Job, repository};
use crate::bench::Bench;
use crate::table::{Goal, Row, Side};
use crate::workload;

pub const LIBCLC: &str = "/usr/lib/clc/spirv64-mesa3d-.spv";

pub fn jobs() -> Vec<Job> {
    vec![
        Job { name: "two-small-modules", run: two_small_modules },
        Job { name: "libclc-kernel", run: |bench| libclc_kernel().row(bench, Goal::Faster(300.0)) },
        Job { name: "libclc-whole", run: whole_libclc },
        Job {
            name: "100-modules",
            run: |bench| program(bench, 100)?.row(bench, Goal::Faster(250.0)),
        },
        Job { name: "1000-modules", run: thousand_modules },
    ]
}

/// A command line that both linkers take.
pub struct Link {
    pub inputs: Vec<String>,
    pub flags: &'static [&'static str],
}

impl Link {
    pub fn by_spvld(&self, bench: &Bench) -> Result<Side> {
        let link = bench.spvld().args(&self.inputs).args(self.flags).args(["-o", "ours.spv"]);
        Ok(Side { measurement: bench.measure(link)?, output_bytes: bench.validate("ours.spv")? })
    }

    /// Its output is named after the first input, because a later job may use this measurement.
    pub fn by_spirv_link(&self, bench: &Bench) -> Result<(&'static str, Side)> {
        let output = format!("{}.theirs", self.inputs[0].replace('/', "_"));
        let link = bench.tool("spirv-link").args(&self.inputs).args(self.flags);
        let measurement = bench.measure_once(link.args(["-o", &output]))?;
        Ok(("spirv-link", Side { measurement, output_bytes: bench.size(&[output])? }))
    }

    pub fn row_beside(&self, bench: &Bench, peer: (&'static str, Side), goal: Goal) -> Result<Row> {
        let (ours, copy) = (self.by_spvld(bench)?, bench.measure_copy(&self.inputs)?.time);
        Ok(Row { ours, peer, goal, copy: Some(copy), input_bytes: bench.size(&self.inputs)? })
    }

    fn row(&self, bench: &Bench, goal: Goal) -> Result<Row> {
        self.row_beside(bench, self.by_spirv_link(bench)?, goal)
    }
}

pub fn libclc_kernel() -> Link {
    let kernel = repository("tests/cases/opencl/libclc-translator/main.spv");
    Link { inputs: vec![kernel, LIBCLC.into()], flags: &["--allow-partial-linkage"] }
}

/// Writes the modules of the generated program.
pub fn program(bench: &Bench, modules: u32) -> Result<Link> {
    let write = |index| {
        let name = format!("program{modules}/unit{index:05}.spv");
        bench.write(&name, workload::module(index, modules)).map(|()| name)
    };
    Ok(Link { inputs: (0..modules).map(write).collect::<Result<_>>()?, flags: &[] })
}

fn two_small_modules(bench: &Bench) -> Result<Row> {
    let module = |name| repository(&format!("tests/cases/opencl/basic-translator/{name}.spv"));
    Link { inputs: vec![module("main"), module("lib")], flags: &[] }.row(bench, Goal::Faster(2.0))
}

fn whole_libclc(bench: &Bench) -> Result<Row> {
    let flags = &["--create-library", "--allow-partial-linkage"];
    Link { inputs: vec![LIBCLC.into()], flags }.row(bench, Goal::Faster(150.0))
}

/// spirv-link would take many minutes, so this is held against a tenth of the program.
fn thousand_modules(bench: &Bench) -> Result<Row> {
    let tenth = program(bench, 100)?.by_spvld(bench)?;
    program(bench, 1000)?.row_beside(bench, ("100 modules", tenth), Goal::Within(13.0))
}
