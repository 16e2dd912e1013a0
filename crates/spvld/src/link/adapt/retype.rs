//! Gives variables other types than their code was written for, and mends that code.
//!
//! Each pointer derived from such a variable gets the type that follows from the new one, and each
//! value is converted where it is loaded or stored. The rest of a function stays as it is.

use foldhash::HashMap;
use spvld_grammar::{Op, enums::StorageClass};

use super::convert::Converter;
use crate::{
    Diagnostic, Problem,
    diagnostic::{Fatal, Log},
    graph::{Draft, Graph, Instruction, LocalTypes, NodeId, Operand, UnitId},
    link::Job,
    object::Id,
};

pub(in crate::link) struct Retyper<'a> {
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
                first.set_id(1, pointer);
                first.set_literal(3, class.0);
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
    fn change_for(&self, graph: &Graph, word: u32) -> Option<&Change> {
        graph.forwarding_chain(graph.named_by(word)).find_map(|node| self.changes.get(&node))
    }

    /// Mends the users of the changed variables, and `functions` too.
    pub fn finish(self, graph: &mut Graph, mut functions: Vec<NodeId>, log: &mut Log) -> Fatal<()> {
        if self.has_changes() {
            functions
                .extend(graph.functions_using(|used| self.change_for(graph, used.0).is_some()));
        }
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
    expected: HashMap<u32, NodeId>,
}

impl Mender<'_> {
    fn mend(&mut self, mut inst: Instruction) -> Fatal<()> {
        match inst.op {
            Op::AccessChain | Op::InBoundsAccessChain => self.derive(&mut inst, 4)?,
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain => self.derive(&mut inst, 5)?,
            Op::CopyObject => self.derive(&mut inst, 4)?,
            Op::ArrayLength => {
                let member = self.moved_to(inst.word(3)).get(inst.word(4) as usize).copied();
                inst.set_literal(4, member.unwrap_or(inst.word(4)));
            }
            Op::Load | Op::Store | Op::CopyMemory if self.accesses_moved_block(&inst) => {
                return Err(self.unsupported(&inst));
            }
            Op::Load => return self.load(inst),
            Op::Store => {
                let given = self.types.of(self.graph, inst.word(2));
                let held = self.pointee(inst.word(1)).unwrap_or(given);
                inst.set_id(2, self.convert(Id(inst.word(2)), given, held)?);
            }
            Op::CopyMemory => {
                let types = self.pointee(inst.word(1)).zip(self.pointee(inst.word(2)));
                if let Some((to, from)) = types.filter(|(to, from)| to != from) {
                    let value = self.body.compute(Op::Load, from, [self.canonical(inst.word(2))]);
                    let value = self.convert(value, from, to)?;
                    inst = Instruction::new(Op::Store).id(Id(inst.word(1))).id(value);
                }
            }
            _ => self.check_other_use(&inst)?,
        }
        self.keep(inst);
        Ok(())
    }

    fn load(&mut self, mut inst: Instruction) -> Fatal<()> {
        let (wanted, result) = (self.graph.resolve(inst.word(1)), Id(inst.word(2)));
        let Some(held) = self.pointee(inst.word(3)).filter(|&held| held != wanted) else {
            self.keep(inst);
            return Ok(());
        };
        let loaded = self.body.fresh_id();
        inst.set_id(1, held);
        inst.set_id(2, loaded);
        self.keep(inst);
        self.convert(loaded, held, wanted)?;
        self.body.rename_last_result(result);
        Ok(())
    }

    fn pointee(&self, pointer: u32) -> Option<NodeId> {
        self.graph.pointee(self.types.of(self.graph, pointer))
    }

    fn convert(&mut self, value: Id, from: NodeId, to: NodeId) -> Fatal<Id> {
        self.converter.convert(self.graph, &mut self.body, value, from, to)
    }

    fn canonical(&self, word: u32) -> Id {
        if Id(word).is_local() { Id(word) } else { self.graph.resolve(word).into() }
    }

    /// Ids are brought up to date, so that a later change does not apply this one again.
    fn keep(&mut self, mut inst: Instruction) {
        for operand in &mut inst.operands {
            if let Operand::Id(id) = operand
                && self.retyper.change_for(self.graph, id.0).is_some()
            {
                *id = self.canonical(id.0);
            }
        }
        self.body.code.push(inst);
    }

    fn moved_to(&self, word: u32) -> &[u32] {
        self.retyper.change_for(self.graph, word).map_or(&[], |change| &change.moved_to)
    }

    fn accesses_moved_block(&self, inst: &Instruction) -> bool {
        inst.operands
            .iter()
            .any(|operand| matches!(operand, Operand::Id(id) if !self.moved_to(id.0).is_empty()))
    }

    /// The type that the code expects of a pointer, if it has another.
    fn expected(&self, word: u32) -> Option<NodeId> {
        let global = || {
            self.retyper
                .change_for(self.graph, word)
                .map(|change| self.graph.canon(change.expected))
        };
        let expected = self.expected.get(&word).copied().or_else(global);
        expected.filter(|&expected| expected != self.types.of(self.graph, word))
    }

    /// Gives the result of an access chain, whose indices start at `first_index`, its new type.
    fn derive(&mut self, inst: &mut Instruction, first_index: usize) -> Fatal<()> {
        let base = inst.word(3);
        if self.expected(base).is_none() {
            return Ok(());
        }
        let (moved_to, base) = (self.moved_to(base).to_vec(), self.types.of(self.graph, base));
        let mut ty = self.graph.pointee(base).ok_or_else(|| self.unsupported(inst))?;
        let mut is_block_ahead = !moved_to.is_empty();
        for position in first_index..=inst.operands.len() {
            let mut member = 0;
            if self.graph.op(ty) == Op::TypeStruct {
                let index = self.graph.resolve(inst.word(position));
                member = self.graph.integer(index).unwrap_or(0) as usize;
                if let Some(&moved) =
                    moved_to.get(member).filter(|_| std::mem::take(&mut is_block_ahead))
                {
                    inst.set_id(
                        position,
                        self.graph.constant(self.unit, self.graph.type_of(index), moved),
                    );
                    member = moved as usize;
                }
            }
            ty = self.graph.resolve(self.graph.first(ty).word(member.saturating_add(2)));
        }
        if is_block_ahead {
            return Err(self.unsupported(inst));
        }
        let old = self.graph.resolve(inst.word(1));
        let is_right = |class| {
            self.graph.pointer_class(old) == Some(class) && self.graph.pointee(old) == Some(ty)
        };
        if let Some(class) = self.graph.pointer_class(base).filter(|&class| !is_right(class)) {
            let new = self.graph.pointer_to(self.unit, class, ty);
            inst.set_id(1, new);
            self.types.set(inst.word(2), new);
            self.expected.insert(inst.word(2), old);
        }
        Ok(())
    }

    /// Atomics and the like do not mind a pointer's storage class, but they do its pointee.
    fn check_other_use(&self, inst: &Instruction) -> Fatal<()> {
        let passes_it_on =
            matches!(inst.op, Op::FunctionCall | Op::Phi | Op::Select | Op::ReturnValue);
        let is_debug =
            inst.op == Op::ExtInst && self.graph.is_debug_info(self.graph.resolve(inst.word(3)));
        for operand in
            inst.operands.iter().filter(|operand| matches!(operand, Operand::Id(_)) && !is_debug)
        {
            let Some(expected) = self.expected(operand.word()) else { continue };
            let actual = self.types.of(self.graph, operand.word());
            if passes_it_on || self.graph.pointee(expected) != self.graph.pointee(actual) {
                return Err(self.unsupported(inst));
            }
        }
        Ok(())
    }

    fn unsupported(&self, inst: &Instruction) -> Diagnostic {
        let message = format!(
            "{} uses a variable whose type must change in this link, and cannot be rewritten",
            inst.op
        );
        Diagnostic::error(Problem::TypeMismatch, message).with_help(
            "compile the inputs for one SPIR-V version, and declare shared variables alike",
        )
    }
}
