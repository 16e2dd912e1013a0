//! The names of the checks that can be turned off.

use std::{fmt, str::FromStr};

use super::{Diagnostic, Error, Problem};

macro_rules! warnings {
    ($($(#[$doc:meta])* $variant:ident = $name:literal, $problem:ident;)*) => {
        /// A check that [`Options::no_warnings`](crate::Options::no_warnings) can turn off. It gives an
        /// error where the inputs show that the result would be wrong, and otherwise a warning.
        ///
        /// ```
        /// assert_eq!("stale-block".parse(), Ok(spvld::Warning::StaleBlock));
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Warning {
            $($(#[$doc])* $variant,)*
        }

        impl Warning {
            /// Every kind.
            pub fn all() -> impl Iterator<Item = Self> {
                [$(Self::$variant),*].into_iter()
            }

            /// Its stable name, such as `stale-block`.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub(super) fn problem(self) -> Problem {
                match self {
                    $(Self::$variant => Problem::$problem,)*
                }
            }
        }
    };
}

warnings! {
    /// The inputs have no entry point, and no library was asked for.
    NoEntryPoint = "no-entry-point", EntryPoint;
    /// No placeholder has a name that was to be imported.
    UnmatchedImport = "unmatched-import", UndefinedSymbol;
    /// A function keeps its own body, though an overload of its shape could replace it.
    UnmatchedOverload = "unmatched-overload", UndefinedSymbol;
    /// What is taken for a definition looks like a placeholder.
    EmptyDefinition = "empty-definition", UndefinedSymbol;
    /// A called function computes nothing, and another input exports one like it.
    ForgottenImport = "forgotten-import", UndefinedSymbol;
    /// A function writes a parameter that its caller passes by value.
    LostWrite = "lost-write", TypeMismatch;
    /// Two modules declare one block, variable or struct in ways that contradict each other.
    StaleBlock = "stale-block", SharedState;
    /// A library computes from a global whose first value its compiler has dropped.
    NeverWritten = "never-written", SharedState;
    /// Two resources are on one binding.
    BindingClash = "binding-clash", SharedState;
    /// Kernels have two types for one built-in.
    BuiltInClash = "built-in-clash", SharedState;
    /// A `SpecId` has two types or two defaults.
    SpecIdClash = "spec-id-clash", SharedState;
    /// A `SpecId` has two names.
    SpecIdNames = "spec-id-names", SharedState;
    /// A kernel is recursive through several modules.
    KernelRecursion = "kernel-recursion", Stage;
    /// The output passes one of SPIR-V's universal limits.
    UniversalLimit = "universal-limit", Limit;
    /// A value is given for a specialization constant that no input has.
    UnknownSpec = "unknown-spec", Specialization;
    /// A stage reads another stage's output from the wrong location.
    CrossedVaryings = "crossed-varyings", Interface;
    /// An output is longer than its input, which takes Vulkan 1.3 or `maintenance4`.
    LongerOutput = "longer-output", Interface;
    /// A shader that uses subgroups is raised to SPIR-V 1.6, where their size may vary.
    SubgroupSize = "subgroup-size", Version;
    /// A library counts on another workgroup size than the entry point has.
    WorkgroupSize = "workgroup-size", ExecutionMode;
    /// Two modules of a library export one name, which fails every link of it.
    PackedDuplicate = "packed-duplicate", DuplicateSymbol;
    /// A header leaves a function out, since it would have to guess a parameter's direction.
    GuessedDirection = "guessed-direction", TypeMismatch;
}

impl FromStr for Warning {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::all().find(|warning| warning.name() == name).ok_or_else(|| {
            let known: Vec<&str> = Self::all().map(Self::name).collect();
            let error = Diagnostic::error(Problem::BadInput, format!("unknown warning `{name}`"));
            error.with_help(format!("use one of {}", known.join(", "))).into()
        })
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
