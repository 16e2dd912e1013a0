//! `spvld test` on real drivers.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use spvld_device::{Api, Buffer, Dispatch};
use spvld_dxc::Dxc;

use crate::support::{Run, Scratch, Test, drivers, repository, spirv, spvld, tools};

pub fn tests() -> Vec<Test> {
    tests![
        runs_glsl: Glslang Lavapipe SpirvTools,
        runs_hlsl: Dxc Lavapipe SpirvTools,
        runs_slang: Lavapipe SpirvTools,
        runs_opencl_c_and_cpp: Clang22 Pocl SpirvTools,
        runs_what_the_builder_declares: Lavapipe SpirvTools,
        zig_errors_are_named_by_their_own_object: Pocl,
        a_hanging_shader_fails_alone: Glslang Lavapipe,
        hanging_crashing_and_unlinked_kernels_fail_alone: Clang22 Pocl,
        ready_made_entry_points_must_store_and_may_have_any_name: Pocl,
        shaders_get_their_features_or_are_skipped: Glslang Lavapipe,
        glsl_tests_call_a_library_through_a_placeholder: Glslang Lavapipe,
        archives_and_libraries_hold_tests: Glslang Lavapipe Pocl Ar,
        shaders_and_kernels_share_a_run: Glslang Clang22 Lavapipe Pocl,
        emitted_tests_need_no_driver_and_run_later: Glslang Lavapipe SpirvTools,
        devices_are_listed_and_chosen: Lavapipe Pocl,
        without_a_driver_it_says_what_to_install,
        a_test_that_cannot_be_run_fails: Glslang Lavapipe Ar,
        a_portability_driver_is_seen: Lavapipe,
        lists_and_filters,
        a_run_without_a_test_fails,
    ]
}

fn fixture(name: &str) -> PathBuf {
    repository("tests/fixtures/unit-tests").join(name)
}

fn zig(name: &str) -> PathBuf {
    repository(format!("tests/cases/opencl/zig-tests/{name}.spv"))
}

/// `spvld test` with the drivers of `apis`, and none of the others.
fn test_on(apis: &[Api]) -> Command {
    let mut command = spvld();
    drivers::use_vulkan_manifest(&mut command, Path::new("./absent.json"));
    command.env_remove("OCL_ICD_FILENAMES").env("OCL_ICD_VENDORS", fixture("")).arg("test");
    for &api in apis {
        if api == Api::Vulkan {
            command.env_remove("VK_DRIVER_FILES").env_remove("VK_ICD_FILENAMES");
        }
        drivers::use_driver(&mut command, api);
    }
    command
}

impl Scratch {
    fn glsl_library(&self, name: &str, source: &str) -> PathBuf {
        let flags = ["--no-link", "--target-env", "vulkan1.2"];
        self.glsl(&format!("{name}.comp"), &flags, &format!("#version 460\n{source}"))
    }

    fn glsl_checks(&self) -> PathBuf {
        let source = fs::read_to_string(fixture("checks.glsl")).unwrap();
        self.glsl("checks.comp", &["--no-link"], &source)
    }

    fn opencl_library(&self, source: &Path) -> PathBuf {
        let output = self.path("kernels.spv");
        let mut clang = Command::new("clang-22");
        clang.args(["--target=spirv64", "-O0", "-c"]).arg(source).arg("-o").arg(&output).run().ok();
        output
    }
}

/// Runs a `checks` fixture, whose names start with `scope`, and validates what is run.
fn passes_one_and_fails_one(api: Api, module: &Path, scope: &str, env: &str) {
    test_on(&[api]).arg(module).run().exits(1).says(&[
        &format!("running 2 tests\ntest {scope}test_fails ... FAILED\n"),
        &format!("test {scope}test_passes ... ok\n"),
        "it returned -2 (0xfffffffe)",
        "test result: FAILED. 1 passed; 1 failed; 0 skipped; 0 filtered out",
    ]);
    let passed = "test result: ok. 1 passed; 0 failed; 0 skipped; 1 filtered out";
    test_on(&[api]).arg(module).args(["--filter", "passes"]).run().ok().says(&[passed]);
    let scratch = Scratch::new();
    test_on(&[]).arg(module).arg("--emit").arg(scratch.path("out.spv")).run().ok();
    spirv::validate(&scratch.path("out.spv"), env);
}

fn runs_glsl() {
    passes_one_and_fails_one(Api::Vulkan, &Scratch::new().glsl_checks(), "", "vulkan1.0");
}

fn runs_hlsl() {
    let (dxc, source) = (Dxc::load(tools::dxc_library().parent()).unwrap(), fixture("checks.hlsl"));
    let flags = ["-spirv", "-fspv-target-env=universal1.5"];
    let module = dxc.compile_library(&fs::read(&source).unwrap(), &source, "lib_6_3", &flags);
    let scratch = Scratch::new();
    let module = scratch.write("checks.spv", module.unwrap().bytes);
    passes_one_and_fails_one(Api::Vulkan, &module, "", "vulkan1.2");
}

fn runs_slang() {
    passes_one_and_fails_one(Api::Vulkan, &fixture("checks.slang-module"), "checks.", "vulkan1.2");
}

fn runs_opencl_c_and_cpp() {
    let scratch = Scratch::new();
    for (source, scope) in [("checks.cl", ""), ("checks.clcpp", "checks::")] {
        let module = scratch.opencl_library(&fixture(source));
        passes_one_and_fails_one(Api::OpenCl, &module, scope, "spv1.4");
    }
}

fn runs_what_the_builder_declares() {
    let mut builder = spvld::Builder::new("checks", "vulkan1.1".parse().unwrap());
    let int = builder.type_int(32, true);
    for (name, code) in [("test_passes", 0), ("test_fails", -2)] {
        let test = builder.declare_function(name, int, &[]);
        builder.export(test, name);
        let code = builder.constant(int, code);
        builder.body(test).return_value(code);
    }
    let scratch = Scratch::new();
    let module = scratch.write("checks.spv", builder.finish().unwrap().to_bytes());
    passes_one_and_fails_one(Api::Vulkan, &module, "", "vulkan1.1");
}

/// Both objects call their only error 1.
fn zig_errors_are_named_by_their_own_object() {
    let tests = ["a_tests", "b_tests"].map(zig);
    let ran = test_on(&[Api::OpenCl]).args(&tests).arg(zig("lib")).run().exits(1).says(&[
        "test a_tests.test.scale of two ... ok",
        "test b_tests.test.fails on purpose ... FAILED",
        "error.TooSmall",
        "1 passed; 1 failed",
    ]);
    assert!(!ran.text().contains("Wrong"));
}

const ENDLESS: &str = "while (x != 1u) { x = 2u * x + 2u; }";

fn a_hanging_shader_fails_alone() {
    let scratch = Scratch::new();
    let source = format!(
        "uint test_a_hangs() {{ uint x = gl_GlobalInvocationID.x; {ENDLESS} return x - 1u; }}
         uint test_b_passes() {{ return gl_GlobalInvocationID.x; }}"
    );
    let module = scratch.glsl_library("tests", &source);
    test_on(&[Api::Vulkan]).arg(module).args(["--timeout", "8"]).run().exits(1).says(&[
        "test test_a_hangs ... FAILED\ntest test_b_passes ... ok",
        "timed out after 8s",
        "1 passed; 1 failed",
    ]);
}

fn hanging_crashing_and_unlinked_kernels_fail_alone() {
    let scratch = Scratch::new();
    let source = format!(
        r#"uint nowhere(void);
        uint test_a_hangs(void) {{ volatile uint x = 0; {ENDLESS} return 0; }}
        uint test_b_crashes(void) {{ return *(volatile global uint *)(get_global_id(0) + 8); }}
        uint test_c_is_unlinked(void) {{ return nowhere(); }}
        uint test_d_prints(void) {{ printf("saw %d\033\n", 42); return 7; }}
        uint test_e_passes(void) {{ return get_global_id(0); }}"#
    );
    let module = scratch.opencl_library(&scratch.write("tests.cl", source));
    test_on(&[Api::OpenCl]).arg(module).args(["--timeout", "15"]).run().exits(1).says(&[
        "timed out after 15s",
        "the driver crashed (signal: 11",
        "it does not link: ",
        "help: add the input that defines it\n",
        "`nowhere`",
        "saw 42\\u{1b}\nit returned 7",
        "test test_e_passes ... ok",
        "1 passed; 4 failed",
    ]);
}

fn ready_made_entry_points_must_store_and_may_have_any_name() {
    let kernels = r#"; Version: 1.2
        OpCapability Addresses
        OpCapability Kernel
        OpMemoryModel Physical64 OpenCL
        OpEntryPoint Kernel %silent "test silent"
        OpEntryPoint Kernel %stores "test ../<a> & \"b\" 'c' $d ESC"
        OpEntryPoint Kernel %needy "test needy"
        OpEntryPoint Kernel %silent "no test"
        OpSourceExtension "zig_errors::First:Not%3a%20%3cfine%3e"
        %void = OpTypeVoid  %uint = OpTypeInt 32 0  %two = OpConstant %uint 2
        %pointer = OpTypePointer CrossWorkgroup %uint
        %unary = OpTypeFunction %void %pointer  %binary = OpTypeFunction %void %pointer %uint
        %silent = OpFunction %void None %unary  %1 = OpFunctionParameter %pointer
        %2 = OpLabel  OpReturn  OpFunctionEnd
        %stores = OpFunction %void None %unary  %code = OpFunctionParameter %pointer
        %3 = OpLabel  OpStore %code %two  OpReturn  OpFunctionEnd
        %needy = OpFunction %void None %binary
        %4 = OpFunctionParameter %pointer  %5 = OpFunctionParameter %uint
        %6 = OpLabel  OpReturn  OpFunctionEnd"#;
    let scratch = Scratch::new();
    let module = scratch.write("a&b.spvasm", kernels.replace("ESC", "\x1b"));
    let (mut command, report) = (test_on(&[Api::OpenCl]), scratch.path("report.xml"));
    command.arg(&module).args([zig("a_tests"), zig("lib")]).arg("--junit").arg(&report);
    let ran = command.run().exits(1).says(&["1 passed; 2 failed; 1 skipped"]);
    assert!(!ran.text().contains('\x1b'));

    let xml = fs::read_to_string(report).unwrap();
    let xml = roxmltree::Document::parse(&xml).unwrap();
    let all = |tag| xml.descendants().filter(move |node| node.has_tag_name(tag));
    let suite = all("testsuite").next().unwrap();
    let totals = ["tests", "failures", "skipped"].map(|name| suite.attribute(name).unwrap());
    assert_eq!(totals, ["4", "2", "1"]);
    assert_eq!(all("testcase").next().unwrap().attribute("classname"), module.to_str());
    let cases = all("testcase").map(|case| {
        let detail = case.children().find_map(|it| Some((it.tag_name(), it.attribute("message")?)));
        let detail = detail.map_or("ok".into(), |(tag, why)| format!("{}: {why}", tag.name()));
        format!("{} => {detail}", case.attribute("name").unwrap())
    });
    let expected = [
        r#"../<a> & "b" 'c' $d \u{1b} => failure: it returned error.Not: <fine> (2)"#,
        "a_tests.test.scale of two => ok",
        "needy => skipped: the kernel's argument 1 is not a buffer",
        "silent => failure: it never stored its code",
    ];
    assert_eq!(cases.collect::<Vec<_>>(), expected);
}

fn shaders_get_their_features_or_are_skipped() {
    let scratch = Scratch::new();
    let source = "#extension GL_EXT_shader_explicit_arithmetic_types : require
        layout(set = 0, binding = 0) buffer First { uint first; };
        layout(set = 0, binding = 1) buffer Second { uint second; };
        uint test_first() { first = 0u; return first; }
        uint test_second() { return second; }
        uint test_wide() {
            uint64_t wide = uint64_t(gl_GlobalInvocationID.x + 3u) << 40;
            return uint(wide >> 39) - uint(uint8_t(gl_GlobalInvocationID.x + 262u));
        }";
    let module = scratch.glsl_library("tests", source);
    let vendor = "#extension GL_NV_shader_sm_builtins : require
        uint test_vendor() { return gl_SMCountNV == 0u ? 1u : 0u; }";
    let vendor = scratch.glsl_library("vendor", vendor);
    let fragment = "#version 460\nint test_discards() { discard; return 0; }";
    let fragment = scratch.glsl("fragment.frag", &["--no-link"], fragment);
    test_on(&[Api::Vulkan]).args([&module, &vendor, &fragment]).run().ok().says(&[
        "test test_discards ... skipped, ",
        "test_first ... skipped, the entry point uses a storage buffer at set 0, binding 0,",
        "test_second ... skipped, the entry point uses a storage buffer at set 0, binding 1,",
        "test test_vendor ... skipped, ",
        "ShaderSMBuiltinsNV",
        "test test_wide ... ok",
        "ok. 1 passed; 0 failed; 4 skipped",
    ]);
    let only_skipped = test_on(&[Api::Vulkan]).arg(module).args(["--filter", "first"]).run();
    only_skipped.exits(1).says(&["FAILED. 0 passed; 0 failed; 1 skipped", "no test was executed"]);
}

fn glsl_tests_call_a_library_through_a_placeholder() {
    let scratch = Scratch::new();
    let tests = "uint triple(uint x) { return 0u; }\nuint test_it() { return triple(2u) - 6u; }";
    let tests = scratch.glsl_library("tests", tests);
    let code = scratch.glsl_library("code", "uint triple(uint x) { return 3u * x; }");
    let library = scratch.path("code.spvlib");
    spvld().arg("pack").arg(&code).arg("-o").arg(&library).run().ok();
    for code in [code, library] {
        let mut command = test_on(&[Api::Vulkan]);
        command.args([&tests, &code]).args(["--import", "triple"]).run().ok().says(&["1 passed"]);
    }
}

fn archives_and_libraries_hold_tests() {
    let scratch = Scratch::new();
    let kernels = ["a_tests", "b_tests", "lib"].map(zig).to_vec();
    for (api, modules) in [(Api::Vulkan, vec![scratch.glsl_checks()]), (Api::OpenCl, kernels)] {
        let [library, archive] = ["spvlib", "a"].map(|kind| scratch.path(&format!("{api}.{kind}")));
        spvld().arg("pack").args(&modules).arg("-o").arg(&library).run().ok();
        Command::new("ar").arg("rcS").arg(&archive).args(&modules).run().ok();
        for file in [library, archive] {
            test_on(&[api]).arg(file).run().exits(1).says(&["1 passed; 1 failed", "it returned"]);
        }
    }
}

fn shaders_and_kernels_share_a_run() {
    let scratch = Scratch::new();
    let modules = [scratch.glsl_checks(), scratch.opencl_library(&fixture("checks.cl"))];
    let mut command = test_on(&[Api::Vulkan, Api::OpenCl]);
    command.args(&modules).args(["--filter", "passes"]).run().ok().says(&["2 passed; 0 failed"]);
    let kernels_skipped = ["skipped, --device names no OpenCL device", "1 passed; 0 failed"];
    command.args(["--device", "vulkan"]).run().ok().says(&kernels_skipped);
}

fn emitted_tests_need_no_driver_and_run_later() {
    let scratch = Scratch::new();
    let source = "layout(binding = 0) buffer Data { uint data; };
        uint test_five() { return 5u; }
        uint test_data() { return data; }
        uint test_left_out() { return 123456u; }";
    let (module, emitted) = (scratch.glsl_library("tests", source), scratch.path("out.spv"));
    let mut command = test_on(&[]);
    command.arg(module).args(["--filter", "five", "--filter", "data", "--emit"]).arg(&emitted);
    assert_eq!(command.run().ok().text(), "");
    spirv::validate(&emitted, "vulkan1.2");
    assert!(!spirv::disassemble(&emitted).contains("123456"));

    let dispatch = Dispatch::new(spirv::words(&emitted), "test test_data")
        .buffer(Buffer::storage(0, 0, vec![77]))
        .buffer(Buffer::storage(0, 1, vec![0]));
    assert_eq!(drivers::run(Api::Vulkan, &dispatch).buffers, [[77], [77]]);
    let again = test_on(&[Api::Vulkan]).arg(emitted).run();
    again.exits(1).says(&["it returned 5\n", "0 passed; 1 failed; 1 skipped"]);
}

fn devices_are_listed_and_chosen() {
    let both = || test_on(&[Api::Vulkan, Api::OpenCl]);
    let list = both().arg("--list-devices").run().ok().says(&["0  Vulkan: "]).text();
    let (number, label) = list.lines().last().unwrap().split_once("  ").unwrap();
    assert!(label.starts_with("OpenCL: "), "{list}");
    let on = |device| both().args(["a_tests", "lib"].map(zig)).args(["--device", device]).run();
    on(number).ok().says(&[&format!("using {label}"), "1 passed"]);
    on("portable computing").ok().says(&["1 passed"]);
    on("0").exits(1).says(&["0 passed; 0 failed; 1 skipped"]);
    on("abacus").exits(1).says(&["no device matches `abacus`", label]);
}

fn without_a_driver_it_says_what_to_install() {
    test_on(&[]).arg(fixture("checks.slang-module")).run().exits(1).says(&["mesa-vulkan-drivers"]);
    test_on(&[]).arg(zig("a_tests")).run().exits(1).says(&["pocl-cpu"]);
    test_on(&[]).arg("--list-devices").run().exits(1).says(&["mesa-vulkan-drivers", "pocl-cpu"]);
}

fn lists_and_filters() {
    let list = |flags: &[&str]| {
        let files = [fixture("checks.slang-module"), zig("b_tests")];
        test_on(&[]).args(files).arg("--list").args(flags).run().ok().text()
    };
    let failing = "b_tests.test.fails on purpose: test\nchecks.test_fails: test\n";
    assert_eq!(list(&[]), format!("{failing}checks.test_passes: test\n\n3 tests\n"));
    assert_eq!(list(&["--filter", "fails"]), format!("{failing}\n2 tests\n"));
}

fn a_test_that_cannot_be_run_fails() {
    let scratch = Scratch::new();
    let source = "int test_a() { return 0; }\nbool test_x() { return false; }\nvoid test_y() {}";
    let odd = scratch.glsl_library("odd", source);
    let said = test_on(&[Api::Vulkan]).arg(&odd).run().exits(1);
    said.says(&["test_x ... FAILED", "its type is bool()", "1 passed; 2 failed"]);
    test_on(&[Api::Vulkan]).arg(&odd).args(["--filter", "test_a"]).run().ok();
    let mut emit = test_on(&[]);
    emit.arg(&odd)
        .arg("--emit")
        .arg(scratch.path("out.spv"))
        .run()
        .exits(1)
        .says(&["`test_y` cannot be run"]);

    scratch.glsl_library("passes", "int test_a() { return 0; }");
    scratch.glsl_library("fails", "int test_a() { return 1; }");
    scratch.sh("ar rc both.a passes.comp.spv fails.comp.spv").ok();
    let said = scratch.sh("spvld test both.a").exits(1);
    said.says(&["(passes.comp.spv) has its name", "1 passed; 1 failed"]);
    scratch.sh("spvld test both.a --allow-multiple-definition").ok();
}

/// The loader treats any driver as it does MoltenVK if its manifest says so.
fn a_portability_driver_is_seen() {
    let Some(manifest) = tools::lavapipe() else { panic!("this test needs lavapipe's manifest") };
    let mut manifest: serde_json::Value =
        serde_json::from_slice(&fs::read(manifest).unwrap()).unwrap();
    manifest["ICD"]["is_portability_driver"] = true.into();
    let (scratch, mut command) = (Scratch::new(), test_on(&[Api::Vulkan]));
    drivers::use_vulkan_manifest(&mut command, &scratch.write("driver.json", manifest.to_string()));
    command
        .arg(fixture("checks.slang-module"))
        .args(["--filter", "passes"])
        .run()
        .ok()
        .says(&["1 passed"]);
}

fn a_run_without_a_test_fails() {
    let scratch = Scratch::new();
    let library = fs::read_to_string(repository("examples/hello/scale.spvasm")).unwrap();
    let library = scratch.write("lib.spvasm", library.replace("\"scale\"", "\"test_scale\""));
    let words = ["`test_scale` is not run: its type is u32(u32)", "no test was executed"];
    test_on(&[]).arg(&library).run().exits(1).says(&words);
    test_on(&[]).arg(&library).arg("--emit").arg(scratch.path("out.spv")).run().exits(1);
    assert!(!scratch.path("out.spv").exists());
    let filtered = test_on(&[]).arg(zig("a_tests")).args(["--filter", "absent"]).run();
    filtered.exits(1).says(&["1 filtered out", "--filter matches none"]);
    test_on(&[]).run().exits(2);
    test_on(&[]).arg(library).args(["--timeout", "nan"]).run().exits(2);
}
