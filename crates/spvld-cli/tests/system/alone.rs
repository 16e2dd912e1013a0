//! Real compiler output, linked alone, stays valid and keeps its entry points.
//!
//! Adding a file to `tests/fixtures/shaders` or `tests/fixtures/kernels` adds its tests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use walkdir::WalkDir;

use crate::support::{Run, Scratch, Test, Tool, repository, spirv, spvld, tools};

/// A shader with this line is compiled for vulkan1.3 only.
const NOT_FOR_VULKAN_1_0: &str = "// Not for vulkan1.0.";

pub fn tests() -> Vec<Test> {
    let mut tests = Vec::new();
    for (name, source) in fixtures("shaders") {
        let new_only = fs::read_to_string(&source).unwrap().contains(NOT_FOR_VULKAN_1_0);
        let envs: &[&str] = if new_only { &["vulkan1.3"] } else { &["vulkan1.0", "vulkan1.3"] };
        for &env in envs {
            let source = source.clone();
            let needs = [Tool::Glslang, Tool::SpirvTools];
            tests.push(Test::new(format!("alone::{name}::{env}"), &needs, move || {
                shader_survives(&source, env);
            }));
        }
    }
    for (name, source) in fixtures("kernels") {
        let needs = [Tool::Clang22, Tool::SpirvTools];
        tests.push(Test::new(format!("alone::{name}"), &needs, move || kernel_survives(&source)));
    }
    tests
}

pub fn fixtures(folder: &str) -> BTreeMap<String, PathBuf> {
    let files: BTreeMap<_, _> = fs::read_dir(repository("tests/fixtures").join(folder))
        .unwrap()
        .map(Result::unwrap)
        .map(|file| (file.file_name().display().to_string(), file.path()))
        .collect();
    assert!(!files.is_empty(), "there are no {folder}");
    files
}

/// The `.spv` files below the folder that `SPVLD_SHADERS` names.
pub fn outside_shaders() -> Vec<PathBuf> {
    let folder = env::var_os("SPVLD_SHADERS").map(repository);
    let entries = folder.iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name());
    let paths = entries.map(|entry| entry.expect("SPVLD_SHADERS is readable").into_path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "spv")).collect()
}

fn shader_survives(source: &Path, env: &str) {
    let scratch = Scratch::new();
    for flags in [&[][..], &["-g"], &["-gVS"]] {
        let module = scratch.path(&format!("glslang{}.spv", flags.concat()));
        let mut glslang = tools::khronos("glslang");
        glslang.args(["-V", "--target-env", env]).args(flags);
        glslang.arg(source).arg("-o").arg(&module).run().ok();
        module_survives(&module, env);
    }
}

fn kernel_survives(source: &Path) {
    let scratch = Scratch::new();
    for flags in [&["-O0"][..], &["-O2"], &["-O0", "-g"]] {
        let module = scratch.path(&format!("clang{}.spv", flags.concat()));
        let mut clang = Command::new("clang-22");
        clang.args(["--target=spirv64", "-cl-std=CL2.0", "-c"]).args(flags);
        clang.arg(source).arg("-o").arg(&module).run().ok();
        let [_, minor, major, _] = spirv::words(&module)[1].to_le_bytes();
        module_survives(&module, &format!("spv{major}.{minor}"));
    }
}

fn module_survives(module: &Path, env: &str) {
    spirv::validate(module, env);
    let before = entry_points(&spirv::disassemble(module));
    assert!(!before.is_empty(), "{module:?} has no entry point");
    for flags in [&[][..], &["--no-gc"], &["--strip-debug"]] {
        // The name tells a failure's reader how the module was compiled and linked.
        let output = module.with_extension(format!("linked{}.spv", flags.concat()));
        spvld().args(flags).arg(module).arg("-o").arg(&output).run().ok();
        spirv::validate(&output, env);
        let after = entry_points(&spirv::disassemble(&output));
        assert_eq!(Vec::from_iter(after.keys()), Vec::from_iter(before.keys()), "{output:?}");
        for ((name, got), want) in after.iter().zip(before.values()) {
            assert_eq!(got.modes, want.modes, "the modes of {name} in {output:?}");
            let (got, want) = (got.interface_count, want.interface_count);
            assert!(got >= want, "{name} lists {got} variables in {output:?}, not {want}");
        }
    }
}

struct EntryPoint {
    /// Sorted, with each id spelt out, since a link renumbers them.
    modes: Vec<String>,
    interface_count: usize,
}

/// By execution model and name.
fn entry_points(disassembly: &str) -> BTreeMap<String, EntryPoint> {
    let lines: Vec<Vec<_>> = disassembly.lines().map(|line| line.split(' ').collect()).collect();
    let mut entry_points = BTreeMap::new();
    for line in &lines {
        let ["OpEntryPoint", model, function, name, interface @ ..] = &line[..] else { continue };
        let mut modes = Vec::new();
        for line in &lines {
            match &line[..] {
                ["OpExecutionMode" | "OpExecutionModeId", target, mode @ ..]
                    if target == function =>
                {
                    modes.push(spell_out(mode, &lines));
                }
                // This constant overrides LocalSize, even if no code refers to it.
                ["OpDecorate", constant, "BuiltIn", "WorkgroupSize"] if *model != "Kernel" => {
                    modes.push(spell_out(&[constant], &lines));
                }
                _ => {}
            }
        }
        modes.sort();
        let entry_point = EntryPoint { modes, interface_count: interface.len() };
        let repeated = entry_points.insert(format!("{model} {name}"), entry_point).is_some();
        assert!(!repeated, "{model} {name} is declared twice");
    }
    entry_points
}

/// The operands, with each id replaced by its definition and decorations.
fn spell_out(operands: &[&str], lines: &[Vec<&str>]) -> String {
    let spell = |&operand: &&str| {
        if !operand.starts_with('%') {
            return operand.to_owned();
        }
        let facts = lines.iter().filter_map(|line| match &line[..] {
            [id, "=", rest @ ..] | ["OpDecorate", id, rest @ ..] if *id == operand => Some(rest),
            _ => None,
        });
        let mut facts: Vec<_> = facts.map(|fact| spell_out(fact, lines)).collect();
        facts.sort();
        format!("({})", facts.join(", "))
    };
    operands.iter().map(spell).collect::<Vec<_>>().join(" ")
}
