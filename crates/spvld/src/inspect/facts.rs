//! What an input holds, as plain data. Names are the file's own text; see [`Printable`].
//!
//! [`Printable`]: crate::Printable

use crate::{
    PartKind,
    reflect::Reflection,
    spirv::{
        AddressingModel, BuiltIn, Capability, ExecutionMode, ExecutionModel, LinkageType,
        MemoryModel, StorageClass, Version,
    },
};

/// What [`Input::describe`](crate::Input::describe) tells.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Description {
    /// What kind of file it is.
    pub kind: InputKind,
    /// Its portable SPIR-V.
    pub modules: Vec<Module>,
    /// Its precompiled code.
    pub blobs: Vec<Blob>,
}

/// A kind of input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputKind {
    /// One module: binary, assembly, or what a `.slang-module` embeds.
    Module,
    /// An `ar` archive.
    Archive,
    /// A `.spvlib`.
    Library,
    /// A DXIL container.
    Dxil,
}

/// A SPIR-V module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Module {
    /// The name of the member, or of the input if that is one module.
    pub name: String,
    /// Its size.
    pub bytes: usize,
    /// Its SPIR-V version.
    pub version: Version,
    /// Its addressing model.
    pub addressing_model: AddressingModel,
    /// Its memory model.
    pub memory_model: MemoryModel,
    /// The capabilities that it declares.
    pub capabilities: Vec<Capability>,
    /// The extensions that it declares.
    pub extensions: Vec<String>,
    /// The text of each `OpSourceExtension`.
    pub source_extensions: Vec<String>,
    /// What it defines for others, apart from the bodies of its kernels.
    pub exports: Vec<Symbol>,
    /// What it needs from others, apart from built-ins.
    pub imports: Vec<Symbol>,
    /// Its entry points.
    pub entry_points: Vec<EntryPoint>,
    /// Its variables that have a binding, by set and binding.
    pub bindings: Vec<Variable>,
    /// What a host must know to use it.
    pub reflection: Reflection,
}

/// An exported or imported function or variable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Symbol {
    /// The name that it links by. [`demangle`](crate::demangle) gives the source's.
    pub name: String,
    /// Its linkage type.
    pub linkage: LinkageType,
    /// Whether it is a function. Otherwise it is a variable.
    pub is_function: bool,
    /// Its type in a notation close to C's, such as `u32(CrossWorkgroup f32*, f32x4)`.
    pub signature: String,
    /// The stages that an exported function can run in, as far as its own module tells; `None` if
    /// nothing there limits them.
    pub stages: Option<Vec<ExecutionModel>>,
}

/// An entry point. A kernel's wrapper and its body are one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name.
    pub name: String,
    /// Its stage.
    pub model: ExecutionModel,
    /// Its type, written as [`Symbol::signature`] is.
    pub signature: String,
    /// The symbol under which a kernel's body is exported.
    pub exported_as: Option<String>,
    /// Its execution modes.
    pub modes: Vec<Mode>,
    /// The variables that it lists.
    pub interface: Vec<Variable>,
}

/// An execution mode.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mode {
    /// Which one.
    pub mode: ExecutionMode,
    /// Its literals, and the values of its constants; `None` for an id without a fixed number,
    /// such as a specialization constant.
    pub operands: Vec<Option<u64>>,
}

/// A global variable.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// Its name, or else that of its block.
    pub name: Option<String>,
    /// Its storage class. A `BufferBlock` of old modules counts as `StorageBuffer`.
    pub storage_class: StorageClass,
    /// The type of what it holds, written as [`Symbol::signature`] is.
    pub data_type: String,
    /// Its `BuiltIn` decoration.
    pub built_in: Option<BuiltIn>,
    /// Its `Location` decoration.
    pub location: Option<u32>,
    /// Its `DescriptorSet` decoration.
    pub set: Option<u32>,
    /// Its `Binding` decoration.
    pub binding: Option<u32>,
}

/// Code that was compiled for one target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Blob {
    /// The name under which it was packed, or that of the input.
    pub name: String,
    /// What it is.
    pub kind: PartKind,
    /// What it was compiled for, such as `vulkan1.3` or `lib_6_3`.
    pub target: String,
    /// Its size.
    pub bytes: usize,
    /// What it defines. DXIL lists that only if it is a library.
    pub exports: Vec<BlobExport>,
}

/// Something that a [`Blob`] defines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BlobExport {
    /// The name that it links by.
    pub name: String,
    /// Its name in the source.
    pub demangled: String,
    /// For an entry point of DXIL, its stage as HLSL's `shader` attribute names it.
    pub stage: Option<String>,
}
