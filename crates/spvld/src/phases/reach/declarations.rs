//! Checks a shader's declaration of a function against its definition, for what their types do not show:
//! the order of members and parameters, and which parameters hand a value back. It holds for hooks,
//! `--import` and headers alike. `stale` adds what only a header records.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{Id, Instructions, Op, enums::StorageClass, string, view};

use crate::{
    Diagnostic, Warning,
    analysis::{
        interface::{moved, reader::Reader},
        marked,
        parameters::{Usage, Usages, note_calls},
        pointers::Origins,
        signature,
        source::{self, Definitions},
    },
    diagnostic::{Fatal, Log},
    graph::{Graph, Leniency, NodeId, UnitId},
    job::{program::Program, units::Units},
    quirks::mark::{Direction, Mark, Role},
};

struct Checker<'a> {
    graph: &'a Graph,
    units: &'a Units,
    program: &'a Program,
    usages: Usages<'a>,
    sources: Option<HashMap<UnitId, Definitions>>,
    /// By reference and position, whether any call reads the argument back.
    taken_back: Option<HashMap<(NodeId, usize), bool>>,
}

pub(super) fn check(graph: &Graph, units: &Units, program: &Program, log: &mut Log) -> Fatal<()> {
    let is_shader_call = |&&(reference, _): &&(NodeId, NodeId)| {
        !units[graph.unit(reference)].summary.is_kernel()
            && graph.op(graph.type_of(reference)) == Op::TypeFunction
    };
    let mut pairs: Vec<(NodeId, NodeId)> =
        program.bindings.iter().filter(is_shader_call).copied().collect();
    pairs.sort_by_key(|&(reference, _)| (graph.unit(reference), graph.node(reference).atom));
    let mut checker = Checker {
        graph,
        units,
        program,
        usages: Usages::new(graph),
        sources: None,
        taken_back: None,
    };
    for (reference, definition) in pairs {
        let (pair, unit) = ([reference, definition], &units[graph.unit(reference)]);
        let mark = unit.mark(graph.node(reference).atom)?;
        let is_from_header = mark.as_ref().is_some_and(|own| own.role == Role::Import);
        let problem = match checker.reordering(pair, is_from_header)? {
            None => checker.direction(pair, mark.as_ref())?,
            problem => problem,
        };
        let [declared, defined] = pair.map(|node| graph.type_of(node));
        // `adapt` reports the types.
        let fits = || {
            signature::signature_difference(graph, declared, defined, Leniency::default()).is_none()
        };
        if let Some(problem) = problem.filter(|_| fits()) {
            let problem =
                problem.in_file(&units[graph.unit(definition)].name()).in_file(&unit.name());
            let problem = problem.about(graph.label(definition).unwrap_or_default());
            log.report(if is_from_header {
                problem.with_help(marked::STALE_HELP)
            } else {
                problem
            });
        }
    }
    Ok(())
}

impl Checker<'_> {
    fn reordering(
        &self,
        pair @ [reference, definition]: [NodeId; 2],
        is_from_header: bool,
    ) -> Fatal<Option<Diagnostic>> {
        let graph = self.graph;
        let [declared, defined] = pair.map(|node| graph.members(graph.type_of(node)));
        let mut changes = Vec::new();
        for types in declared.iter().zip(&defined).map(|(&a, &b)| [a, b]) {
            let [ours, theirs] = types.map(|ty| signature::passed_value(graph, ty).unwrap_or(ty));
            if !matches!(graph.op(graph.element_type(theirs)), Op::TypeStruct | Op::TypePointer) {
                continue;
            }
            let digests =
                marked::member_digests(graph, ours).zip(marked::member_digests(graph, theirs));
            if !is_from_header && digests.is_some_and(|(then, now)| then.are_reordered_in(now)) {
                changes.push(format!("members have changed places in {}", graph.type_text(theirs)));
            }
            if graph.any_part(theirs, |part| {
                graph.pointer_class(part) == Some(StorageClass::PhysicalStorageBuffer)
            }) {
                let mut reader = Reader::new(graph, None);
                let [a, b] = [ours, theirs].map(|ty| reader.type_as_written(ty, ty));
                changes.extend(moved::behind_references(&b.to_string(), [&a, &b]));
            }
        }
        if !is_from_header && defined.len() > 2 {
            let unit = &self.units[graph.unit(reference)];
            let mut then = unit.read_atom(graph.node(reference).atom, parameter_names)?;
            let mut now = marked::parameter_names(graph, definition);
            let have_moved = then != now;
            [&mut then, &mut now].into_iter().for_each(|names| names.sort_unstable());
            changes.extend(
                (have_moved && then == now)
                    .then(|| "the parameters have changed places".to_owned()),
            );
        }
        Ok((!changes.is_empty()).then(|| {
            let (place, caller) =
                (self.units.place(graph, definition), self.units[graph.unit(reference)].name());
            let message = format!("{place} is defined otherwise than {caller} declares it");
            let error = Diagnostic::refuse(Warning::StaleBlock, message)
                .with_help("compile both from the same declaration");
            changes.into_iter().fold(error, Diagnostic::with_note)
        }))
    }

    fn direction(
        &mut self,
        [reference, definition]: [NodeId; 2],
        mark: Option<&Mark>,
    ) -> Fatal<Option<Diagnostic>> {
        let graph = self.graph;
        for (position, ty) in
            graph.members(graph.type_of(reference)).into_iter().skip(1).enumerate()
        {
            let usage = self.usages.of(definition, position)?;
            if !usage.is_written || usage.escapes {
                continue;
            }
            let recorded = mark.and_then(|own| own.parameters.get(position));
            let declared = match recorded {
                _ if graph.pointer_class(ty).is_none() => Direction::In,
                Some(own) => own.direction,
                None if let Some(direction) = self.shown_by_calls(reference, position) => direction,
                None => continue,
            };
            // What `stale` finds from the code, it reports.
            let is_stale = |usage: Usage| {
                recorded.is_some_and(|own| own.is_checked && !usage.fits(own.direction))
            };
            if mark.is_some_and(|own| own.role == Role::Import) && is_stale(usage) {
                continue;
            }
            let defined = match self.stated(definition, position) {
                None if self.usages.is_for_caller(definition, position)? => Some(usage.as_output()),
                stated => stated,
            };
            let is_by_value = graph.pointer_class(ty).is_none();
            let (report, what): (fn(Warning, String) -> Diagnostic, _) = match (declared, defined) {
                (Direction::In, Some(Direction::Out | Direction::InOut)) => {
                    (Diagnostic::refuse, "passes by value, so the write is lost")
                }
                (Direction::In, None) if is_by_value && usage.has_unread_write => {
                    (Diagnostic::warn, "passes by value, so the write is lost")
                }
                (Direction::Out | Direction::InOut, Some(Direction::In)) => {
                    (Diagnostic::refuse, "reads back, though it is `in`")
                }
                (Direction::Out, Some(Direction::InOut)) if usage.reads_old_value => {
                    (Diagnostic::refuse, "gives no value, though it is `inout`")
                }
                _ => continue,
            };
            let (origins, parameter) =
                (Origins::new(graph, definition), graph.parameters(definition).nth(position));
            let line = graph.source_line_where(definition, |inst| {
                view::Store::of(inst)
                    .zip(parameter)
                    .is_some_and(|(store, own)| origins.of(store.pointer) == own.result)
            });
            let (place, caller) = (
                self.units.place_at(graph, definition, line),
                self.units[graph.unit(reference)].name(),
            );
            let message =
                format!("{place} writes parameter {}, which {caller} {what}", position + 1);
            return Ok(Some(
                report(Warning::LostWrite, message)
                    .with_help("give the parameter one direction in both"),
            ));
        }
        Ok(None)
    }

    /// The direction in the source that the function's module embeds.
    fn stated(&mut self, function: NodeId, position: usize) -> Option<Direction> {
        let (graph, preambles) = (self.graph, &self.program.preambles);
        let sources = self.sources.get_or_insert_with(|| {
            source::texts(graph, preambles)
                .into_iter()
                .map(|(unit, text)| (unit, Definitions::read(&text)))
                .collect()
        });
        let (name, names) = (graph.linkage(function)?.0, marked::parameter_names(graph, function));
        sources.get(&graph.unit(function))?.direction(&name, &names, position)
    }

    fn shown_by_calls(&mut self, reference: NodeId, position: usize) -> Option<Direction> {
        let graph = self.graph;
        let taken_back = self.taken_back.get_or_insert_with(|| {
            let mut all = HashMap::default();
            let references: HashSet<NodeId> =
                self.program.bindings.iter().map(|pair| pair.0).collect();
            for caller in graph.functions_using(|used| references.contains(&used)) {
                note_calls(graph, caller, &mut all);
            }
            all
        });
        Some(if *taken_back.get(&(reference, position))? {
            Direction::InOut
        } else {
            Direction::In
        })
    }
}

fn parameter_names(code: Instructions<'_>, notes: Instructions<'_>) -> Vec<String> {
    let names: HashMap<Id, &[u32]> =
        notes.filter_map(view::Name::of).map(|note| (note.target, note.name)).collect();
    let name =
        |own: view::FunctionParameter<'_>| names.get(&own.result).map(|name| string::decode(name));
    code.filter_map(view::FunctionParameter::of).map(|own| name(own).unwrap_or_default()).collect()
}
