//! One error, warning or note.

use std::fmt;
use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use spvld::{Diagnostic, Help, Printable, Warning};

const USAGE: &str = "usage";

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
    /// The notes are a compiler's own lines. They are not indented, so that an editor finds their places.
    #[serde(skip)]
    is_quotation: bool,
    #[serde(skip)]
    pub(super) help: Option<Help>,
    files: Vec<String>,
    symbol: Option<String>,
    /// The name by which a warning is turned off.
    #[serde(skip_serializing_if = "Option::is_none")]
    warning: Option<&'static str>,
    /// The rule that an invalid module breaks, and its id in the Vulkan specification.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vuid: Option<String>,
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
        Self {
            severity,
            code,
            message,
            notes,
            is_quotation: false,
            help: None,
            files,
            symbol: None,
            warning: None,
            rule: None,
            vuid: None,
            job: None,
        }
    }

    pub fn error(code: &'static str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, code, message)
    }

    /// An error in the command line, which exits with 2.
    pub fn usage(message: impl Into<String>) -> Self {
        Self::error(USAGE, message)
    }

    pub(super) fn is_usage(&self) -> bool {
        self.code == USAGE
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

    pub fn quoting(self, lines: Vec<String>) -> Self {
        Self { is_quotation: true, ..self.with_notes(lines) }
    }

    pub fn with_help(mut self, help: impl Into<Help>) -> Self {
        self.help = Some(help.into());
        self
    }

    pub fn in_file(mut self, file: impl Into<String>) -> Self {
        self.files.push(file.into());
        self
    }
}

/// A message as it is printed, with its help in the flags of the subcommand.
#[derive(Serialize)]
pub(super) struct Spelled<'a> {
    #[serde(flatten)]
    pub message: &'a Message,
    pub help: Option<String>,
}

impl Spelled<'_> {
    pub fn write_for_people(&self, out: &mut impl Write, colour: bool) -> io::Result<()> {
        let Message { severity, message, notes, warning, job, .. } = self.message;
        let (label, style) = match severity {
            Severity::Error => ("error", "1;31"),
            Severity::Warning => ("warning", "1;33"),
            Severity::Note => ("note", "1;36"),
        };
        match job {
            Some(JobLine { file, line }) => write!(out, "{}:{line}: ", Printable(file))?,
            None => write!(out, "spvld: ")?,
        }
        match colour {
            true => write!(out, "\x1b[{style}m{label}:\x1b[0m")?,
            false => write!(out, "{label}:")?,
        }
        let name = warning.map(|name| format!(" [{name}]")).unwrap_or_default();
        writeln!(out, " {}{name}", Printable(message))?;
        let indent = if self.message.is_quotation { "" } else { "  " };
        notes.iter().try_for_each(|note| writeln!(out, "{indent}{}", Printable(note)))?;
        self.help.iter().try_for_each(|help| writeln!(out, "  help: {}", Printable(help)))
    }
}

impl From<&Diagnostic> for Message {
    fn from(diagnostic: &Diagnostic) -> Self {
        let severity = if diagnostic.is_error() { Severity::Error } else { Severity::Warning };
        Self {
            notes: diagnostic.notes().to_vec(),
            help: diagnostic.structured_help().cloned(),
            files: diagnostic.files().to_vec(),
            symbol: diagnostic.symbol().map(Into::into),
            warning: diagnostic.warning().map(Warning::name),
            rule: diagnostic.rule(),
            vuid: diagnostic.vuid().map(Into::into),
            ..Self::new(severity, diagnostic.problem().code(), diagnostic.message())
        }
    }
}
