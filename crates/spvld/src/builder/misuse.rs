//! Records what the builder's user did wrong.

use std::fmt::Display;

use spvld_grammar::{Inst, string, view};

use super::{
    Builder,
    slots::{FunctionIndex, Slot},
};
use crate::{Diagnostic, Problem};

/// One mistake in a compiler is repeated for each line that it compiles.
const MOST_MISUSES: usize = 100;

impl Builder {
    #[cold]
    pub(super) fn misuse(&mut self, function: FunctionIndex, what: impl Display) {
        let diagnostic = self.diagnostic(Problem::Misuse, function, what);
        self.report(diagnostic);
    }

    pub(super) fn report(&mut self, diagnostic: Diagnostic) {
        if self.misuses.len() < MOST_MISUSES && self.misuses.last() != Some(&diagnostic) {
            self.misuses.push(diagnostic);
        }
    }

    pub(super) fn diagnostic(
        &self,
        problem: Problem,
        function: FunctionIndex,
        what: impl Display,
    ) -> Diagnostic {
        let (file, record) = (&self.name, self.function(function));
        if function == FunctionIndex::NONE {
            return Diagnostic::error(problem, format!("{file}: {what}")).in_file(file);
        }
        let message = format!("{file}: in {}: {what}", self.describe(record.id));
        Diagnostic::error(problem, message).in_file(file).about(&record.name)
    }

    /// The id as a message shows it, such as ``function `main` `` or `value %12`.
    pub(super) fn describe(&self, id: u32) -> String {
        let given =
            self.names.get(&(id, None)).and_then(|words| view::Name::of(Inst::read(words, 0)));
        let given = given.map(|note| string::decode(note.name));
        let name = match self.slot(id) {
            Slot::Function(index) => given.unwrap_or_else(|| self.function(index).name.clone()),
            _ => given.unwrap_or_default(),
        };
        let kind = self.kind_of(id);
        if name.is_empty() { format!("{kind} %{id}") } else { format!("{kind} `{name}`") }
    }
}
