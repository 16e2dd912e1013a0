//! `spvld hlsl`, on the real DXC.

use std::fs;

use crate::support::compare::{Constants, Verdict, compare};
use crate::support::{Scratch, Test, repository, spirv, tools};

pub fn tests() -> Vec<Test> {
    tests![
        compiles_with_the_flags_of_dxc: Dxc SpirvTools Lavapipe,
        writes_each_form_of_output: Dxc SpirvTools Cc,
        the_depfile_has_the_includes: Dxc,
        a_source_may_be_saved_in_any_way: Dxc,
        messages_keep_their_places: Dxc,
        the_interface_is_that_of_dxc: Dxc SpirvTools,
        a_flag_that_cannot_be_honoured_is_named,
        the_cases_to_legalise_compile_from_source: Dxc SpirvTools,
        what_cannot_be_legal_has_its_line: Dxc,
        a_library_takes_images_and_samples_them: Dxc SpirvTools Lavapipe,
        no_output_replaces_a_source: Dxc,
        links_specialises_and_reflects: Dxc SpirvTools Lavapipe,
        the_reflection_has_semantics: Dxc Glslang,
        a_batch_compiles_variants_once: Dxc Cc SpirvTools Lavapipe,
        a_crash_fails_one_job: Dxc Cc Script,
    ]
}

const SHADER: &str = r#"#include "factor.hlsli"
[[vk::constant_id(0)]] const uint BIAS = 0;
RWStructuredBuffer<uint> data : register(u0);
uint scale(uint x) { return FACTOR * x; }
[numthreads(1, 1, 1)] void main() { data[0] = scale(data[0]) + BIAS; }
"#;

const COMPILE: &str = "spvld hlsl -T cs_6_0 -I include main.hlsl";

fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("main.hlsl", SHADER);
    scratch.write("include/factor.hlsli", "#ifndef FACTOR\n#define FACTOR 3\n#endif\n");
    scratch
}

fn compiles_with_the_flags_of_dxc() {
    let scratch = project();
    for (arguments, result) in [
        ("-spirv -T cs_6_0 -E main -I include main.hlsl -Fo out.spv", 42),
        ("main.hlsl /Tcs_5_0 /Iinclude /DFACTOR=5 /Foout.spv /nologo -O0", 70),
        (
            "-T cs_6_6 -I include -D FACTOR=2 -HV 2021 -Zi -Vd -fspv-target-env=vulkan1.3 \"$PWD/main.hlsl\" -o out.spv",
            28,
        ),
        (
            "-T cs_6_0 -Iinclude -fvk-t-shift 8 all -fvk-use-dx-layout -Oconfig=--ccp,--strip-debug main.hlsl -Fo out.spv",
            42,
        ),
    ] {
        let said = scratch.sh(&format!("rm -f out.spv; spvld hlsl {arguments}")).ok();
        assert_eq!(said.stderr, "", "{arguments}");
        assert_eq!(scratch.dispatch("out.spv", &[14]), [result], "{arguments}");
    }
    let listing = scratch.sh(&format!("{COMPILE} -fvk-u-shift 7 0")).ok().text();
    assert!(listing.contains("Binding 7") && !listing.contains("OpFunctionCall"), "{listing}");
}

fn writes_each_form_of_output() {
    let scratch = project();
    scratch
        .sh(&format!(
            "{COMPILE} -Fo out.spv -Fh both.h -Fc out.spvasm; {COMPILE} -Fh named.h -Vn shader"
        ))
        .ok();
    scratch
        .sh(&format!(
            "{COMPILE} | cmp - out.spvasm; spirv-as --target-env spv1.0 out.spvasm -o /dev/null"
        ))
        .ok();
    for (header, array) in [("both.h", "g_main"), ("named.h", "shader")] {
        let program = format!(
            "#include <stdio.h>\n#include \"{header}\"\nint main(void) {{ return !fwrite({array}, sizeof {array}, 1, stdout); }}"
        );
        scratch.write("dump.c", program);
        scratch.sh("cc dump.c -o dump; ./dump | cmp - out.spv").ok();
    }
    scratch.sh(&format!("{COMPILE} -Fh bad.h -Vn 'a[1];int b'")).exits(2).says(&["-Vn"]);
}

fn the_depfile_has_the_includes() {
    let scratch = project();
    for (flags, depfile) in [("-MD", "main.d"), ("-MD -MF deps", "deps"), ("--depfile own", "own")]
    {
        scratch.sh(&format!("{COMPILE} -Fo out.spv {flags}")).ok();
        let rule = scratch.text(depfile).replace("\\\n  ", "");
        assert_eq!(rule.lines().next(), Some("out.spv: main.hlsl include/factor.hlsli"));
    }
}

fn a_source_may_be_saved_in_any_way() {
    let scratch = project();
    scratch.sh(&format!("{COMPILE} -Fo good")).ok();
    let windows = format!("\u{feff}{}", SHADER.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    scratch.write("a.fx", windows);
    scratch.write("wide", wide);
    scratch.sh("spvld hlsl -T cs_6_0 -I include a.fx -Fo got; cmp good got").ok();
    scratch.sh("spvld hlsl -T cs_6_0 -I include wide").exits(1).says(&["wide", "UTF-16"]);
}

fn messages_keep_their_places() {
    let scratch = project();
    let said = scratch.sh(&format!("{COMPILE} -DFACTOR=absent -Fo out.spv")).exits(1);
    said.says(&["\nmain.hlsl:4:29: error: use of undeclared identifier 'absent'"]);
    let warns = format!("{COMPILE} '-DFACTOR=uint2(1,2)' -Fo out.spv");
    scratch.sh(&format!("{warns} -WX")).exits(1);
    scratch.sh(&format!("{warns} --fatal-warnings")).exits(1);
    assert!(!scratch.path("out.spv").exists());
    let said = scratch.sh(&format!("{warns} --message-format json")).ok().messages();
    assert!(said[0]["notes"][0].as_str().unwrap().contains("implicit truncation"));
    scratch.sh(&format!("{COMPILE} -unheard-of")).exits(1).says(&["-unheard-of"]);
    scratch.sh("spvld hlsl -T cs_6_0 absent.hlsl").exits(1).says(&["cannot read absent.hlsl"]);
}

/// A host that was written for DXC's module supplies only the attributes and descriptors that it has.
fn the_interface_is_that_of_dxc() {
    let scratch = Scratch::new();
    let source = "cbuffer Used : register(b1) { float4 offset; }; Texture2D unused : register(t2);
        float4 main(float3 normal : NORMAL, float4 place : POSITION, uint id : SV_VertexID) : SV_Position
        { return place + offset; }";
    let path = scratch.write("a.hlsl", source);
    let dxc = spvld_dxc::Dxc::load(tools::dxc_library().parent()).unwrap();
    let interface = |name: &str| {
        let listing = scratch.sh(&format!("spirv-dis --no-indent {name}")).ok().text();
        let is_for_host =
            |line: &&str| ["Location", "Binding", "BuiltIn"].iter().any(|it| line.contains(it));
        let mut lines: Vec<_> = listing.lines().filter(is_for_host).map(String::from).collect();
        lines.sort();
        lines
    };
    for flags in ["", "-O1", "-fspv-preserve-bindings", "-fspv-preserve-interface"] {
        for target in ["vulkan1.0", "vulkan1.3"] {
            let flags = format!("-spirv -T vs_6_0 -fspv-target-env={target} {flags}");
            scratch.write("its", dxc.compile_file(&path, flags.split_whitespace()).unwrap().bytes);
            scratch.sh(&format!("spvld hlsl a.hlsl {flags} -Fo ours")).ok();
            spirv::validate(&scratch.path("ours"), target);
            assert_eq!(interface("ours"), interface("its"), "{flags}");
        }
    }
}

fn a_flag_that_cannot_be_honoured_is_named() {
    let scratch = project();
    for flag in
        ["-fspv-print-all", "-Fd", "-P", "-Oconfig=--relax-float-ops", "--dxil=cs_6_0", "--absent"]
    {
        let name = flag.trim_start_matches("-Oconfig=").split('=').next().unwrap();
        scratch.sh(&format!("{COMPILE} {flag} -Fo out.spv")).exits(2).says(&[name]);
    }
    scratch.sh("spvld hlsl --help").ok().says(&["dxc -spirv", "-Fo FILE"]);
}

fn the_cases_to_legalise_compile_from_source() {
    for entry in fs::read_dir(repository("tests/cases/legalise")).unwrap() {
        let (scratch, folder) = (Scratch::new(), entry.unwrap().path());
        let case: serde_json::Value =
            serde_json::from_slice(&fs::read(folder.join("case.json")).unwrap()).unwrap();
        scratch.write("main.hlsl", fs::read(folder.join("main.hlsl")).unwrap());
        let command = case["build"][0].as_str().unwrap();
        scratch.sh(&command.replace("dxc -spirv -fcgl -Vd", "spvld hlsl")).ok();
        spirv::validate(&scratch.path("main.spv"), case["env"].as_str().unwrap());
    }
}

fn what_cannot_be_legal_has_its_line() {
    let scratch = Scratch::new();
    let source = "RWBuffer<uint> a, b;\n[numthreads(1, 1, 1)] void main() {\n RWBuffer<uint> one = a;\n if (a[0]) one = b;\n one[1] = 2;\n}";
    scratch.write("a.hlsl", source);
    scratch
        .sh("spvld hlsl -T cs_6_0 a.hlsl -Fo out.spv")
        .exits(1)
        .says(&["cannot be made legal", "(a.hlsl:"]);
}

/// All of DXC refuses both the library and a caller that keeps its placeholders.
fn a_library_takes_images_and_samples_them() {
    let scratch = Scratch::new();
    let library = "#include \"hooks.h\"
        SPVLD_HOOK(float4, detail, (float2 uv))
        export float4 shade(Texture2D image, SamplerState how, float2 uv) { return image.Sample(how, uv) * detail(uv); }
        export float shadow(Texture2D<float> map, SamplerComparisonState how, float2 uv) { return map.SampleCmp(how, uv, 0.5); }";
    let material = "Texture2D grain : register(t4); SamplerState rough : register(s5);
        export float4 detail(float2 uv) { return grain.Sample(rough, 2 * uv); }";
    let main = "Texture2D albedo : register(t0); SamplerState smooth : register(s1);
        Texture2D<float> depths : register(t2); SamplerComparisonState less : register(s3);
        float4 main(float2 uv : UV) : SV_Target { return shade(albedo, smooth, uv) + shadow(depths, less, uv); }";
    scratch.write("lib.hlsl", library);
    scratch.write("material.hlsl", material);
    scratch.write("main.hlsl", format!("#include \"lib.h\"\n{main}"));
    let functions = library.lines().skip(2).collect::<Vec<_>>().join("\n");
    let whole =
        scratch.write("whole.hlsl", [material, &functions, main].join("\n").replace("export", ""));
    let dxc = spvld_dxc::Dxc::load(tools::dxc_library().parent()).unwrap();
    scratch.write(
        "its.spv",
        dxc.compile_file(&whole, ["-spirv", "-Tps_6_0"].into_iter()).unwrap().bytes,
    );
    for level in ["-O0", "-O3"] {
        let compile = format!("spvld hlsl {level} -T lib_6_3 -fspv-target-env=universal1.5");
        scratch.sh(&format!("spvld inspect --header hlsl -o hooks.h; {compile} lib.hlsl -Fo lib.spv; {compile} material.hlsl -Fo material.spv")).ok();
        scratch.sh(&format!("spvld inspect lib.spv --header hlsl -o lib.h; spvld hlsl {level} -T ps_6_0 main.hlsl lib.spv material.spv -Fo out.spv")).ok();
        spirv::validate(&scratch.path("out.spv"), "vulkan1.2");
        let [its, ours] = ["its.spv", "out.spv"].map(|name| scratch.path(name));
        assert_eq!(compare(&[&its], &[&ours], &Constants::new()), Verdict::Same, "{level}");
    }
}

fn no_output_replaces_a_source() {
    let scratch = project();
    for flags in ["-Fo main.hlsl", "-Fo a -Fh include/factor.hlsli", "-Fo a -MF ./main.hlsl"] {
        scratch.sh(&format!("{COMPILE} {flags}")).exits(2).says(&["overwrite the input"]);
    }
    assert_eq!(scratch.text("main.hlsl"), SHADER);
}

fn links_specialises_and_reflects() {
    let scratch = project();
    scratch.write("lib.hlsl", "export uint scale(uint x) { return 5 * x; }");
    scratch.edit(
        "main.hlsl",
        "main.hlsl",
        &[("uint scale(uint x) { return FACTOR * x; }", "#include \"lib.h\"")],
    );
    let library = "spvld hlsl -T lib_6_3 -fspv-target-env=universal1.5 lib.hlsl -Fo lib.spv";
    scratch.sh(&format!("{library}; spvld pack lib.spv -o libm.spvlib; spvld inspect lib.spv --header hlsl -o lib.h")).ok();
    for library in ["lib.spv", "-L . -lm"] {
        scratch
            .sh(&format!("{COMPILE} {library} --spec BIAS=2 --reflect out.json -Fo out.spv"))
            .ok();
        assert_eq!(scratch.dispatch("out.spv", &[8]), [42]);
        assert!(scratch.text("out.json").contains("\"data\""));
    }
    scratch.sh(&format!("{COMPILE} -Fo out.spv")).exits(1).says(&["undefined", "scale"]);
}

fn the_reflection_has_semantics() {
    let scratch = Scratch::new();
    scratch.write(
        "a.hlsl",
        "float4 main(float4 a : TEXCOORD3, float4 b : Tint) : SV_Target1 { return a * b; }",
    );
    let (dxc, glslang) = (
        "spvld hlsl -T ps_6_0 a.hlsl",
        "glslang -V -D -fhlsl_functionality1 -S frag -e main a.hlsl -o a.spv",
    );
    for command in [
        format!("{dxc} -Qstrip_debug -o out"),
        format!("{dxc} -fspv-reflect --strip-reflect --strip-debug -o out"),
        format!("{glslang}; spvld a.spv --strip-reflect"),
    ] {
        scratch.sh(&format!("{command} --reflect out.json")).ok();
        let reflection: serde_json::Value =
            serde_json::from_slice(&scratch.read("out.json")).unwrap();
        let entry = &reflection["entry_points"][0];
        let all = [&entry["inputs"][0], &entry["inputs"][1], &entry["outputs"][0]];
        assert_eq!(
            all.map(|own| own["semantic"].as_str().unwrap().to_uppercase()),
            ["TEXCOORD3", "TINT", "SV_TARGET1"],
            "{command}"
        );
    }
}

/// Writes `spy.so`, which logs each time that a source is opened, and crashes on one named `crash`.
fn build_spy(scratch: &Scratch) {
    let spy = r#"#define _GNU_SOURCE
        #include <dlfcn.h>
        #include <signal.h>
        #include <stdio.h>
        #include <string.h>
        int open64(const char *path, int flags, int mode) {
            if (strstr(path, "crash.hlsl")) raise(SIGKILL);
            FILE *log = strstr(path, "main.hlsl") ? fopen("opened", "a") : NULL;
            if (log) { fputs("x", log); fclose(log); }
            return ((int (*)(const char *, int, int))dlsym(RTLD_NEXT, "open64"))(path, flags, mode);
        }"#;
    scratch.write("spy.c", spy);
    scratch.sh("cc -shared -fPIC spy.c -o spy.so -ldl").ok();
}

fn a_batch_compiles_variants_once() {
    let scratch = project();
    build_spy(&scratch);
    let variant =
        |bias| format!("hlsl -T cs_6_0 -I include main.hlsl --spec BIAS={bias} -Fo {bias}.spv\n");
    let other = format!("{COMPILE} -DFACTOR=10 -Fo other.spv\n");
    scratch.write("jobs", (1..5).map(variant).collect::<String>() + &other);
    scratch.sh("LD_PRELOAD=./spy.so spvld batch jobs").ok();
    assert_eq!(scratch.text("opened"), "xx");
    assert_eq!(
        ["1.spv", "4.spv", "other.spv"].map(|name| scratch.dispatch(name, &[2])[0]),
        [7, 10, 20]
    );
    scratch.sh(&format!("{COMPILE} --spec BIAS=4 -Fo alone; cmp alone 4.spv")).ok();
    scratch
        .sh("spvld batch jobs --bundle all; spvld bundle all --extract parts; ls parts/other.spv")
        .ok();
}

fn a_crash_fails_one_job() {
    let scratch = project();
    build_spy(&scratch);
    fs::copy(scratch.path("main.hlsl"), scratch.path("crash.hlsl")).unwrap();
    scratch.write("jobs", format!("hlsl -T cs_6_0 crash.hlsl -Fo a\n{COMPILE} -Fo b\n"));
    let on_a_terminal =
        "TERM=xterm script -qec 'LD_PRELOAD=./spy.so spvld batch jobs -j1' /dev/null";
    let words = [
        "1/2 jobs, 1 failed",
        "jobs:1: ",
        "DXC crashed",
        "compile crash.hlsl",
        "1 of 2 jobs failed",
    ];
    scratch.sh(on_a_terminal).exits(1).says(&words);
    assert!(scratch.path("b").exists() && !scratch.path("a").exists());
}
