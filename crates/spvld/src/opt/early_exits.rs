//! Turns a switch that is only there for its breaks into plain `if`s, where the code after each break
//! can become the other arm. Inlining makes such a switch of a function with early returns.
//!
//! ```text
//! switch (0) { default:
//!     if (c) { r = a; break; }           if (c) { r = a; }
//!     r = b;                             else { r = b; }
//! }
//! ```
//!
//! A *fork* is a branch with a break on some path from it. No edge changes but the breaks: each fork
//! gets a new merge block, which gathers the breaks below it.

use spvld_grammar::{Id, enums::SelectionControl};

use super::Facts;
use crate::{
    graph::Graph,
    ir::{BlockId, Construct, Form, Function, LocationId, Run, Terminator, Unfit},
};

/// Each fork adds a level of nesting and a set of phis.
const MOST_FORKS: usize = 8;
/// With these, the new levels cannot pass SPIR-V's limit of 1023.
const DEEPEST_SWITCH: u32 = 32;
const DEEPEST_BLOCK: u32 = 512;

/// An edge to the end of the switch, with its value for each phi there.
struct Break {
    from: BlockId,
    values: Vec<u32>,
}

struct Converter<'a> {
    function: &'a mut Function,
    header: BlockId,
    end: BlockId,
    phis: Vec<Id>,
    forks: Vec<BlockId>,
}

pub(super) fn run(_: &mut Graph, _: &Facts, function: &mut Function) -> Result<bool, Unfit> {
    let mut has_changed = false;
    for position in 0..function.order.len() {
        let header = function.order[position];
        let (Terminator::Switch { default, cases: Run { len: 0, .. }, .. }, Some(end)) =
            (function[header].terminator, function[header].construct.merge())
        else {
            continue;
        };
        let Some(forks) = forks(function, header, end) else { continue };
        if !has_changed
            && function.order.iter().any(|&own| function[own].nesting.depth > DEEPEST_BLOCK)
        {
            break;
        }
        let phis = function.iter(function[end].phis).collect();
        Converter { function, header, end, phis, forks }.follow(default, true);
        function.dissolve_construct(header, default);
        has_changed = true;
    }
    if has_changed {
        function.reorder()?;
    }
    Ok(false)
}

/// `None` unless the code after each fork follows only one of its arms.
fn forks(function: &Function, header: BlockId, end: BlockId) -> Option<Vec<BlockId>> {
    let nesting = function[header].nesting;
    if nesting.is_irregular
        || nesting.depth > DEEPEST_SWITCH
        || function.preds(end).len() > MOST_FORKS + 1
    {
        return None;
    }
    let mut forks = Vec::new();
    for &from in function.preds(end) {
        let is_fork = function[from].terminator.choice().is_some();
        let mut block = if is_fork { from } else { function[from].nesting.parent };
        while block != header && !forks.contains(&block) {
            let own = &function[block];
            let is_fit = matches!(own.terminator, Terminator::Branch { .. })
                && !own.nesting.is_irregular
                && own.construct.merge().is_none_or(|merge| function.preds(merge).len() <= 1);
            if !is_fit || forks.len() == MOST_FORKS {
                return None;
            }
            forks.push(block);
            block = own.nesting.parent;
        }
    }
    (!forks.is_empty()).then_some(forks)
}

impl Converter<'_> {
    fn is_inside(&self, block: BlockId) -> bool {
        let function = &*self.function;
        (function.position(self.header) + 1..function.position(self.end))
            .contains(&function.position(block))
    }

    fn break_from(&self, from: BlockId) -> Option<Break> {
        let column = self.function.preds(self.end).iter().position(|&own| own == from)?;
        Some(Break {
            from,
            values: self.phis.iter().map(|&phi| self.function.operands(phi)[column]).collect(),
        })
    }

    /// Converts the code from `block` on, and gives the one break by which it then ends, if any does.
    fn follow(&mut self, mut block: BlockId, is_outermost: bool) -> Option<Break> {
        while !self.forks.contains(&block) {
            block = match self.function[block].construct.merge() {
                Some(merge) => merge,
                None if self.function.jump_target(block) == Some(self.end) => {
                    return self.break_from(block);
                }
                None => self.function.successors(block).find(|&own| self.is_inside(own))?,
            };
        }
        let mut breaks = Vec::new();
        for target in self.function.successors(block).collect::<Vec<BlockId>>() {
            breaks.extend(match target {
                _ if target == self.end => self.break_from(block),
                _ if self.is_inside(target) => self.follow(target, false),
                _ => None,
            });
        }
        let function = &mut *self.function;
        let merge = if is_outermost { self.end } else { function.add_block() };
        let control = match function[block].construct {
            Construct::Selection { control, .. } => control,
            _ => SelectionControl(0),
        };
        function[block].construct = Construct::Selection { merge, control };
        breaks.iter().for_each(|own| function.retarget(own.from, self.end, merge));
        function.set_preds(merge, breaks.iter().map(|own| own.from));
        let mut values = Vec::new();
        for (index, &phi) in self.phis.iter().enumerate() {
            let operands: Vec<u32> = breaks.iter().map(|own| own.values[index]).collect();
            let Form { ty, notes, .. } = function[phi].form;
            match operands[..] {
                _ if is_outermost => function.set_operands(phi, &operands),
                [first, ref rest @ ..] if rest.iter().all(|&own| own == first) => {
                    values.push(first)
                }
                _ => values.push(
                    function.append(Form::phi(ty, notes), &operands, merge, LocationId::NONE).0,
                ),
            }
        }
        if !is_outermost {
            function[merge].terminator = Terminator::Jump(self.end);
        }
        Some(Break { from: merge, values })
    }
}
