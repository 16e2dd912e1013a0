//! The `spvld` command.
//!
//! To add a subcommand, give it a module with `Args` and `run`, and a line in [`Command`] and in
//! [`run`]. It opens inputs and writes outputs through [`files`], and speaks through [`report`].

mod batch;
mod command_line;
mod dxc;
mod files;
mod inspect;
mod interrupts;
mod link;
mod manual;
mod memory;
mod pack;
mod parallel;
mod reflection;
mod report;
mod test;
mod tool;

use std::process::ExitCode;

use command_line::CommandLine;
use report::{Outcome, Report};

// With the unwinder linked in, the process need not load libgcc_s, which takes a tenth of a small link.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle,+whole-archive")]
unsafe extern "C" {}

#[derive(clap::Subcommand)]
#[command(defer = true)]
enum Command {
    /// Gather modules and precompiled code into a .spvlib, or extract them
    Pack(Box<pack::Args>),
    /// Run many links, opening each input once
    Batch(batch::Args),
    /// Run the unit tests of shaders or kernels on a driver
    Test(Box<test::Args>),
    /// Show what a file exports, imports and needs
    Inspect(inspect::Args),
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

fn run(line: CommandLine, report: &mut Report) -> Outcome {
    report.subcommand = match line.command {
        Some(Command::Pack(_)) => Some("pack"),
        Some(Command::Test(_)) => Some("test"),
        _ => None,
    };
    match line.command {
        None => link::run(line.link, line.response_files, report),
        Some(Command::Pack(args)) => pack::run(*args, &line.response_files, report),
        Some(Command::Batch(args)) => batch::run(args, &line.response_files, report),
        Some(Command::Test(args)) => test::run(*args, &line.response_files, report),
        Some(Command::Inspect(args)) => inspect::run(args, report),
        Some(Command::Completions { shell }) => manual::completions(shell),
        Some(Command::Man) => manual::man_page(),
    }
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    if let Some(status) = dxc::serve_if_child(&arguments) {
        return status;
    }
    let mut report = Report::default();
    let outcome = CommandLine::parse(arguments.into_iter(), &mut report)
        .and_then(|line| line.map_or(Ok(()), |line| run(line, &mut report)));
    report.finish(outcome)
}
