//! Arm's data graphs, which follow the functions.

use spvld_grammar::{Inst, Op, enums::StorageClass, string};

use super::Seen;
use crate::{error::Verdict, module::types::*, walk::Site};

/// How far the current graph has come.
#[derive(Default)]
pub(super) struct Progress {
    /// The type of the graph, or 0 between graphs.
    ty: u32,
    has_outputs: bool,
    /// The inputs and outputs that it has named: the place in its type, and the element.
    named: foldhash::HashMap<usize, Vec<Option<u64>>>,
}

pub(super) fn declaration(site: &Site<'_>) -> Verdict {
    ensure!(
        site.len() - 3 > site.word(2) as usize,
        "graph",
        "a graph must have a type for each input, and at least one output"
    );
    for &id in site.inst.rest(3) {
        ensure!(
            site.without_array(site.ty(id)).is(TENSOR),
            "type-part",
            "%{id} must be a tensor type, or an array of one"
        );
    }
    Ok(())
}

pub(super) fn check<'a>(site: &Site<'a>, seen: &mut Seen<'a>) -> Verdict {
    let (op, graph) = (site.op(), &mut seen.graph);
    let is_inside = !matches!(op, Op::GraphConstantARM | Op::GraphEntryPointARM | Op::GraphARM);
    ensure!(
        is_inside == (graph.ty != 0),
        "graph",
        "{op} must be {} a graph",
        if is_inside { "in" } else { "outside" }
    );
    ensure!(
        graph.has_outputs == (op == Op::GraphEndARM) || op == Op::GraphSetOutputARM,
        "graph",
        "a graph must end with its outputs"
    );
    let next = site.inst_at(site.inst.end() as u32);
    ensure!(
        !next.words.is_empty()
            || matches!(op, Op::GraphEndARM | Op::GraphEntryPointARM | Op::GraphConstantARM),
        "graph",
        "a graph must end with OpGraphEndARM"
    );
    let may_lead_to_input = matches!(op, Op::GraphARM | Op::GraphInputARM);
    ensure!(
        may_lead_to_input || next.op() != Op::GraphInputARM,
        "graph",
        "a graph must start with its inputs"
    );
    match op {
        Op::GraphConstantARM => {
            ensure!(
                seen.declarations.insert((op, site.inst.rest(3))),
                "graph",
                "two graph constants must not have one number"
            );
        }
        Op::GraphEntryPointARM => {
            let (name, interface) = string::split(site.inst.rest(2));
            ensure!(
                seen.declarations.insert((op, name)),
                "entry-point-name",
                "two graphs must not have one name"
            );
            entry_point(site, interface)?;
        }
        Op::GraphARM => {
            ensure!(
                site.result.op == Op::TypeGraphARM,
                "result-type",
                "the result type must be an OpTypeGraphARM"
            );
            graph.ty = site.result.id;
        }
        Op::GraphInputARM => site.expect_result_type(port(site, graph, 3)?)?,
        Op::GraphSetOutputARM => {
            graph.has_outputs = true;
            site.expect_type(1, port(site, graph, 2)?)?;
        }
        Op::GraphEndARM => *graph = Progress::default(),
        _ => {}
    }
    Ok(())
}

fn entry_point(site: &Site<'_>, interface: &[u32]) -> Verdict {
    ensure!(
        site.operand_def(1).op() == Op::GraphARM,
        "graph",
        "{} must be an OpGraphARM",
        site.name(1)
    );
    let ports = site.inst_at(site.operand(1).at).rest(3);
    ensure!(
        ports.len() == interface.len(),
        "graph",
        "the interface must list the graph's {} inputs and outputs",
        ports.len()
    );
    for (&id, &port) in interface.iter().zip(ports) {
        let pointer = site.type_of(id);
        let fits = site.def(id).is_variable()
            && pointer.storage == StorageClass::UniformConstant
            && pointer.inner == port;
        ensure!(fits, "graph", "%{id} must be a variable of %{port} in UniformConstant storage");
    }
    Ok(())
}

/// The type of the input or the output whose index is at `position`, or of its element.
fn port(site: &Site<'_>, graph: &mut Progress, position: usize) -> Verdict<u32> {
    (position..site.len())
        .try_for_each(|position| site.expect(position, INT_SCALAR | W32).map(drop))?;
    let declared: Inst<'_> = site.inst_of(graph.ty);
    let (inputs, all) = (declared.word(2) as usize, declared.rest(3));
    let is_input = site.op() == Op::GraphInputARM;
    let Some(index) = site.constant(site.word(position)) else {
        return Ok(if is_input { site.result.id } else { site.operand(1).id });
    };
    let place = index as usize + if is_input { 0 } else { inputs };
    ensure!(
        place < if is_input { inputs } else { all.len() },
        "index-range",
        "the graph has no such input or output as {index}"
    );
    let (ty, element) = (site.ty(all[place]), site.constant(site.word(position + 1)));
    let has_element = site.len() > position + 1;
    ensure!(
        !has_element || ty.is_array() && (ty.count == 0 || element < Some(ty.count.into())),
        "index-range",
        "{ty} has no such element"
    );
    let earlier = graph.named.entry(place).or_default();
    let is_repeated =
        earlier.iter().any(|&other| other == element || other.is_none() || element.is_none());
    ensure!(!is_repeated, "graph", "each input and output may be named only once");
    earlier.push(element);
    Ok(if has_element { ty.inner } else { ty.id })
}
