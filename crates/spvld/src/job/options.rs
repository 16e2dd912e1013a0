//! What a link can be asked to do.

use crate::{Cache, TargetEnv, Warning};

/// Options of a link. Each field but `cache` is the command-line flag of the same name.
///
/// ```
/// let mut options = spvld::Options::default();
/// options.create_library = true;
/// options.exports.push("shade".into());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Options {
    /// Keep all exports, and need no entry point.
    pub create_library: bool,
    /// Give an output without entry points an empty one, which a later link drops.
    pub stub_entry: bool,
    /// Keep the imports that no input defines.
    pub allow_partial_linkage: bool,
    /// Of several exports of one name, take the first.
    pub allow_multiple_definition: bool,
    /// Keep what nothing reaches, and every capability and extension.
    pub no_gc: bool,
    /// The entry points to keep; all of them if empty. Each may be `STAGE:NAME` or `FILE:NAME`.
    pub entries: Vec<String>,
    /// Symbols that stay exported.
    pub exports: Vec<String>,
    /// Placeholder functions, to be replaced by another input's definition.
    pub imports: Vec<String>,
    /// Entry points to rename, as `(old, new)`. `old` may be `FILE:NAME`.
    pub rename_entries: Vec<(String, String)>,
    /// Remove each kernel wrapper whose body nothing else needs.
    pub fold_wrappers: bool,
    /// Remove names, lines, sources and debug information.
    pub strip_debug: bool,
    /// Inline and simplify the code (`-O`).
    pub optimise: bool,
    /// Specialization constants to fix, as `(name or id, value)`. A later one overrides an earlier.
    pub specs: Vec<(String, String)>,
    /// Fix the other specialization constants at their defaults.
    pub freeze_specs: bool,
    /// With `optimise`, keep the resources that only removed code used.
    pub keep_bindings: bool,
    /// With `optimise`, where to find and leave functions that other links have too.
    pub cache: Option<Cache>,
    /// Take the entry points as the stages of one pipeline: check that they fit together, and with
    /// `optimise` remove what they need not pass on.
    pub pipeline: bool,
    /// Resources to move (`--bind`), as `(name, set, binding)`. `name` may be `FILE:NAME`.
    pub bindings: Vec<(String, u32, u32)>,
    /// Give a free binding to each resource that lacks one or clashes with another.
    pub assign_bindings: bool,
    /// Refuse what `spirv-link` refuses, instead of bridging it.
    pub strict: bool,
    /// With `strict`, still allow inputs of different versions.
    pub use_highest_version: bool,
    /// With `strict`, still cast pointers whose pointees differ.
    pub allow_pointer_mismatch: bool,
    /// The environment that the output must fit. It also selects a library's precompiled code.
    pub target_env: Option<TargetEnv>,
    /// Use a library's portable code even if it has precompiled code for the target.
    pub no_precompiled: bool,
    /// Take every member of each archive.
    pub whole_archive: bool,
    /// Check that each id of the output is defined once.
    pub verify_ids: bool,
    /// Fail on a warning.
    pub fatal_warnings: bool,
    /// The warnings to leave out (`--no-warn`).
    pub no_warnings: Vec<Warning>,
    /// The most threads that a large link or a split may use, the caller's included. With 0 or 1,
    /// none is started. The output is the same with any number.
    pub threads: usize,
    /// Measure each phase, for [`Linked::phases`](crate::Linked::phases). Without a clock, as on
    /// `wasm32-unknown-unknown`, there are none.
    pub time: bool,
}
