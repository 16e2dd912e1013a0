//! Inputs: files of every kind that a link can take, recognised by their content.

mod archive;
pub(crate) mod dxil;
mod foreign;
mod hex;
mod object;
mod parts;
mod slang;

use std::{fmt, sync::Arc};

use spvld_grammar::{MAGIC, Version};

pub(crate) use self::object::Object;
pub use self::parts::{Part, PartKind};
use crate::{
    Diagnostic, Error, Problem, TargetEnv,
    diagnostic::Fatal,
    format::{
        library::{self, Library},
        object::{Malformed, Module},
    },
    support::bytes::Bytes,
};

/// An opened input: a SPIR-V module in either byte order or in hex, SPIR-V assembly, a `.spvlib`, an
/// `ar` archive, a `.slang-module` or a DXIL container.
///
/// Open it once: a clone is cheap, and any number of links can use it at the same time.
#[derive(Clone)]
pub struct Input {
    opened: Arc<Opened>,
    is_whole: bool,
}

struct Opened {
    name: String,
    content: Content,
}

pub(crate) enum Content {
    Module(Module),
    Archive(Vec<(String, Module)>),
    Library(Library),
    Dxil(Bytes, dxil::Container),
}

impl Input {
    /// Opens `bytes`, which are kept and not copied. `name` is only for messages.
    ///
    /// Assembly without a `; Version:` line is taken for SPIR-V 1.6.
    ///
    /// ```
    /// let error = spvld::Input::new("main.comp", "#version 460\n").unwrap_err();
    /// assert!(error.to_string().contains("GLSL source"));
    /// ```
    pub fn new(
        name: impl Into<String>,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
    ) -> Result<Self, Error> {
        Self::for_target(name, bytes, None)
    }

    /// As [`new`](Self::new), but assembly without a `; Version:` line gets `target`'s version.
    pub fn for_target(
        name: impl Into<String>,
        bytes: impl AsRef<[u8]> + Send + Sync + 'static,
        target: Option<TargetEnv>,
    ) -> Result<Self, Error> {
        let name = name.into();
        let version = target.map_or(Version::V1_6, TargetEnv::version);
        let content = open(&name, Bytes::new(bytes), version)?;
        Ok(Self::from_content(name, content))
    }

    /// Opens a module that is already in words.
    pub fn from_words(name: impl Into<String>, words: Vec<u32>) -> Result<Self, Error> {
        let name = name.into();
        let content = open(&name, Bytes::from_words(words), Version::V1_6)?;
        Ok(Self::from_content(name, content))
    }

    pub(crate) fn from_content(name: String, content: Content) -> Self {
        Self { opened: Arc::new(Opened { name, content }), is_whole: false }
    }

    /// The same input, of which a link takes every member, as of all under
    /// [`Options::whole_archive`](crate::Options::whole_archive).
    #[must_use]
    pub fn whole_archive(self) -> Self {
        Self { is_whole: true, ..self }
    }

    pub(crate) fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// Whether one is a clone of the other.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.opened, &other.opened)
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.opened.name
    }

    #[inline]
    pub(crate) fn content(&self) -> &Content {
        &self.opened.content
    }

    pub(crate) fn malformed(&self, what: Malformed) -> Diagnostic {
        Diagnostic::bad_input(self.name(), what)
    }
}

impl fmt::Debug for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Input").field(&self.name()).finish()
    }
}

/// Whether a file holds other files, or code that is no SPIR-V.
pub(crate) fn is_container(bytes: &[u8]) -> bool {
    bytes.starts_with(&library::MAGIC) || archive::is_archive(bytes) || dxil::is_container(bytes)
}

fn open(name: &str, data: Bytes, assembly_version: Version) -> Fatal<Content> {
    let bad = |what: Malformed| Diagnostic::bad_input(name, what);
    let bytes = data.get();
    if bytes.starts_with(&library::MAGIC) {
        Library::open(data).map(Content::Library).map_err(bad)
    } else if archive::is_archive(bytes) {
        archive::members(name, &data).map(Content::Archive)
    } else if dxil::is_container(bytes) {
        let container = dxil::read(bytes).map_err(bad)?;
        Ok(Content::Dxil(data, container))
    } else {
        Module::new(lone_module(name, data, assembly_version)?).map(Content::Module).map_err(bad)
    }
}

/// The words of a file that is one module, in any form.
pub(crate) fn lone_module(name: &str, data: Bytes, assembly_version: Version) -> Fatal<Bytes> {
    let bad = |what: Malformed| Diagnostic::bad_input(name, what);
    let bytes = data.get();
    if is_module(bytes) {
        module_words(data).map_err(bad)
    } else if slang::is_slang_module(bytes) {
        let embedded = slang::embedded_spirv(bytes).map_err(bad)?;
        module_words(data.slice(embedded)).map_err(bad)
    } else if let Some(decoded) = str::from_utf8(bytes).ok().and_then(hex::decode) {
        module_words(Bytes::new(decoded.map_err(bad)?)).map_err(bad)
    } else {
        let text =
            std::str::from_utf8(bytes).ok().filter(|text| spvld_asm::looks_like_assembly(text));
        let text = text.ok_or_else(|| bad(foreign::describe(bytes)))?;
        let words = spvld_asm::assemble(text, assembly_version);
        words.map(Bytes::from_words).map_err(|error| assembly_error(name, &error))
    }
}

fn is_module(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC.to_le_bytes()) || bytes.starts_with(&MAGIC.to_be_bytes())
}

fn open_module(data: Bytes) -> Result<Module, Malformed> {
    Module::new(module_words(data)?)
}

fn module_words(data: Bytes) -> Result<Bytes, Malformed> {
    let bytes = data.get();
    if !is_module(bytes) {
        return Err(foreign::describe(bytes));
    }
    if !bytes.len().is_multiple_of(4) {
        return Err(format!("truncated: its {} bytes are no whole number of words", bytes.len()));
    }
    let big_endian = bytes.starts_with(&MAGIC.to_be_bytes());
    Ok(data.into_words(big_endian))
}

/// `file:line:column: message`, then the line with a mark under the column.
pub(crate) fn assembly_error(file: &str, error: &spvld_asm::Error) -> Diagnostic {
    const SHOWN_AROUND: usize = 100;
    let (line, column) = (error.line(), error.column());
    let skipped = column.saturating_sub(SHOWN_AROUND);
    let text = error.line_text().chars().skip(skipped).take(2 * SHOWN_AROUND);
    let text: String = text.map(|c| if c == '\t' { ' ' } else { c }).collect();
    Diagnostic::error(Problem::BadInput, format!("{file}:{line}:{column}: {error}"))
        .with_note(text)
        .with_note(format!("{:>1$}", "^", column - skipped))
        .in_file(file)
}
