//! `spvld pack`, archives and `-l`.

use spvld::{Input, Options};

use crate::support::{Scratch, Test, tools::LIBCLC};

pub fn tests() -> Vec<Test> {
    tests![
        every_form_of_a_library_gives_the_same_bytes: Ar,
        packed_libclc_gives_the_same_bytes: Libclc,
        archive_members_are_taken_when_needed: Ar,
        packed_members_are_taken_as_from_an_archive: Ar,
        packed_members_may_clash,
        placeholders_are_no_clash,
        a_packed_library_is_found_before_an_archive: Ar,
        an_archive_of_assembly_is_refused: Ar,
        modules_come_out_as_they_went_in: Ar,
        slang_modules_are_inputs,
        damage_is_an_error_or_harmless,
        a_newer_format_is_refused,
        version_1_stays_readable,
    ]
}

fn every_form_of_a_library_gives_the_same_bytes() {
    for case in ["opencl/cpp-odr-translator", "opencl/debug-info-clang", "opencl/struct-abi-clang"]
    {
        let scratch = Scratch::new();
        scratch.copy(&format!("tests/cases/{case}"));
        let script = "spvld main.spv lib.spv -o plain
            spvld pack lib.spv -o libpacked.spvlib; ar rc libarchive.a lib.spv
            mkdir far; cp lib.spv far; cp main.spv far/other
            spvld pack \"$PWD/far/lib.spv\" -o again; cmp again libpacked.spvlib
            spvld pack libarchive.a -o again; cmp again libpacked.spvlib
            for library in -lpacked -larchive -l:lib.spv far/lib.spv; do
                spvld far/other -L. $library; cmp plain out.spv
            done";
        scratch.sh(script).ok();
    }
}

fn packed_libclc_gives_the_same_bytes() {
    let scratch = Scratch::new();
    scratch.copy("tests/cases/opencl/libclc-translator");
    let core = one_core();
    let script = format!(
        "spvld pack {LIBCLC}
        for arguments in main.spv -r; do
            spvld $arguments {LIBCLC} -o plain; spvld $arguments out.spvlib; cmp plain out.spv
            taskset -c {core} spvld $arguments {LIBCLC}; cmp plain out.spv
        done"
    );
    scratch.sh(&script).ok();
}

/// One that this process may run on.
fn one_core() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let list = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap();
    list.trim().chars().take_while(char::is_ascii_digit).collect()
}

/// With the example in `main` and `scale`, and `spare`, which exports a function of that name.
fn modules() -> Scratch {
    let scratch = Scratch::hello();
    scratch.edit("spare.spvasm", "scale.spvasm", &[("\"scale\"", "\"spare\"")]);
    scratch.sh("for name in main scale spare; do spvld -r $name.spvasm -o $name; done").ok();
    scratch
}

fn archive_members_are_taken_when_needed() {
    let scratch = modules();
    scratch.sh("ar rc both.a spare scale; ar rc spare.a spare; ar rc scale.a scale").ok();
    for (arguments, takes_spare) in [
        ("main both.a", false),
        ("both.a main", false),
        ("main both.a --whole-archive", true),
        ("main --whole-archive spare.a --no-whole-archive both.a", true),
        ("main --whole-archive scale.a --no-whole-archive spare.a", false),
    ] {
        let map = scratch.sh(&format!("spvld --create-library {arguments} --map -")).ok().text();
        assert_eq!(map.contains("(spare)"), takes_spare, "{arguments}:\n{map}");
    }
}

fn packed_members_are_taken_as_from_an_archive() {
    let script = "ar rc all.a spare scale; spvld pack --as-archive all.a -o all.spvlib
        spvld pack all.spvlib -o again; cmp again all.spvlib
        for flags in '' --create-library '--create-library --whole-archive' '--export spare'; do
            spvld main $flags all.a -o plain; spvld main $flags all.spvlib; cmp plain out.spv
        done
        spvld --create-library main --whole-archive all.spvlib --no-whole-archive --map - | grep '(spare)'
        ! spvld --create-library main all.spvlib --map - | grep '(spare)'";
    modules().sh(script).ok();
}

fn packed_members_may_clash() {
    let scratch = modules();
    let said = scratch.sh("cp scale twin; spvld pack spare scale twin").ok();
    said.says(&["`scale` by scale and twin", "--as-archive", "[packed-duplicate]"]);
    scratch.sh("spvld main out.spvlib").exits(1).says(&["duplicate symbol"]);
    assert_eq!(scratch.sh("spvld pack --as-archive spare scale twin").ok().stderr, "");
    let map = scratch.sh("spvld main out.spvlib --map -").ok().text();
    assert!(map.contains("(scale)") && !map.contains("(twin)"), "{map}");
    scratch.sh("spvld main out.spvlib --whole-archive").exits(1).says(&["duplicate symbol"]);
    let embed = "spvld pack scale --as-archive --embed-spirv vulkan1.3";
    scratch.sh(embed).exits(2).says(&["--as-archive"]);
}

fn placeholders_are_no_clash() {
    let scratch = Scratch::new();
    scratch.copy("tests/cases/rules/import-chain");
    scratch.sh("spvld pack main.spv middle.spv last.spv --fatal-warnings").ok();
}

fn a_packed_library_is_found_before_an_archive() {
    let scratch = modules();
    scratch
        .sh("mkdir a b; ar rc a/libx.a scale; cp a/libx.a b; spvld pack scale -o b/libx.spvlib")
        .ok();
    scratch.sh("spvld main -lx -Lb -La --map -").ok().says(&["b/libx.spvlib"]);
    scratch.sh("spvld main -lx -La -Lb --map -").ok().says(&["a/libx.a"]);
}

fn an_archive_of_assembly_is_refused() {
    let said = Scratch::hello().sh("ar rc lib.a scale.spvasm; spvld main.spvasm lib.a");
    said.exits(1).says(&["lib.a(scale.spvasm): this is assembly", "spvld pack"]);
}

fn modules_come_out_as_they_went_in() {
    let scratch = modules();
    let pack = "mkdir sub; cp spare sub/scale; cp main ./'-a b.o'; ar rc m.a ./'-a b.o'
        spvld pack scale sub/scale m.a; spvld pack out.spvlib --extract parts";
    scratch.sh(pack).ok();
    assert_eq!(scratch.list("parts"), ["_a_b.spv", "scale-2.spv", "scale.spv"]);
    for (part, original) in [("_a_b", "main"), ("scale-2", "spare"), ("scale", "scale")] {
        assert_eq!(scratch.read(&format!("parts/{part}.spv")), scratch.read(original));
    }
}

fn slang_modules_are_inputs() {
    let scratch = Scratch::new();
    scratch.copy("tests/fixtures/slang");
    let script = "module=scale-2026.14.1.slang-module
        spvld pack $module; spvld -r out.spvlib; spvld -r $module -o plain; cmp plain out.spv";
    scratch.sh(script).ok();
    scratch.sh("spvld pack not-embedded.slang-module").exits(1).says(&["-embed-downstream-ir"]);
}

/// In this process, because there are thousands of links.
fn damage_is_an_error_or_harmless() {
    let scratch = modules();
    scratch.sh("spvld pack spare scale").ok();
    let (main, library) =
        (Input::new("main", scratch.read("main")).unwrap(), scratch.read("out.spvlib"));
    let link = |library: Vec<u8>| {
        let inputs = [main.clone(), Input::new("library", library)?];
        spvld::link(&inputs, &Options::default()).map(|linked| linked.to_bytes())
    };
    let (good, mut harmless) = (link(library.clone()).unwrap(), 0);
    for at in 0..library.len() {
        assert!(link(library[..at].to_vec()).is_err(), "cut at {at}");
        for flipped in [0x01, 0x80, 0xFF] {
            let mut damaged = library.clone();
            damaged[at] ^= flipped;
            if let Ok(output) = link(damaged) {
                assert_eq!(output, good, "byte {at}");
                harmless += 1;
            }
        }
    }
    assert!(harmless > 0, "a link read the code that it does not reach");
}

fn a_newer_format_is_refused() {
    let scratch = Scratch::hello();
    scratch.sh("spvld pack scale.spvasm").ok();
    let mut library = scratch.read("out.spvlib");
    library[8] = 2;
    scratch.write("new", library);
    scratch.sh("spvld main.spvasm new").exits(1).says(&[
        "new: ",
        "format version 2",
        "newer spvld",
    ]);
}

fn version_1_stays_readable() {
    let scratch = Scratch::hello();
    scratch.copy("tests/fixtures/spvlib/0.1.0");
    scratch.sh("spvld pack all.spvlib --extract parts").ok();
    assert_eq!(scratch.list("parts"), ["lib.dxil", "scale.spv", "vulkan1.3.spv"]);
    for (flags, part, note) in
        [("", "scale", "portable"), ("--target-env vulkan1.3", "vulkan1.3", "precompiled")]
    {
        let link = format!("spvld main.spvasm {flags}");
        let script = format!("{link} all.spvlib -v; {link} parts/{part}.spv -o plain");
        scratch.sh(&script).ok().says(&[note]);
        assert_eq!(scratch.read("out.spv"), scratch.read("plain"));
    }
}
