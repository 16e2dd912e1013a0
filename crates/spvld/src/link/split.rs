//! One minimal module for each entry point.

use std::{
    fmt,
    sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
};

use foldhash::HashSet;

use super::{bindings, pipeline::Pipeline, steps::Steps, strict};
use crate::{
    Diagnostic, EntryPoint, Error, Input, Linked, Options,
    diagnostic::{Fatal, Log},
    job::{
        program::{Entry, Roots},
        symbols::Symbols,
        units::Units,
    },
    phases::{resolve, roots},
    support::{threads, timer::Timer},
};

/// Links `inputs` into one minimal module for each entry point. [`Split`] does so without holding
/// them all.
///
/// Kernels that are an `Initializer` or `Finalizer` go into every module, before its own entry
/// point. The first module has the warnings of them all.
pub fn split(inputs: &[Input], options: &Options) -> Result<Vec<Linked>, Error> {
    let (modules, mut warnings) = Split::new(inputs, options)?.link_each(|_, linked| linked)?;
    Ok(modules.into_iter().map(|one| one.with_warnings(std::mem::take(&mut warnings))).collect())
}

/// A [`split`] that hands over each module as it is made, so that thousands need little memory.
///
/// ```
/// # let (main, library) = (include_str!("../../doc/main.spvasm"), include_str!("../../doc/scale.spvasm"));
/// use spvld::{Input, Options, Split};
///
/// let inputs = [Input::new("main.spv", main)?, Input::new("scale.spv", library)?];
/// let split = Split::new(&inputs, &Options::default())?;
/// assert_eq!(split.entry_points()[0].name, "main");
/// let (sizes, warnings) = split.link_each(|_, module| module.to_bytes().len())?;
/// assert_eq!((sizes.len(), warnings.len()), (1, 0));
/// # Ok::<(), spvld::Error>(())
/// ```
pub struct Split {
    options: Options,
    plan: Plan,
    log: Log,
}

enum Plan {
    Apart(Box<Apart>),
    /// The stages depend on each other, so they are linked together.
    Pipeline(Pipeline),
}

/// Entry points that are linked each by itself.
struct Apart {
    options: Options,
    units: Units,
    /// What every module has.
    common: Roots,
    entries: Vec<Entry>,
}

/// What one link has left.
struct Finished<T> {
    taken: Fatal<Option<T>>,
    diagnostics: Vec<Diagnostic>,
}

impl Split {
    /// Finds the entry points.
    ///
    /// # Errors
    ///
    /// Only where it cannot. [`link_each`](Self::link_each) has the other problems.
    pub fn new(inputs: &[Input], options: &Options) -> Result<Self, Error> {
        let mut log = Log::without(&options.no_warnings);
        let plan = match options.pipeline {
            true => Pipeline::begin(inputs, options, &mut log, false).map(Plan::Pipeline),
            false => Apart::new(inputs, options, &mut log).map(Box::new).map(Plan::Apart),
        };
        match plan {
            Ok(plan) => Ok(Self { options: options.clone(), plan, log }),
            Err(fatal) => {
                log.forget_repeats();
                Err(log.fail(fatal, options.fatal_warnings))
            }
        }
    }

    /// The entry point that each module is for.
    pub fn entry_points(&self) -> Vec<EntryPoint> {
        let describe =
            |entry: &Entry| Some(EntryPoint { name: entry.name.clone(), model: entry.model? });
        match &self.plan {
            Plan::Apart(apart) => apart.entries.iter().filter_map(describe).collect(),
            Plan::Pipeline(pipeline) => pipeline.entry_points(),
        }
    }

    /// Links each module and gives it to `take`, with its position in
    /// [`entry_points`](Self::entry_points). That happens in any order, on up to
    /// [`Options::threads`] threads. Returns what `take` did, in order, and the warnings.
    ///
    /// # Errors
    ///
    /// The problems of all modules, each once. `take` may have had some that were sound.
    pub fn link_each<T: Send>(
        &self,
        take: impl Fn(usize, Linked) -> T + Sync,
    ) -> Result<(Vec<T>, Vec<Diagnostic>), Error> {
        let mut log = self.log.clone();
        let outcome = match &self.plan {
            Plan::Apart(apart) => resolve::resolve(&apart.units, &apart.options, &mut Log::quiet())
                .and_then(|symbols| {
                    let all =
                        apart.link_all(&symbols, self.options.threads, log.has_errors(), take);
                    apart.gather(all, &symbols, &mut log)
                }),
            Plan::Pipeline(pipeline) => pipeline.finish(&self.options, &mut log, &[]).map(|all| {
                let sound = all.into_iter().take_while(|_| !log.has_errors());
                sound.enumerate().map(|(at, linked)| take(at, linked)).collect()
            }),
        };
        log.forget_repeats();
        log.finish(outcome, self.options.fatal_warnings)
    }
}

impl Apart {
    fn new(inputs: &[Input], options: &Options, log: &mut Log) -> Fatal<Self> {
        let units = super::units(inputs, options)?;
        let symbols = resolve::resolve(&units, options, log)?;
        let mut common = roots::roots(&units, &symbols, options, log)?;
        strict::check(&units, &symbols, options, log)?;
        bindings::plan(&units, &symbols, &mut common, options, log)?;
        let entries = roots::split(&mut common)?;
        // The threads share the links, so each link has one.
        let options = Options { threads: 1, ..options.clone() };
        Ok(Self { options, units: units.clone(), common, entries })
    }

    fn link_all<T: Send>(
        &self,
        symbols: &Symbols<'_>,
        threads: usize,
        has_failed: bool,
        take: impl Fn(usize, Linked) -> T + Sync,
    ) -> Vec<Finished<T>> {
        let has_failed = AtomicBool::new(has_failed);
        let first_fatal = AtomicUsize::new(usize::MAX);
        threads::map(0..self.entries.len(), threads, |at| {
            if at > first_fatal.load(Relaxed) {
                return Finished { taken: Ok(None), diagnostics: Vec::new() };
            }
            let mut log = Log::brief(&self.options.no_warnings);
            let linked = self.link_one(at, symbols, &mut log);
            if linked.is_err() {
                first_fatal.fetch_min(at, Relaxed);
            }
            if linked.is_err() || log.has_errors() {
                has_failed.store(true, Relaxed);
            }
            let taken = linked.map(|linked| (!has_failed.load(Relaxed)).then(|| take(at, linked)));
            Finished { taken, diagnostics: log.into_diagnostics() }
        })
    }

    /// Which problems get details must not depend on the threads, so the first are found again here.
    fn gather<T>(
        &self,
        all: Vec<Finished<T>>,
        symbols: &Symbols<'_>,
        log: &mut Log,
    ) -> Fatal<Vec<T>> {
        let (mut all_taken, mut seen) = (Vec::with_capacity(all.len()), HashSet::default());
        for (at, Finished { taken, mut diagnostics }) in all.into_iter().enumerate() {
            diagnostics.retain(|diagnostic| seen.insert(diagnostic.to_string()));
            if !diagnostics.is_empty() && log.wants_detail() {
                let mut detailed = Log::without(&self.options.no_warnings);
                drop(self.link_one(at, symbols, &mut detailed));
                diagnostics = detailed.into_diagnostics();
            }
            diagnostics.into_iter().for_each(|diagnostic| log.report(diagnostic));
            all_taken.extend(taken?);
        }
        Ok(all_taken)
    }

    fn link_one(&self, at: usize, symbols: &Symbols<'_>, log: &mut Log) -> Fatal<Linked> {
        let mut roots = self.common.clone();
        roots.entries.push(self.entries[at].clone());
        let mut steps = Steps { options: &self.options, log, timer: Timer::new(self.options.time) };
        let (unfinished, settled) = steps.begin(&self.units, symbols, &roots, false)?;
        steps.finish(unfinished, &settled, &[])
    }
}

impl fmt::Debug for Split {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Split").field("entry_points", &self.entry_points()).finish_non_exhaustive()
    }
}
