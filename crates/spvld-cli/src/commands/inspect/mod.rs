//! `spvld inspect`

mod bundle;
mod header;
mod json;
mod layout;
mod text;

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use spvld::{Input, Part, PartKind, Printable};

use crate::io::bundle::{BundleFile, is_bundle};
use crate::io::inputs::{self, InputFile};
use crate::io::output::{self, STDOUT};
use crate::report::{self, Message, Outcome, Report};

#[derive(clap::Args)]
pub struct Args {
    /// Modules, assembly, libraries, bundles, archives, Slang modules or DXIL; - is stdin
    #[arg(required_unless_present = "header", value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one JSON object for each file, on one line
    #[arg(long)]
    json: bool,
    /// Print the portable code as assembly
    #[arg(long, conflicts_with = "json")]
    disassemble: bool,
    /// Print the include file that declares the exports; without a FILE, only the macros for hooks
    #[arg(long, value_name = "LANGUAGE", conflicts_with_all = ["json", "disassemble"])]
    header: Option<header::Language>,
    #[command(flatten)]
    for_header: header::Args,
}

pub fn run(args: Args, report: &mut Report) -> Outcome {
    if let Some(language) = args.header {
        return header::run(&args.files, language, &args.for_header, report);
    }
    let inspect = |path: &PathBuf| {
        let file = InputFile::new(path.clone());
        if is_bundle(&file) {
            return inputs::while_unchanged([&file], || inspect_bundle(&file, &args));
        }
        if args.disassemble {
            let print = || disassemble(&file.open(None)?, args.files.len() > 1);
            return inputs::while_unchanged([&file], print);
        }
        let description = inputs::while_unchanged([&file], || Ok(file.open(None)?.describe()?))?;
        let name = path.to_string_lossy();
        if args.json {
            return output::print(report::json(&json::input(&name, &description)) + "\n");
        }
        output::write(Path::new(STDOUT), |out| {
            let mut out = BufWriter::new(out);
            text::input(&mut out, &name, &description)?;
            out.flush()
        })
    };
    report::all(args.files.iter().map(inspect)).map(drop)
}

fn inspect_bundle(file: &InputFile, args: &Args) -> Outcome {
    let (opened, name) = (BundleFile::open(file)?, file.path().to_string_lossy());
    if args.disassemble {
        return bundle::disassemble(&opened);
    }
    let summary = bundle::Summary::of(&opened)?;
    match args.json {
        true => output::print(report::json(&summary.json(&name)) + "\n"),
        false => output::print(summary.text(&name)),
    }
}

/// A lone module gets no heading, so that its text starts with the header that assemblers read.
fn disassemble(input: &Input, is_one_of_many: bool) -> Outcome {
    let parts = input.parts()?;
    let is_portable = |part: &&Part| part.kind == PartKind::Module;
    let comment = |text: &str| output::print(format!("; {}\n", Printable(text)));
    if parts.iter().any(|part| !is_portable(&part)) {
        input.describe()?.blobs.iter().try_for_each(|blob| comment(&text::blob_heading(blob)))?;
    }
    for part in parts.iter().filter(is_portable) {
        if is_one_of_many || parts.len() > 1 {
            comment(&format!("File: {}", part.name))?;
        }
        let words = part.bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word));
        output::print(spvld::disassemble(&part.name, &words.collect::<Vec<_>>())?)?;
    }
    if parts.iter().any(|part| is_portable(&part)) {
        return Ok(());
    }
    let error = Message::error("bad-input", format!("{}: it holds no SPIR-V", input.name()));
    Err(error.with_help("`dxc -dumpbin` disassembles DXIL").in_file(input.name()).into())
}
