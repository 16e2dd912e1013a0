//! What a finished link tells about itself.

use std::time::Duration;

use spvld_grammar::enums::ExecutionModel;

use crate::TargetEnv;

/// An entry point of the output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name.
    pub name: String,
    /// Its stage.
    pub model: ExecutionModel,
}

/// Which code of a `.spvlib` a link used.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LibraryUse {
    /// The name of the input.
    pub file: String,
    /// The environment of the precompiled code, or `None` for any other.
    pub precompiled_for: Option<TargetEnv>,
    /// It was the prepared shader.
    pub is_prepared: bool,
}

/// One phase of a link.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Phase {
    /// Its name, such as `resolve`.
    pub name: &'static str,
    /// How long it took.
    pub time: Duration,
}

/// One link in the chain that keeps something in the output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// What it is, such as ``entry point `main` `` or `` `scale(float)` ``.
    pub what: String,
    /// The input that it comes from.
    pub file: String,
}

/// Something that an input put into the output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Contribution {
    /// The input; a member of an archive or library reads `FILE(MEMBER)`.
    pub file: String,
    /// The demangled name of a function or variable, or a heading such as `(types)`.
    pub what: String,
    /// Its size in the output, with its names and decorations.
    pub bytes: usize,
}

/// The functions of the output.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CallGraph {
    /// Each function, in the output's order.
    pub functions: Vec<Call>,
}

/// A function and those that it calls.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Call {
    /// Its demangled name, or that of its entry point; empty if it has none.
    pub name: String,
    /// The input that it comes from.
    pub file: String,
    /// Whether it is an entry point.
    pub is_entry_point: bool,
    /// Positions in [`CallGraph::functions`].
    pub callees: Vec<usize>,
}

/// A function on which a pass of the optimiser gave up.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Unoptimised {
    /// Its name in quotes, or words that say that it has none.
    pub function: String,
    /// The input that it comes from.
    pub file: String,
    /// A clause such as "one of its loops has two ways in".
    pub reason: String,
}
