//! Gathers the problems of one operation.

use super::{Diagnostic, Error, Warning};

/// Collects the problems after which work can go on, so that one run reports them all.
/// A problem after which it cannot is returned as a [`Fatal`] error instead.
#[derive(Default)]
pub(crate) struct Log {
    diagnostics: Vec<Diagnostic>,
    has_errors: bool,
    is_quiet: bool,
    turned_off: Vec<Warning>,
}

pub(crate) type Fatal<T> = Result<T, Diagnostic>;

impl Log {
    pub fn without(warnings: &[Warning]) -> Self {
        Self { turned_off: warnings.to_vec(), ..Self::default() }
    }

    /// A log that nobody will read.
    pub fn quiet() -> Self {
        Self { is_quiet: true, ..Self::default() }
    }

    pub fn has_errors(&self) -> bool {
        self.has_errors
    }

    pub fn into_diagnostics(self) -> Vec<Diagnostic> {
        self.diagnostics
    }

    /// Keeps the first of each set of equal diagnostics.
    pub fn forget_repeats(&mut self) {
        let mut seen = foldhash::HashSet::default();
        self.diagnostics.retain(|diagnostic| seen.insert(diagnostic.to_string()));
    }

    pub fn report(&mut self, diagnostic: Diagnostic) {
        if diagnostic.warning().is_some_and(|kind| self.turned_off.contains(&kind)) {
            return;
        }
        self.has_errors |= diagnostic.is_error();
        self.diagnostics.push(diagnostic);
    }

    /// Whether the next diagnostic is worth a search of the whole program, for a near name or a
    /// call chain. Doing that for each of many thousands would take quadratic time.
    pub fn wants_detail(&self) -> bool {
        !self.is_quiet && self.diagnostics.len() < 32
    }

    /// The value and the warnings, or else everything that went wrong.
    pub fn finish<T>(
        mut self,
        outcome: Fatal<T>,
        fatal_warnings: bool,
    ) -> Result<(T, Vec<Diagnostic>), Error> {
        if fatal_warnings {
            self.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.0.is_error = true);
            self.has_errors = !self.diagnostics.is_empty();
        }
        match outcome {
            Ok(value) if !self.has_errors => return Ok((value, self.diagnostics)),
            Ok(_) => {}
            Err(fatal) => self.diagnostics.push(fatal),
        }
        Err(Error { diagnostics: self.diagnostics })
    }
}
