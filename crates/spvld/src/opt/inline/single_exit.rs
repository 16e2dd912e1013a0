//! Gives a function one return, in its last block, so that a caller can go on from there.
//!
//! In structured code, the body becomes the one case of a switch, and each return a break:
//!
//! ```text
//! for (..) { if (c) return a; }      switch (0) { default:
//! return b;                              for (..) { if (c) { r = a; done = true; break; } }
//!                                        if (done) break;
//!                                        r = b; }
//!                                    return r;
//! ```
//!
//! `r` and `done` are variables, which the next `simplify` makes values.

use std::collections::BTreeMap;

use foldhash::HashMap;
use spvld_grammar::{Id, Op, enums::Decoration};

use super::super::Facts;
use crate::{
    graph::{Graph, Instruction, NodeId, UnitId},
    ir::{BlockId, Form, Function, LocationId, NotesId, Terminator, Unfit},
};

struct Editor<'a> {
    graph: &'a mut Graph,
    function: &'a mut Function,
    facts: &'a Facts,
    /// The blocks that come after a block of the old order.
    followers: HashMap<u32, BlockId>,
}

fn returns(function: &Function, block: BlockId) -> bool {
    matches!(function[block].terminator, Terminator::Leave(id) if matches!(function[id].form.op, Op::Return | Op::ReturnValue))
}

pub(super) fn has_single_exit(function: &Function) -> bool {
    let Some((&last, others)) = function.order.split_last() else { return false };
    returns(function, last)
        && function[last].nesting.parent == BlockId::NONE
        && !others.iter().any(|&block| returns(function, block))
}

/// `source` is the code of the function `node`.
pub(super) fn with_single_exit(
    graph: &mut Graph,
    facts: &Facts,
    source: &Function,
    node: NodeId,
) -> Result<Function, Unfit> {
    let result = graph.resolve(graph.first(node).result_type().unwrap_or_default());
    let is_kernel = facts.target.is_kernel();
    let is_relaxed = graph.has_decoration(node, Decoration::RelaxedPrecision);
    let notes = if is_relaxed { NotesId::RELAXED } else { NotesId::NONE };
    let mut function = source.clone();
    let returning: Vec<BlockId> =
        source.order.iter().copied().filter(|&block| returns(source, block)).collect();
    // The loops and switches that a return must break out of, by position.
    let mut widened: BTreeMap<u32, BlockId> = BTreeMap::new();
    for &block in &returning {
        if source[block].nesting.is_in_continue {
            return Err(Unfit::ReturnInContinue);
        }
        let mut header = source[block].nesting.breakable;
        while header != BlockId::NONE && widened.insert(source.position(header), header).is_none() {
            header = source[header].nesting.breakable;
        }
    }
    let mut editor =
        Editor { graph, function: &mut function, facts, followers: HashMap::default() };
    if !widened.is_empty() {
        editor.demote_crossing_values(&widened)?;
    }
    let value = (editor.graph.op(result) != Op::TypeVoid)
        .then(|| editor.variable(result, notes, None))
        .transpose()?;
    let boolean = editor.graph.intern_type(UnitId(0), Instruction::new(Op::TypeBool).id(Id::OWN));
    let [no, yes] = [0, 1].map(|bits| Id::from(editor.graph.scalar_constant(boolean, bits)));
    let done = (!widened.is_empty())
        .then(|| editor.variable(boolean, NotesId::NONE, Some(no)))
        .transpose()?;
    let exit = editor.function.add_block();
    let way_out =
        |block: BlockId| source[source[block].nesting.breakable].construct.merge().unwrap_or(exit);
    let mut new_preds: BTreeMap<u32, Vec<BlockId>> = BTreeMap::new();

    // Splitting moves a terminator to another block, so it comes before any new edge.
    for &header in widened.values() {
        if let (Some(merge), Some(done)) = (source[header].construct.merge(), done) {
            editor.guard(merge, done, boolean, way_out(header))?;
            new_preds.entry(way_out(header).0).or_default().push(merge);
        }
    }
    if !is_kernel {
        let entry = source.order[0];
        editor.followers.insert(entry.0, editor.function.split_before_terminator(entry));
        editor.function.open_switch(editor.graph, entry, exit);
    }
    for block in returning {
        let (target, own) =
            (way_out(block), editor.followers.get(&block.0).copied().unwrap_or(block));
        let Terminator::Leave(leave) = editor.function[own].terminator else {
            return Err(Unfit::BrokenBlock);
        };
        if let (Some(variable), &[result]) = (value, editor.function.operands(leave)) {
            editor.store(own, variable, Id(result));
        }
        if let Some(done) = done.filter(|_| target != exit) {
            editor.store(own, done, yes);
        }
        editor.function[own].terminator = Terminator::Jump(target);
        new_preds.entry(target.0).or_default().push(own);
    }
    for (target, preds) in new_preds {
        editor.function.add_preds(editor.graph, BlockId(target), &preds);
    }
    editor.finish(exit, value, result);
    function.nest()?;
    facts.verify_after("single_exit", graph, &function);
    Ok(function)
}

impl Editor<'_> {
    fn variable(
        &mut self,
        ty: NodeId,
        notes: NotesId,
        initializer: Option<Id>,
    ) -> Result<Id, Unfit> {
        match self.facts.can_join(self.graph, ty) {
            true => Ok(self.function.add_variable(self.graph, ty, notes, initializer)),
            false => Err(Unfit::HandleCrossesReturn),
        }
    }

    fn store(&mut self, block: BlockId, variable: Id, value: Id) {
        let location = self.function[block].terminator_location;
        self.function.append(Form::statement(Op::Store), &[variable.0, value.0], block, location);
    }

    /// Lets a merge block break on to `target` if the function is `done`.
    fn guard(
        &mut self,
        merge: BlockId,
        done: Id,
        boolean: NodeId,
        target: BlockId,
    ) -> Result<(), Unfit> {
        let own = self.function[merge];
        if self.function.continue_target(merge).is_some() || own.nesting.is_in_continue {
            return Err(Unfit::ReturnInContinue);
        }
        self.function[merge].terminator = match own.terminator {
            Terminator::Placeholder => Terminator::Jump(target),
            _ => {
                let rest = self.function.split_after_phis(merge);
                self.followers.insert(merge.0, rest);
                let condition =
                    self.function.append(Form::load(boolean), &[done.0], merge, LocationId::NONE);
                Terminator::Branch { condition, if_true: target, if_false: rest }
            }
        };
        Ok(())
    }

    fn finish(&mut self, exit: BlockId, value: Option<Id>, result: NodeId) {
        let function = &mut *self.function;
        let value = value
            .map(|own| function.append(Form::load(result), &[own.0], exit, LocationId::NONE).0);
        let form = Form::statement(if value.is_some() { Op::ReturnValue } else { Op::Return });
        function[exit].terminator =
            Terminator::Leave(function.add(form, value.as_slice(), exit, LocationId::NONE));
        let with_follower =
            |&block: &BlockId| [block].into_iter().chain(self.followers.get(&block.0).copied());
        function.order = function.order.iter().flat_map(with_follower).chain([exit]).collect();
    }

    /// With a new way out, a value of a construct no longer dominates the code after it. So it goes
    /// there through a variable.
    fn demote_crossing_values(&mut self, widened: &BTreeMap<u32, BlockId>) -> Result<(), Unfit> {
        let function = &*self.function;
        // For each value, its block and the position from which it is out of reach.
        let mut reach = vec![(BlockId::NONE, u32::MAX); function.bound()];
        let mut ends = vec![u32::MAX; function.blocks.len()];
        for &block in &function.order {
            let parent = function[block].nesting.parent;
            let is_widened = widened.get(&function.position(parent)) == Some(&parent);
            ends[block.index()] = match function[parent].construct.merge().filter(|_| is_widened) {
                Some(merge) => function.position(merge),
                None => ends[parent.index()],
            };
            for id in function.iter(function[block].phis).chain(function.iter(function[block].code))
            {
                reach[id.number() as usize] = (block, ends[block.index()]);
            }
        }
        let mut variables: HashMap<Id, Id> = HashMap::default();
        for block in function.order.clone() {
            for user in self.function.operations_in(block).collect::<Vec<Id>>() {
                let form = self.function[user].form;
                for index in
                    (0..self.function.operands(user).len()).filter(|&index| form.ids.has(index))
                {
                    let place =
                        if form.op == Op::Phi { self.function.preds(block)[index] } else { block };
                    let value = Id(self.function.operands(user)[index]);
                    self.function.operands_mut(user)[index] =
                        self.fetch(value, place, &reach, &mut variables)?.0;
                }
            }
            let mut terminator = self.function[block].terminator;
            if let Some(choice) = terminator.choice_mut() {
                *choice = self.fetch(*choice, block, &reach, &mut variables)?;
            }
            self.function[block].terminator = terminator;
        }
        Ok(())
    }

    /// `value`, or a load of it at the start of `place` if that is out of its reach.
    fn fetch(
        &mut self,
        value: Id,
        place: BlockId,
        reach: &[(BlockId, u32)],
        variables: &mut HashMap<Id, Id>,
    ) -> Result<Id, Unfit> {
        let is_beyond =
            |&&(_, end): &&(BlockId, u32)| value.is_local() && self.function.position(place) >= end;
        let Some(&(home, _)) = reach.get(value.number() as usize).filter(is_beyond) else {
            return Ok(value);
        };
        let Form { ty, notes, .. } = self.function[value].form;
        let notes = self.facts.tables.notes.meaning(notes).of_value;
        let variable = match variables.get(&value) {
            Some(&variable) => variable,
            None => {
                // A loop's header has no code.
                let home = match self.function[home].terminator {
                    Terminator::Jump(first) if self.function.continue_target(home).is_some() => {
                        first
                    }
                    _ => home,
                };
                let variable = self.variable(ty, NotesId(notes.0 & NotesId::RELAXED.0), None)?;
                self.store(home, variable, value);
                *variables.entry(value).or_insert(variable)
            }
        };
        let form = Form { notes, ..Form::load(ty) };
        Ok(self.function.at_start(place, |inserter| inserter.add(form, &[variable.0])))
    }
}
