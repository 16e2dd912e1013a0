//! Describes precompiled code by what it says of itself.

use spvld_grammar::string;

use super::{Blob, BlobExport};
use crate::{
    Error, Input, PartKind,
    format::{
        input::{Content, dxil},
        library::{CodeSet, Library},
        names,
        object::Malformed,
    },
};

pub(super) fn describe(input: &Input) -> Result<Vec<Blob>, Error> {
    let mut blobs = Vec::new();
    if let Content::Library(library) = input.content() {
        for set in &library.code[1..] {
            blobs.extend(spirv(library, set).map_err(|what| input.malformed(what))?);
        }
    }
    for part in input.dxil_parts()? {
        let container = dxil::read(&part.bytes).map_err(|what| input.malformed(what))?;
        let export = |function: dxil::Function| BlobExport {
            name: function.mangled_name,
            demangled: function.name,
            stage: function.shader_kind.map(Into::into),
        };
        blobs.push(Blob {
            name: part.name,
            kind: part.kind,
            target: part.target.unwrap_or_default(),
            bytes: part.bytes.len(),
            exports: container.functions.into_iter().map(export).collect(),
        });
    }
    Ok(blobs)
}

fn spirv(library: &Library, set: &CodeSet) -> Result<Vec<Blob>, Malformed> {
    let mut blobs = Vec::new();
    for row in &set.modules {
        let mut exports = Vec::new();
        for atom in row.summary.all_atoms() {
            let symbol = library.module(row).head(atom)?.symbol;
            if let Some(symbol) = symbol.filter(|symbol| symbol.linkage.is_exported()) {
                let name = string::decode(symbol.name);
                exports.push(BlobExport { demangled: names::demangle(&name), name, stage: None });
            }
        }
        blobs.push(Blob {
            name: row.name.clone(),
            kind: PartKind::PrecompiledSpirv,
            target: set.target.clone(),
            bytes: 4 * row.summary.words as usize,
            exports,
        });
    }
    Ok(blobs)
}
