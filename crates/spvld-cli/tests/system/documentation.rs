//! Runs the commands that the README and the manual show.
//!
//! Each page has a folder of its own, with `examples/` and the modules that `slangc` would have made
//! in it, and its fenced blocks act in order:
//!
//! | Fence | Meaning |
//! |---|---|
//! | `sh` | Commands that succeed |
//! | `sh fails` | Commands that end with exit status 1 |
//! | `sh untested` | Commands that cannot run inside a test, such as `scripts/test`. `scripts/check-packages` runs the README's `cargo install`. |
//! | `text output` | All that the commands before it print |
//! | `LANGUAGE file=NAME` | A file for later commands |
//!
//! At the end, every `.spv` in the folder must be valid.

use std::fs;

use walkdir::{DirEntry, WalkDir};

use crate::support::Tool::{self, Ar, CMake, Clang22, Dxc, Glslang, Graphviz, Libclc, SpirvTools};
use crate::support::{Scratch, Test, repository};

const PAGES: &[(&str, &[Tool])] = &[
    ("README.md", &[SpirvTools]),
    ("docs/bundles.md", &[SpirvTools]),
    ("docs/command-line.md", &[SpirvTools, Graphviz, CMake]),
    ("docs/hlsl.md", &[SpirvTools, Dxc]),
    ("docs/inspect.md", &[SpirvTools]),
    ("docs/libraries.md", &[SpirvTools, Ar, Dxc]),
    ("docs/opencl.md", &[SpirvTools, Clang22, Libclc, Ar]),
    ("docs/optimising.md", &[SpirvTools, Glslang]),
    ("docs/pipelines.md", &[SpirvTools, Glslang]),
    ("docs/shaders.md", &[SpirvTools, Glslang]),
    ("docs/validating.md", &[SpirvTools]),
    ("docs/testing.md", &[SpirvTools, Glslang, Tool::Lavapipe]),
];

/// Stands for the two commands that build spvld, since it is built already.
const CARGO: &str = r#"cargo() {
    case "$*" in
        "build --release") mkdir -p target/release; ln -sf "$(command -v spvld)" target/release ;;
        "run -- "*) shift 2; spvld "$@" ;;
        *) echo "the test does not know: cargo $*"; return 2 ;;
    esac
}"#;

pub fn tests() -> Vec<Test> {
    let test = |&(page, needs): &(&'static str, _)| {
        Test::new(format!("documentation::{page}"), needs, move || run_page(page))
    };
    PAGES.iter().map(test).chain(tests![repository_has_no_symlink]).collect()
}

/// Git on Windows checks one out as a text file, and the commands that read it then fail.
fn repository_has_no_symlink() {
    let is_tracked = |entry: &DirEntry| {
        entry.file_name() != "target" && !entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    for folder in ["crates", "docs", "examples", "fuzz", "scripts", "tests"] {
        for entry in WalkDir::new(repository(folder)).into_iter().filter_entry(is_tracked) {
            let entry = entry.unwrap();
            assert!(!entry.path_is_symlink(), "{} is a symlink", entry.path().display());
        }
    }
}

fn run_page(page: &str) {
    let (text, scratch) = (fs::read_to_string(repository(page)).unwrap(), Scratch::new());
    scratch.sh(&format!("cp -R '{}' .", repository("examples").display())).ok();
    let compiled = repository("tests/cases/vulkan/slang-chain");
    scratch.sh(&format!("cp '{}'/*.slang-module .", compiled.display())).ok();
    let mut printed = None;
    for block in text.split("\n```").skip(1).step_by(2) {
        let (fence, body) = block.split_once('\n').unwrap();
        let run = || scratch.sh(&format!("{CARGO}\nexec 2>&1\n{body}"));
        match fence.split_once(' ').unwrap_or((fence, "")) {
            ("sh", "") => printed = Some(run().ok().text()),
            ("sh", "fails") => printed = Some(run().exits(1).text()),
            ("text", "output") => assert_eq!(printed.as_deref().map(str::trim_end), Some(body)),
            ("sh", "untested") | (_, "") => {}
            (_, mark) => {
                let name = mark.strip_prefix("file=").expect("a known mark on the fence");
                scratch.write(name, format!("{body}\n"));
            }
        }
    }
    assert!(printed.is_some(), "{page} shows no command");
    scratch.sh("find . -name '*.spv' -print0 | xargs -0 -r -n 1 spirv-val").ok();
}
