//! Completes each entry point: its name, workgroup size, modes, interface and wrapper.

mod demands;
mod fast_math;
mod feedback;
mod interface;
mod interpolation;
mod mode_stages;
mod modes;
mod naming;
mod needed_modes;
mod reached;
mod stage;
mod task_payload;
mod volatile;
mod workgroup;
mod wrappers;

use crate::{
    Diagnostic,
    diagnostic::{Fatal, Log},
    graph::{Graph, NodeId},
    job::{Job, program::Program},
};

/// The part that comes before optimising, since it looks at the wrappers as they were written.
pub(crate) fn name(graph: &mut Graph, program: &mut Program, job: Job<'_>, log: &mut Log) {
    naming::rename(graph, program, log);
    naming::merge_repeats(graph, program, job, log);
    program.calls_entries = wrappers::has_callers(graph, program);
}

/// Gives the job anew, as a workgroup size may need a later version.
pub(crate) fn complete<'a>(
    graph: &mut Graph,
    program: &mut Program,
    mut job: Job<'a>,
    log: &mut Log,
) -> Fatal<Job<'a>> {
    job.target.version = workgroup::confine_sizes(graph, &program.entries, job, log);
    demands::meet(graph, program, job, log)?;
    // An HLSL front end leaves this to the passes after it.
    let is_one_compilation = job.units.are_one_compilation(job.units.ids());
    if !is_one_compilation || job.options.optimise || job.options.legalise {
        volatile::mark(graph, &program.entries, job);
    }
    if !is_one_compilation {
        interpolation::fit_stages(graph, &program.entries, job, log);
        fast_math::restate(graph, &program.entries)?;
    }
    wrappers::wrap(graph, program);
    if job.options.fold_wrappers {
        wrappers::fold(graph, program);
    }
    mode_stages::check(graph, &program.entries, job, log);
    modes::keep_once(graph, &program.entries, job, log);

    if job.options.stub_entry && program.entries.is_empty() {
        program.entries.push(wrappers::stub(graph, job));
    }
    Ok(job)
}

fn about_entry(error: Diagnostic, graph: &Graph, job: Job<'_>, entry: NodeId) -> Diagnostic {
    error.about(graph.entry_name(entry)).in_file(&job.file(graph, entry))
}
