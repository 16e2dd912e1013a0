//! What a shader compiler drops when it writes a library: execution modes, and the first values of
//! globals. What has left a trace is restored, and code that computes from the rest is refused.

mod constants;
mod initialisers;
mod modes;

pub(crate) use self::initialisers::report_remaining;
use crate::{
    diagnostic::{Fatal, Log},
    graph::{Graph, UnitId},
    job::{Job, program::Program},
};

pub(crate) fn restore(
    graph: &mut Graph,
    program: &mut Program,
    job: Job<'_>,
    log: &mut Log,
) -> Fatal<()> {
    if job.target.is_kernel()
        || !program.preambles.iter().any(|&own| is_library(job, graph.unit(own)))
    {
        return Ok(());
    }
    modes::restore(graph, program, job, log)?;
    if !program.entries.is_empty() {
        constants::check(graph, program, job, log);
        initialisers::check(graph, program, job, log);
    }
    Ok(())
}

fn is_library(job: Job<'_>, unit: UnitId) -> bool {
    job.units[unit].summary.entry_points == 0 && !job.units[unit].is_built()
}
