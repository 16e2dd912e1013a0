//! Carries a library's exports through `spirv-opt`.
//!
//! The optimiser knows only `Export`: it drops a `LinkOnceODR` or weak function that nothing calls.
//! It also inlines a weak one, which a later link could then no longer replace.

use std::collections::{BTreeMap, HashSet};

use spvld_grammar::enums::{FunctionControl, LinkageType};
use spvld_grammar::view::{self, Annotation};
use spvld_grammar::{Id, Instructions, string};

/// By id, which the optimiser keeps.
pub struct Exports(BTreeMap<Id, Export>);

struct Export {
    name: String,
    linkage: LinkageType,
    /// The function control that a weak function had.
    control: Option<FunctionControl>,
}

/// Where a word lies in the module, and what it is to become.
type Patch = (usize, u32);

impl Exports {
    /// Makes each export a plain one, and forbids inlining the weak ones.
    pub fn pin(module: &mut [u32]) -> Self {
        let (mut all, mut patches) = (BTreeMap::new(), Vec::<Patch>::new());
        for (id, export, linkage_at) in exports(module) {
            patches.push((linkage_at, LinkageType::Export.0));
            all.insert(id, export);
        }
        for (function, control_at) in functions(module) {
            let export = all.get_mut(&function.result);
            if let Some(export) = export.filter(|export| export.linkage == LinkageType::WeakAMD) {
                export.control = Some(function.control);
                patches.push((control_at, FunctionControl::DontInline.0));
            }
        }
        patches.into_iter().for_each(|(at, word)| module[at] = word);
        Self(all)
    }

    /// Undoes [`pin`](Self::pin), or gives the name of an export that is gone.
    pub fn restore(self, module: &mut [u32]) -> Result<(), String> {
        let (mut kept, mut patches) = (HashSet::new(), Vec::<Patch>::new());
        for (id, now, linkage_at) in exports(module) {
            if let Some(export) = self.0.get(&id).filter(|export| export.name == now.name) {
                patches.push((linkage_at, export.linkage.0));
                kept.insert(id);
            }
        }
        for (function, control_at) in functions(module) {
            let before = self.0.get(&function.result).and_then(|export| export.control);
            patches.extend(before.map(|control| (control_at, control.0)));
        }
        patches.into_iter().for_each(|(at, word)| module[at] = word);
        let lost = self.0.into_iter().find(|(id, _)| !kept.contains(id));
        lost.map_or(Ok(()), |(_, export)| Err(export.name))
    }
}

/// Each with the position of its linkage type.
fn exports(module: &[u32]) -> impl Iterator<Item = (Id, Export, usize)> {
    Instructions::of_module(module).filter_map(Annotation::of).filter_map(|note| {
        let own = note.linkage().filter(|own| own.kind != LinkageType::Import)?;
        let export = Export { name: string::decode(own.name), linkage: own.kind, control: None };
        Some((note.target, export, note.inst.end() - 1))
    })
}

/// Each with the position of its control mask.
fn functions(module: &[u32]) -> impl Iterator<Item = (view::Function<'_>, usize)> {
    let all = Instructions::of_module(module).filter_map(view::Function::of);
    all.map(|function| (function, function.inst.at + view::Function::control.offset()))
}
