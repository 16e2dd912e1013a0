//! SPIR-V assembly, in the syntax of `spirv-as` and `spirv-dis`.
//!
//! This crate is internal to spvld, and any release may change it. Depend on `spvld`.
//!
//! ```
//! use spvld_asm::{assemble, disassemble};
//! use spvld_grammar::Version;
//!
//! let words = assemble("%t = OpTypeFloat 32  %c = OpConstant %t 0x1.8p1", Version::V1_3)?;
//! let text = disassemble(&words)?;
//! assert!(text.ends_with("%float_3 = OpConstant %float 3\n"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assemble;
mod disassemble;
mod fact;
mod import;
mod number;

pub use assemble::{
    error::Error,
    lexer::looks_like_assembly,
    module::assemble,
    snippet::{Bound, Snippet, SnippetInstruction, assemble_snippet},
};
pub use disassemble::{DisassemblyError, Excerpts, disassemble};
pub use number::NumericType;
