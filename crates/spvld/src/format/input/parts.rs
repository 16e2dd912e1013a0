//! Takes the modules and blobs out of an input.

use super::{Content, Input};
use crate::Error;

/// A module or a precompiled blob that an [`Input`] holds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// The name under which it was packed. It comes from the file: check it before use as a path.
    pub name: String,
    /// What it is.
    pub kind: PartKind,
    /// What a blob was compiled for, such as `vulkan1.3` or `lib_6_3`.
    pub target: Option<String>,
    /// Its content. SPIR-V is little-endian.
    pub bytes: Vec<u8>,
}

/// What a [`Part`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum PartKind {
    /// A portable SPIR-V module.
    Module,
    /// All the modules of a library, linked and optimised: for one environment, or as a whole
    /// program if its target is `prepared`.
    PrecompiledSpirv,
    /// A DXIL container.
    Dxil,
}

fn spirv(name: &str, target: &str, words: &[u32]) -> Part {
    Part {
        name: name.to_owned(),
        kind: if target.is_empty() { PartKind::Module } else { PartKind::PrecompiledSpirv },
        target: (!target.is_empty()).then(|| target.to_owned()),
        bytes: words.iter().flat_map(|word| word.to_le_bytes()).collect(),
    }
}

fn dxil(name: &str, target: &str, bytes: Vec<u8>) -> Part {
    Part { name: name.to_owned(), kind: PartKind::Dxil, target: Some(target.to_owned()), bytes }
}

impl Input {
    /// Copies of its modules and blobs, word for word.
    pub(crate) fn stored_parts(&self) -> Result<Vec<Part>, Error> {
        let mut parts = Vec::new();
        match self.content() {
            Content::Module(module) => parts.push(spirv(self.name(), "", module.words())),
            Content::Archive(members) => {
                parts.extend(members.iter().map(|(name, module)| spirv(name, "", module.words())));
            }
            Content::Library(library) => {
                for (set, row) in library.modules() {
                    let words = library.original(row).map_err(|what| self.malformed(what))?;
                    parts.push(spirv(&row.name, &set.target, words));
                }
            }
            Content::Dxil(..) => {}
        }
        parts.extend(self.dxil_parts()?);
        Ok(parts)
    }

    /// Copies of the DXIL containers that it holds, for DXC's linker.
    pub fn dxil_parts(&self) -> Result<Vec<Part>, Error> {
        match self.content() {
            Content::Dxil(data, container) => {
                Ok(vec![dxil(self.name(), &container.shader_model, data.get().to_vec())])
            }
            Content::Library(library) => (library.dxil.iter())
                .map(|blob| {
                    let bytes = library.dxil_bytes(blob).map_err(|what| self.malformed(what))?;
                    Ok(dxil(&blob.name, &blob.target, bytes))
                })
                .collect(),
            Content::Module(_) | Content::Archive(_) => Ok(Vec::new()),
        }
    }
}
