//! The methods that work out a type or a constant, and the one that keeps an interface.

use spvld::builder::*;

use crate::{Text, action, with_main};

/// Writes `code` with a `Workgroup` variable of `struct { u32; f32x4[2] }`, and the number 1.
fn with_shared(code: impl FnOnce(&mut Body<'_>, Value, Value)) -> Builder {
    let (mut builder, main) = with_main("vulkan1.1");
    let (uint, float) = (builder.type_int(32, false), builder.type_float(32, None));
    let (vector, one, two) =
        (builder.type_vector(float, 4), builder.constant(uint, 1), builder.constant(uint, 2));
    let array = builder.type_array(vector, two);
    let both = builder.type_struct(&[uint, array]);
    let (shared, mut body) =
        (builder.global_variable(both, StorageClass::Workgroup), builder.body(main));
    code(&mut body, shared, one);
    body.return_void();
    builder
}

#[test]
fn result_types_follow_from_the_operands() {
    let builder = with_shared(|body, shared, one| {
        let whole = body.load_from(shared, &[]);
        let index = body.extract_from(whole, &[0]);
        let element = body.access_chain_from(shared, &[one, index]);
        let vector = body.load_from(element, &[MemoryAccess::Volatile]);
        body.extract_from(vector, &[3]);
    });
    Text::of(builder).has_in_order(&[
        "OpLoad %_struct",
        "OpCompositeExtract %uint",
        "OpAccessChain %_ptr_Workgroup_v4float",
        "OpLoad %v4float",
        " Volatile\n",
        "OpCompositeExtract %float",
    ]);
}

#[test]
fn an_operand_without_such_a_part_is_a_misuse() {
    let error = |code: fn(&mut Body<'_>, Value, Value) -> Value| {
        with_shared(|body, shared, one| _ = code(body, shared, one))
            .finish()
            .unwrap_err()
            .to_string()
    };
    assert!(error(|body, _, one| body.load_from(one, &[])).contains("is no typed pointer"));
    assert!(error(|body, _, one| body.extract_from(one, &[0])).contains("u32 has no parts"));
    let too_deep = error(|body, shared, one| body.access_chain_from(shared, &[one; 4]));
    assert_eq!(
        too_deep,
        "error: test: in function `main`: OpAccessChain: f32 has no parts to index"
    );
}

#[test]
fn scopes_and_semantics_become_constants() {
    let builder = with_shared(|body, _, _| {
        let semantics = [MemorySemantics::AcquireRelease, MemorySemantics::WorkgroupMemory];
        body.barrier(Scope::Workgroup, Scope::Device, &semantics);
    });
    Text::of(builder).has(1, "OpControlBarrier %uint_2 %uint_1 %uint_264");
}

#[test]
fn an_unwritten_output_stays_in_the_interface() {
    for target in ["vulkan1.0", "vulkan1.3"] {
        let mut builder = Builder::new("test", target.parse().unwrap());
        let (main, float) = (action(&mut builder, "main"), builder.type_float(32, None));
        let [kept, _] = ["kept", "dropped"].map(|name| {
            let output = builder.global_variable(float, StorageClass::Output);
            builder.decorate(output, Decoration::Location(name.len() as u32));
            builder.name(output, name);
            output
        });
        builder.entry_point_with_interface(main, ExecutionModel::Vertex, "main", &[kept]);
        builder.body(main).return_void();
        Text::of(builder).has(1, "\"main\" %kept\n").has(0, "dropped");
    }
}
