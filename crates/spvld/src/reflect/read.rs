//! Reads a reflection from a graph.

use foldhash::HashMap;
use spvld_grammar::{
    Id, Op,
    enums::{AddressingModel, BuiltIn, Decoration, ExecutionMode, ExecutionModel, StorageClass},
};

use super::{
    Access, Binding, Count, EntryPoint, Reflection, Variable, Varying, arguments::Arguments,
};
use crate::{
    analysis::{
        calls::{self, Walker},
        interface::{
            reader::Reader,
            resources::Resource,
            usage::{Touch, Usage},
            varyings,
        },
        stages::Stages,
    },
    diagnostic::Fatal,
    format::object::AtomKind,
    graph::{Graph, NodeId},
    job::units::Units,
    link::describe_constant,
};

/// What one piece of a varying costs of the walker's budget, since it is kept.
const STEPS_FOR_A_PIECE: usize = 128;

/// A module.
pub(crate) struct Subject<'a> {
    pub graph: &'a Graph,
    /// They have the names that the graph was stripped of.
    pub named_units: Option<&'a Units>,
    /// Its constants, variables and functions.
    pub nodes: &'a [NodeId],
    pub entries: &'a [NodeId],
    pub is_kernel: bool,
    pub addressing: AddressingModel,
}

/// All but the version, the capabilities and the extensions.
pub(crate) fn read(subject: &Subject<'_>) -> Fatal<Reflection> {
    let &Subject { graph, nodes, entries, .. } = subject;
    let of_kind = |kind| nodes.iter().copied().filter(move |&node| graph.kind(node) == kind);
    let of_shader = |kind| of_kind(kind).take_while(|_| !subject.is_kernel);
    let (mut reader, mut reflection) =
        (Reader::new(graph, subject.named_units), Reflection::empty());
    let mut resources: HashMap<NodeId, (Resource, Variable)> = HashMap::default();
    for node in of_shader(AtomKind::Variable) {
        let resource = Resource::of(&mut reader, node);
        resources.extend(resource.map(|own| (node, (own.clone(), unused(graph, own)))));
    }
    let usage = Usage::new(graph, of_shader(AtomKind::Function));
    let order = calls::call_order_from(graph, of_shader(AtomKind::Function));
    let mut walker = Walker::new(graph, &order, |_| false);
    let size_constant = of_kind(AtomKind::Constant)
        .find(|&node| graph.built_in(node) == Some(BuiltIn::WorkgroupSize));
    let mut kernel_arguments = Arguments::new(subject.addressing);
    for (position, &entry) in entries.iter().enumerate() {
        let model = graph.entry_model(entry);
        // A kernel has arguments instead.
        let function = if subject.is_kernel { NodeId::NONE } else { graph.entry_function(entry) };
        walker.walk(graph, function)?;
        let mut touches = HashMap::<NodeId, Vec<Touch>>::default();
        for touch in walker.reached().flat_map(|function| usage.touches_in(function)) {
            touches.entry(touch.variable).or_default().push(*touch);
        }
        // A kept binding needs a place in the stage's layout, though no code is left for it.
        for node in graph.kept(entry).filter(|own| resources.contains_key(own)) {
            touches.entry(node).or_default();
        }
        for (node, touches) in &touches {
            walker.spend(4 * touches.len())?;
            if let Some((resource, variable)) = resources.get_mut(node) {
                variable.access = variable.access.or(resource.use_by(touches).access);
                variable.add_users(&[model], &[position]);
            }
        }
        let varyings = varyings::Varying::among(&mut reader, entry, &mut touches);
        for own in &varyings {
            walker.spend(own.pieces.len() * (STEPS_FOR_A_PIECE + own.touches.len()))?;
        }
        let mut arguments = Vec::new();
        if model == ExecutionModel::Kernel {
            let function = graph.entry_function(entry);
            walker.spend(
                graph.notes_range(function).len() + 4 * graph.parameters(function).count(),
            )?;
            arguments = kernel_arguments.of(&mut reader, function);
        }
        reflection.entry_points.push(EntryPoint {
            name: graph.entry_name(entry),
            model,
            workgroup_size: workgroup_size(&mut reader, entry, size_constant),
            inputs: located(&reader, varyings.iter().filter(|own| own.is_input())),
            outputs: located(&reader, varyings.iter().filter(|own| !own.is_input())),
            arguments,
        });
    }
    let mut of_library = if entries.is_empty() { usage.by_variable() } else { HashMap::default() };
    for (resource, mut variable) in nodes.iter().filter_map(|node| resources.remove(node)) {
        if let Some(touches) = of_library.remove(&resource.declared.node) {
            variable.access = resource.use_by(&touches).access;
        }
        add(&mut reflection, &resource, variable);
    }
    let open = of_kind(AtomKind::Constant).filter_map(|node| Some((node, graph.spec_id(node)?)));
    reflection.constants = open
        .filter_map(|(node, id)| describe_constant(graph, node, id, reader.name(node)))
        .collect();
    Ok(reflection.tidied())
}

fn unused(graph: &Graph, resource: Resource) -> Variable {
    let node = resource.declared.node;
    Variable {
        name: resource.label().map(str::to_owned),
        ty: resource.ty,
        access: Access::NONE,
        declared_access: resource.allowed,
        input_attachment_index: graph.decoration_value(node, Decoration::InputAttachmentIndex),
        stages: Vec::new(),
        entry_points: Vec::new(),
    }
}

fn add(reflection: &mut Reflection, resource: &Resource, variable: Variable) {
    match (resource.descriptor, resource.declared.class) {
        (Some(descriptor_type), _) => reflection.bindings.push(Binding {
            set: resource.declared.set.unwrap_or(0),
            binding: resource.declared.binding,
            descriptor_type,
            count: resource.count(),
            access: variable.access,
            stages: variable.stages.clone(),
            variables: vec![variable],
        }),
        (None, StorageClass::PushConstant) => reflection.push_constants.push(variable),
        (None, _) => reflection.shader_records.push(variable),
    }
}

fn located<'a>(
    reader: &Reader<'_>,
    varyings: impl Iterator<Item = &'a varyings::Varying>,
) -> Vec<Varying> {
    let mut all = Vec::new();
    for varying in varyings {
        for piece in &varying.pieces {
            let Some((location, component)) = piece.place() else { continue };
            let uses_it =
                |touch: &Touch| touch.access != Access::NONE && varying.meets(touch, piece);
            all.push(Varying {
                name: piece.name.clone(),
                semantic: reader.semantic(varying.node()),
                location,
                locations: piece.locations,
                component,
                index: varying.declared.index,
                ty: piece.ty.clone(),
                is_used: varying.touches.iter().any(uses_it),
            });
        }
    }
    all.sort_by_key(|own| (own.location, own.component, own.index));
    all
}

/// A `WorkgroupSize` constant overrides the modes.
fn workgroup_size(
    reader: &mut Reader<'_>,
    entry: NodeId,
    constant: Option<NodeId>,
) -> Option<[Count; 3]> {
    let (graph, model) = (reader.graph, reader.graph.entry_model(entry));
    if model != ExecutionModel::Kernel && !Stages::WORKGROUPS.contains(model) {
        return None;
    }
    let is_size = |mode| matches!(mode, ExecutionMode::LocalSize | ExecutionMode::LocalSizeId);
    let sides: Vec<Count> = match constant.and_then(|node| graph.constituents(node)) {
        Some(parts) => parts.into_iter().take(3).map(|part| reader.count(part)).collect(),
        None => {
            let mode = graph.modes(entry).find(|own| is_size(own.mode))?;
            let side = |&word: &u32| match mode.inst.op() {
                Op::ExecutionModeId => reader.count(graph.resolve(Id(word))),
                _ => Count::fixed(word.into()),
            };
            mode.operands.iter().take(3).map(side).collect()
        }
    };
    sides.try_into().ok()
}
