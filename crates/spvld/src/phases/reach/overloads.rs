//! Pairs a declaration with one of the functions that a module exports under one name, as glslang
//! does. A module may have several placeholders of that name too, and no two get one definition.

use spvld_grammar::{Id, string, view};

use crate::{
    Diagnostic, Problem, Warning,
    analysis::{marked, placeholders, signature, symbols::Definition, units::Units},
    diagnostic::{Fatal, Log},
    graph::{Graph, Leniency, NodeId, UnitId},
    names,
    object::AtomId,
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

pub(super) struct Overloaded {
    pub reference: NodeId,
    pub name: String,
    pub definitions: Vec<(Definition, Candidate)>,
    /// The other placeholders of that name in the reference's module.
    pub siblings: Vec<Candidate>,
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
    pub fn choose(&self, graph: &Graph, units: &Units, log: &mut Log) -> Fatal<Choice> {
        let (unit, atom) = (graph.unit(self.reference), graph.node(self.reference).atom);
        let own = Candidate::new(units, unit, atom, graph.type_of(self.reference))?;
        let (mut fitting, mut is_outbid) = (Vec::new(), false);
        for (definition, candidate) in &self.definitions {
            let Some(own) = distance(graph, &own, candidate) else { continue };
            let mut rivals = self.siblings.iter().filter_map(|one| distance(graph, one, candidate));
            match rivals.any(|rival| rival <= own) {
                true => is_outbid = true,
                false => fitting.push((own, *definition)),
            }
        }
        fitting.sort_unstable();
        let trouble = match fitting[..] {
            [] if !self.siblings.is_empty()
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

    fn with_types(&self, diagnostic: Diagnostic, graph: &Graph, units: &Units) -> Diagnostic {
        let declared = ("declares", graph.unit(self.reference), graph.type_of(self.reference));
        let defined =
            self.definitions.iter().take(MOST_LISTED).map(|(_, one)| ("defines", one.unit, one.ty));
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

fn distance(graph: &Graph, declared: &Candidate, defined: &Candidate) -> Option<Distance> {
    if signature::signature_difference(graph, declared.ty, defined.ty, Leniency::default())
        .is_some()
    {
        return None;
    }
    let struct_names = |signature| -> Vec<Option<String>> {
        let value = |ty| graph.element_type(graph.pointee(ty).unwrap_or(ty));
        graph.members(signature).into_iter().map(|ty| graph.name(value(ty))).collect()
    };
    Some(Distance {
        parameters_differ: declared.parameters.zip(defined.parameters).is_some_and(|(a, b)| a != b),
        struct_names_differ: struct_names(declared.ty) != struct_names(defined.ty),
        needs_bridge: graph
            .first_difference(declared.ty, defined.ty, Leniency::default())
            .is_some(),
    })
}
