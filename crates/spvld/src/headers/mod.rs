//! Writes the include file through which GLSL or HLSL calls a library.
//!
//! | File | Job |
//! |---|---|
//! | [`catalogue`] | Loads the library, and lists what it offers |
//! | [`functions`] | Writes the placeholders, with the [`directions`] that the code or the [`source`] shows |
//! | [`resources`], [`constants`] | Write what `SPVLD_RESOURCES` turns on |
//! | [`types`], [`images`], [`blocks`] | Spell types, and declare structs; [`packing`] checks a block's layout |
//! | [`identifiers`] | Turns the library's names into identifiers. No other text of an input becomes code |
//!
//! The folders `glsl` and `hlsl` hold each language's macros, keywords and built-in functions.

mod blocks;
mod catalogue;
mod constants;
mod directions;
mod functions;
mod identifiers;
mod images;
mod packing;
mod resources;
mod types;
mod writer;

use self::{catalogue::Catalogue, writer::Writer};
use crate::{Diagnostic, Error, Input, diagnostic::Log, quirks::mark::Direction};

/// A language that a [`Header`] is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// GLSL for Vulkan, as glslang compiles it.
    Glsl,
    /// HLSL, as DXC compiles it to SPIR-V.
    Hlsl,
}

/// What a [`Header`] cannot learn from its libraries.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HeaderOptions {
    /// A function's name, a parameter's, and its direction. A parameter without a name is `p0`, `p1` and so on.
    pub directions: Vec<(String, String, Direction)>,
    /// The structs that the including file has declared already. `*` stands for any text.
    pub omitted_structs: Vec<String>,
}

/// An include file that declares what libraries export. A shader that includes it links with them,
/// and needs no [`imports`](crate::Options::imports).
///
/// ```
/// use spvld::inspect::{Header, Language};
///
/// let library = spvld::Input::new("scale.spv", include_str!("../../doc/scale.spvasm"))?;
/// assert!(Header::new(&[library], Language::Glsl)?.text().contains("uint scale("));
/// # Ok::<(), spvld::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Header {
    text: String,
    warnings: Vec<Diagnostic>,
}

impl Header {
    /// The one header of all `libraries`. With none, it has only the macros that declare hooks.
    ///
    /// # Errors
    ///
    /// If an input is malformed or holds no SPIR-V. What the language cannot express is no error,
    /// but a comment in the text.
    pub fn new(libraries: &[Input], language: Language) -> Result<Self, Error> {
        Self::with_options(libraries, language, &HeaderOptions::default())
    }

    /// As [`new`](Self::new).
    ///
    /// # Errors
    ///
    /// Also if a direction names no parameter, or contradicts the embedded source.
    pub fn with_options(
        libraries: &[Input],
        language: Language,
        options: &HeaderOptions,
    ) -> Result<Self, Error> {
        let libraries = libraries.iter().map(Input::finished).collect::<Result<Vec<_>, _>>()?;
        let mut log = Log::default();
        let text = Catalogue::new(&libraries)
            .and_then(|catalogue| Writer::new(&catalogue, language, options).write(&mut log));
        let (text, warnings) = log.finish(text, false)?;
        Ok(Self { text, warnings })
    }

    /// The file's content, which is ASCII.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Which functions are left out for want of a direction.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}
