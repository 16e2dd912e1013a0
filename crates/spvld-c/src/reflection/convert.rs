//! Makes the C structs of Rust's.

use std::ptr;

use spvld::{
    ScalarType,
    reflect::{self, DataType, stage_flags},
};

use super::*;
use crate::store::Store;

/// A [`Reflection`] with all that it points to.
pub(crate) struct Reflected {
    pub view: Reflection,
    _store: Store,
}

impl Reflected {
    pub fn new(own: &reflect::Reflection) -> Self {
        let mut store = Store::default();
        let view = Reflection {
            version: own.version.word(),
            capabilities: store.array(own.capabilities.iter().map(|one| one.0).collect()),
            capability_count: own.capabilities.len(),
            extensions: store.texts(&own.extensions),
            extension_count: own.extensions.len(),
            stages: store.list(&own.entry_points, stage),
            stage_count: own.entry_points.len(),
            bindings: store.list(&own.bindings, binding),
            binding_count: own.bindings.len(),
            push_constants: store.list(&own.push_constants, variable),
            push_constant_count: own.push_constants.len(),
            shader_records: store.list(&own.shader_records, variable),
            shader_record_count: own.shader_records.len(),
            constants: store.list(&own.constants, constant),
            constant_count: own.constants.len(),
        };
        Self { view, _store: store }
    }
}

fn stage(store: &mut Store, own: &reflect::EntryPoint) -> *const Stage {
    let side = |axis| own.workgroup_size.as_ref().map(|sides: &[_; 3]| &sides[axis]);
    let view = Stage {
        name: store.text(&own.name),
        model: own.model.0,
        stage: stage_flags(&[own.model]),
        workgroup_size: [0, 1, 2].map(|axis| count(store, side(axis))),
        inputs: store.list(&own.inputs, varying),
        input_count: own.inputs.len(),
        outputs: store.list(&own.outputs, varying),
        output_count: own.outputs.len(),
        arguments: store.list(&own.arguments, argument),
        argument_count: own.arguments.len(),
    };
    store.one(view)
}

fn argument(store: &mut Store, own: &reflect::Argument) -> *const Argument {
    use reflect::ArgumentKind as Kind;
    let view = Argument {
        name: store.text_or_null(own.name.as_deref()),
        kind: match own.kind {
            Kind::Value => SPVLD_ARGUMENT_VALUE,
            Kind::Global => SPVLD_ARGUMENT_GLOBAL,
            Kind::Constant => SPVLD_ARGUMENT_CONSTANT,
            Kind::Local => SPVLD_ARGUMENT_LOCAL,
            Kind::Image => SPVLD_ARGUMENT_IMAGE,
            Kind::Sampler => SPVLD_ARGUMENT_SAMPLER,
            _ => SPVLD_ARGUMENT_OTHER,
        },
        declared_access: access(own.declared_access),
        size: own.size.unwrap_or(0),
        r#type: data_type(store, &own.ty),
    };
    store.one(view)
}

fn varying(store: &mut Store, own: &reflect::Varying) -> *const Varying {
    let view = Varying {
        name: store.text_or_null(own.name.as_deref()),
        location: own.location,
        location_count: own.locations,
        component: own.component,
        index: own.index,
        format: own.format().map_or(0, |format| format.number),
        is_used: own.is_used,
        r#type: data_type(store, &own.ty),
        semantic: store.text_or_null(own.semantic.as_deref()),
    };
    store.one(view)
}

fn access(own: reflect::Access) -> Access {
    u32::from(own.reads) * SPVLD_ACCESS_READ + u32::from(own.writes) * SPVLD_ACCESS_WRITE
}

fn binding(store: &mut Store, own: &reflect::Binding) -> *const Binding {
    let view = Binding {
        set: own.set,
        binding: own.binding.unwrap_or(SPVLD_NONE),
        descriptor_type: own.descriptor_type.to_vulkan().unwrap_or(SPVLD_NONE),
        stages: stage_flags(&own.stages),
        access: access(own.access),
        count: count(store, own.count.as_ref()),
        variables: store.list(&own.variables, variable),
        variable_count: own.variables.len(),
    };
    store.one(view)
}

fn variable(store: &mut Store, own: &reflect::Variable) -> *const Variable {
    let range = own.range().unwrap_or_default();
    let view = Variable {
        name: store.text_or_null(own.name.as_deref()),
        r#type: data_type(store, &own.ty),
        offset: range.start,
        size: range.end.saturating_sub(range.start),
        stages: stage_flags(&own.stages),
        access: access(own.access),
        declared_access: access(own.declared_access),
        input_attachment_index: own.input_attachment_index.unwrap_or(SPVLD_NONE),
        users: store.array(own.entry_points.clone()),
        user_count: own.entry_points.len(),
    };
    store.one(view)
}

fn count(store: &mut Store, own: Option<&reflect::Count>) -> *const Count {
    let Some(own) = own else { return ptr::null() };
    let constants = store.array(own.constants.clone());
    store.one(Count { value: own.value, constants, constant_count: own.constants.len() })
}

fn constant(store: &mut Store, own: &spvld::SpecConstant) -> *const SpecConstant {
    let view = SpecConstant {
        id: own.id,
        name: store.text_or_null(own.name.as_deref()),
        r#type: data_type(store, &DataType::Scalar(own.ty)),
        default_value: store.text(&own.default),
    };
    store.one(view)
}

fn member(store: &mut Store, own: &reflect::Member) -> *const Member {
    let (name, r#type) = (store.text_or_null(own.name.as_deref()), data_type(store, &own.ty));
    store.one(Member { name, offset: own.offset.unwrap_or(SPVLD_NONE), r#type })
}

/// The library cuts types off at a depth that this recursion can take.
fn data_type(store: &mut Store, own: &DataType) -> *const Type {
    let mut view = Type {
        kind: kind(own),
        name: store.text(&own.to_string()),
        size: own.size().unwrap_or(0),
        element: ptr::null(),
        rows: 0,
        columns: 0,
        stride: 0,
        is_row_major: false,
        length: ptr::null(),
        members: store.list(own.members(), member),
        member_count: own.members().len(),
        dim: 0,
        format: 0,
        is_arrayed: false,
        is_multisampled: false,
    };
    let mut of_scalar = |scalar| data_type(store, &DataType::Scalar(scalar));
    match *own {
        DataType::Vector { scalar, components, .. } => {
            (view.element, view.rows) = (of_scalar(scalar), components);
        }
        DataType::Matrix { scalar, columns, rows, stride, is_row_major, .. } => {
            (view.element, view.rows, view.columns) = (of_scalar(scalar), rows, columns);
            (view.stride, view.is_row_major) = (stride.unwrap_or(0), is_row_major);
        }
        DataType::Array { ref element, ref length, stride, .. } => {
            view.element = data_type(store, element);
            (view.length, view.stride) = (count(store, length.as_ref()), stride.unwrap_or(0));
        }
        DataType::Pointer { pointee: Some(ref pointee), .. } => {
            view.element = data_type(store, pointee)
        }
        DataType::Image { scalar, dim, is_arrayed, is_multisampled, format, .. } => {
            view.element = scalar.map_or(ptr::null(), of_scalar);
            (view.dim, view.format) = (dim.0, format.0);
            (view.is_arrayed, view.is_multisampled) = (is_arrayed, is_multisampled);
        }
        _ => {}
    }
    store.one(view)
}

fn kind(own: &DataType) -> TypeKind {
    match own {
        DataType::Scalar(ScalarType::Bool) => SPVLD_TYPE_BOOL,
        DataType::Scalar(ScalarType::Int(_)) => SPVLD_TYPE_INT,
        DataType::Scalar(ScalarType::Uint(_)) => SPVLD_TYPE_UINT,
        DataType::Scalar(ScalarType::Float(_)) => SPVLD_TYPE_FLOAT,
        DataType::Vector { .. } => SPVLD_TYPE_VECTOR,
        DataType::Matrix { .. } => SPVLD_TYPE_MATRIX,
        DataType::Array { .. } => SPVLD_TYPE_ARRAY,
        DataType::Struct { .. } => SPVLD_TYPE_STRUCT,
        DataType::Pointer { .. } => SPVLD_TYPE_POINTER,
        DataType::Image { .. } => SPVLD_TYPE_IMAGE,
        _ => SPVLD_TYPE_OTHER,
    }
}
