//! One constant for each `SpecId`: the first. What a single module declares twice stays so.

use foldhash::HashMap;
use spvld_grammar::{Id, Op, enums::Decoration, view};

use crate::{
    Diagnostic, Problem,
    analysis::units::Units,
    diagnostic::Log,
    graph::{Draft, Graph, Instruction, Leniency, NodeId, Type},
    object::AtomKind,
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
        let default = |node| (graph.op(node), graph.first(node).inputs());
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
    let zero = graph.add(AtomKind::Constant, unit, &zero);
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
    let bits = view::Constant::of(graph.first(constant)).map_or(0, view::Constant::bits);
    match (graph.op(constant), graph.ty(graph.type_of(constant))) {
        (Op::SpecConstantTrue, _) => "true".into(),
        (Op::SpecConstantFalse, _) => "false".into(),
        (_, Type::Float { width: 32, .. }) => f32::from_bits(bits as u32).to_string(),
        (_, Type::Float { width: 64, .. }) => f64::from_bits(bits).to_string(),
        (_, Type::Float { .. }) => format!("{bits:#x}"),
        (_, Type::Int { width: 64, is_signed: true }) => bits.cast_signed().to_string(),
        (_, Type::Int { is_signed: true, .. }) => (bits as i32).to_string(),
        _ => bits.to_string(),
    }
}
