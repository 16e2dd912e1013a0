//! The command line of a link.

use std::path::{Path, PathBuf};

use clap::{Arg, ArgAction, ValueHint};
use spvld::{LinkOption, Options};

use super::hlsl::Hlsl;
use super::host::Host;
use crate::flags::{Flags, Selection};
use crate::io::{depfile::Depfile, output, places, search::InputArgs};
use crate::report::{Message, Outcome};
use crate::sys::parallel;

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
    #[command(flatten)]
    pub depfile: Depfile,
    #[command(flatten)]
    flags: Flags<Self>,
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
    #[arg(skip)]
    pub hlsl: Option<Hlsl>,
}

/// The options that a link with `--dxil` takes. DXC's linker would pass over the others in silence.
const ALSO_FOR_DXIL: [LinkOption; 9] = [
    LinkOption::ENTRY,
    LinkOption::STRICT,
    LinkOption::USE_HIGHEST_VERSION,
    LinkOption::ALLOW_POINTER_MISMATCH,
    LinkOption::THREADS,
    LinkOption::OPTIMISE,
    LinkOption::NO_WARN,
    LinkOption::FATAL_WARNINGS,
    LinkOption::TIME,
];

/// The options that ask for more than the stages of a pipeline.
const FOR_LIBRARIES: [LinkOption; 4] = [
    LinkOption::CREATE_LIBRARY,
    LinkOption::RELOCATABLE,
    LinkOption::EXPORT,
    LinkOption::ALLOW_PARTIAL_LINKAGE,
];

/// A link has every option.
impl Selection for Args {
    fn select(option: LinkOption, mut flag: Arg) -> Option<Arg> {
        if !ALSO_FOR_DXIL.contains(&option) {
            flag = flag.conflicts_with("dxil");
        }
        if option == LinkOption::VALIDATE {
            flag = flag.conflicts_with(LinkOption::SKIP_VALIDATION.name());
        }
        if option.is_for_validator() {
            flag = flag.hide_short_help(true);
        }
        if FOR_LIBRARIES.contains(&option) {
            flag = flag.conflicts_with(LinkOption::PIPELINE.name());
        }
        Some(flag)
    }
}

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Direct3D")]
pub struct Direct3d {
    /// Link the inputs' DXIL with DXC, for a profile such as cs_6_6
    #[arg(long, value_name = "PROFILE", conflicts_with_all = ["split", "spirv_val", "why_live", "map", "graph"])]
    pub dxil: Option<String>,
    /// DXC's libdxcompiler, instead of that in SPVLD_DXC or on the system's search path
    #[arg(long, value_name = "PATH")]
    pub dxc: Option<PathBuf>,
}

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Checks")]
pub struct Checks {
    /// Also run this spirv-val on the result before it is written
    #[arg(long, value_name = "PATH")]
    pub spirv_val: Option<PathBuf>,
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

/// A parser of a link's arguments that follow no program's name.
pub fn parser() -> clap::Command {
    let parser = clap::Command::new("spvld").no_binary_name(true).args_override_self(true);
    <Args as clap::Args>::augment_args(parser.disable_help_flag(true))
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
        if self.inputs.is_empty() && self.hlsl.is_none() {
            return Err(Message::usage("no input files").with_help("see `spvld --help`").into());
        }
        if self.direct3d.dxil.is_some() && self.given().entries.len() > 1 {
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

    /// All that the link writes, but for the modules of `--split`. Its one module is first.
    pub fn outputs(&self) -> impl Iterator<Item = &Path> {
        let module = self.split.is_none().then(|| self.output());
        let chains = (!self.explain.why_live.is_empty()).then_some(Path::new(output::STDOUT));
        module.into_iter().chain(chains).chain(self.reports())
    }

    /// The files that tell of the link, or repeat its result.
    pub fn reports(&self) -> impl Iterator<Item = &Path> {
        let files =
            [&self.depfile.path, &self.explain.map, &self.explain.graph, &self.host.reflect];
        let copies = self.hlsl.iter().flat_map(|hlsl| &hlsl.copies).map(|(path, _)| &**path);
        files.into_iter().filter_map(Option::as_deref).chain(copies)
    }

    /// How many threads to use. Counting the cores would slow a small link.
    pub fn threads(&self, are_worthwhile: bool) -> usize {
        match self.flags.options.threads {
            0 if are_worthwhile => parallel::cores(),
            given => given.max(1),
        }
    }

    /// What the flags say, without the threads and `--whole-archive`.
    pub fn given(&self) -> &Options {
        &self.flags.options
    }

    pub(super) fn given_mut(&mut self) -> &mut Options {
        &mut self.flags.options
    }

    /// The options of a link on one thread.
    pub fn options(&self) -> Options {
        let mut options = self.given().clone();
        options.whole_archive = self.inputs.all_archives_are_whole();
        options.threads = 1;
        options
    }
}
