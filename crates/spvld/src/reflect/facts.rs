//! A reflection, as plain data. Names are the inputs' own text; see [`Printable`].
//!
//! [`Printable`]: crate::Printable

use super::{Access, Count, DataType, DescriptorType};
use crate::{
    ScalarType, SpecConstant,
    spirv::{Capability, ExecutionModel, Version},
};

/// The interface of one module. Collecting those of several, such as the stages that
/// [`split`](crate::split) gives, makes the interface of them all.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reflection {
    /// The SPIR-V version that the device needs.
    pub version: Version,
    /// The capabilities that it needs.
    pub capabilities: Vec<Capability>,
    /// The SPIR-V extensions that it needs.
    pub extensions: Vec<String>,
    /// The entry points. Those of a pipeline are in the order in which they run.
    pub entry_points: Vec<EntryPoint>,
    /// The descriptors, by set and binding.
    pub bindings: Vec<Binding>,
    /// The blocks of push constants. An entry point has at most one.
    pub push_constants: Vec<Variable>,
    /// The blocks that ray-tracing shaders find in their shader records.
    pub shader_records: Vec<Variable>,
    /// The specialization constants that are still open, by id.
    pub constants: Vec<SpecConstant>,
}

/// An entry point.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// Its name.
    pub name: String,
    /// Its stage.
    pub model: ExecutionModel,
    /// The size of its workgroups, if it has one.
    pub workgroup_size: Option<[Count; 3]>,
    /// Its inputs by location, without built-ins. Those of a vertex shader are the attributes.
    pub inputs: Vec<Varying>,
    /// Likewise its outputs. Those of a fragment shader go to the attachments.
    pub outputs: Vec<Varying>,
    /// The arguments of a kernel, in their order.
    pub arguments: Vec<Argument>,
}

/// An argument of a kernel.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Argument {
    /// Its name, if the compiler kept it.
    pub name: Option<String>,
    /// What the host gives for it.
    pub kind: ArgumentKind,
    /// Its type. LLVM does not keep the signedness of integers, and guesses what a pointer points to.
    pub ty: DataType,
    /// For a value, the size that `clSetKernelArg` takes.
    pub size: Option<u64>,
    /// What its qualifiers and attributes allow.
    pub declared_access: Access,
}

/// What the host gives for an [`Argument`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ArgumentKind {
    /// A scalar, a vector or a struct.
    Value,
    /// A buffer, for a `global` pointer.
    Global,
    /// A buffer, for a `constant` pointer.
    Constant,
    /// Only a size, for a `local` pointer.
    Local,
    /// An image.
    Image,
    /// A sampler.
    Sampler,
    /// Anything else, such as a pipe or a queue.
    Other,
}

impl ArgumentKind {
    /// Its name in lower case, such as `global`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Value => "value",
            Self::Global => "global",
            Self::Constant => "constant",
            Self::Local => "local",
            Self::Image => "image",
            Self::Sampler => "sampler",
            Self::Other => "other",
        }
    }
}

/// An input or an output. Each member of a block is one.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Varying {
    /// Its name, such as `block.colour`.
    pub name: Option<String>,
    /// Its HLSL semantic, such as `TEXCOORD1`, if the module has that or DXC's name for it.
    pub semantic: Option<String>,
    /// Its first location.
    pub location: u32,
    /// How many locations it takes.
    pub locations: u32,
    /// Its first component.
    pub component: u32,
    /// 1 for the second source of dual-source blending, and otherwise 0.
    pub index: u32,
    /// Its type, without the array over vertices or primitives that some stages have.
    pub ty: DataType,
    /// Whether the entry point's code reads or writes it.
    pub is_used: bool,
}

/// One binding of a descriptor set layout. A place has several only where variables of different
/// descriptor types share it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Binding {
    /// Its set.
    pub set: u32,
    /// Its number, unless the shader gives none.
    pub binding: Option<u32>,
    /// The type that serves all its variables.
    pub descriptor_type: DescriptorType,
    /// How many descriptors the longest variable takes. A runtime array has no count.
    pub count: Option<Count>,
    /// What the code may do with it.
    pub access: Access,
    /// The stages whose code uses it.
    pub stages: Vec<ExecutionModel>,
    /// Each different declaration of it. There is at least one.
    pub variables: Vec<Variable>,
}

/// A resource or a block, as a shader declares it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Variable {
    /// Its name, or else that of its block.
    pub name: Option<String>,
    /// Its type.
    pub ty: DataType,
    /// What the code may do with it. A library's code counts, though it has no entry point.
    pub access: Access,
    /// What its decorations allow.
    pub declared_access: Access,
    /// Its `InputAttachmentIndex`.
    pub input_attachment_index: Option<u32>,
    /// The stages whose code uses it.
    pub stages: Vec<ExecutionModel>,
    /// Their positions in [`Reflection::entry_points`].
    pub entry_points: Vec<usize>,
}

/// The format of a vertex attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Format {
    /// Vulkan's name without its prefix, such as `R32G32B32_SFLOAT`.
    pub name: String,
    /// Its `VkFormat`.
    pub number: u32,
}

impl Variable {
    /// The bytes of a block from its first member to the end of its last, in whole words. For push
    /// constants, this is the range of the pipeline layout.
    pub fn range(&self) -> Option<std::ops::Range<u64>> {
        let block = self.ty.innermost();
        let start = block.members().iter().filter_map(|member| member.offset).min()?;
        Some(u64::from(start / 4 * 4)..block.size()?.checked_next_multiple_of(4)?)
    }
}

impl Varying {
    /// The format that gives it its values unconverted. For a matrix or an array, that of each
    /// column or element.
    pub fn format(&self) -> Option<Format> {
        let (scalar, own) = match *self.ty.innermost() {
            DataType::Scalar(scalar) => (scalar, 1),
            DataType::Vector { scalar, components: count }
            | DataType::Matrix { scalar, rows: count, .. } => (scalar, count),
            _ => return None,
        };
        let (suffix, among_kinds) = match scalar {
            ScalarType::Uint(_) => ("UINT", 0),
            ScalarType::Int(_) => ("SINT", 1),
            _ => ("SFLOAT", 2),
        };
        // Vulkan numbers the formats of one width in rows: one for each count of channels.
        let (first_uint, row) = match scalar.bits() {
            16 => (74, 7),
            32 => (98, 3),
            64 => (110, 3),
            _ => return None,
        };
        let count = own.saturating_add(self.component / scalar.bits().div_ceil(32));
        let channels = ["R", "G", "B", "A"].get(..count as usize).filter(|_| count > 0)?;
        let channels: String =
            channels.iter().map(|own| format!("{own}{}", scalar.bits())).collect();
        let number = first_uint + row * (count - 1) + among_kinds;
        Some(Format { name: format!("{channels}_{suffix}"), number })
    }
}

/// The `VkShaderStageFlags` of some stages.
pub fn stage_flags(stages: &[ExecutionModel]) -> u32 {
    use ExecutionModel as M;
    let flag = |&model: &M| match model {
        M::Vertex => 1,
        M::TessellationControl => 1 << 1,
        M::TessellationEvaluation => 1 << 2,
        M::Geometry => 1 << 3,
        M::Fragment => 1 << 4,
        M::GLCompute => 1 << 5,
        M::TaskEXT | M::TaskNV => 1 << 6,
        M::MeshEXT | M::MeshNV => 1 << 7,
        M::RayGenerationKHR => 1 << 8,
        M::AnyHitKHR => 1 << 9,
        M::ClosestHitKHR => 1 << 10,
        M::MissKHR => 1 << 11,
        M::IntersectionKHR => 1 << 12,
        M::CallableKHR => 1 << 13,
        _ => 0,
    };
    stages.iter().map(flag).fold(0, |all, one| all | one)
}
