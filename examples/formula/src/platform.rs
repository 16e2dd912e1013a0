//! What differs between Vulkan and OpenCL.

use spvld::builder::{
    Body, Builder, BuiltIn, Capability, Decoration, ExecutionMode, ExecutionModel, Function,
    StorageClass, Type, Value,
};

#[derive(Clone, Copy)]
pub struct Platform {
    is_vulkan: bool,
    float: Type,
    index: Type,
    /// The built-in variable. If nothing uses it, it is not in the output.
    invocation: Value,
}

impl Platform {
    pub fn set_up(builder: &mut Builder) -> Self {
        let is_vulkan = builder.target().name().starts_with("vulkan");
        builder.require_capability(if is_vulkan { Capability::Shader } else { Capability::Kernel });
        let index = builder.type_int(if is_vulkan { 32 } else { 64 }, false);
        let vector = builder.type_vector(index, 3);
        let invocation = builder.global_variable(vector, StorageClass::Input);
        builder.name(invocation, "__spirv_BuiltInGlobalInvocationId");
        builder.decorate(invocation, Decoration::BuiltIn(BuiltIn::GlobalInvocationId));
        Self { is_vulkan, float: builder.type_float(32, None), index, invocation }
    }

    pub fn call_built_in(self, body: &mut Body<'_>, name: &str, given: &[Value]) -> Option<Value> {
        Some(match (name, given) {
            ("sqrt", &[x]) if self.is_vulkan => body.glsl_sqrt(self.float, x),
            ("sqrt", &[x]) => body.opencl_sqrt(self.float, x),
            ("floor", &[x]) if self.is_vulkan => body.glsl_floor(self.float, x),
            ("floor", &[x]) => body.opencl_floor(self.float, x),
            ("index", []) => {
                let index = self.position(body);
                body.convert_u_to_f(self.float, index)
            }
            _ => return None,
        })
    }

    /// Adds an entry point that applies `formula` to one number of a buffer.
    pub fn add_entry_point(self, builder: &mut Builder, name: &str, formula: Function) {
        let (stage, class) = match self.is_vulkan {
            true => (ExecutionModel::GLCompute, StorageClass::StorageBuffer),
            false => (ExecutionModel::Kernel, StorageClass::CrossWorkgroup),
        };
        let (void, pointer) = (builder.type_void(), builder.type_pointer(class, self.float));
        let parameters = if self.is_vulkan { &[][..] } else { &[pointer] };
        let entry = builder.declare_function("", void, parameters);
        builder.entry_point(entry, stage, name);
        builder.execution_mode(entry, ExecutionMode::LocalSize(4, 1, 1));

        let mut body = builder.body(entry);
        let position = self.position(&mut body);
        let element = if self.is_vulkan {
            let (buffer, zero) = (self.storage_buffer(&mut body), body.constant(self.index, 0));
            body.access_chain(pointer, buffer, &[zero, position])
        } else {
            let buffer = body.parameter(0);
            body.in_bounds_ptr_access_chain(pointer, buffer, position, &[])
        };
        let before = body.load(self.float, element, &[]);
        let after = body.call(formula, &[before]);
        body.store(element, after, &[]);
        body.return_void();
    }

    fn position(self, body: &mut Body<'_>) -> Value {
        let vector = body.type_vector(self.index, 3);
        let invocation = body.load(vector, self.invocation, &[]);
        body.composite_extract(self.index, invocation, &[0])
    }

    fn storage_buffer(self, builder: &mut Builder) -> Value {
        let array = builder.type_runtime_array(self.float);
        let array = builder.decorated(array, &[Decoration::ArrayStride(4)]);
        let block = builder.distinct_struct(&[array]);
        builder.decorate(block, Decoration::Block);
        builder.member_decorate(block, 0, Decoration::Offset(0));
        let buffer = builder.global_variable(block, StorageClass::StorageBuffer);
        builder.decorate(buffer, Decoration::DescriptorSet(0));
        builder.decorate(buffer, Decoration::Binding(0));
        buffer
    }
}
