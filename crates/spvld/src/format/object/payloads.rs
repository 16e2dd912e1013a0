//! `SPV_NV_ray_tracing` names a payload by its location, so no id shows that a function needs it.

use foldhash::HashMap;
use spvld_grammar::{
    Id, Inst, Op,
    enums::{Capability, Decoration, StorageClass},
    view::{self, Annotation},
};

use super::{AtomId, AtomKind, index::Index};

/// Each function, with each variable that it names by location.
pub(super) fn named_by_location(
    index: &Index,
    words: &[u32],
    preamble: &[u32],
) -> Vec<(AtomId, AtomId)> {
    if !index.declares(words, preamble, &[Capability::RayTracingNV]) {
        return Vec::new();
    }
    let atoms =
        |kind| (0..).map(AtomId).zip(&index.atoms.open).filter(move |(_, atom)| atom.kind == kind);
    let variables: HashMap<(StorageClass, u32), AtomId> = atoms(AtomKind::Variable)
        .filter_map(|(id, atom)| {
            let class = match view::Variable::of(Inst::read(words, atom.start as usize))?.class {
                StorageClass::IncomingRayPayloadKHR => StorageClass::RayPayloadKHR,
                StorageClass::IncomingCallableDataKHR => StorageClass::CallableDataKHR,
                class => class,
            };
            let mut notes = index.note_list(words, atom.first_note).filter_map(Annotation::of);
            let location = notes.find(|note| note.decoration == Decoration::Location)?;
            Some(((class, location.value()?), id))
        })
        .collect();
    let named = |inst: Inst<'_>| {
        let class = match inst.op() {
            Op::TraceNV | Op::TraceMotionNV => StorageClass::RayPayloadKHR,
            Op::ExecuteCallableNV => StorageClass::CallableDataKHR,
            _ => return None,
        };
        let location = view::Constant::of(index.definition(words, Id(*inst.words.last()?)))?;
        variables.get(&(class, location.bits() as u32)).copied()
    };
    atoms(AtomKind::Function)
        .flat_map(|(id, _)| {
            index.code(words, id).filter_map(&named).map(move |variable| (id, variable))
        })
        .collect()
}
