//! `spvld bundle`

mod extract;
mod gather;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::ValueHint;

use self::gather::Gathered;
use crate::io::output::Outputs;
use crate::io::{bundle, c_array, depfile::Depfile, places};
use crate::report::Outcome;
use crate::sys::parallel;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Modules, folders of modules, or bundles; with --extract, one bundle and then the names to take
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Write the bundle to FILE, or to standard output for - [default: out.spvbundle]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write the bundle as C source, in an array of this name
    #[arg(long, value_name = "NAME", value_parser = c_array::name)]
    c_array: Option<String>,
    #[command(flatten)]
    depfile: Depfile,
    /// Write the modules of a bundle into DIR: all, or those that are named
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    #[arg(conflicts_with_all = ["output", "c_array", "depfile"])]
    extract: Option<PathBuf>,
    /// Use at most N threads [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

pub fn run(args: Args, response_files: &[PathBuf]) -> Outcome {
    if let Some(folder) = &args.extract {
        return extract::run(&args.paths[0], &args.paths[1..], folder);
    }
    let default = if args.c_array.is_some() { "out.h" } else { "out.spvbundle" };
    let output = args.output.as_deref().unwrap_or(Path::new(default));
    let (depfile, array) = (args.depfile.path.as_deref(), args.c_array.as_deref());
    let written = || [output].into_iter().chain(depfile);
    places::check_distinct(written())?;

    let Gathered { writer, modules, bundles, mut folders } = Gathered::from_paths(&args.paths)?;
    let lost_if_replaced = modules.iter().chain(response_files).map(PathBuf::as_path);
    places::check_inputs_survive(written(), lost_if_replaced)?;
    // A bundle may replace one that it was made from, since it holds all of that one.
    let not_bundles = depfile.into_iter().chain(array.map(|_| output));
    places::check_inputs_survive(not_bundles, bundles.iter().map(PathBuf::as_path))?;

    let mut outputs = Outputs::default();
    let threads = args.threads.map_or_else(parallel::cores, usize::from);
    bundle::add(&mut outputs, output, &writer, array, threads)?;
    // A new module changes its folder's date. So does an output, and a build would then never rest.
    let mut places = places::Places::default();
    let written: Vec<_> = written().filter_map(|path| places.of_output(path)).collect();
    folders.retain(|folder| {
        let folder = folder.canonicalize().ok();
        written.iter().all(|path| path.parent() != folder.as_deref())
    });
    let read = [&modules, &bundles, &folders, response_files].concat();
    args.depfile.add(&mut outputs, [output], &[], &read)?;
    outputs.commit()
}
