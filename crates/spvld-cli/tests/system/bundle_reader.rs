//! `libspvld_bundle` and `spvld_bundle_shaders`, used as their users would.

use std::fs;

use crate::support::{Scratch, Test, builds, repository};

pub fn tests() -> Vec<Test> {
    tests![
        c_program_is_right_small_and_leaks_nothing: Cc PkgConfig Valgrind,
        example_runs_a_specialised_module: CMake Make Glslang Lavapipe VulkanHeaders,
        cmake_bundles_folders_targets_and_jobs: CMake Make,
    ]
}

const STRICT_C: &str = "-std=c99 -pedantic -Wall -Wextra -Werror";

/// With the libraries in `prefix`, and the modules `in/a.spv` and `in/deep/b`.
fn installed() -> Scratch {
    let scratch = Scratch::hello();
    builds::c_library(&scratch, None);
    let script = "mkdir -p in/deep; spvld *.spvasm -o in/a.spv; spvld *.spvasm -O -o in/deep/b";
    scratch.sh(script).ok();
    scratch
}

fn code_in_the_manual(language: &str) -> String {
    let manual = fs::read_to_string(repository("docs/bundles.md")).unwrap().replace('\r', "");
    let (_, rest) = manual.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0.to_owned()
}

fn c_program_is_right_small_and_leaks_nothing() {
    let scratch = installed();
    scratch.write("empty.c", "int main(void) { return 0; }\n");
    let main = "int main(void) { size_t size; return load(NULL, \"a.spv\", &size) != NULL; }\n";
    scratch.write("manual.c", code_in_the_manual("c") + main);
    let script = format!(
        "spvld bundle in --c-array shaders -o shaders.h
        flags=$(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags --libs spvld-bundle)
        cc {STRICT_C} -s -I. '{}' $flags -o reader
        cc {STRICT_C} -s empty.c -o empty
        cc {STRICT_C} manual.c $flags -o manual
        ./manual
        valgrind -q --error-exitcode=1 --leak-check=full ./reader >printed
        cat in/a.spv in/deep/b | cmp printed",
        repository("tests/fixtures/c/bundle.c").display()
    );
    scratch.sh(&script).ok();
    let added = scratch.read("reader").len() - scratch.read("empty").len();
    assert!(added <= 300_000, "the reader adds {added} bytes");
}

fn configure(scratch: &Scratch, generator: &str) {
    let flags = format!("-G '{generator}' -Werror=dev \"-DCMAKE_PREFIX_PATH=$PWD/prefix\"");
    scratch.sh(&format!("CFLAGS='{STRICT_C}' cmake {flags} -S 'my project' -B build")).ok();
}

/// The outputs that were bundled.
fn build(scratch: &Scratch, target: &str) -> Vec<String> {
    let log = scratch.sh(&format!("cmake --build build --target {target}")).ok().text();
    let bundled = log.lines().filter_map(|line| line.split_once("Bundling SPIR-V "));
    let mut outputs: Vec<_> = bundled.map(|(_, output)| output.to_owned()).collect();
    outputs.sort();
    outputs
}

fn example_runs_a_specialised_module() {
    for generator in ["Ninja", "Unix Makefiles"] {
        let scratch = installed();
        let example = repository("examples/bundle");
        scratch.sh(&format!("cp -R '{}' 'my project'", example.display())).ok();
        let project = scratch.text("my project/CMakeLists.txt").replace('\r', "");
        assert!(project.contains(&code_in_the_manual("cmake")));
        configure(&scratch, generator);
        let series = |arguments| scratch.sh(&format!("build/series {arguments}"));

        assert_eq!(build(&scratch, "series"), ["include/shaders.h"]);
        assert_eq!(series("powers.spv BASE=3").ok().text(), "1 3 9 27 81 243\n");
        assert_eq!(series("multiples.spv").ok().text(), "0 2 4 6 8 10\n");
        series("squares.spv").exits(1).says(&["no such module"]);
        series("").exits(2).says(&["multiples.spv\n  powers.spv"]);

        assert_eq!(build(&scratch, "series"), [""; 0]);
        let source = "my project/series.comp";
        scratch.edit(source, source, &[("BASE * n", "BASE * n + 1")]);
        build(&scratch, "series");
        assert_eq!(series("multiples.spv BASE=5").ok().text(), "1 6 11 16 21 26\n");
    }
}

fn cmake_bundles_folders_targets_and_jobs() {
    for generator in ["Ninja", "Unix Makefiles"] {
        let scratch = installed();
        scratch.write("my project/jobs", "linked.spv -O -o fast/one.spv\n");
        scratch.write(
            "my project/CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.21)
            project(bundles C)
            find_package(spvld REQUIRED)
            spvld_link_shaders(linked OUTPUT linked.spv INPUTS ../main.spvasm ../scale.spvasm)
            spvld_bundle_shaders(files OUTPUT files.spvbundle INPUTS ../in linked)
            spvld_bundle_shaders(variants OUTPUT variants.spvbundle JOBS jobs DEPENDS linked)\n",
        );
        configure(&scratch, generator);
        let both = ["files.spvbundle", "variants.spvbundle"];
        assert_eq!(build(&scratch, "all"), both);
        assert_eq!(build(&scratch, "all"), [""; 0]);
        scratch.sh("cp in/a.spv in/deep/new.spv").ok();
        assert_eq!(build(&scratch, "all"), both[..1]);
        scratch.edit("scale.spvasm", "scale.spvasm", &[("%uint 3", "%uint 4")]);
        assert_eq!(build(&scratch, "all"), both);
        let listed = scratch.sh("spvld inspect build/*.spvbundle").ok();
        listed.says(&["deep/new.spv:", "linked.spv:", "fast/one.spv:"]);
    }
}
