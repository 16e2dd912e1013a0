//! Gives variables other types than their code was written for, and mends that code.
//!
//! Each pointer derived from such a variable gets the type that follows from the new one, and each
//! value is converted where it is loaded or stored. The rest of a function stays as it is.

use foldhash::HashMap;
use spvld_grammar::{
    Id, Inst, Op, View,
    enums::StorageClass,
    view::{self, Position},
};

use crate::{
    Diagnostic, Problem,
    analysis::pointers::Derivation,
    diagnostic::{Fatal, Log},
    graph::{Draft, Graph, Instruction, LocalTypes, NodeId, Type, UnitId},
    job::Job,
    rewrite::{convert::Converter, memory_operands},
};

pub(crate) struct Retyper<'a> {
    job: Job<'a>,
    changes: HashMap<NodeId, Change>,
}

struct Change {
    /// The pointer type that the code expects.
    expected: NodeId,
    /// Where each member of the variable's block now is; empty if none has moved.
    moved_to: Vec<u32>,
}

impl<'a> Retyper<'a> {
    pub fn new(job: Job<'a>) -> Self {
        Self { job, changes: HashMap::default() }
    }

    /// Gives `variable` the type `pointer`.
    pub fn change(
        &mut self,
        graph: &mut Graph,
        variable: NodeId,
        pointer: NodeId,
        moved_to: Vec<u32>,
    ) {
        self.changes.insert(variable, Change { expected: graph.type_of(variable), moved_to });
        let class = graph.pointer_class(pointer).unwrap_or(StorageClass::Private);
        graph.edit(variable, |draft| {
            draft.edit_first(|first| {
                first.set(Position::RESULT_TYPE, pointer);
                first.set(view::Variable::class, class);
            });
        });
    }

    /// Lets `other`, whatever its type, stand for `variable`.
    pub fn replace(
        &mut self,
        graph: &mut Graph,
        variable: NodeId,
        other: NodeId,
        moved_to: Vec<u32>,
    ) {
        let expected = graph.type_of(variable);
        self.changes.insert(variable, Change { expected, moved_to });
        graph.forward(variable, other);
    }

    pub fn has_changes(&self) -> bool {
        !self.changes.is_empty()
    }

    /// The change that applies to a node as the code names it: the first on its way forward.
    fn change_for(&self, graph: &Graph, id: Id) -> Option<&Change> {
        graph.forwarding_chain(graph.named_by(id)).find_map(|node| self.changes.get(&node))
    }

    /// Mends the users of the changed variables, and `functions` too.
    pub fn finish(self, graph: &mut Graph, mut functions: Vec<NodeId>, log: &mut Log) -> Fatal<()> {
        if self.has_changes() {
            functions.extend(
                graph.functions_using(|used| self.change_for(graph, used.into()).is_some()),
            );
        }
        self.mend(graph, functions, log)
    }

    /// As [`finish`](Self::finish), for a caller that knows which functions may use the variables.
    pub fn finish_in(self, graph: &mut Graph, users: &[NodeId], log: &mut Log) -> Fatal<()> {
        let needs_mending = |&function: &NodeId| !self.only_loads(graph, function);
        let functions = users.iter().copied().filter(needs_mending).collect();
        self.mend(graph, functions, log)
    }

    /// Whether the function at most loads the changed variables whole, and they hold what they did.
    /// So do most kernels with their built-ins.
    fn only_loads(&self, graph: &Graph, function: NodeId) -> bool {
        let is_changed = |&id: &Id| self.change_for(graph, id).is_some();
        let changed: Vec<Id> =
            graph.uses(function).iter().map(|&used| used.into()).filter(is_changed).collect();
        let holds_the_same = |id: Id| {
            self.change_for(graph, id).is_some_and(|change| {
                change.moved_to.is_empty()
                    && graph.pointee(graph.canon(change.expected))
                        == graph.pointee(graph.type_of(graph.resolve(id)))
            })
        };
        let names_one = |inst: Inst<'_>| {
            let mut words = inst.words.iter().zip(inst.at..);
            words.any(|(&word, at)| changed.contains(&Id(word)) && graph.code.is_id(at))
        };
        changed.iter().copied().all(holds_the_same)
            && graph.instructions(function).all(|inst| inst.op() == Op::Load || !names_one(inst))
    }

    fn mend(self, graph: &mut Graph, functions: Vec<NodeId>, log: &mut Log) -> Fatal<()> {
        let mut converter = Converter::new(self.job);
        for function in functions {
            let mut body = graph.draft(function);
            let code = std::mem::take(&mut body.code);
            let (unit, types) = (graph.unit(function), LocalTypes::new(graph, function));
            let (retyper, converter, expected) = (&self, &mut converter, HashMap::default());
            let mut mender = Mender { graph, retyper, converter, unit, body, types, expected };
            let outcome = code.into_iter().try_for_each(|inst| mender.mend(inst));
            let body = mender.body;
            match outcome {
                Ok(()) => graph.replace(function, &body),
                Err(error) if error.problem() == Problem::Limit => return Err(error),
                Err(error) => {
                    let error = error.with_note(format!("in {}", self.job.place(graph, function)));
                    log.report(error.in_file(&self.job.file(graph, function)));
                }
            }
        }
        Ok(())
    }
}

struct Mender<'a> {
    graph: &'a mut Graph,
    retyper: &'a Retyper<'a>,
    converter: &'a mut Converter,
    unit: UnitId,
    body: Draft,
    /// As they now are.
    types: LocalTypes,
    /// For each local pointer whose type has changed, what it was.
    expected: HashMap<Id, NodeId>,
}

impl Mender<'_> {
    fn mend(&mut self, original: Instruction) -> Fatal<()> {
        let mut inst = original.clone();
        match original.view() {
            _ if let Some(step) = Derivation::of(original.inst()) => {
                self.derive(&mut inst, step)?;
            }
            _ if inst.op() == Op::Bitcast && self.expected(inst.inst().first_input()).is_some() => {
                self.cast(&mut inst)
            }
            View::ArrayLength(length) => {
                let member = self.moved_to(length.structure).get(length.member as usize).copied();
                inst.set(view::ArrayLength::member, member.unwrap_or(length.member));
            }
            View::Load(_) | View::Store(_) | View::CopyMemory(_)
                if self.accesses_moved_block(&inst) =>
            {
                return Err(self.unsupported(&inst));
            }
            View::Load(load) => return self.load(inst, load),
            View::Store(store) => {
                let given = self.types.of(self.graph, store.value);
                let held = self.pointee(store.pointer).unwrap_or(given);
                inst.set(view::Store::value, self.convert(store.value, given, held)?);
            }
            View::CopyMemory(copy) => {
                let types = self.pointee(copy.target).zip(self.pointee(copy.source));
                if let Some((to, from)) = types.filter(|(to, from)| to != from) {
                    let (value, source) = (self.body.fresh_id(), self.canonical(copy.source));
                    let mut load = Instruction::new(Op::Load).id(from).ids([value, source]);
                    inst = Instruction::new(Op::Store).ids([copy.target, value]);
                    memory_operands::share_out(copy.access, &mut load, &mut inst);
                    self.body.code.push(load);
                    inst.set(view::Store::value, self.convert(value, from, to)?);
                }
            }
            _ => self.check_other_use(&inst)?,
        }
        self.keep(inst);
        Ok(())
    }

    fn load(&mut self, mut inst: Instruction, load: view::Load<'_>) -> Fatal<()> {
        let wanted = self.graph.resolve(load.result_type);
        let Some(held) = self.pointee(load.pointer).filter(|&held| held != wanted) else {
            self.keep(inst);
            return Ok(());
        };
        let loaded = self.body.fresh_id();
        inst.set(view::Load::result_type, held);
        inst.set(view::Load::result, loaded);
        self.keep(inst);
        self.convert(loaded, held, wanted)?;
        self.body.rename_last_result(load.result);
        Ok(())
    }

    fn pointee(&self, pointer: Id) -> Option<NodeId> {
        self.graph.pointee(self.types.of(self.graph, pointer))
    }

    fn convert(&mut self, value: Id, from: NodeId, to: NodeId) -> Fatal<Id> {
        self.converter.convert(self.graph, &mut self.body, value, from, to)
    }

    fn canonical(&self, id: Id) -> Id {
        if id.is_local() { id } else { self.graph.resolve(id).into() }
    }

    /// Ids are brought up to date, so that a later change does not apply this one again.
    fn keep(&mut self, mut inst: Instruction) {
        inst.map_globals(|id| match self.retyper.change_for(self.graph, id) {
            Some(_) => self.canonical(id),
            None => id,
        });
        self.body.code.push(inst);
    }

    fn moved_to(&self, id: Id) -> &[u32] {
        self.retyper.change_for(self.graph, id).map_or(&[], |change| &change.moved_to)
    }

    fn accesses_moved_block(&self, inst: &Instruction) -> bool {
        inst.id_operands().any(|id| !self.moved_to(id).is_empty())
    }

    /// The type that the code expects of a pointer, if it has another.
    fn expected(&self, id: Id) -> Option<NodeId> {
        let change = || self.retyper.change_for(self.graph, id);
        let global = || change().map(|change| self.graph.canon(change.expected));
        let expected = self.expected.get(&id).copied().or_else(global);
        expected.filter(|&expected| expected != self.types.of(self.graph, id))
    }

    /// Gives a derived pointer its new type.
    fn derive(&mut self, inst: &mut Instruction, step: Derivation<'_>) -> Fatal<()> {
        if self.expected(step.base).is_none() {
            return Ok(());
        }
        let (base, old) =
            (self.types.of(self.graph, step.base), self.graph.resolve(step.result_type));
        let pointee = match self.graph.pointee(base).filter(|_| step.is_typed) {
            Some(pointee) => Some(self.follow(inst, step, pointee)?),
            // The instruction states the layout that it expects, which is still the memory's.
            None => self.graph.pointee(old),
        };
        let is_right = |class| {
            self.graph.pointer_class(old) == Some(class) && self.graph.pointee(old) == pointee
        };
        if let Some(class) = self.graph.pointer_class(base).filter(|&class| !is_right(class)) {
            let new = self.graph.pointer_like(old, class, pointee);
            inst.set(Position::RESULT_TYPE, new);
            self.types.set(step.result, new);
            self.expected.insert(step.result, old);
        }
        Ok(())
    }

    /// The type that the indices lead to from `ty`. Those of members that have moved are changed.
    fn follow(
        &mut self,
        inst: &mut Instruction,
        step: Derivation<'_>,
        mut ty: NodeId,
    ) -> Fatal<NodeId> {
        let moved_to = self.moved_to(step.base).to_vec();
        let mut is_block_ahead = !moved_to.is_empty();
        for (depth, index) in step.indices.iter().enumerate() {
            let mut member = 0;
            if self.graph.op(ty) == Op::TypeStruct {
                let index = self.graph.resolve(index);
                member = self.graph.integer(index).unwrap_or(0) as usize;
                if let Some(&moved) =
                    moved_to.get(member).filter(|_| std::mem::take(&mut is_block_ahead))
                {
                    let index = self.graph.constant(self.unit, self.graph.type_of(index), moved);
                    inst.set(step.indices_at.nth(depth), index);
                    member = moved as usize;
                }
            }
            ty = self.graph.part(ty, member).unwrap_or_default();
        }
        if is_block_ahead { Err(self.unsupported(inst)) } else { Ok(ty) }
    }

    /// A cast cannot change the storage class, so its result follows its operand's.
    fn cast(&mut self, inst: &mut Instruction) {
        let (own, operand) = (inst.inst(), inst.inst().first_input());
        let (old, result) =
            (self.graph.resolve(own.result_type().unwrap_or_default()), own.result());
        let class = self.graph.pointer_class(self.types.of(self.graph, operand));
        if let (Some(result), Some(class), Type::Pointer { pointee, .. }) =
            (result, class, self.graph.ty(old))
        {
            let new = self.graph.pointer_like(old, class, pointee);
            inst.set(Position::RESULT_TYPE, new);
            self.types.set(result, new);
            self.expected.insert(result, old);
        }
    }

    /// Atomics and the like do not mind a pointer's storage class, but they do its pointee.
    fn check_other_use(&self, inst: &Instruction) -> Fatal<()> {
        let passes_it_on = matches!(
            inst.op(),
            Op::FunctionCall | Op::Phi | Op::Select | Op::ReturnValue | Op::PtrCastToGeneric
        );
        let is_debug = self.graph.is_debug_instruction(inst.inst());
        for id in inst.id_operands().filter(|_| !is_debug) {
            let Some(expected) = self.expected(id) else { continue };
            let actual = self.types.of(self.graph, id);
            if passes_it_on || self.graph.pointee(expected) != self.graph.pointee(actual) {
                return Err(self.unsupported(inst));
            }
        }
        Ok(())
    }

    fn unsupported(&self, inst: &Instruction) -> Diagnostic {
        let message = format!(
            "{} uses a variable whose type must change in this link, and cannot be rewritten",
            inst.op()
        );
        Diagnostic::error(Problem::TypeMismatch, message).with_help(
            "compile the inputs for one SPIR-V version, and declare shared variables alike",
        )
    }
}
