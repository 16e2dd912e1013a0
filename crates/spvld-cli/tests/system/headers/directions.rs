//! A header declares a direction only if something tells it.

use crate::support::{Scratch, Test};

pub fn tests() -> Vec<Test> {
    tests![
        what_the_code_leaves_open_is_left_out: Glslang Dxc,
        what_the_code_proves_is_declared: Glslang Dxc,
        the_user_may_give_a_direction: Glslang SpirvTools Lavapipe,
        a_direction_must_fit_the_library: Glslang,
    ]
}

/// The GLSL header of one function, compiled as GLSL and as HLSL, without its source.
fn headers_of(function: &str) -> [String; 2] {
    let scratch = Scratch::new();
    scratch.glsl_exports("glsl", "-S frag", &format!("layout(binding = 0) buffer B {{ uint v[]; }}; layout(binding = 1) uniform U {{ uint gain; }};\n{function}"));
    let function = function.replace("discard", "v[0] = 0");
    scratch.hlsl_exports(
        "hlsl",
        "",
        &format!("RWStructuredBuffer<uint> v; cbuffer U {{ uint gain; }};\nexport {function}"),
    );
    ["glsl", "hlsl"]
        .map(|name| scratch.sh(&format!("spvld inspect {name}.spv --header glsl")).ok().text())
}

fn what_the_code_leaves_open_is_left_out() {
    for function in [
        "uint f(inout uint x) { x += 4u; return x; }",
        "uint f(uint x) { x = x * 5u + 1u; return x ^ 3u; }",
        "uint f(uint x) { return x++; }",
        "void f(uint x, uint value) { v[x++] = value; }",
        "void f(uint x) { if (x-- == 0u) discard; }",
        "void f(uint x, out uint sum) { sum = x; x *= 2u; }",
        "void f(uint x, inout uint sum) { if (x++ > 3u) sum += 1u; }",
    ] {
        for header in headers_of(function) {
            assert!(
                header.contains("Left out: f,") && header.contains("--direction f:x=in|inout"),
                "{function}\n{header}"
            );
            assert!(!header.contains(" f(in"), "{function}\n{header}");
        }
    }
}

fn what_the_code_proves_is_declared() {
    for (function, list) in [
        (
            "uint f(uint x, out uint less) { less = x - 1u; return less; }",
            "in uint x, out uint less",
        ),
        (
            "void f(inout uint a, inout uint b, uint x) { a += x * gain; b += v[x]; }",
            "inout uint a, inout uint b, in uint x",
        ),
        (
            "void f(inout uint best, uint x) { if (x > best) best = x; }",
            "inout uint best, in uint x",
        ),
    ] {
        for header in headers_of(function) {
            assert!(header.contains(&format!(" f({list})")), "{function}\n{header}");
        }
    }
}

const IN_DOUBT: &str = "layout(binding = 0) buffer Values { float v[]; };
    float advance(inout float cursor) { cursor += 4.0; return cursor; }
    float scramble(float seed) { seed = seed * 5.0 + 1.0; return seed; }
    void put(int at, float value) { v[at++] = value; }";

fn the_user_may_give_a_direction() {
    let scratch = Scratch::new();
    let main = "#include \"lib.glsl\"
        void main() { float a = v[0]; int at = 3; advance(a); v[0] = advance(a); scramble(a); v[1] = a; put(at, 7.0); v[2] = at; }";
    for (flags, directions) in [
        ("", "advance:cursor=inout scramble:seed=in put:at=in"),
        ("-g0", "advance:p0=inout scramble:p0=in put:p0=in"),
    ] {
        scratch.glsl_exports("lib", flags, IN_DOUBT);
        let flags: Vec<_> = directions.split(' ').map(|one| format!("--direction {one}")).collect();
        let asked: Vec<_> = flags.iter().map(|flag| flag.split('=').next().unwrap()).collect();
        scratch
            .sh("spvld inspect lib.spv --header glsl -o lib.glsl")
            .ok()
            .says(&asked)
            .says(&["glslang -g"]);
        scratch.headers(&format!("lib.spv {}", flags.join(" ")));
        scratch.glsl_shader("main", "", main);
        assert_eq!(
            scratch.computes("main.spv lib.spv", &[1.0, 0.0, 0.0, 0.0]),
            [9.0, 9.0, 3.0, 7.0]
        );
    }
}

fn a_direction_must_fit_the_library() {
    let scratch = Scratch::new();
    scratch.glsl_exports("lib", "-g", IN_DOUBT);
    for (direction, status, words) in [
        ("advance:cursr=inout", 1, "no export has that"),
        ("advance:cursor=in", 1, "source does not declare"),
        ("advance=in", 2, "FUNCTION:PARAMETER"),
    ] {
        scratch
            .sh(&format!("spvld inspect lib.spv --header glsl --direction {direction}"))
            .exits(status)
            .says(&[words]);
    }
}
