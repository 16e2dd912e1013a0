//! What rules ask of a type, worked out once when it is declared.

use std::fmt;

use spvld_grammar::{
    Inst, Op,
    enums::{Capability, FPEncoding, StorageClass},
};

use super::{Def, Module};
use crate::error::Verdict;

/// A type has exactly one kind, one shape and one width. A set of types has the bits of all of
/// them, so that `INT | SCALAR | V2 | W32` is a 32-bit integer or a pair of those, and one `and`
/// tells whether a type is in the set.
pub(crate) type Traits = u64;

// Kinds. A vector or a matrix has the kind and the width of its scalars.
pub const VOID: Traits = 1;
pub const BOOL: Traits = 1 << 1;
pub const UINT: Traits = 1 << 2;
pub const SINT: Traits = 1 << 3;
/// In IEEE 754's encoding, which is the only one that most arithmetic takes.
pub const FLOAT: Traits = 1 << 4;
pub const BFLOAT: Traits = 1 << 5;
pub const FLOAT8: Traits = 1 << 6;
pub const MICROSCALED: Traits = 1 << 7;
pub const POINTER: Traits = 1 << 8;
pub const IMAGE: Traits = 1 << 9;
pub const SAMPLER: Traits = 1 << 10;
pub const SAMPLED_IMAGE: Traits = 1 << 11;
pub const ARRAY: Traits = 1 << 12;
pub const RUNTIME_ARRAY: Traits = 1 << 13;
pub const STRUCT: Traits = 1 << 14;
pub const EVENT: Traits = 1 << 15;
pub const DEVICE_EVENT: Traits = 1 << 16;
pub const RESERVE_ID: Traits = 1 << 17;
pub const QUEUE: Traits = 1 << 18;
pub const PIPE: Traits = 1 << 19;
pub const PIPE_STORAGE: Traits = 1 << 20;
pub const NAMED_BARRIER: Traits = 1 << 21;
pub const ACCELERATION_STRUCTURE: Traits = 1 << 22;
pub const RAY_QUERY: Traits = 1 << 23;
pub const HIT_OBJECT: Traits = 1 << 24;
pub const TENSOR: Traits = 1 << 25;
pub const TENSOR_LAYOUT: Traits = 1 << 26;
pub const TENSOR_VIEW: Traits = 1 << 27;
pub const BUFFER: Traits = 1 << 28;
pub const OPAQUE: Traits = 1 << 29;
pub const OTHER: Traits = 1 << 30;
/// The kind of what is no type, which is in no set.
pub const MISSING: Traits = 1 << 31;
pub const KINDS: Traits = MISSING - 1;

// Shapes. Whatever is no vector or matrix counts as a scalar.
pub const SCALAR: Traits = 1 << 32;
pub const V2: Traits = 1 << 33;
pub const V3: Traits = 1 << 34;
pub const V4: Traits = 1 << 35;
/// A vector of any other length, or of one that a specialization constant gives.
pub const LONG: Traits = 1 << 36;
pub const MATRIX: Traits = 1 << 37;
pub const COOPERATIVE: Traits = 1 << 38;
pub const VECTOR: Traits = V2 | V3 | V4 | LONG;
pub const SHAPES: Traits = SCALAR | VECTOR | MATRIX | COOPERATIVE;

pub const W8: Traits = 1 << 40;
pub const W16: Traits = 1 << 41;
pub const W32: Traits = 1 << 42;
pub const W64: Traits = 1 << 43;
pub const OTHER_WIDTH: Traits = 1 << 44;
pub const WIDTHS: Traits = W8 | W16 | W32 | W64 | OTHER_WIDTH;

// These stand only in `Type::holds`.
pub const HOLDS_INT8: Traits = 1 << 48;
pub const HOLDS_INT16: Traits = 1 << 49;
pub const HOLDS_FLOAT16: Traits = 1 << 50;
pub const HOLDS_DEVICE_ADDRESS: Traits = 1 << 51;
pub const HOLDS_LOGICAL_POINTER: Traits = 1 << 52;
pub const HOLDS_SIZED_BY_ID: Traits = 1 << 53;
pub const HOLDS_UNSIZED_VECTOR: Traits = 1 << 54;
/// A narrow scalar whose capability for arithmetic is not declared.
pub const HOLDS_STORAGE_ONLY: Traits = 1 << 55;
pub const HOLDS_BLOCK: Traits = 1 << 56;

pub const INT: Traits = UINT | SINT;
pub const ANY_FLOAT: Traits = FLOAT | BFLOAT | FLOAT8 | MICROSCALED;
pub const NUMBER: Traits = INT | ANY_FLOAT;
pub const INT_SCALAR: Traits = INT | SCALAR;
pub const DESCRIPTOR: Traits =
    IMAGE | SAMPLER | SAMPLED_IMAGE | ACCELERATION_STRUCTURE | TENSOR | BUFFER;

/// The set with any kind, shape or width where `traits` names none.
#[inline(always)]
pub const fn completed(traits: Traits) -> Traits {
    const fn all_if_none(traits: Traits, group: Traits) -> Traits {
        if traits & group == 0 { group } else { 0 }
    }
    traits | all_if_none(traits, KINDS) | all_if_none(traits, SHAPES) | all_if_none(traits, WIDTHS)
}

/// The checks that follow types recurse, so this bounds their stack.
const DEEPEST_NESTING: u16 = 1024;

#[derive(Clone, Copy)]
pub(crate) struct Type {
    pub traits: Traits,
    /// The traits of the type and of all its parts, but not of what a pointer points to.
    pub holds: Traits,
    pub id: u32,
    pub at: u32,
    /// Its component, column, element, pointee, image, sampled type or return type.
    pub inner: u32,
    /// The scalar of a vector or a matrix. Any other type has itself.
    pub scalar: u32,
    /// The type inside all its arrays.
    pub innermost: u32,
    /// Its components, columns, elements or members: 1 for a scalar, and 0 if that is not known.
    pub count: u32,
    pub width: u32,
    pub storage: StorageClass,
    pub op: Op,
    /// The flags that each value of this type has in its [`Def`].
    pub value_flags: u16,
    /// Whether some instruction has it as its result type.
    pub has_values: bool,
    pub struct_depth: u16,
    depth: u16,
}

impl Type {
    pub const NONE: Self = Self {
        traits: MISSING | SCALAR | OTHER_WIDTH,
        holds: 0,
        id: 0,
        at: 0,
        inner: 0,
        scalar: 0,
        innermost: 0,
        count: 0,
        width: 0,
        storage: StorageClass(u32::MAX),
        op: Op::Nop,
        value_flags: 0,
        has_values: false,
        struct_depth: 0,
        depth: 0,
    };

    /// Whether it is in a set of types.
    #[inline(always)]
    pub fn is(&self, set: Traits) -> bool {
        self.traits & !completed(set) == 0
    }

    #[inline]
    pub fn holds(&self, any: Traits) -> bool {
        self.holds & any != 0
    }

    #[inline]
    pub fn exists(&self) -> bool {
        self.id != 0
    }

    #[inline]
    pub fn is_array(&self) -> bool {
        self.traits & (ARRAY | RUNTIME_ARRAY) != 0
    }

    #[inline]
    pub fn is_pointer(&self) -> bool {
        self.is(POINTER | SCALAR)
    }

    /// Whether `value`, a constant of this integer type, is below 0.
    #[inline]
    pub fn is_negative(&self, value: u64) -> bool {
        self.traits & SINT != 0 && value >> (self.width.clamp(1, 64) - 1) & 1 != 0
    }

    /// The size in bytes of the widest scalar in it.
    pub fn largest_scalar(&self) -> u32 {
        let sizes = [(W64 | HOLDS_DEVICE_ADDRESS, 8), (W32, 4), (W16, 2)];
        sizes.into_iter().find(|&(held, _)| self.holds(held)).map_or(1, |(_, size)| size)
    }

    /// Whether it has `count` parts, or may have once it is specialised.
    #[inline]
    pub fn may_count(&self, count: usize) -> bool {
        self.count as usize == count || self.count == 0 && self.op != Op::TypeStruct
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.exists() { write!(f, "%{}", self.id) } else { f.write_str("no type") }
    }
}

impl Module<'_> {
    /// Describes the type that `inst` declares. Its parts must come before it, or be forward
    /// pointers, so that no type holds itself.
    pub(super) fn describe_type(&self, inst: Inst<'_>) -> Verdict<Type> {
        let (id, op) = (inst.word(1), inst.op());
        let mut ty =
            Type { id, at: inst.at as u32, op, scalar: id, innermost: id, count: 1, ..Type::NONE };
        ty.traits = kind_of(inst) | SCALAR | OTHER_WIDTH;
        match op {
            Op::TypeInt | Op::TypeFloat => self.describe_number(inst, &mut ty),
            Op::TypeVector | Op::TypeVectorIdEXT => self.describe_vector(inst, &mut ty)?,
            Op::TypeMatrix => self.arrange(&mut ty, inst.word(2), MATRIX, inst.word(3))?,
            Op::TypeCooperativeMatrixKHR | Op::TypeCooperativeMatrixNV => {
                self.arrange(&mut ty, inst.word(2), COOPERATIVE, 0)?;
            }
            Op::TypeArray | Op::TypeRuntimeArray | Op::TypeNodePayloadArrayAMDX => {
                ty.inner = inst.word(2);
                ty.count = self.known_count(inst.word(3));
                let element = self.add_part(&mut ty, inst.word(2))?;
                ty.innermost = if element.is_array() { element.innermost } else { ty.inner };
                ty.struct_depth = 0;
            }
            Op::TypeStruct => {
                for &member in inst.rest(2) {
                    self.add_part(&mut ty, member)?;
                }
                ty.count = inst.rest(2).len() as u32;
                ty.struct_depth += 1;
            }
            Op::TypePointer | Op::TypeUntypedPointerKHR => {
                ty.storage = StorageClass(inst.word(2));
                ty.inner = inst.word(3);
                if ty.storage == StorageClass::PhysicalStorageBuffer {
                    ty.holds |= HOLDS_DEVICE_ADDRESS;
                } else if self.is_logical() {
                    ty.holds |= HOLDS_LOGICAL_POINTER;
                    ty.value_flags |= Def::LOGICAL_POINTER;
                }
            }
            Op::TypeImage | Op::TypeSampledImage | Op::TypeFunction | Op::TypeTensorARM => {
                ty.inner = inst.word(2);
            }
            _ => {}
        }
        ty.holds |= ty.traits;
        if ty.holds(HOLDS_STORAGE_ONLY) {
            ty.value_flags |= Def::STORAGE_ONLY;
        }
        Ok(ty)
    }

    /// Whether two types are one, or are arrays or structs whose parts match.
    pub fn match_logically(&self, one: &Type, other: &Type) -> bool {
        let (mut work, mut seen) = (vec![(one, other)], foldhash::HashSet::default());
        while let Some((one, other)) = work.pop() {
            if one.id == other.id || !seen.insert((one.id, other.id)) {
                continue;
            }
            if !one.is(ARRAY | STRUCT) || (one.op, one.count) != (other.op, other.count) {
                return false;
            }
            let members = self.members(one).iter().zip(self.members(other));
            let parts = members.chain([(&one.inner, &other.inner)]);
            work.extend(parts.map(|(&one, &other)| (self.ty(one), self.ty(other))));
        }
        true
    }

    fn describe_number(&self, inst: Inst<'_>, ty: &mut Type) {
        ty.width = inst.word(2);
        let width = match ty.width {
            8 => W8,
            16 => W16,
            32 => W32,
            64 => W64,
            _ => OTHER_WIDTH,
        };
        ty.traits = ty.traits & !WIDTHS | width;
        let (narrow, arithmetic) = match ty.width {
            8 if ty.is(INT) => (HOLDS_INT8, Capability::Int8),
            16 if ty.is(INT) => (HOLDS_INT16, Capability::Int16),
            16 if ty.is(FLOAT) => (HOLDS_FLOAT16, Capability::Float16),
            _ => return,
        };
        ty.holds |= narrow;
        if self.is_shader && !self.enables(&[arithmetic]) {
            ty.holds |= HOLDS_STORAGE_ONLY;
        }
    }

    fn describe_vector(&self, inst: Inst<'_>, ty: &mut Type) -> Verdict {
        let is_by_id = inst.op() == Op::TypeVectorIdEXT;
        let count = if is_by_id { self.known_count(inst.word(3)) } else { inst.word(3) };
        let shape = match count {
            2 => V2,
            3 => V3,
            4 => V4,
            _ => LONG,
        };
        if is_by_id {
            ty.holds |= HOLDS_SIZED_BY_ID | if count == 0 { HOLDS_UNSIZED_VECTOR } else { 0 };
        }
        self.arrange(ty, inst.word(2), shape, count)
    }

    /// Makes `ty` a vector or a matrix of `part`.
    fn arrange(&self, ty: &mut Type, part: u32, shape: Traits, count: u32) -> Verdict {
        let described = self.add_part(ty, part)?;
        ty.traits = described.traits & !SHAPES | shape;
        (ty.inner, ty.scalar, ty.count) = (part, described.scalar, count);
        (ty.width, ty.storage) = (described.width, described.storage);
        Ok(())
    }

    fn known_count(&self, length: u32) -> u32 {
        self.constant(length).map_or(0, |count| u32::try_from(count).unwrap_or(u32::MAX))
    }

    fn add_part(&self, whole: &mut Type, id: u32) -> Verdict<&Type> {
        let (def, part) = (self.def(id), self.ty(id));
        if !part.exists() {
            ensure!(
                def.is(Def::FORWARD_POINTER),
                "not-a-type",
                "%{id} must be a type that is declared before"
            );
            whole.holds |= POINTER | if self.is_logical() { HOLDS_DEVICE_ADDRESS } else { 0 };
        }
        ensure!(
            part.depth < DEEPEST_NESTING,
            "type-depth",
            "types may be nested {DEEPEST_NESTING} deep at most"
        );
        whole.holds |= part.holds;
        whole.depth = whole.depth.max(part.depth + 1);
        whole.struct_depth = whole.struct_depth.max(part.struct_depth);
        Ok(part)
    }
}

fn kind_of(inst: Inst<'_>) -> Traits {
    match inst.op() {
        Op::TypeVoid => VOID,
        Op::TypeBool => BOOL,
        Op::TypeInt if inst.word(3) == 0 => UINT,
        Op::TypeInt => SINT,
        Op::TypeFloat => match inst.words.get(3).map(|&encoding| FPEncoding(encoding)) {
            None => FLOAT,
            Some(FPEncoding::BFloat16KHR) => BFLOAT,
            Some(FPEncoding::Float8E4M3EXT | FPEncoding::Float8E5M2EXT) => FLOAT8,
            Some(_) => MICROSCALED,
        },
        Op::TypePointer | Op::TypeUntypedPointerKHR => POINTER,
        Op::TypeImage => IMAGE,
        Op::TypeSampler => SAMPLER,
        Op::TypeSampledImage => SAMPLED_IMAGE,
        Op::TypeArray => ARRAY,
        Op::TypeRuntimeArray => RUNTIME_ARRAY,
        Op::TypeStruct => STRUCT,
        Op::TypeEvent => EVENT,
        Op::TypeDeviceEvent => DEVICE_EVENT,
        Op::TypeReserveId => RESERVE_ID,
        Op::TypeQueue => QUEUE,
        Op::TypePipe => PIPE,
        Op::TypePipeStorage => PIPE_STORAGE,
        Op::TypeNamedBarrier => NAMED_BARRIER,
        Op::TypeAccelerationStructureKHR => ACCELERATION_STRUCTURE,
        Op::TypeRayQueryKHR => RAY_QUERY,
        Op::TypeHitObjectNV | Op::TypeHitObjectEXT => HIT_OBJECT,
        Op::TypeTensorARM => TENSOR,
        Op::TypeTensorLayoutNV => TENSOR_LAYOUT,
        Op::TypeTensorViewNV => TENSOR_VIEW,
        Op::TypeBufferEXT => BUFFER,
        Op::TypeOpaque => OPAQUE,
        _ => OTHER,
    }
}
