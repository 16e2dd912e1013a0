//! The names of the checks that warn or refuse, and `--no-warn`.

use std::fs;

use spvld::Warning;

use crate::support::{Scratch, Test, Tool, repository};

const KERNEL: &str = "OpCapability Addresses  OpCapability Kernel  OpCapability Int64
    OpCapability Linkage  OpMemoryModel Physical64 OpenCL\n";

const CHANGES_AND_READS: &str = r#"OpCapability Shader  OpCapability Linkage
    OpMemoryModel Logical GLSL450  OpDecorate %f LinkageAttributes "f" Export
    %float = OpTypeFloat 32  %pointer = OpTypePointer Function %float  %type = OpTypeFunction %float %pointer
    %f = OpFunction %float None %type  %x = OpFunctionParameter %pointer  %start = OpLabel
    %old = OpLoad %float %x  %less = OpFNegate %float %old  OpStore %x %less
    %new = OpLoad %float %x  OpReturnValue %new  OpFunctionEnd"#;

pub fn tests() -> Vec<Test> {
    let test = |warning: Warning| {
        let needs: &[Tool] = match warning {
            Warning::LongerOutput => &[Tool::Glslang],
            Warning::SubgroupSize => &[Tool::SpirvTools],
            _ => &[],
        };
        Test::new(format!("warnings::{warning}"), needs, move || {
            is_named_and_turns_off_alone(warning)
        })
    };
    let mut tests: Vec<Test> = Warning::all().map(test).collect();
    tests.extend(tests![unknown_name_is_refused, manual_lists_every_name]);
    tests
}

/// Puts inputs that give the warning into `scratch`, and returns the arguments of their link.
fn provoke(warning: Warning, scratch: &Scratch) -> &'static str {
    let case = |name: &str, arguments| {
        scratch.copy(&format!("tests/cases/{name}"));
        arguments
    };
    match warning {
        Warning::NoEntryPoint => case("rules/import-chain", "last.spv"),
        Warning::UnmatchedImport => case("rules/import-chain", "main.spv --import F"),
        Warning::EmptyDefinition => {
            scratch.copy("tests/cases/rules/import-chain");
            case("rules/err-import-chain-undefined", "main.spv middle.spv --import f --import g")
        }
        Warning::UnmatchedOverload => {
            case("faults/overloads-same-shape-missing", "main.spv lib.spv --import millimetres")
        }
        Warning::ForgottenImport => case("faults/placeholder-forgotten", "main.spv lib.spv"),
        Warning::LostWrite => {
            case("faults/written-parameter-by-value", "main.spv lib.spv --import triple")
        }
        Warning::StaleBlock => {
            case("faults/stale-block-members", "main.spv lib.spv --import getExposure")
        }
        Warning::NeverWritten => {
            case("faults/global-read-and-never-written", "main.spv lib.spv --import amplify")
        }
        Warning::BindingClash => {
            case("rules/binding-two-image-formats", "main.spv lib.spv --import f")
        }
        Warning::SpecIdClash => case("rules/spec-id-defaults", "main.spv lib.spv --import f"),
        Warning::SpecIdNames => case("rules/spec-id-signs", "main.spv lib.spv --import f"),
        Warning::UnknownSpec => case("rules/import-chain", "main.spv --spec SHADOWS=1"),
        Warning::CrossedVaryings => {
            case("defaults/pipeline-semantics-crossed", "move.spvasm paint.spvasm --pipeline")
        }
        Warning::LongerOutput => {
            scratch.glsl(
                "a.vert",
                &[],
                "#version 460\nlayout(location = 0) out vec4 v; void main() { v = vec4(1); }",
            );
            scratch.glsl("b.frag", &[], "#version 460\nlayout(location = 0) in vec2 v; layout(location = 0) out vec2 o; void main() { o = v; }");
            "a.vert.spv b.frag.spv --pipeline --target-env vulkan1.1"
        }
        Warning::SubgroupSize => {
            scratch.copy("tests/cases/defaults/raised-to-1-6-with-subgroups");
            scratch.assemble("main.spv", "spv1.5", &scratch.text("main.spvasm"));
            scratch.assemble("lib.spv", "spv1.6", &scratch.text("lib.spvasm"));
            "main.spv lib.spv --import twice"
        }
        Warning::WorkgroupSize => {
            case("defaults/library-workgroup-size-differs", "main.spvasm lib.spvasm")
        }
        Warning::KernelRecursion => case("rules/recursion-in-kernel", "main.spvasm lib.spvasm"),
        Warning::BuiltInClash => {
            scratch.write("a", kernel_with_built_in("a", "OpTypeFloat 32"));
            scratch.write("b", kernel_with_built_in("b", "OpTypeInt 64 0"));
            "a b"
        }
        Warning::UniversalLimit => {
            let variable = |at| format!("%v{at} = OpVariable %global CrossWorkgroup\n");
            let types = "%uint = OpTypeInt 32 0  %global = OpTypePointer CrossWorkgroup %uint\n";
            let variables: String = (0..=u16::MAX).map(variable).collect();
            scratch.write("many", [KERNEL, types, &variables].concat());
            "many --create-library --no-gc"
        }
        Warning::GuessedDirection => {
            scratch.write("lib", CHANGES_AND_READS);
            "inspect lib --header glsl"
        }
        Warning::PackedDuplicate => {
            case("spec/duplicate-export", "pack a.spvasm b.spvasm -o out.spv")
        }
        _ => panic!("give `{warning}` a link here"),
    }
}

fn kernel_with_built_in(name: &str, ty: &str) -> String {
    format!(
        r#"{KERNEL} OpEntryPoint Kernel %f "{name}" %dimensions
        OpDecorate %dimensions BuiltIn WorkDim
        %void = OpTypeVoid  %action = OpTypeFunction %void  %number = {ty}
        %input = OpTypePointer Input %number  %dimensions = OpVariable %input Input
        %f = OpFunction %void None %action  %start = OpLabel
        %value = OpLoad %number %dimensions  OpReturn  OpFunctionEnd"#
    )
}

fn is_named_and_turns_off_alone(warning: Warning) {
    let scratch = Scratch::new();
    let link = format!("spvld {}", provoke(warning, &scratch));
    let first = scratch.sh(&format!("{link} -o warned.spv")).says(&[format!(" [{warning}]\n")]);
    let is_refused = first.stderr.contains("error:");
    first.exits(is_refused.into());
    assert_eq!(scratch.path("warned.spv").exists(), !is_refused);

    let others = Warning::all().filter(|&other| other != warning);
    let others: String = others.map(|other| format!(" --no-warn {other}")).collect();
    let said = scratch.sh(&format!("{link}{others} --fatal-warnings --message-format json"));
    assert_eq!(said.exits(1).messages()[0]["warning"], warning.name());

    let said = scratch.sh(&format!("{link} --no-warn {warning} --fatal-warnings -o out.spv")).ok();
    assert_eq!(said.stderr, "");
    assert!(is_refused || scratch.read("out.spv") == scratch.read("warned.spv"));
}

fn unknown_name_is_refused() {
    let said = Scratch::hello().sh("spvld main.spvasm scale.spvasm --no-warn stale-blok");
    said.exits(2).says(&["stale-blok", "stale-block"]);
}

fn manual_lists_every_name() {
    let manual = fs::read_to_string(repository("docs/command-line.md")).unwrap();
    for warning in Warning::all() {
        assert!(manual.contains(&format!("\n| `{warning}` |")), "it lacks {warning}");
    }
}
