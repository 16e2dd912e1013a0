//! Chooses the modules that take part in a link.

pub(crate) mod precompiled;

use crate::{
    Diagnostic, Input, Options, diagnostic::Fatal, format::input::Content, job::units::Unit,
};

pub(crate) fn units(inputs: &[Input], options: &Options) -> Fatal<Vec<Unit>> {
    let mut units = Vec::with_capacity(inputs.len());
    for (position, input) in inputs.iter().enumerate() {
        let set = precompiled::choose(inputs, position, options)?;
        let before = units.len();
        units.extend(Unit::all_in(input, set, !options.whole_archive));
        let has_dxil = match input.content() {
            Content::Library(library) => !library.dxil.is_empty(),
            content => matches!(content, Content::Dxil(..)),
        };
        if has_dxil && units.len() == before {
            let error = Diagnostic::bad_input(input.name(), "it holds DXIL, and no SPIR-V");
            return Err(error.with_help("DXC links DXIL, as in `spvld --dxil PROFILE`"));
        }
    }
    Ok(units)
}
