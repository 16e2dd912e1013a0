//! The check of every output: what it refuses, whom it blames, and what it lets through.

use std::fs;

use spvld_device::{Api, Buffer, Dispatch};

use super::SCALAR_LAYOUT;
use crate::support::{Run, Scratch, Test, drivers, spirv, tools};

pub fn tests() -> Vec<Test> {
    tests![
        no_way_of_linking_writes_an_invalid_module,
        an_unused_fault_does_no_harm,
        names_the_constant_that_breaks_a_rule: Glslang,
        allows_what_a_device_feature_allows: Glslang SpirvTools,
        passes_what_is_newer_than_the_grammar,
        passes_clangs_test_of_integers: Clang22,
        passes_the_translators_stray_loop_hints: Clang19 LlvmSpirv Pocl,
        passes_what_llvm_allows_in_a_kernel: Pocl,
        passes_slangs_early_layer_capability,
        holds_a_shader_to_vulkan_only_if_it_is_for_vulkan: Glslang,
        says_when_hlsl_is_not_legal,
    ]
}

fn no_way_of_linking_writes_an_invalid_module() {
    let scratch = Scratch::hello();
    scratch.edit("wrong", "scale.spvasm", &[("OpIMul", "OpFMul")]);
    scratch.write("jobs", "main.spvasm wrong -o made\n");
    for command in [
        "main.spvasm wrong -o made",
        "main.spvasm wrong -O --validate -o made",
        "wrong -r -o made",
        "main.spvasm wrong --split made",
        "batch jobs",
        "pack main.spvasm wrong --prepare -o made",
        "pack wrong --embed-spirv vulkan1.2 -o made",
    ] {
        scratch.sh(&format!("spvld {command}")).exits(1).says(&["wrong is invalid", "OpFMul"]);
        let made = scratch.path("made");
        assert!(
            !made.is_file() && fs::read_dir(made).into_iter().flatten().count() == 0,
            "{command}"
        );
    }
    scratch.sh("spvld main.spvasm wrong --skip-validation; ! spvld validate out.spv").ok();
    scratch.sh("spvld pack main.spvasm wrong --prepare --embed-spirv vulkan1.2 --skip-validation -o made.spvlib").ok();
    scratch.sh("spvld main.spvasm wrong --skip-validation --validate").exits(2);
}

fn an_unused_fault_does_no_harm() {
    let scratch = Scratch::hello();
    scratch.edit("wrong", "scale.spvasm", &[("OpIMul", "OpFMul"), ("\"scale\"", "\"other\"")]);
    scratch
        .sh("spvld main.spvasm scale.spvasm wrong; spvld validate --target-env vulkan1.2 out.spv")
        .ok();
}

fn names_the_constant_that_breaks_a_rule() {
    let scratch = Scratch::new();
    let source = "#version 460
        layout(constant_id = 0) const int COUNT = 1;
        layout(constant_id = 1) const float GAIN = 1;
        layout(location = 0) out float many[COUNT];
        layout(location = 2) out float last;
        void main() { many[0] = last = GAIN; }";
    scratch.glsl("a.vert", &[], source);
    scratch.sh("spvld a.vert.spv --spec COUNT=2 --spec GAIN=2").ok();
    // Two jobs that differ in their constants are variants of a prepared program.
    scratch.write(
        "jobs",
        "a.vert.spv --spec COUNT=2 -o two\na.vert.spv --spec GAIN=2 --spec COUNT=3 -o three\n",
    );
    for command in ["a.vert.spv --spec GAIN=2 --spec COUNT=3 -O -o three", "batch jobs"] {
        let words = ["specializing with COUNT=3 makes", "at location 2", "OpEntryPoint-08722"];
        scratch.sh(&format!("spvld {command}")).exits(1).says(&words);
        assert!(!scratch.path("three").exists());
    }
}

fn allows_what_a_device_feature_allows() {
    let scratch = Scratch::new();
    scratch.glsl("a.comp", &[], SCALAR_LAYOUT);
    let link = |flags| scratch.sh(&format!("spvld a.comp.spv --target-env vulkan1.2 {flags}"));
    link("").ok();
    link("--validate").exits(1).says(&["ArrayStride 12", "--scalar-block-layout"]);
    link("--validate --scalar-block-layout").ok();
    link("--spirv-val spirv-val").exits(1).says(&["spirv-val refuses"]);
    link("--spirv-val spirv-val --scalar-block-layout --max-id-bound 900").ok();
    link("--spirv-val ./absent").exits(1).says(&["cannot run ./absent", "--spirv-val"]);
}

fn passes_what_is_newer_than_the_grammar() {
    let scratch = Scratch::hello();
    let changes = [
        ("OpCapability Shader", "OpCapability Shader  OpCapability !8000"),
        ("OpDecorate", "OpDecorate %y !8001  OpDecorate"),
    ];
    scratch.edit("newer", "scale.spvasm", &changes);
    scratch.sh("spvld main.spvasm newer --target-env vulkan1.2").ok();
    scratch.sh("spvld validate out.spv").exits(1).says(&["8000"]);
}

fn passes_clangs_test_of_integers() {
    let scratch = Scratch::new();
    scratch.write("k.cl", "kernel void k(global float4 *d) { d[0].x = all(isfinite(d[1].xyz)); }");
    scratch.sh("clang-22 --target=spirv64 -O2 -c k.cl -o k.spv; spvld k.spv; spvld k.spv -O").ok();
    scratch.sh("spvld k.spv --validate").exits(1).says(&["OpAll", "must hold Booleans"]);
}

fn passes_the_translators_stray_loop_hints() {
    let scratch = Scratch::new();
    let source = "kernel void series(global uint *data) {
        uint sum = 0, power = 1;
        #pragma unroll
        for (uint i = 0; i < data[1]; i++) { sum += power; power *= data[0]; }
        data[0] = sum;
    }";
    scratch.write("k.cl", source);
    scratch.sh("clang-19 --target=spir64 -O2 -emit-llvm -c k.cl").ok();
    tools::llvm_spirv().arg(scratch.path("k.bc")).run().ok();
    scratch.sh("spvld validate k.spv").exits(1).says(&["rule: merge-"]);
    for way in ["", "-O"] {
        scratch.sh(&format!("spvld k.spv {way}")).ok();
        let dispatch = Dispatch::new(spirv::words(&scratch.path("out.spv")), "series");
        let dispatch = dispatch.buffer(Buffer::argument(vec![2, 11]));
        assert_eq!(drivers::run(Api::OpenCl, &dispatch).buffers[0], [2047, 11]);
    }
}

fn passes_what_llvm_allows_in_a_kernel() {
    let kernel = r#"; Version: 1.2
        OpCapability Addresses  OpCapability Kernel  OpCapability Int8  OpCapability Int64
        OpCapability Vector16  OpMemoryModel Physical64 OpenCL  OpEntryPoint Kernel %main "run"
        %void = OpTypeVoid  %bool = OpTypeBool  %byte = OpTypeInt 8 0  %uint = OpTypeInt 32 0
        %mask = OpTypeVector %bool 8  %eight = OpTypeVector %uint 8  %none = OpConstantNull %eight
        %pointer = OpTypePointer CrossWorkgroup %uint  %type = OpTypeFunction %void %pointer  TYPES
        %main = OpFunction %void None %type  %data = OpFunctionParameter %pointer  %start = OpLabel
        %x = OpLoad %uint %data  CODE  OpStore %data %y  OpReturn  OpFunctionEnd"#;
    let phi =
        "OpSwitch %x %other 5 %end 6 %end  %other = OpLabel  %z = OpIAdd %uint %x %x  OpBranch %end
        %end = OpLabel  %y = OpPhi %uint %x %start %z %other %x %start";
    let cast = "%lanes = OpCompositeInsert %eight %x %none 2  %set = OpINotEqual %mask %lanes %none
        %bits = OpBitcast %byte %set  %y = OpUConvert %uint %bits";
    let single = "%one = OpTypeVector %uint 1  %to_one = OpTypePointer CrossWorkgroup %one";
    let through_single = "%there = OpBitcast %to_one %data  %back = OpBitcast %pointer %there
        %y = OpLoad %uint %back";
    let idle = "%lanes = OpCompositeInsert %eight %x %none 2  %same = OpSConvert %eight %lanes
        %y = OpCompositeExtract %uint %same 2";
    for (rule, types, code, value) in [
        ("phi-parent-repeated", "", phi, 5),
        ("cast-of-booleans", "", cast, 4),
        ("vector-of-one", single, through_single, 5),
        ("idle-conversion", "", idle, 5),
    ] {
        let scratch = Scratch::new();
        scratch.write("kernel", kernel.replace("TYPES", types).replace("CODE", code));
        scratch.sh("spvld validate kernel").exits(1).says(&[rule]);
        for way in ["", "-O"] {
            scratch.sh(&format!("spvld kernel {way}")).ok();
            let dispatch = Dispatch::new(spirv::words(&scratch.path("out.spv")), "run");
            let dispatch = dispatch.buffer(Buffer::argument(vec![5]));
            assert_eq!(drivers::run(Api::OpenCl, &dispatch).buffers[0], [value], "{rule} {way}");
        }
    }
}

fn passes_slangs_early_layer_capability() {
    let scratch = Scratch::new();
    let shader = r#"; Version: 1.4
        OpCapability ShaderLayer  OpCapability Geometry  OpMemoryModel Logical GLSL450
        OpEntryPoint Geometry %main "main" %layer  OpExecutionMode %main Triangles
        OpExecutionMode %main OutputPoints  OpExecutionMode %main OutputVertices 1
        OpDecorate %layer BuiltIn Layer
        %void = OpTypeVoid  %action = OpTypeFunction %void  %int = OpTypeInt 32 1
        %one = OpConstant %int 1  %out = OpTypePointer Output %int  %layer = OpVariable %out Output
        %main = OpFunction %void None %action  %start = OpLabel
        OpStore %layer %one  OpEmitVertex  OpReturn  OpFunctionEnd"#;
    scratch.write("layered", shader);
    scratch.sh("spvld layered; spvld layered -O").ok();
    scratch.sh("spvld validate layered").exits(1).says(&["ShaderLayer needs SPIR-V 1.5"]);
}

fn holds_a_shader_to_vulkan_only_if_it_is_for_vulkan() {
    let scratch = Scratch::new();
    scratch.write(
        "gl.frag",
        "#version 460
        layout(location = 0) uniform vec4 tint;
        layout(location = 0) out vec4 colour;
        void main() { colour = tint; }",
    );
    scratch
        .sh("glslang -G gl.frag -o gl.spv; spvld gl.spv -O; spvld gl.spv --target-env opengl4.5")
        .ok();
    scratch.sh("spvld gl.spv --target-env vulkan1.0").exits(1).says(&["gl.spv"]);
}

/// What DXC's front end writes for `Texture2D chosen = first ? one : other`.
const CHOSEN_AT_RUN_TIME: &str = r#"; Version: 1.0
    OpCapability Shader  OpMemoryModel Logical GLSL450
    OpEntryPoint Fragment %main "main" %first %colour  OpExecutionMode %main OriginUpperLeft
    %file = OpString "pick.hlsl"  OpSource HLSL 600
    OpDecorate %first BuiltIn FrontFacing  OpDecorate %first Flat  OpDecorate %colour Location 0
    OpDecorate %one DescriptorSet 0  OpDecorate %one Binding 0
    OpDecorate %other DescriptorSet 0  OpDecorate %other Binding 1
    %void = OpTypeVoid  %action = OpTypeFunction %void  %bool = OpTypeBool  %int = OpTypeInt 32 1
    %float = OpTypeFloat 32  %int2 = OpTypeVector %int 2  %float4 = OpTypeVector %float 4
    %origin = OpConstantNull %int2  %texture = OpTypeImage %float 2D 2 0 0 1 Unknown
    %bound = OpTypePointer UniformConstant %texture  %local = OpTypePointer Function %texture
    %in = OpTypePointer Input %bool  %out = OpTypePointer Output %float4
    %first = OpVariable %in Input  %colour = OpVariable %out Output
    %one = OpVariable %bound UniformConstant  %other = OpVariable %bound UniformConstant
    %main = OpFunction %void None %action  %start = OpLabel  %chosen = OpVariable %local Function
    OpLine %file 5 1  %a = OpLoad %texture %other  OpStore %chosen %a  %is = OpLoad %bool %first
    OpSelectionMerge %join None  OpBranchConditional %is %then %join
    %then = OpLabel  OpLine %file 5 1  %b = OpLoad %texture %one  OpStore %chosen %b  OpBranch %join
    %join = OpLabel  OpLine %file 5 1  %c = OpLoad %texture %chosen
    %texel = OpImageFetch %float4 %c %origin  OpStore %colour %texel  OpReturn  OpFunctionEnd"#;

fn says_when_hlsl_is_not_legal() {
    let scratch = Scratch::new();
    scratch.write("pick", CHOSEN_AT_RUN_TIME);
    scratch.sh("spvld validate --target-env vulkan1.2 --before-hlsl-legalization pick").ok();
    scratch.sh("spvld pick").exits(1).says(&[
        "HLSL of pick has not been made legal",
        "pick.hlsl:5",
        "-O",
    ]);
    scratch
        .sh("spvld pick --strip-debug --target-env vulkan1.2")
        .exits(1)
        .says(&["pick.hlsl:5", "-O"]);
    // With a mode that Vulkan lacks, it is for another API.
    scratch.edit("other", "pick", &[("OriginUpperLeft", "OriginLowerLeft")]);
    scratch.sh("spvld other").ok();
    scratch.sh("spvld pick -O").exits(1).says(&["cannot be made legal", "pick.hlsl:5"]);
}
