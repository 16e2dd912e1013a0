//! A linker, module builder and library packer for SPIR-V. It works from memory to memory, and
//! never prints, exits or panics.
//!
//! ```
//! # let (main, library) = (include_str!("../doc/main.spvasm"), include_str!("../doc/scale.spvasm"));
//! use spvld::{Input, Options};
//!
//! let inputs = [Input::new("main.spv", main)?, Input::new("scale.spv", library)?];
//! let linked = spvld::link(&inputs, &Options::default())?;
//! assert_eq!(linked.entry_points()[0].name, "main");
//! let words: Vec<u32> = linked.to_words();
//! # Ok::<(), spvld::Error>(())
//! ```
//!
//! An [`Input`] is opened once and shared by any number of links and threads. [`link`] joins inputs
//! into one module, and [`Pack`] gathers them into a `.spvlib`.

mod analysis;
pub mod builder;
mod constants;
mod diagnostic;
mod format;
mod graph;
mod headers;
pub mod inspect;
mod ir;
mod job;
mod link;
mod opt;
mod pack;
mod phases;
mod quirks;
pub mod reflect;
mod rewrite;
mod support;
mod validation;

pub use self::{
    analysis::interface::data::ScalarType,
    builder::Builder,
    diagnostic::{Diagnostic, Error, Help, Mention, Printable, Problem, Warning},
    format::{
        assembly::{assemble, disassemble},
        environment::TargetEnv,
        input::{Input, Part, PartKind},
        names::demangle,
    },
    job::{
        option_table::LinkOption,
        options::Options,
        spec_bytes::{SpecEntry, specs_from_bytes},
    },
    link::{
        Prepared, SpecConstant, Split, link,
        output::{
            Call, CallGraph, Contribution, EntryPoint, LibraryUse, Linked, Phase, Step, Unoptimised,
        },
        prepare, split,
    },
    pack::{CheckedPack, Pack},
    support::cache::Cache,
    validation::{validate, validate_words},
};

/// The specification's opcodes, enumerations and versions.
pub mod spirv {
    pub use spvld_grammar::{Op, Version, enums::*};
}

#[cfg(all(doctest, not(packaged)))]
#[doc = include_str!("../../../docs/embedding.md")]
struct Manual;

#[cfg(all(doctest, not(packaged)))]
#[doc = include_str!("../../../docs/guides/back-end.md")]
#[doc = include_str!("../../../docs/assembly.md")]
struct BackEndGuide;
