//! `--bundle`: the jobs' modules go into one bundle, under the names that their files would have.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};

use spvld_bundle_writer::Writer;

use crate::commands::link::Job;
use crate::io::output::{Outputs, STDOUT};
use crate::io::sink::{Held, Sink};
use crate::io::{bundle, c_array, places};
use crate::report::{self, Message, Outcome};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Write the modules into one bundle, under their outputs' names, instead of a file for each
    #[arg(long, value_name = "FILE")]
    pub bundle: Option<PathBuf>,
    /// Write that bundle as C source, in an array of this name
    #[arg(long, value_name = "NAME", value_parser = c_array::name, requires = "bundle")]
    c_array: Option<String>,
}

pub struct Bundled<'a> {
    path: &'a Path,
    array: Option<&'a str>,
    writer: Writer,
    /// The line that each name came from.
    lines: HashMap<String, usize>,
}

impl<'a> Bundled<'a> {
    /// `None` without `--bundle`.
    pub fn new(args: &'a Args) -> Option<Self> {
        let (path, array) = (args.bundle.as_deref()?, args.c_array.as_deref());
        Some(Self { path, array, writer: Writer::new(), lines: HashMap::new() })
    }

    /// Makes a job hold its modules, unless they cannot go into the bundle.
    pub fn redirect(&self, job: &mut Job) -> Outcome {
        if job.args.direct3d.dxil.is_some() {
            return Err(Message::usage("a bundle holds SPIR-V, and --dxil gives none").into());
        }
        if job.args.host.c_array.is_some() {
            let error = Message::usage("a bundle holds modules, and --c-array gives C source");
            return Err(error
                .with_help("give --c-array to the batch, for the whole bundle")
                .into());
        }
        if job.args.hlsl.as_ref().is_some_and(|hlsl| hlsl.form.is_some()) {
            return Err(Message::usage("a bundle holds modules, so this job needs -Fo").into());
        }
        name_of(job.args.split.as_deref().unwrap_or(job.args.output()))?;
        job.sink = Sink::bundle(self.path);
        places::check_distinct(job.paths_written().chain([self.path]))?;
        places::check_inputs_survive([self.path], job.paths_read())
    }

    /// Takes the modules of one job.
    pub fn add(&mut self, line: usize, modules: Vec<Held>) -> Outcome {
        let add = |(path, bytes): Held| {
            let name = name_of(&path)?;
            if let Some(other) = self.lines.get(&name) {
                let text = format!("{name} is also the output of line {other}");
                let help = "give each job its own -o";
                return Err(Message::error("batch", text).with_help(help).into());
            }
            self.lines.insert(name.clone(), line);
            Ok(self.writer.add(name, bytes).map_err(bundle::refusal)?)
        };
        report::all(modules.into_iter().map(add)).map(drop)
    }

    pub fn write(self, threads: usize) -> Outcome {
        let mut outputs = Outputs::default();
        bundle::add(&mut outputs, self.path, &self.writer, self.array, threads)?;
        outputs.commit()
    }
}

/// An output's name is its path from the current folder.
fn name_of(output: &Path) -> Outcome<String> {
    const HELP: &str = "with --bundle, an output is a path inside the current folder";
    if output == Path::new(STDOUT) {
        return Err(Message::usage("standard output cannot name a module").with_help(HELP).into());
    }
    let here = output.is_absolute().then(env::current_dir).and_then(Result::ok);
    let relative = here.and_then(|here| output.strip_prefix(here).ok()).unwrap_or(output);
    Ok(bundle::name_of(relative).map_err(|error| bundle::refusal(error).with_help(HELP))?)
}
