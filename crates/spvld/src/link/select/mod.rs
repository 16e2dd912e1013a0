//! Chooses the modules that take part in a link, and the roots among their atoms.

mod precompiled;
mod roots;
mod units;

pub(super) use self::roots::{Roots, roots};
pub(crate) use self::units::{Unit, Units};
use super::{reach, resolve};
use crate::{
    Diagnostic, Input, Options, Problem,
    diagnostic::{Fatal, Log},
    input::Content,
};

pub(super) fn units(inputs: &[Input], options: &Options) -> Fatal<Units> {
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
            return Err(error.with_help("link DXIL with --dxil PROFILE"));
        }
    }
    let has_members = units.iter().any(|unit| unit.is_optional);
    if has_members {
        units = take_needed_members(units, options)?;
    }
    if units.is_empty() {
        let error = Diagnostic::error(Problem::BadInput, "there is no module to link");
        let help = "nothing needs a member of the archives; --whole-archive takes them all";
        return Err(if has_members { error.with_help(help) } else { error });
    }
    Ok(Units::new(units))
}

/// Tries the link with archive members as a last resort for undefined names. A member that it
/// touches is taken, with its entry points and its other exports, which may need more.
fn take_needed_members(mut list: Vec<Unit>, options: &Options) -> Fatal<Vec<Unit>> {
    loop {
        // The real link finds these problems again.
        let mut log = Log::quiet();
        let units = Units::new(list.clone());
        let symbols = resolve::resolve(&units, options, &mut log)?;
        let roots = roots(&units, &symbols, options, &mut log)?;
        let (graph, program) = reach::reach(&units, &symbols, &roots, options, &mut log)?;
        let mut took_one = false;
        for &preamble in &program.preambles {
            took_one |= std::mem::take(&mut list[graph.unit(preamble).0 as usize].is_optional);
        }
        if !took_one {
            list.retain(|unit| !unit.is_optional);
            return Ok(list);
        }
    }
}
