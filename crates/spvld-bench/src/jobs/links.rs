//! Links of plain modules.

use anyhow::Result;

use super::{Job, repository};
use crate::bench::Bench;
use crate::measure::{Measurement, Process};
use crate::table::{Ratio, Row, Side};
use crate::workload;

pub const LIBCLC: &str = "/usr/lib/clc/spirv64-mesa3d-.spv";
pub const OURS: &str = "ours.spv";
pub const THEIRS: &str = "theirs.spv";

pub fn jobs() -> Vec<Job> {
    vec![
        Job {
            name: "two-small-modules",
            run: |bench| two_small_modules().row(bench, Ratio::Faster),
        },
        Job { name: "libclc-kernel", run: |bench| libclc_kernel().row(bench, Ratio::Faster) },
        Job { name: "libclc-whole", run: |bench| whole_libclc().row(bench, Ratio::Faster) },
        Job { name: "100-modules", run: |bench| program(bench, 100)?.row(bench, Ratio::Faster) },
        Job { name: "1000-modules", run: thousand_modules },
    ]
}

/// A command line that both linkers take.
pub struct Link {
    pub inputs: Vec<String>,
    pub flags: &'static [&'static str],
}

/// A link to compare with, which writes [`THEIRS`].
pub struct Peer {
    pub name: &'static str,
    pub process: Process,
    pub side: fn(&Bench, Measurement, &str) -> Result<Side>,
}

impl Link {
    pub fn by(&self, linker: Process, output: &str) -> Process {
        linker.args(&self.inputs).args(self.flags).args(["-o", output])
    }

    pub fn by_spvld(&self, bench: &Bench, name: &'static str) -> Peer {
        Peer { name, process: self.by(bench.spvld(), THEIRS), side: Bench::judged }
    }

    pub fn by_spirv_link(&self, bench: &Bench) -> Peer {
        let process = self.by(bench.tool("spirv-link"), THEIRS);
        Peer { name: "spirv-link", process, side: Bench::unjudged }
    }

    pub fn row_beside(&self, bench: &Bench, peer: Peer, ratio: Ratio) -> Result<Row> {
        let Peer { name, process, side } = peer;
        let [ours, theirs, copy] =
            bench.measure([self.by(bench.spvld(), OURS), process, Process::copy(&self.inputs)])?;
        Ok(Row {
            ours: bench.judged(ours, OURS)?,
            peer: (name, side(bench, theirs, THEIRS)?),
            ratio,
            copy: Some(copy.time),
            input_bytes: bench.size(&self.inputs)?,
        })
    }

    fn row(&self, bench: &Bench, ratio: Ratio) -> Result<Row> {
        self.row_beside(bench, self.by_spirv_link(bench), ratio)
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

pub fn two_small_modules() -> Link {
    let module = |name| repository(&format!("tests/cases/opencl/basic-translator/{name}.spv"));
    Link { inputs: vec![module("main"), module("lib")], flags: &[] }
}

pub fn whole_libclc() -> Link {
    let flags = &["--create-library", "--allow-partial-linkage"];
    Link { inputs: vec![LIBCLC.into()], flags }
}

/// spirv-link would take many minutes, so this is held against a tenth of the program.
fn thousand_modules(bench: &Bench) -> Result<Row> {
    let tenth = program(bench, 100)?.by_spvld(bench, "100 modules");
    program(bench, 1000)?.row_beside(bench, tenth, Ratio::AsLong)
}
