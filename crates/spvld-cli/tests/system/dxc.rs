//! `spvld-dxc` on the real `libdxcompiler`.

use std::path::Path;
use std::process::Command;
use std::{fs, thread};

use spvld_dxc::{Dxc, Error, Output};

use crate::support::{Run, Scratch, Test, repository, tools};

pub fn tests() -> Vec<Test> {
    tests![
        links_a_compute_shader: Dxc,
        output_does_not_depend_on_names_or_threads: Dxc,
        compiles_with_includes_and_defines: Dxc,
        source_may_have_crlf_and_a_byte_order_mark: Dxc,
        passes_on_warnings_and_errors: Dxc,
        names_the_input_that_is_no_library: Dxc,
        missing_library_says_where_to_get_it,
        old_library_is_refused: Cc,
    ]
}

fn dxc() -> Dxc {
    Dxc::load(tools::dxc_library().parent()).unwrap()
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(repository("tests/fixtures/dxil").join(name)).unwrap()
}

fn link_with(library: &[u8]) -> Result<Output, Error> {
    dxc().link(&[("main", &fixture("main.dxil")), ("lib", library)], "main", "cs_6_6")
}

fn compile(source: &str) -> Result<Output, Error> {
    dxc().compile_library(source.as_bytes(), Path::new("-lib.hlsl"), "lib_6_3", &[])
}

/// What the `lib.hlsl` fixture links to, which any source of the same meaning must give too.
fn expected_shader() -> Vec<u8> {
    link_with(&fixture("lib.dxil")).unwrap().bytes
}

fn links_a_compute_shader() {
    let shader = expected_shader();
    let word = |at: usize| u32::from_le_bytes(shader[at..at + 4].try_into().unwrap()) as usize;
    assert_eq!((&shader[..4], word(24)), (&b"DXBC"[..], shader.len()));
    let mut parts = (0..word(28)).map(|index| word(32 + 4 * index));
    let program = parts.find(|&at| shader[at..].starts_with(b"DXIL")).unwrap();
    assert_eq!(word(program + 8), 0x5_0066, "shader kind 5 is compute, and the model 6.6");

    let other = compile("export float falloff(float d) { return 2 * d; }").unwrap();
    assert_ne!(link_with(&other.bytes).unwrap().bytes, shader);
}

fn output_does_not_depend_on_names_or_threads() {
    let (dxc, main, library) = (dxc(), fixture("main.dxil"), fixture("lib.dxil"));
    let link = || dxc.link(&[("größe", &main), ("größe", &library)], "main", "cs_6_6").unwrap();
    thread::scope(|scope| {
        for thread in [(); 4].map(|()| scope.spawn(link)) {
            assert_eq!(thread.join().unwrap().bytes, expected_shader());
        }
    });
}

fn compiles_with_includes_and_defines() {
    for folder in ["plain", "with space", "größe"] {
        let scratch = Scratch::new();
        scratch.write(&format!("{folder}/near/one.h"), "#include \"two.h\"");
        scratch.write(&format!("{folder}/near/two.h"), "#define ONE 1.0");
        scratch.write("far/square.h", "#define SQUARE(x) x * x");
        let source = b"#include \"near/one.h\"\n#include <square.h>
            export float NAME(float d) { return ONE / (ONE + SQUARE(d)); }";
        let (path, far) = (scratch.path(folder).join("lib.hlsl"), scratch.path("far"));
        let arguments = ["-I", far.to_str().unwrap(), "-DNAME=falloff"];
        let library = dxc().compile_library(source, &path, "lib_6_3", &arguments).unwrap();
        assert_eq!(link_with(&library.bytes).unwrap().bytes, expected_shader());
    }
}

fn source_may_have_crlf_and_a_byte_order_mark() {
    let source = String::from_utf8(fixture("lib.hlsl")).unwrap().replace('\n', "\r\n");
    let library = compile(&format!("\u{feff}{source}")).unwrap();
    assert_eq!(link_with(&library.bytes).unwrap().bytes, expected_shader());
}

fn passes_on_warnings_and_errors() {
    let warned = compile("export float f(float2 v) { return v; }").unwrap();
    assert!(warned.messages.contains("implicit truncation"), "{}", warned.messages);

    let (main, library) = (fixture("main.dxil"), fixture("lib.dxil"));
    let both = [("main", &main[..]), ("lib", &library[..])];
    for (result, words) in [
        (compile("\nexport float f() { return absent; }"), "-lib.hlsl:2:27: error"),
        (compile("#include \"absent.h\""), "absent.h"),
        (dxc().link(&both[..1], "main", "cs_6_6"), "falloff"),
        (dxc().link(&both, "absent", "cs_6_6"), "absent"),
        (dxc().link(&both, "main", "ps_6_6"), "Profile mismatch"),
        (dxc().link(&both, "main", "nonsense"), "shader model"),
        (dxc().link(&[both[0], both[1], both[1]], "main", "cs_6_6"), "already"),
    ] {
        let error = result.unwrap_err();
        let found = matches!(error, Error::Rejected { .. }) && error.to_string().contains(words);
        assert!(found, "no message with {words:?}: {error:?}");
    }
}

fn names_the_input_that_is_no_library() {
    let library = fixture("lib.dxil");
    for bytes in [&[][..], b"DXBC", &library[..library.len() / 2], &fixture("lib.hlsl")] {
        let error = link_with(bytes).unwrap_err();
        assert!(matches!(&error, Error::NotALibrary { name, .. } if name == "lib"), "{error:?}");
    }
}

fn missing_library_says_where_to_get_it() {
    let scratch = Scratch::new();
    for path in [scratch.path("absent.so"), scratch.write("text.so", "not a library")] {
        let error = Dxc::load(Some(&path)).unwrap_err();
        let text = error.to_string();
        assert!(matches!(error, Error::NotFound { .. }), "{text}");
        assert!(text.contains(path.to_str().unwrap()) && text.contains("Vulkan SDK"), "{text}");
    }
}

/// Stands in for an old DXC, whose vtables have two destructors after `IUnknown`'s methods. It
/// aborts on any call that would crash the real one.
const OLD_DXC: &str = "
    #include <stdlib.h>
    struct object { void **vtable; int destroyed; };
    static int release(struct object *self) { if (self->destroyed) abort(); return 0; }
    static void destroy(struct object *self) { self->destroyed = 1; }
    static void *vtable[] = {abort, abort, release, destroy, abort, abort, abort, abort};
    int DxcCreateInstance(const unsigned *class_id, const void *interface, struct object **out) {
        if (*class_id == 0xef6a8087 && !HAS_LINKER) return 0x80040154;
        *out = calloc(1, sizeof **out);
        (*out)->vtable = vtable;
        return 0;
    }";

fn old_library_is_refused() {
    for define in ["-DHAS_LINKER=0", "-DHAS_LINKER=1"] {
        let scratch = Scratch::new();
        let (source, library) = (scratch.write("old.c", OLD_DXC), scratch.path("old.so"));
        let flags = ["-shared", "-fPIC", define];
        Command::new("cc").args(flags).arg(source).arg("-o").arg(&library).run().ok();
        let error = Dxc::load(Some(&library)).unwrap_err();
        assert!(matches!(error, Error::TooOld { .. }), "{error}");
    }
}
