//! Calls DXC, and passes on what it says.
//!
//! DXC runs in a child process. It can crash on a source or on damaged bitcode, and one process can
//! make only one call at a time.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use serde::{Deserialize, Serialize};
use spvld_dxc::Dxc;
use spvld_dxc::hlsl::FrontEnd;

use super::process;
use crate::report::{Message, Outcome, Report, Severity};
use crate::sys::temporary::Exchange;

/// Starts the child process. It is not for users, but `python/spvld/_hlsl.py` starts one too.
const CHILD_FLAG: &str = "--internal-dxc";
const ANSWER_FILE: &str = "answer";
const OUTPUT_FILE: &str = "output";

/// What DXC made.
pub struct Made {
    pub bytes: Vec<u8>,
    pub warning: Option<Message>,
    /// The files that `#include` has read.
    pub included: Vec<PathBuf>,
}

/// The child finds the content of input N in the file `N` of its folder.
#[derive(Serialize, Deserialize)]
enum Request {
    Library { name: String, profile: String, arguments: Vec<String> },
    Link { names: Vec<String>, entry: String, profile: String },
    FrontEnd { source: PathBuf, arguments: Vec<String> },
}

/// DXC's warnings and the included files, or its errors.
type Answer = Result<(String, Vec<PathBuf>), String>;

/// Compiles HLSL to a DXIL library.
pub fn compile(
    dxc: Option<&Path>,
    (path, source): (&Path, &[u8]),
    profile: &str,
    arguments: &[String],
) -> Outcome<Made> {
    let name = path.to_string_lossy().into_owned();
    ask(
        dxc,
        &Request::Library { name, profile: profile.into(), arguments: arguments.to_vec() },
        &[source],
    )
}

/// Links named DXIL libraries.
pub fn link(
    dxc: Option<&Path>,
    libraries: &[(String, Vec<u8>)],
    entry: &str,
    profile: &str,
) -> Outcome<Made> {
    let (names, inputs): (_, Vec<_>) =
        libraries.iter().map(|(name, bytes)| (name.clone(), &**bytes)).unzip();
    ask(dxc, &Request::Link { names, entry: entry.into(), profile: profile.into() }, &inputs)
}

/// Compiles HLSL to SPIR-V that is not yet legal.
pub fn front_end(dxc: Option<&Path>, call: &FrontEnd) -> Outcome<Made> {
    fs::metadata(&call.source).map_err(|why| Message::cannot("read", &call.source, why))?;
    let FrontEnd { source, arguments } = call.clone();
    ask(dxc, &Request::FrontEnd { source, arguments }, &[])
}

impl Request {
    /// What it does, as a verb and its object.
    fn task(&self) -> String {
        match self {
            Self::Library { name, .. } => format!("compile {name}"),
            Self::Link { names, .. } => format!("link {}", names.join(", ")),
            Self::FrontEnd { source, .. } => format!("compile {}", source.display()),
        }
    }
}

fn ask(dxc: Option<&Path>, request: &Request, inputs: &[&[u8]]) -> Outcome<Made> {
    ask_child(dxc, request, inputs).map_err(|error| {
        Message::error("dxc", format!("cannot run DXC to {}: {error}", request.task()))
    })?
}

fn ask_child(dxc: Option<&Path>, request: &Request, inputs: &[&[u8]]) -> io::Result<Outcome<Made>> {
    let mut exchange = Exchange::new()?;
    let (answer, output) = (exchange.place(ANSWER_FILE), exchange.place(OUTPUT_FILE));
    for (number, bytes) in inputs.iter().enumerate() {
        fs::write(exchange.place(&number.to_string()), bytes)?;
    }
    let mut child = Command::new(env::current_exe()?);
    let child = child.arg(CHILD_FLAG).arg(exchange.folder()).args(dxc);
    let ended = process::feed(child, &serde_json::to_vec(request)?)?;
    let answer = fs::read(answer).ok().filter(|_| ended.status.success());
    let error = match answer.map(|answer| serde_json::from_slice::<Answer>(&answer)).transpose()? {
        Some(Ok((said, included))) => {
            return Ok(Ok(Made { bytes: fs::read(output)?, warning: warning(&said), included }));
        }
        Some(Err(said)) => Message::error("dxc", format!("cannot {} with DXC", request.task()))
            .quoting(process::lines(said.as_bytes())),
        None => {
            let text = format!("DXC crashed ({}) when asked to {}", ended.status, request.task());
            let crash = Message::error("dxc", text).with_notes(process::lines(&ended.stderr));
            match request {
                Request::Link { .. } => {
                    crash.with_help("one of these is probably damaged; compile it again")
                }
                _ => crash,
            }
        }
    };
    Ok(Err(error.into()))
}

fn warning(said: &str) -> Option<Message> {
    let lines = process::lines(said.as_bytes());
    let message = Message::new(Severity::Warning, "dxc", "DXC says");
    (!lines.is_empty()).then(|| message.quoting(lines))
}

/// Reports DXC's warning, or fails with it if warnings `are_fatal`.
pub fn pass_on(warning: Option<Message>, are_fatal: bool, report: &mut Report) -> Outcome {
    match warning {
        Some(mut warning) if are_fatal => {
            warning.severity = Severity::Error;
            return Err(warning.into());
        }
        _ => report.messages.extend(warning),
    }
    Ok(())
}

/// Does the child's work, if that is what the arguments ask for.
pub fn serve_if_child(arguments: &[OsString]) -> Option<ExitCode> {
    let [_, flag, folder, dxc @ ..] = arguments else { return None };
    (flag == CHILD_FLAG).then(|| match serve(Path::new(folder), dxc.first().map(Path::new)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "{error}");
            ExitCode::FAILURE
        }
    })
}

fn serve(folder: &Path, dxc: Option<&Path>) -> io::Result<()> {
    let request = serde_json::from_reader(io::stdin().lock())?;
    let input = |number: usize| fs::read(folder.join(number.to_string()));
    let made = match (Dxc::load(dxc), request) {
        (Err(error), _) => Err(error),
        (Ok(dxc), Request::Library { name, profile, arguments }) => {
            let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
            dxc.compile_library(&input(0)?, Path::new(&name), &profile, &arguments)
        }
        (Ok(dxc), Request::Link { names, entry, profile }) => {
            let files = (0..names.len()).map(input).collect::<io::Result<Vec<_>>>()?;
            let libraries: Vec<_> =
                names.iter().zip(&files).map(|(name, bytes)| (&**name, &**bytes)).collect();
            dxc.link(&libraries, &entry, &profile)
        }
        (Ok(dxc), Request::FrontEnd { source, arguments }) => {
            FrontEnd { source, arguments }.run(&dxc)
        }
    };
    let answer: Answer = match made {
        Ok(output) => {
            fs::write(folder.join(OUTPUT_FILE), output.bytes)?;
            Ok((output.messages, output.included))
        }
        Err(error) => Err(error.to_string()),
    };
    fs::write(folder.join(ANSWER_FILE), serde_json::to_vec(&answer)?)
}
