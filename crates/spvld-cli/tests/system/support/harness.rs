//! Runs the tests, and leaves out those whose tools are missing.
//!
//! Some belong only to the full run, `scripts/test --all`, which sets `SPVLD_ALL=1`.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::env;
use std::panic::{self, AssertUnwindSafe};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Completion, Failed, Trial};

use super::{Tool, drivers, tools};

/// Makes tests of functions, each with the tools that it needs: `tests![links, runs: Glslang Pocl]`.
macro_rules! tests {
    ($($function:ident $(: $($tool:ident)+)?),* $(,)?) => {
        vec![$($crate::support::Test::new(
            format!("{}::{}", module_path!().trim_start_matches("system::"), stringify!($function)),
            &[$($($crate::support::Tool::$tool),+)?],
            $function,
        )),*]
    };
}

pub struct Test {
    name: String,
    needs: Vec<Tool>,
    is_for_full_run: bool,
    body: Box<dyn FnOnce() + Send>,
}

impl Test {
    pub fn new(
        name: impl Into<String>,
        needs: &[Tool],
        body: impl FnOnce() + Send + 'static,
    ) -> Self {
        let is_for_full_run = needs.iter().any(|tool| tool.is_for_full_run());
        Test { name: name.into(), needs: needs.to_vec(), is_for_full_run, body: Box::new(body) }
    }

    /// Keeps a test that is slow, and seldom the only one to fail, out of the quick run.
    pub fn for_full_run(self) -> Self {
        Test { is_for_full_run: true, ..self }
    }
}

pub fn main(tests: impl FnOnce() -> Vec<Test>) -> ExitCode {
    if drivers::serve_if_child() {
        return ExitCode::SUCCESS;
    }
    let arguments = Arguments::from_args();
    let strict = tools::root().is_some() && env::var_os("CI").is_some_and(|ci| ci == "true");
    // Only a test that is ignored as it runs can say why, but listing and `--ignored` go by the flag.
    let by_flag = arguments.list || arguments.ignored || arguments.include_ignored;
    let mut left_out = BTreeMap::<Tool, usize>::new();
    let (mut trials, mut for_full_run) = (Vec::new(), 0);
    let is_full_run = env::var_os("SPVLD_ALL").is_some_and(|all| all == "1");
    for Test { name, needs, is_for_full_run, body } in tests() {
        if is_for_full_run && !is_full_run {
            for_full_run += usize::from(!arguments.is_filtered_out(&Trial::test(name, || Ok(()))));
            continue;
        }
        let missing: Vec<_> = needs.into_iter().filter(|tool| !tool.is_present()).collect();
        if missing.is_empty() {
            trials.push(Trial::ignorable_test(name, || catch(body)));
            continue;
        }
        let names: Vec<_> = missing.iter().map(|tool| tool.name()).collect();
        let reason = format!("needs {}", names.join(", "));
        let trial = if strict || by_flag {
            Trial::test(name, || Err(reason.into())).with_ignored_flag(!strict)
        } else {
            Trial::ignorable_test(name, || Ok(Completion::ignored_with(reason)))
        };
        if !arguments.list && !arguments.is_filtered_out(&trial) {
            missing.into_iter().for_each(|tool| *left_out.entry(tool).or_default() += 1);
        }
        trials.push(trial);
    }
    keep_panics_for_the_report();
    let conclusion = libtest_mimic::run(&arguments, trials);
    if for_full_run > 0 && !arguments.list {
        eprintln!("tests that only `scripts/test --all` runs: {for_full_run}");
    }
    for (tool, count) in &left_out {
        eprintln!("tests left out for want of {}: {count}", tool.name());
    }
    if !left_out.is_empty() && tools::root().is_none() {
        eprintln!("SPVLD_TOOLS is not set. scripts/test installs the tools, and sets it.\n");
    }
    conclusion.exit_code()
}

thread_local! {
    /// On a test's thread, the text of its last panic.
    static PANIC: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// Without this, each panic is printed amid the other tests' lines and reported without its place.
fn keep_panics_for_the_report() {
    let print = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        PANIC.with_borrow_mut(|text| match text {
            Some(text) => *text = info.to_string(),
            None => print(info),
        });
    }));
}

struct Inconclusive(String);

/// Ends a test that turns out to prove nothing, so that it counts as ignored and not as passed.
pub fn inconclusive(reason: impl Into<String>) -> ! {
    panic::resume_unwind(Box::new(Inconclusive(reason.into())))
}

fn catch(body: impl FnOnce()) -> Result<Completion, Failed> {
    PANIC.set(Some(String::new()));
    let result = panic::catch_unwind(AssertUnwindSafe(body));
    let text = PANIC.take().unwrap_or_default();
    match result.map_err(|payload| payload.downcast::<Inconclusive>()) {
        Ok(()) => Ok(Completion::Completed),
        Err(Ok(reason)) => Ok(Completion::ignored_with(reason.0)),
        Err(Err(_)) => Err(text.into()),
    }
}
