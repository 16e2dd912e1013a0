//! Settles the output's version and models, and rewrites the code that they would break.

mod buffer_blocks;
mod explicit_layout;
mod models;
mod subgroups;
mod upgrade;

use spvld_grammar::Version;

use crate::{
    Diagnostic, Help, LinkOption, Options, Problem,
    diagnostic::{Fatal, Log},
    graph::Graph,
    job::{Job, Target, program::Program, units::Units},
};

pub(crate) fn settle<'a>(
    graph: &mut Graph,
    program: &Program,
    units: &'a Units,
    options: &'a Options,
    log: &mut Log,
) -> Fatal<Job<'a>> {
    let version = highest_version(graph, program, units, options, log);
    let (addressing, memory) = models::merge(graph, program, units, log);
    let job = Job { units, options, target: Target { version, addressing, memory } };
    check_environment(graph, program, job, log);
    buffer_blocks::modernise(graph, program, job, log)?;
    let versions = program.preambles.iter().map(|&node| units[graph.unit(node)].summary.version);
    if versions.min().is_some_and(|lowest| lowest < version) {
        subgroups::check(graph, program, job, log)?;
        upgrade::upgrade(graph, job);
        explicit_layout::remove_where_forbidden(graph, job, log)?;
    }
    Ok(job)
}

fn check_environment(graph: &Graph, program: &Program, job: Job<'_>, log: &mut Log) {
    let (Some(env), Some(&preamble)) = (job.options.target_env, program.preambles.first()) else {
        return;
    };
    let is_kernel = job.units[graph.unit(preamble)].summary.is_kernel();
    if env.is_for_kernels() == Some(!is_kernel) {
        let file = job.file(graph, preamble);
        let what = if is_kernel { "kernels" } else { "shaders" };
        let message = format!("{file} is code for {what}, which {env} does not run");
        let help = LinkOption::TARGET_ENV.help("{} sets the version alone");
        let help = help.with_value(format!("spv{}", env.version()));
        log.report(Diagnostic::error(Problem::Model, message).in_file(&file).with_help(help));
    }
}

/// A module that nothing reaches does not count.
fn highest_version(
    graph: &Graph,
    program: &Program,
    units: &Units,
    options: &Options,
    log: &mut Log,
) -> Version {
    let mut highest = Version::V1_0;
    for id in program.preambles.iter().map(|&one| graph.unit(one)) {
        let unit = &units[id];
        let version = unit.summary.version;
        highest = highest.max(version);
        if let Some(env) = options.target_env.filter(|env| env.version() < version) {
            let (file, most) = (unit.name(), env.version());
            let message = format!("{file} is SPIR-V {version}, but {env} takes at most {most}");
            let error = Diagnostic::error(Problem::Version, message).in_file(&file);
            let help = Help::from(format!("compile it for {env}"));
            log.report(
                error.with_help(help.or(LinkOption::TARGET_ENV.help("give a later {}, or none"))),
            );
        }
    }
    highest
}
