//! Runs a dispatch in a child process, so that a hang or a crash of the driver ends only that.
//!
//! The child is this program again. Request and answer are files, because drivers and kernels print.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{self, Command, ExitStatus, Stdio};
use std::time::Duration;
use std::{env, thread};

use spvld_device::{Api, Dispatch, Error, Output};
use wait_timeout::ChildExt;

use super::devices::Choice;
use crate::sys::temporary::Exchange;

const REQUEST: &str = "request.json";
const ANSWER: &str = "answer.json";

/// A kernel that prints in an endless loop must not flood the report.
const MOST_PRINTED: u64 = 64 << 10;

pub enum Ending {
    Answered(Result<Output, Error>),
    TimedOut,
    Died(ExitStatus),
}

/// How the child ended, and what it printed.
pub fn run(device: &Choice, dispatch: &Dispatch, limit: Duration) -> io::Result<(Ending, String)> {
    let mut exchange = Exchange::new()?;
    let answer = exchange.place(ANSWER);
    let request = serde_json::to_vec(&(device.api, device.index, dispatch))?;
    fs::write(exchange.place(REQUEST), request)?;
    let printed = tempfile::tempfile()?;
    let mut command = Command::new(env::current_exe()?);
    command.args(["test", "--internal-serve"]).arg(exchange.folder()).stdin(Stdio::piped());
    let mut child = command.stdout(printed.try_clone()?).stderr(printed.try_clone()?).spawn()?;
    let _sign_of_life = child.stdin.take();
    let status = child.wait_timeout(limit)?;
    if status.is_none() {
        child.kill()?;
        // A process that is stuck in the kernel's part of a driver may never end.
        child.wait_timeout(limit)?;
    }
    // An answer stands even if the driver then fails to shut down.
    let answer = fs::read(answer).unwrap_or_default();
    let ending = match serde_json::from_slice(&answer) {
        Ok(answer) => Ending::Answered(answer),
        Err(_) => status.map_or(Ending::TimedOut, Ending::Died),
    };
    Ok((ending, beginning_of(printed)?))
}

fn beginning_of(mut file: File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    (&file).take(MOST_PRINTED).read_to_end(&mut bytes)?;
    if file.metadata()?.len() > MOST_PRINTED {
        bytes.extend(b"\n(the rest is cut)");
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// The child's side.
pub fn serve(folder: &Path) -> io::Result<()> {
    // The pipe closes if the parent is killed, and a hanging test must not outlive it.
    thread::Builder::new().spawn(|| {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        process::abort();
    })?;
    let request = fs::read(folder.join(REQUEST))?;
    let (api, index, dispatch): (Api, usize, Dispatch) = serde_json::from_slice(&request)?;
    let answer = spvld_device::devices(api).and_then(|devices| {
        let gone = || Error::Invalid("the device is gone".into());
        devices.get(index).ok_or_else(gone)?.run(&dispatch)
    });
    fs::write(folder.join(ANSWER), serde_json::to_vec(&answer)?)
}
