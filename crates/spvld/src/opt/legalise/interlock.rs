//! Joins the interlock sections of a fragment shader into one.
//!
//! DXC puts a section around each access of a rasterizer-ordered view, and SPIR-V lets an invocation
//! begin and end one exactly once. The new section starts and ends outside all constructs.

use spvld_grammar::{Id, Op};

use super::Facts;
use crate::{
    graph::Graph,
    ir::{BlockId, Form, Function, Inserter, Unfit},
};

pub(in crate::opt) fn run(
    _: &mut Graph,
    _: &Facts,
    function: &mut Function,
) -> Result<bool, Unfit> {
    let is_bracket = |function: &Function, id: Id| {
        matches!(
            function[id].form.op,
            Op::BeginInvocationInterlockEXT | Op::EndInvocationInterlockEXT
        )
    };
    let in_block =
        |&block: &BlockId| function.iter(function[block].code).map(move |id| (block, id));
    let brackets: Vec<(BlockId, Id)> = function
        .order
        .iter()
        .flat_map(in_block)
        .filter(|&(_, id)| is_bracket(function, id))
        .collect();
    let (Some(&(first_block, first)), Some(&(last_block, last))) =
        (brackets.first(), brackets.last())
    else {
        return Ok(false);
    };
    // A function that only begins or only ends a section leaves the other half to its caller.
    if function[first].form.op == function[last].form.op {
        return Ok(false);
    }
    let [first_outer, last_outer] =
        [first_block, last_block].map(|block| outermost(function, block));
    function.edit_code(|inserter, id| {
        let stays = id == first && first_outer.is_none() || id == last && last_outer.is_none();
        if is_bracket(inserter.function, id) && !stays {
            inserter.function.remove(id);
        }
    });
    let add = |op| move |inserter: &mut Inserter<'_>| _ = inserter.add(Form::statement(op), &[]);
    let mut start = first_outer.unwrap_or(first_block);
    if function.continue_target(start).is_some() {
        start = function.preds(start)[0];
    }
    if first_outer.is_some() {
        function.at_end(start, add(Op::BeginInvocationInterlockEXT));
    }
    let end = last_outer.and_then(|header| function[header].construct.merge());
    if let Some(end) = end.filter(|&own| !function.preds(own).is_empty()) {
        function.at_start(end, add(Op::EndInvocationInterlockEXT));
    }
    for position in function.position(start)..function.position(end.unwrap_or(last_block)) {
        let block = function.order[position as usize];
        if function[block]
            .terminator
            .operation()
            .is_some_and(|id| function[id].form.op != Op::Unreachable)
        {
            function.at_end(block, add(Op::EndInvocationInterlockEXT));
        }
    }
    Ok(false)
}

/// The header of the outermost construct around `block`.
fn outermost(function: &Function, block: BlockId) -> Option<BlockId> {
    let parent =
        |&own: &BlockId| Some(function[own].nesting.parent).filter(|&own| own != BlockId::NONE);
    std::iter::successors(parent(&block), parent).last()
}
