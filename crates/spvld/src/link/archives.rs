//! Takes those members of archives that a link needs.

use crate::{
    Diagnostic, Options, Problem,
    analysis::units::{Unit, Units},
    diagnostic::{Fatal, Log},
    phases::{reach, resolve, roots},
};

pub(super) fn take_needed_members(mut units: Vec<Unit>, options: &Options) -> Fatal<Units> {
    let has_members = units.iter().any(|unit| unit.is_optional);
    if has_members {
        units = without_unneeded(units, options)?;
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
fn without_unneeded(mut list: Vec<Unit>, options: &Options) -> Fatal<Vec<Unit>> {
    loop {
        // The real link finds these problems again.
        let mut log = Log::quiet();
        let units = Units::new(list.clone());
        let symbols = resolve::resolve(&units, options, &mut log)?;
        let roots = roots::roots(&units, &symbols, options, &mut log)?;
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
