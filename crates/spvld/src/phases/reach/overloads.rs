//! Pairs a declaration with one of the functions that a module exports under one name, as glslang
//! does. A module may have several placeholders of that name too, and no two get one definition.

use std::{cell::OnceCell, rc::Rc};

use foldhash::HashMap;
use spvld_grammar::{Id, string, view};

use crate::{
    Diagnostic, Problem, Warning,
    analysis::{marked, placeholders, signature},
    diagnostic::{Budget, Fatal, Log},
    format::{names, object::AtomId},
    graph::{Graph, Leniency, NodeId, UnitId},
    job::{symbols::Definition, units::Units},
};

const MOST_LISTED: usize = 16;

/// A function, by what tells it from its overloads.
pub(super) struct Candidate {
    unit: UnitId,
    ty: NodeId,
    /// A digest of them as glslang spells them, which outlasts a link that has merged two structs.
    parameters: Option<u32>,
}

impl Candidate {
    pub fn new(units: &Units, unit: UnitId, atom: AtomId, ty: NodeId) -> Fatal<Self> {
        let name = units[unit].read_atom(atom, |_, notes| {
            let name = notes.filter_map(view::Name::of).find(|note| note.target == Id::OWN)?;
            Some(string::decode(name.name))
        })?;
        let meant = units[unit].mark(atom)?.and_then(|mark| mark.overload);
        let parameters = meant.or_else(|| marked::overload(&name?));
        Ok(Self { unit, ty, parameters })
    }
}

/// Functions of one name. `T` says which each is.
pub(super) struct Overloads<T> {
    all: Vec<(T, Candidate)>,
    /// Positions in `all`, once the types are loaded. Each is there with and without its names.
    index: OnceCell<HashMap<Likeness, Vec<usize>>>,
}

/// What two functions must share to be worth comparing.
#[derive(PartialEq, Eq, Hash)]
struct Likeness {
    shape: u64,
    struct_names: Option<Vec<Option<String>>>,
}

impl Likeness {
    fn of(graph: &Graph, candidate: &Candidate, with_names: bool) -> Self {
        let struct_names = with_names.then(|| struct_names(graph, candidate.ty));
        Self { shape: signature::shape(graph, candidate.ty), struct_names }
    }
}

impl<T> Overloads<T> {
    pub fn new(all: Vec<(T, Candidate)>) -> Self {
        Self { all, index: OnceCell::new() }
    }

    fn like(
        &self,
        graph: &Graph,
        likeness: &Likeness,
    ) -> impl ExactSizeIterator<Item = &(T, Candidate)> + use<'_, T> {
        let index = self.index.get_or_init(|| {
            let mut index = HashMap::<Likeness, Vec<usize>>::default();
            for (at, (_, one)) in self.all.iter().enumerate() {
                for with_names in [false, true] {
                    index.entry(Likeness::of(graph, one, with_names)).or_default().push(at);
                }
            }
            index
        });
        index.get(likeness).map_or(&[][..], Vec::as_slice).iter().map(|&at| &self.all[at])
    }
}

pub(super) struct Overloaded {
    pub reference: NodeId,
    pub name: String,
    pub definitions: Rc<Overloads<Definition>>,
    /// The placeholders of that name in the reference's module, if it is one of several.
    pub siblings: Option<Rc<Overloads<AtomId>>>,
}

/// The definitions that fit a declaration, the best first.
#[derive(Default)]
struct Fitting {
    definitions: Vec<(Distance, Definition)>,
    /// One that fits has gone to a sibling.
    is_outbid: bool,
}

pub(super) enum Choice {
    Definition(Definition),
    /// It is no placeholder, but a function of the module's own beside one.
    OwnBody,
    /// An error was reported.
    Nothing,
}

/// The less the better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Distance {
    parameters_differ: bool,
    struct_names_differ: bool,
    needs_bridge: bool,
}

impl Overloaded {
    pub fn choose(
        &self,
        graph: &Graph,
        units: &Units,
        budget: &mut Budget,
        log: &mut Log,
    ) -> Fatal<Choice> {
        let (unit, atom) = (graph.unit(self.reference), graph.node(self.reference).atom);
        let own = Candidate::new(units, unit, atom, graph.type_of(self.reference))?;
        // Nothing with other names can beat or equal a definition that has the same parameters too.
        let mut fitting = self.fitting(graph, &own, true, budget)?;
        if fitting.definitions.first().is_none_or(|(best, _)| best.parameters_differ) {
            fitting = self.fitting(graph, &own, false, budget)?;
        }
        let Fitting { definitions, is_outbid } = fitting;
        let trouble = match definitions[..] {
            [] if self.siblings.is_some()
                && !placeholders::computes_nothing(&units[unit], atom)? =>
            {
                if is_outbid {
                    let message = format!(
                        "an overload of {} keeps its own body, since the definition of its shape is another's",
                        names::quoted(&self.name)
                    );
                    log.report(self.with_types(
                        Diagnostic::warn(Warning::UnmatchedOverload, message),
                        graph,
                        units,
                    ));
                }
                return Ok(Choice::OwnBody);
            }
            [] => "no overload",
            [(best, _), (second, _), ..] if best == second => "more than one overload",
            [(_, best), ..] => return Ok(Choice::Definition(best)),
        };
        let message = format!("{trouble} of {} fits its declaration", names::quoted(&self.name));
        let error =
            self.with_types(Diagnostic::error(Problem::TypeMismatch, message), graph, units);
        log.report(signature::with_stale_help(error, graph, units, self.reference));
        Ok(Choice::Nothing)
    }

    fn fitting(
        &self,
        graph: &Graph,
        own: &Candidate,
        with_names: bool,
        budget: &mut Budget,
    ) -> Fatal<Fitting> {
        let (likeness, atom) =
            (Likeness::of(graph, own, with_names), graph.node(self.reference).atom);
        let mut fitting = Fitting::default();
        for (definition, candidate) in self.definitions.like(graph, &likeness) {
            let siblings = self.siblings.as_ref().map(|all| all.like(graph, &likeness));
            budget.spend(1 + siblings.as_ref().map_or(0, ExactSizeIterator::len))?;
            let Some(own) = distance(graph, own, candidate) else { continue };
            let others = siblings.into_iter().flatten().filter(|(other, _)| *other != atom);
            let mut rivals = others.filter_map(|(_, one)| distance(graph, one, candidate));
            match rivals.any(|rival| rival <= own) {
                true => fitting.is_outbid = true,
                false => fitting.definitions.push((own, *definition)),
            }
        }
        fitting.definitions.sort_unstable();
        Ok(fitting)
    }

    fn with_types(&self, diagnostic: Diagnostic, graph: &Graph, units: &Units) -> Diagnostic {
        let is_defined = signature::is_losing_definition(graph, units, self.reference);
        let verb = if is_defined { "defines" } else { "declares" };
        let declared = (verb, graph.unit(self.reference), graph.type_of(self.reference));
        let defined = self
            .definitions
            .all
            .iter()
            .take(MOST_LISTED)
            .map(|(_, one)| ("defines", one.unit, one.ty));
        [declared].into_iter().chain(defined).fold(
            diagnostic.about(&self.name),
            |diagnostic, (verb, unit, ty)| {
                let file = units[unit].name();
                diagnostic
                    .with_note(format!("{file} {verb} {}", graph.type_text(ty)))
                    .in_file(&file)
            },
        )
    }
}

fn struct_names(graph: &Graph, signature: NodeId) -> Vec<Option<String>> {
    let value = |ty| graph.element_type(graph.pointee(ty).unwrap_or(ty));
    graph.members(signature).into_iter().map(|ty| graph.name(value(ty))).collect()
}

fn distance(graph: &Graph, declared: &Candidate, defined: &Candidate) -> Option<Distance> {
    if signature::signature_difference(graph, declared.ty, defined.ty, Leniency::default())
        .is_some()
    {
        return None;
    }
    Some(Distance {
        parameters_differ: declared.parameters.zip(defined.parameters).is_some_and(|(a, b)| a != b),
        struct_names_differ: struct_names(graph, declared.ty) != struct_names(graph, defined.ty),
        needs_bridge: graph
            .first_difference(declared.ty, defined.ty, Leniency::default())
            .is_some(),
    })
}
