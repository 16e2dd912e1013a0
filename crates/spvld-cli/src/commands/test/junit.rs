//! `--junit`

use std::io::{self, Write};

use spvld::Printable;

use super::console::{Tally, printable_lines};
use super::verdict::{Finished, Verdict};

pub fn write(out: &mut dyn Write, results: &[Finished]) -> io::Result<()> {
    let Tally { failed, skipped, .. } = Tally::of(results);
    let time: f64 = results.iter().map(|result| result.time.as_secs_f64()).sum();
    let totals = format!(
        r#"name="spvld" tests="{}" failures="{failed}" errors="0" skipped="{skipped}" time="{time:.3}""#,
        results.len()
    );
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, "<testsuites {totals}>\n  <testsuite {totals}>")?;
    results.iter().try_for_each(|result| case(out, result))?;
    writeln!(out, "  </testsuite>\n</testsuites>")
}

fn case(out: &mut dyn Write, result: &Finished) -> io::Result<()> {
    let (name, file) = (attribute(&result.test.name), attribute(&result.test.place()));
    let time = result.time.as_secs_f64();
    writeln!(out, r#"    <testcase name="{name}" classname="{file}" time="{time:.3}">"#)?;
    match &result.verdict {
        Verdict::Passed => {}
        Verdict::Skipped(why) => writeln!(out, r#"      <skipped message="{}"/>"#, attribute(why))?,
        Verdict::Failed(why) => {
            let summary = attribute(why.lines().next().unwrap_or_default());
            writeln!(out, r#"      <failure message="{summary}">{}</failure>"#, content(why))?;
        }
    }
    if !result.printed.is_empty() {
        writeln!(out, "      <system-out>{}</system-out>", content(&result.printed))?;
    }
    writeln!(out, "    </testcase>")
}

fn attribute(text: &str) -> String {
    escape(&Printable(text).to_string())
}

fn content(text: &str) -> String {
    escape(&printable_lines(text))
}

/// XML has no spelling for U+FFFE and U+FFFF, nor for the controls, which are gone by now.
fn escape(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace('"', "&quot;").replace(['\u{FFFE}', '\u{FFFF}'], "\u{FFFD}")
}
