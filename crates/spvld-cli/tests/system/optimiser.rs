//! What `-O` removes and what it keeps, where computed values cannot show it.

use crate::support::{Scratch, Test};

pub fn tests() -> Vec<Test> {
    tests![
        levels_mean_on_or_off: SpirvTools,
        time_shows_the_passes,
        verbose_says_why_a_function_is_left,
        what_dies_takes_its_resources_and_capabilities: Glslang SpirvTools,
        a_dead_branch_may_call_what_is_undefined_or_forbidden: Glslang SpirvTools,
        dont_inline_is_honoured_and_equal_functions_fold: SpirvTools Lavapipe,
        growth_is_bounded: Glslang SpirvTools,
        exports_keep_their_signatures: Glslang SpirvTools Lavapipe,
        floats_keep_their_order_and_their_rounding: Glslang SpirvTools,
        shared_memory_is_accessed_as_written: Glslang SpirvTools,
        derivatives_and_subgroup_operations_stay_in_their_branch: Glslang SpirvTools,
        storage_only_types_get_no_constants: Glslang SpirvTools,
        inlined_code_keeps_its_lines_scopes_and_values: Glslang SpirvTools,
    ]
}

/// Links with `-O`, validates, and gives the listing.
#[track_caller]
fn optimised(scratch: &Scratch, arguments: &str) -> String {
    scratch.sh(&format!("spvld -O {arguments} --validate; spirv-dis out.spv")).ok().text()
}

fn shader(name: &str, source: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.glsl(name, &["--target-env", "vulkan1.2"], &format!("#version 460\n{source}"));
    scratch
}

#[track_caller]
fn assert_counts(listing: &str, expected: &[(&str, usize)]) {
    for &(text, count) in expected {
        assert_eq!(listing.matches(text).count(), count, "{text} in\n{listing}");
    }
}

fn levels_mean_on_or_off() {
    let scratch = Scratch::hello();
    let link = |flags: &str| {
        scratch.sh(&format!("spvld main.spvasm scale.spvasm {flags}")).ok();
        scratch.read("out.spv")
    };
    let (plain, on) = (link(""), link("-O"));
    assert!(on.len() < plain.len());
    for flags in ["-O1", "-O2", "-O3", "-Os", "-O0 -O"] {
        assert!(link(flags) == on, "{flags}");
    }
    assert!(link("-O0") == plain && link("-O2 -O0") == plain);
}

fn time_shows_the_passes() {
    let said = Scratch::hello().sh("spvld main.spvasm scale.spvasm -O --time").ok();
    said.says(&["inline", "sroa", "simplify", "dce", "simplify_cfg"]);
}

fn verbose_says_why_a_function_is_left() {
    let scratch = Scratch::hello();
    let said = scratch.sh("spvld main.spvasm scale.spvasm -O -v").ok();
    assert!(!said.stderr.contains("not fully optimised"));
    let library =
        String::from_utf8(scratch.read("scale.spvasm")).unwrap().replace(" None ", " OptNoneEXT ");
    scratch.write(
        "scale.spvasm",
        format!("OpCapability OptNoneEXT\nOpExtension \"SPV_EXT_optnone\"\n{library}"),
    );
    let said = scratch.sh("spvld main.spvasm scale.spvasm -O -v").ok();
    said.says(&["`scale` in scale.spvasm is not fully optimised", "OptNoneEXT"]);
}

fn what_dies_takes_its_resources_and_capabilities() {
    let scratch = shader(
        "main.frag",
        "layout(constant_id = 0) const bool FANCY = false;
        layout(binding = 3) uniform sampler2D noise;
        layout(location = 0) in vec2 place;
        layout(location = 0) out vec4 colour;
        layout(location = 1) out vec4 glow;
        vec4 fancy() { return texture(noise, place) * float(double(place.x) / 3.0lf); }
        void main() { colour = vec4(1); if (FANCY) glow = fancy(); }",
    );
    let link = |flags| optimised(&scratch, &format!("main.frag.spv {flags}"));
    let counts = |binding, double| [("Binding 3", binding), ("Float64", double), ("Location", 3)];
    assert_counts(&link("--spec FANCY=true"), &counts(1, 1));
    assert_counts(&link("--spec FANCY=false"), &counts(0, 0));
    assert_counts(&link("--spec FANCY=false --keep-bindings"), &counts(1, 0));
}

fn a_dead_branch_may_call_what_is_undefined_or_forbidden() {
    let scratch = shader(
        "main.comp",
        "layout(constant_id = 0) const int MODE = 0;
        layout(binding = 0) buffer Data { float x; };
        float slope(float x) { return x; }
        float missing(float x) { return x; }
        void main() { if (MODE == 1) x = slope(x); else if (MODE == 2) x = missing(x); else x++; }",
    );
    scratch.glsl(
        "lib.frag",
        &["--no-link"],
        "#version 460\nfloat slope(float x) { return dFdx(x); }",
    );
    let link = "main.comp.spv lib.frag.spv --import slope --import missing";
    assert_counts(&optimised(&scratch, &format!("{link} --freeze-specs")), &[("OpDPdx", 0)]);
    scratch.sh(&format!("spvld -O {link} --spec MODE=1")).exits(1).says(&["OpDPdx"]);
    scratch.sh(&format!("spvld -O {link} --spec MODE=2")).exits(1).says(&["undefined", "`missing"]);
    scratch.sh(&format!("spvld -O {link}")).exits(1).says(&["undefined", "`missing"]);
}

fn dont_inline_is_honoured_and_equal_functions_fold() {
    let scratch = Scratch::hello();
    let twins =
        "%scale = OpFunction %uint None %unary  %v = OpFunctionParameter %uint  %s = OpLabel
        %once = OpFunctionCall %uint %left %v  %twice = OpFunctionCall %uint %right %once
        OpReturnValue %twice  OpFunctionEnd
        %left = OpFunction %uint DontInline %unary  %a = OpFunctionParameter %uint  %l = OpLabel
        %b = OpIMul %uint %a %three  OpReturnValue %b  OpFunctionEnd
        %right = OpFunction %uint DontInline %unary";
    scratch.edit("lib", "scale.spvasm", &[("%scale = OpFunction %uint None %unary", twins)]);
    let listing = optimised(&scratch, "main.spvasm lib");
    assert_counts(&listing, &[("OpFunctionCall", 2), ("OpFunctionEnd", 2), ("OpIMul", 1)]);
    assert_eq!(scratch.dispatch("out.spv", &[2]), [18]);
}

/// Inlined in full, the last function would be there a million times.
fn growth_is_bounded() {
    let level = |at| format!("uint f{at}(uint x) {{ return f{0}(f{0}(x) + 1) * 3; }}\n", at - 1);
    let levels: String = (1..=20).map(level).collect();
    let scratch = shader(
        "main.comp",
        &format!(
            "layout(binding = 0) buffer Data {{ uint x; }};\nuint f0(uint x) {{ return x ^ 5; }}
            {levels} void main() {{ x = f20(x); }}"
        ),
    );
    assert!(optimised(&scratch, "main.comp.spv").lines().count() < 40_000);
}

fn exports_keep_their_signatures() {
    let scratch = shader(
        "main.comp",
        "layout(binding = 0) buffer Data { uint x; };
        void twice(inout uint x, float unused) {}\nvoid main() { twice(x, 1.0); }",
    );
    let library = "#version 460\nuint two() { return 2; }
        void twice(inout uint x, float unused) { x *= two(); }";
    scratch.glsl("lib.comp", &["--no-link"], library);
    let listing = optimised(&scratch, "lib.comp.spv --create-library");
    assert_counts(&listing, &[("Export", 2), ("OpFunctionParameter", 2), ("OpFunctionCall", 0)]);
    scratch.sh("spvld main.comp.spv out.spv --import twice -o linked.spv").ok();
    assert_eq!(scratch.dispatch("linked.spv", &[21]), [42]);
}

fn floats_keep_their_order_and_their_rounding() {
    let source = "#extension GL_EXT_spirv_intrinsics : require
        MODE
        layout(binding = 0) buffer Data { float x, y, z, w; };
        float same(float value) { return value; }
        void main() { x = x + 0.25 + 0.5; y = y * 0.0 + 0.0; z = same(1.0) / 3.0; w = same(1.0) / 4.0; }";
    let towards_zero = r#"spirv_execution_mode(extensions = ["SPV_KHR_float_controls"],
        capabilities = [4468], 4463, 32);"#;
    for (mode, divisions) in [("", 0), (towards_zero, 1)] {
        let scratch = shader("main.comp", &source.replace("MODE", mode));
        let listing = optimised(&scratch, "main.comp.spv");
        assert_counts(&listing, &[("OpFAdd", 3), ("OpFMul", 1), ("OpFDiv", divisions)]);
    }
}

fn shared_memory_is_accessed_as_written() {
    let scratch = shader(
        "main.comp",
        "layout(local_size_x = 2) in;
        layout(binding = 0) coherent buffer Flags { uint flag; };
        layout(binding = 1) buffer Data { uint counter, plain, sum; };
        void main() {
            flag = 1; flag = 1;
            atomicAdd(counter, 0); atomicAdd(counter, 0);
            uint before = plain + plain + flag + flag;
            barrier();
            sum = before + plain;
        }",
    );
    let listing = optimised(&scratch, "main.comp.spv");
    let expected = [("OpStore", 3), ("OpAtomicIAdd", 2), ("OpControlBarrier", 1), ("OpLoad", 4)];
    assert_counts(&listing, &expected);
}

fn derivatives_and_subgroup_operations_stay_in_their_branch() {
    let scratch = shader(
        "main.frag",
        "#extension GL_KHR_shader_subgroup_arithmetic : require
        layout(binding = 0) uniform sampler2D image;
        layout(location = 0) in vec2 place;
        layout(location = 0) out float shade;
        float all() { return dFdx(place.x) + subgroupAdd(place.y) + texture(image, place).x; }
        void main() { float outer = all(); shade = 0.0; if (place.x > 0.5) shade = outer * all(); }",
    );
    let listing = optimised(&scratch, "main.frag.spv");
    let (before, inside) = listing.split_once("OpBranchConditional").expect(&listing);
    for part in [before, inside] {
        assert_counts(part, &[("OpDPdx", 1), ("OpGroupNonUniformFAdd", 1), ("ImplicitLod", 1)]);
    }
}

fn storage_only_types_get_no_constants() {
    let scratch = shader(
        "main.comp",
        "#extension GL_EXT_shader_16bit_storage : require
        #extension GL_EXT_shader_8bit_storage : require
        layout(binding = 0) buffer Data { uint16_t u; float16_t f; uint8_t b; };
        uint three() { return 3; }
        void main() { u = uint16_t(three()); f = float16_t(float(three())); b = uint8_t(three()); }",
    );
    let listing = optimised(&scratch, "main.comp.spv --target-env vulkan1.2");
    let none = ["Capability Int16", "Capability Int8", "Capability Float16", "OpFunctionCall"];
    assert_counts(&listing, &none.map(|text| (text, 0)));
}

fn inlined_code_keeps_its_lines_scopes_and_values() {
    let source = "#version 460\nlayout(binding = 0) buffer Data { uint x; };
        uint cube(uint side) {
            uint area = side * side;
            return area * side;
        }
        void main() { x = cube(x); }";
    let scratch = Scratch::new();
    scratch.glsl("main.comp", &["-gV"], source);
    let listing = optimised(&scratch, "main.comp.spv");
    assert_counts(&listing, &[("OpFunctionCall", 0), ("DebugInlinedAt %uint_7", 1)]);
    let (before, after) = listing.split_once("OpIMul").unwrap();
    let last = |name: &str| before.lines().rfind(|line| line.contains(name)).expect(&listing);
    assert!(last("DebugLine").contains("%uint_4 %uint_4"), "{listing}");
    assert_eq!(last("DebugScope").split("DebugScope").nth(1).unwrap().matches('%').count(), 2);
    assert!(after.contains("DebugValue"), "{listing}");
}
