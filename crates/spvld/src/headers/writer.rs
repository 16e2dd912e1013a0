//! The state that the parts of a header share, and the order of those parts.

use std::collections::BTreeSet;

use spvld_grammar::enums::SourceLanguage;
use xxhash_rust::xxh3::xxh3_64;

use super::{
    HeaderOptions, Language,
    catalogue::Catalogue,
    identifiers::{Scope, comment},
    packing::Packer,
    types::Declarations,
};
use crate::{
    diagnostic::{Fatal, Log},
    graph::{Graph, NodeId},
};

/// Why the language cannot express something, as the end of a sentence.
pub(super) type Reason = String;

pub(super) struct Writer<'a> {
    pub catalogue: &'a Catalogue,
    pub graph: &'a Graph,
    pub language: Language,
    pub options: &'a HeaderOptions,
    pub globals: Scope,
    pub packer: Packer<'a>,
    pub declared: Declarations,
    /// What the section that is being written needs before it.
    pub extensions: BTreeSet<&'static str>,
    pub types_text: String,
}

impl<'a> Writer<'a> {
    pub fn new(catalogue: &'a Catalogue, language: Language, options: &'a HeaderOptions) -> Self {
        let graph = &catalogue.graph;
        let (globals, packer) = (Scope::new(language), Packer::new(graph));
        let (declared, extensions, types_text) = Default::default();
        Self {
            catalogue,
            graph,
            language,
            options,
            globals,
            packer,
            declared,
            extensions,
            types_text,
        }
    }

    pub fn write(mut self, log: &mut Log) -> Fatal<String> {
        let (flag, macros) = match self.language {
            Language::Glsl => ("glsl", include_str!("glsl/macros.txt")),
            Language::Hlsl => ("hlsl", include_str!("hlsl/macros.txt")),
        };
        let mut text = format!("// Written by `spvld inspect --header {flag}`.\n\n");
        text.extend(macros.lines().flat_map(|line| [line, "\n"]));

        let functions = self.functions(log)? + &self.hooks();
        let functions = self.section(functions);
        if !functions.is_empty() {
            text += &format!("\n{}", guarded("HEADER", &format!("\n{functions}")));
        }
        let constants = self.constants();
        let resources = self.resources();
        // A constant may be the length of an array in a struct.
        self.types_text.insert_str(0, &constants);
        let resources = self.section(resources);
        if !resources.is_empty() {
            text += &format!("\n#ifdef SPVLD_RESOURCES\n\n{resources}#endif\n");
        }
        Ok(text)
    }

    /// `body`, after the extensions and types that writing it has called for.
    fn section(&mut self, body: String) -> String {
        let extensions = std::mem::take(&mut self.extensions).into_iter();
        let extensions: String =
            extensions.map(|name| format!("#extension {name} : enable\n")).collect();
        let parts = [extensions, std::mem::take(&mut self.types_text), body];
        let parts = parts.iter().filter(|part| !part.is_empty()).map(|part| format!("{part}\n"));
        let text: String = parts.collect();
        if self.is_glsl() { text } else { text.lines().map(with_either_precision).collect() }
    }

    pub fn is_glsl(&self) -> bool {
        self.language == Language::Glsl
    }

    /// Whether the compiler of the header's language has taken the names of `node`'s module as they are.
    pub fn is_native(&self, node: NodeId) -> bool {
        let language = self.catalogue.language(node);
        self.is_glsl() && matches!(language, Some(SourceLanguage::GLSL | SourceLanguage::ESSL))
    }

    pub fn lacks(&self, what: impl AsRef<str>) -> Reason {
        format!("{} has no {}", if self.is_glsl() { "GLSL" } else { "HLSL" }, what.as_ref())
    }

    /// The comment that stands for something of type `ty` that cannot be declared.
    pub fn left_out(&self, name: &str, ty: NodeId, reason: &str) -> String {
        comment(&format!("Left out: {name}, {}: {reason}.", self.graph.type_text(ty)))
    }
}

/// `text` in an include guard that is named after its content. Two headers can so both declare a
/// struct, and two different structs of one name are still the compiler's error.
pub(super) fn guarded(kind: &str, text: &str) -> String {
    let name = format!("SPVLD_{kind}_{:016X}", xxh3_64(text.as_bytes()));
    format!("#ifndef {name}\n#define {name}\n{text}#endif\n")
}

/// DXC has 16-bit types only under `-enable-16bit-types`.
pub(super) fn if_16_bit(is_needed: bool, text: String) -> String {
    if is_needed { format!("#ifdef __HLSL_ENABLE_16_BIT\n{text}#endif\n") } else { text }
}

/// Under `-enable-16bit-types`, `min16float` is a type of 16 bits, and no longer the library's.
fn with_either_precision(line: &str) -> String {
    let is_between_words = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    let widened = line.split_inclusive(is_between_words).map(|word| {
        let plain = word.strip_prefix("min16").unwrap_or(word);
        let scalar = plain.trim_end_matches(|c| is_between_words(c) || "234x".contains(c));
        if ["float", "int", "uint"].contains(&scalar) { plain } else { word }
    });
    match widened.collect::<String>() {
        widened if widened == line || line.starts_with("//") => format!("{line}\n"),
        widened => format!("#ifdef __HLSL_ENABLE_16_BIT\n{widened}\n#else\n{line}\n#endif\n"),
    }
}
