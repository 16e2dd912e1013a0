//! Errors, warnings and notes, and how they are printed.

pub mod advice;
mod failure;
mod json;
mod message;

use std::env;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

pub use self::failure::{Failure, Outcome, all};
pub use self::json::{indented_json, json};
pub use self::message::{JobLine, Message, Severity};

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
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
    /// The subcommand, if it links and has only some of a link's flags.
    pub subcommand: Option<&'static str>,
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
        if let Some(subcommand) = self.subcommand {
            for Message { help, .. } in &mut self.messages {
                *help = help.as_deref().and_then(|help| advice::for_subcommand(help, subcommand));
            }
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
                let is_usage = messages.iter().any(Message::is_usage);
                self.messages.extend(messages);
                if is_usage { 2 } else { 1 }
            }
        };
        self.flush();
        status.into()
    }
}
