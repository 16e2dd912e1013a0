//! The library's help names the flags of a link, most of which the other subcommands lack.

use clap::CommandFactory;

use crate::command_line::{CommandLine, link_parser};

/// `help` without the alternatives that need a flag which `subcommand` does not have.
pub fn for_subcommand(help: &str, subcommand: &str) -> Option<String> {
    if flags_in(help).next().is_none() {
        return Some(help.to_owned());
    }
    let (link, mut all) = (link_parser(), CommandLine::command());
    all.build();
    let own = all.find_subcommand(subcommand)?;
    let has = |command: &clap::Command, flag: &str| {
        command.get_arguments().any(|arg| arg.get_long() == Some(flag))
    };
    let applies = |advice: &&str| flags_in(advice).all(|flag| has(own, flag) || !has(&link, flag));
    let choose = |clause: &str| Vec::from_iter(clause.split(", or ").filter(applies)).join(", or ");
    let clauses: Vec<String> = help.split("; ").map(choose).filter(|own| !own.is_empty()).collect();
    (!clauses.is_empty()).then(|| clauses.join("; "))
}

/// Backticks hold names and whole commands.
fn flags_in(text: &str) -> impl Iterator<Item = &str> {
    let words = text.split('`').step_by(2).flat_map(|plain| plain.split([' ', ',', ';']));
    words.filter_map(|word| word.strip_prefix("--"))
}
