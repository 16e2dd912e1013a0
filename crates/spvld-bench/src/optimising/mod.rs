//! The optimiser beside `spirv-opt`, by CPU time and by the size of the code.

pub mod hlsl;
mod kernels;
mod large;
mod pbr;
mod pipelines;
mod shaders;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use spvld_grammar::{Instructions, Op};

use crate::bench::Bench;
use crate::table::{rounded, time};

pub const HEADER: &str = "\
| Job | spvld | Beside | Its time | Ratio | Instructions | Its instructions |
|---|--:|---|--:|--:|--:|--:|";

/// Where the jobs find the environment that `--python` names.
pub const PYTHON: &str = "python";

/// The sides of a job take turns this often.
const ROUNDS: usize = 3;

/// Other projects' files. The jobs that need one are left out without it.
#[derive(clap::Args)]
pub struct Folders {
    /// An uber-shader and its variants, as this crate's README describes them
    #[arg(long, value_name = "DIR")]
    pbr: Option<PathBuf>,
    /// Any Vulkan shaders, as .spv files
    #[arg(long, value_name = "DIR")]
    shaders: Option<PathBuf>,
    /// An HLSL build: a file with the arguments of one `dxc -spirv` on each line, without outputs
    #[arg(long, value_name = "FILE")]
    hlsl: Option<PathBuf>,
    /// An OpenCL program with several kernels, as one SPIR-V module
    #[arg(long, value_name = "FILE")]
    kernels: Option<PathBuf>,
    /// A virtual environment with spvld's wheel, for the variants of --pbr from Python
    #[arg(long, value_name = "DIR", requires = "pbr")]
    pub python: Option<PathBuf>,
}

type InFolder = fn(&Bench, &Path) -> Result<Row>;

pub struct Job<'a> {
    pub name: &'static str,
    folder: &'a Path,
    run: InFolder,
}

pub fn jobs(folders: &Folders) -> Vec<Job<'_>> {
    let here = Some(Path::new("."));
    let for_python = folders.python.as_ref().and(folders.pbr.as_deref());
    let all: [(&str, Option<&Path>, InFolder); _] = [
        ("optimise-pbr-by-spec", folders.pbr.as_deref(), pbr::by_spec),
        ("optimise-pbr-by-functions", folders.pbr.as_deref(), pbr::by_functions),
        ("optimise-pbr-prepared", folders.pbr.as_deref(), pbr::prepared),
        ("optimise-pbr-python", for_python, pbr::in_python),
        ("optimise-pbr-python-threads", for_python, pbr::on_python_threads),
        ("optimise-pbr-batch-job", folders.pbr.as_deref(), pbr::batch_job),
        ("optimise-pbr-from-source", folders.pbr.as_deref(), pbr::from_source),
        ("optimise-pbr-pipelines", folders.pbr.as_deref(), pbr::pipelines),
        ("optimise-real-shaders", folders.shaders.as_deref(), shaders::each_alone),
        ("optimise-real-shaders-batch", folders.shaders.as_deref(), shaders::in_one_batch),
        ("optimise-hlsl-build", folders.hlsl.as_deref(), hlsl::build),
        ("optimise-callers-batch-job", here, |bench, _| large::callers(bench)),
        ("optimise-a-megabyte", here, |bench, _| large::beside_peer(bench)),
        ("optimise-ten-megabytes", here, |bench, _| large::growth(bench)),
        ("one-kernel-of-many", folders.kernels.as_deref(), kernels::one_of_many),
    ];
    let job = |(name, folder, run): (_, Option<_>, _)| Some(Job { name, folder: folder?, run });
    all.into_iter().filter_map(job).collect()
}

impl Job<'_> {
    pub fn run(&self, bench: &Bench) -> Result<Row> {
        (self.run)(bench, &self.folder.canonicalize()?)
    }
}

pub struct Row {
    ours: Side,
    peers: Vec<(String, Side)>,
}

/// Both are means over the job's modules.
#[derive(Clone, Copy)]
struct Side {
    time: Duration,
    instructions: usize,
}

impl Side {
    /// `spirv-val` must accept each output.
    fn judged(bench: &Bench, time: Duration, outputs: &[String]) -> Result<Self> {
        for output in outputs {
            bench.run(bench.tool("spirv-val").args(["--scalar-block-layout", output]))?;
        }
        Self::unjudged(bench, time, outputs)
    }

    fn unjudged(bench: &Bench, time: Duration, outputs: &[String]) -> Result<Self> {
        let count = |output: &String| Ok(instructions_in_functions(&fs::read(bench.path(output))?));
        let total = outputs.iter().map(count).sum::<Result<usize>>()?;
        Ok(Self { time: time / outputs.len() as u32, instructions: total / outputs.len() })
    }
}

fn words(module: &[u8]) -> Vec<u32> {
    module.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

fn instructions_in_functions(module: &[u8]) -> usize {
    Instructions::new(&words(module), 5).skip_while(|inst| inst.op() != Op::Function).count()
}

impl Row {
    pub fn markdown(&self, job: &str) -> String {
        let lines = self.peers.iter().map(|(name, peer)| self.line(job, name, peer));
        lines.collect::<Vec<_>>().join("\n")
    }

    fn line(&self, job: &str, name: &str, peer: &Side) -> String {
        let ours = self.ours;
        let ratio = match peer.time.div_duration_f64(ours.time) {
            faster @ 1.0.. => format!("{}× faster", rounded(faster)),
            slower => format!("{}× as long", rounded(1.0 / slower)),
        };
        let (own, its) = (time(ours.time), time(peer.time));
        let sizes = format!("{} | {}", ours.instructions, peer.instructions);
        format!("| {job} | {own} | {name} | {its} | {ratio} | {sizes} |")
    }
}

/// The CPU time so far of this process, and of those that it has waited for.
fn cpu_time_used() -> Result<Duration> {
    let all = [getrusage(UsageWho::RUSAGE_SELF)?, getrusage(UsageWho::RUSAGE_CHILDREN)?];
    let each = all.iter().map(|own| (own.user_time() + own.system_time()).num_microseconds());
    Ok(Duration::from_micros(each.sum::<i64>().try_into()?))
}

/// The median of the CPU time that each side takes.
pub fn cpu_times<const N: usize>(sides: [&dyn Fn() -> Result<()>; N]) -> Result<[Duration; N]> {
    let mut times = [[Duration::ZERO; ROUNDS]; N];
    for round in 0..ROUNDS {
        for (side, times) in sides.iter().zip(&mut times) {
            let before = cpu_time_used()?;
            side()?;
            times[round] = cpu_time_used()? - before;
        }
    }
    Ok(times.map(|mut times| *times.select_nth_unstable(ROUNDS / 2).1))
}
