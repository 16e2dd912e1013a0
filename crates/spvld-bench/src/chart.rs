//! The README's chart. It is drawn from the printed tables, so a saved run can be drawn again.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};

/// The jobs that the chart shows, each with its title and the name of what spvld stands beside.
const HEADLINES: [(&str, &str, &str); 6] = [
    ("optimise-pbr-by-spec", "Make a variant of a PBR shader", "spirv-opt"),
    ("optimise-pbr-prepared", "Make that variant inside your program", "spirv-opt"),
    ("optimise-hlsl-build", "Compile an engine's HLSL, for each shader", "DXC"),
    ("one-kernel-of-many", "Build one kernel of an OpenCL program", "all kernels"),
    ("100-modules", "Link 100 modules", "spirv-link"),
    ("validate-100-modules", "Validate the result", "spirv-val"),
];

/// Sizes in pixels.
const WIDTH: usize = 640;
const MARGIN: usize = 16;
const JOB_HEIGHT: usize = 68;
const BAR_HEIGHT: usize = 14;
const BAR_START: usize = 100;
const LONGEST_BAR: f64 = 450.0;

const OUR_COLOUR: &str = "#0969da";
const THEIR_COLOUR: &str = "#afb8c1";

/// Draws a pair of bars for each headline that `tables` has a row for. Each pair has its own scale.
pub fn draw(tables: &str) -> Result<String> {
    let (mut body, mut top) = (String::new(), MARGIN);
    for (job, title, peer) in HEADLINES {
        let Some([ours, theirs, ratio]) = figures(tables, job) else { continue };
        let length = |time| seconds(time).with_context(|| format!("{job} has the time {time:?}"));
        let longest = length(ours)?.max(length(theirs)?);
        let (x, y) = (MARGIN, top + 12);
        writeln!(
            body,
            r#"<text x="{x}" y="{y}" font-weight="bold">{title}: {}</text>"#,
            escaped(ratio)
        )?;
        let bars = [("spvld", ours, OUR_COLOUR, top + 20), (peer, theirs, THEIR_COLOUR, top + 38)];
        for (name, time, colour, y) in bars {
            let width = (LONGEST_BAR * length(time)? / longest).round().max(1.0) as usize;
            let (end, baseline) = (BAR_START + width + 6, y + 12);
            writeln!(
                body,
                r#"<text x="{x}" y="{baseline}">{name}</text>
<rect x="{BAR_START}" y="{y}" width="{width}" height="{BAR_HEIGHT}" fill="{colour}"/>
<text x="{end}" y="{baseline}">{time}</text>"#
            )?;
        }
        top += JOB_HEIGHT;
    }
    ensure!(!body.is_empty(), "the tables have none of the jobs that the chart shows");
    // The background is opaque, so that the text can be read on a dark page too.
    Ok(format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{top}" font-family="sans-serif" font-size="13" fill="#1f2328">
<title>The time that spvld and other tools take for the same jobs</title>
<rect width="100%" height="100%" rx="6" fill="#ffffff"/>
{body}</svg>
"##
    ))
}

/// spvld's time, its peer's time and their ratio, from the job's first row.
fn figures<'a>(tables: &'a str, job: &str) -> Option<[&'a str; 3]> {
    tables.lines().find_map(|line| match line.split('|').map(str::trim).collect::<Vec<_>>()[..] {
        ["", name, ours, _, theirs, ratio, ..] if name == job => Some([ours, theirs, ratio]),
        _ => None,
    })
}

/// Reads what [`crate::table::time`] writes.
fn seconds(time: &str) -> Option<f64> {
    match time.split_once(' ')? {
        (number, "s") => number.parse().ok(),
        (number, "ms") => number.parse().ok().map(|milliseconds: f64| milliseconds / 1e3),
        _ => None,
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bars_are_as_long_as_the_times() {
        let tables = "| validate-in-100-modules | 9 s | x | 9 s | 1× as long |\n\
                      | 100-modules | 200 ms | spirv-link | 2.00 s | 10× <faster> | 1 ms |\r\n";
        let chart = draw(tables).unwrap();
        let bars = chart.lines().filter(|line| line.starts_with("<rect x="));
        let widths: Vec<_> = bars.map(|bar| bar.split('"').nth(5).unwrap()).collect();
        assert_eq!(widths, ["45", "450"]);
        assert!(chart.contains("Link 100 modules: 10× &lt;faster>"));
    }

    #[test]
    fn other_text_is_refused() {
        assert!(draw("| two-small-modules | 1 ms | spirv-link | 2 ms | 2× faster |").is_err());
        assert!(draw("| 100-modules | soon | spirv-link | 2 ms | 2× faster |").is_err());
    }

    #[test]
    fn the_readme_has_the_chart_of_the_manuals_figures() {
        let drawn = draw(include_str!("../../../docs/performance.md")).unwrap();
        let shown = include_str!("../../../docs/speed.svg").replace('\r', "");
        assert!(drawn == shown, "draw docs/speed.svg again, as crates/spvld-bench/README.md says");
    }
}
