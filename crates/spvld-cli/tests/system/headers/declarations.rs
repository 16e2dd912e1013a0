//! What a header declares and leaves out.

use std::collections::BTreeSet;

use spvld_device::{Api, Buffer, Dispatch};

use crate::support::{Scratch, Test, drivers, spirv};

pub fn tests() -> Vec<Test> {
    tests![
        glsl_declares_the_library_s_own_resources: Glslang SpirvTools,
        hlsl_declares_the_library_s_own_resources: Glslang Dxc SpirvTools,
        a_cbuffer_keeps_its_offsets_and_names: Glslang Dxc SpirvTools Lavapipe,
        resources_need_the_macro: Glslang,
        what_cannot_be_expressed_is_a_comment: Glslang,
        the_caller_may_have_declared_a_struct: Glslang Dxc SpirvTools Lavapipe,
        hlsl_keeps_minimum_precision: Dxc SpirvTools Lavapipe,
        embedded_source_gives_directions: Glslang Dxc SpirvTools Lavapipe,
        a_stripped_library_has_a_header: Glslang SpirvTools Lavapipe,
        dxil_has_no_header,
    ]
}

fn with_resources() -> (Scratch, [String; 2]) {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/headers");
    scratch.sh("glslang -V --target-env vulkan1.2 --no-link resources.comp -o lib.spv").ok();
    let headers = scratch.headers("lib.spv");
    (scratch, headers)
}

/// Links `main.spv`, and gives the sets and bindings that have more than one variable.
fn shared_bindings(scratch: &Scratch) -> Vec<(u64, u64)> {
    scratch.sh("spvld main.spv lib.spv --fatal-warnings").ok();
    scratch.sh("spirv-val --target-env vulkan1.2 --scalar-block-layout out.spv").ok();
    let described = scratch.sh("spvld inspect --json out.spv").ok().text();
    let described: serde_json::Value = serde_json::from_str(&described).unwrap();
    let all = described["modules"][0]["bindings"].as_array().unwrap().iter();
    let mut seen = BTreeSet::new();
    let all = all.filter_map(|one| one["set"].as_u64().zip(one["binding"].as_u64()));
    let repeated = all.filter(|&place| !seen.insert(place)).collect();
    assert!(seen.len() > 15, "{seen:?}");
    repeated
}

fn glsl_declares_the_library_s_own_resources() {
    let (scratch, _) = with_resources();
    scratch.sh("glslang -V --target-env vulkan1.2 resources-main.comp -o main.spv").ok();
    assert_eq!(shared_bindings(&scratch), []);
}

fn hlsl_declares_the_library_s_own_resources() {
    let (scratch, _) = with_resources();
    let flags = "-enable-16bit-types -fspv-target-env=vulkan1.2";
    scratch.hlsl("main", "cs_6_2", flags, &scratch.text("resources-main.hlsl"));
    // DXC's images differ from glslang's in an operand that Vulkan ignores.
    let repeated = shared_bindings(&scratch);
    assert!(repeated.iter().all(|&(set, _)| set == 1), "{repeated:?}");
}

fn a_cbuffer_keeps_its_offsets_and_names() {
    let scratch = Scratch::new();
    let library = "[[vk::binding(1)]] cbuffer time {
            float time : packoffset(c0.z); float2 shift : packoffset(c2.z); row_major float2x2 turn : packoffset(c3);
        };
        export float late() { return time + shift.y; }";
    scratch.hlsl_exports("lib", "", library);
    scratch.headers("lib.spv");
    let main = "void main() { v[0] = late(); v[1] = time; v[2] = shift.x; v[3] = turn[1][0]; }";
    scratch.glsl_shader(
        "glsl",
        "",
        &format!("#define SPVLD_RESOURCES\n#include \"lib.glsl\"\n{main}"),
    );
    scratch.hlsl_shader(
        "hlsl",
        "",
        &format!("#define SPVLD_RESOURCES\n#include \"lib.hlsli\"\n{main}"),
    );
    let words = |values: &[f32]| values.iter().map(|value| value.to_bits()).collect::<Vec<_>>();
    let uniform: Vec<f32> = (0..20_u8).map(f32::from).collect();
    for main in ["glsl.spv", "hlsl.spv"] {
        scratch.sh(&format!("spvld {main} lib.spv --fatal-warnings")).ok();
        spirv::validate(&scratch.path("out.spv"), "vulkan1.2");
        let dispatch = Dispatch::new(spirv::words(&scratch.path("out.spv")), "main")
            .buffer(Buffer::storage(0, 0, vec![0; 4]))
            .buffer(Buffer::uniform(0, 1, words(&uniform)));
        let found = drivers::run(Api::Vulkan, &dispatch).buffers.remove(0);
        assert_eq!(found, words(&[13.0, 2.0, 10.0, 16.0]), "{main}");
    }
}

fn resources_need_the_macro() {
    let (scratch, _) = with_resources();
    scratch.edit("own.comp", "resources-main.comp", &[("#define SPVLD_RESOURCES", "")]);
    scratch.sh("glslang -V own.comp").exits(2).says(&["'normals' : undeclared identifier"]);
}

fn what_cannot_be_expressed_is_a_comment() {
    let (scratch, [glsl, hlsl]) = with_resources();
    let left_out = |header: &str, name: &str, reason: &str| {
        let line = header.lines().find(|line| line.starts_with(&format!("// Left out: {name},")));
        assert!(line.is_some_and(|line| line.contains(reason)), "{name}: {header}");
    };
    left_out(&glsl, "sum", "the length of an array in it is specialized");
    left_out(&hlsl, "tiny", "HLSL has no value of type i8");
    left_out(&hlsl, "look", "pass images and samplers in different ways");
    left_out(&hlsl, "Counted", "HLSL has no storage buffer with anything but one array");
    scratch.copy("tests/cases/opencl/kernel-calls-kernel-mixed");
    let [kernels, _] = scratch.headers("lib.spv");
    assert!(
        kernels.contains("it is OpenCL code") && !kernels.contains("spvld.import"),
        "{kernels}"
    );
}

fn embedded_source_gives_directions() {
    let functions = [
        "float next(inout float x) { x = 3.0 * x; return x + 1.0; }",
        "float squared(float seed) { seed += 1.0; return seed * seed; }",
    ];
    let scratch = Scratch::new();
    scratch.glsl_exports("glsl", "-g", &functions.join("\n"));
    scratch.glsl_exports("debug", "-gVS", &functions.join("\n"));
    let exported = functions.map(|function| format!("export {function}\n")).concat();
    scratch.write("hlsl.hlsl", &exported);
    scratch.hlsl_exports("hlsl", "-Zi", &exported);
    for library in ["glsl.spv", "debug.spv", "hlsl.spv"] {
        scratch.headers(library);
        let main =
            "#include \"lib.glsl\"\nvoid main() { v[1] = next(v[0]); v[3] = squared(v[2]); }";
        scratch.glsl_shader("main", "", main);
        let values = scratch.computes(&format!("main.spv {library}"), &[2.0, 0.0, 4.0, 0.0]);
        assert_eq!(values, [6.0, 7.0, 4.0, 25.0], "{library}");
    }
}

fn the_caller_may_have_declared_a_struct() {
    let scratch = Scratch::new();
    scratch.write("shared.h", "struct Light { float range; };");
    let library = "#include \"shared.h\"\nstruct Hit { float t; };
        export Hit reach(Light light) { Hit hit = { 2 * light.range }; return hit; }";
    scratch.hlsl_exports("lib", "", library);
    for (language, flag) in [("hlsl", "Light"), ("glsl", "'L*'")] {
        scratch
            .sh(&format!("spvld inspect lib.spv --header {language} --omit-struct {flag} -o lib.h"))
            .ok();
        let main = "#include \"shared.h\"\n#include \"lib.h\"\nvoid main() { Light one = { v[0] }; v[0] = reach(one).t; }";
        if language == "hlsl" {
            scratch.hlsl_shader("main", "", main)
        } else {
            scratch.glsl_shader("main", "", main)
        }
        assert_eq!(scratch.computes("main.spv lib.spv", &[4.0]), [8.0]);
    }
}

fn hlsl_keeps_minimum_precision() {
    let scratch = Scratch::new();
    let library = "struct Tint { min16float3 colour; float alpha; };
        export min16float dim(Tint tint, min16uint steps, out min16float2 rest) { rest = 1; return tint.colour.x * steps; }";
    scratch.hlsl_exports("lib", "", library);
    let [_, header] = scratch.headers("lib.spv");
    for line in [
        "min16float3 colour;",
        "min16float dim(in Tint tint, in min16uint steps, out min16float2 rest)",
    ] {
        assert!(header.contains(line), "{header}");
    }
    let main = "#include \"lib.hlsli\"\nvoid main() { Tint tint = { v[0].xxx, 1 }; float2 rest; v[0] = dim(tint, 3, rest); }";
    for flags in ["", "-enable-16bit-types"] {
        scratch.hlsl_shader("main", flags, main);
        assert_eq!(scratch.computes("main.spv lib.spv", &[2.0]), [6.0], "{flags}");
    }
}

fn a_stripped_library_has_a_header() {
    let scratch = Scratch::new();
    let library = "struct Pair { float a; float b; };
        Pair make(float x, out float less) { less = x - 1.0; return Pair(x, 2.0 * x); }";
    scratch.glsl_exports("lib", "-g0", library);
    scratch.headers("lib.spv");
    scratch.glsl_shader(
        "main",
        "",
        "#include \"lib.glsl\"\nvoid main() { v[0] = make(v[0], v[1]).member1; }",
    );
    assert_eq!(scratch.computes("main.spv lib.spv", &[5.0, 0.0]), [10.0, 4.0]);
}

fn dxil_has_no_header() {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/dxil");
    scratch.sh("spvld inspect lib.dxil --header hlsl -o lib.hlsli").exits(1).says(&["DXIL"]);
    assert!(!scratch.path("lib.hlsli").exists());
}
