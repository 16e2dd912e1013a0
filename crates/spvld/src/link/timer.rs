//! Times the phases, if asked to.

use std::time::Instant;

use crate::Phase;

pub(super) struct Timer(Option<Vec<Phase>>);

impl Timer {
    pub fn new(is_on: bool) -> Self {
        Self(is_on.then(Vec::new))
    }

    pub fn time<T>(&mut self, name: &'static str, phase: impl FnOnce() -> T) -> T {
        let start = self.0.is_some().then(Instant::now);
        let result = phase();
        if let Some((phases, start)) = self.0.as_mut().zip(start) {
            phases.push(Phase { name, time: start.elapsed() });
        }
        result
    }

    pub fn finish(self) -> Vec<Phase> {
        self.0.unwrap_or_default()
    }
}
