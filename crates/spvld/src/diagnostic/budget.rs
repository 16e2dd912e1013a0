//! Limits on work.

use super::{Diagnostic, Fatal, Problem};

/// Bounds work that a crafted input could make quadratic or worse.
pub(crate) struct Budget {
    left: usize,
    task: &'static str,
}

impl Budget {
    pub fn new(steps: usize, task: &'static str) -> Self {
        Self { left: steps, task }
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Fatal<()> {
        self.left = self.left.checked_sub(steps).ok_or_else(|| self.exhausted())?;
        Ok(())
    }

    #[cold]
    fn exhausted(&self) -> Diagnostic {
        Diagnostic::error(Problem::Limit, format!("{} passes spvld's limit on work", self.task))
    }
}
