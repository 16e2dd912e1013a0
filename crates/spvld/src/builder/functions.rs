//! Declares functions.

use spvld_grammar::Op;

use super::{
    Body, Builder, Function, FunctionControl, Type,
    place::Place,
    slots::{FunctionIndex, Slot},
};

#[derive(Default)]
pub(super) struct FunctionRecord {
    pub id: u32,
    pub name: String,
    /// The `OpFunction` or `OpGraphARM`.
    pub head: Vec<u32>,
    pub parameters: Vec<u32>,
    /// Its `OpVariable` instructions.
    pub variables: Vec<u32>,
    /// Positions in `Builder::blocks`, the entry block's first. Empty until it has a body.
    pub blocks: Vec<u32>,
    pub current_block: u32,
    pub definitions: super::check::Definitions,
}

impl Builder {
    /// Declares a function, which must get a [`body`](Self::body) or be [imported](Self::import)
    /// before the module is finished. `name` is for messages and for its `OpName`, and may be empty.
    #[doc(alias = "OpFunction", alias = "OpFunctionParameter", alias = "OpFunctionEnd")]
    pub fn declare_function(&mut self, name: &str, returns: Type, parameters: &[Type]) -> Function {
        let signature = self.type_function(returns, parameters);
        let index = self.add_function(name);
        let id = self.function(index).id;
        let head = self.start_in(index, Op::Function, Place::Outline).put(returns).put(id);
        self.function_mut(index).head = head.put(FunctionControl::None).put(signature).into_words();
        for &ty in parameters {
            let ty = self.number(ty, index);
            self.add_parameter(index, ty);
        }
        self.named_function(id, name)
    }

    /// Declares an `OpGraphARM`. Its [`body`](Self::body) is one block, which
    /// [`graph_end_arm`](Body::graph_end_arm) ends.
    #[doc(alias = "OpGraphARM")]
    pub fn declare_graph_arm(&mut self, name: &str, ty: Type) -> Function {
        let index = self.add_function(name);
        let id = self.function(index).id;
        let head = self.start_in(index, Op::GraphARM, Place::Outline).put(ty).put(id).into_words();
        self.function_mut(index).head = head;
        self.named_function(id, name)
    }

    /// Sets a function's hints, such as `DontInline`.
    pub fn function_control(&mut self, function: Function, control: FunctionControl) {
        let index = self.function_index(function);
        if let Some(word) = self.function_mut(index).head.get_mut(3) {
            *word = control.0;
        }
    }

    /// Writes to a function: at its entry block the first time, and later where it was left.
    /// Any number of functions can be under way.
    pub fn body(&mut self, function: Function) -> Body<'_> {
        let index = self.function_index(function);
        if self.function(index).blocks.is_empty() {
            self.function_mut(index).current_block = self.add_block(index);
        }
        Body { builder: self, index }
    }

    fn named_function(&mut self, id: u32, name: &str) -> Function {
        let function: Function = self.handle(id);
        if !name.is_empty() {
            self.name(function, name);
        }
        function
    }

    pub(super) fn add_function(&mut self, name: &str) -> FunctionIndex {
        let index = FunctionIndex(self.functions.len() as u32);
        let id = self.slots.add(Slot::Function(index));
        self.functions.push(FunctionRecord { id, name: name.into(), ..Default::default() });
        index
    }

    pub(super) fn add_parameter(&mut self, owner: FunctionIndex, ty: u32) -> u32 {
        let id = self.slots.add(Slot::Local { owner, ty });
        self.function_mut(owner).parameters.push(id);
        id
    }

    pub(super) fn function_index(&mut self, function: Function) -> FunctionIndex {
        let id = self.number(function, FunctionIndex::NONE);
        if let Slot::Function(index) = self.slot(id) { index } else { FunctionIndex::NONE }
    }

    #[inline]
    pub(super) fn function(&self, index: FunctionIndex) -> &FunctionRecord {
        &self.functions[index.0 as usize]
    }

    pub(super) fn function_mut(&mut self, index: FunctionIndex) -> &mut FunctionRecord {
        &mut self.functions[index.0 as usize]
    }
}
