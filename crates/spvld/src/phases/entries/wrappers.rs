//! Wrappers. An entry point can be neither called nor exported, so where it is, a new function
//! that only calls it becomes the entry point.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{
    Id, Op,
    enums::{Decoration, ExecutionMode, ExecutionModel},
    view::{self, Annotation, Position},
};

use super::modes;
use crate::{
    analysis::{liveness, wrappers::wrapped_body},
    format::object::AtomKind,
    graph::{Draft, Graph, Instruction, NodeId, UnitId},
    job::{Job, program::Program},
    quirks,
};

/// The names and decorations of a function and its parameters, for one with `to` as parameters.
fn signature_notes(graph: &Graph, from: NodeId, to: &[Id]) -> Vec<Instruction> {
    let pairs = graph.parameters(from).map(|parameter| parameter.result).zip(to.iter().copied());
    let targets: HashMap<Id, Id> = pairs.chain([(Id::OWN, Id::OWN)]).collect();
    let notes = graph
        .notes(from)
        .filter(|note| note.op() == Op::Name || view::Decorate::of(*note).is_some());
    let notes = notes.filter(|note| note.decoration() != Some(Decoration::LinkageAttributes));
    let moved = notes.filter_map(|note| {
        let mut copy = graph.instruction(note);
        copy.set(Position::TARGET, *targets.get(&note.first_input())?);
        Some(copy)
    });
    moved.collect()
}

fn functions_of_entries(graph: &Graph, program: &Program) -> HashSet<NodeId> {
    program.entries.iter().map(|&entry| graph.entry_function(entry)).collect()
}

fn callers(graph: &Graph, functions: &HashSet<NodeId>) -> Vec<NodeId> {
    graph.functions_using(|used| {
        graph.kind(used).is_linkable() && functions.contains(&graph.canon(used))
    })
}

/// Whether any function calls an entry point. Optimising can only remove such calls.
pub(super) fn has_callers(graph: &Graph, program: &Program) -> bool {
    !program.entries.is_empty() && !callers(graph, &functions_of_entries(graph, program)).is_empty()
}

pub(super) fn wrap(graph: &mut Graph, program: &Program) {
    if program.entries.is_empty() {
        return;
    }
    let functions = functions_of_entries(graph, program);
    let has_linkage =
        program.exports.iter().chain(&program.undefined).map(|&node| graph.canon(node));
    let mut needs_wrapper: HashSet<NodeId> =
        has_linkage.filter(|node| functions.contains(node)).collect();
    let callers = if program.calls_entries { callers(graph, &functions) } else { Vec::new() };
    if callers.is_empty() && needs_wrapper.is_empty() {
        return;
    }
    // A wrapper is never wrapped again: its callers go to its body.
    let bodies = functions.iter().filter(|&node| !needs_wrapper.contains(node));
    let bodies = bodies.filter_map(|&node| Some((node, wrapped_body(graph, node)?)));
    let bodies: HashMap<NodeId, NodeId> =
        bodies.filter(|(_, body)| !functions.contains(body)).collect();
    for caller in callers {
        let mut draft = graph.draft(caller);
        for inst in &mut draft.code {
            let Some(call) = view::FunctionCall::of(inst.inst()) else { continue };
            let callee = graph.resolve(call.callee);
            match bodies.get(&callee) {
                Some(&body) => inst.set(view::FunctionCall::callee, body),
                None => needs_wrapper.extend(functions.get(&callee)),
            }
        }
        graph.replace(caller, &draft);
    }
    let mut wrappers: HashMap<NodeId, NodeId> = HashMap::default();
    for &entry in &program.entries {
        let body = graph.entry_function(entry);
        if needs_wrapper.contains(&body) {
            let wrapper = *wrappers.entry(body).or_insert_with(|| {
                let (mut draft, parameters) = graph.forwarder(graph.type_of(body), body);
                draft.notes = signature_notes(graph, body, &parameters);
                draft.set_name(&graph.entry_name(entry));
                graph.add(AtomKind::Function, graph.unit(body), &draft)
            });
            graph.edit(entry, |draft| {
                draft.edit_first(|first| first.set(view::EntryPoint::function, wrapper))
            });
            // Reflection describes the entry point, whichever function that is.
            for remark in graph.kept(entry).collect::<Vec<NodeId>>() {
                if graph.kind(remark) == AtomKind::NonSemantic {
                    let mut draft = graph.draft(remark);
                    draft.edit_first(|first| {
                        first.map_globals(|id| {
                            if graph.resolve(id) == body { wrapper.into() } else { id }
                        })
                    });
                    graph.replace(remark, &draft);
                }
            }
        }
    }
}

/// Makes the body the entry point again, where nothing else needs it.
pub(super) fn fold(graph: &mut Graph, program: &Program) {
    let mut users: HashMap<NodeId, usize> = HashMap::default();
    let is_live = liveness::mark_live(graph, &liveness::roots(graph, program));
    let uses = graph
        .ids()
        .filter(|&node| is_live[node] && graph.kind(node) != AtomKind::DebugInfo)
        .flat_map(|node| graph.code_uses(node));
    uses.chain(&program.exports)
        .for_each(|&used| *users.entry(graph.canon(used)).or_default() += 1);
    for &entry in &program.entries {
        let wrapper = graph.entry_function(entry);
        let mut kept = graph.kept(wrapper).chain(graph.kept(entry));
        let is_described = kept.any(|kept| graph.kind(kept) == AtomKind::NonSemantic);
        drop(kept);
        let is_free =
            |body: &NodeId| graph.kind(*body) == AtomKind::Function && users.get(body) == Some(&1);
        let Some(body) = wrapped_body(graph, wrapper).filter(|body| is_free(body) && !is_described)
        else {
            continue;
        };
        let parameters: Vec<Id> =
            graph.parameters(body).map(|parameter| parameter.result).collect();
        let taken = signature_notes(graph, wrapper, &parameters);
        // Each replaces the body's own of that kind: an id can have a decoration only once.
        let kind = |note: &Instruction| {
            let own = Annotation::of(note.inst());
            let attribute = own
                .filter(|own| own.decoration == Decoration::FuncParamAttr)
                .map(Annotation::value);
            (note.op(), note.inst().first_input(), note.inst().decoration(), attribute)
        };
        let kinds: HashSet<_> = taken.iter().map(kind).collect();
        let name = graph.entry_name(entry);
        graph.edit(body, |draft| {
            draft.notes.retain(|note| !kinds.contains(&kind(note)));
            draft.notes.extend(taken);
            draft.set_name(&name);
        });
        graph.forward(wrapper, body);
        users.remove(&body);
    }
}

/// An entry point that does nothing, for consumers that take no module without one.
pub(super) fn stub(graph: &mut Graph, job: Job<'_>) -> NodeId {
    let unit = UnitId(0);
    let void = graph.intern_type(unit, Instruction::new(Op::TypeVoid).id(Id::OWN));
    let signature =
        graph.intern_type(unit, Instruction::new(Op::TypeFunction).id(Id::OWN).id(void));
    let (mut draft, _) = graph.start_function(signature);
    let label = Instruction::new(Op::Label).id(draft.fresh_id());
    draft.code.extend([label, Instruction::new(Op::Return), Instruction::new(Op::FunctionEnd)]);
    let function = graph.add(AtomKind::Function, unit, &draft);
    let model =
        if job.target.is_kernel() { ExecutionModel::Kernel } else { ExecutionModel::GLCompute };
    let mut entry = Draft::without_result(
        Instruction::new(Op::EntryPoint)
            .literal(model.0)
            .id(function)
            .string(quirks::own::STUB_ENTRY),
    );
    if !job.target.is_kernel() {
        entry
            .notes
            .push_mut(modes::plain(ExecutionMode::LocalSize).literals(&[1; 3]))
            .set(Position::TARGET, function);
    }
    graph.add(AtomKind::EntryPoint, unit, &entry)
}
