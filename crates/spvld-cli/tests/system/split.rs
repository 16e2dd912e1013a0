//! What `--split` and libraries mean for the version, and `--split` beside the flags that keep code.

use crate::support::{Scratch, Test, spirv};

pub fn tests() -> Vec<Test> {
    tests![
        each_module_has_the_version_of_its_own_code: SpirvTools,
        unreached_module_of_a_library_raises_no_version: SpirvTools,
        each_module_keeps_what_the_flags_ask_for: SpirvTools,
        a_failure_writes_nothing_and_is_the_same_on_any_threads,
    ]
}

/// The example, which is SPIR-V 1.3, with `new`, a shader of 1.5, and `other`, a library of 1.6.
fn with_three_versions() -> Scratch {
    let scratch = Scratch::hello();
    let new = [
        ("Version: 1.3", "Version: 1.5"),
        ("GLCompute %main \"main\"", "GLCompute %main \"new\" %data"),
    ];
    scratch.edit("new", "main.spvasm", &new);
    let other = [("Version: 1.3", "Version: 1.6"), ("\"scale\"", "\"other\"")];
    scratch.edit("other", "scale.spvasm", &other);
    scratch
}

#[track_caller]
fn assert_version(scratch: &Scratch, module: &str, minor: u8) {
    spirv::validate(&scratch.path(module), &format!("spv1.{minor}"));
    assert_eq!(spirv::words(&scratch.path(module))[1].to_be_bytes(), [0, 1, minor, 0], "{module}");
}

fn each_module_has_the_version_of_its_own_code() {
    let scratch = with_three_versions();
    scratch.edit(
        "caller",
        "main.spvasm",
        &[("%main \"main\"", "%main \"caller\""), ("\"scale\"", "\"other\"")],
    );
    let link = "spvld main.spvasm new caller scale.spvasm other";
    scratch.sh(&format!("{link}; {link} --split parts")).ok();
    assert_version(&scratch, "out.spv", 6);
    for (module, minor) in [("parts/main.spv", 3), ("parts/new.spv", 5), ("parts/caller.spv", 6)] {
        assert_version(&scratch, module, minor);
    }
}

fn unreached_module_of_a_library_raises_no_version() {
    let scratch = with_three_versions();
    let script = "spvld pack scale.spvasm other -o both.spvlib
        spvld main.spvasm both.spvlib --target-env vulkan1.1";
    scratch.sh(script).ok();
    assert_version(&scratch, "out.spv", 3);
}

fn each_module_keeps_what_the_flags_ask_for() {
    let scratch = with_three_versions();
    for (flag, exports, functions) in
        [("", 0, 2), ("--export other", 1, 3), ("--create-library", 2, 3), ("--no-gc", 0, 4)]
    {
        scratch.sh(&format!("spvld main.spvasm new scale.spvasm other --split parts {flag}")).ok();
        for module in ["parts/main.spv", "parts/new.spv"] {
            spirv::validate(&scratch.path(module), "spv1.6");
            let text = spirv::disassemble(&scratch.path(module));
            let counts =
                ["OpEntryPoint", " Export", "OpFunctionEnd"].map(|part| text.matches(part).count());
            assert_eq!(counts, [1, exports, functions], "{module} with {flag:?}");
        }
    }
}

fn a_failure_writes_nothing_and_is_the_same_on_any_threads() {
    let scratch = Scratch::hello();
    for at in 0..80 {
        let (entry, import) = (format!("%main \"e{at}\""), format!("\"scale{at}\""));
        let changes = [("%main \"main\"", &*entry), ("\"scale\"", &*import)];
        scratch.edit(&format!("m{at}.s"), "main.spvasm", &changes[..1 + at % 2]);
    }
    let split = |threads| {
        scratch
            .sh(&format!("spvld *.s scale.spvasm --split new/parts --threads {threads}"))
            .exits(1)
    };
    let alone = split(1).says(&["did you mean `scale`"]).stderr;
    assert_eq!(alone.matches("undefined symbol").count(), 40);
    assert_eq!(split(5).stderr, alone);
    assert!(!scratch.path("new").exists());
}
