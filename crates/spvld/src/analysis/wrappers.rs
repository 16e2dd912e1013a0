//! Tells a wrapper, which only calls an entry point's body.

use foldhash::{HashMap, HashSet};
use spvld_grammar::{Id, Op, View};

use crate::graph::{Graph, NodeId};

/// The function that `function` hands its parameters to, if it does nothing else. Unoptimised
/// code passes them through local variables.
pub(crate) fn wrapped_body(graph: &Graph, function: NodeId) -> Option<NodeId> {
    // For each parameter, variable and loaded value, the position of the parameter that it holds.
    let mut holds: HashMap<Id, usize> = HashMap::default();
    let (mut parameters, mut variables, mut body) = (0, HashSet::default(), None);
    for inst in graph.instructions(function).skip(1) {
        match inst.view() {
            View::FunctionParameter(parameter) => {
                holds.insert(parameter.result, parameters);
                parameters += 1;
            }
            View::Variable(variable) => _ = variables.insert(variable.result),
            View::Store(store)
                if variables.contains(&store.pointer) && !variables.contains(&store.value) =>
            {
                holds.insert(store.pointer, *holds.get(&store.value)?);
            }
            View::Load(load) if variables.contains(&load.pointer) => {
                holds.insert(load.result, *holds.get(&load.pointer)?);
            }
            View::FunctionCall(call) if body.is_none() => {
                let held = |id| holds.get(&id).copied().filter(|_| !variables.contains(&id));
                if !call.arguments.iter().map(held).eq((0..parameters).map(Some)) {
                    return None;
                }
                body = Some(graph.resolve(call.callee));
            }
            _ if graph.is_debug_instruction(inst) => {}
            _ if matches!(
                inst.op(),
                Op::Label | Op::Line | Op::NoLine | Op::Return | Op::FunctionEnd
            ) => {}
            _ => return None,
        }
    }
    body.filter(|&body| body != function && graph.type_of(body) == graph.type_of(function))
}
