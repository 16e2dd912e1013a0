//! The link, which is the default command.

mod args;
mod c_array;
mod dxil;
mod explain;
mod host;
mod shared;
mod times;
mod validate;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use spvld::{Input, Linked};

pub use self::args::{Args, CommonRules, Optimising, target_env, warning};
pub use self::shared::Shared;
use self::times::Times;
use crate::files::depfile;
use crate::files::inputs::{self, InputFile, Source};
use crate::files::names::FileNames;
use crate::files::output::{self, Outputs};
use crate::files::places;
use crate::report::{self, Outcome, Report};
use crate::{memory, parallel};

pub fn run(args: Args, response_files: Vec<PathBuf>, report: &mut Report) -> Outcome {
    let job = Job::new(args, response_files)?;
    let modules = job.run(report, |_| Ok(()))?;
    // The process ends next, which frees memory and maps sooner than we can.
    std::mem::forget((job, modules));
    Ok(())
}

/// A link whose inputs are found, and not yet opened.
pub struct Job {
    pub args: Args,
    pub sources: Vec<Outcome<Source>>,
    response_files: Vec<PathBuf>,
    pub shared: Shared,
}

/// A result, and where it goes.
pub struct Module {
    path: PathBuf,
    linked: Linked,
}

impl Job {
    pub fn new(args: Args, response_files: Vec<PathBuf>) -> Outcome<Self> {
        args.check()?;
        let job =
            Self { sources: args.inputs.locate(), args, response_files, shared: Shared::default() };
        places::check_inputs_survive(job.args.reports(), job.paths_read())?;
        Ok(job)
    }

    pub fn paths_read(&self) -> impl Iterator<Item = &Path> {
        let inputs = inputs::files(&self.sources).map(InputFile::path);
        inputs.chain(self.response_files.iter().map(PathBuf::as_path))
    }

    /// Links and writes; `may_write` can refuse each file of a `--split`. The modules are returned
    /// so that the caller decides whether to free them.
    pub fn run(
        &self,
        report: &mut Report,
        may_write: impl Fn(&Path) -> Outcome,
    ) -> Outcome<Vec<Module>> {
        let (options, mut times) = (self.args.options(), Times::start());
        let files = || inputs::files(&self.sources);
        if !parallel::is_working() {
            memory::prepare_for(files().map(InputFile::path));
        }
        let open = || inputs::open_all(&self.sources, options.target_env);
        let inputs = inputs::while_unchanged(files(), open)?;
        times.lap("open");
        let (mut outputs, mut modules) = (Outputs::default(), Vec::new());
        if let Some(profile) = &self.args.direct3d.dxil {
            let link = || dxil::link(&self.args, profile, &inputs, report);
            let shader = inputs::while_unchanged(files(), link)?;
            times.lap("dxc");
            self.add_depfile(&mut outputs, [self.args.output()])?;
            outputs.add_bytes(self.args.output(), shader)?;
        } else {
            modules = inputs::while_unchanged(files(), || self.link(&inputs, &options))?;
            times.lap_by_phase(&modules);
            explain::report(&self.args.explain, &modules, report);
            if self.args.checks.validate {
                validate::check_all(&modules, options.target_env, &self.args.checks)?;
                times.lap("validate");
            }
            if self.args.split.is_some() {
                let paths = || modules.iter().map(|module| &*module.path);
                if self.args.outputs().next().is_some() {
                    places::check_distinct(self.args.outputs().chain(paths()))?;
                }
                report::all(paths().map(may_write))?;
            }
            self.add_modules(&mut outputs, &modules)?;
        }
        outputs.commit()?;
        times.lap("write");
        report.messages.extend(options.time.then(|| times.message()));
        Ok(modules)
    }

    fn link(&self, inputs: &[Input], options: &spvld::Options) -> Outcome<Vec<Module>> {
        Ok(match &self.args.split {
            Some(folder) => {
                name_by_entry_point(spvld::split(inputs, options)?, folder, &self.args.host)
            }
            None => {
                let linked = self.shared.link(inputs, options)?;
                vec![Module { path: self.args.output().to_owned(), linked }]
            }
        })
    }

    fn add_modules(&self, outputs: &mut Outputs, modules: &[Module]) -> Outcome {
        self.args.split.as_deref().map_or(Ok(()), output::create_folder)?;
        self.add_depfile(outputs, modules.iter().map(|module| &*module.path))?;
        explain::write(&self.args.explain, modules, outputs)?;
        let host = &self.args.host;
        let reflections =
            report::all(modules.iter().map(|module| host.reflection_of(&module.linked)))?;
        host.add_reflection(outputs, modules.iter().map(|module| &*module.path).zip(reflections))?;
        let add = |module: &Module| {
            let part = self.args.split.as_ref().map(|_| &*module.path);
            outputs.add(&module.path, |out| host.write(&module.linked, part, out))
        };
        modules.iter().try_for_each(add)
    }

    fn add_depfile<'a>(
        &'a self,
        outputs: &mut Outputs,
        targets: impl IntoIterator<Item = &'a Path>,
    ) -> Outcome {
        let path = self.args.depfile.as_deref();
        depfile::add(outputs, path, targets, &self.sources, &self.response_files)
    }
}

/// `NAME.spv`, or `NAME.MODEL.spv` where stages share a name.
fn name_by_entry_point(modules: Vec<Linked>, folder: &Path, host: &host::Host) -> Vec<Module> {
    let entries: Vec<_> = modules.iter().map(|linked| linked.entry_points().pop()).collect();
    let mut uses = HashMap::<&str, usize>::new();
    entries.iter().flatten().for_each(|entry| *uses.entry(&entry.name).or_default() += 1);
    let mut names = FileNames::default();
    let name = |(linked, entry): (Linked, &Option<spvld::EntryPoint>)| {
        let stem = entry.as_ref().map_or_else(String::new, |entry| match uses[&*entry.name] {
            1 if !host.pipeline => entry.name.clone(),
            _ => format!("{}.{}", entry.name, entry.model.to_string().to_lowercase()),
        });
        Module { path: folder.join(names.make(&stem, host.extension())), linked }
    };
    modules.into_iter().zip(&entries).map(name).collect()
}
