//! The sizes that a constant's value can break, where the validator has no rule that always applies, or
//! cannot tell which constant gave the size.

use foldhash::HashSet;
use spvld_grammar::{
    Id, Op,
    enums::{BuiltIn, ExecutionMode},
};

use crate::{
    Diagnostic, Problem,
    analysis::interface::block::{self, Member},
    diagnostic::Log,
    format::object::AtomKind,
    graph::{Graph, NodeId, NodeMap, Type, sign_extend},
    job::Job,
};

struct Checker<'a> {
    graph: &'a Graph,
    job: Job<'a>,
    /// The specialization constants that have just got a value, as their users name them.
    fixed: &'a HashSet<NodeId>,
    log: &'a mut Log,
}

pub(super) fn check(
    graph: &Graph,
    job: Job<'_>,
    is_live: &NodeMap<bool>,
    fixed: &HashSet<NodeId>,
    log: &mut Log,
) {
    let mut checker = Checker { graph, job, fixed, log };
    let live = || graph.ids().filter(|&node| is_live[node]);
    let mut arrays = HashSet::default();
    for node in live() {
        match graph.kind(node) {
            AtomKind::Type if graph.op(node) == Op::TypeArray => {
                checker.divisions(node);
                if let Some(length) = checker.fixed_among(graph.code_uses(node)) {
                    checker.positive(length, "an array's length");
                    arrays.insert(node);
                }
            }
            AtomKind::Type => {
                checker.divisions(node);
                checker.dimensions(node);
            }
            AtomKind::Constant
                if fixed.contains(&node)
                    && graph.built_in(node) == Some(BuiltIn::WorkgroupSize) =>
            {
                graph
                    .members(node)
                    .into_iter()
                    .for_each(|part| checker.positive_in(part, node, "a workgroup's size"))
            }
            AtomKind::EntryPoint => checker.local_size(node),
            _ => {}
        }
    }
    for node in live().take_while(|_| !arrays.is_empty()) {
        if graph.op(node) == Op::TypeStruct {
            checker.layout(node, &arrays);
        }
    }
}

impl Checker<'_> {
    fn fixed_among(&self, nodes: &[NodeId]) -> Option<NodeId> {
        nodes
            .iter()
            .flat_map(|&node| self.graph.forwarding_chain(node))
            .find(|node| self.fixed.contains(node))
    }

    fn report(&mut self, message: String, node: NodeId) {
        let error = Diagnostic::error(Problem::Specialization, message);
        self.log.report(error.in_file(&self.job.file(self.graph, node)));
    }

    fn positive(&mut self, constant: NodeId, what: &str) {
        self.positive_in(self.graph.canon(constant), constant, what);
    }

    fn positive_in(&mut self, value: NodeId, holder: NodeId, what: &str) {
        let (graph, Some(bits)) = (self.graph, self.graph.bits(value.into())) else { return };
        let value = match graph.ty(graph.type_of(value)) {
            Type::Int { width, is_signed: true } => sign_extend(bits, width),
            _ => bits.min(1).cast_signed(),
        };
        if value < 1 {
            let place = self.job.place(graph, holder);
            self.report(format!("specializing makes {what} {value}, through {place}"), holder);
        }
    }

    /// A division by zero may stand in code that never runs, but a type always needs its value.
    fn divisions(&mut self, ty: NodeId) {
        let (graph, mut pending, mut seen) = (self.graph, vec![ty], HashSet::default());
        while let Some(node) = pending.pop() {
            let parts = graph.code_uses(node).iter().map(|&used| graph.canon(used));
            pending.extend(
                parts.filter(|&own| graph.op(own) == Op::SpecConstantOp && seen.insert(own)),
            );
            if let (Op::SpecConstantOp, &[op, _, divisor]) =
                (graph.op(node), graph.first(node).inputs())
                && matches!(Op(op as u16), Op::UDiv | Op::SDiv | Op::UMod | Op::SRem | Op::SMod)
                && let Some(constant) = self.fixed_among(&[graph.named_by(Id(divisor))])
                && graph.bits(graph.canon(constant).into()) == Some(0)
            {
                let place = self.job.place(graph, constant);
                self.report(
                    format!("specializing makes the size of a type divide by 0, through {place}"),
                    constant,
                );
            }
        }
    }

    fn dimensions(&mut self, ty: NodeId) {
        let (graph, first) = (self.graph, self.graph.first(ty));
        let sizes = match (first.op(), first.inputs()) {
            (Op::TypeVectorIdEXT, &[_, count]) => [count; 2],
            (
                Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV,
                &[_, _, rows, columns, ..],
            ) => [rows, columns],
            _ => return,
        };
        let sizes = sizes.map(Id).into_iter().filter(|id| !id.is_local());
        let mut sizes: Vec<NodeId> = sizes.map(|id| graph.named_by(id)).collect();
        sizes.dedup();
        for size in sizes {
            if let Some(constant) = self.fixed_among(&[size]) {
                self.positive(constant, "the size of a vector or matrix");
            }
        }
    }

    fn local_size(&mut self, entry: NodeId) {
        let graph = self.graph;
        for mode in graph.modes(entry).filter(|own| own.mode == ExecutionMode::LocalSizeId) {
            for &operand in mode.operands {
                if let Some(constant) = self.fixed_among(&[graph.named_by(Id(operand))]) {
                    self.positive(constant, "a workgroup's size");
                }
            }
        }
    }

    /// A compiler lays a block out for the default length.
    fn layout(&mut self, ty: NodeId, arrays: &HashSet<NodeId>) {
        let graph = self.graph;
        let holds_array = |ty: NodeId| graph.any_part(ty, |part| arrays.contains(&part));
        let mut members: Vec<Member> = block::members(graph, ty).unwrap_or_default();
        members.retain(|member| member.offset().is_some());
        members.sort_by_key(Member::offset);
        for pair in members.windows(2).filter(|pair| holds_array(pair[0].ty)) {
            let end = pair[0]
                .size(graph)
                .zip(pair[0].offset())
                .map(|(size, start)| size.saturating_add(start.into()));
            if let Some(next) = pair[1].offset().filter(|&next| end > Some(next.into())) {
                let place = self.job.place(graph, ty);
                self.report(
                    format!(
                        "specializing makes an array in {place} overlap the member at offset {next}"
                    ),
                    ty,
                );
            }
        }
    }
}
