//! One constant for each `SpecId`: the first. What a single module declares twice stays so.

use foldhash::HashMap;
use spvld_grammar::{Op, enums::Decoration};

use crate::{
    Diagnostic, Problem,
    diagnostic::Log,
    graph::{Draft, Graph, Instruction, Leniency, NodeId},
    link::Units,
    object::{Id, Kind},
};

pub(super) fn merge(graph: &mut Graph, nodes: &[NodeId], units: &Units, log: &mut Log) {
    let mut firsts: HashMap<u32, NodeId> = HashMap::default();
    for &constant in nodes {
        let is_scalar = || {
            matches!(
                graph.op(constant),
                Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse
            )
        };
        let Some(id) = graph.decoration_value(constant, Decoration::SpecId).filter(|_| is_scalar())
        else {
            continue;
        };
        let first = *firsts.entry(id).or_insert(constant);
        if graph.unit(first) == graph.unit(constant) {
            continue;
        }
        let differs = |signedness| {
            let lenient = Leniency { signedness, ..Leniency::default() };
            graph.first_difference(graph.type_of(first), graph.type_of(constant), lenient).is_some()
        };
        let (differs_in_sign, differs_in_type) = (differs(false), differs(true));
        let default = |node| (graph.op(node), graph.first(node).rest(3));
        if differs_in_type || default(first) != default(constant) {
            log.report(disagreement(graph, id, [first, constant], differs_in_type, units));
        }
        if !differs_in_sign {
            graph.forward(constant, first);
        } else if !differs_in_type {
            convert_sign(graph, constant, first);
        }
    }
}

/// Makes `constant` the same bits as `first`. Shaders cannot specialize `OpBitcast`.
fn convert_sign(graph: &mut Graph, constant: NodeId, first: NodeId) {
    let (ty, unit) = (graph.type_of(constant), graph.unit(constant));
    let zero = Draft::new(Instruction::new(Op::ConstantNull).id(ty).id(Id::OWN));
    let zero = graph.add(Kind::Constant, unit, &zero);
    graph.edit(constant, |draft| {
        let sum = Instruction::new(Op::SpecConstantOp).id(ty).id(Id::OWN);
        draft.code = vec![sum.literal(Op::IAdd.0.into()).id(first).id(zero)];
        draft.notes.retain(|note| !note.is_decoration(Decoration::SpecId));
    });
}

fn disagreement(
    graph: &Graph,
    id: u32,
    constants: [NodeId; 2],
    in_type: bool,
    units: &Units,
) -> Diagnostic {
    let message = match in_type {
        true => format!("SpecId {id} has two types"),
        false => format!("SpecId {id} has two defaults; the first is used"),
    };
    constants.iter().fold(
        Diagnostic::warning(Problem::SharedState, message),
        |warning, &constant| {
            let (place, ty) =
                (units.place(graph, constant), graph.type_text(graph.type_of(constant)));
            let note = format!("{place} is {ty} {}", default_text(graph, constant));
            warning.with_note(note).in_file(&units[graph.unit(constant)].name())
        },
    )
}

fn default_text(graph: &Graph, constant: NodeId) -> String {
    let (inst, ty) = (graph.first(constant), graph.first(graph.type_of(constant)));
    let bits = u64::from(inst.word(4)) << 32 | u64::from(inst.word(3));
    match (inst.op(), ty.op(), ty.word(2), ty.word(3)) {
        (Op::SpecConstantTrue, ..) => "true".into(),
        (Op::SpecConstantFalse, ..) => "false".into(),
        (_, Op::TypeFloat, 32, _) => f32::from_bits(bits as u32).to_string(),
        (_, Op::TypeFloat, 64, _) => f64::from_bits(bits).to_string(),
        (_, Op::TypeFloat, ..) => format!("{bits:#x}"),
        (_, _, 64, 1) => bits.cast_signed().to_string(),
        (_, _, _, 1) => (bits as i32).to_string(),
        _ => bits.to_string(),
    }
}
