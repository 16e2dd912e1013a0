//! The link, which is the default command.

mod args;
mod dxil;
mod explain;
mod forwarded;
pub mod hlsl;
mod host;
mod shared;
mod spirv_val;
mod split;
mod times;

use std::path::{Path, PathBuf};

use spvld::{Linked, Options};
use spvld_threads::Crew;

pub use self::args::{Args, parser};
use self::explain::Explanation;
pub use self::forwarded::drop_meaningless_flags;
use self::hlsl::Hlsl;
pub use self::shared::Shared;
use self::times::Times;
use crate::io::inputs::{self, InputFile, Source};
use crate::io::output::Outputs;
use crate::io::places;
use crate::io::sink::Sink;
use crate::report::{Outcome, Report};
use crate::sys::{memory::Heap, parallel};

pub fn run(args: Args, response_files: Vec<PathBuf>, report: &mut Report) -> Outcome {
    let job = Job::new(args, response_files)?;
    let module = job.run(report, |_| Ok(()))?;
    // The process ends next, which frees memory and maps sooner than we can.
    std::mem::forget((job, module));
    Ok(())
}

/// A link whose inputs are found, and not yet opened.
pub struct Job {
    pub args: Args,
    pub sources: Vec<Outcome<Source>>,
    response_files: Vec<PathBuf>,
    pub shared: Shared,
    pub sink: Sink,
}

/// A result, and where it goes.
pub struct Module {
    path: PathBuf,
    linked: Linked,
}

impl Job {
    pub fn new(args: Args, response_files: Vec<PathBuf>) -> Outcome<Self> {
        args.check()?;
        let (sources, shared) = (args.inputs.locate(), Shared::default());
        let job = Self { args, sources, response_files, shared, sink: Sink::Files };
        places::check_inputs_survive(job.args.reports(), job.paths_read())?;
        Ok(job)
    }

    pub fn paths_read(&self) -> impl Iterator<Item = &Path> {
        let inputs = inputs::files(&self.sources).map(InputFile::path);
        inputs.chain(self.other_paths_read())
    }

    /// Those that are no inputs of the link itself.
    fn other_paths_read(&self) -> impl Iterator<Item = &Path> {
        let of_hlsl = self.args.hlsl.iter().flat_map(Hlsl::paths_read);
        of_hlsl.chain(self.response_files.iter().map(PathBuf::as_path))
    }

    /// The files that it writes, but for the modules of `--split`.
    pub fn paths_written(&self) -> impl Iterator<Item = &Path> {
        let module_is_held = !self.sink.writes_files() && self.args.split.is_none();
        self.args.outputs().skip(module_is_held.into())
    }

    /// Links and writes; `may_write` can refuse each file of a `--split`. The module is returned so
    /// that the caller decides whether to free it.
    pub fn run(
        &self,
        report: &mut Report,
        may_write: impl Fn(&Path) -> Outcome,
    ) -> Outcome<Option<Module>> {
        let (mut options, mut times) = (self.args.options(), Times::start());
        let files = || inputs::files(&self.sources);
        let _crew = (!parallel::is_working()).then(|| {
            let heap = Heap::for_link_of(files().map(InputFile::path), options.optimise);
            options.threads =
                self.args.threads(heap.is_for_large_link() || self.args.split.is_some());
            self.crew(&options, &heap)
        });
        let threads = || self.args.threads(true);
        let open = || inputs::open_all(&self.sources, options.target_env, threads);
        let mut inputs = inputs::while_unchanged(files(), open)?;
        times.lap("open");
        if let Some(hlsl) = &self.args.hlsl {
            inputs.insert(0, hlsl.compile(&self.args, &mut options, report)?);
            times.lap("dxc");
        }
        let located = |error| match &self.args.hlsl {
            Some(hlsl) => hlsl.locate(error, &inputs, &options),
            None => error,
        };
        let mut result = None;
        if let Some(profile) = &self.args.direct3d.dxil {
            let link = || dxil::link(&self.args, profile, &inputs, report);
            let shader = inputs::while_unchanged(files(), link)?;
            times.lap("dxc");
            let mut outputs = Outputs::default();
            self.add_depfile(&mut outputs, [self.args.output()])?;
            outputs.add_bytes(self.args.output(), shader)?;
            outputs.commit()?;
        } else if let Some(folder) = &self.args.split {
            let split =
                inputs::while_unchanged(files(), || Ok(spvld::Split::new(&inputs, &options)?))?;
            split::write(self, &split, folder, may_write, report, &mut times)?;
        } else {
            let linked = inputs::while_unchanged(files(), || {
                Ok(self.shared.link(&inputs, &options).map_err(located)?)
            })?;
            times.lap_by_phase(linked.phases());
            let module = result.insert(Module { path: self.args.output().to_owned(), linked });
            let explanation = [Explanation::of(module, &self.args.explain)];
            explain::report(&explanation, module.linked.warnings(), report);
            if self.args.checks.spirv_val.is_some() {
                self.ask_spirv_val(module)?;
                times.lap("spirv-val");
            }
            let mut outputs = Outputs::default();
            self.add_depfile(&mut outputs, [&*module.path])?;
            explain::write(&self.args.explain, &explanation, &mut outputs)?;
            let host = &self.args.host;
            host.add_reflection(
                &mut outputs,
                [(&*module.path, host.reflection_of(&module.linked)?)],
            )?;
            self.add_module(&mut outputs, module)?;
            outputs.commit()?;
        }
        times.lap("write");
        report.messages.extend(options.time.then(|| times.message()));
        Ok(result)
    }

    /// Threads for the whole link, if it is sure to have work for them. A split starts its own, since
    /// it has more work than its input shows.
    fn crew(&self, options: &Options, heap: &Heap) -> Option<Crew> {
        let has_many = self.sources.len() >= inputs::THREADS_FROM;
        let has_work = has_many || options.create_library || options.no_gc;
        let is_large = heap.is_for_large_link() && self.args.split.is_none();
        (options.threads > 1 && has_work && is_large).then(|| {
            let crew = parallel::crew(options.threads, heap.input_bytes());
            crew.when_idle(heap.clearing(has_many));
            crew
        })
    }

    fn ask_spirv_val(&self, module: &Module) -> Outcome {
        let program = self.args.checks.spirv_val.as_deref();
        program.map_or(Ok(()), |program| spirv_val::check(module, self.args.given(), program))
    }

    /// In each form that is asked for.
    fn add_module(&self, outputs: &mut Outputs, Module { path, linked }: &Module) -> Outcome {
        let hlsl = self.args.hlsl.as_ref();
        for (path, form) in hlsl.iter().flat_map(|hlsl| &hlsl.copies) {
            outputs.add(path, |out| form.write(linked, out))?;
        }
        self.sink.add(outputs, path, |out| match hlsl.and_then(|hlsl| hlsl.form.as_ref()) {
            Some(form) => form.write(linked, out),
            None => self.args.host.write(linked, None, out),
        })
    }

    fn add_depfile<'a>(
        &'a self,
        outputs: &mut Outputs,
        targets: impl IntoIterator<Item = &'a Path>,
    ) -> Outcome {
        let others: Vec<_> = self.other_paths_read().map(Path::to_owned).collect();
        self.args.depfile.add(outputs, self.sink.files(targets), &self.sources, &others)
    }
}
