//! Each execution mode once for an entry point, and none that contradicts another.

use foldhash::HashMap;
use spvld_grammar::{
    Id, Op,
    enums::ExecutionMode as M,
    view::{self, Position},
};

use crate::{
    Diagnostic, Problem,
    diagnostic::Log,
    graph::{Graph, Instruction, NodeId},
    job::Job,
};

pub(super) const SIZES: &[M] = &[M::LocalSize, M::LocalSizeId];
pub(super) const DERIVATIVE_GROUPS: &[M] =
    &[M::DerivativeGroupQuadsKHR, M::DerivativeGroupLinearKHR];
pub(super) const INTERLOCKS: &[M] = &[
    M::PixelInterlockOrderedEXT,
    M::PixelInterlockUnorderedEXT,
    M::SampleInterlockOrderedEXT,
    M::SampleInterlockUnorderedEXT,
    M::ShadingRateInterlockOrderedEXT,
    M::ShadingRateInterlockUnorderedEXT,
];

/// An entry point has at most one mode of each row.
const EXCLUSIVE: &[&[M]] = &[
    SIZES,
    &[M::LocalSizeHint, M::LocalSizeHintId],
    &[M::SubgroupsPerWorkgroup, M::SubgroupsPerWorkgroupId],
    &[M::OriginUpperLeft, M::OriginLowerLeft],
    &[M::DepthGreater, M::DepthLess, M::DepthUnchanged],
    &[M::SpacingEqual, M::SpacingFractionalEven, M::SpacingFractionalOdd],
    &[M::VertexOrderCw, M::VertexOrderCcw],
    &[
        M::InputPoints,
        M::InputLines,
        M::InputLinesAdjacency,
        M::Triangles,
        M::InputTrianglesAdjacency,
        M::Quads,
        M::Isolines,
    ],
    &[
        M::OutputPoints,
        M::OutputLineStrip,
        M::OutputTriangleStrip,
        M::OutputLinesEXT,
        M::OutputTrianglesEXT,
    ],
    &[M::StencilRefUnchangedFrontAMD, M::StencilRefGreaterFrontAMD, M::StencilRefLessFrontAMD],
    &[M::StencilRefUnchangedBackAMD, M::StencilRefGreaterBackAMD, M::StencilRefLessBackAMD],
    DERIVATIVE_GROUPS,
    INTERLOCKS,
];

/// Likewise, for each value of the first operand: a float width or type.
const EXCLUSIVE_PER_OPERAND: &[&[M]] = &[
    &[M::DenormPreserve, M::DenormFlushToZero],
    &[M::RoundingModeRTE, M::RoundingModeRTZ, M::RoundingModeRTPINTEL, M::RoundingModeRTNINTEL],
    &[M::FloatingPointModeALTINTEL, M::FloatingPointModeIEEEINTEL],
    &[M::SignedZeroInfNanPreserve],
    &[M::FPFastMathDefault],
];

/// What a mode decides, of which an entry point has one.
fn subject(mode: &Instruction) -> (M, Option<u32>) {
    let (own, operand) = view::ExecutionMode::of(mode.inst())
        .map_or((M(0), None), |note| (note.mode, note.operands.first().copied()));
    let first_of = |rows: &[&[M]]| rows.iter().find(|row| row.contains(&own)).map(|row| row[0]);
    match first_of(EXCLUSIVE_PER_OPERAND) {
        Some(first) => (first, operand),
        None => (first_of(EXCLUSIVE).unwrap_or(own), None),
    }
}

/// An operand of a mode.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Value {
    /// A literal, or a plain integer constant.
    Number(u32),
    Node(NodeId),
}

pub(super) fn values(graph: &Graph, mode: &Instruction) -> Vec<Value> {
    let value = |&word: &u32| match (mode.op(), graph.resolve(Id(word))) {
        (Op::ExecutionMode, _) => Value::Number(word),
        (_, node) => {
            graph.integer(node).map_or(Value::Node(node), |value| Value::Number(value as u32))
        }
    };
    view::ExecutionMode::of(mode.inst()).iter().flat_map(|note| note.operands).map(value).collect()
}

fn agree(graph: &Graph, a: &Instruction, b: &Instruction) -> bool {
    // `LocalSize` and `LocalSizeId` differ in their opcodes, and can say the same.
    (a.mode() == b.mode() || a.op() != b.op()) && values(graph, a) == values(graph, b)
}

pub(super) fn text(graph: &Graph, mode: &Instruction) -> String {
    const MOST_SHOWN: usize = 8;
    let operands = values(graph, mode).into_iter().take(MOST_SHOWN).map(|operand| match operand {
        Value::Number(value) => format!(" {value}"),
        Value::Node(node) => format!(" ({})", graph.quoted_label(node)),
    });
    mode.mode().iter().map(M::to_string).chain(operands).collect()
}

/// A mode without operands, for an entry point's notes.
pub(super) fn plain(mode: M) -> Instruction {
    Instruction::new(Op::ExecutionMode).id(NodeId::NONE).literal(mode.0)
}

/// The first of an entry point's notes that is one of the `wanted` modes.
pub(super) fn find<'a>(notes: &'a [Instruction], wanted: &[M]) -> Option<&'a Instruction> {
    notes.iter().find(|note| note.mode().is_some_and(|mode| wanted.contains(&mode)))
}

/// `FPFastMathDefault` replaces two older modes, and cannot stand beside them. `firsts` has each
/// function's first of the three.
fn fast_math_rival(
    function: NodeId,
    mode: &Instruction,
    firsts: &mut HashMap<NodeId, Instruction>,
) -> Option<Instruction> {
    let is_default = |mode: &Instruction| mode.mode() == Some(M::FPFastMathDefault);
    let is_older = matches!(mode.mode(), Some(M::ContractionOff | M::SignedZeroInfNanPreserve));
    if !is_default(mode) && !is_older {
        return None;
    }
    let first = firsts.entry(function).or_insert_with(|| mode.clone());
    (is_default(first) != is_default(mode)).then(|| first.clone())
}

/// Modes belong to a function, so the first entry point of each function gets them all.
pub(super) fn keep_once(graph: &mut Graph, entries: &[NodeId], job: Job<'_>, log: &mut Log) {
    let mut seen: HashMap<(NodeId, (M, Option<u32>)), Instruction> = HashMap::default();
    let mut fast_math_modes = HashMap::default();
    for &entry in entries {
        if graph.modes(entry).next().is_none() {
            continue;
        }
        let (function, mut draft) = (graph.entry_function(entry), graph.draft(entry));
        draft.notes.retain_mut(|mode| {
            if mode.mode().is_none() {
                return true;
            }
            mode.set(Position::TARGET, function);
            graph.canonicalize(mode);
            let rival = fast_math_rival(function, mode, &mut fast_math_modes);
            let Some(earlier) = rival.as_ref().or(seen.get(&(function, subject(mode)))) else {
                seen.insert((function, subject(mode)), mode.clone());
                return true;
            };
            if rival.is_some() || !agree(graph, earlier, mode) {
                let (place, a, b) =
                    (job.place(graph, entry), text(graph, earlier), text(graph, mode));
                let message = format!("{place} has the contradictory execution modes {a} and {b}");
                let error = Diagnostic::error(Problem::ExecutionMode, message);
                log.report(super::about_entry(error, graph, job, entry));
            }
            false
        });
        graph.replace(entry, &draft);
    }
}
