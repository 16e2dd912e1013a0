//! `spvld inspect --header`

use std::fs;
use std::path::{Path, PathBuf};

use clap::Arg;
use spvld::LinkOption;
use spvld::inspect::{self, Direction, Header, HeaderOptions};

use crate::flags::{self, Flags, Selection};
use crate::io::inputs::{self, InputFile};
use crate::io::output::{self, Destination, STDOUT};
use crate::io::places;
use crate::report::{self, Outcome, Report};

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
    /// Say whether a parameter is in, out or inout, where the library does not show it
    #[arg(long, value_name = "FUNCTION:PARAMETER=DIRECTION", value_parser = direction, requires = "header")]
    direction: Vec<(String, String, Direction)>,
    /// Leave out this struct, which the including file declares; * stands for any text
    #[arg(long, value_name = "NAME", requires = "header")]
    omit_struct: Vec<String>,
    #[command(flatten)]
    flags: Flags<Self>,
}

impl Selection for Args {
    fn select(option: LinkOption, flag: Arg) -> Option<Arg> {
        flags::FOR_WARNINGS.contains(&option).then(|| flag.requires("header"))
    }
}

fn direction(text: &str) -> Result<(String, String, Direction), &'static str> {
    const FORM: &str = "expected FUNCTION:PARAMETER=in, =out or =inout";
    let (names, keyword) = text.rsplit_once('=').ok_or(FORM)?;
    let (function, parameter) = names.rsplit_once(':').ok_or(FORM)?;
    let direction = match keyword.trim() {
        "in" => Direction::In,
        "out" => Direction::Out,
        "inout" => Direction::InOut,
        _ => return Err(FORM),
    };
    Ok((function.trim().into(), parameter.trim().into(), direction))
}

pub fn run(paths: &[PathBuf], language: Language, args: &Args, report: &mut Report) -> Outcome {
    let to = args.output.as_deref().unwrap_or(Path::new(STDOUT));
    let language = match language {
        Language::Glsl => inspect::Language::Glsl,
        Language::Hlsl => inspect::Language::Hlsl,
    };
    places::check_inputs_survive([to], paths.iter().map(PathBuf::as_path))?;
    let files: Vec<_> = paths.iter().cloned().map(InputFile::new).collect();
    let mut options = HeaderOptions::default();
    (options.directions, options.omitted_structs) =
        (args.direction.clone(), args.omit_struct.clone());
    let header = inputs::while_unchanged(&files, || {
        let libraries = report::all(files.iter().map(|file| file.open(None)))?;
        Ok(Header::with_options(&libraries, language, &options)?)
    })?;
    report.add_warnings(header.warnings(), &args.flags.options)?;
    let text = header.text().as_bytes();
    // The file keeps its time, so that a build compiles nothing that includes it.
    let is_current = matches!(Destination::of(to), Ok(Destination::File(..)))
        && fs::read(to).is_ok_and(|old| old == text);
    if is_current { Ok(()) } else { output::write(to, |out| out.write_all(text)) }
}
