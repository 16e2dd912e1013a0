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
mod assembly;
pub mod builder;
mod bytes;
mod cache;
mod diagnostic;
mod graph;
mod input;
pub mod inspect;
mod ir;
mod library;
mod link;
mod linked;
mod names;
mod object;
mod options;
mod pack;
mod phases;
mod quirks;
pub mod reflect;
mod target;
mod threads;

pub use self::{
    analysis::interface::data::ScalarType,
    assembly::{assemble, disassemble},
    builder::Builder,
    cache::Cache,
    diagnostic::{Diagnostic, Error, Printable, Problem, Warning},
    input::{Input, Part, PartKind},
    link::{Prepared, SpecConstant, Split, link, prepare, split},
    linked::{Call, CallGraph, Contribution, EntryPoint, LibraryUse, Linked, Phase, Step},
    names::demangle,
    options::Options,
    pack::{CheckedPack, Pack},
    target::TargetEnv,
};

/// The specification's opcodes, enumerations and versions.
pub mod spirv {
    pub use spvld_grammar::{Op, Version, enums::*};
}

#[cfg(all(doctest, not(packaged)))]
#[doc = include_str!("../../../docs/embedding.md")]
struct Manual;

#[cfg(all(doctest, not(packaged)))]
#[doc = include_str!("../../../docs/back-ends.md")]
#[doc = include_str!("../../../docs/assembly.md")]
struct BackEndGuide;
