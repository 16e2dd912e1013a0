//! `spvld validate`, and spvld under the name `spirv-val`.

use super::SCALAR_LAYOUT;
use crate::support::{Scratch, Test};

pub fn tests() -> Vec<Test> {
    tests![
        a_message_names_the_instruction_its_place_and_its_rule,
        json_has_the_rule_and_the_vuid,
        an_unused_resource_needs_a_binding_only_in_the_strict_check: SpirvTools,
        what_spirv_val_overlooks_fails_only_a_link: SpirvTools,
        an_import_inside_a_function_is_refused,
        takes_what_a_link_takes: SpirvTools Ar,
        reports_each_of_many_files_in_order: SpirvTools,
        takes_the_command_lines_of_rust_gpu: SpirvTools Glslang,
    ]
}

fn with_a_fault() -> Scratch {
    let scratch = Scratch::hello();
    let changes = [
        ("OpDecorate", "%file = OpString \"scale.glsl\"  OpName %scale \"scale\"  OpDecorate"),
        ("%y = OpIMul", "OpLine %file 7 1  %y = OpFMul"),
    ];
    scratch.edit("wrong.spvasm", "scale.spvasm", &changes);
    scratch
}

fn a_message_names_the_instruction_its_place_and_its_rule() {
    let scratch = with_a_fault();
    assert_eq!(scratch.sh("spvld validate main.spvasm scale.spvasm").ok().stderr, "");
    scratch.sh("spvld validate wrong.spvasm").exits(1).says(&[
        "wrong.spvasm: the result type must be an IEEE floating-point",
        "but is %uint",
        "= OpFMul %uint",
        "in the function %scale, at scale.glsl:7",
        "rule: result-type",
    ]);
}

fn json_has_the_rule_and_the_vuid() {
    let scratch = Scratch::hello();
    scratch
        .sh("spvld main.spvasm scale.spvasm; spvld inspect --disassemble out.spv >out.spvasm")
        .ok();
    scratch.edit("unbound", "out.spvasm", &[("OpDecorate %data Binding 0", "")]);
    scratch.sh("spvld validate unbound").ok();
    let refused =
        scratch.sh("spvld validate --target-env vulkan1.2 --message-format json unbound").exits(1);
    let message: serde_json::Value = serde_json::from_str(&refused.stderr).unwrap();
    assert_eq!(message["code"], "invalid");
    assert_eq!(message["rule"], "binding-missing");
    assert_eq!(message["vuid"], "VUID-StandaloneSpirv-UniformConstant-06677");
    assert_eq!(message["files"][0], "unbound");
}

const SHADER: &str = "OpCapability Shader OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main \"main\" OpExecutionMode %main LocalSize 1 1 1";
const KERNEL: &str = "OpCapability Kernel OpCapability Addresses OpCapability Int64
    OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %main \"main\"";

/// `rest` has the annotations, the globals, the code of `main` and the other functions, between semicolons.
fn module(head: &str, rest: &str) -> String {
    let [notes, globals, code, others] = Vec::from_iter(rest.split(';'))[..] else {
        panic!("{rest}")
    };
    format!(
        "{head} {notes} %void = OpTypeVoid %action = OpTypeFunction %void %uint = OpTypeInt 32 0
         %zero = OpConstant %uint 0 {globals}
         %main = OpFunction %void None %action %entry = OpLabel {code} OpReturn OpFunctionEnd {others}"
    )
}

fn an_unused_resource_needs_a_binding_only_in_the_strict_check() {
    let (scratch, env) = (Scratch::new(), "--target-env vulkan1.0");
    let unused = "; %sampler = OpTypeSampler %pointer = OpTypePointer UniformConstant %sampler
        %unused = OpVariable %pointer UniformConstant;;";
    scratch.assemble("unused.spv", "vulkan1.0", &module(SHADER, unused));
    scratch.sh(&format!("spirv-val {env} unused.spv")).exits(1);
    scratch.sh(&format!("spvld validate {env} unused.spv")).exits(1).says(&["06677"]);
    scratch.sh(&format!("spvld {env} --no-gc unused.spv")).ok();
}

fn what_spirv_val_overlooks_fails_only_a_link() {
    let argument = "; %unary = OpTypeFunction %uint %uint; %done = OpFunctionCall %void %caller;
        %own = OpFunction %uint None %unary %x = OpFunctionParameter %uint %start = OpLabel
        OpReturnValue %x OpFunctionEnd %caller = OpFunction %void None %action %body = OpLabel
        %got = OpFunctionCall %uint %own %own OpReturn OpFunctionEnd";
    let elements =
        "; %long = OpTypeInt 64 0 %three = OpConstant %long 3 %array = OpTypeArray %uint %three
        %two = OpConstantComposite %array %zero %zero; %copy = OpCopyObject %array %two;";
    let block = "OpDecorate %inner Block OpMemberDecorate %inner 0 Offset 0 OpMemberDecorate %outer 0 Offset 0
        OpDecorate %buffer DescriptorSet 0 OpDecorate %buffer Binding 0;
        %inner = OpTypeStruct %uint %outer = OpTypeStruct %inner %pointer = OpTypePointer Uniform %outer
        %buffer = OpVariable %pointer Uniform; %all = OpLoad %outer %buffer;";
    for (head, env, rest, rule) in [
        (KERNEL, "opencl1.2", argument, "operand-type"),
        (KERNEL, "opencl1.2", elements, "constituents"),
        (SHADER, "vulkan1.0", block, "block-missing"),
    ] {
        let scratch = Scratch::new();
        scratch.assemble("faulty.spv", env, &module(head, rest));
        let flags = format!("--target-env {env} faulty.spv");
        scratch.sh(&format!("spirv-val {flags} && spvld validate {flags}")).ok();
        scratch.sh(&format!("spvld {flags}")).exits(1).says(&["faulty.spv is invalid", rule]);
    }
}

fn an_import_inside_a_function_is_refused() {
    let scratch = Scratch::new();
    let code = r#";; %set = OpExtInstImport "GLSL.std.450" %least = OpExtInst %uint %set UMin %zero %zero;"#;
    scratch.write("stray", module(SHADER, code));
    scratch.sh("spvld validate stray").exits(1).says(&["must be outside functions"]);
}

fn takes_what_a_link_takes() {
    let scratch = with_a_fault();
    scratch
        .sh("for name in scale wrong; do
            spirv-as $name.spvasm -o $name.spv; ar rc $name.a $name.spv
            spvld pack $name.spv -o $name.spvlib; spvld bundle $name.spv -o $name.bundle
        done")
        .ok();
    for extension in ["spv", "a", "spvlib", "bundle"] {
        scratch.sh(&format!("spvld validate scale.{extension}")).ok();
        scratch
            .sh(&format!("spvld validate wrong.{extension}"))
            .exits(1)
            .says(&["wrong.spv", "OpFMul"]);
    }
    scratch.sh("spvld validate <scale.spv; spvld validate - <scale.spv").ok();
    scratch.sh("spvld validate <wrong.spv").exits(1).says(&["OpFMul"]);
    scratch.sh("head -c 100 scale.spv >cut; spvld validate cut").exits(1).says(&["cut: "]);
    scratch.sh("spvld validate absent").exits(1).says(&["cannot read absent"]);
}

fn reports_each_of_many_files_in_order() {
    let scratch = with_a_fault();
    scratch
        .sh("mkdir -p all/inner; spirv-as wrong.spvasm -o all/inner/b.spv; cp all/inner/b.spv all/a.spv
            spirv-as scale.spvasm -o all/good.spv; cp wrong.spvasm all")
        .ok();
    let refused = scratch.sh("spvld validate all scale.spvasm wrong.spvasm").exits(1);
    let named = refused
        .stderr
        .lines()
        .filter_map(|line| line.strip_prefix("spvld: error: ")?.split(':').next());
    assert_eq!(named.collect::<Vec<_>>(), ["all/a.spv", "all/inner/b.spv", "wrong.spvasm"]);
}

/// Its `spirv-tools` crate gives the environment, then switches, then limits with `=`, and then a
/// file without an extension. It takes the exit status, and the first line of standard error.
fn takes_the_command_lines_of_rust_gpu() {
    let scratch = Scratch::new();
    scratch.glsl("a.comp", &["--target-env", "vulkan1.1"], SCALAR_LAYOUT);
    scratch.sh("mv a.comp.spv input; mkdir link copy; cp $(command -v spvld) copy/spirv-val; ln -s $(command -v spvld) link/spirv-val").ok();
    let relaxed = "--relax-logical-pointer --relax-block-layout --uniform-buffer-standard-layout --relax-struct-store --before-hlsl-legalization";
    let limits = [
        "struct-members",
        "struct-depth",
        "local-variables",
        "global-variables",
        "switch-branches",
        "function-args",
        "control-flow-nesting-depth",
        "access-chain-indexes",
        "id-bound",
    ];
    let limits = limits.map(|name| format!("--max-{name}=200")).join(" ");
    for (flags, status) in [
        ("spv1.3", 0),
        ("spv1.0", 1),
        ("vulkan1.2", 1),
        (&*format!("vulkan1.1spv1.4 {relaxed}"), 1),
        ("vulkan1.2 --scalar-block-layout", 0),
        ("vulkan1.2 --skip-block-layout", 0),
        (&*format!("spv1.3 {limits}"), 0),
        ("spv1.3 --max-id-bound=5", 1),
        ("spv1.3 --max-access-chain-indexes=1", 1),
    ] {
        // Khronos's own does not take every limit in this form.
        if !flags.contains('=') {
            scratch.sh(&format!("spirv-val --target-env {flags} input")).exits(status);
        }
        for folder in ["link", "copy"] {
            let run =
                scratch.sh(&format!("{folder}/spirv-val --target-env {flags} input")).exits(status);
            assert_eq!(run.stderr.starts_with("spvld: error: input: "), status == 1);
            assert!(run.stdout.is_empty());
        }
    }
    scratch.sh("link/spirv-val --version").ok().says(&["spvld"]);
}
