//! Runs the programs of SPIRV-Tools.

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::thread;

use crate::report::{Message, Outcome};

/// A program that takes a module on standard input.
pub struct Tool<'a> {
    /// Its name on `PATH`, which is also the name of the flag that gives `path`.
    pub name: &'static str,
    pub path: Option<&'a Path>,
}

impl Tool<'_> {
    /// Its standard output. If it fails, the message says that it `failed_to`, and quotes it.
    pub fn run(&self, arguments: &[&str], module: &[u8], failed_to: &str) -> Outcome<Vec<u8>> {
        let (name, program) = (self.name, self.path.unwrap_or(Path::new(self.name)));
        let output = feed(Command::new(program).args(arguments).arg("-"), module);
        let output = output.map_err(|error| {
            Message::error("tool", format!("cannot run {}: {error}", program.display()))
                .with_help(format!("put SPIRV-Tools' {name} on PATH, or give --{name} PATH"))
        })?;
        if output.status.success() {
            return Ok(output.stdout);
        }
        let message = Message::error("tool", format!("{name} {failed_to} ({})", output.status));
        Err(message.with_notes(lines(&output.stderr)).into())
    }
}

/// What a program said, as notes for a message.
pub fn lines(said: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(said);
    text.lines().filter(|line| !line.is_empty()).map(|line| line.replace('\t', " ")).collect()
}

/// Runs `command` to its end with `input` on standard input.
pub fn feed(command: &mut Command, input: &[u8]) -> io::Result<Output> {
    let command = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn()?;
    let stdin = child.stdin.take();
    thread::scope(|scope| {
        // A program that stops reading tells why by its exit status.
        thread::Builder::new().spawn_scoped(scope, || stdin?.write_all(input).ok())?;
        child.wait_with_output()
    })
}
