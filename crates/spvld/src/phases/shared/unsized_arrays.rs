//! Gives a length to the arrays that GLSL sizes implicitly, such as `gl_ClipDistance` and `gl_in`.
//!
//! glslang does that when it links, so its libraries have runtime arrays where no shader may. An
//! array over vertices or primitives gets the stage's count. Any other holds the highest index that
//! is used, and GLSL allows only constant ones.

use foldhash::HashMap;
use spvld_grammar::{
    Id, Op,
    enums::{ExecutionModel, StorageClass},
    view,
};

use crate::{
    analysis::{
        calls::{self, Walker},
        interface::arrayed,
        pointers::Derivation,
    },
    diagnostic::{Fatal, Log},
    format::object::AtomKind,
    graph::{Graph, Instruction, NodeId, Type},
    job::Job,
    quirks,
    rewrite::retype::Retyper,
};

/// The highest constant index into a variable's own array, and into each member of its block.
#[derive(Default)]
struct Highest {
    outer: u32,
    members: HashMap<u32, u32>,
}

pub(super) fn give_lengths(
    graph: &mut Graph,
    entries: &[NodeId],
    job: Job<'_>,
    log: &mut Log,
) -> Fatal<()> {
    let variables: Vec<NodeId> =
        graph.of_kind(AtomKind::Variable).filter(|&node| is_unsized(graph, node)).collect();
    if variables.is_empty() || entries.is_empty() {
        return Ok(());
    }
    let mut highest = highest_indices(graph, &variables);
    let mut walker = Walker::new(graph, &calls::call_order(graph), |_| false);
    for &entry in entries {
        walker.walk(graph, graph.entry_function(entry))?;
        for variable in walker.reached() {
            if let Some(highest) = highest.get_mut(&variable) {
                let count = length_in_stage(graph, entry, variable).unwrap_or(0);
                highest.outer = highest.outer.max(count.saturating_sub(1));
            }
        }
    }
    let mut retyper = Retyper::new(job);
    for variable in variables {
        let data = sized(graph, graph.data_type(variable), &highest[&variable]);
        let pointer = graph.pointer_to(graph.unit(variable), graph.storage_class(variable), data);
        retyper.change(graph, variable, pointer, Vec::new());
    }
    retyper.finish(graph, Vec::new(), log)
}

fn is_unsized(graph: &Graph, variable: NodeId) -> bool {
    let lacks_length = |ty| graph.op(ty) == Op::TypeRuntimeArray;
    let data = graph.pointee(graph.type_of(variable)).unwrap_or_default();
    match graph.storage_class(variable) {
        StorageClass::Private | StorageClass::Workgroup => lacks_length(data),
        StorageClass::Input | StorageClass::Output => {
            let parts = graph.code_uses(graph.element_type(data));
            lacks_length(data) || parts.iter().any(|&part| lacks_length(part))
        }
        _ => false,
    }
}

fn highest_indices(graph: &Graph, variables: &[NodeId]) -> HashMap<NodeId, Highest> {
    let mut all: HashMap<_, _> = variables.iter().map(|&node| (node, Highest::default())).collect();
    let users = graph.functions_using(|used| all.contains_key(&graph.canon(used)));
    let code = users.into_iter().flat_map(|function| graph.instructions(function));
    for chain in code.filter_map(Derivation::of).filter(|step| !step.has_element) {
        let variable = graph.resolve(chain.base);
        let Some(highest) = all.get_mut(&variable) else { continue };
        let mut indices =
            chain.indices.iter().map(|id| graph.integer_operand(id).unwrap_or(0) as u32);
        if graph.array_element(graph.data_type(variable)).is_some() {
            highest.outer = highest.outer.max(indices.next().unwrap_or(0));
        }
        if let (Some(member), Some(index)) = (indices.next(), indices.next()) {
            let of_member = highest.members.entry(member).or_default();
            *of_member = index.max(*of_member);
        }
    }
    all
}

fn length_in_stage(graph: &Graph, entry: NodeId, variable: NodeId) -> Option<u32> {
    let model = graph.entry_model(entry);
    let fixed = if model == ExecutionModel::Fragment { 3 } else { quirks::glslang::PATCH_VERTICES };
    let is_input = graph.storage_class(variable) == StorageClass::Input;
    arrayed::length_by_modes(graph, entry, variable)
        .or_else(|| (is_input && arrayed::is_arrayed(graph, model, variable)).then_some(fixed))
}

/// The variable's type, with lengths for its own array and for those in its block.
fn sized(graph: &mut Graph, data: NodeId, highest: &Highest) -> NodeId {
    let Some(element) = graph.array_element(data) else { return sized_block(graph, data, highest) };
    let element = sized_block(graph, element, highest);
    sized_array(graph, data, element, highest.outer)
}

fn sized_block(graph: &mut Graph, block: NodeId, highest: &Highest) -> NodeId {
    if graph.op(block) != Op::TypeStruct {
        return block;
    }
    let mut draft = graph.draft(block);
    for (number, member) in (0..).zip(graph.members(block)) {
        if let Type::Array { element, length: None } = graph.ty(member) {
            let last = highest.members.get(&number).copied().unwrap_or(0);
            let array = sized_array(graph, member, element, last);
            draft.edit_first(|first| {
                first.set(view::TypeStruct::members.nth(number as usize), array)
            });
        }
    }
    graph.intern(AtomKind::Type, graph.unit(block), &draft)
}

/// `array` with another element, and room for index `last` unless it has a length.
fn sized_array(graph: &mut Graph, array: NodeId, element: NodeId, last: u32) -> NodeId {
    let unit = graph.unit(array);
    let length = if let Type::Array { length: Some(length), .. } = graph.ty(array) {
        length
    } else {
        let uint = graph.unsigned(unit, 32);
        graph.constant(unit, uint, last.saturating_add(1))
    };
    let mut draft = graph.draft(array);
    draft.code = vec![Instruction::new(Op::TypeArray).id(Id::OWN).id(element).id(length)];
    graph.intern(AtomKind::Type, unit, &draft)
}
