//! `--import` with `*`, and beside marks.

use crate::support::{Scratch, Test};

pub fn tests() -> Vec<Test> {
    tests![
        a_pattern_takes_the_placeholders_that_it_matches: Glslang SpirvTools Lavapipe,
        an_import_of_a_marked_name_changes_nothing: Glslang SpirvTools Lavapipe,
    ]
}

const LIBRARY: &str =
    "float get_scale(float x) { return 3.0 * x; } float get_bias() { return 10.0; }";

fn a_pattern_takes_the_placeholders_that_it_matches() {
    let scratch = Scratch::new();
    scratch.glsl_exports("lib", "", LIBRARY);
    let main = "float get_scale(float x) { return 0.0; }
        float get_bias() { return 0.0; }
        float get_own(float x) { return x * x; }
        void main() { v[0] = get_own(get_scale(v[0])) + get_bias(); }";
    scratch.glsl_shader("main", "", main);
    scratch.sh("spvld pack main.spv -o main.spvlib").ok();
    for imports in ["'get_*'", "'*'", "'*_scale' --import 'g*b*s' --import 'nothing*'"] {
        for main in ["main.spv", "main.spvlib"] {
            assert_eq!(
                scratch.computes(&format!("{main} lib.spv --import {imports}"), &[2.0]),
                [46.0]
            );
        }
    }
    scratch.refuses(
        "main.spv lib.spv --import '*_scale' --fatal-warnings",
        &["`get_bias`", "forgotten-import"],
    );
    scratch.refuses(
        "main.spv lib.spv --import 'get_*' --import nothing --fatal-warnings",
        &["unmatched-import"],
    );
    scratch.refuses("main.spv --import 'get_*'", &["undefined symbol `get_scale`"]);
}

fn an_import_of_a_marked_name_changes_nothing() {
    let scratch = Scratch::new();
    scratch.glsl_exports("lib", "", LIBRARY);
    scratch.headers("lib.spv");
    scratch.glsl_shader(
        "main",
        "",
        "#include \"lib.glsl\"\nvoid main() { v[0] = get_scale(v[0]) + get_bias(); }",
    );
    for imports in ["'get_*'", "get_scale --import get_bias"] {
        assert_eq!(
            scratch.computes(&format!("main.spv lib.spv --import {imports}"), &[2.0]),
            [16.0]
        );
    }
}
