//! Finds the definition that each name means. No code is loaded for this.

mod duplicates;
mod patterns;
mod placeholders;
mod renamed;

use crate::{
    Options,
    analysis::{symbols::Symbols, units::Units},
    diagnostic::{Fatal, Log},
};

pub(crate) fn resolve<'a>(
    units: &'a Units,
    options: &'a Options,
    log: &mut Log,
) -> Fatal<Symbols<'a>> {
    let mut symbols = Symbols::new(units, options)?;
    symbols.placeholders = placeholders::find(&symbols, options, log)?;
    symbols.withdrawn = renamed::withdrawn_exports(&symbols, options)?;
    if !options.allow_multiple_definition {
        duplicates::report(&symbols, log)?;
    }
    Ok(symbols)
}
