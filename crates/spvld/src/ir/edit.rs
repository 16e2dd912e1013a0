//! Edits of the operations within blocks.

use spvld_grammar::{Id, Op, enums::StorageClass};

use super::{BlockId, Effect, Form, Function, IdMask, List, Local, LocationId, NotesId};
use crate::graph::{Graph, NodeId};

/// Adds operations at one place of a block.
pub(crate) struct Inserter<'a> {
    pub function: &'a mut Function,
    block: BlockId,
    location: LocationId,
    /// The block's code before that place.
    before: List,
}

impl Inserter<'_> {
    pub fn add(&mut self, form: Form, operands: &[u32]) -> Id {
        let id = self.function.add(form, operands, self.block, self.location);
        self.function.link(&mut self.before, id);
        id
    }

    pub fn load(&mut self, ty: NodeId, pointer: Id) -> Id {
        self.add(Form::load(ty), &[pointer.0])
    }

    pub fn store(&mut self, pointer: Id, value: Id) {
        self.add(Form::statement(Op::Store), &[pointer.0, value.0]);
    }

    pub fn extract(&mut self, ty: NodeId, composite: Id, index: u32) -> Id {
        let form = Form { ids: IdMask::first(1), ..Form::pure(Op::CompositeExtract, ty) };
        self.add(form, &[composite.0, index])
    }

    /// A pointer to the part of `base` at `indices`, which is of type `pointee`.
    pub fn chain(&mut self, graph: &mut Graph, pointee: NodeId, base: Id, indices: &[u32]) -> Id {
        let base_type = self.function.type_of(graph, base);
        let class = graph.pointer_class(base_type).unwrap_or(StorageClass::Function);
        let ty = graph.pointer_to(graph.unit(base_type), class, pointee);
        self.add(Form::chain(ty), &[&[base.0], indices].concat())
    }
}

impl Form {
    /// `simplify` works out what a load really depends on.
    pub fn load(ty: NodeId) -> Self {
        Self { effect: Effect::Opaque, ..Self::pure(Op::Load, ty) }
    }

    pub fn chain(ty: NodeId) -> Self {
        Self { effect: Effect::Guarded, ..Self::pure(Op::AccessChain, ty) }
    }

    pub fn phi(ty: NodeId, notes: NotesId) -> Self {
        Self { effect: Effect::Fixed, notes, ..Self::pure(Op::Phi, ty) }
    }
}

impl Function {
    /// Calls `edit` for each operation of the code in order. What it inserts comes before that
    /// operation, and it may redefine or remove the operation itself.
    pub fn edit_code(&mut self, mut edit: impl FnMut(&mut Inserter<'_>, Id)) {
        for position in 0..self.order.len() {
            let block = self.order[position];
            let (mut next, mut before) = (self[block].code.first, List::default());
            while next != 0 {
                let id = Id::local(next);
                let location = self[id].location;
                next = self[id].next;
                let mut inserter = Inserter { function: self, block, location, before };
                edit(&mut inserter, id);
                before = inserter.before;
                if self[id].form.op != Op::Nop {
                    self[id].block = block;
                    self.link(&mut before, id);
                }
            }
            self[block].code = before;
        }
    }

    /// Lets `insert` add operations before the code of `block`.
    pub fn at_start<T>(
        &mut self,
        block: BlockId,
        insert: impl FnOnce(&mut Inserter<'_>) -> T,
    ) -> T {
        let rest = std::mem::take(&mut self[block].code);
        let result = self.at_end(block, insert);
        let mut code = self[block].code;
        self.join(&mut code, rest);
        self[block].code = code;
        result
    }

    /// Lets `insert` add operations after the code of `block`.
    pub fn at_end<T>(&mut self, block: BlockId, insert: impl FnOnce(&mut Inserter<'_>) -> T) -> T {
        let (before, location) = (self[block].code, self[block].terminator_location);
        let mut inserter = Inserter { function: self, block, location, before };
        let result = insert(&mut inserter);
        self[block].code = inserter.before;
        result
    }

    /// Gives an operation another opcode and other operands. It keeps its id and its place.
    pub fn redefine(&mut self, id: Id, form: Form, operands: &[u32]) {
        self[id].form = form;
        self.set_operands(id, operands);
    }

    /// Makes an operation a copy of `value`, which the next `simplify` removes.
    pub fn redefine_as_copy(&mut self, id: Id, value: Id) {
        let Form { ty, notes, .. } = self[id].form;
        self.redefine(id, Form { notes, ..Form::pure(Op::CopyObject, ty) }, &[value.0]);
    }

    /// Marks an operation, so that [`edit_code`](Self::edit_code) drops it.
    pub fn remove(&mut self, id: Id) {
        self.redefine(id, Form::pure(Op::Nop, NodeId::NONE), &[]);
    }

    /// A `Function` variable that holds a `ty`, and lives from the function's start.
    pub fn add_variable(
        &mut self,
        graph: &mut Graph,
        ty: NodeId,
        notes: NotesId,
        initializer: Option<Id>,
    ) -> Id {
        let pointer = graph.pointer_to(graph.unit(ty), StorageClass::Function, ty);
        let form =
            Form { op: Op::Variable, effect: Effect::Fixed, ty: pointer, ids: IdMask(0b10), notes };
        let operands: Vec<u32> =
            [StorageClass::Function.0].into_iter().chain(initializer.map(|id| id.0)).collect();
        let id = self.add(form, &operands, self.order[0], LocationId::NONE);
        self.variables.push(Local { id, name_at: None });
        id
    }
}
