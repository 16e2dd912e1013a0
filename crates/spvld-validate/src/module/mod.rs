//! The tables that describe a module. `index` and `bodies` fill them in one walk, and every rule only reads them.

mod bodies;
mod calls;
pub(crate) mod decorations;
pub(crate) mod entries;
mod features;
mod id_map;
mod index;
pub(crate) mod sections;
pub(crate) mod types;

use std::ops::Range;

use spvld_grammar::{
    ExtSet, Inst, Instructions, Op, Version,
    enums::{AddressingModel, Capability, MemoryModel, StorageClass},
};

pub(crate) use self::{bodies::Observer, id_map::IdMap};
use self::{decorations::Notes, entries::Entry, features::Features, types::Type};
use crate::{Options, sets::Stages};

/// Where and how an id is defined. All is zero for an id that is not.
#[derive(Clone, Copy, Default)]
pub(crate) struct Def {
    /// The word at which its instruction starts.
    pub at: u32,
    /// For a value, its type's row in [`Module::types`]. A function is not a value.
    pub ty: u32,
    /// The row of a type, label, function or extended set in its own table. For a value, the row of
    /// its block, [`Def::PARAMETER`], or 0 outside functions.
    pub row: u32,
    opcode: u16,
    pub flags: u16,
}

impl Def {
    pub const PARAMETER: u32 = u32::MAX;

    pub const TYPE: u16 = 1;
    pub const FORWARD_POINTER: u16 = 1 << 1;
    pub const CONSTANT: u16 = 1 << 2;
    pub const SPECIALISABLE: u16 = 1 << 3;
    pub const GLOBAL_VARIABLE: u16 = 1 << 4;
    pub const LOGICAL_POINTER: u16 = 1 << 5;
    /// It has a narrow type that the module may only store and convert.
    pub const STORAGE_ONLY: u16 = 1 << 6;
    pub const SAMPLED_IMAGE: u16 = 1 << 7;
    pub const NON_SEMANTIC: u16 = 1 << 8;
    /// It has a decoration that limits where it is used.
    pub const WATCHED: u16 = 1 << 9;
    /// The values of which each use needs a look.
    pub const RESTRICTED: u16 = Self::GLOBAL_VARIABLE
        | Self::LOGICAL_POINTER
        | Self::STORAGE_ONLY
        | Self::SAMPLED_IMAGE
        | Self::NON_SEMANTIC
        | Self::WATCHED;

    #[inline(always)]
    fn of(inst: Inst<'_>, ty: u32, row: u32, flags: u16) -> Self {
        Self { at: inst.at as u32, ty, row, opcode: inst.op().0, flags }
    }

    #[inline]
    pub fn op(self) -> Op {
        Op(self.opcode)
    }

    #[inline]
    pub fn is(self, flag: u16) -> bool {
        self.flags & flag != 0
    }

    pub fn is_variable(self) -> bool {
        matches!(self.op(), Op::Variable | Op::UntypedVariableKHR)
    }
}

/// The words at which a block's instructions start.
#[derive(Clone, Copy, Default)]
pub(crate) struct Block {
    pub label: u32,
    /// Its merge instruction, or 0.
    pub merge: u32,
    pub terminator: u32,
}

#[derive(Clone, Default)]
pub(crate) struct Function {
    pub id: u32,
    /// Its words, from `OpFunction` to after `OpFunctionEnd`.
    pub words: Range<u32>,
    /// Its rows in [`Module::blocks`].
    pub blocks: Range<u32>,
    /// Its rows in [`Module::calls`].
    pub calls: Range<u32>,
    /// All that is true of some entry point that reaches it.
    pub stages: Stages,
    pub is_entry_point: bool,
}

/// An imported set of extended instructions.
#[derive(Clone, Copy)]
pub(crate) struct Import {
    pub set: Option<ExtSet>,
    pub is_non_semantic: bool,
    /// The number that ends its name, if one does.
    pub revision: Option<u32>,
}

pub(crate) struct Module<'a> {
    pub words: &'a [u32],
    pub options: &'a Options,
    pub version: Version,
    last_id: u32,
    pub features: Features,
    pub addressing: AddressingModel,
    pub memory_model: MemoryModel,
    pub is_vulkan: bool,
    /// Whether it declares the `Shader` capability.
    pub is_shader: bool,
    defs: IdMap<Def>,
    /// Row 0 stands for no type.
    pub types: Vec<Type>,
    /// Row 0 stands for no block.
    pub blocks: Vec<Block>,
    pub functions: Vec<Function>,
    /// The callee of each `OpFunctionCall`: its id while the module is read, and then its row.
    pub calls: Vec<u32>,
    pub imports: Vec<Import>,
    pub entries: Vec<Entry>,
    /// The function and the position of each execution mode, sorted.
    modes: Vec<(u32, u32)>,
    /// The ids of the variables outside functions.
    pub variables: Vec<u32>,
    /// What is decorated as the built-in `WorkgroupSize`.
    pub workgroup_size: Option<u32>,
    /// Row 0 has no decorations.
    pub notes: Vec<Notes>,
    note_rows: IdMap<u32>,
    /// Where the functions or the graphs start.
    pub globals_end: usize,
}

impl<'a> Module<'a> {
    #[inline(always)]
    pub fn def(&self, id: u32) -> Def {
        self.defs.get(id)
    }

    #[inline(always)]
    pub fn inst_at(&self, at: u32) -> Inst<'a> {
        Inst::read(self.words, at as usize)
    }

    /// The instruction that defines `id`, or an empty one.
    #[inline]
    pub fn inst_of(&self, id: u32) -> Inst<'a> {
        match self.def(id).at {
            0 => Inst { words: &[], at: 0 },
            at => self.inst_at(at),
        }
    }

    pub fn instructions(&self, words: Range<usize>) -> Instructions<'a> {
        Instructions::new(&self.words[..words.end], words.start)
    }

    /// A table by id, which is fast for these ids.
    pub fn id_map_for<T: Copy + Default>(&self, ids: &[u32]) -> IdMap<T> {
        IdMap::new(ids.iter().max().map_or(0, |last| last + 1), self.words.len())
    }

    /// The type that `id` names.
    #[inline(always)]
    pub fn ty(&self, id: u32) -> &Type {
        let def = self.def(id);
        &self.types[if def.is(Def::TYPE) { def.row as usize } else { 0 }]
    }

    /// The type of the value `id`.
    #[inline(always)]
    pub fn type_of(&self, id: u32) -> &Type {
        &self.types[self.def(id).ty as usize]
    }

    /// What a pointer points to, or the element, column or component of a composite.
    #[inline]
    pub fn inner(&self, ty: &Type) -> &Type {
        self.ty(ty.inner)
    }

    /// The element of an array, or else the type itself.
    pub fn without_array<'t>(&'t self, ty: &'t Type) -> &'t Type {
        if ty.is_array() { self.inner(ty) } else { ty }
    }

    /// What is left of a type inside all its arrays.
    pub fn without_arrays(&self, ty: &Type) -> &Type {
        self.ty(ty.innermost)
    }

    /// The ids of a struct's members.
    pub fn members(&self, ty: &Type) -> &'a [u32] {
        if ty.op == Op::TypeStruct { self.inst_at(ty.at).rest(2) } else { &[] }
    }

    /// The value of an integer constant that cannot be specialised, without its sign extended.
    #[inline]
    pub fn constant(&self, id: u32) -> Option<u64> {
        let def = self.def(id);
        if def.is(Def::SPECIALISABLE) { None } else { self.default_value(id) }
    }

    /// The same, or the default of a specialization constant.
    pub fn default_value(&self, id: u32) -> Option<u64> {
        let def = self.def(id);
        if !self.types[def.ty as usize].is(types::INT_SCALAR) {
            return None;
        }
        match def.op() {
            Op::ConstantNull => Some(0),
            Op::Constant | Op::SpecConstant => {
                let inst = self.inst_at(def.at);
                Some(u64::from(inst.word(3)) | u64::from(inst.word(4)) << 32)
            }
            _ => None,
        }
    }

    /// Whether `id` is a constant of any kind, or undefined.
    pub fn is_constant_or_undef(&self, id: u32) -> bool {
        let def = self.def(id);
        def.is(Def::CONSTANT) || matches!(def.op(), Op::Undef | Op::PoisonKHR)
    }

    /// The type of what a variable holds. An untyped variable may have none.
    pub fn data_type(&self, variable: Inst<'_>) -> &Type {
        match variable.op() {
            Op::UntypedVariableKHR => self.ty(variable.word(4)),
            _ => self.inner(self.ty(variable.word(1))),
        }
    }

    pub fn function(&self, id: u32) -> Option<&Function> {
        let def = self.def(id);
        self.functions.get(def.row as usize).filter(|_| def.op() == Op::Function)
    }

    /// The function that holds the word at `at`.
    pub fn function_around(&self, at: u32) -> Option<&Function> {
        let next = self.functions.partition_point(|function| function.words.end <= at);
        self.functions.get(next).filter(|function| function.words.contains(&at))
    }

    #[inline]
    pub fn import(&self, id: u32) -> Option<Import> {
        let def = self.def(id);
        // One that stands in a function has its block's row, until the second walk refuses it.
        self.imports.get(def.row as usize).copied().filter(|_| def.op() == Op::ExtInstImport)
    }

    /// Whether the module declares a capability, itself or through another.
    #[inline]
    pub fn has(&self, capability: Capability) -> bool {
        self.features.declares(capability)
    }

    /// Whether a rule that requires one of these capabilities is met.
    pub fn enables(&self, capabilities: &[Capability]) -> bool {
        self.features.has_unknown || capabilities.iter().any(|&capability| self.has(capability))
    }

    /// Whether pointers are abstract, except those to `PhysicalStorageBuffer`.
    #[inline]
    pub fn is_logical(&self) -> bool {
        matches!(
            self.addressing,
            AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64
        )
    }

    /// Whether a logical pointer to this class may be chosen at run time.
    pub fn has_variable_pointers(&self, class: StorageClass) -> bool {
        match class {
            StorageClass::StorageBuffer => self.has(Capability::VariablePointersStorageBuffer),
            StorageClass::Workgroup => self.has(Capability::VariablePointers),
            _ => false,
        }
    }
}
