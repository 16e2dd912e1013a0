//! Sorts the arguments of `dxc -spirv`.

use std::path::Path;

use super::CommandLine;
use super::flags::{self, Form, Use};
use crate::Error;

/// A file with one of these extensions is never taken for the source.
const LIBRARY_EXTENSIONS: [&str; 6] = ["spv", "spvlib", "spvasm", "slang-module", "a", "o"];

impl CommandLine {
    /// `own_words` says how many words a flag of the caller's own takes up, or 0 for any other word.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] for a flag that cannot be honoured or lacks its value, or if no source is named.
    pub fn parse(
        words: impl IntoIterator<Item = String>,
        own_words: impl Fn(&str) -> usize,
    ) -> Result<Self, Error> {
        let (mut parser, mut words) = (Parser::default(), words.into_iter());
        while let Some(word) = words.next() {
            let known = as_flag(&word).and_then(flags::find);
            match (as_flag(&word), own_words(&word)) {
                (_, count @ 1..) if known.is_none() => {
                    parser.line.others.push(word);
                    parser.line.others.extend(words.by_ref().take(count - 1));
                }
                (Some(flag), _) => parser.add_flag(flag, known, &mut words)?,
                (None, _) => parser.add_file(word),
            }
        }
        parser.finish()
    }
}

/// The word without its `-` or `/`, unless it names a file.
fn as_flag(word: &str) -> Option<&str> {
    let Some(rest) = word.strip_prefix('/') else { return word.strip_prefix('-') };
    let is_like_a_path = flags::find(rest).is_none() && rest.contains(['/', '.']);
    (!is_like_a_path && !Path::new(word).is_file()).then_some(rest)
}

#[derive(Default)]
struct Parser {
    line: CommandLine,
    source: Option<String>,
    entry: Option<String>,
    array: Option<String>,
    wants_depfile: bool,
}

impl Parser {
    fn add_file(&mut self, path: String) {
        let extension = Path::new(&path).extension();
        if self.source.is_some()
            || extension.is_some_and(|own| LIBRARY_EXTENSIONS.iter().any(|it| own == *it))
        {
            self.line.others.push(path);
        } else {
            self.source = Some(path);
        }
    }

    fn add_flag(
        &mut self,
        flag: &str,
        known: Option<(&str, Form, Use)>,
        later: &mut impl Iterator<Item = String>,
    ) -> Result<(), Error> {
        let (name, form, use_) = known.unwrap_or((flag, Form::Words(0), Use::Passed));
        if let Use::Refused(reason) = use_ {
            return Err(Error::Invalid(format!("-{flag} is not supported: {reason}")));
        }
        let joined = &flag[name.len()..];
        let count = match form {
            Form::Words(count) => count,
            Form::JoinedOrNext => joined.is_empty().into(),
            Form::Joined => 0,
        };
        let values: Vec<String> = later.take(count).collect();
        if values.len() < count {
            return Err(Error::Invalid(format!("-{name} lacks a value")));
        }
        let value = values.first().map_or(joined, String::as_str);
        self.note(name, value)?;
        if name == "T" {
            self.add_profile(value);
        } else if use_ == Use::Passed {
            self.line.front_end.arguments.push(format!("-{flag}"));
            self.line.front_end.arguments.extend(values);
        }
        Ok(())
    }

    /// Notes what a flag means for the steps after the front end.
    fn note(&mut self, name: &str, value: &str) -> Result<(), Error> {
        let (back_end, files) = (&mut self.line.back_end, &mut self.line.files);
        match name {
            "Fo" | "o" => files.module = Some(value.into()),
            "Fh" => files.header = Some(value.into()),
            "Fc" => files.listing = Some(value.into()),
            "MF" => files.depfile = Some(value.into()),
            "MD" => self.wants_depfile = true,
            "Vn" => self.array = Some(value.into()),
            "E" => self.entry = Some(value.into()),
            "Vd" => back_end.skips_validation = true,
            "O0" | "Od" => back_end.is_unoptimised = true,
            "O" | "O1" | "O2" | "O3" => back_end.is_unoptimised = false,
            "Oconfig=" => {
                back_end.is_unoptimised = true;
                back_end.passes.extend(value.split(',').map(String::from));
            }
            "Qstrip_debug" => back_end.passes.push("--strip-debug".into()),
            "Qstrip_reflect" => back_end.passes.push("--strip-reflect".into()),
            "fspv-reduce-load-size" => back_end.passes.push("--reduce-load-size".into()),
            "fspv-flatten-resource-arrays" => {
                back_end.passes.push("--descriptor-scalar-replacement".into())
            }
            "fspv-preserve-bindings" => back_end.preserves_bindings = true,
            "fspv-preserve-interface" => back_end.preserves_interface = true,
            "fvk-use-dx-layout" | "fvk-use-scalar-layout" => back_end.has_scalar_layout = true,
            "fspv-target-env=" => {
                let unknown = |_| Error::Invalid(format!("-{name}{value} names no environment"));
                let own_name = value.replace("spirv", "spv").replace("universal", "spv");
                back_end.target = Some(own_name.parse().map_err(unknown)?);
            }
            "encoding" if !value.eq_ignore_ascii_case("utf8") => {
                return Err(Error::Invalid(format!(
                    "-{name} {value} is not supported: spvld writes UTF-8"
                )));
            }
            _ => {}
        }
        Ok(())
    }

    /// The `dxc` command raises an old profile to 6.0, which its library does not.
    fn add_profile(&mut self, profile: &str) {
        let arguments = &mut self.line.front_end.arguments;
        let (stage, model) = profile.split_once('_').unwrap_or_default();
        let is_old = matches!(model, "4_0" | "4_1" | "5_0" | "5_1");
        arguments
            .extend(["-T".into(), if is_old { format!("{stage}_6_0") } else { profile.into() }]);
        if is_old && model != "5_1" {
            arguments.push("-flegacy-resource-reservation".into());
        }
        self.line.back_end.is_for_library = stage == "lib";
    }

    fn finish(self) -> Result<CommandLine, Error> {
        let Self { mut line, source, entry, array, wants_depfile } = self;
        line.front_end.source =
            source.ok_or_else(|| Error::Invalid("no HLSL file is named".into()))?.into();
        if !line.front_end.arguments.iter().any(|word| word == "-T") {
            return Err(Error::Invalid("no profile is given; add one such as -T ps_6_0".into()));
        }
        line.front_end.arguments.push("-spirv".into());
        line.files.array =
            array.unwrap_or_else(|| format!("g_{}", entry.as_deref().unwrap_or("main")));
        if wants_depfile {
            let beside_source =
                || line.front_end.source.with_extension("d").to_string_lossy().into_owned();
            line.files.depfile.get_or_insert_with(beside_source);
        }
        Ok(line)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<CommandLine, Error> {
        let own_words =
            |word: &str| if word == "--spec" { 2 } else { word.starts_with("-l").into() };
        CommandLine::parse(line.split(' ').map(String::from), own_words)
    }

    #[test]
    fn each_word_goes_to_whoever_acts_on_it() {
        let line = parse("a.spvlib /Tps_5_0 -fvk-t-shift 8 all -D X --spec A=1 /src/a.fx -lm /Zpr -Foa.spv -MD -EPs").unwrap();
        assert_eq!(line.front_end.source, Path::new("/src/a.fx"));
        let passed =
            "-T ps_6_0 -flegacy-resource-reservation -fvk-t-shift 8 all -D X -Zpr -EPs -spirv";
        assert_eq!(line.front_end.arguments.join(" "), passed);
        assert_eq!(line.others, ["a.spvlib", "--spec", "A=1", "-lm"]);
        assert_eq!(line.files.module.as_deref(), Some("a.spv"));
        assert_eq!(line.files.depfile.as_deref(), Some("/src/a.d"));
        assert_eq!(line.files.array, "g_Ps");
    }

    #[test]
    fn a_refusal_names_the_flag() {
        for (line, words) in [
            ("a.hlsl -link", "-link is not supported"),
            ("a.hlsl -Fd a.pdb", "-Fd is not supported"),
            ("a.hlsl -fvk-b-shift 1", "-fvk-b-shift lacks a value"),
            ("a.hlsl -fspv-target-env=metal", "names no environment"),
            ("-T cs_6_0 a.spv", "no HLSL file"),
            ("a.hlsl", "no profile"),
        ] {
            assert!(parse(line).unwrap_err().to_string().contains(words), "{line}");
        }
    }
}
