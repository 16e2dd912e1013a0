//! `spvld test`: [`discover`] finds the tests, [`program`] links each with an entry point from
//! [`entry_points`], [`verdict`] runs it in a [`child`], and [`console`] and [`junit`] report.

mod child;
mod console;
mod devices;
mod discover;
mod entry_points;
mod junit;
mod program;
mod verdict;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::Arg;
use spvld::LinkOption;

use self::console::Tally;
use self::discover::{Described, Test};
use self::program::Program;
use self::verdict::Runner;
use crate::flags::{Flags, Selection};
use crate::io::inputs::{self, InputFile, Source};
use crate::io::{output, places, search::InputArgs};
use crate::report::{self, Failure, Message, Outcome, Report};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    inputs: InputArgs,
    /// Take only the tests whose names contain TEXT; of several, any one
    #[arg(long = "filter", value_name = "TEXT")]
    filters: Vec<String>,
    /// Print the tests' names, and run nothing
    #[arg(long, conflicts_with_all = ["emit", "junit"])]
    list: bool,
    /// Write the module with its test entry points, and run nothing
    #[arg(long, value_name = "FILE", conflicts_with = "junit")]
    emit: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Fail a test that takes longer to compile and run
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    timeout: Duration,
    /// Print the devices, and run nothing
    #[arg(long, conflicts_with_all = ["list", "emit", "junit"])]
    list_devices: bool,
    /// Run on the device with this number in --list-devices, or with this text in its line
    #[arg(long, value_name = "DEVICE")]
    device: Option<String>,
    #[command(flatten)]
    flags: Flags<Self>,
    // Makes this process the child that runs one dispatch.
    #[arg(long, hide = true)]
    internal_serve: Option<PathBuf>,
}

/// The options that decide what the tested code is. The command sets the entry points itself.
impl Selection for Args {
    fn select(option: LinkOption, flag: Arg) -> Option<Arg> {
        const FOR_LINKING: [LinkOption; 5] = [
            LinkOption::TARGET_ENV,
            LinkOption::SKIP_VALIDATION,
            LinkOption::IMPORT,
            LinkOption::ALLOW_MULTIPLE_DEFINITION,
            LinkOption::NO_WARN,
        ];
        let is_for_optimising = option.topic() == LinkOption::OPTIMISE.topic();
        (is_for_optimising || FOR_LINKING.contains(&option)).then_some(flag)
    }
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| *seconds > 0.0 && *seconds <= 1e6);
    seconds.map(Duration::from_secs_f64).ok_or("expected seconds, above 0 and up to 1000000")
}

impl Args {
    fn open(&self, sources: &[Outcome<Source>]) -> Outcome<Vec<Described>> {
        if self.inputs.is_empty() {
            let message = Message::usage("no input files").with_help("see `spvld test --help`");
            return Err(message.into());
        }
        let inputs =
            inputs::open_all(sources, self.flags.options.target_env, crate::sys::parallel::cores)?;
        let describe =
            |input: spvld::Input| Ok(Described { description: input.describe()?, input });
        report::all(inputs.into_iter().map(describe))
    }

    fn selects(&self, test: &Test) -> bool {
        self.filters.is_empty() || self.filters.iter().any(|text| test.name.contains(text))
    }
}

pub fn run(args: Args, response_files: &[PathBuf], report: &mut Report) -> Outcome {
    if let Some(folder) = &args.internal_serve {
        return child::serve(folder).map_err(|error| Message::cannot("use", folder, error).into());
    }
    if args.list_devices {
        return devices::list(report);
    }
    let sources = args.inputs.locate();
    let paths_read = inputs::files(&sources).map(InputFile::path);
    let paths_read = paths_read.chain(response_files.iter().map(PathBuf::as_path));
    places::check_inputs_survive(args.junit.as_deref(), paths_read)?;
    inputs::while_unchanged(inputs::files(&sources), || test(&args, &sources, report))
}

fn test(args: &Args, sources: &[Outcome<Source>], report: &mut Report) -> Outcome {
    let files = args.open(sources)?;
    let all = discover::tests(&files, args.flags.options.allow_multiple_definition, report);
    let (tests, filtered_out): (Vec<_>, Vec<_>) = all.into_iter().partition(|t| args.selects(t));
    report.flush();
    if args.list {
        return console::list(&tests);
    }
    let mut options = args.flags.options.clone();
    options.whole_archive = args.inputs.all_archives_are_whole();
    let program = Program::new(&files, options);
    match &args.emit {
        Some(_) if tests.is_empty() => Err(no_test("to emit", filtered_out.len(), 0)),
        Some(path) => emit(&program, &tests, sources, path, report),
        None => run_all(args, &program, &tests, filtered_out.len(), report),
    }
}

fn emit(
    program: &Program,
    tests: &[Test],
    sources: &[Outcome<Source>],
    path: &Path,
    report: &mut Report,
) -> Outcome {
    let flawed = |test: &Test| match &test.flaw {
        Some(flaw) => Err(Message::error("test", format!("`{}` cannot be run: {flaw}", test.name))
            .in_file(test.place())
            .into()),
        None => Ok(()),
    };
    report::all(tests.iter().map(flawed))?;
    if tests.iter().any(|test| test.api() != tests[0].api()) {
        let error = Message::error("test", "shaders and kernels cannot share one module");
        return Err(error.with_help("emit the tests of each kind apart").into());
    }
    let linked = inputs::while_unchanged(inputs::files(sources), || Ok(program.link_all(tests)?))?;
    report.messages.extend(linked.warnings().iter().map(Message::from));
    output::write(path, |out| linked.write_to(out))
}

fn run_all(
    args: &Args,
    program: &Program,
    tests: &[Test],
    filtered_out: usize,
    report: &mut Report,
) -> Outcome {
    let started = Instant::now();
    let is_needed = |api| tests.iter().any(|test| test.api() == api);
    let devices = devices::choose(is_needed, args.device.as_deref())?;
    let runner = Runner { program, devices: &devices, timeout: args.timeout };
    console::opening(tests, &devices)?;
    let mut results = Vec::new();
    for test in tests {
        console::starting(test)?;
        let result = runner.run(test, report);
        console::finished(&result)?;
        results.push(result);
    }
    report.flush();
    console::closing(&results, filtered_out, started.elapsed())?;
    args.junit
        .iter()
        .try_for_each(|path| output::write(path, |out| junit::write(out, &results)))?;
    match Tally::of(&results) {
        tally if tally.is_success() => Ok(()),
        Tally { failed: 0, skipped, .. } => Err(no_test("was executed", filtered_out, skipped)),
        _ => Err(Failure::default()),
    }
}

fn no_test(what: &str, filtered_out: usize, skipped: usize) -> Failure {
    let help = match (skipped, filtered_out) {
        (1.., _) => "every test was skipped; its line says why",
        (_, 1..) => "--filter matches none of the names that --list prints",
        _ => "export a function `test_NAME` that takes nothing and returns a 32-bit integer",
    };
    Message::error("test", format!("no test {what}")).with_help(help).into()
}
