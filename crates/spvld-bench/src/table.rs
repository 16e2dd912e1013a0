//! The table of results.

use std::time::Duration;

use crate::measure::Measurement;

pub const HEADER: &str = "\
| Job | spvld | Beside | Its time | Ratio | Copy | Input | Peak memory | Its peak | Output | Its output |
|---|--:|---|--:|--:|--:|--:|--:|--:|--:|--:|";

pub struct Row {
    pub ours: Side,
    /// What it is compared with, and that one's name.
    pub peer: (&'static str, Side),
    pub ratio: Ratio,
    /// The time of a plain copy of the inputs.
    pub copy: Option<Duration>,
    pub input_bytes: u64,
}

pub struct Side {
    pub measurement: Measurement,
    pub output_bytes: u64,
}

/// Which way round the two times are compared.
#[derive(Clone, Copy)]
pub enum Ratio {
    Faster,
    AsLong,
}

impl Row {
    pub fn markdown(&self, job: &str) -> String {
        let (ours, (peer_name, peer)) = (&self.ours, &self.peer);
        let faster = peer.measurement.time.div_duration_f64(ours.measurement.time);
        let ratio = match self.ratio {
            Ratio::Faster => format!("{}× faster", rounded(faster)),
            Ratio::AsLong => format!("{}× as long", rounded(1.0 / faster)),
        };
        let peak = |side: &Side| side.measurement.peak_memory.map(size).unwrap_or_default();
        let size_if_any = |bytes| if bytes == 0 { String::new() } else { size(bytes) };
        let cells = [
            job.to_owned(),
            time(ours.measurement.time),
            (*peer_name).to_owned(),
            time(peer.measurement.time),
            ratio,
            self.copy.map(time).unwrap_or_default(),
            size_if_any(self.input_bytes),
            peak(ours),
            peak(peer),
            size_if_any(ours.output_bytes),
            size_if_any(peer.output_bytes),
        ];
        format!("| {} |", cells.join(" | "))
    }
}

/// To three digits, or to a whole number.
pub fn rounded(value: f64) -> String {
    let decimals = (2.0 - value.max(1e-3).log10().floor()).max(0.0) as usize;
    format!("{value:.decimals$}")
}

pub fn time(time: Duration) -> String {
    match time.as_secs_f64() {
        seconds @ 1.0.. => format!("{} s", rounded(seconds)),
        seconds => format!("{} ms", rounded(seconds * 1e3)),
    }
}

pub fn size(bytes: u64) -> String {
    match bytes as f64 {
        bytes @ 1e6.. => format!("{} MB", rounded(bytes / 1e6)),
        bytes => format!("{} KB", rounded(bytes / 1e3)),
    }
}
