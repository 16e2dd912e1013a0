//! Editing: a node is taken apart into a [`Draft`], changed, and put back.
//!
//! This allocates for each instruction, so it is for the few nodes that need adapting.

use spvld_grammar::{Id, Inst, Op, enums::Decoration, first_word, view::Position};

use super::{GENERATED, Graph, Instruction, NodeId, UnitId};
use crate::format::object::{AtomKind, Loaded};

impl From<NodeId> for Id {
    fn from(node: NodeId) -> Self {
        Self(node.0)
    }
}

#[derive(Clone)]
pub(crate) struct Draft {
    pub code: Vec<Instruction>,
    pub notes: Vec<Instruction>,
    ids: u32,
}

impl Draft {
    /// A node that starts with `first`, whose result is [`Id::OWN`].
    pub fn new(first: Instruction) -> Self {
        Self { code: vec![first], notes: Vec::new(), ids: 1 }
    }

    pub fn without_result(first: Instruction) -> Self {
        Self { ids: 0, ..Self::new(first) }
    }

    pub fn fresh_id(&mut self) -> Id {
        self.ids += 1;
        Id::local(self.ids - 1)
    }

    /// Appends `op` with a new result of type `ty`, and gives that result.
    pub fn compute(&mut self, op: Op, ty: NodeId, operands: impl IntoIterator<Item = Id>) -> Id {
        let result = self.fresh_id();
        self.code.push(Instruction::new(op).id(ty).id(result).ids(operands));
        result
    }

    /// Gives the result of the last instruction, which nothing uses yet, the id `result`.
    pub fn rename_last_result(&mut self, result: Id) {
        if let Some(last) = self.code.last_mut() {
            last.set(Position::TYPED_RESULT, result);
        }
    }

    /// Puts `variables` at the start of a function's first block.
    pub fn declare(&mut self, variables: Vec<Instruction>) {
        let label = self.code.iter().position(|inst| inst.op() == Op::Label);
        let at = label.map_or(self.code.len(), |label| label + 1);
        self.code.splice(at..at, variables);
    }

    pub fn set_name(&mut self, name: &str) {
        self.notes.retain(|note| !note.is_own_name());
        self.notes.insert(0, Instruction::new(Op::Name).id(Id::OWN).string(name));
    }

    /// Changes the first instruction, if there is one.
    pub fn edit_first(&mut self, edit: impl FnOnce(&mut Instruction)) {
        self.code.first_mut().map(edit);
    }
}

impl Graph {
    pub fn instruction(&self, inst: Inst<'_>) -> Instruction {
        let words = [inst.op().0.into()].into_iter().chain(inst.words.iter().skip(1).copied());
        let is_id =
            [false].into_iter().chain((inst.at + 1..inst.end()).map(|at| self.code.is_id(at)));
        Instruction { words: words.collect(), is_id: is_id.collect() }
    }

    /// As [`instruction`](Self::instruction), with each node replaced by what stands for it.
    pub fn canonical(&self, inst: Inst<'_>) -> Instruction {
        let mut instruction = self.instruction(inst);
        self.canonicalize(&mut instruction);
        instruction
    }

    pub fn canonicalize(&self, instruction: &mut Instruction) {
        instruction.map_globals(|id| self.resolve(id).into());
    }

    /// The `OpFunction` and the parameters of a function of type `signature`, and their ids.
    pub fn start_function(&self, signature: NodeId) -> (Draft, Vec<Id>) {
        let types = self.members(signature);
        let result = types.first().copied().unwrap_or_default();
        let first = Instruction::new(Op::Function).id(result).id(Id::OWN).literal(0).id(signature);
        let mut draft = Draft::new(first);
        let parameters = types.iter().skip(1);
        let ids = parameters.map(|&ty| draft.compute(Op::FunctionParameter, ty, [])).collect();
        (draft, ids)
    }

    /// A function of type `signature` that only passes its parameters to `callee`, and their ids.
    pub fn forwarder(&self, signature: NodeId, callee: NodeId) -> (Draft, Vec<Id>) {
        let (mut draft, parameters) = self.start_function(signature);
        let result = self.members(signature).first().copied().unwrap_or_default();
        let label = draft.fresh_id();
        draft.code.push(Instruction::new(Op::Label).id(label));
        let operands = [callee.into()].into_iter().chain(parameters.iter().copied());
        let value = draft.compute(Op::FunctionCall, result, operands);
        draft.code.push(match self.op(result) {
            Op::TypeVoid => Instruction::new(Op::Return),
            _ => Instruction::new(Op::ReturnValue).id(value),
        });
        draft.code.push(Instruction::new(Op::FunctionEnd));
        (draft, parameters)
    }

    pub fn draft(&self, node: NodeId) -> Draft {
        Draft {
            code: self.instructions(node).map(|inst| self.instruction(inst)).collect(),
            notes: self.notes(node).map(|inst| self.instruction(inst)).collect(),
            ids: self.node(node).ids,
        }
    }

    /// Adds a node of the linker's own making.
    pub fn add(&mut self, kind: AtomKind, unit: UnitId, draft: &Draft) -> NodeId {
        let node = self.add_absent(unit, GENERATED);
        self.redefine(node, kind, draft);
        node
    }

    pub fn replace(&mut self, node: NodeId, draft: &Draft) {
        self.redefine(node, self.kind(node), draft);
    }

    pub fn edit(&mut self, node: NodeId, edit: impl FnOnce(&mut Draft)) {
        let mut draft = self.draft(node);
        edit(&mut draft);
        self.replace(node, &draft);
    }

    /// Gives the node a decoration without parameters, unless it has it.
    pub fn ensure_decoration(&mut self, node: NodeId, decoration: Decoration) {
        if !self.has_decoration(node, decoration) {
            self.edit(node, |draft| draft.notes.push(Instruction::decorate(decoration)));
        }
    }

    pub fn redefine(&mut self, node: NodeId, kind: AtomKind, draft: &Draft) {
        if node == NodeId::NONE {
            return;
        }
        let start = self.code.len();
        draft.code.iter().for_each(|instruction| self.append(instruction));
        let notes_start = self.code.len();
        draft.notes.iter().for_each(|instruction| self.append(instruction));
        let loaded = Loaded { notes_start, ids: draft.ids };
        self.define_appended(node, kind, start, loaded);
    }

    /// Adds to the code, for [`define_appended`](Self::define_appended).
    pub fn append(&mut self, instruction: &Instruction) {
        let start = self.code.extend(&instruction.words);
        self.code.words[start] = first_word(instruction.op(), instruction.words.len());
        (start..).zip(&instruction.is_id).for_each(|(at, &is_id)| self.code.mark(at, is_id.into()));
    }

    /// Changes the opcode of a node's first instruction.
    pub fn set_first_op(&mut self, node: NodeId, op: Op) {
        self.set_op(self.first(node).at, op);
        self.briefs[node.index()].op = op;
    }

    /// Changes the opcode of any other instruction where it lies.
    pub fn set_op(&mut self, at: usize, op: Op) {
        self.set_literal(at, self.code.words[at] & !0xFFFF | u32::from(op.0));
    }

    /// Changes a word that is no id, where it lies.
    pub fn set_literal(&mut self, at: usize, word: u32) {
        if !self.code.is_id(at) {
            self.code.words[at] = word;
        }
    }

    /// Blanks the notes that `unwanted` picks. They use no other node.
    pub fn remove_notes(&mut self, node: NodeId, unwanted: impl Fn(Inst<'_>) -> bool) {
        let found = self.notes(node).filter(|&note| unwanted(note));
        let found: Vec<usize> = found.map(|note| note.at).collect();
        found.into_iter().for_each(|at| self.set_op(at, Op::Nop));
    }
}
