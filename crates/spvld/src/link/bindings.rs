//! Plans the moves of `--bind` and `--assign-bindings`, once for all the roots.

use std::sync::Arc;

use crate::{
    Options,
    diagnostic::{Fatal, Log},
    job::{program::Roots, symbols::Symbols, units::Units},
    phases::{bindings, reach},
};

pub(super) fn plan(
    units: &Units,
    symbols: &Symbols<'_>,
    roots: &mut Roots,
    options: &Options,
    log: &mut Log,
) -> Fatal<()> {
    // A prepared shader is only used with the moves that it was made with.
    let is_prepared = || units.iter().all(|(_, unit)| unit.is_prepared());
    if (options.assign_bindings || !options.bindings.is_empty()) && !is_prepared() {
        // The real link finds these problems again.
        let (graph, program) = reach::reach(units, symbols, roots, options, &mut Log::quiet())?;
        roots.moves = Arc::new(bindings::plan(&graph, &program, units, options, log)?);
    }
    Ok(())
}
