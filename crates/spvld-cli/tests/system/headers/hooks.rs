//! The functions that a library or a shader leaves to each material.

use crate::support::{Scratch, Test};

pub fn tests() -> Vec<Test> {
    tests![
        glsl_library_has_hooks: Glslang SpirvTools Lavapipe,
        hlsl_library_has_hooks: Glslang Dxc SpirvTools Lavapipe,
        a_default_stays_open_in_a_library: Glslang SpirvTools Lavapipe,
        a_shader_has_hooks: Glslang Dxc SpirvTools Lavapipe,
        a_definition_must_fit: Glslang,
        overloads_are_refused: Glslang,
    ]
}

const HOOKS: &str = "
    struct Surface { float height; float wetness; };
    SPVLD_HOOK(float, albedo, (float x))
    SPVLD_HOOK(void, weather, (inout Surface surface, out float glow))
    SPVLD_HOOK_WITH_DEFAULT(float, gloss, (float x), return 0.5 * x;)
";
const SHADE: &str = "float shade(float x) {
    Surface surface; surface.height = x; surface.wetness = 0.0;
    float glow;
    weather(surface, glow);
    return albedo(x) + gloss(x) + surface.height + glow;
}";
const MAIN: &str = "void main() { v[0] = shade(v[0]); }";
/// What `shade(2)` gives with the default `gloss`, and with that of `shiny.spv`.
const PLAIN: [f32; 1] = [17.0];
const SHINY: [f32; 1] = [116.0];

fn with_macros() -> Scratch {
    let scratch = Scratch::new();
    scratch
        .sh("spvld inspect --header glsl >hooks.glsl; spvld inspect --header hlsl >hooks.hlsli")
        .ok();
    scratch
}

fn with_glsl_library() -> Scratch {
    let scratch = with_macros();
    scratch.glsl_exports("lib", "", &format!("#include \"hooks.glsl\"{HOOKS}{SHADE}"));
    add_users(&scratch);
    scratch
}

fn add_users(scratch: &Scratch) {
    let [header, _] = scratch.headers("lib.spv");
    assert!(
        header.contains("must define: void weather(inout Surface surface, out float glow)"),
        "{header}"
    );
    assert!(header.contains("with a default: float gloss(in float x)"), "{header}");
    let material = "#include \"lib.glsl\"
        float albedo(float x) { return 3.0 * x; }
        void weather(inout Surface surface, out float glow) { surface.height += 1.0; glow = 7.0; }";
    scratch.glsl_exports("clay", "", material);
    scratch.glsl_exports("shiny", "", "float gloss(float x) { return 100.0; }");
    scratch.glsl_shader("main", "", &format!("#include \"lib.glsl\"\n{MAIN}"));
}

#[track_caller]
fn materials_supply_the_hooks(scratch: &Scratch, inputs: &str) {
    for flags in ["", "-O", "--import 'gl*'", "--import '*'"] {
        assert_eq!(
            scratch.computes(&format!("{inputs} clay.spv {flags}"), &[2.0]),
            PLAIN,
            "{flags}"
        );
        assert_eq!(
            scratch.computes(&format!("{inputs} clay.spv shiny.spv {flags}"), &[2.0]),
            SHINY,
            "{flags}"
        );
    }
    scratch.refuses(
        &format!("{inputs} shiny.spv"),
        &["undefined symbol `albedo`", "undefined symbol `weather`"],
    );
}

fn glsl_library_has_hooks() {
    let scratch = with_glsl_library();
    materials_supply_the_hooks(&scratch, "main.spv lib.spv");
    scratch.refuses("main.spv lib.spv", &["it is a hook", "--no-link"]);
}

fn hlsl_library_has_hooks() {
    let scratch = with_macros();
    scratch.hlsl_exports("lib", "", &format!("#include \"hooks.hlsli\"{HOOKS}export {SHADE}"));
    add_users(&scratch);
    materials_supply_the_hooks(&scratch, "main.spv lib.spv");
}

fn a_default_stays_open_in_a_library() {
    let scratch = with_glsl_library();
    scratch.sh("spvld pack lib.spv --embed-spirv vulkan1.2 -o lib.spvlib; spvld -r -O main.spv lib.spv -o part.spv").ok();
    materials_supply_the_hooks(&scratch, "main.spv lib.spvlib --target-env vulkan1.2");
    materials_supply_the_hooks(&scratch, "part.spv");
}

fn a_shader_has_hooks() {
    let scratch = with_glsl_library();
    scratch.glsl_shader("glsl", "-Os -g0", &format!("#include \"hooks.glsl\"{HOOKS}{SHADE}{MAIN}"));
    scratch.hlsl_shader("hlsl", "", &format!("#include \"hooks.hlsli\"{HOOKS}{SHADE}{MAIN}"));
    materials_supply_the_hooks(&scratch, "glsl.spv");
    materials_supply_the_hooks(&scratch, "hlsl.spv");
}

fn a_definition_must_fit() {
    let scratch = with_glsl_library();
    scratch.glsl_exports("odd", "", "float gloss(vec2 x) { return x.y; }");
    scratch.refuses("main.spv lib.spv clay.spv odd.spv", &["`gloss`", "f32x2"]);
}

fn overloads_are_refused() {
    let scratch = with_macros();
    let source = "#include \"hooks.glsl\"
        SPVLD_HOOK(float, albedo, (float x))
        float albedo(vec2 x) { return albedo(x.y); }";
    scratch.glsl_exports("lib", "", source);
    scratch.refuses("lib.spv -r", &["the hook `albedo` has an overload"]);
}
