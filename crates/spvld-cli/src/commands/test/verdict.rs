//! Links and runs one test, and judges what came of it.

use std::time::{Duration, Instant};

use spvld::{Printable, Problem};
use spvld_device::Error;

use super::child::{self, Ending};
use super::devices::Choice;
use super::discover::Test;
use super::program::Program;
use crate::report::Report;

/// The result buffer starts with this. A test that returned it would fail either way.
const NOT_STORED: u32 = 0xA5F0_5AC3;

pub enum Verdict {
    Passed,
    /// Why; the first line can stand alone.
    Failed(String),
    Skipped(String),
}

pub struct Finished<'a> {
    pub test: &'a Test<'a>,
    pub verdict: Verdict,
    /// What the test and the driver printed.
    pub printed: String,
    pub time: Duration,
}

pub struct Runner<'a> {
    pub program: &'a Program<'a>,
    pub devices: &'a [Choice],
    pub timeout: Duration,
}

impl Runner<'_> {
    pub fn run<'a>(&self, test: &'a Test<'a>, report: &mut Report) -> Finished<'a> {
        let (started, mut printed) = (Instant::now(), String::new());
        let verdict = self.verdict(test, &mut printed, report);
        Finished { test, verdict, printed, time: started.elapsed() }
    }

    fn verdict(&self, test: &Test, printed: &mut String, report: &mut Report) -> Verdict {
        if let Some(flaw) = &test.flaw {
            return Verdict::Failed(format!("it cannot be run: {flaw}"));
        }
        let Some(device) = self.devices.iter().find(|device| device.api == test.api()) else {
            return Verdict::Skipped(format!("--device names no {} device", test.api()));
        };
        let dispatch = match self.program.dispatch(test, NOT_STORED, report) {
            Ok(dispatch) => dispatch,
            Err(error) => return not_linked(&error, report),
        };
        match child::run(device, &dispatch, self.timeout) {
            Ok((ending, text)) => {
                *printed = text;
                self.judge(test, ending)
            }
            Err(error) => Verdict::Failed(format!("cannot start a process for it: {error}")),
        }
    }

    fn judge(&self, test: &Test, ending: Ending) -> Verdict {
        Verdict::Failed(match ending {
            Ending::Answered(Ok(output)) => match output.buffers[0][0] {
                0 => return Verdict::Passed,
                NOT_STORED => "it never stored its code".into(),
                code => returned(test, code),
            },
            Ending::Answered(Err(Error::Unsupported(reason))) => return Verdict::Skipped(reason),
            Ending::Answered(Err(error)) => error.to_string(),
            Ending::TimedOut => format!("it timed out after {:?}; see --timeout", self.timeout),
            Ending::Died(status) => format!("the driver crashed ({status})"),
        })
    }
}

fn returned(test: &Test, code: u32) -> String {
    match test.error_name(code) {
        Some(name) => format!("it returned error.{name} ({code})"),
        // OpenCL's integers have no sign, so which reading is meant is not always known.
        None if code.cast_signed() < 0 => format!("it returned {} ({code:#x})", code.cast_signed()),
        None => format!("it returned {code}"),
    }
}

/// Code that only other stages can run, such as `discard`, is beyond a dispatch but not wrong.
fn not_linked(error: &spvld::Error, report: &Report) -> Verdict {
    let errors: Vec<_> = error.diagnostics().iter().filter(|each| each.is_error()).collect();
    if errors.iter().all(|error| error.problem() == Problem::Stage) {
        return Verdict::Skipped(errors[0].message().to_owned());
    }
    let mut lines = Vec::new();
    for error in errors {
        let help = error.structured_help().and_then(|help| report.spell(help));
        lines.push(Printable(error.message()).to_string());
        let details = error.notes().iter().cloned().chain(help.map(|help| format!("help: {help}")));
        lines.extend(details.map(|line| format!("  {}", Printable(&line))));
    }
    Verdict::Failed(format!("it does not link: {}", lines.join("\n")))
}
