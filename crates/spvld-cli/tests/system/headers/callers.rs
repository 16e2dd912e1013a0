//! A marked placeholder is an import, whatever is done to its caller before the link.

use crate::support::{Scratch, Test};

pub fn tests() -> Vec<Test> {
    tests![
        glsl_may_be_optimised_or_stripped: Glslang SpirvTools Lavapipe,
        hlsl_may_be_optimised_or_stripped: Glslang Dxc SpirvTools Lavapipe,
        glsl_es_may_include_a_header: Glslang SpirvTools Lavapipe,
        marks_outlast_packing_and_partial_links: Glslang SpirvTools Lavapipe,
        a_library_may_call_another: Glslang Dxc SpirvTools Lavapipe,
        what_nothing_defines_is_undefined: Glslang,
        inlining_by_glslang_is_an_error: Glslang SpirvTools,
        inlining_by_dxc_is_an_error: Glslang Dxc,
        a_lost_mark_is_reported: Glslang SpirvTools,
    ]
}

const LIBRARY: &str = "
    float twice(float x) { return 2.0 * x; }
    int twice(int x) { return 2 * x + 100; }
    void split(float value, out float whole, inout float sum) { whole = floor(value); sum += value - whole; }
    float unused(float x) { return -x; }";
const MAIN: &str =
    "void main() { v[0] = twice(v[0]); v[1] = float(twice(int(v[1]))); split(v[2], v[2], v[3]); }";
const BEFORE: [f32; 4] = [3.0, 4.0, 5.25, 10.0];
const AFTER: [f32; 4] = [6.0, 108.0, 5.0, 10.25];

fn with_library() -> Scratch {
    let scratch = Scratch::new();
    scratch.glsl_exports("lib", "", LIBRARY);
    scratch.headers("lib.spv");
    scratch
}

fn with_caller(flags: &str) -> Scratch {
    let scratch = with_library();
    scratch.glsl_shader("main", flags, &format!("#include \"lib.glsl\"\n{MAIN}"));
    scratch
}

fn glsl_may_be_optimised_or_stripped() {
    for flags in ["", "-g0", "-Os", "-Os -g0 --target-env vulkan1.3", "-g", "-gVS"] {
        assert_eq!(with_caller(flags).computes("main.spv lib.spv", &BEFORE), AFTER, "{flags}");
    }
    let scratch = with_caller("");
    for passes in ["-O", "--strip-debug", "--strip-debug -Os --compact-ids"] {
        scratch.sh(&format!("spirv-opt {passes} main.spv -o after.spv")).ok();
        assert_eq!(scratch.computes("after.spv lib.spv", &BEFORE), AFTER, "{passes}");
    }
    assert_eq!(scratch.computes("main.spv lib.spv -O", &BEFORE), AFTER);
}

fn hlsl_may_be_optimised_or_stripped() {
    let scratch = with_library();
    for flags in ["-O0", "-Zi", "-HV 2018", "-WX"] {
        scratch.hlsl_shader("main", flags, &format!("#include \"lib.hlsli\"\n{MAIN}"));
        assert_eq!(scratch.computes("main.spv lib.spv", &BEFORE), AFTER, "{flags}");
    }
    scratch.sh("spirv-opt --strip-debug main.spv -o stripped.spv").ok();
    assert_eq!(scratch.computes("stripped.spv lib.spv", &BEFORE), AFTER);
    assert_eq!(scratch.computes("main.spv lib.spv -O", &BEFORE), AFTER);
}

fn glsl_es_may_include_a_header() {
    let scratch = with_caller("");
    scratch.edit("es.comp", "main.comp", &[("#version 460", "#version 310 es")]);
    scratch.sh("glslang -V es.comp -o es.spv").ok();
    assert_eq!(scratch.computes("es.spv lib.spv", &BEFORE), AFTER);
}

fn marks_outlast_packing_and_partial_links() {
    let scratch = with_caller("");
    scratch.sh("spvld pack main.spv -o main.spvlib; spvld pack lib.spv -o lib.spvlib; spvld -r main.spv -o part.spv").ok();
    for link in ["main.spvlib lib.spvlib", "lib.spvlib part.spv"] {
        assert_eq!(scratch.computes(link, &BEFORE), AFTER, "{link}");
    }
    let plain = scratch.headers("lib.spv");
    assert_eq!(scratch.headers("lib.spvlib"), plain);
}

fn a_library_may_call_another() {
    let scratch = with_library();
    scratch.hlsl_exports(
        "outer",
        "",
        "#include \"lib.hlsli\"\nexport float more(float x) { return twice(x) + 1; }",
    );
    scratch.sh("spvld inspect outer.spv --header glsl -o outer.glsl").ok();
    let includes = "#include \"outer.glsl\"\n#include \"lib.glsl\"\n#include \"outer.glsl\"";
    scratch.glsl_shader(
        "main",
        "",
        &format!("{includes}\nvoid main() {{ v[0] = twice(more(v[0])); }}"),
    );
    assert_eq!(scratch.computes("main.spv outer.spv lib.spv", &[3.0]), [14.0]);
}

fn what_nothing_defines_is_undefined() {
    let scratch = with_caller("-Os -g0");
    scratch.refuses(
        "main.spv",
        &["undefined symbol `twice`", "undefined symbol `split`", "the header"],
    );
    scratch.glsl_exports("part", "", &LIBRARY.replace("split", "divide"));
    let said = scratch.sh("spvld main.spv part.spv --message-format json").exits(1).messages();
    let [only] = &said[..] else { panic!("{said:?}") };
    assert_eq!([&only["code"], &only["symbol"]], ["undefined-symbol", "split"]);
}

fn inlining_by_glslang_is_an_error() {
    let scratch = with_caller("");
    scratch.sh("spirv-opt --remove-dont-inline -O main.spv -o inlined.spv").ok();
    for flags in ["", "-O", "--strip-debug", "-r"] {
        scratch.refuses(
            &format!("inlined.spv lib.spv {flags}"),
            &["`twice` was inlined into `main`", "[[noinline]]"],
        );
    }
}

fn inlining_by_dxc_is_an_error() {
    let scratch = with_library();
    scratch.edit("lib.hlsli", "lib.hlsli", &[("[noinline]", "")]);
    scratch.hlsl_shader("main", "", &format!("#include \"lib.hlsli\"\n{MAIN}"));
    scratch.refuses("main.spv lib.spv", &["`split` was inlined into `main`", "[noinline]"]);

    // This wrapper is left with the very code of the placeholder, and still is none.
    let wrapper = "[noinline] float wrapper(float x) { return twice(x); }";
    let main = "void main() { v[0] = wrapper(v[0]); }";
    scratch.hlsl_shader("main", "", &format!("#include \"lib.hlsli\"\n{wrapper}\n{main}"));
    scratch.refuses("main.spv lib.spv", &["`twice` was inlined into `wrapper`"]);
}

fn a_lost_mark_is_reported() {
    let scratch = with_caller("");
    for passes in ["", "-O --strip-debug"] {
        scratch.sh(&format!("spirv-opt {passes} --strip-nonsemantic main.spv -o bare.spv")).ok();
        scratch.refuses("bare.spv lib.spv", &["lost its mark", "only after the link"]);
    }
}
