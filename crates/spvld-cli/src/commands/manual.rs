//! Shell completions and the manual page, both made from the argument definitions.

use std::io::{self, Write};
use std::path::Path;

use clap::Command;
use clap_mangen::Man;

use crate::io::output;
use crate::report::Outcome;

pub fn completions(mut parser: Command, shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut parser, "spvld", &mut script);
    output::print(script)
}

pub fn man_page(parser: Command) -> Outcome {
    output::write(Path::new(output::STDOUT), |out| write_man_page(parser, out))
}

/// One page, with a section for each subcommand.
fn write_man_page(parser: Command, out: &mut dyn Write) -> io::Result<()> {
    let mut command = parser.disable_help_subcommand(true);
    command.build();
    let page = Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_options_section(out)?;
    for subcommand in command.get_subcommands().filter(|command| !command.is_hide_set()) {
        let page = Man::new(subcommand.clone());
        let mut sections = Vec::new();
        page.render_synopsis_section(&mut sections)?;
        page.render_description_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        writeln!(out, ".SH \"SPVLD {}\"", subcommand.get_name().to_uppercase())?;
        out.write_all(String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS ").as_bytes())?;
    }
    page.render_extra_section(out)
}
