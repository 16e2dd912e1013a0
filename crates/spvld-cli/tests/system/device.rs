//! `spvld-device` on real drivers.

use std::path::Path;

use spvld_device::{
    Api, Attribute, Buffer, Channel, Colour, Dispatch, Drawing, Error, Format, Handle, Image,
    Output, Shape, Slot,
};

use crate::support::drivers::{self, run, try_run, try_run_with};
use crate::support::{Scratch, Test, spirv};

pub fn tests() -> Vec<Test> {
    tests![
        vulkan_passes_every_kind_of_input: Glslang Lavapipe,
        vulkan_enables_features_and_extensions: Glslang Lavapipe,
        vulkan_runs_derivatives_and_debug_info: Glslang Lavapipe,
        vulkan_skips_what_the_device_lacks: SpirvTools Lavapipe,
        vulkan_skips_unbound_resources: Glslang Lavapipe,
        vulkan_needs_no_binding_for_unused_resources: Glslang Lavapipe,
        wrong_dispatches_are_refused: SpirvTools Lavapipe,
        wrong_images_and_draws_are_refused: Lavapipe,
        vulkan_draws_a_triangle: Glslang Lavapipe,
        no_vulkan_driver_says_what_to_install: Lavapipe,
        opencl_runs_work_groups_of_the_required_size: SpirvTools Pocl,
        opencl_skips_what_it_cannot_run: SpirvTools Pocl,
        opencl_failure_has_the_build_log: SpirvTools Pocl,
        no_opencl_driver_says_what_to_install: Pocl,
    ]
}

fn shader(source: &str) -> Dispatch {
    let (scratch, source) = (Scratch::new(), format!("#version 460\n{source}"));
    let module = scratch.glsl("main.comp", &["--target-env", "vulkan1.2"], &source);
    Dispatch::new(spirv::words(&module), "main")
}

fn assembled(text: &str) -> Vec<u32> {
    spirv::words(&Scratch::new().assemble("main.spv", "spv1.2", text))
}

#[track_caller]
fn assert_skipped(result: Result<Output, Error>, words: &str) {
    let found = matches!(&result, Err(Error::Unsupported(reason)) if reason.contains(words));
    assert!(found, "not skipped for {words:?}: {result:?}");
}

fn vulkan_passes_every_kind_of_input() {
    let dispatch = shader(
        "layout(local_size_x = 2) in;
        layout(constant_id = 7) const uint scale = 1;
        layout(constant_id = 3) const uint offset = 0;
        layout(push_constant) uniform Push { uint pushed; };
        layout(set = 2, binding = 5) uniform In { uint given; };
        layout(set = 0, binding = 1) buffer Out { uint values[]; };
        void main() {
            uint i = gl_GlobalInvocationID.x + 2 * gl_GlobalInvocationID.y;
            values[i] = values[i] * scale + offset + pushed + given;
        }",
    )
    .groups([1, 2, 1])
    .spec_constant(7, 10)
    .spec_constant(3, 100)
    .push_constants(vec![2000])
    .buffer(Buffer::uniform(2, 5, vec![30000, 0, 0, 0]))
    .buffer(Buffer::storage(0, 1, vec![1, 2, 3, 4, 5]));
    let buffers = run(Api::Vulkan, &dispatch).buffers;
    assert_eq!(buffers, [vec![30000, 0, 0, 0], vec![32110, 32120, 32130, 32140, 5]]);
}

fn vulkan_enables_features_and_extensions() {
    let dispatch = shader(
        "#extension GL_EXT_shader_explicit_arithmetic_types : require
        #extension GL_EXT_shader_atomic_float : require
        #extension GL_KHR_shader_subgroup_arithmetic : require
        layout(local_size_x = 4) in;
        layout(binding = 0) buffer Out { float sum; uint high; uint8_t bytes[4]; };
        void main() {
            uint i = gl_LocalInvocationIndex;
            atomicAdd(sum, 0.5);
            bytes[i] = uint8_t(subgroupInclusiveAdd(1u));
            if (i == 0) high = uint((uint64_t(high) * high) >> 32);
        }",
    )
    .buffer(Buffer::storage(0, 0, vec![0, 0x30000, 0]));
    assert_eq!(run(Api::Vulkan, &dispatch).buffers, [[2_f32.to_bits(), 9, 0x0403_0201]]);
}

/// The Khronos extension for derivatives is newer than `ash`.
fn vulkan_runs_derivatives_and_debug_info() {
    let source = "#version 460
        #extension GL_KHR_compute_shader_derivatives : require
        layout(local_size_x = 2, local_size_y = 2, derivative_group_quadsKHR) in;
        layout(binding = 0) buffer Out { float slopes[4]; };
        void main() { slopes[gl_LocalInvocationIndex] = dFdx(3.0 * gl_LocalInvocationID.x); }";
    let scratch = Scratch::new();
    let module = scratch.glsl("main.comp", &["--target-env", "vulkan1.3", "-gVS"], source);
    let dispatch =
        Dispatch::new(spirv::words(&module), "main").buffer(Buffer::storage(0, 0, vec![0; 4]));
    assert_eq!(run(Api::Vulkan, &dispatch).buffers, [[3_f32.to_bits(); 4]]);
}

fn empty_shader(declarations: &str, size: u32) -> Vec<u32> {
    assembled(&format!(
        r#"OpCapability Shader
        {declarations}
        OpMemoryModel Logical GLSL450
        OpEntryPoint GLCompute %main "main"
        OpExecutionMode %main LocalSize {size} 1 1
        %void = OpTypeVoid
        %fn = OpTypeFunction %void
        %main = OpFunction %void None %fn
        %entry = OpLabel
        OpReturn
        OpFunctionEnd"#
    ))
}

fn vulkan_skips_what_the_device_lacks() {
    let attempt = |module| try_run(Api::Vulkan, &Dispatch::new(module, "main"));
    assert!(attempt(empty_shader("", 1)).unwrap().buffers.is_empty());
    for (declaration, reason) in [
        ("OpCapability CoreBuiltinsARM", "CoreBuiltinsARM needs VK_ARM_shader_core_builtins"),
        ("OpCapability Linkage", "capability Linkage"),
        ("OpCapability !60000", "Capability(60000)"),
        (r#"OpExtension "SPV_QCOM_tile_shading""#, "needs VK_QCOM_tile_shading"),
    ] {
        assert_skipped(attempt(empty_shader(declaration, 1)), reason);
    }
    assert_skipped(attempt(empty_shader("", 1 << 20)), "maxComputeWorkGroupSize");
}

const RESOURCES: &str = "
    layout(binding = 0) buffer Out { uint result; };
    layout(binding = 1) uniform In { uint given; };
    layout(binding = 2, r32ui) uniform uimage2D picture;
    layout(binding = 3) buffer Many { uint value; } many[2];
    layout(push_constant) uniform Push { uint pushed; };";

fn storing(expression: &str) -> Dispatch {
    shader(&format!(
        "{RESOURCES} uint get() {{ return {expression}; }} void main() {{ result = get(); }}"
    ))
    .buffer(Buffer::storage(0, 0, vec![0]))
}

fn vulkan_skips_unbound_resources() {
    for (expression, reason) in [
        ("given", "a uniform buffer at set 0, binding 1"),
        ("imageLoad(picture, ivec2(0)).x", "set 0, binding 2"),
        ("many[1].value", "set 0, binding 3"),
        ("pushed", "push constant"),
    ] {
        assert_skipped(try_run(Api::Vulkan, &storing(expression)), reason);
    }
    let wrong_kind = storing("given").buffer(Buffer::storage(0, 1, vec![0]));
    assert_skipped(try_run(Api::Vulkan, &wrong_kind), "a uniform buffer");
}

fn vulkan_needs_no_binding_for_unused_resources() {
    assert_eq!(run(Api::Vulkan, &storing("42")).buffers, [[42]]);
}

fn wrong_dispatches_are_refused() {
    let module = empty_shader("", 1);
    let good = || Dispatch::new(module.clone(), "main");
    let buffer = || Buffer::storage(0, 0, vec![0]);
    let mut future = module.clone();
    future[1] = 0x0001_0900;
    for (dispatch, words) in [
        (Dispatch::new(vec![], "main"), "not SPIR-V"),
        (Dispatch::new(module[..6].to_vec(), "main"), "word 5"),
        (Dispatch::new([&module[..], &[0]].concat(), "main"), "word count"),
        (Dispatch::new(module.clone(), "other"), "no entry point \"other\""),
        (Dispatch::new(future, "main"), "version 1.9"),
        (good().groups([1, 0, 1]), "nothing would run"),
        (good().global_size([4, 1, 1]), "work-groups"),
        (good().buffer(Buffer::storage(0, 0, vec![])), "empty"),
        (good().buffer(Buffer::argument(vec![0])), "a set and a binding"),
        (good().buffer(buffer()).buffer(buffer()), "two buffers"),
    ] {
        assert_refused(&dispatch, words);
    }
}

#[track_caller]
fn assert_refused(dispatch: &Dispatch, words: &str) {
    let result = try_run(Api::Vulkan, dispatch);
    let refused = matches!(&result, Err(Error::Invalid(reason)) if reason.contains(words));
    assert!(refused, "not refused for {words:?}: {result:?}");
}

/// Two texels by two.
fn image(channel: Channel, words: [u32; 4]) -> Image {
    let format = Format { channel, channels: 1 };
    Image { shape: Shape::Dim2D, format, side: 2, layers: 1, levels: 1, words: words.into() }
}

/// A triangle that covers every pixel but the last.
fn drawing(fragment_module: Vec<u32>) -> Drawing {
    let corners = [[-1.0, -1.0], [1.5, -1.0], [-1.0, 1.5]];
    let values = corners.map(|[x, y]| [x, y, 0.25, 1.0].map(f32::to_bits)).into();
    Drawing {
        source: spvld_device::Source::Triangles,
        middle: Vec::new(),
        fragment_module,
        fragment_entry: "main".into(),
        vertices: 3,
        instances: 1,
        attributes: vec![Attribute { location: 1, channel: Channel::F32, values }],
        colours: vec![Colour {
            image: image(Channel::U32, [9; 4]),
            written: 1,
            is_dual_source: false,
        }],
        depth: image(Channel::Depth, [0; 4]),
    }
}

fn vulkan_draws_a_triangle() {
    let scratch = Scratch::new();
    let compile =
        |name, source| spirv::words(&scratch.glsl(name, &[], &format!("#version 460\n{source}")));
    let vertex =
        compile("main.vert", "layout(location = 1) in vec4 p; void main() { gl_Position = p; }");
    let fragment = compile(
        "main.frag",
        "layout(binding = 4, r32ui) uniform uimage2D picture;
        layout(location = 0) out uint colour;
        void main() { colour = imageAtomicAdd(picture, ivec2(gl_FragCoord.xy), 10); }",
    );
    let unbound = Dispatch::new(vertex, "main").draw(drawing(fragment));
    assert_skipped(try_run(Api::Vulkan, &unbound), "set 0, binding 4");

    let picture = Handle::Storage(image(Channel::U32, [1, 2, 3, 4]));
    let output =
        run(Api::Vulkan, &unbound.handle(Slot { set: 0, binding: 4, element: 0 }, picture));
    let depth = 0.25_f32.to_bits();
    assert_eq!(output.attachments, [[1, 2, 3, 9], [depth, depth, depth, 0]]);
    assert_eq!(output.storage_images, [[11, 12, 13, 4]]);
}

fn wrong_images_and_draws_are_refused() {
    let good = || image(Channel::U32, [0; 4]);
    let with = |element, handle| {
        Dispatch::new(vec![], "main").handle(Slot { set: 0, binding: 0, element }, handle)
    };
    let sampled = |image| with(0, Handle::Sampled(image));
    let drawn = |drawing| Dispatch::new(vec![], "main").draw(drawing);
    for (dispatch, words) in [
        (sampled(Image { side: 3, ..good() }), "wrong size"),
        (sampled(Image { levels: 3, ..good() }), "without texels"),
        (sampled(Image { shape: Shape::Cube, ..good() }), "layers"),
        (with(1, Handle::Sampled(good())), "lacks an element"),
        (with(0, Handle::Storage(Image { shape: Shape::Multisampled, ..good() })), "read back"),
        (with(0, Handle::InputAttachment(good(), 0)), "only a draw"),
        (drawn(Drawing { instances: 0, ..drawing(vec![]) }), "nothing would run"),
        (drawn(Drawing { vertices: 6, ..drawing(vec![]) }), "each vertex"),
        (drawn(Drawing { depth: good(), ..drawing(vec![]) }), "depth format"),
        (drawn(Drawing { depth: Image { side: 1, ..good() }, ..drawing(vec![]) }), "one size"),
    ] {
        assert_refused(&dispatch, words);
    }
}

#[track_caller]
fn assert_no_driver(result: Result<Output, Error>, package: &str) {
    let error = result.unwrap_err();
    assert!(
        matches!(error, Error::NoDriver { .. }) && error.to_string().contains(package),
        "{error}"
    );
}

fn no_vulkan_driver_says_what_to_install() {
    let result = try_run_with(Api::Vulkan, &Dispatch::new(vec![], "main"), |child| {
        drivers::use_vulkan_manifest(child, Path::new("./absent.json"));
    });
    assert_no_driver(result, "mesa-vulkan-drivers");
}

fn no_opencl_driver_says_what_to_install() {
    let empty = Scratch::new();
    let result = try_run_with(Api::OpenCl, &Dispatch::new(vec![], "k"), |child| {
        child.env("OCL_ICD_VENDORS", empty.dir());
    });
    assert_no_driver(result, "pocl-cpu");
}

/// `k` adds each work-item's local id to its element.
const KERNEL: &str = r#"
    OpCapability Addresses
    OpCapability Kernel
    OpCapability Int64
    OpCapability Linkage
    OpMemoryModel Physical64 OpenCL
    OpEntryPoint Kernel %k "k" %global_id %local_id
    OpExecutionMode %k LocalSize 3 1 1
    OpDecorate %global_id BuiltIn GlobalInvocationId
    OpDecorate %local_id BuiltIn LocalInvocationId
    ; decorations
    %void = OpTypeVoid
    %u32 = OpTypeInt 32 0
    %u64 = OpTypeInt 64 0
    %ids = OpTypeVector %u64 3
    %input = OpTypePointer Input %ids
    %pointer = OpTypePointer CrossWorkgroup %u32
    %fn = OpTypeFunction %void %pointer
    %global_id = OpVariable %input Input
    %local_id = OpVariable %input Input
    ; declarations
    %k = OpFunction %void None %fn
    %values = OpFunctionParameter %pointer
    %entry = OpLabel
    %globals = OpLoad %ids %global_id
    %locals = OpLoad %ids %local_id
    %index = OpCompositeExtract %u64 %globals 0
    %local = OpCompositeExtract %u64 %locals 0
    %narrow = OpUConvert %u32 %local
    %element = OpPtrAccessChain %pointer %values %index
    %old = OpLoad %u32 %element
    %new = OpIAdd %u32 %old %narrow
    OpStore %element %new
    ; calls
    OpReturn
    OpFunctionEnd"#;

fn kernel(text: &str) -> Dispatch {
    Dispatch::new(assembled(text), "k").buffer(Buffer::argument(vec![10; 7]))
}

fn opencl_runs_work_groups_of_the_required_size() {
    let output = run(Api::OpenCl, &kernel(KERNEL).groups([2, 1, 1]));
    assert_eq!(output.buffers, [[10, 11, 12, 10, 11, 12, 10]]);
    assert_eq!(output.required_work_group_size, Some([3, 1, 1]));

    let free = kernel(&KERNEL.replace("OpExecutionMode %k LocalSize 3 1 1", ""));
    let output = run(Api::OpenCl, &free.global_size([4, 1, 1]).local_size([2, 1, 1]));
    assert_eq!(output.buffers, [[10, 11, 10, 11, 10, 10, 10]]);
    assert_eq!(output.required_work_group_size, None);
}

fn opencl_skips_what_it_cannot_run() {
    // PoCL does not advertise 1.6, which explains a build that fails.
    let mut newest = assembled(&calling_nowhere());
    newest[1] = 0x0001_0600;
    for (dispatch, reason) in [
        (Dispatch::new(assembled(KERNEL), "k"), "argument 0 is not bound"),
        (kernel(&KERNEL.replace("CrossWorkgroup", "Workgroup")), "argument 0 is not a buffer"),
        (kernel(&KERNEL.replace("Physical64", "Physical32")), "32-bit addresses"),
        (kernel(&KERNEL.replace("LocalSize 3", "LocalSize 100000")), "not 100000"),
        (Dispatch::new(newest, "k").buffer(Buffer::argument(vec![0; 3])), "SPIR-V 1.6"),
        (Dispatch::new(empty_shader("", 1), "main"), "Kernel entry points"),
    ] {
        assert_skipped(try_run(Api::OpenCl, &dispatch), reason);
    }
}

fn calling_nowhere() -> String {
    KERNEL
        .replace("; decorations", r#"OpDecorate %f LinkageAttributes "nowhere" Import"#)
        .replace(
            "; declarations",
            "%f = OpFunction %void None %fn\n%p = OpFunctionParameter %pointer\nOpFunctionEnd",
        )
        .replace("; calls", "%call = OpFunctionCall %void %f %values")
}

fn opencl_failure_has_the_build_log() {
    let result = try_run(Api::OpenCl, &kernel(&calling_nowhere()));
    assert!(
        matches!(&result, Err(Error::Driver { log, .. }) if log.contains("nowhere")),
        "{result:?}"
    );
}
