//! Errors and warnings.

mod budget;
mod help;
mod log;
mod printable;
mod unfit;
mod warning;

use std::fmt;

pub(crate) use self::{
    budget::Budget,
    log::{Fatal, Log},
    unfit::Unfit,
};
pub use self::{
    help::{Help, Mention},
    printable::Printable,
    warning::Warning,
};

/// What a [`Diagnostic`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Problem {
    /// An input is malformed, damaged, or not a kind of file that can be used here.
    BadInput,
    /// Two inputs export one name.
    DuplicateSymbol,
    /// Reached code imports a name that no input defines, or an option names such a symbol.
    UndefinedSymbol,
    /// A declaration and its definition have types that cannot be bridged.
    TypeMismatch,
    /// Entry points clash or are missing.
    EntryPoint,
    /// An entry point's execution modes contradict each other or what its code needs.
    ExecutionMode,
    /// An entry point reaches code that its stage forbids, or is recursive.
    Stage,
    /// Modules disagree on a built-in, resource, stage variable or specialization constant.
    SharedState,
    /// An input does not fit the output's SPIR-V version.
    Version,
    /// Addressing or memory models cannot be merged.
    Model,
    /// Globals depend on each other, so that none can come first.
    Cycle,
    /// A limit of spvld or of SPIR-V is passed.
    Limit,
    /// The builder was used in a way that gives no valid module.
    Misuse,
    /// A value does not fit its specialization constant, or what depends on that.
    Specialization,
    /// Two stages of a pipeline do not fit together.
    Interface,
    /// What an HLSL front end has written cannot be made legal.
    Illegal,
    /// A module breaks a rule of SPIR-V or of its environment.
    Invalid,
}

impl Problem {
    /// A stable name for scripts, such as `undefined-symbol`.
    pub fn code(self) -> &'static str {
        match self {
            Self::BadInput => "bad-input",
            Self::DuplicateSymbol => "duplicate-symbol",
            Self::UndefinedSymbol => "undefined-symbol",
            Self::TypeMismatch => "type-mismatch",
            Self::EntryPoint => "entry-point",
            Self::ExecutionMode => "execution-mode",
            Self::Stage => "stage",
            Self::SharedState => "shared-state",
            Self::Version => "version",
            Self::Model => "model",
            Self::Cycle => "cycle",
            Self::Limit => "limit",
            Self::Misuse => "misuse",
            Self::Specialization => "specialization",
            Self::Interface => "interface",
            Self::Illegal => "illegal",
            Self::Invalid => "invalid",
        }
    }
}

/// One error or warning.
///
/// Its `Display` form has the message, then a line for each note and for the help, with control
/// characters escaped. The accessors give the text as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    problem: Problem,
    is_error: bool,
    warning: Option<Warning>,
    message: String,
    notes: Vec<String>,
    /// With its text as the command spells it.
    help: Option<(Help, String)>,
    files: Vec<String>,
    symbol: Option<String>,
    rule: Option<&'static str>,
    vuid: Option<String>,
}

impl Diagnostic {
    pub(crate) fn error(problem: Problem, message: impl Into<String>) -> Self {
        let (message, notes, files) = (message.into(), Vec::new(), Vec::new());
        let (is_error, warning, help, symbol, rule, vuid) = (true, None, None, None, None, None);
        Self(Box::new(Details {
            problem,
            is_error,
            warning,
            message,
            notes,
            help,
            files,
            symbol,
            rule,
            vuid,
        }))
    }

    pub(crate) fn warn(kind: Warning, message: impl Into<String>) -> Self {
        let mut warning = Self::refuse(kind, message);
        warning.0.is_error = false;
        warning
    }

    /// An error that a user who knows better can turn off, as they can a warning.
    pub(crate) fn refuse(check: Warning, message: impl Into<String>) -> Self {
        let mut error = Self::error(check.problem(), message);
        error.0.warning = Some(check);
        error
    }

    /// An error that reads `file: what`.
    pub(crate) fn bad_input(file: &str, what: impl fmt::Display) -> Self {
        Self::error(Problem::BadInput, format!("{file}: {what}")).in_file(file)
    }

    pub(crate) fn with_note(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub(crate) fn with_help(mut self, help: impl Into<Help>) -> Self {
        let help = help.into();
        self.0.help = help.spell(|option| Some(option.to_string())).map(|text| (help, text));
        self
    }

    pub(crate) fn in_file(mut self, file: &str) -> Self {
        if self.0.files.last().is_none_or(|last| last != file) {
            self.0.files.push(file.to_owned());
        }
        self
    }

    pub(crate) fn about(mut self, symbol: impl Into<String>) -> Self {
        self.0.symbol = Some(symbol.into());
        self
    }

    pub(crate) fn under_rule(mut self, rule: &'static str, vuid: Option<&str>) -> Self {
        (self.0.rule, self.0.vuid) = (Some(rule), vuid.map(str::to_owned));
        self
    }

    /// The validator's stable name for the rule that a module breaks, such as `operand-type`.
    pub fn rule(&self) -> Option<&'static str> {
        self.0.rule
    }

    /// That rule's id in the Vulkan specification.
    pub fn vuid(&self) -> Option<&str> {
        self.0.vuid.as_deref()
    }

    /// What it is about.
    pub fn problem(&self) -> Problem {
        self.0.problem
    }

    /// Whether it fails the operation. Otherwise it is a warning.
    pub fn is_error(&self) -> bool {
        self.0.is_error
    }

    /// Which warning it is, even if it was made fatal.
    pub fn warning(&self) -> Option<Warning> {
        self.0.warning
    }

    /// What is wrong, in one sentence.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Details, one line each.
    pub fn notes(&self) -> &[String] {
        &self.0.notes
    }

    /// What to try. It names options by the command's flags.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_ref().map(|(_, text)| text.as_str())
    }

    /// What to try, for a front end that has its own names for options.
    pub fn structured_help(&self) -> Option<&Help> {
        self.0.help.as_ref().map(|(help, _)| help)
    }

    /// The names of the inputs involved.
    pub fn files(&self) -> &[String] {
        &self.0.files
    }

    /// The symbol or entry point involved, spelled as in the module.
    pub fn symbol(&self) -> Option<&str> {
        self.0.symbol.as_deref()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Printable(self.message()))?;
        for note in self.notes() {
            write!(f, "\n  {}", Printable(note))?;
        }
        self.help().map_or(Ok(()), |help| write!(f, "\n  help: {}", Printable(help)))
    }
}

/// Why an operation failed: every error that was found, and the warnings beside them.
#[derive(Clone, PartialEq, Eq)]
pub struct Error {
    diagnostics: Vec<Diagnostic>,
}

impl Error {
    /// The errors and warnings, in the order found. At least one is an error.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        &self.diagnostics
    }

    /// For a link whose caller has no say in its options.
    pub(crate) fn without_options(mut self) -> Self {
        for diagnostic in &mut self.diagnostics {
            let text = diagnostic.0.help.take().and_then(|(help, _)| help.spell(|_| None));
            diagnostic.0.help = text.map(|text| (text.as_str().into(), text));
        }
        self
    }
}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostics: vec![diagnostic] }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, diagnostic) in self.diagnostics.iter().enumerate() {
            let separator = if index == 0 { "" } else { "\n" };
            let severity = if diagnostic.is_error() { "error" } else { "warning" };
            write!(f, "{separator}{severity}: {diagnostic}")?;
        }
        Ok(())
    }
}

/// As `Display`, because this is what `unwrap` and a `main` that returns an error print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
