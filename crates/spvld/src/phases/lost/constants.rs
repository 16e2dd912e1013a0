//! DXC optimises a library after it has dropped the values of its file-scope statics. A `static const`
//! has then become `OpUndef`, or a local variable that nothing stores.
//!
//! An undefined value is harmless as the start of a vector that is filled in, or on a path that is not
//! taken. So this follows the parts that are surely undefined, until code computes from one.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{Id, Inst, Op, View, enums::SourceLanguage};

use super::is_library;
use crate::{
    Diagnostic, Warning,
    analysis::{
        calls, marked,
        pointers::{self, Access, Origins},
    },
    diagnostic::Log,
    format::object::AtomKind,
    graph::{Graph, LocalTypes, NodeId},
    job::{Job, program::Program},
};

/// A bit for each undefined component or member of a value.
type Parts = u64;
const ALL: Parts = Parts::MAX;

pub(super) fn check(graph: &Graph, program: &Program, job: Job<'_>, log: &mut Log) {
    let is_hlsl = |&&own: &&NodeId| {
        is_library(job, graph.unit(own))
            && marked::source_language(graph, own) == Some(SourceLanguage::HLSL)
    };
    let units: HashSet<_> =
        program.preambles.iter().filter(is_hlsl).map(|&own| graph.unit(own)).collect();
    if units.is_empty() {
        return;
    }
    let order =
        calls::call_order_from(graph, program.entries.iter().map(|&own| graph.entry_function(own)));
    for function in graph.in_input_order(order.nodes().iter().copied()) {
        if graph.kind(function) == AtomKind::Function
            && units.contains(&graph.unit(function))
            && let Some(at) = Follower::new(graph, function).first_use()
        {
            let line = graph.source_line_where(function, |inst| inst.at == at);
            let place = job.units.place_at(graph, function, line);
            let error = Diagnostic::refuse(
                Warning::NeverWritten,
                format!("{place} computes from an undefined value"),
            );
            let help = "DXC drops the value of a file-scope `static` in a library: declare it inside the function";
            log.report(error.in_file(&job.file(graph, function)).with_help(help));
        }
    }
}

struct Follower<'a> {
    graph: &'a Graph,
    function: NodeId,
    types: LocalTypes,
    origins: Origins,
    /// The function's own variables, and whether anything may give each a value.
    is_set: HashMap<Id, bool>,
    undefined: HashMap<Id, Parts>,
}

impl<'a> Follower<'a> {
    fn new(graph: &'a Graph, function: NodeId) -> Self {
        let variable = |inst: Inst<'_>| match inst.view() {
            View::Variable(own) => Some((own.result, own.initializer.is_some())),
            _ => None,
        };
        let mut is_set: HashMap<Id, bool> =
            graph.instructions(function).filter_map(variable).collect();
        pointers::visit_accesses(graph, function, |origin, access, inst| {
            let is_undefined = |id: Id| !id.is_local() && graph.definition(id).op() == Op::Undef;
            let stores_nothing =
                matches!(inst.view(), View::Store(store) if is_undefined(store.value));
            is_set
                .entry(origin)
                .and_modify(|own| *own |= access != Access::Read && !stores_nothing);
        });
        let (types, origins) = (LocalTypes::new(graph, function), Origins::new(graph, function));
        Self { graph, function, types, origins, is_set, undefined: HashMap::default() }
    }

    fn parts(&self, id: Id) -> Parts {
        match id.is_local() {
            true => self.undefined.get(&id).copied().unwrap_or(0),
            false if self.graph.definition(id).op() == Op::Undef => ALL,
            false => 0,
        }
    }

    fn count(&self, id: Id) -> u32 {
        self.graph.part_count(self.types.of(self.graph, id)).unwrap_or(1)
    }

    /// Where the first instruction lies that computes from an undefined part.
    fn first_use(mut self) -> Option<usize> {
        let graph = self.graph;
        for inst in
            graph.instructions(self.function).filter(|&own| !graph.is_debug_instruction(own))
        {
            let inputs = (inst.end() - inst.inputs().len()..).zip(inst.inputs());
            let inputs: Vec<Id> =
                inputs.filter(|&(at, _)| graph.code.is_id(at)).map(|(_, &word)| Id(word)).collect();
            let Some(parts) = self.result_parts(inst, &inputs) else { return Some(inst.at) };
            if let Some(result) = inst.result().filter(|_| parts != 0) {
                let whole = ALL >> Parts::BITS.saturating_sub(self.count(result).max(1));
                self.undefined
                    .insert(result, if parts & whole == whole { ALL } else { parts & whole });
            }
        }
        None
    }

    /// `None` if `inst` computes from an undefined part.
    fn result_parts(&self, inst: Inst<'_>, inputs: &[Id]) -> Option<Parts> {
        let bit = |index: u32| 1_u64.checked_shl(index).unwrap_or(0);
        let has =
            |id: u32, index: u32| self.parts(Id(id)) == ALL || self.parts(Id(id)) & bit(index) != 0;
        let is_own = |pointer: u32| self.is_set.get(&self.origins.of(Id(pointer))).copied();
        let any = inputs.iter().fold(0, |all, &id| all | self.parts(id));
        Some(match (inst.op(), inst.inputs()) {
            (Op::Undef, _) => ALL,
            (Op::Load, &[pointer, ..]) if is_own(pointer) == Some(false) => ALL,
            _ if any == 0 => 0,
            (Op::Store, &[pointer, ..]) if is_own(pointer).is_some() => 0,
            (Op::Phi, _) => inputs.iter().step_by(2).fold(ALL, |all, &id| all & self.parts(id)),
            (Op::Select, &[condition, a, b]) if self.parts(Id(condition)) == 0 => {
                self.parts(Id(a)) & self.parts(Id(b))
            }
            (Op::CompositeExtract, &[whole, index, ..]) => {
                if has(whole, index) {
                    ALL
                } else {
                    0
                }
            }
            (Op::CompositeInsert, &[part, whole, index, ..]) => {
                self.parts(Id(whole)) & !bit(index)
                    | if self.parts(Id(part)) == ALL { bit(index) } else { 0 }
            }
            (Op::VectorShuffle, &[a, b, ref picks @ ..]) => {
                let count = self.count(Id(a));
                let is_lost = |pick: u32| {
                    pick != u32::MAX
                        && if pick < count { has(a, pick) } else { has(b, pick - count) }
                };
                (0..)
                    .zip(picks)
                    .filter(|&(_, &pick)| is_lost(pick))
                    .fold(0, |all, (at, _)| all | bit(at))
            }
            (Op::CompositeConstruct, parts) => {
                let is_vector =
                    self.graph.op(self.graph.resolve(inst.result_type()?)) == Op::TypeVector;
                let lanes = |&id: &u32| {
                    (0..if is_vector { self.count(Id(id)) } else { 1 }).map(move |at| (id, at))
                };
                let is_lost = |id: u32, at: u32| {
                    if is_vector { has(id, at) } else { self.parts(Id(id)) == ALL }
                };
                (0..)
                    .zip(parts.iter().flat_map(lanes))
                    .filter(|&(_, (id, at))| is_lost(id, at))
                    .fold(0, |all, (at, _)| all | bit(at))
            }
            (Op::ReturnValue | Op::Store | Op::FunctionCall, _) => return None,
            // DXC also leaves undefined the components whose results nothing uses.
            _ if any != ALL => {
                any * Parts::from(inst.result().is_some_and(|own| self.count(own) > 1))
            }
            _ => return None,
        })
    }
}
