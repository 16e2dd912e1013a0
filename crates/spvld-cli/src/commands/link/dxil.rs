//! `--dxil`: hands the inputs' DXIL to DXC's linker.

use spvld::Input;

use super::Args;
use crate::report::{self, Message, Outcome, Report, Severity};
use crate::tools::dxc;

pub fn link(args: &Args, profile: &str, inputs: &[Input], report: &mut Report) -> Outcome<Vec<u8>> {
    let libraries = report::all(inputs.iter().map(libraries))?.concat();
    if args.explain.verbose {
        let used = |(name, _): &(String, _)| {
            Message::new(Severity::Note, "library", format!("{name}: using its DXIL")).in_file(name)
        };
        report.messages.extend(libraries.iter().map(used));
    }
    let default_entry = if profile.starts_with("lib_") { "" } else { "main" };
    let entry = args.given().entries.first().map_or(default_entry, String::as_str);
    let dxc::Made { bytes: shader, warning, .. } =
        dxc::link(args.direct3d.dxc.as_deref(), &libraries, entry, profile)?;
    dxc::pass_on(warning, args.given().fatal_warnings, report)?;
    Ok(shader)
}

/// Each with its name for messages.
fn libraries(input: &Input) -> Outcome<Vec<(String, Vec<u8>)>> {
    let (file, parts) = (input.name(), input.dxil_parts()?);
    if parts.is_empty() {
        let message = Message::error("bad-input", format!("{file} has no DXIL")).in_file(file);
        let help = "give a DXIL library, or a .spvlib that was packed with --embed-dxil";
        return Err(message.with_help(help).into());
    }
    let name = |part: &str| if part == file { file.to_owned() } else { format!("{file}({part})") };
    Ok(parts.into_iter().map(|part| (name(&part.name), part.bytes)).collect())
}
