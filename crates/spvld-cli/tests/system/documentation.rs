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
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::support::Tool::{
    self, Ar, CMake, Cc, Clang19, Clang22, Dxc, Glslang, Graphviz, Lavapipe, LlvmSpirv, SpirvTools,
    VulkanHeaders,
};
use crate::support::{Scratch, Test, repository, tools};

const PAGES: &[(&str, &[Tool])] = &[
    ("README.md", &[SpirvTools]),
    ("docs/tutorial.md", &[SpirvTools, Glslang, Cc, VulkanHeaders, Lavapipe]),
    ("docs/guides/engine.md", &[SpirvTools, Glslang, Dxc]),
    ("docs/guides/ml-runtime.md", &[SpirvTools, Glslang]),
    ("docs/guides/opencl.md", &[SpirvTools, Clang19, Clang22, LlvmSpirv]),
    ("docs/guides/spirv-tools.md", &[SpirvTools]),
    ("docs/assembly.md", &[SpirvTools]),
    ("docs/bundles.md", &[SpirvTools]),
    ("docs/command-line.md", &[SpirvTools, Graphviz, CMake]),
    ("docs/hlsl.md", &[SpirvTools, Dxc]),
    ("docs/inspect.md", &[SpirvTools]),
    ("docs/libraries.md", &[SpirvTools, Ar, Dxc]),
    ("docs/linking.md", &[SpirvTools]),
    ("docs/optimising.md", &[SpirvTools, Glslang]),
    ("docs/pipelines.md", &[SpirvTools, Glslang]),
    ("docs/shaders.md", &[SpirvTools, Glslang]),
    ("docs/testing.md", &[SpirvTools, Glslang, Lavapipe]),
    ("docs/validating.md", &[SpirvTools]),
];

/// Stands for `cargo run`, since spvld is built already.
const CARGO: &str = r#"cargo() {
    case "$*" in
        "run -- "*) shift 2; spvld "$@" ;;
        *) echo "the test does not know: cargo $*"; return 2 ;;
    esac
}"#;

pub fn tests() -> Vec<Test> {
    let test = |&(page, needs): &(&'static str, _)| {
        Test::new(format!("documentation::{page}"), needs, move || run_page(page))
    };
    let others =
        tests![every_page_with_commands_is_run, links_lead_somewhere, repository_has_no_symlink];
    PAGES.iter().map(test).chain(others).collect()
}

fn is_tracked(entry: &DirEntry) -> bool {
    entry.file_name() != "target" && !entry.file_name().as_encoded_bytes().starts_with(b".")
}

fn pages_in(place: &str) -> impl Iterator<Item = PathBuf> {
    let entries = WalkDir::new(repository(place)).into_iter().filter_entry(is_tracked);
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "md"))
}

fn every_page_with_commands_is_run() {
    for path in pages_in("docs") {
        let text = fs::read_to_string(&path).unwrap();
        let has_commands = text.lines().any(|line| matches!(line, "```sh" | "```sh fails"));
        let is_run = PAGES.iter().any(|(page, _)| path.ends_with(page));
        assert_eq!(has_commands, is_run, "{}", path.display());
    }
}

fn links_lead_somewhere() {
    let places = ["README.md", "CHANGELOG.md", "crates", "docs", "examples", "scripts", "tests"];
    for page in places.into_iter().flat_map(pages_in) {
        let text = fs::read_to_string(&page).unwrap();
        let prose: String = text.split("\n```").step_by(2).collect();
        let links = prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0));
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_there = target.exists() && (heading.is_empty() || has_heading(&target, heading));
            assert!(is_there, "{} links to {link}", page.display());
        }
    }
}

/// A heading's anchor is its words in lower case, joined by hyphens.
fn has_heading(page: &Path, anchor: &str) -> bool {
    let text = fs::read_to_string(page).unwrap().to_lowercase();
    text.lines().filter_map(|line| line.strip_prefix('#')).any(|heading| {
        let words = heading.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
        words.trim().replace(' ', "-") == anchor
    })
}

/// Git on Windows checks one out as a text file, and the commands that read it then fail.
fn repository_has_no_symlink() {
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
    // The translator's folder cannot go on `PATH`, since it also has other SPIRV-Tools.
    let translator = tools::llvm_spirv().get_program().display().to_string();
    scratch.sh(&format!("mkdir .bin; ln -s '{translator}' .bin")).ok();
    let mut printed = None;
    for block in text.split("\n```").skip(1).step_by(2) {
        let (fence, body) = block.split_once('\n').unwrap();
        let run = || scratch.sh(&format!("{CARGO}\nPATH=\"$PWD/.bin:$PATH\"\nexec 2>&1\n{body}"));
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
