//! What entry points and resources show to the outside.

mod built_in_table;
pub(crate) mod built_ins;
mod entry_points;
mod layout;
mod locations;
mod variables;

use spvld_grammar::enums::Capability;

use crate::{
    error::{Verdict, located},
    module::Module,
    walk::Uses,
};

pub(crate) fn check(module: &Module<'_>, uses: &Uses) -> Verdict {
    let is_library = module.options.before_linking
        || module.enables(&[Capability::Linkage, Capability::GraphARM]);
    ensure!(
        is_library || !module.entries.is_empty(),
        "no-entry-point",
        "a module without the capability Linkage must have an entry point"
    );
    let most = module.options.limits.global_variables;
    ensure!(
        module.variables.len() <= most as usize,
        "limit",
        "a module may have {most} global variables at most"
    );
    let unless_waived = |verdict| module.options.unless_waived(verdict);
    unless_waived(entry_points::check_together(module))?;
    let mut reach = variables::Reach::new(module, uses);
    for entry in &module.entries {
        unless_waived(located(entry.at, || entry_points::check(module, entry)))?;
        unless_waived(located(entry.at, || reach.check(entry)))?;
        if module.is_vulkan {
            unless_waived(located(entry.at, || locations::check(module, entry)))?;
        }
    }
    if module.is_vulkan {
        unless_waived(variables::check_unused(module))?;
        built_ins::check_declarations(module)?;
        layout::check(module)?;
    }
    Ok(())
}
