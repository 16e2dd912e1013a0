//! Writes a [`Function`] back into its node.

use std::hint::select_unpredictable;

use foldhash::HashMap;
use spvld_grammar::{Id, Inst, Op, debug_info, first_word, view::Position};

use super::{
    BlockId, Construct, Form, Function, LocationId, NotesId, Tables, Terminator,
    locations::DebugSet,
};
use crate::{
    format::object::{AtomKind, KEEP, Loaded},
    graph::{Graph, Instruction, NodeId},
};

/// The node keeps its first instruction and the notes about itself, and gains `more_notes`.
pub(crate) fn lower(
    graph: &mut Graph,
    node: NodeId,
    function: &Function,
    tables: &Tables,
    more_notes: &[Instruction],
) {
    let head = graph.instruction(graph.first(node));
    let is_own = |note: &Inst<'_>| {
        let target = note.first_input();
        note.op() != Op::Nop
            && (matches!(note.op(), Op::Line | KEEP) || target == Id::OWN || !target.is_local())
    };
    let mut notes: Vec<Instruction> =
        graph.notes(node).filter(is_own).map(|note| graph.instruction(note)).collect();
    notes.extend_from_slice(more_notes);
    let mut writer = Writer::new(graph, function, tables);
    let start = writer.graph.code.len();
    writer.graph.append(&head);
    writer.body();
    let notes_start = writer.graph.code.len();
    notes.iter().for_each(|note| writer.graph.append(note));
    writer.notes();
    let ids = writer.next_id;
    graph.define_appended(node, AtomKind::Function, start, Loaded { notes_start, ids });
}

struct Writer<'a> {
    graph: &'a mut Graph,
    function: &'a Function,
    tables: &'a Tables,
    /// The output's id of each value, and of each block.
    values: Vec<Id>,
    labels: Vec<Id>,
    next_id: u32,
    hinted_loops: HashMap<u32, [BlockId; 2]>,
    in_force: LocationId,
    decorated: Vec<(Id, NotesId)>,
}

impl<'a> Writer<'a> {
    fn new(graph: &'a mut Graph, function: &'a Function, tables: &'a Tables) -> Self {
        let (values, labels) =
            (vec![Id::OWN; function.bound()], vec![Id::OWN; function.blocks.len()]);
        let mut writer = Self {
            graph,
            function,
            tables,
            values,
            labels,
            next_id: 1,
            hinted_loops: function.hinted_loops(),
            in_force: LocationId::NONE,
            decorated: Vec::new(),
        };
        function
            .parameters
            .iter()
            .chain(&function.variables)
            .for_each(|local| writer.number(local.id));
        for &block in &function.order {
            let header = function[block].nesting.parent;
            writer.labels[block.index()] = match writer.absorbed_by(header) == Some(block) {
                true => writer.labels[header.index()],
                false => writer.fresh_id(),
            };
            function
                .iter(function[block].phis)
                .chain(function.iter(function[block].code))
                .for_each(|id| writer.number(id));
        }
        writer
    }

    fn fresh_id(&mut self) -> Id {
        self.next_id += 1;
        Id::local(self.next_id - 1)
    }

    #[inline]
    fn number(&mut self, id: Id) {
        if self.function[id].form.ty != NodeId::NONE {
            self.values[id.number() as usize] = self.fresh_id();
        }
    }

    /// The block after a loop's header, if the header can have its code and its terminator.
    fn absorbed_by(&self, header: BlockId) -> Option<BlockId> {
        let function = self.function;
        let (Construct::Loop { continue_target, .. }, Terminator::Jump(next)) =
            (function[header].construct, function[header].terminator)
        else {
            return None;
        };
        let own = &function[next];
        let is_whole_loop =
            next == continue_target && function.successors(next).any(|target| target == header);
        let is_plain = own.construct.merge().is_none()
            && own.phis.is_empty()
            && matches!(own.terminator, Terminator::Jump(_) | Terminator::Branch { .. });
        (is_plain && own.preds.len == 1 && (!own.nesting.is_merge_or_continue || is_whole_loop))
            .then_some(next)
    }

    #[inline]
    fn value(&self, id: Id) -> u32 {
        if id.is_local() { self.values[id.number() as usize].0 } else { id.0 }
    }

    fn label(&self, block: BlockId) -> u32 {
        self.labels[block.index()].0
    }

    /// Completes the instruction that starts at `at`, whose operands have been appended.
    #[inline(always)]
    fn finish(&mut self, at: usize, op: Op, ids: u64) {
        let code = &mut self.graph.code;
        let len = code.len() - at;
        code.words[at] = first_word(op, len);
        code.make_room_for_marks();
        code.mark(at, (ids << 1) & u64::MAX >> 64usize.saturating_sub(len));
        // The last bit stands for all later operands.
        (64..len).for_each(|index| code.mark(at + index, ids >> 63));
    }

    fn write(&mut self, op: Op, operands: &[u32], ids: u64) {
        let at = self.graph.code.len();
        self.graph.code.words.extend([0].iter().chain(operands));
        self.finish(at, op, ids);
    }

    fn body(&mut self) {
        let function = self.function;
        function.parameters.iter().for_each(|local| self.operation(local.id));
        for (position, &block) in function.order.iter().enumerate() {
            if self.absorbed_by(function[block].nesting.parent) == Some(block) {
                continue;
            }
            self.write(Op::Label, &[self.label(block)], u64::MAX);
            self.in_force = LocationId::NONE;
            if position == 0 {
                function.variables.iter().for_each(|local| self.operation(local.id));
            }
            function.iter(function[block].phis).for_each(|phi| self.phi(phi, block));
            let rest = self.absorbed_by(block).unwrap_or(block);
            for id in function.iter(function[rest].code) {
                self.locate(function[id].location);
                self.operation(id);
            }
            // Nothing may stand between a merge instruction and its branch.
            self.locate(function[rest].terminator_location);
            self.construct(block);
            self.terminator(rest);
        }
        self.write(Op::FunctionEnd, &[], 0);
    }

    /// Starts an instruction with its type and its result. Says where, and how many of those it has.
    #[inline(always)]
    fn start(&mut self, id: Id) -> (usize, u32) {
        let (form, result, at) = (self.function[id].form, self.value(id), self.graph.code.len());
        if form.ty == NodeId::NONE {
            self.graph.code.words.push(0);
            return (at, 0);
        }
        self.graph.code.words.extend([0, form.ty.0, result]);
        if form.notes != NotesId::NONE {
            self.decorated.push((Id(result), form.notes));
        }
        (at, 2)
    }

    #[inline(always)]
    fn operation(&mut self, id: Id) {
        let ((at, head), function, values) = (self.start(id), self.function, &self.values[..]);
        let Form { op, ids, .. } = function[id].form;
        let mut bits = ids.bits();
        self.graph.code.words.extend(function.operands(id).iter().map(|&word| {
            // Locals and globals alternate unpredictably, so both take one path.
            let is_local = (bits.next() == Some(true)) & Id(word).is_local();
            let row = select_unpredictable(is_local, Id(word).number(), 0);
            select_unpredictable(is_local, values[row as usize].0, word)
        }));
        self.finish(
            at,
            op,
            i64::from(ids.0.cast_signed()).cast_unsigned() << head | ((1 << head) - 1),
        );
    }

    fn phi(&mut self, id: Id, block: BlockId) {
        let (function, (at, _)) = (self.function, self.start(id));
        // A continue target that nothing reaches still leads back, so it counts as a predecessor.
        let is_unreached =
            |&own: &BlockId| matches!(function[own].terminator, Terminator::Placeholder);
        let unreached = function.continue_target(block).filter(is_unreached);
        let pairs = function.inputs(id).zip(function.preds(block).iter().copied());
        for (value, pred) in pairs.chain(unreached.map(|latch| (function.first_input(id), latch))) {
            let pair = [self.value(value), self.label(pred)];
            self.graph.code.words.extend(pair);
        }
        self.finish(at, Op::Phi, u64::MAX);
    }

    fn construct(&mut self, header: BlockId) {
        match self.function[header].construct {
            Construct::None if self.hinted_loops.is_empty() => {}
            Construct::None => self.hint(header),
            Construct::Selection { merge, control } => {
                self.write(Op::SelectionMerge, &[self.label(merge), control.0], 0b1)
            }
            Construct::Loop { merge, continue_target, control } => {
                let targets = [self.label(merge), self.label(continue_target)];
                self.write(
                    Op::LoopMerge,
                    &[&targets, &self.function.words[control.range()]].concat(),
                    0b11,
                );
            }
        }
    }

    fn hint(&mut self, header: BlockId) {
        let words = &self.function.words[self.function[header].hint.range()];
        let (Some(targets), [op, controls @ ..]) = (self.hinted_loops.get(&header.0), words) else {
            return;
        };
        match Op(*op as u16) {
            Op::LoopMerge => {
                let labels = targets.map(|own| self.label(own));
                self.write(Op::LoopMerge, &[&labels, controls].concat(), 0b11)
            }
            op => self.write(op, controls, 0),
        }
    }

    fn terminator(&mut self, block: BlockId) {
        let function = self.function;
        match function[block].terminator {
            Terminator::Jump(target) => self.write(Op::Branch, &[self.label(target)], u64::MAX),
            Terminator::Branch { condition, if_true, if_false } => {
                self.write(
                    Op::BranchConditional,
                    &[self.value(condition), self.label(if_true), self.label(if_false)],
                    u64::MAX,
                );
            }
            Terminator::Switch { selector, default, cases } => {
                let is_wide = self.graph.width(function.type_of(self.graph, selector)) > Some(32);
                let mut switch = Instruction::new(Op::Switch)
                    .ids([self.value(selector), self.label(default)].map(Id));
                for case in &function.cases[cases.range()] {
                    let words = [case.value as u32, (case.value >> 32) as u32];
                    switch = switch
                        .literals(&words[..1 + usize::from(is_wide)])
                        .id(Id(self.label(case.target)));
                }
                self.graph.append(&switch);
            }
            Terminator::Leave(id) => self.operation(id),
            // Even a continue target that nothing reaches must lead back to its header.
            Terminator::Placeholder => match function[block].nesting.parent {
                header if function.continue_target(header) == Some(block) => {
                    self.write(Op::Branch, &[self.label(header)], u64::MAX)
                }
                _ => self.write(Op::Unreachable, &[], 0),
            },
        }
    }

    /// Writes whatever differs from the location in force.
    #[inline(always)]
    fn locate(&mut self, location: LocationId) {
        if location != self.in_force {
            self.relocate(location);
        }
    }

    #[inline(never)]
    fn relocate(&mut self, location: LocationId) {
        let [old, new] = [self.in_force, location].map(|id| self.tables.locations.get(id));
        self.in_force = location;
        match (old.scope, new.scope) {
            (old, Some(new)) if old != Some(new) => {
                let operands: Vec<NodeId> = [new.scope].into_iter().chain(new.inlined_at).collect();
                self.debug(new.set, debug_info::SCOPE, &operands);
            }
            (Some(old), None) => self.debug(old.set, debug_info::NO_SCOPE, &[]),
            _ => {}
        }
        match (old.debug_line, new.debug_line) {
            (old, Some(new)) if old != Some(new) => self.debug(new.0, debug_info::LINE, &new.1),
            (Some((set, _)), None) => self.debug(set, debug_info::NO_LINE, &[]),
            _ => {}
        }
        match new.line {
            _ if old.line == new.line => {}
            Some((file, line, column)) => self.write(Op::Line, &[file.0, line, column], 0b1),
            None => self.write(Op::NoLine, &[], 0),
        }
    }

    fn debug(&mut self, set: DebugSet, number: u32, operands: &[NodeId]) {
        let head = [set.void.0, self.fresh_id().0, set.import.0, number];
        let words: Vec<u32> = head.into_iter().chain(operands.iter().map(|node| node.0)).collect();
        self.write(Op::ExtInst, &words, !0b1000);
    }

    fn notes(&mut self) {
        let locals = self.function.parameters.iter().chain(&self.function.variables);
        for (id, at) in locals.filter_map(|local| Some((local.id, local.name_at?))) {
            let mut name = self.graph.instruction(Inst::read(&self.graph.code.words, at as usize));
            name.set(Position::TARGET, Id(self.value(id)));
            self.graph.append(&name);
        }
        let mut last = (NotesId::NONE, Vec::new());
        for &(id, notes) in &self.decorated {
            if last.0 != notes {
                last = (notes, self.tables.notes.decorations(notes));
            }
            for decoration in &mut last.1 {
                decoration.set(Position::TARGET, id);
                self.graph.append(decoration);
            }
        }
    }
}
