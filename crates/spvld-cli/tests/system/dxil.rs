//! `--dxil` and `pack --embed-dxil`, on the real DXC.

use crate::support::{Scratch, Test};

pub fn tests() -> Vec<Test> {
    tests![
        one_library_serves_both_targets: Dxc Glslang SpirvTools Lavapipe,
        a_library_may_hold_dxil_alone: Dxc,
        passes_on_messages_escaped: Dxc,
        damaged_bitcode_is_a_clean_error: Dxc,
        each_kind_of_hash_is_understood: Dxc,
        the_depfile_lists_what_hlsl_includes: Dxc,
        says_what_is_missing,
    ]
}

const LINK: &str = "spvld --dxil cs_6_6 --entry main main.dxil";

fn fixtures() -> Scratch {
    let scratch = Scratch::hello();
    scratch.copy("tests/fixtures/dxil");
    scratch
}

/// The shader kind and model in the container's `DXIL` part.
fn program_version(container: &[u8]) -> usize {
    let word = |at: usize| u32::from_le_bytes(container[at..at + 4].try_into().unwrap()) as usize;
    let mut parts = (0..word(28)).map(|index| word(32 + 4 * index));
    word(parts.find(|&at| container[at..].starts_with(b"DXIL")).unwrap() + 8)
}

fn one_library_serves_both_targets() {
    let scratch = fixtures();
    let library = "#version 460\nfloat falloff(float d) { return 1.0 / (1.0 + d * d); }";
    scratch.glsl("lib.comp", &["--no-link"], library);
    let shader = "#version 460\nlayout(binding = 0) buffer B { float x; };
        float falloff(float d) { return 0.0; }\nvoid main() { x = falloff(x); }";
    scratch.glsl("main.comp", &[], shader);
    let pack = "spvld pack lib.comp.spv --embed-spirv vulkan1.3 --embed-dxil lib.hlsl -o both";
    let link = "spvld main.comp.spv both --import falloff --target-env vulkan1.3 -v";
    scratch.sh(&format!("{pack}; {link}")).ok().says(&["precompiled for vulkan1.3"]);
    assert_eq!(scratch.dispatch("out.spv", &[1f32.to_bits()]), [0.5f32.to_bits()]);

    scratch.sh(&format!("{LINK} both -v; {LINK} lib.dxil -o loose")).ok().says(&["both(lib.hlsl)"]);
    assert_eq!(program_version(&scratch.read("out.dxil")), 0x5_0066, "compute, model 6.6");
    assert_eq!(scratch.read("out.dxil"), scratch.read("loose"));
}

fn a_library_may_hold_dxil_alone() {
    let scratch = fixtures();
    scratch.edit("macro.hlsl", "lib.hlsl", &[("falloff", "NAME")]);
    scratch.sh(&format!("{LINK} lib.dxil -o loose")).ok();
    for parts in ["--embed-dxil lib.dxil", "--embed-dxil macro.hlsl --dxc-arg -DNAME=falloff"] {
        scratch.sh(&format!("spvld pack {parts}; {LINK} -L. -lout; cmp loose out.dxil")).ok();
    }
    scratch.sh("spvld pack --embed-dxil lib.dxil; spvld pack out.spvlib --extract parts").ok();
    assert_eq!(scratch.read("parts/lib.dxil"), scratch.read("lib.dxil"));
    scratch.sh("spvld pack --embed-dxil loose").exits(1).says(&["not a library"]);
    scratch.sh("spvld pack --embed-dxil main.spvasm").exits(1).says(&["neither"]);
    scratch.write("wide.hlsl", b"\xFF\xFE/\0/\0\n\0");
    scratch.sh("spvld pack --embed-dxil wide.hlsl").exits(1).says(&["wide.hlsl", "UTF-8"]);
}

fn passes_on_messages_escaped() {
    let scratch = fixtures();
    scratch.sh(LINK).exits(1).says(&["falloff"]);
    scratch.write("bad.hlsl", "#error a\u{1b}[2Jb\n");
    let said = scratch.sh("spvld pack --embed-dxil bad.hlsl").exits(1).says(&["bad.hlsl:1:2"]);
    assert!(!said.stderr.contains('\u{1b}'), "{:?}", said.stderr);
    scratch.write("warns.hlsl", "export float f(float2 v) { return v; }");
    scratch.sh("spvld pack --embed-dxil warns.hlsl").ok().says(&["warning", "implicit truncation"]);
}

fn damaged_bitcode_is_a_clean_error() {
    let scratch = fixtures();
    let mut library = scratch.read("lib.dxil");
    let bitcode = library.windows(4).rposition(|bytes| bytes == b"BC\xc0\xde").unwrap();
    library[bitcode + 300] ^= 4;
    scratch.write("damaged", &library);
    scratch.sh(&format!("{LINK} damaged")).exits(1).says(&["damaged: ", "HASH"]);
    library[bitcode + 300] ^= 4;
    // Without that part, only DXC can notice.
    let hash = library.windows(4).position(|bytes| bytes == b"HASH").unwrap();
    library[hash..hash + 4].copy_from_slice(b"PRIV");
    let mut crashes = 0;
    for at in (bitcode..library.len()).step_by(17) {
        let mut damaged = library.clone();
        damaged[at] ^= 0x55;
        scratch.write("damaged", damaged);
        let said = scratch.sh(&format!("ulimit -c 0; ulimit -v 2000000; {LINK} damaged"));
        if !said.status.success() {
            crashes += said.exits(1).says(&["spvld: error"]).stderr.matches("DXC crashed").count();
        }
    }
    assert!(crashes > 0, "no damage made DXC crash, so this shows nothing");
}

fn each_kind_of_hash_is_understood() {
    let scratch = fixtures();
    for flags in
        ["-Zi -Qembed_debug", "-Zi -Zss -Qembed_debug", "-Zi -Zss", "-Zs", "-Od", "-Qstrip_reflect"]
    {
        let flags = flags.replace('-', "--dxc-arg=-");
        scratch.sh(&format!("spvld pack --embed-dxil lib.hlsl {flags}; {LINK} out.spvlib")).ok();
    }
}

fn the_depfile_lists_what_hlsl_includes() {
    let scratch = fixtures();
    scratch.write("src/top.hlsl", "#include \"near.h\"\n#if 0\n#include \"unread.h\"\n#endif");
    scratch.write("src/near.h", "#include <lib.hlsl>");
    scratch.write("src/unread.h", "");
    scratch.sh("mkdir far; mv lib.hlsl far").ok();
    let pack = "spvld pack --embed-dxil src/top.hlsl --dxc-arg -Ifar --depfile";
    scratch.sh(&format!("{pack} deps")).ok();
    let rule = scratch.text("deps").replace("\\\n  ", "");
    assert_eq!(rule.lines().next(), Some("out.spvlib: src/top.hlsl src/near.h far/lib.hlsl"));
    scratch.sh(&format!("{pack} src/near.h")).exits(2).says(&["overwrite the input"]);
}

fn says_what_is_missing() {
    let scratch = fixtures();
    let said = scratch.sh(&format!("spvld pack scale.spvasm; {LINK} out.spvlib main.spvasm"));
    said.exits(1).says(&["out.spvlib has no DXIL", "main.spvasm has no DXIL"]);
    for command in [&format!("{LINK} lib.dxil"), "spvld pack --embed-dxil lib.hlsl"] {
        let said = scratch.sh(&format!("{command} --dxc absent.so"));
        said.exits(1).says(&["absent.so", "Vulkan SDK"]);
    }
    scratch.sh("spvld main.dxil lib.dxil").exits(1).says(&["--dxil"]);
}
