//! The subcommands, and the link, which runs when none is named.
//!
//! To add one, give it a module with `Args` and `run`, and a line in [`Command`] and in its `run`. It
//! takes the library's options through [`flags`](crate::flags), opens inputs and writes outputs
//! through [`io`](crate::io), and speaks through [`report`](crate::report).

mod batch;
mod bundle;
mod hlsl;
mod inspect;
pub mod link;
mod manual;
mod opt;
mod pack;
mod test;
mod validate;

use std::path::PathBuf;

use crate::flags::Verbatim;
use crate::report::{Outcome, Report};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Compile HLSL, with the command line of dxc -spirv
    Hlsl(Verbatim),
    /// Optimise one module, with the command line of spirv-opt
    Opt(Verbatim),
    /// Gather modules and precompiled code into a .spvlib, or extract them
    Pack(Box<pack::Args>),
    /// Run many links, opening each input once
    Batch(batch::Args),
    /// Gather finished modules into one small file, or extract them
    Bundle(bundle::Args),
    /// Run the unit tests of shaders or kernels on a driver
    Test(Box<test::Args>),
    /// Show what a file exports, imports and needs
    Inspect(Box<inspect::Args>),
    /// Check modules against the specification, with the command line of spirv-val
    Validate(Box<validate::Args>),
    /// Print the completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

impl Command {
    /// `parser` makes the parser of the whole command line, for the commands that describe it.
    pub fn run(
        self,
        parser: fn() -> clap::Command,
        response_files: &[PathBuf],
        report: &mut Report,
    ) -> Outcome {
        match self {
            Self::Hlsl(args) => hlsl::run(args, response_files, report),
            Self::Opt(args) => opt::run(args, report),
            Self::Pack(args) => pack::run(*args, response_files, report),
            Self::Batch(args) => batch::run(args, response_files, report),
            Self::Bundle(args) => bundle::run(args, response_files),
            Self::Test(args) => test::run(*args, response_files, report),
            Self::Inspect(args) => inspect::run(*args, report),
            Self::Validate(args) => validate::run(*args),
            Self::Completions { shell } => manual::completions(parser(), shell),
            Self::Man => manual::man_page(parser()),
        }
    }
}
