//! Real shaders stay valid under `-O`, and compute what they did before.
//!
//! `SPVLD_SHADERS=FOLDER` adds a test for each `.spv` file below that folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::alone::{fixtures, outside_shaders};
use crate::support::compare::{Constants, Verdict, compare};
use crate::support::harness::inconclusive;
use crate::support::{Run, Scratch, Test, Tool, linker, spirv};

const ENV: &str = "vulkan1.3";
const NEEDS: [Tool; 3] = [Tool::Glslang, Tool::SpirvTools, Tool::Lavapipe];
/// A fixture with a line that starts so is only validated. The rest of the line says why.
const NOT_COMPARED: &str = "// Not compared:";

pub fn tests() -> Vec<Test> {
    let mut tests = Vec::new();
    for (name, source) in fixtures("shaders") {
        tests
            .push(Test::new(format!("optimised::{name}"), &NEEDS, move || fixture(&name, &source)));
    }
    for module in outside_shaders() {
        let name = format!("optimised::outside::{}", module.display());
        tests.push(Test::new(name, &NEEDS, move || outside_shader(&module)));
    }
    tests
}

fn fixture(name: &str, source: &Path) {
    let (scratch, source) = (Scratch::new(), fs::read_to_string(source).unwrap());
    let can_run = [".comp", ".vert", ".frag"].iter().any(|stage| name.ends_with(stage));
    for debug in ["-g0", "-gVS"] {
        let module = scratch.glsl(name, &["--target-env", ENV, debug], &source);
        let optimised = optimise(&module, &scratch);
        if can_run && !source.contains(NOT_COMPARED) {
            assert_eq!(
                compare(&[&module], &[&optimised], &Constants::new()),
                Verdict::Same,
                "{debug}"
            );
        }
    }
}

fn outside_shader(module: &Path) {
    if !spirv::is_valid(module, ENV) {
        inconclusive(format!("it is not valid for {ENV}"));
    }
    let scratch = Scratch::new();
    match compare(&[module], &[&optimise(module, &scratch)], &Constants::new()) {
        Verdict::NoEvidence(why) => inconclusive(why),
        verdict => assert_eq!(verdict, Verdict::Same),
    }
}

fn optimise(module: &Path, scratch: &Scratch) -> PathBuf {
    let output = scratch.path("optimised.spv");
    linker().arg("-O").arg(module).arg("-o").arg(&output).run().ok();
    spirv::validate(&output, ENV);
    output
}
