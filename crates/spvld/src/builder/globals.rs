//! Types, constants and variables: interned, or declared now and defined later.

use spvld_grammar::{Inst, Op, Shape, View};

use super::{
    Builder, StorageClass, Type, Value,
    place::Place,
    slots::{FunctionIndex, Slot},
    writer::Unfinished,
};

impl Builder {
    /// A struct whose members come later, from [`define_struct`](Self::define_struct). They may point
    /// back to it; each `OpTypeForwardPointer` is derived.
    ///
    /// It is not interned, so it can be [decorated](Self::decorate) in place. If it ends up equal to
    /// another type, the finished module has the two as one.
    #[doc(alias = "OpTypeForwardPointer")]
    pub fn declare_struct(&mut self) -> Type {
        let id = self.slots.add(Slot::Declared { ty: 0 });
        self.handle(id)
    }

    /// As [`declare_struct`](Self::declare_struct), but it stays apart from any equal type.
    pub fn declare_distinct_struct(&mut self) -> Type {
        let ty = self.declare_struct();
        self.distinct.push(ty.0.number);
        ty
    }

    /// Gives a declared struct its members.
    pub fn define_struct(&mut self, declared: Type, members: &[Type]) {
        let id = self.number(declared, FunctionIndex::NONE);
        if self.check_undefined(id) {
            self.start(Op::TypeStruct, Place::Global).reserved_result(id).put(members).end();
        }
    }

    /// A struct that stays apart from any equal type, and can be [decorated](Self::decorate) in place.
    pub fn distinct_struct(&mut self, members: &[Type]) -> Type {
        let ty = self.declare_distinct_struct();
        self.define_struct(ty, members);
        ty
    }

    /// A new global variable that holds a `pointee`.
    pub fn global_variable(&mut self, pointee: Type, class: StorageClass) -> Value {
        let pointer = self.type_pointer(class, pointee);
        self.variable(pointer, class, None)
    }

    /// A global variable that holds a `pointee`, to be [defined](Self::define_global) or
    /// [imported](Self::import) later.
    pub fn declare_global(&mut self, pointee: Type, class: StorageClass) -> Value {
        let ty = self.type_pointer(class, pointee).0.number;
        let id = self.slots.add(Slot::Declared { ty });
        self.handle(id)
    }

    /// Defines a declared global variable.
    pub fn define_global(&mut self, declared: Value, initializer: Option<Value>) {
        let id = self.number(declared, FunctionIndex::NONE);
        if self.check_undefined(id) {
            let pointer: Type = self.handle(self.result_type(id));
            let class = pointer_class(self.definition(pointer.0.number)).unwrap_or(0);
            let variable = self.start(Op::Variable, Place::Variable).put(pointer);
            variable.reserved_result(id).put(class).optional(initializer, false).end();
        }
    }

    pub(super) fn check_undefined(&mut self, id: u32) -> bool {
        let is_undefined = matches!(self.slot(id), Slot::Declared { .. });
        if !is_undefined && id != 0 {
            self.misuse(self.slot(id).owner(), format!("{} is defined twice", self.describe(id)));
        }
        is_undefined
    }

    /// Appends a global, whose result is the declared id `reserved` or else a new one.
    pub(super) fn add_global(&mut self, words: &[u32], reserved: u32) -> u32 {
        let at = self.globals.len();
        let slot = Slot::Global { at: at as u32, is_interned: false };
        let id = if reserved == 0 { self.slots.add(slot) } else { reserved };
        self.slots.set(id, slot);
        self.globals.extend_from_slice(words);
        self.globals[at + result_position(words)] = id;
        self.latest_global = id;
        id
    }

    /// The id of the global that `words` spell and that has `decorations`. Both have 0 for that id.
    pub(super) fn intern(&mut self, words: &[u32], decorations: &[Vec<u32>]) -> u32 {
        let decorated;
        let key = if decorations.is_empty() {
            words
        } else {
            decorated = [words, &decorations.concat()].concat();
            &decorated
        };
        if let Some(&id) = self.interned.get(key) {
            self.latest_global = 0;
            return id;
        }
        let at = self.globals.len() as u32;
        let id = self.add_global(words, 0);
        self.slots.set(id, Slot::Global { at, is_interned: true });
        self.interned.insert(key.into(), id);
        for decoration in decorations {
            self.globals.extend([decoration[0], id].iter().chain(&decoration[2..]));
        }
        if !decorations.is_empty() {
            self.decorations.insert(id, decorations.to_vec());
            self.latest_global = 0;
        }
        id
    }

    /// The instruction that defines a global, with 0 for its result.
    pub(super) fn without_result(&self, id: u32) -> Vec<u32> {
        let mut words = self.definition(id).words.to_vec();
        let position = result_position(&words);
        words.get_mut(position).into_iter().for_each(|result| *result = 0);
        words
    }

    pub(super) fn continue_global(&mut self, words: &[u32]) -> u32 {
        let (id, op) = (self.latest_global, Inst::read(words, 0).op());
        let continued = self.definition(id);
        if format!("{}ContinuedINTEL", continued.op()) != op.to_string() {
            self.misuse(FunctionIndex::NONE, format_args!("{op} follows nothing to continue"));
            return 0;
        }
        // What the first instruction spells is no longer the whole of it.
        let at = continued.at as u32;
        if let Slot::Global { is_interned: true, .. } = self.slot(id) {
            self.interned.remove(&*self.without_result(id));
            self.slots.set(id, Slot::Global { at, is_interned: false });
        }
        self.globals.extend_from_slice(words);
        0
    }

    pub(super) fn add_variable(&mut self, draft: Unfinished, words: &mut [u32]) -> u32 {
        let (op, class) = (draft.op, StorageClass(words[3]));
        let pointer = self.definition(words[1]);
        let fits = pointer_class(pointer) == Some(class.0);
        if !fits && !pointer.words.is_empty() {
            self.misuse(draft.function, format_args!("the type of {op} is no pointer to {class}"));
        }
        if class != StorageClass::Function {
            return self.add_global(words, draft.result);
        }
        if draft.function == FunctionIndex::NONE {
            self.misuse(
                draft.function,
                format_args!("{op} of class {class} is outside a function"),
            );
        }
        words[2] = self.local_result(draft, words[1]);
        self.function_mut(draft.function).variables.extend_from_slice(words);
        words[2]
    }
}

fn result_position(words: &[u32]) -> usize {
    Shape::of(Inst::read(words, 0).op()).result()
}

fn pointer_class(ty: Inst<'_>) -> Option<u32> {
    match ty.view() {
        View::TypePointer(pointer) => Some(pointer.class.0),
        View::TypeUntypedPointerKHR(pointer) => Some(pointer.class.0),
        _ => None,
    }
}
