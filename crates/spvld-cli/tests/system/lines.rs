//! Messages give the file and line of the source, from each kind of debug information.

use crate::support::{Run, Scratch, Test, tools};

pub fn tests() -> Vec<Test> {
    tests![
        from_op_line: Glslang,
        from_non_semantic_debug_info: Glslang,
        from_the_translator: Clang19 LlvmSpirv,
    ]
}

fn from_op_line() {
    in_shaders("-g");
}

fn from_non_semantic_debug_info() {
    in_shaders("-gV");
}

fn in_shaders(debug_flag: &str) {
    let scratch = Scratch::new();
    let main = "#version 460
        layout(binding = 0) buffer Data { uint value; };
        void f(const in uint x) {}
        void main() { f(value); }";
    let writes = "#version 460
        uint gain = 2;
        void f(inout uint x) {
            uint factor = gain;
            x = factor;
        }";
    let discards = "#version 460

        void f(const in uint x) {
            if (x == 0) discard;
        }";
    scratch.glsl("main.comp", &[debug_flag], main);
    scratch.glsl("writes.comp", &[debug_flag, "--no-link"], writes);
    scratch.glsl("discards.frag", &[debug_flag, "--no-link"], discards);
    let said = |arguments: &str| scratch.sh(&format!("spvld main.comp.spv {arguments}"));

    said("writes.comp.spv").exits(1).says(&["main.comp:3) computes nothing"]);
    said("--import f").exits(1).says(&["used by `main`", "main.comp:4)"]);
    let refused = said("writes.comp.spv --import f").exits(1);
    refused.says(&["writes.comp:5) writes parameter 1", "read by `f`", "writes.comp:4)"]);
    said("discards.frag.spv --import f").exits(1).says(&["OpKill, at ", "discards.frag:4\n"]);
    let twice = said("writes.comp.spv discards.frag.spv --import f").exits(1);
    twice.says(&["writes.comp:3)", "discards.frag:3)"]);
}

fn from_the_translator() {
    let scratch = Scratch::new();
    scratch.write("main.cl", "int f(int x);\nkernel void k(global int *p) {\n\n  *p = f(*p);\n}\n");
    scratch.write("lib.cl", "\nfloat f(float x) {\n  return x;\n}\n");
    scratch.sh("clang-19 --target=spir64 -g -O0 -emit-llvm -c main.cl lib.cl").ok();
    for unit in ["main.bc", "lib.bc"] {
        tools::llvm_spirv().arg(scratch.path(unit)).run().ok();
    }
    scratch.sh("spvld main.spv").exits(1).says(&["used by `k`", "main.cl:4)"]);
    scratch.sh("spvld main.spv lib.spv").exits(1).says(&["lib.cl:2)"]);
}
