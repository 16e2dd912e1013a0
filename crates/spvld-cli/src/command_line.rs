//! Turns the arguments of the process into a command.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::{CommandFactory, FromArgMatches, Parser, ValueEnum};

use crate::commands::{Command, link};
use crate::flags;
use crate::io::{output, response::Expanded};
use crate::report::{Format, Outcome, Report};

const FORMAT_FLAG: &str = "--message-format";

/// The subcommands that take another tool's command line.
const VERBATIM: [&str; 2] = ["hlsl", "opt"];

/// A fast, correct linker for SPIR-V
#[derive(Parser)]
#[command(name = "spvld", version, args_override_self = true)]
#[command(args_conflicts_with_subcommands = true, subcommand_negates_reqs = true)]
#[command(after_help = "@FILE stands for the arguments in FILE, quoted as in a shell.")]
pub struct CommandLine {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub link: link::Args,
    /// How to print errors and warnings; json gives one object on each line
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human")]
    #[arg(help_heading = "Messages")]
    message_format: Format,
    #[arg(skip)]
    pub response_files: Vec<PathBuf>,
}

impl CommandLine {
    /// `None` if the help or the version was asked for, and has been printed.
    pub fn parse(
        mut arguments: impl Iterator<Item = OsString>,
        report: &mut Report,
    ) -> Outcome<Option<Self>> {
        let program = arguments.next().unwrap_or_default();
        let arguments: Vec<_> = arguments.collect();
        report.format = format_among(&arguments);
        let Expanded { mut words, response_files } = Expanded::new(arguments)?;
        report.format = format_among(&words);

        let mut parser = Self::command();
        match Path::new(&program).file_stem().and_then(|name| name.to_str()) {
            // Subcommands are not looked for once a flag has been seen.
            Some("spirv-link") => words.insert(0, format!("{FORMAT_FLAG}=human").into()),
            Some("spirv-opt") => words.insert(0, "opt".into()),
            Some("spirv-val") => words.insert(0, "validate".into()),
            _ => put_subcommand_first(&mut words, &parser),
        }
        if words.first().is_some_and(|first| VERBATIM.iter().any(|name| first == name)) {
            hide_from_parser(&mut words);
        }
        flags::respell_levels(&mut words);
        if words.first().is_none_or(|first| parser.find_subcommand(first).is_none()) {
            let first = words.first().cloned();
            link::drop_meaningless_flags(&mut words);
            if words.first() != first.as_ref() {
                words.insert(0, format!("{FORMAT_FLAG}=human").into());
            }
        }
        let subcommand = words.first().cloned().filter(|first| first != "batch" && first != "hlsl");
        words.insert(0, program);
        let matches = parser.try_get_matches_from_mut(words);
        let line = match matches.and_then(|mut matches| Self::from_arg_matches_mut(&mut matches)) {
            Ok(line) => line,
            Err(error) if error.use_stderr() => return Err(error.into()),
            Err(help) => return output::print(help.to_string()).map(|()| None),
        };
        report.format = line.message_format;
        // These two have every flag of a link.
        report.only_flags = subcommand.and_then(|name| parser.find_subcommand(name)).map(|own| {
            own.get_arguments().filter_map(|flag| flag.get_long().map(String::from)).collect()
        });
        Ok(Some(Self { response_files, ..line }))
    }
}

/// The parser sees a subcommand only in the first place, but the one global flag may come before.
fn put_subcommand_first(words: &mut [OsString], parser: &clap::Command) {
    let at = match words.first().and_then(|word| word.to_str()?.strip_prefix(FORMAT_FLAG)) {
        Some("") => 2,
        Some(_) => 1,
        None => return,
    };
    if words.get(at).is_some_and(|word| parser.find_subcommand(word).is_some()) {
        words[..=at].rotate_right(1);
    }
}

/// Puts a subcommand's arguments after `--`, but for the one global flag.
fn hide_from_parser(words: &mut Vec<OsString>) {
    let (mut own, mut is_value) = (Vec::new(), false);
    for word in words.split_off(1) {
        let is_global = is_value || word.as_encoded_bytes().starts_with(FORMAT_FLAG.as_bytes());
        is_value = word == FORMAT_FLAG;
        if is_global { words.push(word) } else { own.push(word) }
    }
    words.push("--".into());
    words.append(&mut own);
}

/// The format for errors in a command line that cannot be parsed.
fn format_among(words: &[OsString]) -> Format {
    let value_at = |at: usize| match words[at].to_str()?.strip_prefix(FORMAT_FLAG)? {
        "" => words.get(at + 1)?.to_str(),
        joined => joined.strip_prefix('='),
    };
    let value = (0..words.len()).rev().find_map(value_at);
    value.and_then(|value| Format::from_str(value, false).ok()).unwrap_or_default()
}
