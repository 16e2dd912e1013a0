//! `spvld validate`, which is also what spvld does under the name `spirv-val`.

use std::fs;
use std::path::{Path, PathBuf};

use clap::Arg;
use spvld::{LinkOption, Options};

use crate::flags::{Flags, Selection};
use crate::io::bundle::{BundleFile, is_bundle};
use crate::io::contents::STDIN;
use crate::io::inputs::{self, InputFile};
use crate::report::{self, Message, Outcome};
use crate::sys::parallel;

#[derive(clap::Args)]
#[command(version, display_name = "spvld")]
pub struct Args {
    /// Anything that a link takes, bundles, or folders of .spv files; without any, or for -, stdin
    #[arg(value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    flags: Flags<Self>,
    // spirv-val's sizes of descriptors. They serve only its check of a descriptor heap's layout.
    #[arg(long, hide = true, aliases = ["image-descriptor-layout", "sampler-descriptor-layout", "tensor-descriptor-layout"])]
    buffer_descriptor_layout: Option<String>,
}

impl Selection for Args {
    fn select(option: LinkOption, flag: Arg) -> Option<Arg> {
        let own = |help: &'static str| flag.clone().help(help).help_heading(None);
        if option == LinkOption::TARGET_ENV {
            Some(own("The environment whose rules apply [default: spv1.6]"))
        } else if option == LinkOption::THREADS {
            Some(own("Check at most N files at a time [default: one for each core]"))
        } else {
            option.is_for_validator().then_some(flag)
        }
    }
}

pub fn run(args: Args) -> Outcome {
    let (options, mut paths) = (&args.flags.options, Vec::new());
    for path in &args.files {
        add_files(path, &mut paths)?;
    }
    if args.files.is_empty() {
        paths.push(STDIN.into());
    }
    let threads = match options.threads {
        0 if paths.len() > 1 => parallel::cores(),
        given => given.max(1),
    };
    let check = |path: PathBuf| {
        let file = InputFile::new(path);
        inputs::while_unchanged([&file], || validate(&file, options))
    };
    report::all(parallel::map(paths.into_iter(), threads, check)).map(drop)
}

/// Adds a file, or the `.spv` files in and under a folder, in the order of their names.
fn add_files(path: &Path, files: &mut Vec<PathBuf>) -> Outcome {
    if !path.is_dir() {
        files.push(path.to_owned());
        return Ok(());
    }
    let listed = fs::read_dir(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let mut entries = listed.map_err(|error| Message::cannot("read", path, error))?;
    entries.sort_by_key(fs::DirEntry::file_name);
    for entry in entries {
        // A link to a folder is not followed, since it could lead in a circle.
        let (path, is_folder) = (entry.path(), entry.file_type().is_ok_and(|kind| kind.is_dir()));
        if is_folder
            || path.extension().is_some_and(|extension| extension == "spv") && path.is_file()
        {
            add_files(&path, files)?;
        }
    }
    Ok(())
}

fn validate(file: &InputFile, options: &Options) -> Outcome {
    let name = file.path().to_string_lossy();
    if !is_bundle(file) {
        return Ok(spvld::validate(&name, file.contents()?, options)?);
    }
    let opened = BundleFile::open(file)?;
    let verdicts = opened.modules_by_content().into_iter().map(|module| {
        Ok(spvld::validate(
            &format!("{name}({})", module.name()),
            opened.decode(&module)?,
            options,
        )?)
    });
    report::all(verdicts).map(drop)
}
