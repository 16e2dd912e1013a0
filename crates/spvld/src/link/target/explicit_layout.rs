//! From SPIR-V 1.5 on, Vulkan forbids offsets and strides in `Function` and `Private` memory.
//! A raised shader that has them there gets bare copies of those types.

use foldhash::HashMap;
use spvld_grammar::{
    Op, Version,
    enums::{Decoration, StorageClass},
};

use super::upgrade::raised_to;
use crate::{
    diagnostic::{Fatal, Log},
    graph::{DEEPEST_TYPE, Graph, NodeId, NodeMap, Operand},
    link::{Job, adapt::Retyper},
    object::Kind,
};

const LAYOUT: [Decoration; 6] = [
    Decoration::Offset,
    Decoration::ArrayStride,
    Decoration::MatrixStride,
    Decoration::RowMajor,
    Decoration::ColMajor,
    Decoration::Block,
];

pub(super) fn remove_where_forbidden(graph: &mut Graph, job: Job<'_>, log: &mut Log) -> Fatal<()> {
    if job.target.is_kernel() {
        return Ok(());
    }
    let (mut bare, mut changed) = (Bare::default(), Vec::new());
    for pointer in raised_to(graph, job, Version::V1_5, Kind::Type) {
        let is_local = matches!(
            graph.pointer_class(pointer),
            Some(StorageClass::Function | StorageClass::Private)
        );
        if let Some(pointee) = graph.pointee(pointer).filter(|_| is_local) {
            let twin = bare.twin(graph, pointee, 0);
            if twin != pointee {
                graph.edit(pointer, |draft| draft.edit_first(|first| first.set_id(3, twin)));
                changed.push(pointer);
            }
        }
    }
    if changed.is_empty() {
        return Ok(());
    }
    let mut is_changed = NodeMap::new(graph, false);
    changed.iter().for_each(|&pointer| is_changed[pointer] = true);
    let functions = raised_to(graph, job, Version::V1_5, Kind::Function);
    for node in raised_to(graph, job, Version::V1_5, Kind::Variable)
        .into_iter()
        .chain(functions.iter().copied())
    {
        let mut draft = graph.draft(node);
        for variable in
            draft.code.iter_mut().filter(|inst| inst.op == Op::Variable && inst.operands.len() > 3)
        {
            if is_changed[graph.named_by(variable.word(1))] {
                let initializer = graph.resolve(variable.word(4));
                variable.set_id(4, bare.twin(graph, initializer, 0));
            }
        }
        graph.replace(node, &draft);
    }
    Retyper::new(job).finish(graph, functions, log)
}

/// The copy without layout of each type or constant, which is itself if it has none.
#[derive(Default)]
struct Bare(HashMap<NodeId, NodeId>);

impl Bare {
    fn twin(&mut self, graph: &mut Graph, node: NodeId, depth: usize) -> NodeId {
        let is_aggregate = |ty| matches!(graph.op(ty), Op::TypeStruct | Op::TypeArray);
        let has_parts = is_aggregate(node)
            || graph.kind(node) == Kind::Constant && is_aggregate(graph.type_of(node));
        if !has_parts || depth > 2 * DEEPEST_TYPE {
            return node;
        }
        if let Some(&twin) = self.0.get(&node) {
            return twin;
        }
        let mut draft = graph.draft(node);
        let (code, notes) = (draft.code.clone(), draft.notes.len());
        for operand in draft.code.iter_mut().flat_map(|inst| &mut inst.operands) {
            if let Operand::Id(id) = operand
                && !id.is_local()
            {
                *id = self.twin(graph, graph.named_by(id.0), depth + 1).into();
            }
        }
        let mut is_layout =
            graph.notes(node).map(|note| note.decoration().is_some_and(|d| LAYOUT.contains(&d)));
        draft.notes.retain(|_| is_layout.next() == Some(false));
        drop(is_layout);
        let is_bare = draft.code == code && draft.notes.len() == notes;
        let twin =
            if is_bare { node } else { graph.add(graph.kind(node), graph.unit(node), &draft) };
        self.0.insert(node, twin);
        twin
    }
}
