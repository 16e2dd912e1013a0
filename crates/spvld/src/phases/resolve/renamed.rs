//! Compilers export a kernel's body under the kernel's name, so two kernels with one name are
//! duplicate symbols too. The one that `--rename-entry FILE:OLD=NEW` picks gives up that export.

use foldhash::HashSet;
use spvld_grammar::string;

use crate::{
    Options, analysis::symbols::Symbols, diagnostic::Fatal, graph::UnitId, object::Linkage, quirks,
};

/// Each unit and name whose export counts no more.
pub(super) fn withdrawn_exports(
    symbols: &Symbols<'_>,
    options: &Options,
) -> Fatal<HashSet<(UnitId, Vec<u32>)>> {
    let (mut withdrawn, mut found) = (HashSet::default(), Vec::new());
    let qualified = options.rename_entries.iter().filter_map(|(old, _)| old.rsplit_once(':'));
    for (file, kernel) in qualified {
        for name in quirks::llvm::kernel_body_names(kernel).map(|name| string::words(&name)) {
            symbols.look_up(&name, |linkage| linkage == Linkage::Export, &mut found)?;
            let (meant, others): (Vec<_>, Vec<_>) =
                found.iter().map(|one| one.unit).partition(|&unit| symbols.units[unit].is(file));
            if !others.is_empty() {
                withdrawn.extend(meant.into_iter().map(|unit| (unit, name.clone())));
            }
        }
    }
    Ok(withdrawn)
}
