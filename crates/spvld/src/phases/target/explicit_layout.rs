//! From SPIR-V 1.5 on, Vulkan forbids offsets and strides in `Function` and `Private` memory.
//! A raised shader that has them there gets bare copies of those types.

use foldhash::HashMap;
use spvld_grammar::{
    Op, Version, View,
    enums::{Decoration, StorageClass},
    view,
};

use super::upgrade::raised_to;
use crate::{
    diagnostic::{Fatal, Log},
    format::object::AtomKind,
    graph::{DEEPEST_TYPE, Graph, NodeId, NodeMap},
    job::Job,
    rewrite::retype::Retyper,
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
    for pointer in raised_to(graph, job, Version::V1_5, AtomKind::Type) {
        let is_local = matches!(
            graph.pointer_class(pointer),
            Some(StorageClass::Function | StorageClass::Private)
        );
        if let Some(pointee) = graph.pointee(pointer).filter(|_| is_local) {
            let copy = bare.copy_of(graph, pointee, 0);
            if copy != pointee {
                graph.edit(pointer, |draft| {
                    draft.edit_first(|first| first.set(view::TypePointer::pointee, copy))
                });
                changed.push(pointer);
            }
        }
    }
    if changed.is_empty() {
        return Ok(());
    }
    let mut is_changed = NodeMap::new(graph, false);
    changed.iter().for_each(|&pointer| is_changed[pointer] = true);
    let functions = raised_to(graph, job, Version::V1_5, AtomKind::Function);
    for node in raised_to(graph, job, Version::V1_5, AtomKind::Variable)
        .into_iter()
        .chain(functions.iter().copied())
    {
        let mut draft = graph.draft(node);
        for inst in &mut draft.code {
            if let View::Variable(view::Variable { result_type, initializer: Some(value), .. }) =
                inst.view()
                && is_changed[graph.named_by(result_type)]
            {
                inst.set(view::Variable::initializer, bare.copy_of(graph, graph.resolve(value), 0));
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
    fn copy_of(&mut self, graph: &mut Graph, node: NodeId, depth: usize) -> NodeId {
        let is_aggregate = |ty| matches!(graph.op(ty), Op::TypeStruct | Op::TypeArray);
        let has_parts = is_aggregate(node)
            || graph.kind(node) == AtomKind::Constant && is_aggregate(graph.type_of(node));
        if !has_parts || depth > 2 * DEEPEST_TYPE {
            return node;
        }
        if let Some(&copy) = self.0.get(&node) {
            return copy;
        }
        let mut draft = graph.draft(node);
        let (code, notes) = (draft.code.clone(), draft.notes.len());
        for inst in &mut draft.code {
            inst.map_globals(|id| self.copy_of(graph, graph.named_by(id), depth + 1).into());
        }
        let mut is_layout =
            graph.notes(node).map(|note| note.decoration().is_some_and(|d| LAYOUT.contains(&d)));
        draft.notes.retain(|_| is_layout.next() == Some(false));
        drop(is_layout);
        let is_bare = draft.code == code && draft.notes.len() == notes;
        let copy =
            if is_bare { node } else { graph.add(graph.kind(node), graph.unit(node), &draft) };
        self.0.insert(node, copy);
        copy
    }
}
