//! The assembler and disassembler agree with `spirv-as` and `spirv-dis`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fastrand::Rng;
use spvld::Builder;
use walkdir::WalkDir;

use crate::support::tools::{LIBCLC, khronos};
use crate::support::{Run, Scratch, Test, repository, spirv};

pub fn tests() -> Vec<Test> {
    tests![
        agrees_on_stored_fixtures: SpirvTools,
        agrees_on_compiled_shaders: SpirvTools Glslang,
        agrees_on_compiled_kernels: SpirvTools Clang22,
        agrees_on_libclc: SpirvTools Libclc,
        agrees_on_random_numbers: SpirvTools,
        agrees_on_unusual_text: SpirvTools,
    ]
}

fn files(folder: &str, keep: impl Fn(&str) -> bool) -> Vec<PathBuf> {
    let entries =
        WalkDir::new(repository(folder)).into_iter().map(|entry| entry.unwrap().into_path());
    let files: Vec<_> = entries
        .filter(|path| path.extension().is_some_and(|e| keep(e.to_str().unwrap())))
        .collect();
    assert!(!files.is_empty(), "{folder} has none");
    files
}

/// Either both refuse the text, or both give the same words. Says whether they took it.
#[track_caller]
fn assembles_alike(name: &str, text: &str) -> bool {
    let scratch = Scratch::new();
    let (source, output) = (scratch.write("in.spvasm", text), scratch.path("out.spv"));
    let theirs = khronos("spirv-as").arg(source).arg("-o").arg(&output).run();
    match spvld::assemble(name, text, None) {
        Ok(ours) => {
            assert!(theirs.status.success(), "{name}: only spirv-as refuses it: {}", theirs.stderr);
            let mut theirs = spirv::words(&output);
            theirs[2] = 0;
            let first = ours.iter().zip(&theirs).position(|(ours, theirs)| ours != theirs);
            assert!(ours == theirs, "{name}: the words differ, first at {first:?}");
        }
        Err(error) => assert!(!theirs.status.success(), "only spvld refuses {error}"),
    }
    theirs.status.success()
}

#[track_caller]
fn agrees_on(module: &Path) {
    let name = module.display().to_string();
    let theirs = khronos("spirv-dis").arg(module).run().ok().text();
    let ours = spvld::disassemble(&name, &spirv::words(module)).unwrap();
    ours.lines().zip(theirs.lines()).for_each(|(ours, theirs)| assert_eq!(ours, theirs, "{name}"));
    assert_eq!(ours.len(), theirs.len(), "{name}");
    assert!(assembles_alike(&name, &ours));
}

fn agrees_on_stored_fixtures() {
    // A few hold what compilers write and SPIRV-Tools does not know.
    let is_known = |module: &PathBuf| khronos("spirv-dis").arg(module).run().status.success();
    let (known, unknown): (Vec<_>, Vec<_>) =
        files("tests", |extension| extension == "spv").into_iter().partition(is_known);
    assert!(unknown.len() * 50 < known.len(), "spirv-dis refuses {unknown:?}");
    known.iter().for_each(|module| agrees_on(module));
    for source in files("tests", |extension| extension == "spvasm") {
        assembles_alike(&source.display().to_string(), &fs::read_to_string(source).unwrap());
    }
}

fn agrees_on_compiled_shaders() {
    let scratch = Scratch::new();
    for source in files("tests/fixtures/shaders", |_| true) {
        let module = scratch.path(&format!("{}.spv", source.file_name().unwrap().display()));
        let mut glslang = khronos("glslang");
        glslang.args(["-V", "-gVS", "--target-env", "vulkan1.3"]);
        glslang.arg(source).arg("-o").arg(&module).run().ok();
        agrees_on(&module);
        goes_through_the_builder(&module, "vulkan1.3");
    }
}

fn agrees_on_compiled_kernels() {
    let scratch = Scratch::new();
    for source in files("tests/fixtures/kernels", |_| true) {
        let module = scratch.path(&format!("{}.spv", source.file_name().unwrap().display()));
        let mut clang = Command::new("clang-22");
        clang.args(["--target=spirv64", "-cl-std=CL2.0", "-c"]);
        clang.arg(source).arg("-o").arg(&module).run().ok();
        agrees_on(&module);
        goes_through_the_builder(&module, "spv1.6");
    }
}

/// A whole module is one snippet of inline assembly, and needs none of its capabilities spelt out.
fn goes_through_the_builder(module: &Path, env: &str) {
    let text = spirv::disassemble(module);
    let is_derived =
        |line: &&str| line.starts_with("OpCapability") || line.starts_with("OpExtension");
    let lines: Vec<&str> = text.lines().filter(|line| !is_derived(line)).collect();
    let mut builder = Builder::new(module.display().to_string(), env.parse().unwrap());
    let linked = builder.assemble(&lines.join("\n"), &[]).and_then(|_| builder.finish());
    let linked = linked.unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(linked.entry_points().len(), text.matches("\nOpEntryPoint").count());
    let built = module.with_extension("built.spv");
    fs::write(&built, linked.to_bytes()).unwrap();
    spirv::validate(&built, env);
}

fn agrees_on_libclc() {
    agrees_on(Path::new(LIBCLC));
}

/// Each type, with its width.
const NUMERIC_TYPES: [(&str, u32); 12] = [
    ("Int 8 1", 8),
    ("Int 16 0", 16),
    ("Int 32 0", 32),
    ("Int 32 1", 32),
    ("Int 64 0", 64),
    ("Int 64 1", 64),
    ("Float 16", 16),
    ("Float 32", 32),
    ("Float 64", 64),
    ("Float 16 BFloat16KHR", 16),
    ("Float 8 Float8E4M3EXT", 8),
    ("Float 8 Float8E5M2EXT", 8),
];

fn agrees_on_random_numbers() {
    let (scratch, mut rng) = (Scratch::new(), Rng::with_seed(1));
    for (ty, width) in NUMERIC_TYPES {
        let mut text = format!("%t = OpType{ty}\n");
        for id in 0..2000 {
            // Runs of equal bits reach zeros, subnormals, infinities and NaNs.
            let run = (u64::MAX >> rng.u32(..64) << rng.u32(..64)) * u64::from(rng.bool());
            let bits = (run ^ rng.u64(..) >> rng.u32(..64)) >> (64 - width) | run & 1;
            let bits = if ty == "Int 8 1" { bits as i8 as u32 as u64 } else { bits };
            let high = if width == 64 { format!("!{}", bits >> 32) } else { String::new() };
            text += &format!("%{id} = OpConstant %t !{} {high}\n", bits as u32);
        }
        agrees_on(&scratch.assemble(&format!("{ty}.spv"), "spv1.6", &text));
    }
}

fn agrees_on_unusual_text() {
    let literals = "0 -0 +1 -1 127 128 -128 -129 255 256 65504 65520 65536 0x7f 0x80 0xFF -0x80 0X1 017 \
        2147483648 4294967296 -9223372036854775808 18446744073709551615 18446744073709551616 \
        0x8000000000000000 1. .5 0.1 -0.0 1e3 1E-3 1e-7 1e-40 1e-50 1e39 1e400 1e 1.0f nan inf \
        0x1p0 -0x1.8p+1 0x.8p1 0x1.fffffffp0 0x1p-24 0x1p-149 0x1p-1074 0x1p16 0x1p128 0x1.8p128 0x1.8";
    let mut taken = 0;
    for (ty, _) in &NUMERIC_TYPES[..9] {
        for literal in literals.split_whitespace() {
            let text = format!("%t = OpType{ty} %c = OpConstant %t {literal}");
            taken += usize::from(assembles_alike(&text, &text));
        }
    }
    assert!(taken > 100);
    for text in [
        r#"%s = OpString "a \"quoted\" \\ \n ; (not a comment)" ; a comment"#,
        "%s = OpString \"two\nlines, \u{e9}\"",
        "OpStore %p %v Aligned|Volatile|MakePointerAvailable 4 %scope",
        "%v = OpImageFetch %t %i %c Sample|Lod %lod %sample",
        "%l = OpTypeInt 64 1 %v = OpUndef %l OpSwitch %v %d -1 %a 0x100000000 %b",
        "%v = OpSpecConstantOp %t VectorShuffle %a %b 0 4294967295",
        r#"%s = OpExtInstImport "OpenCL.std" %v = OpExtInst %t %s vstore_half_r %a %b %c RTZ"#,
        r#"%s = OpExtInstImport "NonSemantic.Own" %v = OpExtInst %t %s 7 %a %b"#,
        r#"%s = OpExtInstImport "NonSemantic.Graph.DebugInfo.1" %v = OpExtInst %t %s DebugTensor %a %b"#,
        r#"%s = OpExtInstImport "NonSemantic.Shader.DebugInfo.101"
           %v = OpExtInst %t %s DebugTypeVectorIdEXT %a %b"#,
        r#"OpDecorateStringGOOGLE %v HlslSemanticGOOGLE "COLOR""#,
        r#"!0x00020011 !1 OpMemoryModel !0 1 OpName !3 "raw""#,
        "%07 = OpTypeVoid %7 = OpTypeBool %4000000000 = OpTypePointer Private %7",
        "%v = OpPhi %t %a %b %c",
    ] {
        assert!(assembles_alike(text, text), "{text}");
    }
}
