//! `spvld opt`, and spvld under the name `spirv-opt`, beside the real one.

use crate::support::{Scratch, Test, spirv, tools};

pub fn tests() -> Vec<Test> {
    tests![
        keeps_what_spirv_opt_keeps: Glslang SpirvTools,
        sets_and_freezes_constants: Glslang SpirvTools Lavapipe,
        strips_what_spirv_opt_strips: Dxc Glslang SpirvTools,
        exports_and_imports_stay: SpirvTools Lavapipe,
        each_flag_of_spirv_opt_is_taken_or_named: SpirvTools,
        validates_its_input: Glslang SpirvTools,
        legalises_the_output_of_dxc: Dxc SpirvTools Lavapipe,
        takes_the_command_lines_of_rust_gpu: Glslang SpirvTools Lavapipe,
    ]
}

const COMPUTE: &str = "#version 460
    layout(constant_id = 0) const bool DOUBLES = false;
    layout(constant_id = 1) const int BIAS = 1;
    layout(constant_id = 2) const double SCALE = 1.0;
    layout(binding = 0) buffer Data { int data; };
    int twice(int x) { return 2 * x; }
    void main() { data = int(SCALE * (DOUBLES ? twice(data) : data)) + BIAS; }";

fn compute() -> Scratch {
    let scratch = Scratch::new();
    scratch.glsl("a.comp", &[], COMPUTE);
    scratch
}

/// Asserts that both tools leave as many lines with each of the `words`.
#[track_caller]
fn agrees(scratch: &Scratch, arguments: &str, words: &[&str]) {
    scratch.sh(&format!("spirv-opt {arguments} -o its; spvld opt {arguments} -o ours")).ok();
    spirv::validate(&scratch.path("ours"), "vulkan1.3");
    let counts = |name: &str| {
        let listing = spirv::disassemble(&scratch.path(name));
        words.iter().map(|word| (*word, listing.matches(word).count())).collect::<Vec<_>>()
    };
    assert_eq!(counts("ours"), counts("its"), "{arguments}");
}

fn keeps_what_spirv_opt_keeps() {
    let scratch = Scratch::new();
    let source = "#version 460
        layout(constant_id = 0) const int UNUSED = 1;
        layout(binding = 0) uniform sampler2D never;
        layout(binding = 1) uniform sampler2D in_dead_code;
        layout(location = 0) in vec4 unread;
        layout(location = 1) in vec4 tint;
        layout(location = 0) out vec4 colour;
        layout(location = 1) out vec4 unwritten;
        vec4 shade(bool is_on) { return is_on ? texture(in_dead_code, unread.xy) : tint; }
        void main() { colour = shade(false); }";
    for target in ["vulkan1.0", "vulkan1.3"] {
        scratch.glsl("a.frag", &["--target-env", target], source);
        for flags in [
            "",
            "--compact-ids --strip-debug",
            "-O",
            "-Os --preserve-bindings",
            "-O --preserve-spec-constants",
            "-O --preserve-bindings --preserve-interface",
        ] {
            let words = ["Binding", "Location", "SpecId", "OpFunctionCall", "OpSource"];
            agrees(&scratch, &format!("--target-env=vulkan1.3 {flags} a.frag.spv"), &words);
        }
    }
}

fn sets_and_freezes_constants() {
    let scratch = compute();
    let set = "--set-spec-const-default-value '0:true 1:-5 2:1.5 9:1'";
    for (flags, result) in [
        (set.to_owned(), 25),
        (format!("{set} --freeze-spec-const -O"), 25),
        (format!("--freeze-spec-const {set}"), 11),
        ("--set-spec-const-default-value=1:0x10 -O".into(), 26),
    ] {
        agrees(&scratch, &format!("{flags} a.comp.spv"), &["SpecId"]);
        assert_eq!(
            ["ours", "its"].map(|name| scratch.dispatch(name, &[10])),
            [[result]; 2],
            "{flags}"
        );
    }
    let set = "spvld opt a.comp.spv -o out --set-spec-const-default-value";
    scratch.sh(&format!("{set} 1:2.5")).exits(1).says(&["`2.5`", "constant 1"]);
    scratch.sh(&format!("{set} BIAS=2")).exits(2).says(&["ID:VALUE"]);
}

fn strips_what_spirv_opt_strips() {
    let scratch = Scratch::new();
    let source = "AppendStructuredBuffer<float> list; Texture2D image;
        float4 main(float4 at : TEXCOORD3) : SV_Target { printf(\"%f\", at.x); list.Append(at.y); return image.Load(0); }";
    scratch.write("a.hlsl", source);
    let compile = "spvld hlsl -T ps_6_0 -fspv-reflect a.hlsl";
    scratch.sh(&format!("{compile} -Fo a.spv")).ok();
    let words =
        ["GOOGLE", "UserSemantic", "CounterBuffer", "NonSemantic", "non_semantic", "Binding"];
    let listing = spirv::disassemble(&scratch.path("a.spv"));
    assert!(words.iter().all(|word| listing.contains(word)), "{listing}");
    scratch.glsl("a.comp", &["-gVS"], COMPUTE);
    for arguments in
        ["--strip-reflect a.spv", "-O --strip-nonsemantic a.spv", "--strip-nonsemantic a.comp.spv"]
    {
        agrees(&scratch, arguments, &words);
    }
    // A link strips only the reflection, since a printf is part of the program.
    scratch
        .sh(&format!(
            "spvld a.spv --strip-reflect -o linked; {compile} -Qstrip_reflect -Fo compiled"
        ))
        .ok();
    for name in ["linked", "compiled"] {
        spirv::validate(&scratch.path(name), "vulkan1.0");
        let listing = spirv::disassemble(&scratch.path(name));
        assert_eq!(
            words.map(|word| listing.contains(word)),
            [false, false, false, true, true, true]
        );
    }
}

fn exports_and_imports_stay() {
    let scratch = Scratch::hello();
    let said = scratch
        .sh("spvld opt -O main.spvasm -o main.spv; spvld opt -O -o - <scale.spvasm >scale.spv")
        .ok();
    assert_eq!(said.stderr, "");
    scratch.sh("spvld main.spv scale.spv").ok();
    assert_eq!(scratch.dispatch("out.spv", &[14]), [42]);
}

fn each_flag_of_spirv_opt_is_taken_or_named() {
    let scratch = Scratch::hello();
    let help = scratch.sh("spvld main.spvasm scale.spvasm -o a.spv; spirv-opt --help").ok().text();
    // The help lists the passes of -O, -Os and --legalize-hlsl, each after two tabs.
    let included: Vec<_> = help.lines().filter_map(|line| line.strip_prefix("\t\t")).collect();
    let of_o = help.split("\n  -O\n").nth(1).unwrap().split("-Oconfig").next().unwrap();
    assert!(included.len() > 50, "{help}");
    scratch.write("passes", "# all\n-O --strip-debug\n");
    scratch.sh("spvld opt -O a.spv -o good; spvld opt -Oconfig=passes a.spv -o out").ok();
    for pass in included.iter().filter(|pass| of_o.contains(*pass)) {
        scratch.sh(&format!("spvld opt --{pass} a.spv -o out; cmp good out")).ok();
    }
    for flag in [
        "--graphics-robust-access",
        "--relax-float-ops",
        "--upgrade-memory-model",
        "--switch-descriptorset=0:1",
        "--absent",
    ] {
        scratch.sh(&format!("spvld opt {flag} a.spv -o refused")).exits(2).says(&[flag]);
    }
    assert!(!scratch.path("refused").exists());
    scratch.sh("spvld opt a.spv").exits(2).says(&["-o"]);
    scratch.sh("spvld opt a.spv a.spv -o out").exits(2).says(&["more than one input"]);
}

fn validates_its_input() {
    let scratch = Scratch::new();
    let source = "#version 460\n#extension GL_EXT_scalar_block_layout : require
        layout(binding = 0, scalar) buffer Data { vec3 points[4]; };
        void main() { points[1] = points[0]; }";
    scratch.glsl("a.comp", &[], source);
    for (flags, status) in [
        ("", 1),
        ("--scalar-block-layout", 0),
        ("--skip-validation", 0),
        ("--scalar-block-layout --max-id-bound=9", 1),
    ] {
        let arguments = format!("--target-env=vulkan1.1 -O {flags} a.comp.spv -o out");
        scratch.sh(&format!("spvld opt {arguments}")).exits(status);
        assert_eq!(
            scratch.sh(&format!("spirv-opt {arguments}")).status.success(),
            status == 0,
            "{flags}"
        );
    }
}

fn legalises_the_output_of_dxc() {
    let scratch = Scratch::new();
    let source =
        "RWStructuredBuffer<uint> data; void twice(RWStructuredBuffer<uint> to) { to[0] *= 2; }
        [numthreads(1, 1, 1)] void main() { twice(data); }";
    let dxc = spvld_dxc::Dxc::load(tools::dxc_library().parent()).unwrap();
    let flags = ["-spirv", "-Tcs_6_0", "-fcgl", "-Vd"].into_iter();
    scratch
        .write("a.spv", dxc.compile_file(&scratch.write("a.hlsl", source), flags).unwrap().bytes);
    for flags in ["--legalize-hlsl", "--legalize-hlsl -O", "-O"] {
        scratch.sh(&format!("spvld opt {flags} a.spv -o out")).ok();
        assert_eq!(scratch.dispatch("out", &[21]), [42]);
    }
}

/// rust-gpu calls the installed tool through the crate `spirv-tools`, which takes what a successful
/// run prints for messages.
fn takes_the_command_lines_of_rust_gpu() {
    let scratch = compute();
    scratch.sh("mkdir copy link; cp \"$(command -v spvld)\" copy/spirv-opt; ln -s ../copy/spirv-opt link; mv a.comp.spv input").ok();
    let layouts = "--relax-logical-pointer --relax-block-layout --uniform-buffer-standard-layout \
        --scalar-block-layout --skip-block-layout --relax-struct-store";
    for (folder, flags) in [
        ("copy", "--target-env=vulkan1.2 --eliminate-dead-const --strip-debug -O".into()),
        ("link", "--target-env=spv1.3 --eliminate-dead-const --strip-debug".into()),
        ("link", "--target-env=vulkan1.1spv1.4 -Os --preserve-bindings".into()),
        ("link", format!("--target-env=vulkan1.1 -O {layouts}")),
    ] {
        let said = scratch.sh(&format!("{folder}/spirv-opt {flags} -o output input")).ok();
        assert_eq!((said.text(), &*said.stderr), (String::new(), ""));
        assert_eq!(scratch.dispatch("output", &[41]), [42], "{flags}");
        let listing = spirv::disassemble(&scratch.path("output"));
        assert_eq!(listing.contains("OpName"), !flags.contains("--strip-debug"));
        assert_eq!(listing.contains("OpFunctionCall"), !flags.contains("-O"));
        assert_eq!(scratch.read("output")[4..8], scratch.read("input")[4..8], "the version stays");
    }
}
