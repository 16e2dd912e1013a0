//! `SPV_NV_ray_tracing` names a payload by its location, so no id shows that a function needs it.

use foldhash::HashMap;
use spvld_grammar::{
    Op,
    enums::{Capability, Decoration, StorageClass},
};

use super::{AtomId, Kind, module::Index};
use crate::words::{Inst, Instructions};

/// Each function, with each variable that it names by location.
pub(super) fn named_by_location(
    index: &Index,
    words: &[u32],
    preamble: &[u32],
) -> Vec<(AtomId, AtomId)> {
    let mut preamble = preamble.iter().map(|&at| Inst::read(words, at as usize));
    if !preamble
        .any(|inst| inst.op() == Op::Capability && inst.word(1) == Capability::RayTracingNV.0)
    {
        return Vec::new();
    }
    let atoms =
        |kind| (0..).map(AtomId).zip(&index.atoms).filter(move |(_, atom)| atom.kind == kind);
    let variables: HashMap<(StorageClass, u32), AtomId> = atoms(Kind::Variable)
        .filter_map(|(id, atom)| {
            let class = match StorageClass(Inst::read(words, atom.start as usize).word(3)) {
                StorageClass::IncomingRayPayloadKHR => StorageClass::RayPayloadKHR,
                StorageClass::IncomingCallableDataKHR => StorageClass::CallableDataKHR,
                class => class,
            };
            let mut notes = index.note_list(words, atom.first_note);
            let location = notes
                .find(|note| note.op() == Op::Decorate && note.word(2) == Decoration::Location.0)?;
            Some(((class, location.word(3)), id))
        })
        .collect();
    let named = |inst: Inst<'_>| {
        let class = match inst.op() {
            Op::TraceNV | Op::TraceMotionNV => StorageClass::RayPayloadKHR,
            Op::ExecuteCallableNV => StorageClass::CallableDataKHR,
            _ => return None,
        };
        variables.get(&(class, index.definition(words, *inst.words.last()?).word(3))).copied()
    };
    atoms(Kind::Function)
        .flat_map(|(id, atom)| {
            let body = Instructions::new(&words[..atom.end as usize], atom.start as usize);
            body.filter_map(&named).map(move |variable| (id, variable))
        })
        .collect()
}
