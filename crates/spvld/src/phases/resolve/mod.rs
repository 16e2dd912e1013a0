//! Finds the definition that each name means. No code is loaded for this.

mod callers;
mod duplicates;
mod patterns;
mod placeholders;
mod renamed;

pub(crate) use self::duplicates::certain_clashes;
use crate::{
    Options,
    diagnostic::{Fatal, Log},
    job::{symbols::Symbols, units::Units},
};

pub(crate) fn resolve<'a>(
    units: &'a Units,
    options: &'a Options,
    log: &mut Log,
) -> Fatal<Symbols<'a>> {
    let mut symbols = Symbols::new(units, options)?;
    symbols.set_placeholders(placeholders::find(&symbols, options, log)?);
    symbols.withdraw(renamed::withdrawn_exports(&symbols, options)?);
    if !options.allow_multiple_definition && !log.is_quiet() {
        duplicates::report(&symbols, log)?;
    }
    Ok(symbols)
}
