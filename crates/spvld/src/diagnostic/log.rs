//! Gathers the problems of one operation.

use super::{Diagnostic, Error, Problem, Warning};

/// Collects the problems after which work can go on, so that one run reports them all.
/// A problem after which it cannot is returned as a [`Fatal`] error instead.
#[derive(Clone, Default)]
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

    /// A log whose diagnostics get no details. See [`wants_detail`](Self::wants_detail).
    pub fn brief(without: &[Warning]) -> Self {
        Self { is_quiet: true, ..Self::without(without) }
    }

    pub fn is_quiet(&self) -> bool {
        self.is_quiet
    }

    pub fn has_errors(&self) -> bool {
        self.has_errors
    }

    /// The symbols that this problem was reported for.
    pub fn symbols_with(&self, problem: Problem) -> impl Iterator<Item = String> {
        let found = self.diagnostics.iter().filter(move |one| one.problem() == problem);
        found.filter_map(|one| one.symbol().map(str::to_owned))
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
        self,
        outcome: Fatal<T>,
        fatal_warnings: bool,
    ) -> Result<(T, Vec<Diagnostic>), Error> {
        match outcome {
            Err(fatal) => Err(self.fail(fatal, fatal_warnings)),
            Ok(_) if self.has_errors || fatal_warnings && !self.diagnostics.is_empty() => {
                Err(self.into_error(fatal_warnings))
            }
            Ok(value) => Ok((value, self.diagnostics)),
        }
    }

    /// Everything that went wrong, up to `fatal`.
    pub fn fail(mut self, fatal: Diagnostic, fatal_warnings: bool) -> Error {
        self.diagnostics.push(fatal);
        self.into_error(fatal_warnings)
    }

    fn into_error(mut self, fatal_warnings: bool) -> Error {
        // A check that has refused the link has said more than its warnings do.
        let errors = self.diagnostics.iter().filter(|own| own.is_error());
        let refusing: foldhash::HashSet<Warning> = errors.filter_map(Diagnostic::warning).collect();
        self.diagnostics.retain(|own| {
            own.is_error() || own.warning().is_none_or(|check| !refusing.contains(&check))
        });
        self.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.0.is_error |= fatal_warnings);
        Error { diagnostics: self.diagnostics }
    }
}
