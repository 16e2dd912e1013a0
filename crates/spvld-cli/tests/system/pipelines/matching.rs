//! Which stages make a pipeline, and which fit together.

use crate::support::process::Finished;
use crate::support::{Scratch, Test, spirv};

/// An output and an input. `$` stands for `layout(location =`.
struct Pair {
    name: &'static str,
    output: &'static str,
    input: &'static str,
    /// An expression that reads the input.
    read: &'static str,
    /// Words of the error, if there is one.
    error: &'static [&'static str],
}

const fn pair(
    name: &'static str,
    [output, input, read]: [&'static str; 3],
    error: &'static [&'static str],
) -> Pair {
    Pair { name, output, input, read, error }
}

#[rustfmt::skip] // A table reads best with one row to a line.
const PAIRS: &[Pair] = &[
    pair("equal", ["$0) out vec2 o;", "$0) in vec2 i;", "i.x"], &[]),
    pair("longer_vector", ["$0) out vec4 o;", "$0) in vec2 i;", "i.x"], &[]),
    pair("other_interpolation", ["$0) flat out vec2 o;", "$0) noperspective centroid in vec2 i;", "i.x"], &[]),
    pair("other_precision", ["$0) out mediump vec2 o;", "$0) in highp vec2 i;", "i.x"], &[]),
    pair("components", ["$0) out vec2 a; $0, component = 2) out float o;", "$0, component = 2) in float i;", "i"], &[]),
    pair("block_to_variables", ["$1) out B { mat2 m; dvec3 d; int n; } o;", "$5) flat in int i;", "i"], &[]),
    pair("variables_to_block", ["$1) out vec2 a[2]; $3) out float b;", "$1) in B { vec2 a[2]; float b; } i;", "i.b"], &[]),
    pair("located_members", ["out B { $4) vec2 a; $2) float b; } o;", "in B { $2) float b; $4) vec2 a; } i;", "i.b"], &[]),
    pair("nested_structs", ["struct S { vec2 a; int b; }; $0) out B { S s[2]; S t; } o;", "struct T { vec2 c; int d; }; $0) in C { flat T s[2]; flat T t; } i;", "i.t.d"], &[]),
    pair("doubles", ["$0) out dvec4 a; $2) out dvec2 o;", "$2) flat in dvec2 i;", "i.y"], &[]),
    pair("open_length", ["layout(constant_id = 0) const int N = 2; $0) out float o[N];", "$0) in float i[3];", "i[1]"], &[]),
    pair("unread_mismatch", ["$0) out vec2 o;", "$0) flat in ivec4 i; $1) in float j;", "1"], &[]),
    pair("unread_extra_member", ["$0) out B { vec2 a; } o;", "$0) in B { vec2 a; vec2 b; } i;", "i.a.x"], &[]),
    pair("other_scalar", ["$0) out vec2 o;", "$0) flat in ivec4 i;", "i.x"], &["`o` in a.vert.spv is f32x2 at location 0", "`i` in a.frag.spv is i32x4 at location 0"]),
    pair("other_sign", ["$0) out uint o;", "$0) flat in int i;", "i"], &["is u32", "is i32"]),
    pair("other_width", ["$0) out vec2 o;", "$0) flat in dvec2 i;", "i.x"], &["is f32x2", "is f64x2"]),
    pair("shorter_vector", ["$0) out vec2 o;", "$0) in vec3 i;", "i.x"], &["is f32x2", "is f32x3"]),
    pair("vector_to_scalar", ["$0) out vec2 o;", "$0) in float i;", "i"], &["no scalar"]),
    pair("no_output", ["$0) out vec2 o;", "$1) in vec2 i;", "i.x"], &["`i`", "has no output", "a.vert.spv", "at location 1"]),
    pair("moved", ["$0) out vec2 uv;", "$1) in vec2 uv;", "uv.x"], &["is f32x2 at location 0", "is f32x2 at location 1"]),
    pair("other_component", ["$0, component = 1) out float o;", "$0, component = 2) in float i;", "i"], &["component 1", "component 2"]),
    pair("other_length", ["$0) out float o[2];", "$0) in float i[3];", "i[0]"], &["is f32[2]", "is f32[3]"]),
    pair("other_matrix", ["$0) out mat3 o;", "$0) in mat3x2 i;", "i[0].x"], &["is f32x3x3", "is f32x2x3"]),
    pair("second_half_of_doubles", ["$0) out dvec4 o;", "$1) flat in dvec2 i;", "i.x"], &["is f64x4 at location 0", "is f64x2 at location 1"]),
    pair("other_member", ["$0) out B { vec2 a; vec2 b; } o;", "$0) in B { vec2 a; vec4 b; } i;", "i.b.x"], &["`o.b`", "`i.b`", "at location 1"]),
    pair("more_members", ["$0) out B { vec2 a; } o;", "$0) in B { vec2 a; vec2 b; } i;", "i.b.x"], &["`i.b`", "has no output"]),
    pair("other_struct_in_array", ["struct S { vec2 a; }; $0) out S o[2];", "struct S { vec3 a; }; $0) in S i[2];", "i[0].a.x"], &["S[2] {f32x2}", "S[2] {f32x3}"]),
];

/// Declarations and expressions for a vertex and a fragment shader. `$` stands for `layout(`.
type Resources = (&'static str, [[&'static str; 2]; 2], &'static [&'static str]);

#[rustfmt::skip]
const RESOURCES: &[Resources] = &[
    ("part_of_a_block", [["$binding = 0) uniform U { mat4 m; vec4 c; } a;", "a.c.x"], ["$binding = 0) uniform V { layout(offset = 64) vec4 d; } b;", "b.d.x"]], &[]),
    ("texture_and_combined", [["$binding = 0) uniform sampler2D a;", "textureLod(a, vec2(0), 0).x"], ["$binding = 0) uniform texture2D b; $binding = 0) uniform sampler s;", "texture(sampler2D(b, s), vec2(0)).x"]], &[]),
    ("two_counts", [["$binding = 0) uniform sampler2D a[2];", "textureLod(a[1], vec2(0), 0).x"], ["$binding = 0) uniform sampler2D b[4];", "texture(b[3], vec2(0)).x"]], &[]),
    ("two_views_of_storage", [["$binding = 0) readonly buffer A { uint a[]; };", "a[1]"], ["$binding = 0) readonly buffer B { vec4 b[]; };", "b[1].x"]], &[]),
    ("unused_binding", [["$binding = 0) uniform U { float x; } a;", "a.x"], ["$binding = 0) uniform sampler2D b;", "1"]], &[]),
    ("other_sets", [["$binding = 0) uniform U { float x; } a;", "a.x"], ["$set = 1, binding = 0) uniform sampler2D b;", "texture(b, vec2(0)).x"]], &[]),
    ("separate_ranges", [["$push_constant) uniform P { mat4 m; } a;", "a.m[0].x"], ["$push_constant) uniform P { layout(offset = 64) int n; } b;", "b.n"]], &[]),
    ("padded_range", [["$push_constant) uniform P { mat4 m; } a;", "a.m[0].x"], ["$push_constant) uniform P { int padding[16]; int n; } b;", "b.n"]], &[]),
    ("vector_in_pieces", [["$push_constant) uniform P { vec4 v; } a;", "a.v.x"], ["$push_constant) uniform P { vec2 xy; float z, w; } b;", "b.z"]], &[]),
    ("buffer_and_texture", [["$binding = 1) uniform U { float x; } a;", "a.x"], ["$binding = 1) uniform sampler2D b;", "texture(b, vec2(0)).x"]], &["set 0, binding 1", "`a` in a.vert.spv is a uniform buffer", "`b` in a.frag.spv is a combined image sampler"]),
    ("uniform_and_storage", [["$binding = 0) uniform U { float x; } a;", "a.x"], ["$binding = 0) readonly buffer U { float x; } b;", "b.x"]], &["a uniform buffer", "a storage buffer"]),
    ("flat_and_cube", [["$binding = 0) uniform sampler2D a;", "textureLod(a, vec2(0), 0).x"], ["$binding = 0) uniform samplerCube b;", "texture(b, vec3(0)).x"]], &["image2D", "imageCube"]),
    ("two_uniform_blocks", [["$binding = 0) uniform U { mat4 m; } a;", "a.m[0].x"], ["$binding = 0) uniform V { int n; } b;", "b.n"]], &["`m`, which is f32x4x4 at offset 0", "`n`, which is i32 at offset 0"]),
    ("forgotten_offset", [["$push_constant) uniform P { mat4 m; } a;", "a.m[0].x"], ["$push_constant) uniform P { vec4 colour; } b;", "b.colour.x"]], &["push constants", "`m`", "`colour`", "a.vert.spv", "a.frag.spv"]),
    ("float_and_integer", [["$push_constant) uniform P { vec2 v; float x; } a;", "a.x"], ["$push_constant) uniform P { vec2 v; int x; } b;", "b.x"]], &["f32 at offset 8", "i32 at offset 8"]),
];

const MESH: &str = "#extension GL_EXT_mesh_shader : require\n";
const MESH_MODES: &str = "layout(points, max_vertices = 1, max_primitives = 1) out;";
const COLOUR: &str = "layout(location = 0) out float colour;";

pub fn tests() -> Vec<Test> {
    use crate::support::Tool::{Glslang, SpirvTools};
    let mut tests = tests![
        arrays_over_vertices_do_not_count: Glslang SpirvTools,
        rates_and_built_ins_must_match: Glslang,
        payload_must_match: Glslang SpirvTools,
        constants_size_arrays_before_the_check: Glslang SpirvTools,
        input_in_a_library_names_that_file: Glslang,
        unmatched_input_that_is_unused_goes: Glslang SpirvTools,
        stages_must_make_one_pipeline: Glslang,
        entry_picks_by_stage_or_file: Glslang SpirvTools,
        split_names_each_stage: Glslang SpirvTools,
    ];
    for pair in PAIRS {
        let name = format!("pipelines::matching::{}", pair.name);
        tests.push(Test::new(name, &[Glslang, SpirvTools], || varyings(pair)));
    }
    for case in RESOURCES {
        let name = format!("pipelines::matching::{}", case.0);
        tests.push(Test::new(name, &[Glslang, SpirvTools], || resources(case)));
    }
    tests
}

fn link(scratch: &Scratch, arguments: &str) -> Finished {
    scratch.sh(&format!("rm -f out.spv; spvld --pipeline {arguments}"))
}

#[track_caller]
fn expect(scratch: &Scratch, arguments: &str, error: &[&str]) {
    // The names in an error come from the inputs, even if the stages are stripped.
    for flags in ["", "-O --strip-debug"] {
        let said = link(scratch, &format!("{arguments} {flags}"));
        if error.is_empty() {
            assert_eq!(said.ok().stderr, "");
            spirv::validate(&scratch.path("out.spv"), "vulkan1.3");
        } else {
            said.exits(1).says(error);
            assert!(!scratch.path("out.spv").exists());
        }
    }
}

fn varyings(pair: &Pair) {
    let (scratch, spell) = (Scratch::new(), |text: &str| text.replace('$', "layout(location = "));
    scratch.stage("a.vert", &spell(pair.output), "gl_Position = vec4(1);");
    scratch.stage(
        "a.frag",
        &(spell(pair.input) + COLOUR),
        &format!("colour = float({});", pair.read),
    );
    expect(&scratch, "a.frag.spv a.vert.spv", pair.error);
}

fn resources(&(_, [[ours, we_read], [theirs, they_read]], error): &Resources) {
    for env in ["vulkan1.0", "vulkan1.3"] {
        let (scratch, spell) = (Scratch::new(), |text: &str| text.replace('$', "layout("));
        scratch.stage_for(env, "a.vert", &spell(ours), &format!("gl_Position = vec4({we_read});"));
        scratch.stage_for(
            env,
            "a.frag",
            &(spell(theirs) + COLOUR),
            &format!("colour = {they_read};"),
        );
        expect(&scratch, "a.vert.spv a.frag.spv", error);
    }
}

fn with_tessellation(control: [&str; 2], evaluation: [&str; 2]) -> Scratch {
    let scratch = Scratch::new();
    scratch.stage("a.vert", "layout(location = 0) out vec2 v[2];", "v[1] = vec2(gl_VertexIndex);");
    scratch.stage("a.tesc", &format!("layout(vertices = 4) out; {}", control[0]), control[1]);
    let body = format!("gl_Position = vec4({});", evaluation[1]);
    scratch.stage("a.tese", &format!("layout(quads) in; {}", evaluation[0]), &body);
    scratch
}

fn arrays_over_vertices_do_not_count() {
    let control = |length| {
        format!("layout(location = 0) in vec2 i[][{length}];  layout(location = 0) out float o[];")
    };
    let (body, evaluation) =
        ("o[gl_InvocationID] = i[0][1].x;", ["layout(location = 0) in float i[];", "i[3]"]);
    let stages = "a.vert.spv a.tesc.spv a.tese.spv";
    expect(&with_tessellation([&control(2), body], evaluation), stages, &[]);
    let error = ["tessellation control shader's input `i`", "is f32x2[2]", "is f32x2[3]"];
    expect(&with_tessellation([&control(3), body], evaluation), stages, &error);
}

fn rates_and_built_ins_must_match() {
    let stages = "a.vert.spv a.tesc.spv a.tese.spv";
    let control = ["layout(location = 0) patch out float o;", "o = 1;"];
    let scratch = with_tessellation(control, ["layout(location = 0) in float i[];", "i[0]"]);
    expect(
        &scratch,
        stages,
        &["`o` in a.tesc.spv is f32 at location 0, per patch", "`i` in a.tese.spv"],
    );
    let scratch = with_tessellation(control, ["", "gl_in[0].gl_Position"]);
    expect(&scratch, stages, &["`Position`", "the tessellation control shader has no output"]);

    let output = format!("{MESH}{MESH_MODES} layout(location = 0) perprimitiveEXT out float o[];");
    scratch.stage("a.mesh", &output, "SetMeshOutputsEXT(1, 1); o[0] = 1;");
    scratch.stage("a.frag", &format!("layout(location = 0) in float i; {COLOUR}"), "colour = i;");
    expect(&scratch, "a.mesh.spv a.frag.spv", &["per primitive"]);
}

fn payload_must_match() {
    let scratch = Scratch::new();
    let payload = |members| format!("{MESH}struct P {{ {members} }}; taskPayloadSharedEXT P p;");
    scratch.stage(
        "a.task",
        &payload("uint count; vec2 at;"),
        "p.count = 1; EmitMeshTasksEXT(1, 1, 1);",
    );
    scratch.stage("none.task", MESH, "EmitMeshTasksEXT(1, 1, 1);");
    for (members, task, error) in [
        ("uint count; vec2 at;", "a", &[][..]),
        ("uint count;", "a", &[]),
        (
            "float at; uint count;",
            "a",
            &["`p` in a.task.spv is P {u32, f32x2}", "`p` in a.mesh.spv is P {f32, u32}"],
        ),
        ("uint count;", "none", &["none.task.spv passes none"]),
    ] {
        scratch.stage("a.mesh", &(payload(members) + MESH_MODES), "SetMeshOutputsEXT(p.count, 0);");
        expect(&scratch, &format!("{task}.task.spv a.mesh.spv"), error);
    }
}

fn constants_size_arrays_before_the_check() {
    let scratch = Scratch::new();
    scratch.stage(
        "a.vert",
        "layout(constant_id = 0) const int N = 2; layout(location = 0) out float o[N];",
        "o[0] = 1;",
    );
    scratch.stage(
        "a.frag",
        &format!("layout(location = 0) in float i[3]; {COLOUR}"),
        "colour = i[1];",
    );
    expect(&scratch, "a.vert.spv a.frag.spv --spec N=3", &[]);
    expect(&scratch, "a.vert.spv a.frag.spv --spec N=4", &["f32[4]", "f32[3]"]);
}

fn input_in_a_library_names_that_file() {
    let scratch = Scratch::new();
    scratch.stage("a.vert", "layout(location = 0) out vec2 o;", "o = vec2(1);");
    scratch.stage("a.frag", &format!("{COLOUR} float fog() {{ return 0; }}"), "colour = fog();");
    let library =
        "#version 460\nlayout(location = 0) in vec3 depth; float fog() { return depth.z; }";
    scratch.glsl("fog.frag", &["--no-link"], library);
    let arguments = "a.vert.spv a.frag.spv fog.frag.spv --import fog";
    expect(&scratch, arguments, &["`depth` in fog.frag.spv is f32x3"]);
    let message =
        &link(&scratch, &format!("{arguments} --message-format json")).exits(1).messages()[0];
    assert_eq!(message["code"], "interface");
    assert_eq!(message["files"], serde_json::json!(["a.vert.spv", "fog.frag.spv"]));
}

/// Vulkan wants an output for each input that is declared.
fn unmatched_input_that_is_unused_goes() {
    let scratch = Scratch::new();
    scratch.stage("a.vert", "layout(location = 0) out vec2 o;", "o = vec2(1);");
    scratch.stage(
        "a.frag",
        "layout(location = 0) in vec2 matched; layout(location = 1) in vec2 stray;",
        "",
    );
    link(&scratch, "a.vert.spv a.frag.spv").ok();
    let text = spirv::disassemble(&scratch.path("out.spv"));
    assert!(text.contains("matched") && !text.contains("stray"), "{text}");
}

fn with_every_stage() -> Scratch {
    let scratch = with_tessellation(["", ""], ["", "1"]);
    scratch.stage("a.mesh", &format!("{MESH}{MESH_MODES}"), "");
    scratch.stage("a.task", MESH, "EmitMeshTasksEXT(1, 1, 1);");
    scratch.stage("a.rgen", "#extension GL_EXT_ray_tracing : require", "");
    scratch.stage("a.comp", "", "");
    scratch.stage("a.frag", COLOUR, "colour = 1;");
    scratch.stage("b.frag", COLOUR, "colour = 2;");
    scratch
}

fn stages_must_make_one_pipeline() {
    let scratch = with_every_stage();
    for (stages, error) in [
        (
            "a.vert a.frag b.frag",
            &["one entry point for each stage", "a.frag.spv", "b.frag.spv", "--entry"][..],
        ),
        ("a.vert a.frag a.mesh", &["no pipeline has both", "a.vert.spv", "a.mesh.spv"]),
        ("a.vert a.comp", &["no pipeline has both"]),
        ("a.vert a.tesc", &["no tessellation evaluation shader"]),
        ("a.vert a.tese", &["no tessellation control shader"]),
        ("a.tesc a.tese", &["no vertex shader"]),
        ("a.task a.frag", &["no mesh shader"]),
        ("a.frag", &["no vertex or mesh shader"]),
        ("a.rgen", &["graphics or compute", "a.rgen.spv"]),
    ] {
        link(&scratch, &format!("{}.spv", stages.replace(' ', ".spv "))).exits(1).says(error);
    }
    link(&scratch, "a.vert.spv --create-library").exits(2);
    assert_eq!(link(&scratch, "a.comp.spv").ok().stderr, "");
}

fn entry_picks_by_stage_or_file() {
    let scratch = with_every_stage();
    let stages = |arguments| super::rows(&scratch.reflect(arguments)["entry_points"], &["stage"]);
    assert_eq!(stages("--pipeline a.*.spv -e frag:main -e Vertex:main"), ["Vertex", "Fragment"]);
    assert_eq!(stages("a.*.spv -e compute:main"), ["GLCompute"]);
    assert_eq!(
        stages("--pipeline ?.*.spv -e mesh:main -e b.frag.spv:main"),
        ["MeshEXT", "Fragment"]
    );
    spirv::validate(&scratch.path("out.spv"), "vulkan1.3");
    assert!(
        spirv::disassemble(&scratch.path("out.spv"))
            .lines()
            .any(|line| line.contains("OpConstant") && line.ends_with(" 2"))
    );
    link(&scratch, "a.vert.spv a.frag.spv -e geometry:main")
        .exits(1)
        .says(&["`geometry:main`", "no entry point"]);
    // A name with a colon is still only itself.
    assert_eq!(
        stages("a.vert.spv a.frag.spv --rename-entry a.frag.spv:main=vertex:main -e vertex:main"),
        ["Fragment"]
    );
}

fn split_names_each_stage() {
    let scratch = with_every_stage();
    let stages = "a.frag.spv a.tese.spv a.vert.spv a.tesc.spv --rename-entry a.frag.spv:main=shade";
    let layout = scratch.reflect(&format!("--pipeline {stages} --split parts --validate"));
    let files = [
        "main.vertex.spv",
        "main.tessellationcontrol.spv",
        "main.tessellationevaluation.spv",
        "shade.fragment.spv",
    ];
    assert_eq!(super::rows(&layout["entry_points"], &["file"]), files);
    assert_eq!(scratch.list("parts").len(), 4);
    files.iter().for_each(|file| spirv::validate(&scratch.path("parts").join(file), "vulkan1.3"));
}
