//! The library's options as flags. Their names, values and help come from its table.

use std::ffi::OsString;
use std::marker::PhantomData;
use std::num::NonZeroUsize;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Command};
use spvld::{LinkOption, Options, TargetEnv};

use crate::report::{Message, Outcome};

const LEVELS: [&str; 6] = ["0", "1", "2", "3", "s", "z"];

/// The options that every subcommand with named warnings has.
pub const FOR_WARNINGS: [LinkOption; 2] = [LinkOption::NO_WARN, LinkOption::FATAL_WARNINGS];

/// Says which of the options a subcommand has.
pub trait Selection {
    /// The option's `flag`, with whatever the subcommand adds to it, or `None` if it lacks the option.
    /// A flag's id is the option's name.
    fn select(option: LinkOption, flag: Arg) -> Option<Arg>;
}

/// Arguments to flatten into a subcommand's.
pub struct Flags<S> {
    pub options: Options,
    selection: PhantomData<S>,
}

/// The option's description, in the style of the other flags' help.
fn help(option: LinkOption) -> &'static str {
    option.description().trim_end_matches('.')
}

fn flag(option: LinkOption) -> Arg {
    let name = option.name();
    let flag = Arg::new(name).long(name).help(help(option)).help_heading(option.topic());
    let flag = flag.action(if option.is_list() { ArgAction::Append } else { ArgAction::Set });
    let with_help = |more: &str| format!("{}{more}", help(option));
    if option == LinkOption::OPTIMISE {
        let flag = flag.short('O').alias("optimize").value_name("LEVEL").value_parser(LEVELS);
        let flag = flag.num_args(0..=1).require_equals(true).default_missing_value("2");
        let levels =
            "; -O1 to -O3 mean the same, -Os and -Oz add --prefer-size, and -O0 turns it off";
        return flag.hide_possible_values(true).help(with_help(levels));
    }
    let flag = match option.value_name() {
        Some(value) => with_value(flag.value_name(value), option),
        None => flag.num_args(0).default_missing_value(""),
    };
    if option == LinkOption::THREADS {
        let count = |text: &str| text.parse::<NonZeroUsize>().map(|count| count.to_string());
        flag.value_parser(count).help(with_help(" [default: one for each core]"))
    } else if option == LinkOption::LEGALISE {
        flag.alias("legalize")
    } else if option == LinkOption::ENTRY {
        flag.short('e')
    } else if option == LinkOption::RELOCATABLE {
        flag.short('r')
    } else {
        flag
    }
}

/// The parser checks the value, so that its message names the flag and suggests a near choice.
fn with_value(flag: Arg, option: LinkOption) -> Arg {
    let choices = option.choices();
    if !choices.is_empty() {
        return flag.value_parser(PossibleValuesParser::new(choices)).hide_possible_values(true);
    }
    flag.value_parser(move |text: &str| match Options::default().set(option, Some(text)) {
        Ok(()) => Ok(text.to_owned()),
        Err(error) => Err(error.diagnostics()[0].message().to_owned()),
    })
}

impl<S: Selection> clap::Args for Flags<S> {
    fn augment_args(command: Command) -> Command {
        // Its place among the inputs matters, so it is one of `InputArgs`.
        let options = LinkOption::all().filter(|&option| option != LinkOption::WHOLE_ARCHIVE);
        command.args(options.filter_map(|option| S::select(option, flag(option))))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl<S> clap::FromArgMatches for Flags<S> {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut options = Options::default();
        for option in LinkOption::all() {
            for text in
                matches.try_get_many::<String>(option.name()).into_iter().flatten().flatten()
            {
                if option == LinkOption::OPTIMISE && text == "0" {
                    continue;
                }
                options.prefer_size |=
                    option == LinkOption::OPTIMISE && matches!(&**text, "s" | "z");
                let set = options.set(option, option.value_name().map(|_| text.as_str()));
                set.map_err(|error| clap::Error::raw(ErrorKind::InvalidValue, error))?;
            }
        }
        Ok(Self { options, selection: PhantomData })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|parsed| *self = parsed)
    }
}

/// The arguments of a subcommand that takes another tool's command line, and so parses them itself.
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Verbatim {
    #[arg(value_name = "ARGUMENT")]
    pub words: Vec<OsString>,
}

impl Verbatim {
    /// The text to print, if a word asks for the `help` or the version.
    pub fn asks_about_the_command(&self, help: &str) -> Option<String> {
        self.words.iter().find_map(|word| match word.to_str()? {
            "-h" | "-help" | "--help" | "-?" => Some(help.into()),
            "--version" => Some(format!("spvld {}\n", env!("CARGO_PKG_VERSION"))),
            _ => None,
        })
    }
}

/// DXC takes no other text than Unicode.
pub fn as_text(words: Vec<OsString>) -> Outcome<Vec<String>> {
    let refuse = |word: OsString| Message::usage(format!("{} is not UTF-8", word.display())).into();
    words.into_iter().map(|word| word.into_string().map_err(refuse)).collect()
}

/// For a flag that is no option of a link, and names an environment too.
pub fn target_env() -> impl TypedValueParser<Value = TargetEnv> {
    PossibleValuesParser::new(LinkOption::TARGET_ENV.choices()).try_map(|name| name.parse())
}

/// Writes `-O2` as `-O=2`. A level needs the `=`, or the parser would take the word after a bare `-O`
/// for one.
pub fn respell_levels(words: &mut [OsString]) {
    for word in words.iter_mut().take_while(|word| *word != "--") {
        if let Some(level) = word.to_str().and_then(|word| word.strip_prefix("-O"))
            && LEVELS.contains(&level)
        {
            *word = format!("-O={level}").into();
        }
    }
}
