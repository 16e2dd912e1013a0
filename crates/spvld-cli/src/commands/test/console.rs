//! The report on standard output, in the form of `cargo test`'s.

use std::time::Duration;

use spvld::Printable;

use super::devices::Choice;
use super::discover::Test;
use super::verdict::{Finished, Verdict};
use crate::io::output::print;
use crate::report::Outcome;

/// How many tests ended in each way.
#[derive(Default)]
pub struct Tally {
    pub passed: usize,
    pub failed: usize,
    pub skipped: usize,
}

impl Tally {
    pub fn of(results: &[Finished]) -> Self {
        let mut tally = Self::default();
        for result in results {
            *match result.verdict {
                Verdict::Passed => &mut tally.passed,
                Verdict::Failed(_) => &mut tally.failed,
                Verdict::Skipped(_) => &mut tally.skipped,
            } += 1;
        }
        tally
    }

    pub fn is_success(&self) -> bool {
        self.passed > 0 && self.failed == 0
    }
}

/// Text of several lines, with all other control characters escaped.
pub fn printable_lines(text: &str) -> String {
    text.lines().map(|line| format!("{}\n", Printable(&line.replace('\t', " ")))).collect()
}

fn counted(tests: &[Test]) -> String {
    format!("{} test{}", tests.len(), if tests.len() == 1 { "" } else { "s" })
}

pub fn list(tests: &[Test]) -> Outcome {
    let lines = tests.iter().map(|test| format!("{}: test\n", Printable(&test.name)));
    print(format!("{}\n{}\n", lines.collect::<String>(), counted(tests)))
}

pub fn opening(tests: &[Test], devices: &[Choice]) -> Outcome {
    let lines = devices.iter().map(|device| format!("using {}\n", Printable(&device.label)));
    print(format!("{}\nrunning {}\n", lines.collect::<String>(), counted(tests)))
}

/// Before the test runs, so that a user sees which one hangs.
pub fn starting(test: &Test) -> Outcome {
    print(format!("test {} ... ", Printable(&test.name)))
}

pub fn finished(result: &Finished) -> Outcome {
    match &result.verdict {
        Verdict::Passed => print("ok\n"),
        Verdict::Failed(_) => print("FAILED\n"),
        Verdict::Skipped(reason) => print(format!("skipped, {}\n", Printable(reason))),
    }
}

pub fn closing(results: &[Finished], filtered_out: usize, time: Duration) -> Outcome {
    let tally @ Tally { passed, failed, skipped } = Tally::of(results);
    let mut text = String::from(if failed > 0 { "\nfailures:\n" } else { "" });
    for Finished { test, verdict, printed, .. } in results {
        if let Verdict::Failed(why) = verdict {
            text +=
                &format!("\n---- {} ({}) ----\n", Printable(&test.name), Printable(&test.place()));
            text += &(printable_lines(printed) + &printable_lines(why));
        }
    }
    let word = if tally.is_success() { "ok" } else { "FAILED" };
    print(format!(
        "{text}\ntest result: {word}. {passed} passed; {failed} failed; {skipped} skipped; \
         {filtered_out} filtered out; finished in {:.2}s\n",
        time.as_secs_f64()
    ))
}
