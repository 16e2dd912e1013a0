//! The `spvld` command. Each row uses only those under it, which `tests/system/layers.rs` checks.
//!
//! | Module | Job |
//! |---|---|
//! | [`command_line`] | Turns the arguments of the process into a command |
//! | [`commands`] | A module for each subcommand |
//! | [`flags`], [`io`], [`tools`] | The library's options as flags; inputs and outputs; other programs |
//! | [`report`], [`sys`] | Messages and JSON; signals, memory and threads |

mod command_line;
mod commands;
mod flags;
mod io;
mod report;
mod sys;
mod tools;

use std::process::ExitCode;

use clap::CommandFactory;
use command_line::CommandLine;
use report::{Outcome, Report};

// With the unwinder linked in, the process need not load libgcc_s, which takes a tenth of a small link.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
#[link(name = "gcc_eh", kind = "static", modifiers = "-bundle,+whole-archive")]
unsafe extern "C" {}

fn run(line: CommandLine, report: &mut Report) -> Outcome {
    let format = report.format;
    sys::mapping::when_cut_short(move |path| {
        Report { format, messages: vec![io::inputs::changed(path)], ..Report::default() }.flush();
    });
    match line.command {
        Some(command) => command.run(CommandLine::command, &line.response_files, report),
        None => commands::link::run(line.link, line.response_files, report),
    }
}

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().collect();
    if let Some(status) = tools::dxc::serve_if_child(&arguments) {
        return status;
    }
    let mut report = Report::default();
    let outcome = CommandLine::parse(arguments.into_iter(), &mut report)
        .and_then(|line| line.map_or(Ok(()), |line| run(line, &mut report)));
    report.finish(outcome)
}
