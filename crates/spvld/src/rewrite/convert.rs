//! Writes the instructions that turn a value into one of another type of the same shape.

use foldhash::HashMap;
use spvld_grammar::{Id, MAX_INSTRUCTION_WORDS, Op, Version};

use crate::{
    Diagnostic, Problem,
    diagnostic::{Budget, Fatal},
    graph::{DEEPEST_TYPE, Draft, Graph, Instruction, NodeId, Type},
    job::Job,
};

pub(crate) struct Converter {
    has_logical_copy: bool,
    logically_matches: HashMap<(NodeId, NodeId), bool>,
    /// Taking nested arrays apart is exponential in the size of their types.
    budget: Budget,
}

impl Converter {
    pub fn new(job: Job<'_>) -> Self {
        Self {
            has_logical_copy: job.target.version >= Version::V1_4 && !job.target.is_kernel(),
            logically_matches: HashMap::default(),
            budget: Budget::new((1 << 19) + job.units.totals().words, "converting between layouts"),
        }
    }

    /// Appends to `body`, and gives the value of type `to`.
    pub fn convert(
        &mut self,
        graph: &Graph,
        body: &mut Draft,
        value: Id,
        from: NodeId,
        to: NodeId,
    ) -> Fatal<Id> {
        self.convert_at(graph, body, value, (from, to), 0)
    }

    fn convert_at(
        &mut self,
        graph: &Graph,
        body: &mut Draft,
        value: Id,
        (from, to): (NodeId, NodeId),
        depth: usize,
    ) -> Fatal<Id> {
        if from == to {
            return Ok(value);
        }
        self.budget.spend(1)?;
        if !matches!(graph.op(to), Op::TypeStruct | Op::TypeArray) {
            let is_castable =
                graph.pointer_class(to).is_some() || graph.op(graph.scalar_type(to)) == Op::TypeInt;
            // Only a kernel's built-ins differ in width, and those are unsigned.
            let widths = [from, to].map(|ty| graph.width(graph.scalar_type(ty)));
            let op = if widths[0] == widths[1] { Op::Bitcast } else { Op::UConvert };
            return is_castable
                .then(|| body.compute(op, to, [value]))
                .ok_or_else(|| impossible(graph, from, to));
        }
        if self.has_logical_copy && self.matches_logically(graph, from, to, depth) {
            return Ok(body.compute(Op::CopyLogical, to, [value]));
        }
        if depth == DEEPEST_TYPE {
            let message = format!("a type to convert nests past spvld's limit of {DEEPEST_TYPE}");
            return Err(Diagnostic::error(Problem::Limit, message));
        }
        let unwraps = graph.op(from) == Op::TypeStruct && graph.op(to) == Op::TypeArray;
        let wraps = graph.op(from) == Op::TypeArray && graph.op(to) == Op::TypeStruct;
        let sources = if wraps { Some(vec![from]) } else { parts(graph, from) };
        let targets = if unwraps { Some(vec![to]) } else { parts(graph, to) };
        let both = sources.zip(targets).filter(|(a, b)| a.len() == b.len());
        let (sources, targets) = both.ok_or_else(|| impossible(graph, from, to))?;
        self.budget.spend(sources.len())?;
        let mut converted = Vec::new();
        for (index, types) in (0..).zip(sources.into_iter().zip(targets)) {
            let part = if wraps { value } else { extract(body, value, index, types.0) };
            converted.push(self.convert_at(graph, body, part, types, depth + 1)?);
        }
        Ok(if unwraps { converted[0] } else { body.compute(Op::CompositeConstruct, to, converted) })
    }

    /// The condition of `OpCopyLogical`.
    fn matches_logically(&mut self, graph: &Graph, from: NodeId, to: NodeId, depth: usize) -> bool {
        if from == to || depth > DEEPEST_TYPE {
            return from == to;
        }
        if let Some(&known) = self.logically_matches.get(&(from, to)) {
            return known;
        }
        // The "members" of an array are its element and its length, which must be one constant.
        let (a, b) = (graph.members(from), graph.members(to));
        let matches = graph.op(from) == graph.op(to)
            && matches!(graph.op(to), Op::TypeStruct | Op::TypeArray)
            && a.len() == b.len()
            && a.into_iter().zip(b).all(|(a, b)| self.matches_logically(graph, a, b, depth + 1));
        self.logically_matches.insert((from, to), matches);
        matches
    }
}

fn extract(body: &mut Draft, composite: Id, index: u32, ty: NodeId) -> Id {
    let part = body.fresh_id();
    let extract = Instruction::new(Op::CompositeExtract).id(ty).id(part);
    body.code.push(extract.id(composite).literal(index));
    part
}

/// The type of each member or element, if one instruction can list them.
fn parts(graph: &Graph, ty: NodeId) -> Option<Vec<NodeId>> {
    let fits = |count: usize| count + 3 <= MAX_INSTRUCTION_WORDS;
    match graph.ty(ty) {
        Type::Struct => Some(graph.members(ty)).filter(|members| fits(members.len())),
        Type::Array { element, .. } => {
            let length = u32::try_from(graph.array_length(ty)?).ok()? as usize;
            fits(length).then(|| vec![element; length])
        }
        _ => None,
    }
}

#[cold]
fn impossible(graph: &Graph, from: NodeId, to: NodeId) -> Diagnostic {
    let (from, to) = (graph.type_text(from), graph.type_text(to));
    let message = format!("a value of type {from} cannot be converted to another module's {to}");
    Diagnostic::error(Problem::TypeMismatch, message)
        .with_help("declare the type alike in both, or compile for SPIR-V 1.4 or later")
}
