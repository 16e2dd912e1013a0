//! `spvld bundle` and `spvld batch --bundle`. The writer's own tests try the format harder.

use std::fs;

use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use walkdir::WalkDir;

use crate::support::{Scratch, Test, repository};

pub fn tests() -> Vec<Test> {
    tests![
        every_module_of_the_repository_comes_back,
        a_stored_bundle_opens_whole,
        order_threads_and_spelling_change_no_byte,
        names_come_from_folders_files_and_bundles,
        what_cannot_be_bundled_is_named,
        extracts_some_and_stays_inside_its_folder,
        damage_extracts_nothing,
        inspect_shows_sizes_and_duplicates,
        batch_gives_the_bundle_of_its_files,
        batch_writes_no_bundle_that_lacks_a_module,
        c_array_holds_the_bundle: Cc,
        depfile_notices_a_new_module: Make CMake,
    ]
}

/// With `in/a.spv`, `in/deep/b` and `in/deep/same.spv`, which equals the first.
fn shaders() -> Scratch {
    let scratch = Scratch::hello();
    let script = "mkdir -p in/deep; spvld *.spvasm -o in/a.spv; cp in/a.spv in/deep/same.spv
        spvld *.spvasm --strip-debug -o in/deep/b";
    scratch.sh(script).ok();
    scratch
}

fn describe(scratch: &Scratch, bundle: &str) -> Value {
    let printed = scratch.sh(&format!("spvld inspect --json {bundle}")).ok();
    serde_json::from_slice(&printed.stdout).unwrap()
}

fn names(scratch: &Scratch, bundle: &str) -> Vec<String> {
    let entries = describe(scratch, bundle)["entries"].as_array().unwrap().clone();
    entries.iter().map(|entry| entry["name"].as_str().unwrap().to_owned()).collect()
}

fn every_module_of_the_repository_comes_back() {
    let (scratch, tests) = (Scratch::new(), repository("tests"));
    let mut count = 0;
    for entry in WalkDir::new(&tests).into_iter().map(Result::unwrap) {
        let bytes = fs::read(entry.path()).unwrap_or_default();
        let assemble = || spvld::assemble("case", str::from_utf8(&bytes).ok()?, None).ok();
        let module = match entry.path().extension().is_some_and(|end| end == "spvasm") {
            true => assemble().into_iter().flatten().flat_map(u32::to_le_bytes).collect(),
            false => bytes,
        };
        if spvld_bundle_writer::is_module(&module) {
            let name = entry.path().strip_prefix(&tests).unwrap().display();
            scratch.write(&format!("in/{name}"), module);
            count += 1;
        }
    }
    assert!(count > 400, "{count}");
    scratch.sh("spvld bundle in; spvld bundle out.spvbundle --extract out; diff -r in out").ok();
    assert!(describe(&scratch, "out.spvbundle")["ratio"].as_f64().unwrap() > 5.0);
}

fn a_stored_bundle_opens_whole() {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/bundle");
    scratch.sh("spvld bundle version-1.spvbundle --extract out").ok();
    let line = |name: &String| {
        let digest = Sha256::digest(scratch.read(&format!("out/{name}")));
        format!("{digest:x}  {name}")
    };
    let found: Vec<_> = names(&scratch, "version-1.spvbundle").iter().map(line).collect();
    assert_eq!(found, scratch.text("version-1.sha256").lines().collect::<Vec<_>>());
}

fn order_threads_and_spelling_change_no_byte() {
    let script = "spvld bundle in/a.spv in/deep -o first
        spvld bundle \"$PWD/in/deep/\" ./in/a.spv --threads 1 -o - | cmp first
        spvld bundle in/deep/same.spv in/deep/b in/a.spv --threads 7 -o - | cmp first
        spvld bundle first -o - | cmp first";
    shaders().sh(script).ok();
}

fn names_come_from_folders_files_and_bundles() {
    let scratch = shaders();
    scratch.sh("cp main.spvasm in; touch in/empty.d; spvld bundle in -o in/all").ok();
    assert_eq!(names(&scratch, "in/all"), ["a.spv", "deep/b", "deep/same.spv"]);
    // The folder's own bundle is not among its modules.
    scratch.sh("spvld bundle in -o - | cmp in/all; spvld bundle in/all in/deep/b -o in/all").ok();
    assert_eq!(names(&scratch, "in/all"), ["a.spv", "b", "deep/b", "deep/same.spv"]);
}

fn what_cannot_be_bundled_is_named() {
    let scratch = shaders();
    scratch.sh("mkdir none failed; touch failed/x.spv; cp in/a.spv .; cp a.spv 'a\\b'").ok();
    for (arguments, status, words) in [
        ("in a.spv", 1, &["two modules are named `a.spv`", "from in/a.spv", "from a.spv"][..]),
        ("main.spvasm", 1, &["main.spvasm: a bundle takes only binary"]),
        ("none absent", 1, &["none: the folder has no", "cannot read absent"]),
        ("in failed", 1, &["failed/x.spv: the file is empty"]),
        ("'a\\b'", 1, &["backslash"]),
        ("in -o in/a.spv", 2, &["would overwrite the input in/a.spv"]),
        ("in --depfile out.spvbundle", 2, &["two outputs"]),
        ("in/a.spv --extract out", 1, &["in/a.spv: it is not a bundle"]),
    ] {
        scratch.sh(&format!("spvld bundle {arguments}")).exits(status).says(words);
        assert!(!scratch.path("out.spvbundle").exists() && !scratch.path("out").exists());
    }
    scratch.sh("spvld bundle in; spvld out.spvbundle").exits(1).says(&["bundle --extract"]);
}

fn extracts_some_and_stays_inside_its_folder() {
    let scratch = shaders();
    scratch.sh("spvld bundle in -o all; spvld bundle all --extract some deep/b ./deep/b").ok();
    assert_eq!(
        (scratch.list("some"), scratch.list("some/deep")),
        (vec!["deep".into()], vec!["b".into()])
    );
    assert_eq!(scratch.read("some/deep/b"), scratch.read("in/deep/b"));
    let missing = scratch.sh("spvld bundle all --extract other a.spv b ../a.spv").exits(1);
    missing.says(&["all has no module `b`", "no module `../a.spv`"]);
    assert!(!scratch.path("other").exists());

    scratch
        .sh("mkdir trap outside; ln -s ../outside trap/deep; ln -s ../outside/a trap/a.spv")
        .ok();
    let refused = scratch.sh("spvld bundle all --extract trap").exits(1);
    refused.says(&["trap/a.spv: a symlink leads out", "trap/deep/b: a symlink leads out"]);
    assert_eq!(scratch.list("outside"), [""; 0]);
    scratch.sh("cp all a.spv; spvld bundle a.spv --extract .").exits(2).says(&["overwrite"]);
}

fn damage_extracts_nothing() {
    let scratch = shaders();
    scratch.sh("spvld bundle in -o all").ok();
    let mut bytes = scratch.read("all");
    scratch.write("cut", &bytes[..bytes.len() - 1]);
    *bytes.last_mut().unwrap() ^= 1;
    scratch.write("changed", bytes);
    for (file, words) in [("cut", "cut: the bundle is cut"), ("changed", "the bundle is damaged")] {
        for command in ["bundle --extract new/out", "bundle", "inspect"] {
            scratch.sh(&format!("spvld {command} {file}")).exits(1).says(&[words]);
        }
        assert!(!scratch.path("new").exists());
    }
}

fn inspect_shows_sizes_and_duplicates() {
    let scratch = shaders();
    scratch.sh("spvld bundle in -o all").ok();
    let [a, b, all] = ["in/a.spv", "in/deep/b", "all"].map(|name| scratch.read(name).len());
    let described = describe(&scratch, "all");
    let entries = json!([
        {"name": "a.spv", "bytes": a, "same_as": null},
        {"name": "deep/b", "bytes": b, "same_as": null},
        {"name": "deep/same.spv", "bytes": a, "same_as": "a.spv"},
    ]);
    assert_eq!(described["entries"], entries);
    let totals = ["bytes", "module_bytes", "duplicates"].map(|key| described[key].clone());
    assert_eq!(totals, [all, 2 * a + b, 1]);
    scratch.sh("spvld inspect all").ok().says(&[
        format!("ratio: {:.2}", (2 * a + b) as f64 / all as f64),
        format!("deep/same.spv: {a} bytes  [same as a.spv]"),
    ]);
    scratch.sh("spvld inspect all --disassemble").ok().says(&["; File: deep/b\n", "OpIMul"]);
}

fn batch_gives_the_bundle_of_its_files() {
    let scratch = shaders();
    let script = r#"cat >jobs <<END
in/a.spv -O -o ./deep/fast.spv --reflect $PWD/layout.json --depfile $PWD/fast.d
in/a.spv --split parts
in/a.spv --strip-debug -o $PWD/in/a.spv
END
        spvld batch jobs --bundle all
        spvld batch jobs -j 1 --bundle - | cmp all
        mkdir -p files/deep files/in
        spvld in/a.spv -O -o files/deep/fast.spv
        spvld in/a.spv --split files/parts
        spvld in/a.spv --strip-debug -o files/in/a.spv
        spvld bundle files -o - | cmp all
        cmp in/a.spv in/deep/same.spv"#;
    scratch.sh(script).ok();
    let others = ["all", "fast.d", "files", "in", "jobs", "layout.json"];
    assert_eq!(scratch.list("."), [&others[..], &["main.spvasm", "scale.spvasm"]].concat());
    scratch.sh("spvld batch jobs --bundle all").ok();
    assert!(scratch.text("fast.d").starts_with("all: "));
}

fn batch_writes_no_bundle_that_lacks_a_module() {
    let scratch = shaders();
    scratch.write("all", "the old one");
    for (job, words) in [
        ("main.spvasm -o b", "undefined symbol"),
        ("in/a.spv -o ./a", "a is also the output of line 1"),
        ("in/a.spv -o ../b", "inside the current folder"),
        ("in/a.spv -o /dev/null", "absolute path"),
        ("in/a.spv -o -", "standard output"),
        ("in/a.spv --c-array b", "give --c-array to the batch"),
        ("in/a.spv --map all", "two outputs"),
        ("all -o b", "would overwrite the input all"),
    ] {
        scratch.write("jobs", format!("in/a.spv -o a\n{job}\n"));
        let failed = scratch.sh("! spvld batch jobs --bundle all").ok();
        failed.says(&["jobs:2: error", words, "so the bundle is not written"]);
        assert_eq!(scratch.text("all"), "the old one");
    }
    scratch.sh("spvld batch jobs --bundle jobs").exits(2).says(&["would overwrite the input"]);
}

fn c_array_holds_the_bundle() {
    let scratch = shaders();
    scratch.write("jobs", "in/a.spv -o a.spv\n");
    let program = "#include <stdio.h>\n#include \"out.h\"
        int main(void) { return !fwrite(shaders, sizeof shaders, 1, stdout); }\n";
    scratch.write("print.c", program);
    let script = "spvld batch jobs --bundle all
        spvld bundle all --c-array shaders
        spvld batch jobs --bundle - --c-array shaders | cmp out.h
        cc -std=c99 -pedantic -Wall -Werror print.c
        ./a.out | cmp all";
    scratch.sh(script).ok();
}

fn depfile_notices_a_new_module() {
    let command = "spvld bundle in -o in/all --depfile all.d";
    let ninja = format!("rule run\n command = {command}\n depfile = all.d\nbuild in/all: run\n");
    let make = format!("in/all:\n\t{command}\n-include all.d\n");
    for (tool, file, rules) in [("ninja", "build.ninja", ninja), ("make", "Makefile", make)] {
        let scratch = shaders();
        scratch.write(file, rules);
        let builds = |change: &str| {
            // Some file systems' dates are too coarse for a test's pace.
            let script = format!("sleep 0.05; {change}; {tool}");
            scratch.sh(&script).ok().text().contains("spvld bundle")
        };
        assert!(builds(":") && !builds(":"), "{tool}");
        assert!(builds("cp in/a.spv in/deep/new.spv") && builds("rm in/deep/b"), "{tool}");
        assert_eq!(names(&scratch, "in/all"), ["a.spv", "deep/new.spv", "deep/same.spv"]);
    }
}
