//! The declarations that a host may count on though no code uses them, if the options ask for them.

use spvld_grammar::{Instructions, enums::Decoration};

use crate::{
    Options,
    diagnostic::Fatal,
    format::object::AtomKind,
    graph::NodeId,
    job::{loader::Loader, units::Units},
};

/// Requests those of each input that is no member of an archive.
pub(super) fn request(
    loader: &mut Loader<'_>,
    units: &Units,
    options: &Options,
) -> Fatal<Vec<NodeId>> {
    let mut preserved = Vec::new();
    if !options.preserve_bindings && !options.preserve_spec_constants {
        return Ok(preserved);
    }
    for (id, unit) in units.iter().filter(|(_, unit)| !unit.is_optional) {
        for atom in unit.summary.all_atoms() {
            let wanted = match unit.object().head(atom).map_err(|what| unit.malformed(what))?.kind {
                AtomKind::Variable if options.preserve_bindings => Decoration::Binding,
                AtomKind::Constant if options.preserve_spec_constants => Decoration::SpecId,
                _ => continue,
            };
            let has_it = |_: Instructions<'_>, mut notes: Instructions<'_>| {
                notes.any(|note| note.decoration() == Some(wanted))
            };
            if unit.read_atom(atom, has_it)? {
                preserved.push(loader.request(id, atom, None)?);
            }
        }
    }
    Ok(preserved)
}
