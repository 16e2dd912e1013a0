//! `spvld inspect --header`

use std::fs;
use std::path::{Path, PathBuf};

use spvld::Warning;
use spvld::inspect::{self, Header};

use crate::files::inputs::{self, InputFile};
use crate::files::output::{self, Destination, STDOUT};
use crate::files::places;
use crate::link;
use crate::report::{self, Failure, Message, Outcome, Report, Severity};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Language {
    Glsl,
    Hlsl,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Write the header to this file, unless that has it already
    #[arg(short, long, value_name = "FILE", requires = "header")]
    output: Option<PathBuf>,
    /// Leave out the header's warning with this name
    #[arg(long = "no-warn", value_name = "NAME", requires = "header")]
    #[arg(value_parser = link::warning(), hide_possible_values = true)]
    no_warnings: Vec<Warning>,
    /// Write no header that has a warning
    #[arg(long, requires = "header")]
    fatal_warnings: bool,
}

pub fn run(paths: &[PathBuf], language: Language, args: &Args, report: &mut Report) -> Outcome {
    let to = args.output.as_deref().unwrap_or(Path::new(STDOUT));
    let language = match language {
        Language::Glsl => inspect::Language::Glsl,
        Language::Hlsl => inspect::Language::Hlsl,
    };
    places::check_inputs_survive([to], paths.iter().map(PathBuf::as_path))?;
    let files: Vec<_> = paths.iter().cloned().map(InputFile::new).collect();
    let header = inputs::while_unchanged(&files, || {
        let libraries = report::all(files.iter().map(|file| file.open(None)))?;
        Ok(Header::new(&libraries, language)?)
    })?;
    let is_off = |kind| args.no_warnings.contains(&kind);
    let warnings = header.warnings().iter().filter(|one| !one.warning().is_some_and(is_off));
    let mut warnings: Vec<Message> = warnings.map(Message::from).collect();
    if args.fatal_warnings && !warnings.is_empty() {
        warnings.iter_mut().for_each(|warning| warning.severity = Severity::Error);
        return Err(Failure(warnings));
    }
    report.messages.extend(warnings);
    let text = header.text().as_bytes();
    // The file keeps its time, so that a build compiles nothing that includes it.
    let is_current = matches!(Destination::of(to), Ok(Destination::File(..)))
        && fs::read(to).is_ok_and(|old| old == text);
    if is_current { Ok(()) } else { output::write(to, |out| out.write_all(text)) }
}
