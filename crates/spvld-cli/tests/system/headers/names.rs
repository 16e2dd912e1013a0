//! Names from a library stay names, and never become code.

use crate::support::{Scratch, Test};

pub fn tests() -> Vec<Test> {
    tests![
        any_text_is_only_a_name: Glslang Dxc SpirvTools Lavapipe,
        the_other_language_s_words_get_an_underscore: Glslang Dxc SpirvTools Lavapipe,
    ]
}

/// A library in which `name` is that of everything. Its function adds two numbers to a third.
fn library_named(name: &str) -> String {
    let name = name.replace('\\', "\\\\").replace('"', "\\\"");
    format!(
        r#"OpCapability Shader  OpCapability Linkage  OpMemoryModel Logical GLSL450
        OpName %f "{name}"  OpName %x "{name}"  OpName %y "{name}"  OpName %constant "{name}"
        OpName %pair "{name}"  OpMemberName %pair 0 "{name}"  OpMemberName %pair 1 "{name}"
        OpName %block "{name}"  OpMemberName %block 0 "{name}"  OpName %buffer "{name}"
        OpDecorate %f LinkageAttributes "{name}" Export
        OpDecorate %g LinkageAttributes "{name} too" Export
        OpDecorate %variable LinkageAttributes "{name} left out" Export
        OpDecorate %constant SpecId 1  OpDecorate %block Block  OpMemberDecorate %block 0 Offset 0
        OpDecorate %buffer DescriptorSet 1  OpDecorate %buffer Binding 0
        %float = OpTypeFloat 32  %pair = OpTypeStruct %float %float  %block = OpTypeStruct %float
        %constant = OpSpecConstant %float 100
        %uniform = OpTypePointer Uniform %block  %buffer = OpVariable %uniform Uniform
        %private = OpTypePointer Private %float  %variable = OpVariable %private Private
        %binary = OpTypeFunction %float %float %float  %copy = OpTypeFunction %pair %pair
        %f = OpFunction %float None %binary  %x = OpFunctionParameter %float  %y = OpFunctionParameter %float
        %start = OpLabel  %sum = OpFAdd %float %x %y  %all = OpFAdd %float %sum %constant
        OpReturnValue %all  OpFunctionEnd
        %g = OpFunction %pair None %copy  %own = OpFunctionParameter %pair
        %begin = OpLabel  OpReturnValue %own  OpFunctionEnd"#
    )
}

fn any_text_is_only_a_name() {
    let long = "n".repeat(600);
    for name in [
        "f() { return 1.0; }\n#error injected\nfloat g",
        "a\"); v[0] = 7.0; (\"%s %d $41",
        "*/ x /* // ??/\r#error injected\\",
        "#define float int",
        "9 größe \u{202e}\u{1b}[2J",
        "main",
        "float",
        "gl_Position",
        "__LINE__",
        "SPVLD_MARK",
        "spvld_result",
        "VULKAN",
        "printf",
        "debugPrintfEXT",
        &long,
    ] {
        let scratch = Scratch::new();
        scratch.assemble("lib.spv", "spv1.3", &library_named(name));
        let [glsl, hlsl] = scratch.headers("lib.spv").map(|header| {
            assert!(
                header.bytes().all(|byte| byte == b'\n' || (b' '..=b'~').contains(&byte)),
                "{header}"
            );
            let first = header.lines().find_map(|line| line.strip_prefix("SPVLD_NOINLINE float "));
            let function = first.expect(&header).split_once('(').unwrap().0;
            format!("void main() {{ v[0] = {function}(v[0], 2.0); }}")
        });
        scratch.glsl_shader(
            "glsl",
            "",
            &format!("#define SPVLD_RESOURCES\n#include \"lib.glsl\"\n{glsl}"),
        );
        scratch.hlsl_shader(
            "hlsl",
            "",
            &format!("#define SPVLD_RESOURCES\n#include \"lib.hlsli\"\n{hlsl}"),
        );
        for link in ["glsl.spv lib.spv", "hlsl.spv lib.spv"] {
            assert_eq!(scratch.computes(link, &[1.0]), [103.0], "{name:?}");
        }
    }
}

fn the_other_language_s_words_get_an_underscore() {
    let scratch = Scratch::new();
    scratch.glsl_exports("lib", "", "float lerp(float linear) { return linear + 1.0; }");
    scratch.hlsl_exports("other", "", "export float mix(float vec3) { return vec3 * 10; }");
    scratch.headers("lib.spv other.spv");
    scratch.glsl_shader(
        "glsl",
        "",
        "#include \"lib.glsl\"\nvoid main() { v[0] = mix_(lerp(v[0])); }",
    );
    scratch.hlsl_shader(
        "hlsl",
        "",
        "#include \"lib.hlsli\"\nvoid main() { v[0] = mix(lerp_(v[0])); }",
    );
    for main in ["glsl.spv", "hlsl.spv"] {
        assert_eq!(scratch.computes(&format!("{main} lib.spv other.spv"), &[1.0]), [20.0]);
    }
}
