//! Calls DXC, and passes on what it says.

use std::env;
use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};

use serde::{Deserialize, Serialize};
use spvld_dxc::Dxc;

use super::process;
use crate::report::{Failure, Message, Outcome, Report, Severity};
use crate::sys::temporary::Exchange;

/// Starts the child process that links. It is not for users.
const CHILD_FLAG: &str = "--internal-dxc-link";
const ANSWER_FILE: &str = "answer";
const OUTPUT_FILE: &str = "output";

pub fn compile(
    dxc: Option<&Path>,
    (path, source): (&Path, &[u8]),
    profile: &str,
    arguments: &[String],
    report: &mut Report,
) -> Outcome<spvld_dxc::Output> {
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let output =
        Dxc::load(dxc).and_then(|dxc| dxc.compile_library(source, path, profile, &arguments));
    let task = format!("compile {}", path.display());
    let output = output.map_err(|error| failure(&task, &error.to_string()))?;
    report.messages.extend(warning(&output.messages));
    Ok(output)
}

/// The child finds library N in the file `N` of its folder.
#[derive(Serialize, Deserialize)]
struct Request {
    names: Vec<String>,
    entry: String,
    profile: String,
}

/// DXC's warnings, or its errors.
type Answer = Result<String, String>;

/// Links named libraries. That happens in a child process, because DXC trusts their bitcode, and
/// crashes or exits if it is damaged. The shader comes with DXC's warning, if there is one.
pub fn link(
    dxc: Option<&Path>,
    libraries: &[(String, Vec<u8>)],
    entry: &str,
    profile: &str,
) -> Outcome<(Vec<u8>, Option<Message>)> {
    let names = libraries.iter().map(|(name, _)| name.clone()).collect();
    let request = Request { names, entry: entry.into(), profile: profile.into() };
    ask_child(dxc, libraries, &request)
        .map_err(|error| Message::error("dxc", format!("cannot run DXC's linker: {error}")))?
}

fn ask_child(
    dxc: Option<&Path>,
    libraries: &[(String, Vec<u8>)],
    request: &Request,
) -> io::Result<Outcome<(Vec<u8>, Option<Message>)>> {
    let mut exchange = Exchange::new()?;
    let (answer, output) = (exchange.place(ANSWER_FILE), exchange.place(OUTPUT_FILE));
    for (number, (_, bytes)) in libraries.iter().enumerate() {
        fs::write(exchange.place(&number.to_string()), bytes)?;
    }
    let mut child = Command::new(env::current_exe()?);
    let child = child.arg(CHILD_FLAG).arg(exchange.folder()).args(dxc);
    let ended = process::feed(child, &serde_json::to_vec(request)?)?;
    let answer = fs::read(answer).ok().filter(|_| ended.status.success());
    Ok(match answer.map(|answer| serde_json::from_slice::<Answer>(&answer)).transpose()? {
        Some(Ok(said)) => Ok((fs::read(output)?, warning(&said))),
        Some(Err(said)) => Err(failure("link", &said)),
        None => {
            let names = request.names.join(", ");
            let text = format!("DXC crashed ({}) while linking {names}", ended.status);
            let message = Message::error("dxc", text).with_notes(process::lines(&ended.stderr));
            Err(message.with_help("one of these is probably damaged; compile it again").into())
        }
    })
}

/// Does the child's work, if that is what the arguments ask for.
pub fn serve_if_child(arguments: &[OsString]) -> Option<ExitCode> {
    let [_, flag, folder, dxc @ ..] = arguments else { return None };
    (flag == CHILD_FLAG).then(|| match serve(folder.into(), dxc.first().map(Path::new)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "{error}");
            ExitCode::FAILURE
        }
    })
}

fn serve(folder: PathBuf, dxc: Option<&Path>) -> io::Result<()> {
    let Request { names, entry, profile } = serde_json::from_reader(io::stdin().lock())?;
    let files = (0..names.len()).map(|number| fs::read(folder.join(number.to_string())));
    let files = files.collect::<io::Result<Vec<_>>>()?;
    let libraries: Vec<_> = names.iter().zip(&files).map(|(n, bytes)| (&**n, &**bytes)).collect();
    let answer: Answer = match Dxc::load(dxc).and_then(|dxc| dxc.link(&libraries, &entry, &profile))
    {
        Ok(output) => {
            fs::write(folder.join(OUTPUT_FILE), output.bytes).map(|()| Ok(output.messages))?
        }
        Err(error) => Err(error.to_string()),
    };
    fs::write(folder.join(ANSWER_FILE), serde_json::to_vec(&answer)?)
}

fn failure(task: &str, said: &str) -> Failure {
    let message = Message::error("dxc", format!("cannot {task} with DXC"));
    message.with_notes(process::lines(said.as_bytes())).into()
}

fn warning(said: &str) -> Option<Message> {
    let lines = process::lines(said.as_bytes());
    let message = Message::new(Severity::Warning, "dxc", "DXC says");
    (!lines.is_empty()).then(|| message.with_notes(lines))
}
