//! Carries a library's exports through `spirv-opt`.
//!
//! The optimiser knows only `Export`: it drops a `LinkOnceODR` or weak function that nothing calls.
//! It also inlines a weak one, which a later link could then no longer replace.

use std::collections::{BTreeMap, HashSet};

use spvld_grammar::enums::{Decoration, FunctionControl, LinkageType};
use spvld_grammar::{Op, string};

use crate::words::{Word, instructions, value};

/// By id, which the optimiser keeps.
pub struct Exports(BTreeMap<u32, Export>);

struct Export {
    name: String,
    linkage: Word,
    /// The function control that a weak function had.
    control: Option<Word>,
}

impl Exports {
    /// Makes each export a plain one, and forbids inlining the weak ones.
    pub fn pin(module: &mut [u8]) -> Self {
        let mut exports = BTreeMap::<u32, Export>::new();
        for (op, operands) in instructions(module) {
            if let Some((id, name, linkage)) = export(op, operands) {
                let linkage = std::mem::replace(linkage, LinkageType::Export.0.to_le_bytes());
                exports.insert(id, Export { name, linkage, control: None });
            } else if let (Op::Function, [_, id, control, _]) = (op, operands)
                && let Some(export) = exports.get_mut(&value(*id))
                && value(export.linkage) == LinkageType::WeakAMD.0
            {
                export.control = Some(*control);
                *control = FunctionControl::DontInline.0.to_le_bytes();
            }
        }
        Self(exports)
    }

    /// Undoes [`pin`](Self::pin), or gives the name of an export that is gone.
    pub fn restore(self, module: &mut [u8]) -> Result<(), String> {
        let mut kept = HashSet::new();
        for (op, operands) in instructions(module) {
            if let Some((id, name, linkage)) = export(op, operands) {
                if let Some(export) = self.0.get(&id).filter(|export| export.name == name) {
                    *linkage = export.linkage;
                    kept.insert(id);
                }
            } else if let (Op::Function, [_, id, control, _]) = (op, operands) {
                let before = self.0.get(&value(*id)).and_then(|export| export.control);
                *control = before.unwrap_or(*control);
            }
        }
        let lost = self.0.into_iter().find(|(id, _)| !kept.contains(id));
        lost.map_or(Ok(()), |(_, export)| Err(export.name))
    }
}

/// The id, name and linkage, if the instruction exports something.
fn export(op: Op, operands: &mut [Word]) -> Option<(u32, String, &mut Word)> {
    let (Op::Decorate, [id, decoration, name @ .., linkage]) = (op, operands) else { return None };
    let is_export = value(*decoration) == Decoration::LinkageAttributes.0
        && value(*linkage) != LinkageType::Import.0;
    let name = || string::decode(&name.iter().copied().map(value).collect::<Vec<_>>());
    is_export.then(|| (value(*id), name(), linkage))
}
