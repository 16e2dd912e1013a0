//! Decides between `in`, `out` and `inout`, which SPIR-V does not record.
//!
//! The embedded source says it, if there is any. The function's own code mostly does, or a call to it
//! within the library. What is left is a parameter that is changed and then read: a copy used as a
//! variable, or a state such as a random generator's. That is a guess, and the user is told.

use foldhash::HashMap;
use spvld_grammar::Op;

use super::catalogue::{Catalogue, Function};
use crate::{
    analysis::{
        parameters::{Usages, note_calls},
        source::{self, Definitions},
    },
    diagnostic::Fatal,
    format::object::AtomKind,
    graph::{NodeId, UnitId},
    quirks::{self, mark::Direction},
};

/// A guess is `inout` for a parameter with one of these in its name.
const NAMES_OF_STATE: [&str; 3] = ["seed", "state", "rng"];

#[derive(Clone, Copy)]
pub(super) struct Finding {
    pub direction: Direction,
    pub is_guess: bool,
    /// The function's own code bears it out, so that a link can check it.
    pub fits_code: bool,
}

pub(super) struct Directions<'a> {
    catalogue: &'a Catalogue,
    usages: Usages<'a>,
    sources: HashMap<UnitId, Definitions>,
    /// By function and position, whether a call in the library takes a value back.
    taken_back: HashMap<(NodeId, usize), bool>,
}

impl<'a> Directions<'a> {
    pub fn new(catalogue: &'a Catalogue) -> Self {
        let (graph, texts) =
            (&catalogue.graph, source::texts(&catalogue.graph, &catalogue.preambles));
        let sources =
            texts.into_iter().map(|(unit, text)| (unit, Definitions::read(&text))).collect();
        let mut taken_back = HashMap::default();
        graph
            .of_kind(AtomKind::Function)
            .for_each(|caller| note_calls(graph, caller, &mut taken_back));
        Self { catalogue, usages: Usages::new(graph), sources, taken_back }
    }

    /// That of the parameter at `position`, among those with these `names`.
    pub fn of(&mut self, function: &Function, names: &[String], position: usize) -> Fatal<Finding> {
        let usage = self.usages.of(function.node, position)?;
        let source = self.sources.get(&self.catalogue.graph.unit(function.node));
        let stated = source.and_then(|source| source.direction(&function.name, names, position));
        let known = stated.or(self.shown_by_code(function, position)?);
        let name = names[position].to_lowercase();
        let is_state =
            usage.has_unread_write || NAMES_OF_STATE.iter().any(|word| name.contains(word));
        let direction = known.unwrap_or(if is_state { Direction::InOut } else { Direction::In });
        Ok(Finding { direction, is_guess: known.is_none(), fits_code: usage.fits(direction) })
    }

    fn shown_by_code(&mut self, function: &Function, position: usize) -> Fatal<Option<Direction>> {
        let (node, usage) = (function.node, self.usages.of(function.node, position)?);
        let is_slang = !function.module.is_empty()
            || self.catalogue.language(node).is_some_and(quirks::slang::never_writes_inputs);
        Ok(match self.taken_back.get(&(node, position)) {
            _ if !usage.is_written => Some(Direction::In),
            Some(false) => Some(Direction::In),
            Some(true) => Some(usage.as_output()),
            None if is_slang || !usage.reads_old_value => Some(usage.as_output()),
            None if !usage.has_unread_write => {
                self.returns_its_struct(node, position).then_some(Direction::In)
            }
            None if !usage.has_read_write => Some(Direction::InOut),
            // Work on a copy can leave a last write over, as in `sum += noise(p); p *= 2;`.
            None => self.has_no_other_result(node, position)?.then_some(Direction::InOut),
        })
    }

    /// As in `Surface wet(Surface s) { s.gloss = 1; return s; }`, which hands the change back as its result.
    fn returns_its_struct(&self, function: NodeId, position: usize) -> bool {
        let graph = &self.catalogue.graph;
        let types = graph.members(graph.type_of(function));
        let taken = types.get(position + 1).and_then(|&ty| graph.pointee(ty));
        taken.is_some_and(|ty| ty == types[0] && graph.op(ty) == Op::TypeStruct)
    }

    fn has_no_other_result(&mut self, function: NodeId, position: usize) -> Fatal<bool> {
        let graph = &self.catalogue.graph;
        for other in (0..graph.parameters(function).count()).filter(|&other| other != position) {
            if self.usages.of(function, other)?.is_written {
                return Ok(false);
            }
        }
        let returns_value = graph.instructions(function).any(|inst| inst.op() == Op::ReturnValue);
        let mut uses = graph.code_uses(function).iter();
        Ok(!returns_value && !uses.any(|&used| graph.kind(used) == AtomKind::Variable))
    }
}
