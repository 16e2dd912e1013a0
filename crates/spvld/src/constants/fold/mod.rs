//! Computes an instruction whose operands are constants. Both `OpSpecConstantOp` and the optimiser
//! ask here. What a driver is free to compute otherwise, or what is undefined, is left to it.

mod floats;
mod functions;
mod integers;
mod vectors;

use spvld_grammar::{
    ExtSet, Id, MAX_INSTRUCTION_WORDS, Op,
    enums::{Capability, ExecutionMode},
    string, view,
};

use crate::{
    format::object::AtomKind,
    graph::{DEEPEST_TYPE, Graph, NodeId, Type},
    job::program::Program,
};

/// No vector of a shader or a kernel is longer, but for a vendor's.
pub(crate) const MOST_LANES: usize = 16;

/// What the program's modes and capabilities allow.
#[derive(Clone, Copy)]
pub(crate) struct Folder {
    /// Whether there can be constants of `i8`, `i16` and `f16`, and not only storage.
    has_narrow: [bool; 3],
    /// Otherwise only exact results are known.
    rounds_to_nearest: bool,
    /// Then even multiplying by 1 can change a value.
    pub may_flush: bool,
}

impl Folder {
    pub fn new(graph: &Graph, program: &Program) -> Self {
        let declares = |wanted| {
            program.preambles.iter().any(|&one| graph.capabilities(one).any(|own| own == wanted))
        };
        let has_mode = |wanted: &[ExecutionMode]| {
            let holders = program.entries.iter().copied().chain(graph.of_kind(AtomKind::Function));
            holders.flat_map(|node| graph.modes(node)).any(|own| wanted.contains(&own.mode))
        };
        let roundings = [
            ExecutionMode::RoundingModeRTZ,
            ExecutionMode::RoundingModeRTPINTEL,
            ExecutionMode::RoundingModeRTNINTEL,
        ];
        // An export runs under the modes of an entry point that is yet to come.
        let is_open = !program.exports.is_empty();
        Self {
            has_narrow: [Capability::Int8, Capability::Int16, Capability::Float16].map(declares),
            rounds_to_nearest: !is_open && !has_mode(&roundings),
            may_flush: is_open || has_mode(&[ExecutionMode::DenormFlushToZero]),
        }
    }

    /// Equal for two just if they fold alike.
    pub fn key(self) -> u32 {
        let all = self.has_narrow.into_iter().chain([self.rounds_to_nearest, self.may_flush]);
        all.fold(0, |bits, own| bits << 1 | u32::from(own))
    }

    /// The same, for code that must not have its floats rounded here.
    pub fn exact(self) -> Self {
        Self { rounds_to_nearest: false, ..self }
    }

    /// `operands` are as the instruction has them after its result, with canonical nodes for ids.
    pub fn fold(&self, graph: &mut Graph, op: Op, ty: NodeId, operands: &[u32]) -> Option<NodeId> {
        match (op, operands) {
            (Op::CompositeExtract, &[composite, ref path @ ..]) => path
                .iter()
                .try_fold(NodeId(composite), |node, &index| graph.constant_part(node, index)),
            (Op::CompositeInsert, &[part, composite, ref path @ ..]) => {
                insert(graph, NodeId(part), NodeId(composite), path)
            }
            (Op::VectorShuffle, &[first, second, ref picks @ ..]) => {
                let count = graph.part_count(graph.type_of(NodeId(first)))?;
                let pick = |&pick: &u32| match pick {
                    u32::MAX => Some(graph.undefined(graph.part(ty, 0)?).0),
                    _ if pick < count => Some(graph.constant_part(NodeId(first), pick)?.0),
                    _ => Some(graph.constant_part(NodeId(second), pick - count)?.0),
                };
                let parts: Vec<u32> = picks.iter().map(pick).collect::<Option<_>>()?;
                composite(graph, ty, &parts)
            }
            (Op::CompositeConstruct, _) if graph.op(ty) == Op::TypeVector => {
                let mut parts = Vec::new();
                for &operand in operands {
                    parts.extend(lanes(graph, NodeId(operand))?.into_iter().map(|lane| lane.0));
                }
                composite(graph, ty, &parts)
            }
            (Op::CompositeConstruct, _) => composite(graph, ty, operands),
            (Op::Select, &[condition, if_true, if_false]) => {
                match graph.uniform_bits(Id(condition)) {
                    Some(bits) => Some(NodeId(if bits != 0 { if_true } else { if_false })),
                    None => {
                        let [conditions, a, b] =
                            [condition, if_true, if_false].map(|node| lanes(graph, NodeId(node)));
                        let pick = |((condition, a), b): ((NodeId, NodeId), NodeId)| {
                            Some(if graph.bits(condition.into())? != 0 { a.0 } else { b.0 })
                        };
                        let parts: Vec<u32> = conditions?
                            .into_iter()
                            .zip(a?)
                            .zip(b?)
                            .map(pick)
                            .collect::<Option<_>>()?;
                        composite(graph, ty, &parts)
                    }
                }
            }
            // clang 22 also gives these integers, and what that means is up to the driver.
            (Op::Any | Op::All, &[vector])
                if graph.scalar_type(graph.type_of(NodeId(vector))) == ty =>
            {
                let bits = lane_bits(graph, NodeId(vector))?;
                let holds = if op == Op::Any { bits.contains(&1) } else { !bits.contains(&0) };
                self.make(graph, ty, &[holds.into()])
            }
            (
                Op::Dot
                | Op::Transpose
                | Op::MatrixTimesScalar
                | Op::MatrixTimesVector
                | Op::VectorTimesMatrix
                | Op::MatrixTimesMatrix,
                _,
            ) => self.across_lanes(graph, op.item()?.name(), ty, operands),
            (Op::Bitcast, &[value]) => self.bitcast(graph, ty, NodeId(value)),
            (Op::ExtInst, &[set, number, ref arguments @ ..]) => {
                let is_glsl = string::bytes(graph.first(NodeId(set)).inputs())
                    .eq(ExtSet::Glsl.name().bytes());
                let name = ExtSet::Glsl.instruction(number).filter(|_| is_glsl)?.name();
                if matches!(name, "Length" | "Distance" | "Normalize" | "Reflect" | "Cross") {
                    return self.across_lanes(graph, name, ty, arguments);
                }
                self.by_lane(graph, ty, arguments, |input, _, bits| match input {
                    Type::Int { width, .. } => integers::extended(name, width, bits),
                    Type::Float { width, encoding: None } => {
                        functions::extended(name, width, bits, self.rounds_to_nearest)
                    }
                    _ => None,
                })
            }
            _ => self.by_lane(graph, ty, operands, |input, output, bits| match (input, output) {
                (Type::Float { width, encoding: None }, _) => {
                    floats::of_floats(op, width, output, bits, self.rounds_to_nearest)
                }
                (Type::Int { width, .. }, Type::Float { width: to, encoding: None }) => {
                    floats::of_integer(op, width, to, bits, self.rounds_to_nearest)
                }
                (Type::Int { width, .. }, Type::Int { .. } | Type::Bool) => {
                    integers::of_integers(op, width, bits)
                }
                (Type::Bool, Type::Bool) => integers::of_booleans(op, bits),
                _ => None,
            }),
        }
    }

    /// `compute` gets the scalar types of the first operand and of the result, and one lane of each
    /// operand. A scalar serves for every lane.
    fn by_lane(
        &self,
        graph: &mut Graph,
        ty: NodeId,
        operands: &[u32],
        compute: impl Fn(Type<'_>, Type<'_>, &[u64]) -> Option<u64>,
    ) -> Option<NodeId> {
        let count = match graph.ty(ty) {
            Type::Vector { count, .. } => count as usize,
            Type::Bool | Type::Int { .. } | Type::Float { .. } => 1,
            _ => return None,
        };
        if !(1..=4).contains(&operands.len()) || count > MOST_LANES {
            return None;
        }
        let (mut inputs, mut results) = ([[0; 4]; MOST_LANES], [0; MOST_LANES]);
        for (index, &operand) in operands.iter().enumerate() {
            match graph.bits(Id(operand)) {
                Some(bits) => inputs[..count].iter_mut().for_each(|lane| lane[index] = bits),
                None if graph.op(NodeId(operand)) == Op::ConstantComposite => {
                    let parts = view::ConstantComposite::of(graph.first(NodeId(operand)))?.parts;
                    let lanes = graph.lanes(graph.type_of(NodeId(operand)))? as usize;
                    if [lanes, parts.0.len()] != [count; 2] {
                        return None;
                    }
                    for (lane, part) in inputs.iter_mut().zip(parts.iter()) {
                        lane[index] = graph.bits(graph.resolve(part).into())?;
                    }
                }
                None => {
                    let bits =
                        lane_bits(graph, NodeId(operand)).filter(|bits| bits.len() == count)?;
                    inputs.iter_mut().zip(bits).for_each(|(lane, bits)| lane[index] = bits);
                }
            }
        }
        let [input, output] =
            [graph.type_of(NodeId(operands[0])), ty].map(|ty| graph.ty(graph.scalar_type(ty)));
        for (at, lane) in inputs[..count].iter().enumerate() {
            results[at] = match at > 0 && inputs[at - 1] == *lane {
                true => results[at - 1],
                false => compute(input, output, &lane[..operands.len()])?,
            };
        }
        self.make(graph, ty, &results[..count])
    }

    fn bitcast(&self, graph: &mut Graph, ty: NodeId, value: NodeId) -> Option<NodeId> {
        let [from, to] = [graph.type_of(value), ty].map(|ty| {
            graph.width(graph.scalar_type(ty)).filter(|width| matches!(width, 8 | 16 | 32 | 64))
        });
        let (from, to) = (from? as usize / 8, to? as usize / 8);
        let bytes: Vec<u8> = lane_bits(graph, value)?
            .into_iter()
            .flat_map(|bits| bits.to_le_bytes().into_iter().take(from))
            .collect();
        let lanes: Vec<u64> = bytes
            .chunks(to)
            .map(|chunk| chunk.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)))
            .collect();
        // A driver need not keep the bits of a constant that is no normal number.
        let is_kept = |&bits: &u64| {
            graph.op(graph.scalar_type(ty)) == Op::TypeInt
                || floats::decode(bits, 8 * to as u32).is_some()
        };
        lanes.iter().all(is_kept).then(|| self.make(graph, ty, &lanes))?
    }

    /// Whether `value` is a scalar or a vector that [`fold`](Self::fold) can compute with.
    pub fn knows(&self, graph: &Graph, value: NodeId) -> bool {
        let is_known = |part: NodeId| graph.bits(part.into()).is_some();
        let scalar = graph.scalar_type(graph.type_of(value));
        matches!(graph.width(scalar), Some(8 | 16 | 32 | 64))
            && !self.is_storage_only(graph, scalar)
            && match graph.op(value) {
                Op::ConstantComposite => {
                    graph.members(value).len() <= MOST_LANES
                        && graph.members(value).into_iter().all(is_known)
                }
                _ => is_known(value),
            }
    }

    /// Whether the module may only load, store and convert the values of this scalar type.
    pub fn is_storage_only(&self, graph: &Graph, scalar: NodeId) -> bool {
        match graph.ty(scalar) {
            Type::Int { width: 8, .. } => !self.has_narrow[0],
            Type::Int { width: 16, .. } => !self.has_narrow[1],
            Type::Float { width: 16, encoding: None } => !self.has_narrow[2],
            _ => false,
        }
    }

    /// The scalar or vector with these lanes, if the module can have such a constant.
    pub fn make(&self, graph: &mut Graph, ty: NodeId, lanes: &[u64]) -> Option<NodeId> {
        let scalar = graph.scalar_type(ty);
        let is_allowed = !self.is_storage_only(graph, scalar)
            && matches!(
                graph.ty(scalar),
                Type::Bool
                    | Type::Int { width: 8 | 16 | 32 | 64, .. }
                    | Type::Float { width: 16 | 32 | 64, encoding: None }
            );
        match *lanes {
            _ if !is_allowed => None,
            [bits] if ty == scalar => Some(graph.scalar_constant(ty, bits)),
            _ => {
                let mut parts = Vec::with_capacity(lanes.len());
                for equal in lanes.chunk_by(u64::eq) {
                    let part = graph.scalar_constant(scalar, equal[0]);
                    parts.extend(equal.iter().map(|_| part.0));
                }
                (graph.op(ty) == Op::TypeVector).then(|| composite(graph, ty, &parts))?
            }
        }
    }
}

/// The composite of `parts`, if none of them is open.
pub(crate) fn composite(graph: &mut Graph, ty: NodeId, parts: &[u32]) -> Option<NodeId> {
    if graph.part_count(ty)? as usize != parts.len() || parts.len() + 3 > MAX_INSTRUCTION_WORDS {
        return None;
    }
    if parts.iter().all(|&part| graph.is_undefined(Id(part))) && !parts.is_empty() {
        return Some(graph.undefined(ty));
    }
    let is_known = |&part: &u32| graph.is_fixed(Id(part)) || graph.is_undefined(Id(part));
    parts.iter().all(is_known).then(|| graph.composite_constant(ty, parts))
}

fn insert(graph: &mut Graph, part: NodeId, into: NodeId, path: &[u32]) -> Option<NodeId> {
    const MOST_PARTS: u32 = 64;
    let Some((&index, deeper)) = path.split_first() else { return Some(part) };
    let ty = graph.type_of(into);
    let count = graph
        .part_count(ty)
        .filter(|&count| count <= MOST_PARTS && index < count && path.len() < DEEPEST_TYPE)?;
    let mut parts: Vec<u32> =
        (0..count).map(|index| Some(graph.constant_part(into, index)?.0)).collect::<Option<_>>()?;
    parts[index as usize] = insert(graph, part, NodeId(parts[index as usize]), deeper)?.0;
    composite(graph, ty, &parts)
}

/// The components of a vector, or a scalar itself.
fn lanes(graph: &mut Graph, value: NodeId) -> Option<Vec<NodeId>> {
    match graph.ty(graph.type_of(value)) {
        Type::Vector { count, .. } if count as usize <= MOST_LANES => {
            (0..count).map(|index| graph.constant_part(value, index)).collect()
        }
        Type::Bool | Type::Int { .. } | Type::Float { .. } => Some(vec![value]),
        _ => None,
    }
}

fn lane_bits(graph: &mut Graph, value: NodeId) -> Option<Vec<u64>> {
    lanes(graph, value)?.into_iter().map(|lane| graph.bits(lane.into())).collect()
}
