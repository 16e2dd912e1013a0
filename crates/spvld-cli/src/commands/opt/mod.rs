//! `spvld opt`, which is also what spvld does under the name `spirv-opt`: a link of one module.

mod args;
mod edits;

use spvld::{Input, PartKind};

use self::args::Args;
use crate::flags::Verbatim;
use crate::io::inputs::{self, InputFile};
use crate::io::output;
use crate::report::{Message, Outcome, Report};

const HELP: &str = "\
Optimise one module, with the command line of spirv-opt

Usage: spvld opt [OPTIONS] [INPUT] -o OUTPUT

Options:
  -O, -Os                     Optimise; each pass of theirs, such as --ccp, means the same
  -Oconfig=FILE               Take more flags from FILE
  --legalize-hlsl             Do what makes the output of an HLSL front end legal
  --preserve-bindings         Keep unused resources
  --preserve-interface        Keep unused inputs
  --preserve-spec-constants   Keep unused specialization constants
  --set-spec-const-default-value \"ID:VALUE ...\"
                              Change the defaults of specialization constants
  --freeze-spec-const         Fix them at their defaults
  --strip-debug               Remove names, lines and sources
  --strip-nonsemantic         Remove NonSemantic instructions and HLSL's reflection; also --strip-reflect
  --skip-validation           Do not validate the input
  --target-env=ENV            Validate for this environment; spirv-val's other flags are taken too

Without INPUT, or for -, it reads standard input. A pass that spvld lacks is refused.
";

pub fn run(args: Verbatim, report: &mut Report) -> Outcome {
    if let Some(answer) = args.asks_about_the_command(HELP) {
        return output::print(answer);
    }
    let args = Args::parse(args.words)?;
    let Some(path) = &args.output else {
        return Err(Message::usage("-o must name the output").into());
    };
    let file = InputFile::new(args.input.clone().unwrap_or_else(|| "-".into()));
    let mut words = inputs::while_unchanged([&file], || words_of(&file.open(None)?))?;
    let name = file.path().to_string_lossy();
    if !args.options.skip_validation {
        validate(&name, &words, &args)?;
    }
    edits::set_defaults(&mut words, &args.defaults)?;
    if args.strips_non_semantic {
        words = edits::without_non_semantic(&words);
    }
    let linked = spvld::link(&[Input::from_words(name, words)?], &args.options)?;
    report.messages.extend(linked.warnings().iter().map(Message::from));
    output::write(path, |out| linked.write_to(out))
}

/// The link validates its result.
fn validate(name: &str, words: &[u32], args: &Args) -> Outcome {
    let (mut rules, will_legalise) =
        (args.options.clone(), args.options.legalise || args.options.optimise);
    rules.target_env = args.target;
    rules.before_hlsl_legalization |= will_legalise;
    match spvld::validate_words(name, words, &rules) {
        // DXC's front end declares extensions in advance, whatever the version, and the link drops them.
        Err(error)
            if will_legalise && error.diagnostics()[0].rule() == Some("extension-version") =>
        {
            Ok(())
        }
        verdict => Ok(verdict?),
    }
}

fn words_of(input: &Input) -> Outcome<Vec<u32>> {
    match &input.parts()?[..] {
        [part] if part.kind == PartKind::Module => {
            Ok(part.bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
        }
        _ => Err(Message::error(
            "bad-input",
            format!("{}: it is not one SPIR-V module", input.name()),
        )
        .in_file(input.name())
        .into()),
    }
}
