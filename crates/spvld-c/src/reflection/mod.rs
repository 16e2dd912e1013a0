//! A reflection, as C structs.

mod convert;

use std::ffi::c_char;

pub(crate) use self::convert::Reflected;

/// Stands for a 32-bit number that does not apply.
pub const SPVLD_NONE: u32 = 0xFFFF_FFFF;

/// What a host must know to make a pipeline. All that it points to belongs to its module or list of
/// modules. Names are the inputs' own text, and NULL where there is none. Each list of pointers has a
/// count, and also ends with a NULL.
#[repr(C)]
pub struct Reflection {
    /// The SPIR-V version that the device needs, as in a module's header: 0x00010300 is 1.3.
    pub version: u32,
    /// Each `SpvCapability` that it needs.
    pub capabilities: *const u32,
    pub capability_count: usize,
    /// The SPIR-V extensions that it needs.
    pub extensions: *const *const c_char,
    pub extension_count: usize,
    /// The entry points. Those of a pipeline are in the order in which they run.
    pub stages: *const *const Stage,
    pub stage_count: usize,
    /// The descriptors, by set and binding.
    pub bindings: *const *const Binding,
    pub binding_count: usize,
    /// The blocks of push constants. A stage has at most one.
    pub push_constants: *const *const Variable,
    pub push_constant_count: usize,
    /// The blocks that ray-tracing shaders find in their shader records.
    pub shader_records: *const *const Variable,
    pub shader_record_count: usize,
    /// The specialization constants that are still open, by id.
    pub constants: *const *const SpecConstant,
    pub constant_count: usize,
}

/// An entry point, with its interface.
#[repr(C)]
pub struct Stage {
    pub name: *const c_char,
    /// Its `SpvExecutionModel`.
    pub model: u32,
    /// Its `VkShaderStageFlagBits`, or 0 for a kernel.
    pub stage: u32,
    /// The three sides of its workgroups, or three NULLs.
    pub workgroup_size: [*const Count; 3],
    /// Its inputs by location, without built-ins. Those of a vertex shader are the attributes.
    pub inputs: *const *const Varying,
    pub input_count: usize,
    /// Likewise its outputs. Those of a fragment shader go to the attachments.
    pub outputs: *const *const Varying,
    pub output_count: usize,
    /// The arguments of a kernel, in their order.
    pub arguments: *const *const Argument,
    pub argument_count: usize,
}

/// What the host gives for an argument. Treat a value that is not listed here as `SPVLD_ARGUMENT_OTHER`.
pub type ArgumentKind = i32;

/// Such as a pipe or a queue.
pub const SPVLD_ARGUMENT_OTHER: ArgumentKind = 0;
/// A scalar, a vector or a struct.
pub const SPVLD_ARGUMENT_VALUE: ArgumentKind = 1;
/// A buffer, for a `global` pointer.
pub const SPVLD_ARGUMENT_GLOBAL: ArgumentKind = 2;
/// A buffer, for a `constant` pointer.
pub const SPVLD_ARGUMENT_CONSTANT: ArgumentKind = 3;
/// Only a size, for a `local` pointer.
pub const SPVLD_ARGUMENT_LOCAL: ArgumentKind = 4;
pub const SPVLD_ARGUMENT_IMAGE: ArgumentKind = 5;
pub const SPVLD_ARGUMENT_SAMPLER: ArgumentKind = 6;

/// An argument of a kernel.
#[repr(C)]
pub struct Argument {
    pub name: *const c_char,
    pub kind: ArgumentKind,
    /// What its qualifiers and attributes allow.
    pub declared_access: Access,
    /// For a value, the size that `clSetKernelArg` takes. Otherwise 0.
    pub size: u64,
    /// LLVM does not keep the signedness of integers, and guesses what a pointer points to.
    pub r#type: *const Type,
}

/// An input or an output. Each member of a block is one.
#[repr(C)]
pub struct Varying {
    pub name: *const c_char,
    /// Its first location, how many it takes, and its first component.
    pub location: u32,
    pub location_count: u32,
    pub component: u32,
    /// 1 for the second source of dual-source blending, and otherwise 0.
    pub index: u32,
    /// The `VkFormat` that gives it, or each of its columns or elements, unconverted. 0 if none does.
    pub format: u32,
    /// Whether the stage's code reads or writes it.
    pub is_used: bool,
    /// Without the array over vertices or primitives that some stages have.
    pub r#type: *const Type,
    /// Its HLSL semantic, such as "TEXCOORD1", or NULL.
    pub semantic: *const c_char,
}

/// `SPVLD_ACCESS_READ`, `SPVLD_ACCESS_WRITE`, both or neither.
pub type Access = u32;

pub const SPVLD_ACCESS_READ: Access = 1;
pub const SPVLD_ACCESS_WRITE: Access = 2;

/// One binding of a descriptor set layout. A place has several only where variables of different
/// descriptor types share it.
#[repr(C)]
pub struct Binding {
    pub set: u32,
    /// `SPVLD_NONE` if the shader gives none.
    pub binding: u32,
    /// The `VkDescriptorType` that serves all its variables, or `SPVLD_NONE` for one of a vendor.
    pub descriptor_type: u32,
    /// The `VkShaderStageFlags` of the stages whose code uses it.
    pub stages: u32,
    /// What the code may do with it.
    pub access: Access,
    /// How many descriptors the longest variable takes. NULL for a runtime array.
    pub count: *const Count,
    /// Each different declaration of it. There is at least one.
    pub variables: *const *const Variable,
    pub variable_count: usize,
}

/// A resource or a block, as a shader declares it.
#[repr(C)]
pub struct Variable {
    /// Its name, or else that of its block.
    pub name: *const c_char,
    pub r#type: *const Type,
    /// The bytes of a block from its first member to its end: a `VkPushConstantRange`. Otherwise 0.
    pub offset: u64,
    pub size: u64,
    /// The `VkShaderStageFlags` of the stages whose code uses it.
    pub stages: u32,
    /// What the code may do with it, and what its decorations allow.
    pub access: Access,
    pub declared_access: Access,
    /// Its `InputAttachmentIndex`, or `SPVLD_NONE`.
    pub input_attachment_index: u32,
    /// The positions of its users in the reflection's `stages`.
    pub users: *const usize,
    pub user_count: usize,
}

/// What a type is. Treat a value that is not listed here as `SPVLD_TYPE_OTHER`.
pub type TypeKind = i32;

/// Such as a sampler.
pub const SPVLD_TYPE_OTHER: TypeKind = 0;
pub const SPVLD_TYPE_BOOL: TypeKind = 1;
pub const SPVLD_TYPE_INT: TypeKind = 2;
pub const SPVLD_TYPE_UINT: TypeKind = 3;
pub const SPVLD_TYPE_FLOAT: TypeKind = 4;
pub const SPVLD_TYPE_VECTOR: TypeKind = 5;
pub const SPVLD_TYPE_MATRIX: TypeKind = 6;
pub const SPVLD_TYPE_ARRAY: TypeKind = 7;
pub const SPVLD_TYPE_STRUCT: TypeKind = 8;
/// A buffer address.
pub const SPVLD_TYPE_POINTER: TypeKind = 9;
/// An image, a texel buffer or an input attachment.
pub const SPVLD_TYPE_IMAGE: TypeKind = 10;

/// The type of a variable or a member. A field that does not apply to it is 0, false or NULL.
#[repr(C)]
pub struct Type {
    pub kind: TypeKind,
    /// As in messages, such as "f32x4" and "Light[8]".
    pub name: *const c_char,
    /// The bytes from its start to the end of its last member. A runtime array counts as empty.
    pub size: u64,
    /// The scalar of a vector, a matrix or a texel, the element of an array, or a pointee.
    pub element: *const Type,
    /// The components of a vector or of a matrix's column, and the columns of a matrix.
    pub rows: u32,
    pub columns: u32,
    /// In a block, the bytes between the elements of an array, or a matrix's stored columns or rows.
    pub stride: u32,
    pub is_row_major: bool,
    /// That of an array. NULL for a runtime array.
    pub length: *const Count,
    pub members: *const *const Member,
    pub member_count: usize,
    /// An image's `SpvDim` and `SpvImageFormat`.
    pub dim: u32,
    pub format: u32,
    pub is_arrayed: bool,
    pub is_multisampled: bool,
}

/// A member of a struct.
#[repr(C)]
pub struct Member {
    pub name: *const c_char,
    /// In a block, the bytes from the start of its struct. Otherwise `SPVLD_NONE`.
    pub offset: u32,
    pub r#type: *const Type,
}

/// An array's length or a workgroup's side, which specialization constants may decide.
#[repr(C)]
pub struct Count {
    /// Its value while every constant has its default, or 0 if only a driver can compute that.
    pub value: u64,
    /// The `SpecId`s that it depends on.
    pub constants: *const u32,
    pub constant_count: usize,
}

/// A specialization constant.
#[repr(C)]
pub struct SpecConstant {
    /// Its `SpecId`.
    pub id: u32,
    pub name: *const c_char,
    pub r#type: *const Type,
    /// Its default, as the option spec takes it.
    pub default_value: *const c_char,
}
