//! Times the phases and the optimiser's passes, if asked to.

use std::time::{Duration, Instant};

#[derive(Clone)]
pub(crate) struct Timer(Option<Vec<(&'static str, Duration)>>);

impl Timer {
    pub fn new(is_on: bool) -> Self {
        // WebAssembly has no clock unless it has a system, and asking for the time panics.
        let has_clock = !cfg!(all(target_family = "wasm", target_os = "unknown"));
        Self((is_on && has_clock).then(Vec::new))
    }

    /// The times of one name add up.
    #[inline]
    pub fn time<T>(&mut self, name: &'static str, phase: impl FnOnce() -> T) -> T {
        let start = self.0.is_some().then(Instant::now);
        let result = phase();
        if let Some((times, start)) = self.0.as_mut().zip(start) {
            match times.iter_mut().find(|(own, _)| *own == name) {
                Some((_, time)) => *time += start.elapsed(),
                None => times.push((name, start.elapsed())),
            }
        }
        result
    }

    pub fn finish(self) -> Vec<(&'static str, Duration)> {
        self.0.unwrap_or_default()
    }
}
