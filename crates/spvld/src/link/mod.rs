//! The link, as a list of phases. Each has a folder here, and answers one question.
//!
//! | Phase | Question |
//! |---|---|
//! | [`select`] | Which modules take part, and which of their entry points? |
//! | [`resolve`] | Which definition does each name mean? |
//! | [`reach`] | Which atoms do the roots need? They become the nodes of a [`Graph`]. |
//! | [`target`] | Which version and models does the output have, and what must change for them? |
//! | [`unify`] | Which types and constants are the same one? |
//! | [`adapt`] | What must be added so that calls fit their callees? |
//! | [`shared`] | Which built-ins, resources and stage variables are the same one? |
//! | [`entries`] | Which interface, modes and wrapper does each entry point need? |
//! | [`layout`] | What is live, in which order, with which ids and capabilities? |
//!
//! [`Linked`] then writes the words. A phase reports a problem to the [`Log`] and goes on, so that
//! one run finds them all.

mod adapt;
mod entries;
pub(crate) mod layout;
mod reach;
mod resolve;
mod select;
mod shared;
mod strict;
mod strip;
pub(crate) mod survey;
mod target;
mod timer;
mod unify;
mod usage;

use self::{resolve::Symbols, select::Roots, target::Target, timer::Timer};
pub(crate) use self::{select::Units, usage::Stages};
use crate::{
    Error, Input, Linked, Options,
    diagnostic::{Fatal, Log},
    graph::{Graph, NodeId},
};

/// Links `inputs` into one module. The same inputs and options give the same words.
///
/// # Errors
///
/// The error holds every problem that was found.
pub fn link(inputs: &[Input], options: &Options) -> Result<Linked, Error> {
    let (mut log, mut timer) = (Log::default(), Timer::new(options.time));
    let outcome = (|| {
        let units = timer.time("select", || select::units(inputs, options))?;
        let symbols = timer.time("resolve", || resolve::resolve(&units, options, &mut log))?;
        let roots = select::roots(&units, &symbols, options, &mut log)?;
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
    let mut log = Log::default();
    let outcome = (|| {
        let units = select::units(inputs, options)?;
        let symbols = resolve::resolve(&units, options, &mut log)?;
        let roots = select::roots(&units, &symbols, options, &mut log)?;
        strict::check(&units, &symbols, options, &mut log)?;
        let link_one = |roots: Roots| {
            link_roots(&units, &symbols, &roots, options, &mut log, Timer::new(options.time))
        };
        roots.for_each_entry()?.map(link_one).collect::<Fatal<Vec<Linked>>>()
    })();
    log.forget_repeats();
    let (modules, mut warnings) = log.finish(outcome, options.fatal_warnings)?;
    Ok(modules.into_iter().map(|one| one.with_warnings(std::mem::take(&mut warnings))).collect())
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
    let job = timer.time("target", || target::settle(&mut graph, &program, units, options, log))?;
    timer.time("unify", || unify::unify(&mut graph, units, log));
    timer.time("adapt", || adapt::bind(&mut graph, &program, job, log))?;
    timer.time("shared", || shared::merge(&mut graph, &program, job, log))?;
    let job = timer.time("entries", || entries::complete(&mut graph, &mut program, job, log))?;
    if options.strip_debug {
        timer.time("strip", || strip::strip_debug(&mut graph));
    }
    let layout = timer.time("layout", || layout::lay_out(&mut graph, &program, job, log))?;
    let linked = Linked::new(units.clone(), graph, layout, timer.finish());
    if options.verify_ids && !log.has_errors() {
        linked.verify_ids()?;
    }
    Ok(linked)
}

/// What no phase changes.
#[derive(Clone, Copy)]
struct Job<'a> {
    units: &'a Units,
    options: &'a Options,
    target: Target,
}

impl Job<'_> {
    /// The input that a node comes from.
    fn file(&self, graph: &Graph, node: NodeId) -> String {
        self.units[graph.unit(node)].name()
    }

    /// A node for a message: `` `scale` in lib.spv``.
    fn place(&self, graph: &Graph, node: NodeId) -> String {
        self.units.place(graph, node)
    }
}
