//! The linking rules that take two links or another consumer. The rest are in `tests/cases/rules`,
//! whose inputs these tests use.

use spvld::builder::{Builder, ExecutionMode, ExecutionModel};
use spvld_device::{Api, Buffer, Dispatch};

use crate::support::{Scratch, Test, drivers, spirv};

pub fn tests() -> Vec<Test> {
    tests![
        stub_entry_serves_spirv_cross_and_is_dropped: SpirvTools SpirvCross Lavapipe,
        stub_entry_of_opencl_is_a_kernel: SpirvTools Pocl,
        wrappers_are_added_once_and_fold_away: SpirvTools Pocl,
        split_writes_minimal_modules: SpirvTools Lavapipe,
        split_gives_each_kernel_the_initializer: SpirvTools,
        partial_link_is_completed_later: SpirvTools Lavapipe,
        library_shows_its_mode_after_a_link: SpirvTools Glslang,
        lines_stay_in_their_files: SpirvTools Glslang,
        built_entry_point_gets_a_size_only_if_it_reaches_none: SpirvTools,
        sycl_stays_the_first_language: SpirvTools,
    ]
}

fn with_case(name: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.copy(&format!("tests/cases/rules/{name}"));
    scratch
}

/// The lines of a valid module that hold `text`.
fn lines(scratch: &Scratch, module: &str, text: &str) -> Vec<String> {
    spirv::validate(&scratch.path(module), "spv1.6");
    let all = spirv::disassemble(&scratch.path(module));
    all.lines().filter(|line| line.contains(text)).map(str::to_owned).collect()
}

fn run_kernel(scratch: &Scratch, module: &str, kernel: &str, value: u32) -> u32 {
    let dispatch = Dispatch::new(spirv::words(&scratch.path(module)), kernel).global_size([1; 3]);
    drivers::run(Api::OpenCl, &dispatch.buffer(Buffer::argument(vec![value]))).buffers[0][0]
}

fn stub_entry_serves_spirv_cross_and_is_dropped() {
    let scratch = with_case("import-chain");
    let link = "spvld middle.spv last.spv --import g --create-library";
    scratch.sh(&format!("{link} -o bare.spv; spirv-cross bare.spv")).exits(1);
    let crossed = scratch.sh(&format!("{link} --stub-entry -o lib.spv; spirv-cross lib.spv"));
    crossed.ok().says(&["void main()"]);

    scratch.sh("spvld lib.spv --create-library --stub-entry -o again.spv").ok();
    assert_eq!(lines(&scratch, "again.spv", "OpEntryPoint GLCompute").len(), 1);
    assert_eq!(lines(&scratch, "again.spv", "= OpFunction ").len(), 3);

    for flag in ["", "--no-gc"] {
        scratch.sh(&format!("spvld main.spv again.spv --import f {flag}")).ok();
        assert_eq!(lines(&scratch, "out.spv", "OpEntryPoint").len(), 1);
        assert_eq!(scratch.dispatch("out.spv", &[5]), [16]);
    }
}

fn stub_entry_of_opencl_is_a_kernel() {
    let scratch = with_case("model-32-bit-library");
    scratch.sh("spvld lib.spv --create-library --stub-entry -o stubbed.spv").ok();
    assert_eq!(lines(&scratch, "stubbed.spv", "OpEntryPoint Kernel").len(), 1);
    scratch.sh("spvld main.spv stubbed.spv").ok();
    assert_eq!(lines(&scratch, "out.spv", "OpEntryPoint").len(), 1);
    assert_eq!(run_kernel(&scratch, "out.spv", "run", 2), 6);
}

fn wrappers_are_added_once_and_fold_away() {
    let scratch = with_case("wrapper-only-if-needed");
    let export = "OpDecorate %inner LinkageAttributes \"inner\" Export\nOpDecorate";
    scratch.edit("exported.spvasm", "inner.spvasm", &[("OpDecorate", export)]);
    let script = "spvld exported.spvasm --create-library -o once.spv
        spvld once.spv --create-library -o twice.spv
        spvld twice.spv --fold-wrappers -o folded.spv";
    scratch.sh(script).ok();
    for (module, functions) in [("once.spv", 2), ("twice.spv", 2), ("folded.spv", 1)] {
        assert_eq!(lines(&scratch, module, "= OpFunction ").len(), functions, "{module}");
        assert_eq!(lines(&scratch, module, "OpExecutionMode").len(), 1, "{module}");
        assert_eq!(run_kernel(&scratch, module, "inner", 1), 11);
    }
}

fn split_writes_minimal_modules() {
    let scratch = with_case("rename-entry-two-mains");
    let script = "spvld two.spv three.spv --rename-entry two.spv:main=two -o both.spv
        spvld both.spv --split parts";
    scratch.sh(script).ok();
    assert_eq!(scratch.list("parts"), ["main.spv", "two.spv"]);
    assert_eq!(lines(&scratch, "parts/two.spv", "= OpFunction ").len(), 1);
    assert!(lines(&scratch, "parts/two.spv", "OpExecutionMode")[0].ends_with("LocalSize 2 1 1"));
    assert_eq!(scratch.dispatch("parts/main.spv", &[0, 0]), [3, 3]);
}

fn split_gives_each_kernel_the_initializer() {
    let scratch = with_case("entry-keeps-initializer");
    scratch.sh("spvld main.spvasm --split parts").ok();
    assert_eq!(scratch.list("parts"), ["first.spv", "second.spv"]);
    assert_eq!(lines(&scratch, "parts/first.spv", "OpEntryPoint").len(), 3);
    assert_eq!(lines(&scratch, "parts/first.spv", "Initializer").len(), 1);
}

fn partial_link_is_completed_later() {
    let scratch = with_case("import-chain");
    let script = "spvld main.spv middle.spv --import f --import g --allow-partial-linkage -o part
        spvld part last.spv";
    scratch.sh(script).ok();
    assert_eq!(scratch.dispatch("out.spv", &[5]), [16]);
}

fn library_shows_its_mode_after_a_link() {
    let scratch = with_case("err-derivatives-size");
    let source = "#version 460
        layout(local_size_x = 4) in;
        uint f(uint x) { return 0; }
        void main() { f(1); }";
    scratch.glsl("main.comp", &[], source);
    let script = "spvld lib.spv --create-library --stub-entry -o again.spv
        spvld main.comp.spv again.spv --import f";
    scratch.sh(script).ok();
    assert_eq!(lines(&scratch, "out.spv", " DerivativeGroupLinear").len(), 1);
}

fn lines_stay_in_their_files() {
    let scratch = with_case("debug-dead-code-shader");
    let script = "glslang -V -g main.comp -o main.spv; glslang -V -g --no-link lib.comp -o lib.spv
        spvld main.spv lib.spv --import f";
    scratch.sh(script).ok();
    let file = lines(&scratch, "out.spv", "OpString \"lib.comp\"");
    let file = file[0].split(' ').next().unwrap();
    let code = lines(&scratch, "out.spv", "");
    let sum = code.iter().position(|line| line.contains("OpIAdd")).unwrap();
    let place = code[..sum].iter().rfind(|line| line.starts_with("OpLine")).unwrap();
    assert!(place.starts_with(&format!("OpLine {file} 5 ")), "{place}");
}

fn built_entry_point_gets_a_size_only_if_it_reaches_none() {
    let mut builder = Builder::new("sizes", "vulkan1.3".parse().unwrap());
    let void = builder.type_void();
    for (name, width) in [("wide", Some(8)), ("plain", None)] {
        let function = builder.declare_function(name, void, &[]);
        builder.entry_point(function, ExecutionModel::GLCompute, name);
        let mut body = builder.body(function);
        if let Some(width) = width {
            body.require_execution_mode(ExecutionMode::LocalSize(width, 1, 1));
        }
        body.return_void();
    }
    let (scratch, words) = (Scratch::new(), builder.finish().unwrap().to_words());
    let bytes: Vec<u8> = words.iter().flat_map(|word| word.to_le_bytes()).collect();
    spirv::validate(&scratch.write("out.spv", bytes), "vulkan1.3");
    scratch.sh("spirv-dis out.spv").ok().says(&["%wide LocalSize 8 1 1", "%plain LocalSize 1 1 1"]);
}

/// Intel's driver lets the host write a `device_global` only then.
fn sycl_stays_the_first_language() {
    let scratch = Scratch::new();
    let module = |entry: &str, source: &str| {
        format!(
            r#"OpCapability Addresses  OpCapability Kernel  OpMemoryModel Physical64 OpenCL
            OpEntryPoint Kernel %f "{entry}"  %file = OpString "file"  OpSource {source} %file "text"
            %void = OpTypeVoid  %action = OpTypeFunction %void
            %f = OpFunction %void None %action  %start = OpLabel  OpReturn  OpFunctionEnd"#
        )
    };
    scratch.write("sycl", module("a", "OpenCL_CPP 100000"));
    scratch.write("c", module("b", "OpenCL_C 200000"));
    for inputs in ["sycl c", "c sycl"] {
        scratch.sh(&format!("spvld {inputs}; spvld {inputs} --strip-debug -o stripped.spv")).ok();
        let sources = lines(&scratch, "out.spv", "OpSource");
        assert!(sources.len() == 2 && sources[0].contains("OpenCL_CPP"), "{sources:?}");
        assert_eq!(lines(&scratch, "stripped.spv", "OpSource"), ["OpSource OpenCL_CPP 100000"]);
        assert_eq!(lines(&scratch, "stripped.spv", "OpString"), [""; 0]);
    }
}
