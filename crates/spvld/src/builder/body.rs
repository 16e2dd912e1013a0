//! Writes the blocks of one function.

use std::ops::{Deref, DerefMut};

use spvld_grammar::{ExtSet, MAX_INSTRUCTION_WORDS, Op, first_word};

use super::{
    Block, Builder, ExecutionMode, Function, StorageClass, Type, Value,
    notes::mode_opcode,
    place::Place,
    slots::{FunctionIndex, Slot},
    writer::Writer,
};

/// Writes to one function, from [`Builder::body`]. Dropping it only pauses the function.
///
/// It dereferences to its builder, so types, constants and other functions can be made on the way.
#[derive(Debug)]
pub struct Body<'b> {
    pub(super) builder: &'b mut Builder,
    pub(super) index: FunctionIndex,
}

impl Deref for Body<'_> {
    type Target = Builder;

    fn deref(&self) -> &Builder {
        self.builder
    }
}

impl DerefMut for Body<'_> {
    fn deref_mut(&mut self) -> &mut Builder {
        self.builder
    }
}

impl Body<'_> {
    /// The function that is being written.
    pub fn function(&self) -> Function {
        self.handle(self.builder.function(self.index).id)
    }

    /// The function's parameter at `position`, counted from 0.
    pub fn parameter(&mut self, position: usize) -> Value {
        let id = self.builder.function(self.index).parameters.get(position).copied();
        if id.is_none() {
            self.builder.misuse(self.index, format_args!("there is no parameter {position}"));
        }
        self.handle(id.unwrap_or(0))
    }

    /// A new variable that holds a `pointee`. It goes to the start of the function.
    pub fn local_variable(&mut self, pointee: Type) -> Value {
        let pointer = self.type_pointer(StorageClass::Function, pointee);
        self.variable(pointer, StorageClass::Function, None)
    }

    /// A new block, which does not become the current one.
    ///
    /// Blocks can be written in any order; the finished function has them in a valid one.
    #[doc(alias = "OpLabel")]
    pub fn new_block(&mut self) -> Block {
        let index = self.builder.add_block(self.index);
        self.handle(self.blocks[index as usize].id)
    }

    /// Makes instructions go to the end of `block`.
    pub fn select_block(&mut self, block: Block) {
        let id = self.builder.number(block, self.index);
        match self.slot(id) {
            Slot::Block { owner, index } if owner == self.index => {
                self.builder.function_mut(owner).current_block = index;
                self.builder.define_next_in(owner, index);
            }
            other => {
                let owner = self.describe(self.builder.function(other.owner()).id);
                let what = format!("{} of {owner} cannot be selected", self.describe(id));
                self.builder.misuse(self.index, what);
            }
        }
    }

    /// The block that instructions go to.
    pub fn current_block(&self) -> Block {
        self.handle(self.builder.current_block(self.index).id)
    }

    /// Whether the current block has its terminator.
    pub fn is_terminated(&self) -> bool {
        !self.builder.current_block(self.index).terminator.is_empty()
    }

    /// Tells a [`phi`](Self::phi) its value when control comes from `parent`.
    pub fn add_incoming(&mut self, phi: Value, value: Value, parent: Block) {
        let given = self.start(Op::Phi, Place::Phi).put(phi).put(value).put(parent).into_words();
        let Some(words) = self.builder.phis.get_mut(&given[1]) else {
            let what = format!("{} is no OpPhi", self.describe(given[1]));
            return self.builder.misuse(self.index, what);
        };
        let len = words.len() + 2;
        if len > MAX_INSTRUCTION_WORDS {
            return self.builder.too_long(Op::Phi, len, self.index);
        }
        words[0] = first_word(Op::Phi, len);
        words.extend_from_slice(&given[2..]);
    }

    /// Appends an `OpFunctionCall`, whose type is the one that `function` returns.
    pub fn call(&mut self, function: Function, arguments: &[Value]) -> Value {
        let callee = self.function_index(function);
        let callee = self.builder.function(callee);
        let (returns, wanted) = (callee.head.get(1).copied().unwrap_or(0), callee.parameters.len());
        if arguments.len() != wanted {
            let (callee, given) = (self.describe(callee.id), arguments.len());
            let what = format!("{callee} has {wanted} parameters and is called with {given}");
            self.builder.misuse(self.index, what);
        }
        self.function_call(self.handle(returns), function, arguments)
    }

    /// Ends the current block with an `OpSwitch`. Each case is encoded as the selector's type asks.
    #[doc(alias = "OpSwitch")]
    pub fn switch(&mut self, selector: Value, default: Block, cases: &[(i64, Block)]) {
        let (ty, index) = (self.type_of(selector).map_or(0, |ty| ty.0.number), self.index);
        let literal =
            |&(case, _): &(i64, _)| self.builder.literal(ty, case.into(), Op::Switch, index);
        let literals: Vec<_> = cases.iter().map(literal).collect();
        let mut writer = self.start(Op::Switch, Place::Terminator).put(selector).put(default);
        for ((words, len), &(_, block)) in literals.iter().zip(cases) {
            writer = writer.put(&words[..*len]).put(block);
        }
        writer.end();
    }

    /// Makes `mode` hold for each entry point that reaches this function, in this module or in one
    /// that it is linked with. However often it is required, each gets it once.
    pub fn require_execution_mode(&mut self, mode: ExecutionMode) {
        // With the function as its target, it would be an entry point's own mode, and stop there.
        let entry = self.builder.function(self.index).blocks[0];
        let label: Block = self.handle(self.blocks[entry as usize].id);
        self.start(mode_opcode(mode), Place::Note).put(label).enumerant(mode).end();
    }

    #[inline]
    pub(super) fn start(&mut self, op: Op, place: Place) -> Writer<'_> {
        self.builder.start_in(self.index, op, place)
    }

    pub(super) fn start_extended(&mut self, set: ExtSet, number: u32, ty: Type) -> Writer<'_> {
        let known = self.sets.iter().find(|(other, _)| *other == set).map(|&(_, import)| import);
        let import = known.unwrap_or_else(|| {
            let import = self.ext_inst_import(set.name());
            self.sets.push((set, import));
            import
        });
        self.start(Op::ExtInst, Place::Code).put(ty).result().put(import).put(number)
    }
}
