//! `--bind` and `--assign-bindings`.

use spvld_device::{Api, Buffer, Dispatch};

use super::rows;
use crate::support::{Scratch, Test, drivers, spirv};

pub fn tests() -> Vec<Test> {
    tests![
        clashing_library_computes_with_the_assigned_bindings: Glslang SpirvTools Lavapipe,
        slang_modules_link_without_edits: SpirvTools Lavapipe,
        resource_that_slang_numbers_twice_gets_one_binding: Glslang SpirvTools Lavapipe,
        every_stage_gets_the_same_bindings: Glslang SpirvTools,
        what_does_not_clash_stays: Glslang,
        missing_bindings_and_clashes_in_one_module: SpirvTools,
        bind_moves_by_variable_block_or_file: Glslang SpirvTools,
        bind_reports_what_it_breaks: Glslang,
        opengl_numbers_each_kind_apart: Glslang,
    ]
}

#[track_caller]
fn places(scratch: &Scratch, arguments: &str) -> Vec<String> {
    rows(&scratch.reflect(arguments)["bindings"], &["name", "set", "binding"])
}

/// Runs `out.spv` with each storage buffer where the reflection says, and gives those called `result`.
fn run_by_name(scratch: &Scratch, arguments: &str, contents: &[(&str, u32)]) -> Vec<u32> {
    let layout = scratch.reflect(arguments);
    spirv::validate(&scratch.path("out.spv"), "vulkan1.3");
    let mut dispatch = Dispatch::new(spirv::words(&scratch.path("out.spv")), "main");
    for &(name, value) in contents {
        let all = layout["bindings"].as_array().unwrap().iter();
        let [own] = all.filter(|own| own["name"] == name).collect::<Vec<_>>()[..] else {
            panic!("{name} has no binding, or several: {layout}");
        };
        let [set, binding] = ["set", "binding"].map(|key| own[key].as_u64().unwrap() as u32);
        dispatch = dispatch.buffer(Buffer::storage(set, binding, vec![value]));
    }
    drivers::run(Api::Vulkan, &dispatch).buffers.remove(0)
}

fn buffer(place: &str, name: &str) -> String {
    format!("layout({place}) buffer {} {{ uint x; }} {name};\n", name.to_uppercase())
}

fn with_clashing_library() -> Scratch {
    let scratch = Scratch::new();
    let own = [
        buffer("binding = 0", "result"),
        buffer("binding = 1", "table"),
        buffer("binding = 2", "spare"),
    ];
    let placeholder = "uint mix3() { return 0; }";
    scratch.stage_for(
        "vulkan1.0",
        "main.comp",
        &(own.concat() + placeholder),
        "result.x = table.x + mix3();",
    );
    let library = [buffer("binding = 0", "table"), buffer("binding = 1", "noise")].concat();
    let library =
        format!("#version 460\n{library}uint mix3() {{ return 10 * table.x + 100 * noise.x; }}");
    scratch.glsl("lib.comp", &["--no-link"], &library);
    scratch
}

const LINK: &str = "main.comp.spv lib.comp.spv --import mix3";

fn clashing_library_computes_with_the_assigned_bindings() {
    let scratch = with_clashing_library();
    scratch.sh(&format!("spvld {LINK}")).exits(1).says(&["binding-clash"]);
    scratch.sh("spvld pack lib.comp.spv -o lib.spvlib").ok();
    let reversed = "lib.comp.spv main.comp.spv --import mix3";
    for link in [LINK, reversed, "main.comp.spv lib.spvlib --import mix3 -O --strip-debug"] {
        let link = format!("{link} --assign-bindings");
        // Binding 2 is declared, so the host may bind something there.
        assert_eq!(places(&scratch, &link), ["result 0 0", "table 0 1", "noise 0 3"]);
        assert_eq!(
            run_by_name(&scratch, &link, &[("result", 0), ("table", 2), ("noise", 3)]),
            [322]
        );
    }
    let link = format!("{LINK} --bind noise=1:0 --bind lib.comp.spv:table=0:1");
    assert_eq!(run_by_name(&scratch, &link, &[("result", 0), ("table", 2), ("noise", 3)]), [322]);
    let link = format!("{LINK} --bind noise=0:0 --assign-bindings");
    assert_eq!(places(&scratch, &link), ["noise 0 0", "table 0 1", "result 0 3"]);
}

fn slang_modules_link_without_edits() {
    let scratch = Scratch::new();
    scratch.copy("tests/cases/vulkan/slang-auto-bindings");
    let link = "main.slang-module lib.slang-module --assign-bindings";
    assert_eq!(run_by_name(&scratch, link, &[("result", 0), ("palette", 21)]), [22]);
}

/// Slang gives an importer its own variable for a library's resource, on a later binding.
fn resource_that_slang_numbers_twice_gets_one_binding() {
    let scratch = Scratch::new();
    let own = [buffer("binding = 0", "result"), buffer("binding = 2", "levels")].concat();
    scratch.stage("main.comp", &(own + "uint get() { return 0; }"), "result.x = levels.x + get();");
    let library = format!(
        "#version 460\n{}uint get() {{ return 10 * levels.x; }}",
        buffer("binding = 1", "levels")
    );
    scratch.glsl("lib.comp", &["--no-link"], &library);
    let link = "--import get --assign-bindings";
    assert_eq!(places(&scratch, &format!("main.comp.spv lib.comp.spv {link}")).len(), 3);
    let relabel = "for m in main lib; do spirv-dis $m.comp.spv | sed 's/OpSource GLSL/OpSource Slang/' >$m; done";
    scratch.sh(relabel).ok();
    assert_eq!(
        run_by_name(&scratch, &format!("main lib {link}"), &[("result", 0), ("levels", 2)]),
        [22]
    );
}

const COLOUR: &str = "layout(location = 0) out float colour;";

fn every_stage_gets_the_same_bindings() {
    let scratch = Scratch::new();
    let placeholder = "float wind() { return 0; }";
    let vertex = format!("layout(binding = 0) uniform Camera {{ vec4 at; }} camera; {placeholder}");
    scratch.stage("a.vert", &vertex, "gl_Position = camera.at * wind();");
    let fragment = format!("layout(binding = 0) uniform sampler2D albedo; {COLOUR} {placeholder}");
    scratch.stage("a.frag", &fragment, "colour = texture(albedo, vec2(wind())).x;");
    let library = "#version 460\nlayout(binding = 0) uniform Weather { float speed; }; float wind() { return speed; }";
    scratch.glsl("lib.vert", &["--no-link"], library);
    let link = "a.vert.spv a.frag.spv lib.vert.spv --import wind --assign-bindings --validate";
    for flags in
        ["", "--split a", "--pipeline", "--pipeline -O --split b", "--pipeline -O --split c"]
    {
        let layout = scratch.reflect(&format!("{link} {flags}"));
        let expected = ["camera 0 [Vertex]", "albedo 1 [Fragment]", "Weather 2 [Vertex,Fragment]"];
        assert_eq!(rows(&layout["bindings"], &["name", "binding", "stages"]), expected, "{flags}");
    }
    scratch.sh("diff -r b c").ok();
    for module in ["b/main.vertex.spv", "b/main.fragment.spv"] {
        assert!(spirv::disassemble(&scratch.path(module)).contains(" Binding 2"));
    }
}

fn what_does_not_clash_stays() {
    let scratch = Scratch::new();
    let vertex = "layout(binding = 0) uniform Scene { mat4 view; } scene;  layout(binding = 5) uniform U { vec4 x; } ubo;
        layout(binding = 1) uniform texture2D map;  layout(binding = 1) uniform sampler linear;";
    scratch.stage(
        "a.vert",
        vertex,
        "gl_Position = scene.view * ubo.x + textureLod(sampler2D(map, linear), vec2(0), 0);",
    );
    let fragment = "layout(binding = 0) uniform Scene { mat4 view; float time; } scene;
        layout(binding = 6) uniform U { vec4 x; } ubo;  layout(binding = 1) uniform sampler2D map;
        layout(binding = 2) buffer Words { uint words[]; };  layout(binding = 2) buffer Floats { float floats[]; };";
    let body = "colour = scene.time + ubo.x.x + texture(map, vec2(0)).x + words[0] + floats[1];";
    scratch.stage("a.frag", &format!("{fragment} {COLOUR}"), body);
    let link = "spvld --pipeline a.vert.spv a.frag.spv";
    scratch.sh(&format!("{link} -o a; {link} --assign-bindings -o b; cmp a b")).ok();
}

/// As DXC writes `b0`, `t0` and `s0`, with one more texture that has no binding.
const REGISTERS: &str = r#"; Version: 1.3
    OpCapability Shader  OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"  OpExecutionMode %main LocalSize 1 1 1
    OpName %params "params"  OpName %map "map"  OpName %linear "linear"  OpName %loose "loose"
    OpDecorate %block Block  OpMemberDecorate %block 0 Offset 0
    OpDecorate %params DescriptorSet 0  OpDecorate %params Binding 0
    OpDecorate %map DescriptorSet 0  OpDecorate %map Binding 0
    OpDecorate %linear DescriptorSet 0  OpDecorate %linear Binding 0
    %void = OpTypeVoid  %action = OpTypeFunction %void  %float = OpTypeFloat 32
    %block = OpTypeStruct %float  %to_block = OpTypePointer Uniform %block
    %image = OpTypeImage %float 2D 0 0 0 1 Unknown  %to_image = OpTypePointer UniformConstant %image
    %sampler = OpTypeSampler  %to_sampler = OpTypePointer UniformConstant %sampler
    %params = OpVariable %to_block Uniform  %map = OpVariable %to_image UniformConstant
    %linear = OpVariable %to_sampler UniformConstant  %loose = OpVariable %to_image UniformConstant
    %main = OpFunction %void None %action  %start = OpLabel
    %a = OpLoad %block %params  %b = OpLoad %image %map  %c = OpLoad %sampler %linear
    %d = OpLoad %image %loose  OpReturn  OpFunctionEnd"#;

fn missing_bindings_and_clashes_in_one_module() {
    let scratch = Scratch::new();
    scratch.write("registers", REGISTERS);
    let table = |flags| {
        rows(
            &scratch.reflect(&format!("registers {flags}"))["bindings"],
            &["name", "binding", "descriptor_type"],
        )
    };
    assert_eq!(
        table(""),
        ["params 0 uniform_buffer", "map 0 combined_image_sampler", "loose null sampled_image"]
    );
    assert!(!spirv::is_valid(&scratch.path("out.spv"), "vulkan1.1"));
    assert_eq!(
        table("--assign-bindings"),
        ["params 0 uniform_buffer", "map 1 combined_image_sampler", "loose 2 sampled_image"]
    );
    spirv::validate(&scratch.path("out.spv"), "vulkan1.1");
}

fn with_two_ubos() -> Scratch {
    let scratch = Scratch::new();
    let vertex = "layout(binding = 0) uniform Camera { mat4 view; } ubo;  layout(binding = 3) uniform Idle { int x; } idle;";
    scratch.stage_for("vulkan1.0", "a.vert", vertex, "gl_Position = ubo.view[0];");
    let fragment = "layout(binding = 1) uniform Material { int kind; } ubo;  layout(binding = 2) uniform sampler2D map;";
    scratch.stage(
        "a.frag",
        &format!("{fragment} {COLOUR}"),
        "colour = ubo.kind * texture(map, vec2(0)).x;",
    );
    scratch
}

fn bind_moves_by_variable_block_or_file() {
    let scratch = with_two_ubos();
    let moves =
        "--bind map=7:7 --bind map=1:0 --bind Camera=2:5 --bind a.frag.spv:ubo=0:9 --bind idle=0:9";
    let link = format!("--pipeline a.vert.spv a.frag.spv {moves} --validate");
    assert_eq!(places(&scratch, &link), ["ubo 0 9", "map 1 0", "ubo 2 5"]);
    let text = spirv::disassemble(&scratch.path("out.spv"));
    let mut numbers: Vec<_> =
        text.lines().filter_map(|line| line.split_once(" Binding ")).map(|own| own.1).collect();
    numbers.sort_unstable();
    assert_eq!(numbers, ["0", "5", "9"]);
}

fn bind_reports_what_it_breaks() {
    let scratch = with_two_ubos();
    let link = |flags: &str| scratch.sh(&format!("spvld a.vert.spv a.frag.spv {flags}"));
    link("--bind mpa=0:4").exits(1).says(&["`mpa`", "no resource"]);
    link("--bind map=0:1").exits(1).says(&[
        "`map`",
        "`ubo`",
        "set 0, binding 1",
        "--assign-bindings",
    ]);
    link("--pipeline --bind ubo=0:4").exits(1).says(&["set 0, binding 4", "FILE:NAME"]);
    for bad in ["map", "map=1", "map=a:b", "=0:0", "map=0:-1", "map=0:4294967296"] {
        link(&format!("--bind {bad}")).exits(2).says(&["NAME=SET:BINDING"]);
    }
    let scratch = with_clashing_library();
    scratch
        .sh("spvld main.comp.spv --bind table=0:0")
        .exits(1)
        .says(&["`result` and `table`", "[binding-clash]"]);
}

fn opengl_numbers_each_kind_apart() {
    let scratch = Scratch::new();
    scratch.write("a.vert", "#version 460\nlayout(binding = 0) uniform U { vec4 x; } u; void main() { gl_Position = u.x; }");
    let fragment = format!(
        "#version 460\nlayout(binding = 0) uniform sampler2D t; {COLOUR} void main() {{ colour = texture(t, vec2(0)).x; }}"
    );
    scratch.write("a.frag", fragment);
    scratch.sh("glslang -G a.vert -o v.spv; glslang -G a.frag -o f.spv").ok();
    let link = "--pipeline v.spv f.spv --assign-bindings --target-env opengl4.5";
    assert_eq!(places(&scratch, link), ["u 0 0", "t 0 0"]);
}
