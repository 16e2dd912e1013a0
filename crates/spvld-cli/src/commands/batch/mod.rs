//! `spvld batch`

mod bundled;
mod claims;
mod progress;
mod variants;

use std::collections::HashMap;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use clap::FromArgMatches;

use self::bundled::Bundled;
use self::claims::Claims;
use self::progress::Progress;
use crate::commands::link::{self, Job};
use crate::flags;
use crate::io::{inputs::InputFile, places, response::Expanded, text};
use crate::report::{JobLine, Message, Outcome, Report};
use crate::sys::parallel;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A file with the arguments of one link or `hlsl` command on each line; - is stdin
    #[arg(value_name = "JOBS")]
    file: PathBuf,
    /// Run at most N links at a time [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    bundled: bundled::Args,
}

/// A job, or why there is none, with its line number.
type Line = (usize, Outcome<Job>);

pub fn run(args: Args, response_files: &[PathBuf], report: &mut Report) -> Outcome {
    let text = text::read(&args.file).map_err(|why| Message::cannot("read", &args.file, why))?;
    let threads = args.jobs.map_or_else(parallel::cores, usize::from);
    let mut lines = parse(&text, threads);
    let own_files = || response_files.iter().chain([&args.file]).map(PathBuf::as_path);
    places::check_inputs_survive(args.bundled.bundle.as_deref(), own_files())?;
    let mut bundled = Bundled::new(&args.bundled);
    let admit = |job: &mut Job| {
        places::check_inputs_survive(job.args.reports(), own_files())?;
        bundled.as_ref().map_or(Ok(()), |bundled| bundled.redirect(job))
    };
    for (_, outcome) in &mut lines {
        if let Ok(job) = outcome
            && let Err(failure) = admit(job)
        {
            *outcome = Err(failure);
        }
    }
    share_inputs(&mut lines);
    share_compilations(&mut lines);
    let claims = Claims::settle(&mut lines);

    let (total, progress) = (lines.len(), Progress::new(lines.len(), report.format));
    let mut finished = parallel::map(variants::group(lines).into_iter(), threads, |(line, job)| {
        let mut said = Report::default();
        let outcome = job.and_then(|job| {
            job.run(&mut said, |path| claims.add(path, line))?;
            Ok(job.sink.into_held())
        });
        progress.count(outcome.is_ok());
        (line, said.messages, outcome)
    });
    drop(progress);
    finished.sort_by_key(|&(line, ..)| line);

    let mut failed = 0;
    for (line, messages, outcome) in finished {
        let keep = |held| bundled.as_mut().map_or(Ok(()), |bundled| bundled.add(line, held));
        let failure = outcome.and_then(keep).err();
        failed += usize::from(failure.is_some());
        for mut message in messages.into_iter().chain(failure.unwrap_or_default().0) {
            message.job = Some(JobLine { file: args.file.to_string_lossy().into(), line });
            report.add(message);
        }
    }
    if failed > 0 {
        let unwritten = if bundled.is_some() { ", so the bundle is not written" } else { "" };
        let text = format!("{failed} of {total} jobs failed{unwritten}");
        return Err(Message::error("batch", text).into());
    }
    bundled.map_or(Ok(()), |bundled| bundled.write(threads))
}

fn parse(text: &[u8], threads: usize) -> Vec<Line> {
    /// Lines for each parser, which costs as much to set up as a few lines do.
    const SHARE: usize = 128;
    let lines: Vec<_> = (1..).zip(text.lines()).collect();
    let shares = parallel::map(lines.chunks(SHARE), threads, |lines| {
        let mut parser = link::parser();
        let job = |&(number, line)| Some((number, parse_line(line, &mut parser).transpose()?));
        lines.iter().filter_map(job).collect::<Vec<_>>()
    });
    shares.into_iter().flatten().collect()
}

/// `None` for a blank line or a comment.
fn parse_line(line: &[u8], parser: &mut clap::Command) -> Outcome<Option<Job>> {
    let words = text::words(line).map_err(Message::usage)?;
    let Some(first) = words.first() else { return Ok(None) };
    let names_the_program = first == "spvld" || first == "spirv-link";
    let mut expanded = Expanded::new(words.into_iter().skip(names_the_program.into()))?;
    if expanded.words.first().is_some_and(|first| first == "hlsl") {
        let args = link::hlsl::parse(expanded.words.split_off(1), parser)?;
        return Job::new(args, expanded.response_files).map(Some);
    }
    flags::respell_levels(&mut expanded.words);
    link::drop_meaningless_flags(&mut expanded.words);
    let mut matches = parser.try_get_matches_from_mut(expanded.words)?;
    Job::new(link::Args::from_arg_matches_mut(&mut matches)?, expanded.response_files).map(Some)
}

/// Jobs that name one file then open it once, and the last of them to end frees it.
fn share_inputs(lines: &mut [Line]) {
    let mut files = HashMap::<Box<Path>, Arc<InputFile>>::new();
    let jobs = lines.iter_mut().filter_map(|(_, job)| job.as_mut().ok());
    for source in jobs.flat_map(|job| &mut job.sources).flatten() {
        let shared = files.entry(source.file.path().into()).or_insert_with(|| source.file.clone());
        source.file = shared.clone();
    }
}

/// Jobs that ask the same of DXC's front end then run it once.
fn share_compilations(lines: &mut [Line]) {
    let mut compilations = HashMap::new();
    for hlsl in lines.iter_mut().filter_map(|(_, job)| job.as_mut().ok()?.args.hlsl.as_mut()) {
        let own = &mut hlsl.compilation;
        *own = Arc::clone(compilations.entry(own.call.clone()).or_insert_with(|| own.clone()));
    }
}
