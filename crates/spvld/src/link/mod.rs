//! The link, as a list of [phases](crate::phases). [`Linked`] then writes the words.

mod archives;
mod built;
mod strict;
mod timer;
mod verify;

use self::{timer::Timer, verify::After};
use crate::{
    Error, Input, Linked, Options,
    analysis::{program::Roots, symbols::Symbols, units::Units},
    diagnostic::{Fatal, Log},
    phases::{adapt, entries, layout, reach, resolve, roots, select, shared, strip, target, unify},
};

/// Links `inputs` into one module. The same inputs and options give the same words.
///
/// # Errors
///
/// The error holds every problem that was found.
pub fn link(inputs: &[Input], options: &Options) -> Result<Linked, Error> {
    let (mut log, mut timer) = (Log::without(&options.no_warnings), Timer::new(options.time));
    let outcome = (|| {
        let units = timer.time("select", || units(inputs, options))?;
        let symbols = timer.time("resolve", || resolve::resolve(&units, options, &mut log))?;
        let roots = roots::roots(&units, &symbols, options, &mut log)?;
        strict::check(&units, &symbols, options, &mut log)?;
        link_roots(&units, &symbols, &roots, options, &mut log, timer)
    })();
    let (linked, warnings) = log.finish(outcome, options.fatal_warnings)?;
    Ok(linked.with_warnings(warnings))
}

/// Links `inputs` into one minimal module for each entry point.
///
/// Kernels that are an `Initializer` or `Finalizer` go into every module, before its own entry
/// point. The first module has the warnings of them all.
pub fn split(inputs: &[Input], options: &Options) -> Result<Vec<Linked>, Error> {
    let mut log = Log::without(&options.no_warnings);
    let outcome = (|| {
        let units = units(inputs, options)?;
        let symbols = resolve::resolve(&units, options, &mut log)?;
        let roots = roots::roots(&units, &symbols, options, &mut log)?;
        strict::check(&units, &symbols, options, &mut log)?;
        let link_one = |roots: Roots| {
            link_roots(&units, &symbols, &roots, options, &mut log, Timer::new(options.time))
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

fn link_roots(
    units: &Units,
    symbols: &Symbols<'_>,
    roots: &Roots,
    options: &Options,
    log: &mut Log,
    mut timer: Timer,
) -> Fatal<Linked> {
    let (mut graph, mut program) =
        timer.time("reach", || reach::reach(units, symbols, roots, options, log))?;
    verify::check(After::Reach, &graph, &program, units, log);
    let job = timer.time("target", || target::settle(&mut graph, &program, units, options, log))?;
    verify::check(After::Target, &graph, &program, units, log);
    timer.time("unify", || unify::unify(&mut graph, &program, job, log))?;
    verify::check(After::Unify, &graph, &program, units, log);
    timer.time("adapt", || adapt::bind(&mut graph, &program, job, log))?;
    verify::check(After::Adapt, &graph, &program, units, log);
    timer.time("shared", || shared::merge(&mut graph, &program, job, log))?;
    verify::check(After::Shared, &graph, &program, units, log);
    let job = timer.time("entries", || entries::complete(&mut graph, &mut program, job, log))?;
    verify::check(After::Entries, &graph, &program, units, log);
    if options.strip_debug {
        timer.time("strip", || strip::strip_debug(&mut graph));
        verify::check(After::Strip, &graph, &program, units, log);
    }
    let layout = timer.time("layout", || layout::lay_out(&mut graph, &program, job, log))?;
    verify::check(After::Layout, &graph, &program, units, log);
    verify::check_layout(&graph, &layout, log);
    let linked = Linked::new(units.clone(), graph, layout, timer.finish());
    if options.verify_ids && !log.has_errors() {
        linked.verify_ids()?;
    }
    Ok(linked)
}
