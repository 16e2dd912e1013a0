//! The specialization constants of a program, by name and by id.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use spvld_asm::NumericType;
use spvld_grammar::{Id, Op, enums::Decoration, string, view};

use crate::{
    Diagnostic, Problem, Warning,
    analysis::liveness,
    constants::specialisation::is_specializable,
    diagnostic::{Fatal, Log},
    format::{
        names,
        object::{AtomId, AtomKind},
    },
    graph::{Graph, NodeId},
    job::{
        program::Program,
        units::{Unit, Units},
    },
};

pub(crate) struct Catalogue {
    /// Each constant that has a `SpecId`, with that id and its first name, in input order.
    pub constants: Vec<(NodeId, u32, Option<String>)>,
    by_id: HashMap<u32, Vec<NodeId>>,
    /// Constants that were merged answer to the names of them all.
    by_name: HashMap<String, Vec<NodeId>>,
    /// Those that optimising has left without a use. Their values are checked, and then dropped.
    dead: HashSet<NodeId>,
    /// Those of all inputs, reached or not.
    declared: OnceLock<Vec<(u32, Option<String>)>>,
}

impl Catalogue {
    /// Before names are stripped.
    pub fn new(graph: &Graph) -> Self {
        let (mut constants, mut by_id) = (Vec::new(), HashMap::<u32, Vec<NodeId>>::default());
        let mut by_name = HashMap::<String, Vec<NodeId>>::default();
        for node in graph.in_input_order(graph.ids().filter(|&node| is_specializable(graph, node)))
        {
            let name = graph.name(node);
            if let Some(id) = graph.spec_id(node).filter(|_| graph.is_canon(node)) {
                by_id.entry(id).or_default().push(node);
                constants.push((node, id, name.clone()));
            }
            if let Some(name) = name {
                by_name
                    .entry(name)
                    .or_default()
                    .extend(graph.spec_id(node).map(|_| graph.canon(node)));
            }
        }
        Self { constants, by_id, by_name, dead: HashSet::default(), declared: OnceLock::new() }
    }

    pub fn note_live(&mut self, graph: &Graph, program: &Program) {
        let is_live = liveness::mark_live(graph, &liveness::roots(graph, program));
        self.dead =
            self.constants.iter().map(|&(node, ..)| node).filter(|&node| !is_live[node]).collect();
    }

    /// Adds to `given` the bits that `text` means for each constant that `key` names or numbers.
    pub fn assign(
        &self,
        graph: &Graph,
        units: &Units,
        (key, text): (&str, &str),
        given: &mut HashMap<NodeId, u64>,
        log: &mut Log,
    ) -> Fatal<()> {
        let number: Option<u32> = key.parse().ok();
        let mut found = match number {
            Some(id) => self.by_id.get(&id),
            None => self.by_name.get(key),
        };
        if found.is_none_or(Vec::is_empty) {
            let is_meant = |(id, name): &&(u32, Option<String>)| {
                number == Some(*id) || name.as_deref() == Some(key)
            };
            found = match self.declared(units)?.iter().find(is_meant) {
                // Merging has made it an expression over another module's, of the other signedness.
                Some((id, _)) => found.and(self.by_id.get(id)),
                None => return self.unknown(units, key, log).map(|warning| log.report(warning)),
            };
        }
        for &constant in found.into_iter().flatten() {
            match parse(graph, graph.type_of(constant), text) {
                Some(_) if self.dead.contains(&constant) => {}
                Some(bits) => _ = given.insert(constant, bits),
                None => log.report(misfit(graph, units, constant, key, text)),
            }
        }
        Ok(())
    }

    fn declared(&self, units: &Units) -> Fatal<&[(u32, Option<String>)]> {
        if let Some(declared) = self.declared.get() {
            return Ok(declared);
        }
        let mut declared = Vec::new();
        // Optimised code has lost the constants that made no difference.
        let precompiled = units.iter().filter(|(_, unit)| unit.precompiled_from().is_some());
        let portable = precompiled.flat_map(|(_, unit)| Unit::all_in(&unit.input, 0, false));
        for unit in units.iter().map(|(_, unit)| unit.clone()).chain(portable) {
            for atom in (0..unit.summary.atoms).map(AtomId) {
                if unit.object().head(atom).map_err(|what| unit.malformed(what))?.kind
                    == AtomKind::Constant
                {
                    declared.extend(unit.read_atom(atom, |_, notes| {
                        let mut decorations = notes.clone().filter_map(view::Annotation::of);
                        let id = decorations
                            .find(|note| note.decoration == Decoration::SpecId)?
                            .value()?;
                        let name =
                            notes.filter_map(view::Name::of).find(|own| own.target == Id::OWN);
                        Some((id, name.map(|own| string::decode(own.name))))
                    })?);
                }
            }
        }
        Ok(self.declared.get_or_init(|| declared))
    }

    fn unknown(&self, units: &Units, key: &str, log: &Log) -> Fatal<Diagnostic> {
        let message = format!("no input has a specialization constant {}", names::quoted(key));
        let warning = Diagnostic::warn(Warning::UnknownSpec, message).about(key);
        let known = self.declared(units)?.iter().filter_map(|(_, name)| name.clone());
        Ok(match log.wants_detail().then(|| names::nearest(key, known)).flatten() {
            Some(near) => warning.with_note(format!("did you mean {}?", names::quoted(&near))),
            None => warning,
        })
    }
}

fn numeric_type(graph: &Graph, ty: NodeId) -> Option<NumericType> {
    NumericType::declared_by(graph.first(ty).words)
}

fn parse(graph: &Graph, ty: NodeId, text: &str) -> Option<u64> {
    match (graph.op(ty), text) {
        (Op::TypeBool, "true" | "1") => Some(1),
        (Op::TypeBool, "false" | "0") => Some(0),
        _ => numeric_type(graph, ty)?.bits_of(text),
    }
}

fn misfit(graph: &Graph, units: &Units, constant: NodeId, key: &str, text: &str) -> Diagnostic {
    let wanted = numeric_type(graph, graph.type_of(constant))
        .map_or("Boolean".into(), NumericType::describe);
    let message = format!(
        "{} is no value for the specialization constant {}",
        names::quoted(text),
        names::quoted(key)
    );
    let file = units[graph.unit(constant)].name();
    let error = Diagnostic::error(Problem::Specialization, message).about(key).in_file(&file);
    error.with_note(format!(
        "{file} declares it as a{} {wanted}",
        if wanted.starts_with(['u', '8']) { "n" } else { "" }
    ))
}
