//! What the builder and its link derive.

use spvld::{Options, builder::*};

use crate::{Text, action, with_main};

#[test]
fn decorations_are_part_of_an_interned_type() {
    let (mut builder, _) = with_main("vulkan1.2");
    let uint = builder.type_int(32, false);
    assert_eq!(uint, builder.type_int(32, false));
    assert_ne!(uint, builder.type_int(32, true));
    assert_eq!(builder.constant(uint, -1), builder.constant(uint, u32::MAX));

    let plain = builder.type_struct(&[uint, uint]);
    let offsets = [(0, Decoration::Offset(0)), (1, Decoration::Offset(4))];
    let laid_out = builder.with_decorated_members(plain, &offsets);
    let block = builder.decorated(laid_out, &[Decoration::Block]);
    let other_way = builder.decorated(plain, &[Decoration::Block, Decoration::Block]);
    assert_eq!(block, builder.with_decorated_members(other_way, &[offsets[1], offsets[0]]));
    assert!(block != laid_out && laid_out != plain);
    assert_eq!(plain, builder.type_struct(&[uint, uint]));
}

#[test]
fn only_distinct_structs_stay_apart() {
    let (mut builder, main) = with_main("vulkan1.2");
    let mut body = builder.body(main);
    let uint = body.type_int(32, false);
    let declared = body.declare_struct();
    body.define_struct(declared, &[uint]);
    let distinct = [(); 2].map(|()| body.distinct_struct(&[uint]));
    for ty in [body.type_struct(&[uint]), declared, distinct[0], distinct[1]] {
        body.local_variable(ty);
    }
    body.return_void();
    Text::of(builder).has(3, "OpTypeStruct");
}

#[test]
fn a_recursive_type_gets_its_forward_pointer_and_addressing_model() {
    let (mut builder, main) = with_main("vulkan1.2");
    let mut body = builder.body(main);
    let node = body.declare_struct();
    let next = body.type_pointer(StorageClass::PhysicalStorageBuffer, node);
    body.local_variable(next);
    body.return_void();
    builder.define_struct(node, &[next]);
    Text::of(builder).has_in_order(&[
        "OpCapability PhysicalStorageBufferAddresses",
        "OpMemoryModel PhysicalStorageBuffer64 GLSL450",
        "OpTypeForwardPointer",
        "OpTypeStruct",
        "OpTypePointer PhysicalStorageBuffer",
    ]);
}

#[test]
fn constants_are_encoded_as_their_types_ask() {
    let (mut builder, main) = with_main("vulkan1.2");
    let mut body = builder.body(main);
    let [short, long] = [16, 64].map(|width| body.type_int(width, true));
    let [half, double] = [16, 64].map(|width| body.type_float(width, None));
    let numbers = [
        (short, Number::from_bits(0xFFFE)),
        (long, i64::MIN.into()),
        (half, 0.3.into()),
        (double, 3.into()),
    ];
    for (ty, number) in numbers {
        let value = body.constant(ty, number);
        body.copy_object(ty, value);
    }
    let (selector, end) = (body.constant(long, 1), body.new_block());
    body.selection_merge(end, SelectionControl::None);
    body.switch(selector, end, &[(-5, end), (1 << 40, end)]);
    body.select_block(end);
    body.return_void();
    Text::of(builder)
        .has(1, "OpConstant %short -2\n")
        .has(1, "OpConstant %long -9223372036854775808\n")
        .has(1, "OpConstant %half 0x1.334p-2\n")
        .has(1, "OpConstant %double 3\n")
        .has_in_order(&["OpSwitch", " -5 ", " 1099511627776 "]);
}

#[test]
fn flags_are_sorted_and_a_skipped_mask_is_filled_in() {
    let (mut builder, main) = with_main("vulkan1.2");
    let mut body = builder.body(main);
    let uint = body.type_int(32, false);
    let a = body.global_variable(uint, StorageClass::Workgroup);
    let scope = body.constant(uint, Scope::Workgroup.0);
    body.name(a, "a");
    let flags = [
        MemoryAccess::MakePointerVisible(scope),
        MemoryAccess::NonPrivatePointer,
        MemoryAccess::Aligned(4),
        MemoryAccess::Volatile,
    ];
    body.load(uint, a, &flags);
    body.copy_memory(a, a, &[], &[MemoryAccess::Volatile]);
    body.copy_memory(a, a, &[], &[]);
    body.return_void();
    Text::of(builder)
        .has(1, "%a Volatile|Aligned|MakePointerVisible|NonPrivatePointer 4 %uint_2\n")
        .has(1, "OpCopyMemory %a %a None Volatile\nOpCopyMemory %a %a\n")
        .has(1, "OpMemoryModel Logical Vulkan");
}

#[test]
fn each_part_of_a_block_goes_to_its_place() {
    let (mut builder, main) = with_main("vulkan1.2");
    let mut body = builder.body(main);
    let boolean = body.type_bool();
    let (yes, entry) = (body.constant_true(boolean), body.current_block());
    let [dead, after, header] = [(); 3].map(|()| body.new_block());
    for (block, name) in [(dead, "dead"), (after, "after"), (header, "header")] {
        body.name(block, name);
    }
    body.select_block(dead);
    body.unreachable();
    body.select_block(after);
    body.local_variable(boolean);
    body.return_void();
    body.select_block(header);
    body.loop_merge(after, header, &[LoopControl::Unroll]);
    let no = body.logical_not(boolean, yes);
    body.phi(boolean, &[(yes, entry), (no, header)]);
    body.branch_conditional(no, header, after, &[]);
    body.select_block(entry);
    body.branch(header);
    let parts =
        ["OpVariable", "%header =", "OpPhi", "OpLogicalNot", "OpLoopMerge", "%after =", "%dead ="];
    Text::of(builder).has_in_order(&parts);
}

#[test]
fn the_operands_of_a_decoration_or_mode_choose_its_opcode() {
    let (mut builder, main) = with_main("vulkan1.3");
    let mut body = builder.body(main);
    let uint = body.type_int(32, false);
    let (size, variable) = (body.spec_constant(uint, 8), body.local_variable(uint));
    body.decorate(size, Decoration::SpecId(3));
    body.decorate(size, Decoration::SpecId(3));
    body.decorate(variable, Decoration::UserSemantic("x"));
    let scope = body.constant(uint, Scope::Subgroup.0);
    body.decorate(variable, Decoration::UniformId(scope));
    body.require_execution_mode(ExecutionMode::LocalSizeId(size, size, size));
    body.return_void();
    Text::of(builder)
        .has(1, "SpecId 3")
        .has(1, "OpDecorateString")
        .has(1, "OpDecorateId")
        .has(1, "OpExecutionModeId %main LocalSizeId");
}

#[test]
fn an_entry_point_needs_no_more_than_a_function_a_stage_and_a_name() {
    let (mut builder, main) = with_main("vulkan1.2");
    let shade = action(&mut builder, "shade");
    builder.entry_point(shade, ExecutionModel::Fragment, "shade");
    builder.body(main).return_void();
    builder.body(shade).return_void();
    Text::of(builder).has(1, "%main LocalSize 1 1 1").has(1, "%shade OriginUpperLeft");
}

#[test]
fn a_library_keeps_its_exports_and_imports() {
    let mut builder = Builder::new("library", "opencl2.2".parse().unwrap());
    let [given, wanted, kernel, unused] =
        ["given", "wanted", "kernel", "unused"].map(|name| action(&mut builder, name));
    let uint = builder.type_int(32, false);
    let count = builder.declare_global(uint, StorageClass::CrossWorkgroup);
    builder.import(count, "count");
    builder.import(wanted, "wanted");
    builder.export(given, "given");
    builder.export(kernel, "k");
    builder.entry_point(kernel, ExecutionModel::Kernel, "k");
    let mut body = builder.body(given);
    body.load(uint, count, &[]);
    body.call(wanted, &[]);
    body.return_void();
    builder.body(kernel).return_void();
    builder.body(unused).return_void();
    Text::of(builder)
        .has(1, "OpCapability Linkage")
        .has(1, "OpMemoryModel Physical64 OpenCL")
        .has(2, " Import\n")
        .has(2, " Export\n")
        .has(0, "OpEntryPoint Kernel %kernel ")
        .has(0, "unused");
}

#[test]
fn a_requirement_crosses_a_link() {
    let target = "vulkan1.2".parse().unwrap();
    let mut library = Builder::new("library", target);
    let helper = action(&mut library, "helper");
    library.export(helper, "helper");
    let mut body = library.body(helper);
    body.require_execution_mode(ExecutionMode::LocalSize(8, 4, 2));
    body.return_void();

    let (mut builder, main) = with_main("vulkan1.2");
    let helper = action(&mut builder, "helper");
    builder.import(helper, "helper");
    let mut body = builder.body(main);
    body.call(helper, &[]);
    body.return_void();

    let inputs = [builder.into_input().unwrap(), library.into_input().unwrap()];
    let linked = spvld::link(&inputs, &Options::default()).unwrap();
    let text = Text(spvld::disassemble("test", &linked.to_words()).unwrap());
    text.has(1, "LocalSize").has(1, "%main LocalSize 8 4 2").has(0, "Linkage");
}

#[test]
fn a_built_input_shows_the_finished_module() {
    let build = || {
        let (mut builder, main) = with_main("vulkan1.3");
        let long = builder.type_int(64, false);
        let mut body = builder.body(main);
        let counter = body.global_variable(long, spvld::builder::StorageClass::Private);
        let one = body.constant(long, 1);
        body.store(counter, one, &[]);
        body.return_void();
        builder
    };
    let (input, finished) = (build().into_input().unwrap(), build().finish().unwrap().to_bytes());
    assert_eq!(input.parts().unwrap()[0].bytes, finished);
    let module = input.describe().unwrap().modules.remove(0);
    assert!(module.capabilities.contains(&spvld::spirv::Capability::Int64));
    assert_eq!((module.bytes, module.entry_points[0].interface.len()), (finished.len(), 1));
}
