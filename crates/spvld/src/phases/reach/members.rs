//! Finds the members of archives that a link needs.
//!
//! The link is tried with members as a last resort for undefined names. One that it touches is taken,
//! with its entry points and its other exports, which may need more. That goes in waves over one
//! graph, and each wave prefers the members that those before it have taken.

use foldhash::HashSet;

use super::{Question, Reacher};
use crate::{
    Options,
    diagnostic::{Fatal, Log},
    graph::UnitId,
    job::{
        program::Roots,
        symbols::{Name, Symbols},
    },
};

/// Taking these may change the roots, so ask again until there are none.
pub(crate) fn needed_members(
    symbols: &Symbols<'_>,
    roots: &Roots,
    options: &Options,
) -> Fatal<Vec<UnitId>> {
    let (units, mut reacher) = (symbols.units, Reacher::new(symbols, roots, options));
    reacher.asked = Some(HashSet::default());
    reacher.request_roots(units, roots)?;
    let (mut needed, mut seen) = (Vec::new(), 0);
    loop {
        // The real link finds these problems again.
        reacher.settle(&mut Log::quiet())?;
        let touched = reacher.loader.preambles[seen..].iter();
        let touched = touched.map(|&preamble| reacher.loader.graph.unit(preamble));
        let wave: Vec<UnitId> = touched.filter(|&unit| units[unit].is_optional).collect();
        seen = reacher.loader.preambles.len();
        needed.extend(&wave);
        let has_entries = |&member: &UnitId| !roots.entries_in_member(member).is_empty();
        let was_library_by_default = roots.is_library && !options.create_library;
        if wave.is_empty() || was_library_by_default && wave.iter().any(has_entries) {
            return Ok(needed);
        }
        wave.iter().try_for_each(|&member| reacher.take_exports(member, roots))?;
        for member in wave {
            for &(_, entry) in roots.entries_in_member(member) {
                reacher.loader.request(member, entry, None)?;
            }
            reacher.request_unit(member, roots)?;
        }
    }
}

impl<'a> Reacher<'a> {
    fn take_exports(&mut self, member: UnitId, roots: &Roots) -> Fatal<()> {
        for (name, export, has_ousted) in self.symbols.take(member)? {
            self.forget_answers(name);
            let is_asked_for = || self.asked.as_ref().is_some_and(|asked| asked.contains(name));
            if roots.is_library || has_ousted && is_asked_for() {
                self.loader.request(member, export.atom, None)?;
            }
        }
        Ok(())
    }

    fn forget_answers(&mut self, name: Name<'a>) {
        let imports = [false, true].map(|is_marked| Question::Import { name, is_marked });
        for question in imports.into_iter().chain([Question::Winner(name)]) {
            self.definitions.remove(&question);
        }
    }
}
