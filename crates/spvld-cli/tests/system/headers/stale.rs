//! A caller that was compiled with the header of an earlier library.

use std::fs::{self, File};
use std::time::UNIX_EPOCH;

use crate::support::{Scratch, Test};

pub fn tests() -> Vec<Test> {
    tests![
        a_changed_signature_is_an_error: Glslang,
        a_changed_body_keeps_the_header: Glslang SpirvTools Lavapipe,
    ]
}

const LIBRARY: &str = "
    struct Light { float range; float power; };
    float lit(Light light) { return light.power / light.range; }
    float blend(float near, float far) { return 2.0 * near + far; }
    float peek(float level) { return level + 1.0; }
    void fill(out float value) { value = 1.0; }
    float twice(float x) { return 2.0 * x; }
    float twice(vec2 x) { return 2.0 * x.y; }";

fn with_caller() -> Scratch {
    let scratch = Scratch::new();
    scratch.glsl_exports("lib", "", LIBRARY);
    scratch.headers("lib.spv");
    let main = "#include \"lib.glsl\"
        void main() { v[0] = lit(Light(2.0, 8.0)) + blend(1.0, 5.0) + peek(v[0]) + twice(vec2(3)); fill(v[1]); }";
    scratch.glsl_shader("main", "-Os -g0", main);
    scratch
}

fn a_changed_signature_is_an_error() {
    let scratch = with_caller();
    let changes: [(&str, &str, &[&str]); 8] = [
        ("float far)", "float far, float bias)", &["`blend`", "2 against 3"]),
        ("float far)", "int far)", &["`blend`", "i32"]),
        ("float power;", "float power; float angle;", &["`lit`", "f32, f32, f32"]),
        (
            "float range; float power;",
            "float power; float range;",
            &["members have changed places"],
        ),
        (
            "float near, float far",
            "float far, float near",
            &["f32(in f32 near, in f32 far)", "f32(in f32 far, in f32 near)"],
        ),
        (
            "float level) { return level + 1.0;",
            "inout float level) { return level++;",
            &["f32(in f32 level)", "f32(inout f32 level)"],
        ),
        (
            "out float value) { value =",
            "inout float value) { value +=",
            &["void(out f32 value)", "void(inout f32 value)"],
        ),
        ("twice(vec2 x)", "twice(vec3 x)", &["`twice`", "f32x2", "f32x3"]),
    ];
    for (from, to, words) in changes {
        assert!(LIBRARY.contains(from));
        scratch.glsl_exports("new", "", &LIBRARY.replace(from, to));
        let words =
            [words, &["main.spv declares", "new.spv defines", "the header is stale"]].concat();
        scratch.refuses("main.spv new.spv", &words);
    }
}

fn a_changed_body_keeps_the_header() {
    let scratch = with_caller();
    assert_eq!(scratch.computes("main.spv lib.spv", &[10.0, 0.0]), [28.0, 1.0]);
    let header = scratch.path("lib.glsl");
    File::options().write(true).open(&header).unwrap().set_modified(UNIX_EPOCH).unwrap();
    let is_rewritten_for = |from, to| {
        scratch.glsl_exports("lib", "", &LIBRARY.replace(from, to));
        scratch.headers("lib.spv");
        fs::metadata(&header).unwrap().modified().unwrap() != UNIX_EPOCH
    };
    assert!(!is_rewritten_for("2.0 * near", "max(near, far) * 3.0"));
    assert_eq!(scratch.computes("main.spv lib.spv", &[10.0, 0.0]), [41.0, 1.0]);
    assert!(is_rewritten_for("float far)", "int far)"));
}
