//! `spvld inspect --header`

use std::fs;
use std::path::{Path, PathBuf};

use spvld::inspect::{self, Header};

use crate::files::inputs::{self, InputFile};
use crate::files::output::{self, Destination};
use crate::files::places;
use crate::report::{self, Message, Outcome, Report};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Language {
    Glsl,
    Hlsl,
}

pub fn run(paths: &[PathBuf], language: Language, to: &Path, report: &mut Report) -> Outcome {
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
    report.messages.extend(header.warnings().iter().map(Message::from));
    let text = header.text().as_bytes();
    // The file keeps its time, so that a build compiles nothing that includes it.
    let is_current = matches!(Destination::of(to), Ok(Destination::File(..)))
        && fs::read(to).is_ok_and(|old| old == text);
    if is_current { Ok(()) } else { output::write(to, |out| out.write_all(text)) }
}
