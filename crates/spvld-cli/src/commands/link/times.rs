//! `--time`

use std::time::{Duration, Instant};

use spvld::Phase;

use crate::report::{Message, Severity};

pub struct Times {
    started: Instant,
    lap_started: Instant,
    phases: Vec<(&'static str, Duration)>,
}

impl Times {
    pub fn start() -> Self {
        let now = Instant::now();
        Self { started: now, lap_started: now, phases: Vec::new() }
    }

    /// Ends the phase `name`.
    pub fn lap(&mut self, name: &'static str) {
        self.phases.push((name, self.lap_started.elapsed()));
        self.lap_started = Instant::now();
    }

    /// Ends the link, which timed its own phases.
    pub fn lap_by_phase<'a>(&mut self, phases: impl IntoIterator<Item = &'a Phase>) {
        for phase in phases {
            match self.phases.iter_mut().find(|(name, _)| *name == phase.name) {
                Some((_, time)) => *time += phase.time,
                None => self.phases.push((phase.name, phase.time)),
            }
        }
        self.lap_started = Instant::now();
    }

    pub fn message(&self) -> Message {
        let phases = self.phases.iter().copied().chain([("total", self.started.elapsed())]);
        let lines =
            phases.map(|(name, time)| format!("{name:10}{:9.3} ms", time.as_secs_f64() * 1e3));
        Message::new(Severity::Note, "time", "time by phase").with_notes(lines)
    }
}
