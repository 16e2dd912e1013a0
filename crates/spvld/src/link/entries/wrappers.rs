//! Wrappers. An entry point can be neither called nor exported, so where it is, a new function
//! that only calls it becomes the entry point.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{
    Op,
    enums::{Decoration, ExecutionMode, ExecutionModel},
};

use super::modes;
use crate::{
    graph::{Draft, Graph, Instruction, NodeId, UnitId},
    link::{Job, layout, reach::Program},
    object::{Id, KEEP, Kind},
    quirks,
};

/// The function that `function` hands its parameters to, if it does nothing else. Without
/// optimisation, clang passes them through local variables.
pub(in crate::link) fn wrapped_body(graph: &Graph, function: NodeId) -> Option<NodeId> {
    // For each parameter, variable and loaded value, the position of the parameter that it holds.
    let mut holds: HashMap<u32, usize> = HashMap::default();
    let (mut parameters, mut variables, mut body) = (0, HashSet::default(), None);
    for inst in graph.instructions(function).skip(1) {
        match inst.op() {
            Op::FunctionParameter => {
                holds.insert(inst.word(2), parameters);
                parameters += 1;
            }
            Op::Variable => _ = variables.insert(inst.word(2)),
            Op::Store
                if variables.contains(&inst.word(1)) && !variables.contains(&inst.word(2)) =>
            {
                holds.insert(inst.word(1), *holds.get(&inst.word(2))?);
            }
            Op::Load if variables.contains(&inst.word(3)) => {
                _ = holds.insert(inst.word(2), *holds.get(&inst.word(3))?)
            }
            Op::FunctionCall if body.is_none() => {
                let held = |word| holds.get(word).copied().filter(|_| !variables.contains(word));
                inst.rest(4).iter().map(held).eq((0..parameters).map(Some)).then_some(())?;
                body = Some(graph.resolve(inst.word(3)));
            }
            Op::ExtInst if graph.is_debug_info(graph.resolve(inst.word(3))) => {}
            Op::Label | Op::Line | Op::NoLine | Op::Return | Op::FunctionEnd => {}
            _ => return None,
        }
    }
    body.filter(|&body| body != function && graph.type_of(body) == graph.type_of(function))
}

fn parameters(graph: &Graph, function: NodeId) -> Vec<Id> {
    let head = graph.instructions(function).take_while(|inst| inst.op() != Op::Label);
    head.filter(|inst| inst.op() == Op::FunctionParameter).map(|inst| Id(inst.word(2))).collect()
}

/// The names and decorations of a function and its parameters, for one with `to` as parameters.
fn signature_notes(graph: &Graph, from: NodeId, to: &[Id]) -> Vec<Instruction> {
    let pairs = parameters(graph, from).into_iter().zip(to.iter().copied());
    let targets: HashMap<Id, Id> = pairs.chain([(Id::OWN, Id::OWN)]).collect();
    let notes = graph.notes(from).filter(|note| note.op() == Op::Name || note.decorates_id());
    let notes = notes.filter(|note| note.decoration() != Some(Decoration::LinkageAttributes));
    let moved = notes.filter_map(|note| {
        let mut copy = graph.instruction(note);
        copy.set_id(1, *targets.get(&Id(note.word(1)))?);
        Some(copy)
    });
    moved.collect()
}

pub(super) fn wrap(graph: &mut Graph, program: &Program) {
    if program.entries.is_empty() {
        return;
    }
    let functions: HashSet<NodeId> =
        program.entries.iter().map(|&entry| graph.entry_function(entry)).collect();
    let has_linkage =
        program.exports.iter().chain(&program.undefined).map(|&node| graph.canon(node));
    let mut needs_wrapper: HashSet<NodeId> =
        has_linkage.filter(|node| functions.contains(node)).collect();
    // A wrapper is never wrapped again: its callers go to its body.
    let bodies = functions.iter().filter(|&node| !needs_wrapper.contains(node));
    let bodies = bodies.filter_map(|&node| Some((node, wrapped_body(graph, node)?)));
    let bodies: HashMap<NodeId, NodeId> =
        bodies.filter(|(_, body)| !functions.contains(body)).collect();
    let is_entry =
        |used: NodeId| graph.kind(used).is_linkable() && functions.contains(&graph.canon(used));
    for caller in graph.functions_using(is_entry) {
        let mut draft = graph.draft(caller);
        for call in draft.code.iter_mut().filter(|inst| inst.op == Op::FunctionCall) {
            let callee = graph.resolve(call.word(3));
            match bodies.get(&callee) {
                Some(&body) => call.set_id(3, body),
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
                graph.add(Kind::Function, graph.unit(body), &draft)
            });
            graph.edit(entry, |draft| draft.edit_first(|first| first.set_id(2, wrapper)));
        }
    }
}

/// Makes the body the entry point again, where nothing else needs it.
pub(super) fn fold(graph: &mut Graph, program: &Program) {
    let mut users: HashMap<NodeId, usize> = HashMap::default();
    let is_live = layout::mark_live(graph, &layout::roots(graph, program));
    let uses = graph
        .ids()
        .filter(|&node| is_live[node] && graph.kind(node) != Kind::DebugInfo)
        .flat_map(|node| graph.code_uses(node));
    uses.chain(&program.exports)
        .for_each(|&used| *users.entry(graph.canon(used)).or_default() += 1);
    for &entry in &program.entries {
        let wrapper = graph.entry_function(entry);
        let is_described = graph
            .notes(wrapper)
            .any(|note| note.op() == KEEP && !graph.is_debug_info(graph.resolve(note.word(1))));
        let is_free =
            |body: &NodeId| graph.kind(*body) == Kind::Function && users.get(body) == Some(&1);
        let Some(body) = wrapped_body(graph, wrapper).filter(|body| is_free(body) && !is_described)
        else {
            continue;
        };
        let taken = signature_notes(graph, wrapper, &parameters(graph, body));
        // Each replaces the body's own of that kind: an id can have a decoration only once.
        let kind = |note: &Instruction| {
            let attribute = note.is_decoration(Decoration::FuncParamAttr).then(|| note.word(3));
            (note.op, note.word(1), (note.op != Op::Name).then(|| note.word(2)), attribute)
        };
        let kinds: HashSet<_> = taken.iter().map(kind).collect();
        let name = graph.entry_name(entry);
        graph.edit(body, |draft| {
            draft.notes.retain(|note| note.operands.is_empty() || !kinds.contains(&kind(note)));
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
    let function = graph.add(Kind::Function, unit, &draft);
    let model =
        if job.target.is_kernel() { ExecutionModel::Kernel } else { ExecutionModel::GLCompute };
    let mut entry = Draft::without_result(
        Instruction::new(Op::EntryPoint).literal(model.0).id(function).string(quirks::STUB_ENTRY),
    );
    if !job.target.is_kernel() {
        entry
            .notes
            .push_mut(modes::plain(ExecutionMode::LocalSize).literals(&[1; 3]))
            .set_id(1, function);
    }
    graph.add(Kind::EntryPoint, unit, &entry)
}
