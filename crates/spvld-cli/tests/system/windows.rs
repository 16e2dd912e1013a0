//! The command and the C library, built for Windows and run under Wine. `cases` has their links.

use std::process::Command;

use crate::support::{Run, Scratch, Test, builds, repository, tools, wine};

pub fn tests() -> Vec<Test> {
    tests![
        pack_gives_the_same_bytes: Wine,
        response_files_and_depfiles_have_drives_and_backslashes: Wine,
        split_avoids_reserved_names_and_those_that_differ_in_case: Wine,
        outputs_are_told_apart_without_case: Wine,
        an_output_replaces_a_mapped_input: Wine,
        dxc_is_looked_for_by_its_own_name: Wine,
        c_test_runs_with_both_libraries_of_the_package: Wine CMake,
    ]
}

fn pack_gives_the_same_bytes() {
    let scratch = Scratch::hello();
    scratch.sh("mkdir in; mv scale.spvasm in; spvld pack in/scale.spvasm -o here.spvlib").ok();
    scratch.on_windows(&["pack", r"in\scale.spvasm", "-o", r"in\libscale.spvlib"]).ok();
    let linked = scratch.on_windows(&["main.spvasm", r"-L.\in", "-lscale", "-o", "-"]).ok();
    assert_eq!(scratch.read("here.spvlib"), scratch.read("in/libscale.spvlib"));
    assert_eq!(linked.stdout, scratch.sh("spvld main.spvasm here.spvlib -o -").ok().stdout);
}

fn response_files_and_depfiles_have_drives_and_backslashes() {
    let scratch = Scratch::hello();
    scratch.sh("mkdir 'my dir' new; mv scale.spvasm 'my dir'").ok();
    let [main, output] = ["main.spvasm", "new/out.spv"].map(|name| scratch.windows_path(name));
    scratch
        .write("arguments", format!("\"{main}\" \"my dir\\scale.spvasm\"\r\n-o \"{output}\"\r\n"));
    scratch.on_windows(&["@arguments", "--depfile", r"new\out.d"]).ok();
    let [main, output] = [main, output].map(|path| path.replace('\\', "/").replace(' ', "\\ "));
    let rule = format!("{output}: \\\n  {main} \\\n  my\\ dir/scale.spvasm \\\n  arguments\n");
    assert!(scratch.text("new/out.d").starts_with(&rule), "{}", scratch.text("new/out.d"));
    scratch.sh("spvld main.spvasm my*/scale.spvasm; cmp out.spv new/out.spv").ok();
}

fn split_avoids_reserved_names_and_those_that_differ_in_case() {
    let scratch = Scratch::new();
    let names = ["aux", "COM1.x", "Blur", "blur", "null"];
    let entries: String = names.map(|name| format!("OpEntryPoint Vertex %f \"{name}\"\n")).concat();
    let text = format!(
        "OpCapability Shader  OpMemoryModel Logical GLSL450  {entries} %void = OpTypeVoid
        %action = OpTypeFunction %void  %f = OpFunction %void None %action  %l = OpLabel
        OpReturn OpFunctionEnd"
    );
    scratch.write("all.spvasm", text);
    scratch.on_windows(&["all.spvasm", "--split", r"deep\parts"]).ok();
    let expected = ["Blur.spv", "_COM1.x.spv", "_aux.spv", "blur-2.spv", "null.spv"];
    assert_eq!(scratch.list("deep/parts"), expected);
}

fn outputs_are_told_apart_without_case() {
    let scratch = Scratch::hello();
    let link = |output, map| {
        scratch.on_windows(&["main.spvasm", "scale.spvasm", "-o", output, "--map", map])
    };
    link("out.spv", "OUT.SPV").exits(2).says(&["two outputs"]);
    link("out.spv", "Main.spvasm").exits(2).says(&["would overwrite the input"]);
    link("NUL", "nul").ok();
    assert_eq!(scratch.list("."), ["main.spvasm", "scale.spvasm"]);
}

fn an_output_replaces_a_mapped_input() {
    let scratch = Scratch::hello();
    let source =
        format!("%file = OpString \"{}\"  OpSource GLSL 460 %file\n%void = ", "x".repeat(50_000));
    scratch.write(
        "large.spvasm",
        source + "OpTypeVoid  OpCapability Shader  OpMemoryModel Logical GLSL450",
    );
    scratch.sh("spvld *.spvasm --no-gc -o large.spv; spvld large.spv --strip-debug").ok();
    assert!(scratch.read("large.spv").len() > 50_000, "a small file is not mapped");
    let before = scratch.list(".");
    scratch.on_windows(&["large.spv", "--strip-debug", "-o", "large.spv"]).ok();
    assert_eq!(scratch.read("large.spv"), scratch.read("out.spv"));
    assert_eq!(scratch.list("."), before);
}

fn dxc_is_looked_for_by_its_own_name() {
    let scratch = Scratch::new();
    scratch.write("a.hlsl", "export float twice(float x) { return 2 * x; }");
    scratch.on_windows(&["pack", "--embed-dxil", "a.hlsl"]).exits(1).says(&["dxcompiler.dll"]);
}

fn c_test_runs_with_both_libraries_of_the_package() {
    let scratch = Scratch::hello();
    let prefix = builds::c_library(&scratch, Some(tools::WINDOWS));
    let mut cmake = Command::new("cmake");
    cmake.args(["-GNinja", "-Werror=dev", "-DCMAKE_SYSTEM_NAME=Windows", "-B", "build", "-S"]);
    cmake
        .arg(repository("tests/fixtures/windows"))
        .arg(format!("-DCMAKE_C_COMPILER={}", tools::MINGW));
    cmake
        .arg(format!("-DCMAKE_PREFIX_PATH={}", prefix.display()))
        .current_dir(scratch.dir())
        .run()
        .ok();
    scratch.sh("ninja -C build; spvld pack scale.spvasm").ok();
    scratch.sh("spvld main.spvasm out.spvlib --rename-entry main=renamed").ok();
    let run = |kind: &str| {
        let mut test = wine::command(&scratch, &scratch.path(&format!("build/{kind}.exe")));
        test.args(["main.spvasm", "out.spvlib", kind]).run()
    };
    run("static").ok();
    assert!(!run("shared").status.success(), "it does not use the DLL");
    scratch.sh("cp prefix/bin/spvld_c.dll build").ok();
    run("shared").ok();
    scratch.sh("cmp out.spv static; cmp out.spv shared").ok();
}
