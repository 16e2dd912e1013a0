//! A broken rule, and the macros that report one.

use std::fmt;

use crate::vuid;

/// Ends the check with a broken rule: its code, after a `/` the number of its VUID if Vulkan has
/// one, and what was expected. Nothing is formatted until then.
macro_rules! fail {
    ($code:literal $(/ $vuid:expr)?, $($message:tt)+) => {
        return Err($crate::Error::new($code, [$($vuid,)? 0][0], format_args!($($message)+)))
    };
}

/// Fails unless a condition holds.
macro_rules! ensure {
    ($holds:expr, $($rule:tt)+) => {
        let holds: bool = $holds;
        if !holds {
            fail!($($rule)+);
        }
    };
}

/// The outcome of a check.
pub(crate) type Verdict<T = ()> = Result<T, Error>;

/// A rule that a module breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    code: &'static str,
    vuid: Option<String>,
    message: String,
    offset: Option<usize>,
}

impl Error {
    #[cold]
    #[inline(never)]
    pub(crate) fn new(code: &'static str, vuid: u32, message: fmt::Arguments<'_>) -> Self {
        let (vuid, message) = (vuid::of_module(vuid), message.to_string());
        Self(Box::new(Details { code, vuid, message, offset: None }))
    }

    /// Says which instruction is at fault, unless a more exact check has said so.
    #[cold]
    pub(crate) fn at(mut self, offset: usize) -> Self {
        self.0.offset.get_or_insert(offset);
        self
    }

    pub(crate) fn with_vuid(mut self, vuid: Option<String>) -> Self {
        self.0.vuid = vuid;
        self
    }

    /// The rule's name, such as `operand-type`. It stays the same in later releases.
    pub fn code(&self) -> &'static str {
        self.0.code
    }

    /// The rule's id in the Vulkan specification, if the environment is Vulkan and it has one.
    pub fn vuid(&self) -> Option<&str> {
        self.0.vuid.as_deref()
    }

    /// What was expected. It names ids by number, as `%12`, and holds no text from the module.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The word at which the faulty instruction starts, if one instruction is at fault.
    pub fn offset(&self) -> Option<usize> {
        self.0.offset
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(offset) = self.offset() {
            write!(f, "word {offset}: ")?;
        }
        write!(f, "{} [{}]", self.message(), self.vuid().unwrap_or(self.code()))
    }
}

impl std::error::Error for Error {}

/// Runs checks whose errors belong to the instruction at `offset`.
#[inline(always)]
pub(crate) fn located<T>(offset: usize, check: impl FnOnce() -> Verdict<T>) -> Verdict<T> {
    check().map_err(|error| error.at(offset))
}

/// Shows items as `a, b or c`.
pub(crate) fn one_of<T: fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    let mut texts: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = texts.pop().unwrap_or_default();
    if texts.is_empty() { last } else { format!("{} or {last}", texts.join(", ")) }
}
