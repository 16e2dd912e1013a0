//! Takes those members of archives that a link needs.

use crate::{
    Diagnostic, Help, LinkOption, Options, Problem,
    diagnostic::{Fatal, Log},
    job::units::{Unit, Units},
    phases::{reach, resolve, roots},
};

pub(super) fn take_needed_members(mut units: Vec<Unit>, options: &Options) -> Fatal<Units> {
    let has_members = units.iter().any(|unit| unit.is_optional);
    if has_members {
        units = without_unneeded(units, options)?;
    }
    if units.is_empty() {
        let error = Diagnostic::error(Problem::BadInput, "there is no module to link");
        let help = Help::from("nothing needs a member of the archives")
            .and(LinkOption::WHOLE_ARCHIVE.help("{} takes them all"));
        return Err(if has_members { error.with_help(help) } else { error });
    }
    Ok(Units::new(units))
}

fn without_unneeded(mut list: Vec<Unit>, options: &Options) -> Fatal<Vec<Unit>> {
    while list.iter().any(|unit| unit.is_optional) {
        // The real link finds these problems again.
        let mut log = Log::quiet();
        let units = Units::new(list.clone());
        let symbols = resolve::resolve(&units, options, &mut log)?;
        let roots = roots::roots(&units, &symbols, options, &mut log)?;
        let needed = reach::needed_members(&symbols, &roots, options)?;
        if needed.is_empty() {
            list.retain(|unit| !unit.is_optional);
        }
        needed.into_iter().for_each(|member| list[member.0 as usize].is_optional = false);
    }
    Ok(list)
}
