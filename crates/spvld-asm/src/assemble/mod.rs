//! From text to words, in one pass.
//!
//! `lexer` cuts the text into tokens, `encoder` follows the grammar over them, and `module` and
//! `snippet` each decide which id a name stands for.

mod encoder;
pub(crate) mod error;
pub(crate) mod lexer;
pub(crate) mod module;
mod operands;
pub(crate) mod snippet;
