//! Makes a variable for each part of a global struct of resources, which Vulkan does not have.
//!
//! The parts take the struct's binding and those after it, in order, as DXC numbers them.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{
    Op,
    enums::{Decoration, StorageClass},
    view,
};

use crate::{
    Diagnostic, Problem,
    analysis::{legality, liveness, marked},
    diagnostic::Fatal,
    format::object::AtomKind,
    graph::{DEEPEST_TYPE, Graph, Instruction, NodeId, Type, UnitId},
    job::{Job, program::Program},
};

/// How many variables one link may make.
const MOST_PARTS: usize = 1 << 16;

/// For each variable that is split, the variables for its parts. These may be split too.
pub(super) type Parts = HashMap<NodeId, Vec<NodeId>>;

struct Splitter<'a> {
    graph: &'a mut Graph,
    parts: Parts,
    made: usize,
}

pub(super) fn split(graph: &mut Graph, program: &Program, job: Job<'_>) -> Fatal<Parts> {
    let is_array = |node: NodeId| {
        graph.has_decoration(node, Decoration::Binding)
            && graph.array_length(graph.data_type(node)).is_some()
    };
    let structs = graph
        .of_kind(AtomKind::Variable)
        .filter(|&own| legality::is_struct_of_resources(graph, own));
    // In a module with such a struct, DXC gives each element of every array a binding too.
    let units: HashSet<UnitId> = structs.map(|own| graph.unit(own)).collect();
    let is_split = |&node: &NodeId| {
        (job.options.flatten_resource_arrays || units.contains(&graph.unit(node))) && is_array(node)
            || legality::is_struct_of_resources(graph, node)
    };
    let mut variables = graph.in_input_order(graph.of_kind(AtomKind::Variable).filter(is_split));
    if !variables.is_empty() {
        let is_live = liveness::mark_live(graph, &liveness::roots(graph, program));
        variables.retain(|&own| is_live[own]);
    }
    let mut splitter = Splitter { graph, parts: Parts::default(), made: 0 };
    for variable in variables {
        let first = splitter.graph.decoration_value(variable, Decoration::Binding).unwrap_or(0);
        if splitter.split(variable, first, DEEPEST_TYPE).is_none() {
            let message = format!(
                "{} has more resources than spvld's limit of {MOST_PARTS}",
                job.place(splitter.graph, variable)
            );
            return Err(Diagnostic::error(Problem::Limit, message));
        }
    }
    Ok(splitter.parts)
}

/// The variables that stand for `variable` in the end.
pub(super) fn leaves(parts: &Parts, variable: NodeId) -> Vec<NodeId> {
    parts
        .get(&variable)
        .map_or(vec![variable], |own| own.iter().flat_map(|&part| leaves(parts, part)).collect())
}

impl Splitter<'_> {
    /// Gives the first binding after those of `variable`, which start at `binding`.
    fn split(&mut self, variable: NodeId, mut binding: u32, depth: usize) -> Option<u32> {
        let (ty, class) = (self.graph.data_type(variable), self.graph.storage_class(variable));
        let member_names = match self.graph.ty(ty) {
            Type::Struct if class == StorageClass::UniformConstant => {
                Some(marked::member_names(self.graph, ty))
            }
            Type::Array { .. } if self.graph.part_count(ty).is_some() => None,
            _ => return binding.checked_add(1),
        };
        let (name, mut parts) = (self.graph.name(variable), Vec::new());
        for index in 0..self.graph.part_count(ty)? as usize {
            self.made = Some(self.made + 1).filter(|&made| made <= MOST_PARTS)?;
            let pointer = self.graph.pointer_to(
                self.graph.unit(variable),
                class,
                self.graph.part(ty, index)?,
            );
            let mut draft = self.graph.draft(variable);
            draft.edit_first(|first| first.set(view::Variable::result_type, pointer));
            draft.notes.retain(|note| {
                note.inst().decoration().is_some_and(|own| own != Decoration::Binding)
                    || note.op() == Op::Line
            });
            draft.notes.push(Instruction::decorate(Decoration::Binding).literal(binding));
            if let Some(name) = &name {
                draft.set_name(&match &member_names {
                    Some(members) => format!("{name}.{}", members[index]),
                    None => format!("{name}[{index}]"),
                });
            }
            let part = self.graph.add(AtomKind::Variable, self.graph.unit(variable), &draft);
            binding = self.split(part, binding, depth.checked_sub(1)?)?;
            parts.push(part);
        }
        self.parts.insert(variable, parts);
        Some(binding)
    }
}
