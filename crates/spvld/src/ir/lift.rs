//! Reads a function's instructions from the graph, and makes a [`Function`] of them.
//!
//! Each value keeps its local id. A loop's header is split in two: the first block keeps the phis
//! and the merge instruction, and the second gets the code and the branch.

use spvld_grammar::{
    ExtSet, Id, Inst, Op, View,
    view::{self, Annotation},
};

use super::{
    BlockId, Case, Construct, Effect, Form, Function, IdMask, Local, LocationId, NotesId,
    Operation, Printer, Run, Tables, Terminator, Unfit, effects, locations::Location, verify,
};
use crate::{
    format::object::KEEP,
    graph::{Graph, NodeId, Topics},
};

/// `is_structured` is true for a shader. In a kernel, a merge instruction is only a hint and the
/// blocks need not nest, so only the controls of its loops are kept.
pub(crate) fn lift(
    graph: &Graph,
    node: NodeId,
    tables: &mut Tables,
    is_structured: bool,
) -> Result<Function, Unfit> {
    let (ids, words) = (graph.node(node).ids as usize, graph.code_range(node).len());
    let mut function = Function::with_capacity(ids + words / 12, words / 48);
    function.operations.resize(ids.max(1), Operation::NONE);
    let mut lifter = Lifter {
        graph,
        tables,
        is_structured,
        function,
        labels: vec![BlockId::NONE; ids],
        entry: BlockId::NONE,
        current: BlockId::NONE,
        location: Location::default(),
        location_id: Some(LocationId::NONE),
        sets: Vec::new(),
        splits: Vec::new(),
    };
    let mut code = graph.instructions(node);
    let head = code.next().filter(|&head| !names_inner_id(graph, head));
    head.and_then(view::Function::of).ok_or(Unfit::NoBody)?;
    let entry = code.clone().find_map(view::Label::of).ok_or(Unfit::NoBody)?;
    lifter.entry = lifter.block(entry.result)?;
    if let Some(line) = graph.notes_on(node, Topics::LINE).next() {
        lifter.take(line)?;
    }
    code.try_for_each(|inst| lifter.take(inst))?;
    lifter.function.arrange(lifter.entry)?;
    lifter.order_phis()?;
    lifter.take_notes(node)?;
    let function = lifter.function;
    if cfg!(debug_assertions) && verify(&function, &Printer::new(graph, tables, &function)).is_err()
    {
        tables.has_broken_input = true;
    }
    Ok(function)
}

/// Whether `inst` names a value inside its function. Those get new ids, so such an instruction
/// cannot be written back as it was.
fn names_inner_id(graph: &Graph, inst: Inst<'_>) -> bool {
    let ids = (inst.at..inst.end()).filter(|&at| graph.code.is_id(at));
    ids.map(|at| Id(graph.code.words[at])).any(|id| id.is_local() && id != Id::OWN)
}

struct Lifter<'a> {
    graph: &'a Graph,
    tables: &'a mut Tables,
    is_structured: bool,
    function: Function,
    /// By local id.
    labels: Vec<BlockId>,
    entry: BlockId,
    current: BlockId,
    location: Location,
    /// `None` once `location` has changed.
    location_id: Option<LocationId>,
    sets: Vec<(Id, Option<ExtSet>)>,
    /// Each loop header, and the block that has taken over its code and its terminator.
    splits: Vec<(BlockId, BlockId)>,
}

impl Lifter<'_> {
    /// Until its label is met, the block is a placeholder.
    fn block(&mut self, label: Id) -> Result<BlockId, Unfit> {
        let block = self
            .labels
            .get_mut(label.number() as usize)
            .filter(|_| label.is_local())
            .ok_or(Unfit::UndefinedId)?;
        if *block == BlockId::NONE {
            *block = self.function.add_block();
        }
        Ok(*block)
    }

    #[inline]
    fn value(&self, id: Id) -> Result<Id, Unfit> {
        match id.is_local() {
            true if (id.number() as usize) < self.labels.len() => Ok(id),
            true => Err(Unfit::UndefinedId),
            false => Ok(self.graph.resolve(id).into()),
        }
    }

    #[inline]
    fn location(&mut self) -> LocationId {
        *self.location_id.get_or_insert_with(|| self.tables.locations.id_of(self.location))
    }

    #[inline]
    fn take(&mut self, inst: Inst<'_>) -> Result<(), Unfit> {
        let op = inst.op();
        match op {
            Op::Nop | Op::FunctionEnd => {}
            Op::Line | Op::NoLine => {
                let line = view::Line::of(inst)
                    .map(|own| (self.graph.resolve(own.file), own.line, own.column));
                (self.location.line, self.location_id) = (line, None);
            }
            Op::Label if self.current == BlockId::NONE => {
                self.current = self.block(inst.result().ok_or(Unfit::BrokenBlock)?)?;
                if !matches!(self.function[self.current].terminator, Terminator::Placeholder) {
                    return Err(Unfit::RepeatedId);
                }
            }
            Op::FunctionParameter => {
                let id = self.operation(inst, Effect::Fixed)?;
                self.function.parameters.push(Local { id, name_at: None });
            }
            Op::Variable | Op::UntypedVariableKHR => {
                let id = self.operation(inst, Effect::Fixed)?;
                self.function.variables.push(Local { id, name_at: None });
            }
            Op::ExtInst => self.extended(inst)?,
            Op::SelectionMerge | Op::LoopMerge => self.merge(inst)?,
            Op::Branch | Op::BranchConditional | Op::Switch => {
                let terminator = self.branch(inst)?;
                self.end_block(terminator)?;
            }
            Op::Label => return Err(Unfit::BrokenBlock),
            Op::LoopControlINTEL => self.hint(inst, inst.inputs())?,
            Op::ExtInstWithForwardRefsKHR => return Err(Unfit::ImmovableInstruction),
            _ if effects::leaves_function(op) => {
                let id = self.operation(inst, Effect::Opaque)?;
                self.end_block(Terminator::Leave(id))?;
            }
            _ => self.append(inst, Effect::of(op))?,
        }
        Ok(())
    }

    fn extended(&mut self, inst: Inst<'_>) -> Result<(), Unfit> {
        let own = view::ExtInst::of(inst).ok_or(Unfit::BrokenBlock)?;
        let known = self.sets.iter().find(|(import, _)| *import == own.set).map(|&(_, set)| set);
        let set = known.unwrap_or_else(|| {
            self.sets.push_mut((own.set, ExtSet::from_name(&self.graph.set_name(own)))).1
        });
        if set.is_some_and(ExtSet::is_debug_info) && self.location.follow(self.graph, own) {
            self.location_id = None;
            return Ok(());
        }
        self.append(inst, Effect::of_extended(set, own.number))
    }

    #[inline]
    fn append(&mut self, inst: Inst<'_>, effect: Effect) -> Result<(), Unfit> {
        // DXC declares a parameter to the debugger right after it, before the first block.
        let is_early = effect == Effect::Describes
            && matches!(self.function[self.entry].terminator, Terminator::Placeholder);
        let home = if is_early { self.entry } else { self.current };
        if home == BlockId::NONE {
            return Err(Unfit::BrokenBlock);
        }
        let id = self.operation(inst, effect)?;
        self.function[id].block = home;
        let mut block = self.function[home];
        self.function
            .link(if inst.op() == Op::Phi { &mut block.phis } else { &mut block.code }, id);
        let own = &mut self.function[home];
        (own.phis, own.code) = (block.phis, block.code);
        Ok(())
    }

    #[inline]
    fn operation(&mut self, inst: Inst<'_>, effect: Effect) -> Result<Id, Unfit> {
        let (operands, start) = (inst.inputs(), self.function.words.len());
        let mut ids = IdMask(0);
        for (index, (at, &word)) in (inst.end() - operands.len()..).zip(operands).enumerate() {
            let is_id = self.graph.code.is_id(at);
            match index {
                ..32 => ids.0 |= u32::from(is_id) << index,
                _ if ids.has(index) != is_id => return Err(Unfit::MixedOperands),
                _ => {}
            }
            let word = if is_id { self.value(Id(word))?.0 } else { word };
            self.function.words.push(word);
        }
        let ty = inst.result_type().map_or(NodeId::NONE, |ty| self.graph.resolve(ty));
        let form = Form { op: inst.op(), effect, ty, ids, notes: NotesId::NONE };
        let (start, len) = (start as u32, operands.len() as u32);
        let operation =
            Operation { form, start, len, next: 0, block: self.current, location: self.location() };
        let Some(result) = inst.result() else {
            self.function.operations.push(operation);
            return Ok(Id::local(self.function.bound() as u32 - 1));
        };
        let is_new = result.is_local()
            && result != Id::OWN
            && self.function[self.value(result)?].form.op == Op::Nop;
        if !is_new || ty == NodeId::NONE {
            return Err(Unfit::RepeatedId);
        }
        self.function[result] = operation;
        Ok(result)
    }

    /// `controls` are the last words of `inst`.
    fn hint(&mut self, inst: Inst<'_>, controls: &[u32]) -> Result<(), Unfit> {
        // The controls for Intel's FPGAs can name variables, though the grammar calls them literals.
        const FOR_FPGAS: u32 = !0 << 16;
        if self.is_structured
            || controls.first().is_none_or(|mask| mask & FOR_FPGAS != 0 && controls.len() > 2)
        {
            return Err(Unfit::LoopHint);
        }
        let words = [inst.op().0.into()].into_iter().chain(controls.iter().copied());
        self.function[self.current].hint = Run::of(&mut self.function.words, words);
        Ok(())
    }

    fn merge(&mut self, inst: Inst<'_>) -> Result<(), Unfit> {
        let header = self.current;
        match inst.view() {
            _ if header == BlockId::NONE || self.function[header].construct.merge().is_some() => {
                return Err(Unfit::BrokenMerge);
            }
            View::LoopMerge(own) if !self.is_structured && own.control != [0] => {
                self.hint(inst, own.control)?
            }
            _ if !self.is_structured => {}
            View::SelectionMerge(own) => {
                self.function[header].construct =
                    Construct::Selection { merge: self.block(own.merge)?, control: own.control };
            }
            View::LoopMerge(own) => {
                let (merge, target, rest) = (
                    self.block(own.merge)?,
                    self.block(own.continue_target)?,
                    self.function.add_block(),
                );
                let control = Run::of(&mut self.function.words, own.control.iter().copied());
                let continue_target = if target == header { rest } else { target };
                self.function[rest].code = std::mem::take(&mut self.function[header].code);
                self.function[header].construct =
                    Construct::Loop { merge, continue_target, control };
                self.function[header].terminator = Terminator::Jump(rest);
                self.splits.push((header, rest));
                self.current = rest;
            }
            _ => return Err(Unfit::BrokenMerge),
        }
        Ok(())
    }

    fn branch(&mut self, inst: Inst<'_>) -> Result<Terminator, Unfit> {
        Ok(match inst.view() {
            View::Branch(own) if self.function[self.current].construct.merge().is_none() => {
                Terminator::Jump(self.block(own.target)?)
            }
            View::BranchConditional(own) => Terminator::Branch {
                condition: self.value(own.condition)?,
                if_true: self.block(own.if_true)?,
                if_false: self.block(own.if_false)?,
            },
            View::Switch(own) => {
                // The first label shows how many words a value has.
                let first = inst.end() - own.cases.len();
                let width = (1..=2)
                    .find(|&width| own.cases.len() <= width || self.graph.code.is_id(first + width))
                    .ok_or(Unfit::BrokenBlock)?;
                let start = self.function.cases.len() as u32;
                for case in own.cases.chunks_exact(width + 1) {
                    let value = case[..width]
                        .iter()
                        .rev()
                        .fold(0, |value, &word| value << 32 | u64::from(word));
                    let target = self.block(Id(case[width]))?;
                    self.function.cases.push(Case { value, target });
                }
                let cases = Run { start, len: self.function.cases.len() as u32 - start };
                Terminator::Switch {
                    selector: self.value(own.selector)?,
                    default: self.block(own.default)?,
                    cases,
                }
            }
            _ => return Err(Unfit::BrokenMerge),
        })
    }

    fn end_block(&mut self, terminator: Terminator) -> Result<(), Unfit> {
        let (block, location) =
            (std::mem::replace(&mut self.current, BlockId::NONE), self.location());
        let own = &mut self.function[block];
        let lacks_choice =
            own.construct.merge().is_some() && matches!(terminator, Terminator::Leave(_));
        if block == BlockId::NONE || lacks_choice {
            return Err(Unfit::BrokenBlock);
        }
        (own.terminator, own.terminator_location) = (terminator, location);
        (self.location, self.location_id) = (Location::default(), Some(LocationId::NONE));
        Ok(())
    }

    /// Turns each phi's pairs into one value for each predecessor.
    fn order_phis(&mut self) -> Result<(), Unfit> {
        let function = &mut self.function;
        let mut ends: Vec<BlockId> = (0..function.blocks.len() as u32).map(BlockId).collect();
        self.splits.iter().for_each(|&(header, rest)| ends[header.index()] = rest);
        let (mut given, mut values) = (vec![(Id::OWN, 0); ends.len()], Vec::new());
        for position in 0..function.order.len() {
            let block = function.order[position];
            let own = &function[block];
            // A label that is named and never met.
            let is_missing = matches!(own.terminator, Terminator::Placeholder)
                && (own.preds.len != 0 || position == 0);
            if is_missing || position == 0 && !own.phis.is_empty() {
                return Err(Unfit::BrokenBlock);
            }

            for phi in function.iter(own.phis).collect::<Vec<Id>>() {
                for &[value, parent] in function.operands(phi).as_chunks().0 {
                    let parent =
                        self.labels.get(Id(parent).number() as usize).ok_or(Unfit::BrokenPhi)?;
                    given[ends[parent.index()].index()] = (phi, value);
                }
                values.clear();
                for pred in function.preds(block) {
                    let (owner, value) = given[pred.index()];
                    if owner != phi {
                        return Err(Unfit::BrokenPhi);
                    }
                    values.push(value);
                }
                function.set_operands(phi, &values);
            }
        }
        Ok(())
    }

    fn take_notes(&mut self, node: NodeId) -> Result<(), Unfit> {
        let (graph, mut names) = (self.graph, Vec::new());
        for note in graph.notes(node) {
            let target = note.first_input();
            let is_inner = target.is_local() && target != Id::OWN;
            match Annotation::of(note) {
                // A remark on a value would have to follow it.
                None if matches!(note.op(), Op::ExtInst | Op::ExtInstWithForwardRefsKHR) => {
                    return Err(Unfit::NoteNamesValue);
                }
                None if is_inner && note.op() == Op::Name => {
                    names.resize(self.labels.len(), None);
                    names[self.value(target)?.number() as usize] = Some(note.at as u32);
                }
                Some(own) if is_inner => {
                    let names_local = (own.parameters_at()..note.end())
                        .any(|at| graph.code.is_id(at) && Id(graph.code.words[at]).is_local());
                    if names_local {
                        return Err(Unfit::NoteNamesValue);
                    }
                    let target = self.value(target)?;
                    let form = &mut self.function[target].form;
                    form.notes = self.tables.notes.with(graph, form.notes, own);
                }
                _ if (!is_inner || matches!(note.op(), Op::Line | KEEP))
                    && note.op() != Op::Nop
                    && names_inner_id(graph, note) =>
                {
                    return Err(Unfit::NoteNamesValue);
                }
                _ => {}
            }
        }
        for local in self.function.parameters.iter_mut().chain(&mut self.function.variables) {
            local.name_at = names.get(local.id.number() as usize).copied().flatten();
        }
        Ok(())
    }
}
