//! Finds the jobs that can share work.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use spvld::{Cache, Options};

use super::Line;
use crate::commands::link::{Job, Shared, hlsl::FrontEndCall};
use crate::io::inputs::Source;

/// What a job's link depends on, but for the constants' values.
type Key<'a> = ((Option<&'a FrontEndCall>, Vec<(&'a Path, bool)>), Options);

fn key(job: &Job) -> Option<Key<'_>> {
    let sources = job.sources.iter().map(|source| source.as_ref().ok().map(Source::identity));
    let mut options = job.args.options();
    options.specs.clear();
    // Times would leave out what another job has done.
    let may_share = job.args.gives_one_module() && !options.time;
    let call = job.args.hlsl.as_ref().map(|hlsl| &hlsl.compilation.call);
    may_share.then_some(((call, sources.collect::<Option<_>>()?), options))
}

/// The jobs of one program come in a row, so that no more programs are held than there are threads.
pub fn group(lines: Vec<Line>) -> Vec<Line> {
    let (mut firsts, mut sizes) = (HashMap::new(), vec![0; lines.len()]);
    let mut groups = Vec::with_capacity(lines.len());
    for (at, (_, job)) in lines.iter().enumerate() {
        let first =
            job.as_ref().ok().and_then(key).map_or(at, |key| *firsts.entry(key).or_insert(at));
        sizes[first] += 1;
        groups.push(first);
    }
    // Two shaders from HLSL have no function in common, unless they take it from a library.
    let may_reuse = |((_, files), options): &&Key<'_>| options.optimise && !files.is_empty();
    let cache = (firsts.keys().filter(may_reuse).count() > 1).then(Cache::new);
    let programs: Vec<_> = sizes.into_iter().map(|size| (size > 1).then(Arc::default)).collect();
    let mut all: Vec<_> = groups.into_iter().zip(lines).collect();
    all.sort_by_key(|&(group, _)| group);
    for (group, (_, job)) in &mut all {
        if let Ok(job) = job {
            job.shared = Shared { program: programs[*group].clone(), cache: cache.clone() };
        }
    }
    all.into_iter().map(|(_, line)| line).collect()
}
