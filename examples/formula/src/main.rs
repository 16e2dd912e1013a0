//! The command line of the compiler.

use std::{env, error::Error, fs, process::ExitCode};

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    error.to_string().lines().for_each(|line| eprintln!("{}", spvld::Printable(line)));
    ExitCode::FAILURE
}

fn run() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = env::args_os().skip(1).collect();
    let [target, output, files @ ..] = &arguments[..] else {
        return Err("usage: formula TARGET_ENV OUTPUT FILE...".into());
    };
    let linked = formula::build(target.to_string_lossy().parse()?, files)?;
    Ok(fs::write(output, linked.to_bytes())?)
}
