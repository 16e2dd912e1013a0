//! The `spvld` command.
//!
//! To add a subcommand, give it a module with `Args` and `run`, and a line in [`Command`] and in
//! [`run`]. It opens inputs and writes outputs through [`files`], and speaks through [`report`].

mod command_line;
mod files;
mod link;
mod manual;
mod parallel;
mod report;
mod tool;

use std::process::ExitCode;

use command_line::CommandLine;
use report::{Outcome, Report};

#[derive(clap::Subcommand)]
enum Command {
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

fn run(line: CommandLine, report: &mut Report) -> Outcome {
    match line.command {
        None => link::run(line.link, line.response_files, report),
        Some(Command::Completions { shell }) => manual::completions(shell),
        Some(Command::Man) => manual::man_page(),
    }
}

fn main() -> ExitCode {
    let mut report = Report::default();
    let outcome = CommandLine::parse(std::env::args_os(), &mut report)
        .and_then(|line| line.map_or(Ok(()), |line| run(line, &mut report)));
    report.finish(outcome)
}
