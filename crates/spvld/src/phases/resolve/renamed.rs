//! Compilers export a kernel's body under the kernel's name, so two kernels with one name are
//! duplicate symbols too. The one that `--rename-entry FILE:OLD=NEW` picks gives up that export.

use foldhash::{HashMap, HashSet};
use spvld_grammar::string;

use crate::{
    Options, diagnostic::Fatal, format::object::Linkage, graph::UnitId, job::symbols::Symbols,
    quirks,
};

/// Each unit and name whose export counts no more.
pub(super) fn withdrawn_exports(
    symbols: &Symbols<'_>,
    options: &Options,
) -> Fatal<HashSet<(UnitId, Vec<u32>)>> {
    let mut files_by_kernel: HashMap<&str, HashSet<&str>> = HashMap::default();
    for (file, kernel) in options.rename_entries.iter().filter_map(|(old, _)| old.rsplit_once(':'))
    {
        files_by_kernel.entry(kernel).or_default().insert(file);
    }
    let (mut withdrawn, mut found) = (HashSet::default(), Vec::new());
    for (kernel, files) in files_by_kernel {
        for name in quirks::llvm::kernel_body_names(kernel).map(|name| string::words(&name)) {
            symbols.look_up(&name, |linkage| linkage == Linkage::Export, &mut found)?;
            found.sort_unstable();
            found.dedup_by_key(|one| one.unit);
            for file in &files {
                let meant = symbols.units.among(file, &found, |one| one.unit);
                if meant.len() < found.len() {
                    withdrawn.extend(meant.into_iter().map(|one| (one.unit, name.clone())));
                }
            }
        }
    }
    Ok(withdrawn)
}
