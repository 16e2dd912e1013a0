//! Decides between `in`, `out` and `inout`, which SPIR-V does not record.
//!
//! The embedded source says it, or the user does. The function's own code often proves it, or a call
//! to it within the library. What is left is a parameter that is changed and also put to some use: a
//! copy that serves as a variable, or a state such as a random generator's. Nothing tells those apart.

use foldhash::{HashMap, HashSet};

use super::{
    HeaderOptions,
    catalogue::{Catalogue, Function},
};
use crate::{
    Diagnostic, Problem,
    analysis::{
        marked,
        parameters::{Usages, note_calls},
        source::{self, Definitions},
    },
    diagnostic::{Fatal, Log},
    format::{names, object::AtomKind},
    graph::{NodeId, UnitId},
    quirks::{self, mark::Direction},
};

#[derive(Clone, Copy)]
pub(super) struct Finding {
    pub direction: Direction,
    /// The function's own code bears it out, so that a link can check it.
    pub fits_code: bool,
}

pub(super) struct Directions<'a> {
    catalogue: &'a Catalogue,
    usages: Usages<'a>,
    sources: HashMap<UnitId, Definitions>,
    /// What the user says, by the names of function and parameter.
    given: HashMap<(&'a str, &'a str), Direction>,
    /// By function and position, whether a call in the library takes a value back.
    taken_back: HashMap<(NodeId, usize), bool>,
}

impl<'a> Directions<'a> {
    pub fn new(catalogue: &'a Catalogue, options: &'a HeaderOptions) -> Self {
        let (graph, texts) =
            (&catalogue.graph, source::texts(&catalogue.graph, &catalogue.preambles));
        let sources =
            texts.into_iter().map(|(unit, text)| (unit, Definitions::read(&text))).collect();
        let mut taken_back = HashMap::default();
        graph
            .of_kind(AtomKind::Function)
            .for_each(|caller| note_calls(graph, caller, &mut taken_back));
        let given = options
            .directions
            .iter()
            .map(|(function, name, direction)| ((&**function, &**name), *direction))
            .collect();
        Self { catalogue, usages: Usages::new(graph), sources, given, taken_back }
    }

    /// Reports each direction of the options that names no parameter, or that the source contradicts.
    pub fn check_given(&self, options: &HeaderOptions, log: &mut Log) {
        let mut stated = HashMap::<_, HashSet<Option<Direction>>>::default();
        for function in self.catalogue.exports.iter().take_while(|_| !self.given.is_empty()) {
            let names = marked::parameter_names(&self.catalogue.graph, function.node);
            for position in 0..names.len() {
                let key = (function.name.clone(), label(&names, position));
                stated.entry(key).or_default().insert(self.in_source(function, &names, position));
            }
        }
        for (function, name, direction) in &options.directions {
            let which = format!("parameter {} of {}", names::quoted(name), names::quoted(function));
            let (problem, message) = match stated.get(&(function.clone(), name.clone())) {
                None => (
                    Problem::UndefinedSymbol,
                    format!("a direction is given for {which}, but no export has that"),
                ),
                Some(all) if all.contains(&None) || all.contains(&Some(*direction)) => continue,
                Some(_) => (
                    Problem::TypeMismatch,
                    format!(
                        "the library's source does not declare {which} `{}`",
                        direction.keyword()
                    ),
                ),
            };
            log.report(Diagnostic::error(problem, message).about(function));
        }
    }

    /// That of the parameter at `position`, among those with these `names`, if anything tells.
    pub fn of(
        &mut self,
        function: &Function,
        names: &[String],
        position: usize,
        is_overloaded: bool,
    ) -> Fatal<Option<Finding>> {
        let usage = self.usages.of(function.node, position)?;
        let given = self.given.get(&(&*function.name, &*label(names, position))).copied();
        let proven = self.proven_by_code(function, position)?;
        // A name stands for all its overloads, and the user means those that are in doubt.
        let otherwise = if is_overloaded { proven.or(given) } else { given.or(proven) };
        let known = self.in_source(function, names, position).or(otherwise);
        Ok(known.map(|direction| Finding { direction, fits_code: usage.fits(direction) }))
    }

    fn in_source(
        &self,
        function: &Function,
        names: &[String],
        position: usize,
    ) -> Option<Direction> {
        self.sources.get(&self.catalogue.graph.unit(function.node))?.direction(
            &function.name,
            names,
            position,
        )
    }

    fn proven_by_code(&mut self, function: &Function, position: usize) -> Fatal<Option<Direction>> {
        let (node, usage) = (function.node, self.usages.of(function.node, position)?);
        let is_slang = !function.module.is_empty()
            || self.catalogue.language(node).is_some_and(quirks::slang::never_writes_inputs);
        Ok(match self.taken_back.get(&(node, position)) {
            _ if !usage.is_written => Some(Direction::In),
            Some(false) => Some(Direction::In),
            Some(true) => Some(usage.as_output()),
            None if is_slang || !usage.reads_old_value => Some(usage.as_output()),
            None => self.usages.is_for_caller(node, position)?.then(|| usage.as_output()),
        })
    }
}

/// What the header and its user call the parameter at `position`.
pub(super) fn label(names: &[String], position: usize) -> String {
    if names[position].is_empty() { format!("p{position}") } else { names[position].clone() }
}
