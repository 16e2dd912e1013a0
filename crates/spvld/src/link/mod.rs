//! The link, which runs the [phases](crate::phases) in [`steps`]. [`Linked`] then writes the words.

mod archives;
mod bindings;
mod built;
pub(crate) mod output;
#[cfg(test)]
mod pass_tests;
mod pipeline;
mod prepared;
mod split;
mod steps;
mod strict;
mod validate;
mod verify;

pub(crate) use self::prepared::describe as describe_constant;
use self::steps::{Settled, Steps, Unfinished};
pub use self::{
    prepared::{Prepared, SpecConstant, prepare},
    split::{Split, split},
};
use crate::{
    Error, Input, Linked, Options,
    diagnostic::{Fatal, Log},
    job::units::Units,
    phases::{resolve, roots, select},
    support::timer::Timer,
};

/// Links `inputs` into one module. The same inputs and options give the same words.
///
/// # Errors
///
/// The error holds every problem that was found.
pub fn link(inputs: &[Input], options: &Options) -> Result<Linked, Error> {
    if options.pipeline {
        return pipeline::join(split(inputs, options)?, options);
    }
    let mut log = Log::without(&options.no_warnings);
    let mut steps = Steps { options, log: &mut log, timer: Timer::new(options.time) };
    let outcome = begin(inputs, &mut steps, false)
        .and_then(|(unfinished, settled)| steps.finish(unfinished, &settled, &[]));
    let (linked, warnings) = log.finish(outcome, options.fatal_warnings)?;
    Ok(linked.with_warnings(warnings))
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
