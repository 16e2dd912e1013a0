//! `pack --embed-spirv`

use crate::support::{Scratch, Test};

pub fn tests() -> Vec<Test> {
    tests![
        is_used_for_its_environment_only: SpirvTools Lavapipe,
        a_private_variable_keeps_its_value: SpirvTools Glslang Lavapipe,
        inline_functions_and_imports_stay: SpirvTools Lavapipe,
        a_weak_function_can_still_be_replaced: SpirvTools Lavapipe,
        a_failing_optimiser_is_named,
    ]
}

const PACK: &str = "spvld pack --embed-spirv vulkan1.3";
const LINK: &str = "spvld --target-env vulkan1.3 -v";
const PRECOMPILED: [&str; 1] = ["out.spvlib: using the code precompiled for vulkan1.3"];

fn is_used_for_its_environment_only() {
    let scratch = Scratch::hello();
    let dead_code = "%dead = OpISub %uint %x %x\n%y = OpIMul";
    scratch.edit("lib", "scale.spvasm", &[("%y = OpIMul", dead_code)]);
    scratch.sh(&format!("{PACK} lib; {PACK} lib -o again; cmp again out.spvlib")).ok();
    let link = |flags: &str| {
        let without_optimiser = "PATH= \"$(command -v spvld)\" -v";
        scratch.sh(&format!("{without_optimiser} main.spvasm out.spvlib {flags}")).ok()
    };
    link("--target-env vulkan1.3").says(&PRECOMPILED);
    assert!(!scratch.sh("spirv-dis out.spv").ok().text().contains("OpISub"));
    assert_eq!(scratch.dispatch("out.spv", &[7]), [21]);
    for flags in ["", "--target-env vulkan1.2", "--target-env vulkan1.3 --no-precompiled"] {
        link(flags).says(&["out.spvlib: using the portable code"]);
        scratch.sh("spvld main.spvasm lib -o plain; cmp plain out.spv").ok();
    }
}

fn a_private_variable_keeps_its_value() {
    let scratch = Scratch::new();
    let library = "#version 460\nuint seen; uint swap(uint x) {
        if (x == 0) return seen;\n seen = x; return 0; }";
    scratch.glsl("lib.comp", &["--no-link"], library);
    let shader = "#version 460\nlayout(binding = 0) buffer B { uint x; };
        uint swap(uint x) { return 0; }\nvoid main() { swap(x + 1); x = swap(0); }";
    scratch.glsl("main.comp", &[], shader);
    let script = format!("{PACK} lib.comp.spv; {LINK} main.comp.spv out.spvlib --import swap");
    scratch.sh(&script).ok().says(&PRECOMPILED);
    assert_eq!(scratch.dispatch("out.spv", &[41]), [42]);
}

/// Writes `lib`, whose `scale(x)` is `inner(x)`, and `inner`, which defines that as `5 * x`.
fn forwarding_library(declarations: &str, inner_linkage: &str, scale_linkage: &str) -> Scratch {
    let scratch = Scratch::hello();
    let body = if inner_linkage == "Import" { "" } else { "%l = OpLabel\nOpReturnValue %p" };
    let inner = format!(
        "%inner = OpFunction %uint None %unary\n%p = OpFunctionParameter %uint
        {body}\nOpFunctionEnd\n%scale = OpFunction"
    );
    let linkage =
        format!("{scale_linkage}\nOpDecorate %inner LinkageAttributes \"inner\" {inner_linkage}");
    let changes = [
        ("OpMemoryModel", &*format!("{declarations}\nOpMemoryModel")),
        ("Export", &linkage),
        ("%scale = OpFunction", &inner),
        ("OpIMul %uint %x %three", "OpFunctionCall %uint %inner %x"),
    ];
    scratch.edit("lib", "scale.spvasm", &changes);
    scratch.edit("inner", "scale.spvasm", &[("\"scale\"", "\"inner\""), ("%uint 3", "%uint 5")]);
    scratch
}

fn inline_functions_and_imports_stay() {
    let extension = "OpExtension \"SPV_KHR_linkonce_odr\"";
    let scratch = forwarding_library(extension, "Import", "LinkOnceODR");
    for second_copy in ["", "lib"] {
        let script = format!("{PACK} lib; {LINK} main.spvasm out.spvlib inner {second_copy}");
        scratch.sh(&script).ok().says(&PRECOMPILED);
        assert_eq!(scratch.dispatch("out.spv", &[2]), [10]);
    }
}

fn a_weak_function_can_still_be_replaced() {
    let declarations = "OpCapability WeakLinkageAMD\nOpExtension \"SPV_AMD_weak_linkage\"";
    let scratch = forwarding_library(declarations, "WeakAMD", "Export");
    for (replacement, code, expected) in [("", "precompiled", 2), ("inner", "portable", 10)] {
        let script = format!("{PACK} lib; {LINK} main.spvasm out.spvlib {replacement}");
        scratch.sh(&script).ok().says(&[code]);
        assert_eq!(scratch.dispatch("out.spv", &[2]), [expected]);
    }
}

fn a_failing_optimiser_is_named() {
    let scratch = Scratch::hello();
    let pack = format!("{PACK} scale.spvasm --spirv-opt ./optimiser");
    scratch.sh(&pack).exits(1).says(&["cannot run ./optimiser", "--spirv-opt"]);
    for (script, words) in [
        ("echo 'out of luck' >&2; exit 3", "out of luck"),
        ("spvld -r main.spvasm -o -", "did not keep the export `scale`"),
    ] {
        scratch.write("optimiser", format!("#!/bin/sh\n{script}\n"));
        scratch
            .sh(&format!("cp optimiser copy; chmod +x copy; mv copy optimiser; {pack}"))
            .exits(1)
            .says(&[words]);
    }
    assert!(!scratch.path("out.spvlib").exists());
}
