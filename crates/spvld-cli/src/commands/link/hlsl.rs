//! `spvld hlsl`: a link whose first input comes from DXC's front end.

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use clap::FromArgMatches;
use spvld::{Input, Linked, Options};
use spvld_dxc::hlsl::{BackEnd, CommandLine, Files, FrontEnd};

use super::Args;
use crate::flags;
use crate::io::output::STDOUT;
use crate::io::{c_array, places};
use crate::report::{Message, Outcome, Report};
use crate::tools::dxc;

/// What a link has in addition if it starts from HLSL.
pub struct Hlsl {
    /// The jobs of a batch that make the same call share it.
    pub compilation: Arc<Compilation>,
    pub back_end: BackEnd,
    /// The form of the link's own output, if that is not the module itself.
    pub form: Option<Form>,
    /// Further files with the same module.
    pub copies: Vec<(PathBuf, Form)>,
}

/// With the path of DXC's library, if `--dxc` gives it.
pub type FrontEndCall = (FrontEnd, Option<PathBuf>);

pub struct Compilation {
    pub call: FrontEndCall,
    result: OnceLock<Outcome<Compiled>>,
}

struct Compiled {
    module: Input,
    warning: Option<Message>,
    included: Vec<PathBuf>,
}

/// A module as text.
pub enum Form {
    /// `-Fh`, with the name of the array.
    Header(String),
    /// `-Fc`
    Listing,
}

/// Turns the arguments of `dxc -spirv`, with spvld's own among them, into those of a link.
pub fn parse(words: Vec<OsString>, parser: &mut clap::Command) -> Outcome<Args> {
    let usage = |error: spvld_dxc::Error| Message::usage(error.to_string());
    let line = CommandLine::parse(flags::as_text(words)?, |word| own_words(parser, word));
    let CommandLine { front_end, back_end, files, others } = line.map_err(usage)?;
    let Files { module, header, array, listing, depfile } = files;
    if header.is_some() {
        c_array::name(&array).map_err(|why| Message::usage(format!("-Vn {array}: {why}")))?;
    }
    let mut copies: Vec<_> = header.map(|path| (path, Form::Header(array))).into_iter().collect();
    copies.extend(listing.map(|path| (path, Form::Listing)));

    let has_own_output =
        others.iter().any(|word| word.starts_with("--split") || word.starts_with("--c-array"));
    let (output, form) = match module {
        Some(path) => (Some(path), None),
        None if !copies.is_empty() => Some(copies.remove(0)).unzip(),
        None if has_own_output => (None, None),
        None if depfile.is_some() => {
            return Err(Message::usage("-MD and -MF need an output, such as -Fo").into());
        }
        None => (Some(STDOUT.into()), Some(Form::Listing)),
    };
    let files = [("output", output), ("depfile", depfile)].into_iter();
    let files = files.filter_map(|(flag, path)| Some(format!("--{flag}={}", path?)));
    let mut args =
        Args::from_arg_matches_mut(&mut parser.try_get_matches_from_mut(files.chain(others))?)?;
    if args.direct3d.dxil.is_some() {
        return Err(Message::usage("`spvld hlsl` writes SPIR-V, and does not take --dxil").into());
    }
    back_end.add_to(args.given_mut()).map_err(usage)?;
    let call = (front_end, args.direct3d.dxc.clone());
    let compilation = Arc::new(Compilation { call, result: OnceLock::new() });
    let copies = copies.into_iter().map(|(path, form)| (path.into(), form)).collect();
    args.hlsl = Some(Hlsl { compilation, back_end, form, copies });
    Ok(args)
}

/// How many words a flag of a link takes up, or 0 if `word` is not for the link.
fn own_words(parser: &clap::Command, word: &str) -> usize {
    let Some(name) = word.strip_prefix("--") else {
        return match word {
            "-l" | "-L" => 2,
            _ => (word == "-v" || word.starts_with("-l") || word.starts_with("-L")).into(),
        };
    };
    let flag = parser.get_arguments().find(|flag| flag.get_long() == Some(name));
    let takes_next = |flag: &clap::Arg| {
        flag.get_action().takes_values()
            && flag.get_num_args().is_none_or(|count| count.min_values() > 0)
    };
    1 + usize::from(flag.is_some_and(takes_next))
}

impl Hlsl {
    pub fn source(&self) -> &Path {
        &self.compilation.call.0.source
    }

    /// The source, and what it includes once it is compiled.
    pub fn paths_read(&self) -> impl Iterator<Item = &Path> {
        let included =
            self.compilation.result.get().into_iter().flatten().flat_map(|own| &own.included);
        [self.source()].into_iter().chain(included.map(PathBuf::as_path))
    }

    /// The front end's module, for a link with these `args` and `options`.
    pub fn compile(
        &self,
        args: &Args,
        options: &mut Options,
        report: &mut Report,
    ) -> Outcome<Input> {
        let (front_end, library) = &self.compilation.call;
        let compile = || {
            let dxc::Made { bytes, warning, included } =
                dxc::front_end(library.as_deref(), front_end)?;
            Ok(Compiled {
                module: Input::new(self.source().to_string_lossy(), bytes)?,
                warning,
                included,
            })
        };
        let compiled =
            self.compilation.result.get_or_init(compile).as_ref().map_err(Clone::clone)?;
        dxc::pass_on(compiled.warning.clone(), options.fatal_warnings, report)?;
        places::check_inputs_survive(args.outputs(), self.paths_read())?;
        self.back_end.keep_exports_of(&compiled.module, options)?;
        Ok(compiled.module.clone())
    }

    /// The `error` of a link of `inputs`, with the source's line where a second compilation can tell it.
    pub fn locate(&self, error: spvld::Error, inputs: &[Input], options: &Options) -> spvld::Error {
        let (front_end, library) = &self.compilation.call;
        let again = || {
            let made = dxc::front_end(library.as_deref(), &front_end.to_locate(&error)?).ok()?;
            let (mut inputs, mut options) = (inputs.to_vec(), options.clone());
            inputs[0] = Input::new(inputs[0].name(), made.bytes).ok()?;
            options.strip_debug = false;
            spvld::link(&inputs, &options).err()
        };
        again().unwrap_or(error)
    }
}

impl Form {
    pub fn write(&self, linked: &Linked, out: &mut dyn Write) -> io::Result<()> {
        const BYTES_IN_A_LINE: usize = 12;
        let Self::Header(name) = self else {
            let listing = spvld::disassemble("the result", &linked.to_words());
            return out.write_all(listing.map_err(io::Error::other)?.as_bytes());
        };
        // The declaration is DXC's, so that the code that includes it need not change.
        let mut out = BufWriter::new(out);
        writeln!(
            out,
            "/* A SPIR-V module, written by spvld. */\nconst unsigned char {name}[] = {{"
        )?;
        for line in linked.to_bytes().chunks(BYTES_IN_A_LINE) {
            line.iter().try_for_each(|byte| write!(out, " {byte:#04x},"))?;
            writeln!(out)?;
        }
        writeln!(out, "}};")?;
        out.flush()
    }
}
