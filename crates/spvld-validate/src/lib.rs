//! Checks a SPIR-V module against the specification, and against the rules of an environment.
//!
//! This crate is internal to spvld, and any release may change it. Depend on `spvld`.
//!
//! ```
//! use spvld_grammar::Version;
//! use spvld_validate::{Options, validate};
//!
//! let text = "OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450
//!             %float = OpTypeFloat 32  %wide = OpTypeVector %float 5";
//! let words = spvld_asm::assemble(text, Version::V1_3)?;
//! let error = validate(&words, &Options::default()).unwrap_err();
//! assert_eq!(error.code(), "vector-size");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! It reads words, and shares nothing with the linker but the grammar, so that it does not share
//! the linker's mistakes. It stops at the first broken rule.
//!
//! | Step | Folder | Work |
//! |---|---|---|
//! | 1 | `module` | Checks the module's layout, and fills the tables of ids, types, decorations, blocks and calls. They never change afterwards. Meanwhile `sieve` passes the instructions that are plainly valid. |
//! | 2 | `walk` | Visits each other instruction: its encoding, its ids, its row in `signature`, and its function in `rules`. Before a function's instructions, `flow` checks its blocks. |
//! | 3 | `interface` | Checks what entry points and resources show to the outside. |

#[macro_use]
mod error;

mod environment;
mod flow;
mod interface;
mod module;
mod options;
mod place;
mod rules;
mod sets;
mod sieve;
mod signature;
mod vuid;
mod walk;

pub use environment::Environment;
pub use error::Error;
pub use options::{Limits, Options};
pub use place::Place;

/// Checks a module, whose words are in the byte order of this machine.
///
/// # Errors
///
/// The first rule that the module breaks.
pub fn validate(words: &[u32], options: &Options) -> Result<(), Error> {
    let verdict = check(words, options);
    verdict.map_err(
        |error| if options.environment.is_vulkan() { error } else { error.with_vuid(None) },
    )
}

fn check(words: &[u32], options: &Options) -> Result<(), Error> {
    let mut sieve = sieve::Sieve::new(words.len());
    let Some(module) = module::Module::read(words, options, &mut sieve)? else {
        return Ok(());
    };
    let uses = walk::check_instructions(&module, &sieve.doubts)?;
    interface::check(&module, &uses)
}
