//! The benchmark, which `scripts/bench` runs.
//!
//! To add jobs, give them a file in `jobs/` and name it in [`jobs::all`].

mod bench;
mod chart;
mod jobs;
mod measure;
mod optimising;
mod table;
mod workload;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Parser;

/// Times spvld beside SPIRV-Tools and a plain copy of the inputs
#[derive(Parser)]
struct Args {
    /// Run only the jobs with one of these words in their name
    filters: Vec<String>,
    /// The folder of spirv-link and the other Khronos tools
    #[arg(long, value_name = "DIR", required_unless_present = "from")]
    tools: Option<PathBuf>,
    /// The spvld to time [default: the one built with this program's profile]
    #[arg(long, value_name = "PATH")]
    spvld: Option<PathBuf>,
    /// Name the jobs, and run none
    #[arg(long)]
    list: bool,
    /// Also draw the headline figures, as SVG
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
    /// Time nothing, and draw the chart from the tables in this file
    #[arg(long, value_name = "FILE", requires = "chart")]
    from: Option<PathBuf>,
    /// SYCL kernel images, as .spv files; the jobs that link them are left out without it
    #[arg(long, value_name = "DIR")]
    sycl: Option<PathBuf>,
    /// Any .spv files; the jobs that bundle them are left out without it
    #[arg(long, value_name = "DIR")]
    bundle: Option<PathBuf>,
    #[command(flatten)]
    folders: optimising::Folders,
}

fn main() -> Result<()> {
    if let Some(outcome) = measure::serve_if_asked().or_else(optimising::hlsl::serve_if_asked) {
        return outcome;
    }
    let args = Args::parse();
    let tables = match &args.from {
        Some(saved) => fs::read_to_string(saved).with_context(|| format!("no {saved:?}"))?,
        None => run_jobs(&args)?,
    };
    if let Some(path) = &args.chart {
        fs::write(path, chart::draw(&tables)?).with_context(|| format!("cannot write {path:?}"))?;
    }
    Ok(())
}

/// Prints each row as soon as it is measured, and returns them all.
fn run_jobs(args: &Args) -> Result<String> {
    let mut rows = String::new();
    let mut print = |row: String| {
        println!("{row}");
        rows += &(row + "\n");
    };
    let mut jobs = jobs::all();
    jobs.extend(args.sycl.iter().flat_map(|_| jobs::sycl::jobs()));
    jobs.extend(args.bundle.iter().flat_map(|_| jobs::bundles::jobs()));
    let is_named = |name: &str| args.filters.iter().any(|word| name.contains(word));
    jobs.retain(|job| args.filters.is_empty() || is_named(job.name));
    let mut optimising = optimising::jobs(&args.folders);
    optimising.retain(|job| args.filters.is_empty() || is_named(job.name));
    ensure!(jobs.len() + optimising.len() > 0, "no job has such a name; --list names them");
    if args.list {
        jobs.iter().for_each(|job| println!("{}", job.name));
        optimising.iter().for_each(|job| println!("{}", job.name));
        return Ok(String::new());
    }
    let spvld = args.spvld.clone().unwrap_or(std::env::current_exe()?.with_file_name("../spvld"));
    let bench = bench::Bench::new(&spvld, args.tools.as_deref().context("--tools is missing")?)?;
    args.sycl.iter().try_for_each(|folder| bench.mount(jobs::sycl::FOLDER, folder))?;
    args.bundle.iter().try_for_each(|folder| bench.mount(jobs::bundles::FOLDER, folder))?;
    args.folders.python.iter().try_for_each(|folder| bench.mount(optimising::PYTHON, folder))?;
    println!("{}\n\n{}", bench.describe()?, table::HEADER);
    for job in jobs {
        let row = (job.run)(&bench).with_context(|| format!("in the job {}", job.name))?;
        print(row.markdown(job.name));
    }
    println!("\n{}", optimising::HEADER);
    for job in optimising {
        let row = job.run(&bench).with_context(|| format!("in the job {}", job.name))?;
        print(row.markdown(job.name));
    }
    Ok(rows)
}
