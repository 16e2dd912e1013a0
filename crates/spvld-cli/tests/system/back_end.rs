//! The example compiler's output computes the right numbers on both drivers.

use std::path::{Path, PathBuf};
use std::process::Command;

use spvld_device::{Api, Buffer, Dispatch};

use crate::support::{Run, Scratch, Test, drivers, repository, spirv, tools};

const INPUT: [f32; 8] = [4.0, 2.25, -0.25, 9.0, 0.0, -3.75, 0.5, 100.0];

pub fn tests() -> Vec<Test> {
    tests![
        runs_on_vulkan_with_a_glsl_library: Glslang SpirvTools Lavapipe,
        runs_on_opencl_with_a_c_library: Clang22 SpirvTools Pocl,
        mistakes_in_a_program_are_told,
    ]
}

fn program(name: &str) -> PathBuf {
    repository("examples/formula/programs").join(name)
}

fn runs_on_vulkan_with_a_glsl_library() {
    let scratch = Scratch::new();
    let library = scratch.path("ease.spv");
    for env in ["vulkan1.0", "vulkan1.2"] {
        let mut glslang = tools::khronos("glslang");
        glslang.args(["-V", "--no-link", "--target-env", env]).arg(program("ease.comp"));
        glslang.arg("-o").arg(&library).run().ok();
        check(Api::Vulkan, env, &library, |words| Buffer::storage(0, 0, words));
    }
}

fn runs_on_opencl_with_a_c_library() {
    let scratch = Scratch::new();
    let library = scratch.path("ease.spv");
    let mut clang = Command::new("clang-22");
    clang
        .args(["--target=spirv64", "-c"])
        .arg(program("ease.cl"))
        .arg("-o")
        .arg(&library)
        .run()
        .ok();
    check(Api::OpenCl, "spv1.4", &library, Buffer::argument);
}

fn check(api: Api, env: &str, library: &Path, buffer: fn(Vec<u32>) -> Buffer) {
    let files = [&program("wave.formula"), &program("series.formula"), library];
    let linked = formula::build(env.parse().unwrap(), &files).unwrap_or_else(|e| panic!("{e}"));
    spirv::validate(&Scratch::new().write("wave.spv", linked.to_bytes()), env);
    let dispatch = Dispatch::new(linked.to_words(), "wave").groups([2, 1, 1]);
    let output = drivers::run(api, &dispatch.buffer(buffer(INPUT.map(f32::to_bits).into())));
    for (index, x) in INPUT.into_iter().enumerate() {
        let (got, want) = (f32::from_bits(output.buffers[0][index]), wave(x, index));
        assert!((got - want).abs() < 1e-4, "element {index} is {got}, not {want}");
    }
}

fn wave(x: f32, index: usize) -> f32 {
    let ease = |t: f32| t * t * (3.0 - 2.0 * t);
    let term = |i: f32| (if i < 2.0 { x.sqrt() } else { ease(1.0 / i) }) * (i + 1.0);
    if x < 0.0 { -ease((-x).fract()) } else { (0..=index).map(|i| term(i as f32)).sum() }
}

fn mistakes_in_a_program_are_told() {
    for (source, words) in [
        ("\nkernel k(x) = x +;", "line 2: expected a name"),
        ("kernel k(x) = y;", "unknown name `y`"),
        ("fn f(a) = a; kernel k(x) = f(x, x);", "in function `k`: function `f` has 1 parameters"),
        ("extern absent(a); kernel k(x) = absent(x);", "absent"),
    ] {
        let scratch = Scratch::new();
        let files = [scratch.write("wrong.formula", source)];
        let error = formula::build("vulkan1.2".parse().unwrap(), &files).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
