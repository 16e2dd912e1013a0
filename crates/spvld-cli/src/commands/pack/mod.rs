//! `spvld pack`

mod linkage;
mod precompile;

use std::path::{Path, PathBuf};

use clap::{Arg, ValueHint};
use spvld::{CheckedPack, Input, LinkOption, Pack, Part, PartKind, TargetEnv};

use crate::flags::{self, Flags, Selection};
use crate::io::depfile::Depfile;
use crate::io::inputs::{self, InputFile};
use crate::io::names::FileNames;
use crate::io::output::{self, Outputs};
use crate::io::places;
use crate::io::search::InputArgs;
use crate::report::{self, Message, Outcome, Report};
use crate::sys::parallel;
use crate::tools::dxc;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    #[command(flatten)]
    inputs: InputArgs,
    /// Write the library to FILE
    #[arg(short, long, value_name = "FILE", default_value = "out.spvlib")]
    output: PathBuf,
    /// Write the inputs' modules and blobs into DIR, instead of packing them
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    #[arg(conflicts_with_all = ["output", "embed_spirv", "embed_dxil"])]
    extract: Option<PathBuf>,
    #[command(flatten)]
    depfile: Depfile,
    /// Let a link take each module only when it needs it, as from an archive
    #[arg(long, conflicts_with_all = ["extract", "embed_spirv", "prepare"])]
    as_archive: bool,
    /// Also hold the code linked and optimised for ENV
    #[arg(long, value_name = "ENV", value_parser = flags::target_env(), hide_possible_values = true)]
    embed_spirv: Vec<TargetEnv>,
    /// Optimise that code with this spirv-opt, instead of spvld's own optimiser
    #[arg(long, value_name = "PATH")]
    spirv_opt: Option<PathBuf>,
    /// Also hold the inputs linked with -O, so that such a link has only the constants left to do
    #[arg(long, conflicts_with = "extract")]
    prepare: bool,
    /// Also hold this DXIL library, or this HLSL compiled to one
    #[arg(long, value_name = "FILE")]
    embed_dxil: Vec<PathBuf>,
    /// The profile to compile HLSL for
    #[arg(long, value_name = "PROFILE", default_value = "lib_6_3")]
    dxil_profile: String,
    /// One more argument for compiling HLSL, such as -DNAME=1 or -Iinclude
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    dxc_arg: Vec<String>,
    /// DXC's libdxcompiler, instead of that in SPVLD_DXC or on the system's search path
    #[arg(long, value_name = "PATH")]
    dxc: Option<PathBuf>,
    #[command(flatten)]
    flags: Flags<Self>,
}

impl Selection for Args {
    fn select(option: LinkOption, flag: Arg) -> Option<Arg> {
        match Pack::FOR_PREPARING.contains(&option) {
            true => Some(flag.requires("prepare").help_heading("With --prepare")),
            false if option == LinkOption::SKIP_VALIDATION => Some(flag),
            false => flags::FOR_WARNINGS.contains(&option).then_some(flag),
        }
    }
}

pub fn run(args: Args, response_files: &[PathBuf], report: &mut Report) -> Outcome {
    if args.inputs.is_empty() && args.embed_dxil.is_empty() {
        return Err(Message::usage("no input files").with_help("see `spvld pack --help`").into());
    }
    let depfile = args.depfile.path.as_deref();
    let sources = args.inputs.locate();
    let dxil: Vec<_> = args.embed_dxil.iter().cloned().map(InputFile::new).collect();
    let read = || inputs::files(&sources).chain(&dxil);
    let paths_read = read().map(InputFile::path).chain(response_files.iter().map(|path| &**path));
    places::check_inputs_survive(depfile, paths_read)?;
    // Assembly without a version must fit every environment that it is precompiled for.
    let lowest = args.embed_spirv.iter().copied().min_by_key(|target| target.version());
    let open = || inputs::open_all(&sources, lowest, parallel::cores);
    let (mut outputs, mut pack, mut parts) = (Outputs::default(), Pack::new(), Vec::new());
    let mut included = Vec::new();
    let library = inputs::while_unchanged(read(), || match &args.extract {
        Some(folder) => extract(&open()?, folder).map(|found| parts = found).map(|()| None),
        None => {
            let dxil =
                report::all(dxil.iter().map(|file| open_dxil(file, &args, &mut included, report)));
            gather(&mut pack, [open(), dxil], &args, report).map(Some)
        }
    })?;
    let targets =
        library.iter().map(|_| &*args.output).chain(parts.iter().map(|(path, _)| &**path));
    if let Some(depfile) = depfile {
        places::check_distinct(targets.clone().chain([depfile]))?;
    }
    places::check_inputs_survive(depfile, included.iter().map(PathBuf::as_path))?;
    let others = [&args.embed_dxil, &included, response_files].concat();
    args.depfile.add(&mut outputs, targets, &sources, &others)?;
    parts.iter().try_for_each(|(path, bytes)| outputs.add_bytes(path, bytes))?;
    if let Some(library) = library {
        // It is made from the inputs while it is written.
        inputs::while_unchanged(read(), || outputs.add(&args.output, |out| library.write_to(out)))?;
    }
    outputs.commit()
}

/// It takes the inputs' failures too, so that they are reported together with those of the DXIL.
fn gather<'a>(
    pack: &'a mut Pack,
    opened: [Outcome<Vec<Input>>; 2],
    args: &Args,
    report: &mut Report,
) -> Outcome<CheckedPack<'a>> {
    let add = if args.as_archive { Pack::add_members } else { Pack::add };
    report::all(report::all(opened)?.concat().iter().map(|input| Ok(add(pack, input)?)))?;
    if pack.modules().is_empty() && (args.prepare || !args.embed_spirv.is_empty()) {
        let flag = if args.prepare { "--prepare" } else { "--embed-spirv" };
        return Err(Message::error("bad-input", format!("{flag} needs a SPIR-V input")).into());
    }
    for &target in &args.embed_spirv {
        let module = precompile::module(
            pack.modules(),
            target,
            args.spirv_opt.as_deref(),
            args.flags.options.skip_validation,
            report,
        )?;
        pack.embed_spirv(target, &module)?;
    }
    if args.prepare {
        report.add_warnings(&pack.prepare(&args.flags.options)?, &args.flags.options)?;
    }
    let checked = pack.check()?;
    report.add_warnings(checked.warnings(), &args.flags.options)?;
    Ok(checked)
}

/// The files that HLSL includes are added to `included`.
fn open_dxil(
    file: &InputFile,
    args: &Args,
    included: &mut Vec<PathBuf>,
    report: &mut Report,
) -> Outcome<Input> {
    let (path, contents) = (file.path(), file.contents()?);
    let (name, bytes) = (path.to_string_lossy(), contents.as_ref());
    if bytes.starts_with(b"DXBC") {
        return file.open(None);
    }
    if bytes.is_empty() || bytes.contains(&0) || file.open(None).is_ok() {
        let text =
            format!("{name}: --embed-dxil takes a DXIL library or UTF-8 HLSL, and this is neither");
        return Err(Message::error("bad-input", text).in_file(name).into());
    }
    let (dxc, profile) = (args.dxc.as_deref(), &args.dxil_profile);
    let mut output = dxc::compile(dxc, (path, bytes), profile, &args.dxc_arg)?;
    report.messages.extend(output.warning);
    included.append(&mut output.included);
    Ok(Input::new(name, output.bytes)?)
}

/// Creates `folder`, and gives each part with its place in there.
fn extract(inputs: &[Input], folder: &Path) -> Outcome<Vec<(PathBuf, Vec<u8>)>> {
    let parts = report::all(inputs.iter().map(|input| Ok(input.parts()?)))?;
    output::create_folder(folder)?;
    let mut names = FileNames::default();
    let place = |part: Part| {
        let stem = Path::new(&part.name).file_stem().unwrap_or_default().to_string_lossy();
        let extension = if part.kind == PartKind::Dxil { "dxil" } else { "spv" };
        (folder.join(names.make(&stem, extension)), part.bytes)
    };
    Ok(parts.into_iter().flatten().map(place).collect())
}
