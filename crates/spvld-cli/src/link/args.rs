//! The command line of a link.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{ArgAction, ValueHint};
use spvld::{Options, TargetEnv, Warning};

use super::host::Host;
use crate::files::{output, places, search::InputArgs};
use crate::parallel;
use crate::report::{Message, Outcome};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    pub inputs: InputArgs,
    /// Write the result to FILE, or to standard output for - [default: out.spv]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write one minimal module for each entry point into DIR
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, conflicts_with = "output")]
    pub split: Option<PathBuf>,
    /// Write the files that were read as a rule for Make or Ninja
    #[arg(long, value_name = "FILE")]
    pub depfile: Option<PathBuf>,
    /// Use at most N threads for a large link or a split [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    #[command(flatten)]
    pub keep: Keep,
    #[command(flatten)]
    rules: Rules,
    #[command(flatten)]
    optimising: Optimising,
    #[command(flatten)]
    pub host: Host,
    #[command(flatten)]
    pub direct3d: Direct3d,
    #[command(flatten)]
    pub checks: Checks,
    #[command(flatten)]
    pub explain: Explain,
    #[command(flatten)]
    foreign: Foreign,
}

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "What to keep")]
pub struct Keep {
    /// Keep this entry point, and drop those that are not named; NAME may be STAGE:NAME or FILE:NAME
    #[arg(short, long = "entry", value_name = "NAME")]
    pub entries: Vec<String>,
    /// Rename an entry point; OLD may be FILE:NAME
    #[arg(long = "rename-entry", value_name = "OLD=NEW", value_parser = renaming)]
    rename_entries: Vec<(String, String)>,
    /// Keep this symbol exported
    #[arg(long = "export", value_name = "NAME")]
    exports: Vec<String>,
    /// Keep all exports, and need no entry point
    #[arg(long)]
    create_library: bool,
    /// The same as --create-library --allow-partial-linkage
    #[arg(short, long)]
    relocatable: bool,
    /// Give a library an empty entry point, which a later link drops
    #[arg(long)]
    stub_entry: bool,
    /// Keep what nothing reaches, and every capability and extension
    #[arg(long)]
    no_gc: bool,
    /// Remove each kernel wrapper whose body nothing else needs
    #[arg(long)]
    fold_wrappers: bool,
    /// Remove names, lines, sources and debug information
    #[arg(long)]
    strip_debug: bool,
}

impl Keep {
    fn add_to(&self, options: &mut Options) {
        options.entries.clone_from(&self.entries);
        options.rename_entries.clone_from(&self.rename_entries);
        options.exports.clone_from(&self.exports);
        options.create_library = self.create_library || self.relocatable;
        options.allow_partial_linkage |= self.relocatable;
        options.stub_entry = self.stub_entry;
        options.no_gc = self.no_gc;
        options.fold_wrappers = self.fold_wrappers;
        options.strip_debug = self.strip_debug;
    }
}

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "How to link")]
struct Rules {
    #[command(flatten)]
    common: CommonRules,
    /// Use a library's portable code even if it has precompiled code for the target
    #[arg(long)]
    no_precompiled: bool,
    /// Keep the imports that no input defines
    #[arg(long)]
    allow_partial_linkage: bool,
    /// Refuse what spirv-link refuses, instead of bridging it
    #[arg(long)]
    strict: bool,
    /// With --strict, still allow inputs of different versions
    #[arg(long)]
    use_highest_version: bool,
    /// With --strict, still cast pointers whose pointees differ
    #[arg(long)]
    allow_pointer_mismatch: bool,
}

impl Rules {
    fn options(&self, inputs: &InputArgs) -> Options {
        let mut options = self.common.options(inputs);
        options.no_precompiled = self.no_precompiled;
        options.allow_partial_linkage = self.allow_partial_linkage;
        options.strict = self.strict;
        options.use_highest_version = self.use_highest_version;
        options.allow_pointer_mismatch = self.allow_pointer_mismatch;
        options
    }
}

// The flags that `spvld test` has too. A doc comment here would become the commands' description.
#[derive(clap::Args)]
#[group(skip)]
pub struct CommonRules {
    /// The environment that the output must fit; it also selects precompiled code
    #[arg(long, value_name = "ENV", value_parser = target_env(), hide_possible_values = true)]
    pub target_env: Option<TargetEnv>,
    /// Replace this placeholder function by another input's definition; * stands for any text
    #[arg(long = "import", value_name = "NAME")]
    imports: Vec<String>,
    /// Of several exports of one name, take the first
    #[arg(long)]
    allow_multiple_definition: bool,
    /// Leave out the warning with this name
    #[arg(long = "no-warn", value_name = "NAME", value_parser = warning(), hide_possible_values = true)]
    no_warnings: Vec<Warning>,
}

impl CommonRules {
    pub fn options(&self, inputs: &InputArgs) -> Options {
        let mut options = Options::default();
        options.target_env = self.target_env;
        options.imports.clone_from(&self.imports);
        options.allow_multiple_definition = self.allow_multiple_definition;
        options.no_warnings.clone_from(&self.no_warnings);
        options.whole_archive = inputs.all_archives_are_whole();
        options
    }
}

// `spvld test` has these too.
#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Optimising")]
pub struct Optimising {
    /// Inline and simplify the code; -O1, -O2, -O3 and -Os mean the same, and -O0 turns it off
    #[arg(short = 'O', long, value_name = "LEVEL", value_parser = LEVELS, hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "2", alias = "optimize")]
    optimise: Option<String>,
    /// Fix the specialization constant with this name or id
    #[arg(long = "spec", value_name = "NAME=VALUE", value_parser = assignment)]
    specs: Vec<(String, String)>,
    /// Fix the other specialization constants at their defaults
    #[arg(long)]
    freeze_specs: bool,
    /// With -O, keep the resources that only removed code used
    #[arg(long)]
    keep_bindings: bool,
}

const LEVELS: [&str; 6] = ["0", "1", "2", "3", "s", "z"];

impl Optimising {
    pub fn add_to(&self, options: &mut Options) {
        options.optimise = self.optimise.as_ref().is_some_and(|level| level != "0");
        options.specs.clone_from(&self.specs);
        options.freeze_specs = self.freeze_specs;
        options.keep_bindings = self.keep_bindings;
    }

    /// The parser would take the word after a bare `-O` for its level, unless a level needs a `=`.
    pub fn respell_levels(words: &mut [OsString]) {
        for word in words.iter_mut().take_while(|word| *word != "--") {
            if let Some(level) = word.to_str().and_then(|word| word.strip_prefix("-O"))
                && LEVELS.contains(&level)
            {
                *word = format!("-O={level}").into();
            }
        }
    }
}

/// DXC's linker would pass over these in silence.
const SPIRV_ONLY: [&str; 22] = [
    "specs",
    "freeze_specs",
    "keep_bindings",
    "split",
    "rename_entries",
    "exports",
    "create_library",
    "relocatable",
    "stub_entry",
    "no_gc",
    "fold_wrappers",
    "strip_debug",
    "target_env",
    "no_precompiled",
    "imports",
    "allow_partial_linkage",
    "allow_multiple_definition",
    "validate",
    "why_live",
    "map",
    "graph",
    "verify_ids",
];

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Direct3D")]
pub struct Direct3d {
    /// Link the inputs' DXIL with DXC, for a profile such as cs_6_6
    #[arg(long, value_name = "PROFILE", conflicts_with_all = SPIRV_ONLY)]
    pub dxil: Option<String>,
    /// DXC's libdxcompiler, instead of that in SPVLD_DXC or on the system's search path
    #[arg(long, value_name = "PATH")]
    pub dxc: Option<PathBuf>,
}

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Checks")]
pub struct Checks {
    /// Run spirv-val on the result before it is written
    #[arg(long)]
    pub validate: bool,
    /// The spirv-val to run, instead of the one on PATH
    #[arg(long, value_name = "PATH")]
    pub spirv_val: Option<PathBuf>,
    /// Check that each id of the output is defined once
    #[arg(long)]
    verify_ids: bool,
    /// Fail on a warning
    #[arg(long)]
    pub fatal_warnings: bool,
}

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Messages")]
pub struct Explain {
    /// Say which code of each library was used, and which constants affect the result
    #[arg(short, long)]
    pub verbose: bool,
    /// Print the chain from an entry point to a symbol or capability
    #[arg(long, value_name = "NAME")]
    pub why_live: Vec<String>,
    /// Write what each input contributed, by size
    #[arg(long, value_name = "FILE")]
    pub map: Option<PathBuf>,
    /// Write the call graph for Graphviz
    #[arg(long, value_name = "FILE")]
    pub graph: Option<PathBuf>,
    /// Say how long each phase took
    #[arg(long)]
    pub time: bool,
}

#[derive(clap::Args)]
#[group(skip)]
struct Foreign {
    // spirv-link's function variants, which are refused by name.
    #[arg(long, hide = true, num_args = 0..=1)]
    fnvar_targets: Option<Option<String>>,
    #[arg(long, hide = true, num_args = 0..=1)]
    fnvar_architectures: Option<Option<String>>,
    #[arg(long, hide = true)]
    fnvar_capabilities: bool,
    // Flags for `ld` that clang forwards. `forwarded.rs` has more.
    #[arg(long, hide = true, aliases = ["start-group", "end-group", "gc-sections"])]
    no_undefined: bool,
    #[arg(short = 'z', hide = true, action = ArgAction::Append)]
    elf_keywords: Vec<String>,
}

pub fn target_env() -> impl TypedValueParser<Value = TargetEnv> {
    PossibleValuesParser::new(TargetEnv::all().map(TargetEnv::name)).try_map(|name| name.parse())
}

pub fn warning() -> impl TypedValueParser<Value = Warning> {
    PossibleValuesParser::new(Warning::all().map(Warning::name)).try_map(|name| name.parse())
}

/// At the last `=`, since the file in OLD may have one in its path.
fn renaming(text: &str) -> Result<(String, String), &'static str> {
    let names = text.rsplit_once('=').filter(|(old, new)| !old.is_empty() && !new.is_empty());
    names.map(|(old, new)| (old.into(), new.into())).ok_or("expected OLD=NEW")
}

/// At the last `=`, since a value has none.
fn assignment(text: &str) -> Result<(String, String), &'static str> {
    renaming(text).map_err(|_| "expected NAME=VALUE or ID=VALUE")
}

impl Args {
    /// Refuses what the parser lets through.
    pub fn check(&self) -> Outcome {
        let variants = [
            ("--fnvar-targets", self.foreign.fnvar_targets.is_some()),
            ("--fnvar-architectures", self.foreign.fnvar_architectures.is_some()),
            ("--fnvar-capabilities", self.foreign.fnvar_capabilities),
        ];
        if let Some((flag, _)) = variants.iter().find(|(_, is_given)| *is_given) {
            let message = Message::usage(format!("{flag} is not supported"));
            return Err(message.with_help("link function variants with spirv-link").into());
        }
        if self.inputs.is_empty() {
            return Err(Message::usage("no input files").with_help("see `spvld --help`").into());
        }
        if self.direct3d.dxil.is_some() && self.keep.entries.len() > 1 {
            return Err(Message::usage("--dxil links one entry point at a time").into());
        }
        places::check_distinct(self.outputs())
    }

    pub fn gives_one_module(&self) -> bool {
        self.split.is_none() && self.direct3d.dxil.is_none()
    }

    pub fn output(&self) -> &Path {
        let default = match (&self.direct3d.dxil, &self.host.c_array) {
            (Some(_), _) => "out.dxil",
            (None, Some(_)) => "out.h",
            (None, None) => "out.spv",
        };
        self.output.as_deref().unwrap_or(Path::new(default))
    }

    /// All that the link writes, but for the modules of `--split`.
    pub fn outputs(&self) -> impl Iterator<Item = &Path> {
        let module = self.split.is_none().then(|| self.output());
        let chains = (!self.explain.why_live.is_empty()).then_some(Path::new(output::STDOUT));
        module.into_iter().chain(chains).chain(self.reports())
    }

    /// The files that tell of the link.
    pub fn reports(&self) -> impl Iterator<Item = &Path> {
        let files = [&self.depfile, &self.explain.map, &self.explain.graph, &self.host.reflect];
        files.into_iter().filter_map(Option::as_deref)
    }

    /// Counting the cores would slow a small link.
    pub fn threads(&self, are_worthwhile: bool) -> usize {
        let by_default = || if are_worthwhile { parallel::cores() } else { 1 };
        self.threads.map_or_else(by_default, usize::from)
    }

    pub fn target_env(&self) -> Option<TargetEnv> {
        self.rules.common.target_env
    }

    pub fn options(&self) -> Options {
        let mut options = self.rules.options(&self.inputs);
        self.keep.add_to(&mut options);
        self.optimising.add_to(&mut options);
        self.host.add_to(&mut options);
        options.verify_ids = self.checks.verify_ids;
        options.fatal_warnings = self.checks.fatal_warnings;
        options.time = self.explain.time;
        options
    }
}
