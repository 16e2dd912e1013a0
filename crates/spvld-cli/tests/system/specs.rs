//! `--spec` and `--freeze-specs`, with and without `-O`.

use spvld_device::{Api, Buffer, Dispatch};

use crate::support::{Scratch, Test, drivers, spirv};

pub fn tests() -> Vec<Test> {
    tests![
        every_scalar_type_takes_its_value: Glslang SpirvTools Lavapipe,
        the_others_stay_open_unless_frozen: Glslang SpirvTools Lavapipe,
        lengths_and_workgroup_sizes_follow: Glslang SpirvTools Lavapipe,
        a_value_may_be_spelled_as_in_source: Glslang,
        a_kernel_takes_values: SpirvTools Pocl,
        a_value_that_does_not_fit_is_an_error: Glslang,
        a_value_that_breaks_the_module_is_an_error: Glslang,
        a_guarded_index_may_become_negative: Glslang SpirvTools Lavapipe,
        types_that_become_equal_are_one: Glslang SpirvTools,
        an_unknown_name_gets_a_near_one: Glslang,
        a_library_test_takes_values: Glslang Lavapipe,
    ]
}

const BOTH_WAYS: [&str; 2] = ["", "-O"];

const SCALARS: &str = "#version 460
    #extension GL_EXT_shader_explicit_arithmetic_types : require
    layout(constant_id = 0) const bool B = false;
    layout(constant_id = 1) const int8_t I8 = int8_t(0);
    layout(constant_id = 2) const uint16_t U16 = 0us;
    layout(constant_id = 3) const int I32 = 0;
    layout(constant_id = 4) const uint64_t U64 = 0ul;
    layout(constant_id = 5) const float16_t F16 = 0.0hf;
    layout(constant_id = 6) const float F32 = 0.0;
    layout(constant_id = 7) const double F64 = 0.0lf;
    layout(binding = 0) buffer Data { uint words[]; };
    void main() {
        words[0] = B ? 1 : 2;
        words[1] = uint(int(I8));
        words[2] = uint(U16);
        words[3] = uint(I32);
        words[4] = uint(U64 >> 32);
        words[5] = floatBitsToUint(float(F16));
        words[6] = floatBitsToUint(F32);
        words[7] = unpackDouble2x32(F64).x;
    }";

const SIZED: &str = "#version 460
    layout(local_size_x_id = 0) in;
    layout(constant_id = 1) const int TAPS = 2;
    layout(constant_id = 2) const uint GAIN = 7;
    layout(binding = 0) buffer Data { uint words[]; };
    void main() {
        uint window[2 * TAPS - 1], sum = 0;
        for (int i = 0; i < window.length(); i++) window[i] = GAIN;
        for (int i = 0; i < window.length(); i++) sum += window[i];
        uint own = gl_LocalInvocationIndex;
        words[own] = sum + window[own] - GAIN + 100 * gl_WorkGroupSize.x;
    }";

const MATRICES: &str = "#version 460
    #pragma use_vulkan_memory_model
    #extension GL_KHR_cooperative_matrix : require
    #extension GL_KHR_memory_scope_semantics : require
    #define MATRIX(rows) coopmat<float, gl_ScopeSubgroup, rows, 16, gl_MatrixUseAccumulator>
    layout(constant_id = 0) const uint ROWS = 8;
    layout(binding = 0) buffer Data { float values[]; };
    void open(const MATRIX(ROWS) m) { coopMatStore(m, values, 0, 16, 0); }
    void given(const MATRIX(16) m) { coopMatStore(m, values, 512, 16, 0); }
    void main() { open(MATRIX(ROWS)(1.0)); given(MATRIX(16)(2.0)); }";

fn with_shader(env: &str, source: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.glsl("main.comp", &["--target-env", env], source);
    scratch
}

fn every_scalar_type_takes_its_value() {
    let scratch = with_shader("vulkan1.2", SCALARS);
    let values = "B=true I8=-128 U16=0xFFFF 3=-5 U64=18446744073709551615 F16=-1.5 F32=0.1 F64=0.1";
    let flags = values.replace(' ', " --spec ");
    let (half, single, double) = ((-1.5_f32).to_bits(), 0.1_f32.to_bits(), 0.1_f64.to_bits());
    let expected = [1, -128_i32 as u32, 0xFFFF, -5_i32 as u32, !0, half, single, double as u32];
    for way in BOTH_WAYS {
        let link = format!("spvld main.comp.spv {way} --spec {flags} --fatal-warnings");
        let listing = scratch.sh(&format!("{link}; spirv-dis out.spv")).ok().text();
        assert!(!listing.contains("Spec"), "{listing}");
        assert_eq!(scratch.dispatch("out.spv", &[0; 8]), expected);
    }
}

fn the_others_stay_open_unless_frozen() {
    let scratch = with_shader("vulkan1.2", SIZED);
    for way in BOTH_WAYS {
        for (freeze, open) in [("", 2), ("--freeze-specs", 0)] {
            let link = format!("spvld main.comp.spv {way} --spec GAIN=1 --spec GAIN=5 {freeze}");
            let listing = scratch.sh(&format!("{link}; spirv-dis out.spv")).ok().text();
            let has = |id: &&str| listing.contains(&format!("SpecId {id}"));
            assert_eq!(["0", "1", "2"].into_iter().filter(has).count(), open, "{listing}");
            assert_eq!(scratch.dispatch("out.spv", &[0; 2]), [115, 0]);
        }
    }
}

/// The size is a built-in constant in the first environment, and a mode in the second.
fn lengths_and_workgroup_sizes_follow() {
    for env in ["vulkan1.0", "vulkan1.3"] {
        let scratch = with_shader(env, SIZED);
        for way in BOTH_WAYS {
            scratch.sh(&format!("spvld main.comp.spv {way} --spec 0=3 --spec TAPS=4")).ok();
            assert_eq!(scratch.dispatch("out.spv", &[0; 4]), [349, 349, 349, 0]);
        }
    }
}

/// Its copies are of no bytes, which is no valid size for a constant.
fn a_kernel_takes_values() {
    let kernel = r#"OpCapability Addresses  OpCapability Kernel  OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %main "fill"  OpName %side "SIDE"  OpDecorate %side SpecId 9
        %void = OpTypeVoid  %uint = OpTypeInt 32 0  %pointer = OpTypePointer CrossWorkgroup %uint
        %side = OpSpecConstant %uint 1  %area = OpSpecConstantOp %uint IMul %side %side
        %twelve = OpConstant %uint 12  %rest = OpSpecConstantOp %uint ISub %twelve %side
        %type = OpTypeFunction %void %pointer
        %main = OpFunction %void None %type  %to = OpFunctionParameter %pointer  %start = OpLabel
        %none = OpISub %uint %area %area  OpCopyMemorySized %to %to %rest  OpCopyMemorySized %to %to %none
        OpStore %to %area  OpReturn  OpFunctionEnd"#;
    let scratch = Scratch::new();
    scratch.assemble("kernel.spv", "spv1.0", kernel);
    for way in BOTH_WAYS {
        scratch.sh(&format!("spvld kernel.spv {way} --spec SIDE=12 --validate")).ok();
        let dispatch = Dispatch::new(spirv::words(&scratch.path("out.spv")), "fill");
        let dispatch = dispatch.buffer(Buffer::argument(vec![0]));
        assert_eq!(drivers::run(Api::OpenCl, &dispatch).buffers[0], [144]);
    }
    for (value, bits) in [("-5", "4294967291"), ("-2147483648", "0x80000000")] {
        let link = |value, name| format!("spvld kernel.spv --spec SIDE={value} -o {name}");
        scratch.sh(&format!("{}; {}; cmp a b", link(value, "a"), link(bits, "b"))).ok();
    }
    scratch.sh("spvld kernel.spv --spec SIDE=-2147483649").exits(1).says(&["a 32-bit integer"]);
}

fn a_value_that_does_not_fit_is_an_error() {
    let scratch = with_shader("vulkan1.2", SCALARS);
    for spec in ["B=2", "I8=128", "U16=-1", "U16=65536", "I32=1.5", "F16=1e6", "F32=true"] {
        let (name, _) = spec.split_once('=').unwrap();
        let said = scratch.sh(&format!("spvld main.comp.spv --spec {spec}")).exits(1);
        said.says(&[&format!("`{name}`"), "main.comp.spv declares it as"]);
    }
    scratch.sh("spvld main.comp.spv --spec B").exits(2).says(&["NAME=VALUE"]);
    assert!(!scratch.path("out.spv").exists());
}

fn a_value_that_breaks_the_module_is_an_error() {
    let scratch = with_shader("vulkan1.2", SIZED);
    let block = "#version 460\nlayout(constant_id = 0) const int N = 2;
        layout(binding = 0) buffer Data { uint first[N]; uint last; };
        void main() { last = first[0]; }";
    scratch.glsl("block.comp", &[], block);
    let listed = "OpCapability Shader OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\"
        OpExecutionMode %main LocalSize 1 1 1 OpName %N \"N\" OpDecorate %N SpecId 0 OpDecorate %Data BufferBlock
        OpMemberDecorate %Data 0 Offset 0 OpDecorate %pair ArrayStride 4 OpDecorate %data DescriptorSet 0
        OpDecorate %data Binding 0 %void = OpTypeVoid %action = OpTypeFunction %void %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0 %N = OpSpecConstant %uint 2 %pair = OpTypeArray %uint %N
        %Data = OpTypeStruct %pair %to_data = OpTypePointer Uniform %Data %to_pair = OpTypePointer Uniform %pair
        %zeros = OpConstantComposite %pair %zero %zero %data = OpVariable %to_data Uniform
        %main = OpFunction %void None %action %entry = OpLabel %place = OpAccessChain %to_pair %data %zero
        OpStore %place %zeros OpReturn OpFunctionEnd";
    scratch.assemble("listed.spv", "vulkan1.0", listed);
    let quads = "#version 460\n#extension GL_KHR_compute_shader_derivatives : require
        layout(local_size_x_id = 0, local_size_y = 2, derivative_group_quadsKHR) in;
        layout(binding = 0) buffer Data { float x; };\nvoid main() { x = dFdx(x); }";
    scratch.glsl("quads.comp", &["--target-env", "vulkan1.3"], quads);
    scratch.glsl("matrices.comp", &["--target-env", "vulkan1.3"], MATRICES);
    for way in BOTH_WAYS {
        for (arguments, words) in [
            ("quads.comp.spv --spec 0=3", "an even width and height"),
            ("matrices.comp.spv --spec ROWS=0", "a vector or matrix 0"),
            ("main.comp.spv --spec TAPS=0", "an array's length -1"),
            ("main.comp.spv --spec 0=0", "a workgroup's size 0"),
            ("block.comp.spv --spec N=3", "overlap the member at offset 8"),
            ("listed.spv --spec N=3", "specializing with N=3 makes the module invalid"),
        ] {
            scratch.sh(&format!("spvld {arguments} {way}")).exits(1).says(&[words]);
        }
    }
}

fn a_guarded_index_may_become_negative() {
    let source = "#version 460\nlayout(constant_id = 0) const int N = 2;
        layout(binding = 0) buffer Data { int count, total, items[2]; };
        int at(int index) { return items[index]; }
        void main() { total = count > 0 ? items[N - 1] + at(N - 2) : N - 1; }";
    let scratch = with_shader("vulkan1.2", source);
    for way in BOTH_WAYS {
        scratch.sh(&format!("spvld main.comp.spv {way} --spec N=0")).ok();
        assert_eq!(scratch.dispatch("out.spv", &[0; 4]), [0, u32::MAX, 0, 0]);
    }
}

fn types_that_become_equal_are_one() {
    let scratch = with_shader("vulkan1.3", MATRICES);
    for way in BOTH_WAYS {
        let link = format!("spvld main.comp.spv {way} --spec ROWS=16 --validate");
        let listing = scratch.sh(&format!("{link}; spirv-dis out.spv")).ok().text();
        assert_eq!(listing.matches("OpTypeCooperativeMatrixKHR").count(), 1);
    }
}

fn an_unknown_name_gets_a_near_one() {
    let scratch = with_shader("vulkan1.2", SIZED);
    let said = scratch.sh("spvld main.comp.spv --spec TAP=3 --spec 17=1").exits(1);
    said.says(&["`TAP`", "did you mean `TAPS`?", "[unknown-spec]"]);
    scratch.sh("spvld main.comp.spv --spec 17=1").ok().says(&["warning", "`17`", "uses", "`TAPS`"]);
    scratch.sh("spvld main.comp.spv -O --strip-debug --spec TAPS=3 --fatal-warnings").ok();
}

fn a_library_test_takes_values() {
    let scratch = Scratch::new();
    let library = "#version 460\nlayout(constant_id = 0) const int N = 2;
        int square(int x) { return x * x; }\nint test_square() { return square(N) - 9; }";
    scratch.glsl("lib.comp", &["--no-link"], library);
    for way in BOTH_WAYS {
        scratch.sh(&format!("spvld test lib.comp.spv {way}")).exits(1).says(&["1 failed"]);
        scratch.sh(&format!("spvld test lib.comp.spv {way} --spec N=3")).ok().says(&["1 passed"]);
    }
}

fn a_value_may_be_spelled_as_in_source() {
    let scratch = with_shader("vulkan1.2", SCALARS);
    let link = |spec: &str| scratch.sh(&format!("spvld main.comp.spv --spec '{spec}' -o out.spv"));
    let pairs = [
        ("B=True", "B=1"),
        ("B=FALSE", "B=0"),
        ("U16=4u", "U16=4"),
        ("F32=2.5f", "F32=2.5"),
        (" I32 = -3 ", "I32=-3"),
    ];
    for (spelled, plain) in pairs {
        link(plain).ok();
        let expected = scratch.read("out.spv");
        link(spelled).ok();
        assert!(scratch.read("out.spv") == expected, "{spelled}");
    }
    link("I32=010").exits(1).says(&["`010`", "10, 10u or 0xA"]);
    link("B=yes").exits(1).says(&["true, false, 1 or 0"]);
}
