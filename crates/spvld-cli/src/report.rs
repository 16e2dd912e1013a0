//! Errors, warnings and notes, and how they are printed.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::process::ExitCode;
use std::{env, fmt};

use serde::Serialize;
use spvld::{Diagnostic, Printable};

const USAGE: &str = "usage";

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// One message. Its fields are the keys of `--message-format json`, and hold unescaped text.
#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct Message {
    pub severity: Severity,
    code: &'static str,
    message: String,
    notes: Vec<String>,
    help: Option<String>,
    files: Vec<String>,
    symbol: Option<String>,
    /// The batch job that it is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub job: Option<JobLine>,
}

#[derive(Clone, PartialEq, Eq, Hash, Serialize)]
pub struct JobLine {
    pub file: String,
    pub line: usize,
}

impl Message {
    /// `code` is a stable name for scripts; docs/command-line.md lists them.
    pub fn new(severity: Severity, code: &'static str, message: impl Into<String>) -> Self {
        let (message, notes, files) = (message.into(), Vec::new(), Vec::new());
        Self { severity, code, message, notes, help: None, files, symbol: None, job: None }
    }

    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    /// An error in the command line, which exits with 2.
    pub fn usage(message: impl Into<String>) -> Self {
        Self::error(USAGE, message)
    }

    /// An error that reads `cannot VERB PATH: WHY`.
    pub fn cannot(verb: &str, path: &Path, why: impl fmt::Display) -> Self {
        Self::error("io", format!("cannot {verb} {}: {why}", path.display()))
            .in_file(path.to_string_lossy())
    }

    pub fn with_notes(mut self, notes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.notes.extend(notes.into_iter().map(Into::into));
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn in_file(mut self, file: impl Into<String>) -> Self {
        self.files.push(file.into());
        self
    }

    fn write_for_people(&self, out: &mut impl Write, colour: bool) -> io::Result<()> {
        let (label, style) = match self.severity {
            Severity::Error => ("error", "1;31"),
            Severity::Warning => ("warning", "1;33"),
            Severity::Note => ("note", "1;36"),
        };
        match &self.job {
            Some(JobLine { file, line }) => write!(out, "{}:{line}: ", Printable(file))?,
            None => write!(out, "spvld: ")?,
        }
        match colour {
            true => write!(out, "\x1b[{style}m{label}:\x1b[0m")?,
            false => write!(out, "{label}:")?,
        }
        writeln!(out, " {}", Printable(&self.message))?;
        self.notes.iter().try_for_each(|note| writeln!(out, "  {}", Printable(note)))?;
        self.help.iter().try_for_each(|help| writeln!(out, "  help: {}", Printable(help)))
    }
}

impl From<&Diagnostic> for Message {
    fn from(diagnostic: &Diagnostic) -> Self {
        let severity = if diagnostic.is_error() { Severity::Error } else { Severity::Warning };
        Self {
            notes: diagnostic.notes().to_vec(),
            help: diagnostic.help().map(Into::into),
            files: diagnostic.files().to_vec(),
            symbol: diagnostic.symbol().map(Into::into),
            ..Self::new(severity, diagnostic.problem().code(), diagnostic.message())
        }
    }
}

/// Compact JSON that is safe on a terminal: JSON itself escapes only the controls below U+0020.
pub fn json(value: &impl Serialize) -> String {
    let text = serde_json::to_string(value).expect("the value has only strings for keys");
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if c > '~' && Printable(c.encode_utf8(&mut [0; 4])).to_string().starts_with('\\') {
            safe += &format!("\\u{:04x}", u32::from(c));
        } else {
            safe.push(c);
        }
    }
    safe
}

/// Why a command failed. It is empty if the reasons have been printed already.
#[derive(Clone, Default)]
pub struct Failure(pub Vec<Message>);

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<Message> for Failure {
    fn from(message: Message) -> Self {
        Self(vec![message])
    }
}

impl From<spvld::Error> for Failure {
    fn from(error: spvld::Error) -> Self {
        Self(error.diagnostics().iter().map(Message::from).collect())
    }
}

/// Every value, or else every failure, so that one run reports all its problems.
pub fn all<T>(outcomes: impl IntoIterator<Item = Outcome<T>>) -> Outcome<Vec<T>> {
    let (mut values, mut failure) = (Vec::new(), None::<Failure>);
    for outcome in outcomes {
        match outcome {
            Ok(value) => values.push(value),
            Err(Failure(messages)) => failure.get_or_insert_default().0.extend(messages),
        }
    }
    failure.map_or(Ok(values), Err)
}

/// Whether standard error is a terminal that understands escape sequences.
pub fn is_terminal() -> bool {
    io::stderr().is_terminal() && env::var_os("TERM").is_none_or(|terminal| terminal != "dumb")
}

/// Gathers messages for standard error.
#[derive(Default)]
pub struct Report {
    pub format: Format,
    pub messages: Vec<Message>,
}

impl Report {
    pub fn add(&mut self, message: Message) {
        self.messages.push(message);
    }

    /// Prints what has gathered, in one piece.
    pub fn flush(&mut self) {
        if self.messages.is_empty() {
            return;
        }
        let colour = is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let mut out = io::BufWriter::new(io::stderr().lock());
        // If standard error is closed, there is nowhere to say so.
        let _ = self.messages.drain(..).try_for_each(|message| match self.format {
            Format::Human => message.write_for_people(&mut out, colour),
            Format::Json => writeln!(out, "{}", json(&message)),
        });
    }

    pub fn finish(mut self, outcome: Outcome) -> ExitCode {
        let status = match outcome {
            Ok(()) => 0,
            Err(Failure(messages)) => {
                let is_usage = messages.iter().any(|message| message.code == USAGE);
                self.messages.extend(messages);
                if is_usage { 2 } else { 1 }
            }
        };
        self.flush();
        status.into()
    }
}
