//! An instruction that is being written or changed.

use spvld_grammar::{
    Id, Inst, MAX_INSTRUCTION_WORDS, Op, View,
    enums::{Decoration, ExecutionMode},
    string,
    view::{self, Field, Position},
};

use crate::format::object::KEEP;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Instruction {
    /// The first is the opcode alone; the length joins it in the graph.
    pub(super) words: Vec<u32>,
    /// For each word.
    pub(super) is_id: Vec<bool>,
}

impl Instruction {
    pub fn new(op: Op) -> Self {
        Self { words: vec![op.0.into()], is_id: vec![false] }
    }

    pub fn id(self, id: impl Into<Id>) -> Self {
        self.ids([id.into()])
    }

    pub fn ids(mut self, ids: impl IntoIterator<Item = Id>) -> Self {
        ids.into_iter().for_each(|id| self.push(id));
        self
    }

    pub fn literal(self, word: u32) -> Self {
        self.literals(&[word])
    }

    pub fn literals(mut self, words: &[u32]) -> Self {
        words.iter().for_each(|&word| self.push(word));
        self
    }

    pub fn string(self, text: &str) -> Self {
        self.literals(&string::words(text))
    }

    /// `OpDecorate` of a node's own result.
    pub fn decorate(decoration: Decoration) -> Self {
        Self::new(Op::Decorate).id(Id::OWN).literal(decoration.0)
    }

    /// The note that keeps `id` alive.
    pub fn keep(id: impl Into<Id>) -> Self {
        Self::new(KEEP).id(id)
    }

    pub fn inst(&self) -> Inst<'_> {
        Inst { words: &self.words, at: 0 }
    }

    pub fn view(&self) -> View<'_> {
        self.inst().view()
    }

    pub fn op(&self) -> Op {
        self.inst().op()
    }

    /// Its operands that are ids, the result too.
    pub fn id_operands(&self) -> impl Iterator<Item = Id> {
        self.words.iter().zip(&self.is_id).filter(|(_, is_id)| **is_id).map(|(&word, _)| Id(word))
    }

    /// What it keeps alive, if it is such a note.
    pub fn kept(&self) -> Option<Id> {
        (self.op() == KEEP).then(|| self.inst().first_input())
    }

    /// Whether it gives `decoration` to a whole id.
    pub fn is_decoration(&self, decoration: Decoration) -> bool {
        view::Decorate::of(self.inst()).is_some_and(|note| note.decoration == decoration)
    }

    /// Whether it is an `OpName` of a node's own result.
    pub fn is_own_name(&self) -> bool {
        view::Name::of(self.inst()).is_some_and(|name| name.target == Id::OWN)
    }

    /// The execution mode that it gives.
    pub fn mode(&self) -> Option<ExecutionMode> {
        view::ExecutionMode::of(self.inst()).map(|note| note.mode)
    }

    pub fn fits(&self) -> bool {
        self.words.len() <= MAX_INSTRUCTION_WORDS
    }

    pub fn set_op(&mut self, op: Op) {
        self.words[0] = op.0.into();
    }

    /// Changes an operand that it has.
    pub fn set<T: Field>(&mut self, position: Position<T>, value: impl Into<T>) {
        if let Some(word) = self.words.get_mut(position.offset()) {
            (*word, self.is_id[position.offset()]) = (value.into().to_word(), T::IS_ID);
        }
    }

    pub fn push<T: Field>(&mut self, value: T) {
        self.words.push(value.to_word());
        self.is_id.push(T::IS_ID);
    }

    /// Removes the last operand.
    pub fn pop(&mut self) {
        self.words.pop();
        self.is_id.pop();
    }

    /// Removes the operand at `position`, and all after it.
    pub fn truncate<T>(&mut self, position: Position<T>) {
        self.words.truncate(position.offset());
        self.is_id.truncate(self.words.len());
    }

    /// Replaces each global id by what `map` gives for it.
    pub fn map_globals(&mut self, mut map: impl FnMut(Id) -> Id) {
        for (word, &is_id) in self.words.iter_mut().zip(&self.is_id) {
            if is_id && !Id(*word).is_local() {
                *word = map(Id(*word)).0;
            }
        }
    }
}
