//! Editing: a node is taken apart into a [`Draft`], changed, and put back.
//!
//! This allocates for each instruction, so it is for the few nodes that need adapting.

use spvld_grammar::{MAX_INSTRUCTION_WORDS, Op, enums::Decoration};

use super::{GENERATED, Graph, NodeId, UnitId};
use crate::{
    object::{Id, Kind, Loaded},
    words::{Inst, first_word, string_words},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) enum Operand {
    Id(Id),
    Literal(u32),
}

impl Operand {
    pub fn word(self) -> u32 {
        match self {
            Self::Id(Id(word)) | Self::Literal(word) => word,
        }
    }
}

impl From<NodeId> for Id {
    fn from(node: NodeId) -> Self {
        Self(node.0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Instruction {
    pub op: Op,
    pub operands: Vec<Operand>,
}

impl Instruction {
    pub fn new(op: Op) -> Self {
        Self { op, operands: Vec::new() }
    }

    pub fn id(self, id: impl Into<Id>) -> Self {
        self.ids([id.into()])
    }

    pub fn ids(mut self, ids: impl IntoIterator<Item = Id>) -> Self {
        self.operands.extend(ids.into_iter().map(Operand::Id));
        self
    }

    pub fn literal(self, word: u32) -> Self {
        self.literals(&[word])
    }

    pub fn literals(mut self, words: &[u32]) -> Self {
        self.operands.extend(words.iter().copied().map(Operand::Literal));
        self
    }

    pub fn string(self, text: &str) -> Self {
        self.literals(&string_words(text))
    }

    /// `OpDecorate` of a node's own result.
    pub fn decorate(decoration: Decoration) -> Self {
        Self::new(Op::Decorate).id(Id::OWN).literal(decoration.0)
    }

    /// Whether it is an `OpDecorate` with `decoration`.
    pub fn is_decoration(&self, decoration: Decoration) -> bool {
        self.op == Op::Decorate && self.word(2) == decoration.0
    }

    /// As [`Inst::word`]: the first operand is at position 1.
    pub fn word(&self, position: usize) -> u32 {
        self.operands.get(position - 1).map_or(0, |operand| operand.word())
    }

    pub fn set_id(&mut self, position: usize, id: impl Into<Id>) {
        if let Some(operand) = self.operands.get_mut(position - 1) {
            *operand = Operand::Id(id.into());
        }
    }

    pub fn set_literal(&mut self, position: usize, word: u32) {
        if let Some(operand) = self.operands.get_mut(position - 1) {
            *operand = Operand::Literal(word);
        }
    }

    /// Whether it is an `OpName` of a node's own result.
    pub fn is_own_name(&self) -> bool {
        self.op == Op::Name && Id(self.word(1)) == Id::OWN
    }

    pub fn is_mode(&self) -> bool {
        matches!(self.op, Op::ExecutionMode | Op::ExecutionModeId)
    }

    pub fn fits(&self) -> bool {
        self.operands.len() < MAX_INSTRUCTION_WORDS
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
            last.set_id(2, result);
        }
    }

    /// Puts `variables` at the start of a function's first block.
    pub fn declare(&mut self, variables: Vec<Instruction>) {
        let label = self.code.iter().position(|inst| inst.op == Op::Label);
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
        let operand = |at: usize| match self.code.is_id(at) {
            true => Operand::Id(Id(self.code.words[at])),
            false => Operand::Literal(self.code.words[at]),
        };
        Instruction { op: inst.op(), operands: (inst.at + 1..inst.end()).map(operand).collect() }
    }

    /// As [`instruction`](Self::instruction), with each node replaced by what stands for it.
    pub fn canonical(&self, inst: Inst<'_>) -> Instruction {
        let mut instruction = self.instruction(inst);
        self.canonicalize(&mut instruction);
        instruction
    }

    pub fn canonicalize(&self, instruction: &mut Instruction) {
        for operand in &mut instruction.operands {
            if let Operand::Id(id) = operand
                && !id.is_local()
            {
                *id = self.resolve(id.0).into();
            }
        }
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
        let result = self.resolve(self.first(signature).word(2));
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
    pub fn add(&mut self, kind: Kind, unit: UnitId, draft: &Draft) -> NodeId {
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

    pub fn redefine(&mut self, node: NodeId, kind: Kind, draft: &Draft) {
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

    fn append(&mut self, instruction: &Instruction) {
        self.code.extend(&[first_word(instruction.op, instruction.operands.len() + 1)]);
        for &operand in &instruction.operands {
            let at = self.code.extend(&[operand.word()]);
            self.code.mark(at, matches!(operand, Operand::Id(_)).into());
        }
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
        let found: Vec<(usize, usize)> = found.map(|note| (note.at, note.words.len())).collect();
        found.into_iter().for_each(|(at, len)| self.set_literal(at, first_word(Op::Nop, len)));
    }
}
