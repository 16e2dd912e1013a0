//! The link, which runs the [phases](crate::phases) in [`steps`]. [`Linked`] then writes the words.

mod archives;
mod bindings;
mod built;
mod pipeline;
mod prepared;
mod steps;
mod strict;
mod verify;

pub(crate) use self::prepared::describe as describe_constant;
pub use self::prepared::{Prepared, SpecConstant, prepare};
use self::steps::{Settled, Steps, Unfinished};
use crate::{
    Error, Input, Linked, Options,
    analysis::{program::Roots, timer::Timer, units::Units},
    diagnostic::{Fatal, Log},
    phases::{resolve, roots, select},
};

/// Links `inputs` into one module. The same inputs and options give the same words.
///
/// # Errors
///
/// The error holds every problem that was found.
pub fn link(inputs: &[Input], options: &Options) -> Result<Linked, Error> {
    if options.pipeline {
        return pipeline::join(pipeline::split(inputs, options)?, options);
    }
    let mut log = Log::without(&options.no_warnings);
    let mut steps = Steps { options, log: &mut log, timer: Timer::new(options.time) };
    let outcome = begin(inputs, &mut steps, false)
        .and_then(|(unfinished, settled)| steps.finish(unfinished, &settled, &[]));
    let (linked, warnings) = log.finish(outcome, options.fatal_warnings)?;
    Ok(linked.with_warnings(warnings))
}

/// Links `inputs` into one minimal module for each entry point.
///
/// Kernels that are an `Initializer` or `Finalizer` go into every module, before its own entry
/// point. The first module has the warnings of them all.
pub fn split(inputs: &[Input], options: &Options) -> Result<Vec<Linked>, Error> {
    if options.pipeline {
        return pipeline::split(inputs, options);
    }
    let mut log = Log::without(&options.no_warnings);
    let outcome = (|| {
        let units = units(inputs, options)?;
        let symbols = resolve::resolve(&units, options, &mut log)?;
        let mut roots = roots::roots(&units, &symbols, options, &mut log)?;
        strict::check(&units, &symbols, options, &mut log)?;
        bindings::plan(&units, &symbols, &mut roots, options, &mut log)?;
        let link_one = |roots: Roots| {
            let mut steps = Steps { options, log: &mut log, timer: Timer::new(options.time) };
            let (unfinished, settled) = steps.begin(&units, &symbols, &roots, false)?;
            steps.finish(unfinished, &settled, &[])
        };
        roots::split(roots)?.map(link_one).collect::<Fatal<Vec<Linked>>>()
    })();
    log.forget_repeats();
    let (modules, mut warnings) = log.finish(outcome, options.fatal_warnings)?;
    Ok(modules.into_iter().map(|one| one.with_warnings(std::mem::take(&mut warnings))).collect())
}

fn units(inputs: &[Input], options: &Options) -> Fatal<Units> {
    archives::take_needed_members(select::units(inputs, options)?, options)
}

/// The first half of a link of all roots.
fn begin(
    inputs: &[Input],
    steps: &mut Steps<'_>,
    will_specialise: bool,
) -> Fatal<(Unfinished, Settled)> {
    let Steps { options, log, timer } = steps;
    let units = timer.time("select", || units(inputs, options))?;
    let symbols = timer.time("resolve", || resolve::resolve(&units, options, log))?;
    let mut roots = roots::roots(&units, &symbols, options, log)?;
    strict::check(&units, &symbols, options, log)?;
    bindings::plan(&units, &symbols, &mut roots, options, log)?;
    steps.begin(&units, &symbols, &roots, will_specialise)
}
