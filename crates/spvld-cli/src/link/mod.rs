//! The link, which is the default command.

mod args;
mod depfile;
mod explain;
mod validate;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::Instant;

use spvld::{Input, Linked};

pub use self::args::{Args, target_env};
use crate::files::inputs::{self, Source};
use crate::files::names::FileNames;
use crate::files::output::{self, Outputs};
use crate::report::{self, Message, Outcome, Report};

pub fn run(args: Args, response_files: Vec<PathBuf>, report: &mut Report) -> Outcome {
    let job = Job::new(args, response_files)?;
    let modules = job.run(report)?;
    // The process ends next, which frees memory and maps sooner than we can.
    std::mem::forget((job, modules));
    Ok(())
}

/// A link whose inputs are found, and not yet opened.
pub struct Job {
    pub args: Args,
    pub sources: Vec<Outcome<Source>>,
    response_files: Vec<PathBuf>,
}

/// A result, and where it goes.
pub struct Module {
    path: PathBuf,
    linked: Linked,
}

impl Job {
    pub fn new(args: Args, response_files: Vec<PathBuf>) -> Outcome<Self> {
        args.check()?;
        Ok(Self { sources: args.inputs.locate(), args, response_files })
    }

    /// Links and writes. The modules are returned so that the caller decides whether to free them.
    pub fn run(&self, report: &mut Report) -> Outcome<Vec<Module>> {
        let (args, options, started) = (&self.args, self.args.options(), Instant::now());
        let inputs = inputs::open_all(&self.sources, options.target_env)?;
        let opening = started.elapsed();
        let modules = self.link(&inputs, &options)?;
        report_warnings(&modules, report);
        if args.checks.validate {
            report::all(modules.iter().map(|module| {
                validate::check(module, options.target_env, args.checks.spirv_val.as_deref())
            }))?;
        }
        let writing = Instant::now();
        self.write(&modules)?;
        if args.explain.verbose {
            modules.iter().take(1).for_each(|module| explain::libraries(&module.linked, report));
        }
        if args.explain.time {
            report.add(explain::times(opening, &modules, writing.elapsed(), started.elapsed()));
        }
        Ok(modules)
    }

    fn link(&self, inputs: &[Input], options: &spvld::Options) -> Outcome<Vec<Module>> {
        Ok(match &self.args.split {
            Some(folder) => name_by_entry_point(spvld::split(inputs, options)?, folder),
            None => {
                let linked = spvld::link(inputs, options)?;
                vec![Module { path: self.args.output().to_owned(), linked }]
            }
        })
    }

    fn write(&self, modules: &[Module]) -> Outcome {
        let mut outputs = Outputs::default();
        self.args.split.as_deref().map_or(Ok(()), output::create_folder)?;
        self.add_depfile(&mut outputs, modules.iter().map(|module| &*module.path))?;
        explain::write(&self.args.explain, modules, &mut outputs)?;
        for Module { path, linked } in modules {
            outputs.add(path, |out| linked.write_to(out))?;
        }
        outputs.commit()
    }

    fn add_depfile<'a>(
        &'a self,
        outputs: &mut Outputs,
        targets: impl Iterator<Item = &'a Path>,
    ) -> Outcome {
        let Some(path) = &self.args.depfile else { return Ok(()) };
        let inputs = self.sources.iter().flatten().map(|source| source.file.path());
        let read = inputs.chain(self.response_files.iter().map(PathBuf::as_path));
        outputs.add_bytes(path, depfile::rule(targets, read)?)
    }
}

/// `NAME.spv`, or `NAME.MODEL.spv` where stages share a name.
fn name_by_entry_point(modules: Vec<Linked>, folder: &Path) -> Vec<Module> {
    let entries: Vec<_> = modules.iter().map(|linked| linked.entry_points().pop()).collect();
    let mut uses = HashMap::<&str, usize>::new();
    entries.iter().flatten().for_each(|entry| *uses.entry(&entry.name).or_default() += 1);
    let mut names = FileNames::default();
    let name = |(linked, entry): (Linked, &Option<spvld::EntryPoint>)| {
        let stem = entry.as_ref().map_or_else(String::new, |entry| match uses[&*entry.name] {
            1 => entry.name.clone(),
            _ => format!("{}.{}", entry.name, entry.model.to_string().to_lowercase()),
        });
        Module { path: folder.join(names.make(&stem, "spv")), linked }
    };
    modules.into_iter().zip(&entries).map(name).collect()
}

/// Each once, though the modules of a split may share them.
fn report_warnings(modules: &[Module], report: &mut Report) {
    let mut seen = HashSet::new();
    let warnings = modules.iter().flat_map(|module| module.linked.warnings()).map(Message::from);
    report.messages.extend(warnings.filter(|warning| seen.insert(warning.clone())));
}
