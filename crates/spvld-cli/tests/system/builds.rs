//! spvld under clang, Make and Ninja.

use std::fs::File;
use std::time::{Duration, UNIX_EPOCH};

use spvld_device::{Api, Buffer, Dispatch};

use crate::support::{Run, Scratch, Test, drivers, spirv, spvld};

pub fn tests() -> Vec<Test> {
    tests![
        clang_links_through_the_symlink: Clang22 SpirvTools Pocl Ar,
        spirv_link_has_no_subcommands,
        make_reads_the_depfile: Make,
        ninja_reads_the_depfile: CMake,
        any_name_is_followed_or_refused: Make CMake,
        pack_writes_a_depfile,
        depfile_refuses_what_it_cannot_spell,
    ]
}

const SYMLINK: &str = "mkdir bin; ln -s \"$(command -v spvld)\" bin/spirv-link";

fn clang_links_through_the_symlink() {
    let scratch = Scratch::new();
    scratch.write("k.cl", "uint next(uint); kernel void k(global uint *p) { *p = next(*p); }");
    scratch.write("next.cl", "uint triple(uint); uint next(uint x) { return triple(x) + 1; }");
    scratch.write("triple.cl", "uint triple(uint x) { return 3 * x; }");
    let clang = "clang-22 --target=spirv64 -B bin";
    let libraries =
        "mkdir lib; ar rc lib/liba.a next.o triple.o; spvld pack lib/liba.a -o lib/libp.spvlib";
    scratch
        .sh(&format!(
            "{SYMLINK}; for f in k next triple; do {clang} -c $f.cl -o $f.o; done; {libraries}"
        ))
        .ok();
    for arguments in [
        "k.cl next.cl triple.cl",
        "lib/liba.a k.o",
        "k.o -Wl,-L,lib -la",
        "k.o -Wl,-Llib -lp -e k -z defs -Wl,--no-undefined",
        "k.o -Wl,--start-group lib/liba.a -Wl,--end-group",
        "k.o -Wl,--as-needed,-Bstatic lib/liba.a -Wl,-Bdynamic,--no-as-needed -rpath /lib",
        "k.o lib/liba.a -Wl,--hash-style=gnu,--build-id,--build-id=sha1,-soname,k.so,--eh-frame-hdr",
        "-r k.o next.o -o part.o; CLANG part.o triple.o",
    ] {
        scratch.sh(&format!("{clang} {} -o k.spv", arguments.replace("CLANG", clang))).ok();
        spirv::validate(&scratch.path("k.spv"), "spv1.4");
        let dispatch = Dispatch::new(spirv::words(&scratch.path("k.spv")), "k");
        let output = drivers::run(Api::OpenCl, &dispatch.buffer(Buffer::argument(vec![5])));
        assert_eq!(output.buffers, [[16]], "{arguments}");
    }
    scratch.sh(&format!("{clang} k.o")).exits(1).says(&["spvld: error", "`next`"]);
}

fn spirv_link_has_no_subcommands() {
    let scratch = Scratch::hello();
    scratch.sh(&format!("{SYMLINK}; cp main.spvasm pack; cp scale.spvasm batch")).ok();
    scratch.sh("bin/spirv-link pack batch -o a; spvld main.spvasm batch -o b").ok();
    assert_eq!(scratch.read("a"), scratch.read("b"));
    scratch.sh("bin/spirv-link help").exits(1).says(&["cannot read help"]);
}

/// Builds `my out.spv` with `build`, which links again after each file that was read changes.
fn follows_the_depfile(build_file: (&str, &str), build: &str) {
    let scratch = Scratch::hello();
    scratch.write(build_file.0, build_file.1);
    scratch.write("args", r"'a $b #c:d\ e' -L 'my libs' -lscale -o 'my out.spv' --depfile deps");
    let set_up = r"mv main.spvasm 'a $b #c:d\ e'; mkdir 'my libs'
        spvld pack scale.spvasm -o 'my libs/scale.spvlib'";
    scratch.sh(set_up).ok();
    let links = |before: &str| {
        let said = scratch.sh(&format!("{before}; {build}")).ok().text();
        said.contains("spvld @args")
    };
    assert!(links(":"));
    for file in [r"a $b #c:d\ e", "my libs/scale.spvlib", "args"] {
        assert!(!links("touch scale.spvasm"), "nothing that was read has changed");
        // A clock tick apart from the builds on either side.
        assert!(links(&format!("sleep 0.05; touch '{file}'; sleep 0.05")), "{file} has changed");
    }
    assert!(links("mv 'my libs/scale.spvlib' 'my libs/libscale.spvlib'"));
}

fn make_reads_the_depfile() {
    follows_the_depfile(("Makefile", "my\\ out.spv:\n\tspvld @args\n-include deps\n"), "make");
}

fn ninja_reads_the_depfile() {
    let rules = "rule link\n command = spvld @args\n depfile = deps\nbuild my$ out.spv: link\n";
    follows_the_depfile(("build.ninja", rules), "ninja");
}

fn any_name_is_followed_or_refused() {
    let marks = (' '..='~').filter(|&c| !c.is_alphanumeric() && c != '/');
    let names = marks.flat_map(|c| [format!("{c}a"), format!("a{c}b"), format!("a{c}")]);
    let more = ["a(b)", "a (b) c", "a[z]b", "~root", "define", r"a\#b", r"a\:b", r"a\ b", "é"];
    let followed: Vec<_> = names.chain(more.map(String::from)).filter(|n| is_followed(n)).collect();
    for name in ["a b", "a#b", "a$b", "a:b", "a%b", "a+b", "a~b", r"a\b", "a (b) c", "define", "é"]
    {
        assert!(followed.iter().any(|followed| followed == name), "{name} is refused");
    }
}

/// Whether spvld lists an input of this name. If so, both tools must watch that file and no other.
fn is_followed(name: &str) -> bool {
    let scratch = Scratch::hello();
    scratch.write(name, scratch.read("main.spvasm"));
    // As a word of its own, the name could be a flag or a response file.
    let path = if name.starts_with(['-', '@']) { format!("./{name}") } else { name.into() };
    let arguments = [&path, "scale.spvasm", "-o", "out", "--depfile", "deps"];
    let linked = spvld().args(arguments).current_dir(scratch.dir()).run();
    if !linked.status.success() {
        linked.exits(1).says(&["a depfile cannot hold"]);
        return false;
    }
    scratch.write("Makefile", "out:\n\t@echo stale\n-include deps\n");
    scratch.write("build.ninja", "rule r\n command = echo stale\n depfile = deps\nbuild out: r\n");
    let date = |file: &str, seconds| {
        let file = File::options().write(true).open(scratch.path(file)).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(seconds)).unwrap();
    };
    // A pattern in the name would match this newer file.
    scratch.write("azb", "");
    [(name, 1), ("scale.spvasm", 1), ("out", 2)].into_iter().for_each(|(f, at)| date(f, at));
    // Ninja always runs a command that its log lacks.
    scratch.sh("ninja").ok();
    for is_stale in [false, true] {
        date(name, if is_stale { 3 } else { 1 });
        for tool in ["make", "ninja"] {
            let said = scratch.sh(tool).ok().text();
            assert_eq!(said.contains("stale"), is_stale, "{tool} with {name}: {said}");
        }
    }
    true
}

fn pack_writes_a_depfile() {
    let scratch = Scratch::hello();
    scratch.copy("tests/fixtures/dxil");
    scratch.write("args", "-L. -l:scale.spvasm --embed-dxil lib.dxil");
    let rule = |arguments: &str| {
        scratch.sh(&format!("spvld pack {arguments} --depfile deps")).ok();
        scratch.text("deps").replace("\\\n  ", "").lines().next().unwrap().to_owned()
    };
    assert_eq!(rule("@args -o both"), "both: ./scale.spvasm lib.dxil args");
    assert_eq!(rule("both --extract parts"), "parts/scale.spv parts/lib.dxil: both");
    scratch.sh("spvld pack both -o same --depfile same").exits(2).says(&["two outputs"]);
}

fn depfile_refuses_what_it_cannot_spell() {
    let scratch = Scratch::hello();
    for name in ["a\nb", "a;b", "a=b", "a(b)", "a&b", "a*b", "a^b", r"a\#b"] {
        let link = format!("cp main.spvasm '{name}'; spvld '{name}' scale.spvasm --depfile deps");
        scratch.sh(&link).exits(1).says(&["a depfile cannot hold"]);
    }
    let pattern = "spvld main.spvasm scale.spvasm -o 50% --depfile deps";
    scratch.sh(pattern).exits(1).says(&["a depfile cannot hold its `%`"]);
    assert!(!scratch.path("deps").exists());
}
