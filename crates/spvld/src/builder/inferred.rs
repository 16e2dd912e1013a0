//! Methods that work out a result type or a constant operand.

use spvld_grammar::Op;

use super::{Body, Builder, MemoryAccess, StorageClass, Type, Value};
use crate::spirv::{MemorySemantics, Scope};

impl Builder {
    /// The constant for an operand that is a scope.
    pub fn scope(&mut self, scope: Scope) -> Value {
        self.word_constant(scope.0)
    }

    /// The constant for an operand that is the union of these memory semantics.
    pub fn memory_semantics(&mut self, flags: &[MemorySemantics]) -> Value {
        self.word_constant(flags.iter().fold(0, |all, flag| all | flag.0))
    }

    fn word_constant(&mut self, value: u32) -> Value {
        let uint = self.type_int(32, false);
        self.constant(uint, value)
    }
}

impl Body<'_> {
    /// Appends an `OpLoad` of what `pointer` points to.
    pub fn load_from(&mut self, pointer: Value, memory_access: &[MemoryAccess]) -> Value {
        let base = self.builder.number(pointer, self.index);
        let ty = self.accessed_part(base, &[]).map(|(_, pointee)| pointee);
        let ty = self.inferred(Op::Load, ty);
        self.load(ty, pointer, memory_access)
    }

    /// Appends an `OpAccessChain`, whose type points to the part that `indices` select. Structs on
    /// the way must be defined already.
    pub fn access_chain_from(&mut self, base: Value, indices: &[Value]) -> Value {
        let mut number = |&id: &Value| self.builder.number(id, self.index);
        let (own, numbers): (_, Vec<u32>) = (number(&base), indices.iter().map(number).collect());
        let pointer = self.accessed_part(own, &numbers).map(|(class, part)| {
            let part = self.handle(part);
            self.type_pointer(StorageClass(class.0), part).0.number
        });
        let ty = self.inferred(Op::AccessChain, pointer);
        self.access_chain(ty, base, indices)
    }

    /// Appends an `OpCompositeExtract`, whose type is that of the part that `indices` select.
    pub fn extract_from(&mut self, composite: Value, indices: &[u32]) -> Value {
        let own = self.builder.number(composite, self.index);
        let ty = self.inferred(Op::CompositeExtract, self.extracted_part(own, indices));
        self.composite_extract(ty, composite, indices)
    }

    /// Appends an `OpControlBarrier`.
    pub fn barrier(&mut self, execution: Scope, memory: Scope, semantics: &[MemorySemantics]) {
        let (execution, memory) = (self.scope(execution), self.scope(memory));
        let semantics = self.memory_semantics(semantics);
        self.control_barrier(execution, memory, semantics);
    }

    fn inferred(&mut self, op: Op, ty: Result<u32, String>) -> Type {
        let ty =
            ty.inspect_err(|what| self.builder.misuse(self.index, format_args!("{op}: {what}")));
        self.handle(ty.unwrap_or(0))
    }
}
