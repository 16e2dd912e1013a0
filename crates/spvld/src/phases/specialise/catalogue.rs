//! The specialization constants of a program, by name and by id.

use std::{collections::BTreeMap, sync::OnceLock};

use foldhash::{HashMap, HashSet};
use spvld_grammar::{Id, enums::Decoration, string, view};

use super::values;
use crate::{
    Diagnostic, Problem, Warning,
    analysis::{calls, liveness},
    constants::specialisation::is_specializable,
    diagnostic::{Fatal, Log},
    format::{
        names,
        object::{AtomId, AtomKind},
    },
    graph::{Graph, NodeId, UnitId},
    job::{
        program::Program,
        units::{Unit, Units},
    },
    quirks,
};

/// A constant as one module declares it.
struct Declaration {
    id: u32,
    name: Option<String>,
    unit: UnitId,
    /// What it has become, if the link has reached it.
    constant: Option<NodeId>,
    /// The positions of the entry points that use it, where there are several to tell apart.
    users: Vec<u32>,
}

pub(crate) struct Catalogue {
    /// Each constant that has a `SpecId`, with that id and its first name, in input order.
    pub constants: Vec<(NodeId, u32, Option<String>)>,
    /// Those that the link has reached, by id. Constants that were merged have one for each module.
    reached: HashMap<u32, Vec<Declaration>>,
    ids_by_name: HashMap<String, Vec<u32>>,
    has_several_entries: bool,
    /// Those that optimising has left without a use. Their values are checked, and then dropped.
    dead: HashSet<NodeId>,
    /// Those of all inputs, reached or not.
    declared: OnceLock<Declared>,
}

#[derive(Default)]
struct Declared {
    ids: HashSet<u32>,
    by_name: BTreeMap<String, Vec<Declaration>>,
}

impl Declaration {
    /// Whether a value for this one's name is also meant for `other`, which has the same id. A name
    /// stands for its id within its module, and within the entry points that use it.
    fn covers(&self, other: &Self, has_several_entries: bool) -> bool {
        !has_several_entries
            || calls::meet(&self.users, &other.users)
            || self.unit == other.unit
                && (self.users.is_empty() || !self.is_named_apart_from(other))
    }

    fn is_named_apart_from(&self, other: &Self) -> bool {
        let names = self.name.as_deref().zip(other.name.as_deref());
        names.is_some_and(|(a, b)| !quirks::own::are_same_name(a, b))
    }
}

impl Catalogue {
    /// Before names are stripped.
    pub fn new(graph: &Graph, program: &Program) -> Fatal<Self> {
        let nodes = graph.in_input_order(graph.ids().filter(|&node| is_specializable(graph, node)));
        let has_several_entries = program.entries.len() != 1;
        let mut users = match has_several_entries {
            true => calls::entries_using(graph, program, &nodes)?,
            false => HashMap::default(),
        };
        let (constants, reached, ids_by_name, dead, declared) = Default::default();
        let mut all = Self { constants, reached, ids_by_name, has_several_entries, dead, declared };
        for node in nodes {
            let Some(id) = graph.spec_id(node) else { continue };
            let (name, unit, constant) =
                (graph.name(node), graph.unit(node), Some(graph.canon(node)));
            all.constants.extend(graph.is_canon(node).then(|| (node, id, name.clone())));
            if let Some(name) = &name {
                all.ids_by_name.entry(name.clone()).or_default().push(id);
            }
            let users = users.remove(&node).unwrap_or_default();
            all.reached.entry(id).or_default().push(Declaration {
                id,
                name,
                unit,
                constant,
                users,
            });
        }
        Ok(all)
    }

    pub fn is_dead(&self, constant: NodeId) -> bool {
        self.dead.contains(&constant)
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
        let key = key.trim();
        let (numbered, named) = match key.parse() {
            Ok(id) if self.reached.contains_key(&id) => (Some(self.with_id(id)), Some(Vec::new())),
            Ok(id) => (None, self.declared(units)?.ids.contains(&id).then(Vec::new)),
            Err(_) => (None, self.called(key, units, log)?),
        };
        let Some(named) = named else {
            return self.unknown(units, key, log).map(|problem| log.report(problem));
        };
        let mut last = None;
        let constants = numbered.into_iter().flatten().chain(named).filter_map(|own| own.constant);
        let constants = constants.filter(|&own| last.replace(own) != Some(own));
        for constant in constants {
            let is_kernel = units[graph.unit(constant)].summary.is_kernel();
            match values::parse(graph, graph.type_of(constant), text, is_kernel) {
                Some(_) if self.is_dead(constant) => {}
                Some(bits) => _ = given.insert(constant, bits),
                None => log.report(misfit(graph, units, constant, key, text)),
            }
        }
        Ok(())
    }

    fn with_id(&self, id: u32) -> impl Iterator<Item = &Declaration> {
        self.reached.get(&id).into_iter().flatten()
    }

    /// The constants that `name` sets. `None` if no input has that name.
    fn called(&self, name: &str, units: &Units, log: &mut Log) -> Fatal<Option<Vec<&Declaration>>> {
        let has_name = |own: &&Declaration| own.name.as_deref() == Some(name);
        let ids = self.ids_by_name.get(name).into_iter().flatten();
        let mut named: Vec<&Declaration> =
            ids.flat_map(|&id| self.with_id(id)).filter(has_name).collect();
        if named.is_empty() || self.has_several_entries && units.len() > 1 {
            named.extend(self.declared(units)?.by_name.get(name).into_iter().flatten());
        }
        let mut found = Vec::new();
        for own in &named {
            for other in
                self.with_id(own.id).filter(|other| own.covers(other, self.has_several_entries))
            {
                let is_foreign = own.unit != other.unit && own.is_named_apart_from(other);
                match (is_foreign, own.constant) {
                    (false, _) => found.push(other),
                    (true, Some(_)) => {
                        log.report(two_names(units, [own, other]));
                        found.push(other);
                    }
                    // Its own module does not use it, and the other module means something else.
                    (true, None) => {}
                }
            }
        }
        Ok((!named.is_empty()).then_some(found))
    }

    fn declared(&self, units: &Units) -> Fatal<&Declared> {
        if let Some(declared) = self.declared.get() {
            return Ok(declared);
        }
        let mut declared = Vec::new();
        // Optimised code has lost the constants that made no difference.
        let precompiled = units.iter().filter(|(_, unit)| unit.precompiled_from().is_some());
        let portable = precompiled
            .flat_map(|(id, unit)| Unit::all_in(&unit.input, 0, false).map(move |own| (id, own)));
        for (unit_id, unit) in units.iter().map(|(id, unit)| (id, unit.clone())).chain(portable) {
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
                        let name = name.map(|own| string::decode(own.name));
                        Some(Declaration {
                            id,
                            name,
                            unit: unit_id,
                            constant: None,
                            users: Vec::new(),
                        })
                    })?);
                }
            }
        }
        let mut all = Declared::default();
        for own in declared {
            all.ids.insert(own.id);
            if let Some(name) = own.name.clone() {
                all.by_name.entry(name).or_default().push(own);
            }
        }
        Ok(self.declared.get_or_init(|| all))
    }

    fn unknown(&self, units: &Units, key: &str, log: &Log) -> Fatal<Diagnostic> {
        let message = format!("no input has a specialization constant {}", names::quoted(key));
        // One list of ids may serve many shaders, as in Vulkan.
        let report = if key.parse::<u32>().is_ok() { Diagnostic::warn } else { Diagnostic::refuse };
        let warning = report(Warning::UnknownSpec, message).about(key);
        let known = self.declared(units)?.by_name.keys().cloned();
        Ok(match log.wants_detail().then(|| names::nearest(key, known)).flatten() {
            Some(near) => warning.with_note(format!("did you mean {}?", names::quoted(&near))),
            None if self.constants.is_empty() => warning,
            None => warning.with_note(format!("the code uses {}", self.listed())),
        })
    }

    /// The first few constants, each by its name or else its id.
    fn listed(&self) -> String {
        const MOST: usize = 8;
        let label = |(_, id, name): &(NodeId, u32, Option<String>)| {
            names::quoted(&name.clone().unwrap_or_else(|| id.to_string()))
        };
        let labels: Vec<String> = self.constants.iter().take(MOST).map(label).collect();
        labels.join(", ") + if self.constants.len() > MOST { " and others" } else { "" }
    }
}

fn two_names(units: &Units, pair: [&Declaration; 2]) -> Diagnostic {
    let [meant, other] = pair.map(|own| names::quoted(own.name.as_deref().unwrap_or_default()));
    let message = format!(
        "a value for {meant} would also set {other}, since both have SpecId {}",
        pair[0].id
    );
    let error = Diagnostic::refuse(Warning::SpecIdNames, message)
        .with_help("give different constants different ids, or set both by their id");
    pair.iter().fold(error, |error, own| error.in_file(&units[own.unit].name()))
}

fn misfit(graph: &Graph, units: &Units, constant: NodeId, key: &str, text: &str) -> Diagnostic {
    let unit = &units[graph.unit(constant)];
    let (ty, file) = (graph.type_of(constant), unit.name());
    let help = values::forms(graph, ty, text);
    let (text, quoted_key) = (names::quoted(text), names::quoted(key));
    let message = format!("{text} is no value for the specialization constant {quoted_key}");
    let error = Diagnostic::error(Problem::Specialization, message).about(key).in_file(&file);
    let note =
        format!("{file} declares it as {}", values::type_text(graph, ty, unit.summary.is_kernel()));
    error.with_note(note).with_help(help)
}
