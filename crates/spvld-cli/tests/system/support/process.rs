//! Runs programs with a deadline.

use std::fs::File;
use std::io::{Read, Seek};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

/// Long enough for a busy machine: it is there to end a hang, not to measure.
const DEADLINE: Duration = Duration::from_secs(180);

pub struct Finished {
    command: String,
    pub status: ExitStatus,
    pub stdout: Vec<u8>,
    pub stderr: String,
}

pub trait Run {
    /// Runs to the end, whatever the exit status.
    fn run(&mut self) -> Finished;
}

impl Run for Command {
    #[track_caller]
    fn run(&mut self) -> Finished {
        // Files, unlike pipes, never fill up while we wait.
        let [stdout, stderr] = [(); 2].map(|()| tempfile::tempfile().unwrap());
        let command = format!("{self:?}");
        self.stdin(Stdio::null());
        self.stdout(stdout.try_clone().unwrap()).stderr(stderr.try_clone().unwrap());
        let mut child =
            self.spawn().unwrap_or_else(|error| panic!("cannot start {command}: {error}"));
        let Some(status) = child.wait_timeout(DEADLINE).unwrap() else {
            child.kill().and_then(|()| child.wait()).unwrap();
            panic!("{command} did not end within {DEADLINE:?}");
        };
        let stderr = String::from_utf8_lossy(&contents(stderr)).into_owned();
        Finished { command, status, stdout: contents(stdout), stderr }
    }
}

fn contents(mut file: File) -> Vec<u8> {
    let mut bytes = Vec::new();
    file.rewind().and_then(|()| file.read_to_end(&mut bytes)).unwrap();
    bytes
}

impl Finished {
    /// Asserts exit status 0.
    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        let Finished { command, status, stderr, .. } = &self;
        assert!(
            status.code() == Some(code),
            "{command}\n{status}, not {code}\n{stderr}{}",
            self.text()
        );
        self
    }

    /// Asserts that each of the words is on standard error or standard output.
    #[track_caller]
    pub fn says(self, words: &[impl AsRef<str>]) -> Self {
        let said = format!("{}{}", self.stderr, self.text());
        let lacking: Vec<_> =
            words.iter().map(AsRef::as_ref).filter(|word| !said.contains(word)).collect();
        assert!(lacking.is_empty(), "{}\nthe message lacks {lacking:?}:\n{said}", self.command);
        self
    }

    /// Standard output as text.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.stdout).into_owned()
    }
}
