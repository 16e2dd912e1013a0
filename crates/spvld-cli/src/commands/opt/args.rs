//! The command line of `spirv-opt`.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use spvld::{LinkOption, Options, TargetEnv};
use spvld_dxc::passes;

use crate::io::text;
use crate::report::{Failure, Message, Outcome};

const SET_DEFAULTS: &str = "--set-spec-const-default-value";

#[derive(Default)]
pub struct Args {
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
    pub options: Options,
    /// By `SpecId`.
    pub defaults: HashMap<u32, String>,
    pub strips_non_semantic: bool,
    /// It is only for validating, since `spirv-opt` never changes a module's version.
    pub target: Option<TargetEnv>,
    preserves_interface: bool,
}

impl Args {
    pub fn parse(words: Vec<OsString>) -> Outcome<Self> {
        let mut args = Self::default();
        // Exports and imports stay, and nothing goes unless a pass asks for it.
        let options = &mut args.options;
        (options.create_library, options.allow_partial_linkage, options.no_gc) = (true, true, true);
        args.add_all(words, false)?;
        let options = &mut args.options;
        options.drop_unused_inputs = !args.preserves_interface;
        options.keep_bindings = args.preserves_interface;
        Ok(args)
    }

    fn add_all(&mut self, words: Vec<OsString>, are_from_file: bool) -> Outcome {
        let mut words = words.into_iter();
        while let Some(word) = words.next() {
            let Some(flag) = word.to_str().filter(|word| word.starts_with('-') && *word != "-")
            else {
                if self.input.replace(word.into()).is_some() {
                    let error = Message::usage("more than one input is named");
                    return Err(error.with_help("`spvld -O` links several modules").into());
                }
                continue;
            };
            let (name, joined) =
                flag.split_once('=').map_or((flag, None), |(name, value)| (name, Some(value)));
            let mut value = || {
                joined
                    .map(OsString::from)
                    .or_else(|| words.next())
                    .ok_or_else(|| Failure::from(Message::usage(format!("{name} lacks a value"))))
            };
            match name {
                "-o" => self.output = Some(value()?.into()),
                "-Oconfig" if !are_from_file => {
                    self.add_all(words_in(Path::new(&value()?))?, true)?
                }
                SET_DEFAULTS => self.add_defaults(&value()?.to_string_lossy())?,
                "--target-env" => {
                    self.target = Some(value()?.to_string_lossy().parse().map_err(usage)?)
                }
                _ if let Some(option) = validator_option(name) => {
                    let value = option.value_name().map(|_| value()).transpose()?;
                    let text = value.as_ref().map(|text| text.to_string_lossy());
                    self.options.set(option, text.as_deref()).map_err(usage)?;
                }
                _ => self.add_switch(flag)?,
            }
        }
        Ok(())
    }

    fn add_switch(&mut self, flag: &str) -> Outcome {
        let options = &mut self.options;
        match flag {
            "--preserve-bindings" => options.preserve_bindings = true,
            "--preserve-spec-constants" => options.preserve_spec_constants = true,
            "--preserve-interface" => self.preserves_interface = true,
            "--strip-nonsemantic" | "--strip-reflect" => {
                (options.strip_reflect, self.strips_non_semantic) = (true, true)
            }
            "--skip-validation" => options.skip_validation = true,
            // A link validates its result in any case.
            "--validate-after-all" => {}
            "--time-report" => options.time = true,
            _ => passes::apply(flag, options).map_err(|error| Message::usage(error.to_string()))?,
        }
        Ok(())
    }

    fn add_defaults(&mut self, pairs: &str) -> Outcome {
        for pair in pairs.split_whitespace() {
            let parsed =
                pair.split_once(':').and_then(|(id, value)| Some((id.parse().ok()?, value)));
            let (id, value) = parsed.ok_or_else(|| {
                Message::usage(format!("{SET_DEFAULTS} takes ID:VALUE, not `{pair}`"))
            })?;
            // Passes run in their order, so after freezing there is no constant left to set.
            if !self.options.freeze_specs {
                self.defaults.insert(id, value.into());
            }
        }
        Ok(())
    }
}

fn words_in(path: &Path) -> Outcome<Vec<OsString>> {
    let text = text::read(path).map_err(|why| Message::cannot("read", path, why))?;
    Ok(text::words(&text).map_err(|why| Message::usage(format!("{}: {why}", path.display())))?)
}

fn validator_option(flag: &str) -> Option<LinkOption> {
    let name = flag.strip_prefix("--")?;
    LinkOption::all().find(|option| option.is_for_validator() && option.name() == name)
}

fn usage(error: spvld::Error) -> Message {
    Message::usage(error.diagnostics()[0].message())
}
