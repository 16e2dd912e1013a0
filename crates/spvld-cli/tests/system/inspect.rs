//! `spvld inspect`. The manual's page checks the text form.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::support::{Run, Scratch, Test, repository, spirv, spvld, tools};

pub fn tests() -> Vec<Test> {
    tests![
        shows_interface_and_bindings: Glslang,
        shows_the_stages_of_each_export: Glslang,
        a_wrapper_and_its_body_are_one_kernel,
        demangles_a_slang_module,
        shows_dxil_by_its_exports,
        shows_members_and_blobs: SpirvTools Ar,
        symbols_agree_with_the_disassembler: SpirvTools Libclc,
        disassembly_assembles_to_the_same_module: SpirvTools,
        names_reach_no_terminal_as_controls,
        a_bad_file_does_not_hide_the_others,
    ]
}

fn inspect(file: &Path, flags: &[&str]) -> String {
    spvld().arg("inspect").args(flags).arg(file).run().ok().text()
}

fn described(file: &Path) -> Value {
    serde_json::from_str(&inspect(file, &["--json"])).unwrap()
}

fn module(file: &Path) -> Value {
    described(file)["modules"][0].take()
}

/// The values of these keys, for each object of a list.
fn columns(list: &Value, keys: &[&str]) -> Value {
    let row = |item: &Value| keys.iter().map(|&key| item[key].clone()).collect::<Value>();
    list.as_array().unwrap().iter().map(row).collect()
}

fn sample(name: &str) -> PathBuf {
    repository(format!("examples/hello/{name}.spvasm"))
}

fn shows_interface_and_bindings() {
    let scratch = Scratch::new();
    let source = "#version 460
        layout(location = 2) in vec2 uv;
        layout(location = 1) out vec4 colour;
        layout(set = 1, binding = 3) uniform sampler2D maps[4];
        layout(set = 0, binding = 5) buffer Tints { vec4 tints[]; };
        void main() { colour = texture(maps[1], uv) * tints[0] * gl_FragCoord; }";
    let shader = module(&scratch.glsl("a.frag", &[], source));
    let entry = &shader["entry_points"][0];
    assert_eq!((&entry["name"], &entry["model"]), (&json!("main"), &json!("Fragment")));
    assert_eq!(entry["modes"], json!([{"mode": "OriginUpperLeft", "operands": []}]));
    assert_eq!(
        columns(&entry["interface"], &["name", "storage_class", "type", "location", "built_in"]),
        json!([
            ["colour", "Output", "f32x4", 1, null],
            ["uv", "Input", "f32x2", 2, null],
            ["gl_FragCoord", "Input", "f32x4", null, "FragCoord"],
        ])
    );
    assert_eq!(
        columns(&shader["bindings"], &["set", "binding", "name", "storage_class", "type"]),
        json!([
            [0, 5, "Tints", "StorageBuffer", "Tints{f32x4[]}"],
            [1, 3, "maps", "UniformConstant", "sampled image2D[4]"],
        ])
    );

    let source = "#version 460\nlayout(local_size_x_id = 0, local_size_y = 2) in;\nvoid main() {}";
    let shader = module(&scratch.glsl("a.comp", &["--target-env", "vulkan1.3"], source));
    let modes = &shader["entry_points"][0]["modes"];
    assert_eq!(*modes, json!([{"mode": "LocalSizeId", "operands": [null, 2, 1]}]));
}

fn shows_the_stages_of_each_export() {
    let scratch = Scratch::new();
    let source = "#version 460
        float plain(const in float x) { return x; }
        void clip(const in float x) { if (x < 0.0) discard; }
        void calls_clip() { clip(1.0); }";
    let library = scratch.glsl("lib.frag", &["--no-link"], source);
    assert_eq!(
        columns(&module(&library)["exports"], &["name", "signature", "stages"]),
        json!([
            ["plain", "f32(f32)", null],
            ["clip", "void(f32)", ["Fragment"]],
            ["calls_clip", "void()", ["Fragment"]],
        ])
    );
    assert!(inspect(&library, &[]).contains("    calls_clip: void()  [Fragment]\n"));
}

fn a_wrapper_and_its_body_are_one_kernel() {
    let bodies = [("mixed", "far_step"), ("clang", "__clang_ocl_kern_imp_far_step")];
    for (case, body) in bodies {
        let file = repository(format!("tests/cases/opencl/kernel-calls-kernel-{case}/lib.spv"));
        let library = module(&file);
        assert_eq!(
            columns(&library["entry_points"], &["name", "model", "exported_as"]),
            json!([["far_step", "Kernel", body]])
        );
        assert_eq!((&library["exports"], &library["imports"]), (&json!([]), &json!([])));
        assert!(inspect(&file, &[]).contains("LocalSize 8 1 1"));
    }
}

fn demangles_a_slang_module() {
    let library = module(&repository("tests/fixtures/slang/scale-2026.14.1.slang-module"));
    assert_eq!(
        columns(&library["exports"], &["demangled", "kind", "signature"]),
        json!([["scale.scaled", "function", "f32(f32, u32, bool)"]])
    );
}

fn shows_dxil_by_its_exports() {
    let file = repository("tests/fixtures/dxil/main.dxil");
    let container = described(&file);
    assert_eq!((&container["kind"], &container["modules"]), (&json!("dxil"), &json!([])));
    let blob = &container["blobs"][0];
    assert_eq!(blob["bytes"], fs::metadata(&file).unwrap().len());
    assert_eq!(columns(&blob["exports"], &["demangled", "stage"]), json!([["main", "compute"]]));
    spvld().args(["inspect", "--disassemble"]).arg(file).run().exits(1).says(&["dxc -dumpbin"]);
}

fn shows_members_and_blobs() {
    let scratch = Scratch::new();
    let [main, scale] = ["main", "scale"].map(|name| {
        let module = scratch.path(&format!("{name}.spv"));
        spirv::assemble_file(&sample(name), "spv1.3", &module);
        module
    });
    let (archive, library) = (scratch.path("both.a"), scratch.path("scale.spvlib"));
    Command::new("ar").arg("rcS").arg(&archive).args([&main, &scale]).run().ok();
    let members = described(&archive);
    assert_eq!(members["kind"], "archive");
    assert_eq!(columns(&members["modules"], &["name"]), json!([["main.spv"], ["scale.spv"]]));
    assert_eq!(members["modules"][1]["exports"], module(&scale)["exports"]);

    let mut pack = spvld();
    pack.arg("pack").arg(&scale).args(["--embed-spirv", "vulkan1.3", "--embed-dxil"]);
    pack.arg(repository("tests/fixtures/dxil/lib.dxil")).arg("-o").arg(&library);
    pack.env("PATH", tools::installed("khronos/bin")).run().ok();
    let packed = described(&library);
    assert_eq!(packed["kind"], "library");
    assert_eq!(columns(&packed["modules"], &["exports"]), json!([[module(&scale)["exports"]]]));
    let blobs = &packed["blobs"];
    assert_eq!(
        columns(blobs, &["kind", "target"]),
        json!([["spirv", "vulkan1.3"], ["dxil", "lib_6_3"]])
    );
    assert_eq!(columns(&blobs[0]["exports"], &["demangled"]), json!([["scale"]]));
    assert_eq!(columns(&blobs[1]["exports"], &["demangled"]), json!([["falloff"], ["unused"]]));
    for flags in [&[][..], &["--disassemble"]] {
        let text = inspect(&library, flags);
        assert!(text.contains("SPIR-V for vulkan1.3, ") && text.contains("DXIL for lib_6_3, "));
        assert!(text.lines().count() < 40 && !text.contains("DXBC"), "{text}");
    }
}

fn symbols_agree_with_the_disassembler() {
    let libclc = Path::new(tools::LIBCLC);
    let (library, text) = (module(libclc), spirv::disassemble(libclc));
    for (key, linkage) in [("exports", "\" Export"), ("imports", "\" Import")] {
        let names = text.lines().filter_map(|line| line.strip_suffix(linkage)?.split('"').nth(1));
        let mut expected: Vec<_> = names.filter(|name| !name.contains("BuiltIn")).collect();
        let symbols = library[key].as_array().unwrap().iter();
        let mut shown: Vec<_> = symbols.map(|symbol| symbol["name"].as_str().unwrap()).collect();
        expected.sort_unstable();
        shown.sort_unstable();
        assert!(!shown.is_empty() && shown == expected, "the {key} differ");
    }
}

fn disassembly_assembles_to_the_same_module() {
    let original = repository("tests/cases/opencl/zig-tests/b_tests.spv");
    let (scratch, text) = (Scratch::new(), inspect(&original, &["--disassemble"]));
    let copy = scratch.assemble("copy.spv", "spv1.2", &text);
    let theirs = |file: &Path| tools::khronos("spirv-dis").arg(file).run().ok().text();
    assert_eq!(
        text.split_once("; Schema").unwrap().1,
        theirs(&original).split_once("; Schema").unwrap().1
    );
    assert_eq!(spirv::words(&copy).len(), spirv::words(&original).len());
}

fn names_reach_no_terminal_as_controls() {
    let (scratch, name) = (Scratch::new(), "a\x1b[2J\u{9b}\u{202e}b");
    let text = fs::read_to_string(sample("main")).unwrap();
    let rename = |text: String, old| text.replace(old, &format!("\"{name}\""));
    let text = ["\"main\"", "\"scale\"", "\"data\""].into_iter().fold(text, rename);
    let file = scratch.write("\x1b.spvasm", text);
    for flags in [&[][..], &["--json"], &["--disassemble"]] {
        let shown = inspect(&file, flags);
        assert!(shown.is_ascii() && !shown.contains('\x1b'), "{shown:?}");
    }
    assert_eq!(module(&file)["imports"][0]["name"], name);
}

fn a_bad_file_does_not_hide_the_others() {
    let scratch = Scratch::new();
    let whole = fs::read(repository("tests/cases/opencl/zig-tests/lib.spv")).unwrap();
    let files = [scratch.write("cut.spv", &whole[..whole.len() - 8]), scratch.path("absent.spv")];
    let ran = spvld().arg("inspect").args(files).arg(sample("scale")).run();
    ran.exits(1).says(&["cut.spv: truncated", "cannot read", "scale: u32(u32)"]);
}
