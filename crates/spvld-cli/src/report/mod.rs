//! What the command says: errors, warnings and notes, and the JSON that several subcommands share.

mod failure;
mod json;
mod message;

use std::env;
use std::io::{self, IsTerminal, Write};
use std::process::ExitCode;

use spvld::{Diagnostic, Help, Options};

pub use self::failure::{Failure, Outcome, all};
pub use self::json::{indented_json, json};
use self::message::Spelled;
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
    /// The names of a subcommand's flags. Help that needs any other is left out.
    pub only_flags: Option<Vec<String>>,
}

impl Report {
    pub fn add(&mut self, message: Message) {
        self.messages.push(message);
    }

    /// Adds the warnings of work that took no options, as `--no-warn` and `--fatal-warnings` say.
    pub fn add_warnings(&mut self, warnings: &[Diagnostic], options: &Options) -> Outcome {
        let is_off = |one: &Diagnostic| {
            one.warning().is_some_and(|kind| options.no_warnings.contains(&kind))
        };
        let mut wanted: Vec<_> =
            warnings.iter().filter(|one| !is_off(one)).map(Message::from).collect();
        if options.fatal_warnings && !wanted.is_empty() {
            wanted.iter_mut().for_each(|warning| warning.severity = Severity::Error);
            return Err(Failure(wanted));
        }
        self.messages.append(&mut wanted);
        Ok(())
    }

    /// What the user of this subcommand can follow of `help`.
    pub fn spell(&self, help: &Help) -> Option<String> {
        let has =
            |name: &str| self.only_flags.as_ref().is_none_or(|own| own.iter().any(|it| it == name));
        help.spell(|option| has(option.name()).then(|| option.to_string()))
    }

    /// Prints what has gathered, in one piece.
    pub fn flush(&mut self) {
        if self.messages.is_empty() {
            return;
        }
        let colour = is_terminal() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
        let mut out = io::BufWriter::new(io::stderr().lock());
        // If standard error is closed, there is nowhere to say so.
        let _ = std::mem::take(&mut self.messages).iter().try_for_each(|message| {
            let spelled =
                Spelled { message, help: message.help.as_ref().and_then(|help| self.spell(help)) };
            match self.format {
                Format::Human => spelled.write_for_people(&mut out, colour),
                Format::Json => writeln!(out, "{}", json(&spelled)),
            }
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
