//! What `--reflect` and `inspect` tell, against values worked out from the sources.

use serde_json::{Value, json};

use super::rows;
use crate::support::{Run, Scratch, Test, tools};

pub fn tests() -> Vec<Test> {
    tests![
        descriptors_have_types_counts_access_and_stages_in_every_version: Glslang,
        blocks_have_offsets_strides_and_sizes: Glslang,
        stage_variables_have_places_and_formats: Glslang,
        constants_decide_counts_and_workgroups: Glslang,
        names_survive_stripping_and_stay_text: Glslang,
        library_and_kernel_have_one_too: Glslang,
        kernels_have_arguments: Clang19 Clang22 LlvmSpirv,
        a_wrapper_takes_the_names_of_its_body,
        failed_link_writes_none,
        huge_types_are_cut_short,
    ]
}

fn descriptors_have_types_counts_access_and_stages_in_every_version() {
    let declarations = "#extension GL_EXT_nonuniform_qualifier : require
        layout(binding = 0) uniform Both { float x; } both;
        layout(binding = 1) uniform Idle { float x; } idle;
        layout(binding = 2) buffer In { float x[]; } source;
        layout(binding = 3) buffer Out { float x; } target;
        layout(binding = 4) buffer Count { uint x; } counter;
        layout(binding = 5) readonly buffer Sized { float x[]; } sized;
        layout(set = 1, binding = 0) uniform sampler2D maps[3];
        layout(set = 1, binding = 1) uniform texture2D heap[];
        layout(set = 1, binding = 2) uniform sampler linear;
        layout(set = 1, binding = 3, r32f) uniform image2D canvas;
        layout(set = 1, binding = 4) uniform samplerBuffer texels;
        layout(set = 1, binding = 5, r32ui) uniform uimageBuffer bins;
        layout(set = 1, binding = 6, r32f) uniform image2D seen;";
    let fragment =
        "layout(set = 2, binding = 0, input_attachment_index = 1) uniform subpassInput before;
        float look(texture2D map) { return texture(sampler2D(map, linear), vec2(0)).x; }
        void paint() { imageStore(canvas, ivec2(0), imageLoad(seen, imageSize(canvas))); }";
    let body = "target.x = both.x + look(heap[int(gl_FragCoord.x)]) + texelFetch(texels, 0).x + subpassLoad(before).x;
        paint();  atomicAdd(counter.x, 1);  imageAtomicAdd(bins, 0, 1);";
    for env in ["spirv1.0", "spirv1.3", "spirv1.4", "spirv1.6"] {
        let scratch = Scratch::new();
        let position =
            "gl_Position = both.x * source.x[sized.x.length()] * textureLod(maps[1], vec2(0), 0);";
        scratch.stage_for(env, "a.vert", declarations, position);
        scratch.stage_for(env, "a.frag", &format!("{declarations}{fragment}"), body);
        for flags in ["", "--pipeline", "--pipeline -O --split parts"] {
            let layout = scratch.reflect(&format!("a.vert.spv a.frag.spv {flags}"));
            let keys = ["name", "set", "binding", "descriptor_type", "count", "access", "stages"];
            let mut found = rows(&layout["bindings"], &keys);
            // From SPIR-V 1.4 an entry point lists what it does not use, and so keeps it.
            found.retain(|row| row != "idle 0 1 uniform_buffer 1 none []");
            let expected = [
                "both 0 0 uniform_buffer 1 read [Vertex,Fragment]",
                "source 0 2 storage_buffer 1 read [Vertex]",
                "target 0 3 storage_buffer 1 write [Fragment]",
                "counter 0 4 storage_buffer 1 read_write [Fragment]",
                "sized 0 5 storage_buffer 1 none [Vertex]",
                "maps 1 0 combined_image_sampler 3 read [Vertex]",
                "heap 1 1 sampled_image null read [Fragment]",
                "linear 1 2 sampler 1 read [Fragment]",
                "canvas 1 3 storage_image 1 write [Fragment]",
                "texels 1 4 uniform_texel_buffer 1 read [Fragment]",
                "bins 1 5 storage_texel_buffer 1 read_write [Fragment]",
                "seen 1 6 storage_image 1 read [Fragment]",
                "before 2 0 input_attachment 1 read [Fragment]",
            ];
            assert_eq!(found, expected, "{env} {flags}");
            assert!(layout["capabilities"].as_array().unwrap().contains(&"InputAttachment".into()));
            let needs_extension = matches!(env, "spirv1.0" | "spirv1.3" | "spirv1.4");
            assert_eq!(
                layout["extensions"].to_string().contains("descriptor_indexing"),
                needs_extension
            );
        }
    }
}

fn blocks_have_offsets_strides_and_sizes() {
    let scratch = Scratch::new();
    let vertex = "#extension GL_EXT_buffer_reference : require
        layout(buffer_reference) buffer Node;
        layout(buffer_reference) buffer Node { float value; Node next; };
        struct Light { vec3 at; float range; vec2 cone; };
        layout(binding = 0) uniform Scene { float time; layout(row_major) mat2x3 turn; Light lights[2]; Node list; } scene;
        layout(binding = 1) readonly buffer Points { uint count; vec2 all[]; };
        layout(push_constant) uniform Object { mat4 model; } object;";
    scratch.stage("a.vert", vertex, "gl_Position = object.model[count] * scene.list.value;");
    let fragment = "layout(push_constant) uniform Paint { layout(offset = 64) vec3 tint; } paint;  layout(location = 0) out vec3 colour;";
    scratch.stage("a.frag", fragment, "colour = paint.tint;");
    let layout = scratch.reflect("--pipeline a.vert.spv a.frag.spv");
    let members = |ty: &Value| rows(&ty["members"], &["name", "offset", "type/name", "type/size"]);
    let [scene, points] = [0, 1].map(|at| &layout["bindings"][at]["variables"][0]["type"]);
    assert_eq!(
        members(scene),
        ["time 0 f32 4", "turn 16 f32x3x2 48", "lights 64 Light[2] 64", "list 128 Node* 8"]
    );
    let [turn, lights, list] = [1, 2, 3].map(|at| &scene["members"][at]["type"]);
    let expected = json!({"kind": "matrix", "name": "f32x3x2", "size": 48, "scalar": "f32", "columns": 2, "rows": 3, "stride": 16, "row_major": true});
    assert_eq!(*turn, expected);
    assert_eq!([&scene["size"], &lights["stride"], &lights["length"]], [136, 32, 2]);
    assert_eq!(members(&lights["element"]), ["at 0 f32x3 12", "range 12 f32 4", "cone 16 f32x2 8"]);
    assert_eq!(members(&list["pointee"]), ["value 0 f32 4", "next 8 void* 8"]);
    assert_eq!(members(points), ["count 0 u32 4", "all 8 f32x2[] 0"]);
    assert_eq!(points["members"][1]["type"]["stride"], 8);
    let ranges =
        rows(&layout["push_constants"], &["name", "offset", "size", "stages", "entry_points"]);
    assert_eq!(ranges, ["object 0 64 [Vertex] [0]", "paint 64 12 [Fragment] [1]"]);
    let text = scratch.sh("spvld inspect out.spv").ok();
    text.says(&[
        "lights: Light[2]  [offset 64, 64 bytes, stride 32]",
        "push constants: bytes 64 to 76  [Fragment]",
    ]);
}

fn stage_variables_have_places_and_formats() {
    let scratch = Scratch::new();
    let vertex = "layout(location = 0) in dvec3 far;  layout(location = 2) in mat3x2 turn;  layout(location = 5) in uvec2 ids;
        layout(location = 6, component = 2) in int late;  layout(location = 7) in vec4 idle;";
    scratch.stage(
        "a.vert",
        vertex,
        "gl_Position = vec4(far.x, turn[0].x, ids.x, late + gl_VertexIndex);",
    );
    let fragment =
        "layout(location = 0) out vec4 first;  layout(location = 0, index = 1) out vec4 second;";
    scratch.stage("a.frag", fragment, "first = second = vec4(1);");
    let entries = &scratch.reflect("a.vert.spv a.frag.spv")["entry_points"];
    let inputs = rows(
        &entries[0]["inputs"],
        &["name", "location", "locations", "component", "format", "used"],
    );
    let expected = [
        "far 0 2 0 R64G64B64_SFLOAT true",
        "turn 2 3 0 R32G32_SFLOAT true",
        "ids 5 1 0 R32G32_UINT true",
        "late 6 1 2 R32G32B32_SINT true",
        "idle 7 1 0 R32G32B32A32_SFLOAT false",
    ];
    assert_eq!(inputs, expected);
    let outputs = rows(&entries[1]["outputs"], &["name", "location", "index", "type/name"]);
    assert_eq!(outputs, ["first 0 0 f32x4", "second 0 1 f32x4"]);
}

fn constants_decide_counts_and_workgroups() {
    let source = "layout(local_size_x = 8, local_size_x_id = 3, local_size_y = 2) in;
        layout(constant_id = 1) const int N = 4;  layout(constant_id = 2) const float GAIN = -1.5;
        layout(binding = 0) uniform sampler2D maps[2 * N + 1];  layout(binding = 1) buffer B { float x; };";
    // The first has a WorkgroupSize constant, and the second LocalSizeId.
    for env in ["vulkan1.0", "vulkan1.3"] {
        let scratch = Scratch::new();
        scratch.stage_for(env, "a.comp", source, "x = GAIN * textureLod(maps[1], vec2(0), 0).x;");
        for (flags, size, count, constants) in [
            (
                "",
                "[8,2,1] [[3],[],[]]",
                "9 [1]",
                &["1 N i32 4", "2 GAIN f32 -1.5", "3 null u32 8"][..],
            ),
            ("--spec N=1 --spec 3=32", "[32,2,1] [[],[],[]]", "3 []", &["2 GAIN f32 -1.5"]),
        ] {
            let layout = scratch.reflect(&format!("a.comp.spv {flags}"));
            assert_eq!(
                rows(&layout["entry_points"], &["workgroup_size", "workgroup_size_constants"]),
                [size]
            );
            assert_eq!(rows(&layout["bindings"], &["count", "count_constants"])[0], count);
            assert_eq!(rows(&layout["constants"], &["id", "name", "type", "default"]), constants);
        }
    }
}

fn names_survive_stripping_and_stay_text() {
    let scratch = Scratch::new();
    let source = "layout(constant_id = 0) const float GAIN = 2;  layout(location = 0) in vec4 position;
        layout(binding = 0) uniform First { vec4 a; } first;  layout(binding = 1) uniform Second { vec4 b; };";
    scratch.stage("a.vert", source, "gl_Position = GAIN * position * first.a * b;");
    for flags in ["", "-O", "--pipeline -O"] {
        let named = scratch.reflect(&format!("a.vert.spv {flags}"));
        assert_eq!(scratch.reflect(&format!("a.vert.spv {flags} --strip-debug")), named);
        assert_eq!(
            rows(&named["bindings"], &["name", "variables/0/type/members/0/name"]),
            ["first a", "Second b"]
        );
        assert!(!String::from_utf8_lossy(&scratch.read("out.spv")).contains("Second"));
    }
    let scratch = Scratch::hello();
    scratch.edit("odd", "main.spvasm", &[("\"data\"", "\"a\\\"\\\\\u{1b}[2J\u{9b}\"")]);
    assert_eq!(scratch.reflect("odd scale.spvasm")["bindings"][0]["name"], "a\"\\\u{1b}[2J\u{9b}");
    assert!(scratch.text("layout.json").chars().all(|c| c == '\n' || !c.is_control()));
}

fn library_and_kernel_have_one_too() {
    let scratch = Scratch::new();
    scratch.glsl(
        "lib.comp",
        &["--no-link"],
        "#version 460\nlayout(binding = 4) buffer Log { uint last; }; void note() { last = 1; }",
    );
    let layout = scratch.reflect("lib.comp.spv --create-library");
    assert_eq!(
        rows(&layout["bindings"], &["name", "binding", "access", "stages"]),
        ["Log 4 write []"]
    );
    let kernel = r#"OpCapability Addresses  OpCapability Kernel  OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %f "k"  OpExecutionMode %f LocalSize 4 2 1
        %void = OpTypeVoid  %action = OpTypeFunction %void
        %f = OpFunction %void None %action  %start = OpLabel  OpReturn  OpFunctionEnd"#;
    scratch.write("kernel", kernel);
    assert_eq!(
        rows(&scratch.reflect("kernel")["entry_points"], &["name", "stage", "workgroup_size"]),
        ["k Kernel [4,2,1]"]
    );
}

/// The compilers themselves check the sizes.
fn kernels_have_arguments() {
    let scratch = Scratch::new();
    let kernel = "typedef struct { char c; float3 v; short s[3]; } Padded;
        typedef struct __attribute__((packed)) { char c; int i; } Packed;
        _Static_assert(sizeof(Padded) == 48 && sizeof(Packed) == 5 && sizeof(float3) == 16, \"\");
        kernel void k(global Padded *out, constant int *table, local int *shared, Padded a, Packed b,
                      float3 v, long n, read_only image2d_t from, write_only image2d_t to, sampler_t s) {
            shared[n] += table[n] + out[n].c;
            barrier(CLK_LOCAL_MEM_FENCE);
            *out = a;
            out->c = b.c + shared[0];
        }";
    scratch.write("k.cl", kernel);
    let script = "clang-22 --target=spirv64 -fno-discard-value-names -c k.cl -o clang.spv
        clang-19 --target=spir64 -O2 -fno-discard-value-names -emit-llvm -c k.cl";
    scratch.sh(script).ok();
    let translate = ["k.bc", "-o", "translator.spv"];
    tools::llvm_spirv().args(translate).current_dir(scratch.dir()).run().ok();
    let expected = [
        "out global null read_write",
        "table constant null read",
        "shared local null read_write",
        "a value 48 read",
        "b value 5 read",
        "v value 16 read",
        "n value 8 read",
        "from image null read",
        "to image null write",
        "s sampler null read",
    ];
    for link in ["clang.spv", "clang.spv -O --strip-debug", "translator.spv", "translator.spv -O"] {
        let arguments = &scratch.reflect(link)["entry_points"][0]["arguments"];
        assert_eq!(
            rows(arguments, &["name", "kind", "size", "declared_access"]),
            expected,
            "{link}"
        );
        assert_eq!(arguments[3]["type"]["members"][1]["type"]["name"], "f32x3", "{link}");
    }
}

fn a_wrapper_takes_the_names_of_its_body() {
    let scratch = Scratch::new();
    let kernel = r#"OpCapability Addresses  OpCapability Kernel  OpMemoryModel Physical32 OpenCL
        OpEntryPoint Kernel %wrapper "k"  OpName %x "count"  OpDecorate %y FuncParamAttr ByVal
        %void = OpTypeVoid  %uint = OpTypeInt 32 0  %global = OpTypePointer CrossWorkgroup %uint
        %pair = OpTypeStruct %uint %global  %copy = OpTypePointer Function %pair
        %action = OpTypeFunction %void %copy
        %body = OpFunction %void None %action  %x = OpFunctionParameter %copy
        %1 = OpLabel  OpReturn  OpFunctionEnd
        %wrapper = OpFunction %void None %action  %y = OpFunctionParameter %copy
        %2 = OpLabel  %3 = OpFunctionCall %void %body %y  OpReturn  OpFunctionEnd"#;
    scratch.write("kernel", kernel);
    let inspected = scratch.sh("spvld inspect --json kernel").ok();
    let inspected: Value = serde_json::from_slice(&inspected.stdout).unwrap();
    let linked = ["kernel", "kernel -O --strip-debug"].map(|link| scratch.reflect(link));
    for layout in linked.iter().chain([&inspected["modules"][0]["reflection"]]) {
        let arguments = &layout["entry_points"][0]["arguments"];
        assert_eq!(rows(arguments, &["name", "kind", "size"]), ["count value 8"]);
    }
}

fn failed_link_writes_none() {
    let scratch = Scratch::hello();
    scratch.sh("spvld main.spvasm --reflect layout.json").exits(1);
    scratch.sh("spvld main.spvasm scale.spvasm --reflect out.spv").exits(2);
    scratch.sh("spvld main.spvasm scale.spvasm --reflect scale.spvasm").exits(2);
    assert!(!scratch.path("layout.json").exists() && !scratch.path("out.spv").exists());
}

/// Each struct holds the one before it twice.
fn huge_types_are_cut_short() {
    let level = |at: u32| format!("%s{} = OpTypeStruct %s{at} %s{at}\n", at + 1);
    let module = format!(
        r#"OpCapability Shader  OpMemoryModel Logical GLSL450  OpEntryPoint Vertex %f "main" %block %output
        OpDecorate %block Binding 0  OpDecorate %output Location 0
        %void = OpTypeVoid  %action = OpTypeFunction %void  %s0 = OpTypeFloat 32  {}
        %uniform = OpTypePointer Uniform %s99  %block = OpVariable %uniform Uniform
        %out = OpTypePointer Output %s99  %output = OpVariable %out Output
        %f = OpFunction %void None %action  %start = OpLabel  OpReturn  OpFunctionEnd"#,
        (0..99).map(level).collect::<String>()
    );
    let scratch = Scratch::new();
    scratch.write("huge", module);
    scratch
        .sh("spvld huge --pipeline -O --keep-bindings --assign-bindings --reflect layout.json")
        .ok();
    assert!(scratch.text("layout.json").contains('…'));
}
